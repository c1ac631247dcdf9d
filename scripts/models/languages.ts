import { stripAccents } from "../../src/core/normalize.ts";
import { encodeStored } from "../../src/io/container.ts";
import { writeAtomically } from "../../src/io/write.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import type { LanguageModel } from "../../src/tagger/detection.ts";
import { languageModelFormat, languageModelPath } from "../../src/tagger/formats/model-file.ts";
import { fitLanguageModel, type WeightedText } from "../../src/tagger/training/detection.ts";
import { loadCorpus } from "../corpus/load.ts";
import type { CorpusDocument } from "../corpus/schema.ts";
import { loadPublicTexts } from "../corpus/sources.ts";

/** Each language's public texts and its corpus have this weight each, so shorthand in the much smaller corpus counts. */
const totalWeight = 1_000_000;
const seed = 1;

export async function buildLanguages(): Promise<void> {
  await writeAtomically(languageModelPath, encodeStored(languageModelFormat, fitClinicalLanguageModel(loadCorpus())));
}

/** Fits the model to the train split of `corpus`, and to the public texts that are not in its dev split. */
export function fitClinicalLanguageModel(corpus: readonly CorpusDocument[]): LanguageModel {
  const devTexts = new Set(corpus.filter(({ split }) => split === "dev").map(({ text }) => text));
  const published = [...loadPublicTexts().values()].filter(({ text }) => !devTexts.has(text));
  const notes = corpus.filter(({ split }) => split === "train");
  const texts = (["en", "fr"] as const).map((code) => {
    const selectTexts = (documents: readonly { lang: string; text: string }[]): string[] =>
      documents.filter(({ lang }) => lang === code).map(({ text }) => text);
    const weightedTexts = [...weightTexts(selectTexts(published)), ...weightTexts(selectTexts(notes))];
    return [code, weightedTexts] as const;
  });
  return fitLanguageModel(new Map(texts), createSeededRandom(seed));
}

/** Divides `totalWeight` among the words of `texts`, half of it for copies without accents. */
function weightTexts(texts: readonly string[]): WeightedText[] {
  const joined = texts.join("\n");
  const weight = totalWeight / joined.split(/\s+/).length / 2;
  return [joined, stripAccents(joined)].map((text) => ({ text, weight }));
}
