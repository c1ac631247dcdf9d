import type { StoredFormat } from "../../io/container.ts";
import { computeDigest } from "../../io/digest.ts";
import { getPackageVersion } from "../../io/files.ts";
import type { Checkpoint } from "../../io/partial-output.ts";
import { crc32 } from "../../io/zlib.ts";
import { languages } from "../../text/languages/all.ts";
import type { UnlinkedMention } from "../components/linker/unlinked.ts";
import { listTaggerInputFiles } from "../create.ts";
import { domainModelPath, getBundledTaggerPath, languageModelPath } from "../formats/model-file.ts";
import type { DocumentBatch } from "../formats/records.ts";
import type { TagRun } from "./run.ts";
import type { TagRunStatsSnapshot } from "./stats.ts";
import type { DocumentBatches } from "./threads.ts";

/** A checksum of each input that the output depends on. It is undefined for a pipe. */
export type RunFingerprint = Readonly<Record<keyof typeof fingerprintFieldLabels, number | undefined>>;

export interface TagCheckpoint {
  readonly fingerprint: RunFingerprint;
  /** The digest of the documents tagged so far, if the input has no checksum. */
  readonly documentsDigest: number;
  readonly stats: TagRunStatsSnapshot;
  /** The `nlp_date` of the rows so far. */
  readonly omopDate?: string;
}

/** Returns `run` with the checkpoint's `nlp_date`, since the interrupted run may have started on another day. */
export function restoreOmopDate(run: TagRun, { omopDate: date }: TagCheckpoint): TagRun {
  const { job } = run;
  return job.omop === undefined || date === undefined ? run : { ...run, job: { ...job, omop: { ...job.omop, date } } };
}

const fingerprintFieldLabels = {
  version: "the version of axiomine",
  input: "the input",
  model: "the model",
  vocabulary: "a vocabulary or other table",
  options: "an option",
} as const;

/** These may differ when a run is resumed. Any other option is assumed to affect the output. */
const outputIndependentOptions = ["workers", "resume", "out", "errors", "unlinked"];

export async function computeFingerprint({ files, formatFiles, options, tagger }: TagRun): Promise<RunFingerprint> {
  const { model } = options;
  const outputOptions: TagRun["options"] = { ...options, disable: undefined, listsUnlinked: undefined };
  const settings = Object.entries({ ...outputOptions, components: tagger.resources.config.components })
    .filter(
      ([name, value]) => value !== undefined && typeof value !== "function" && !outputIndependentOptions.includes(name),
    )
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const bundledModelPaths = [languageModelPath, ...languages.map(({ code }) => getBundledTaggerPath(code))];
  const contentDigest = files.length === 0 ? undefined : await computeDigest(files);
  return {
    version: crc32(getPackageVersion()),
    // Document ids and error messages contain the paths.
    input: contentDigest === undefined ? undefined : crc32(files.join("\0"), contentDigest),
    model: await computeDigest([domainModelPath, ...(model === undefined ? bundledModelPaths : [model])]),
    vocabulary: await computeDigest([...listTaggerInputFiles({ ...options, model: undefined }), ...formatFiles]),
    options: crc32(JSON.stringify(settings)),
  };
}

/**
 * Returns the label of the first field that differs. A piped input is not compared here, but by `documentsDigest` as it
 * is read.
 */
export function findFingerprintMismatch(saved: RunFingerprint, current: RunFingerprint): string | undefined {
  for (const [field, label] of Object.entries(fingerprintFieldLabels) as [keyof RunFingerprint, string][]) {
    const isUnknown = current[field] === undefined && field !== "input";
    if (isUnknown || saved[field] !== current[field]) return label;
  }
  return undefined;
}

export function addToDigest(digest: number, documents: DocumentBatch): number {
  return documents.reduce((runningDigest, document) => {
    const digestWithId = crc32(`\0${document.id}\0`, runningDigest);
    if ("error" in document) return digestWithId;
    const digestWithText = crc32(document.date ?? "", crc32(document.text, digestWithId));
    const { entities, metadata } = document;
    return (entities ?? metadata) === undefined
      ? digestWithText
      : crc32(JSON.stringify([entities, metadata]), digestWithText);
  }, digest);
}

