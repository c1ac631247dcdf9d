// The notes of the annotation workspace, as the HTTP API gives them. Every offset is in code points.

import type { Concept, CorrectableField, reviewStates, valueNames } from "../tagger/annotated-record.ts";
import type { Assertion, PartialEntity, Relation } from "../tagger/entity.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import type { Span } from "../text/offsets.ts";

export {
  type Concept,
  type CorrectableField,
  correctableFields,
  flagNames,
  reviewStates as noteStates,
  valueNames,
} from "../tagger/annotated-record.ts";

export type NoteState = (typeof reviewStates)[number];
export type FlagName = keyof Assertion;
/** The fields that an edit sets to a value, or removes with null. */
export type ValueName = (typeof valueNames)[number];

export interface EntityContent extends Omit<PartialEntity, "concepts" | "assertion"> {
  readonly concepts: readonly Concept[];
  readonly assertion: Assertion;
  /** The fields that an annotator set, which the tagger never overwrites. Absent if there are none. */
  readonly corrected?: readonly CorrectableField[];
}

export interface NoteEntity extends EntityContent {
  /** Unique in the note, and unchanged by edits, undo and redo. */
  readonly id: number;
}

/** `source` and `target` are entity ids. A relation that an annotator added has no `score`. */
export interface NoteRelation extends Omit<Relation, "score">, Partial<Pick<Relation, "score">> {
  readonly id: number;
}

export interface NoteSummary {
  readonly id: number;
  readonly projectId: number;
  /** The document id in the imported file. */
  readonly name: string;
  /** Absent until the note is tagged, unless the import gave it. */
  readonly lang?: LanguageCode;
  readonly date?: string;
  readonly state: NoteState;
  /** It increases with every change to the note. */
  readonly revision: number;
  /** False while the note waits for background tagging. */
  readonly isTagged: boolean;
  /** Whether it has an edit, or was imported with annotations. Retagging skips such a note. */
  readonly isEdited: boolean;
  readonly entityCount: number;
  /** From 0 to 1: the mean of 1 - score over the predicted entities. */
  readonly uncertainty: number;
}

export interface NoteHeader extends NoteSummary {
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

export interface Note extends NoteHeader {
  readonly text: string;
  /** Sorted by start, and outer before inner. */
  readonly entities: readonly NoteEntity[];
  readonly relations: readonly NoteRelation[];
}

/** The difference between the revision that a request names and the current one, whichever client made it. */
export interface NoteChanges {
  readonly note: NoteHeader;
  /** The added and changed entities, in full. */
  readonly entities: readonly NoteEntity[];
  readonly removedEntityIds: readonly number[];
  readonly relations: readonly NoteRelation[];
  readonly removedRelationIds: readonly number[];
  /** The entity that the edit, the undo or the redo concerned. */
  readonly entityId?: number;
}

/** An absent field is unchanged. */
export type EntityUpdate = {
  readonly group?: string;
  readonly spans?: readonly Span[];
  /** An empty array unlinks the entity. */
  readonly concepts?: readonly Pick<Concept, "id" | "label">[];
  /** Clearing a flag also clears it on the inner entities. */
  readonly assertion?: { readonly [Flag in FlagName]?: boolean };
} & { readonly [Name in ValueName]?: PartialEntity[Name] | null };

/** One action of an annotator, which one undo reverts. */
export type Edit =
  | { readonly type: "addEntity"; readonly group: string; readonly spans: readonly Span[] }
  | ({ readonly type: "updateEntity"; readonly entityId: number } & EntityUpdate)
  | { readonly type: "removeEntity"; readonly entityId: number }
  | { readonly type: "addRelation"; readonly relation: Pick<Relation, "type" | "source" | "target"> }
  | { readonly type: "removeRelation"; readonly relationId: number }
  | { readonly type: "setLanguage"; readonly lang: LanguageCode }
  | { readonly type: "setState"; readonly state: NoteState };

export const queueOrders = ["uncertainty", "import"] as const;

export interface NoteFilter {
  readonly state?: NoteState;
  readonly lang?: LanguageCode;
}

export interface QueueQuery extends NoteFilter {
  /** Words that the note's name or text must all contain, as prefixes, ignoring case and accents. */
  readonly search?: string;
  /** "uncertainty" lists the least certain notes first. */
  readonly order: (typeof queueOrders)[number];
  readonly offset: number;
  readonly limit: number;
}

export interface QueuePage {
  /** The number of notes that match, on all pages. */
  readonly total: number;
  /** `excerpt` is the start of the text, or the context of a search match. */
  readonly notes: readonly (NoteSummary & { readonly excerpt: string })[];
}
