// SNOMED CT's codes for the enumerated values of the record, which OMOP and FHIR both use.

import type { Dosage, Measurement } from "../entity.ts";

export const routeCodes: Readonly<Partial<Record<NonNullable<Dosage["route"]>, string>>> = {
  oral: "26643006",
  intravenous: "47625008",
  subcutaneous: "34206005",
  intramuscular: "78421000",
  inhaled: "447694001",
  topical: "6064005",
};

export const interpretationCodes: Readonly<Record<NonNullable<Measurement["interpretation"]>, string>> = {
  positive: "10828004",
  negative: "260385009",
  normal: "17621005",
  high: "75540009",
  low: "62482003",
};
