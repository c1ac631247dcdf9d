import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTagger } from "../../src/tagger/create.ts";
import { getBundledTaggerPath } from "../../src/tagger/formats/model-file.ts";
import { createTestTagger } from "../support/markup.ts";

const phenotypes = [
  "Short neck",
  "Webbed neck",
  "Short thumb",
  "Broad thumb",
  "Long fingers",
  "Long toe",
  "Low-set ears",
  "Small ears",
  "Ear pit",
  "Thickened helices",
  "Undescended testis",
  "Flat nose",
  "Small kidney",
  "Low muscle tone",
  "Hypoplasia of the radius",
  "Hypoplasia of the ulna",
  "Microcephaly",
  "Hypertelorism",
  "Syndactyly",
  "Toe syndactyly",
  "Labored breathing",
  "Left",
  "Abnormality of the eye",
  "Abnormality of the kidney",
  "Growth retardation",
  "Mental retardation",
  "Preauricular pit",
  "Sparse or absent eyebrows",
  "Fibular bowing",
  "Blindness",
  "Nevus",
  "Leukemia",
  "Neutrophilia",
  "Seizure",
  "Cognitive seizure",
  "Fever",
  "Absent pulmonary artery",
];

function createPhenotypeTagger(options = {}) {
  return createTestTagger(
    phenotypes.map((name, index) => `P:${index} DISO ${name}`),
    { lang: "en", ...options },
  );
}

function listLinks(tagger, text) {
  return tagger
    .tag({ id: "note", text })
    .entities.flatMap(({ text, concepts, assertion }) =>
      concepts.map(({ label }) => `${assertion.negated ? "no " : ""}${text} = ${label}`),
    );
}

test.each([
  ["NECK: short neck", ["short neck = Short neck"]],
  ["The neck is short.", ["neck is short = Short neck"]],
  ["Webbing of the neck.", ["Webbing of the neck = Webbed neck"]],
  ["Renal hypoplasia.", ["Renal hypoplasia = Small kidney"]],
  ["Thick helix.", ["Thick helix = Thickened helices"]],
  ["She is microcephalic.", ["microcephalic = Microcephaly"]],
  ["Undescended left testis.", ["Undescended left testis = Undescended testis"]],
  ["Low tone.", ["Low tone = Low muscle tone"]],
  ["Short and broad thumbs.", ["Short = Short thumb", "broad thumbs = Broad thumb"]],
  ["Long fingers and toes.", ["Long fingers = Long fingers", "toes = Long toe"]],
  ["Ears are small and lowset.", ["Ears are small = Small ears", "lowset = Low-set ears"]],
  ["EARS: low-set", ["low-set = Low-set ears"]],
  ["EARS:\nLow-set. Small.\nNECK: webbed", ["Low-set = Low-set ears", "Small = Small ears", "webbed = Webbed neck"]],
  ["Toe syndactyly.", ["Toe syndactyly = Toe syndactyly", "syndactyly = Syndactyly"]],
  ["EYES: no hypertelorism", ["no hypertelorism = Hypertelorism"]],
  ["Small ear pit.", ["ear pit = Ear pit"]],
  ["Ocular and renal anomalies.", ["Ocular = Abnormality of the eye", "renal anomalies = Abnormality of the kidney"]],
  ["Growth and mental retardation.", ["Growth = Growth retardation", "mental retardation = Mental retardation"]],
  ["Preauricular tags or pits.", ["pits = Preauricular pit"]],
  ["Cognitive decline and seizures.", ["seizures = Seizure"]],
  ["They have sparse or absent eyebrows at birth.", ["sparse or absent eyebrows = Sparse or absent eyebrows"]],
  ["Bowed fibulae.", ["Bowed fibulae = Fibular bowing"]],
  ["She is blind.", ["blind = Blindness"]],
  ["A naevoid lesion.", ["naevoid = Nevus"]],
])("finds the names in %j", async (text, expected) => {
  expect(listLinks(await createPhenotypeTagger(), text)).toEqual(expected);
});

test.each([
  "Short legs, neck normal.",
  "Short legs, long neck.",
  "A small cyst in the kidney.",
  "Flat nasal root.",
  "EARS: small canals",
  "EARS: normal\nThe room is small.",
  "Nonlabored breathing.",
  "The trial was double-blind.",
  "A leukemoid reaction.",
  "Neutrophils were counted.",
  "Absence of PAH.",
])("finds no name in %j", async (text) => {
  expect(listLinks(await createPhenotypeTagger(), text)).toEqual([]);
});

test("a link that uses words outside its entity reports them, and scores less than an exact one", async () => {
  const tagger = await createPhenotypeTagger();
  const [partial, exact] = tagger
    .tag({ id: "note", text: "Short and broad thumbs." })
    .entities.flatMap(({ concepts }) => concepts);
  expect(partial.match).toEqual({ kind: "similar", name: "Short thumb", via: "Short thumbs" });
  expect(partial.score).toBeLessThan(exact.score);
});

