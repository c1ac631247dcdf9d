import type { Command } from "commander";
import { createUsageError } from "../../core/error.ts";
import { resolveIdRanges } from "../../curation/index.ts";
import { getFileSize, isDirectory } from "../../io/files.ts";
import { createStateOption } from "../definer-options.ts";
import { createIgnoreMissingImportsOption } from "../ontology.ts";
import { createPatternsOption, createRepeatableOption, formatExamples, parseEncodings } from "../options.ts";
import { printWarning } from "../output.ts";
import { createVocabularyOption, type TaggerFlags, toTaggerOptions } from "../tagger-options.ts";

interface McpFlags extends Pick<TaggerFlags, "vocab" | "encoding"> {
  readonly ontology?: string[];
  readonly editFile?: string;
  readonly idRange?: string;
  readonly source?: string;
  readonly state?: string;
  readonly ignoreMissingImports?: boolean;
  readonly definerModel?: string;
  readonly patterns?: string[];
}

export function addMcpCommand(parent: Command): void {
  parent
    .command("mcp")
    .description("give an AI agent search, a reasoner and safe patches, over the Model Context Protocol")
    .addOption(createRepeatableOption("--ontology <file>", "an ontology file, or a SNOMED CT release"))
    .option("--edit-file <file>", "the OBO or functional-syntax file that apply_proposals patches; it is loaded too")
    .option("--id-range <range>", "ids for new terms: CL:4052000-4052999, or [FILE=]OWNER in an idranges file")
    .option("--source <id>", "annotate each logical axiom that is applied with this oboInOwl:source")
    .addOption(createStateOption())
    .addOption(createIgnoreMissingImportsOption())
    .option("--definer-model <file>", "a model from `train definer` (default: the bundled one)")
    .addOption(createPatternsOption())
    .addOption(createVocabularyOption())
    .addOption(createRepeatableOption("--encoding <file=name>", "encoding of the named file"))
    .addHelpText(
      "after",
      formatExamples("mcp --ontology mondo.obo", 'mcp --edit-file cl-edit.owl --id-range "Temporary IDs"'),
    )
    .action(runMcp);
}

async function runMcp(flags: McpFlags): Promise<void> {
  const { editFile, idRange, ontology = [] } = flags;
  const { encoding, encodings } = parseEncodings(flags.encoding);
  if (encoding !== undefined) throw createUsageError("mcp has no main input.", "Write --encoding FILE=NAME.");
  // Files are loaded by the first call, but an agent cannot correct a path or a range, so those fail at start-up.
  for (const file of editFile === undefined ? ontology : [editFile, ...ontology]) getFileSize(file);
  for (const path of flags.patterns ?? []) isDirectory(path);
  if (idRange !== undefined) {
    if (editFile === undefined) throw createUsageError("--id-range needs --edit-file.", "Give the file to patch too.");
    await resolveIdRanges(idRange, editFile, { encodings });
  }
  const { startMcpServer } = await import("../../mcp/server.ts");
  startMcpServer({ ...flags, encoding, encodings, tagger: toTaggerOptions(flags), onWarning: printWarning });
}
