import { sortShortList } from "../../core/collections.ts";
import type { TokenRange } from "../../text/tokens.ts";
import type { PhraseTerm } from "./reader.ts";
import { isSite } from "./syntax.ts";

/** A name, and the terms of a sentence that match it. */
export interface Alignment {
  /** The name's index in the vocabulary. */
  readonly name: number;
  readonly concept: number;
  /** Whether the name is a common word, which is a mention only as the head of a longer name or in a list of names: "freckling". */
  readonly needsContext: boolean;
  /** Ascending indices in the sentence's terms. */
  readonly positions: readonly number[];
  /** The terms of the heading that complete the name. */
  readonly headingTerms: readonly PhraseTerm[];
  readonly score: number;
}

/** The range has the terms that the alignment shares with no other: "short" in "short and broad thumbs". */
export interface SelectedAlignment extends TokenRange {
  readonly alignment: Alignment;
}

const minNestedScore = 0.85;

/** Greedily selects the alignments that cover the most terms, then the names nested in them. Ranges never cross. */
export function selectAlignments(terms: readonly PhraseTerm[], alignments: Alignment[]): SelectedAlignment[] {
  const owners = new Array<Alignment | undefined>(terms.length);
  const outer: Alignment[] = [];
  const inner: Alignment[] = [];
  for (const alignment of sortShortList(alignments, compareAlignments)) {
    const { positions, score, needsContext } = alignment;
    const free = positions.filter((position) => owners[position] === undefined);
    if (free.length === 0 && score >= minNestedScore) inner.push(alignment);
    if (needsContext || free.length === 0) continue;
    if (free.length < positions.length && !canShare(terms, positions, free, owners)) continue;
    for (const position of free) owners[position] = alignment;
    outer.push(alignment);
  }
  for (const alignment of alignments) {
    if (!alignment.needsContext || !isListItem(terms, alignment.positions[0], owners)) continue;
    owners[alignment.positions[0]] = alignment;
    outer.push(alignment);
  }
  return assignRanges(terms, outer, inner, owners);
}

/** Returns a range for each of `outer`, and for each of `inner` that is nested in its owner. */
function assignRanges(
  terms: readonly PhraseTerm[],
  outer: readonly Alignment[],
  inner: readonly Alignment[],
  owners: (Alignment | undefined)[],
): SelectedAlignment[] {
  for (const alignment of outer) if (isContiguous(terms, alignment)) claimTerms(alignment, owners);
  const selected = outer.map((alignment) => {
    const run = findOwnRun(terms, alignment, owners, inner);
    const { from } = terms[run[0]];
    const { to } = terms[run[run.length - 1]];
    // A complete name needs no word of another conjunct: "seizures" in "cognitive decline and seizures".
    const isSplit = run.length < alignment.positions.length && alignment.headingTerms.length === 0;
    return { from, to, alignment: (isSplit ? findCompleteName(run, inner) : undefined) ?? alignment };
  });
  for (const alignment of inner) {
    const { positions } = alignment;
    const [first, last] = [positions[0], positions[positions.length - 1]];
    const range = { from: terms[first].from, to: terms[last].to };
    const owner = owners[first] as Alignment;
    const isNested = positions.length < owner.positions.length && alignment.concept !== owner.concept;
    if (alignment.needsContext && first !== owner.positions.at(-1)) continue;
    if (isContiguous(terms, alignment) && isNested && selected.every((other) => isDisjointOrInside(range, other)))
      selected.push({ from: range.from, to: range.to, alignment });
  }
  return selected;
}

/** Whether the unmatched term at `position` is a whole item of a list, next to a match: "tremor and [rigidity]". */
function isListItem(
  terms: readonly PhraseTerm[],
  position: number,
  owners: readonly (Alignment | undefined)[],
): boolean {
  const [previous, term, next] = [terms[position - 1], terms[position], terms[position + 1]];
  if (owners[position] !== undefined || previous?.segment === term.segment || next?.segment === term.segment)
    return false;
  const isMatch = (other: number): boolean => owners[other]?.needsContext === false;
  return (
    (isMatch(position - 1) && term.separator !== "attacher") || (isMatch(position + 1) && next.separator !== "attacher")
  );
}

