import { dirname } from "node:path";
import { AxiomineError, createUsageError, type ErrorRecord } from "../../core/error.ts";
import { createWriteError, mapSystemError } from "../../io/errors.ts";
import { getCanonicalPath } from "../../io/files.ts";
import { readJsonLines } from "../../io/jsonl.ts";
import { PartialOutput } from "../../io/partial-output.ts";
import { openText } from "../../io/read.ts";
import { removeStaleTempFiles, withCleanup } from "../../io/temp-file.ts";
import { checkOutput, writeAtomically } from "../../io/write.ts";
import { createResumeMismatchError } from "../errors.ts";
import type { DocumentBatch } from "../formats/records.ts";
import { gzipSuffixPattern, outputFormats, resolveTagFormat, type TagFormat } from "../formats/writers.ts";
import { isDirectoryFormat } from "./batches.ts";
import * as checkpoints from "./checkpoint.ts";
import { openDocuments, prepareRun, streamTaggedOutput, type TagRun, type TagRunOptions, tagBatches } from "./run.ts";
import type { TagSummary } from "./stats.ts";
import { createOutputTarget, type OutputTarget, tempOutputName } from "./targets.ts";
import { type DocumentBatches, estimateDocumentCost } from "./threads.ts";

/** Options of `tagToFile`. */
export interface TagToFileOptions
  extends Omit<TagRunOptions, "format" | "colour" | "listsUnlinked" | "onAllCoresUsed"> {
  /** Default: inferred from the extension of `out`, else `jsonl`. */
  readonly format?: TagFormat;
  /** An interrupted run with saved documents is always resumed. This option makes a corrupt checkpoint an error. */
  readonly resume?: boolean;
}

export interface SaveRunOptions {
  readonly resume?: boolean;
  /** Makes it an error to resume a run that did not list its unlinked mentions. */
  readonly needsUnlinked?: boolean;
  /** Other files that the run writes. Their temporary files from a killed run are removed. */
  readonly auxiliaryPaths?: readonly string[];
  /** Called when the run is interrupted, with the number of documents that a resumed run will skip. */
  readonly onCheckpointRetained?: (documentCount: number) => void;
}

/** The minimum time and text size between checkpoints, so that a short run leaves no files behind. */
const minCheckpointInterval = { milliseconds: 1000, size: 200_000 };
const failureLogName = "failures";
/**
 * Errors after which a run can be resumed unchanged: a file that cannot be read, written or replaced, lack of memory, a
 * rejected resume.
 */
const resumableErrorCodes = ["AX101", "AX106", "AX109", "AX120", "AX141", "AX255", "AX280", "AX281"];

/**
 * Tags documents into a file, as `axiomine tag --out` does. The file or directory appears only when it is complete. A
 * text format is gzipped if `out` ends in `.gz`.
 * @param paths - Input files or directories, or "-" for standard input.
 * @param out - The output path.
 * @param options - Tagger, input and output options.
 * @returns The counts of documents, failures and mentions.
 * @throws {AxiomineError} If an input or option is invalid or `out` cannot be written; AX280 if a worker thread fails;
 * AX281 if an interrupted run with the same `out` had other inputs or options; AX282 if another run is writing `out`.
 */
export async function tagToFile(
  paths: readonly string[],
  out: string,
  options: TagToFileOptions = {},
): Promise<TagSummary> {
  const { resume } = options;
  const format = resolveTagFormat(out, options.format);
  const run = await prepareRun(await openDocuments(paths, { ...options, format }), { ...options, format });
  await saveRun(run, out, { resume });
  return run.stats.getSummary();
}

