import type { Command } from "commander";
import { createUsageError } from "../../core/error.ts";
import { applyProposals, loadProposals } from "../../curation/index.ts";
import { sanitizeForTerminal } from "../../io/terminal.ts";
import { formatCount, formatCoverage } from "../../owl/index.ts";
import {
  createEncodingOption,
  createPatternsOption,
  createRepeatableOption,
  formatExamples,
  parseEncodings,
} from "../options.ts";
import { exitStatus, printWarning, writeOutput } from "../output.ts";

interface ApplyFlags {
  readonly to: string;
  readonly ontology?: string[];
  readonly idRange?: string;
  readonly source?: string;
  readonly patterns?: string[];
  readonly tables?: string;
  readonly dryRun?: boolean;
  readonly encoding?: string[];
}

export function addApplyCommand(parent: Command): void {
  parent
    .command("apply")
    .description("check proposals, and add them to an OBO or functional-syntax edit file")
    .argument(
      "<proposals>",
      "the output of define or audit: JSONL, the table as TSV, CSV or xlsx, or - for standard input",
    )
    .requiredOption("--to <file>", "the edit file")
    .addOption(
      createRepeatableOption(
        "--ontology <file>",
        "a file to check against, in addition to the edit file and its imports",
      ),
    )
    .option("--id-range <range>", "ids for new terms: CL:4052000-4052999, or [FILE=]OWNER in an idranges file")
    .option("--source <id>", "annotate each logical axiom with this oboInOwl:source")
    .addOption(createPatternsOption())
    .option("--tables <dir>", "the directory of the patterns' tables, which get the logical definitions that fit")
    .option("--dry-run", "print the diff, and change nothing")
    .addOption(createEncodingOption())
    .addHelpText(
      "after",
      formatExamples(
        "apply proposals.tsv --to cl-edit.owl --id-range CL:4052000-4052999 --dry-run",
        'apply proposals.jsonl --to cl-edit.owl --id-range "Temporary IDs"',
      ),
    )
    .action(runApply);
}

async function runApply(path: string, flags: ApplyFlags): Promise<void> {
  const { patterns, tables } = flags;
  if ((patterns === undefined) !== (tables === undefined))
    throw createUsageError("--patterns and --tables need each other.", "Give both, or neither.");
  const dosdp = patterns && tables !== undefined ? { patterns, tables } : undefined;
  const targets = dosdp === undefined ? flags.to : `${flags.to} and the tables in ${tables}`;
  const encodings = parseEncodings(flags.encoding);
  const { proposals, warnings } = await loadProposals(path, encodings);
  for (const warning of warnings) printWarning(warning);
  const patch = await applyProposals(proposals, flags.to, { ...flags, ...encodings, dosdp });
  for (const warning of patch.warnings) printWarning(warning);
  const mintedLines = patch.minted.map(({ id, label }) => `${id}\t${sanitizeForTerminal(label)}\n`);
  if (!flags.dryRun && patch.addedLines > 0) {
    // Status 2, which the default listener gives, means that the edit file is unchanged.
    process.stdout.prependListener("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE") return;
      console.error(`${mintedLines.join("")}${flags.to} was changed, but standard output failed: ${error.message}`);
      process.exit(exitStatus.problemsFound);
    });
  }
  await writeOutput(flags.dryRun ? [patch.diff] : mintedLines, undefined, []);
  process.stderr.write(formatCoverage(patch, "The reasoner's check"));
  console.error(
    patch.addedLines === 0
      ? `Nothing to add to ${targets}.`
      : `${flags.dryRun ? "Would add" : "Added"} ${formatCount(patch.addedLines, "line")} to ${targets}.`,
  );
}
