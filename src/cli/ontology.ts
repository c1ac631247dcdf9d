import { type Command, Option } from "commander";
import { reportOutput } from "../curation/index.ts";
import type { LoadOptions, Ontology } from "../owl/index.ts";
import { Baseline, loadOntology } from "../owl/index.ts";
import { createEncodingOption, createOutOption, parseEncodings } from "./options.ts";
import { checkOutputOption, printWarning } from "./output.ts";

export interface OntologyFlags {
  readonly ignoreMissingImports?: boolean;
  readonly encoding?: string[];
  readonly lang?: string;
  readonly out?: string;
}

export function createIgnoreMissingImportsOption(): Option {
  return new Option("--ignore-missing-imports", "skip the imports that have no local copy");
}

/** Adds a command whose main input is an ontology. */
export function addOntologyCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument("<file...>", "ontology files, or SNOMED CT releases, to read as one ontology")
    .addOption(createIgnoreMissingImportsOption())
    .option("--lang <code>", "language of the labels to show (default: en)", (code) => code.toLowerCase())
    .addOption(createEncodingOption())
    .addOption(createOutOption());
}

/** Loads the ontology of a command from `addOntologyCommand`, and prints its warnings. */
export async function loadMainOntology(
  files: readonly string[],
  flags: OntologyFlags,
  options: LoadOptions = {},
): Promise<Ontology> {
  const ontology = await loadOntology(files, { ...options, ...getLoadOptions(files, flags) });
  for (const warning of ontology.warnings) printWarning(warning);
  return ontology;
}

export function createSinceOption(description: string): Option {
  return new Option("--since <revision>", `${description} since this git branch, tag or commit`);
}

/** Starts loading the ontology as it was at `--since`, if that is given. */
export function openBaselineOption(
  files: readonly string[],
  flags: OntologyFlags & { readonly since?: string },
): Baseline | undefined {
  return flags.since === undefined ? undefined : new Baseline(files, flags.since, getLoadOptions(files, flags));
}

export async function printBaselineWarnings(baseline: Baseline | undefined): Promise<void> {
  for (const warning of (await baseline?.comparison)?.warnings ?? []) printWarning(warning);
}

function getLoadOptions(files: readonly string[], flags: OntologyFlags): LoadOptions {
  const { encoding, encodings } = parseEncodings(flags.encoding);
  const mainInputEncodings = encoding === undefined ? [] : files.map((file) => [file, encoding]);
  return {
    ignoreMissingImports: flags.ignoreMissingImports,
    encodings: { ...Object.fromEntries(mainInputEncodings), ...encodings },
  };
}

/** Validates the optional output path of classify, check or explain before the work starts. */
export async function checkReportOutput(path: string | undefined, inputs: readonly string[]): Promise<void> {
  if (path === undefined) return;
  await checkOutputOption(path, reportOutput, inputs);
}