export async function saveRun(preparedRun: TagRun, out: string, options: SaveRunOptions): Promise<void> {
  const run = { ...preparedRun, job: { ...preparedRun.job, isGzip: gzipSuffixPattern.test(out) } };
  if (!isDirectoryFormat(run.job) && checkOutput(out, run.inputs)?.isFile() === false) {
    if (options.resume)
      throw createUsageError(`Cannot resume: ${out} is not a regular file.`, "Give a regular file with --out.");
    if (outputFormats[run.options.format].target === "file")
      throw createUsageError(
        `Cannot write ${run.options.format}: ${out} is not a regular file.`,
        "Give one with --out.",
      );
    return writeAtomically(out, streamTaggedOutput(run));
  }
  try {
    const [target, fingerprint] = [await createOutputTarget(run, out), await checkpoints.computeFingerprint(run)];
    await new ResumableRun(run, out, target, fingerprint).runToCompletion(options);
  } catch (error) {
    throw mapSystemError(error, out, createWriteError);
  }
}

/** Writes a run into a partial output, with checkpoints, and publishes it at the end. */
class ResumableRun {
  private run: TagRun;
  private readonly out: string;
  private readonly target: OutputTarget;
  private readonly fingerprint: checkpoints.RunFingerprint;
  private readonly partialOutput: PartialOutput<checkpoints.TagCheckpoint>;
  private documentsDigest = 0;
  /** The number of documents in the last checkpoint. Undefined until an earlier run's checkpoint has been read. */
  private savedDocumentCount: number | undefined;
  private pendingSave: Promise<void> | undefined;
  private saveError: unknown;

  constructor(run: TagRun, out: string, target: OutputTarget, fingerprint: checkpoints.RunFingerprint) {
    this.run = run;
    this.out = out;
    this.target = target;
    this.fingerprint = fingerprint;
    this.partialOutput = new PartialOutput(target.siblingPath, out, checkpoints.checkpointFormat);
  }

  runToCompletion(options: SaveRunOptions): Promise<void> {
    const closePartialOutput = (): void => {
      this.partialOutput.close({ keep: this.savedDocumentCount !== 0 });
      if (this.savedDocumentCount) options.onCheckpointRetained?.(this.savedDocumentCount);
    };
    return withCleanup(dirname(this.target.siblingPath), closePartialOutput, () => this.execute(options));
  }

  private async execute({ resume = false, needsUnlinked = false, auxiliaryPaths = [] }: SaveRunOptions): Promise<void> {
    const { partialOutput } = this;
    try {
      const killedProcessId = partialOutput.open();
      if (killedProcessId !== undefined)
        for (const path of auxiliaryPaths) removeStaleTempFiles(getCanonicalPath(path), killedProcessId);
      const checkpoint = await this.loadCheckpoint(resume);
      await this.writeBatches(checkpoint === undefined ? this.start() : await this.resume(checkpoint, needsUnlinked));
      await this.target.publish(partialOutput);
      this.savedDocumentCount = 0;
    } catch (error) {
      await this.pendingSave;
      // Fixing an error in an input file changes its checksum, which invalidates the checkpoint. Piped input can be
      // resent.
      const isPermanent = error instanceof AxiomineError && !resumableErrorCodes.includes(error.problem.code);
      if (isPermanent && this.fingerprint.input !== undefined) this.savedDocumentCount &&= 0;
      throw error;
    }
  }

  /**
   * Returns the checkpoint to resume from. Unless `isResumeRequested`, one that is corrupt or has no documents is
   * ignored.
   */
  private async loadCheckpoint(isResumeRequested: boolean): Promise<checkpoints.TagCheckpoint | undefined> {
    const { partialOutput } = this;
    if (!partialOutput.has("checkpoint") || !partialOutput.has(tempOutputName)) return undefined;
    try {
      const checkpoint = partialOutput.restore();
      // Another version may have other logs. `resume` rejects its checkpoint.
      if (checkpoint.fingerprint.version === this.fingerprint.version) await this.target.verify?.(partialOutput);
      return isResumeRequested || checkpoint.stats.documents > 0 ? checkpoint : undefined;
    } catch (error) {
      const code = error instanceof AxiomineError ? error.problem.code : undefined;
      if (code === "AX120" && !isResumeRequested) return undefined;
      const isOtherVersion = code === "AX121" || code === "AX122";
      throw isOtherVersion
        ? createResumeMismatchError(this.out, "the version of axiomine", partialOutput.directory)
        : error;
    }
  }

