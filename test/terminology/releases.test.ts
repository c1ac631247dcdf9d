import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { createTagger, indexVocabularies, tagToFile } from "../../src/index.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { iterateOntologyEntries } from "../../src/terminology/formats/ontology.ts";
import { otherGroup } from "../../src/terminology/groups.ts";
import { loadVocabulary } from "../../src/terminology/load.ts";
import type { VocabularyFile } from "../../src/terminology/options.ts";
import { createTempDirectory, createTempFile } from "../support/files.ts";

function createZip(files: Record<string, string>) {
  return createTempFile(
    "release.zip",
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))),
  );
}

async function findLinks(text: string, ...vocabularies: (string | VocabularyFile)[]) {
  const { entities } = (await createTagger({ lang: "en", vocabularies })).tag({ id: "1", text });
  return entities.map(({ text, group, concepts }) => [text, group, ...concepts.map(({ id }) => id)].join(" "));
}

async function listNames(...vocabularies: (string | VocabularyFile)[]) {
  const vocabulary = await loadVocabulary({ vocabularies });
  return Array.from({ length: vocabulary.size }, (_, index) => vocabulary.getEntry(index)).map(
    ({ id, name, group }) => `${id} | ${name} | ${group}`,
  );
}

const formatAtom = (cui: string, status: string, name: string) =>
  `${cui}|ENG|${status}|L1|PF|S1|Y|A1||||MSH|MH|D1|${name}|0|N||\n`;
const umls = {
  "2026AA/META/MRCONSO.RRF": [
    formatAtom("C0000001", "P", "Coughing"),
    formatAtom("C0000001", "S", "Coughs"),
    formatAtom("C0000002", "P", "cough"),
    formatAtom("C0000003", "P", "Retinal blastoma"),
    formatAtom("C0000003", "S", "Retinoblastoma"),
    formatAtom("C0000004", "P", "retinoblastoma"),
    formatAtom("C0000005", "P", "yesterday"),
  ].join(""),
  "2026AA/META/MRSTY.RRF": ["1|T170", "1|T184", "2|T170", "3|T191", "4|T028", "5|T079"]
    .map((row) => `C000000${row}|A|a|AT1||\n`)
    .join(""),
};

test("a UMLS concept outside the ten groups never outranks one of the mention's group, in a directory, zip or index", async () => {
  const index = join(createTempDirectory(), "umls.index");
  await indexVocabularies({ vocabularies: [createZip(umls)], out: index });
  for (const path of [
    createTempDirectory(umls),
    createZip({ ...umls, "__MACOSX/2026AA/META/._MRCONSO.RRF": "x" }),
    index,
  ]) {
    expect(await findLinks("She had a cough yesterday. She has retinoblastoma.", path)).toEqual([
      "cough DISO UMLS:C0000001",
      "retinoblastoma DISO UMLS:C0000003",
    ]);
  }
});

test("a SNOMED CT tag outside the ten groups is distinct from no tag", async () => {
  const ontology = await loadOntology([
    createTempFile("a.obo", "[Term]\nid: X:1\nname: a\n[Term]\nid: X:2\nname: b\n[Term]\nid: X:3\nname: c\n"),
  ]);
  const [first, second] = ontology.listEntities("class").filter((entity) => ontology.getId(entity).startsWith("X:"));
  ontology.getOrCreateTerm(first).semanticTag = "qualifier value";
  ontology.getOrCreateTerm(second).semanticTag = "disorder";
  expect([...iterateOntologyEntries(ontology)].flat().map(({ group }) => group)).toEqual([
    otherGroup,
    "DISO",
    undefined,
  ]);
});

test("a directory with two releases is rejected", async () => {
  const directory = createTempDirectory({ ...umls, "2025AB/META/MRCONSO.RRF": formatAtom("C0000001", "P", "Cough") });
  await expect(listNames(directory)).rejects.toThrow(/2025AB.* AX273 .*2026AA/);
});

