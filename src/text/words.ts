import { ensureCapacity } from "../core/collections.ts";
import { FingerprintInterner } from "../core/fingerprints.ts";
import { hashText } from "../core/hash.ts";
import { normalizeCase, stripAccents } from "../core/normalize.ts";
import { languages } from "./languages/all.ts";
import { singularize, stemSingular } from "./normal-form.ts";

/** Bits of `WordTable.flags`. */
export const tokenFlag = {
  punctuation: 1,
  number: 2,
  capitalised: 4,
  hasLowerCase: 8,
  /** Short, with two capitals or more. */
  acronym: 16,
  /** An article or "of". It is ignored when names are compared. */
  connector: 32,
  apostrophe: 64,
  /** A hyphen, apostrophe, comma or slash. It may separate the words of a name without changing the name. */
  nameSeparator: 128,
  comma: 256,
  fullStop: 512,
  /** May end a sentence. */
  terminal: 1024,
  bullet: 2048,
  openingBracket: 4096,
  plus: 8192,
  /** A d, l or s. Next to an apostrophe, it is not a separate word. */
  clitic: 16384,
  hyphenOrApostrophe: 32768,
} as const;

const flagsByPunctuation: ReadonlyMap<string, number> = new Map([
  ...[..."*•·▪●◦■>"].map((symbol) => [symbol, tokenFlag.bullet] as const),
  ...["?", "!", "..."].map((symbol) => [symbol, tokenFlag.terminal] as const),
  [".", tokenFlag.terminal | tokenFlag.fullStop],
  ["'", tokenFlag.nameSeparator | tokenFlag.hyphenOrApostrophe | tokenFlag.apostrophe],
  ["-", tokenFlag.nameSeparator | tokenFlag.hyphenOrApostrophe | tokenFlag.bullet],
  [",", tokenFlag.nameSeparator | tokenFlag.comma],
  ["/", tokenFlag.nameSeparator],
  ["(", tokenFlag.openingBracket],
  ["+", tokenFlag.plus],
]);

export const maxWordTableSize = 100_000;
/** Notes may contain encoded files, each of which is one long word. */
const maxCodeUnitCount = 20 * maxWordTableSize;

const maxAcronymLength = 4;
/** A longer word is a sequence or an encoded file, so only this many characters are normalized. */
const maxWordLength = 100;
/** A fast path: most words match, and need only their first letter lowercased. */
const plainWordPattern = new RegExp(
  `^[A-Za-zÀÂÉÈÊÎÔàâçéèêîô][a-zàâçéèêëîïôùû]{${maxAcronymLength},${maxWordLength - 1}}$`,
);
const connectors = new Set(languages.flatMap((language) => language.connectors));

/** Interns each surface form, with its normal forms and flags. The fields are indexed by word id. */
export class WordTable {
  readonly surfaces: string[] = [];
  readonly lowercaseForms: string[] = [];
  readonly foldedForms: string[] = [];
  readonly singularForms: string[] = [];
  readonly stemForms: string[] = [];
  foldedHashes: Int32Array = new Int32Array(256);
  singularHashes: Int32Array = new Int32Array(256);
  stemHashes: Int32Array = new Int32Array(256);
  flags: Uint16Array = new Uint16Array(256);

  private readonly interner = new FingerprintInterner();
  private codeUnitCount = 0;

  get size(): number {
    return this.surfaces.length;
  }

  /** A full table is replaced by a new one, as is every cache that is indexed by word id. This bounds memory. */
  get isFull(): boolean {
    return this.size > maxWordTableSize || this.codeUnitCount > maxCodeUnitCount;
  }

  /**
   * Returns the id of the word with this fingerprint. If it equals `size`, the word is new and the caller must `add`
   * it.
   */
  internFingerprint(low: number, high: number): number {
    return this.interner.internFingerprint(low, high);
  }

  /** As `FingerprintInterner.prefetch`. */
  prefetchFingerprints(highs: Int32Array, count: number): void {
    this.interner.prefetch(highs, count);
  }

  /** `surface` must not be a slice, which would retain the whole source string. */
  add(surface: string, isWord: boolean): void {
    const id = this.size;
    this.codeUnitCount += surface.length;
    const isPlain = plainWordPattern.test(surface);
    const lowercaseForm = isPlain ? surface.toLowerCase() : normalizeCase(surface.slice(0, maxWordLength));
    const foldedForm = stripAccents(lowercaseForm);
    const singularForm = singularize(foldedForm);
    const stemForm = stemSingular(singularForm);
    this.surfaces.push(surface);
    this.lowercaseForms.push(lowercaseForm);
    this.foldedForms.push(foldedForm);
    this.singularForms.push(singularForm);
    this.stemForms.push(stemForm);
    if (id === this.singularHashes.length) {
      this.foldedHashes = ensureCapacity(this.foldedHashes, id + 1);
      this.singularHashes = ensureCapacity(this.singularHashes, id + 1);
      this.stemHashes = ensureCapacity(this.stemHashes, id + 1);
      this.flags = ensureCapacity(this.flags, id + 1);
    }
    this.foldedHashes[id] = hashText(foldedForm);
    this.singularHashes[id] = singularForm === foldedForm ? this.foldedHashes[id] : hashText(singularForm);
    this.stemHashes[id] = hashText(stemForm);
    if (isPlain) this.flags[id] = tokenFlag.hasLowerCase | (surface === lowercaseForm ? 0 : tokenFlag.capitalised);
    else this.flags[id] = computeFlags(surface, lowercaseForm, foldedForm, isWord);
  }
}

function computeFlags(surface: string, lowercaseForm: string, foldedForm: string, isWord: boolean): number {
  const punctuationFlags = flagsByPunctuation.get(foldedForm);
  if (punctuationFlags !== undefined || !isWord) return tokenFlag.punctuation | (punctuationFlags ?? 0);
  if (/^\d+$/.test(foldedForm)) return tokenFlag.number;
  const lowerCase = surface.toLowerCase();
  const hasInnerCapital = surface.slice(1) !== lowerCase.slice(1);
  return (
    (surface[0] === lowerCase[0] ? 0 : tokenFlag.capitalised) |
    (surface === surface.toUpperCase() ? 0 : tokenFlag.hasLowerCase) |
    (hasInnerCapital && foldedForm.length <= maxAcronymLength ? tokenFlag.acronym : 0) |
    (connectors.has(lowercaseForm) ? tokenFlag.connector : 0) |
    (foldedForm === "d" || foldedForm === "l" || foldedForm === "s" ? tokenFlag.clitic : 0)
  );
}
