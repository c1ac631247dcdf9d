/** The order of the day and the month in a numeric date such as 03/04/2026. */
export type DateOrder = "dayFirst" | "monthFirst";

const minYear = 1900;
const maxYear = 2099;
const millisecondsPerDay = 86_400_000;

/** Returns the date in ISO 8601, at the precision of the given fields, or undefined if it does not exist. */
export function formatIsoDate(year: number, month?: number, day?: number): string | undefined {
  if (!(year >= minYear && year <= maxYear)) return undefined;
  if (month === undefined) return String(year);
  if (!(month >= 1 && month <= 12)) return undefined;
  const yearMonth = `${year}-${String(month).padStart(2, "0")}`;
  if (day === undefined) return yearMonth;
  const dayCount = new Date(Date.UTC(year, month, 0)).getUTCDate();
  return day >= 1 && day <= dayCount ? `${yearMonth}-${String(day).padStart(2, "0")}` : undefined;
}

/** Returns the UTC day of `date` as YYYY-MM-DD, or undefined if it is invalid or out of range. */
export function formatDay(date: Date): string | undefined {
  return formatIsoDate(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
}

export function addDays(date: Date, dayCount: number): Date {
  return new Date(date.getTime() + dayCount * millisecondsPerDay);
}

/** Returns the order of a numeric date that starts with `first` and `second`, if exactly one of them can be a month. */
export function inferDateOrder(first: number, second: number): DateOrder | undefined {
  if (first > 12 === second > 12) return undefined;
  return first > 12 ? "dayFirst" : "monthFirst";
}

/** Returns the year that ends in `twoDigits`, among the 100 years up to `lastYear`. */
export function expandYear(twoDigits: number, lastYear: number): number {
  return lastYear - ((lastYear - twoDigits) % 100);
}
