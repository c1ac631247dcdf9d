import { createEnumCodec, type StoredFormat } from "../../io/container.ts";
import { getPackagePath } from "../../io/files.ts";
import { readBundled, readStored } from "../../io/stored.ts";
import type { HashedWeights } from "../../ml/linear/hashed-weights.ts";
import type { Network } from "../../ml/network.ts";
import type { LinkedName } from "../../terminology/linked-names.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { AnyTaggerModel } from "../components/ner/recognisers.ts";
import type { OneVsRestSvms, SvmTaggerModel } from "../components/ner/svm/model.ts";
import type { WordPriors } from "../components/ner/word-priors.ts";
import type { LanguageModel } from "../detection.ts";
import type { FactTask } from "../facts/tasks.ts";
import type { AssertionModel, Nesting, SpanWeights, TaggerModel } from "../model.ts";

export const languageModelPath = getPackagePath("models", "languages.model");
export const domainModelPath = getPackagePath("models", "domains.model");
export const testNameModelPath = getPackagePath("models", "test-names.model");

export function getBundledTaggerPath(lang: LanguageCode): string {
  return getPackagePath("models", `tagger-${lang}.model`);
}

export function readTaggerModel(path: string): AnyTaggerModel {
  return readStored(taggerModelFormat, path);
}

export function readBundledTaggerModel(lang: LanguageCode): AnyTaggerModel {
  return readBundled(taggerModelFormat, getBundledTaggerPath(lang));
}

export function readLanguageModel(): LanguageModel {
  return readBundled(languageModelFormat, languageModelPath);
}

export function readDomainModel(): HashedWeights {
  return readBundled(domainModelFormat, domainModelPath);
}

export function readTestNameModel(): HashedWeights {
  return readBundled(factModelFormat, testNameModelPath);
}

export function getBundledAssertionPath(lang: LanguageCode): string {
  return getPackagePath("models", `assertions-${lang}.model`);
}

export function readBundledAssertionModel(lang: LanguageCode): AssertionModel {
  return readBundled(assertionModelFormat, getBundledAssertionPath(lang));
}

export function getBundledFactPath(task: FactTask): string {
  return getPackagePath("models", `facts-${task}.model`);
}

export function readBundledFactModel(task: FactTask): HashedWeights {
  return readBundled(factModelFormat, getBundledFactPath(task));
}

/**
 * The weights are keyed by hashes of normal forms, so a change to the hash function or to normalization needs a new
 * version.
 */
export const taggerModelFormat: StoredFormat<AnyTaggerModel, StoredSpanModel | StoredSvmModel> = {
  kind: "tagger model",
  version: 2,
  // Version 2 adds the optional `assertions`, `facts` and `corrections`.
  // Version 1 may also have `overruledTerms`, exceptions to a list of terms that no longer exists. It is ignored.
  migrations: { 1: (stored: StoredSpanModel | StoredSvmModel) => stored },
  serialize: (model) => ({
    ...("recipe" in model ? serializeSvmModel(model) : serializeSpanModel(model)),
    assertions: model.assertionModel && assertionModelFormat.serialize(model.assertionModel),
    facts: model.factModels && mapTasks(model.factModels, serializeWeights),
    corrections: model.corrections,
  }),
  deserialize: (stored, file) => ({
    ...("recipe" in stored ? deserializeSvmModel(stored) : deserializeSpanModel(stored)),
    assertionModel: stored.assertions && assertionModelFormat.deserialize(stored.assertions, file),
    factModels: stored.facts && mapTasks(stored.facts, deserializeWeights),
    corrections: stored.corrections,
  }),
};

/** A tagger model embeds this format, so a new version of it needs a new version of that one. */
export const assertionModelFormat: StoredFormat<AssertionModel, StoredAssertionModel> = {
  kind: "assertion model",
  version: 1,
  serialize: (model): StoredAssertionModel => ({
    weights: model.weights,
    scale: model.scale,
    setMargins: model.setMargins,
    clearMargins: model.clearMargins,
  }),
  deserialize: (stored): AssertionModel => ({
    weights: stored.weights,
    scale: stored.scale,
    setMargins: stored.setMargins,
    clearMargins: stored.clearMargins,
  }),
};

export const languageModelFormat: StoredFormat<LanguageModel, StoredLanguageModel> = {
  kind: "language model",
  version: 1,
  serialize: (model): StoredLanguageModel => ({ languages: model.languages, weights: serializeWeights(model.weights) }),
  deserialize: (stored): LanguageModel => ({
    languages: stored.languages,
    weights: deserializeWeights(stored.weights),
  }),
};

