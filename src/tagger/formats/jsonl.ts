import { BoundedCache } from "../../core/cache.ts";
import { isLiteralType, type TypedCell } from "../../io/table/typed-cell.ts";
import { Utf8BlockWriter } from "../../io/utf8.ts";
import { createCodePointMap, mapSpan, type OffsetMap, type Span } from "../../text/offsets.ts";
import type { PartialEntity } from "../entity.ts";
import { attributeNames, attributeSchemas, recordSchema, type Schema, sectionSchema } from "../schema.ts";
import { nameKeptColumns } from "./metadata.ts";
import type { OutputDocument, TaggedWriter } from "./writer.ts";

/** Writes the input's `keepColumns` as the last fields of each record. */
export function createJsonlWriter(keepColumns: readonly string[] = []): TaggedWriter {
  const names = nameKeptColumns(keepColumns, [...Object.keys(recordSchema.fields), "error"]);
  const prefixes = names.map((name) => `,${JSON.stringify(name)}:`);
  const formatKeptFields = ({ metadata }: OutputDocument): string =>
    prefixes.map((prefix, index) => prefix + formatKeptValue(metadata?.keptCells[index] ?? null)).join("");
  return {
    formatDocument: (document) => `${formatTaggedJson(document).slice(0, -1)}${formatKeptFields(document)}}\n`,
    writeDocument(document: OutputDocument, output: Utf8BlockWriter): void {
      writeRecordFields(document, output);
      output.write(`${formatKeptFields(document)}}\n`);
    },
    formatFailure: (record) => `${JSON.stringify(record)}\n`,
  };
}

function formatKeptValue(cell: TypedCell | null): string {
  if (cell === null) return "null";
  return isLiteralType(cell.type) || cell.type === "json" ? cell.text : JSON.stringify(cell.text);
}

let scratchWriter: Utf8BlockWriter | undefined;

/** Returns the record that `tag` prints, with offsets in code points. */
export function formatTaggedJson(document: OutputDocument): string {
  scratchWriter ??= new Utf8BlockWriter();
  writeRecordFields(document, scratchWriter);
  scratchWriter.writeByte(closingBrace);
  return Buffer.concat(scratchWriter.takeBlocks()).toString();
}

/**
 * Writes a record without its closing brace. It is seven times the size of its text, so nearly all of it is copied from
 * cached bytes.
 */
function writeRecordFields(
  { id, lang, text, sections, entities, relations }: OutputDocument,
  output: Utf8BlockWriter,
): void {
  const toOffset = createCodePointMap(text);
  output.write(`{"id":${JSON.stringify(id)},"lang":"${lang}"`);
  if (sections !== undefined)
    output.write(`,"sections":[${sections.map((section) => formatSection(section, toOffset))}]`);
  output.write(',"entities":[');
  for (let index = 0; index < entities.length; index++) {
    if (index > 0) output.writeByte(comma);
    writeEntity(entities[index], toOffset, output);
  }
  output.write(relations === undefined ? "]" : `],"relations":${JSON.stringify(relations)}`);
}

type SpannedFormatter = (value: { readonly span: Span }, toOffset: OffsetMap) => string;

/** Returns a function that formats an object whose last field is `span`, with its fields in the schema's order. */
function createSpannedFormatter({ fields }: Schema & { type: "object" }): SpannedFormatter {
  const formatters = Object.entries(fields)
    .filter(([name]) => name !== "span")
    .map(([name, schema]) => ({ name, formatSpanned: createAttributeFormatter(schema) }));
  return (value, toOffset) => {
    let json = "{";
    for (const { name, formatSpanned } of formatters) {
      const field = value[name as keyof typeof value];
      if (field !== undefined)
        json += `"${name}":${formatSpanned?.(field as never, toOffset) ?? JSON.stringify(field)},`;
    }
    return `${json}"span":[${mapSpan(value.span, toOffset)}]}`;
  };
}

/** Returns undefined unless the attribute is an object with a span, or an array of such objects. */
function createAttributeFormatter(schema: Schema): ((value: never, toOffset: OffsetMap) => string) | undefined {
  if (schema.type === "object") return "span" in schema.fields ? createSpannedFormatter(schema) : undefined;
  const formatItem = schema.type === "array" ? createAttributeFormatter(schema.items) : undefined;
  return formatItem && ((items: never[], toOffset): string => `[${items.map((item) => formatItem(item, toOffset))}]`);
}

const formatSection = createSpannedFormatter(sectionSchema);

const comma = 44;
const closingBrace = 125;
const [spansPrefix, spanSeparator, spansSuffix] = ['","spans":[[', "],[", "]]"].map((text) => Buffer.from(text));
const escapedCharacterPattern = /[^ !#-[\]-\ud7ff]/;

// Caching works because the tagger reuses the object for equal assertions and for the links of equal mentions, and
// scores have two digits.
const encodedScoreCache = new Map<number, Buffer>();
/** The number of groups of input entities is unbounded. */
const maxCachedGroups = 1000;
const encodedPrefixCache = new BoundedCache<string, Buffer>(maxCachedGroups);

const encodeEntityPrefix = (group: string): Buffer => Buffer.from(`{"group":${JSON.stringify(group)},"text":"`);
const encodeScore = (hundredths: number): Buffer => Buffer.from(`]],"score":${hundredths / 100}`);

const attributeEncoders = attributeNames.map((name) => {
  const encode = (value: unknown): Buffer => Buffer.from(`,"${name}":${JSON.stringify(value)}`);
  // A string attribute is an enum, so `enumCache` is bounded.
  const enumCache = new Map<string, Buffer>();
  const schema: Schema = attributeSchemas[name];
  const formatSpanned = createAttributeFormatter(schema);
  return { name, formatSpanned, encode, enumCache, objectCache: new WeakMap<object, Buffer>(), emptyArray: encode([]) };
});

function writeEntity(entity: PartialEntity, toOffset: OffsetMap, output: Utf8BlockWriter): void {
  const { group, text, spans, score } = entity;
  output.writeBytes(encodedPrefixCache.get(group) ?? encodedPrefixCache.set(group, encodeEntityPrefix(group)));
  output.write(escapedCharacterPattern.test(text) ? JSON.stringify(text).slice(1, -1) : text);
  for (let index = 0; index < spans.length; index++) {
    output.writeBytes(index === 0 ? spansPrefix : spanSeparator);
    output.writeInteger(toOffset(spans[index][0]));
    output.writeByte(comma);
    output.writeInteger(toOffset(spans[index][1]));
  }
  output.writeBytes(
    score === undefined ? spansSuffix : encodedScoreCache.getOrInsertComputed(Math.round(100 * score), encodeScore),
  );
  for (const { name, formatSpanned, encode, enumCache, objectCache, emptyArray } of attributeEncoders) {
    const value = entity[name];
    if (value === undefined) continue;
    if (formatSpanned !== undefined) output.write(`,"${name}":${formatSpanned(value as never, toOffset)}`);
    else if (typeof value === "string") output.writeBytes(enumCache.getOrInsertComputed(value, encode));
    else if (Array.isArray(value) && value.length === 0) output.writeBytes(emptyArray);
    else output.writeBytes(objectCache.getOrInsertComputed(value, encode));
  }
  output.writeByte(closingBrace);
}
