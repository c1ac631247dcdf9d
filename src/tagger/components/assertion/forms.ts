import { appendItem, emptyList } from "../../../core/collections.ts";
import { gapKind, getFoldedWord, isColumnGap, type TokenRange, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import { tokenClass } from "./token-classes.ts";

/** A form's question and its answer, as in "Fever: no", "Fever ☐ yes ☒ no" and "☐ Fever". */
export interface FormField {
  readonly label: TokenRange;
  readonly answer: TokenRange;
  readonly isNegative: boolean;
}

interface TickBox {
  readonly to: number;
  readonly isTicked: boolean;
}

const answerClasses = tokenClass.yes | tokenClass.no;
const answerStartClasses = answerClasses | tokenClass.tickBox | tokenClass.openingBracket;
/** In tokens. It limits the search for the next field's colon. */
const maxLabelLength = 4;

/** Finds the fields of forms. */
export class FormParser {
  private readonly tokens: Tokens;
  private readonly classes: Int32Array;

  /** `classes` has the `tokenClass` bits of each of `tokens`. */
  constructor(tokens: Tokens, classes: Int32Array) {
    this.tokens = tokens;
    this.classes = classes;
  }

  /** Returns the fields of the sentence `[start, end)`. The last answer may start the next sentence: "Fever? No". */
  findFields(start: number, end: number): readonly FormField[] {
    const { classes } = this;
    let fields: readonly FormField[] = emptyList;
    const continuesAfterEnd = this.getClasses(end) & answerStartClasses && this.isOneOf(end - 1, ":?");
    const limit = continuesAfterEnd ? end + 1 : end;
    for (let token = start, labelStart = start; token < limit; token++) {
      if (!(classes[token] & answerStartClasses)) continue;
      const field = this.parseField(labelStart, token, end);
      if (field === undefined) continue;
      fields = appendItem(fields, field);
      labelStart = Math.max(field.label.to, field.answer.to);
      token = labelStart - 1;
    }
    return fields;
  }

  private parseField(minLabelStart: number, from: number, end: number): FormField | undefined {
    const answer = this.parseOptions(from) ?? this.parseWord(from);
    if (answer !== undefined) return this.createField(minLabelStart, from, answer.to, answer.isNegative);
    const box = this.parseTickBox(from);
    if (box === undefined || from === end) return undefined;
    if (this.isLineEnd(box.to)) return this.createField(minLabelStart, from, box.to, !box.isTicked);
    let to = box.to + 1;
    while (to < end && !this.isLineEnd(to) && this.parseTickBox(to) === undefined) to++;
    return { label: { from: box.to, to: Math.min(to, end) }, answer: { from, to: box.to }, isNegative: !box.isTicked };
  }

  /** Returns the field whose label precedes the answer `[from, to)`. */
  private createField(minLabelStart: number, from: number, to: number, isNegative: boolean): FormField {
    const { tokens } = this;
    let labelEnd = from;
    while (labelEnd > minLabelStart && this.isOneOf(labelEnd - 1, ":?-|=._")) labelEnd--;
    // "A, B or C: no" answers for the list, and "A, B: no" for B alone.
    let isList = this.isOneOf(labelEnd, "?");
    let labelStart = labelEnd;
    while (labelStart > minLabelStart && !this.isOneOf(labelStart - 1, isList ? ":;|" : ":;|,")) {
      labelStart--;
      isList ||= (this.getClasses(labelStart) & tokenClass.or) !== 0;
      if (this.isLineEnd(labelStart) || isColumnGap(tokens, labelStart)) break;
    }
    return { label: { from: labelStart, to: labelEnd }, answer: { from: labelEnd, to }, isNegative };
  }

  /** Parses "☐ yes ☒ no" or "yes ☐ no ☒". */
  private parseOptions(from: number): { to: number; isNegative: boolean } | undefined {
    const isBoxFirst = this.parseTickBox(from) !== undefined;
    let to = from;
    let isNegative = false;
    do {
      const box = this.parseTickBox(isBoxFirst ? to : to + 1);
      if (box === undefined) break;
      const word = isBoxFirst ? box.to : to;
      if (!(this.getClasses(word) & answerClasses) || (isBoxFirst && !this.endsOption(word + 1))) break;
      isNegative ||= box.isTicked && (this.getClasses(word) & tokenClass.no) !== 0;
      to = isBoxFirst ? word + 1 : box.to;
    } while (!this.isLineEnd(to));
    return to > from ? { to, isNegative } : undefined;
  }

  /** Distinguishes "☒ no" from "☒ no allergies". */
  private endsOption(token: number): boolean {
    return this.endsAnswer(token) || this.parseTickBox(token) !== undefined;
  }

  /** Parses a word that is a whole answer, unlike the "no" of "Lungs: no wheezes". */
  private parseWord(token: number): { to: number; isNegative: boolean } | undefined {
    const { tokens } = this;
    const classes = this.getClasses(token);
    if (!(classes & answerClasses) || token === 0 || !this.endsAnswer(token + 1)) return undefined;
    const isLetter = getFoldedWord(tokens, token).length === 1;
    const isSeparated =
      this.isOneOf(token - 1, ":?") ||
      (this.isOneOf(token - 1, "-") && tokens.gaps[token - 1] !== gapKind.none) ||
      (this.isOneOf(token - 1, ".") && token > 1 && this.isOneOf(token - 2, "."));
    // In a table of results, "N" means normal.
    const isInLine = !isLetter && !this.isLineEnd(token);
    const isAfterLabel = this.isOneOf(token - 1, "|=)") || (this.getClasses(token - 1) & tokenClass.content) !== 0;
    const isAnswer = isSeparated || (isInLine && isAfterLabel);
    return isAnswer ? { to: token + 1, isNegative: (classes & tokenClass.no) !== 0 } : undefined;
  }

  /** Whether `token` is past the end of an answer: it starts a line, a column, a comment or the next field. */
  private endsAnswer(token: number): boolean {
    const { tokens } = this;
    if (this.isLineEnd(token) || isColumnGap(tokens, token)) return true;
    const isSpaced = tokens.gaps[token] !== gapKind.none;
    if (this.isOneOf(token, isSpaced ? ",.;|)-/" : ",.;|)")) return true;
    if (tokens.flags[token] & tokenFlag.punctuation) return false;
    for (let next = token + 1; next <= token + maxLabelLength && !this.isLineEnd(next); next++) {
      if (this.isOneOf(next, ":?")) return (this.getClasses(next + 1) & answerClasses) !== 0;
      if (this.isOneOf(next, ",.;")) break;
    }
    return false;
  }

  /** Parses a box character, "[ ]", "[x]", "( )" or "(x)". */
  private parseTickBox(token: number): TickBox | undefined {
    const classes = this.getClasses(token);
    if (classes & tokenClass.tickBox) return { to: token + 1, isTicked: !this.isOneOf(token, "☐□") };
    if (!(classes & tokenClass.openingBracket)) return undefined;
    const isTicked = this.isOneOf(token + 1, "x✓✔");
    const closing = isTicked ? token + 2 : token + 1;
    return this.getClasses(closing) & tokenClass.closingBracket ? { to: closing + 1, isTicked } : undefined;
  }

  private isLineEnd(token: number): boolean {
    return token >= this.tokens.count || this.tokens.gaps[token] >= gapKind.lineBreak;
  }

  private isOneOf(token: number, characters: string): boolean {
    if (token >= this.tokens.count) return false;
    const word = getFoldedWord(this.tokens, token);
    return word.length === 1 && characters.includes(word);
  }

  private getClasses(token: number): number {
    return token < this.tokens.count ? this.classes[token] : 0;
  }
}
