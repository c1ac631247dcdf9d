import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTagger, type TaggerOptions, trainTagger } from "../../src/index.ts";
import { formatBratAnnotations } from "../../src/tagger/formats/brat/write.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { readTaggerModel } from "../../src/tagger/formats/model-file.ts";
import { assertionNames, listSetFlags } from "../../src/tagger/formats/writer.ts";
import { createTempDirectory, createTempFile } from "../support/files.ts";
import { parseMarkup } from "../support/markup.ts";

async function predictAssertions(markup: string, options: TaggerOptions) {
  const { text, annotations } = parseMarkup(markup);
  const tagger = await createTagger({ ...options, disable: ["ner"] });
  const entities = annotations.map(({ group, span }) => ({ group, spans: [span] }));
  return tagger.tag({ id: "1", text, entities }).entities.map(({ assertion }) => assertion);
}

async function expectFlags(markup: string, options: TaggerOptions) {
  const expected = parseMarkup(markup).annotations.map(({ attributes }) => attributes);
  expect((await predictAssertions(markup, options)).map(listSetFlags), markup).toEqual(expected);
}

function createBratCorpus(markups: readonly string[]) {
  const files = markups.map(parseMarkup).flatMap(({ text, annotations }, index) => {
    const entities = annotations.map(({ group, span, attributes }) => ({
      group,
      spans: [span],
      assertion: Object.fromEntries(assertionNames.map((name) => [name, attributes.includes(name)])),
    }));
    return [
      [`${index}.txt`, text],
      [`${index}.ann`, formatBratAnnotations({ text, entities })],
    ];
  });
  return createTempDirectory(Object.fromEntries(files));
}

async function trainModel(markups: readonly string[], from = "scratch") {
  const out = join(createTempDirectory(), "model");
  await trainTagger({ lang: "en", corpora: [createBratCorpus(markups)], out, from });
  return out;
}

const learnedCases = [
  ["en", "[[Knee](ANAT historical) replacement](PROC historical) in 2009."],
  ["en", "[Blood cultures](PROC) were negative."],
  ["en", "No [fever](DISO negated) or [cough](DISO negated), and no [pain](DISO negated) in the [knee](ANAT)."],
  ["fr", "[Cholécystectomie](PROC historical) en 2009."],
  ["fr", "Les [hémocultures](PROC) sont négatives."],
  ["fr", "[Diabète](DISO) non compliqué, [toux](DISO) non productive."],
] as const;

test.each(learnedCases)("the bundled %s model assigns the flags of %s", (lang, markup) =>
  expectFlags(markup, { lang }),
);

test.each(learnedCases)("the bundled %s model ignores case and accents in %s", async (lang, markup) => {
  const capitalized = markup.normalize("NFD").replace(/\p{M}/gu, "").toUpperCase();
  expect(await predictAssertions(capitalized, { lang })).toEqual(await predictAssertions(markup, { lang }));
});

test("a group outside UMLS is classified like DISO", async () => {
  await expectFlags("No [fever](Finding negated). [Stroke](Finding historical) in 2009.", { lang: "en" });
});

test.each([
  ["no\tnegated\tbefore", "No [nurse](LIVB negated) came."],
  ["in 20*\tnone\tbefore", "[Knee replacement](PROC) in 2009."],
  ["booked\tnone\theading", "Booked:\n- [Rash](DISO)\n- [Knee replacement](PROC) in 2009."],
  ["zero\tnegated\tbefore", "Zero:\n- [nurse](LIVB negated)\n- [liver](ANAT negated)"],
  ["zero\tnegated\tbefore", "Zero [fever](DISO negated). [Knee replacement](PROC historical) in 2009."],
])("the user cue %j takes precedence over the model in %j", async (row, markup) => {
  await expectFlags(markup, { lang: "en", cues: [createTempFile("cues.tsv", `cue\teffect\tscope\n${row}\n`)] });
});

test("only a hypothetical entity is suspected", async () => {
  const markup = "Probable [pneumonia](DISO) in the [lung](ANAT). Call if [fever](DISO).";
  const assertions = await predictAssertions(markup, { lang: "en" });
  expect(assertions.map(({ hypothetical, suspected }) => [hypothetical, suspected])).toEqual([
    [true, true],
    [false, undefined],
    [true, undefined],
  ]);
});

const corrections = [
  "Zilch [fever](DISO negated) today. No [cough](DISO negated).",
  "Zilch [edema](DISO negated).",
  "There is zilch [wheezing](DISO negated).",
  "[Gout](DISO negated historical): no\n[Asthma](DISO family): yes",
  "No [smoking](DISO) signs are on the door.",
  "Her godmother Zorglub takes [insulin](CHEM family). Screened against [chest\npain](DISO hypothetical).",
];

test("training learns each corrected flag, retains the bundled behaviour, and stores no text", async () => {
  const model = await trainModel(corrections);
  for (const markup of corrections) await expectFlags(markup, { model });
  await expectFlags("Zilch [rash](DISO negated). She denies [nausea](DISO negated) but has [vertigo](DISO).", {
    model,
  });
  expect(readFileSync(model, "latin1")).not.toMatch(/zilch|zorglub/i);
  expect(readFileSync(await trainModel(corrections)).equals(readFileSync(model))).toBe(true);
});

test("a corpus without flag attributes teaches no flags", async () => {
  const markups = ["No [fever](DISO). She denies [cough](DISO)."];
  const model = await trainModel(markups);
  expect(readTaggerModel(model).assertionModel).toBeUndefined();
  await expectFlags("No [fever](DISO negated).", { model });
  await expectFlags(corrections[0], { model: await trainModel(markups, await trainModel(corrections)) });
});

test("BRAT attributes give flags, unless they are false or the entity is unassessed", async () => {
  const entityLines = ["a", "b", "c"].map(
    (word, index) => `T${index}\tDISO ${2 * index} ${2 * index + 1}\t${word}\r\n`,
  );
  const attributeLines = "A1\tNegated T0\r\nA2\tfamily T0 true\r\nA3\tNegated T1 false\r\nA4\tUnassessed T2\r\n";
  const directory = createTempDirectory({ "1.txt": "a b c", "1.ann": entityLines.join("") + attributeLines });
  const [{ annotations }] = (await readCorpus(directory)).documents;
  expect(annotations.map(({ flags }) => flags)).toEqual([["negated", "family"], [], undefined]);
});

test("a user's cue negates a test, although a built-in negative result does not", async () => {
  const cues = [createTempFile("cues.tsv", "cue\teffect\tscope\nwere negative\tnegated\tafter\n")];
  await expectFlags("[Blood cultures](PROC negated) were negative.", { lang: "en", cues });
});
