import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { listClinicalFacts } from "../../src/tagger/formats/clinical-facts.ts";
import { createFhirWriter } from "../../src/tagger/formats/fhir/writer.ts";
import { CdmWriter } from "../../src/tagger/formats/omop/cdm.ts";
import { prepareCdmRun } from "../../src/tagger/formats/omop/settings.ts";
import { parseJsonLines } from "../support/cli.ts";
import { createRecord, factCases } from "../support/clinical-facts.ts";
import { createTempDirectory } from "../support/files.ts";

const defaultSettings = (await prepareCdmRun({}).loadSettings(() => [])).omop;

/** Returns the rows of the clinical tables, without their null cells. */
function writeRows(record, settings = defaultSettings) {
  const writer = new CdmWriter(settings);
  return writer
    .formatTables(record)
    .map((rows, index) => Papa.parse(writer.tables[index].header + rows, { header: true, skipEmptyLines: true }))
    .slice(1)
    .flatMap(({ data, errors }) => (errors.length > 0 ? errors : data))
    .map((row) => Object.fromEntries(Object.entries(row).filter(([, cell]) => cell !== "")));
}

const writeResources = (record) => parseJsonLines(createFhirWriter().formatDocument(record));

test.each(factCases)(
  "%s with %j gives the resource %j and the row date %j",
  (labels, fields, expectedResource, expectedDate) => {
    const record = createRecord("x", ["x", labels, fields]);
    const describeResource = ({ resourceType, status, clinicalStatus, verificationStatus }) =>
      [resourceType, status, clinicalStatus?.coding[0].code, verificationStatus?.coding[0].code]
        .filter(Boolean)
        .join(" ");
    expect(writeResources(record).map(describeResource).join()).toBe(expectedResource);
    expect(
      writeRows(record)
        .map((row) => Object.values(row)[3])
        .join(),
    ).toBe(expectedDate);
  },
);

describe("facts", () => {
  test.each([
    ["type 2 diabetes", "condition", "diabetes", "condition", {}, 1],
    ["hernia repair", "procedure", "hernia", "condition", {}, 1],
    ["insulin resistance", "condition", "insulin", "drug", {}, 1],
    ["hepatitis B virus", "none", "hepatitis B", "condition", {}, 0],
    ["heparin infusion", "procedure", "heparin", "drug", {}, 2],
    ["penicillin allergy", "condition", "penicillin", "drug", { status: "allergy" }, 2],
  ])("a nested entity of %s is a fact only if it is independent", (text, domain, inner, innerDomain, fields, count) => {
    const facts = listClinicalFacts(createRecord(text, [text, domain], [inner, innerDomain, fields]));
    expect(facts.map((fact) => fact.text)).toEqual([text, inner].slice(0, count));
  });

  test.each([
    ["en", "She is scheduled for a repeat MRI.", "planned"],
    ["en", "An MRI has been ordered.", "planned"],
    ["en", "We will see her soon. MRI was done, and surgery is planned.", "current"],
    ["en", "Williams did the MRI.", "current"],
    ["fr", "Une IRM est prévue.", "planned"],
    ["fr", "Demande d’IRM.", "planned"],
    ["fr", "Prévoir l'IRM.", "planned"],
    ["fr", "IRM faite\nScanner à faire", "current"],
  ])("in %s, the procedure of %j is %s", (lang, text, expected) => {
    const record = { ...createRecord(text, [lang === "en" ? "MRI" : "IRM", "procedure"]), lang };
    expect(listClinicalFacts(record)[0].time).toBe(expected);
  });

  test("mentions of one concept are merged, unless their certainty or date differs", () => {
    const record = createRecord(
      "HTN. Hypertension. No HTN. HTN in 2019.",
      ["HTN", "condition historical V:1"],
      ["Hypertension", "condition V:1"],
      ["HTN", "condition negated V:1"],
      ["HTN", "condition V:1", { date: { value: "2019", span: "2019" } }],
    );
    expect(listClinicalFacts(record).map(({ time, spans }) => [time, spans.length])).toEqual([
      ["current", 2],
      ["current", 1],
      ["current", 1],
    ]);
  });

  test.each([
    [["20", "stopped"], ["20 stopped"]],
    [["stopped", "20"], ["20"]],
    [["stopped", ""], ["stopped"]],
    [["stopped", "started"], ["started"]],
    [["20", "20"], ["20"]],
    [
      ["20 stopped", "40 started"],
      ["20 stopped", "40 started"],
    ],
  ])("a drug's mentions %j give %j", (mentions, expected) => {
    const toFields = (mention: string) => ({
      status: /[a-z]+/.exec(mention)?.[0],
      dosage: /\d/.test(mention) ? { dose: { value: Number.parseInt(mention, 10), unit: "mg" }, span: "x" } : undefined,
    });
    const facts = listClinicalFacts(
      createRecord("x x", ...mentions.map((mention) => ["x", "drug", toFields(mention)])),
    );
    expect(facts.map(({ dosage, status }) => [dosage?.dose.value, status].filter(Boolean).join(" "))).toEqual(expected);
  });
});

