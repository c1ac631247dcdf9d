import { sampleEvenly } from "../../core/collections.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { Namespace } from "../ontology-index/namespaces.ts";
import type { OntologyIndex } from "../ontology-index/ontology-index.ts";
import { unknownWord, type Word } from "../parsing/word-interner.ts";
import { alignByName, findNames } from "./alignment.ts";
import type { Pattern } from "./pattern.ts";
import { createTemplate, getTemplateKey, matchTemplate, type Template, type WordSequence } from "./template.ts";

/** The sample sizes from which the statistics are estimated. */
const maxLabelCount = 300;
const maxFillerCount = 60;
const maxTextCount = 24;
/** The number of instances from which a slot with only one filler counts as constant. */
const minConstantCount = 5;

/** A sample of the existing terms whose label matches a template, whether or not they follow a pattern. */
export interface TemplateMatches {
  readonly terms: readonly Id[];
  /** Those in which every slot is the name of a class. */
  readonly resolvedTerms: readonly Id[];
  /** The fraction of `terms` that have a logical definition. */
  readonly definedFraction: number;
  /** The cache of `getTemplatePrecision`. */
  readonly precisions: Map<Pattern, TemplatePrecision>;
}

/** The fractions of a template's `terms` and of its `resolvedTerms` that follow a pattern. */
interface TemplatePrecision {
  readonly all: number;
  readonly resolved: number;
}

/** The fractions of a slot's fillers that are under each class, and that are in each namespace. */
interface SlotProfile {
  readonly ancestorFractions: ReadonlyMap<Id, number>;
  readonly namespaceFractions: ReadonlyMap<Namespace, number>;
  readonly distinctCount: number;
}

/** The members of `PatternIndex` that the statistics are computed from. */
interface PatternSource {
  readonly ontologyIndex: OntologyIndex;
  readonly namespace: Namespace;
  readonly definitions: ReadonlyMap<Id, unknown>;
  getPatterns(term: Id): readonly Pattern[];
  getRarestWord(template: Template): Word;
  getLabelSequence(term: Id): WordSequence;
  parseSequence(field: "label" | "definition", text: string): WordSequence;
}

/** Statistics of patterns and templates, computed lazily and cached. */
export class PatternStatistics {
  private readonly index: PatternSource;
  private readonly matchesByTemplate = new Map<Template, TemplateMatches>();
  private readonly slotProfiles = new Map<Pattern, SlotProfile[]>();
  private readonly wordRates = new Map<Pattern, ReadonlyMap<Word, number>>();
  private readonly textTemplates = new Map<Pattern, ReadonlyMap<Template, number>>();
  private readonly sampledTerms = new Map<Pattern, readonly Id[]>();

  constructor(index: PatternSource) {
    this.index = index;
  }

  getTemplateMatches(template: Template): TemplateMatches {
    const { index } = this;
    const { retriever, namespaces, names } = index.ontologyIndex;
    return this.matchesByTemplate.getOrInsertComputed(template, () => {
      const word = index.getRarestWord(template);
      const candidates =
        word === unknownWord
          ? index.namespace.classes
          : Array.from(retriever.labels.getDocuments(word), (document) => retriever.ids[document]).filter(
              (id) => namespaces.getNamespace(id) === index.namespace,
            );
      const [terms, resolvedTerms]: Id[][] = [[], []];
      for (const term of sampleEvenly(candidates, maxLabelCount)) {
        const sequence = index.getLabelSequence(term);
        const matches = matchTemplate(template, sequence);
        if (matches.length > 0) terms.push(term);
        const isResolved = matches.some((ranges) =>
          ranges.every((range) =>
            findNames(names, sequence, range).some((name) => names.finder.classIds[name] !== term),
          ),
        );
        if (isResolved) resolvedTerms.push(term);
      }
      const definedFraction = terms.filter((term) => index.definitions.has(term)).length / (terms.length + 0.5);
      return { terms, resolvedTerms, definedFraction, precisions: new Map() };
    });
  }

