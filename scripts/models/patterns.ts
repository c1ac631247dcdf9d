import { getDatasetFiles } from "../../bench/definer/dev-sets.ts";
import { readDefinerModel } from "../../src/definer/create.ts";
import { bundledPatternModelPath, patternModelFormat } from "../../src/definer/formats/pattern-model-file.ts";
import {
  collectPatternExamples,
  fitPatternModel,
  generatePatternHoldouts,
  type PatternExample,
} from "../../src/definer/training/pattern-training.ts";
import { encodeStored } from "../../src/io/container.ts";
import { writeAtomically } from "../../src/io/write.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import { loadOntology } from "../../src/owl/load.ts";

const seed = 1;
const termCountBySet = { mp: 3200, maxo: 1200, oba: 400, uberon: 800, ncit: 800 };

/** Trains on the base ontologies' own terms. The scores of the bundled definer model are features, so build that first. */
export async function buildPatternModel(): Promise<void> {
  const definerModel = readDefinerModel();
  const examples: PatternExample[] = [];
  for (const [set, termCount] of Object.entries(termCountBySet)) {
    const ontology = await loadOntology([getDatasetFiles(set).base]);
    for (const holdout of generatePatternHoldouts(ontology, termCount, createSeededRandom(seed)))
      examples.push(...collectPatternExamples(holdout, definerModel));
  }
  await writeAtomically(bundledPatternModelPath, encodeStored(patternModelFormat, fitPatternModel(examples, seed)), []);
}
