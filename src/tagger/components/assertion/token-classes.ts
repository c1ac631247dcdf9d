import { ensureCapacity } from "../../../core/collections.ts";
import { stripAccents } from "../../../core/normalize.ts";
import type { Language } from "../../../text/languages/language.ts";
import type { Tokens } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";

/** The token classes that affect a scope, as bits. data/README.md documents those that a language lists. */
export const tokenClass = {
  verb: 1 << 0,
  plural: 1 << 1,
  telling: 1 << 2,
  pronoun: 1 << 3,
  adverb: 1 << 4,
  determiner: 1 << 5,
  definite: 1 << 6,
  affirming: 1 << 7,
  preposition: 1 << 8,
  of: 1 << 9,
  for: 1 << 10,
  in: 1 << 11,
  and: 1 << 12,
  or: 1 << 13,
  comma: 1 << 14,
  colon: 1 << 15,
  openingBracket: 1 << 16,
  closingBracket: 1 << 17,
  otherPunctuation: 1 << 18,
  /** Any other word. */
  content: 1 << 19,
  /** The first token of a mention. */
  mention: 1 << 20,
  /** A word of a cue. */
  cue: 1 << 21,
  /** A word of a cue such as "including". */
  link: 1 << 22,
  /** A capital that is a name in "hepatitis A" and "vitamine D", and a function word elsewhere. */
  letter: 1 << 23,
  /** The answers of a form. */
  yes: 1 << 24,
  no: 1 << 25,
  tickBox: 1 << 26,
  /** A word of a cue that gives a test's result: "negative". */
  result: 1 << 27,
  /** A word that names a test: "serology". */
  test: 1 << 28,
  /** A personal pronoun that is a subject: "she". */
  subject: 1 << 29,
} as const;

export const separatorClasses = tokenClass.and | tokenClass.or | tokenClass.comma;

/** Computes the `tokenClass` bits of each token. Those of each word of the table are computed once. */
export class TokenClassifier {
  private readonly table: WordTable;
  private readonly classesByListedWord = new Map<string, number>();
  private readonly verbPattern: RegExp;
  private readonly reportingVerb: RegExp;
  /** The classes that a word has in addition to its part of speech. */
  private readonly extraClasses: readonly (readonly [pattern: RegExp, classes: number])[];
  /** It matches the few words that any other pattern matches. */
  private readonly anyPattern: RegExp;
  private classesByWordId: Int32Array = new Int32Array(0);
  private classifiedWordCount = 0;
  private classesByToken: Int32Array = new Int32Array(0);

  constructor({ functionWords, assertions }: Language, table: WordTable) {
    this.table = table;
    this.verbPattern = compileWordPattern(assertions.verbs);
    this.reportingVerb = compileWordPattern(assertions.telling);
    const extraNames = ["yes", "no", "result", "test", "subject"] as const;
    this.extraClasses = extraNames.map((name) => [compileWordPattern(assertions[name]), tokenClass[name]]);
    this.anyPattern = compileWordPattern(
      (["verbs", "telling", ...extraNames] as const).flatMap((name) => assertions[name]),
    );
    for (const name of ["determiner", "preposition", "pronoun", "adverb"] as const) {
      this.addWords(functionWords[name], tokenClass[name]);
    }
    for (const name of ["definite", "affirming", "of", "for", "in", "and", "or"] as const) {
      this.addWords(assertions[name], tokenClass[name]);
    }
    this.addWords(functionWords.auxiliary, tokenClass.verb);
    this.addWords(assertions.pluralVerbs, tokenClass.verb | tokenClass.plural);
    this.addWords([","], tokenClass.comma);
    this.addWords([..."☐□☑☒"], tokenClass.otherPunctuation | tokenClass.tickBox);
    this.addWords([":"], tokenClass.colon);
    this.addWords(["(", "["], tokenClass.openingBracket);
    this.addWords([")", "]"], tokenClass.closingBracket);
    const words = [...this.classesByListedWord.keys()];
    for (const [index, foldedWord] of stripAccents(words.join(" ")).split(" ").entries()) {
      // Unaccented text has "ete" for "été", but "a" is a different word from "à".
      if (foldedWord !== words[index] && !this.verbPattern.test(foldedWord))
        this.addWords([foldedWord], this.classesByListedWord.get(words[index]) as number);
    }
  }

  private addWords(words: readonly string[], classes: number): void {
    for (const word of words) this.classesByListedWord.set(word, (this.classesByListedWord.get(word) ?? 0) | classes);
  }

  /** Returns the classes of each token. The next call overwrites the result. */
  classifyTokens(tokens: Tokens): Int32Array {
    const { words, count } = tokens;
    this.classifyNewWords();
    this.classesByToken = ensureCapacity(this.classesByToken, count);
    const { classesByWordId, classesByToken } = this;
    for (let token = 0; token < count; token++) {
      const classes = classesByWordId[words[token]];
      classesByToken[token] = classes & tokenClass.letter && isNameLetter(tokens, token) ? tokenClass.content : classes;
    }
    return classesByToken;
  }

  private classifyNewWords(): void {
    const { size } = this.table;
    this.classesByWordId = ensureCapacity(this.classesByWordId, size);
    for (; this.classifiedWordCount < size; this.classifiedWordCount++)
      this.classesByWordId[this.classifiedWordCount] = this.classifyWord(this.classifiedWordCount);
  }

  private classifyWord(word: number): number {
    const { table } = this;
    const foldedWord = table.foldedForms[word];
    let classes = this.classesByListedWord.get(table.lowercaseForms[word]);
    if (classes !== undefined && /^[A-Z]$/.test(table.surfaces[word])) classes |= tokenClass.letter;
    if (table.flags[word] & tokenFlag.punctuation) classes ??= tokenClass.otherPunctuation;
    if (!this.anyPattern.test(foldedWord)) return classes ?? tokenClass.content;
    classes ??=
      (this.verbPattern.test(foldedWord) ? tokenClass.verb : tokenClass.content) |
      (this.reportingVerb.test(foldedWord) ? tokenClass.telling : 0);
    for (const [pattern, extra] of this.extraClasses) if (pattern.test(foldedWord)) classes |= extra;
    return classes;
  }
}

/** Whether a single capital follows a word, as in "hepatitis A", and is not elided, as in "D'où". */
function isNameLetter({ flags, count }: Tokens, token: number): boolean {
  const isElided = token + 1 < count && (flags[token + 1] & tokenFlag.apostrophe) !== 0;
  return token > 0 && !isElided && (flags[token - 1] & tokenFlag.hasLowerCase) !== 0;
}

function compileWordPattern(alternatives: readonly string[]): RegExp {
  return new RegExp(`^(?:${alternatives.join("|")})$`);
}
