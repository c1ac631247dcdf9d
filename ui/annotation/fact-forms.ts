// The forms that edit an entity's facts. Their field types come from the record's schema.

import type { EntityUpdate, NoteEntity } from "../../src/annotation/note.ts";
import { attributeSchemas, type Schema } from "../../src/tagger/schema.ts";
import type { Span } from "../../src/text/offsets.ts";
import type { FactKind } from "./labels.ts";

type FactValue = Readonly<Record<string, unknown>>;
/** A label and an example for each field, by its dotted path. */
type FieldLabels = Readonly<Record<string, readonly [label: string, example?: string]>>;

export interface FactForm {
  readonly name: string;
  readonly schema: Schema;
  readonly mainFields: FieldLabels;
  /** They are collapsed unless one has a value. */
  readonly otherFields?: FieldLabels;
  /** Sets of top-level fields, of each of which at most one may have a value. */
  readonly alternatives?: readonly (readonly string[])[];
  readonly getValue: (entity: NoteEntity) => FactValue | undefined;
  /** Returns the update that sets the fact to `value`, or removes it. */
  readonly createUpdate: (entity: NoteEntity, value: FactValue | null) => EntityUpdate;
}

const { status, domain, measurement, otherMeasurements, dosage, date } = attributeSchemas;

const statusForm: FactForm = {
  name: "Status",
  schema: { type: "object", fields: { status, domain } },
  mainFields: { status: ["Status"], domain: ["OMOP domain"] },
  getValue: ({ status, domain }) => ({ status, domain }),
  createUpdate: (entity, value) =>
    ({
      status: value?.status ?? null,
      ...(value !== null && value.domain !== entity.domain && { domain: value.domain ?? null }),
    }) as EntityUpdate,
};

const dosageForm: FactForm = {
  name: "Dose",
  schema: dosage,
  mainFields: {
    "dose.value": ["Dose", "20"],
    "dose.unit": ["Dose unit", "mg"],
    timesPerDay: ["Times per day", "2"],
    route: ["Route"],
    "duration.value": ["Duration", "7"],
    "duration.unit": ["Duration unit", "d"],
    asNeeded: ["As needed"],
  },
  otherFields: {
    "doseRange.range": ["Dose range", "15-30"],
    "doseRange.unit": ["Range unit", "mg"],
    "dailyDose.value": ["Daily dose", "3"],
    "dailyDose.unit": ["Daily unit", "g"],
    "rate.value": ["Rate", "2"],
    "rate.unit": ["Rate unit", "mg/h"],
    doseLevel: ["Level"],
    cycleCount: ["Cycles", "6"],
    "frequency.times": ["Times per period", "2"],
    "frequency.period": ["Period", "1"],
    "frequency.unit": ["Period unit", "wk"],
  },
  alternatives: [
    ["dose", "doseRange", "dailyDose", "rate"],
    ["timesPerDay", "frequency"],
  ],
  getValue: (entity) => entity.dosage,
  createUpdate: (_, value) => ({ dosage: value }) as EntityUpdate,
};

const dateExample = "2026-03-14";

const dateForm: FactForm = {
  name: "Date",
  schema: date,
  mainFields: { value: ["Date", dateExample], boundary: ["Boundary of a period"] },
  getValue: (entity) => entity.date,
  createUpdate: (_, value) => ({ date: value }) as EntityUpdate,
};

/** The measurement at `index` 0 is the entity's `measurement`, and the later ones are its `otherMeasurements`. */
function createMeasurementForm(index: number): FactForm {
  return {
    name: "Value",
    schema: index === 0 ? measurement : otherMeasurements.items,
    mainFields: {
      value: ["Value", "10.2 or 150/90"],
      unit: ["Unit", "g/dL"],
      comparator: ["Comparator"],
      interpretation: ["Interpretation"],
      ...(index > 0 && { "date.value": ["Date", dateExample], "date.boundary": ["Boundary of a period"] }),
    },
    otherFields: {
      range: ["Range", "3-8"],
      text: ["Text", "T2N0M0"],
      "dimensions.values": ["Size", "3 x 2"],
      "dimensions.unit": ["Size unit", "cm"],
      "referenceRange.low": ["Reference low", "12"],
      "referenceRange.high": ["Reference high", "16"],
      scaleMaximum: ["Top of the scale", "10"],
    },
    alternatives: [["value", "range", "dimensions", "text"]],
    getValue: (entity) => (index === 0 ? entity.measurement : entity.otherMeasurements?.[index - 1]),
    createUpdate: (entity, value) => {
      if (index === 0) return { measurement: value } as EntityUpdate;
      const results = [...(entity.otherMeasurements ?? []), undefined]
        .toSpliced(index - 1, 1, value as never)
        .filter(Boolean);
      return { otherMeasurements: results.length > 0 ? results : null } as EntityUpdate;
    },
  };
}