export const domainModelFormat: StoredFormat<HashedWeights, StoredHashedWeights> = {
  kind: "domain model",
  version: 1,
  serialize: serializeWeights,
  deserialize: deserializeWeights,
};

/** A tagger model embeds this format, so a new version of it needs a new version of that one. */
export const factModelFormat: StoredFormat<HashedWeights, StoredHashedWeights> = {
  kind: "fact model",
  version: 1,
  serialize: serializeWeights,
  deserialize: deserializeWeights,
};

// The `Stored` types are the file format. A change to one needs a new version and a migration.

type StoredLanguage = "fr" | "en";
type StoredFactTask = "measurement" | "dosage" | "date" | "status" | "relation";
type StoredNesting = "nested" | "flat" | "peeled";

interface StoredLanguageModel {
  readonly languages: readonly StoredLanguage[];
  readonly weights: StoredHashedWeights;
}

interface StoredTaggerFields {
  readonly lang: StoredLanguage;
  readonly groups: readonly string[];
  readonly likeGroups: readonly string[];
  readonly knowledge: StoredWordPriors;
  readonly linkedNames: readonly StoredLinkedName[];
  readonly minScore: number;
  readonly assertions?: StoredAssertionModel;
  readonly facts?: Readonly<Partial<Record<StoredFactTask, StoredHashedWeights>>>;
  readonly corrections?: StoredCorrections;
}

type StoredLinks = Readonly<Record<string, readonly { readonly id: string; readonly label: string }[]>>;
type StoredAssertion = Readonly<Record<"negated" | "hypothetical" | "family" | "historical", boolean>> & {
  readonly suspected?: true;
};

interface StoredCorrections {
  readonly sentences: Readonly<Record<string, StoredSentenceCorrection>>;
  readonly links: StoredLinks;
}

interface StoredSentenceCorrection {
  readonly entities?: readonly { readonly from: number; readonly to: number; readonly group: string }[];
  readonly assertions: Readonly<Record<string, StoredAssertion>>;
  readonly links: StoredLinks;
}

interface StoredAssertionModel {
  readonly weights: Int32Array;
  readonly scale: number;
  readonly setMargins: readonly number[];
  readonly clearMargins: readonly number[];
}

interface StoredSpanModel extends StoredTaggerFields {
  readonly positions: Readonly<Record<number, number>>;
  readonly nesting: StoredNesting;
  readonly spanWeights: StoredSpanWeights;
  readonly judge: StoredNetwork;
  readonly usesTerminology?: true;
}

interface StoredSvmModel extends StoredTaggerFields {
  readonly recipe: "paper";
  readonly binary: StoredSvms;
  readonly meta?: StoredSvms;
  readonly minClassScore: number;
  readonly minDelta: number;
  readonly window: number;
  readonly gazetteer: readonly string[];
}

interface StoredHashedWeights {
  readonly width: number;
  readonly scale: number;
  readonly buckets: Int32Array;
  readonly rows: Int32Array;
}

interface StoredWordPriors {
  readonly neighbours: StoredHashedWeights;
  readonly meanings: StoredHashedWeights;
}

interface StoredSpanWeights {
  readonly own: StoredHashedWeights;
  readonly context: StoredHashedWeights;
  readonly whole: StoredHashedWeights;
}

interface StoredNetwork {
  readonly inputs: number;
  readonly units: number;
  readonly weights: Float32Array;
}

interface StoredSvms {
  readonly features: Int32Array;
  readonly weights: Float32Array;
  readonly biases: Float32Array;
}

interface StoredLinkedName {
  readonly id: string;
  readonly name: string;
  readonly share: number;
}

const nestingCodec = createEnumCodec<Nesting, StoredNesting>({ nested: "nested", flat: "flat", peeled: "peeled" });

function serializeSpanModel(model: TaggerModel): StoredSpanModel {
  return {
    lang: model.lang,
    groups: model.groups,
    likeGroups: model.umlsGroups,
    knowledge: serializeWordPriors(model.wordPriors),
    positions: model.positions,
    nesting: nestingCodec.serialize(model.nesting),
    spanWeights: serializeSpanWeights(model.spanWeights),
    judge: serializeNetwork(model.reranker),
    usesTerminology: model.usesTerminology || undefined,
    linkedNames: model.linkedNames.map(serializeLinkedName),
    minScore: model.minScore,
  };
}

