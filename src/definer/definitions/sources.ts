import { countLineBreaks, normalizeLineEndings, peekSource, type Source } from "../../io/source.ts";
import { checkNotRounded } from "../../io/table/cell.ts";
import { readDelimited } from "../../io/table/delimited.ts";
import { checkRequiredValues, forEachRow, type Table } from "../../io/table/table.ts";
import { XmlReader } from "../../io/xml/read.ts";
import { copyString } from "../../owl/model/document.ts";
import { definitionColumns } from "../formats/terms.ts";

/** Patterns for the CURIE prefixes and IRI namespaces of each source, with its canonical prefix. */
const prefixRules: readonly (readonly [RegExp, string])[] = [
  [/^(?:(?:mesh|msh):|https?:\/\/\S*\/mesh[/:](?:\d{4}\/)?|(?=[CD]\d{6}(?:\d{3})?$))/i, "MESH:"],
  [/^(?:(?:umls|umls_cui):|https?:\/\/\S*\/umls\/(?:id\/|concept\/)?|(?=C\d{7}$))/i, "UMLS:"],
  [/^(?:(?:snomed\w*|sct|sctid):|https?:\/\/snomed\.info\/id\/|(?=\d{6,18}$))/i, "SNOMED:"],
  [/^(?:nci|ncit):/i, "NCIT:"],
];

/** Returns the canonical form of `id`: "MSH:D006505", "D006505" and its IRI all give "MESH:D006505". */
export function normalizeConceptId(id: string): string {
  const trimmed = id.trim();
  const rule = prefixRules.find(([pattern]) => pattern.test(trimmed));
  return (rule === undefined ? trimmed : trimmed.replace(...rule)).toUpperCase();
}

export interface TextDefinition {
  readonly id: string;
  readonly text: string;
}

/** Ids that all denote one concept. */
export type EquivalentIds = readonly string[];

export async function readDefinitionTable(table: Table): Promise<TextDefinition[]> {
  const definitions: TextDefinition[] = [];
  await forEachRow(table, definitionColumns, ([id, text], location) => {
    checkRequiredValues({ id }, location);
    checkNotRounded([id], location);
    definitions.push({ id, text });
  });
  return definitions;
}

/** The scope note of each descriptor's preferred concept, or the note of each supplementary record. */
export async function readMeshDefinitions(source: Source): Promise<TextDefinition[]> {
  const definitions: TextDefinition[] = [];
  let depth = 0;
  let id = "";
  let isPreferred = false;
  await new XmlReader(source).read({
    open(name, attributes): void {
      depth++;
      if (name === "Concept") isPreferred = attributes.PreferredConceptYN === "Y";
    },
    close(name, text): void {
      const isRecordChild = --depth === 2;
      if (isRecordChild && name.endsWith("UI")) id = `MESH:${text.trim()}`;
      else if (name === "ScopeNote" ? isPreferred : isRecordChild && name === "Note") {
        definitions.push({ id, text: copyString(text.trim()) });
      }
    },
  });
  return definitions;
}

export const sssomColumns = [["subject_id"], ["predicate_id"], ["object_id"]];
const headLength = 1 << 16;

/** A definition holds only for the same concept, so close, broad and narrow matches do not count. */
const exactMatchPredicate = /[:#](exactMatch|equivalentClass|sameAs|hasDbXref)$/i;
/** A spreadsheet may quote such a line, and pad it with separators. */
const prefixLine = /^"?#\s+["']*([\w.-]+)["']*:\s+["']*(https?:[^\s"',;]+)/gm;

/** Reads the exact matches. Each id is returned verbatim and, if `curie_map` has its prefix, also as an IRI. */
export async function readSssom(input: Source): Promise<EquivalentIds[]> {
  const { head, source } = await peekSource(normalizeLineEndings(input), headLength);
  const metadata = head.slice(0, Math.max(0, head.search(/^(?!"?#).*subject.?id/im)));
  const prefixes = new Map(Array.from(metadata.matchAll(prefixLine), ([, prefix, iri]) => [prefix, iri]));
  return readMatches(await readDelimited(source, sssomColumns, countLineBreaks(metadata)), prefixes);
}

export async function readMatches(
  table: Table,
  prefixes: ReadonlyMap<string, string> = new Map(),
): Promise<EquivalentIds[]> {
  const expandId = (id: string): string[] => {
    const namespace = prefixes.get(id.slice(0, id.indexOf(":")));
    return namespace === undefined ? [id] : [id, namespace + id.slice(id.indexOf(":") + 1)];
  };
  const matches: EquivalentIds[] = [];
  const columns = [...sssomColumns, ["predicate_modifier"], ["subject_type"], ["object_type"]];
  await forEachRow(table, columns, ([subject, predicate, object, modifier, ...types], location) => {
    // A mapping of a literal has no id for it.
    if (types.includes("rdfs literal")) return;
    checkRequiredValues({ subject_id: subject, predicate_id: predicate, object_id: object }, location);
    const ids = [subject, object];
    checkNotRounded(ids, location);
    const isMatch =
      exactMatchPredicate.test(predicate) && modifier.toLowerCase() !== "not" && !ids.includes("sssom:NoTermFound");
    if (isMatch) matches.push(ids.flatMap(expandId));
  });
  return matches;
}
