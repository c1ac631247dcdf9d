import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTagger } from "../../src/index.ts";
import { formatTaggedJson } from "../../src/tagger/formats/jsonl.ts";
import { omitSpan, tagGivenEntities } from "../support/facts.ts";

function listResults(lang, markup) {
  return tagGivenEntities(lang, markup).map(({ measurement }) => omitSpan(measurement));
}

describe("one result", () => {
  test.each([
    ["fr", "{Hb} 10,2 g/dL hier.", { value: 10.2, unit: "g/dL" }],
    ["fr", "{CREATININE} A 145 UMOL/L", { value: 145, unit: "umol/L" }],
    ["fr", "La {ferritine} est à\n1 250 µg/l ce jour.", { value: 1250, unit: "ug/L" }],
    ["fr", "{Plaquettes|ANAT} 88 G/L", { value: 88, unit: "10*9/L" }],
    ["fr", "{leucocytes|ANAT} 12,4 g/l", { value: 12.4, unit: "10*9/L" }],
    ["fr", "{Hyperleucocytose|DISO} à 15 000 E/mm³", { value: 15000, unit: "/mm3" }],
    ["fr", "{ALBUMINEMIE} 32 G/L", { value: 32, unit: "g/L" }],
    ["fr", "{Plaquettes|ANAT} du 21/03 : 68 000/mm3", { value: 68000, unit: "/mm3" }],
    ["fr", "{CA 19-9} 210 U/mL", { value: 210, unit: "U/mL" }],
    ["fr", "{CA 125} à 386 U/mL", { value: 386, unit: "U/mL" }],
    ["fr", "{Glycémie} 2,64 à 17h", { value: 2.64 }],
    ["fr", "{Fièvre|DISO} à 39°2.", { value: 39.2, unit: "Cel" }],
    ["fr", "{Nodule|DISO} de 12 mm.", { dimensions: { values: [12], unit: "mm" } }],
    ["en", "A {mass|DISO} of >5 cm.", { dimensions: { values: [5], unit: "cm" }, comparator: ">" }],
    ["en", "{Tmax|PHYS} 99.8 HR 104", { value: 99.8 }],
    ["fr", "{Poids|PHYS} 3 kg 250", { value: 3.25, unit: "kg" }],
    ["fr", "{Taille|PHYS} 1m75", { value: 1.75, unit: "m" }],
    ["fr", "{TA|PHYS} 13/8", { value: [130, 80], unit: "mm[Hg]" }],
    ["fr", "{EVA|PROC} 6/10", { value: 6, scaleMaximum: 10 }],
    ["fr", "{Acuité visuelle|PHYS} 8/10", { text: "8/10" }],
    ["fr", "{CRP} inférieure à 5 mg/l", { value: 5, unit: "mg/L", comparator: "<" }],
    ["fr", "{CRP} élevée à 45 mg/l", { value: 45, unit: "mg/L", interpretation: "high" }],
    ["fr", "{ASAT} à 3N", { text: "3xULN", interpretation: "high" }],
    [
      "fr",
      "{Lipase} 486 UI/L ↑ (N < 60)",
      { value: 486, unit: "[iU]/L", interpretation: "high", referenceRange: { high: 60 } },
    ],
    ["fr", "{Adénocarcinome|DISO} classé pT2 N0 Mx.", { text: "pT2N0MX" }],
    ["fr", "{Nodule|DISO} de 3 x 2,5 cm.", { dimensions: { values: [3, 2.5], unit: "cm" } }],
    ["fr", "{Troponine} négative.", { interpretation: "negative" }],
    ["fr", "{PCR Covid|PROC} négative.", { interpretation: "negative" }],
    ["fr", "{Scanner|PROC} sans anomalie.", { interpretation: "normal" }],
    ["en", "{BP|PHYS} 150/90 mmHg", { value: [150, 90], unit: "mm[Hg]" }],
    ["en", "{Blood pressure|PHYS} is 124 over 82.", { value: [124, 82] }],
    ["en", "{BNP} 1,240 pg/mL", { value: 1240, unit: "pg/mL" }],
    ["en", "{Troponin} <0.01 ng/mL", { value: 0.01, unit: "ng/mL", comparator: "<" }],
    ["en", "{WBC|ANAT} 15.8 x10^9/L", { value: 15.8, unit: "10*9/L" }],
    ["en", "{Platelets|ANAT} 71k", { value: 71000 }],
    ["en", "{Potassium} 2.9 L", { value: 2.9, interpretation: "low" }],
    ["en", "{FEV1|PHYS} 2.9 L", { value: 2.9, unit: "L" }],
    ["en", "{RASS|PROC} -2", { value: -2 }],
    ["en", "{Weight|PHYS} 6 lb 2 oz", { value: 98, unit: "[oz_av]" }],
    ["en", "{Heart rate|PHYS} 90-110 bpm", { range: [90, 110], unit: "/min" }],
    ["en", "{ANA} positive at 1:640", { text: "1:640", interpretation: "positive" }],
    ["en", "Raised {CRP} at 45.", { value: 45, interpretation: "high" }],
    ["en", "{HBV DNA} not detected.", { interpretation: "negative" }],
    ["en", "A 2 cm {laceration|DISO}.", { dimensions: { values: [2], unit: "cm" } }],
  ])("reads the %s text %j", (lang, markup, expected) => {
    expect(listResults(lang, markup)).toEqual([expected]);
  });

  test.each([
    ["fr", "{CRP} à contrôler le 12/03/2024."],
    ["fr", "{INR|PROC} le 6/10."],
    ["fr", "{Ferritine} en 2019."],
    ["fr", "{Hb} dans 3 jours."],
    ["fr", "Objectif : {HbA1c} < 7 %."],
    ["fr", "{Ferritine} 1.500 µg/L"],
    ["fr", "{Hb} 10, 5 g/dl"],
    ["fr", "{Leucocytes|ANAT} à 85OOO"],
    ["fr", "{Poids|PHYS} -3 kg"],
    ["fr", "{Hématies|ANAT} 10 4/mL"],
    ["en", "{B12} 1000 mcg IM monthly"],
    ["en", "Check {BNP}\n3. Arrange echo"],
    ["en", "Target {INR|PROC} 2-3."],
    ["en", "Call if {temperature|PHYS} is over 38.5."],
    ["en", "{Hemoglobin} dropped by 2 g/dL."],
    ["en", "{Troponin} at 14:30."],
    ["en", "{Lipase} was not elevated."],
  ])("finds no result in the %s text %j", (lang, markup) => {
    expect(listResults(lang, markup)).toEqual([undefined]);
  });
});