export function getFactForm(kind: FactKind, index: number): FactForm {
  return kind === "measurement"
    ? createMeasurementForm(index)
    : { status: statusForm, dosage: dosageForm, date: dateForm }[kind];
}

export function getFieldSchema({ schema }: FactForm, path: string): Schema {
  return path.split(".").reduce((parent, name) => (parent.type === "object" ? parent.fields[name] : parent), schema);
}

const separatorByType: Partial<Record<Schema["type"], string>> = { numberOrPair: "/", range: "-", array: " x " };

export function formatField(form: FactForm, value: FactValue | undefined, path: string): string {
  const fieldValue = path
    .split(".")
    .reduce<unknown>((parent, name) => (parent as FactValue | undefined)?.[name], value);
  return Array.isArray(fieldValue)
    ? fieldValue.join(separatorByType[getFieldSchema(form, path).type])
    : `${fieldValue ?? ""}`;
}

interface FormInput {
  readonly getText: (path: string) => string;
  readonly previousValue: FactValue | undefined;
  /** The span of a fact that has none yet. */
  readonly defaultSpan: Span;
}

/** Returns null if every field is empty. Throws an error that names the field if one is invalid. */
export function parseFact(form: FactForm, { getText, previousValue, defaultSpan }: FormInput): FactValue | null {
  const labels: FieldLabels = { ...form.mainFields, ...form.otherFields };
  const getLabel = (name: string): string =>
    Object.entries(labels).find(([path]) => `${path}.`.startsWith(`${name}.`))?.[1][0] ?? name;
  const parseObject = (
    schema: Schema & { type: "object" },
    prefix: string,
    previous?: FactValue,
  ): FactValue | undefined => {
    const { span, ...fields } = schema.fields;
    const entries = Object.entries(fields).map(([name, field]): [string, unknown] => [
      name,
      field.type === "object"
        ? parseObject(field, `${prefix}${name}.`, previous?.[name] as FactValue | undefined)
        : parseField(field, getText(prefix + name).trim(), labels[prefix + name]),
    ]);
    const setEntries = entries.filter(([, value]) => value !== undefined);
    if (setEntries.length === 0) return undefined;
    const missingName = entries.find(([name, value]) => value === undefined && !fields[name].optional)?.[0];
    if (missingName !== undefined) throw new Error(`“${getLabel(prefix + missingName)}” is required.`);
    return { ...Object.fromEntries(setEntries), ...(span && { span: previous?.span ?? defaultSpan }) };
  };
  const value = parseObject(form.schema as Schema & { type: "object" }, "", previousValue);
  for (const names of form.alternatives ?? []) {
    const [first, second] = names.filter((name) => value?.[name] !== undefined).map(getLabel);
    if (second !== undefined) throw new Error(`Give either “${first}” or “${second}”, not both.`);
  }
  return value ?? null;
}

function parseField(schema: Schema, text: string, [label, example]: FieldLabels[string]): unknown {
  if (text === "") return undefined;
  if (schema.type === "boolean") return true;
  const value = schema.type === "string" ? text : parseNumbers(schema, text);
  if (value === undefined || (example === dateExample && !isIsoDate(text)))
    throw new Error(`“${label}” is invalid. Write it like ${example}.`);
  return value;
}

/** A decimal comma is accepted, except before exactly three digits, where it may separate thousands. */
function parseNumbers({ type }: Schema, text: string): number | number[] | undefined {
  const parts = text.split(type === "range" ? /(?<=\d)\s*[-–]\s*/ : type === "array" ? /\s*[x×]\s*/i : /\s*\/\s*/);
  if (!parts.every((part) => /^-?(?:\d*[.,])?\d+(?:e-?\d+)?$/.test(part) && !/[1-9]\d*,\d{3}$/.test(part)))
    return undefined;
  const numbers = parts.map((part) => Number(part.replace(",", ".")));
  if (type === "array") return numbers;
  if (numbers.length === 1) return type === "range" ? undefined : numbers[0];
  return numbers.length === 2 && (type === "numberOrPair" || (type === "range" && numbers[0] <= numbers[1]))
    ? numbers
    : undefined;
}

/** Whether `text` is a valid year, month or day in ISO 8601. */
function isIsoDate(text: string): boolean {
  return /^\d{4}(?:-\d\d){0,2}$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}
