import type { LanguageCode } from "../text/languages/language.ts";
import type { Span } from "../text/offsets.ts";
import type { FactType } from "./facts/tasks.ts";
import type {
  assertionSchema,
  conceptLinkSchema,
  entitySchema,
  Infer,
  recordSchema,
  relationSchema,
  sectionSchema,
} from "./schema.ts";

/** A text and the id that identifies it in the output. */
export interface TextDocument {
  readonly id: string;
  readonly text: string;
}

/** The input of `Tagger.tag`. */
export interface InputDocument extends TextDocument {
  /** The note's date, such as YYYY-MM-DD, against which relative dates are resolved. It is ignored if invalid or ambiguous. */
  readonly date?: string;
  /** Required if `ner` is disabled, and otherwise ignored. */
  readonly entities?: readonly Pick<Entity, "group" | "spans">[];
}

/** An entity as annotated in a corpus. */
export interface EntityAnnotation {
  readonly group: string;
  /** More than one if the entity is discontinuous. */
  readonly spans: readonly Span[];
  readonly conceptIds?: readonly string[];
  /** For each of `conceptIds`, if the format has labels. */
  readonly conceptLabels?: readonly string[];
  /** The assertion flags that are set. It is undefined if the entity's assertion is not annotated. */
  readonly flags?: readonly Exclude<keyof Assertion, "suspected">[];
  /** Set in a download of the annotation workspace. `corrected` names the fields that an annotator set. */
  readonly review?: {
    readonly assertion?: Assertion;
    readonly concepts: readonly Pick<ConceptLink, "id" | "label">[];
    readonly corrected?: readonly string[];
  };
}

/** A status, an attachment or a relation, as annotated in a corpus. */
export interface FactAnnotation {
  readonly type: FactType;
  /** The extent of the entity's annotation. */
  readonly entity: Span;
  /** The extent of the result, the dosage, the date or the related entity. A status has none. */
  readonly target?: Span;
}

export interface AnnotatedDocument extends Omit<InputDocument, "entities"> {
  readonly annotations: readonly EntityAnnotation[];
  readonly facts?: readonly FactAnnotation[];
  /** Set in a download of the annotation workspace, as is `reviewState`. */
  readonly lang?: LanguageCode;
  readonly reviewState?: "todo" | "reviewed";
  /** Spans that may or may not be entities. Training uses them as neither positive nor negative examples. */
  readonly unlabelled?: readonly Span[];
}

/** A concept that an entity is linked to, with its score and the name that matched. */
export type ConceptLink = Infer<typeof conceptLinkSchema>;
/** Whether an entity is negated, hypothetical, historical or about a family member. */
export type Assertion = Infer<typeof assertionSchema>;

/** An entity of a pipeline in which components may be disabled. It lacks their fields. */
export type PartialEntity = Infer<typeof entitySchema>;
/** The OMOP domain of an entity, which distinguishes a drug from a measured substance and a procedure from a lab test. */
export type Domain = NonNullable<PartialEntity["domain"]>;
/** The result of a test, a vital sign or a score. */
export type Measurement = NonNullable<PartialEntity["measurement"]>;
/** A drug's dose, frequency, route and duration. */
export type Dosage = NonNullable<PartialEntity["dosage"]>;
/** The date that the text gives an entity. */
export type EntityDate = NonNullable<PartialEntity["date"]>;
/** What the text states about the course of a drug or a condition. */
export type Status = NonNullable<PartialEntity["status"]>;
/** A part of a note that starts with a heading. */
export type Section = Infer<typeof sectionSchema>;
/** A link from a condition to its site, cause or treatment. */
export type Relation = Infer<typeof relationSchema>;
/** An entity of the default pipeline. */
export type Entity = PartialEntity & Required<Pick<PartialEntity, "score" | "concepts" | "assertion">>;

/** The result of tagging one document: its id, language, sections, entities and relations. */
export interface TaggedDocument<E extends PartialEntity = Entity> extends Omit<Infer<typeof recordSchema>, "entities"> {
  /** Sorted by start, and outer before inner. Entities from the input record retain their input order. */
  readonly entities: readonly E[];
}

/** The tokens `[from, to)`, which the model predicts to be an entity. */
export interface PredictedMention {
  readonly from: number;
  readonly to: number;
  readonly group: string;
  readonly score: number;
}
