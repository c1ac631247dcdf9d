import type { Dosage } from "../../entity.ts";
import type { FrequencyPart } from "./frequencies.ts";
import type { QuantityPart } from "./parts.ts";

export type DosageFields = { -readonly [Name in keyof Omit<Dosage, "span">]: Dosage[Name] };

/** The forms whose strength is stated for one item, so that two of them are twice the strength. */
export const unitDoseForms: ReadonlySet<string> = new Set(["{tbl}", "{capsule}", "{sachet}", "{suppository}", ""]);

export type Frequency = FrequencyPart & { type: "frequency" };

/** What one prescription states of its dose and its timing. */
export class Regimen {
  amount: QuantityPart | undefined = undefined;
  count: QuantityPart | undefined = undefined;
  rate: QuantityPart | undefined = undefined;

  /** Whether the administrations differ, or the text contradicts itself. */
  hasUnknownDose = false;
  /** Whether the dose is a day's total. */
  isDaily = false;
  frequency: Frequency | undefined = undefined;
  dividedCount: number | undefined = undefined;
  readonly timesOfDay = new Set<string>();
  weekdayCount = 0;
  isWeekly = false;
  /** Whether it has a count that may be a package or an overdose. Only another count then gives a dose. */
  hasBulkCount = false;
  isContinuous = false;
  /** Whether it has "2 x 500 mg", in which 2 is either a count or a frequency. */
  hasProduct = false;

  get hasDose(): boolean {
    return (this.amount ?? this.count ?? this.rate) !== undefined;
  }

  get hasTiming(): boolean {
    return this.isDaily || this.frequency !== undefined || this.timesOfDay.size + this.weekdayCount > 0;
  }
}

/** Returns the quantity that the text states for one administration, or for one day if `isDaily`. */
function getStatedDose({ amount, count }: Regimen): Pick<QuantityPart, "value" | "upperValue" | "unit"> | undefined {
  if (count === undefined) return amount;
  const isStrength = amount !== undefined && amount.upperValue === undefined && !amount.unit.includes("/");
  if (amount !== undefined && count.value === 1 && count.upperValue === undefined && count.unit !== "[drp]")
    return amount;
  // "1 g (2 tablets)" may give the strength or the total, and the count is right in both cases.
  const isRestated = amount?.isAside || count.isAside;
  if (!isStrength || isRestated || !unitDoseForms.has(count.unit) || amount.unit === "mL")
    return count.unit === "" ? undefined : count;
  const upperValue = count.upperValue && roundDose(count.upperValue * amount.value);
  return { value: roundDose(count.value * amount.value), upperValue, unit: amount.unit };
}

export function getDoseFields(regimen: Regimen): DosageFields {
  const { rate, dividedCount } = regimen;
  const fields: DosageFields =
    rate === undefined || rate.upperValue !== undefined ? {} : { rate: { value: rate.value, unit: rate.unit } };
  const isUnknown = regimen.hasUnknownDose || (regimen.hasBulkCount && regimen.count === undefined);
  const stated = isUnknown ? undefined : getStatedDose(regimen);
  if (stated === undefined) return fields;
  const { value, upperValue, unit } = stated;
  const isDivided = dividedCount !== undefined || (regimen.isDaily && countDailyTimes(regimen) !== 1);
  if (upperValue !== undefined)
    return isDivided ? fields : { doseRange: { range: [value, upperValue], unit }, ...fields };
  if (!isDivided) return { dose: { value, unit }, ...fields };
  const times = dividedCount === undefined ? Number.NaN : dividedCount || countDailyTimes(regimen);
  if (times > 0) return { dose: { value: roundDose(value / times), unit }, ...fields };
  // "1 g/day, morning and evening" may mean 1 g each time, so only a count or "divided" gives a total.
  const isTotal = regimen.isDaily && (dividedCount !== undefined || !regimen.frequency) && regimen.timesOfDay.size < 2;
  return isTotal ? { dailyDose: { value, unit }, ...fields } : fields;
}

/** Returns NaN if the number is unknown, or the drug is not taken every day. */
function countDailyTimes(regimen: Regimen): number {
  const { frequency, dividedCount, timesOfDay, count } = regimen;
  if (regimen.weekdayCount > Number(regimen.isDaily) || (regimen.isContinuous && regimen.isDaily)) return Number.NaN;
  if (frequency !== undefined) return frequency.unit === "d" && frequency.period === 1 ? frequency.times : Number.NaN;
  if (dividedCount !== undefined) return regimen.isDaily ? dividedCount : Number.NaN;
  if (timesOfDay.size > 0) return timesOfDay.size;
  // "3 tablets a day" are seldom taken together.
  const isOnce = count === undefined ? !regimen.hasProduct : (count.upperValue ?? count.value) <= 2;
  return regimen.isDaily && isOnce ? 1 : Number.NaN;
}

export function getFrequencyFields(regimen: Regimen): DosageFields {
  const { frequency, weekdayCount } = regimen;
  const timesPerDay = countDailyTimes(regimen);
  if (timesPerDay > 0) return { timesPerDay };
  if (frequency !== undefined && (frequency.unit !== "d" || frequency.period !== 1)) {
    const { times, period, unit } = frequency;
    return times > 0 && period > 0 ? { frequency: { times, period, unit } } : {};
  }
  // One weekday alone is more often a date.
  return (weekdayCount > 1 || (regimen.isWeekly && !regimen.isDaily)) && frequency === undefined
    ? { frequency: { times: weekdayCount, period: 1, unit: "wk" } }
    : {};
}

/** Removes the binary rounding error of a product or a quotient. */
function roundDose(value: number): number {
  return Number(value.toPrecision(6));
}
