import { sumBy } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { CandidateSet } from "../candidates/candidates.ts";
import type { FieldRange } from "../parsing/field-doc.ts";
import { FillerFinder, matchLevel, type SlotFiller } from "./fillers.ts";
import { fillShape, getShapeKey, type Pattern, type Shape } from "./pattern.ts";
import type { PatternIndex } from "./pattern-index.ts";
import { matchTemplate, type Template } from "./template.ts";

const maxTemplateCount = 24;
/** Only this many of the most specific templates are filled with approximate matches. */
const maxApproximateMatchCount = 5;
const maxPatternsPerTemplate = 4;
const maxVotedPatternCount = 6;
const maxFillingsPerMatch = 12;

/** A pattern with a class in each slot. Several candidates may have the same definition. */
export interface PatternCandidate {
  readonly pattern: Pattern;
  readonly fillers: readonly SlotFiller[];
  /** The filled shape, and its key. */
  readonly definition: Shape;
  readonly key: string;
  /** The label template that the fillers come from, if any. */
  readonly template?: Template;
}

/** A label template that the term's label matches, with the range of each slot. */
export interface LabelMatch {
  readonly template: Template;
  readonly ranges: readonly FieldRange[];
}

/** The fractions of the nearest terms that follow a pattern, weighted by similarity to the power of 5 and of 2. */
interface PatternVotes {
  close: number;
  wide: number;
  maxSimilarity: number;
}

/** The logical definitions that the ontology's patterns suggest for one term. */
export class PatternCandidateSet {
  readonly conjuncts: CandidateSet;
  readonly index: PatternIndex;
  readonly fillerFinder: FillerFinder;
  readonly all: PatternCandidate[] = [];
  /** The most specific first. */
  readonly labelMatches: LabelMatch[] = [];
  /** The nearest terms in the term's namespace. */
  readonly neighbours: readonly Id[];
  readonly votes = new Map<Pattern, PatternVotes>();
  /** For the key of each definition whose text template matches, the fraction of instances with that template. */
  readonly textTemplateFractions = new Map<string, number>();
  private readonly keysByPattern = new Map<Pattern, Set<string>>();

  constructor(conjuncts: CandidateSet, index: PatternIndex) {
    this.conjuncts = conjuncts;
    this.index = index;
    this.fillerFinder = new FillerFinder(conjuncts, index);
    this.neighbours = conjuncts.query.siblings;
    this.countVotes();
    const templates = index.findTemplates(this.fillerFinder.sequences.label);
    this.addFromLabelTemplates(templates);
    const selectVoted = (isUnary: boolean): Pattern[] =>
      findTopK(this.votes, maxVotedPatternCount, ([pattern, { close, wide }]) =>
        (pattern.slotCount === 1) === isUnary ? (close + wide) * Math.min(3, pattern.instances.length) : 0,
      ).map(([pattern]) => pattern);
    const unaryPatterns = new Set([...selectVoted(true), ...this.findPatternsByWords(templates)]);
    for (const pattern of [...unaryPatterns, ...selectVoted(false)]) this.addFromTextTemplates(pattern);
    for (const pattern of unaryPatterns)
      for (const filler of this.fillerFinder.findUnalignedFillers(pattern)) this.add(pattern, [filler]);
  }

  /** Returns the most frequent patterns of `template`. */
  getPatterns(template: Template): Pattern[] {
    return findTopK(this.index.getPatternsWithTemplate(template), maxPatternsPerTemplate, (pattern) =>
      this.index.statistics.hasConstantSlot(pattern) ? 0 : (pattern.labelTemplates.get(template) ?? 0),
    );
  }

  private add(pattern: Pattern, fillers: readonly SlotFiller[], template?: Template): string {
    const definition = fillShape(
      pattern.shape,
      fillers.map(({ target }) => target.id),
    );
    const key = getShapeKey(definition);
    const keys = this.keysByPattern.getOrInsertComputed(pattern, () => new Set<string>());
    if (!keys.has(key)) this.all.push({ pattern, fillers, definition, key, template });
    keys.add(key);
    return key;
  }

