// The columns of four clinical tables of OMOP CDM 5.4, in the order of its DDL, and the cells that a fact gives each.

import type { OmopConcepts } from "../../../terminology/formats/athena/mappings.ts";
import type { Span } from "../../../text/offsets.ts";
import type { Domain, Dosage, Measurement } from "../../entity.ts";
import type { ClinicalFact } from "../clinical-facts.ts";
import { interpretationCodes, routeCodes } from "../snomed-codes.ts";

/** A string is text from a note or a vocabulary. An absent cell is null. */
export type Cells = Readonly<Record<string, string | number | Temporal.PlainDate | undefined>>;

export interface RowContext {
  readonly fact: ClinicalFact;
  /** The first day of the fact's date, or else the note's date. */
  readonly date: Temporal.PlainDate;
  /** Set if the text gives one. It is never before `date`. */
  readonly endDate: Temporal.PlainDate | undefined;
  readonly noteDate: Temporal.PlainDate;
  readonly getText: (span: Span) => string;
  readonly concepts: OmopConcepts;
  readonly unitIdByCode: ReadonlyMap<string, number>;
}

interface ClinicalTable {
  readonly name: string;
  readonly columns: readonly string[];
  /** Returns the cells other than the row's id, person, concept, type and source. */
  readonly getCells: (context: RowContext) => Cells;
}

const splitWords = (text: string): string[] => text.split(/\s+/);

/** By domain, which is also the prefix of the columns `_concept_id`, `_type_concept_id` and `_source_`. */
export const clinicalTables: Readonly<Record<Domain, ClinicalTable>> = {
  condition: {
    name: "condition_occurrence",
    columns: splitWords(`condition_occurrence_id person_id condition_concept_id condition_start_date
      condition_start_datetime condition_end_date condition_end_datetime condition_type_concept_id
      condition_status_concept_id stop_reason provider_id visit_occurrence_id visit_detail_id condition_source_value
      condition_source_concept_id condition_status_source_value`),
    getCells: getConditionCells,
  },
  drug: {
    name: "drug_exposure",
    columns: splitWords(`drug_exposure_id person_id drug_concept_id drug_exposure_start_date
      drug_exposure_start_datetime drug_exposure_end_date drug_exposure_end_datetime verbatim_end_date
      drug_type_concept_id stop_reason refills quantity days_supply sig route_concept_id lot_number provider_id
      visit_occurrence_id visit_detail_id drug_source_value drug_source_concept_id route_source_value
      dose_unit_source_value`),
    getCells: getDrugCells,
  },
  measurement: {
    name: "measurement",
    columns: splitWords(`measurement_id person_id measurement_concept_id measurement_date measurement_datetime
      measurement_time measurement_type_concept_id operator_concept_id value_as_number value_as_concept_id
      unit_concept_id range_low range_high provider_id visit_occurrence_id visit_detail_id measurement_source_value
      measurement_source_concept_id unit_source_value unit_source_concept_id value_source_value measurement_event_id
      meas_event_field_concept_id`),
    getCells: getMeasurementCells,
  },
  procedure: {
    name: "procedure_occurrence",
    columns: splitWords(`procedure_occurrence_id person_id procedure_concept_id procedure_date procedure_datetime
      procedure_end_date procedure_end_datetime procedure_type_concept_id modifier_concept_id quantity provider_id
      visit_occurrence_id visit_detail_id procedure_source_value procedure_source_concept_id modifier_source_value`),
    getCells: ({ date }) => ({ procedure_date: date }),
  },
};

function getConditionCells({ fact: { status, time }, date, endDate }: RowContext): Cells {
  return {
    condition_start_date: date,
    condition_end_date: endDate ?? (status === "resolved" ? date : undefined),
    stop_reason: status === "resolved" ? status : undefined,
    condition_status_source_value: time === "historical" ? time : undefined,
  };
}

function getDrugCells({ fact, date, endDate, noteDate, getText, concepts }: RowContext): Cells {
  const { dosage, status } = fact;
  const dayCount = status === "stopped" ? undefined : getCourseDayCount(dosage?.duration);
  const isOngoing = fact.isOngoing && fact.time === "current" && status !== "stopped";
  const inferredEndDate = dayCount === undefined ? (isOngoing ? noteDate : date) : date.add({ days: dayCount - 1 });
  const statedEndDate = status === "stopped" ? (fact.endDate ?? fact.date) : fact.endDate;
  return {
    drug_exposure_start_date: date,
    drug_exposure_end_date: endDate ?? inferredEndDate,
    verbatim_end_date: statedEndDate === String(endDate ?? date) ? (endDate ?? date) : undefined,
    stop_reason: status === "stopped" ? status : undefined,
    days_supply: dayCount,
    sig: dosage && getText(dosage.span),
    route_concept_id: dosage?.route && getSnomedConceptId(concepts, routeCodes[dosage.route]),
    route_source_value: dosage?.route,
    dose_unit_source_value: (dosage?.dose ?? dosage?.doseRange ?? dosage?.dailyDose ?? dosage?.rate)?.unit,
  };
}

const daysByUnit: Readonly<Record<string, number>> = { h: 1 / 24, d: 1, wk: 7, mo: 30, a: 365 };
/** A longer duration is usually in the past, as in "on warfarin for 3 years", so it must not extend the exposure. */
const maxCourseDayCount = 364;

function getCourseDayCount(duration: Dosage["duration"]): number | undefined {
  const dayCount = duration === undefined ? 0 : Math.ceil(duration.value * daysByUnit[duration.unit]);
  return dayCount >= 1 && dayCount <= maxCourseDayCount ? dayCount : undefined;
}

/** The standard concepts of the domain Meas Value Operator. */
const operatorIds: Readonly<Record<NonNullable<Measurement["comparator"]>, number>> = {
  "<": 4171756,
  "<=": 4171754,
  ">=": 4171755,
  ">": 4172704,
};

function getMeasurementCells({ fact: { result }, date, getText, concepts, unitIdByCode }: RowContext): Cells {
  if (result === undefined) return { measurement_date: date };
  const { value, unit = result.dimensions?.unit, comparator, interpretation, referenceRange } = result;
  return {
    measurement_date: date,
    operator_concept_id: comparator && operatorIds[comparator],
    value_as_number: typeof value === "number" ? value : undefined,
    value_as_concept_id: interpretation && getSnomedConceptId(concepts, interpretationCodes[interpretation]),
    unit_concept_id: unit && (unitIdByCode.get(unit) ?? unitIdByCode.get(toAthenaUnit(unit)) ?? 0),
    range_low: referenceRange?.low,
    range_high: referenceRange?.high,
    unit_source_value: unit,
    value_source_value: getText(result.span),
  };
}

/** Athena has its own spellings of the enzyme unit and the milliequivalent. */
function toAthenaUnit(unit: string): string {
  return unit.replace(/^U\b/, "[U]").replace(/^meq\b/, "10*-3.eq");
}

function getSnomedConceptId(concepts: OmopConcepts, code: string | undefined): number {
  return concepts.get(`SNOMED:${code}`)?.standardIds[0] ?? 0;
}
