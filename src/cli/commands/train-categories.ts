import type { Command } from "commander";
import { formatTsvLine } from "../../io/table/write.ts";
import { suggestCategories } from "../../tagger/index.ts";
import { createCategoriesOption } from "../distant-options.ts";
import { createEncodingOption, createRepeatableOption, formatExamples, parseEncodings } from "../options.ts";
import { writeOutput } from "../output.ts";
import { withProgress } from "../progress.ts";
import { addCorpusOptions } from "../tagger-options.ts";

interface TrainCategoriesFlags {
  readonly corpus: readonly string[];
  readonly oneGroup?: string;
  readonly wikipedia: readonly string[];
  readonly categories?: string;
  readonly encoding?: readonly string[];
}

export function addTrainCategoriesCommand(train: Command): void {
  addCorpusOptions(train.command("categories"))
    .description("suggest Wikipedia categories for the groups that a corpus annotates")
    .addOption(
      createRepeatableOption("--wikipedia <file>", "a page dump in the language of the corpus").makeOptionMandatory(),
    )
    .addOption(createCategoriesOption())
    .addOption(createEncodingOption())
    .addHelpText(
      "after",
      formatExamples("train categories --corpus corrected/ --wikipedia frwiki.xml.bz2 > suggested.tsv"),
    )
    .action(async ({ corpus: corpora, encoding, ...flags }: TrainCategoriesFlags) => {
      const suggestions = await withProgress((onProgress) =>
        suggestCategories({ ...flags, ...parseEncodings(encoding), corpora, onProgress }),
      );
      const rows = suggestions.map(({ category, group, pages, against }) => [category, group, pages, against]);
      await writeOutput([["category", "group", "pages", "against"], ...rows].map(formatTsvLine), undefined, []);
    });
}