/** Consumes the first `skipCount` documents, or all if there are fewer, and returns the remaining batches. */
export async function skipDocuments(
  batches: DocumentBatches,
  skipCount: number,
  onSkipped: (documents: DocumentBatch) => void,
): Promise<AsyncGenerator<DocumentBatch>> {
  async function* iterateRemaining(): AsyncGenerator<DocumentBatch> {
    let remainingCount = skipCount;
    if (remainingCount === 0) yield [];
    for await (const batch of batches) {
      const skipped = batch.slice(0, remainingCount);
      remainingCount -= skipped.length;
      if (skipped.length > 0) onSkipped(skipped);
      // The `next()` call below consumes this empty batch.
      if (skipped.length > 0 && remainingCount === 0) yield [];
      if (remainingCount === 0) yield batch.slice(skipped.length);
    }
  }
  const remainingBatches = iterateRemaining();
  await remainingBatches.next();
  return remainingBatches;
}

export const checkpointFormat: StoredFormat<Checkpoint<TagCheckpoint>, StoredCheckpoint> = {
  kind: "checkpoint",
  version: 2,
  // Version 2 has the same fields, and adds a log of checksums to BRAT output.
  migrations: { 1: (stored: StoredCheckpoint) => stored },
  serialize: serializeCheckpoint,
  deserialize: deserializeCheckpoint,
};

// The `Stored` types are the file format. A change to one needs a new version and a migration.

interface StoredCheckpoint {
  readonly lengths: Readonly<Record<string, number>>;
  readonly state: StoredState;
}

interface StoredState {
  readonly fingerprint: StoredFingerprint;
  readonly documentsDigest: number;
  readonly tally: StoredStats;
  readonly omopDate?: string;
}

interface StoredFingerprint {
  readonly version?: number;
  readonly input?: number;
  readonly model?: number;
  readonly vocabulary?: number;
  readonly options?: number;
}

interface StoredStats {
  readonly documents: number;
  readonly failures: number;
  readonly mentions: number;
  readonly unlinked: number;
  readonly needsBigint: boolean;
  readonly unmapped: readonly (readonly [code: string, count: number])[];
  readonly unlinkedMentions?: readonly StoredMention[];
}

interface StoredMention {
  readonly text: string;
  readonly group: string;
  readonly count: number;
}

function serializeCheckpoint(checkpoint: Checkpoint<TagCheckpoint>): StoredCheckpoint {
  return { lengths: checkpoint.lengths, state: serializeState(checkpoint.state) };
}

function deserializeCheckpoint(stored: StoredCheckpoint): Checkpoint<TagCheckpoint> {
  return { lengths: stored.lengths, state: deserializeState(stored.state) };
}

function serializeState(state: TagCheckpoint): StoredState {
  return {
    fingerprint: serializeFingerprint(state.fingerprint),
    documentsDigest: state.documentsDigest,
    tally: serializeStats(state.stats),
    omopDate: state.omopDate,
  };
}

function deserializeState(stored: StoredState): TagCheckpoint {
  return {
    fingerprint: deserializeFingerprint(stored.fingerprint),
    documentsDigest: stored.documentsDigest,
    stats: deserializeStats(stored.tally),
    omopDate: stored.omopDate,
  };
}

function serializeFingerprint(fingerprint: RunFingerprint): StoredFingerprint {
  return {
    version: fingerprint.version,
    input: fingerprint.input,
    model: fingerprint.model,
    vocabulary: fingerprint.vocabulary,
    options: fingerprint.options,
  };
}

function deserializeFingerprint(stored: StoredFingerprint): RunFingerprint {
  return {
    version: stored.version,
    input: stored.input,
    model: stored.model,
    vocabulary: stored.vocabulary,
    options: stored.options,
  };
}

function serializeStats(stats: TagRunStatsSnapshot): StoredStats {
  return {
    documents: stats.documents,
    failures: stats.failures,
    mentions: stats.mentions,
    unlinked: stats.unlinked,
    needsBigint: stats.needsBigint,
    unmapped: stats.unmapped,
    unlinkedMentions: stats.unlinkedMentions?.map(serializeMention),
  };
}

function deserializeStats(stored: StoredStats): TagRunStatsSnapshot {
  return {
    documents: stored.documents,
    failures: stored.failures,
    mentions: stored.mentions,
    unlinked: stored.unlinked,
    needsBigint: stored.needsBigint,
    unmapped: stored.unmapped,
    unlinkedMentions: stored.unlinkedMentions?.map(deserializeMention),
  };
}

function serializeMention(mention: UnlinkedMention): StoredMention {
  return { text: mention.text, group: mention.group, count: mention.count };
}

function deserializeMention(stored: StoredMention): UnlinkedMention {
  return { text: stored.text, group: stored.group, count: stored.count };
}
