import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { check } from "../../src/owl/check.ts";
import { classify } from "../../src/owl/classify.ts";
import { hasValidCheckDigit } from "../../src/owl/formats/rf2/rows.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { snomed } from "../../src/owl/model/namespaces.ts";
import type { Ontology } from "../../src/owl/model/ontology.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import { collectItems, createTempDirectory } from "../support/files.ts";
import { formatAxioms, getCanonicalContent } from "../support/ontologies.ts";

const [liver, oldLiver, kidney, hepatitis, disease] = [
  "876543219999999105",
  "19999999103",
  "39999999107",
  "49999999102",
  "64572001",
];
const [fsn, synonym, preferred] = ["900000000000003001", "900000000000013009", "900000000000548007"];

/** Each row is `id|active|…`. */
function createTable(columns: string, rows: string[], date = "20240101") {
  const lines = rows.map((row) => row.replace(/^(\w+)\|(\d)/, `$1|${date}|$2|900000000000207008`));
  return [`id|effectiveTime|active|moduleId|${columns}`, ...lines, ""].join("\r\n").replaceAll("|", "\t");
}

const owlColumns = "refsetId|referencedComponentId|owlExpression";
const edition = {
  "Snapshot/sct2_Concept_Snapshot_INT.txt": createTable("definitionStatusId", [
    ...[liver, kidney, disease].map((id) => `${id}|1|900000000000074008`),
    `${oldLiver}|0|900000000000074008`,
    `${hepatitis}|1|900000000000073002`,
  ]),
  "Snapshot/sct2_Description_Snapshot-en_INT.txt": createTable(
    "conceptId|languageCode|typeId|term|caseSignificanceId",
    [
      `1|1|${liver}|en|${fsn}|Liver structure (body structure)`,
      `2|1|${liver}|en|${synonym}|"Hepar`,
      `3|1|${liver}|en|${synonym}|Liver`,
      `4|0|${liver}|en|${synonym}|Lver`,
      `5|1|${liver}|fr|${synonym}|foie`,
      `6|1|${oldLiver}|en|${synonym}|Liver`,
    ].map((row) => `${row}|900000000000448009`),
  ),
  "Snapshot/der2_cRefset_LanguageSnapshot-en_INT.txt": createTable("refsetId|referencedComponentId|acceptabilityId", [
    `a|0|900000000000509007|2|${preferred}`,
    `b|1|900000000000509007|3|${preferred}`,
  ]),
  "Snapshot/der2_cRefset_AssociationSnapshot_INT.txt": createTable("refsetId|referencedComponentId|targetComponentId", [
    `a|1|900000000000526001|${oldLiver}|${liver}`,
  ]),
  "Snapshot/sct2_sRefset_OWLExpressionSnapshot_INT.txt": createTable(owlColumns, [
    `a|0|733073007|${kidney}|SubClassOf(:${kidney} :${liver})`,
    `b|1|733073007|${oldLiver}|SubClassOf(:${oldLiver} :${liver})`,
    `c|1|733073007|${hepatitis}|SubClassOf(:${hepatitis} :${disease})`,
  ]),
  "Full/sct2_Concept_Full_INT.txt": "not read",
};

const formatShortAxioms = (ontology: Ontology) => formatAxioms(ontology).map((axiom) => axiom.replaceAll(snomed, ""));

test("reads only active components, and preserves every digit of long ids", async () => {
  const ontology = await loadOntology([createTempDirectory(edition)]);
  expect(formatShortAxioms(ontology)).toEqual([`${hepatitis} SubClassOf ${disease}`]);
  expect([...classify(ontology).records()].map(({ id }) => id)).toEqual(
    [kidney, hepatitis, disease, liver].map((id) => snomed + id),
  );
  expect(ontology.getTerm(ontology.find(oldLiver) as number)).toMatchObject({
    obsolete: true,
    replacedBy: [ontology.find(liver)],
  });
});

test("is a vocabulary whose labels are the preferred terms, and whose groups come from semantic tags", async () => {
  const entries = (await collectItems(readVocabulary({ path: createTempDirectory(edition) }))).flat();
  expect(entries.map(({ name, scope }) => `${name}: ${scope}`)).toEqual([
    "Liver: label",
    "foie: label",
    '"Hepar: exact',
    "Liver structure: exact",
  ]);
  expect(entries[0]).toMatchObject({ id: snomed + liver, group: "ANAT" });
});

