import { type Command, Option } from "commander";
import { createUsageError } from "../../core/error.ts";
import type { DefinerScores } from "../../definer/index.ts";
import { evaluateDefiner, formatDefinerScores, scoreProposals } from "../../definer/index.ts";
import { addDefinerOptions, type DefinerFlags, loadOntologyOption, loadTermsOption } from "../definer-options.ts";
import { formatExamples, parseEncodings, parseNonNegativeInteger } from "../options.ts";
import { withProgress } from "../progress.ts";

interface EvaluateDefinerFlags extends DefinerFlags {
  readonly terms?: string;
  readonly gold?: string;
  readonly predictions?: string;
  readonly seed?: number;
  readonly json?: boolean;
}

export function addEvaluateDefinerCommand(evaluate: Command): void {
  addDefinerOptions(evaluate.command("definer"), 0.3)
    .description("score define against gold axioms, or backtest it on the ontology's own terms")
    .option("--terms <file>", "a table of terms to define (default: a backtest)")
    .option("--gold <file>", "what curators asserted for those terms, as JSONL")
    .addOption(new Option("--predictions <file>", "score these proposals, as JSONL, against --gold").conflicts("model"))
    .option("--seed <n>", "seed of a backtest's terms, and of the intervals (default: 1)", parseNonNegativeInteger)
    .option("--json", "print the scores as JSON")
    .addHelpText(
      "after",
      formatExamples(
        "evaluate definer --ontology cl-edit.owl",
        "evaluate definer --ontology base.obo --terms new.tsv --gold new.jsonl",
      ),
    )
    .action(runEvaluateDefiner);
}

async function runEvaluateDefiner(flags: EvaluateDefinerFlags): Promise<void> {
  const scores = await (flags.predictions === undefined
    ? scoreDefiner(flags)
    : scorePredictionsFile(flags.predictions, flags));
  process.stdout.write(flags.json ? `${JSON.stringify(scores)}\n` : formatDefinerScores(scores));
}

async function scorePredictionsFile(predictions: string, flags: EvaluateDefinerFlags): Promise<DefinerScores> {
  const { gold, seed, minScore } = flags;
  if (gold === undefined)
    throw createUsageError("--predictions needs --gold.", "Give what curators asserted for the terms.");
  const { encodings } = parseEncodings(flags.encoding);
  return scoreProposals(await loadOntologyOption(flags), { predictions, gold, seed, minScore, encodings });
}

async function scoreDefiner(flags: EvaluateDefinerFlags): Promise<DefinerScores> {
  const { terms, gold } = flags;
  if ((terms === undefined) !== (gold === undefined)) {
    throw createUsageError("--terms and --gold must be given together.", "Give both, or neither for a backtest.");
  }
  const { encodings } = parseEncodings(flags.encoding);
  const test =
    terms === undefined || gold === undefined ? undefined : { terms: await loadTermsOption(terms, flags), gold };
  const ontology = await loadOntologyOption(flags, test !== undefined);
  return withProgress((onProgress) =>
    evaluateDefiner(ontology, { ...flags, encoding: undefined, encodings, test, onProgress }),
  );
}
