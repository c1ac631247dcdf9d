import { expect, test } from "vitest";
import { detectLanguage, detectLanguageByFunctionWords } from "../../src/text/detection.ts";

test("detectLanguage sums the word scores, and the earlier candidate wins a tie", () => {
  const getScore = (scores: number[], index: number) => scores[index];
  const words = [
    [1, 0],
    [1, 0],
    [-1, 2],
  ];
  expect(detectLanguage(words, ["en", "fr"], getScore)).toBe("fr");
  expect(detectLanguage([], ["en", "fr"], getScore)).toBe("en");
});

test.each([
  ["A fibroblast that is part of the spleen.", "fr", "en"],
  ["Inflammation de l'estomac.", "en", "fr"],
  ["Gastrite chronique", "en", "en"],
  ["Gastrite chronique", "fr", "fr"],
] as const)("by function words, %s with default %s is %s", (text, defaultLanguage, expected) => {
  expect(detectLanguageByFunctionWords(text, defaultLanguage)).toBe(expected);
});
