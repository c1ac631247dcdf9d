import type { PhraseTerm } from "./reader.ts";
import type { TermRole } from "./senses.ts";

/*
 * Scores how likely it is that some terms of a sentence form one description. In this file, `positions` are the
 * ascending indices in `terms` of the terms that match a name.
 */

const factorBySkippedRole: Readonly<Record<TermRole, number>> = {
  qualifier: 0.97,
  descriptor: 0.92,
  preposition: 0.9,
  other: 0.85,
  site: 0.65,
  blocker: 0,
};
const coordinationFactor = 0.9;
const subjectFactor = 0.88;
const otherNounFactor = 0.92;
/** For a word that modifies a noun outside the name: "flat nasal root" is not a flat nose. */
const attributiveFactor = 0.55;

/** Returns a factor from 0 to 1. `isWhole` tells whether the separators between `positions` are the name's own. */
export function scoreSyntax(terms: readonly PhraseTerm[], positions: readonly number[], isWhole: boolean): number {
  const last = positions[positions.length - 1];
  if (isPartOfWord(terms, positions) || isPartOfAcronym(terms, positions)) return 0;
  let factor = isSite(terms[last]) && isFollowedBySite(terms, last) ? attributiveFactor : 1;
  let splitIndex = 0;
  for (let index = 1; index < positions.length; index++) {
    const [previous, position] = [positions[index - 1], positions[index]];
    if (terms[previous].segment === terms[position].segment || (isWhole && position === previous + 1)) {
      for (let skipped = previous + 1; skipped < position; skipped++)
        factor *= factorBySkippedRole[terms[skipped].sense.role];
      if (isModifierOfSkippedNoun(terms, previous, position)) factor *= attributiveFactor;
    } else if (splitIndex > 0) return 0;
    else splitIndex = index;
  }
  return splitIndex === 0
    ? factor
    : factor * scoreSplit(terms, positions.slice(0, splitIndex), positions.slice(splitIndex));
}

/** "Nontender" and "non-tender" are not tender, and "upstroke" is not a stroke. */
function isPartOfWord(terms: readonly PhraseTerm[], positions: readonly number[]): boolean {
  const first = positions[0];
  if (first === 0) return false;
  const { sense, from } = terms[first - 1];
  return sense.word === "non" || (from === terms[first].from && sense.word !== "");
}

/** "Double-[blind]", "tonic-[clonic]". The only token between two terms of a segment is a stop word or a hyphen. */
export function endsHyphenatedWord(terms: readonly PhraseTerm[], position: number): boolean {
  const [previous, term] = [terms[position - 1], terms[position]];
  return previous?.segment === term.segment && previous.to + 1 === term.from && !term.followsStopWord;
}

/** "Absence of PAH" is not an absent pulmonary artery. The terms of an acronym share their token. */
function isPartOfAcronym(terms: readonly PhraseTerm[], positions: readonly number[]): boolean {
  if (positions.every((position) => terms[position].from === terms[positions[0]].from)) return false;
  return positions.some((position) =>
    [position - 1, position + 1].some(
      (other) =>
        terms[other]?.from === terms[position].from &&
        terms[other].sense.word === "" &&
        !isQualifier(terms[other]) &&
        !positions.includes(other),
    ),
  );
}

/** "[Small] cyst in the [kidney]" is not a small kidney. */
function isModifierOfSkippedNoun(terms: readonly PhraseTerm[], modifier: number, next: number): boolean {
  if (next === modifier + 1 || isSite(terms[modifier]) || terms[modifier + 1].followsStopWord) return false;
  const following = terms.slice(modifier + 1, next + 1);
  return (
    following.slice(0, -1).some(({ sense }) => sense.role === "other") &&
    following.some(({ sense, followsStopWord }) => followsStopWord || sense.role === "preposition")
  );
}

/**
 * Whether the separators between `positions` are those of a name, whose terms are at `matched`. An inverted name, such as
 * "obesity, severe", must fill its segments: its last word may start the next item of a list.
 */
export function isWholeName(
  terms: readonly PhraseTerm[],
  matched: readonly number[],
  positions: readonly number[],
): boolean {
  const isInOrder = matched.every((position, index) => position === matched[0] + index);
  const last = terms[positions[positions.length - 1]];
  return (isInOrder && last.separator !== "comma") || coversSegments(terms, positions);
}

/** Whether the first and the last segment of `positions` have no other term, except qualifiers. */
function coversSegments(terms: readonly PhraseTerm[], positions: readonly number[]): boolean {
  return [positions, positions.toReversed()].every((ordered) => listUnmatched(terms, ordered).every(isQualifier));
}

/** `left` and `right` are in different segments. */
function scoreSplit(terms: readonly PhraseTerm[], left: readonly number[], right: readonly number[]): number {
  const between = terms.slice(left[left.length - 1] + 1, right[0]);
  if (between.some(({ sense }) => sense.role === "blocker")) return 0;
  if ([sharesHead, sharesModifier, sharesAdjective].some((isShared) => isShared(terms, left, right, between)))
    return coordinationFactor;
  return hasSubject(terms, left, between) ? scorePredicate(terms, right) : 0;
}

