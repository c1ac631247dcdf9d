import { join } from "node:path";
import { type Command, Option } from "commander";
import { createUsageError } from "../core/error.ts";
import type { ExportFormat, Rejection } from "../curation/index.ts";
import {
  exportProposals,
  findExportWarnings,
  formatAuditMarkdown,
  formatProposals,
  loadRejections,
  proposalsOutput,
} from "../curation/index.ts";
import type { Definer, Proposal, TermToDefine } from "../definer/index.ts";
import { addDefinitions, createDefinerFromFiles, loadTerms } from "../definer/index.ts";
import { backUpIfDifferent } from "../io/overwrite.ts";
import { createColorizer } from "../io/terminal.ts";
import type { Ontology } from "../owl/index.ts";
import { computeCoverage, formatCoverage } from "../owl/index.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { createIgnoreMissingImportsOption, loadMainOntology } from "./ontology.ts";
import {
  createEncodingOption,
  createFormatOption,
  createOutOption,
  createPatternsOption,
  createRepeatableOption,
  parseEncodings,
  parseProbability,
  selectFormat,
} from "./options.ts";
import { checkOutputOption, printWarning, shouldUseColour, writeOutput } from "./output.ts";
import { createLanguageOption } from "./tagger-options.ts";

export interface DefinerFlags {
  readonly ontology: string[];
  readonly ignoreMissingImports?: boolean;
  readonly encoding?: string[];
  readonly definitions?: string;
  readonly mapping?: string;
  readonly definitionSource?: string;
  readonly model?: string;
  readonly minScore?: number;
  readonly lang?: LanguageCode;
}

export interface ProposalFlags extends DefinerFlags {
  readonly format?: "pretty" | "markdown" | ExportFormat;
  readonly out?: string;
  readonly state?: string;
  readonly patterns?: string[];
}

type ProposalFormat = NonNullable<ProposalFlags["format"]>;

const defineFormats: readonly ProposalFormat[] = ["pretty", "jsonl", "tsv", "ofn", "obo", "robot", "snomed"];
export const auditFormats: readonly ProposalFormat[] = [...defineFormats, "markdown"];
/** Curators edit files in these formats, and an edited file is indistinguishable from an unedited one. */
const editableFormats: readonly string[] = ["tsv", "ofn", "obo", "robot"];

export function addOntologyOptions(command: Command): Command {
  return command
    .addOption(
      createRepeatableOption("--ontology <file>", "an ontology file, or a SNOMED CT release").makeOptionMandatory(),
    )
    .addOption(createIgnoreMissingImportsOption())
    .option("--definitions <file>", "text definitions for the ontology's terms: a table, MeSH XML or MRDEF.RRF")
    .option(
      "--mapping <file>",
      "maps the definitions to the terms: SSSOM or MRCONSO.RRF (default: ids and cross-references)",
    )
    .option("--definition-source <sab>", "source vocabulary of the definitions to read from MRDEF.RRF (default: MSH)")
    .addOption(createEncodingOption())
    .hook("preAction", () => {
      const { definitions, mapping, definitionSource } = command.opts<DefinerFlags>();
      if (definitions !== undefined || (mapping ?? definitionSource) === undefined) return;
      throw createUsageError(
        "--mapping and --definition-source need --definitions.",
        "Give the file of definitions too.",
      );
    });
}

export function addDefinerOptions(command: Command, defaultMinScore: number): Command {
  return addOntologyOptions(command)
    .option("--model <file>", "a model from `train definer` (default: the bundled one)")
    .option("--min-score <p>", `minimum score of a proposal (default: ${defaultMinScore})`, parseProbability)
    .addOption(createLanguageOption("language of the definitions (default: detected)"));
}

export function createStateOption(): Option {
  return new Option("--state <dir>", "a state directory of `serve`, whose rejections are not proposed again");
}

