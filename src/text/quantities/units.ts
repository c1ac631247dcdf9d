import sharedUnits from "../../../data/languages/units.json" with { type: "json" };
import type { QuantityData, UnitTable } from "../languages/language.ts";
import { gapKind } from "../tokens.ts";
import type { Lexeme, Lexemes } from "./lexemes.ts";
import { createPhraseSet, type PhraseMatch, PhraseTrie } from "./phrase-trie.ts";

/** `amount` is moles, equivalents and enzyme units, `count` is counted things, and `form` is tablets, drops and so on. */
export type Dimension = keyof typeof sharedUnits.units;

interface UnitAtom {
  /** A UCUM code, which is empty for a counted noun such as "cells". */
  readonly code: string;
  readonly dimension: Dimension;
}

export interface UnitMatch {
  /** A UCUM expression. Undefined if a part of the unit is unknown. */
  readonly code: string | undefined;
  /** The dimension of the numerator. */
  readonly dimension: Dimension;
  /** The dimension of the last denominator, if there is one. */
  readonly denominator: Dimension | undefined;
  /** The index of the lexeme after the unit. */
  readonly end: number;
}

interface Numerator extends UnitAtom {
  readonly end: number;
  readonly needsDenominator: boolean;
}

const maxDenominatorCount = 3;
/** A shorter word is more likely a misspelt unit. */
const minNounLength = 4;
const countDenominators: ReadonlySet<string | undefined> = new Set(["min", "mm3", "uL", "[HPF]"]);
const correctedCodes: ReadonlyMap<string, string> = new Map(Object.entries(sharedUnits.corrections));
const codeBySurface: ReadonlyMap<string, string> = new Map(Object.entries(sharedUnits.caseSensitive));

interface UnitTries {
  readonly atoms: PhraseTrie<UnitAtom>;
  /** Prefixes such as "K" in "K/uL", which are units only before a denominator. */
  readonly numerators: PhraseTrie<UnitAtom>;
  readonly denominators: PhraseTrie<UnitAtom>;
}

/** Parses a unit: an optional numerator, then denominators, each after a slash or "per". */
export class UnitParser {
  /** The units of time alone, for tests of a single lexeme. */
  readonly timeUnits: PhraseTrie<true>;
  private readonly tries: UnitTries;
  private readonly per: PhraseTrie<true>;
  private readonly homographs: ReadonlySet<string>;

  constructor(data: QuantityData) {
    this.timeUnits = createPhraseSet(
      [sharedUnits, data].flatMap(({ units }) => Object.values(units.time ?? {}).flat()),
    );
    this.tries = createUnitTries(data);
    this.per = createPhraseSet(["/", ...data.per]);
    this.homographs = new Set([...sharedUnits.homographs, ...data.homographs]);
  }

  /** If `allowsPeriod` is false, the unit ends before "/day" or "/8h", which is then a frequency; "/h" remains a rate. */
  parse(lexemes: Lexemes, start: number, allowsPeriod = true): UnitMatch | undefined {
    if (lexemes.getGap(start) === gapKind.blankLine) return undefined;
    const numerator = this.parseNumerator(lexemes, start) ?? this.parseUnlistedNoun(lexemes, start);
    let code = numerator?.code ?? "";
    let end = numerator?.end ?? start;
    const dimension = numerator?.dimension ?? "count";
    let denominator: Dimension | undefined;
    for (let count = 0; count < maxDenominatorCount; count++) {
      const match = this.parseDenominator(lexemes, end);
      if (match === undefined || (!allowsPeriod && isPeriod(match.value))) break;
      // Mega-units are a dose; a concentration is in milli-units.
      if (match.value.dimension === "volume" && dimension === "amount") code = code.replace(/^M/, "m");
      code += `/${match.value.code}`;
      end = match.end;
      denominator = match.value.dimension;
    }
    if (allowsPeriod && end > start && isUnknownDenominator(lexemes, end))
      return { code: undefined, dimension, denominator: "other", end: end + 2 };
    if (denominator === undefined && (code === "" || numerator?.needsDenominator)) return undefined;
    return { code: correctedCodes.get(code) ?? code, dimension, denominator, end };
  }

  hasPrefix(lexeme: Lexeme): boolean {
    const { atoms, numerators } = this.tries;
    return atoms.hasPrefix(lexeme) || numerators.hasPrefix(lexeme) || this.per.hasPrefix(lexeme);
  }