function deserializeSpanModel(stored: StoredSpanModel): TaggerModel {
  return {
    lang: stored.lang,
    groups: stored.groups,
    umlsGroups: stored.likeGroups,
    wordPriors: deserializeWordPriors(stored.knowledge),
    positions: stored.positions,
    nesting: nestingCodec.deserialize(stored.nesting),
    spanWeights: deserializeSpanWeights(stored.spanWeights),
    reranker: deserializeNetwork(stored.judge),
    usesTerminology: stored.usesTerminology ?? false,
    linkedNames: stored.linkedNames.map(deserializeLinkedName),
    minScore: stored.minScore,
  };
}

function serializeSvmModel(model: SvmTaggerModel): StoredSvmModel {
  return {
    recipe: "paper",
    lang: model.lang,
    groups: model.groups,
    likeGroups: model.umlsGroups,
    knowledge: serializeWordPriors(model.wordPriors),
    binary: serializeSvms(model.binary),
    meta: model.meta && serializeSvms(model.meta),
    minClassScore: model.minClassScore,
    minDelta: model.minDelta,
    window: model.window,
    gazetteer: model.gazetteer,
    linkedNames: model.linkedNames.map(serializeLinkedName),
    minScore: model.minScore,
  };
}

function deserializeSvmModel(stored: StoredSvmModel): SvmTaggerModel {
  return {
    recipe: "paper",
    lang: stored.lang,
    groups: stored.groups,
    umlsGroups: stored.likeGroups,
    wordPriors: deserializeWordPriors(stored.knowledge),
    binary: deserializeSvms(stored.binary),
    meta: stored.meta && deserializeSvms(stored.meta),
    minClassScore: stored.minClassScore,
    minDelta: stored.minDelta,
    window: stored.window,
    gazetteer: stored.gazetteer,
    linkedNames: stored.linkedNames.map(deserializeLinkedName),
    minScore: stored.minScore,
  };
}

function mapTasks<From, To>(
  valuesByTask: Readonly<Partial<Record<FactTask & StoredFactTask, From>>>,
  convert: (value: From) => To,
): Partial<Record<FactTask & StoredFactTask, To>> {
  return Object.fromEntries(Object.entries(valuesByTask).map(([task, value]) => [task, convert(value)]));
}

function serializeWeights(weights: HashedWeights): StoredHashedWeights {
  return { width: weights.width, scale: weights.scale, buckets: weights.buckets, rows: weights.rows };
}

function deserializeWeights(stored: StoredHashedWeights): HashedWeights {
  return { width: stored.width, scale: stored.scale, buckets: stored.buckets, rows: stored.rows };
}

function serializeWordPriors(priors: WordPriors): StoredWordPriors {
  return { neighbours: serializeWeights(priors.neighbours), meanings: serializeWeights(priors.groups) };
}

function deserializeWordPriors(stored: StoredWordPriors): WordPriors {
  return { neighbours: deserializeWeights(stored.neighbours), groups: deserializeWeights(stored.meanings) };
}

function serializeSpanWeights(weights: SpanWeights): StoredSpanWeights {
  return {
    own: serializeWeights(weights.word),
    context: serializeWeights(weights.context),
    whole: serializeWeights(weights.span),
  };
}

function deserializeSpanWeights(stored: StoredSpanWeights): SpanWeights {
  return {
    word: deserializeWeights(stored.own),
    context: deserializeWeights(stored.context),
    span: deserializeWeights(stored.whole),
  };
}

function serializeNetwork(network: Network): StoredNetwork {
  return { inputs: network.inputCount, units: network.unitCount, weights: network.weights };
}

function deserializeNetwork(stored: StoredNetwork): Network {
  return { inputCount: stored.inputs, unitCount: stored.units, weights: stored.weights };
}

function serializeSvms(svms: OneVsRestSvms): StoredSvms {
  return { features: svms.features, weights: svms.weights, biases: svms.biases };
}

function deserializeSvms(stored: StoredSvms): OneVsRestSvms {
  return { features: stored.features, weights: stored.weights, biases: stored.biases };
}

function serializeLinkedName(linkedName: LinkedName): StoredLinkedName {
  return { id: linkedName.id, name: linkedName.name, share: linkedName.corpusFraction };
}

function deserializeLinkedName(stored: StoredLinkedName): LinkedName {
  return { id: stored.id, name: stored.name, corpusFraction: stored.share };
}
