import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createTagger, indexVocabularies, type TaggerOptions } from "../../src/index.ts";
import { createTempDirectory, createTempFile } from "../support/files.ts";
import { createTestTagger } from "../support/markup.ts";

async function findLinks(text: string, mention: string, options: TaggerOptions = {}) {
  const { entities } = (await createTagger({ lang: "fr", ...options })).tag({ id: "note", text });
  return entities.find((entity) => entity.text === mention)?.concepts;
}

async function findIds(text: string, mention: string, options: TaggerOptions = {}) {
  return (await findLinks(text, mention, options))?.map(({ id }) => id);
}

const createCim10File = () =>
  createTempFile(
    "cim10.csv",
    "code,label\nA22,Charbon\nC349,Tumeur maligne de bronche ou du poumon\nD32,Tumeur bénigne des méninges\nN912,Aménorrhée\nR291,Méningisme\nR50,Fièvre\n",
  );

describe("with no vocabulary", () => {
  test.each([
    ["Il a un méningiome.", "méningiome", "ICD10:D32.9"],
    ["Il reçoit de l'acide folinique.", "acide folinique", "ATC:V03AF03"],
    ["Il est traité par anti-vitamines K.", "anti-vitamines K", "ATC:B01AA"],
    ["Il a fait un AVC ischémique.", "AVC ischémique", "ICD10:I63.9"],
    ["Il a fait un arrêt cardiorespiratoire.", "arrêt cardiorespiratoire", "ICD10:I46.9"],
    ["Il est traité par HBPM.", "HBPM", "ATC:B01AB"],
    ["Méningiome; acide folinique; anti-vitamines K", "Méningiome", "ICD10:D32.9"],
    ["Diagnostic principal : I26.9.", "I26.9", "ICD10:I26.9"],
    ["Il a une B.P.C.O sévère.", "B.P.C.O", "ICD10:J44.9"],
    ["Une insuffisance rénale chronique stade 4.", "insuffisance rénale chronique stade 4", "ICD10:N18.4"],
    ["Ulcère perforé du duodénum", "Ulcère perforé du duodénum", "ICD10:K26.5"],
    ["Créatinine à 120 µmol/L.", "Créatinine", "LOINC:14682-9"],
    ["Créatinine à 13 mg/L.", "Créatinine", "LOINC:2160-0"],
    ["Albumine à 35 g/L.", "Albumine", "LOINC:1751-7"],
  ])("in %j, %j is %s", async (text, mention, expected) => {
    expect(await findIds(text, mention)).toEqual([expected]);
  });

  test.each([
    ["Grossesse à 32 semaines d'aménorrhée.", "aménorrhée"],
    ["Il est sous anti-vitamines K.", "vitamines K"],
    ["Créatinine à 12 mmHg.", "Créatinine"],
    ["Une analyse verticale continue (AVC). L'AVC est normale.", "AVC"],
  ])("in %j, %j has no code", async (text, mention) => {
    expect((await findIds(text, mention)) ?? []).toEqual([]);
  });

  test("an entity is coded with the site that follows it", async () => {
    const text = "Il a une fracture du col du fémur.";
    const tagger = await createTagger({ lang: "fr", disable: ["ner"] });
    const [{ concepts }] = tagger.tag({ id: "1", text, entities: [{ group: "DISO", spans: [[9, 17]] }] }).entities;
    expect(concepts).toMatchObject([{ id: "ICD10:S72.0", match: { via: "fracture du col du fémur" } }]);
  });

  test("a user's abbreviation is coded by its long form", async () => {
    const abbreviations = [createTempFile("short.tsv", "short form\tlong form\nEP\tépanchement pleural\n")];
    expect(await findIds("Pas d'EP.", "EP", { abbreviations })).toEqual(["ICD10:J90"]);
  });

  test("listConceptIds has the codes and their categories", async () => {
    expect((await createTagger()).listConceptIds()).toEqual(expect.arrayContaining(["ICD10:K85.9", "ICD10:K85"]));
  });
});

