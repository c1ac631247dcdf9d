import type { SourceLocation } from "../../core/error.ts";
import { createAmbiguousQuotingError, createInvalidRowError } from "./errors.ts";
import { findLineEnd, type ParsedRecord, type ParseResult, parseRecord, type Quoting } from "./quoting.ts";
import { isBlank } from "./table.ts";

/** How many characters after an ambiguous record are searched for evidence of the file's quoting. */
const lookaheadLength = 1 << 22;

export interface DialectConfig {
  readonly delimiter: string;
  readonly header: readonly string[];
  readonly isHeaderQuoted: boolean;
  /** Whether one cell may contain both tabs and line breaks, as a note does. */
  readonly hasFreeText: boolean;
}

/** Parses the records that contain a quote, and infers from them which `Quoting` the file uses. */
export class DialectParser {
  /** The number of cells in a well-formed record. */
  columnCount: number;
  private readonly config: DialectConfig;
  /** In order of preference. */
  private readonly quotings: readonly Quoting[];
  /** The quotings that are consistent with the records so far. */
  private candidates: readonly Quoting[];
  private hasLookedAhead = false;
  /** The first record for which the lookahead had no evidence, and the quotings that agree with how it was read. */
  private assumption: { readonly line?: number; readonly quotings: readonly Quoting[] } | undefined;

  constructor(config: DialectConfig) {
    const { delimiter, header, isHeaderQuoted } = config;
    const mayBeUnquoted = delimiter === "\t" && !isHeaderQuoted;
    this.config = config;
    this.columnCount = header.length;
    this.quotings = isHeaderQuoted ? ["doubled", "r", "spark"] : ["doubled", "spark", "r"];
    if (mayBeUnquoted) this.quotings = [...this.quotings, "none"];
    this.candidates = this.quotings;
  }

  /** Returns the record at offset `start`, or undefined if more text is needed. `isLast`: `text` ends the file. */
  parse(text: string, start: number, isLast: boolean, location: SourceLocation): ParsedRecord | undefined {
    const hasLookahead = isLast || text.length - start > lookaheadLength;
    const standard = parseRecord(text, start, this.config.delimiter, "doubled");
    if (standard === "unclosed" && !isLast && this.candidates.includes("doubled")) return undefined;
    // Without a backslash, the other quotings either agree with the standard one or are invalid.
    const isStandard = isRecord(standard) && !text.slice(start, standard.end).includes("\\");
    if (isStandard && !this.quotings.includes("none")) {
      if (standard.hasEscapedQuote) this.narrowCandidates(["doubled"], location);
      return standard;
    }
    const results = this.quotings.map((quoting) =>
      quoting === "doubled" ? standard : parseRecord(text, start, this.config.delimiter, quoting),
    );
    const records = results.filter(isRecord);
    const isQuoted = records.some(({ quoting }) => quoting !== "none");
    const needsMoreText = isQuoted || this.candidates.includes("none") ? !hasLookahead : !isLast;
    if (results.includes("unclosed") && needsMoreText) return undefined;

    const valid = records.filter((record) => this.isValid(record, standard, text, start));
    if (valid.length === 0 || (!isQuoted && standard === "unclosed" && !this.candidates.includes("none"))) {
      return this.parseIrregular(records, standard, text, start, location);
    }
    return this.resolveRecords(valid, text, start, hasLookahead, location);
  }

  /** Returns the one of `valid` that fits the rest of the file, or undefined if that needs more lookahead. */
  private resolveRecords(
    valid: readonly ParsedRecord[],
    text: string,
    start: number,
    hasLookahead: boolean,
    location: SourceLocation,
  ): ParsedRecord | undefined {
    // Outside free text, lines that are complete rows are never one cell.
    const unquoted = valid.find(({ quoting }) => quoting === "none");
    if (!this.config.hasFreeText && unquoted && valid.some(({ end }) => end > unquoted.end)) return unquoted;
    this.narrowCandidates(valid.map(getQuoting), location);
    if (!this.selectCandidates(valid).every((record, _, [first]) => isSameRecord(record, first))) {
      if (!this.hasLookedAhead && !hasLookahead) return undefined;
      this.lookAhead(text, start, location);
    }
    return this.chooseRecord(this.selectCandidates(valid), text, start, location);
  }

  /** Whether a writer that uses `record.quoting` can have produced the record. */
  private isValid(record: ParsedRecord, standard: ParseResult, text: string, start: number): boolean {
    if (record.cells.length !== this.columnCount) return false;
    if (record.quoting !== "none") return !(record.hasBareQuote && this.config.delimiter === "\t");
    const escaped = text.slice(start, record.end).includes('\\"') || !isRecord(standard);
    const quoted = escaped ? parseRecord(text, start, "\t", "r") : standard;
    if (!isRecord(quoted) || quoted.cells.length !== this.columnCount) return true;
    return !quoted.hasEscapedQuote && this.isSequenceOfRows(text.slice(start, quoted.end));
  }

  /** Whether the lines of `written` are complete rows of unquoted TSV. */
  private isSequenceOfRows(text: string): boolean {
    const rows = splitRows(text);
    const completeCount = rows.filter((cells) => cells.length === this.columnCount).length;
    if (completeCount === rows.length) return true;
    // Some rows may omit their last cells, unless the lines can be those of one note.
    const mayBeNote = this.config.hasFreeText && this.candidates.includes("doubled");
    return !mayBeNote && completeCount > 1 && 2 * completeCount > rows.length;
  }

