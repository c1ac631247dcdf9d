import { expect, test } from "vitest";
import { stripAccents } from "../../src/core/normalize.ts";
import { stemWord } from "../../src/text/normal-form.ts";

test("stripAccents matches Unicode decomposition for each Latin letter", () => {
  for (let codeUnit = 0xc0; codeUnit < 0x180; codeUnit++) {
    const word = `${String.fromCharCode(codeUnit)}x${String.fromCharCode(codeUnit)}`;
    expect(stripAccents(word)).toBe(word.normalize("NFD").replace(/\p{M}/gu, ""));
  }
});

test.each([
  ["hépatiques", "hepat"],
  ["tumeurs", "tumor"],
  ["motrice", "motor"],
  ["digestif", "digestiv"],
  ["cirrhose", "ciros"],
  ["cirrhosis", "ciros"],
  ["pharyngée", "faring"],
  ["rate", "rat"],
  ["cd44s", "cd44"],
])("the stem of %s is %s", (word, expected) => {
  expect(stemWord(word)).toBe(expected);
});
