import type { Command } from "commander";
import { trainDefiner } from "../../definer/index.ts";
import { addOntologyOptions, type DefinerFlags, loadOntologyOption } from "../definer-options.ts";
import { formatExamples, parseNonNegativeInteger } from "../options.ts";
import { withProgress } from "../progress.ts";

interface TrainDefinerFlags extends DefinerFlags {
  readonly out: string;
  readonly seed?: number;
}

export function addTrainDefinerCommand(train: Command): void {
  addOntologyOptions(train.command("definer"))
    .description("fit the definer's weights to one ontology; define works without this")
    .requiredOption("--out <file>", "where to write the model")
    .option("--seed <n>", "random seed (default: 1)", parseNonNegativeInteger)
    .addHelpText("after", formatExamples("train definer --ontology mondo-edit.obo --out mondo.model"))
    .action(async (flags: TrainDefinerFlags) => {
      const ontology = await loadOntologyOption(flags);
      await withProgress((onProgress) => trainDefiner([ontology], { ...flags, onProgress }));
      const definitionsHint = flags.definitions === undefined ? "" : ", and the same definitions";
      console.error(`Wrote ${flags.out}. Give it to define with --model${definitionsHint}.`);
    });
}