export function addProposalOptions(command: Command, formats = defineFormats): Command {
  return command
    .addOption(createPatternsOption())
    .addOption(createStateOption())
    .addOption(createFormatOption(formats))
    .addOption(createOutOption())
    .hook("preAction", () => {
      selectFormat(command.opts<ProposalFlags>(), formats);
    });
}

export async function loadRejectionsOption({ state }: ProposalFlags): Promise<readonly Rejection[]> {
  return state === undefined ? [] : loadRejections(state);
}

/** If `hasTable`, an `--encoding` with no file name applies to the table of terms, not to the ontology. */
export async function loadOntologyOption(flags: DefinerFlags, hasTable = false): Promise<Ontology> {
  const encoding = flags.encoding?.filter((value) => !hasTable || value.includes("="));
  const ontology = await loadMainOntology(flags.ontology, { ...flags, encoding });
  await addDefinitionsOption(ontology, flags);
  return ontology;
}

export async function addDefinitionsOption(ontology: Ontology, flags: DefinerFlags): Promise<void> {
  if (flags.definitions === undefined) return;
  const definedTerms = await addDefinitions(ontology, flags.definitions, {
    ...flags,
    ...parseEncodings(flags.encoding),
  });
  console.error(`Added definitions to ${definedTerms.size} of the ontology's terms.`);
}

/** Creates the definer, with the patterns of `--patterns`, and prints their warnings. */
export async function createDefinerWithPatterns(ontology: Ontology, flags: ProposalFlags): Promise<Definer> {
  const { definer, warnings } = await createDefinerFromFiles(ontology, {
    model: flags.model,
    patterns: flags.patterns,
    ...parseEncodings(flags.encoding),
  });
  for (const warning of warnings) printWarning(warning);
  return definer;
}

/** Reads the table, and prints its warnings. */
export async function loadTermsOption(path: string, flags: DefinerFlags): Promise<readonly TermToDefine[]> {
  const { terms, warnings } = await loadTerms(path, parseEncodings(flags.encoding));
  for (const warning of warnings) printWarning(warning);
  return terms;
}

/** Returns the files that the command reads, which its output must neither replace nor be more readable than. */
export function listInputFiles(flags: ProposalFlags, ontology: Ontology, table?: string): string[] {
  const { model, state } = flags;
  const stateFiles = state === undefined ? [] : [join(state, "rejections.tsv"), join(state, "decisions.jsonl")];
  return [...ontology.files, ...stateFiles, table, model].filter((path) => path !== undefined);
}

/** Writes the proposals, then reports the axioms that the reasoner's check ignored. */
export async function emitProposals(
  proposals: readonly Proposal[],
  { ontology, reasoner }: Definer,
  flags: ProposalFlags,
  inputs: readonly string[],
): Promise<void> {
  const { out } = flags;
  const format = selectFormat(flags, auditFormats);
  let chunks: Iterable<string>;
  if (format === "pretty") {
    chunks = formatProposals(proposals, createColorizer(shouldUseColour(out)));
  } else if (format === "markdown") {
    chunks = [formatAuditMarkdown(proposals)];
  } else {
    for (const warning of findExportWarnings(proposals, ontology, format)) printWarning(warning);
    chunks = exportProposals(proposals, ontology, format);
  }
  if (out !== undefined && editableFormats.includes(format)) {
    const content = [...chunks].join("");
    chunks = [content];
    const backupPath = backUpIfDifferent(out, content);
    if (backupPath !== undefined)
      console.error(`The previous ${out} may contain edits, and was backed up to ${backupPath}.`);
  }
  await writeOutput(chunks, out, inputs);
  process.stderr.write(formatCoverage(computeCoverage(ontology, reasoner), "The reasoner's check"));
}

/** Validates the optional output path of define or audit before the work starts. */
export async function checkProposalsOutput(path: string | undefined, inputs: readonly string[]): Promise<void> {
  if (path === undefined) return;
  await checkOutputOption(path, proposalsOutput, inputs);
}
