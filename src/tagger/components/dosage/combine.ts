import type { Dosage } from "../../entity.ts";
import type { FrequencyPart } from "./frequencies.ts";
import type { Part, QuantityPart } from "./parts.ts";
import {
  type DosageFields,
  type Frequency,
  getDoseFields,
  getFrequencyFields,
  Regimen,
  unitDoseForms,
} from "./regimen.ts";

const routeByForm: ReadonlyMap<string, Dosage["route"]> = new Map([
  ["{patch}", "topical"],
  ["{suppository}", "other"],
]);
/** A larger number without a unit is a strength, as in "Lasilix 40", and not a count. */
const maxBareCount = 4;
/** More tablets than this are a package, even before a frequency. */
const maxScheduledCount = 10;
const unknownFrequency: Frequency = { type: "frequency", times: Number.NaN, period: 1, unit: "d" };

/** Combines a drug's parts, in text order. Of successive regimens it keeps the first, or the new one after a change. */
export function combineParts(parts: readonly Part[]): DosageFields {
  const fields: DosageFields = {};
  let regimen = new Regimen();
  for (let index = 0; index < parts.length; index++) {
    const previous = index > 0 ? parts[index - 1] : undefined;
    const part = parts[index];
    const next = parts.at(index + 1);
    if (part.type === "sequence" && (regimen.hasDose || regimen.hasTiming)) break;
    if ("isAside" in part && !addQuantity(regimen, part, previous, next)) break;
    if (part.type === "change") regimen = startChange(regimen, next);
    else if (part.type === "field") Object.assign(fields, { ...part.fields, ...fields });
    else if (isLimit(regimen, parts, index)) index = skipLimit(regimen, parts, index);
    else addTiming(regimen, part, previous);
  }
  const route = fields.route ?? routeByForm.get(regimen.count?.unit ?? "");
  return { ...getDoseFields(regimen), ...getFrequencyFields(regimen), ...fields, ...(route && { route }) };
}

/** "Increased to twice daily" and "increased to 2 tablets" keep the strength. */
function startChange(old: Regimen, next: Part | undefined): Regimen {
  if (next === undefined || next.type === "field") return old;
  const regimen = new Regimen();
  if ("isAside" in next && next.type !== "count") return regimen;
  if (!old.isDaily || old.count !== undefined) regimen.amount = old.amount;
  if (next.type !== "count" && !old.isDaily) regimen.count = old.count;
  return regimen;
}

/** In "gliclazide up to 160 mg bd", the dose is a new one, and not a maximum. */
function isLimit(regimen: Regimen, parts: readonly Part[], index: number): boolean {
  if (parts[index].type !== "upTo") return parts[index].type === "limit";
  if (regimen.hasDose || parts[index + 1]?.type !== "amount" || parts[index + 2]?.type !== "frequency") return true;
  return parts.some((part) => part.type === "field" && part.fields.asNeeded);
}

/** Returns the index of the last part of the maximum that the cue at `index` introduces or ends. */
function skipLimit(regimen: Regimen, parts: readonly Part[], index: number): number {
  let last = index;
  while (last + 1 < parts.length && !["field", "limit", "sequence", "change"].includes(parts[last + 1].type)) last++;
  const previous = parts[index - 1]?.type;
  if (last === index && (previous === "frequency" || previous === "daily")) {
    regimen.hasUnknownDose ||= regimen.isDaily;
    regimen.frequency = unknownFrequency;
  }
  return last;
}

function addTiming(regimen: Regimen, part: Part, previous: Part | undefined): void {
  if (part.type === "timeOfDay") regimen.timesOfDay.add(part.name);
  else if (part.type === "weekday") {
    regimen.weekdayCount++;
    regimen.isWeekly ||= part.isRecurring;
  } else if (part.type === "alternation") regimen.hasUnknownDose = true;
  else if (part.type === "continuous") regimen.isContinuous = true;
  // In "in 3 doses of 1 g", the dose is already divided.
  else if (part.type === "divided" && regimen.hasDose) regimen.dividedCount = part.count;
  else if (part.type === "schedule") addSchedule(regimen, part);
  else if (part.type === "frequency") addFrequency(regimen, part);
  else if (part.type === "daily") addDaily(regimen, previous);
}

/** Two frequencies that differ, as in "twice daily every other week", give none. */
function addFrequency(regimen: Regimen, part: Frequency): void {
  const { times, period, unit } = regimen.frequency ?? part;
  regimen.frequency = times === part.times && period === part.period && unit === part.unit ? part : unknownFrequency;
}

