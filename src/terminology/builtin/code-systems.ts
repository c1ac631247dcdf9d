import type { UmlsGroup } from "../groups.ts";

/** The code systems of the built-in terminology. Each name is the prefix of its ids. */
export const codeSystems = ["ICD10", "ATC", "LOINC"] as const;

export type CodeSystem = (typeof codeSystems)[number];

/** Returns the index of `system` in `codeSystems`, several times faster than `indexOf`. */
export function getSystemIndex(system: CodeSystem): number {
  return system === "ICD10" ? 0 : system === "ATC" ? 1 : 2;
}

export const groupBySystem: Readonly<Record<CodeSystem, UmlsGroup>> = { ICD10: "DISO", ATC: "CHEM", LOINC: "PROC" };

/** Matches the codes of each system, national extensions included. */
export const codePatterns: Readonly<Record<CodeSystem, RegExp>> = {
  ICD10: /^[A-Z]\d\d(?:\.?[\dA-Z+]{1,4})?$/,
  ATC: /^[A-Z]\d\d(?:[A-Z]{1,2}|[A-Z]{2}\d\d)?$/,
  LOINC: /^\d{1,6}-\d$/,
};

export function getCode(id: string): string {
  return id.slice(id.indexOf(":") + 1);
}

/** Returns an ICD-10 code's three-character category. Any other code is its own category. */
export function getCategory(system: CodeSystem, code: string): string {
  return system === "ICD10" ? code.slice(0, 3) : code;
}

/** The lengths of the codes above a code, closest first. */
export const ancestorLengths: Readonly<Record<CodeSystem, readonly number[]>> = {
  ICD10: [3],
  ATC: [5, 4, 3],
  LOINC: [],
};

/** Returns the ids of the classes of an ATC substance, with its prefix. Any other id has none. */
export function listAtcClassIds(id: string): string[] {
  if (!/(?:^|:)[A-Z]\d\d[A-Z]{2}\d\d$/.test(id)) return [];
  return ancestorLengths.ATC.map((length) => id.slice(0, id.length - 7 + length));
}
