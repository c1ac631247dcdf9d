import { sampleEvenly } from "../../core/collections.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { unknownWord, type Word, type WordInterner } from "../parsing/word-interner.ts";
import { type Hierarchy, isA, type RoleNumber } from "./hierarchy.ts";
import type { NameIndex } from "./name-index.ts";
import type { TermRetriever } from "./term-retriever.ts";

/** The maximum number of words that a rewrite removes, and that it adds. */
const maxRewriteLength = 2;
const maxSampleSize = 80;

/** A sample of the existing terms whose rewritten label is the name of another class. */
export interface RewriteCounts {
  readonly total: number;
  /** For each role, the number of those terms that have a conjunct with it to that class. */
  readonly countByRole: ReadonlyMap<RoleNumber, number>;
}

export const noRewriteCounts: RewriteCounts = { total: 0, countByRole: new Map() };

/** Measures what a change of a few label words means in one ontology, as "decreased X" to "abnormal X" means a parent. */
export class LabelRewrites {
  private readonly hierarchy: Hierarchy;
  private readonly names: NameIndex;
  private readonly vocabulary: WordInterner;
  private readonly retriever: TermRetriever;
  private readonly countsByRewrite = new Map<number, RewriteCounts>();

  constructor(hierarchy: Hierarchy, names: NameIndex, vocabulary: WordInterner, retriever: TermRetriever) {
    this.hierarchy = hierarchy;
    this.names = names;
    this.vocabulary = vocabulary;
    this.retriever = retriever;
  }

  getCounts(removed: readonly Word[], added: readonly Word[]): RewriteCounts {
    const { hashes } = this.vocabulary;
    const isSupported = (words: readonly Word[]): boolean =>
      words.length <= maxRewriteLength && !words.includes(unknownWord);
    if (removed.length === 0 || !isSupported(removed) || !isSupported(added)) return noRewriteCounts;
    const sumHashes = (words: readonly Word[]): number => words.reduce((sum, word) => (sum + hashes[word]) | 0, 0);
    const keyDifference = (sumHashes(added) - sumHashes(removed)) | 0;
    return this.countsByRewrite.getOrInsertComputed(keyDifference, () => this.countRewrites(removed, keyDifference));
  }

  private countRewrites(removed: readonly Word[], keyDifference: number): RewriteCounts {
    const { retriever, names, hierarchy } = this;
    const { lexicon, classIds } = names.finder;
    const [documents] = removed.map((word) => retriever.labels.getDocuments(word)).sort((a, b) => a.length - b.length);
    const countByRole = new Map<RoleNumber, number>();
    let total = 0;
    for (const document of sampleEvenly(documents, maxSampleSize)) {
      const id = retriever.ids[document];
      if (!removed.every((word) => names.getLabelWords(id).includes(word))) continue;
      const targets: Id[] = [];
      const key = (names.bagKeys[names.starts[id]] + keyDifference) | 0;
      for (let name = lexicon.getLastInBag(key); name >= 0; name = lexicon.getPreviousInBag(name))
        if (classIds[name] !== id) targets.push(classIds[name]);
      if (targets.length === 0) continue;
      total++;
      const roles = hierarchy
        .getInheritedRestrictions(id)
        .flatMap((conjunct) => (targets.includes(hierarchy.getTarget(conjunct)) ? hierarchy.getRole(conjunct) : []));
      if (targets.some((target) => hierarchy.getAncestors(id).includes(target))) roles.push(isA);
      for (const role of new Set(roles)) countByRole.set(role, (countByRole.get(role) ?? 0) + 1);
    }
    return total === 0 ? noRewriteCounts : { total, countByRole };
  }
}
