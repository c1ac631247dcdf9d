import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTagger } from "../../src/index.ts";
import { languageByCode } from "../../src/text/languages/all.ts";
import { createTempFile } from "../support/files.ts";
import { createTestTagger, getEntityAttributes, parseMarkup } from "../support/markup.ts";

const tagger = await createTagger({ lang: "fr" });
const findEntityTexts = (text: string, activeTagger = tagger) =>
  activeTagger.tag({ id: "", text }).entities.map((entity) => entity.text);

test.each([
  ["fr", "ATCD : [HTA](DISO), [BPCO](DISO), [ACFA](DISO) sous [AVK](CHEM)."],
  ["fr", "Pas de [TVP](DISO negated), pas d'[EP](DISO negated). [PCR](PROC) et [TDM](PROC) demandées."],
  ["fr", "Il se plaint de [lombalgie](DISO), de [GONALGIES](DISO) et de [dyspnee](DISO)."],
  ["fr", "Une [cervicotomie](PROC) est faite, puis une [tomodensitométrie](PROC) ([TDM](PROC))."],
  [
    "fr",
    "Un [électrocardiogramme](PROC) et un [myélogramme](PROC) sont faits ; il a perdu un kilogramme, comme programmé.",
  ],
  ["en", "Meds: [metoprolol](CHEM) succ 50 mg PO daily, [Lasix](CHEM) 40 mg BID."],
  ["en", "PMH of [CAD](DISO), [T2DM](DISO) p/w 3 days of [SOB](DISO)"],
  ["en", "She was diagnosed with [asthma](DISO). The test was positive."],
] as const)("in %s, the entities are %j", async (lang, markup) => {
  const { text, annotations } = parseMarkup(markup);
  const { entities } = (await createTagger({ lang, vocabularies: ["none"] })).tag({ id: "", text });
  expect(
    entities.map((entity) => ({ span: entity.spans[0], group: entity.group, attributes: getEntityAttributes(entity) })),
  ).toEqual(annotations);
});

test.each([
  ["Mme FA est venue, ta soeur aussi.", "FA"],
  ["Vu par le Dr. EP puis le Pr Parkinson.", /EP|Parkinson/],
  ["Elle travaille au sein de la mairie.", "sein"],
  ["Traitement : ramipril\nbisoprolol 5 mg le matin", /ramipril\sbisoprolol/],
  ["Il a tous ses amis, et en parle avec sympathie.", /tous|pathie/],
  ["A partir de J48, une surveillance est faite.", "J48"],
  ["Patient âgé de 50 ans.", "âgé"],
  ["Une formation kystique molle et indolore.", "indolore"],
  ["Les suites opératoires étaient simples.", "opératoires"],
])("%j has no entity with %s", (text, words) => {
  expect(findEntityTexts(text).join("|")).not.toMatch(words);
});

test.each([
  ["décompensation cardiaque", "décompensation cardiaque", "condition"],
  ["une masse pelvienne", "masse pelvienne", "condition"],
  ["une COVID-19 sévère", "COVID-19", "condition"],
  ["Elle a une hyper-éosinophilie.", "hyper-éosinophilie", "condition"],
  ["Crépitants", "Crépitants", "condition"],
  ["Eliquis", "Eliquis", "drug"],
])("the outermost entity of %j is %j", (text, expectedText, domain) => {
  expect(tagger.tag({ id: "", text }).entities[0]).toMatchObject({ text: expectedText, domain });
});

test.each(["No fever   Cough present", "No fever - cough since Monday"])(
  "no entity spans two items of %j",
  async (text) => {
    const entityTexts = findEntityTexts(text, await createTagger({ lang: "en" }));
    expect(entityTexts.map((entityText) => entityText.toLowerCase())).toEqual(["fever", "cough"]);
  },
);

test("a short form links by its long form, and the vocabulary's sense of it takes precedence", async () => {
  const vocabularyTagger = await createTestTagger([
    "V:1 DISO bronchopneumopathie chronique obstructive",
    "V:2 PROC FA",
  ]);
  expect(
    vocabularyTagger.tag({ id: "", text: "Patient suivi pour une BPCO. La FA est faite." }).entities.slice(-2),
  ).toMatchObject([
    { text: "BPCO", concepts: [{ id: "V:1", match: { via: "bronchopneumopathie chronique obstructive" } }] },
    { text: "FA", group: "PROC", concepts: [{ id: "V:2" }] },
  ]);
});

test("an entity keeps its group if the vocabulary has no groups", async () => {
  const vocabularyTagger = await createTagger({
    lang: "fr",
    vocabularies: [createTempFile("v.tsv", "id\tlabel\nV:1\tépiploon\n")],
  });
  const { entities } = vocabularyTagger.tag({ id: "", text: "Il est enchâssé dans l'épiploon." });
  expect(entities).toMatchObject([{ text: "épiploon", group: "ANAT", concepts: [{ id: "V:1" }] }]);
});

test("a disorder is not linked to another disorder whose name is a substring of its own", async () => {
  const vocabularyTagger = await createTestTagger(["V:1 DISO hypertension", "V:2 DISO diabète"], { lang: "fr" });
  const findCodes = (text: string) => vocabularyTagger.tag({ id: "", text }).entities.flatMap(getEntityAttributes);
  expect(findCodes("Signes d'hypertension intracrânienne et diabète insipide.")).toEqual([]);
  expect(findCodes("Hypertension sévère et diabète ancien.")).toEqual(["V:1", "V:2"]);
});

test("entities are sorted, and none crosses or duplicates another", async () => {
  const { longForms, compoundDisorders } = languageByCode.fr;
  const terms = [...Object.entries(longForms).flat(2), ...compoundDisorders];
  const words = fc.array(fc.constantFrom(...terms, "de", "du foie", "sévère", ","), { maxLength: 12 });
  const property = fc.property(words, (sampledWords) => {
    const spans = tagger.tag({ id: "", text: sampledWords.join(" ") }).entities.map(({ spans: [span] }) => span);
    return spans.every(([start, end], index) =>
      spans
        .slice(index + 1)
        .every(([from, to]) => from >= end || (from > start ? to <= end : from === start && to < end)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a short form that the model rejects alone is found if its long form is an entity", async () => {
  const { entities } = (await createTagger({ lang: "en" })).tag({
    id: "",
    text: "Had myasthenia gravis (MG). The MG is mild. Takes 5 mg.",
  });
  expect(entities.map(({ text, group }) => `${text} ${group}`)).toEqual([
    "myasthenia gravis DISO",
    "MG DISO",
    "MG DISO",
  ]);
});

test.each(["She has asthma.", "Hypertension artérielle traitée par ramipril."])(
  "the current disease in %j is not historical",
  async (text) => {
    const { entities } = (await createTagger()).tag({ id: "", text });
    expect(entities[0].assertion.historical).toBe(false);
  },
);
