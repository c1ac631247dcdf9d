import type { AnyTaggerModel } from "../components/ner/recognisers.ts";
import { selectComponents } from "../components/registry.ts";
import type { PartialEntity } from "../entity.ts";
import type { Corpus } from "../formats/corpus.ts";
import { readBundledAssertionModel } from "../formats/model-file.ts";
import { decodeAnnotatedDocument } from "../input.ts";
import type { Corrections, TaggerModel } from "../model.ts";
import { withTrainedModels } from "../pipeline.ts";
import { Tagger, type TaggerConfig } from "../tagger.ts";
import { adaptAssertionModel } from "./assertions.ts";
import { extractCorrections } from "./corrections.ts";
import { adaptFactModels } from "./facts.ts";

export interface AdaptationOptions {
  readonly base: TaggerModel | undefined;
  readonly seed: number;
  /** Returns the vocabularies and settings with which to tag the reviewed notes. It is called only if there are any. */
  readonly loadResources: () => Promise<TaggerConfig>;
}

/** Returns `model` with the assertion and fact classifiers adapted to `corpora`, and the corrections of reviewed notes. */
export async function adaptComponents(
  model: AnyTaggerModel,
  corpora: readonly Corpus[],
  { base, seed, loadResources }: AdaptationOptions,
): Promise<AnyTaggerModel> {
  const { lang } = model;
  const gold = corpora.flatMap(({ documents }) => documents).map(decodeAnnotatedDocument);
  const assertionModel =
    adaptAssertionModel(gold, lang, base?.assertionModel ?? readBundledAssertionModel(lang), seed) ??
    base?.assertionModel;
  const adapted = {
    ...model,
    assertionModel,
    factModels: await adaptFactModels(corpora, model, base?.factModels, seed),
  };
  const reviewed = gold.filter(({ reviewState }) => reviewState === "reviewed");
  if (reviewed.length === 0) return { ...adapted, corrections: base?.corrections };
  const resources = await loadResources();
  const createTagger = (corrections?: Corrections): Tagger<PartialEntity> =>
    createModelTagger(resources, { ...adapted, corrections });
  return { ...adapted, corrections: extractCorrections(reviewed, createTagger, base?.corrections) };
}

/** Returns a tagger of the language of `model` that has every component, and the vocabularies of `resources`. */
export function createModelTagger(resources: TaggerConfig, model: AnyTaggerModel): Tagger<PartialEntity> {
  const config = { ...resources.config, components: selectComponents() };
  return new Tagger({ ...withTrainedModels(resources, [model]), language: model.lang, config });
}