  private countVotes(): void {
    const similarities = this.neighbours.map((id) => this.conjuncts.query.scorer.getSimilarity(id));
    const [closeTotal, wideTotal] = [5, 2].map((power) => sumBy(similarities, (similarity) => similarity ** power));
    for (const [rank, similarity] of similarities.entries()) {
      for (const pattern of this.index.getPatterns(this.neighbours[rank])) {
        const votes = this.votes.getOrInsertComputed(pattern, () => ({ close: 0, wide: 0, maxSimilarity: similarity }));
        votes.close += similarity ** 5 / closeTotal;
        votes.wide += similarity ** 2 / wideTotal;
      }
    }
  }

  private addFromLabelTemplates(templates: readonly Template[]): void {
    const { fillerFinder } = this;
    const matches = templates.flatMap((template) =>
      matchTemplate(template, fillerFinder.sequences.label).map((ranges) => ({ template, ranges })),
    );
    const countUnresolved = ({ ranges }: LabelMatch): number =>
      sumBy(ranges, (range) => Number(fillerFinder.findExactFillers("label", range).length === 0));
    const getSpecificity = ({ template, ranges }: LabelMatch): number =>
      1 + template.words.length + 0.5 / ranges.length;
    const usable = matches.filter(
      (match) => countUnresolved(match) <= 1 && this.getPatterns(match.template).length > 0,
    );
    const resolved = findTopK(
      usable.filter((match) => countUnresolved(match) === 0),
      maxTemplateCount,
      getSpecificity,
    );
    const approximate = findTopK(usable, maxApproximateMatchCount, getSpecificity);
    this.labelMatches.push(...approximate);
    for (const { template, ranges } of resolved) {
      const options = ranges.map((range) => fillerFinder.findExactFillers("label", range));
      for (const pattern of this.getPatterns(template))
        for (const fillers of combineFillers(options)) this.add(pattern, fillers, template);
    }
    for (const { template, ranges } of approximate) {
      const options = ranges.map((range) => fillerFinder.findExactFillers("label", range));
      const slot = ranges.length === 1 ? 0 : options.findIndex((fillers) => fillers.length === 0);
      if (slot < 0) continue;
      for (const pattern of this.getPatterns(template)) {
        const approximateFillers = fillerFinder.findApproximateFillers(ranges[slot], pattern, slot);
        for (const fillers of combineFillers(options.with(slot, approximateFillers)))
          this.add(pattern, fillers, template);
      }
    }
  }

  /** Returns the one-slot patterns that have a template whose words are all in the label, in any order. */
  private findPatternsByWords(templates: readonly Template[]): Pattern[] {
    const { labelWords, ontologyIndex } = this.conjuncts.query;
    const covered = findTopK(templates, 3, ({ slots, words }) =>
      slots.length === 1 && words.every((word) => labelWords.includes(word))
        ? sumBy(words, (word) => ontologyIndex.names.getWeight(word))
        : 0,
    );
    return covered.flatMap((template) => this.getPatterns(template).slice(0, 1));
  }

  private addFromTextTemplates(pattern: Pattern): void {
    const { fillerFinder } = this;
    if (this.index.statistics.hasConstantSlot(pattern)) return;
    for (const [template, fraction] of this.index.statistics.getTextTemplates(pattern)) {
      for (const ranges of matchTemplate(template, fillerFinder.sequences.text)) {
        const options = ranges.map((range) =>
          fillerFinder.findExactFillers("text", range).filter(({ level }) => level > matchLevel.alias),
        );
        for (const fillers of combineFillers(options)) {
          const key = this.add(pattern, fillers);
          this.textTemplateFractions.set(key, Math.max(fraction, this.textTemplateFractions.get(key) ?? 0));
        }
      }
    }
  }
}

/** Returns the first elements of the Cartesian product of `options`. */
export function combineFillers(options: readonly (readonly SlotFiller[])[]): SlotFiller[][] {
  return options.reduce<SlotFiller[][]>(
    (fillings, fillers) =>
      fillings.flatMap((filling) => fillers.map((filler) => [...filling, filler])).slice(0, maxFillingsPerMatch),
    [[]],
  );
}
