import { type Command, Option } from "commander";
import { evaluateTagger, formatEntityScores } from "../../tagger/index.ts";
import { formatExamples, parseNonNegativeInteger } from "../options.ts";
import { withProgress } from "../progress.ts";
import { addCorpusOptions, addTaggerOptions, type TaggerFlags, toTaggerOptions } from "../tagger-options.ts";

interface EvaluateTaggerFlags extends TaggerFlags {
  readonly corpus: readonly string[];
  readonly oneGroup?: string;
  readonly predictions?: string;
  readonly seed?: number;
  readonly json?: boolean;
}

export function addEvaluateTaggerCommand(evaluate: Command): void {
  addTaggerOptions(addCorpusOptions(evaluate.command("tagger")))
    .description("score a tagger against an annotated corpus")
    .addOption(
      new Option(
        "--predictions <path>",
        "score these entities, not a model's: JSONL as tag prints it, or a corpus",
      ).conflicts(["model", "vocab", "abbreviations", "minScore"]),
    )
    .option("--seed <n>", "seed of the intervals (default: 1)", parseNonNegativeInteger)
    .option("--json", "print the scores as JSON")
    .addHelpText("after", formatExamples("evaluate tagger --corpus held-out/ --model notes.model --vocab terms.tsv"))
    .action(async (flags: EvaluateTaggerFlags) => {
      const { corpus: corpora, oneGroup, predictions, seed } = flags;
      const scores = await withProgress((onProgress) =>
        evaluateTagger({ ...toTaggerOptions(flags), corpora, oneGroup, predictions, seed, onProgress }),
      );
      process.stdout.write(flags.json ? `${JSON.stringify(scores)}\n` : formatEntityScores(scores));
    });
}
