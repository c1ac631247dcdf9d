import type { Command } from "commander";
import { createUsageError } from "../../core/error.ts";
import { assignIds, removeRejectedConjuncts, resolveGivenParents, resolveIdRanges } from "../../curation/index.ts";
import type { TermToDefine } from "../../definer/index.ts";
import {
  addDefinerOptions,
  addProposalOptions,
  checkProposalsOutput,
  createDefinerWithPatterns,
  emitProposals,
  listInputFiles,
  loadOntologyOption,
  loadRejectionsOption,
  loadTermsOption,
  type ProposalFlags,
} from "../definer-options.ts";
import { formatExamples, parseEncodings } from "../options.ts";
import { withProgress } from "../progress.ts";

interface DefineFlags extends ProposalFlags {
  readonly label?: string;
  readonly text?: string;
  readonly idRange?: string;
}

export function addDefineCommand(parent: Command): void {
  const command = parent
    .command("define")
    .description("propose an OWL axiom for each term, from its label and text definition")
    .argument("[terms]", "a table with label, definition and optionally id, or - for standard input")
    .option("--label <label>", "the label of one term, instead of a table")
    .option("--text <text>", "the definition of that term")
    .option("--id-range <range>", "ids for new terms, as for apply (default: provisional keys)");
  addProposalOptions(addDefinerOptions(command, 0.3))
    .addHelpText(
      "after",
      formatExamples(
        "define new-terms.tsv --ontology cl-edit.owl --out proposals.jsonl",
        'define --ontology diseases.obo --label "viral pneumonia" --text "A pneumonia caused by a virus."',
      ),
    )
    .action(runDefine);
}

async function runDefine(table: string | undefined, flags: DefineFlags): Promise<void> {
  const terms = await loadInputTerms(table, flags);
  const rejections = await loadRejectionsOption(flags);
  const ontology = await loadOntologyOption(flags, table !== undefined);
  const inputs = listInputFiles(flags, ontology, table);
  await checkProposalsOutput(flags.out, inputs);
  const [mainFile] = flags.ontology;
  const ranges =
    flags.idRange === undefined
      ? undefined
      : await resolveIdRanges(flags.idRange, mainFile, parseEncodings(flags.encoding));
  const definer = await createDefinerWithPatterns(ontology, flags);
  const proposals = await withProgress(async (onProgress) => definer.define(terms, { ...flags, onProgress }));
  let remaining = removeRejectedConjuncts(definer, proposals, rejections, resolveGivenParents(definer, terms));
  if (ranges !== undefined) remaining = assignIds(remaining, ontology, ranges);
  await emitProposals(remaining, definer, flags, inputs);
}

async function loadInputTerms(table: string | undefined, flags: DefineFlags): Promise<readonly TermToDefine[]> {
  const { label, text } = flags;
  if (table !== undefined && label === undefined && text === undefined) return loadTermsOption(table, flags);
  if (table === undefined && label !== undefined) return [{ label, definition: text }];
  throw createUsageError(
    "define takes either a table of terms or one term.",
    "Give a file, or else --label and --text.",
  );
}
