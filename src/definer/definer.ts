import { quoteExcerpt } from "../core/error.ts";
import type { ProgressCallback } from "../core/progress.ts";
import { readStored } from "../io/stored.ts";
import { quoteLabel } from "../owl/model/manchester.ts";
import type { Ontology } from "../owl/model/ontology.ts";
import type { Id } from "../owl/model/syntax.ts";
import { isInLanguage } from "../owl/model/term.ts";
import { Reasoner } from "../owl/reasoner/reasoner.ts";
import { detectLanguageByFunctionWords } from "../text/detection.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { internEntity } from "./axioms.ts";
import { Query } from "./candidates/query.ts";
import { type BatchTerm, sortByDependency, TermBatch } from "./decoding/batch.ts";
import { decodeProposal } from "./decoding/decode.ts";
import { NameResolver } from "./decoding/name-resolver.ts";
import { defaultMinScore } from "./decoding/selection.ts";
import { DeclaredPatternMatcher } from "./dosdp/matcher.ts";
import type { DeclaredPattern } from "./dosdp/pattern.ts";
import { createInconsistentOntologyError, problemCodes } from "./errors.ts";
import { bundledPatternModelPath, patternModelFormat } from "./formats/pattern-model-file.ts";
import { detectMainLanguage, maxTextLength, OntologyIndex } from "./ontology-index/ontology-index.ts";
import { describePattern, findSharedPatterns, type PatternDescription } from "./patterns/describe.ts";
import { getPatternIndex } from "./patterns/pattern-index.ts";
import type { PatternModel } from "./patterns/ranker.ts";
import type { LabeledEntity, Proposal, ProposalProblem, TermToDefine } from "./proposal.ts";
import type { DefinerModel } from "./ranking/ranker.ts";
import { ConsistencyChecker } from "./validation/consistency-checker.ts";
import { repairProposal, reportExistingDefinition, toAbstention, toSubclassProposal } from "./validation/repair.ts";

/** Options of `Definer.define`. */
export interface DefineOptions {
  /** The minimum score of an asserted conjunct. Default: 0.3. */
  readonly minScore?: number;
  /** Default: detected for each term. */
  readonly lang?: LanguageCode;
  /** Other new terms, such as those of a review queue, that may be parents and fillers. They get no proposal. */
  readonly otherTerms?: readonly TermToDefine[];
  readonly onProgress?: ProgressCallback;
}

/**
 * Proposes axioms for terms, using the classes and roles of one ontology. The ontology must not be modified while the
 * definer is in use.
 */
export class Definer {
  readonly ontology: Ontology;
  readonly reasoner: Reasoner;
  readonly language: LanguageCode;
  private readonly model: DefinerModel;
  private readonly patternModel: PatternModel = readStored(patternModelFormat, bundledPatternModelPath);
  private readonly declaredPatterns: DeclaredPatternMatcher;
  private readonly indexByLanguage = new Map<LanguageCode, OntologyIndex>();
  private readonly hasLabelsByLanguage = new Map<LanguageCode, boolean>();

  /**
   * @param ontology - The ontology to classify.
   * @param model - The ranking weights.
   * @param declaredPatterns - DOSDP patterns to use besides the learned ones.
   * @throws AxiomineError AX407 if `ontology` is inconsistent.
   */
  constructor(ontology: Ontology, model: DefinerModel, declaredPatterns: readonly DeclaredPattern[] = []) {
    this.ontology = ontology;
    this.model = model;
    this.reasoner = new Reasoner(ontology);
    if (!this.reasoner.isConsistent()) throw createInconsistentOntologyError(ontology.documents[0]?.name);
    this.declaredPatterns = new DeclaredPatternMatcher(declaredPatterns, this.reasoner);
    this.language = detectMainLanguage(ontology);
  }

  /**
   * Proposes an axiom for each term. The proposals pass the reasoner's checks both individually and together.
   * @param terms - The terms to define, which may refer to each other.
   * @param options - The score threshold, language and progress callback.
   * @returns One proposal for each term, in order.
   * @throws AxiomineError AX402 if a term occurs twice, or AX403 if its id or label is invalid.
   */
  define(terms: readonly TermToDefine[], options: DefineOptions = {}): Proposal[] {
    const language = options.lang ?? this.language;
    const batch = new TermBatch(this.ontology, terms, language, options.otherTerms);
    const proposals = batch.members.map((member, done) => {
      options.onProgress?.({ stage: "Defining terms", done, total: terms.length });
      return this.proposeUnchecked(member, batch, options);
    });
    const { told } = this.getOntologyIndex(language).hierarchy;
    return this.withConsistencyChecker(batch, language, (checker) => {
      for (const index of sortByDependency(proposals)) {
        const [definition] = told.getDefinitions(internEntity(this.ontology, proposals[index].id));
        proposals[index] =
          definition === undefined
            ? repairProposal(proposals[index], checker)
            : reportExistingDefinition(proposals[index], definition, checker);
      }
      return proposals;
    });
  }

