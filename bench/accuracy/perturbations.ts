import type { AnnotatedDocument } from "../../src/tagger/entity.ts";

/**
 * The spaces that QUAERO's tokenizer added: around apostrophes and slashes, inside numbers and brackets, before
 * punctuation.
 */
const addedSpace = /(?<=['’(/]|\d [,.](?= \d)) | (?=['’)/,.])/g;

/** Applies `mapCharacter` to each character of the text, and remaps the annotation offsets. */
function perturbDocument(
  document: AnnotatedDocument,
  mapCharacter: (character: string, offset: number) => string,
): AnnotatedDocument {
  let text = "";
  const newOffsets: number[] = [];
  for (let offset = 0; offset < document.text.length; offset++) {
    newOffsets.push(text.length);
    text += mapCharacter(document.text[offset], offset);
  }
  newOffsets.push(text.length);
  const annotations = document.annotations.map(({ group, spans }) => ({
    group,
    spans: spans.map(([start, end]) => [newOffsets[start], newOffsets[end]] as const),
  }));
  return { id: document.id, text, annotations };
}

export const perturbations: Readonly<Record<string, (document: AnnotatedDocument) => AnnotatedDocument>> = {
  "as published": (document) => document,
  "natural spacing": (document) => {
    const addedOffsets = new Set(Array.from(document.text.matchAll(addedSpace), ({ index }) => index));
    return perturbDocument(document, (character, offset) => (addedOffsets.has(offset) ? "" : character));
  },
  "no accents": (document) =>
    perturbDocument(document, (character) => character.normalize("NFD").replace(/\p{M}/gu, "")),
  "upper case": (document) => perturbDocument(document, (character) => character.toUpperCase()),
};
