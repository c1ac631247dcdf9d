import { languageByCode } from "../../../text/languages/all.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import { createPhraseSet, type PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import { gapKind, type TokenRange, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { TargetList } from "../../facts/targets.ts";
import { type Result, resultKind } from "./result.ts";

/** In tokens. */
const maxNameLength = 5;
/** In lexemes, between a name and its result. */
const maxLinkLength = 6;

/** Lists the spans next to a result that may name its test. */
export class NameCandidateGenerator {
  private readonly links: PhraseTrie<true>;
  private readonly prepositions: PhraseTrie<true>;

  constructor(lang: LanguageCode) {
    const data = languageByCode[lang].measurements;
    this.links = createPhraseSet([":|=|(|)|-|,", ...data.links]);
    this.prepositions = createPhraseSet(["'", ...data.prepositions]);
  }

  /** Returns the spans that end before `results[index]`, and that overlap no other result and none of `entities`. */
  listNamesBefore(lexemes: Lexemes, results: readonly Result[], index: number, entities: TargetList): TokenRange[] {
    const { start } = results[index];
    const minStart = index === 0 ? 0 : results[index - 1].suffixEnd;
    let end = start;
    while (end > minStart && start - end < maxLinkLength && !startsLine(lexemes, end) && this.isLink(lexemes, end - 1))
      end--;
    const names: TokenRange[] = [];
    if (end <= minStart || startsLine(lexemes, end) || lexemes.isSymbol(end - 1)) return names;
    const to = lexemes.getToken(end - 1) + 1;
    for (let from = to - 1; from >= Math.max(0, to - maxNameLength); from--) {
      const first = lexemes.getIndex(from);
      if (first < minStart || entities.contains(from) || isDelimiter(lexemes, first)) break;
      if (canBorderName(lexemes.tokens, from)) names.push({ from, to });
      if (lexemes.startsCell(first)) break;
    }
    return names;
  }

  /** The same for the spans after a qualitative result or a percentage: "negative for CD20", "80% neutrophils". */
  listNamesAfter(lexemes: Lexemes, results: readonly Result[], index: number, entities: TargetList): TokenRange[] {
    const { kind, unit, suffixEnd } = results[index];
    const names: TokenRange[] = [];
    if (kind !== resultKind.qualitative && unit?.code !== "%") return names;
    let start = suffixEnd;
    while (start - suffixEnd < maxLinkLength && !lexemes.startsCell(start) && this.prepositions.match(lexemes, start))
      start++;
    const from = lexemes.getToken(start);
    const maxEnd = lexemes.getToken(results[index + 1]?.start ?? lexemes.count);
    if (!lexemes.isWord(start)) return names;
    for (let last = from; last < Math.min(maxEnd, from + maxNameLength); last++) {
      const first = lexemes.getIndex(last);
      if (lexemes.startsCell(first) || entities.contains(last) || isDelimiter(lexemes, first)) break;
      if (canBorderName(lexemes.tokens, last)) names.push({ from, to: last + 1 });
    }
    return names;
  }

  /** A bar separates cells, and dots lead from a name to its column. */
  private isLink(lexemes: Lexemes, index: number): boolean {
    const text = lexemes.isSymbol(index) ? lexemes.getText(index) : "";
    return text === "|" || text.startsWith("..") || this.links.match(lexemes, index) !== undefined;
  }
}

function startsLine(lexemes: Lexemes, index: number): boolean {
  return lexemes.getGap(index) >= gapKind.lineBreak;
}

function isDelimiter(lexemes: Lexemes, index: number): boolean {
  return lexemes.isSymbol(index) && !lexemes.isMark(index, "-'/");
}

function canBorderName({ flags }: Tokens, token: number): boolean {
  return (flags[token] & (tokenFlag.punctuation | tokenFlag.number)) === 0;
}
