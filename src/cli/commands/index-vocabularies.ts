import type { Command } from "commander";
import type { VocabularyFile } from "../../terminology/index.ts";
import { indexVocabularies } from "../../terminology/index.ts";
import { createEncodingOption, formatExamples } from "../options.ts";
import { withProgress } from "../progress.ts";
import {
  appendVocabulary,
  createAbbreviationsOption,
  createEncoderOption,
  type TaggerFlags,
  toTaggerOptions,
} from "../tagger-options.ts";

export function addIndexCommand(program: Command): void {
  program
    .command("index")
    .description("compile vocabularies into one fast-loading index file for --vocab")
    .argument("<file...>", "vocabularies, each written as for --vocab", appendVocabulary)
    .addOption(createAbbreviationsOption())
    .addOption(createEncoderOption("whose label embeddings are stored in the index for `tag --encoder`"))
    .addOption(createEncodingOption())
    .requiredOption("--out <file>", "where to write the index")
    .addHelpText("after", formatExamples("index DISO=cim10.csv,prefix=CIM10 local.tsv --out codes.index"))
    .action(
      async (vocab: VocabularyFile[], flags: TaggerFlags & { readonly out: string; readonly encoder?: string }) => {
        const options = { ...toTaggerOptions({ ...flags, vocab }), out: flags.out, encoder: flags.encoder };
        const { names, concepts } = await withProgress((onProgress) => indexVocabularies({ ...options, onProgress }));
        console.error(`Wrote ${flags.out}: ${names} names of ${concepts} concepts. Give it to --vocab.`);
      },
    );
}
