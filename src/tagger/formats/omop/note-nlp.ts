import { createHash } from "node:crypto";
import { createErrorRecord } from "../../../core/error.ts";
import { Int64Set } from "../../../core/int64-set.ts";
import { limits } from "../../../core/limits.ts";
import { quoteCell, toSingleLine } from "../../../io/table/write.ts";
import type { OmopConcepts } from "../../../terminology/formats/athena/mappings.ts";
import { createCodePointMap, mapSpan, type Span } from "../../../text/offsets.ts";
import type { Assertion, PartialEntity } from "../../entity.ts";
import { createDuplicateNoteIdError, createInvalidNoteIdError, createTooManyNoteNlpRowsError } from "../../errors.ts";
import type { DocumentBatch } from "../records.ts";
import {
  assertionNames,
  capitalize,
  getExtent,
  type OutputDocument,
  sortByPosition,
  type TaggedWriter,
} from "../writer.ts";
import { createFactModifierFormatter, sectionIdByType } from "./fact-modifiers.ts";

export interface NoteNlpSettings {
  readonly system: string;
  /** YYYY-MM-DD. */
  readonly date: string;
  readonly run: number;
  readonly concepts: OmopConcepts;
}

/** Statistics that the user needs before loading the rows into a database. */
export interface NoteNlpStats {
  /** The mention count of each code that maps to no standard concept. */
  readonly unmapped: Map<string, number>;
  /** Whether a row id exceeds the range of the standard schema's `integer`. */
  needsBigint: boolean;
}

interface ConceptCoding {
  readonly code?: string;
  readonly standardId: number;
  readonly sourceId: number;
}

const columns = `note_nlp_id note_id section_concept_id snippet offset lexical_variant note_nlp_concept_id
  note_nlp_source_concept_id nlp_system nlp_date nlp_datetime term_exists term_temporal term_modifiers`.split(/\s+/);
const maxTextLength = 250;
const maxModifiersLength = 2000;
const snippetMargin = 60;
const defaultCodings: readonly ConceptCoding[] = [{ standardId: 0, sourceId: 0 }];

/** The NOTE_NLP table of OMOP CDM 5.4, as CSV with one line for each row. */
export class NoteNlpWriter implements TaggedWriter {
  readonly header: string = `${columns.join(",")}\n`;
  private stats: NoteNlpStats = { unmapped: new Map(), needsBigint: false };
  private readonly settings: NoteNlpSettings;

  constructor(settings: NoteNlpSettings) {
    this.settings = settings;
  }

  formatDocument(document: OutputDocument): string {
    const { id, text, entities } = document;
    const { system, date, run } = this.settings;
    const noteId = parseIntegerId(id);
    if (noteId === undefined) throw createInvalidNoteIdError(id);
    const getRowId = createRowIdGenerator(noteId, run);
    const toOffset = createCodePointMap(text);
    let rows = "";
    let rowCount = 0;
    const subsumed = findSubsumedEntities(entities);
    const formatFactModifiers = createFactModifierFormatter(document, toOffset);
    for (const [index, entity] of entities.entries()) {
      const { assertion } = entity;
      const [start, end] = mapSpan(getExtent(entity), toOffset);
      const mention = `${noteId},${this.getSectionConceptId(entity) ?? ""},${formatTextCell(extractSnippet(text, getExtent(entity)))},${start},${formatTextCell(entity.text)}`;
      const status = `${system},${date},,${formatTermExists(entity)},${assertion?.historical ? "past" : ""}`;
      const extraModifiers = `End=${end}${subsumed.has(entity) ? ";Subsumed=true" : ""}${assertion?.suspected ? ";Uncertain=true" : ""}${formatFactModifiers(index)}`;
      for (const { code, standardId, sourceId } of this.getCodings(entity)) {
        rows += `${getRowId(rowCount++)},${mention},${standardId},${sourceId},${status},${formatModifiers(entity, extraModifiers, code)}\n`;
      }
      if (rowCount > limits.maxOmopRowsPerNote) throw createTooManyNoteNlpRowsError(noteId, rowCount);
    }
    this.stats.needsBigint ||= rowCount > 0 && BigInt.asIntN(32, getRowId(rowCount - 1)) !== getRowId(rowCount - 1);
    return rows;
  }

  /** Returns the statistics of the rows written since the last call, and resets them. */
  takeStats(): NoteNlpStats {
    const { stats } = this;
    this.stats = { unmapped: new Map(), needsBigint: false };
    return stats;
  }

  private getSectionConceptId({ section }: PartialEntity): number | undefined {
    return this.settings.concepts.get((section && sectionIdByType[section]) ?? "")?.standardIds[0];
  }

  /** Returns one coding per standard concept of the entity, and one per code that has no standard concept. */
  private getCodings({ concepts = [] }: PartialEntity): readonly ConceptCoding[] {
    const codings: ConceptCoding[] = [];
    for (const { id: code } of concepts) {
      const { sourceId = 0, standardIds = [] } = this.settings.concepts.get(code) ?? {};
      if (standardIds.length === 0) {
        this.stats.unmapped.set(code, (this.stats.unmapped.get(code) ?? 0) + 1);
        codings.push({ code, standardId: 0, sourceId });
      }
      for (const standardId of standardIds) {
        if (codings.every((coding) => coding.standardId !== standardId)) codings.push({ code, standardId, sourceId });
      }
    }
    return codings.length === 0 ? defaultCodings : codings;
  }
}