describe("several results", () => {
  test.each([
    ["fr", "{Na} 140 {K} 4,2 {créat} 85", [{ value: 140 }, { value: 4.2 }, { value: 85 }]],
    [
      "fr",
      "{ASAT}/{ALAT} : 59/39 U/L",
      [
        { value: 59, unit: "U/L" },
        { value: 39, unit: "U/L" },
      ],
    ],
    [
      "en",
      "{AST} and {ALT} were 59 and 39 U/L, respectively.",
      [
        { value: 59, unit: "U/L" },
        { value: 39, unit: "U/L" },
      ],
    ],
    ["fr", "{FSH} et {LH} à 6,7 et 3,4", [{ value: 6.7 }, { value: 3.4 }]],
    ["en", "{Na}-138 {Creat}-0.9", [{ value: 138 }, { value: 0.9 }]],
    ["en", "{Lipase} and {TSH} were normal.", [{ interpretation: "normal" }, { interpretation: "normal" }]],
    [
      "en",
      "{C-reactive protein} ({CRP}) was 30 mg/L.",
      [
        { value: 30, unit: "mg/L" },
        { value: 30, unit: "mg/L" },
      ],
    ],
  ])("ties each result to its test in the %s text %j", (lang, markup, expected) => {
    expect(listResults(lang, markup)).toEqual(expected);
  });

  test.each(["\t", " | ", "     "])("reads a report whose columns are separated by %j", (separator) => {
    const rows = [
      ["Test", "Result", "Unit", "Flag", "Range"],
      ["{Sodium}", "128", "mmol/L", "L", "135-145"],
      ["{Creatinine}", "1.1", "mg/dL", "", "0.6-1.2"],
      ["{CRP}", "45", "mg/L", "H", "<5"],
    ];
    expect(listResults("en", rows.map((row) => row.join(separator)).join("\n"))).toEqual([
      { value: 128, unit: "mmol/L", interpretation: "low", referenceRange: { low: 135, high: 145 } },
      { value: 1.1, unit: "mg/dL", referenceRange: { low: 0.6, high: 1.2 } },
      { value: 45, unit: "mg/L", interpretation: "high", referenceRange: { high: 5 } },
    ]);
  });

  test.each(["\t", " | ", "     "])("keeps each dated column that %j separates", (separator) => {
    const rows = [
      ["Analyse", "Normes", "02/03", "04/03", "07/03"],
      ["{Hémoglobine} (g/dL)", "12-16", "8,4", "9,1", "10,3"],
      ["{Créatinine} (µmol/L)", "45-90", "210", "180", "100"],
    ];
    const entities = tagGivenEntities("fr", rows.map((row) => row.join(separator)).join("\n"));
    const series = entities.map(({ measurement, otherMeasurements = [] }) =>
      [measurement, ...otherMeasurements].map((result) => `${result?.value} ${result?.unit}`),
    );
    expect(series).toEqual([
      ["8.4 g/dL", "9.1 g/dL", "10.3 g/dL"],
      ["210 umol/L", "180 umol/L", "100 umol/L"],
    ]);
  });

  test.each([
    ["fr", "{Hb} passée de 9,3 à 12 g/dL."],
    ["en", "{Hb} 9.3 -> 12 g/dL"],
    ["en", "{Hb} 9.3->12"],
  ])("reads a change as two results in the %s text %j", (lang, markup) => {
    const [{ measurement, otherMeasurements }] = tagGivenEntities(lang, markup);
    expect([measurement?.value, otherMeasurements?.[0].value]).toEqual([9.3, 12]);
  });
});

