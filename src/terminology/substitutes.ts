import { combineHashes } from "../core/hash.ts";
import { HashIndex } from "../core/hash-index.ts";
import { buildPostings, type Postings } from "../ml/postings.ts";
import { languages } from "../text/languages/all.ts";
import { stemWord } from "../text/normal-form.ts";
import type { NameStems } from "./name-stems.ts";
import type { SimilarStem } from "./spellings.ts";

/** Pairs of interchangeable stems, such as "renal" and "kidney". */
export interface Substitutes {
  /** For each stem, the indices of its substitutes in `stems` and `similarities`. */
  readonly byStem: Postings;
  readonly stems: Int32Array;
  readonly similarities: Float32Array;
}

/**
 * Appends the substitutes of `stem` to `results`. Each one's similarity to `stem` is multiplied by `similarity`, that
 * of `stem` to the query word.
 */
export function addSubstitutes(
  { byStem, stems, similarities }: Substitutes,
  { stem, similarity }: SimilarStem,
  results: SimilarStem[],
): void {
  for (let index = byStem.starts[stem]; index < byStem.starts[stem + 1]; index++) {
    results.push({ stem: stems[byStem.items[index]], similarity: similarity * similarities[byStem.items[index]] });
  }
}

/** The minimum number of concepts whose names contain a pair. */
const minConceptCount = 3;
/** The minimum smoothed fraction of the rarer stem's concepts that contain the pair. */
const minPairFraction = 0.04;

/**
 * Extracts pairs of interchangeable stems from a vocabulary. A pair is counted when two names of one concept differ
 * only by it, as "renal failure" and "kidney failure" do.
 */
export function extractSubstitutes(names: NameStems, texts: readonly string[], conceptByName: Int32Array): Substitutes {
  const countByPair = new Map<number, number>();
  const conceptCounts = new Int32Array(texts.length);
  /** Maps a context hash to the first stem seen in that context, plus 1. */
  const firstStemByContext = new HashIndex();
  const seen = new HashIndex();
  const markIfUnseen = (concept: number, key: number): boolean => {
    if (seen.get(combineHashes(concept, key)) !== 0) return false;
    seen.set(combineHashes(concept, key), 1);
    return true;
  };
  forEachStemContext(names, conceptByName, (concept, contextHash, stem) => {
    if (markIfUnseen(concept, stem)) conceptCounts[stem]++;
    const firstStem = firstStemByContext.get(contextHash) - 1;
    if (firstStem < 0) firstStemByContext.set(contextHash, stem + 1);
    if (firstStem < 0 || firstStem === stem) return;
    const [low, high] = [Math.min(stem, firstStem), Math.max(stem, firstStem)];
    const pair = low * texts.length + high;
    if (markIfUnseen(concept, combineHashes(low, high))) countByPair.set(pair, (countByPair.get(pair) ?? 0) + 1);
  });

  /** Each pair occupies an even index and the next. */
  const stems: number[] = [];
  const similarities: number[] = [];
  for (const [pair, count] of countByPair) {
    const [a, b] = [Math.floor(pair / texts.length), pair % texts.length];
    const pairFraction = count / (Math.min(conceptCounts[a], conceptCounts[b]) + 3);
    if (
      count < minConceptCount ||
      pairFraction < minPairFraction ||
      isDiscriminator(texts[a]) ||
      isDiscriminator(texts[b])
    )
      continue;
    const similarity = Math.min(0.95, 0.6 + 0.6 * Math.sqrt(pairFraction));
    stems.push(a, b);
    similarities.push(similarity, similarity);
  }
  const byStem = buildPostings(texts.length, (add) => {
    for (const [index, stem] of stems.entries()) add(stem, index ^ 1);
  });
  return { byStem, stems: Int32Array.from(stems), similarities: Float32Array.from(similarities) };
}

/**
 * Calls `visit` for each stem of each name of 2 to 4 stems. `contextHash` is the hash of the concept and of the name's other
 * stems.
 */
function forEachStemContext(
  { starts, stems, nameCount }: NameStems,
  conceptByName: Int32Array,
  visit: (concept: number, contextHash: number, stem: number) => void,
): void {
  for (let name = 0; name < nameCount; name++) {
    const start = starts[name];
    const end = starts[name + 1];
    if (end - start < 2 || end - start > 4) continue;
    let bagHash = 0;
    for (let index = start; index < end; index++) bagHash = (bagHash + combineHashes(1, stems[index])) | 0;
    for (let index = start; index < end; index++)
      visit(
        conceptByName[name],
        combineHashes(conceptByName[name], (bagHash - combineHashes(1, stems[index])) | 0),
        stems[index],
      );
  }
}

/** Built on first use, since only fuzzy search needs it. */
let discriminatorStems: ReadonlySet<string> | undefined;

/**
 * Whether `stem` is a number, a letter or a negation, as in "type 2" and "hepatitis B". Such a stem is never
 * substituted or omitted.
 */
export function isDiscriminator(stem: string): boolean {
  discriminatorStems ??= new Set(languages.flatMap(({ decisiveWords }) => decisiveWords.map(stemWord)));
  return stem.length === 1 || /\d/.test(stem) || discriminatorStems.has(stem);
}
