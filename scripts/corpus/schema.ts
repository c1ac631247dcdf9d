import type { Domain } from "../../src/tagger/entity.ts";
import type { MarkupSpan } from "./markup.ts";

export type CorpusLanguage = "fr" | "en";
export type Group = "DISO" | "CHEM" | "PROC" | "PHYS" | "ANAT" | "LIVB" | "DEVI" | "PHEN" | "OBJC" | "GEOG";
export type Flag = "negated" | "hypothetical" | "historical" | "family";
export type RelationType = "finding_site" | "causative_agent" | "treated_by";

export interface Quantity {
  value: number;
  /** A UCUM expression. */
  unit: string;
}

export interface Measurement {
  value?: number | [number, number];
  range?: [number, number];
  unit?: string;
  comparator?: string;
  interpretation?: string;
  span: MarkupSpan;
}

export interface Dosage {
  dose?: Quantity;
  timesPerDay?: number;
  route?: string;
  duration?: Quantity;
  asNeeded?: true;
  span: MarkupSpan;
}

export interface DateMention {
  value?: string;
  span: MarkupSpan;
}

/** A result, a dosage or a date, keyed by the entity field that it fills. */
export type Modifier = { measurement: Measurement } | { dosage: Dosage } | { date: DateMention };

export interface CorpusEntity {
  text: string;
  spans: [MarkupSpan];
  group: Group;
  domain?: Domain;
  concepts: { id: string }[];
  assertion: Record<Flag, boolean>;
  status?: string;
  section?: string;
  measurement?: Measurement;
  dosage?: Dosage;
  date?: DateMention;
}

export interface Annotations {
  sections: { type: string; span: MarkupSpan; heading: MarkupSpan }[];
  /** Sorted by start, outer before inner. */
  entities: CorpusEntity[];
  /** `source` and `target` are indices in `entities`. */
  relations: { type: RelationType; source: number; target: number }[];
  /** Every labelled modifier with the indices of its entities. An entity's own field holds only one of each kind. */
  modifiers: (Modifier & { entities: number[] })[];
}

export interface CorpusDocument extends Annotations {
  id: string;
  lang: CorpusLanguage;
  /** `fictitious`, or the name of a public source. */
  source: string;
  split: "train" | "dev";
  date?: string;
  style?: string;
  text: string;
  /** Line number of the document in its batch file. */
  line: number;
}