  /** Parses a unit of time with no denominator, and returns its UCUM code: s, min, h, d, wk, mo or a. */
  parseTimeUnit(lexemes: Lexemes, start: number): { readonly code: string; readonly end: number } | undefined {
    const match = this.tries.atoms.match(lexemes, start);
    if (match?.value.dimension !== "time" || isElided(lexemes, match.end)) return undefined;
    return { code: match.value.code, end: match.end };
  }

  private parseDenominator(lexemes: Lexemes, start: number): PhraseMatch<UnitAtom> | undefined {
    const atomStart = this.per.skip(lexemes, start);
    if (atomStart === start || lexemes.getGap(start) === gapKind.blankLine) return undefined;
    const match = this.tries.denominators.match(lexemes, atomStart) ?? this.tries.atoms.match(lexemes, atomStart);
    return match === undefined || isElided(lexemes, match.end) ? undefined : match;
  }

  /** Any word before "/mm3" or "/min" names what is counted. */
  private parseUnlistedNoun(lexemes: Lexemes, start: number): Numerator | undefined {
    if (lexemes.getText(start + 1) !== "/" || lexemes.getText(start).length < minNounLength || !lexemes.isWord(start))
      return undefined;
    const code = this.parseDenominator(lexemes, start + 1)?.value.code;
    return countDenominators.has(code)
      ? { code: "", dimension: "count", end: start + 1, needsDenominator: true }
      : undefined;
  }

  private parseNumerator(lexemes: Lexemes, start: number): Numerator | undefined {
    const { atoms, numerators } = this.tries;
    const prefix = numerators.match(lexemes, start);
    const atom = atoms.match(lexemes, start);
    const needsDenominator =
      prefix !== undefined &&
      (atom === undefined || (prefix.end >= atom.end && this.per.skip(lexemes, prefix.end) > prefix.end));
    const match = needsDenominator ? prefix : atom;
    if (match === undefined || isElided(lexemes, match.end)) return undefined;
    const { surface } = lexemes.get(start);
    const isOneLexeme = match.end === start + 1;
    if (isOneLexeme && !lexemes.isAttached(start) && this.homographs.has(surface) && !endsPhrase(lexemes, match.end))
      return undefined;
    const { code, dimension } = match.value;
    const exactCode = isOneLexeme ? codeBySurface.get(surface) : undefined;
    // In "x10^9 cells/L", the noun adds nothing to the power of ten.
    const noun = dimension === "count" ? numerators.match(lexemes, match.end) : undefined;
    const end = noun?.value.code === "" ? noun.end : match.end;
    return { code: exactCode ?? code, dimension, end, needsDenominator };
  }
}

function createUnitTries(data: QuantityData): UnitTries {
  const tries: UnitTries = { atoms: new PhraseTrie(), numerators: new PhraseTrie(), denominators: new PhraseTrie() };
  for (const source of [sharedUnits, data]) {
    addAtoms(tries.atoms, source.units);
    addAtoms(tries.numerators, source.numerators);
    addAtoms(tries.denominators, source.denominators);
  }
  return tries;
}

function addAtoms(trie: PhraseTrie<UnitAtom>, table: UnitTable): void {
  for (const [dimension, phrasesByCode] of Object.entries(table))
    for (const [code, phrases] of Object.entries(phrasesByCode))
      trie.add(phrases, { code, dimension: dimension as Dimension });
}

/** Whether the letter before `end` is an elided word, as in "2 l'après-midi". */
function isElided(lexemes: Lexemes, end: number): boolean {
  return lexemes.getText(end) === "'" && lexemes.getText(end - 1).length === 1 && lexemes.isWord(end + 1);
}

function endsPhrase(lexemes: Lexemes, end: number): boolean {
  return lexemes.getGap(end) >= gapKind.lineBreak || lexemes.isMark(end, ",.;)/");
}

function isPeriod({ code, dimension }: UnitAtom): boolean {
  return dimension === "time" && code !== "h" && code !== "min";
}

function isUnknownDenominator(lexemes: Lexemes, slash: number): boolean {
  const isJoined = lexemes.isAttached(slash) && lexemes.isAttached(slash + 1);
  return lexemes.getText(slash) === "/" && isJoined && lexemes.isWord(slash + 1);
}
