import type { Problem } from "../../core/error.ts";
import type { ProgressCallback } from "../../core/progress.ts";
import type { Definer } from "../../definer/definer.ts";
import type { LabeledEntity, Proposal, ProposedConjunct, TermToDefine } from "../../definer/proposal.ts";
import { computeCoverage } from "../../owl/reports/records.ts";
import { createCodePointMap } from "../../text/offsets.ts";
import type { ExportFormat } from "../export.ts";
import { convertOffsets, serializeProposalLines } from "../formats/jsonl.ts";
import { readEditFile } from "../patch/edit-file/read.ts";
import type { IdRange } from "../patch/minting.ts";
import { findAppliedTerms, hasCreatedClass } from "../review/applied.ts";
import { AssumedTerms, type QueuedTerm } from "../review/assumed-terms.ts";
import type { QueuedProposal } from "../review/decision.ts";
import { type EntityDescription, EntitySearchIndex, type Suggestion } from "../review/entity-search.ts";
import { findLostParents } from "../review/given-parents.ts";
import { checkIdSpace } from "../review/id-space.ts";
import { ProposalChecker, type ProposalCheckResult } from "../review/proposal-checker.ts";
import { type Rejection, removeRejectedConjuncts } from "../review/rejections.ts";
import { exportAsText, loadDefiner, type OntologySource, proposeTerms } from "./ontology-tasks.ts";

/* Low-latency queries. A dedicated thread keeps the ontology loaded for them. */

export interface OntologySummary {
  readonly classes: number;
  /** The number of axioms outside OWL EL, which checks use only partially or not at all. */
  readonly axiomsOutsideProfile: number;
  readonly missingImports: readonly string[];
  readonly warnings: readonly Problem[];
}

interface QueryContext {
  readonly definer: Definer;
  readonly warnings: OntologySummary["warnings"];
  readonly assumedTerms: AssumedTerms;
  readonly checker: ProposalChecker;
  readonly searchIndex: EntitySearchIndex;
}

/** `load` is a thread's first call. If it fails, every other call fails in the same way. */
let contextPromise: Promise<QueryContext>;

async function createQueryContext(source: OntologySource, onProgress: ProgressCallback): Promise<QueryContext> {
  const { definer, warnings } = await loadDefiner(source, onProgress);
  const assumedTerms = new AssumedTerms(definer);
  return {
    definer,
    warnings,
    assumedTerms,
    checker: new ProposalChecker(definer, assumedTerms),
    searchIndex: new EntitySearchIndex(definer),
  };
}

export const queryTasks = {
  /** `files` lists every file that was read, including imports. */
  async load(
    source: OntologySource,
    onProgress: ProgressCallback,
  ): Promise<OntologySummary & { files: readonly string[] }> {
    contextPromise = createQueryContext(source, onProgress);
    const { definer, warnings } = await contextPromise;
    const { ontology, reasoner, language } = definer;
    const { outsideProfile, missingImports } = computeCoverage(ontology, reasoner);
    return {
      files: ontology.files,
      classes: definer.getOntologyIndex(language).hierarchy.classes.length,
      axiomsOutsideProfile: outsideProfile.reduce((sum, { axioms }) => sum + axioms, 0),
      missingImports,
      warnings,
    };
  },

  async updateTerms({
    terms,
    removedIds,
  }: {
    terms: readonly QueuedTerm[];
    removedIds: readonly string[];
  }): Promise<void> {
    const { assumedTerms } = await contextPromise;
    for (const id of removedIds) assumedTerms.remove(id);
    assumedTerms.update(terms);
  },

  async findConflicts(proposals: readonly Proposal[]): Promise<string[]> {
    return (await contextPromise).checker.findConflicts(proposals);
  },

  async findLostParents(input: {
    givenParents: readonly LabeledEntity[];
    before: Proposal;
    after: Proposal;
  }): Promise<LabeledEntity[]> {
    const { definer, assumedTerms } = await contextPromise;
    return assumedTerms.withAssumptions(input.before, () =>
      findLostParents(definer, input.givenParents, input.before, input.after),
    );
  },

  /** Returns the ids of the `applied` terms that the ontology lacks. A minted term is given under its minted id. */
  async findMissingTerms(applied: readonly Proposal[]): Promise<Set<string>> {
    const { definer, checker } = await contextPromise;
    const appliedIds = findAppliedTerms(
      definer.ontology,
      checker.names,
      applied.filter(({ existing }) => existing),
    );
    const isPresent = (term: Proposal): boolean =>
      term.existing ? appliedIds.has(term.id) : hasCreatedClass(definer.ontology, term);
    return new Set(applied.filter((term) => !isPresent(term)).map(({ id }) => id));
  },

  async findAppliedTerms(accepted: readonly Proposal[]): Promise<Map<string, string>> {
    const { definer, checker } = await contextPromise;
    return findAppliedTerms(definer.ontology, checker.names, accepted);
  },

  async checkIdSpace({ range, editFile }: { range: IdRange; editFile?: string }): Promise<void> {
    checkIdSpace(
      (await contextPromise).definer.ontology,
      range,
      editFile === undefined ? undefined : readEditFile(editFile),
    );
  },

  async checkProposal({
    proposal,
    rejected,
  }: {
    proposal: Proposal;
    rejected: readonly ProposedConjunct[];
  }): Promise<ProposalCheckResult> {
    return (await contextPromise).checker.checkProposal(proposal, rejected);
  },

  async searchEntities({ query, type }: { query: string; type: "class" | "role" }): Promise<Suggestion[]> {
    const { searchIndex, assumedTerms } = await contextPromise;
    return searchIndex.search(query, type, assumedTerms.getNewTerms());
  },

  async describeEntities(ids: readonly string[]): Promise<EntityDescription[]> {
    return (await contextPromise).searchIndex.describeEntities(ids);
  },

  /** Returns the line that `define --state` prints. */
  async defineTerm({ term, rejections }: { term: TermToDefine; rejections: readonly Rejection[] }): Promise<string> {
    const { definer, assumedTerms } = await contextPromise;
    assumedTerms.retractAll();
    return [...serializeProposalLines(removeRejectedConjuncts(definer, definer.define([term]), rejections))][0];
  },

  /** Returns the proposal for `term`, with spans in code points. It may refer to the new terms of `context` and `otherTerms`; only those of `context` are classified with it. */
  async propose(input: {
    term: TermToDefine;
    context: readonly TermToDefine[];
    otherTerms: readonly TermToDefine[];
    rejections: readonly Rejection[];
  }): Promise<QueuedProposal> {
    const { definer, assumedTerms } = await contextPromise;
    assumedTerms.retractAll();
    const proposal = proposeTerms(definer, [...input.context, input.term], input.rejections, {
      otherTerms: input.otherTerms,
    })[input.context.length];
    // The log has no undefined values, and neither may the queue, whose proposals are compared with new ones.
    return JSON.parse(JSON.stringify(convertOffsets(proposal, createCodePointMap)));
  },

  async exportProposals({
    proposals,
    format,
  }: {
    proposals: readonly Proposal[];
    format: ExportFormat;
  }): Promise<string> {
    return exportAsText(proposals, (await contextPromise).definer.ontology, format);
  },
};
