import { strToU8, zipSync } from "fflate";
import { createBadRequestError } from "../core/error.ts";
import type { TextDocument } from "../tagger/entity.ts";
import { protectByteOrderMark } from "../tagger/formats/brat/record.ts";
import { type BratEntity, BratNameAllocator, formatBratAnnotations } from "../tagger/formats/brat/write.ts";
import { createUtf16Map, mapSpan, type Span } from "../text/offsets.ts";

/** A document with entities in the output format of `tag`, whose offsets are in code points. */
export interface CorrectedDocument extends TextDocument {
  readonly entities: readonly BratEntity[];
}

/** Returns a zip archive with NAME.txt and NAME.ann for each document, which `train tagger --corpus` reads. */
export function createBratArchive(documents: readonly CorrectedDocument[]): Uint8Array<ArrayBuffer> {
  const names = new BratNameAllocator();
  const files: Record<string, Uint8Array> = {};
  for (const { id, text, entities } of documents) {
    const toCodeUnits = createUtf16Map(text);
    const codeUnitEntities = entities.map((entity) => ({
      ...entity,
      spans: entity.spans.map((span) => mapSpan(span, toCodeUnits)),
    }));
    const isBlank = ([start, end]: Span): boolean => end > text.length || text.slice(start, end).trim() === "";
    const blankIndex = codeUnitEntities.findIndex(({ spans }) => spans.some(isBlank));
    if (blankIndex >= 0) {
      throw createBadRequestError(
        `An entity's span selects no text: entities[${blankIndex}] has the spans ${JSON.stringify(entities[blankIndex].spans)}.`,
        "Give [start, end) in code points of the text.",
      );
    }
    const name = names.allocate(id);
    files[`${name}.txt`] = strToU8(protectByteOrderMark(text));
    files[`${name}.ann`] = strToU8(formatBratAnnotations({ text, entities: codeUnitEntities }));
  }
  return zipSync(files, { level: 0 }) as Uint8Array<ArrayBuffer>;
}
