import type { OutputDocument } from "../../src/tagger/formats/writer.ts";

const assertionFlags = ["negated", "hypothetical", "family", "historical"];

/** An entity: its text, its domain followed by any assertion flags and concept ids, and its other fields. */
export type Mention = [text: string, labels: string, fields?: Record<string, unknown>];

/**
 * Returns the record of a note of the person 7, dated 2026-03-14. Each mention is searched for after the start of the
 * previous one. The `span` of a field is given as its text.
 */
export function createRecord(text: string, ...mentions: Mention[]): OutputDocument {
  let start = -1;
  const findSpan = (part: string) => [text.indexOf(part, start), text.indexOf(part, start) + part.length];
  const entities = mentions.map(([mention, labels, fields = {}], index) => {
    start = text.indexOf(mention, mention === mentions[index - 1]?.[0] ? start + 1 : start);
    const [domain, ...rest] = labels.split(" ");
    const assertion = Object.fromEntries(assertionFlags.map((flag) => [flag, rest.includes(flag)]));
    return {
      group: "DISO",
      text: mention,
      spans: [findSpan(mention)],
      domain: domain === "none" ? undefined : domain,
      assertion: rest.includes("suspected") ? { ...assertion, hypothetical: true, suspected: true } : assertion,
      concepts: rest.filter((label) => label.includes(":")).map((id) => ({ id })),
      ...JSON.parse(JSON.stringify(fields), (key, value) => (key === "span" ? findSpan(value) : value)),
    };
  });
  const metadata = { isIdString: false, personId: "7", keptCells: [] };
  return { id: "5", lang: "en", text, date: "2026-03-14", metadata, entities };
}

const dated = (value: string) => ({ date: { value, span: "x" } });
const result = { measurement: { value: 5, span: "x" } };

/** A mention's labels and fields, its FHIR resource with its statuses, and the date of its OMOP row. */
export const factCases: [labels: string, fields: Record<string, unknown>, resource: string, rowDate: string][] = [
  ["condition", {}, "Condition active confirmed", "2026-03-14"],
  ["condition negated", {}, "Condition refuted", ""],
  ["condition negated historical", {}, "Condition refuted", ""],
  ["condition suspected", {}, "Condition provisional", ""],
  ["condition hypothetical", {}, "", ""],
  ["condition historical", {}, "Condition confirmed", "2026-03-14"],
  ["condition historical", dated("2019"), "Condition confirmed", "2019-01-01"],
  ["condition", dated("2026-04"), "Condition unconfirmed", ""],
  ["condition", { status: "resolved" }, "Condition resolved confirmed", "2026-03-14"],
  ["condition negated", { status: "resolved" }, "Condition resolved unconfirmed", ""],
  ["condition family", {}, "FamilyMemberHistory partial", ""],
  ["condition family negated", {}, "", ""],
  ["condition family suspected", {}, "", ""],
  ["drug", {}, "MedicationStatement active", "2026-03-14"],
  ["drug negated", {}, "MedicationStatement not-taken", ""],
  ["drug suspected", {}, "", ""],
  ["drug family", {}, "", ""],
  ["drug historical", {}, "MedicationStatement completed", ""],
  ["drug", dated("2026-03-15"), "MedicationStatement intended", ""],
  ["drug", { status: "stopped" }, "MedicationStatement stopped", "2026-03-14"],
  ["drug", { status: "contraindicated" }, "", ""],
  ["drug", { status: "allergy" }, "AllergyIntolerance active confirmed", ""],
  ["drug suspected", { status: "allergy" }, "AllergyIntolerance active unconfirmed", ""],
  ["drug negated", { section: "allergies" }, "AllergyIntolerance inactive refuted", ""],
  ["drug family", { status: "allergy" }, "", ""],
  ["procedure", {}, "Procedure completed", "2026-03-14"],
  ["procedure negated", {}, "Procedure not-done", ""],
  ["procedure suspected", {}, "", ""],
  ["procedure historical", {}, "Procedure completed", ""],
  ["procedure historical", dated("2019-06"), "Procedure completed", "2019-06-01"],
  ["procedure", { section: "plan" }, "Procedure preparation", ""],
  ["measurement", result, "Observation final", "2026-03-14"],
  ["measurement", {}, "", ""],
  ["measurement negated", result, "", ""],
  ["measurement suspected", result, "", ""],
  ["measurement family", result, "", ""],
  ["none", {}, "", ""],
];
