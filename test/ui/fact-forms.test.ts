import { expect, test } from "vitest";
import { formatField, getFactForm, parseFact } from "../../ui/annotation/fact-forms.ts";

const span = [0, 1] as const;
const parseFields = (kind, fields, previousValue?, index = 0) =>
  parseFact(getFactForm(kind, index), { getText: (path) => fields[path] ?? "", previousValue, defaultSpan: span });

test.each([
  ["measurement", { value: "10,2", unit: " g/dL " }, { value: 10.2, unit: "g/dL", span }],
  ["measurement", { value: "150 / 90" }, { value: [150, 90], span }],
  ["measurement", { range: "-3 - -1" }, { range: [-3, -1], span }],
  [
    "measurement",
    { "dimensions.values": "3x2.5", "dimensions.unit": "cm" },
    { dimensions: { values: [3, 2.5], unit: "cm" }, span },
  ],
  [
    "dosage",
    { "dose.value": "0,125", "dose.unit": "mg", asNeeded: "on" },
    { dose: { value: 0.125, unit: "mg" }, asNeeded: true, span },
  ],
  ["date", { value: "2019-03" }, { value: "2019-03", span }],
  ["date", {}, null],
])("parses the %s %j, and again after it is formatted", (kind, fields, expected) => {
  expect(parseFields(kind, fields)).toEqual(expected);
  const formattedFields = Object.keys(fields).map((path) => [path, formatField(getFactForm(kind, 0), expected, path)]);
  expect(parseFields(kind, Object.fromEntries(formattedFields))).toEqual(expected);
});

test.each([
  ["measurement", { value: "1,000" }, "“Value” is invalid"],
  ["measurement", { range: "8-3" }, "“Range” is invalid"],
  ["measurement", { value: "1", text: "T2" }, "either “Value” or “Text”"],
  ["dosage", { "dose.value": "20" }, "“Dose unit” is required"],
  ["dosage", { timesPerDay: "1/2" }, "“Times per day” is invalid"],
  ["date", { value: "2026-02-30" }, "“Date” is invalid"],
  ["date", { value: "03/04/2026" }, "“Date” is invalid"],
])("refuses the %s %j", (kind, fields, message) => {
  expect(() => parseFields(kind, fields)).toThrow(message);
});

test("an edited fact keeps its span, and a further measurement has its own date", () => {
  expect(parseFields("measurement", { value: "5", "date.value": "2020" }, { span: [4, 9] }, 1)).toEqual({
    value: 5,
    date: { value: "2020", span },
    span: [4, 9],
  });
});
