// The record that `tag` writes, as plain data. The TypeScript types (entity.ts), the OpenAPI schema and the columns of
// tables are derived from it.

import { matchTypes } from "../terminology/match-type.ts";

export type Schema = (
  | { readonly type: "string"; readonly values?: readonly string[] }
  | { readonly type: "boolean"; readonly constant?: true }
  | { readonly type: "probability" | "number" | "index" }
  /** A number, or the two numbers of a blood pressure. */
  | { readonly type: "numberOrPair" }
  /** The lower and the upper bound of a range. */
  | { readonly type: "range" }
  | { readonly type: "span" }
  | { readonly type: "array"; readonly items: Schema; readonly minItems?: number }
  | { readonly type: "object"; readonly fields: FieldSchemas; readonly name?: string }
) & {
  /** Whether the field may be absent from its object. */
  readonly optional?: true;
  /** The field's column in a table of entities, or a column for each number of a pair. Other fields are not in tables. */
  readonly column?: string | readonly [first: string, second: string];
  /** Leaves the field out of tables, though its parts name columns. */
  readonly omitsColumns?: true;
};

type FieldSchemas = Readonly<Record<string, Schema>>;

/** The TypeScript type of the values of the schema `S`. */
export type Infer<S> = S extends { fields: infer F }
  ? InferFields<F>
  : S extends { items: infer Item }
    ? readonly Infer<Item>[]
    : S extends { values: readonly (infer Value)[] } | { constant: infer Value }
      ? Value
      : S extends { type: infer Name extends keyof ScalarTypes }
        ? ScalarTypes[Name]
        : never;

type InferFields<F> = {
  readonly [Name in keyof F as F[Name] extends { optional: true } ? never : Name]: Infer<F[Name]>;
} & {
  readonly [Name in keyof F as F[Name] extends { optional: true } ? Name : never]?: Infer<F[Name]>;
};

interface ScalarTypes {
  string: string;
  boolean: boolean;
  probability: number;
  number: number;
  index: number;
  numberOrPair: number | readonly [systolic: number, diastolic: number];
  range: readonly [low: number, high: number];
  span: readonly [start: number, end: number];
}

export const conceptLinkSchema = {
  type: "object",
  fields: {
    id: { type: "string", column: "concept_ids" },
    label: { type: "string", column: "concept_labels" },
    score: { type: "probability" },
    /** The reason for the match. */
    match: {
      type: "object",
      fields: {
        /**
         * The match type: the largest difference between the mention and the name, `broader` for a more general
         * name, `code` for a literal code, or `meaning` for a link by an encoder.
         */
        kind: { type: "string", values: [...matchTypes, "similar", "broader", "code", "meaning"] },
        /** The name of the concept that matched. */
        name: { type: "string" },
        /** The long form, paraphrase or longer phrase that was matched instead of the mention. */
        via: { type: "string", optional: true },
      },
    },
  },
} as const satisfies Schema;

export const assertionSchema = {
  type: "object",
  name: "Assertion",
  fields: {
    negated: { type: "boolean", column: "negated" },
    hypothetical: { type: "boolean", column: "hypothetical" },
    /** The entity concerns a relative, not the patient. */
    family: { type: "boolean", column: "family" },
    historical: { type: "boolean", column: "historical" },
    /** Set on a hypothetical finding that is probable or suspected, and neither conditional, to be ruled out nor doubtful. */
    suspected: { type: "boolean", constant: true, optional: true },
  },
} as const satisfies Schema;

export const measurementSchema = {
  type: "object",
  name: "Measurement",
  fields: {
    value: { type: "numberOrPair", optional: true, column: ["value", "diastolic_value"] },
    /** Set instead of `value` for a result such as "3 to 8". */
    range: { type: "range", optional: true, column: ["value_low", "value_high"] },
    /** Set instead of `value` and `unit` for a size: "3 x 2 cm", or the "3 cm" of a condition. */
    dimensions: {
      type: "object",
      fields: {
        values: { type: "array", items: { type: "number", column: "dimensions" }, minItems: 1 },
        unit: { type: "string", column: "dimensions_unit" },
      },
      optional: true,
    },
    /** Set instead of `value` for a TNM stage, a titre, a visual acuity, a grade or a multiple of the normal value. */
    text: { type: "string", optional: true, column: "value_text" },
    /** The top of a score's scale: 10 in "6/10". */
    scaleMaximum: { type: "number", optional: true, column: "scale_maximum" },
    /** A UCUM expression. */
    unit: { type: "string", optional: true, column: "unit" },
    comparator: { type: "string", values: ["<", "<=", ">", ">="], optional: true, column: "comparator" },
    /** Set only where the text states it. */
    interpretation: {
      type: "string",
      values: ["positive", "negative", "normal", "high", "low"],
      optional: true,
      column: "interpretation",
    },
    /** The reference range that the text gives. It never sets `interpretation`. */
    referenceRange: {
      type: "object",
      fields: {
        low: { type: "number", optional: true, column: "reference_low" },
        high: { type: "number", optional: true, column: "reference_high" },
      },
      optional: true,
    },
    span: { type: "span" },
  },
} as const satisfies Schema;

