import type { MarkupSpan } from "./markup.ts";
import type { DateMention, Dosage, Measurement, Quantity } from "./schema.ts";
import { normalizeUnit } from "./units.ts";

/** An invalid label. The caller adds the file and the line. */
export class LabelError extends Error {}

const interpretations = new Map(
  Object.entries({ pos: "positive", neg: "negative", normal: "normal", high: "high", low: "low" }),
);
const routes = new Map(
  Object.entries({
    po: "oral",
    iv: "intravenous",
    sc: "subcutaneous",
    im: "intramuscular",
    inh: "inhaled",
    top: "topical",
    other: "other",
  }),
);

function parseUnit(unit: string): string {
  const normalized = normalizeUnit(unit);
  if (!normalized) throw new LabelError(`Unknown or ambiguous unit "${unit}". State a unit of the guideline, or "-".`);
  return normalized;
}

/** Parses `12`, `<0.5`, `120/80` or `3..8`; returns undefined for any other token. */
function parseNumber(token: string): Partial<Measurement> | undefined {
  const match = /^([<>]=?)?(-?\d+(?:\.\d+)?)(?:(\/|\.\.)(\d+(?:\.\d+)?))?$/.exec(token);
  if (!match) return undefined;
  const [, comparator, first, separator, second] = match;
  const pair: [number, number] = [Number(first), Number(second)];
  if (separator === "..") return { range: pair };
  if (separator && pair[0] <= pair[1])
    throw new LabelError(`"${token}" is not a blood pressure. Label a score's numerator alone, and a titre with "-".`);
  return { value: separator ? pair : pair[0], ...(comparator && { comparator }) };
}

/** Reads a result whose `text` is a number and an optional unit. `statedUnit` overrides the unit of the text. */
function inferResult(text: string, statedUnit: string | undefined): Partial<Measurement> {
  const normalized = text.replace("≤", "<=").replace("≥", ">=");
  const [, comparator = "", digits = "", unit] = /^([<>]=?)?\s*(-?[\d.,]+(?:\/\d+)?)\s*(.*)$/s.exec(normalized) ?? [];
  const mayHaveThousandsSeparator = /^[1-9]\d*[.,]\d{3}/.test(digits) || /^[-–\d]/.test(unit ?? "");
  const number = mayHaveThousandsSeparator ? undefined : parseNumber(comparator + digits.replace(",", "."));
  if (!number) throw new LabelError('The result is not a plain number. State its value and unit, or "-".');
  return { ...number, ...(unit && !statedUnit && { unit: parseUnit(unit) }) };
}

export function parseMeasurement(tokens: string[], text: string, span: MarkupSpan): Measurement {
  const measurement: Measurement = { span };
  for (const token of tokens.filter((token) => token !== "-")) {
    const interpretation = interpretations.get(token);
    Object.assign(
      measurement,
      interpretation ? { interpretation } : (parseNumber(token) ?? { unit: parseUnit(token) }),
    );
  }
  const isQualitative = measurement.interpretation && !/\d/.test(text);
  if (tokens.includes("-") || isQualitative || "value" in measurement || "range" in measurement) return measurement;
  return { ...inferResult(text, measurement.unit), ...measurement };
}

function parseQuantity(token: string): Quantity {
  const match = /^(\d+(?:\.\d+)?)([^\d.,].*)$/.exec(token);
  if (!match) throw new LabelError(`Unknown dosage attribute "${token}".`);
  return { value: Number(match[1]), unit: parseUnit(match[2]) };
}

export function parseDosage(tokens: string[], span: MarkupSpan): Dosage {
  const dosage: Dosage = { span };
  for (const token of tokens) {
    if (routes.has(token)) dosage.route = routes.get(token);
    else if (token === "prn") dosage.asNeeded = true;
    else if (/^x[1-9]\d*$/.test(token)) dosage.timesPerDay = Number(token.slice(1));
    else if (/^~[\d.]+(min|h|d|wk|mo|a)$/.test(token)) dosage.duration = parseQuantity(token.slice(1));
    else if (dosage.dose || /\d(h|d|wk|mo)$/.test(token))
      throw new LabelError(`Unexpected "${token}": a dosage has one dose, and a duration starts with "~".`);
    else dosage.dose = parseQuantity(token);
  }
  return dosage;
}

/** Whether `value` is an existing ISO 8601 year, month or day. */
export function isIsoDate(value: string): boolean {
  return /^\d{4}(-\d\d){0,2}$/.test(value) && (new Date(value).toJSON() ?? "").startsWith(value);
}

export function parseDate(tokens: string[], span: MarkupSpan): DateMention {
  if (tokens.length === 0) return { span };
  const value = tokens.join(" ");
  if (!isIsoDate(value)) throw new LabelError(`Invalid date "${value}". Expected YYYY, YYYY-MM or YYYY-MM-DD.`);
  return { value, span };
}
