import { findMaxValue, sampleEvenly, sumBy } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { CandidateSet } from "../candidates/candidates.ts";
import type { TargetClass } from "../candidates/target.ts";
import type { FieldRange } from "../parsing/field-doc.ts";
import type { Word } from "../parsing/word-interner.ts";
import { findNames } from "./alignment.ts";
import type { Pattern } from "./pattern.ts";
import type { PatternIndex } from "./pattern-index.ts";
import { WordSequence } from "./template.ts";

/** How a phrase denotes a class, from the weakest evidence to the strongest. */
export const matchLevel = {
  none: 0,
  approximate: 1,
  alias: 2,
  inexactSynonym: 3,
  reordered: 4,
  synonym: 5,
  label: 6,
} as const;

const nearestClassCount = 20;
const maxFillersPerPhrase = 4;

/** The evidence in one term for a class as the filler of any slot. */
export interface FillerClass {
  readonly target: TargetClass;
  /** The maximum label cosine and similarity of the terms whose logical definition has the class. */
  readonly usageCosine: number;
  readonly usageSimilarity: number;
  /** A heuristic sum of the evidence, by which candidates are pruned. */
  readonly relevance: number;
}

/** A class in a slot, with the phrase that it was filled from, if any. */
export interface SlotFiller extends FillerClass {
  readonly level: number;
  /** The number of existing labels in which the phrase denotes the class without being its name. */
  readonly aliasCount: number;
  /** The fraction of the phrase's weight that is in the class's best name, and the converse. */
  readonly phraseCoverage: number;
  readonly nameCoverage: number;
  readonly phrase?: { readonly field: "label" | "text"; readonly range: FieldRange };
}

/** Finds the classes that can fill slots for one term. */
export class FillerFinder {
  readonly sequences: Readonly<Record<"label" | "text", WordSequence>>;
  private readonly candidates: CandidateSet;
  private readonly index: PatternIndex;
  private readonly classById = new Map<Id, FillerClass>();
  private cachedPool: readonly FillerClass[] | undefined;
  private readonly fillersByPhrase = new Map<string, SlotFiller[]>();

  constructor(candidates: CandidateSet, index: PatternIndex) {
    this.candidates = candidates;
    this.index = index;
    this.sequences = { label: new WordSequence(candidates.query.label), text: new WordSequence(candidates.query.text) };
  }

  /** The classes that the term mentions or resembles, or that similar terms have in their definitions. */
  private get pool(): readonly FillerClass[] {
    if (this.cachedPool !== undefined) return this.cachedPool;
    const { index } = this;
    const { mentions, nearest, buffers, ontologyIndex, id: termId } = this.candidates.query;
    const { names, hierarchy, namespaces } = ontologyIndex;
    // A sibling's name resembles the term's more than a filler's does, so siblings are ranked separately.
    const isSibling = (id: Id): boolean => namespaces.getNamespace(id) === index.namespace;
    const nearestClasses = names.findNearestClasses(buffers.presentWords, buffers.presence, 6 * nearestClassCount);
    const ids = new Set([
      ...mentions
        .filter(({ doc, from }) => from < doc.definingEnd)
        .map(({ target }) => target)
        .slice(0, 40),
      ...nearestClasses.filter(isSibling).slice(0, nearestClassCount / 2),
      ...nearestClasses.filter((id) => !isSibling(id)).slice(0, nearestClassCount),
      ...nearest.text.filter((id) => !isSibling(id)).slice(0, 6),
      ...nearest.overall.slice(0, 10).flatMap((id) => index.definitions.get(id)?.classes ?? []),
    ]);
    this.cachedPool = [...ids].filter((id) => id !== termId && hierarchy.has(id)).map((id) => this.getClass(id));
    return this.cachedPool;
  }

  /** Returns the classes that `range` of a field denotes by a name or an alias. */
  findExactFillers(field: "label" | "text", range: FieldRange): readonly SlotFiller[] {
    const { names } = this.index.ontologyIndex;
    const sequence = this.sequences[field];
    return this.fillersByPhrase.getOrInsertComputed(`${field} ${range.from} ${range.to}`, () => {
      const words = this.getPhraseWords(field, range);
      const aliasTargets = this.index.getAliasTargets(sequence, range);
      const levels = new Map<Id, number>(aliasTargets.map((id) => [id, matchLevel.alias]));
      for (const name of findNames(names, sequence, range).reverse()) {
        const [id, scope] = [names.finder.classIds[name], names.finder.scopes[name]];
        const isInOrder = names.words[name].every((word, position) => word === words[position]);
        const orderedLevel = scope === "label" ? matchLevel.label : matchLevel.synonym;
        const exactLevel = isInOrder ? orderedLevel : matchLevel.reordered;
        const level = scope === "label" || scope === "exact" ? exactLevel : matchLevel.inexactSynonym;
        levels.set(id, Math.max(levels.get(id) ?? 0, level));
      }
      levels.delete(this.candidates.query.id ?? -1);
      return findTopK(levels, 2 * maxFillersPerPhrase, ([, level]) => level).map(([id, level]) => ({
        ...this.createFiller(this.getClass(id), field, range),
        level,
        aliasCount: aliasTargets.filter((target) => target === id).length,
      }));
    });
  }

