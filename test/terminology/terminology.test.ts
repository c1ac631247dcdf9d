import { join } from "node:path";
import { expect, test } from "vitest";
import { readVocabulary } from "../../src/terminology/load.ts";
import { collectItems, createTempDirectory } from "../support/files.ts";

async function readNames(path: string, group?: string) {
  const entries = (await collectItems(readVocabulary({ path, group }))).flat();
  return entries.map((entry) => [entry.id, entry.name, entry.group, entry.scope].filter(Boolean).join(" | "));
}

test("an ontology gives its non-obsolete terms with their scopes, and none of its imports", async () => {
  const directory = createTempDirectory({
    "terms.txt": `import: urn:absent\n[Term]\nid: X:1\nname: liver\nsynonym: "viscus" BROAD []\n
      [Term]\nid: X:2\nname: gut tube\nis_obsolete: true\n[Typedef]\nid: X:100\nname: part of\n`,
  });
  expect(await readNames(join(directory, "terms.txt"), "ANAT")).toEqual([
    "X:1 | liver | ANAT | label",
    "X:1 | viscus | ANAT | broad",
  ]);
});

const formatAtom = (cui: string, language: string, status: string, name: string, suppress = "N") =>
  `${cui}|${language}|${status}|L1|PF|S1|Y|A1||||MSH|MH|D1|${name}|0|${suppress}||\n`;

const umls = {
  "META/MRCONSO.RRF": [
    formatAtom("C0000001", "ENG", "S", '"Ache'),
    formatAtom("C0000001", "ENG", "P", "Pain"),
    formatAtom("C0000001", "FRE", "P", "Douleur"),
    formatAtom("C0000001", "GER", "P", "Schmerz"),
    formatAtom("C0000002", "ENG", "P", "Old", "O"),
    formatAtom("C0000003", "ENG", "P", "High"),
  ].join(""),
  "META/MRSTY.RRF": "C0000001|T184|A2.2.2|Sign or Symptom|AT1||\nC0000003|T080|A2.1.2|Qualitative Concept|AT2||",
};

test.each(["", "META/MRCONSO.RRF"])(
  "UMLS gives its preferred name first, and groups from MRSTY, at ./%s",
  async (path) => {
    expect(await readNames(join(createTempDirectory(umls), path))).toEqual([
      "UMLS:C0000001 | Pain | DISO",
      'UMLS:C0000001 | "Ache | DISO',
      "UMLS:C0000001 | Douleur | DISO",
      "UMLS:C0000003 | High | (other)",
    ]);
  },
);

test("a truncated MRCONSO is rejected with its line number", async () => {
  const directory = createTempDirectory({ "MRCONSO.RRF": umls["META/MRCONSO.RRF"].slice(0, -8) });
  await expect(readNames(directory)).rejects.toThrow(/MRCONSO.RRF:6: AX302/);
});

test("MeSH gives groups from tree numbers, and scopes from the relations between concepts", async () => {
  const formatConcept = (id: string, isPreferred: string, term: string, extraXml = "") =>
    `<Concept PreferredConceptYN="${isPreferred}"><ConceptUI>${id}</ConceptUI>${extraXml}<TermList><Term><String>${term}</String></Term></TermList></Concept>`;
  const relation = `<ConceptRelationList><ConceptRelation RelationName="NRW"><Concept1UI>M1</Concept1UI><Concept2UI>M2</Concept2UI></ConceptRelation></ConceptRelationList>`;
  const directory = createTempDirectory({
    "desc.xml": `<?xml version="1.0"?><!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd"><DescriptorRecordSet><DescriptorRecord>
      <DescriptorUI>D1</DescriptorUI><DescriptorName><String>Stents</String></DescriptorName>
      <SeeRelatedList><DescriptorReferredTo><DescriptorUI>D2</DescriptorUI><DescriptorName><String>Other</String></DescriptorName></DescriptorReferredTo></SeeRelatedList>
      <TreeNumberList><TreeNumber>E07.695.750</TreeNumber></TreeNumberList>
      <ConceptList>${formatConcept("M1", "Y", "Stent", relation)}${formatConcept("M2", "N", "Metal stent")}</ConceptList>
      </DescriptorRecord></DescriptorRecordSet>`,
  });
  expect(await readNames(join(directory, "desc.xml"))).toEqual([
    "MESH:D1 | Stents | DEVI | label",
    "MESH:D1 | Stent | DEVI | exact",
    "MESH:D1 | Metal stent | DEVI | narrow",
  ]);
});
