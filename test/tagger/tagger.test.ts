import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTagger } from "../../src/index.ts";
import { createTestTagger, parseMarkup } from "../support/markup.ts";

const tagger = await createTagger();
const findEntities = (text: string) => tagger.tag({ id: "note", text }).entities;

test.each([
  "[Thrombose veineuse](DISO) traitée par [héparine](CHEM).",
  "Le [patient](LIVB) a un [cancer du [poumon](ANAT)](DISO).",
  "[Aspirin](CHEM) relieves [headache](DISO).",
  "She has [chronic [kidney](ANAT) disease](DISO).",
  "Past history:\n- [asthma](DISO)\n- [hypertension](DISO)",
])("the bundled models tag %j", (markup) => {
  const { text, annotations } = parseMarkup(markup);
  const expected = annotations.map(({ span, group }) => expect.objectContaining({ spans: [span], group }));
  expect(findEntities(text)).toEqual(expect.arrayContaining(expected));
});

test.each(["", " \n", "Il est venu hier.", "She came yesterday."])("%j has no entities", (text) => {
  expect(findEntities(text)).toEqual([]);
});

test.each([
  ["Toux sèche", "fr"],
  ["Asthme connu.", "fr"],
  ["HEPATITE CHRONIQUE", "fr"],
  ["ATCD: HTA, DNID. TTT: Kardegic, Lasilix. RAS", "fr"],
  ["TTT: DOLIPRANE, INEXIUM", "fr"],
  ["Dry cough", "en"],
  ["Allergies: none", "en"],
  ["ALLERGIES: NONE", "en"],
  ["Contraception: none", "en"],
  ["Transfusions: nil", "en"],
  ["Allergies : non", "fr"],
  ["Allergies: non", "fr"],
  ["Allergies: aucune", "fr"],
  ["Drains : non", "fr"],
  ["Indication : malaise", "fr"],
  ["Pt c/o SOB, CP. NKDA", "en"],
  ["MEDS: LASIX, COUMADIN", "en"],
  ["Ménière disease, treated with diuretics", "en"],
])("%j is detected as %s", (text, lang) => {
  expect(tagger.tag({ id: "note", text }).lang).toBe(lang);
});

test("the words of a heading are not an entity, unless the heading is followed by a yes/no value", async () => {
  const findEntityTexts = (text: string) => findEntities(text).map((entity) => entity.text);
  expect(findEntityTexts("HISTOIRE DE LA MALADIE\nFièvre.\nAllergies : pénicilline")).toEqual([
    "Fièvre",
    "pénicilline",
  ]);
  const { entities } = (await createTagger({ lang: "en" })).tag({ id: "note", text: "Allergies: none" });
  expect(entities).toMatchObject([{ text: "Allergies", assertion: { negated: true } }]);
  expect(findEntityTexts("Traitement de psoriasis :")).toEqual(["psoriasis"]);
});

test("pre-tokenized and unaccented text give the same entities as the original text", () => {
  const getGroupsAndScores = (text: string) => findEntities(text).map(({ group, score }) => `${group} ${score}`);
  const natural = "L'héparine (0,2 mg/kg) prévient l'embolie pulmonaire.";
  expect(getGroupsAndScores(natural)).not.toEqual([]);
  expect(getGroupsAndScores("L ' héparine ( 0 , 2 mg / kg ) prévient l ' embolie pulmonaire .")).toEqual(
    getGroupsAndScores(natural),
  );
  expect(getGroupsAndScores(natural.replaceAll("é", "e"))).toEqual(getGroupsAndScores(natural));
});

test("a higher minScore gives a subset of the entities", async () => {
  const text = "Motif d'hospitalisation : douleur thoracique et dyspnée d'effort, traitée par furosémide.";
  const { entities } = (await createTagger({ minScore: 0.95 })).tag({ id: "note", text });
  expect(entities).toEqual(findEntities(text).filter(({ score }) => score >= 0.95));
  expect(entities.length).toBeGreaterThan(0);
  expect(entities.length).toBeLessThan(findEntities(text).length);
});

const word = fc.constantFrom(
  ..."fièvre obe\u0301site\u0301 embolie pulmonaire asthma pas de l' (EP) EP . \r\n 🫁 \ufb01brose".split(" "),
);
const arbitraryText = fc
  .array(fc.oneof(word, fc.constant(" "), fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 40 })
  .map((fragments) => fragments.join(" "));

test("every offset selects its mention, and entities never cross", async () => {
  const linkingTagger = await createTestTagger(["V:1 DISO embolie pulmonaire", "V:2 DISO obésité", "V:3 DISO asthma"]);
  let entityCount = 0;
  await fc.assert(
    fc.property(arbitraryText, (text) => {
      const { entities } = linkingTagger.tag({ id: "note", text });
      entityCount += entities.length;
      for (const [index, entity] of entities.entries()) {
        const [start, end] = entity.spans[0];
        expect(text.slice(start, end)).toBe(entity.text);
        expect(entity.text).toBe(entity.text.trim());
        expect(text.slice(end)).not.toMatch(/^\p{M}|^[\udc00-\udfff]/u);
        for (const { spans } of entities.slice(index + 1)) expect(spans[0][0] >= end || spans[0][1] <= end).toBe(true);
      }
    }),
    { numRuns: 300 },
  );
  expect(entityCount).toBeGreaterThan(100);
});

test("a document's result does not depend on previously tagged documents", async () => {
  const texts = [
    "Son EP est ancienne. Toux.",
    "Une embolie pulmonaire (EP). Son EP est ancienne. Toux.",
    "Toux. Toux. Son EP est ancienne.",
  ];
  const rows = ["V:1 DISO embolie pulmonaire", "V:2 DISO toux"];
  const reusedTagger = await createTestTagger(rows);
  for (const text of [...texts, ...texts, ...texts]) {
    expect(reusedTagger.tag({ id: "note", text })).toEqual((await createTestTagger(rows)).tag({ id: "note", text }));
  }
});

test("a sentence has the same entities in any batch, whether it is new or repeated", async () => {
  const rows = ["V:1 DISO toux", "V:2 DISO gêne du matin au réveil"];
  const sentences = Array.from({ length: 70 }, (_, index) =>
    [`Toux et fièvre depuis ${index} jours.`, "Une gêne du matin au réveil.", `ASTHME TRAITÉ EN ${1990 + index}.`].at(
      index % 3,
    ),
  ) as string[];
  const listEntities = (testTagger: typeof tagger, text: string) =>
    testTagger.tag({ id: "", text }).entities.map(({ text, group, score }) => ({ text, group, score }));
  const sentenceTagger = await createTestTagger(rows);
  const expected = sentences.flatMap((sentence) => listEntities(sentenceTagger, sentence));
  expect(expected.length).toBeGreaterThan(sentences.length);
  expect(listEntities(await createTestTagger(rows), sentences.join(" "))).toEqual(expected);
});

test("a text of repeated lines has the language of one line, whatever their number", () => {
  const line = "Fièvre, prurit et asthme. Pas de pneumonie.\n";
  for (let lineCount = 10; lineCount <= 300; lineCount += 10) {
    expect(tagger.tag({ id: "", text: line.repeat(lineCount) }).lang).toBe("fr");
  }
});