  /** Returns the classes that suit the slot and resemble `range` of the label most. */
  findApproximateFillers(range: FieldRange, pattern: Pattern, slot: number): SlotFiller[] {
    const fillers = this.fillersByPhrase.getOrInsertComputed(`${range.from} ${range.to}`, () => {
      const exactFillers = this.findExactFillers("label", range);
      return this.pool
        .filter(({ target }) => !exactFillers.some((filler) => filler.target === target))
        .map((fillerClass) => this.createFiller(fillerClass, "label", range));
    });
    return findTopK(
      fillers,
      maxFillersPerPhrase,
      ({ target, relevance, phraseCoverage, nameCoverage }) =>
        (relevance + phraseCoverage * (1 + nameCoverage)) * this.getNamespaceWeight(pattern, slot, target.id),
    );
  }

  /** Returns the most relevant classes for the only slot of `pattern`, wherever the term has them. */
  findUnalignedFillers(pattern: Pattern): SlotFiller[] {
    return findTopK(
      this.pool,
      maxFillersPerPhrase,
      ({ target, relevance }) =>
        relevance * this.getNamespaceWeight(pattern, 0, target.id) * (0.3 + this.getTypeScore(pattern, 0, target.id)),
    ).map((fillerClass) => ({
      ...fillerClass,
      level: matchLevel.none,
      aliasCount: 0,
      phraseCoverage: -1,
      nameCoverage: -1,
    }));
  }

  /** Near 1 if many of the slot's fillers share a specific ancestor with `id`, and 0 if they share only a root. */
  getTypeScore(pattern: Pattern, slot: number, id: Id): number {
    const { hierarchy } = this.index.ontologyIndex;
    const { ancestorFractions } = this.index.statistics.getSlotProfile(pattern, slot);
    const logClassCount = Math.log(hierarchy.classes.length + 1);
    return findMaxValue(hierarchy.getAncestors(id), (ancestor) => {
      const fraction = ancestorFractions.get(ancestor);
      return fraction === undefined
        ? 0
        : Math.sqrt(fraction) * (1 - Math.log(hierarchy.getDescendantCount(ancestor)) / logClassCount);
    });
  }

  getNamespaceFraction(pattern: Pattern, slot: number, id: Id): number {
    const { namespaceFractions } = this.index.statistics.getSlotProfile(pattern, slot);
    return namespaceFractions.get(this.index.ontologyIndex.namespaces.getNamespace(id)) ?? 0;
  }

  getClass(id: Id): FillerClass {
    const { scorer, labelWeight, id: termId } = this.candidates.query;
    return this.classById.getOrInsertComputed(id, () => {
      const target = this.candidates.getTargetClass(id);
      const terms = sampleEvenly(this.index.getTermsUsing(id), 60).filter((term) => term !== termId);
      const usageCosine = findMaxValue(terms, (term) => scorer.getLabelCosine(term));
      const { inLabel, weight } = target.bestInLabel;
      const relevance =
        (inLabel * inLabel * weight) / labelWeight +
        target.best.implied ** 2 / 2 +
        scorer.getTextCosine(id) +
        usageCosine / (1 + terms.length / 30);
      return {
        target,
        usageCosine,
        usageSimilarity: findMaxValue(terms, (term) => scorer.getSimilarity(term)),
        relevance,
      };
    });
  }

  private getNamespaceWeight(pattern: Pattern, slot: number, id: Id): number {
    return 0.2 + Math.min(0.8, 8 * this.getNamespaceFraction(pattern, slot, id));
  }

  private getPhraseWords(field: "label" | "text", { from, to }: FieldRange): Word[] {
    return [...new Set(this.sequences[field].words.slice(from, to))].filter((word) => word >= 0);
  }

  private createFiller(fillerClass: FillerClass, field: "label" | "text", range: FieldRange): SlotFiller {
    const { names } = this.index.ontologyIndex;
    const getWeight = (word: Word): number => names.getWeight(word);
    const words = this.getPhraseWords(field, range);
    const phraseWeight = sumBy(words, getWeight) || 1;
    let [phraseCoverage, nameCoverage] = [0, 0];
    for (let name = names.starts[fillerClass.target.id]; name < names.ends[fillerClass.target.id]; name++) {
      const sharedWeight = sumBy(names.words[name], (word) => (words.includes(word) ? getWeight(word) : 0));
      if (sharedWeight === 0) continue;
      const coverages = [sharedWeight / phraseWeight, sharedWeight / sumBy(names.words[name], getWeight)];
      if (coverages[0] * coverages[1] > phraseCoverage * nameCoverage) [phraseCoverage, nameCoverage] = coverages;
    }
    const { target, usageCosine, usageSimilarity, relevance } = fillerClass;
    const phrase = { field, range };
    return {
      target,
      usageCosine,
      usageSimilarity,
      relevance,
      level: matchLevel.approximate,
      aliasCount: 0,
      phraseCoverage,
      nameCoverage,
      phrase,
    };
  }
}
