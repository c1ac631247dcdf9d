import { splitLines } from "./lines.ts";
import { gapKind, getText, type TokenRange, type Tokens, tokenize } from "./tokens.ts";

/** In characters. A longer line is text that mentions a page. */
const maxMarkerLength = 160;
/** A fast path: a text that does not match has no marker. */
const candidatePattern = /page ?\d|\n\r?\n[ \t-]*\d+ ?[/-]|\f/i;
const pageNumberPattern = /\bpage ?\d+ ?(?:\/|of|sur|de) ?\d|(?:^|[-–|] ?|\s\s|\t)page ?\d+(?:$| ?[-–|]|\s\s|\t)/i;
/** "1/2" or "- 2 -" at the start of a line. */
const bareNumberPattern = /^(?:\d\d? ?\/ ?\d\d?(?![\d/])|- ?\d+ ?-)/;
/** What a header or footer says of the patient or of the document. */
const identifierPattern =
  /\b(?:ipp|nip|nda|mrn|dob|finess|n[ée]e? le|date of birth|hosp(?:ital)? no|printed|imprim[ée] le|dit[ée] le|confidenti[ae]l)\b/i;

/** A text without its page headers and footers. */
export interface BodyText {
  readonly tokens: Tokens;
  /** For each token of the whole text, then for its end, the number of body tokens before it. */
  readonly bodyIndices: Int32Array;
}

/** Returns undefined if the text has no page header or footer. Otherwise a line break replaces each. */
export function removePageMarkers(tokens: Tokens): BodyText | undefined {
  const { text, starts, ends, count } = tokens;
  const markers = candidatePattern.test(text) ? findPageMarkers(tokens) : [];
  if (markers.length === 0) return undefined;
  const bodyIndices = new Int32Array(count + 1);
  const parts: string[] = [];
  let [bodyStart, bodyCount] = [0, 0];
  for (const { from, to } of [...markers, { from: count, to: count }]) {
    if (bodyStart < from) parts.push(text.slice(starts[bodyStart], ends[from - 1]));
    for (let token = bodyStart; token < from; token++) bodyIndices[token] = bodyCount++;
    bodyIndices.fill(bodyCount, from, to + 1);
    bodyStart = to;
  }
  return { tokens: tokenize(parts.join("\n"), tokens.table), bodyIndices };
}

/** Returns the lines that number a page, with the adjacent lines that identify the patient or the document. */
function findPageMarkers(tokens: Tokens): TokenRange[] {
  const lines = splitLines(tokens);
  const texts = lines.map(({ from, to, length }) => (length > maxMarkerLength ? "" : getText(tokens, from, to)));
  const isMarker = lines.map((line, index) => isPageBoundary(tokens, line, texts[index]));
  for (let index = 1; index < lines.length; index++)
    isMarker[index] ||= isMarker[index - 1] && identifierPattern.test(texts[index]);
  for (let index = lines.length - 2; index >= 0; index--)
    isMarker[index] ||= isMarker[index + 1] && identifierPattern.test(texts[index]);
  return lines.filter((_, index) => isMarker[index]);
}

function isPageBoundary({ text, starts, ends, gaps, count }: Tokens, { from, to }: TokenRange, line: string): boolean {
  if (pageNumberPattern.test(line)) return true;
  if (from === 0 || to === count || gaps[from] !== gapKind.blankLine) return false;
  const number = bareNumberPattern.exec(line)?.[0];
  if (number === line) return gaps[to] === gapKind.blankLine;
  const isAfterFormFeed = text.slice(ends[from - 1], starts[from]).includes("\f");
  return (number !== undefined || isAfterFormFeed) && identifierPattern.test(line);
}
