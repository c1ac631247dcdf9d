// Dates the results of an entity that has several, or that is a row of a table whose header has dates.

import { gapKind, getFoldedWord, isColumnGap, type TokenRange, type Tokens } from "../../../text/tokens.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import type { EntityDate } from "../../entity.ts";
import type { TargetList } from "../../facts/targets.ts";
import type { DateCandidate } from "./finder.ts";

/** In tokens: from an entity to its last result, from a result to its date, and the lengths of a line and of a table. */
const [maxRowLength, maxDateDistance, maxTableLength] = [120, 3, 3000];
/** In characters: how far a cell of a table that is aligned with spaces may be from its header. */
const maxMisalignment = 2;

/** Returns the tokens of each result of `entity`, or nothing if one precedes the entity or is far from it. */
function findResultRanges(doc: Doc, { to, measurement, otherMeasurements = [] }: DocEntity): TokenRange[] {
  if (measurement === undefined) return [];
  const ranges: TokenRange[] = [];
  const limit = Math.min(doc.tokens.count, to + maxRowLength);
  let token = to;
  const getOffset = (side: number): number => doc.getSourceSpan({ from: token, to: token + 1 })[side];
  for (const { span } of [measurement, ...otherMeasurements]) {
    while (token < limit && getOffset(0) < span[0]) token++;
    if (token === limit || getOffset(0) !== span[0]) return [];
    const from = token;
    while (token < limit && getOffset(1) <= span[1]) token++;
    ranges.push({ from, to: token });
  }
  return ranges;
}

function assignResultDates(entity: DocEntity, [first, ...others]: readonly (EntityDate | undefined)[]): void {
  entity.date = first;
  entity.otherMeasurements &&= entity.otherMeasurements.map((result, index) =>
    others[index] === undefined ? result : { ...result, date: others[index] },
  );
}

/** Gives each result of "120 on 3 May, 150 on 5 May" or of "3 May: 120, 5 May: 150" its own date. */
export function dateSeries(doc: Doc, entity: DocEntity, candidates: readonly DateCandidate[]): void {
  const { tokens } = doc;
  const unused = new Set(candidates);
  const takeDate = (isAdjacent: (candidate: DateCandidate) => boolean): EntityDate | undefined => {
    const candidate = unused.values().find(isAdjacent);
    if (candidate !== undefined) unused.delete(candidate);
    return candidate?.date;
  };
  const dates = findResultRanges(doc, entity).map(
    ({ from, to }) =>
      takeDate((date) => isAdjacent(tokens, date.to, from)) ?? takeDate((date) => isAdjacent(tokens, to, date.from)),
  );
  if (dates.length === 0) return;
  // The date of a later result is not the first result's.
  const isShared = entity.date !== undefined && !dates.includes(entity.date);
  assignResultDates(entity, dates.with(0, dates[0] ?? (isShared ? entity.date : undefined)));
}

function isAdjacent(tokens: Tokens, end: number, start: number): boolean {
  if (start < end || start - end > maxDateDistance) return false;
  for (let token = end; token < start; token++) if (",;.".includes(getFoldedWord(tokens, token))) return false;
  return tokens.gaps[start] < gapKind.lineBreak;
}

/** Dates the rows under each line whose cells are dates, up to a blank line or the next such line. */
export function dateTables(doc: Doc, candidates: readonly DateCandidate[], targets: TargetList): void {
  const { tokens } = doc;
  const cells = candidates.filter(
    ({ from, to }) => startsCell(tokens, from) && !targets.overlaps({ from: findLineStart(tokens, from), to }),
  );
  if (cells.length === 0) return;
  const headers = [...Map.groupBy(cells, ({ from }) => findLineStart(tokens, from))].filter(
    ([lineStart, dates]) => dates.length > 1 || dates[0].from > lineStart,
  );
  for (const [index, [, header]] of headers.entries()) {
    const start = (header.at(-1) as DateCandidate).to;
    const end = findTableEnd(tokens, start, headers[index + 1]?.[0] ?? tokens.count);
    for (const entity of targets.entities.slice(targets.findNext(start), targets.findNext(end))) {
      const results = findResultRanges(doc, entity);
      if (results.length === 0 || !results.every(({ from }) => startsCell(tokens, from))) continue;
      const isFullRow = results.length === header.length;
      assignResultDates(
        entity,
        results.map(
          (cell, column) => (isFullRow ? header[column] : header.find((date) => isAligned(tokens, date, cell)))?.date,
        ),
      );
    }
  }
}

function startsCell(tokens: Tokens, token: number): boolean {
  return (
    token === 0 ||
    tokens.gaps[token] >= gapKind.wrap ||
    isColumnGap(tokens, token) ||
    getFoldedWord(tokens, token - 1) === "|"
  );
}

function findLineStart({ gaps }: Tokens, token: number): number {
  let start = token;
  while (start > Math.max(0, token - maxRowLength) && gaps[start] < gapKind.wrap) start--;
  return start;
}

function findTableEnd({ gaps }: Tokens, start: number, limit: number): number {
  let end = start;
  while (end < Math.min(limit, start + maxTableLength) && gaps[end] !== gapKind.blankLine) end++;
  return end;
}

/** Two cells are in one column if as many tabs or bars precede each or, without those, if they overlap horizontally. */
function isAligned(tokens: Tokens, first: TokenRange, second: TokenRange): boolean {
  const [a, b] = [first, second].map((cell) => locateCell(tokens, cell));
  if (a.delimiterCount > 0 || b.delimiterCount > 0) return a.delimiterCount === b.delimiterCount;
  return a.start < b.end + maxMisalignment && b.start < a.end + maxMisalignment;
}

/** `start` and `end` are offsets in the cell's line. */
function locateCell(tokens: Tokens, { from, to }: TokenRange): { start: number; end: number; delimiterCount: number } {
  const { text, starts, ends } = tokens;
  const firstToken = findLineStart(tokens, from);
  const before = text.slice(firstToken === 0 ? 0 : ends[firstToken - 1], starts[from]);
  const prefix = before.slice(Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1);
  const delimiterCount = prefix.split(/[\t|]/).length - 1;
  return { start: prefix.length, end: prefix.length + ends[to - 1] - starts[from], delimiterCount };
}
