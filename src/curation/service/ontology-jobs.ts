import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { AxiomineError, createBadRequestError, type Problem, quoteExcerpt } from "../../core/error.ts";
import type { Job, JobSummary, StartedJob } from "../../core/jobs.ts";
import { limits } from "../../core/limits.ts";
import type { ProgressCallback } from "../../core/progress.ts";
import { replaceIfUnchanged } from "../../io/write.ts";
import type { ApplyOptions, Patch, PreparedPatch } from "../apply.ts";
import {
  createAppliedRowWarning,
  createEditConflictError,
  createJobLimitError,
  createStaleDiffError,
} from "../errors.ts";
import { getGivenParents, type QueuedProposal, type QueueEntry, toReviewedProposal } from "../review/decision.ts";
import { findChangedFields, getTermDetails, hasCuratorWork, mergeProposal } from "../review/merge.ts";
import { resolveIdRange } from "./export.ts";
import type { BatchDiagnostics, ProposalTaskResult } from "./ontology-tasks.ts";
import { type ReviewService, type ReviewThread, startReviewThread } from "./review.ts";
import { listNewTerms } from "./terms.ts";
import type { Upload } from "./upload.ts";

/** Where accepted terms are applied, and the defaults for that. */
export interface EditTarget extends Pick<ApplyOptions, "source"> {
  readonly file: string;
}

export interface ImportResult {
  readonly terms: number;
  /** How many of them were not in the queue. */
  readonly added: number;
  /** How many of them changed after the curator had worked on them, and are pending again. */
  readonly reopened: number;
  /** Undoes the changes to the reopened terms. */
  readonly undoRevision?: number;
  readonly warnings: readonly Problem[];
}

/** The result of a diff job. */
export interface DiffResult extends BatchDiagnostics {
  /** Absent if the batch is rejected. */
  readonly patch?: Pick<Patch, "diff" | "addedLines" | "minted">;
}

/** The long-running operations of a review. Each is a job in its own thread. */
export class OntologyJobs {
  readonly target: EditTarget | undefined;
  private readonly review: ReviewService;
  /** The latest diff, and the entries that it was computed from. */
  private lastDiff:
    | { readonly jobId: number; readonly preparedPatch: PreparedPatch; readonly entries: readonly QueueEntry[] }
    | undefined;

  constructor(review: ReviewService, target: EditTarget | undefined) {
    this.review = review;
    this.target = target;
  }

  startDefineJob(table: Upload): StartedJob<ImportResult> {
    const { source, store } = this.review;
    return this.startJob("define", async (thread, onProgress, signal) => {
      const rejections = await store.rejections.read();
      return this.importProposals(
        await thread.call(
          "defineTable",
          { source, rejections, table, otherTerms: listNewTerms(this.review) },
          onProgress,
        ),
        onProgress,
        signal,
      );
    });
  }

  startAuditJob(minScore?: number): StartedJob<ImportResult> {
    const { source, store } = this.review;
    return this.startJob("audit", async (thread, onProgress, signal) => {
      const rejections = await store.rejections.read();
      const findings = await thread.call("audit", { source, rejections, minScore }, onProgress);
      // A finding has no synonyms, references or given parents, so it must not replace a table's row that has them.
      return this.importProposals(findings, onProgress, signal, hasTableInput);
    });
  }

  startBacktestJob(): JobSummary {
    return this.startJob("backtest", (thread, onProgress) => thread.call("runBacktest", this.review.source, onProgress))
      .job;
  }

  /** Checks the accepted terms together. */
  async startCheckJob(): Promise<JobSummary> {
    const { source } = this.review;
    const batch = (await this.review.getAcceptedEntries()).map(toReviewedProposal);
    return this.startJob("check", (thread, onProgress) => thread.call("check", { source, batch }, onProgress)).job;
  }

  /** Computes the diff that the accepted terms would make to the edit file. */
  async startDiffJob(requested: Pick<ApplyOptions, "idRange" | "source">): Promise<JobSummary> {
    const { file: editFile, ...defaults } = this.requireTarget();
    const idRange = await resolveIdRange(this.review, requested.idRange);
    const { files: ontology, encodings } = this.review.source;
    const entries = await this.review.getAcceptedEntries();
    const input = {
      ...defaults,
      ...requested,
      idRange,
      editFile,
      ontology,
      encodings,
      batch: entries.map(toReviewedProposal),
    };
    const { job } = this.startJob("diff", async (thread, onProgress): Promise<DiffResult> => {
      const { preparedPatch, ...diagnostics } = await thread.call("diff", input, onProgress);
      if (preparedPatch === undefined) return diagnostics;
      this.lastDiff = { jobId: job.id, preparedPatch, entries };
      const { diff, addedLines, minted } = preparedPatch.patch;
      return { ...diagnostics, patch: { diff, addedLines, minted } };
    });
    return job;
  }