test("a common word of a large vocabulary is no entity without its context, and a technical one is", async () => {
  // Every name of a small list is boosted.
  const padding = Array.from({ length: 10_000 }, (_, index) => `X:${index} DISO Variant ${index}`);
  const rows = ["P:1 DISO Onset", "P:2 DISO Synophrys", ...padding];
  const tagger = await createTestTagger(rows, { lang: "en" });
  expect(listLinks(tagger, "The onset of synophrys is unknown.")).toEqual(["synophrys = Synophrys"]);
});

test("a common word is a mention as the head of a longer name, or in a list of names", async () => {
  const padding = Array.from({ length: 10_000 }, (_, index) => `X:${index} DISO Variant ${index}`);
  const rows = ["P:1 DISO Freckling", "P:2 DISO Axillary freckling", "P:3 DISO Synophrys", ...padding];
  const tagger = await createTestTagger(rows, { lang: "en" });
  expect(listLinks(tagger, "Axillary freckling.")).toContain("freckling = Freckling");
  expect(listLinks(tagger, "Synophrys and freckling.")).toContain("freckling = Freckling");
});

test("a short form is not linked to a name that is nested in its long form", async () => {
  const links = listLinks(await createPhenotypeTagger(), "Familial Mediterranean fever (FMF) is rare. She has FMF.");
  expect(links).toEqual(["fever = Fever"]);
});

test("a vocabulary of several groups is matched exactly", async () => {
  const general = await createTestTagger(["M:1 DISO Short neck", "M:2 DISO Low-set ears", "M:3 CHEM Aspirin"], {
    lang: "en",
  });
  const text = "NECK: short neck\nEARS: low-set";
  expect(listLinks(general, text)).toEqual(["short neck = Short neck"]);
});

test("entities never cross, and no two have the same span", async () => {
  const tagger = await createPhenotypeTagger();
  const words = [...phenotypes.flatMap((name) => name.split(" ")), "and", "with", ",", ":", ";", "\n", "no", "EARS:"];
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 25 }), (sample) => {
      const spans = tagger.tag({ id: "note", text: sample.join(" ") }).entities.map(({ spans }) => spans[0]);
      for (const [index, [start, end]] of spans.entries()) {
        for (const [nextStart, nextEnd] of spans.slice(index + 1))
          expect(nextStart >= end || (nextEnd <= end && nextEnd - nextStart < end - start)).toBe(true);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a document's matches do not depend on earlier documents", async () => {
  const [tagger, other] = await Promise.all([createPhenotypeTagger(), createPhenotypeTagger()]);
  const texts = ["LOW TONE. Hyper-telorism, low-set ears.", "Low tone; micorcephaly.", "EARS: lowset. Hypertelorism"];
  const expected = texts.map((text) => listLinks(tagger, text));
  expect(expected.flat()).toContain("micorcephaly = Microcephaly");
  expect(texts.toReversed().map((text) => listLinks(other, text))).toEqual(expected.toReversed());
});

test("namesOnly returns only the matched names, with their assertions and facts", async () => {
  const text =
    "Pneumonia (J18.9) on aspirin. Ferritin 300 ng/mL. No hypertelorism. Fever at 39.5 °C. The neck is short.";
  const { entities } = (await createPhenotypeTagger({ namesOnly: true })).tag({ id: "note", text });
  expect(entities).toMatchObject([
    { text: "hypertelorism", concepts: [{ label: "Hypertelorism" }], assertion: { negated: true } },
    { text: "Fever", concepts: [{ label: "Fever" }], measurement: { value: 39.5 } },
    { text: "neck is short", concepts: [{ label: "Short neck" }] },
  ]);
});

test("namesOnly matches a vocabulary with no group in a document of any language", async () => {
  const tagger = await createTestTagger(["P:1  Microcephaly", "P:2  Hypertelorism"], { namesOnly: true });
  expect(listLinks(tagger, "Le patient a un hypertélorisme et une pneumonie.")).toEqual([
    "hypertélorisme = Hypertelorism",
  ]);
});

test.each([
  ["several groups", () => createTestTagger(["M:1 DISO Fever", "M:2 CHEM Aspirin"], { namesOnly: true }), "the id M:1"],
  ["ICD-10 codes", () => createTestTagger(["R50.9 DISO Fever"], { namesOnly: true }), "the id R50.9"],
  ["the built-in terminology", () => createTagger({ namesOnly: true }), "needs a vocabulary of disorders"],
  ["ner disabled", () => createPhenotypeTagger({ namesOnly: true, disable: ["ner"] }), "needs ner"],
  ["a model", () => createPhenotypeTagger({ namesOnly: true, model: getBundledTaggerPath("en") }), "--model"],
])("namesOnly with %s is a usage error", async (_, create, message) => {
  await expect(create()).rejects.toThrow(new RegExp(`^AX100 .*${message}`));
});

test("a French word is not split into a compound, so a modifier alone is no mention", async () => {
  const rows = ["P:1 DISO Distal", "P:2 DISO Lateral", "P:3 DISO Synovitis"];
  const tagger = await createTestTagger(rows, { lang: "fr", namesOnly: true });
  expect(listLinks(tagger, "Les fragments distaux et latéraux sont fixés. Il a une synovite.")).toEqual([
    "synovite = Synovitis",
  ]);
});
