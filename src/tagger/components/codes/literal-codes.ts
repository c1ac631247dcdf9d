import { groupBySystem } from "../../../terminology/builtin/code-systems.ts";
import { parseLiteralCode } from "../../../terminology/builtin/literal-codes.ts";
import type { Terminology } from "../../../terminology/builtin/terminology.ts";
import { gapKind, getText, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { PredictedMention } from "../../entity.ts";

const atcCodeLength = 7;
const icd10CategoryLength = 3;
const literalCodeScore = 0.95;

/** Finds the ICD-10 and ATC codes that are written out, such as "I26.9" and "B01AF01". */
export function findLiteralCodes(tokens: Tokens, terminology: Terminology): PredictedMention[] {
  const mentions: PredictedMention[] = [];
  for (let from = findUpperCaseWord(tokens, 0); from < tokens.count; from = findUpperCaseWord(tokens, from + 1)) {
    const length = tokens.ends[from] - tokens.starts[from];
    const isDotted = length === icd10CategoryLength && isInnerDot(tokens, from + 1) && !isInnerDot(tokens, from + 3);
    if (!isDotted && length !== atcCodeLength) continue;
    const to = from + (isDotted ? 3 : 1);
    const code = parseLiteralCode(terminology, getText(tokens, from, to));
    if (code !== undefined) mentions.push({ from, to, group: groupBySystem[code.system], score: literalCodeScore });
  }
  return mentions;
}

/** Returns the first token from `start` on that has a capital and no lowercase letter, or `count`. */
function findUpperCaseWord({ flags, count }: Tokens, start: number): number {
  const mask = tokenFlag.capitalised | tokenFlag.hasLowerCase;
  let token = start;
  while (token < count && (flags[token] & mask) !== tokenFlag.capitalised) token++;
  return token;
}

function isInnerDot({ flags, gaps, count }: Tokens, token: number): boolean {
  return (
    token + 1 < count && (flags[token] & tokenFlag.fullStop) !== 0 && gaps[token] + gaps[token + 1] === gapKind.none
  );
}
