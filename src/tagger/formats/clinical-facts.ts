// Reduces the mentions of a note to the facts that it states. OMOP's clinical tables and FHIR both start from these.

import type { Span } from "../../text/offsets.ts";
import type { Domain, Dosage, EntityDate, Measurement, PartialEntity, Status } from "../entity.ts";
import { hasPlanCue } from "./plan-cues.ts";
import { getExtent, type OutputDocument, sortByPosition } from "./writer.ts";

export interface ClinicalFact {
  readonly type: Domain | "allergy" | "familyHistory";
  readonly certainty: "affirmed" | "suspected" | "negated";
  /** `planned` is after the note's date, or an undated procedure that is ordered, scheduled or in the plan. */
  readonly time: "current" | "historical" | "planned";
  /** The date that the text gives, in ISO 8601 at its precision. */
  readonly date?: string;
  /** Set instead of `date` for "until Friday". */
  readonly endDate?: string;
  /** Whether `date` starts a period, as in "since 2019". */
  readonly isOngoing?: boolean;
  /** The text of the first mention. */
  readonly text: string;
  /** The ids of the linked concepts. */
  readonly conceptIds: readonly string[];
  /** The extent of each mention. */
  readonly spans: readonly Span[];
  readonly status?: Status;
  readonly dosage?: Dosage;
  /** Every fact of the type `measurement` has one. */
  readonly result?: Measurement;
}

/** LOINC's codes for a blood pressure, and for its two numbers. */
export const bloodPressureIds = { panel: "LOINC:85354-9", components: ["LOINC:8480-6", "LOINC:8462-4"] } as const;

/** Returns the facts of `document`, by concept, in the order of their first mentions. */
export function listClinicalFacts(document: OutputDocument): ClinicalFact[] {
  const mentions = selectIndependentEntities(document.entities).flatMap((entity) => listMentions(entity, document));
  return [...Map.groupBy(mentions, getConceptKey).values()]
    .flatMap((group) => [...Map.groupBy(propagateStatuses(group), getEventKey).values()])
    .flatMap(mergeMentions);
}

/** Drops each entity that is only part of a longer name, as "hernia" is of "hernia repair". */
function selectIndependentEntities(entities: readonly PartialEntity[]): PartialEntity[] {
  let outer: PartialEntity | undefined;
  return sortByPosition(entities).filter((entity) => {
    if (outer !== undefined && getExtent(entity)[1] <= getExtent(outer)[1]) return isIndependent(entity, outer);
    // The gap of a discontinuous entity is no part of its name.
    if (entity.spans.length === 1) outer = entity;
    return true;
  });
}

/** True for "heparin" in "heparin infusion", and for "penicillin" in "penicillin allergy". */
function isIndependent(inner: PartialEntity, outer: PartialEntity): boolean {
  if (inner.domain === "drug" && outer.domain !== "drug")
    return outer.domain === "procedure" || inner.status === "allergy" || inner.dosage !== undefined;
  return inner.domain === "measurement" && inner.measurement !== undefined && outer.measurement === undefined;
}

function listMentions(entity: PartialEntity, document: OutputDocument): ClinicalFact[] {
  const { assertion, text, concepts = [], status, dosage, measurement, otherMeasurements = [] } = entity;
  const type = getFactType(entity);
  // A condition that is only feared, looked for or conditional is no fact.
  if (type === undefined || assertion === undefined || (assertion.hypothetical && !assertion.suspected)) return [];
  const certainty = assertion.negated ? "negated" : assertion.hypothetical ? "suspected" : "affirmed";
  const conceptIds = concepts.map(({ id }) => id);
  const createMention = (date: EntityDate | undefined, result: Measurement | undefined): ClinicalFact => {
    const dates = splitDate(date, type);
    const isPlanned =
      dates.date === undefined ? isPlannedProcedure(entity, document) : dates.date > (document.date ?? dates.date);
    const time = assertion.historical ? "historical" : isPlanned ? "planned" : "current";
    return { type, certainty, time, ...dates, text, conceptIds, spans: [getExtent(entity)], status, dosage, result };
  };
  if (type !== "measurement") return [createMention(entity.date, measurement)];
  if (measurement === undefined) return [];
  return [
    createMention(entity.date, measurement),
    ...otherMeasurements.map((result) => createMention(result.date, result)),
  ];
}

