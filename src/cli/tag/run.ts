import { resolve } from "node:path";
import { createUsageError } from "../../core/error.ts";
import { disablePretenuring } from "../../core/memory.ts";
import { getCanonicalPath } from "../../io/files.ts";
import { deferOptimization } from "../../io/threads.ts";
import type { ComponentName } from "../../tagger/index.ts";
import {
  createNoEntitiesFieldError,
  openDocuments,
  outputFormats,
  prepareRun,
  resolveTagFormat,
  saveRun,
  streamTaggedOutput,
  type TagFormat,
  type TagRun,
} from "../../tagger/index.ts";
import { selectFormat } from "../options.ts";
import { printWarning, shouldUseColour, writeOutput } from "../output.ts";
import { type TaggerFlags, toTaggerOptions } from "../tagger-options.ts";
import { TagReporter } from "./report.ts";

export interface TagFlags extends TaggerFlags {
  readonly text?: string;
  readonly idColumn?: string;
  readonly textColumn?: string;
  readonly dateColumn?: string;
  readonly personColumn?: string;
  readonly keepColumn?: readonly string[];
  readonly encoder?: string;
  readonly namesOnly?: boolean;
  readonly cues?: readonly string[];
  readonly disable?: readonly ComponentName[];
  readonly format?: TagFormat;
  readonly out?: string;
  readonly resume?: boolean;
  readonly workers?: number;
  readonly errors?: string;
  readonly unlinked?: string;
  readonly omopVocab?: string;
  readonly omopDate?: string;
  readonly omopRun?: number;
}

/** With `--text` and standard output, no file reader and no unused writer is loaded. */
export async function runTag(paths: readonly string[], flags: TagFlags): Promise<void> {
  const { text, out, encoding: _, keepColumn: keepColumns, ...rest } = flags;
  const format = out === undefined ? selectFormat(flags, outputFormats) : resolveTagFormat(out, flags.format);
  checkUsage(paths, flags, format);
  if (text === undefined) disablePretenuring();
  const reporter = new TagReporter(flags);
  if (text !== undefined && !flags.vocab?.length) disableMaglev();
  const options = {
    ...rest,
    ...toTaggerOptions(flags),
    format,
    keepColumns,
    colour: shouldUseColour(out),
    listsUnlinked: reporter.listsUnlinked,
    onAllCoresUsed: deferOptimization,
    onWarning: printWarning,
    onFailure: reporter.reportFailure,
    onProgress: reporter.progress.update,
  };
  try {
    const input =
      text === undefined ? await openDocuments(paths, options) : { documents: [[{ id: "text", text }]], files: [] };
    const run = await prepareRun(input, options);
    await reporter.runAndReport(run, () =>
      out === undefined ? writeToStdout(run, reporter) : writeToFile(run, out, flags, reporter),
    );
  } finally {
    reporter.progress.clear();
    // After an error, a pending read would keep the process alive.
    if (paths.includes("-")) process.stdin.destroy();
  }
}

/**
 * A run on one text ends before it gains from V8's mid-tier compiler, which takes an eighth of its CPU time. The top-tier
 * compiler still optimizes a long run. Node's modules load more slowly after a flag changes, so call this late.
 */
function disableMaglev(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--no-maglev");
}

function writeToStdout(run: TagRun, { progress }: TagReporter): Promise<void> {
  async function* iterateBlocks(): AsyncGenerator<string | Uint8Array> {
    for await (const block of streamTaggedOutput(run)) {
      // On a terminal, clear the progress line before writing results.
      if (process.stdout.isTTY) progress.clear();
      yield block;
    }
  }
  return writeOutput(iterateBlocks(), undefined, []);
}

async function writeToFile(
  run: TagRun,
  out: string,
  { resume, errors, unlinked }: TagFlags,
  reporter: TagReporter,
): Promise<void> {
  const auxiliaryPaths = [errors, unlinked].filter((path) => path !== undefined);
  const needsUnlinked = unlinked !== undefined;
  await saveRun(run, out, {
    resume,
    needsUnlinked,
    auxiliaryPaths: auxiliaryPaths,
    onCheckpointRetained: reporter.reportCheckpoint,
  });
}

function checkUsage(paths: readonly string[], flags: TagFlags, format: TagFormat): void {
  if ((flags.text === undefined) === (paths.length === 0)) {
    throw createUsageError(
      "tag takes either inputs or --text.",
      'Give files, a directory, - for standard input, or --text "...".',
    );
  }
  if (flags.text !== undefined && flags.disable?.includes("ner")) throw createNoEntitiesFieldError({});
  if (flags.unlinked !== undefined && flags.disable?.includes("linker")) {
    throw createUsageError("--unlinked needs the linker, which is disabled.", "Omit --unlinked, or enable the linker.");
  }
  const { target, needsPersons } = outputFormats[format];
  if (target !== undefined && flags.out === undefined) {
    throw createUsageError(`--format ${format} writes a ${target}.`, "Name it with --out.");
  }
  if (flags.text !== undefined && (needsPersons || flags.keepColumn !== undefined)) {
    const option = needsPersons ? `--format ${format}` : "--keep-column";
    throw createUsageError(`${option} needs a column that --text does not have.`, "Give a table or JSONL.");
  }
  if (flags.resume && flags.out === undefined)
    throw createUsageError("--resume requires an output file.", "Name it with --out.");
  if (!format.startsWith("omop") && (flags.omopVocab ?? flags.omopDate ?? flags.omopRun) !== undefined) {
    throw createUsageError("The --omop options apply only to OMOP output.", "Add --format omop or omop-cdm.");
  }
  const outputs = [flags.out, flags.errors, flags.unlinked].flatMap((path) =>
    path === undefined ? [] : resolve(getCanonicalPath(path)),
  );
  const duplicatePath = outputs.find((path, index) => outputs.indexOf(path) !== index);
  if (duplicatePath !== undefined) {
    throw createUsageError(`Two outputs have the same path: ${duplicatePath}.`, "Give each output its own path.");
  }
}
