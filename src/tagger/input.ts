import type { SourceLocation } from "../core/error.ts";
import { isJsonObject } from "../io/jsonl.ts";
import { decodeMarkup, isRtf, type PlainText } from "../text/markup.ts";
import { createCodePointMap, createUtf16Map, mapSpan, type Span } from "../text/offsets.ts";
import { compareTokenRanges, type Doc, type DocEntity } from "./doc.ts";
import type { AnnotatedDocument, EntityAnnotation, InputDocument, PartialEntity } from "./entity.ts";
import { createInvalidEntitiesError, createRtfError } from "./errors.ts";

/** Returns undefined if `text` has no markup. Throws AX271 if it is RTF. */
export function decodeDocumentText(text: string): PlainText | undefined {
  if (isRtf(text)) throw createRtfError();
  return decodeMarkup(text);
}

/** Returns the document as the tagger reads it, so that training sees the same tokens as tagging. */
export function decodeAnnotatedDocument(document: AnnotatedDocument): AnnotatedDocument {
  const plain = decodeDocumentText(document.text);
  if (plain === undefined) return document;
  const annotations = document.annotations.map((annotation) => ({
    ...annotation,
    spans: annotation.spans.map(plain.toPlainSpan),
  }));
  return { id: document.id, text: plain.text, annotations, reviewState: document.reviewState };
}

/**
 * Validates a record's `entities`, whose offsets into `text` are in `unit`, and returns them with UTF-16 offsets.
 * Throws AX294, which names the invalid field.
 */
export function parseEntities(
  entities: unknown,
  text: string,
  unit: "code points" | "UTF-16 code units",
  location: SourceLocation = {},
): EntityAnnotation[] {
  const createError = (field: string, reason: string): Error =>
    createInvalidEntitiesError(location, field, reason, unit);
  if (!Array.isArray(entities))
    throw createError("entities", entities === undefined ? "is missing" : "is not an array");
  const isCodePoints = unit === "code points";
  const textLength = isCodePoints ? createCodePointMap(text)(text.length) : text.length;
  const toUtf16 = isCodePoints ? createUtf16Map(text) : (offset: number): number => offset;

  function parseSpan(span: unknown, field: string): Span {
    if (!Array.isArray(span) || span.length !== 2 || !Number.isInteger(span[0]) || !Number.isInteger(span[1])) {
      throw createError(field, "is not a pair of integers");
    }
    const [start, end] = span;
    if (start < 0 || start >= end || end > textLength) {
      throw createError(field, `is [${start}, ${end}], but 0 <= start < end <= ${textLength} is required`);
    }
    const converted = mapSpan([start, end], toUtf16);
    if (converted.some((offset) => (text.codePointAt(offset - 1) ?? 0) > 0xffff)) {
      throw createError(field, "splits a surrogate pair");
    }
    return converted;
  }

  return Array.from(entities, (entity: unknown, index) => {
    const field = `entities[${index}]`;
    if (!isJsonObject(entity)) throw createError(field, "is not an object");
    const { group, spans } = entity;
    if (typeof group !== "string" || group.trim() === "")
      throw createError(`${field}.group`, "is not a non-empty string");
    if (!Array.isArray(spans) || spans.length === 0) throw createError(`${field}.spans`, "is not a non-empty array");
    return { group, spans: Array.from(spans, (span, spanIndex) => parseSpan(span, `${field}.spans[${spanIndex}]`)) };
  });
}

/** The entities of an input document, used when `ner` is disabled. */
export class InputEntities {
  private readonly entities: readonly EntityAnnotation[];
  private readonly sourceText: string;
  private readonly plainText: string;
  /** By entity: its spans in `plainText`, sorted, without surrounding white space. Blank spans are dropped. */
  private readonly plainSpans: readonly Span[][];

  /** `plain` is undefined if the text has no markup. Throws AX294 if `entities` is missing or invalid. */
  constructor({ text, entities }: InputDocument, plain: PlainText | undefined) {
    this.entities = parseEntities(entities, text, "UTF-16 code units");
    this.sourceText = text;
    this.plainText = plain?.text ?? text;
    this.plainSpans = this.entities.map(({ spans }) =>
      spans
        .map((span) => trimSpan(this.plainText, plain?.toPlainSpan(span) ?? span))
        .filter(([start, end]) => start < end)
        .sort((a, b) => a[0] - b[0]),
    );
  }

  /** Returns the output entities, in input order and with no attributes. */
  createRecords(): PartialEntity[] {
    return this.entities.map(({ group, spans }) => ({ group, text: joinSpans(this.sourceText, spans), spans }));
  }

  /** Returns the entities that overlap a token of `doc`, as its `entities`. */
  alignTo(doc: Doc): DocEntity[] {
    const aligned = this.plainSpans.flatMap((spans, index) => {
      const fragments = spans.flatMap((span) => doc.findTokenRange(span) ?? []);
      if (fragments.length === 0) return [];
      return {
        from: fragments[0].from,
        to: fragments.reduce((end, { to }) => Math.max(end, to), 0),
        group: this.entities[index].group,
        isContext: !doc.containsOffset(spans[0][0]),
        input: { index, text: joinSpans(this.plainText, spans), fragments },
      };
    });
    return aligned.sort(compareTokenRanges);
  }
}

function trimSpan(text: string, [start, end]: Span): Span {
  const selected = text.slice(start, end);
  return [end - selected.trimStart().length, start + selected.trimEnd().length];
}

function joinSpans(text: string, spans: readonly Span[]): string {
  return spans.map((span) => text.slice(...span)).join(" ");
}
