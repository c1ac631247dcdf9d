import type { LinkedName } from "../../../../terminology/linked-names.ts";
import type { FactModels } from "../../../facts/tasks.ts";
import type { AssertionModel, Corrections, ModelScope } from "../../../model.ts";
import type { WordPriors } from "../word-priors.ts";

/** One linear SVM for each group, over hashed features. */
export interface OneVsRestSvms {
  readonly features: Int32Array;
  /** By feature, then group. */
  readonly weights: Float32Array;
  readonly biases: Float32Array;
}

export interface SvmThresholds {
  /** The minimum score of the best SVM, whose margin is at 1. */
  readonly minClassScore: number;
  /** The minimum difference between the two best SVM scores. */
  readonly minDelta: number;
}

/** The tagger of Cotik, Rodríguez and Vivaldi (2015), which classifies a term by its context words alone. */
export interface SvmTaggerModel extends ModelScope, SvmThresholds {
  readonly recipe: "paper";
  /** Only its parts of speech are used. */
  readonly wordPriors: WordPriors;
  /** The number of content words of context on each side of a term. */
  readonly window: number;
  /** In the order of `groups`, whose last is GEOG if there is a gazetteer. That one has no SVM. */
  readonly binary: OneVsRestSvms;
  /** Decides between binary SVMs that accept the same term. Without it, the highest score wins. */
  readonly meta?: OneVsRestSvms;
  readonly gazetteer: readonly string[];
  readonly linkedNames: readonly LinkedName[];
  readonly minScore: number;
  readonly assertionModel?: AssertionModel;
  readonly factModels?: FactModels;
  readonly corrections?: Corrections;
}

export const geographicGroup = "GEOG";
