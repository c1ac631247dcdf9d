import { type Command, InvalidArgumentError, Option } from "commander";
import { evaluateRoles, formatRoleReport, renderRoleReportPage, roleReportOutput } from "../../experiments/index.ts";
import type { EstimatorName } from "../../ml/estimators.ts";
import { addOntologyOptions, type DefinerFlags } from "../definer-options.ts";
import { loadMainOntology } from "../ontology.ts";
import { createRepeatableOption, formatExamples, parseEncodings, parseNonNegativeInteger } from "../options.ts";
import { checkOutputOption, writeOutput } from "../output.ts";
import { withProgress } from "../progress.ts";

interface EvaluateRolesFlags extends DefinerFlags {
  readonly role?: string[];
  readonly features?: string[];
  readonly learner?: EstimatorName[];
  readonly folds?: number;
  readonly ungrouped?: boolean;
  readonly onlyRoles?: boolean;
  readonly seed?: number;
  readonly export?: string;
  readonly predictions?: string;
  readonly html?: string;
  readonly json?: boolean;
}

const learnerNames = ["logistic-regression", "svm", "naive-bayes", "random-forest"] satisfies EstimatorName[];

export function addEvaluateRolesCommand(evaluate: Command): void {
  addOntologyOptions(evaluate.command("roles"))
    .description("cross-validate classifiers that predict a role from the words of a definition")
    .addOption(
      createRepeatableOption("--role <id>", "a role to learn, by id or label; default: all that have enough instances"),
    )
    .addOption(
      createRepeatableOption("--features <name>", "such as words, word-1-3, char-3, union, text or words+syntax"),
    )
    .addOption(new Option("--learner <name...>", "default: all").choices(learnerNames))
    .option("--folds <n>", "number of folds (default: 10)", parseFoldCount)
    .option("--ungrouped", "let the instances of one term fall in several folds")
    .option("--only-roles", 'skip the second task, which adds a "no role" class')
    .option("--seed <n>", "seed of the folds, the learners and the intervals (default: 1)", parseNonNegativeInteger)
    .option("--export <dir>", "write the instances, folds and features to this directory")
    .addOption(
      new Option("--predictions <file>", "score your own predictions for the exported instances").conflicts([
        "features",
        "learner",
      ]),
    )
    .option("--html <file>", "also write a report with plots")
    .option("--json", "print the scores as JSON")
    .addHelpText(
      "after",
      formatExamples(
        "evaluate roles --ontology doid.owl --html roles.html",
        "evaluate roles --ontology SnomedCT.zip --definitions desc2026.xml --mapping MRCONSO.RRF",
      ),
    )
    .action(runEvaluateRoles);
}

function parseFoldCount(value: string): number {
  if (parseNonNegativeInteger(value) >= 2) return Number(value);
  throw new InvalidArgumentError("Give 2 or more.");
}

async function runEvaluateRoles(flags: EvaluateRolesFlags): Promise<void> {
  const { role: roles, learner: learners, definitions, mapping, predictions, html } = flags;
  // `evaluateRoles` adds the definitions itself, to keep them separate from those in the ontology.
  const ontology = await loadMainOntology(flags.ontology, flags);
  const inputs = [...ontology.files, definitions, mapping, predictions].filter((path) => path !== undefined);
  await checkOutputOption(html, roleReportOutput, inputs);
  const { encodings } = parseEncodings(flags.encoding);
  const report = await withProgress((onProgress) =>
    evaluateRoles(ontology, { ...flags, roles, learners, encodings, onProgress }),
  );
  process.stdout.write(flags.json ? `${JSON.stringify(report)}\n` : formatRoleReport(report));
  if (html !== undefined) await writeOutput([renderRoleReportPage(report)], html, inputs);
}
