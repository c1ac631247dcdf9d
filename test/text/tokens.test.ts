import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createCodePointMap, createUtf16Map } from "../../src/text/offsets.ts";
import { findSentenceBounds } from "../../src/text/sentences.ts";
import { getFoldedWord, getText, Tokenizer, type Tokens, tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

function getFoldedWords(text: string) {
  const tokens = tokenize(text, new WordTable());
  return Array.from({ length: tokens.count }, (_, token) => getFoldedWord(tokens, token));
}

test.each([
  ["l’héparine (0,2 mg/kg)", "l ' héparine ( 0 , 2 mg / kg )"],
  ["Œdème, \ufb01brose", "oedeme , fibrose"],
  ["obe\u0301site\u0301", "OBÉSITÉ"],
  ["β‑bloquant", "beta-bloquant"],
  ["hyper\u00adtension\u00a0!", "hypertension !"],
])("%j has the words of %j", (text, equivalentText) => {
  expect(getFoldedWords(text)).toEqual(getFoldedWords(equivalentText));
});

test.each([
  "Toux sèche. |Asthme connu.",
  "E. coli grew at 37.5 degrees. |Dr. Roy gave vitamin D. |It helped.",
  "Voir la rubrique 5 . 2 . |Puis arrêter .",
  "Traitement :\n|- colchicine\n|Phlébite suspectée.",
  "Suivi pour embolie  \r\n  pulmonaire et maladie de\nCrohn\n\n|suite",
  "SHE DENIES\nFEVER.\n|ABSENCE DE\nTOUX.",
  "NO ACUTE INTRACRANIAL\nHEMORRHAGE IS SEEN.",
  "HISTORY OF PRESENT ILLNESS\n|SHE FELL AT HOME ON MONDAY AND COULD NOT GET UP AGAIN.",
  "THE RADIOGRAPH SHOWS CLEAR LUNGS AND\nA NORMAL HEART, WITHOUT ANY PLEURAL\nEFFUSION\n|PLAN: HOME",
  "AMOXICILLIN 500 MG THREE TIMES A DAY FOR A WEEK\n|PARACETAMOL 1 G FOUR TIMES A DAY IF REQUIRED",
  "Smoking: denies\n|Alcohol - no\n|Fever ..... No\n|Cough no\n|Rash yes",
  "No Staph. aureus or E. Coli. |Takes vitamin E. |The end.",
  "• Fever |• Cough",
])("splits %j into sentences", (markup) => {
  const tokens = tokenize(markup.replaceAll("|", ""), new WordTable());
  const bounds = findSentenceBounds(tokens);
  const sentences = bounds.slice(1).map((to, index) => getText(tokens, bounds[index], to));
  expect(sentences).toEqual(markup.split("|").map((sentence) => sentence.trim()));
});

test("tokens are ordered, select their word and cover every letter", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      const tokens = tokenize(text, new WordTable());
      let textBetweenTokens = "";
      for (let token = 0; token < tokens.count; token++) {
        const previousEnd = token === 0 ? 0 : tokens.ends[token - 1];
        expect(tokens.starts[token]).toBeGreaterThanOrEqual(previousEnd);
        expect(getText(tokens, token, token + 1)).toBe(tokens.table.surfaces[tokens.words[token]]);
        textBetweenTokens += text.slice(previousEnd, tokens.starts[token]);
      }
      expect(textBetweenTokens + text.slice(tokens.ends[tokens.count - 1] ?? 0)).not.toMatch(/[\p{L}\p{Nd}]/u);
    }),
  );
});

test("an excerpt has the tokens of its own text", async () => {
  const toPlainArrays = ({ count, words, starts, ends, gaps, flags }: Tokens) =>
    [words, starts, ends, gaps, flags].map((numbers) => [...numbers.subarray(0, count)]);
  const text = fc.string({ unit: fc.constantFrom(..."aÉ2'-. \n\u0301\u00ad😀"), maxLength: 40, size: "max" });
  await fc.assert(
    fc.property(text, fc.nat(5), fc.nat(9), (sourceText, from, length) => {
      const tokens = tokenize(sourceText, new WordTable());
      fc.pre(from + length < tokens.count);
      const excerpt = new Tokenizer(tokens.table).createExcerpt(tokens, from, from + length + 1);
      expect(excerpt.text).not.toMatch(/\n| {2}/);
      expect(excerpt.words[0]).toBe(tokens.words[from]);
      expect(excerpt.count).toBe(length + 1);
      expect(toPlainArrays(excerpt)).toEqual(toPlainArrays(tokenize(excerpt.text, tokens.table)));
    }),
  );
});

test("each of 40,000 similar words gets a distinct, stable id", () => {
  const words = Array.from({ length: 40_000 }, (_, index) =>
    index.toString(2).replaceAll("0", "a").replaceAll("1", "b"),
  );
  const tokens = tokenize([...words, ...words].join(" "), new WordTable());
  expect(tokens.table.surfaces).toEqual(words);
  expect([...tokens.words.subarray(words.length, tokens.count)]).toEqual([...words.keys()]);
});

test("offsets convert to code points and back", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.string({ unit: "binary" }), (before, after) => {
      expect(createCodePointMap(before + after)(before.length)).toBe([...before].length);
      expect(createUtf16Map(before + after)([...before].length)).toBe(before.length);
    }),
  );
});
