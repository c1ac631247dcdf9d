import { copyToSharedMemory } from "../../io/shared-memory.ts";
import { type SerializedVocabulary, Vocabulary } from "../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { AnyTaggerModel } from "../components/ner/recognisers.ts";
import type { PartialEntity } from "../entity.ts";
import { Tagger, type TaggerConfig } from "../tagger.ts";

/**
 * A tagger as plain data, with its large arrays in shared memory, so that a worker neither reads files nor copies the
 * arrays.
 */
export interface SharedTagger extends Omit<TaggerConfig, "getModel" | "vocabulary"> {
  readonly models: Readonly<Partial<Record<LanguageCode, AnyTaggerModel>>>;
  readonly vocabulary: SerializedVocabulary;
}

export function toSharedTagger({
  resources: { getModel, vocabulary, ...settings },
}: Tagger<PartialEntity>): SharedTagger {
  const languageCodes = typeof settings.language === "string" ? [settings.language] : settings.language.languages;
  const models = Object.fromEntries(languageCodes.map((code) => [code, getModel(code)]));
  return { ...settings, models, vocabulary: copyToSharedMemory(vocabulary.serialize()) };
}

export function fromSharedTagger({ models, vocabulary, ...settings }: SharedTagger): Tagger<PartialEntity> {
  return new Tagger({
    ...settings,
    getModel: (code) => models[code] as AnyTaggerModel,
    vocabulary: new Vocabulary(vocabulary),
  });
}