  /** Writes exactly the diff of the job `jobId`, unless the file or the accepted terms have changed since. */
  async applyDiff(jobId: number): Promise<{ terms: number; addedLines: number }> {
    const { file } = this.requireTarget();
    const lastDiff = this.lastDiff;
    if (lastDiff?.jobId !== jobId) throw createEditConflictError("The diff");
    const { preparedPatch, entries } = lastDiff;
    await this.review.commit(async () => {
      const accepted = this.review.queue.getAcceptedEntries();
      if (accepted.length !== entries.length || accepted.some((entry, index) => entry !== entries[index])) {
        throw createEditConflictError("The set of accepted terms");
      }
      await replaceIfUnchanged(file, preparedPatch.before, preparedPatch.after).catch((error: unknown) => {
        throw error instanceof AxiomineError && error.problem.code === "AX461" ? createStaleDiffError(file) : error;
      });
      const minted = new Map(preparedPatch.patch.minted.map(({ key, id }) => [key, id]));
      return { type: "applied", terms: entries.map(({ proposal: { id } }) => ({ id, mintedId: minted.get(id) })) };
    });
    this.lastDiff = undefined;
    this.review.loadOntology();
    return { terms: entries.length, addedLines: preparedPatch.patch.addedLines };
  }

  private requireTarget(): EditTarget {
    if (this.target === undefined)
      throw createBadRequestError("There is no edit file.", "Start serve with --edit-file.");
    return this.target;
  }

  /** Adds the proposals to the queue. An entry for which `isProtected` returns true is not modified. */
  private async importProposals(
    { chunks, warnings: tableWarnings }: ProposalTaskResult,
    onProgress: ProgressCallback,
    signal: AbortSignal,
    isProtected: (entry: QueueEntry) => boolean = () => false,
  ): Promise<ImportResult> {
    const { review } = this;
    const { queue } = review;
    const warnings = [...tableWarnings];
    const conflicting: QueuedProposal[] = [];
    let [termCount, addedCount] = [0, 0];
    const canReplace = (proposal: QueuedProposal): boolean => {
      const entry = queue.findEntry(proposal.id);
      if (entry === undefined) return true;
      if (isDeepStrictEqual(proposal, entry.proposal) || isProtected(entry)) return false;
      const fields = findChangedFields(entry.proposal, proposal);
      if (fields.length === 0 || !hasCuratorWork(entry)) return true;
      if (entry.decision.state !== "applied" || proposal.existing) conflicting.push(proposal);
      else warnings.push(createAppliedRowWarning(quoteExcerpt(proposal.label), fields));
      return false;
    };
    for (const [done, chunk] of chunks.entries()) {
      if (signal.aborted) break;
      onProgress({ stage: "Saving batches to the queue", done, total: chunks.length });
      const proposals: QueuedProposal[] = JSON.parse(chunk);
      termCount += proposals.length;
      addedCount += proposals.filter(({ id }) => queue.findEntry(id) === undefined).length;
      await review.commit(() => ({ type: "proposed", proposals: proposals.filter(canReplace) }));
      await setImmediate();
    }
    if (conflicting.length === 0 || signal.aborted)
      return { terms: termCount, added: addedCount, reopened: 0, warnings };
    // One event, so that one undo restores all of the terms.
    const { revision, entries } = await review.commit(() => ({
      type: "updated",
      updates: conflicting.flatMap((proposal) => {
        const entry = queue.findEntry(proposal.id);
        // The term may have been applied since its chunk was saved.
        if (entry === undefined || (entry.decision.state === "applied" && !proposal.existing)) return [];
        return mergeProposal(entry, proposal);
      }),
    }));
    const reopened = entries.filter(({ changedFields }) => changedFields !== undefined).length;
    return {
      terms: termCount,
      added: addedCount,
      reopened,
      undoRevision: reopened > 0 ? revision : undefined,
      warnings,
    };
  }

  private startJob<Result>(
    kind: Job["kind"],
    task: (thread: ReviewThread, onProgress: ProgressCallback, signal: AbortSignal) => Promise<Result>,
  ): StartedJob<Result> {
    const { jobs } = this.review;
    const running = jobs.list().filter((job) => job.state === "running" && job.kind !== "tag" && job.kind !== "load");
    if (running.length >= limits.maxRunningJobs) throw createJobLimitError();
    return jobs.start(kind, (onProgress, signal) =>
      startReviewThread().runAndStop((thread) => task(thread, onProgress, signal), signal),
    );
  }
}

function hasTableInput({ proposal, decision }: QueueEntry): boolean {
  const hasDetails = Object.values(getTermDetails(proposal)).some((value) => value?.length > 0);
  return decision.state !== "applied" && (hasDetails || getGivenParents(proposal).length > 0);
}
