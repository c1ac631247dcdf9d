import type { Command } from "commander";
import { createUsageError } from "../../core/error.ts";
import { checkProposals, formatBatchReport, loadProposals, toBatchRecords } from "../../curation/index.ts";
import { formatJsonLines } from "../../io/jsonl.ts";
import { createColorizer } from "../../io/terminal.ts";
import { check, checkChanges, formatCheckMarkdown, formatCheckReport } from "../../owl/index.ts";
import {
  addOntologyCommand,
  checkReportOutput,
  createSinceOption,
  loadMainOntology,
  type OntologyFlags,
  openBaselineOption,
  printBaselineWarnings,
} from "../ontology.ts";
import { createFormatOption, formatExamples, parseEncodings, selectFormat } from "../options.ts";
import { exitStatus, printWarning, shouldUseColour, writeOutput } from "../output.ts";

const formats = ["pretty", "jsonl", "markdown"] as const;

interface CheckFlags extends OntologyFlags {
  readonly format?: (typeof formats)[number];
  readonly with?: string;
  readonly since?: string;
}

export function addCheckCommand(parent: Command): void {
  addOntologyCommand(parent, "check", "find inconsistency, unsatisfiable classes and inferred equivalences")
    .option("--with <proposals>", "show what this output of define or audit would change")
    .addOption(createSinceOption("report only the problems that are new").conflicts("with"))
    .addOption(createFormatOption(formats))
    .addHelpText(
      "after",
      formatExamples("check cl-edit.owl", "check cl-edit.owl --with proposals.tsv", "check cl-edit.owl --since main"),
    )
    .action((files: string[], flags: CheckFlags) =>
      flags.with === undefined ? runCheck(files, flags) : runCheckWithProposals(flags.with, files, flags),
    );
}

async function runCheck(files: string[], flags: CheckFlags): Promise<void> {
  const format = selectFormat(flags, formats);
  using baseline = openBaselineOption(files, flags);
  const ontology = await loadMainOntology(files, flags);
  await checkReportOutput(flags.out, ontology.files);
  const report = baseline === undefined ? check(ontology, flags) : await checkChanges(ontology, baseline, flags);
  await printBaselineWarnings(baseline);
  const { findings, ...summary } = report;
  const outputByFormat = {
    pretty: formatCheckReport(report, createColorizer(shouldUseColour(flags.out))),
    jsonl: formatJsonLines([...findings, { kind: "summary", problems: findings.length, ...summary }]),
    markdown: [formatCheckMarkdown(report)],
  };
  if (findings.length > 0) process.exitCode = exitStatus.problemsFound;
  await writeOutput(outputByFormat[format], flags.out, ontology.files);
}

async function runCheckWithProposals(path: string, files: string[], flags: CheckFlags): Promise<void> {
  const format = selectFormat(flags, formats);
  if (format === "markdown") throw createUsageError("--with has no Markdown format.", "Give --format pretty or jsonl.");
  const { proposals, warnings } = await loadProposals(path, { encodings: parseEncodings(flags.encoding).encodings });
  const ontology = await loadMainOntology(files, flags);
  const inputs = [...ontology.files, path];
  await checkReportOutput(flags.out, inputs);
  const report = checkProposals(ontology, proposals, flags);
  for (const warning of [...warnings, ...report.warnings]) printWarning(warning);
  const outputByFormat = {
    pretty: formatBatchReport(report, createColorizer(shouldUseColour(flags.out))),
    jsonl: formatJsonLines(toBatchRecords(report)),
  };
  if (report.refusals.length > 0) process.exitCode = exitStatus.problemsFound;
  await writeOutput(outputByFormat[format], flags.out, inputs);
}
