import type { Coder } from "../../../terminology/builtin/coder.ts";
import type { TokenRange } from "../../../text/tokens.ts";
import type { Doc } from "../../doc.ts";
import type { PredictedMention } from "../../entity.ts";

/**
 * Returns the disorder that a one-phrase document names, unless the recognizer has found all of it. The recognizer has
 * no context there, and often finds only its head or its site.
 */
export function findPhraseDisorder({ tokens, entities }: Doc, coder: Coder): PredictedMention[] {
  const phrase = { from: 0, to: tokens.count };
  const [match] = coder.findCodes(tokens, phrase, "ICD10");
  if (match === undefined) return [];
  let { from, to } = match.range;
  // Entities nest, and never cross.
  for (const entity of entities.filter(
    (entity) => entity.from < to && entity.to > from && !contains(entity, match.range),
  ))
    [from, to] = [Math.min(from, entity.from), Math.max(to, entity.to)];
  const isFound = entities.some((entity) => entity.group === "DISO" && contains(entity, { from, to }));
  const isDrugOrTest = (["ATC", "LOINC"] as const).some((system) => coder.findCodes(tokens, phrase, system).length > 0);
  return isFound || isDrugOrTest ? [] : [{ from, to, group: "DISO", score: match.score }];
}

function contains(outer: TokenRange, inner: TokenRange): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}
