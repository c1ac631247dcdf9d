import type { LanguageCode } from "../text/languages/language.ts";
import type { EntityContent, NoteRelation, NoteState } from "./note.ts";

/** An entity's text is derived from its spans. */
export type StoredEntity = Omit<EntityContent, "text">;
export type StoredRelation = Omit<NoteRelation, "id">;

/** The new content of the item with an id. Null removes it. */
export type ItemWrite<Content> = readonly [id: number, content: Content | null];

/** A change to one note. */
export interface NoteDelta {
  readonly lang?: LanguageCode;
  readonly state?: NoteState;
  readonly entities?: readonly ItemWrite<StoredEntity>[];
  readonly relations?: readonly ItemWrite<StoredRelation>[];
}

/** An undoable change. `entityId` is the entity that it concerns. */
export interface EditDelta extends NoteDelta {
  readonly entityId?: number;
}

export function isEmptyDelta({ lang, state, entities = [], relations = [] }: NoteDelta): boolean {
  return lang === undefined && state === undefined && entities.length + relations.length === 0;
}

/** Whether two values are stored as equal JSON, regardless of the order of fields. */
export function isSameContent(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => isSameContent(a[key as keyof object], b[key as keyof object]));
}
