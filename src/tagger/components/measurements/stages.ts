import type { Lexeme, Lexemes } from "../../../text/quantities/lexemes.ts";
import { gapKind } from "../../../text/tokens.ts";
import { createResult, type Result, resultKind } from "./result.ts";

/** The first lexeme of a TNM stage: "T" with its prefixes, and with its category if that is letters. */
const stageStartPattern = /^(?:y?[cpr]|mr|u)?t(?:x|is|a)?(?:[cp]?n[xo]?)?$/;
const maxStageStartLength = "yptiscnx".length;
const stagePattern =
  /^(y?[cpr]|mr|u)?T([0-4][a-d]?(?:mi)?|x|is|a)(?:[ ,]{0,2}(y?[cp])?N([0-3][a-c]?(?:mi)?|[xo+]))?(?:[ ,]{0,2}([cp])?M([01][a-d]?|[xo]))?(?![a-z\d])/i;
const maxStageLength = 24;
const romanNumerals = ["I", "II", "III", "IV", "V", "VI", "VII"];

export function canStartStage({ text }: Lexeme): boolean {
  return text.length <= maxStageStartLength && stageStartPattern.test(text);
}

/** Parses a TNM stage, whose text is written without spaces and in the standard case: "pT2N0M0". */
export function parseStage(lexemes: Lexemes, start: number): Result | undefined {
  const { text, starts, ends } = lexemes.tokens;
  let token = lexemes.getToken(start);
  const offset = starts[token];
  const match = stagePattern.exec(text.slice(offset, offset + maxStageLength).replace(/\s/g, " "));
  if (match === null) return undefined;
  const [whole, prefix = "", tumor, nodePrefix = "", nodes, metastasisPrefix = "", metastasis] = match;
  // "T4" alone is a hormone or a vertebra, and "PTA" an abbreviation.
  const hasPrefix = prefix !== "" && (/\d/.test(tumor) || whole.startsWith(`${prefix.toLowerCase()}T`));
  if (!hasPrefix && (nodes ?? metastasis) === undefined) return undefined;
  while (ends[token] < offset + whole.length) token++;
  const stage = [
    [prefix, "T", tumor],
    [nodePrefix, "N", nodes],
    [metastasisPrefix, "M", metastasis],
  ].map(([before, letter, category]) =>
    category ? before.toLowerCase() + letter + category.toLowerCase().replace("o", "0").replace("x", "X") : "",
  );
  return createResult(resultKind.stage, start, lexemes.getIndex(token + 1), [], undefined, stage.join(""));
}

export function canStartRomanGrade({ text }: Lexeme): boolean {
  return text.length <= "viia".length && /^(?:i{1,3}|iv|vi{0,2})[a-c]?$/.test(text);
}

/** Parses "III" as the number 3, and "IIIb" or "II-III" as text. */
export function parseRomanGrade(lexemes: Lexemes, start: number): Result | undefined {
  const { surface } = lexemes.get(start);
  const numeral = surface.replace(/[a-cA-C]$/, "");
  const value = romanNumerals.indexOf(numeral) + 1;
  if (value === 0 || lexemes.getText(start + 1) === "'" || !lexemes.startsToken(start + 1)) return undefined;
  const upper = lexemes.get(start + 2).surface;
  if (lexemes.isMark(start + 1, "-/") && romanNumerals.includes(upper))
    return createResult(resultKind.text, start, start + 3, [], undefined, surface + lexemes.getText(start + 1) + upper);
  // The pronoun "I" is followed by its verb.
  if (surface === "I" && lexemes.isWord(start + 1) && lexemes.getGap(start + 1) <= gapKind.wrap) return undefined;
  if (numeral !== surface) return createResult(resultKind.text, start, start + 1, [], undefined, surface);
  return createResult(resultKind.number, start, start + 1, [value]);
}
