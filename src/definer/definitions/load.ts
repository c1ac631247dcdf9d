import { emptyList } from "../../core/collections.ts";
import { createEmptyFileError } from "../../io/errors.ts";
import { type EncodingOptions, openText } from "../../io/read.ts";
import { peekSource } from "../../io/source.ts";
import { readDelimited } from "../../io/table/delimited.ts";
import { isBinaryTable, openTable } from "../../io/table/open.ts";
import { detectFormat, headLength } from "../../owl/formats/detect.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { createNoDefinitionsError, createUnmappedDefinitionsError } from "../errors.ts";
import { definitionColumns } from "../formats/terms.ts";
import { isMrdef, readMrdef, readSharedCuis } from "./rrf.ts";
import {
  type EquivalentIds,
  normalizeConceptId,
  readDefinitionTable,
  readMatches,
  readSssom,
  sssomColumns,
  type TextDefinition,
} from "./sources.ts";

/** Options of `addDefinitions`. */
export interface DefinitionOptions extends Pick<EncodingOptions, "encodings"> {
  /** An SSSOM file, or MRCONSO.RRF. Default: the ids and cross-references of the terms. */
  readonly mapping?: string;
  /** The vocabulary whose definitions are read from MRDEF.RRF. Default: MSH. */
  readonly definitionSource?: string;
}

/**
 * Reads text definitions and appends each to the definitions of the terms that it maps to.
 * @param ontology - The ontology to modify.
 * @param path - A table with `id` and `definition` columns, MeSH XML or MRDEF.RRF.
 * @param options - The mapping file, the MRDEF source vocabulary and the encodings.
 * @returns Only the added texts, by term.
 * @throws AxiomineError AX481 if the file has no definition, AX480 if none maps to a term, or AX1xx if a file cannot be
 * read.
 */
export async function addDefinitions(
  ontology: Ontology,
  path: string,
  options: DefinitionOptions = {},
): Promise<DefinitionsByTerm> {
  const { mapping } = options;
  const definitions = await readDefinitions(path, options);
  const textsByKey = new Map<string, string[]>();
  for (const { id, text } of definitions) textsByKey.getOrInsert(normalizeConceptId(id), []).push(text);
  const terms = indexTermsByKey(ontology, mapping === undefined);
  const isRelevantId = (id: string): boolean =>
    terms.has(normalizeConceptId(id)) || textsByKey.has(normalizeConceptId(id));
  const matches = mapping === undefined ? [] : await readMapping(mapping, isRelevantId, options);

  const textSetByTerm = new Map<Id, Set<string>>();
  for (const keys of [
    ...Array.from(textsByKey.keys(), (key) => [key]),
    ...matches.map((match) => match.map(normalizeConceptId)),
  ]) {
    const matched = keys.flatMap((key) => textsByKey.get(key) ?? []);
    for (const term of keys.flatMap((key) => terms.get(key) ?? [])) {
      for (const text of matched) textSetByTerm.getOrInsertComputed(term, () => new Set<string>()).add(text);
    }
  }
  const textsByTerm = new Map(Array.from(textSetByTerm, ([term, added]) => [term, [...added]]));
  if (textsByTerm.size === 0)
    throw createUnmappedDefinitionsError(path, definitions.length, definitions[0].id, mapping);
  for (const [id, added] of textsByTerm) {
    const term = ontology.getOrCreateTerm(id);
    term.definitions = [...term.definitions, ...added.map((text) => ({ text, language: "", sources: emptyList }))];
  }
  ontology.files.push(path, ...(mapping === undefined ? [] : [mapping]));
  return textsByTerm;
}

async function readDefinitions(path: string, options: DefinitionOptions): Promise<TextDefinition[]> {
  const requireNonEmpty = (definitions: TextDefinition[], expected: string): TextDefinition[] => {
    const nonEmpty = definitions.filter(({ id, text }) => id !== "" && text !== "");
    if (nonEmpty.length === 0) throw createNoDefinitionsError(path, expected);
    return nonEmpty;
  };
  const expectedTable = "a table with an id and a definition in each row";
  if (isBinaryTable(path)) {
    return requireNonEmpty(await readDefinitionTable(await openTable(path, definitionColumns, options)), expectedTable);
  }
  const { head, source } = await peekSource(openText(path, options), headLength);
  if (head.trim() === "") throw createEmptyFileError(path, "a table of definitions, MeSH XML or MRDEF.RRF");
  if (isMrdef(head)) {
    const vocabulary = options.definitionSource?.toUpperCase() ?? "MSH";
    return requireNonEmpty(
      await readMrdef(source, vocabulary),
      `a --definition-source that the file contains, instead of ${vocabulary}`,
    );
  }
  if (detectFormat(head) === "mesh") {
    const { readMeshDefinitions } = await import("./sources.ts");
    return requireNonEmpty(await readMeshDefinitions(source), "MeSH records that have scope notes");
  }
  return requireNonEmpty(await readDefinitionTable(await readDelimited(source, definitionColumns)), expectedTable);
}

async function readMapping(
  path: string,
  isRelevantId: (id: string) => boolean,
  options: EncodingOptions,
): Promise<EquivalentIds[]> {
  if (isBinaryTable(path)) return readMatches(await openTable(path, sssomColumns));
  const { head, source } = await peekSource(openText(path, options), headLength);
  return detectFormat(head) === "rrf" ? readSharedCuis(source, isRelevantId) : readSssom(source);
}

function indexTermsByKey(ontology: Ontology, withCrossReferences: boolean): Map<string, Id[]> {
  const terms = new Map<string, Id[]>();
  for (const id of ontology.listEntities("class")) {
    const { obsolete, altIds, xrefs } = ontology.getTerm(id);
    if (obsolete) continue;
    const names = [ontology.getId(id), ontology.syntax.getText(id), ...altIds, ...(withCrossReferences ? xrefs : [])];
    for (const key of new Set(names.map(normalizeConceptId))) terms.getOrInsert(key, []).push(id);
  }
  return terms;
}

export type DefinitionsByTerm = ReadonlyMap<Id, readonly string[]>;