export const dosageSchema = {
  type: "object",
  name: "Dosage",
  fields: {
    /** Per administration, with a UCUM unit. */
    dose: {
      type: "object",
      fields: { value: { type: "number", column: "dose" }, unit: { type: "string", column: "dose_unit" } },
      optional: true,
    },
    /** Set instead of `dose` for "15 to 30 mg". */
    doseRange: {
      type: "object",
      fields: {
        range: { type: "range", column: ["dose_low", "dose_high"] },
        unit: { type: "string", column: "dose_range_unit" },
      },
      optional: true,
    },
    /** Set instead of `dose` for a day's total that is divided unequally, or in a way that the text does not give. */
    dailyDose: {
      type: "object",
      fields: { value: { type: "number", column: "daily_dose" }, unit: { type: "string", column: "daily_dose_unit" } },
      optional: true,
    },
    /** Set instead of `dose` for a continuous flow: "2 mg/h". */
    rate: {
      type: "object",
      fields: { value: { type: "number", column: "rate" }, unit: { type: "string", column: "rate_unit" } },
      optional: true,
    },
    doseLevel: { type: "string", values: ["low", "high"], optional: true, column: "dose_level" },
    timesPerDay: { type: "number", optional: true, column: "times_per_day" },
    /** Set instead of `timesPerDay` for any other period: "twice a week" is 2 `times` in a `period` of 1 "wk". */
    frequency: {
      type: "object",
      fields: {
        times: { type: "number", column: "frequency_times" },
        period: { type: "number", column: "frequency_period" },
        unit: { type: "string", column: "frequency_unit" },
      },
      optional: true,
    },
    route: {
      type: "string",
      values: ["oral", "intravenous", "subcutaneous", "intramuscular", "inhaled", "topical", "other"],
      optional: true,
      column: "route",
    },
    duration: {
      type: "object",
      fields: { value: { type: "number", column: "duration" }, unit: { type: "string", column: "duration_unit" } },
      optional: true,
    },
    cycleCount: { type: "number", optional: true, column: "cycle_count" },
    asNeeded: { type: "boolean", constant: true, optional: true, column: "as_needed" },
    span: { type: "span" },
  },
} as const satisfies Schema;

export const entityDateSchema = {
  type: "object",
  name: "EntityDate",
  fields: {
    /** ISO 8601, at the text's precision. Absent if the date is ambiguous, or relative in a note without a date. */
    value: { type: "string", optional: true, column: "date" },
    /** Set if the date starts a period ("since 2019") or ends one ("until Friday"). */
    boundary: { type: "string", values: ["start", "end"], optional: true, column: "date_boundary" },
    span: { type: "span" },
  },
} as const satisfies Schema;

const { span: spanSchema, ...resultFields } = measurementSchema.fields;

const datedMeasurementSchema = {
  type: "object",
  name: "DatedMeasurement",
  fields: { ...resultFields, date: { ...entityDateSchema, optional: true }, span: spanSchema },
} as const satisfies Schema;

export const statuses = ["started", "stopped", "changed", "allergy", "contraindicated", "resolved"] as const;

export const sectionTypes = [
  "reason",
  "hpi",
  "history",
  "family",
  "social",
  "allergies",
  "medications",
  "ros",
  "exam",
  "results",
  "procedure",
  "course",
  "assessment",
  "plan",
  "other",
] as const;

export const sectionSchema = {
  type: "object",
  name: "Section",
  fields: {
    type: { type: "string", values: sectionTypes },
    /** It includes the heading. */
    span: { type: "span" },
  },
} as const satisfies Schema;

export const relationTypes = ["finding_site", "causative_agent", "treated_by"] as const;

export const relationSchema = {
  type: "object",
  name: "Relation",
  fields: {
    type: { type: "string", values: relationTypes },
    /** The index of a condition in the record's `entities`. */
    source: { type: "index" },
    /** The index of its site, cause or treatment. */
    target: { type: "index" },
    /** The probability that the text states the relation. */
    score: { type: "probability" },
  },
} as const satisfies Schema;

/** The fields that components assign to an existing entity, in output order. Each is absent if its component did not run. */
export const attributeSchemas = {
  /** In descending order of score. Empty if no link reaches the linker's threshold. */
  concepts: { type: "array", items: conceptLinkSchema, optional: true },
  assertion: { ...assertionSchema, optional: true },
  /** The OMOP domain. Absent if none applies, as for an organ or a person. */
  domain: {
    type: "string",
    values: ["condition", "drug", "procedure", "measurement"],
    optional: true,
    column: "domain",
  },
  /** The type of the section that contains the entity. */
  section: { type: "string", values: sectionTypes, optional: true, column: "section" },
  /** `resolved` applies to a condition, and the other values to a drug. */
  status: { type: "string", values: statuses, optional: true, column: "status" },
  measurement: { ...measurementSchema, optional: true },
  /** The entity's results after the first, in text order, such as the other columns of a table. */
  otherMeasurements: { type: "array", items: datedMeasurementSchema, minItems: 1, optional: true, omitsColumns: true },
  dosage: { ...dosageSchema, optional: true },
  date: { ...entityDateSchema, optional: true },
} as const satisfies FieldSchemas;

export type AttributeName = keyof typeof attributeSchemas;
export const attributeNames = Object.keys(attributeSchemas) as readonly AttributeName[];

export const entitySchema = {
  type: "object",
  fields: {
    group: { type: "string", column: "group" },
    /** The text of the spans, joined by one space. */
    text: { type: "string", column: "text" },
    /** More than one if the entity is discontinuous. */
    spans: { type: "array", items: { type: "span" }, minItems: 1 },
    /** The probability that the spans and the group are both correct. Absent if the entity comes from the input. */
    score: { type: "probability", optional: true, column: "score" },
    ...attributeSchemas,
  },
} as const satisfies Schema;

export const recordSchema = {
  type: "object",
  name: "TaggedDocument",
  fields: {
    id: { type: "string" },
    lang: { type: "string", values: ["fr", "en"] },
    /** In text order. Absent if its component did not run, as is `relations`. */
    sections: { type: "array", items: sectionSchema, optional: true },
    entities: { type: "array", items: entitySchema },
    relations: { type: "array", items: relationSchema, optional: true },
  },
} as const satisfies Schema;
