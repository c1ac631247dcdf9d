// The FHIR R4 resource of each type of fact, without the id, the metadata and the extensions.

import type { Span } from "../../../text/offsets.ts";
import type { Measurement } from "../../entity.ts";
import { bloodPressureIds, type ClinicalFact } from "../clinical-facts.ts";
import { interpretationCodes } from "../snomed-codes.ts";
import {
  createCodeableConcept,
  createDosage,
  createHl7Concept,
  createQuantity,
  createRange,
  type FhirElement,
  toFhirString,
} from "./data-types.ts";

export interface NoteContext {
  readonly patient: FhirElement;
  readonly note: FhirElement;
  readonly noteDate: string | undefined;
  readonly getText: (span: Span) => string;
}

export type Resource = FhirElement & { readonly resourceType: string };

/** Returns undefined if the resource type cannot say that `fact` is negated or suspected. */
export function createResource(fact: ClinicalFact, context: NoteContext): Resource | undefined {
  const { certainties, create } = resourceTypes[fact.type];
  return certainties.includes(fact.certainty) ? create(fact, context) : undefined;
}

interface ResourceType {
  readonly certainties: readonly ClinicalFact["certainty"][];
  readonly create: (fact: ClinicalFact, context: NoteContext) => Resource;
}

const resourceTypes: Readonly<Record<ClinicalFact["type"], ResourceType>> = {
  condition: { certainties: ["affirmed", "negated", "suspected"], create: createCondition },
  allergy: { certainties: ["affirmed", "negated", "suspected"], create: createAllergyIntolerance },
  drug: { certainties: ["affirmed", "negated"], create: createMedicationStatement },
  procedure: { certainties: ["affirmed", "negated"], create: createProcedure },
  measurement: { certainties: ["affirmed"], create: createObservation },
  familyHistory: { certainties: ["affirmed"], create: createFamilyMemberHistory },
};

function createCode({ conceptIds, text }: ClinicalFact): FhirElement {
  return createCodeableConcept(conceptIds, text);
}

/** The note's date is that of a current fact only. */
function getEventDate({ date, endDate, time }: ClinicalFact, { noteDate }: NoteContext): string | undefined {
  return date ?? endDate ?? (time === "current" ? noteDate : undefined);
}

function hasEnded({ endDate }: ClinicalFact, noteDate: string | undefined): boolean {
  // The comparison is at the precision of `endDate`.
  return endDate !== undefined && noteDate !== undefined && endDate < noteDate.slice(0, endDate.length);
}

function createCondition(fact: ClinicalFact, { patient, note, noteDate }: NoteContext): Resource {
  const { certainty, time, status, date, endDate } = fact;
  const isResolved = status === "resolved" || hasEnded(fact, noteDate);
  // "No longer febrile" is negated, but does not refute the earlier fever.
  const negatedStatus = isResolved ? "unconfirmed" : "refuted";
  const affirmedStatus = time === "planned" ? "unconfirmed" : "confirmed";
  const verification = { affirmed: affirmedStatus, suspected: "provisional", negated: negatedStatus }[certainty];
  const isActive = certainty === "affirmed" && time === "current";
  return {
    resourceType: "Condition",
    clinicalStatus: createHl7Concept("condition-clinical", isResolved ? "resolved" : isActive ? "active" : undefined),
    verificationStatus: createHl7Concept("condition-ver-status", verification),
    code: createCode(fact),
    subject: patient,
    onsetDateTime: isResolved || certainty === "negated" ? undefined : date,
    abatementDateTime: isResolved ? (endDate ?? date) : undefined,
    recordedDate: noteDate,
    evidence: [{ detail: [note] }],
  };
}

function createAllergyIntolerance(fact: ClinicalFact, { patient, noteDate }: NoteContext): Resource {
  const { certainty, date } = fact;
  const verification = { affirmed: "confirmed", suspected: "unconfirmed", negated: "refuted" }[certainty];
  return {
    resourceType: "AllergyIntolerance",
    clinicalStatus: createHl7Concept("allergyintolerance-clinical", certainty === "negated" ? "inactive" : "active"),
    verificationStatus: createHl7Concept("allergyintolerance-verification", verification),
    category: ["medication"],
    code: createCode(fact),
    patient,
    onsetDateTime: certainty === "negated" ? undefined : date,
    recordedDate: noteDate,
  };
}

