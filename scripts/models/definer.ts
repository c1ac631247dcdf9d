import { definerDatasets, getDatasetFiles } from "../../bench/definer/dev-sets.ts";
import { withProgress } from "../../src/cli/progress.ts";
import { bundledDefinerPath } from "../../src/definer/create.ts";
import { trainDefiner } from "../../src/definer/training/training.ts";
import { loadOntology } from "../../src/owl/load.ts";
import type { Ontology } from "../../src/owl/model/ontology.ts";

interface DefinerBuildOptions {
  readonly sets?: readonly string[];
  readonly out?: string;
  readonly terms?: number;
}

/** Trains only on the base ontologies, which contain none of the dev terms. */
export async function buildDefiner({
  sets = definerDatasets,
  out = bundledDefinerPath,
  terms,
}: DefinerBuildOptions = {}): Promise<void> {
  const ontologies: Ontology[] = [];
  for (const set of sets) ontologies.push(await loadOntology([getDatasetFiles(set).base]));
  await withProgress((onProgress) => trainDefiner(ontologies, { out, terms, seed: 1, onProgress }));
}
