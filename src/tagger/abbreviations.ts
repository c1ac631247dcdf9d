import { combineHashes, hashText } from "../core/hash.ts";
import { HashIndex } from "../core/hash-index.ts";
import { prefetchRows } from "../core/prefetch.ts";
import { computePhraseKey, emptyPhraseKey, isContent } from "../terminology/phrase.ts";
import { countBelow } from "../text/offsets.ts";
import { getFlags, getFoldedWord, getText, type TokenRange, type Tokens } from "../text/tokens.ts";
import { tokenFlag } from "../text/words.ts";

/** A short form that a document defines, as in "mitral stenosis (MS)" or "MS (mitral stenosis)". */
export interface Abbreviation {
  readonly short: TokenRange;
  readonly long: TokenRange;
  /** The sentence that contains the definition. */
  readonly sentence: TokenRange;
}

type AbbreviationForms = Omit<Abbreviation, "sentence">;

const maxShortFormLength = 10;
export const maxShortFormTokenCount = 5;
const maxDefinitionsPerShortForm = 8;
const maxParentheticalLength = 12;
const parentheticalDelimiters = new Set([")", "]", ";", "(", "["]);

/** The abbreviations that a document defines, found by the letter alignment of Schwartz and Hearst (2003). */
export class Abbreviations {
  readonly all: Abbreviation[] = [];
  /** The tokens at which a short form may start, in order. Most short texts have none. */
  readonly shortFormStarts: readonly number[];
  private readonly tokens: Tokens;
  /** By the short form's phrase key, in the order of the text. */
  private definitionsByKey: Map<number, Abbreviation[]> | undefined = undefined;

  constructor(tokens: Tokens, sentenceBounds: readonly number[]) {
    this.tokens = tokens;
    for (let sentence = 1; sentence < sentenceBounds.length; sentence++) {
      const start = sentenceBounds[sentence - 1];
      const end = sentenceBounds[sentence];
      for (let token = start + 1; token < end; token++) {
        if (isOpeningBracket(tokens, token)) this.parseParenthetical(token, start, end);
      }
    }
    this.shortFormStarts = this.all.length === 0 ? [] : findShortFormStarts(tokens, this.all);
  }

  /** Whether a short form may start in the tokens `[from, to)`. */
  hasShortFormStart(from: number, to: number): boolean {
    const { shortFormStarts } = this;
    const index = countBelow(shortFormStarts, from);
    return index < shortFormStarts.length && shortFormStarts[index] < to;
  }

  /** Returns the definition of the short form `[from, to)`: the nearest preceding one, or else the first. */
  find(from: number, to: number): Abbreviation | undefined {
    const isPossible = this.shortFormStarts.length > 0 && this.hasShortFormStart(from, from + 1);
    return isPossible ? this.findNearestDefinition(from, to) : undefined;
  }

  private findNearestDefinition(from: number, to: number): Abbreviation | undefined {
    const definitions = this.definitionsByKey?.get(computePhraseKey(this.tokens, from, to));
    if (definitions === undefined) return undefined;
    const nearest = definitions.findLast(({ short }) => short.from <= from) ?? definitions[0];
    // "Or", "or" and "ORS" are not the short form "OR", but "ORs" is.
    const { tokens } = this;
    if (getText(tokens, from, to) === `${getText(tokens, nearest.short.from, nearest.short.to)}S`) return undefined;
    return hasInnerCapital(tokens, from, to) || tokens.words[from] === tokens.words[nearest.short.from]
      ? nearest
      : undefined;
  }

  private parseParenthetical(bracket: number, start: number, end: number): void {
    const { tokens } = this;
    const from = bracket + 1;
    let to = from;
    while (to < end && to - from <= maxParentheticalLength && !isParentheticalEnd(tokens, to)) to++;
    if (to === from || to === end || to - from > maxParentheticalLength) return;
    const shortTo = getFlags(tokens, Math.min(from + 1, to)) & tokenFlag.comma ? from + 1 : to;
    const forms =
      matchDefinition(tokens, { from, to: shortTo }, start, bracket) ??
      matchDefinition(tokens, { from: bracket - 1, to: bracket }, from, to);
    // After a short form, the entire parenthetical must be its long form.
    if (forms === undefined || (forms.short.from < bracket && forms.long.from > from + 1)) return;
    const key = computePhraseKey(tokens, forms.short.from, forms.short.to);
    this.definitionsByKey ??= new Map();
    const earlierDefinitions = this.definitionsByKey.get(key) ?? [];
    const isDuplicate =
      earlierDefinitions.length > 0 &&
      getLongFormKey(tokens, earlierDefinitions[earlierDefinitions.length - 1]) === getLongFormKey(tokens, forms);
    if (isDuplicate || earlierDefinitions.length >= maxDefinitionsPerShortForm) return;
    const abbreviation = { ...forms, sentence: { from: start, to: end } };
    this.all.push(abbreviation);
    const otherKeys = listOtherNumberHashes(tokens, forms.short).map((hash) => combineHashes(emptyPhraseKey, hash));
    for (const formKey of [key, ...otherKeys])
      this.definitionsByKey.set(formKey, [...earlierDefinitions, abbreviation]);
  }
}

