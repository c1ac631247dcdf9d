import { type CodeSystem, getCategory } from "./code-systems.ts";
import type { Terminology } from "./terminology.ts";

export interface LiteralCode {
  readonly system: CodeSystem;
  readonly code: string;
  readonly label: string;
}

/** An ICD-10 code needs its dot, since "B12" and "L45" are not codes in a note. T35 to T41 are temperatures there. */
const icd10Pattern = /^(?!T3[5-9]|T4[01])([A-Z]\d\d\.\d)[\dA-Z]{0,3}$/;
const atcPattern = /^[A-Z]\d\d[A-Z]{2}\d\d$/;

/**
 * Returns the code that `text` spells, if the terminology has it or its category. A national extension of ICD-10, such
 * as I26.99, gives WHO's code.
 */
export function parseLiteralCode(terminology: Terminology, text: string): LiteralCode | undefined {
  const [system, code] = atcPattern.test(text)
    ? (["ATC", text] as const)
    : (["ICD10", icd10Pattern.exec(text)?.[1]] as const);
  if (code === undefined) return undefined;
  const label = terminology.findLabel(system, code);
  if (label !== undefined) return { system, code, label };
  const category = getCategory(system, code);
  const categoryLabel = terminology.findLabel(system, category);
  return categoryLabel === undefined ? undefined : { system, code: category, label: categoryLabel };
}
