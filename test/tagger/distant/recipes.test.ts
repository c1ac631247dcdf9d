import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTagger, evaluateTagger, type TrainTaggerOptions, trainTagger } from "../../../src/index.ts";
import { createContextClassifier, extractMetaFeatures } from "../../../src/tagger/components/ner/svm/svms.ts";
import { extractContextFeatures } from "../../../src/tagger/components/ner/svm/terms.ts";
import { segmentTokens } from "../../../src/tagger/doc.ts";
import { getBundledTaggerPath, readTaggerModel } from "../../../src/tagger/formats/model-file.ts";
import { DistantLabeller } from "../../../src/tagger/training/distant/labeller.ts";
import { Vocabulary } from "../../../src/terminology/vocabulary.ts";
import { tokenize } from "../../../src/text/tokens.ts";
import { WordTable } from "../../../src/text/words.ts";
import { createTempDirectory } from "../../support/files.ts";

const diseases = ["asthma", "gout", "pneumonia", "arthritis", "anemia", "hepatitis", "eczema", "migraine"];
const drugs = ["aspirin", "heparin", "insulin", "morphine", "warfarin", "penicillin", "codeine", "digoxin"];
const notes = diseases.flatMap((disease) =>
  drugs.map((drug) => `She suffers from ${disease} since then. We prescribed ${drug} at once.`),
);
const rows = [...diseases.map((name) => `${name}\tDISO`), ...drugs.map((name) => `${name}\tCHEM`), "Lyon\tGEOG"];

function createFixture(extraFiles: Record<string, string> = {}) {
  const directory = createTempDirectory({
    "terms.tsv": `id\tlabel\tgroup\n${rows.map((row, id) => `T:${id}\t${row}\n`).join("")}`,
    "raw.jsonl": notes.map((text, id) => `${JSON.stringify({ id, text })}\n`).join(""),
    "gold/a.txt": "She suffers from gout. We prescribed heparin for gout.",
    "gold/a.ann": "T1\tDISO 17 21\tgout\nT2\tCHEM 37 44\theparin\n",
    ...extraFiles,
  });
  const getPath = (name: string) => join(directory, name);
  const trainModel = (options: Partial<TrainTaggerOptions> = {}) =>
    trainTagger({
      lang: "en",
      vocabularies: [getPath("terms.tsv")],
      raw: [getPath("raw.jsonl")],
      out: getPath("model"),
      ...options,
    });
  const tagText = async (text: string) => {
    const { entities } = (await createTagger({ model: getPath("model") })).tag({ id: "", text });
    return entities.map((entity) => `${entity.text} ${entity.group}`);
  };
  return { getPath, trainModel, tagText };
}

const unseenText = "She suffers from nephritis since then. We prescribed ampicillin at once.";

test("the spans recipe finds names that are not seeds, and training is deterministic", async () => {
  const { getPath, trainModel, tagText } = createFixture();
  await trainModel();
  expect(await tagText(unseenText)).toEqual(["nephritis DISO", "ampicillin CHEM"]);
  await trainModel({ out: getPath("again") });
  expect(readFileSync(getPath("again")).equals(readFileSync(getPath("model")))).toBe(true);
});

test("the labeller annotates nested terms and abbreviations, and leaves a candidate term unlabelled", () => {
  const seeds = new Vocabulary();
  for (const [name, group] of Object.entries({ "sclérose en plaques": "DISO", sclérose: "DISO", biopsie: "PROC" })) {
    seeds.add({ id: name, name, group });
  }
  const text = "Une sclérose en plaques (SEP) et une biopsie profonde dans la ville.";
  const labelled = new DistantLabeller(
    seeds,
    "fr",
    readTaggerModel(getBundledTaggerPath("fr")).wordPriors,
  ).labelDocument({
    id: "",
    text,
  });
  const annotated = labelled.annotations.map(({ spans }) => text.slice(...spans[0]));
  const unlabelled = labelled.unlabelled?.map((span) => text.slice(...span));
  expect(annotated).toEqual(expect.arrayContaining(["sclérose", "sclérose en plaques", "SEP", "biopsie"]));
  expect(unlabelled).toContain("biopsie profonde");
  expect([...annotated, ...(unlabelled ?? [])]).not.toContain("ville");
});

test("unlabelled text that does not improve cross-validation gives the same model as the corpus alone", async () => {
  const formatAnnotation = (text: string) => `T1\tWHEN ${text.indexOf("once")} ${text.indexOf("once") + 4}\tonce\n`;
  const files = notes.flatMap((text, id) => [
    [`times/${id}.txt`, text],
    [`times/${id}.ann`, formatAnnotation(text)],
  ]);
  const { getPath, trainModel } = createFixture(Object.fromEntries(files));
  expect((await trainModel({ corpora: [getPath("times")] })).distant?.isUsed).toBe(false);
  await trainModel({ corpora: [getPath("times")], raw: [], out: getPath("alone") });
  expect(readFileSync(getPath("alone")).equals(readFileSync(getPath("model")))).toBe(true);
});