const dosage = { dose: { value: 1, unit: "g" }, timesPerDay: 3, route: "oral", duration: { value: 1, unit: "wk" } };
const sampleRecord = createRecord(
  "😀 BP 150/90. CRP <5 mg/L (N 1-6), then 12. Base excess -2. HIV test negative. Amoxicillin 1 g PO tid for a week.",
  ["BP", "measurement", { measurement: { value: [150, 90], unit: "mm[Hg]", span: "150/90" } }],
  [
    "CRP",
    "measurement LOINC:1988-5",
    {
      measurement: { value: 5, unit: "mg/L", comparator: "<", referenceRange: { low: 1, high: 6 }, span: "<5 mg/L" },
      otherMeasurements: [{ value: 12, span: "12", date: { value: "2026-03-12", span: "12" } }],
    },
  ],
  ["Base excess", "measurement", { measurement: { value: -2, span: "-2" } }],
  ["HIV test", "measurement", { measurement: { interpretation: "negative", span: "negative" } }],
  ["Amoxicillin", "drug ATC:J01CA04", { dosage: { ...dosage, span: "1 g PO tid for a week" } }],
);

describe("OMOP's clinical tables", () => {
  const concepts = [
    "1 Measurement LOINC S 8480-6",
    "2 Measurement LOINC S 1988-5",
    "3 Unit UCUM S mg/L",
    "4 Unit UCUM S Mg/L",
    "5 Route SNOMED S 26643006",
    "6 Value SNOMED S 260385009",
    "7 Drug ATC C J01CA04",
    "8 Drug RxNorm S 723",
    "9 Condition ICD10  R73.9",
    "10 Observation ICD10  Z72.0",
    "11 Observation SNOMED S 77176002",
    "12 Condition ICD10  R69",
  ];
  async function loadSettings() {
    const omopVocab = createTempDirectory({
      "CONCEPT.csv": ["concept_id domain_id vocabulary_id standard_concept concept_code", ...concepts]
        .join("\n")
        .replaceAll(" ", "\t"),
      "CONCEPT_RELATIONSHIP.csv": `concept_id_1\tconcept_id_2\trelationship_id\tinvalid_reason\n${["7\t8", "9\t2", "10\t11"].map((pair) => `${pair}\tMaps to\t\n`).join("")}`,
    });
    const ids = ["LOINC:1988-5", "ATC:J01CA04", "ICD10:R73.9", "ICD10:Z72.0", "ICD10:R69"];
    return (await prepareCdmRun({ omopVocab }).loadSettings(() => ids)).omop;
  }

  test("have results and dosages, with Athena's concepts", async () => {
    const [drug, ...measurements] = writeRows(sampleRecord, await loadSettings());
    expect(drug).toEqual({
      drug_exposure_id: "5000",
      person_id: "7",
      drug_concept_id: "8",
      drug_exposure_start_date: "2026-03-14",
      drug_exposure_end_date: "2026-03-20",
      drug_type_concept_id: "32858",
      days_supply: "7",
      sig: "1 g PO tid for a week",
      route_concept_id: "5",
      drug_source_value: "ATC:J01CA04",
      drug_source_concept_id: "7",
      route_source_value: "oral",
      dose_unit_source_value: "g",
    });
    expect(measurements).toMatchObject([
      { measurement_id: "5000", measurement_concept_id: "1", value_as_number: "150", unit_concept_id: "0" },
      {
        measurement_id: "5001",
        measurement_concept_id: "0",
        value_as_number: "90",
        measurement_source_value: "LOINC:8462-4",
      },
      {
        measurement_concept_id: "2",
        operator_concept_id: "4171756",
        unit_concept_id: "3",
        range_low: "1",
        range_high: "6",
      },
      { measurement_concept_id: "2", value_as_number: "12", measurement_date: "2026-03-12" },
      { measurement_source_value: "Base excess", value_as_number: "-2", value_source_value: "'-2" },
      { value_as_concept_id: "6", value_source_value: "negative" },
    ]);
  });

  test("put a row in the table of its standard concept's domain", async () => {
    const record = createRecord(
      "a b c",
      ["a", "condition ICD10:R73.9"],
      ["b", "condition ICD10:Z72.0"],
      ["c", "condition ICD10:R69"],
    );
    expect(writeRows(record, await loadSettings())).toMatchObject([
      { condition_concept_id: "0", condition_source_concept_id: "12" },
      { measurement_concept_id: "2", measurement_source_concept_id: "9" },
    ]);
  });

  test.each([
    [{ value: "2019", boundary: "start" }, "2019-01-01 2026-03-14", "active", { start: "2019" }],
    [{ value: "2026-03-20", boundary: "end" }, "2026-03-14 2026-03-20", "active", { end: "2026-03-20" }],
    [{ value: "2025-06", boundary: "end" }, "2025-06-01 2025-06-01", "completed", { end: "2025-06" }],
  ])("give a drug dated %j the period %s, as FHIR does", (date, expectedPeriod, status, effectivePeriod) => {
    const record = createRecord("x", ["x", "drug", { date: { ...date, span: "x" } }]);
    const [row] = writeRows(record);
    expect(`${row.drug_exposure_start_date} ${row.drug_exposure_end_date}`).toBe(expectedPeriod);
    expect(writeResources(record)).toMatchObject([{ status, effectivePeriod }]);
  });

  test("have one row for a drug that is listed, then stopped on a date", () => {
    const stop = { status: "stopped", date: { value: "2026-03-13", span: "x" } };
    expect(writeRows(createRecord("x x", ["x", "drug"], ["x", "drug", stop]))).toMatchObject([
      { verbatim_end_date: "2026-03-13", stop_reason: "stopped" },
    ]);
  });

  test("do not extend an exposure by a duration of years", () => {
    const record = createRecord("x", ["x", "drug", { dosage: { duration: { value: 3, unit: "a" }, span: "x" } }]);
    expect(writeRows(record)).toMatchObject([{ drug_exposure_end_date: "2026-03-14" }]);
  });
});

