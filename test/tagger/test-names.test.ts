import { expect, test } from "vitest";
import { createTagger } from "../../src/index.ts";
import { ResultAttacher } from "../../src/tagger/components/measurements/attacher.ts";
import { TestNameRecogniser } from "../../src/tagger/components/measurements/name-recogniser.ts";
import { createChunk, Doc } from "../../src/tagger/doc.ts";
import { PairClassifier } from "../../src/tagger/facts/pair-classifier.ts";
import { readTestNameModel } from "../../src/tagger/formats/model-file.ts";
import { getText, Tokenizer } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

/** Returns the text, domain and value of each entity, as if `ner` had found only `entities`. */
function findTests(lang, text, entities = [], minScore = undefined) {
  const doc = new Doc(lang, new Tokenizer(new WordTable()).tokenize(text), createChunk(text, 0, undefined), undefined);
  doc.entities = entities;
  new ResultAttacher(
    lang,
    new PairClassifier("measurement", {}),
    new TestNameRecogniser(lang, readTestNameModel(), minScore),
  ).attachResults(doc);
  return doc.entities.map(({ from, to, domain, measurement }) => [
    getText(doc.tokens, from, to),
    domain,
    measurement?.value ?? measurement?.interpretation,
  ]);
}

test.each([
  ["en", "Labs:\nZorvaline 4.2 ng/mL (0.5-2.0)", "Zorvaline", 4.2],
  ["en", "She had a platelet count of 149,000/μL.", "platelet count", 149000],
  ["en", "Her serum ferritin level was 17 ng/mL.", "serum ferritin", 17],
  ["en", "The cells were negative for CD34.", "CD34", "negative"],
  ["fr", "La PTH était à 59 pg/ml.", "PTH", 59],
  ["fr", "Zorvaline | 3,4 mmol/L | 1-3", "Zorvaline", 3.4],
])("finds a missed test from its result in the %s text %j", (lang, text, name, value) => {
  expect(findTests(lang, text)).toEqual([[name, "measurement", value]]);
});

test.each([
  ["en", "She lives at 12 Mill Lane, flat 3."],
  ["en", "MRN 448812"],
  ["en", "NHS 943 476 5919"],
  ["en", "SSN 123-45-6789"],
  ["en", "He takes zorvaline 20 mg."],
  ["fr", "CS 70012. NDA : 12345"],
])("finds no test in the %s text %j", (lang, text) => {
  expect(findTests(lang, text)).toEqual([]);
});

test("a test replaces an entity that has its span and no domain", () => {
  expect(findTests("en", "Platelets 88 x10^9/L", [{ from: 0, to: 1, group: "ANAT" }])).toEqual([
    ["Platelets", "measurement", 88],
  ]);
});

test("a test does not replace an entity whose group has no tests", () => {
  expect(findTests("en", "Platelets 88 x10^9/L", [{ from: 0, to: 1, group: "LIVB" }])).toEqual([
    ["Platelets", undefined, undefined],
  ]);
});

test("a test whose score is under minScore is not added", () => {
  expect(findTests("en", "Platelets 88 x10^9/L", [], 1)).toEqual([]);
});

test("no test is added to input entities", async () => {
  const tagger = await createTagger({ lang: "en", disable: ["ner"] });
  expect(tagger.tag({ id: "1", text: "Platelets 88 x10^9/L", entities: [] }).entities).toEqual([]);
});

test("the unit of another entity's result is not a test", async () => {
  const tagger = await createTagger({ lang: "fr" });
  const { entities } = tagger.tag({ id: "1", text: "Tabagisme à 30 PA, PA 130/80." });
  expect(entities.map(({ text, measurement }) => [text, measurement?.value])).toEqual([
    ["Tabagisme", 30],
    ["PA", [130, 80]],
  ]);
});
