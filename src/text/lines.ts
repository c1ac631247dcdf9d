import { languages } from "./languages/all.ts";
import { gapKind, getFoldedWord, getText, type TokenRange, type Tokens } from "./tokens.ts";
import { tokenFlag } from "./words.ts";

/** In columns. Shorter lines of equal length are list items, and longer ones are whole paragraphs. */
const [minWrapWidth, maxWrapWidth] = [36, 140];
/** In a proportional font, a wrapped line has at least this fraction of the wrap width. */
const minRaggedFill = 0.7;
/** In columns. The estimated width is the least that fits the evidence, so a full line may exceed it. */
const widthTolerance = 8;
/** In tokens. */
const maxLabelLength = 5;

const nonFinalWords = new Set(languages.flatMap((language) => language.nonFinalWords));
const nonInitialWords = new Set(languages.flatMap((language) => language.nonInitialWords));
/** Column separators, dot leaders and tick boxes. */
const tableRowPattern = /[\t|☐☑☒]|[^\s.] {3}|\.{4}|\[[ x]?\]/i;

export interface Line extends TokenRange {
  /** In columns, with the indentation. */
  readonly length: number;
  /** The length that it would have with the first word of the next line. */
  readonly extendedLength: number;
}

/** Sets the gap of each line break that only wraps a line to `gapKind.wrap`. */
export function markWrappedLines(tokens: Tokens): void {
  const lines = splitLines(tokens);
  if (lines.length < 2) return;
  const width = estimateWrapWidth(tokens, lines);
  for (let index = 1; index < lines.length; index++) {
    const next = lines[index];
    if (tokens.gaps[next.from] !== gapKind.blankLine && isWrap(tokens, lines[index - 1], next, width))
      tokens.gaps[next.from] = gapKind.wrap;
  }
}

export function splitLines({ text, count, starts, ends, gaps }: Tokens): Line[] {
  const lines: Line[] = [];
  for (let from = 0, to = 1; to <= count; to++) {
    if (to < count && gaps[to] < gapKind.wrap) continue;
    let start = starts[from];
    while (start > 0 && text.charCodeAt(start - 1) === 32) start--;
    const length = ends[to - 1] - start;
    let wordEnd = to + 1;
    while (wordEnd < count && gaps[wordEnd] === gapKind.none) wordEnd++;
    const hasNextLine = to < count && gaps[to] !== gapKind.blankLine;
    lines.push({
      from,
      to,
      length,
      extendedLength: hasNextLine ? length + 1 + ends[wordEnd - 1] - starts[to] : length,
    });
    from = to;
  }
  return lines;
}

const scoreDeltas = new Int32Array(maxWrapWidth + 2);

/**
 * Returns the width that explains the most line breaks in mid-sentence, less the lines that exceed it, or 0 if there is
 * none. A width explains a break if the line fits in it and the next word does not.
 */
function estimateWrapWidth(tokens: Tokens, lines: readonly Line[]): number {
  scoreDeltas.fill(0);
  for (const [index, line] of lines.entries()) {
    const { length, extendedLength } = line;
    if (extendedLength <= minWrapWidth) continue;
    scoreDeltas[0]--;
    scoreDeltas[Math.min(length, maxWrapWidth + 1)]++;
    if (length > maxWrapWidth || extendedLength === length || !isMidSentence(tokens, line, lines[index + 1])) continue;
    scoreDeltas[length]++;
    scoreDeltas[Math.min(extendedLength, maxWrapWidth + 1)]--;
  }
  let [bestWidth, bestScore] = [0, 0];
  for (let width = 0, score = 0; width <= maxWrapWidth; width++) {
    score += scoreDeltas[width];
    if (score > bestScore && width >= minWrapWidth) [bestWidth, bestScore] = [width, score];
  }
  return bestWidth;
}

/** Whether the text around a line break suggests that a sentence continues, whatever the wrap width. */
function isMidSentence(tokens: Tokens, line: Line, next: Line): boolean {
  if (tokens.flags[line.to - 1] & tokenFlag.terminal || startsListItem(tokens, next.from)) return false;
  if (endsMidPhrase(tokens, line) || tokens.flags[line.to - 1] & tokenFlag.comma) return true;
  if (nonInitialWords.has(getFoldedWord(tokens, next.from))) return true;
  return !isCapitalisedWord(tokens, next.from) && !startsWithLabel(tokens, next) && hasFullStop(tokens, next);
}

function isWrap(tokens: Tokens, line: Line, next: Line, width: number): boolean {
  const isFull = width > 0 && line.length <= width + widthTolerance && line.extendedLength > width;
  if (startsListItem(tokens, next.from)) return false;
  if (endsMidPhrase(tokens, line) && (isFull || !isFormLine(tokens, line, next))) return true;
  if (!isFull) {
    const isNearlyFull = width > 0 && line.length >= minRaggedFill * width && line.length <= width / minRaggedFill;
    return isNearlyFull && isMidSentence(tokens, line, next) && !isTableRow(tokens, line);
  }
  if (tokens.flags[line.to - 1] & tokenFlag.comma || nonInitialWords.has(getFoldedWord(tokens, next.from))) return true;
  if (startsWithLabel(tokens, next) && !isLowerCaseWord(tokens, next.from)) return false;
  return !isTableRow(tokens, line);
}

