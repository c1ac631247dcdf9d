import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTagger, evaluateTagger, trainTagger } from "../../src/index.ts";
import { listFacts } from "../../src/tagger/facts/annotations.ts";
import { formatBratAnnotations } from "../../src/tagger/formats/brat/write.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { formatTaggedJson } from "../../src/tagger/formats/jsonl.ts";
import { readTaggerModel } from "../../src/tagger/formats/model-file.ts";
import { runCli } from "../support/cli.ts";
import { createTempDirectory, createTempFile } from "../support/files.ts";
import { parseMarkup } from "../support/markup.ts";

const assertion = { negated: false, hypothetical: false, family: false, historical: false };
const date = { value: "2019", span: [3, 7] } as const;
const record = {
  id: "a",
  lang: "en",
  text: "😀 2019: Hb 9, rash on aspirin 75 mg, stopped.",
  entities: [
    { group: "CHEM", text: "Hb", spans: [[9, 11]], assertion, measurement: { value: 9, span: [12, 13] }, date },
    { group: "DISO", text: "rash", spans: [[15, 19]], assertion, date },
    { group: "CHEM", text: "aspirin", spans: [[23, 30]], assertion, status: "stopped", dosage: { span: [31, 36] } },
  ],
  relations: [{ type: "causative_agent", source: 1, target: 2, score: 0.9 }],
} as const;
const writtenAnnotations = `T1\tCHEM 8 10\tHb
#1\tAnnotatorNotes T1\t{"measurement":{"value":9,"span":[11,12]},"date":{"value":"2019","span":[2,6]}}
T2\tDISO 14 18\trash
#2\tAnnotatorNotes T2\t{"date":{"value":"2019","span":[2,6]}}
T3\tCHEM 22 29\taspirin
A1\tStatus T3 stopped
#3\tAnnotatorNotes T3\t{"dosage":{"span":[30,35]}}
R1\tcausative_agent Arg1:T2 Arg2:T3
`;
/** The same facts, as an annotator draws them. */
const annotationLines = [
  "T1\tCHEM 8 10\tHb",
  "T2\tDISO 14 18\trash",
  "T3\tCHEM 22 29\taspirin",
  "A1\tStatus T3 stopped",
  "T4\tMeasurementSpan 11 12\t9",
  '#1\tAnnotatorNotes T4\t{"value":9}',
  "R1\thas_measurement Arg1:T1 Arg2:T4",
  "T5\tDosageSpan 30 35\t75 mg",
  "R2\thas_dosage Arg1:T3 Arg2:T5",
  "T6\tDateSpan 2 6\t2019",
  '#2\tAnnotatorNotes T6\t{"value":"2019"}',
  "R3\thas_date Arg1:T1 Arg2:T6",
  "R4\thas_date Arg1:T2 Arg2:T6",
  "R5\tcausative_agent Arg1:T2 Arg2:T3",
];
const annotations = `${annotationLines.join("\n")}\n`;

const createCorpus = (content: string) => createTempDirectory({ "a.txt": record.text, "a.ann": content });

test("the BRAT writer writes every fact", () => {
  expect(formatBratAnnotations(record)).toBe(writtenAnnotations);
});

test("a span that an annotator drew replaces the one in the entity's note", async () => {
  const content = `${writtenAnnotations}T4\tDosageSpan 30 32\t75\nR2\thas_dosage Arg1:T3 Arg2:T4\n`;
  const [{ facts }] = (await readCorpus(createCorpus(content))).documents;
  expect(facts.filter(({ type }) => type === "dosage")).toEqual([
    { type: "dosage", entity: [23, 30], target: [31, 33] },
  ]);
});

test.each([
  ["as written", writtenAnnotations],
  ["as drawn", annotations],
  ["in another order, with CRLF", annotationLines.toReversed().join("\r\n")],
  ["with reversed arcs", annotations.replace(/Arg1:(\w+) Arg2:(\w+)/g, "Arg1:$2 Arg2:$1")],
  ["in capitals", annotations.replace(/has_\w+|\w+Span|Status T3 stopped/g, (name) => name.toUpperCase())],
  [
    "with other relations and attributes",
    `${annotations}R6\tBEFORE Arg1:T1 Arg2:T2\nR7\ttreated_by Arg1:T2 Arg2:T9\nA2\tStatus T2 active\n`,
  ],
])("the BRAT reader separates entities from facts: %s", async (_, content) => {
  const [document] = (await readCorpus(createCorpus(content))).documents;
  expect(document.annotations).toHaveLength(3);
  expect(new Set(document.facts)).toEqual(new Set(listFacts(record)));
});

