import type { MeasurementData } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import { createPhraseSet, type PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import type { UnitMatch, UnitParser } from "../../../text/quantities/units.ts";
import { gapKind } from "../../../text/tokens.ts";
import type { DocEntity } from "../../doc.ts";
import type { TargetList } from "../../facts/targets.ts";
import { type Assignments, type Result, resultKind, toReferenceRange } from "./result.ts";

/** In lexemes: between two cells that are read, and from a row back to the header of its table. */
const [maxCellGap, maxHeaderDistance] = [16, 1000];

/** Reads the rows of a laboratory report: a test, then a cell for each result, its unit and its reference range. */
export class TableReader {
  private readonly units: UnitParser;
  private readonly referenceHeaders: PhraseTrie<true>;

  constructor(units: UnitParser, data: MeasurementData) {
    this.units = units;
    this.referenceHeaders = createPhraseSet(data.references);
  }

  /** Adds each result that is a cell of a row to `assignments`. */
  readRows(lexemes: Lexemes, results: readonly Result[], tests: TargetList, assignments: Assignments): void {
    for (let index = 0, end = 1; index < results.length; index = end++) {
      const { start } = results[index];
      if (!startsColumn(lexemes, start)) continue;
      const test = tests.entities[tests.findNext(lexemes.getToken(start)) - 1] as DocEntity | undefined;
      if (test === undefined || !this.isNextCell(lexemes, lexemes.getIndex(test.to), start)) continue;
      while (end < results.length && this.isNextCell(lexemes, results[end - 1].suffixEnd, results[end].start)) end++;
      this.readRow(lexemes, test, results.slice(index, end), assignments);
    }
  }

  /** Returns the unit that follows the name of `test`, in brackets or in a cell of its own: "Hb (g/dL)". */
  parseNameUnit(lexemes: Lexemes, test: DocEntity): UnitMatch | undefined {
    const end = lexemes.getIndex(test.to);
    const hasMark = lexemes.isMark(end, "([|,");
    const unit = hasMark || lexemes.startsCell(end) ? this.units.parse(lexemes, end + Number(hasMark)) : undefined;
    // A single letter is a flag or a side: "(L)".
    const isLetter = unit?.end === end + Number(hasMark) + 1 && /^[a-z]$/.test(lexemes.getText(unit.end - 1));
    return unit && !isLetter && (lexemes.isMark(unit.end, ")]|:") || lexemes.startsCell(unit.end)) ? unit : undefined;
  }

  private readRow(lexemes: Lexemes, test: DocEntity, cells: readonly Result[], assignments: Assignments): void {
    const [first] = cells;
    const isReference =
      first.kind === resultKind.range
        ? cells.length > 1
        : first.comparator !== undefined && cells.length > 1 && this.hasLeadingReferenceColumn(lexemes, first.start);
    const values = cells.filter(
      (cell, index) => !(index === 0 && isReference) && (cells.length === 1 || !isDate(cell)),
    );
    // A unit that is written once applies to the whole row.
    const rowUnits = cells.filter(({ unit }) => unit !== undefined);
    const hasOneUnit = rowUnits.every(({ unit }) => unit?.code === rowUnits[0].unit?.code);
    const rowRange = isReference ? toReferenceRange(first) : cells[cells.length - 1].referenceRange;
    const referenceRange = hasOneUnit ? rowRange : undefined;
    for (const cell of cells) assignments.set(cell, []);
    for (const cell of values) {
      const isNumber = cell.kind === resultKind.number;
      const unit = cell.unit ?? (isNumber && rowUnits.length === 1 ? rowUnits[0].unit : undefined);

      assignments.set(cell, [[test, { ...cell, unit, referenceRange: cell.referenceRange ?? referenceRange }]]);
    }
  }

  /** Whether `start` starts a cell of the same line as `end`, with only marks, a unit or a bracketed note between them. */
  private isNextCell(lexemes: Lexemes, end: number, start: number): boolean {
    if (start < end || start - end > maxCellGap || !startsColumn(lexemes, start)) return false;
    let isInBrackets = false;
    for (let index = end; index < start; index++) {
      if (lexemes.getGap(index) >= gapKind.wrap) return false;
      const { kind, text } = lexemes.get(index);
      if (text === "(" || text === ")") isInBrackets = text === "(";
      if (kind === "symbol" || isInBrackets) continue;
      const unit = this.units.parse(lexemes, index);
      if (unit === undefined) return false;
      index = unit.end - 1;
    }
    return true;
  }

  /** Whether a header above has a reference column that is not its last, so that a first cell "< 5" is no result. */
  private hasLeadingReferenceColumn(lexemes: Lexemes, start: number): boolean {
    for (let index = start; index > Math.max(0, start - maxHeaderDistance); index--) {
      const header = startsColumn(lexemes, index) ? this.referenceHeaders.match(lexemes, index) : undefined;
      if (header === undefined) continue;
      let columnCount = 0;
      for (let other = index; columnCount < 2 && lexemes.getGap(other) < gapKind.wrap; other--)
        columnCount += Number(startsColumn(lexemes, other));
      return columnCount === 1;
    }
    return false;
  }
}

/** Whether the lexeme starts a cell other than the first of its line. */
function startsColumn(lexemes: Lexemes, index: number): boolean {
  return lexemes.getGap(index) < gapKind.wrap && (lexemes.startsCell(index) || lexemes.getText(index - 1) === "|");
}

function isDate({ kind, numbers: [first, second], unit }: Result): boolean {
  if (unit !== undefined) return false;
  return kind === resultKind.pair
    ? first <= 31 && second <= 12 && second !== 10
    : kind === resultKind.number && /^20[0-4]\d$/.test(`${first}`);
}