  private start(): DocumentBatches {
    this.savedDocumentCount = 0;
    this.partialOutput.clear();
    this.partialOutput.append(failureLogName, "");
    this.target.open(this.partialOutput);
    return this.run.documents;
  }

  private async resume(checkpoint: checkpoints.TagCheckpoint, needsUnlinked: boolean): Promise<DocumentBatches> {
    const { run, partialOutput, out } = this;
    const { fingerprint, documentsDigest, stats } = checkpoint;
    const mismatch = checkpoints.findFingerprintMismatch(fingerprint, this.fingerprint);
    if (mismatch !== undefined) throw createResumeMismatchError(out, mismatch, partialOutput.directory);
    if (needsUnlinked && !stats.unlinkedMentions)
      throw createResumeMismatchError(out, "an option", partialOutput.directory);
    let skippedCount = 0;
    const remainingBatches = await checkpoints.skipDocuments(run.documents, stats.documents, (documents) => {
      skippedCount += documents.length;
      this.updateDigest(documents);
      this.target.skip?.(documents);
      run.options.onProgress?.({ stage: "Skipping tagged documents", done: skippedCount, total: stats.documents });
    });
    if (this.documentsDigest !== documentsDigest) {
      await remainingBatches.return(undefined);
      throw createResumeMismatchError(out, "the input", partialOutput.directory);
    }
    this.savedDocumentCount = stats.documents;
    this.run = checkpoints.restoreOmopDate(run, checkpoint);
    run.stats.restore(stats);
    for await (const { value } of readJsonLines(openText(partialOutput.getPath(failureLogName)))) {
      run.options.onFailure?.(value as unknown as ErrorRecord);
    }
    this.target.open(partialOutput);
    return remainingBatches;
  }

  private async writeBatches(batches: DocumentBatches): Promise<void> {
    // Save the fingerprint first, so that resuming with other options fails even if this run is killed immediately.
    if (this.savedDocumentCount === 0) await this.saveCheckpoint();
    let nextSaveTime = performance.now() + minCheckpointInterval.milliseconds;
    let unsavedSize = 0;
    for await (const [documents, batch] of tagBatches(this.run, batches)) {
      if (this.saveError !== undefined) throw this.saveError;
      this.target.add(this.partialOutput, documents, batch);
      for (const record of batch.failures) this.partialOutput.append(failureLogName, `${JSON.stringify(record)}\n`);
      this.updateDigest(documents);
      for (const document of documents) unsavedSize += estimateDocumentCost(document);
      const now = performance.now();
      if (now < nextSaveTime || unsavedSize < minCheckpointInterval.size || this.pendingSave !== undefined) continue;
      this.pendingSave = this.saveCheckpoint();
      // A long list of unlinked mentions is slow to encode, so limit checkpoints to 2% of the run time.
      nextSaveTime = now + Math.max(minCheckpointInterval.milliseconds, 50 * (performance.now() - now));
      unsavedSize = 0;
    }
    await this.pendingSave;
  }

  private async saveCheckpoint(): Promise<void> {
    const { fingerprint, documentsDigest } = this;
    const stats = this.run.stats.createSnapshot();
    try {
      await this.partialOutput.save({ fingerprint, documentsDigest, stats, omopDate: this.run.job.omop?.date });
      this.savedDocumentCount = stats.documents;
    } catch (error) {
      this.saveError = error;
    }
    this.pendingSave = undefined;
  }

  private updateDigest(documents: DocumentBatch): void {
    if (this.fingerprint.input !== undefined) return;
    this.documentsDigest = checkpoints.addToDigest(this.documentsDigest, documents);
  }
}