function isPlannedProcedure(entity: PartialEntity, { text, lang }: OutputDocument): boolean {
  if (entity.domain !== "procedure" || entity.measurement !== undefined) return false;
  return entity.section === "plan" || hasPlanCue(text, getExtent(entity), lang);
}

function splitDate(
  date: EntityDate | undefined,
  type: ClinicalFact["type"],
): Pick<ClinicalFact, "date" | "endDate" | "isOngoing"> {
  if (date?.value === undefined) return {};
  // A result has one date.
  if (date.boundary === "end" && type !== "measurement") return { endDate: date.value };
  return { date: date.value, isOngoing: date.boundary === "start" };
}

function getFactType({ domain, assertion, status, section }: PartialEntity): ClinicalFact["type"] | undefined {
  if (assertion?.family) return domain === "condition" ? "familyHistory" : undefined;
  if (domain !== "drug") return domain;
  // A denied allergy has no status.
  if (status === "allergy" || (section === "allergies" && assertion?.negated)) return "allergy";
  return status === "contraindicated" ? undefined : domain;
}

function getConceptKey({ type, certainty, time, text, conceptIds }: ClinicalFact): string {
  // A chronic condition is often listed in the history, and again in the assessment.
  const period = type === "condition" && time === "historical" ? "current" : time;
  const name = conceptIds.length > 0 ? conceptIds.toSorted() : text.toLowerCase().replace(/\s+/g, " ");
  return JSON.stringify([type, certainty, period, name]);
}

/** Mentions of one concept with equal keys state the same fact, unless their dosages differ. */
function getEventKey({ type, date, endDate, result }: ClinicalFact): string {
  return `${date} ${endDate} ${type === "measurement" && getContentKey(result)}`;
}

function getContentKey(fact: Measurement | Dosage | undefined): string {
  return fact === undefined ? "" : JSON.stringify({ ...fact, span: undefined });
}

/**
 * Gives an undated mention without a status that of the next mention that has one, with its date. A drug that is listed
 * and then stopped is therefore stopped, and one that is held and then prescribed again is not.
 */
function propagateStatuses(mentions: ClinicalFact[]): ClinicalFact[] {
  let next: ClinicalFact | undefined;
  for (let index = mentions.length - 1; index >= 0; index--) {
    const mention = mentions[index];
    if (mention.status !== undefined) next = mention;
    else if (next !== undefined && (mention.date ?? mention.endDate) === undefined)
      mentions[index] = {
        ...mention,
        status: next.status,
        date: next.date,
        endDate: next.endDate,
        isOngoing: next.isOngoing,
      };
  }
  return mentions;
}

/** Returns a fact for each distinct dosage, or one if there is none. */
function mergeMentions(mentions: readonly ClinicalFact[]): ClinicalFact[] {
  const byDosage = Map.groupBy(mentions, ({ dosage }) => getContentKey(dosage));
  const withoutDosage = byDosage.get("") ?? [];
  if (byDosage.size > 1) byDosage.delete("");
  return Array.from(byDosage.values(), (group, index) => {
    const members = index === 0 && group !== withoutDosage ? [...group, ...withoutDosage] : group;
    const last = group === withoutDosage ? group.findLast(({ status }) => status !== undefined) : group.at(-1);
    return {
      ...group[0],
      time: (group.find(({ time }) => time === "current") ?? group[0]).time,
      spans: members.flatMap(({ spans }) => spans),
      status: last?.status,
      result: group.find(({ result }) => result !== undefined)?.result,
    };
  });
}
