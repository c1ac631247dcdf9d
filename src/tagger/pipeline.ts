import type { HashedWeights } from "../ml/linear/hashed-weights.ts";
import type { SparseVector } from "../ml/linear/sparse-vector.ts";
import type { TerminologyUse } from "../terminology/options.ts";
import type { Vocabulary } from "../terminology/vocabulary.ts";
import type { Cue } from "../text/languages/cues.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import type { TokenRange } from "../text/tokens.ts";
import type { WordTable } from "../text/words.ts";
import type { AnyTaggerModel } from "./components/ner/recognisers.ts";
import type { Doc, DocEntity, DocField } from "./doc.ts";
import type { ConceptLink } from "./entity.ts";
import { createMissingFieldError } from "./errors.ts";
import type { FactModels, FactTask } from "./facts/tasks.ts";
import type { AssertionModel, ModelScope } from "./model.ts";

/** One stage of the tagger. Components communicate only through the `Doc`. */
export interface Component {
  readonly name: string;
  /** The fields that the input or an earlier component must have assigned. */
  readonly requires: readonly DocField[];
  readonly assigns: readonly DocField[];
  /** Called before `process` for each `Doc` of a batch. It may fill caches, but must not change any result. */
  prepare?(doc: Doc): void;
  /** It may return a promise only if the tagger has an encoder. The next component then waits for it. */
  process(doc: Doc): void | Promise<void>;
}

/** Plain data, so that it can be sent to a worker and be part of a checkpoint's fingerprint. */
export interface PipelineConfig {
  /** The names of the enabled components, in execution order. */
  readonly components: readonly string[];
  /** Added to each language's built-in cues. */
  readonly cues?: readonly Cue[];
  readonly minScore?: number;
  /** Whether the entities are only the names that the phrase matcher finds. No component predicts others. */
  readonly namesOnly?: boolean;
  /** Default: the built-in terminology is not used for links. */
  readonly terminology?: TerminologyUse;
  /** The user's abbreviations, as `loadShortForms` returns them, for the built-in terminology. */
  readonly shortForms?: ReadonlyMap<string, readonly string[]>;
}

/** Whether components may add entities that are neither in the input record nor names of the user's vocabularies. */
export function predictsEntities({ components, namesOnly }: PipelineConfig): boolean {
  return components.includes("ner") && !namesOnly;
}

/** Links a mention by its embedding. */
export interface EncoderLinker {
  link(text: string, group: string, scope: ModelScope): Promise<readonly ConceptLink[]>;
}

/** One call of a fact classifier. Its `features` are valid only during the call. */
export interface FactPrediction {
  readonly task: FactTask;
  readonly features: SparseVector;
  readonly doc: Doc;
  readonly entity: DocEntity;
  /** The span that may belong to `entity`. A status has none. */
  readonly target: TokenRange | undefined;
  /** The indices of the task's types that can apply, or undefined for all. */
  readonly columns: readonly number[] | undefined;
}

/** The resources that are loaded once per tagger. */
export interface PipelineResources {
  /** Called for the first document in each language, so that an unused language's model is never loaded. */
  readonly getModel: (lang: LanguageCode) => AnyTaggerModel;
  /** The languages whose model a user trained. Such a model brings its own classifiers and corrections. */
  readonly trainedLanguages?: readonly LanguageCode[];
  readonly vocabulary: Vocabulary;
  readonly domainWeights: HashedWeights;
  /** They find the tests that a bundled model misses. Unused with a user's model, whose corpus decides what is an entity. */
  readonly testNameWeights?: HashedWeights;
  /** Default: the bundled assertion model of each language. */
  readonly assertionModel?: AssertionModel;
  /** Default: the bundled weights of each task. */
  readonly factModels?: FactModels;
  /** Set in training, to collect examples. */
  readonly onFactPrediction?: (prediction: FactPrediction) => void;
  /** The fallback for mentions that lexical matching does not link. */
  readonly embeddingLinker?: EncoderLinker;
}

/** Returns `resources` with each of `models` as the model of its language. */
export function withTrainedModels<Resources extends PipelineResources>(
  resources: Resources,
  models: readonly AnyTaggerModel[],
): Resources {
  return {
    ...resources,
    getModel: (lang: LanguageCode) => models.find((model) => model.lang === lang) ?? resources.getModel(lang),
    trainedLanguages: [...new Set([...(resources.trainedLanguages ?? []), ...models.map(({ lang }) => lang)])],
  };
}

/** The argument of a component's factory. Components are created again whenever `table` is replaced. */
export interface ComponentContext extends PipelineResources {
  readonly config: PipelineConfig;
  /** The table of every `Doc` that the component will process. */
  readonly table: WordTable;
}

/** Runs components in order over a `Doc`. */
export class Pipeline {
  /** The fields that are set after `process`. */
  readonly assignedFields: ReadonlySet<DocField>;
  private readonly components: readonly Component[];

  /** Throws AX296 if a component requires a field that neither `inputFields` nor an earlier component provides. */
  constructor(components: readonly Component[], inputFields: readonly DocField[]) {
    const assigned = new Set<DocField>(["tokens", "bounds", "abbreviations", ...inputFields]);
    for (const { requires, assigns } of components) {
      const missing = requires.find((field) => !assigned.has(field));
      if (missing !== undefined) {
        const dependents = components.filter((component) => component.requires.includes(missing));
        throw createMissingFieldError(
          dependents.map(({ name }) => name),
          missing,
        );
      }
      for (const field of assigns) assigned.add(field);
    }
    this.assignedFields = assigned;
    this.components = components;
  }

  /**
   * Runs each component over all of `docs` before the next, so that its code and its weights stay in the CPU's caches.
   * No component may return a promise.
   */
  processBatch(docs: readonly Doc[]): void {
    for (const component of this.components) {
      for (const doc of docs) component.prepare?.(doc);
      for (const doc of docs) component.process(doc);
    }
  }

  /** Runs the components from `firstIndex` on. Returns a promise only if one of them does. */
  process(doc: Doc, firstIndex = 0): void | Promise<void> {
    for (let index = firstIndex; index < this.components.length; index++) {
      const pending = this.components[index].process(doc);
      if (pending !== undefined) return pending.then(() => this.process(doc, index + 1));
    }
  }
}