test("unlabelled text is combined with a small corpus, using the corpus's entity types", async () => {
  const files = diseases.slice(0, 4).flatMap((disease, id) => {
    const [text, name] =
      id % 2
        ? [`We prescribed ${drugs[id]} at once.`, drugs[id]]
        : [`She suffers from ${disease} since then.`, disease];
    const start = text.indexOf(name);
    return [
      [`few/${id}.txt`, text],
      [`few/${id}.ann`, `T1\t${id % 2 ? "Drug" : "Disease"} ${start} ${start + name.length}\t${name}\n`],
    ];
  });
  const { getPath, trainModel, tagText } = createFixture(Object.fromEntries(files));
  await trainModel({ corpora: [getPath("few")] });
  expect(await tagText(unseenText)).toEqual(["nephritis Disease", "ampicillin Drug"]);
});

test("the top-level hierarchies of a SNOMED CT release give the groups", async () => {
  const concepts = [...diseases.map((name) => [name, "disorder"]), ...drugs.map((name) => [name, "substance"])];
  const formatTable = (columns: string, formatRow: (id: number, name: string, tag: string) => string) =>
    [
      `id|effectiveTime|active|moduleId|${columns}`,
      ...concepts.map(([name, tag], index) => `${100000 + index}|20240101|1|1|${formatRow(100000 + index, name, tag)}`),
      "",
    ]
      .join("\r\n")
      .replaceAll("|", "\t");
  const { getPath, trainModel, tagText } = createFixture({
    "sct/sct2_Concept_Snapshot_INT.txt": formatTable("definitionStatusId", () => "900000000000074008"),
    "sct/sct2_Description_Snapshot-en_INT.txt": formatTable(
      "conceptId|languageCode|typeId|term|caseSignificanceId",
      (id, name, tag) => `${id}|en|900000000000003001|${name} (${tag})|900000000000448009`,
    ),
    "sct/sct2_sRefset_OWLExpressionSnapshot_INT.txt": formatTable(
      "refsetId|referencedComponentId|owlExpression",
      (id) => `733073007|${id}|SubClassOf(:${id} :138875005)`,
    ),
  });
  await trainModel({ vocabularies: [getPath("sct")] });
  expect(await tagText(unseenText)).toEqual(["nephritis DISO", "ampicillin CHEM"]);
});

test.each(["best", "meta"] as const)(
  "the paper's recipe reads only the context, with the %s combiner",
  async (combiner) => {
    const { getPath, trainModel, tagText } = createFixture();
    const { distant } = await trainModel({ recipe: "paper", combiner, corpora: [getPath("gold")] });
    expect(distant?.accuracy).toEqual({ mentions: 26, combined: 100, binary: { CHEM: 100, DISO: 100 } });
    // Each name is in the context of the other group.
    const entities = await tagText("She suffers from aspirin since then. We prescribed pneumonia at once. In Lyon.");
    expect(entities).toEqual(expect.arrayContaining(["aspirin DISO", "pneumonia CHEM", "Lyon GEOG"]));
  },
);

test("a context contains the nearest content words of the sentence, and not the term", () => {
  const table = new WordTable();
  const getContext = (text: string, classes: string, from: number, window: number) =>
    extractContextFeatures(segmentTokens(tokenize(text, table)), classes, { from, to: from + 1 }, window);
  const context = getContext("Pain of gout worsens.", "NcNV.", 2, 3);
  expect(context).toHaveLength(2);
  expect(getContext("Fever. Pain in asthma worsens. Rest.", "N.N.NV.N.", 4, 3)).toEqual(context);
  expect(getContext("Sharp pain of gout worsens walking", "ANcNVN", 3, 1)).toEqual(context);
});

test.each([
  [[-1, -2], undefined, undefined],
  [[-0.1, 0.05], 1, 1],
  [[0.9, 0.2], 0, 1],
  [[0.9, 0.8], undefined, 1],
])("scores of %j give %s as the best result, and %s with a meta-classifier", (scores, best, withMeta) => {
  const binary = { features: new Int32Array(), weights: new Float32Array(), biases: Float32Array.from(scores) };
  const meta = {
    features: Int32Array.of(extractMetaFeatures([], binary.biases)[0]),
    weights: Float32Array.of(0, 2),
    biases: Float32Array.of(1, 0),
  };
  const svms = { binary, minClassScore: 0, minDelta: 0.5 };
  expect([createContextClassifier(svms)([])?.group, createContextClassifier({ ...svms, meta })([])?.group]).toEqual([
    best,
    withMeta,
  ]);
});

test("the strings-only score ignores an offset mismatch that the exact score counts", async () => {
  const { getPath, trainModel } = createFixture();
  await trainModel();
  const { all, strings } = await evaluateTagger({ corpora: [getPath("gold")], model: getPath("model") });
  expect([all.f1, strings.selected.f1, strings.withGroup.f1]).toEqual([80, 100, 100]);
});

test("training rejects unusable inputs, and an output path that is also an input", async () => {
  const { getPath, trainModel } = createFixture({ "bare.tsv": "id\tlabel\n1\tgout\n", "other.txt": "So it was." });
  await expect(trainModel({ raw: [] })).rejects.toThrow("AX100 There is no text");
  await expect(trainModel({ window: 2 })).rejects.toThrow("--recipe paper");
  await expect(trainModel({ vocabularies: [getPath("bare.tsv")] })).rejects.toThrow("AX263 No seed has a group");
  await expect(trainModel({ raw: [getPath("other.txt")] })).rejects.toThrow("AX263 No seed occurs");
  await expect(trainModel({ out: getPath("raw.jsonl") })).rejects.toThrow(/AX1\d\d/);
});
