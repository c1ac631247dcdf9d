import { expect, test } from "vitest";
import { LexemeFilter } from "../../src/text/quantities/lexeme-filter.ts";
import { getLexemes } from "../../src/text/quantities/lexemes.ts";
import { createPhraseSet } from "../../src/text/quantities/phrase-trie.ts";
import { LexemeScanner } from "../../src/text/quantities/scanner.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

const table = new WordTable();
const followers = new LexemeFilter(({ text }) => text === "days");
const scanner = new LexemeScanner({
  phraseRules: [{ phrases: createPhraseSet(["last week"]) }, { phrases: createPhraseSet(["(a) few"]), followers }],
  isStart: ({ text }) => text === "x",
  digitPrefixes: ".",
  numeralFollowers: followers,
});

test.each([
  ["the last dose, last week", ["last"]],
  ["a few days, a few tablets", ["a", "few"]],
  ["3 tablets for 5days, ½ days", ["5", "½"]],
  ["Stop. Then .5 days", [".", "5"]],
  ["80mgx2", ["x"]],
  ["", []],
])("the scanner accepts only the possible starts in %j", (text, expected) => {
  const lexemes = getLexemes(tokenize(text, table));
  const starts: string[] = [];
  for (let index = -1; ; starts.push(lexemes.get(index).surface)) {
    index = scanner.findNext(lexemes, index + 1, lexemes.count);
    if (index === lexemes.count) break;
  }
  expect(starts).toEqual(expected);
});

test("a trie matches the phrases that are added after a lookup", () => {
  const lexemes = getLexemes(tokenize("per os daily", table));
  const trie = createPhraseSet(["per"]);
  expect([trie.skip(lexemes, 0), trie.skip(lexemes, 2)]).toEqual([1, 2]);
  trie.add(["per os", "daily"], true);
  expect([trie.skip(lexemes, 0), trie.skip(lexemes, 2)]).toEqual([2, 3]);
});
