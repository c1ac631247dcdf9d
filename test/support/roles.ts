/** A model-written terminology, in which the words before a filler determine its role. */
const organs = ["liver", "kidney", "lung", "spleen", "stomach", "brain"];
const pathogens = ["alphavirus", "betavirus", "gammavirus", "deltavirus", "zetavirus", "etavirus"];

export const [site, agent] = ["363698007", "246075003"];

const createConcepts = (labels: string[], firstId: number) =>
  labels.map((label, index) => ({ id: String(firstId + index), label }));
const [organConcepts, pathogenConcepts] = [createConcepts(organs, 200000), createConcepts(pathogens, 300000)];
const fillers = [...organConcepts, ...pathogenConcepts, ...createConcepts(["fever", "disease"], 400000)];

export const diseases = Array.from({ length: 24 }, (_, index) => {
  const [organ, pathogen] = [organConcepts[index % 6], pathogenConcepts[index >> 2]];
  return {
    id: String(100000 + index),
    label: `syndrome ${index}`,
    mesh: `D9000${String(index).padStart(2, "0")}`,
    cui: `C90000${String(index).padStart(2, "0")}`,
    organ,
    pathogen,
    text: `Damage located in the ${organ.label}. It is caused by ${pathogen.label}. Patients show fever.`,
  };
});

export const joinLines = (rows: readonly string[]) => `${rows.join("\n")}\n`;

export function createObo(getExtraClauses: (disease: (typeof diseases)[number]) => string = () => "") {
  return joinLines([
    "format-version: 1.2",
    ...fillers.map(({ id, label }) => `\n[Term]\nid: X:${id}\nname: ${label}`),
    ...diseases.map(
      (disease) =>
        `\n[Term]\nid: X:${disease.id}\nname: ${disease.label}\nis_a: X:400001\nrelationship: X:${site} X:${disease.organ.id}\nrelationship: X:${agent} X:${disease.pathogen.id}\n${getExtraClauses(disease)}`,
    ),
    `\n[Typedef]\nid: X:${site}\nname: finding site\n\n[Typedef]\nid: X:${agent}\nname: causative agent`,
  ]);
}

export const definitionTable = joinLines([
  "id\tdefinition",
  ...diseases.map(({ mesh, text }) => `MESH:${mesh}\t${text}`),
]);

export const sssom = joinLines([
  "subject_id\tpredicate_id\tobject_id",
  ...diseases.map(({ id, mesh }) => `X:${id}\tskos:exactMatch\tMESH:${mesh}`),
]);

function createRf2File(columns: string, rows: string[]) {
  const body = rows.map((row) => row.replace(/^\w+/, "$&|20240101|1|900000000000207008"));
  return joinLines([`id|effectiveTime|active|moduleId|${columns}`, ...body]).replaceAll("|", "\t");
}

const concepts = [
  ...fillers,
  ...diseases,
  { id: site, label: "Finding site" },
  { id: agent, label: "Causative agent" },
];
const formatRoleGroup = (role: string, filler: string) =>
  `ObjectSomeValuesFrom(:609096000 ObjectSomeValuesFrom(:${role} :${filler}))`;
const formatAtomRow = (cui: string, vocabulary: string, type: string, code: string) =>
  `${cui}|ENG|P|L1|PF|S1|Y|A1||||${vocabulary}|${type}|${code}|name|0|N||`;

/** The same terminology in the release formats of SNOMED CT, MeSH and UMLS. */
export const licensedFiles = {
  "snomed/sct2_Concept_Snapshot_INT.txt": createRf2File(
    "definitionStatusId",
    concepts.map(({ id }) => `${id}|900000000000074008`),
  ),
  "snomed/sct2_Description_Snapshot-en_INT.txt": createRf2File(
    "conceptId|languageCode|typeId|term|caseSignificanceId",
    concepts.map(({ id, label }) => `1${id}|${id}|en|900000000000013009|${label}|900000000000448009`),
  ),
  "snomed/sct2_sRefset_OWLExpressionSnapshot_INT.txt": createRf2File(
    "refsetId|referencedComponentId|owlExpression",
    diseases.map(
      ({ id, organ, pathogen }) =>
        `a${id}|733073007|${id}|SubClassOf(:${id} ObjectIntersectionOf(:400001 ${formatRoleGroup(site, organ.id)} ${formatRoleGroup(agent, pathogen.id)}))`,
    ),
  ),
  "MRCONSO.RRF": joinLines([
    ...diseases.flatMap(({ cui, id, mesh }) => [
      formatAtomRow(cui, "MSH", "MH", mesh),
      formatAtomRow(cui, "SNOMEDCT_US", "PT", id),
    ]),
    // A narrower concept of one descriptor, which is another disease.
    formatAtomRow(diseases[1].cui, "MSH", "PEP", diseases[0].mesh),
  ]),
  "MRDEF.RRF": joinLines(
    diseases.flatMap(({ cui, text }) => [
      `${cui}|A1|AT1||MSH|${text}|N||`,
      `${cui}|A1|AT2||MSH|Withdrawn.|O||`,
      `${cui}|A2|AT3||MSHFRE|Une maladie.|N||`,
    ]),
  ),
  "desc.xml": joinLines([
    "<DescriptorRecordSet>",
    ...diseases.map(
      ({ mesh, text }) => `<DescriptorRecord><DescriptorUI>${mesh}</DescriptorUI>
<SeeRelatedList><DescriptorReferredTo><DescriptorUI>D000001</DescriptorUI></DescriptorReferredTo></SeeRelatedList>
<ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>${text}
</ScopeNote></Concept><Concept PreferredConceptYN="N"><ScopeNote>Narrower.</ScopeNote></Concept></ConceptList></DescriptorRecord>`,
    ),
    "</DescriptorRecordSet>",
  ]),
};