test("a zip reads like its directory, unless it is truncated", async () => {
  const zip = zipSync(Object.fromEntries(Object.entries(edition).map(([name, text]) => [name, Buffer.from(text)])));
  const directory = createTempDirectory({ "complete.zip": zip, "truncated.zip": zip.subarray(0, zip.length >> 1) });
  expect(getCanonicalContent(await loadOntology([join(directory, "complete.zip")]))).toEqual(
    getCanonicalContent(await loadOntology([createTempDirectory(edition)])),
  );
  await expect(loadOntology([join(directory, "truncated.zip")])).rejects.toThrow(/truncated.zip: AX103/);
});

test("an extension's later rows replace the edition's, in either order", async () => {
  const rows = [
    `c|0|733073007|${hepatitis}|SubClassOf(:${hepatitis} :${disease})`,
    `d|1|733073007|${kidney}|SubClassOf(:${kidney} :${disease})`,
  ];
  const directories = [
    createTempDirectory(edition),
    createTempDirectory({ "sct2_sRefset_OWLExpressionSnapshot_X.txt": createTable(owlColumns, rows, "20250101") }),
  ];
  for (const paths of [directories, directories.toReversed()]) {
    expect(formatShortAxioms(await loadOntology(paths))).toEqual([`${kidney} SubClassOf ${disease}`]);
  }
});

test("stated relationships get their role groups", async () => {
  const rows = [
    `${disease}|0|116680003`,
    `${liver}|1|363698007`,
    "23583003|1|116676008",
    `${kidney}|0|363698007`,
    "7771000|0|272741003",
  ];
  const stated = createTable(
    "sourceId|destinationId|relationshipGroup|typeId|characteristicTypeId|modifierId",
    rows.map((row, id) => `${id}|1|${hepatitis}|${row}|900000000000010007|900000000000451002`),
  );
  const ontology = await loadOntology([
    createTempDirectory({ ...edition, "sct2_StatedRelationship_Snapshot_INT.txt": stated }),
  ]);
  expect(formatShortAxioms(ontology)[0]).toBe(
    `${hepatitis} EquivalentTo ${disease} and (272741003 some 7771000) and ` +
      `(609096000 some ((116676008 some 23583003) and (363698007 some ${liver}))) and (609096000 some (363698007 some ${kidney}))`,
  );
});

test.each(Object.keys(edition).slice(0, -1))(
  "%s is rejected if it is truncated anywhere in its last row",
  async (name) => {
    const text: string = edition[name].trimEnd();
    const directory = createTempDirectory(edition);
    for (let length = text.lastIndexOf("\n") + 2; length < text.length; length++) {
      writeFileSync(join(directory, name), text.slice(0, length));
      await expect(loadOntology([directory]), text.slice(length - 20, length)).rejects.toThrow(/INT.txt:\d: AX302/);
    }
    writeFileSync(join(directory, name), text);
    expect(getCanonicalContent(await loadOntology([directory]))).toEqual(
      getCanonicalContent(await loadOntology([createTempDirectory(edition)])),
    );
  },
);

test("an unreleased row, which has no date, is the latest", async () => {
  const rows = [`c|1|733073007|${hepatitis}|SubClassOf(:${hepatitis} :${kidney})`];
  const unreleased = createTempDirectory({
    "sct2_sRefset_OWLExpressionSnapshot_X.txt": createTable(owlColumns, rows, ""),
  });
  for (const paths of [[unreleased], [unreleased, createTempDirectory(edition)]]) {
    expect(formatShortAxioms(await loadOntology(paths))).toEqual([`${hepatitis} SubClassOf ${kidney}`]);
  }
});

const descriptionsFile = "Snapshot/sct2_Description_Snapshot-en_INT.txt";

test.each([
  ['"Liver, NOS"', "Liver, NOS"],
  ['"""Hepar"" proper"', '"Hepar" proper'],
  ['"Hepar"', '"Hepar"'],
  ['"Big" or "small"', '"Big" or "small"'],
])("in a tab-separated file, the term %s is read as %s", async (value, name) => {
  const path = createTempDirectory({
    ...edition,
    [descriptionsFile]: edition[descriptionsFile].replace('"Hepar', value),
  });
  expect((await collectItems(readVocabulary({ path }))).flat()[2].name).toBe(name);
});