function isContiguous(terms: readonly PhraseTerm[], { positions, headingTerms }: Alignment): boolean {
  const [first, last] = [positions[0], positions[positions.length - 1]];
  const isOneSegment = terms[first].segment === terms[last].segment;
  return isOneSegment && last - first + 1 === positions.length && headingTerms.length === 0;
}

/** Assigns its shared terms to `alignment`, unless their owner would have none left. */
function claimTerms(alignment: Alignment, owners: (Alignment | undefined)[]): void {
  const { positions } = alignment;
  for (const position of positions) {
    const owner = owners[position] as Alignment;
    if (owner.positions.some((other) => owners[other] === owner && !positions.includes(other)))
      owners[position] = alignment;
  }
}

/** Of two equal overlapping names, the later has the head of the phrase: "ear pit" in "small ear pit". */
function compareAlignments(a: Alignment, b: Alignment): number {
  return (
    b.positions.length - a.positions.length ||
    b.score - a.score ||
    b.positions[b.positions.length - 1] - a.positions[a.positions.length - 1] ||
    a.name - b.name
  );
}

/** Two descriptions may share a site or a coordinated word, but not a word that modifies the other's head. */
function canShare(
  terms: readonly PhraseTerm[],
  positions: readonly number[],
  free: readonly number[],
  owners: readonly (Alignment | undefined)[],
): boolean {
  const shared = positions.filter((position) => owners[position] !== undefined);
  if (shared.every((position) => terms[position].segment !== terms[free[0]].segment)) return true;
  const last = positions[positions.length - 1];
  const modifiesOther = owners[last] !== undefined && owners[last + 1] === owners[last];
  return !modifiesOther && shared.every((position) => isSite(terms[position]));
}

/**
 * Returns the run of the alignment's own terms, between those of other alignments, that has the most non-site terms. A
 * run that is itself a name in `inner` is the last choice, since an entity has one concept for each source.
 */
function findOwnRun(
  terms: readonly PhraseTerm[],
  alignment: Alignment,
  owners: readonly (Alignment | undefined)[],
  inner: readonly Alignment[],
): readonly number[] {
  const { positions } = alignment;
  const runs: number[][] = [];
  let run: number[] | undefined;
  for (let position = positions[0]; position <= positions[positions.length - 1]; position++) {
    const startsSegment = position === 0 || terms[position].segment !== terms[position - 1].segment;
    if (owners[position] !== alignment) {
      if (owners[position] !== undefined || startsSegment) run = undefined;
    } else if (run === undefined || (startsSegment && owners[position - 1] !== alignment)) {
      run = [position];
      runs.push(run);
    } else run.push(position);
  }
  const computeWeight = (own: readonly number[]): number => {
    // The adjective of another noun is not an entity: "cognitive" in "cognitive decline and seizures".
    const [first, next] = [terms[own[0]], terms[own[0] + 1]];
    if (
      own.length === 1 &&
      first.sense.isAdjective &&
      next?.segment === first.segment &&
      !positions.includes(own[0] + 1)
    )
      return -2;
    return findCompleteName(own, inner) === undefined ? own.filter((position) => !isSite(terms[position])).length : -1;
  };
  return runs.reduce((a, b) => (computeWeight(b) >= computeWeight(a) ? b : a));
}

/** Returns the first of `alignments` that has exactly the terms of `run`, and is a mention without context. */
function findCompleteName(run: readonly number[], alignments: readonly Alignment[]): Alignment | undefined {
  return alignments.find(
    ({ positions, headingTerms, needsContext }) =>
      !needsContext &&
      headingTerms.length === 0 &&
      positions.length === run.length &&
      positions.every((position, index) => position === run[index]),
  );
}

function isDisjointOrInside(range: TokenRange, other: TokenRange): boolean {
  const isInside = other.from <= range.from && range.to <= other.to && range.to - range.from < other.to - other.from;
  return isInside || range.to <= other.from || other.to <= range.from;
}
