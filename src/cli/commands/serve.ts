import { type Command, InvalidArgumentError, Option } from "commander";
import { AxiomineError, createUsageError } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import { createIgnoreMissingImportsOption } from "../ontology.ts";
import {
  createPatternsOption,
  createRepeatableOption,
  formatExamples,
  parseEncodings,
  parseNonNegativeInteger,
} from "../options.ts";
import { exitStatus, printWarning } from "../output.ts";
import {
  createAbbreviationsOption,
  createEncoderOption,
  createVocabularyOption,
  type TaggerFlags,
  toTaggerOptions,
} from "../tagger-options.ts";

interface ServeFlags extends Pick<TaggerFlags, "vocab" | "abbreviations" | "encoding"> {
  readonly ontology?: string[];
  readonly editFile?: string;
  readonly idRange?: string;
  readonly source?: string;
  readonly ignoreMissingImports?: boolean;
  readonly definerModel?: string;
  readonly patterns?: string[];
  readonly taggerModel?: string;
  readonly model?: string;
  readonly cues?: string[];
  readonly encoder?: string;
  readonly workers?: number;
  readonly port?: number;
  readonly state?: string;
}

export function addServeCommand(parent: Command): void {
  parent
    .command("serve")
    .description("review proposals and correct tags in a browser, and offer both jobs over HTTP")
    .addOption(
      createRepeatableOption("--ontology <file>", "an ontology file, or a SNOMED CT release; with none, the examples"),
    )
    .option("--edit-file <file>", "the OBO or functional-syntax file to apply accepted terms to; it is loaded too")
    .option("--id-range <range>", "ids for new terms: CL:4052000-4052999, or [FILE=]OWNER in an idranges file")
    .option("--source <id>", "annotate each logical axiom that is applied with this oboInOwl:source")
    .option(
      "--state <dir>",
      "directory that stores decisions and notes (default: axiomine-review/ and the ontology's name)",
    )
    .addOption(createIgnoreMissingImportsOption())
    .option("--definer-model <file>", "a model from `train definer` (default: the bundled one)")
    .addOption(createPatternsOption())
    .addOption(createVocabularyOption())
    .addOption(createAbbreviationsOption())
    .addOption(createEncoderOption("to link by embedding similarity when string matching fails (slow)"))
    .addOption(createRepeatableOption("--cues <file>", "a table of more assertion cues and headings"))
    .option("--tagger-model <file>", "a model from `train tagger`, for its language (default: the bundled ones)")
    .addOption(new Option("--model <file>", "the same as --tagger-model").conflicts("taggerModel"))
    .option(
      "--workers <n>",
      "maximum number of tagging threads (default: one per core, from 2 to 4)",
      createRangeParser(1, limits.maxWorkers),
    )
    .addOption(createRepeatableOption("--encoding <file=name>", "encoding of the named file"))
    .option("--port <n>", "port on 127.0.0.1, or 0 for any (default: 8747 if it is free)", createRangeParser(0, 65_535))
    .addHelpText(
      "after",
      "\nEnvironment:\n  AXIOMINE_TOKEN  the access token (default: a random one, in the printed address)",
    )
    .addHelpText(
      "after",
      formatExamples("serve", 'serve --edit-file cl-edit.owl --id-range "Temporary IDs" --state review'),
    )
    .action((flags: ServeFlags) => runServe(flags).catch(exitWithError));
}

function createRangeParser(min: number, max: number): (value: string) => number {
  return (value) => {
    const number = parseNonNegativeInteger(value);
    if (number < min || number > max) throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
    return number;
  };
}

async function runServe(flags: ServeFlags): Promise<void> {
  const { encoding, encodings } = parseEncodings(flags.encoding);
  if (encoding !== undefined) throw createUsageError("serve has no main input.", "Write --encoding FILE=NAME.");
  const { createAppContext } = await import("../../server/app-context.ts");
  const { startServer } = await import("../../server/serve.ts");
  const { AccessToken } = await import("../../server/token.ts");
  const accessToken = new AccessToken(process.env.AXIOMINE_TOKEN);
  // Unlike termination by a signal, process.exit releases the lock on the state directory.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(exitStatus.success));
  const tagger = {
    ...toTaggerOptions({ ...flags, model: flags.taggerModel ?? flags.model }),
    cues: flags.cues,
    encoder: flags.encoder,
  };
  const context = await createAppContext({ ...flags, encoding, encodings, tagger, onWarning: printWarning });
  await Promise.all([context.ready, startServer(context, accessToken, flags.port).then(console.log)]);
  const tokenHint = process.env.AXIOMINE_TOKEN ? ", and enter AXIOMINE_TOKEN there" : "";
  console.error(
    `Open that address in a browser${tokenHint}. Decisions and notes are kept in ${context.getStatus().state}. Ctrl-C stops it.`,
  );
}

/** The server and its threads would keep the process alive. */
function exitWithError(error: unknown): never {
  if (!(error instanceof AxiomineError)) throw error;
  console.error(error.message);
  process.exit(exitStatus.invalidInput);
}
