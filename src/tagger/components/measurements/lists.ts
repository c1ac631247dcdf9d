import type { MeasurementData } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import { createPhraseSet, type PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import type { DocEntity } from "../../doc.ts";
import type { TargetList } from "../../facts/targets.ts";
import { type Assignments, createResult, type Result, resultKind } from "./result.ts";

/** In lexemes: between two items of a list, and between the list of tests and the list of results. */
const [maxItemGap, maxListGap] = [4, 8];

/** Pairs a list of tests with a list of results by position, where the nearest test is not the right one. */
export class ListMatcher {
  private readonly separators: PhraseTrie<true>;
  private readonly and: PhraseTrie<true>;
  private readonly respectively: PhraseTrie<true>;

  constructor(data: MeasurementData) {
    this.separators = createPhraseSet([",|/", ...data.and]);
    this.and = createPhraseSet(data.and);
    this.respectively = createPhraseSet(data.respectively);
  }

  /**
   * Finds "AST/ALT 59/39" and "AST and ALT were 59 and 39 U/L". Adds their results to
   * `assignments`, with no test if the text says "respectively" and the lists differ in length.
   */
  pairResults(lexemes: Lexemes, results: readonly Result[], tests: TargetList, assignments: Assignments): void {
    for (let index = 0, end = 1; index < results.length; index = end++) {
      const first = results[index];
      const pairs = first.kind === resultKind.pair ? this.splitPair(lexemes, first, tests) : undefined;
      if (pairs !== undefined) assignments.set(first, pairs);
      while (end < results.length && this.isNextItem(lexemes, results[end - 1], results[end], tests)) end++;
      if (end > index + 1) this.pairList(lexemes, results.slice(index, end), tests, assignments);
    }
  }

  private pairList(lexemes: Lexemes, items: readonly Result[], tests: TargetList, assignments: Assignments): void {
    const [first, last] = [items[0], items[items.length - 1]];
    const names = this.listTests(lexemes, first, tests, items.length);
    const isParallel = names.length === items.length;
    const hasCue = this.isNearCue(lexemes, first.start - 2) || this.isNearCue(lexemes, last.suffixEnd);
    if (!hasCue && !(isParallel && this.and.endsAt(lexemes, last.start))) return;
    for (const [position, item] of items.entries()) {
      const result = item.unit === undefined ? createItem(item, item.numbers[0], last) : item;
      assignments.set(item, isParallel ? [[names[position], result]] : []);
    }
  }

  private splitPair(lexemes: Lexemes, pair: Result, tests: TargetList): [DocEntity, Result][] | undefined {
    const names = this.listTests(lexemes, pair, tests, 2);
    if (names.length < 2 || lexemes.getText(lexemes.getIndex(names[0].to)) !== "/") return undefined;
    return names.map((name, position) => [name, createItem(pair, pair.numbers[position], pair)]);
  }

  private isNearCue(lexemes: Lexemes, start: number): boolean {
    return (this.respectively.match(lexemes, start) ?? this.respectively.match(lexemes, start + 1)) !== undefined;
  }

  private isNextItem(lexemes: Lexemes, previous: Result, next: Result, tests: TargetList): boolean {
    const { suffixEnd } = previous;
    if (previous.kind !== resultKind.number || next.kind !== resultKind.number) return false;
    return (
      this.isListGap(lexemes, suffixEnd, next.start) && !tests.overlaps(lexemes.getTokenRange(suffixEnd, next.start))
    );
  }

  private isListGap(lexemes: Lexemes, start: number, end: number): boolean {
    return end > start && end - start <= maxItemGap && this.separators.match(lexemes, start) !== undefined;
  }

  /** Returns the last `maxCount` tests of the list before `result`, or fewer. A name in brackets is not an item. */
  private listTests(lexemes: Lexemes, result: Result, tests: TargetList, maxCount: number): DocEntity[] {
    const names: DocEntity[] = [];
    let nextStart = result.start;
    for (
      let index = tests.findNext(lexemes.getToken(result.start)) - 1;
      index >= 0 && names.length < maxCount;
      index--
    ) {
      const alias = tests.findAlias(lexemes.tokens, tests.entities[index]);
      const hasAlias = alias === tests.entities[index - 1] && alias !== undefined;
      const end = lexemes.getIndex(tests.entities[index].to) + Number(hasAlias);
      if (names.length === 0 ? nextStart - end > maxListGap : !this.isListGap(lexemes, end, nextStart)) break;
      if (hasAlias) index--;
      names.unshift(tests.entities[index]);
      nextStart = lexemes.getIndex(names[0].from);
    }
    return names;
  }
}

/** Returns one number of a list, with the unit that is written once, after the last. */
function createItem(item: Result, value: number, last: Result): Result {
  const result = createResult(resultKind.number, item.start, last.end, [value], last.unit);
  result.comparator = item.comparator;
  return result;
}