/** Returns the entities that lie inside one of the same group that has a code. */
function findSubsumedEntities(entities: readonly PartialEntity[]): Set<PartialEntity> {
  const subsumed = new Set<PartialEntity>();
  const codedEndsByGroup = new Map<string, number>();
  for (const entity of sortByPosition(entities)) {
    const [, end] = getExtent(entity);
    if (end <= (codedEndsByGroup.get(entity.group) ?? -1)) subsumed.add(entity);
    else if (entity.concepts?.length) codedEndsByGroup.set(entity.group, end);
  }
  return subsumed;
}

/** The patient does not take a drug that is only an allergy or a contraindication. */
function formatTermExists({ assertion, status }: PartialEntity): string {
  if (status === "allergy" || status === "contraindicated") return "N";
  if (assertion === undefined) return "";
  return isExistingTerm(assertion) ? "Y" : "N";
}

/** CDM 5.4: false if negated, not the patient's, conditional, to be ruled out, or of very low certainty. */
function isExistingTerm({ negated, hypothetical, suspected, family }: Assertion): boolean {
  return !negated && !family && (!hypothetical || suspected === true);
}

/** Returns the mention and the complete words within `snippetMargin` characters of it. */
function extractSnippet(text: string, [start, end]: Span): string {
  const before = text.slice(Math.max(0, start - snippetMargin), start);
  const after = text.slice(end, end + snippetMargin);
  const prefix = start > snippetMargin ? before.replace(/^\S*/, "") : before;
  const suffix = end + snippetMargin < text.length ? after.slice(0, Math.max(0, after.lastIndexOf(" "))) : after;
  return `${prefix}${text.slice(start, end)}${suffix}`.replace(/\s+/g, " ").trim();
}

/** Strips leading characters that a spreadsheet would interpret as a formula. */
export function formatTextCell(text: string, maxLength: number = maxTextLength): string {
  return quoteCell(truncate(toSingleLine(text).replace(/^[\s=+@-]+/, ""), maxLength));
}

function formatModifiers(
  { group, score, assertion }: PartialEntity,
  extraModifiers: string,
  code: string | undefined,
): string {
  let modifiers = "";
  if (assertion !== undefined) {
    for (const name of assertionNames)
      modifiers += `${name === "negated" ? "Negation" : capitalize(name)}=${assertion[name]};`;
  }
  // A group from the input must not add a modifier.
  modifiers += `Group=${group.replace(/[;=]/g, "_")};${score === undefined ? "" : `Score=${score};`}${extraModifiers}`;
  if (code !== undefined) modifiers += `;Code=${code}`;
  return quoteCell(truncate(toSingleLine(modifiers), maxModifiersLength));
}

function truncate(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "");
}

/** The number of runs over the same notes that can have distinct row ids. */
export const maxRunCount = 90;

const rowsPerBlock = 1000;
const noteIdLimit = 10n ** 11n;

/**
 * Returns a function from a row number to its id, which depends only on `noteId` and `run`. Its decimal digits are:
 * run (2 digits) | row number div 1000 (3) | note id (11) | row number mod 1000 (3)
 * Ids are therefore unique, and those of a small database fit the 32-bit column of the standard schema. If `noteId` is
 * negative or has more than 11 digits, its row ids count down from a negative 62-bit hash.
 */
export function createRowIdGenerator(noteId: bigint, run: number): (row: number) => bigint {
  if (noteId < 0n || noteId >= noteIdLimit) {
    const firstRowId = -1n - (createHash("sha256").update(`${run} ${noteId}`).digest().readBigUInt64BE() >> 2n);
    return (row) => firstRowId - BigInt(row);
  }
  return (row) => {
    const block = BigInt(run * rowsPerBlock + Math.floor(row / rowsPerBlock));
    return (block * noteIdLimit + noteId) * BigInt(rowsPerBlock) + BigInt(row % rowsPerBlock);
  };
}

/** Parses a `note_id` or a `person_id`. Returns undefined if it is not a 64-bit integer. */
export function parseIntegerId(id: string): bigint | undefined {
  // pandas writes a column of integers as "12.0" if it has a missing value.
  const digits = /^-?\d{1,19}$|^\d{1,15}(?=\.0+$)/.exec(id)?.[0];
  if (digits === undefined) return undefined;
  const integer = BigInt(digits);
  return BigInt.asIntN(64, integer) === integer ? integer : undefined;
}

/**
 * Replaces each document whose `note_id` an earlier one has with an error record. It runs before batches go to workers,
 * and a resumed run reads the skipped documents through it, so neither changes the result.
 */
export async function* rejectDuplicateNoteIds(
  batches: Iterable<DocumentBatch> | AsyncIterable<DocumentBatch>,
): AsyncGenerator<DocumentBatch> {
  const noteIds = new Int64Set();
  for await (const batch of batches) {
    yield batch.map((document) => {
      const noteId = "error" in document ? undefined : parseIntegerId(document.id);
      if (noteId === undefined || noteIds.add(noteId)) return document;
      return createErrorRecord(document.id, createDuplicateNoteIdError(noteId));
    });
  }
}