function createMedicationStatement(fact: ClinicalFact, context: NoteContext): Resource {
  const { certainty, status, time, dosage } = fact;
  const currentStatus = hasEnded(fact, context.noteDate) ? "completed" : "active";
  const affirmedStatus = { current: currentStatus, historical: "completed", planned: "intended" }[time];
  // A drug that is to be stopped at a later date is still taken.
  const stoppedStatus = time === "planned" ? "active" : "stopped";
  return {
    resourceType: "MedicationStatement",
    status: status === "stopped" ? stoppedStatus : certainty === "negated" ? "not-taken" : affirmedStatus,
    medicationCodeableConcept: createCode(fact),
    subject: context.patient,
    ...createMedicationTime(fact, context),
    dateAsserted: context.noteDate,
    derivedFrom: [context.note],
    dosage: dosage && [createDosage(dosage, context.getText(dosage.span))],
  };
}

function createMedicationTime(fact: ClinicalFact, context: NoteContext): FhirElement {
  const date = getEventDate(fact, context);
  const end = fact.endDate ?? (fact.status === "stopped" ? date : undefined);
  if (end !== undefined) return { effectivePeriod: { end } };
  return fact.isOngoing ? { effectivePeriod: { start: date } } : { effectiveDateTime: date };
}

function createProcedure(fact: ClinicalFact, context: NoteContext): Resource {
  const { certainty, time, result } = fact;
  const status = certainty === "negated" ? "not-done" : time === "planned" ? "preparation" : "completed";
  return {
    resourceType: "Procedure",
    status,
    code: createCode(fact),
    subject: context.patient,
    performedDateTime: status === "completed" ? getEventDate(fact, context) : undefined,
    outcome: result && { text: toFhirString(context.getText(result.span)) },
    report: [context.note],
  };
}

function createFamilyMemberHistory(fact: ClinicalFact, { patient, noteDate }: NoteContext): Resource {
  return {
    resourceType: "FamilyMemberHistory",
    status: "partial",
    patient,
    date: noteDate,
    relationship: createHl7Concept("v3-RoleCode", "FAMMEMB"),
    condition: [{ code: createCode(fact) }],
  };
}

/** The codes of R4's vital signs profiles, which require the category, and the usual code of pulse oximetry. */
const vitalSignIds = new Set(
  "9279-1 8867-4 2708-6 59408-5 8310-5 8302-2 9843-4 29463-7 39156-5 85354-9 8480-6 8462-4"
    .split(" ")
    .map((code) => `LOINC:${code}`),
);
const interpretationFlags = { positive: "POS", negative: "NEG", normal: "N", high: "H", low: "L" } as const;

function createObservation(fact: ClinicalFact, context: NoteContext): Resource {
  const result = fact.result as Measurement;
  const { value, unit, interpretation, referenceRange } = result;
  const conceptIds = typeof value === "object" ? [bloodPressureIds.panel] : fact.conceptIds;
  const isVitalSign = conceptIds.some((id) => vitalSignIds.has(id));
  const createBound = (bound: number | undefined): FhirElement | undefined =>
    bound === undefined ? undefined : createQuantity(bound, unit);
  return {
    resourceType: "Observation",
    status: fact.time === "planned" ? "registered" : "final",
    category: isVitalSign ? [createHl7Concept("observation-category", "vital-signs")] : undefined,
    code: createCodeableConcept(conceptIds, fact.text),
    subject: context.patient,
    effectiveDateTime: getEventDate(fact, context),
    ...createObservationValue(result, context),
    interpretation: interpretation && [
      createHl7Concept("v3-ObservationInterpretation", interpretationFlags[interpretation]),
    ],
    referenceRange: referenceRange && [
      { low: createBound(referenceRange.low), high: createBound(referenceRange.high) },
    ],
    derivedFrom: [context.note],
  };
}

function createObservationValue(result: Measurement, { getText }: NoteContext): FhirElement {
  const { value, range, unit, comparator, interpretation, scaleMaximum, text, dimensions, span } = result;
  if (typeof value === "object") {
    const component = bloodPressureIds.components.map((id, index) => ({
      code: createCodeableConcept([id]),
      valueQuantity: createQuantity(value[index], unit, comparator),
    }));
    return { component };
  }
  if (value !== undefined && scaleMaximum !== undefined)
    return { valueRatio: { numerator: { value, comparator }, denominator: { value: scaleMaximum } } };
  if (value !== undefined) return { valueQuantity: createQuantity(value, unit, comparator) };
  if (range !== undefined) return { valueRange: createRange(range, unit) };
  if (interpretation === undefined || (text ?? dimensions) !== undefined)
    return { valueString: toFhirString(getText(span)) };
  return { valueCodeableConcept: createCodeableConcept([`SCT:${interpretationCodes[interpretation]}`], getText(span)) };
}