describe("a series of results", () => {
  test.each([
    ["fr", "{Créatinine} 95 µmol/L, puis 140", ["95 umol/L", "140 umol/L"]],
    ["fr", "{Créatinine} 95 µmol/L, remontée ensuite à 140.", ["95 umol/L", "140 umol/L"]],
    ["fr", "{Hb} 9,1 g/dL le 12/03, puis 10,4 le 15/03.", ["9.1 g/dL", "10.4 g/dL"]],
    ["fr", "{CRP} 120 mg/L à J1, 80 à J3 et 20 à J5.", ["120 mg/L", "80 mg/L", "20 mg/L"]],
    ["en", "{Creatinine} was 1.1, rising to 2.3 and later 3.0.", ["1.1", "2.3", "3"]],
    ["en", "{Glucose} 210 mg/dL on admission and 140 today.", ["210 mg/dL", "140 mg/dL"]],
    ["fr", "{Poids|PHYS} 3200 g, puis 3,5.", ["3200 g", "3.5"]],
    ["fr", "{CRP} 120, puis 3 épisodes de fièvre.", ["120"]],
    ["fr", "{CRP} 120 mg/L, puis 2 {hémocultures|PROC}.", ["120 mg/L"]],
    ["en", "{Creatinine} 1.0 on June 25, 2008.", ["1"]],
    ["en", "{Hb} 9.1, Hct then 36.", ["9.1"]],
    ["en", "{Weight|PHYS} 172 lbs, up 2 lbs.", ["172 [lb_av]"]],
  ])("reads the %s text %j", (lang, markup, expected) => {
    const [{ measurement, otherMeasurements = [] }] = tagGivenEntities(lang, markup);
    const results = [measurement, ...otherMeasurements];
    expect(results.map((result) => `${result?.value} ${result?.unit ?? ""}`.trim())).toEqual(expected);
  });
});

test("the value of a test that is not an entity goes to no other test", () => {
  const [{ measurement, otherMeasurements }] = tagGivenEntities("en", "{Hb} 12.1, Hct 36.5, Plt 250");
  expect([measurement?.value, otherMeasurements]).toEqual([12.1, undefined]);
});

test.each([
  "{Temperature|PHYS} 400C",
  "{Karyotype|PROC}: 46,XX",
  "{Smoking|DISO} 1/2 ppd",
  "{Cholecystectomy|PROC} 2016",
])("%j has no result", (markup) => {
  expect(listResults("en", markup)).toEqual([undefined]);
});

test("a negative result does not negate its test", async () => {
  const { entities } = (await createTagger({ lang: "fr" })).tag({
    id: "1",
    text: "Troponine négative. PCR Covid négative.",
  });
  const tests = entities.filter(({ measurement }) => measurement !== undefined);
  expect(tests.map(({ measurement, assertion }) => [measurement?.interpretation, assertion.negated])).toEqual([
    ["negative", false],
    ["negative", false],
  ]);
});

test("JSONL gives the span of every result in code points", () => {
  const text = "😀 Hb 9.3 -> 12 g/dL";
  const entities = tagGivenEntities("en", text.replace("Hb", "{Hb}"));
  const [{ measurement, otherMeasurements }] = JSON.parse(
    formatTaggedJson({ id: "1", lang: "en", text, entities }),
  ).entities;
  const texts = [measurement, ...otherMeasurements].map(({ span }) => [...text].slice(...span).join(""));
  expect(texts).toEqual(["9.3", "12 g/dL"]);
});

test("any run of numbers and marks gives finite values and spans within the text", async () => {
  const part = fc.constantFrom(
    ..."{Hb} {TA|PHYS} 0 1 12 500 . , / - + x < ( ) : | ° g/L cm H à entre et pT2 N".split(" "),
    " ",
    "\n",
  );
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 16 }), fc.constantFrom("fr", "en"), (parts, lang) => {
      for (const { measurement, otherMeasurements = [] } of tagGivenEntities(lang, `{CRP} ${parts.join("")}`))
        for (const result of measurement ? [measurement, ...otherMeasurements] : []) {
          expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
          expect(result.span[1]).toBeGreaterThan(result.span[0]);
        }
    }),
  );
});
