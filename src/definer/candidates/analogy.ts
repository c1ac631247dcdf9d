import type { Id } from "../../owl/model/syntax.ts";
import type { Conjunct } from "../ontology-index/hierarchy.ts";
import type { Word } from "../parsing/word-interner.ts";
import type { Query } from "./query.ts";

const sourceTermCount = 25;
const maxChangedWordCount = 4;

export interface Analogy {
  readonly conjunct: Conjunct;
  /** From 0 to 1. */
  readonly strength: number;
}

/**
 * If "left lung lobe" is part of the "left lung", then "right lung lobe" may be part of the "right lung". For each term
 * with a similar label, applies the same word substitution to the names of its parents and fillers.
 */
export function findAnalogies(query: Query): Analogy[] {
  const { hierarchy, names } = query.ontologyIndex;
  const analogies: Analogy[] = [];
  for (const sourceTerm of query.nearest.label.slice(0, sourceTermCount)) {
    const sourceWords = names.getLabelWords(sourceTerm);
    const removed = sourceWords.filter((word) => !query.labelWords.includes(word));
    const added = query.labelWords.filter((word) => !sourceWords.includes(word));
    if (removed.length > maxChangedWordCount || added.length > maxChangedWordCount) continue;
    const similarity = query.scorer.getLabelCosine(sourceTerm);
    for (const conjunct of hierarchy.getConjuncts(sourceTerm)) {
      const role = hierarchy.getRole(conjunct);
      for (const [target, fidelity] of findCounterparts(query, hierarchy.getTarget(conjunct), removed, added)) {
        if (target !== sourceTerm)
          analogies.push({ conjunct: hierarchy.createConjunct(role, target), strength: fidelity * similarity });
      }
    }
  }
  return analogies;
}

/**
 * Returns the classes that have a name of `target` with the `removed` words replaced by all, one or none of `added`.
 */
function findCounterparts(query: Query, target: Id, removed: readonly Word[], added: readonly Word[]): Map<Id, number> {
  const { names, vocabulary } = query.ontologyIndex;
  const { lexicon, classIds } = names.finder;
  // A name's key is the sum of its stems' hashes, so a substitution is a subtraction and an addition.
  const computeBagKey = (words: readonly Word[]): number =>
    words.reduce((key, word) => (key + vocabulary.hashes[word]) | 0, 0);
  const fidelityByClass = new Map<Id, number>();
  const collectMatches = (key: number, fidelity: number): void => {
    for (
      let nameIndex = lexicon.getLastInBag(key | 0);
      nameIndex >= 0;
      nameIndex = lexicon.getPreviousInBag(nameIndex)
    ) {
      if (classIds[nameIndex] !== target)
        fidelityByClass.set(classIds[nameIndex], Math.max(fidelityByClass.get(classIds[nameIndex]) ?? 0, fidelity));
    }
  };
  for (
    let nameIndex = names.starts[target];
    nameIndex < Math.min(names.ends[target], names.starts[target] + 8);
    nameIndex++
  ) {
    const removedFromName = names.words[nameIndex].filter((word) => removed.includes(word));
    if (removedFromName.length === 0) continue;
    const remainingKey = names.bagKeys[nameIndex] - computeBagKey(removedFromName);
    collectMatches(remainingKey + computeBagKey(added), removedFromName.length === removed.length ? 1 : 0.7);
    if (added.length > 1)
      for (const word of added)
        collectMatches(remainingKey + computeBagKey([word]), removedFromName.length < removed.length ? 0.7 : 0.5);
  }
  return fidelityByClass;
}
