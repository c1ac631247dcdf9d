import { quoteExcerpt } from "../../core/error.ts";
import { findTopK } from "../../ml/top-k.ts";
import { quoteLabel } from "../../owl/model/manchester.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { roleGroupIri } from "../axioms.ts";
import type { CandidateSet, ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import type { DeclaredPatternMatcher } from "../dosdp/matcher.ts";
import { problemCodes } from "../errors.ts";
import { cue } from "../parsing/cues.ts";
import { areOpposite } from "../parsing/polarity.ts";
import { type PatternCandidate, PatternCandidateSet } from "../patterns/candidates.ts";
import { matchLevel, type SlotFiller } from "../patterns/fillers.ts";
import { listFlatConjuncts, listShapeClasses, type Pattern, type Shape } from "../patterns/pattern.ts";
import { getPatternIndex, type PatternIndex } from "../patterns/pattern-index.ts";
import { type PatternModel, type RankedPatternCandidate, rankPatternCandidates } from "../patterns/ranker.ts";
import {
  createFiller,
  type Evidence,
  type ExclusionReason,
  type LabeledEntity,
  type ProposalProblem,
  type ProposedConjuncts,
  type ProposedRestriction,
} from "../proposal.ts";
import { findContradiction, findExclusionReason } from "./exclusion-reasons.ts";
import type { LiteralDefinition } from "./literal.ts";

/** The minimum probability that a whole definition equals the curated one. */
const minPatternProbability = 0.4;
const siblingCount = 3;
/** The ranker learned from terms that are not duplicates, so it scores an existing definition low. */
const minDuplicateProbability = 0.25;
/** A label that matches a template is said to fit its pattern if this many labels, and this fraction of them, do. */
const reliableTemplate = { minInstanceCount: 3, minPrecision: 0.4 };

/** The logical definitions that the design patterns of a term's siblings give it. */
export class PatternDefinitions {
  /** The most probable first. None contradicts the label or the text. */
  readonly ranked: readonly RankedPatternCandidate[];
  readonly index: PatternIndex;
  private readonly candidates: PatternCandidateSet;
  private readonly query: Query;
  private readonly getEntity: (id: Id) => LabeledEntity;

  /** The conjunct ranker must have scored `conjuncts`. */
  constructor(
    conjuncts: CandidateSet,
    model: PatternModel,
    getEntity: (id: Id) => LabeledEntity,
    declaredPatterns?: DeclaredPatternMatcher,
  ) {
    const { query } = conjuncts;
    this.query = query;
    this.getEntity = getEntity;
    this.index = getPatternIndex(query.ontologyIndex, query.namespace);
    this.candidates = new PatternCandidateSet(conjuncts, this.index);
    const learned = rankPatternCandidates(this.candidates, model).filter(
      (candidate) =>
        candidate.pattern.instances.some(({ term }) => term !== query.id) && !this.isContradicted(candidate),
    );
    // How existing terms with the same wording are defined outweighs a pattern file, which may be outdated.
    const isWordingLearned = learned[0]?.template !== undefined && learned[0].probability >= minPatternProbability;
    const [declared] = isWordingLearned ? [] : (declaredPatterns?.findCandidates(this.candidates) ?? []);
    this.ranked =
      declared === undefined || this.isContradicted(declared) || learned[0]?.probability >= declared.probability
        ? learned
        : [declared, ...learned.filter(({ key }) => key !== declared.key)];
  }

  /** Returns the best definition, if it is probable enough, no other term has it, and the defining sentence does not call for another. */
  select(literal: LiteralDefinition, minScore: number): RankedPatternCandidate | undefined {
    const { query } = this;
    const [best] = this.ranked;
    if (best === undefined || best.probability < Math.max(minScore, minPatternProbability)) return undefined;
    if ((this.index.findDefinedTerm(best.key) ?? query.id) !== query.id) return undefined;
    const conjuncts = this.getFlatCandidates(best);
    const isFlat = conjuncts.length >= listShapeClasses(best.definition).length;
    const { defining = [] } = literal;
    // The text then says all that the pattern does, and more.
    if (isFlat && conjuncts.length < defining.length && conjuncts.every((conjunct) => defining.includes(conjunct)))
      return undefined;
    const isExact = best.template !== undefined && best.fillers.every(({ level }) => level >= matchLevel.alias);
    const hasReason = (conjunct: ConjunctCandidate | undefined, ...reasons: ExclusionReason[]): boolean =>
      conjunct !== undefined && reasons.some((reason) => reason === findExclusionReason(conjunct, query, literal));
    const genusConjuncts = best.definition.classes.flatMap((id) => query.ontologyIndex.hierarchy.getDefinition(id));
    if (genusConjuncts.some((conjunct) => hasReason(this.candidates.conjuncts.find(conjunct), "fragment")))
      return undefined;
    if (isExact) return best;
    // Without a label that fits the pattern word for word, the rules for reading the text apply.
    const isMisread = conjuncts.some((conjunct) => hasReason(conjunct, "verb", "fragment"));
    return isMisread || (isFlat && this.hasUnexplainedWords(best, literal)) ? undefined : best;
  }

  /** Returns whether the phrase of a slot, or else the defining sentence, says more than the definition does. */
  private hasUnexplainedWords({ template, fillers, key }: PatternCandidate, literal: LiteralDefinition): boolean {
    const { text, parse } = this.query;
    if (
      template !== undefined &&
      fillers.every(({ level, phraseCoverage }) => level > matchLevel.approximate || phraseCoverage > 0)
    )
      return fillers.some(
        ({ level, nameCoverage, phraseCoverage }) =>
          level === matchLevel.approximate && nameCoverage > 0.99 && phraseCoverage < 0.99,
      );
    const isPartlyParsed =
      parse.clauses.length > 0 && !parse.isComplete && !this.candidates.textTemplateFractions.has(key);
    return (
      isPartlyParsed ||
      literal.hasQualifiedClause ||
      text.hasCueInRange(0, text.definingEnd, cue.hedge | cue.negation | cue.or)
    );
  }

  /** Returns the parents and flat restrictions at the top level of the definition, and in its role groups. */
  getFlatCandidates({ definition }: PatternCandidate): ConjunctCandidate[] {
    return listFlatConjuncts(this.query.ontologyIndex.hierarchy, definition).flatMap(
      (conjunct) => this.candidates.conjuncts.add(conjunct) ?? [],
    );
  }

  /** Every conjunct has the probability of the whole definition. A role group becomes a `group` number, from 1. */
  toConjuncts(candidate: RankedPatternCandidate, score: number): ProposedConjuncts {
    const { getEntity, query } = this;
    const siblings = this.findSiblings(candidate.pattern).map((id) => ({ like: getEntity(id).id }));
    const isSlot = (id: Id): boolean => candidate.fillers.some(({ target }) => target.id === id);
    const collectSpans = (shape: Shape): Evidence[] =>
      listShapeClasses(shape)
        .sort((a, b) => Number(isSlot(b)) - Number(isSlot(a)))
        .flatMap((id) => this.getSpanEvidence(id, candidate));
    const convertRestrictions = (
      { restrictions }: Shape,
      extraEvidence: readonly Evidence[],
    ): ProposedRestriction[] => {
      let groupCount = 0;
      return restrictions.flatMap(({ role, filler }): ProposedRestriction[] => {
        const isGroup =
          query.ontologyIndex.ontology.syntax.getText(role) === roleGroupIri && filler.classes.length === 0;
        if (isGroup) {
          const group = ++groupCount;
          return convertRestrictions(filler, extraEvidence).map((member) => ({ ...member, group }));
        }
        return [
          {
            role: getEntity(role),
            filler: createFiller(filler.classes.map(getEntity), convertRestrictions(filler, [])),
            score,
            evidence: [...collectSpans(filler), ...extraEvidence],
          },
        ];
      });
    };
    return {
      parents: candidate.definition.classes.map((id) => ({
        ...getEntity(id),
        score,
        evidence: [...collectSpans({ classes: [id], restrictions: [] }), ...siblings],
      })),
      restrictions: convertRestrictions(candidate.definition, siblings),
    };
  }

  /** Explains why a term that fits a pattern gets no definition: another term has it, or a filler is missing. */
  findProblem(labelText: string): ProposalProblem | undefined {
    const { index, labelMatches, fillerFinder } = this.candidates;
    const formatTerm = (id: Id): string => `${quoteLabel(this.getEntity(id).label)} (${this.getEntity(id).id})`;
    const [best] = this.ranked;
    const duplicate = best?.probability >= minDuplicateProbability ? index.findDefinedTerm(best.key) : undefined;
    if (duplicate !== undefined && duplicate !== this.query.id)
      return {
        code: problemCodes.duplicate,
        message: `By its pattern, it is a duplicate of ${formatTerm(duplicate)}.`,
      };
    const [match] = labelMatches;
    const unresolved = match?.ranges.find((range) => fillerFinder.findExactFillers("label", range).length === 0);
    if (unresolved === undefined) return undefined;
    const { template } = match;
    const [pattern] = this.candidates.getPatterns(template);
    const isReliable =
      template.words.length > 0 &&
      (pattern.labelTemplates.get(template) ?? 0) >= reliableTemplate.minInstanceCount &&
      index.statistics.getTemplatePrecision(template, pattern).resolved >= reliableTemplate.minPrecision;
    const { label } = this.query;
    const range = fillerFinder.sequences.label.toTokenRange(unresolved);
    // A disjunction or a negation is not the name of a class to import.
    if (!isReliable || label.hasCueInRange(range.from, range.to, cue.or | cue.negation)) return undefined;
    const phrase = quoteExcerpt(labelText.slice(...label.getSpan(range)));
    return {
      code: problemCodes.missingFiller,
      message: `The label fits the pattern of ${formatTerm(this.findSiblings(pattern)[0])}, but no class is named ${phrase}. If the term needs that class, add or import it.`,
    };
  }

  /** Returns the instances of `pattern` that are most similar to the term. */
  private findSiblings(pattern: Pattern): Id[] {
    const { index, neighbours } = this.candidates;
    const terms = new Set([
      ...neighbours.filter((id) => index.getPatterns(id).includes(pattern)),
      ...index.statistics.sampleTerms(pattern),
    ]);
    return findTopK(terms, siblingCount, (id) =>
      id === this.query.id ? 0 : this.query.scorer.getSimilarity(id) + 1e-6,
    );
  }

  private getSpanEvidence(id: Id, { fillers }: PatternCandidate): Evidence[] {
    const phrase = fillers.find(({ target }) => target.id === id)?.phrase;
    const { anchors } = this.candidates.conjuncts.getTargetClass(id);
    const { label, text } = this.query;
    return (["label", "text"] as const).flatMap((field) => {
      const doc = field === "label" ? label : text;
      const range =
        phrase?.field === field
          ? this.candidates.fillerFinder.sequences[field].toTokenRange(phrase.range)
          : anchors.find((anchor) => anchor.doc === doc);
      return range === undefined ? [] : { field: doc.field, span: doc.getSpan(range) };
    });
  }

  private isContradicted({ definition, fillers }: RankedPatternCandidate): boolean {
    const { query } = this;
    const { conjuncts } = this.candidates;
    const { ontologyIndex } = query;
    if (listShapeClasses(definition).some((id) => areOpposite(query.labelPolarity, ontologyIndex.getPolarity(id))))
      return true;
    const flatCandidates = listFlatConjuncts(ontologyIndex.hierarchy, definition).map((conjunct) =>
      conjuncts.add(conjunct),
    );
    if (
      flatCandidates.some((candidate) => candidate === undefined || findContradiction(candidate, query) !== undefined)
    )
      return true;
    // A template that matches word for word accounts for the cues around its slots, as "absence of {0}" does.
    const hasUnexplainedModality = ({ target, level }: SlotFiller): boolean =>
      level < matchLevel.alias &&
      target.anchors.length > 0 &&
      target.anchors.every((anchor) => anchor.doc.getModality(anchor) !== 0) &&
      !flatCandidates.some((candidate) => candidate?.target === target);
    return fillers.some(hasUnexplainedModality);
  }
}