function addDaily(regimen: Regimen, previous: Part | undefined): void {
  if (previous?.type !== "number" || previous.value !== regimen.count?.value) {
    regimen.isDaily ||= !regimen.hasTiming;
    return;
  }
  // "500 mg 2/day" is twice a day.
  regimen.count = undefined;
  regimen.frequency = { ...unknownFrequency, times: previous.upperValue === undefined ? previous.value : Number.NaN };
}

function addSchedule(regimen: Regimen, { amounts, unit }: FrequencyPart & { type: "schedule" }): void {
  const given = amounts.filter((amount) => amount > 0);
  const [value] = given;
  regimen.frequency = { ...unknownFrequency, times: given.length || Number.NaN };
  const isCount = unit === undefined ? value <= maxBareCount : unit.startsWith("{") || unit === "[drp]";
  const quantity = {
    value,
    upperValue: undefined,
    unit: unit ?? regimen.count?.unit ?? "",
    isAside: false,
    isSpelled: false,
  };
  if (given.length === 0 || given.some((amount) => amount !== value)) regimen.hasUnknownDose = true;
  else if (isCount) regimen.count = { ...quantity, type: "count" };
  else if (unit !== undefined) regimen.amount = { ...quantity, type: "amount" };
  else if (value !== regimen.amount?.value) regimen.hasUnknownDose = true;
}

/** Returns false if `part` starts another regimen. */
function addQuantity(
  regimen: Regimen,
  part: QuantityPart,
  previous: Part | undefined,
  next: Part | undefined,
): boolean {
  const isBeforeTiming = next !== undefined && ["frequency", "daily", "timeOfDay", "weekday"].includes(next.type);
  if (part.type === "number" && !isBeforeTiming) return true;
  if (
    previous?.type === "timeOfDay" &&
    regimen.hasDose &&
    part.type !== "unknown" &&
    (next?.type === "timeOfDay" || regimen.timesOfDay.size > 1)
  ) {
    // "40 mg in the morning and 20 mg at night"
    const first = part.type === "amount" ? regimen.amount : (regimen.count ?? regimen.amount);
    regimen.hasUnknownDose ||= first?.value !== part.value || (part.unit !== "" && first.unit !== part.unit);
    return true;
  }
  regimen.hasProduct ||= part.type === "product";
  if (part.type === "amount") return addAmount(regimen, part, previous, next);
  if (part.type === "rate") regimen.rate ??= part;
  else if (part.type === "count" || (part.type === "number" && part.value <= maxBareCount))
    return addCount(regimen, part, isBeforeTiming);
  return true;
}

function addCount(regimen: Regimen, part: QuantityPart, isBeforeTiming: boolean): boolean {
  // "100 mg x 3 doses" counts the administrations.
  if (part.unit === "{dose}" && regimen.hasDose) return true;
  if (regimen.count !== undefined) return !regimen.hasTiming;
  if (unitDoseForms.has(part.unit) && part.value > (isBeforeTiming ? maxScheduledCount : maxBareCount))
    regimen.hasBulkCount = true;
  else regimen.count = { ...part, isAside: part.isAside && regimen.hasDose };
  return true;
}

function addAmount(regimen: Regimen, part: QuantityPart, previous: Part | undefined, next: Part | undefined): boolean {
  const { amount } = regimen;
  if (previous?.type === "number" && !regimen.hasDose) {
    // "Two 500 mg tablets" is a count, but "between 20 and 25 mg" has no single dose.
    if (previous.isSpelled && previous.value <= maxBareCount) regimen.count = previous;
    else regimen.hasUnknownDose = true;
  }
  if (amount === undefined || (amount.unit === "mL" && part.unit !== "mL" && !regimen.hasTiming)) {
    // The dose is the volume in "250 mg/5 mL, 10 mL", and the mass in "1 mL (4 mg)".
    regimen.amount = { ...part, isAside: part.isAside && regimen.count !== undefined };
  } else if (regimen.isDaily && regimen.frequency === undefined && next?.type === "frequency") {
    // "3 g a day, as 1 g three times a day"
    regimen.amount = part;
    regimen.isDaily = false;
  } else if (regimen.hasTiming || (previous?.type === "field" && previous.fields.duration)) return false;
  else if (amount.unit === part.unit && amount.value !== part.value) regimen.hasUnknownDose = true;
  return true;
}
