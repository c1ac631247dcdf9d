import { buildDefiner } from "../../scripts/models/definer.ts";
import { readDefinerModel } from "../../src/definer/create.ts";
import { defineHoldout, runBacktest } from "../../src/definer/evaluation/backtest.ts";
import { computeDefinerScores, type DefinerScores } from "../../src/definer/evaluation/scores.ts";
import { Hierarchy } from "../../src/definer/ontology-index/hierarchy.ts";
import {
  createHoldout,
  sampleSubontologyClasses,
  selectHoldoutCandidates,
} from "../../src/definer/training/holdout.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { runSelectedJobs } from "../jobs.ts";
import { printTable } from "../measure.ts";
import { definerDatasets, evaluateDataset, formatScoreCells, scoreColumns } from "./dev-sets.ts";

// Evaluates the definer on ontologies that its weights were not trained on. Pass a job name to run only that job.

/** Fewer than the bundled weights are trained on, so that three models train in minutes. */
const termsPerOntology = 1500;
const smallOntologyCount = 40;
const smallOntologySize = 200;

async function runLeaveOneOut(): Promise<void> {
  const rows: string[][] = [];
  for (const dataset of definerDatasets) {
    const modelPath = getCachePath(`definer-without-${dataset}.model`);
    await buildDefiner({
      sets: definerDatasets.filter((other) => other !== dataset),
      out: modelPath,
      terms: termsPerOntology,
    });
    rows.push([dataset, ...formatScoreCells(evaluateDataset(dataset, "--model", modelPath))]);
  }
  printTable(["weights trained without", ...scoreColumns], rows);
}

async function runBacktests(): Promise<void> {
  const model = readDefinerModel();
  const cl = new Hierarchy(await loadOntology([getDataPath("ontologies", "cl", "cl-edit.owl")]));
  const doid = await loadOntology([getDataPath("ontologies", "doid", "doid.owl.gz")]);
  const random = createSeededRandom(1);
  const leaves = selectHoldoutCandidates(cl, random).eligibleTerms;
  const smallTrials = leaves.slice(0, smallOntologyCount).flatMap((seed) => {
    const classes = sampleSubontologyClasses(cl, seed, smallOntologySize, random);
    return defineHoldout(
      createHoldout(cl, leaves.filter((id) => classes.has(id)).slice(0, 5), "en", { classes }),
      model,
    );
  });
  const textlessTrials = [0, 1, 2, 3].flatMap((fold) =>
    defineHoldout(
      createHoldout(cl, leaves.slice(150 * fold, 150 * (fold + 1)), "en", { omitDefinitions: true }),
      model,
    ),
  );
  const createRow = (name: string, scores: DefinerScores): (string | number)[] => [
    name,
    scores.terms,
    ...formatScoreCells(scores),
  ];
  printTable(
    ["backtest", "terms", ...scoreColumns],
    [
      createRow("Cell Ontology", runBacktest(cl.ontology, model)),
      createRow("the same, with no texts to learn from", computeDefinerScores(textlessTrials)),
      createRow(`excerpts of it, of ${smallOntologySize} classes`, computeDefinerScores(smallTrials)),
      createRow("Disease Ontology", runBacktest(doid, model)),
    ],
  );
}

await runSelectedJobs({ backtests: runBacktests, "leave-out": runLeaveOneOut });
