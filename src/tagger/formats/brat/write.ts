import { hashText } from "../../../core/hash.ts";
import { toSingleLine } from "../../../io/table/write.ts";
import { createCodePointMap, mapSpan, type OffsetMap, type Span } from "../../../text/offsets.ts";
import type { ConceptLink, PartialEntity } from "../../entity.ts";
import type { FactRecord } from "../../facts/annotations.ts";
import { type AttachmentType, attachmentTypes } from "../../facts/tasks.ts";
import { capitalize, listAssertionLabels } from "../writer.ts";
import { detailsNoteType, statusAttribute } from "./facts.ts";

/** In code points. In UTF-8 this stays under the 255 bytes that file systems allow. */
const maxNameLength = 60;

export interface BratEntity extends Pick<PartialEntity, "group" | "spans" | "assertion" | "status" | AttachmentType> {
  readonly concepts?: readonly Pick<ConceptLink, "id" | "label">[];
  /** Written as JSON in a note of its own. */
  readonly details?: object;
}

interface BratDocument extends Pick<FactRecord, "relations"> {
  readonly text: string;
  readonly entities: readonly BratEntity[];
}

/**
 * Formats the .ann file of a document: a T line for each entity, an A line for each flag and status, an N line for
 * each concept, a note with its result, dosage and date, and then the R lines. Scorers take every T line for an entity,
 * so a fact has none.
 */
export function formatBratAnnotations({ text, entities, relations = [] }: BratDocument): string {
  const file = new AnnotationFile(text);
  const names = entities.map((entity) => {
    const { group, spans, assertion, status, concepts = [] } = entity;
    const name = file.addSpans(group, spans);
    for (const flag of listAssertionLabels(assertion)) file.addLine("A", `${capitalize(flag)} ${name}`);
    if (status !== undefined) file.addLine("A", `${statusAttribute} ${name} ${status}`);
    for (const { id, label } of concepts) {
      // BRAT refuses a reference that names no source.
      const reference = replaceWhitespace(/^[^:]+:./.test(id) ? id : `ID:${id}`);
      file.addLine("N", `Reference ${name} ${reference}\t${toSingleLine(label)}`);
    }
    file.addAttachments(name, entity);
    if (entity.details) file.addLine("#", `${detailsNoteType} ${name}\t${formatSingleLineJson(entity.details)}`);
    return name;
  });
  for (const { type, source, target } of relations)
    file.addLine("R", `${type} Arg1:${names[source]} Arg2:${names[target]}`);
  return file.content;
}

/** Numbers the lines of each kind. */
class AnnotationFile {
  content = "";
  private readonly text: string;
  private readonly toOffset: OffsetMap;
  private readonly countByPrefix = { T: 0, A: 0, N: 0, R: 0, "#": 0 };

  constructor(text: string) {
    this.text = text;
    this.toOffset = createCodePointMap(text);
  }

  /** Returns the line's id. */
  addLine(prefix: keyof AnnotationFile["countByPrefix"], fields: string): string {
    const id = `${prefix}${++this.countByPrefix[prefix]}`;
    this.content += `${id}\t${fields}\n`;
    return id;
  }

  /** Adds a note to the T line `name`, with the attachments of `entity` as JSON, unless it has none. */
  addAttachments(name: string, entity: BratEntity): void {
    const entries = attachmentTypes.flatMap((type) => {
      const attachment = entity[type];
      return attachment === undefined ? [] : [[type, { ...attachment, span: mapSpan(attachment.span, this.toOffset) }]];
    });
    if (entries.length > 0)
      this.addLine("#", `AnnotatorNotes ${name}\t${formatSingleLineJson(Object.fromEntries(entries))}`);
  }

  /** Adds a T line, and returns its id. */
  addSpans(type: string, spans: readonly Span[]): string {
    const { text, toOffset } = this;
    const fragments = listFragments(text, spans);
    const isBlank = fragments === spans;
    const mention = fragments.map((span) => text.slice(...span)).join(" ");
    const offsets = fragments.map((fragment) => mapSpan(fragment, toOffset).join(" ")).join(";");
    return this.addLine("T", `${replaceWhitespace(type)} ${offsets}\t${isBlank ? toSingleLine(mention) : mention}`);
  }
}

/** Escapes the characters that `JSON.stringify` keeps, and at which some readers split lines. */
function formatSingleLineJson(value: object): string {
  const escapeCharacter = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\p{Cc}\u2028\u2029]/gu, escapeCharacter);
}

/** Returns the spans of an entity's T line: `spans` itself if they select only whitespace, as an input entity's may. */
export function listFragments(text: string, spans: readonly Span[]): readonly Span[] {
  const fragments = spans.flatMap((span) => splitAtLineBreaks(text, span));
  return fragments.length === 0 ? spans : fragments;
}

/** A BRAT fragment cannot contain a line break. */
function splitAtLineBreaks(text: string, [start, end]: Span): Span[] {
  const lines = text.slice(start, end).matchAll(/[^\s\x85](?:[^\n\r\v\f\x85\u2028\u2029]*[^\s\x85])?/g);
  return Array.from(lines, ({ 0: line, index }) => [start + index, start + index + line.length]);
}

export function replaceWhitespace(name: string): string {
  return name.replace(/\s+/g, "_");
}

/**
 * Returns a portable file name for `id`. If the id had to be changed, its hash is appended so that names stay distinct.
 */
export function toBratFileName(id: string): string {
  const safeName = [...id.replace(/[^\p{L}\p{M}\p{N} ._()+,=@-]/gu, "_")]
    .slice(0, maxNameLength)
    .join("")
    .replace(/^(?:[ .-]|$|(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)))/i, "_");
  return safeName === id ? id : `${safeName}-${(hashText(id) >>> 0).toString(16).padStart(8, "0")}`;
}

/**
 * Allocates a unique file name to each document of a directory. A second use of a name gets the suffix "~2";
 * `toBratFileName` never produces "~".
 */
export class BratNameAllocator {
  private readonly useCountByKey = new Map<string, number>();

  allocate(id: string): string {
    const name = toBratFileName(id);
    const key = normalizeFileName(name);
    const count = (this.useCountByKey.get(key) ?? 0) + 1;
    // Copy the key, since a sliced string would retain its parent string.
    this.useCountByKey.set(structuredClone(key), count);
    return count === 1 ? name : `${name}~${count}`;
  }

  isAllocated(fileName: string): boolean {
    const [name, count = 1] = fileName.split("~");
    return (this.useCountByKey.get(normalizeFileName(name)) ?? 0) >= Number(count);
  }
}

/** Some file systems ignore case and Unicode normalization form. */
function normalizeFileName(name: string): string {
  return name.normalize().toLowerCase();
}