test("evaluate tagger scores the types of fact that the corpus annotates", async () => {
  const corpus = createCorpus(annotations.replace(/^R[14]\t.*\n/gm, "").replace("stopped", "allergy"));
  for (const predictions of [createTempFile("tagged.jsonl", formatTaggedJson(record)), createCorpus(annotations)]) {
    expect((await evaluateTagger({ corpora: [corpus], predictions })).facts).toEqual({
      dosage: { gold: 1, precision: 100, recall: 100, f1: 100 },
      date: { gold: 1, precision: 50, recall: 100, f1: 66.7 },
      allergy: { gold: 1, precision: 0, recall: 0, f1: 0 },
      causative_agent: { gold: 1, precision: 100, recall: 100, f1: 100 },
    });
  }
  expect(runCli(["evaluate", "tagger", "--corpus", corpus, "--predictions", corpus]).stdout).toMatch(
    /Facts, by overlap:\n.*\ndosage +1 +100.0 +100.0 +100.0\n/,
  );
});

test("evaluate tagger ignores a predicted fact that is malformed, and has no facts if the corpus has none", async () => {
  const entities = [{ group: "DISO", spans: [[14, 18]], date: "2019", dosage: null }];
  const relations = [null, { type: "causative_agent", source: 0, target: 5 }];
  const predictions = createTempFile("tagged.jsonl", JSON.stringify({ id: "a", entities, relations }));
  const { facts } = await evaluateTagger({ corpora: [createCorpus(annotations)], predictions });
  expect(facts).toMatchObject({ date: { recall: 0 }, causative_agent: { recall: 0 } });
  expect(await evaluateTagger({ corpora: [createCorpus(annotationLines[0])], predictions })).not.toHaveProperty(
    "facts",
  );
});

/** In this hospital's shorthand, "zap" stops a drug and "thx" names a cause. */
function createShorthandNote(drug: string, condition: string, otherDrug: string) {
  const { text, annotations } = parseMarkup(`Zap [${drug}](CHEM). [${condition}](DISO), thx [${otherDrug}](CHEM).`);
  return { id: drug, text, entities: annotations.map(({ group, span }) => ({ group, spans: [span] })) };
}

test("train tagger learns statuses and relations, retains the bundled ones, and is deterministic", async () => {
  const notes = [
    createShorthandNote("ramipril", "Gout", "furosemide"),
    createShorthandNote("metformin", "Anemia", "warfarin"),
    createShorthandNote("digoxin", "Insomnia", "sertraline"),
  ];
  const files = notes.flatMap(({ id, text, entities: [drug, ...others] }) => [
    [`${id}.txt`, text],
    [
      `${id}.ann`,
      formatBratAnnotations({
        text,
        entities: [{ ...drug, status: "stopped" }, ...others],
        relations: [{ type: "causative_agent", source: 1, target: 2 }],
      }),
    ],
  ]);
  const corpora = [createTempDirectory(Object.fromEntries(files))];
  const [model, secondModel] = ["a", "b"].map((name) => join(createTempDirectory(), name));
  for (const out of [model, secondModel]) await trainTagger({ lang: "en", corpora, out, from: "scratch" });
  expect(readFileSync(model).equals(readFileSync(secondModel))).toBe(true);
  expect(Object.keys(readTaggerModel(model).factModels ?? {})).toEqual(["status", "relation"]);

  const note = createShorthandNote("atenolol", "Asthma", "naproxen");
  const listTypes = async (options: object, document = note) =>
    listFacts((await createTagger({ ...options, disable: ["ner"] })).tag(document)).map(({ type }) => type);
  expect(await listTypes({})).not.toContainEqual(expect.stringMatching(/stopped|causative_agent/));
  expect(await listTypes({ model })).toEqual(["stopped", "causative_agent"]);
  const entities = [
    { group: "CHEM", spans: [[6, 13]] },
    { group: "CHEM", spans: [[24, 31]] },
  ];
  expect(await listTypes({ model }, { id: "b", text: "Start heparin. Continue insulin.", entities })).toEqual([
    "started",
  ]);
}, 60_000);
