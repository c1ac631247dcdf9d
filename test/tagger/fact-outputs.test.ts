import Papa from "papaparse";
import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { createTempDirectory, createTempFile } from "../support/files.ts";

const text = `Allergie : pénicilline.
Traitement : Xarelto 20 mg/j depuis 2019.
Biologie | 12/03 | 13/03
Créatinine (µmol/L) | 95 | 140
Conclusion : fracture du poignet.`;
const entities = [
  ["pénicilline"],
  ["Xarelto"],
  ["Créatinine"],
  ["fracture du poignet", "DISO"],
  ["poignet", "ANAT"],
].map(([name, group = "CHEM"]) => ({ group, spans: [[text.indexOf(name), text.indexOf(name) + name.length]] }));

function tagNote(format, ...options) {
  const path = createTempFile("notes.jsonl", JSON.stringify({ id: 1, date: "2026-03-14", text, entities }));
  return runCli(["tag", path, "--disable", "ner", "--format", format, ...options]).stdout;
}

const parseTable = (content) => Papa.parse(content, { header: true, skipEmptyLines: true }).data;

test.each([
  ["pretty", "; ", "§ medications"],
  ["html", "<br>", "<td>medications<td>"],
])("%s shows each kind of fact", (format, separator, section) => {
  const output = tagNote(format);
  for (const labels of [
    [section],
    ["allergy"],
    ["20 mg, 1x daily", "since 2019"],
    ["95 umol/L", "2026-03-12", "then 140 umol/L (2026-03-13)"],
    ["finding_site: poignet"],
  ])
    expect(output).toContain(labels.join(separator));
});

test("TSV has a column for each kind of fact", () => {
  expect(parseTable(tagNote("tsv"))).toMatchObject([
    { section: "allergies", status: "allergy" },
    { dose: "20", dose_unit: "mg", times_per_day: "1", date: "2019", date_boundary: "start" },
    { value: "95", unit: "umol/L", date: "2026-03-12", other_results: "140 umol/L (2026-03-13)" },
    { finding_site: "poignet", treated_by: "" },
    { finding_site: "" },
  ]);
});

test('FHIR dates each result of a row, and ends a drug on its "until" date', () => {
  const fhirText = `${text}\nLasilix jusqu'au 20/03.`;
  const drug = { group: "CHEM", spans: [[text.length + 1, text.length + 8]] };
  const record = { id: 1, person_id: 1, date: "2026-03-14", text: fhirText, entities: [entities[2], drug] };
  const { stdout } = runCli([
    "tag",
    createTempFile("notes.jsonl", JSON.stringify(record)),
    "--disable",
    "ner",
    "--format",
    "fhir",
  ]);
  expect(stdout.match(/(?<="effectiveDateTime":"|"end":")[\d-]+/g)).toEqual(["2026-03-12", "2026-03-13", "2026-03-20"]);
});

test("NOTE_NLP has the facts, and the section's concept id from Athena's tables", () => {
  const athena = createTempDirectory({
    "CONCEPT.csv": "concept_id\tvocabulary_id\tconcept_code\tstandard_concept\n2000000201\tLOINC\t10160-0\tS\n",
    "CONCEPT_RELATIONSHIP.csv": "concept_id_1\tconcept_id_2\trelationship_id\tinvalid_reason\n1\t1\tMaps to\t\n",
  });
  const createRow = (section_concept_id, term_exists, modifiers) => ({
    section_concept_id,
    term_exists,
    term_modifiers: expect.stringContaining(modifiers),
  });
  expect(parseTable(tagNote("omop", "--omop-vocab", athena)).slice(0, 4)).toMatchObject([
    createRow("", "N", ";Section=allergies;Status=allergy;Code="),
    createRow("2000000201", "Y", ";Dose=20;DoseUnit=mg;TimesPerDay=1;Date=2019;DateBoundary=start;Code="),
    createRow("", "Y", ";Value=95;Unit=umol/L;Date=2026-03-12;OtherResult=140 umol/L (2026-03-13)"),
    createRow("", "Y", `;FindingSite=${text.indexOf("poignet")}`),
  ]);
});
