import type { Id } from "../../owl/model/syntax.ts";
import type { NameIndex } from "../ontology-index/name-index.ts";
import type { FieldRange } from "../parsing/field-doc.ts";
import type { WordSequence } from "./template.ts";

/** A range of a word sequence that denotes a class. */
export interface Alignment extends FieldRange {
  readonly target: Id;
}

/** Returns the indices of the names that consist of the words in `range`, in any order. */
export function findNames({ finder: { lexicon } }: NameIndex, sequence: WordSequence, range: FieldRange): number[] {
  const nameIndices: number[] = [];
  for (let index = lexicon.getLastInBag(sequence.getBagKey(range)); index >= 0; index = lexicon.getPreviousInBag(index))
    nameIndices.push(index);
  return nameIndices;
}

export function isOverlapping(first: FieldRange, second: FieldRange): boolean {
  return first.from < second.to && second.from < first.to;
}

/** Returns disjoint ranges that are names of `classes`, at most one for each class. Longer ranges take precedence. */
export function alignByName(names: NameIndex, sequence: WordSequence, classes: readonly Id[]): Alignment[] {
  const { lexicon, classIds } = names.finder;
  const alignments: Alignment[] = [];
  for (let length = sequence.length; length > 0; length--) {
    for (let from = 0; from + length <= sequence.length; from++) {
      const range = { from, to: from + length };
      if (!sequence.isPhrase(range) || alignments.some((other) => isOverlapping(other, range))) continue;
      for (
        let index = lexicon.getLastInBag(sequence.getBagKey(range));
        index >= 0;
        index = lexicon.getPreviousInBag(index)
      ) {
        const target = classIds[index];
        if (!classes.includes(target) || alignments.some((other) => other.target === target)) continue;
        alignments.push({ from, to: range.to, target });
        break;
      }
    }
  }
  return alignments;
}

/** Returns the range from the first to the last word outside `alignments` that occurs in a name of `target`. */
export function alignByOverlap(
  names: NameIndex,
  sequence: WordSequence,
  target: Id,
  alignments: readonly Alignment[],
): Alignment | undefined {
  const nameWords = names.words.slice(names.starts[target], names.ends[target]).flat();
  const isShared = sequence.words.map(
    (word, position) =>
      nameWords.includes(word) && !alignments.some(({ from, to }) => from <= position && position < to),
  );
  const from = isShared.indexOf(true);
  return from < 0 ? undefined : { from, to: isShared.lastIndexOf(true) + 1, target };
}
