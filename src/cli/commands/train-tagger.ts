import type { Command } from "commander";
import type { TrainedTagger, TrainTaggerOptions } from "../../tagger/index.ts";
import { trainTagger } from "../../tagger/index.ts";
import { addDistantOptions } from "../distant-options.ts";
import { createEncodingOption, formatExamples, parseNonNegativeInteger } from "../options.ts";
import { printWarning } from "../output.ts";
import { withProgress } from "../progress.ts";
import {
  addCorpusOptions,
  createAbbreviationsOption,
  createLanguageOption,
  createVocabularyOption,
  type TaggerFlags,
  toTaggerOptions,
} from "../tagger-options.ts";

type TrainTaggerFlags = Omit<TrainTaggerOptions, "encoding"> & TaggerFlags & { readonly corpus?: readonly string[] };

export function addTrainTaggerCommand(train: Command): void {
  const command = addCorpusOptions(train.command("tagger"), { isMandatory: false })
    .description("learn to find entities, from a corpus or from unlabelled text")
    .addOption(createLanguageOption("language of the text").makeOptionMandatory())
    .addOption(createVocabularyOption())
    .addOption(createAbbreviationsOption())
    .requiredOption("--out <file>", "where to write the model")
    .option("--names-out <file>", "where to write the names learned from the corpus (default: OUT.names.tsv)")
    .option(
      "--from <model>",
      "a model to adapt: a file, bundled or scratch (default: bundled for a few corrected notes)",
    )
    .option("--nested", "find inner entities even though the corpus is flat")
    .option("--seed <n>", "random seed (default: 1)", parseNonNegativeInteger)
    .addOption(createEncodingOption());
  addDistantOptions(command)
    .addHelpText(
      "after",
      formatExamples(
        "train tagger --lang fr --corpus corrected/ --vocab terms.tsv --out notes.model",
        "train tagger --lang fr --raw notes/ --vocab terms.tsv --out notes.model",
      ),
    )
    .action(async (flags: TrainTaggerFlags) => {
      const { lang, corpus: corpora, encoding: _, ...otherFlags } = flags;
      const trained = await withProgress((onProgress) =>
        trainTagger({ ...otherFlags, ...toTaggerOptions(flags), lang, corpora, onProgress, onWarning: printWarning }),
      );
      for (const line of formatSummary(flags, trained)) console.error(line);
    });
}

function* formatSummary(
  { out, recipe }: TrainTaggerFlags,
  { nested, groups, entities, documents, skippedDocuments, from, distant, names }: TrainedTagger,
): Generator<string> {
  const dataSources = documents === 0 ? [] : [`${entities} entities in ${documents} documents`];
  if (distant?.isUsed) dataSources.push(`${distant.mentions} mentions that seeds gave in ${distant.passages} passages`);
  yield `Wrote ${out}: a ${nested ? "nested" : "flat"} tagger of ${groups.join(", ")}, from ${dataSources.join(" and ")}.`;
  if (skippedDocuments !== undefined)
    yield `Skipped ${skippedDocuments} notes that are not reviewed or are in another language.`;
  if (names !== undefined) {
    const command = recipe === "paper" ? "train tagger" : "tag";
    yield `Wrote ${names.path}: ${names.count} names that quote the corpus. Review them, then add the file to --vocab of \`${command}\`.`;
  }
  if (from !== undefined)
    yield `It adapts ${from === "bundled" ? "the bundled model" : from}. --from scratch learns from the corpus alone.`;
  if (distant === undefined) return;
  if (distant.titles > 0) yield `${distant.titles} of the ${distant.seeds} seeds are Wikipedia titles.`;
  if (!distant.isUsed) yield "The unlabelled text was left out: in cross-validation, the corpus did as well alone.";
  if (!distant.accuracy?.mentions) return;
  const { mentions, combined, binary } = distant.accuracy;
  const groupAccuracies = Object.entries(binary).map(([group, accuracy]) => `${group} ${accuracy.toFixed(1)}`);
  yield `Accuracy on ${mentions} seeds in held-out pages: ${combined.toFixed(1)}. Of each SVM: ${groupAccuracies.join(", ")}.`;
}