describe("FHIR resources", () => {
  test("have results and dosages", () => {
    expect(writeResources(sampleRecord)).toMatchObject([
      { code: { coding: [{ code: "85354-9" }] }, component: [150, 90].map((value) => ({ valueQuantity: { value } })) },
      { valueQuantity: { value: 5, comparator: "<", code: "mg/L" }, referenceRange: [{ high: { value: 6 } }] },
      { valueQuantity: { value: 12 }, code: { coding: [{ system: "http://loinc.org", code: "1988-5" }] } },
      { valueQuantity: { value: -2 }, effectiveDateTime: "2026-03-14" },
      { valueCodeableConcept: { text: "negative" }, interpretation: [{ coding: [{ code: "NEG" }] }] },
      {
        dosage: [
          { timing: { repeat: { frequency: 3, periodUnit: "d" } }, doseAndRate: [{ doseQuantity: { value: 1 } }] },
        ],
      },
    ]);
  });

  test("have distinct ids, and point to their note and span in code points", () => {
    const resources = writeResources(sampleRecord);
    expect(new Set(resources.map(({ id }) => id)).size).toBe(resources.length);
    for (const { extension, subject, code, medicationCodeableConcept } of resources) {
      const [{ valueReference }, { valueInteger: offset }, { valueInteger: length }] = extension[0].extension;
      expect([subject, valueReference]).toEqual([{ reference: "Patient/7" }, { reference: "DocumentReference/5" }]);
      expect([...sampleRecord.text].slice(offset, offset + length).join("")).toBe(
        (code ?? medicationCodeableConcept).text,
      );
    }
  });

  test("are the same if a table has the note's id as a float", () => {
    expect(writeResources({ ...sampleRecord, id: "5.0" })).toEqual(writeResources(sampleRecord));
  });

  test("refer by identifier to an id that is not a resource id", () => {
    const record = { ...createRecord("x", ["x", "condition"]), metadata: { personId: "../8" } };
    expect(writeResources(record)[0].subject).toEqual({ type: "Patient", identifier: { value: "../8" } });
  });

  test.each([
    ["CIM10:R509", { system: "https://smt.esante.gouv.fr/terminologie-cim-10", code: "R50.9" }],
    ["http://snomed.info/id/386661006", { system: "http://snomed.info/sct", code: "386661006" }],
    ["HP:0001945", { system: "http://human-phenotype-ontology.org", code: "HP:0001945" }],
    ["LOCAL:1", { code: "LOCAL:1" }],
  ])("code %s as %j", (id, expected) => {
    expect(writeResources(createRecord("x", ["x", `condition ${id}`]))[0].code.coding).toEqual([expected]);
  });
});
