import type { SourceLocation } from "../../../core/error.ts";
import { readLineBatches, type Source } from "../../../io/source.ts";
import { mapSpan, type Span } from "../../../text/offsets.ts";
import type { EntityAnnotation } from "../../entity.ts";
import { createInvalidAnnotationError } from "../../errors.ts";
import { AnnotatedText } from "../annotated-text.ts";
import { assertionNames } from "../writer.ts";

const entityLinePattern = /^T[^\t]*\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)$/s;
const referenceLinePattern = /^N\S*\t\S+ (T\S*) ([^\t]+)\t?(.*)/s;
const attributeLinePattern = /^[AM]\S*\t(\S+) (T\S*)(?: (\S+))?\s*$/i;
const relationLinePattern = /^R\S*\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)/;
const eventLinePattern = /^(E\S*)\t[^\s:]+:(T\S*)/;
const noteLinePattern = /^#\S*\t(\S+) (T\S*)\t(.*)/s;
/** Relations, events, attributes, references, notes and equivalences. */
const otherLinePattern = /^[REAMN#*]\S*\t/;

/** An R line. An argument that is an event stands for the event's trigger. */
export interface BratRelation {
  readonly type: string;
  readonly source: EntityAnnotation;
  readonly target: EntityAnnotation;
}

/** An A line. */
export interface BratAttribute {
  readonly name: string;
  readonly value: string | undefined;
  readonly annotation: EntityAnnotation;
}

/** A # line. */
export interface BratNote {
  readonly type: string;
  readonly content: string;
  readonly annotation: EntityAnnotation;
}

export interface BratAnnotations {
  readonly annotations: EntityAnnotation[];
  readonly relations: BratRelation[];
  readonly attributes: BratAttribute[];
  readonly notes: BratNote[];
}

/**
 * Reads the entities of an .ann file over `text`, with the concept ids of its N lines, where `ID:` means no prefix, and
 * the flags of its A lines. Also returns its relations, attributes and notes, except those that name no entity.
 */
export async function readBratAnnotations(source: Source, text: string): Promise<BratAnnotations> {
  const annotatedText = new AnnotatedText(text);
  const entities: [name: string, annotation: EntityAnnotation][] = [];
  const otherLines: string[] = [];
  for await (const { firstLine, lines } of readLineBatches(source)) {
    for (const [index, line] of lines.entries()) {
      const location = { file: source.name, line: firstLine + index };
      if (line.trim() === "" || otherLinePattern.test(line)) otherLines.push(normalizeArguments(line));
      else entities.push([line.slice(0, line.indexOf("\t")), parseEntity(line, annotatedText, location)]);
    }
  }
  const matchLines = (pattern: RegExp): string[][] =>
    otherLines.map((line) => pattern.exec(line)?.slice(1)).filter((match) => match !== undefined);
  const referencesByEntity = Map.groupBy(matchLines(referenceLinePattern), ([name]) => name);
  const attributeLines = matchLines(attributeLinePattern);
  const attributesByEntity = Map.groupBy(attributeLines, ([, name]) => name);
  const annotations = entities.map(([name, annotation]) => ({
    ...annotation,
    conceptIds: (referencesByEntity.get(name) ?? []).map(([, id]) => id.trim().replace(/^ID:/, "")),
    conceptLabels: (referencesByEntity.get(name) ?? []).map(([, , label]) => label.trim()),
    flags: parseFlags(attributesByEntity.get(name) ?? []),
  }));
  const annotationByName = new Map(entities.map(([name], index) => [name, annotations[index]]));
  const triggerByEvent = new Map(matchLines(eventLinePattern).map(([event, trigger]) => [event, trigger]));
  const relations = matchLines(relationLinePattern).flatMap(([type, ...names]) => {
    const [first, second] = names.map((name) => annotationByName.get(triggerByEvent.get(name) ?? name));
    return first && second ? { type, source: first, target: second } : [];
  });
  const attributes = attributeLines.flatMap(([name, entity, value]) => {
    const annotation = annotationByName.get(entity);
    return annotation === undefined ? [] : { name, value, annotation };
  });
  const notes = matchLines(noteLinePattern).flatMap(([type, entity, content]) => {
    const annotation = annotationByName.get(entity);
    return annotation === undefined ? [] : { type, content, annotation };
  });
  return { annotations, relations, attributes, notes };
}

/** A flag is set if its attribute has no value, or a value that means true. */
function parseFlags(attributes: readonly string[][]): EntityAnnotation["flags"] {
  const names = attributes
    .filter(([, , value = "true"]) => /^(?:true|yes)$/i.test(value))
    .map(([name]) => name.toLowerCase());
  return names.includes("unassessed") ? undefined : assertionNames.filter((flag) => names.includes(flag));
}

function parseEntity(line: string, text: AnnotatedText, location: SourceLocation): EntityAnnotation {
  const [, group, offsets, mention] = entityLinePattern.exec(line) ?? [];
  if (group === undefined) {
    throw createInvalidAnnotationError(
      location,
      "This is not a BRAT line.",
      "An entity is T1, a tab, TYPE START END, a tab and its text.",
    );
  }
  const fragments = offsets.split(";").map((fragment): Span => {
    const [start, end] = fragment.split(" ").map(Number);
    return [start, end];
  });
  // BRAT offsets count a byte-order mark, which `text` lacks, and more fields may follow the entity's text.
  const fragmentsWithoutBom = fragments.map((fragment) => mapSpan(fragment, (offset) => offset - 1));
  const spans =
    text.locate(fragments, mention) ??
    text.locate(fragmentsWithoutBom, mention) ??
    text.locate(fragments, mention.split("\t")[0]);
  if (spans === undefined) {
    throw createInvalidAnnotationError(
      location,
      `The offsets ${offsets} do not select the entity's text.`,
      "Check that the .txt file is complete, is read with the right encoding, and has not been edited since it was annotated.",
    );
  }
  return { group: group.normalize(), spans: spans.sort(([a], [b]) => a - b) };
}

/** Replaces each run of white space in the second field, such as a no-break space, by the space that the patterns expect. */
function normalizeArguments(line: string): string {
  return line.replace(/\t([^\t]+)/, (_, field: string) => `\t${field.trim().replace(/\s+/g, " ")}`);
}
