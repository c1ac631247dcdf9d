import { ensureCapacity } from "../../core/collections.ts";
import { HashIndex } from "../../core/hash-index.ts";
import type { LexemeFilter } from "./lexeme-filter.ts";
import { entryIdShift, type Lexeme, type Lexemes } from "./lexemes.ts";
import { getFractionValue } from "./numbers.ts";
import type { PhraseTrie } from "./phrase-trie.ts";

/** Accepts the start of each match of `phrases`. With `followers`, they must also accept the lexeme after the match. */
export interface PhraseRule {
  readonly phrases: PhraseTrie<unknown>;
  readonly followers?: LexemeFilter;
}

/** Where a match of a grammar may start. */
export interface StartRules {
  /** At most `maxPhraseRuleCount`. */
  readonly phraseRules: readonly PhraseRule[];
  /** The lexemes that are accepted in any context. */
  readonly isStart: (lexeme: Lexeme) => boolean;
  /** The symbols that are accepted only directly before digits, such as the point of ".5". */
  readonly digitPrefixes: string;
  /** Digits and fractions are accepted only before one of these. Default: in any context. */
  readonly numeralFollowers?: LexemeFilter;
}

/** The low `maxPhraseRuleCount` bits of a lexeme's class are the phrase rules that have it as a prefix. */
const maxPhraseRuleCount = 14;
const phraseRuleBits = (1 << maxPhraseRuleCount) - 1;
const startBit = 1 << maxPhraseRuleCount;
const numeralBit = 2 << maxPhraseRuleCount;

/**
 * Finds the lexemes at which a grammar may match, so that its parser is tried at few others. Most lexemes are rejected by
 * one array lookup. An instance serves one word table.
 */
export class LexemeScanner {
  private readonly rules: StartRules;
  /** The phrase rule bits, by the hash of a lexeme. */
  private readonly ruleBitsByHash = new HashIndex();
  /** By lexeme id, below `classifiedCount`. */
  private classes: Uint16Array = new Uint16Array(0);
  private classifiedCount = 0;

  constructor(rules: StartRules) {
    const { ruleBitsByHash } = this;
    this.rules = rules;
    for (const [index, { phrases }] of rules.phraseRules.entries())
      for (const hash of phrases.listFirstHashes()) ruleBitsByHash.set(hash, ruleBitsByHash.get(hash) | (1 << index));
  }

  /** Returns the first accepted index in `[start, end)`, or `end`. */
  findNext(lexemes: Lexemes, start: number, end: number): number {
    if (this.classifiedCount < lexemes.idCount) this.classifyNewLexemes(lexemes);
    const { classes } = this;
    const { entries } = lexemes;
    for (let index = start; index < end; index++) {
      const lexemeClass = classes[entries[index] >> entryIdShift];
      if (lexemeClass === 0) continue;
      if (lexemeClass & numeralBit) {
        if (index > start && this.isDigitPrefix(lexemes, index - 1)) return index - 1;
        if (this.rules.numeralFollowers?.accepts(lexemes, index + 1) ?? true) return index;
      }
      if (lexemeClass & startBit || this.matchesPhraseRule(lexemes, index, lexemeClass & phraseRuleBits)) return index;
    }
    return end > start && lexemes.isDigits(end) && this.isDigitPrefix(lexemes, end - 1) ? end - 1 : end;
  }

  private isDigitPrefix(lexemes: Lexemes, index: number): boolean {
    return lexemes.isMark(index, this.rules.digitPrefixes);
  }

  private matchesPhraseRule(lexemes: Lexemes, start: number, ruleBits: number): boolean {
    for (let bits = ruleBits; bits !== 0; bits &= bits - 1) {
      const { phrases, followers } = this.rules.phraseRules[31 - Math.clz32(bits & -bits)];
      const end = phrases.skip(lexemes, start);
      if (end > start && (followers === undefined || followers.accepts(lexemes, end))) return true;
    }
    return false;
  }

  private classifyNewLexemes(lexemes: Lexemes): void {
    this.classes = ensureCapacity(this.classes, lexemes.idCount);
    for (; this.classifiedCount < lexemes.idCount; this.classifiedCount++) {
      const lexeme = lexemes.getById(this.classifiedCount);
      const isNumeral = lexeme.kind === "digits" || getFractionValue(lexeme) !== undefined;
      this.classes[lexeme.id] =
        this.ruleBitsByHash.get(lexeme.hash) |
        (isNumeral ? numeralBit : 0) |
        (this.rules.isStart(lexeme) ? startBit : 0);
    }
  }
}
