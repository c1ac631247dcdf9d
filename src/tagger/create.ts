import { createUsageError } from "../core/error.ts";
import { umlsGroups } from "../terminology/groups.ts";
import { addLinkedNames } from "../terminology/linked-names.ts";
import type { EncoderOptions } from "../terminology/options.ts";
import { listVocabularyFiles, parseVocabularies } from "../terminology/options.ts";
import { Vocabulary } from "../terminology/vocabulary.ts";
import { languageByCode } from "../text/languages/all.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import type { AnyTaggerModel } from "./components/ner/recognisers.ts";
import { type ComponentName, selectComponents } from "./components/registry.ts";
import type { PartialEntity } from "./entity.ts";
import { createLanguageMismatchError } from "./errors.ts";
import {
  readBundledTaggerModel,
  readDomainModel,
  readLanguageModel,
  readTaggerModel,
  readTestNameModel,
} from "./formats/model-file.ts";
import { Tagger } from "./tagger.ts";

/** The options of `createTagger`. */
export interface TaggerOptions extends EncoderOptions {
  /** Default: the detected language of each document, or the language of a `model` that lacks a bundled group. */
  readonly lang?: LanguageCode;
  /** A file from `trainTagger`, which is used for its own language. Default: the bundled model of each language. */
  readonly model?: string;
  /** Tables of assertion cues and headings, which add to those of each language. */
  readonly cues?: readonly string[];
  /** Entities with a lower score are omitted. Default: the threshold that maximizes F1. */
  readonly minScore?: number;
  /** Whether the entities are only the matched names of `vocabularies`, which must be of disorders, such as HPO. */
  readonly namesOnly?: boolean;
}

/** `TaggerOptions`, and the selection of pipeline components. */
export interface PipelineOptions extends TaggerOptions {
  /** Components to skip, whose fields are then absent. With "ner", each input document must have `entities`. */
  readonly disable?: readonly ComponentName[];
}

/**
 * Loads models and vocabularies once, for any number of documents.
 * @param options - The language, model, vocabularies and cues.
 * @returns A reusable tagger.
 * @throws AxiomineError - AX100 for invalid options, AX205 if `model` is not for `lang`, AX290 to AX293 if `encoder`
 * cannot be used, AX421 if "builtin" or "none" is misused, or the error of a file that cannot be read.
 */
export function createTagger(options?: TaggerOptions & { readonly disable?: undefined }): Promise<Tagger>;
/**
 * Loads a tagger that skips the components in `options.disable`.
 * @param options - The language, model, vocabularies, cues and disabled components.
 * @returns A reusable tagger, whose entities lack the fields of the disabled components.
 * @throws AxiomineError - As without `disable`, and AX296 if an enabled component requires a disabled one.
 */
export function createTagger(options: PipelineOptions): Promise<Tagger<PartialEntity>>;
export async function createTagger(options: PipelineOptions = {}): Promise<Tagger<PartialEntity>> {
  const { lang, minScore, encoder, namesOnly } = options;
  const components = selectComponents(options.disable);
  if (encoder !== undefined && !components.includes("linker")) {
    throw createUsageError(
      "--encoder is used only by the linker, which is disabled.",
      "Omit --encoder, or enable the linker.",
    );
  }
  if (lang !== undefined) checkLanguage(lang);
  const model = options.model === undefined ? undefined : readTaggerModel(options.model);
  if (options.model !== undefined && model !== undefined && (lang ?? model.lang) !== model.lang) {
    throw createLanguageMismatchError(options.model, model.lang, `${lang}`);
  }
  const { files, terminology } = parseVocabularies(options);
  const hasAbbreviations = Boolean(options.abbreviations?.length);
  const loader = files.length > 0 || hasAbbreviations ? await import("../terminology/load.ts") : undefined;
  const vocabulary = (await loader?.loadVocabulary(options)) ?? new Vocabulary();
  if (model !== undefined) addLinkedNames(vocabulary, model.linkedNames);
  const bundledModels: Partial<Record<LanguageCode, AnyTaggerModel>> = {};
  const getBundledModel = (code: LanguageCode): AnyTaggerModel => {
    bundledModels[code] ??= readBundledTaggerModel(code);
    return bundledModels[code];
  };
  if (namesOnly) {
    const { checkNamesOnly } = await import("./names-only.ts");
    checkNamesOnly(options, vocabulary, getBundledModel);
  }
  return new Tagger({
    getModel: (code) => (model?.lang === code ? model : getBundledModel(code)),
    trainedLanguages: model && [model.lang],
    language: lang ?? (model === undefined || hasBundledGroups(model) ? readLanguageModel() : model.lang),
    vocabulary,
    domainWeights: readDomainModel(),
    testNameWeights: readTestNameModel(),
    config: {
      components,
      cues: options.cues && (await (await import("./formats/cues.ts")).loadCues(options.cues, options)),
      minScore,
      namesOnly,
      terminology,
      shortForms: terminology && (await loader?.loadShortForms(options)),
    },
    embeddingLinker:
      encoder === undefined
        ? undefined
        : await (await import("./components/linker/embedding-linker.ts")).createEmbeddingLinker(
            vocabulary,
            encoder,
            options,
          ),
  });
}

/** Whether a bundled model gives the same kind of output as `model`, and so can tag the other languages. */
function hasBundledGroups({ groups }: AnyTaggerModel): boolean {
  return umlsGroups.every((group) => groups.includes(group));
}

export function checkLanguage(lang: string): void {
  if (Object.hasOwn(languageByCode, lang)) return;
  throw createUsageError(`"${lang}" is not a supported language.`, `Give ${Object.keys(languageByCode).join(" or ")}.`);
}

export function listTaggerInputFiles(options: TaggerOptions): string[] {
  const { model, cues = [] } = options;
  return [...(model === undefined ? [] : [model]), ...cues, ...listVocabularyFiles(options)];
}