  /** Parses a record that is valid under no quoting, such as one that omits its last cells. */
  private parseIrregular(
    records: readonly ParsedRecord[],
    standard: ParseResult,
    text: string,
    start: number,
    location: SourceLocation,
  ): ParsedRecord {
    const isTsv = this.config.delimiter === "\t";
    const quoted = records.filter(({ quoting }) => quoting !== "none");
    const record = quoted.find(({ cells }) => cells.length === this.columnCount) ?? this.selectCandidates(quoted)[0];
    if (record !== undefined) return record;
    if (isTsv && (standard !== "unclosed" || this.candidates.includes("none"))) return parseUnquoted(text, start);
    throw createInvalidRowError(
      location,
      "A quoted cell has a missing or misplaced closing quote.",
      "Close it, double each quote inside it, and check that the file is complete.",
    );
  }

  /** A record that contradicts every candidate was edited separately, and is no evidence. */
  private narrowCandidates(quotings: readonly Quoting[], location: SourceLocation): void {
    const remaining = this.candidates.filter((quoting) => quotings.includes(quoting));
    if (remaining.length === 0) return;
    this.candidates = remaining;
    if (this.assumption?.quotings.includes(remaining[0]) === false) {
      throw createAmbiguousQuotingError({ ...location, line: this.assumption.line });
    }
  }

  private selectCandidates(records: readonly ParsedRecord[]): readonly ParsedRecord[] {
    const selected = records.filter(({ quoting }) => this.candidates.includes(quoting));
    return selected.length > 0 ? selected : records;
  }

  /** Keeps the candidates under which the text from `start` has the fewest invalid records. Runs once for a file. */
  private lookAhead(text: string, start: number, location: SourceLocation): void {
    if (this.hasLookedAhead) return;
    this.hasLookedAhead = true;
    const counts = this.candidates.map((quoting) => this.countInvalidRecords(text, start, quoting));
    const minCount = Math.min(...counts);
    this.narrowCandidates(
      this.candidates.filter((_, index) => counts[index] === minCount),
      location,
    );
  }

  private countInvalidRecords(text: string, start: number, quoting: Quoting): number {
    const { delimiter } = this.config;
    const sample = text.slice(start, start + lookaheadLength);
    const isTruncated = sample.length === lookaheadLength;
    let invalidCount = 0;
    // The second half of a truncated sample only completes the records that start in the first.
    for (let offset = 0; offset < (isTruncated ? sample.length / 2 : sample.length);) {
      const record = parseRecord(sample, offset, delimiter, quoting);
      if (record === "unclosed" && isTruncated) break;
      const standard = quoting === "none" ? parseRecord(sample, offset, delimiter, "doubled") : record;
      if (!isRecord(record) || !(record.cells.every(isBlank) || this.isValid(record, standard, sample, offset))) {
        invalidCount++;
      }
      offset = isRecord(record) ? record.end : findLineEnd(sample, offset) + 1;
    }
    return invalidCount;
  }

  /** Chooses among `records`, which are all valid and consistent with the rest of the file. */
  private chooseRecord(
    records: readonly ParsedRecord[],
    text: string,
    start: number,
    location: SourceLocation,
  ): ParsedRecord {
    const [preferred] = records;
    const alternatives = records.filter((record) => !isSameRecord(record, preferred));
    if (alternatives.length === 0) return preferred;
    if (alternatives.every(({ end }) => end === preferred.end)) {
      const quotings = records.filter((record) => !alternatives.includes(record)).map(getQuoting);
      this.assumption ??= { line: location.line, quotings };
      return preferred;
    }
    if (alternatives.length === 1 && alternatives[0].quoting === "none") {
      const rows = splitRows(text.slice(start, preferred.end));
      const nextRows = splitRows(text.slice(preferred.end, findLineEnd(text, preferred.end)));
      if (hasConsecutiveIds([...rows, ...nextRows].filter((cells) => cells.length > 1))) return alternatives[0];
      if (hasTypeMismatch(rows)) return preferred;
    }
    throw createAmbiguousQuotingError(location);
  }
}

function isRecord(result: ParseResult): result is ParsedRecord {
  return typeof result !== "string";
}

function getQuoting({ quoting }: ParsedRecord): Quoting {
  return quoting;
}

function isSameRecord(first: ParsedRecord, second: ParsedRecord): boolean {
  return first.end === second.end && first.cells.every((cell, index) => cell === second.cells[index]);
}

function parseUnquoted(text: string, start: number): ParsedRecord {
  return parseRecord(text, start, "\t", "none") as ParsedRecord;
}

function splitRows(text: string): string[][] {
  return text.split("\n").flatMap((line) => (isBlank(line) ? [] : [line.split("\t")]));
}

/** Whether the first column counts up by one, as in `n7`, `n8`, `n9`. Two rows are too few to show it. */
function hasConsecutiveIds(rows: readonly string[][]): boolean {
  const ids = rows.map(([id]) => /^(\D*)(\d{1,15})$/.exec(id));
  const [first] = ids;
  if (first === null || rows.length < 3) return false;
  return ids.every((id, index) => id?.[1] === first[1] && Number(id[2]) === Number(first[2]) + index);
}

/** Whether a later row has a number where the first opens a quote, or has no digit where the first has a numeric id. */
function hasTypeMismatch([first, ...rows]: readonly string[][]): boolean {
  const isNumber = (cell = ""): boolean => /^\d+(?:[.,]\d+)?\r?$/.test(cell);
  const textIndex = first.findIndex((cell) => cell.startsWith('"'));
  return rows.some((cells) => isNumber(cells[textIndex]) || (isNumber(first[0]) && /^\D+$/.test(cells[0])));
}