/** Whether a short line that seems unfinished is a form's field, as in "Fever no" above "Cough yes". */
function isFormLine(tokens: Tokens, { to }: Line, next: Line): boolean {
  if (startsWithLabel(tokens, next)) return true;
  const isAnswer = getFoldedWord(tokens, to - 1) === "no" && !(tokens.flags[to - 2] & tokenFlag.punctuation);
  return isAnswer && !nonFinalWords.has(getFoldedWord(tokens, to - 2)) && !hasFullStop(tokens, next);
}

/** Whether the line ends in an elision, or in a word such as "with", "the" or "denies". */
function endsMidPhrase(tokens: Tokens, { from, to }: Line): boolean {
  const { flags, starts, ends } = tokens;
  const last = to - 1;
  if (last === from) return (flags[last - 1] & tokenFlag.comma) !== 0 && nonFinalWords.has(getFoldedWord(tokens, last));
  if (flags[last] & tokenFlag.apostrophe) return (flags[last - 1] & tokenFlag.clitic) !== 0;
  if (!nonFinalWords.has(getFoldedWord(tokens, last))) return false;
  // In "Smoking: denies" and "Fever - no", the word is a form's answer.
  if (starts[last] - ends[last - 1] > 1 || tokens.text[starts[last] - 1] === "\t") return false;
  if (!(flags[last - 1] & tokenFlag.punctuation)) return true;
  return ",.;')".includes(getFoldedWord(tokens, last - 1)) && !(flags[last - 2] & tokenFlag.fullStop);
}

/** Whether `token` is a bullet, or the number of "2." or "2)" before a word. */
function startsListItem(tokens: Tokens, token: number): boolean {
  const { flags, gaps, count } = tokens;
  if (flags[token] & tokenFlag.bullet || getFoldedWord(tokens, token) === "#") return true;
  if (!(flags[token] & tokenFlag.number) || token + 2 >= count || gaps[token + 2] !== gapKind.space) return false;
  return getFoldedWord(tokens, token).length <= 2 && ".)/-".includes(getFoldedWord(tokens, token + 1));
}

/** Whether the line starts with a few words and a colon. */
function startsWithLabel(tokens: Tokens, { from, to }: TokenRange): boolean {
  for (let token = from + 1; token < Math.min(to, from + maxLabelLength); token++) {
    if (getFoldedWord(tokens, token) === ":") return (tokens.flags[token - 1] & tokenFlag.number) === 0;
    if (tokens.flags[token] & (tokenFlag.terminal | tokenFlag.comma)) break;
  }
  return false;
}

function isTableRow(tokens: Tokens, { from, to }: Line): boolean {
  return tableRowPattern.test(getText(tokens, from, to));
}

function hasFullStop({ flags, gaps }: Tokens, { from, to }: TokenRange): boolean {
  for (let token = from + 1; token < to; token++) {
    if (!(flags[token] & tokenFlag.fullStop) || flags[token - 1] & tokenFlag.fullStop) continue;
    if (token + 1 === to || gaps[token + 1] !== gapKind.none) return true;
  }
  return false;
}

const caseFlags = tokenFlag.capitalised | tokenFlag.hasLowerCase;

function isCapitalisedWord({ flags }: Tokens, token: number): boolean {
  return (flags[token] & caseFlags) === caseFlags;
}

export function isLowerCaseWord({ flags }: Tokens, token: number): boolean {
  return (flags[token] & caseFlags) === tokenFlag.hasLowerCase;
}

/**
 * Whether the line break before `token` is probably within a sentence in capitals, though the wrap width does not
 * explain it: the first line is unfinished prose, and the second has a full stop and is not much longer.
 */
export function continuesInCapitals(tokens: Tokens, token: number): boolean {
  const { flags, gaps, count } = tokens;
  if ((flags[token - 1] | flags[token]) & tokenFlag.hasLowerCase || flags[token - 1] & tokenFlag.terminal) return false;
  let [from, to] = [token - 1, token + 1];
  while (from > 0 && gaps[from] < gapKind.wrap) from--;
  while (to < count && gaps[to] < gapKind.wrap) to++;
  const [lineText, next] = [getText(tokens, from, token), { from: token, to }];
  if (/[a-z:]/.test(lineText) || tableRowPattern.test(lineText)) return false;
  if (nonInitialWords.has(getFoldedWord(tokens, token))) return !startsWithLabel(tokens, next);
  if (lineText.length < minRaggedFill * getText(tokens, token, to).length) return false;
  if (startsListItem(tokens, token) || startsWithLabel(tokens, next) || !hasFullStop(tokens, next)) return false;
  for (let word = from; word < token - 1; word++) if (nonFinalWords.has(getFoldedWord(tokens, word))) return true;
  return false;
}
