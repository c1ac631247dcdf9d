import { PassThrough } from "node:stream";
import type { ErrorRecord } from "../../core/error.ts";
import { formatTsvLine } from "../../io/table/write.ts";
import { sanitizeForTerminal } from "../../io/terminal.ts";
import type { TagFormat, TagRun, TagRunStats, TagSummary } from "../../tagger/index.ts";
import { errorRecordsOutput, unlinkedMentionsOutput } from "../../tagger/index.ts";
import { checkOutputOption, exitStatus, writeOutput } from "../output.ts";
import { createProgressLine, type ProgressLine } from "../progress.ts";

interface TagReportFlags {
  readonly text?: string;
  readonly errors?: string;
  readonly unlinked?: string;
  readonly omopVocab?: string;
}

const maxPrintedFailures = 10;
const maxPrintedCodes = 5;
const maxPrintedUnlinked = 10;
const maxUnlinkedRows = 1000;

/** Reports the progress, failures and summary of a run of `tag`. Note text is never written to a log. */
export class TagReporter {
  readonly progress: ProgressLine = createProgressLine();
  /** Whether unlinked mentions will be printed or written to a file. */
  readonly listsUnlinked: boolean;
  private readonly flags: TagReportFlags;
  private errorLines: PassThrough | undefined;
  private failureCount = 0;

  constructor(flags: TagReportFlags) {
    this.flags = flags;
    this.listsUnlinked = flags.unlinked !== undefined || (flags.text === undefined && process.stderr.isTTY);
  }

  /** Runs `task`, then prints a summary. The `--errors` and `--unlinked` files are written only if `task` succeeds. */
  async runAndReport(run: TagRun, task: () => Promise<void>): Promise<void> {
    const { flags } = this;
    const paths = [flags.errors, flags.unlinked];
    await checkOutputOption(flags.errors, errorRecordsOutput, run.inputs);
    await checkOutputOption(flags.unlinked, unlinkedMentionsOutput, run.inputs);
    const [errorLines, unlinkedLines] = paths.map((path) => (path ? new PassThrough({ encoding: "utf8" }) : undefined));
    this.errorLines = errorLines;
    const runTask = async (): Promise<void> => {
      await task();
      errorLines?.end();
      unlinkedLines?.end(await formatUnlinkedTable(run.stats));
    };
    await Promise.all([
      errorLines && writeOutput(errorLines, flags.errors, run.inputs),
      unlinkedLines && writeOutput(unlinkedLines, flags.unlinked, run.inputs),
      runTask(),
    ]);
    this.printOmopSummary(run.stats.getSummary(), run.options.format);
    this.printSummary(run);
  }

  readonly reportFailure = (record: ErrorRecord): void => {
    this.errorLines?.write(`${JSON.stringify(record)}\n`);
    process.exitCode ??= exitStatus.problemsFound;
    if (++this.failureCount > maxPrintedFailures) return;
    const { id, error } = record;
    this.printLine(
      error.message.startsWith(error.code) ? `${sanitizeForTerminal(id)}: ${error.message}` : error.message,
    );
  };

  readonly reportCheckpoint = (documentCount: number): void => {
    this.printLine(`Stopped with ${documentCount} documents saved. To continue, run the same command with --resume.`);
  };

  private printOmopSummary({ unmapped, needsBigint }: TagSummary, format: TagFormat): void {
    if (unmapped.length > 0) {
      const rowCount = unmapped.reduce((sum, [, count]) => sum + count, 0);
      const mostFrequent = unmapped.toSorted(([, a], [, b]) => b - a).slice(0, maxPrintedCodes);
      const hint =
        this.flags.omopVocab === undefined
          ? "Map them with --omop-vocab."
          : `Most frequent: ${mostFrequent.map(([code, count]) => `${sanitizeForTerminal(code)} (${count})`).join(", ")}.`;
      this.printLine(
        `Unmapped codes: ${unmapped.length}, in ${rowCount} of the rows, which have concept id 0. ${hint}`,
      );
    }
    const idColumns = format === "omop" ? "the column note_nlp_id" : "each table's first column";
    if (needsBigint) this.printLine(`Some row ids exceed 32 bits: make ${idColumns} a bigint.`);
  }

  private printSummary({ tagger, stats }: TagRun): void {
    const { flags } = this;
    const { documents, failures, mentions, unlinked } = stats.getSummary();
    if (
      tagger.resources.vocabulary.size > 0 &&
      unlinked > 0 &&
      flags.text === undefined &&
      flags.unlinked === undefined
    ) {
      const mostFrequent = stats.unlinkedMentions?.listMostFrequent(maxPrintedUnlinked);
      const hint = mostFrequent
        ? `Most frequent: ${mostFrequent.map(({ text, count }) => `${sanitizeForTerminal(text)} (${count})`).join(", ")}.`
        : "--unlinked FILE lists the most frequent.";
      this.printLine(`Unlinked mentions: ${unlinked} of ${mentions}. ${hint}`);
    }
    if (failures === 0) return;
    const hint = flags.errors === undefined ? "--errors FILE lists them all." : `They are in ${flags.errors}.`;
    this.printLine(`Failed records: ${failures} of ${documents}. ${hint}`);
  }

  private printLine(line: string): void {
    this.progress.clear();
    console.error(line);
  }
}

async function formatUnlinkedTable({ unlinkedMentions }: TagRunStats): Promise<string> {
  const rows = unlinkedMentions
    ?.listMostFrequent(maxUnlinkedRows)
    .map(({ text, group, count }) => [text, group, count]);
  return [["text", "group", "count"], ...(rows ?? [])].map(formatTsvLine).join("");
}