  getTemplatePrecision(template: Template, pattern: Pattern): TemplatePrecision {
    const { terms, resolvedTerms, precisions } = this.getTemplateMatches(template);
    return precisions.getOrInsertComputed(pattern, () => ({
      all: this.getInstanceFraction(pattern, terms),
      resolved: this.getInstanceFraction(pattern, resolvedTerms),
    }));
  }

  /** Returns the fraction of `terms` that follow `pattern`, smoothed towards 0. */
  getInstanceFraction(pattern: Pattern, terms: readonly Id[]): number {
    let count = 0;
    for (const term of terms) if (this.index.getPatterns(term).includes(pattern)) count++;
    return count / (terms.length + 0.5);
  }

  sampleTerms(pattern: Pattern): readonly Id[] {
    return this.sampledTerms.getOrInsertComputed(pattern, () =>
      sampleEvenly(pattern.instances, maxFillerCount).map(({ term }) => term),
    );
  }

  getSlotProfile(pattern: Pattern, slot: number): SlotProfile {
    const { hierarchy, namespaces } = this.index.ontologyIndex;
    return this.slotProfiles.getOrInsertComputed(pattern, () => {
      const instances = sampleEvenly(pattern.instances, maxFillerCount);
      return Array.from({ length: pattern.slotCount }, (_, index) => {
        const fillers = instances.map((instance) => instance.fillers[index]);
        return {
          ancestorFractions: computeFractions(
            fillers.flatMap((id) => hierarchy.getAncestors(id)),
            fillers.length,
          ),
          namespaceFractions: computeFractions(
            fillers.map((id) => namespaces.getNamespace(id)),
            fillers.length,
          ),
          distinctCount: new Set(fillers).size,
        };
      });
    })[slot];
  }

  /** If one of several slots always has the same filler, another pattern has that filler as a constant. */
  hasConstantSlot(pattern: Pattern): boolean {
    if (pattern.slotCount === 1 || pattern.instances.length < minConstantCount) return false;
    return pattern.instances[0].fillers.some((_, slot) => this.getSlotProfile(pattern, slot).distinctCount === 1);
  }

  /** Returns the fraction of the pattern's instances whose label template has each word. */
  getWordRates(pattern: Pattern): ReadonlyMap<Word, number> {
    return this.wordRates.getOrInsertComputed(pattern, () => {
      const rates = new Map<Word, number>();
      for (const [{ words }, count] of pattern.labelTemplates)
        for (const word of new Set(words))
          rates.set(word, (rates.get(word) ?? 0) + count / Math.max(1, pattern.instances.length));
      return rates;
    });
  }

  /** Returns the templates that the defining sentences of several instances share, with the fraction that has each. */
  getTextTemplates(pattern: Pattern): ReadonlyMap<Template, number> {
    const { index } = this;
    const { ontologyIndex } = index;
    return this.textTemplates.getOrInsertComputed(pattern, () => {
      const instances = sampleEvenly(pattern.instances, maxTextCount);
      const templates = instances.flatMap(({ term, fillers }) => {
        const sequence = index.parseSequence("definition", ontologyIndex.getDefinitionText(term));
        const alignments = alignByName(ontologyIndex.names, sequence, fillers);
        if (alignments.length < fillers.length) return [];
        return createTemplate(
          sequence,
          alignments.sort((a, b) => fillers.indexOf(a.target) - fillers.indexOf(b.target)),
        );
      });
      const groups = [...Map.groupBy(templates, getTemplateKey).values()].filter((group) => group.length > 1);
      return new Map(groups.map((group) => [group[0], group.length / instances.length]));
    });
  }
}

function computeFractions<Item>(items: readonly Item[], total: number): Map<Item, number> {
  const fractions = new Map<Item, number>();
  for (const item of items) fractions.set(item, (fractions.get(item) ?? 0) + 1 / total);
  return fractions;
}
