import { createUsageError } from "../core/error.ts";
import { parseVocabularies, type VocabularyOptions } from "../terminology/options.ts";
import type { Vocabulary } from "../terminology/vocabulary.ts";
import { languages } from "../text/languages/all.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { WordTable } from "../text/words.ts";
import { maxSourceSize, NameFinder } from "./components/ner/name-finder.ts";
import type { PipelineResources } from "./pipeline.ts";

interface CheckedOptions extends VocabularyOptions {
  readonly lang?: LanguageCode;
  readonly model?: string;
  readonly disable?: readonly string[];
}

/** Throws a usage error if `namesOnly` conflicts with another option, or if the phrase matcher would skip a source. */
export function checkNamesOnly(
  options: CheckedOptions,
  vocabulary: Vocabulary,
  getModel: PipelineResources["getModel"],
): void {
  if (options.disable?.includes("ner"))
    throw createUsageError("--names-only needs ner, which is disabled.", "Omit --names-only, or enable ner.");
  if (options.model !== undefined)
    throw createUsageError("--names-only skips the recognizer that --model gives.", "Omit one of them.");
  if (vocabulary.size === 0 || parseVocabularies(options).terminology === "links") {
    throw createUsageError(
      "--names-only needs a vocabulary of disorders, and cannot use the built-in terminology.",
      "Give only files, such as --vocab hp.obo.",
    );
  }
  // The names of a source with no group are classified by their spelling, in any language that a document may have.
  const codes = options.lang === undefined ? languages.map(({ code }) => code) : [options.lang];
  const finders = codes.map((lang) => new NameFinder(getModel(lang), new WordTable(), vocabulary));
  const { ids, sourceByConcept } = vocabulary.concepts;
  for (const [source, { nameCount }] of vocabulary.sources.entries()) {
    if (nameCount === 0 || finders.some((finder) => finder.isDisorderSource(source))) continue;
    throw createUsageError(
      `--names-only cannot match the vocabulary that has the id ${ids.get(sourceByConcept.indexOf(source))}.`,
      `Each vocabulary must have only disorders (--vocab DISO=FILE), at most ${maxSourceSize.toLocaleString("en")} names, and no ICD-10 codes.`,
    );
  }
}
