import { combineHashes, hashText } from "../../../core/hash.ts";
import { gapKind, getFoldedWord } from "../../../text/tokens.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import type { PairClassifier } from "../../facts/pair-classifier.ts";
import type { TargetList } from "../../facts/targets.ts";
import { getEntitySymbol } from "../../facts/units.ts";
import type { DateCandidate } from "./finder.ts";

/** The number of entities that are scored before a date, and after one, which may head a list. */
const [maxTargetsBefore, maxTargetsAfter] = [6, 24];
/** In tokens, from a date to an entity of a later sentence. */
const maxListLength = 200;
const minProbability = 0.45;
const listedResultProbability = 0.5;

/** Gives each target its most probable date, among those of its sentence and the one that heads its list. */
export function attachDates(
  doc: Doc,
  candidates: readonly DateCandidate[],
  targets: TargetList,
  classifier: PairClassifier,
): void {
  const { entities } = targets;
  const bestProbabilities = new Float32Array(entities.length).fill(minProbability);
  classifier.load(doc, candidates);
  for (const [candidateIndex, candidate] of candidates.entries()) {
    const next = targets.findNext(candidate.from);
    const first = Math.max(targets.findNext(doc.bounds[candidate.sentence]), next - maxTargetsBefore);
    const scopeEnd = findScopeEnd(doc, candidate, first === next, candidates[candidateIndex + 1]);
    const headsList = scopeEnd > doc.bounds[candidate.sentence + 1];
    for (let index = first; index < Math.min(entities.length, next + maxTargetsAfter); index++) {
      const entity = entities[index];
      if (entity.from >= scopeEnd) break;
      if (entity.from <= candidate.from && candidate.to <= entity.to && !candidate.hasPreposition) continue;
      const rank = index < next ? index - next : index - next + 1;
      const features = listFeatures(
        doc,
        entity,
        candidate,
        rank,
        first === next,
        candidates[candidateIndex + Math.sign(rank)],
      );
      const [predicted] = classifier.predict(doc, entity, candidate, features);
      // A dated heading, such as "Biologie du 12/03 :", dates the results under it.
      const isListedResult = rank > 0 && entity.measurement !== undefined && entity.section === "results" && headsList;
      const probability = isListedResult ? Math.max(predicted, listedResultProbability) : predicted;
      if (probability <= bestProbabilities[index]) continue;
      bestProbabilities[index] = probability;
      entity.date = candidate.date;
    }
  }
}

/** A date applies to its sentence. If that ends with it or with a colon and has no other entity, it may head a list. */
function findScopeEnd(
  { tokens, bounds }: Doc,
  candidate: DateCandidate,
  isLeading: boolean,
  next: DateCandidate | undefined,
): number {
  const sentenceEnd = bounds[candidate.sentence + 1];
  const isHeader = getFoldedWord(tokens, sentenceEnd - 1) === ":" || (isLeading && sentenceEnd - candidate.to <= 1);
  if (!isHeader) return sentenceEnd;
  const limit = Math.min(next?.from ?? tokens.count, sentenceEnd + maxListLength);
  let end = sentenceEnd + 1;
  while (end < limit && tokens.gaps[end] !== gapKind.blankLine) end++;
  return end;
}

/** `rank` counts the targets from the date to `entity`, with a sign. `neighbor` is the next date on the entity's side. */
function listFeatures(
  { tokens, bounds }: Doc,
  entity: DocEntity,
  candidate: DateCandidate,
  rank: number,
  isLeading: boolean,
  neighbor: DateCandidate | undefined,
): number[] {
  const { kind, sentence, hasPreposition } = candidate;
  const side = Math.sign(rank);
  const type = getEntitySymbol(entity);
  const nextMark =
    candidate.to < tokens.count && ":)".includes(getFoldedWord(tokens, candidate.to))
      ? tokens.table.foldedHashes[tokens.words[candidate.to]]
      : 0;
  const preposition = hasPreposition ? tokens.table.foldedHashes[tokens.words[candidate.from - 1]] : 0;
  const position = 4 * side + 2 * Number(isLeading) + Number(entity.from >= bounds[sentence + 1]);
  const clippedRank = Math.max(-3, Math.min(3, rank));
  return [
    combineHashes(1, clippedRank),
    combineHashes(combineHashes(2, clippedRank), kind),
    combineHashes(combineHashes(3, position), nextMark),
    combineHashes(combineHashes(combineHashes(4, position), nextMark), type),
    combineHashes(combineHashes(5, kind), preposition),
    combineHashes(combineHashes(6, side), preposition),
    combineHashes(combineHashes(7, position), classifyRival(entity, candidate, neighbor)),
    combineHashes(combineHashes(8, side), hashText(entity.section ?? "")),
    combineHashes(combineHashes(9, position), Number(entity.measurement !== undefined)),
    combineHashes(combineHashes(10, side), Number(entity.assertion?.negated === true)),
    combineHashes(combineHashes(11, kind), Number(entity.assertion?.historical === true)),
  ];
}

/** Returns 0 if the sentence has no other date on the entity's side, 1 if that is farther, 2 if nearer, 3 if it lies between. */
function classifyRival(entity: DocEntity, candidate: DateCandidate, rival: DateCandidate | undefined): number {
  if (rival?.sentence !== candidate.sentence) return 0;
  if (rival.from < entity.from === candidate.from < entity.from) return 3;
  const getDistance = ({ from, to }: DateCandidate): number => Math.max(from - entity.to, entity.from - to);
  return getDistance(rival) < getDistance(candidate) ? 2 : 1;
}
