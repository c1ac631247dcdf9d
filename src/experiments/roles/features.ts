import { combineHashes, hashText } from "../../core/hash.ts";
import { extractContextFeatures, type RoleClassifier } from "../../definer/ontology-index/role-classifier.ts";
import type { FieldDoc, FieldRange } from "../../definer/parsing/field-doc.ts";
import { createUnknownFeatureSetError } from "../errors.ts";
import { getRangeText, type RoleInstance } from "./instances.ts";

/** Returns hashed features. `classifier` supplies the types of a class. */
type FeatureExtractor = (instance: RoleInstance, classifier: RoleClassifier) => number[];

export interface FeatureSet {
  readonly name: string;
  /** Whether the features depend on the filler itself, and not only on its context. */
  readonly usesFiller: boolean;
  readonly extract: FeatureExtractor;
}

export const defaultFeatures = ["words", "word-1-3", "char-3", "char-2-4", "union", "text", "mention", "types"];
/**
 * The default for the task with "no role", which has twice the instances. It omits the n-grams, which are slow and add
 * little.
 */
export const noRoleTaskFeatures = ["words", "text", "mention", "types"];

const suffixLength = 3;

const aliases = new Map([
  ["words", "word-1"],
  ["union", "word-1-3+char-2-4"],
  ["text", "words+syntax+semantics"],
]);

const textExtractors = new Map<string, FeatureExtractor>([
  ["syntax", extractSyntaxFeatures],
  ["semantics", extractSemanticFeatures],
]);

const fillerExtractors = new Map<string, FeatureExtractor>([
  ["mention", ({ mention }): number[] => getStems(mention.doc, mention)],
  ["types", ({ mention }, classifier): number[] => [...classifier.getTypes(mention.target)]],
]);

/** Parses a name such as "char-3", "word-1-2" or "words+syntax". */
export function parseFeatureSet(name: string): FeatureSet {
  const components = expandAliases(name.toLowerCase());
  const extractors = components.map(
    (component) => textExtractors.get(component) ?? fillerExtractors.get(component) ?? createNgramExtractor(component),
  );
  const salts = components.map((component) => hashText(component.split("-")[0]));
  return {
    name: name.toLowerCase(),
    usesFiller: components.some((component) => fillerExtractors.has(component)),
    extract: (instance, classifier) =>
      extractors.flatMap((extract, index) =>
        extract(instance, classifier).map((hash) => combineHashes(salts[index], hash)),
      ),
  };
}

function expandAliases(name: string): string[] {
  return name.split("+").flatMap((component) => {
    const expansion = aliases.get(component);
    return expansion === undefined ? component : expandAliases(expansion);
  });
}

function createNgramExtractor(name: string): FeatureExtractor {
  const [, unit, minLength, maxLength = minLength] = /^(word|char)-([1-9])(?:-([1-9]))?$/.exec(name) ?? [];
  if (unit === undefined || maxLength < minLength) throw createUnknownFeatureSetError(name);
  const getUnits = unit === "word" ? getWordsBetween : getCharactersBetween;
  return (instance) => hashNgrams(getUnits(instance), Number(minLength), Number(maxLength));
}

/** Returns a hash for each n-gram of `minLength` to `maxLength` units. */
function hashNgrams(units: readonly number[], minLength: number, maxLength: number): number[] {
  const hashes: number[] = [];
  for (let from = 0; from < units.length; from++) {
    for (let length = 1, hash = 1; length <= maxLength && from + length <= units.length; length++) {
      hash = combineHashes(hash, units[from + length - 1]);
      if (length >= minLength) hashes.push(hash);
    }
  }
  return hashes;
}

function listTokens({ from, to }: FieldRange): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index);
}

function getWordsBetween({ mention: { doc }, between }: RoleInstance): number[] {
  const { table, words } = doc.tokens;
  return listTokens(between).flatMap((token) => (doc.isPunctuation(token) ? [] : table.foldedHashes[words[token]]));
}

/** Includes spaces, and pads both ends with one so that the first and last words have the same n-grams as any other. */
function getCharactersBetween(instance: RoleInstance): number[] {
  const text = ` ${getRangeText(instance, instance.between).toLowerCase()} `.replace(/\s+/g, " ");
  return Array.from(text, (character) => character.codePointAt(0) as number);
}

function getStems(doc: FieldDoc, range: FieldRange): number[] {
  const { table, words } = doc.tokens;
  return listTokens(range).flatMap((token) => (doc.isContent(token) ? table.stemHashes[words[token]] : []));
}

/** A suffix indicates a word's part of speech and, as with "-itis", much of its meaning. */
function hashSuffix(doc: FieldDoc, token: number): number {
  return hashText(doc.getTokenText(token).slice(-suffixLength));
}

/**
 * Returns the context features that `define` uses, and the sequence of function words and punctuation around the
 * mention.
 */
function extractSyntaxFeatures({ mention, label, between, sentence }: RoleInstance): number[] {
  const { doc } = mention;
  const getFrame = (range: FieldRange): number[] =>
    listTokens(range)
      .map((token) => (doc.isContent(token) ? 0 : hashText(doc.getTokenText(token))))
      .filter((shape, index, shapes) => shape !== 0 || shapes[index - 1] !== 0);
  const before = getFrame({ from: sentence.from, to: mention.from }).reverse();
  const after = getFrame({ from: mention.to, to: sentence.to });
  const hashPrefixes = (shapes: readonly number[], salt: number): number[] =>
    [1, 2, 3].map((length) => shapes.slice(0, length).reduce(combineHashes, combineHashes(salt, length)));
  const following = getStems(doc, { from: mention.to, to: Math.min(sentence.to, mention.to + 4) });
  return [
    ...extractContextFeatures(mention, label),
    ...hashPrefixes(before, 11),
    ...hashPrefixes(after, 12),
    ...following.map((stem) => combineHashes(13, stem)),
    combineHashes(16, hashSuffix(doc, mention.from - 1)),
    combineHashes(17, hashSuffix(doc, mention.to)),
    combineHashes(combineHashes(14, before[0] ?? 1), after[0] ?? 1),
    combineHashes(
      combineHashes(15, Math.ceil(Math.log2(1 + between.to - between.from))),
      Number(between.from >= mention.to),
    ),
  ];
}

/** Returns the words of the term's label, and the types of the other classes on each side of the mention. */
function extractSemanticFeatures({ mention, label, neighbours }: RoleInstance, classifier: RoleClassifier): number[] {
  const mentionStems = new Set(getStems(mention.doc, mention));
  const { table, words } = label.tokens;
  // A label often repeats the filler's name, which must not leak into these features.
  const labelFeatures = listTokens({ from: 0, to: label.tokenCount })
    .filter((token) => label.isContent(token) && !mentionStems.has(table.stemHashes[words[token]]))
    .flatMap((token) => [table.stemHashes[words[token]], hashSuffix(label, token)]);
  const neighbourFeatures = neighbours.flatMap(({ from, to, target }) => {
    const isAfter = from >= mention.to;
    const isAdjacent = (isAfter ? from - mention.to : mention.from - to) <= 2;
    return classifier
      .getTypes(target)
      .map((type) => combineHashes(combineHashes(1 + Number(isAfter), 1 + Number(isAdjacent)), type));
  });
  return [...labelFeatures, ...neighbourFeatures];
}
