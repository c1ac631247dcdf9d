import type { SourceLocation } from "../../core/error.ts";
import { readLineBatches, type Source } from "../../io/source.ts";
import type { AnnotatedDocument, EntityAnnotation } from "../entity.ts";
import { createInvalidAnnotationError } from "../errors.ts";
import { AnnotatedText } from "./annotated-text.ts";

const passageLinePattern = /^([^|\t]+)\|([ta])\|(.*)$/s;
const missingIdValues = ["", "-", "-1"];

export function isPubTator(head: string): boolean {
  return /^[^|\t\n]+\|t\|/.test(head.trimStart());
}

interface PendingPubTatorDocument {
  readonly id: string;
  text: string;
  annotatedText?: AnnotatedText;
  readonly annotations: EntityAnnotation[];
}

/** Each document's text is its title, a line break and its abstract. */
export async function* readPubTator(source: Source): AsyncGenerator<AnnotatedDocument> {
  let pending: PendingPubTatorDocument | undefined;
  for await (const { firstLine, lines } of readLineBatches(source)) {
    for (const [index, line] of lines.entries()) {
      const [, id, kind, passage] = passageLinePattern.exec(line) ?? [];
      if (kind === "t") {
        if (pending !== undefined) yield toAnnotatedDocument(pending);
        pending = { id, text: passage, annotations: [] };
      } else if (kind === "a" && pending?.id === id) pending.text += `\n${passage}`;
      else if (line.trim() !== "") addMention(pending, line, { file: source.name, line: firstLine + index });
    }
  }
  if (pending !== undefined) yield toAnnotatedDocument(pending);
}

function toAnnotatedDocument({ id, text, annotations }: PendingPubTatorDocument): AnnotatedDocument {
  return { id, text, annotations };
}

function addMention(pending: PendingPubTatorDocument | undefined, line: string, location: SourceLocation): void {
  const [id, start, end, mention, group, concepts = ""] = line.split("\t");
  const isRelation = mention !== undefined && /^[A-Za-z]/.test(start);
  if (pending?.id === id && isRelation) return;
  if (pending?.id !== id || !group || !/^\d+ \d+$/.test(`${start} ${end}`)) {
    throw createInvalidAnnotationError(
      location,
      "This is not a PubTator line of the document above it.",
      "A mention is the id, start, end, text and type, separated by tabs. Check that the file is not truncated.",
    );
  }
  pending.annotatedText ??= new AnnotatedText(pending.text);
  const spans = pending.annotatedText.locate([[Number(start), Number(end)]], mention);
  if (spans === undefined) {
    throw createInvalidAnnotationError(
      location,
      `The offsets ${start} ${end} do not select the mention's text.`,
      "Count them over the title, one space and the abstract.",
    );
  }
  const conceptIds = concepts.split(/[|+,;]/).map((concept) => concept.trim());
  pending.annotations.push({
    group: group.trim().normalize(),
    spans,
    conceptIds: conceptIds.filter((conceptId) => !missingIdValues.includes(conceptId)),
  });
}
