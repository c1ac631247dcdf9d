import { expect, test } from "vitest";
import { Lexicon } from "../../src/terminology/lexicon.ts";
import { getText, tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

function createLexicon(...names: string[]) {
  const lexicon = new Lexicon();
  for (const name of names) lexicon.add(tokenize(name, new WordTable()));
  return lexicon;
}

test.each([
  ["asthme", "asthme", "exact"],
  ["ane\u0301mie", "anémie", "exact"],
  ["ASTHME", "asthme", "case"],
  ["HEPATITE", "hépatite", "accents"],
  ["obésité", "obesite", "accents"],
  ["Crohn's disease", "Crohn disease", "punctuation"],
  ["kidneys", "kidney", "plural"],
  ["abscesses", "abscess", "plural"],
  ["viruses", "virus", "plural"],
  ["arteries", "artery", "plural"],
  ["canaux", "canal", "plural"],
  ["vaisseaux", "vaisseau", "plural"],
  ["cancer of the lung", "Lung Cancer", "word order"],
  ["hépatite chronique", "Hepatitis, Chronic", "stem"],
  ["fibrose pulmonaire", "pulmonary fibrosis", "stem"],
  ["côté", "côte", undefined],
  ["raté", "rate", undefined],
  ["was", "WAS", undefined],
  ["AIDS", "aid", undefined],
  ["hépatique", "hépatite", undefined],
  ["vitamine D", "vitamine", undefined],
  ["hépatite A", "hépatite", undefined],
])("%j matches %j with match type %s", (mention, name, expectedMatchType) => {
  const tokens = tokenize(mention, new WordTable());
  expect(createLexicon(name).lookUp(tokens, 0, tokens.count)[0]?.matchType).toBe(expectedMatchType);
});

test("a scan finds nested names, and matches acronyms case-sensitively", () => {
  const lexicon = createLexicon("kidney", "kidney stone", "stone removal", "OR");
  const tokens = tokenize("Kidney-stones removal or none, in the OR.", new WordTable());
  const matches: string[] = [];
  for (let token = 0; token < tokens.count; token++) {
    lexicon.scanFrom(tokens, token, tokens.count, (from, to) => matches.push(getText(tokens, from, to)));
  }
  expect(matches).toEqual(["Kidney", "Kidney-stones", "stones removal", "OR"]);
});
