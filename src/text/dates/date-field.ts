import { languages } from "../languages/all.ts";
import { foldLexeme } from "../quantities/lexemes.ts";
import { addDays, type DateOrder, expandYear, formatDay, formatIsoDate, inferDateOrder } from "./calendar.ts";

/** A field's date as YYYY-MM-DD, under each order. They differ only for a numeric date such as 03/04/2026. */
export type DateReadings = Readonly<Record<DateOrder, string>> & {
  /** The order that the field proves, as 14/03/2026 does. */
  readonly order?: DateOrder;
};

const maxFieldLength = 64;
/** As in POSIX `strptime`. */
const lastTwoDigitYear = 2068;
/** The day numbers of a spreadsheet from 1982 to 2064, and the day number of 1970-01-01. */
const [minSerial, maxSerial, unixEpochSerial] = [30_000, 60_000, 25_569];

/** A time may follow the date. Its zone is ignored, since a note's "yesterday" is in local time. */
const end = String.raw`(?:$|[t\s,:_])`;
const isoPattern = new RegExp(String.raw`^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:${end}|[z+-])`);
const compactPattern = /^(\d{4})(\d\d)(\d\d)(?:[t ]?\d{4}(?:\d\d)?(?:[.z+-].*)?|\.0)?$/;
const numericPattern = new RegExp(String.raw`^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)${end}`);
const dayMonthPattern = new RegExp(
  String.raw`^(?:[a-z]+[., ]+)?(?<day>\d\d?)(?:er|st|nd|rd|th)?[-/ ]?(?<month>[a-z]+)[-/., ]*(?<year>\d{4}|\d\d)${end}`,
);
const monthDayPattern = new RegExp(
  String.raw`^(?:[a-z]+[., ]+)?(?<month>[a-z]+)[-. ]+(?<day>\d\d?)(?:st|nd|rd|th)?[-, ]+(?<year>\d{4})${end}`,
);

/** Built on first use, since most date fields are numeric. */
let monthByName: ReadonlyMap<string, number> | undefined;

/** Parses a date as databases, spreadsheets and data frames export it. Returns undefined if `field` is not one. */
export function parseDateField(field: string): DateReadings | undefined {
  if (field.length > maxFieldLength) return undefined;
  const text = foldLexeme(field.trim());
  const numeric = numericPattern.exec(text);
  if (numeric === null) return createReadings(parseUnambiguousDate(text));
  const [first, second, year] = [Number(numeric[1]), Number(numeric[3]), parseYear(numeric[4])];
  const [dayFirst, monthFirst] = [formatIsoDate(year, second, first), formatIsoDate(year, first, second)];
  // No locale writes the month first with points.
  if (dayFirst !== undefined && monthFirst !== undefined && numeric[2] !== ".") return { dayFirst, monthFirst };
  return createReadings(dayFirst ?? monthFirst, inferDateOrder(first, second));
}

/** Returns the date of `readings` under `order`. Without an order, it is undefined if the readings differ. */
export function selectReading(readings: DateReadings | undefined, order?: DateOrder): string | undefined {
  if (order !== undefined) return readings?.[order];
  return readings?.dayFirst === readings?.monthFirst ? readings?.dayFirst : undefined;
}

function createReadings(date: string | undefined, order?: DateOrder): DateReadings | undefined {
  return date === undefined ? undefined : { dayFirst: date, monthFirst: date, order };
}

function parseUnambiguousDate(text: string): string | undefined {
  const iso = isoPattern.exec(text);
  if (iso !== null) return formatIsoDate(Number(iso[1]), Number(iso[3]), Number(iso[4]));
  const compact = compactPattern.exec(text);
  if (compact !== null) return formatIsoDate(Number(compact[1]), Number(compact[2]), Number(compact[3]));
  const named = (monthDayPattern.exec(text) ?? dayMonthPattern.exec(text))?.groups;
  if (named !== undefined) return formatIsoDate(parseYear(named.year), parseMonthName(named.month), Number(named.day));
  // pandas writes a date to JSON as milliseconds since 1970.
  if (/^\d{13}$/.test(text)) return formatDay(new Date(Number(text)));
  const serial = Number(/^(\d{5})(?:[.,]\d+)?$/.exec(text)?.[1]);
  return serial >= minSerial && serial <= maxSerial
    ? formatDay(addDays(new Date(0), serial - unixEpochSerial))
    : undefined;
}

/** Returns 0 if `foldedName` is not a month's. */
function parseMonthName(foldedName: string): number {
  monthByName ??= new Map(
    languages.flatMap(({ dates }) =>
      dates.months.flatMap((names, index) => names.split("|").map((name) => [foldLexeme(name), index + 1] as const)),
    ),
  );
  return monthByName.get(foldedName) ?? 0;
}

function parseYear(digits: string): number {
  return digits.length === 2 ? expandYear(Number(digits), lastTwoDigitYear) : Number(digits);
}
