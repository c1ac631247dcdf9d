import type { Coder } from "../../../terminology/builtin/coder.ts";
import { termFlag } from "../../../terminology/terms/rules.ts";
import { gapKind, type Tokenizer } from "../../../text/tokens.ts";
import type { Doc } from "../../doc.ts";
import type { PredictedMention } from "../../entity.ts";

/** "Stade" or "stage", and its value. */
const stageLength = 2;

/** Returns each disorder with the stage that follows it, if the stage is part of the name of a code. */
export function findStagedDisorders({ tokens, entities }: Doc, coder: Coder, tokenizer: Tokenizer): PredictedMention[] {
  const mentions: PredictedMention[] = [];
  let outerEnd = 0;
  for (const { from, to, group, score = 0 } of entities) {
    if (group !== "DISO" || to <= outerEnd) continue;
    outerEnd = to;
    const end = to + stageLength;
    if (end > tokens.count || tokens.gaps[to] >= gapKind.lineBreak) continue;
    if ((coder.normalizer.getTokenTermFlags(tokens, to) & termFlag.scale) === 0) continue;
    const [match] = coder.findCodes(tokenizer.createExcerpt(tokens, from, end), { from: 0, to: to - from }, "ICD10");
    if (match?.range.to === end - from) mentions.push({ from, to: end, group, score });
  }
  return mentions;
}
