import type { ErrorRecord } from "../../core/error.ts";
import type { Utf8BlockWriter } from "../../io/utf8.ts";
import { getSpanExtent, type Span } from "../../text/offsets.ts";
import type { Assertion, Entity, PartialEntity, TaggedDocument } from "../entity.ts";
import type { SourceDocument } from "./metadata.ts";
import type { DocumentBatch } from "./records.ts";

/** A tagged document with the text that its offsets refer to. */
export interface TaggedText<E extends PartialEntity = Entity> extends TaggedDocument<E> {
  readonly text: string;
}

/** The input of a writer. Its entities may be in any order, and lack the fields of disabled components. */
export type OutputDocument = TaggedText<PartialEntity> & Pick<SourceDocument, "date" | "metadata">;

/** Writes a run as one stream of text. The output for a document does not depend on the other documents. */
export interface TaggedWriter {
  readonly header?: string;
  /** Throws an `AxiomineError` for a document that the format cannot represent. */
  readonly formatDocument: (document: OutputDocument) => string;
  /** Streams the same text as `formatDocument`, for a format whose output may exceed the maximum string length. */
  readonly writeDocument?: (document: OutputDocument, output: Utf8BlockWriter) => void;
  /** Undefined if the format cannot represent failed records. */
  readonly formatFailure?: (record: ErrorRecord) => string;
  /** Writes the documents that the writer has buffered since the previous call. */
  readonly endBatch?: (output: Utf8BlockWriter) => void;
  readonly footer?: string;
}

/** Writes a run as several tables, each in its own file. */
export interface TableSetWriter {
  readonly tables: readonly { readonly fileName: string; readonly header: string }[];
  /** Returns the rows of each of `tables`. Throws an `AxiomineError` for a document that they cannot represent. */
  readonly formatTables: (document: OutputDocument) => string[];
}

type DocumentBatchStream = Iterable<DocumentBatch> | AsyncIterable<DocumentBatch>;

/** The setup of a format, done once per run in the main thread. */
export interface FormatSetup<Settings> {
  /** The files that `loadSettings` reads. */
  readonly files: readonly string[];
  /** `listConceptIds` returns every id that a link may have. */
  readonly loadSettings: (listConceptIds: () => string[]) => Promise<Settings>;
  /** Replaces each document that the format cannot represent with an error record. */
  readonly validateDocuments: (batches: DocumentBatchStream) => DocumentBatchStream;
}

export const assertionNames = ["negated", "hypothetical", "family", "historical"] as const;

export function listSetFlags(assertion: Assertion): (typeof assertionNames)[number][] {
  return assertionNames.filter((name) => assertion[name]);
}

/**
 * Returns the flags that are set, or "unassessed" if there is no assertion, since an empty list would mean affirmed.
 */
export function listAssertionLabels(assertion: Assertion | undefined): string[] {
  return assertion === undefined ? ["unassessed"] : listSetFlags(assertion);
}

export function getExtent({ spans }: PartialEntity): Span {
  return getSpanExtent(spans);
}

/** Returns `entities` by start, and outer before inner, as `renderMarkup` and `computeNestingDepths` require. */
export function sortByPosition(entities: readonly PartialEntity[]): readonly PartialEntity[] {
  const isSorted = entities.every((entity, index) => index === 0 || compareExtents(entities[index - 1], entity) <= 0);
  return isSorted ? entities : entities.toSorted(compareExtents);
}

function compareExtents(a: PartialEntity, b: PartialEntity): number {
  return getExtent(a)[0] - getExtent(b)[0] || getExtent(b)[1] - getExtent(a)[1];
}

export function capitalize(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}

export interface MarkupRenderer {
  readonly renderText: (text: string) => string;
  readonly renderOpenTag: (entity: PartialEntity) => string;
  readonly renderCloseTag: (entity: PartialEntity) => string;
}

/**
 * Returns a range of `text` with inline markup around its entities. An entity that crosses the boundary of an earlier
 * one is skipped.
 */
export function renderMarkup(
  text: string,
  [from, to]: Span,
  entities: readonly PartialEntity[],
  renderer: MarkupRenderer,
): string {
  const openEntities: PartialEntity[] = [];
  let output = "";
  let position = from;
  const advanceTo = (offset: number): void => {
    for (
      let inner = openEntities.at(-1);
      inner !== undefined && getExtent(inner)[1] <= offset;
      inner = openEntities.at(-1)
    ) {
      output += renderer.renderText(text.slice(position, getExtent(inner)[1])) + renderer.renderCloseTag(inner);
      position = getExtent(inner)[1];
      openEntities.pop();
    }
    output += renderer.renderText(text.slice(position, offset));
    position = offset;
  };
  for (const entity of entities) {
    const [start, end] = getExtent(entity);
    advanceTo(start);
    if (openEntities.length > 0 && end > getExtent(openEntities[openEntities.length - 1])[1]) continue;
    output += renderer.renderOpenTag(entity);
    openEntities.push(entity);
  }
  advanceTo(to);
  return output;
}

/** Returns, for each entity, the number of other entities that contain it. */
export function computeNestingDepths(entities: readonly PartialEntity[]): number[] {
  const outerEnds: number[] = [];
  return entities.map((entity) => {
    const [, end] = getExtent(entity);
    while (outerEnds.length > 0 && outerEnds[outerEnds.length - 1] < end) outerEnds.pop();
    return outerEnds.push(end) - 1;
  });
}
