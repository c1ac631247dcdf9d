// FHIR R4's data types. An undefined field is left out of the JSON.

import { toSingleLine } from "../../../io/table/write.ts";
import type { Dosage } from "../../entity.ts";
import { routeCodes } from "../snomed-codes.ts";

export type FhirElement = Readonly<Record<string, unknown>>;

/** Each code system, with the prefixes of its ids in upper case. */
const prefixesBySystem = {
  "http://hl7.org/fhir/sid/icd-10": ["ICD10"],
  "http://hl7.org/fhir/sid/icd-10-cm": ["ICD10CM"],
  "https://smt.esante.gouv.fr/terminologie-cim-10": ["CIM10", "CIM"],
  "http://www.whocc.no/atc": ["ATC"],
  "http://loinc.org": ["LOINC"],
  "http://snomed.info/sct": ["SNOMED", "SNOMEDCT", "SNOMEDCT_US", "SCT", "SCTID"],
  "http://www.nlm.nih.gov/research/umls/rxnorm": ["RXNORM", "RXCUI"],
  "http://www.nlm.nih.gov/research/umls": ["UMLS"],
  "http://id.nlm.nih.gov/mesh": ["MESH", "MSH"],
};
const systemByPrefix = new Map(
  Object.entries(prefixesBySystem).flatMap(([system, prefixes]) => prefixes.map((prefix) => [prefix, system])),
);

/** A FHIR string has no control character, and should have no surrounding white space. */
export function toFhirString(text: string): string {
  return toSingleLine(text).toWellFormed().replace(/\s+/g, " ").trim();
}

/** Has no `display`, which must be the code system's own name. An id with an unknown prefix has no `system`. */
function createCoding(id: string): FhirElement {
  const [, prefix, code] = /^([^:]*):(.+)/s.exec(id.replace("http://snomed.info/id/", "SCT:")) ?? [];
  if (prefix === "HP") return { system: "http://human-phenotype-ontology.org", code: toFhirString(id) };
  const system = systemByPrefix.get(prefix?.toUpperCase());
  if (system === undefined) return { code: toFhirString(id) };
  // ICD codes are also published without their dot, which FHIR requires.
  return { system, code: toFhirString(/^(?:ICD|CIM)/i.test(prefix) ? code.replace(/^(\w\d\d)(?=\w)/, "$1.") : code) };
}

export function createCodeableConcept(conceptIds: readonly string[], text?: string): FhirElement {
  return { coding: conceptIds.length > 0 ? conceptIds.map(createCoding) : undefined, text: text && toFhirString(text) };
}

/** Returns a CodeableConcept from one of HL7's own code systems, or undefined if `code` is. */
export function createHl7Concept(codeSystem: string, code: string | undefined): FhirElement | undefined {
  if (code === undefined) return undefined;
  return { coding: [{ system: `http://terminology.hl7.org/CodeSystem/${codeSystem}`, code }] };
}

/** An `id` that is not a valid resource id gives a logical reference. */
export function createReference(type: string, id: string): FhirElement {
  const isResourceId = /^[A-Za-z\d.-]{1,64}$/.test(id) && !/^\.\.?$/.test(id);
  return isResourceId ? { reference: `${type}/${id}` } : { type, identifier: { value: toFhirString(id) || undefined } };
}

export function createQuantity(value: number, unit: string | undefined, comparator?: string): FhirElement {
  return { value, comparator, ...(unit !== undefined && { unit, system: "http://unitsofmeasure.org", code: unit }) };
}

export function createRange([first, second]: readonly [number, number], unit: string | undefined): FhirElement {
  return { low: createQuantity(Math.min(first, second), unit), high: createQuantity(Math.max(first, second), unit) };
}

/** `text` is the dosage as the note gives it, and also covers the fields that FHIR's Dosage lacks. */
export function createDosage(dosage: Dosage, text: string): FhirElement {
  const { dose, doseRange, rate, route, asNeeded } = dosage;
  const amount = {
    doseQuantity: dose && createQuantity(dose.value, dose.unit),
    doseRange: doseRange && createRange(doseRange.range, doseRange.unit),
    rateQuantity: rate && createQuantity(rate.value, rate.unit),
  };
  const routeCode = route && routeCodes[route];
  return {
    text: toFhirString(text),
    timing: createTiming(dosage),
    asNeededBoolean: asNeeded,
    route: routeCode && createCodeableConcept([`SCT:${routeCode}`], route),
    doseAndRate: (dose ?? doseRange ?? rate) && [amount],
  };
}

function createTiming({ timesPerDay, frequency, duration }: Dosage): FhirElement | undefined {
  const cycle = timesPerDay === undefined ? frequency : { times: timesPerDay, period: 1, unit: "d" };
  if (!cycle?.times && duration === undefined) return undefined;
  // `frequency` is a positive integer, so 4.8 times a day is once in 1/4.8 days.
  const isInteger = Number.isInteger(cycle?.times);
  const repetition = cycle?.times && {
    frequency: isInteger ? cycle.times : 1,
    period: isInteger ? cycle.period : Number((cycle.period / cycle.times).toPrecision(4)),
    periodUnit: cycle.unit,
  };
  return {
    repeat: { boundsDuration: duration && createQuantity(duration.value, duration.unit), ...(repetition || {}) },
  };
}