/** "[short] and broad [thumbs]", "[pain] and swelling of the [knee]", "[hand] and foot [pain]", "[growth] and mental [delay]". */
function sharesHead(
  terms: readonly PhraseTerm[],
  left: readonly number[],
  right: readonly number[],
  between: readonly PhraseTerm[],
): boolean {
  const [conjunct, head] = [terms[left[left.length - 1]], terms[right[0]]];
  const sibling = between.at(-1);
  if (sibling?.segment !== head.segment || between[0].segment === conjunct.segment) return false;
  if (head.separator === "attacher" || listUnmatched(terms, left).some(isSite)) return false;
  const isConjoined = head.separator === "conjunction";
  const isModifier = (term: PhraseTerm): boolean => isSite(term) || isAdjective(term);
  if (isSite(conjunct)) {
    const isWholeConjunct = listUnmatched(terms, left).every(
      (term) => isQualifier(term) || endsPhrase(terms, term, left),
    );
    return isConjoined && isWholeConjunct && between.every(isModifier) && !head.followsStopWord;
  }
  if (right.every((position) => terms[position].sense.role === "descriptor" && !terms[position].sense.isNoun))
    return false;
  if (isConjoined && between.length === 1 && isModifier(sibling) && conjunct.sense.role === "other") return true;
  return !between.some(isSite) && (isAdjective(conjunct) || (isConjoined && head.followsStopWord));
}

/** Whether `term` is before `positions` and cannot modify them: "characterized by [skeletal]", "had [hand]". */
function endsPhrase(terms: readonly PhraseTerm[], term: PhraseTerm, positions: readonly number[]): boolean {
  return term.from < terms[positions[0]].from && term.sense.role !== "descriptor";
}

/** "[short] fingers and [toes]", "[hypoplasia] of the radius, ulna and [tibia]". */
function sharesModifier(
  terms: readonly PhraseTerm[],
  left: readonly number[],
  right: readonly number[],
  between: readonly PhraseTerm[],
): boolean {
  const conjunct = terms[right[0]];
  return (
    conjunct.separator !== "attacher" &&
    right.every((position) => isSite(terms[position]) || isQualifier(terms[position])) &&
    between.some((term) => isSite(term) && term.segment === terms[left[0]].segment) &&
    between.every((term) => isSite(term) || isQualifier(term)) &&
    listUnmatched(terms, right).every(isQualifier)
  );
}

/** "[renal] cysts or [agenesis]", "[preauricular] tags, sinuses and [pits]": each later conjunct is one noun. */
function sharesAdjective(
  terms: readonly PhraseTerm[],
  left: readonly number[],
  right: readonly number[],
  between: readonly PhraseTerm[],
): boolean {
  const [adjective, conjunct] = [terms[left[left.length - 1]], terms[right[0]]];
  const nouns = [...between, conjunct];
  const isBareNoun = (term: PhraseTerm, index: number): boolean =>
    term.segment === adjective.segment + index && !term.followsStopWord && !term.sense.isAdjective;
  const isLast = conjunct.separator === "conjunction" || terms[right[0] + 1]?.separator === "conjunction";
  return (
    right.length === 1 &&
    adjective.sense.isAdjective &&
    adjective.sense.role !== "descriptor" &&
    isLast &&
    nouns.every(isBareNoun) &&
    nouns.slice(1).every(({ separator }) => separator !== "attacher") &&
    !isSite(conjunct) &&
    listUnmatched(terms, right).length === 0
  );
}

/** "[Ears] are low-set and rotated", "short [nose] with a broad tip". */
function hasSubject(terms: readonly PhraseTerm[], left: readonly number[], between: readonly PhraseTerm[]): boolean {
  if (!left.every((position) => isSite(terms[position])) || between.some(isSite)) return false;
  const subject = terms[left[0]];
  // "[Cardiac] defects with a cyst" has another subject.
  if (between[0]?.segment === subject.segment && between[0].sense.isNoun) return false;
  const isAttached = terms[left[left.length - 1] + 1].separator === "attacher";
  return isAttached || listUnmatched(terms, left).every((term) => term.from > subject.from || isQualifier(term));
}

/**
 * Returns the factor for terms that describe a site outside their segment, as in "EARS: low-set". Any other noun of the
 * segment may be the one that they describe.
 */
export function scorePredicate(terms: readonly PhraseTerm[], positions: readonly number[]): number {
  if (positions.every((position) => isSite(terms[position]))) return 0;
  const unmatched = listUnmatched(terms, positions);
  if (unmatched.some(isSite)) return 0;
  const hasNoun = unmatched.some(({ sense, followsStopWord }) => sense.role === "other" && !followsStopWord);
  return hasNoun && positions.length === 1 ? 0 : subjectFactor * (hasNoun ? otherNounFactor : 1);
}

/** Returns the other terms in the segment of the first position. */
function listUnmatched(terms: readonly PhraseTerm[], positions: readonly number[]): PhraseTerm[] {
  const { segment } = terms[positions[0]];
  const unmatched: PhraseTerm[] = [];
  let position = positions[0];
  while (terms[position - 1]?.segment === segment) position--;
  for (; terms[position]?.segment === segment; position++)
    if (!positions.includes(position)) unmatched.push(terms[position]);
  return unmatched;
}

function isFollowedBySite(terms: readonly PhraseTerm[], position: number): boolean {
  const next = terms[position + 1];
  return next?.segment === terms[position].segment && !next.followsStopWord && isSite(next);
}

export function isSite({ sense }: PhraseTerm): boolean {
  return sense.role === "site";
}

function isQualifier({ sense }: PhraseTerm): boolean {
  return sense.role === "qualifier";
}

function isAdjective({ sense }: PhraseTerm): boolean {
  return sense.role === "descriptor" || sense.isAdjective;
}