const formatTable = (...rows: string[]) => rows.map((row) => `${row.replaceAll("|", "\t")}\n`).join("");
const athena = {
  "CONCEPT.csv": formatTable(
    "concept_id|concept_name|domain_id|vocabulary_id|concept_class_id|standard_concept|concept_code|invalid_reason",
    "1|Pharyngeal cancer|Condition|ICD10|ICD10 Hierarchy||C10|",
    "2|Statins|Drug|ATC|ATC 2nd|C|C10|",
    '3|"Open quote|Meas Value|LOINC|Answer|S|LA1|',
    '4|Needle 5"|Device|SNOMED|Physical Object|S|40|',
    "5|Asthma|Condition|ICD10|ICD10 code||J45|",
    "6|Asthma|Condition|SNOMED|Disorder|S|60|",
    "7|Withdrawn|Condition|SNOMED|Disorder||70|D",
  ),
  "CONCEPT_SYNONYM.csv": formatTable(
    "concept_id|concept_synonym_name|language_concept_id",
    "1|Throat cancer|4180186",
    "1|Cáncer de faringe|4182511",
    "6|Asthma|4180186",
    "6|Asthme|4180190",
    "7|Old|4180186",
  ),
  "CONCEPT_RELATIONSHIP.csv": formatTable("concept_id_1|concept_id_2|relationship_id|invalid_reason", "1|100|Maps to|"),
};

test("Athena gives qualified ids, groups and synonyms, whichever of its paths is given", async () => {
  const directory = createTempDirectory(athena);
  const [concepts, synonyms] = ["CONCEPT.csv", "CONCEPT_SYNONYM.csv"].map((name) => join(directory, name));
  for (const paths of [
    [concepts],
    [synonyms],
    [concepts, synonyms],
    [synonyms, concepts],
    [directory],
    [createZip(athena)],
  ]) {
    expect(await listNames(...paths)).toEqual([
      "ICD10:C10 | Pharyngeal cancer | DISO",
      "ATC:C10 | Statins | CHEM",
      `LOINC:LA1 | "Open quote | ${otherGroup}`,
      'SNOMED:40 | Needle 5" | DEVI',
      "ICD10:J45 | Asthma | DISO",
      "SNOMED:60 | Asthma | DISO",
      "ICD10:C10 | Throat cancer | DISO",
      "SNOMED:60 | Asthme | DISO",
    ]);
  }
  await expect(listNames({ path: concepts, prefix: "ICD10" })).rejects.toThrow("CONCEPT.csv:3: AX204");
  await expect(indexVocabularies({ vocabularies: [concepts], out: synonyms })).rejects.toThrow("AX107");
});

test("Athena's ids give OMOP ids, and a standard concept outranks a source code with the same name", async () => {
  const directory = createTempDirectory({
    ...athena,
    "notes.csv": "note_id,note_text\n1,She has throat cancer and asthma.\n",
  });
  const out = join(directory, "note_nlp.csv");
  await tagToFile([join(directory, "notes.csv")], out, {
    vocabularies: [join(directory, "CONCEPT.csv")],
    omopVocab: directory,
    format: "omop",
  });
  expect(readFileSync(out, "utf8")).toMatch(/throat cancer"?,100,1,.*asthma"?,6,6,/s);
});

test("two files that give one bare id different groups are rejected, unless they have prefixes", async () => {
  const disorders = { path: createTempFile("a.csv", "code,label\nC10,Pharyngeal cancer\n"), group: "DISO" };
  const drugs = { path: createTempFile("b.csv", "code,label\nC10,Statins\n"), group: "CHEM" };
  await expect(listNames(disorders, drugs)).rejects.toThrow("b.csv: AX272");
  expect(await listNames({ ...disorders, prefix: "ICD10" }, { ...drugs, prefix: "ATC" })).toHaveLength(2);
});

test("an Athena row that is split by a line break is rejected", async () => {
  const synonyms = formatTable("concept_id|concept_synonym_name|language_concept_id", '1|"Throat', 'cancer"|4180186');
  await expect(listNames(createTempDirectory({ ...athena, "CONCEPT_SYNONYM.csv": synonyms }))).rejects.toThrow(
    "CONCEPT_SYNONYM.csv:2: AX111",
  );
});

test("an Athena row with a tab in its name is rejected", async () => {
  await expect(
    listNames(createTempFile("CONCEPT.csv", athena["CONCEPT.csv"].replace("Statins", "Sta\ttins"))),
  ).rejects.toThrow("CONCEPT.csv:3: AX111");
});