test.each([" Liver structure (body structure) ", "Liver structure\u00a0(body\u00a0structure)"])(
  "the name %j keeps its semantic tag",
  async (value) => {
    const changed = edition[descriptionsFile].replace("Liver structure (body structure)", value);
    const [expected, actual] = [edition, { ...edition, [descriptionsFile]: changed }].map((files) =>
      collectItems(readVocabulary({ path: createTempDirectory(files) })),
    );
    expect(await actual).toEqual(await expected);
  },
);

test("a single file is detected by its header, in any dialect", async () => {
  const text = "Export\nActive;ID;Effective time;Module id;Definition status id\n1;64572001;20240101;1;1\n";
  const ontology = await loadOntology([
    join(createTempDirectory({ "sct2_Concept_Snapshot.csv": text }), "sct2_Concept_Snapshot.csv"),
  ]);
  expect(ontology.listEntities("class")).toEqual([ontology.find(disease)]);
});

test.each(["8.76543E+17", "876543219999999000"])(
  "an id that was rounded to %s is reported, in any column",
  (rounded) => {
    const path = createTempDirectory({
      ...edition,
      [descriptionsFile]: edition[descriptionsFile].replace(liver, rounded),
    });
    return expect(loadOntology([path])).rejects.toThrow(/INT.txt:2: AX252 The id "\d.*spreadsheet/);
  },
);

test("real ids have a valid check digit, and no other last digit is valid", () => {
  for (const id of [disease, fsn, synonym, preferred, "22298006", "999000011000000103"]) {
    const lastDigits = [..."0123456789"].filter((digit) => hasValidCheckDigit(id.slice(0, -1) + digit));
    expect(lastDigits).toEqual([id.at(-1)]);
  }
});

test("a directory with no release is rejected", () =>
  expect(loadOntology([createTempDirectory({ "a.txt": "" })])).rejects.toThrow(/AX306/));

const [product, tablet250, tablet500, strength, isA] = [
  "373873005",
  "59999999104",
  "69999999101",
  "1142135004",
  "116680003",
];

/** Each row is `source|destination|group|type`, optionally followed by `|characteristicType`. */
function createRelationshipTable(rows: string[], destinationColumn = "destinationId") {
  const completeRow = (row: string) => (row.split("|").length === 5 ? row : `${row}|900000000000011006`);
  return createTable(
    `sourceId|${destinationColumn}|relationshipGroup|typeId|characteristicTypeId|modifierId`,
    rows.map((row, id) => `${id}|1|${completeRow(row)}|900000000000451002`),
  );
}

const concreteValuesFile = "sct2_RelationshipConcreteValues_Snapshot_INT.txt";
const inferredRows = [`${tablet250}|${product}|0|${isA}`, `${tablet500}|${product}|0|${isA}`];
const inferredEdition = {
  "sct2_Concept_Snapshot_INT.txt": createTable("definitionStatusId", [
    `${product}|1|900000000000074008`,
    `${oldLiver}|0|900000000000074008`,
    ...[tablet250, tablet500].map((id) => `${id}|1|900000000000073002`),
  ]),
  "sct2_Relationship_Snapshot_INT.txt": createRelationshipTable(inferredRows),
  [concreteValuesFile]: createRelationshipTable(
    [`${tablet250}|#250|1|${strength}`, `${tablet500}|#500|1|${strength}`],
    "value",
  ),
};

function getParents(ontology: Ontology) {
  const shortenId = (id: string) => id.replace(snomed, "");
  return Object.fromEntries(
    Array.from(classify(ontology).records(), ({ id, parents }) => [shortenId(id), parents.map(shortenId)]),
  );
}

function createOwlExtension(concept: string, axiom: string) {
  return createTempDirectory({
    "sct2_sRefset_OWLExpressionSnapshot_X.txt": createTable(owlColumns, [`x|1|733073007|${concept}|${axiom}`]),
  });
}

test("concrete values distinguish concepts that have the same inferred relationships", async () => {
  const ontology = await loadOntology([createTempDirectory(inferredEdition)]);
  expect(check(ontology).findings).toEqual([]);
  expect(ontology.warnings).toEqual([]);
  expect(getParents(ontology)).toMatchObject({ [tablet250]: [product], [tablet500]: [product] });
});

test("concepts whose concrete values are missing are read as primitive, with a warning", async () => {
  const { [concreteValuesFile]: _, ...files } = inferredEdition;
  const ontology = await loadOntology([createTempDirectory(files)]);
  expect(formatShortAxioms(ontology)).toEqual([
    `${tablet250} SubClassOf ${product}`,
    `${tablet500} SubClassOf ${product}`,
  ]);
  expect(ontology.warnings).toMatchObject([{ code: "AX330" }]);
});

test.each(["#5x", " #5x", ""])("the concrete value %j is rejected with its line number", (value) => {
  const files = {
    ...inferredEdition,
    [concreteValuesFile]: inferredEdition[concreteValuesFile].replace("#500", value),
  };
  return expect(loadOntology([createTempDirectory(files)])).rejects.toThrow(/INT.txt:3: AX301 "value"/);
});

test("an extension's OWL axiom classifies under an inferred edition, in any lexical form of a number", async () => {
  const value = `DataHasValue(:${strength} "250.0"^^xsd:decimal)`;
  const axiom = `SubClassOf(:${kidney} ObjectIntersectionOf(:${product} ObjectSomeValuesFrom(:609096000 ${value})))`;
  const ontology = await loadOntology([createTempDirectory(inferredEdition), createOwlExtension(kidney, axiom)]);
  expect(getParents(ontology)).toMatchObject({ [kidney]: [tablet250], [tablet250]: [product], [tablet500]: [product] });
});

test("an extension's OWL axiom on a concept of an inferred edition keeps that concept's parents", async () => {
  const extension = createOwlExtension(tablet250, `SubClassOf(:${tablet250} :${kidney})`);
  const ontology = await loadOntology([createTempDirectory(inferredEdition), extension]);
  expect(getParents(ontology)[tablet250]).toEqual([product, kidney]);
});

test("inferred relationships are ignored for a concept of a stated module that has an axiom", async () => {
  const extension = createTempDirectory({
    "sct2_StatedRelationship_Snapshot_INT.txt": createRelationshipTable([
      `${tablet250}|${kidney}|0|${isA}`,
      `${tablet500}|${liver}|0|${isA}`,
    ]),
  });
  const ontology = await loadOntology([createTempDirectory(inferredEdition), extension]);
  expect(formatShortAxioms(ontology).join()).not.toContain(product);
});

test.each(["Delta_INT", "Full_X"])("a %s file in a directory of Snapshot files is applied", async (suffix) => {
  const rows = [`c|1|733073007|${hepatitis}|SubClassOf(:${hepatitis} :${kidney})`];
  const files = { ...edition, [`sct2_sRefset_OWLExpression${suffix}.txt`]: createTable(owlColumns, rows, "20250101") };
  expect(formatShortAxioms(await loadOntology([createTempDirectory(files)]))).toEqual([
    `${hepatitis} SubClassOf ${kidney}`,
  ]);
});

test("a relationship to an inactive concept is kept and reported, and a qualifying one is ignored", async () => {
  const rows = [`${tablet250}|${oldLiver}|1|363698007`, `${tablet250}|${kidney}|0|363698007|900000000000225001`];
  const files = {
    ...inferredEdition,
    "sct2_Relationship_Snapshot_INT.txt": createRelationshipTable([...inferredRows, ...rows]),
  };
  const ontology = await loadOntology([createTempDirectory(files)]);
  expect(check(ontology).findings).toMatchObject([
    { kind: "obsolete-reference", entities: [{ id: snomed + oldLiver }] },
  ]);
  expect(formatShortAxioms(ontology).join()).not.toContain(kidney);
});

test("labels do not depend on row order", async () => {
  const names = ["foie", "Foie entier"].map((name, id) => `${id}|1|${liver}|fr|${synonym}|${name}|900000000000448009`);
  for (const rows of [names, names.toReversed()]) {
    const files = {
      ...edition,
      [descriptionsFile]: createTable("conceptId|languageCode|typeId|term|caseSignificanceId", rows),
    };
    const ontology = await loadOntology([createTempDirectory(files)]);
    expect(ontology.label(ontology.find(liver) as number, "fr")).toBe("Foie entier");
  }
});
