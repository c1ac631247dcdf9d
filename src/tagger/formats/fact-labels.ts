// An entity's facts as short text, for the outputs that people read.

import type { Dosage, EntityDate, Measurement, PartialEntity } from "../entity.ts";
import type { OutputDocument } from "./writer.ts";

type Quantity = NonNullable<Dosage["dose"]>;

const datePrefixes = { start: "since ", end: "until " };

/** Returns a function that lists the status, results, dosage, date and relations of an entity of `document`. */
export function createFactLabeler({ entities, relations = [] }: OutputDocument): (entity: PartialEntity) => string[] {
  const relationsBySource = Map.groupBy(relations, ({ source }) => entities[source]);
  return (entity) =>
    [
      entity.status,
      entity.measurement && formatMeasurement(entity.measurement),
      entity.dosage && formatDosage(entity.dosage),
      entity.date && formatDate(entity.date),
      ...(entity.otherMeasurements ?? []).map((result) => `then ${formatDatedMeasurement(result)}`),
      ...(relationsBySource.get(entity) ?? []).map(({ type, target }) => `${type}: ${entities[target].text}`),
    ].flatMap((label) => label || []);
}

export function formatDatedMeasurement(result: Measurement & { readonly date?: EntityDate }): string {
  return joinParts(" ", [formatMeasurement(result), result.date?.value && `(${result.date.value})`]);
}

export function formatMeasurement(result: Measurement): string {
  const { value, range, dimensions, text, scaleMaximum, unit, comparator = "", interpretation } = result;
  const number = Array.isArray(value)
    ? value.join("/")
    : (value ?? range?.join("-") ?? dimensions?.values.join(" x ") ?? text);
  const scale = scaleMaximum === undefined ? "" : `/${scaleMaximum}`;
  return joinParts(" ", [
    number !== undefined && `${comparator}${number}${scale}`,
    unit ?? dimensions?.unit,
    interpretation,
  ]);
}

export function formatDosage(dosage: Dosage): string {
  const { dose, doseRange, dailyDose, rate, doseLevel, timesPerDay, frequency, route, duration, cycleCount, asNeeded } =
    dosage;
  return joinParts(", ", [
    dose && formatQuantity(dose),
    doseRange && `${doseRange.range.join("-")} ${doseRange.unit}`,
    dailyDose && `${formatQuantity(dailyDose)} per day`,
    rate && formatQuantity(rate),
    doseLevel && `${doseLevel} dose`,
    timesPerDay !== undefined && `${timesPerDay}x daily`,
    frequency && `${frequency.times}x per ${frequency.period} ${frequency.unit}`,
    route,
    duration && `for ${formatQuantity(duration)}`,
    cycleCount !== undefined && `${cycleCount} cycles`,
    asNeeded && "as needed",
  ]);
}

export function formatDate({ value, boundary }: EntityDate): string {
  return value === undefined ? "unresolved date" : `${boundary === undefined ? "" : datePrefixes[boundary]}${value}`;
}

function formatQuantity({ value, unit }: Quantity): string {
  return `${value} ${unit}`;
}

function joinParts(separator: string, parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}