function isOpeningBracket(tokens: Tokens, token: number): boolean {
  const flags = getFlags(tokens, token);
  return (
    (flags & tokenFlag.openingBracket) !== 0 ||
    (flags === tokenFlag.punctuation && getFoldedWord(tokens, token) === "[")
  );
}

/** Returns the hash of "MI" for "MIs", and conversely, since a word this short is its own singular form. */
function listOtherNumberHashes(tokens: Tokens, { from, to }: TokenRange): number[] {
  const surface = getText(tokens, from, to);
  if (!/^[A-Z]{2}s?$/.test(surface)) return [];
  return [hashText((surface.length === 2 ? `${surface}s` : surface.slice(0, 2)).toLowerCase())];
}

function isParentheticalEnd(tokens: Tokens, token: number): boolean {
  return (
    (getFlags(tokens, token) & tokenFlag.punctuation) !== 0 && parentheticalDelimiters.has(getFoldedWord(tokens, token))
  );
}

function findShortFormStarts(tokens: Tokens, abbreviations: readonly Abbreviation[]): number[] {
  const { words, count } = tokens;
  const keys = tokens.table.singularHashes;
  const firstWords = new HashIndex();
  for (const { short } of abbreviations)
    for (const hash of [keys[words[short.from]], ...listOtherNumberHashes(tokens, short)]) firstWords.set(hash, 1);
  prefetchRows(keys, 1, words, count);
  const starts: number[] = [];
  for (let token = 0; token < count; token++) if (firstWords.get(keys[words[token]]) !== 0) starts.push(token);
  return starts;
}

function getLongFormKey(tokens: Tokens, { long }: AbbreviationForms): number {
  return computePhraseKey(tokens, long.from, long.to);
}

function hasInnerCapital(tokens: Tokens, from: number, to: number): boolean {
  const suffix = getText(tokens, from, to).slice(1);
  return suffix !== suffix.toLowerCase();
}

function isPossibleShortForm(tokens: Tokens, from: number, to: number): boolean {
  const isShortCapitalisedWord =
    to - from === 1 &&
    (getFlags(tokens, from) & tokenFlag.capitalised) !== 0 &&
    getFoldedWord(tokens, from).length <= 4;
  return isShortCapitalisedWord || (to - from <= maxShortFormTokenCount && hasInnerCapital(tokens, from, to));
}

function matchDefinition(tokens: Tokens, short: TokenRange, from: number, to: number): AbbreviationForms | undefined {
  const letters = getShortFormLetters(tokens, short);
  if (letters.length < 2 || letters.length > maxShortFormLength) return undefined;
  const long =
    matchInitials(tokens, letters, { from, to }) ??
    alignLongForm(tokens, letters, { from, to }, false) ??
    alignLongForm(tokens, letters, { from, to }, true);
  return long && { short, long };
}

/** Returns the last words of a token range if their initials are `letters`. Alignment finds all of "MM" in "melanoma". */
function matchInitials(tokens: Tokens, letters: string, { from: start, to }: TokenRange): TokenRange | undefined {
  const from = to - letters.length;
  const hasInitial = (letter: string, index: number): boolean =>
    isContent(tokens, from + index) && getFoldedWord(tokens, from + index)[0] === letter;
  return from >= start && [...letters].every(hasInitial) && getFoldedWord(tokens, from) !== letters
    ? { from, to }
    : undefined;
}

/** Matches `letters`, right to left, against a token range. The first letter must start a word. */
function alignLongForm(
  tokens: Tokens,
  letters: string,
  { from: start, to: end }: TokenRange,
  shouldMatchConnectors: boolean,
): TokenRange | undefined {
  let remainingWordCount = Math.min(letters.length + 5, 2 * letters.length);
  let letterIndex = letters.length - 1;
  for (let token = end - 1; token >= start && remainingWordCount > 0; token--) {
    const word = getFoldedWord(tokens, token);
    if (word === letters || word === ":" || word === ";") return undefined;
    // A connector may supply a letter, as "du" does in "infarctus du myocarde (IDM)".
    if (
      shouldMatchConnectors &&
      getFlags(tokens, token) & tokenFlag.connector &&
      letterIndex > 0 &&
      word[0] === letters[letterIndex]
    )
      letterIndex--;
    if (!isContent(tokens, token)) continue;
    remainingWordCount--;
    for (let offset = word.length - 1; offset >= 0; offset--) {
      if (word[offset] === letters[letterIndex] && (letterIndex > 0 || offset === 0)) letterIndex--;
    }
    if (letterIndex < 0) return { from: token, to: end };
  }
  return undefined;
}

/** Returns "" if the tokens cannot be a short form. */
function getShortFormLetters(tokens: Tokens, { from, to }: TokenRange): string {
  if (!isPossibleShortForm(tokens, from, to)) return "";
  let letters = "";
  for (let token = from; token < to; token++) {
    if (getFlags(tokens, token) & tokenFlag.nameSeparator) continue;
    if (getFlags(tokens, token) & tokenFlag.punctuation) return "";
    letters += getFoldedWord(tokens, token);
  }
  return letters;
}
