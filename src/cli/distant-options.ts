import { type Command, InvalidArgumentError, Option } from "commander";
import { createRepeatableOption, parseNonNegativeInteger, parseProbability } from "./options.ts";

export function createCategoriesOption(): Option {
  return new Option(
    "--categories <file>",
    "a table of Wikipedia categories and their groups (default: the bundled one)",
  );
}

/** Adds the options of distant supervision. Each has the same name as the `trainTagger` option. */
export function addDistantOptions(command: Command): Command {
  return command
    .optionsGroup("Learning without labels:")
    .addOption(createRepeatableOption("--raw <path>", "unlabelled text, in any form that `tag` reads"))
    .option("--text-column <name>", "column or JSON field of the raw text")
    .addOption(
      createRepeatableOption("--wikipedia <file>", "a page dump or a langlinks dump of the Wikipedia in this language"),
    )
    .addOption(
      createRepeatableOption(
        "--english-wikipedia <file>",
        "the same dumps of the English Wikipedia, to transfer its groups",
      ),
    )
    .addOption(createRepeatableOption("--dbpedia <file>", "DBpedia's instance types"))
    .addOption(createCategoriesOption())
    .option("--category-depth <n>", "levels of subcategories to follow (default: 3)", parseNonNegativeInteger)
    .option("--min-purity <p>", "minimum fraction of a page's categories in its group (default: 1)", parseProbability)
    .option("--seeds-out <file>", "write the seeds from Wikipedia and DBpedia here, as a vocabulary")
    .option("--sample-words <n>", "words of text to learn from (default: 100000)", parseNonNegativeInteger)
    .addOption(
      new Option("--recipe <name>", "the span model, or the paper's SVMs (default: spans)").choices(["spans", "paper"]),
    )
    .optionsGroup("The paper's recipe:")
    .option("--window <n>", "content words on each side of a term (default: 3)", parseNonNegativeInteger)
    .addOption(
      new Option("--combiner <name>", "best result, or meta-classifier (default: best)").choices(["best", "meta"]),
    )
    .option("--min-class-score <x>", "minimum score at which an SVM accepts a term (default: -0.5)", parseNumber)
    .option("--min-delta <x>", "minimum margin between the two best scores (default: 0.1)", parseNumber);
}

function parseNumber(value: string): number {
  if (/^-?\d*\.?\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a number, such as -0.5.");
}