describe("with the user's codes", () => {
  test.each([undefined, "CIM10", "DX"])("built-in names lead to ids with the prefix %s", async (prefix) => {
    const vocabularies = [{ path: createCim10File(), prefix }];
    const toId = (code: string) => (prefix === undefined ? code : `${prefix}:${code}`);
    expect(await findLinks("Il a un cancer du poumon.", "cancer du poumon", { vocabularies })).toMatchObject([
      { id: toId("C349"), label: "Tumeur maligne de bronche ou du poumon" },
    ]);
    expect(await findIds("Il a un méningiome.", "méningiome", { vocabularies })).toEqual([toId("D32")]);
    expect(await findIds("Administration de charbon.", "charbon", { vocabularies })).toEqual([]);
  });

  test("ids that only look like ICD-10 codes get no built-in names", async () => {
    const tagger = await createTestTagger(["D32 DISO toux", "D33 DISO asthme"], { lang: "fr" });
    expect(tagger.tag({ id: "1", text: "Il a un méningiome." }).entities[0].concepts).toEqual([]);
  });

  test("one code among the ids of another vocabulary gets its built-in names", async () => {
    const rows = ["MESH:1 DISO toux", "7 DISO asthme", "CIM10:D32 DISO tumeur des méninges", "MESH:2 DISO gale"];
    const tagger = await createTestTagger(rows, { lang: "fr" });
    expect(tagger.tag({ id: "1", text: "Il a un méningiome." }).entities[0].concepts).toMatchObject([
      { id: "CIM10:D32" },
    ]);
  });

  test("a list of drugs gets the classes of its members", async () => {
    const vocabularies = [{ path: createTempFile("drugs.json", '{"B01AB01": ["héparine"]}'), prefix: "ATC" }];
    expect(await findIds("Il est traité par HBPM.", "HBPM", { vocabularies })).toEqual(["ATC:B01AB"]);
    expect((await createTagger({ vocabularies })).listConceptIds()).toContain("ATC:B01AB");
  });

  test("Athena's concepts are found by code", async () => {
    const concepts =
      "concept_id\tconcept_name\tdomain_id\tvocabulary_id\tconcept_code\n1\tBenign neoplasm: Meninges\tCondition\tICD10\tD32.9\n";
    const vocabularies = [createTempFile("CONCEPT.csv", concepts)];
    expect(await findIds("Il a un méningiome.", "méningiome", { vocabularies })).toEqual(["ICD10:D32.9"]);
  });

  test("a learned name overrides the built-in code", async () => {
    const names = createTempFile("names.tsv", "id\tname\tcorpus_share\nICD10:D32.0\tméningiome\t1\n");
    expect(await findIds("Il a un méningiome.", "méningiome", { vocabularies: ["builtin", names] })).toEqual([
      "ICD10:D32.0",
    ]);
  });
});

describe("the keywords", () => {
  test.each([
    [["none"], []],
    [[], []],
    [["builtin"], ["ICD10:C34.9"]],
    [["FILE"], ["C349"]],
    [["none", "FILE"], []],
    [
      ["builtin", "FILE"],
      ["C349", "ICD10:C34.9"],
    ],
  ])("%j give %j", async (names, expected) => {
    const vocabularies = names.map((name) => (name === "FILE" ? createCim10File() : name));
    expect(await findIds("Il a un cancer bronchique.", "cancer bronchique", { vocabularies })).toEqual(expected);
  });

  test("are refused together, with a setting, and in an index", async () => {
    const expected = { problem: { code: "AX421" } };
    await expect(createTagger({ vocabularies: ["builtin", "none"] })).rejects.toMatchObject(expected);
    await expect(createTagger({ vocabularies: [{ path: "builtin", prefix: "X" }] })).rejects.toMatchObject(expected);
    const out = join(createTempDirectory(), "codes.index");
    await expect(indexVocabularies({ vocabularies: ["builtin"], out })).rejects.toMatchObject(expected);
  });
});

test.each([
  ["fr", "gastro-entérite", "Il a une gastroentérite.", "gastroentérite", true],
  ["fr", "bêta-bloquant", "Il est sous ß-bloquant.", "ß-bloquant", true],
  ["fr", "tache", "Une tâche difficile.", "tâche", false],
  [
    "en",
    "α1-antitrypsin deficiency",
    "She has alpha-1 antitrypsin deficiency.",
    "alpha-1 antitrypsin deficiency",
    true,
  ],
  ["en", "pneumonia", "She has pneu-\nmonia.", "pneu-\nmonia", true],
  ["en", "seizures", "She has siezures.", "siezures", true],
  ["en", "chronic disease", "She has Chron disease.", "Chron disease", false],
  ["en", "Hodgkin lymphoma", "She has non-Hodgkin lymphoma.", "Hodgkin lymphoma", false],
  ["en", "preeclampsia", "PE [preeclampsia] at 32 weeks.", "PE", true],
  ["en", "myocardial infarction", "Two myocardial infarctions (MIs). The last MI was small.", "MI", true],
  ["en", "malignant melanoma", "She has malignant melanoma (MM).", "MM", true],
] as const)("in %s, the user's name %j for %j: %j is linked: %s", async (lang, name, text, mention, isLinked) => {
  const vocabularies = [createTempFile("terms.tsv", `id\tlabel\nV:1\t${name}\n`)];
  const start = text.lastIndexOf(mention);
  const tagger = await createTagger({ lang, vocabularies, disable: ["ner"] });
  const { entities } = tagger.tag({
    id: "1",
    text,
    entities: [{ group: "DISO", spans: [[start, start + mention.length]] }],
  });
  expect(entities[0].concepts?.map(({ id }) => id)).toEqual(isLinked ? ["V:1"] : []);
});