  /**
   * Describes the design patterns that an existing term's logical definition shares with other terms.
   * @param id - The term's CURIE or IRI.
   * @returns The patterns, those with the fewest slots first. Empty if the term is unknown or follows none.
   */
  findPatterns(id: string): PatternDescription[] {
    const term = this.ontology.find(id);
    if (term === undefined) return [];
    const ontologyIndex = this.getOntologyIndex(this.language);
    const index = getPatternIndex(ontologyIndex, ontologyIndex.namespaces.getNamespace(term));
    return findSharedPatterns(index, term).map((pattern) => describePattern(index, pattern));
  }

  /**
   * Calls `callback` with a ConsistencyChecker, then retracts every axiom that it added.
   * @param batch - Supplies the labels of new terms.
   * @param language - The language of the labels in messages.
   * @param callback - The function that uses the checker.
   * @returns The result of `callback`.
   */
  withConsistencyChecker<Result>(
    batch: TermBatch,
    language: LanguageCode,
    callback: (checker: ConsistencyChecker) => Result,
  ): Result {
    const checker = new ConsistencyChecker(this.ontology, this.reasoner, (id) =>
      quoteLabel(batch.getEntity(id, language).label),
    );
    try {
      return callback(checker);
    } finally {
      checker.retractAll();
    }
  }

  /**
   * Returns the cached OntologyIndex for a language, building it on the first call.
   * @param requestedLanguage - Falls back to the ontology's main language if no class has a label in it.
   * @returns The index.
   */
  getOntologyIndex(requestedLanguage: LanguageCode): OntologyIndex {
    const { ontology } = this;
    const isLabelled = (id: Id): boolean =>
      ontology.getTerm(id).labels.some(({ language }) => isInLanguage(language, requestedLanguage));
    const isAvailable =
      requestedLanguage === this.language ||
      this.hasLabelsByLanguage.getOrInsertComputed(requestedLanguage, () =>
        ontology.listEntities("class").some(isLabelled),
      );
    const language = isAvailable ? requestedLanguage : this.language;
    return this.indexByLanguage.getOrInsertComputed(language, () => new OntologyIndex(ontology, language));
  }

  /**
   * Proposes an axiom for one term, without the reasoner's checks.
   * @param member - The term.
   * @param batch - The batch that contains `member`.
   * @param options - The score threshold and language.
   * @returns The unchecked proposal.
   */
  proposeUnchecked(member: BatchTerm, batch: TermBatch, { minScore = defaultMinScore, lang }: DefineOptions): Proposal {
    const { term, entity, id, label, definition } = member;
    const language = lang ?? detectLanguageByFunctionWords(`${label} ${definition}`, this.language);
    const ontologyIndex = this.getOntologyIndex(language);
    const resolver = new NameResolver(ontologyIndex, batch);
    const problems: ProposalProblem[] = resolver.findDuplicates(member);
    const specifiedParents = (term.parents ?? []).flatMap((name) => {
      const parent = resolver.resolve(name);
      const message = `The given parent ${quoteExcerpt(name)} is not the id or name of one live class.`;
      if (parent === undefined) problems.push({ code: problemCodes.unknownParent, message });
      return parent ?? [];
    });
    const query = new Query(ontologyIndex, { label, definition, language, id: entity, batchFinder: batch.finder });
    const getEntity = (entityId: Id): LabeledEntity => batch.getEntity(entityId, ontologyIndex.language);
    const {
      considered,
      similar,
      problems: patternProblems,
      ...logic
    } = decodeProposal({
      query,
      label,
      definition,
      specifiedParents,
      newParents: batch.getParentFinder(ontologyIndex).findParents(query),
      patternModel: this.patternModel,
      declaredPatterns: this.declaredPatterns,
      model: this.model,
      minScore,
      getEntity,
    });
    const { references, synonyms, contributors, comment, trackerItems } = term;
    const proposal: Proposal = {
      id,
      ...(term.id === undefined && { provisional: true }),
      ...(!member.isNew && { existing: true }),
      label,
      definition,
      ...logic,
      problems: [
        ...problems,
        ...patternProblems.filter(({ code }) => !problems.some((other) => other.code === code)),
        ...resolver.findObsoleteMentions(query, logic.unmapped),
      ],
      ...(references && { references }),
      ...(synonyms && { synonyms }),
      ...(contributors && { contributors }),
      ...(comment && { comment }),
      ...(trackerItems && { trackerItems }),
      considered,
      similar,
    };
    const idProblem = resolver.findIdProblem(member);
    if (idProblem !== undefined) return toAbstention(proposal, idProblem);
    if (definition.length <= maxTextLength || query.text.definingEnd < query.text.tokenCount) return proposal;
    // The defining sentence continues past `maxTextLength`, so the conjuncts may not be sufficient conditions.
    const unparsedText = { text: definition.slice(maxTextLength), span: [maxTextLength, definition.length] as const };
    return { ...toSubclassProposal(proposal), unmapped: [...proposal.unmapped, unparsedText] };
  }
}
