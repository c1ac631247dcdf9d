import { FingerprintInterner, fingerprintSeed, updateHighHash, updateLowHash } from "../core/fingerprints.ts";
import type { Tokens } from "./tokens.ts";

export interface PhraseFingerprint {
  low: number;
  high: number;
}

/** Two token ranges from one word table get the same fingerprint if they have the same words, spacing and `kind`. */
export function computeFingerprint(
  { words, gaps }: Tokens,
  from: number,
  to: number,
  kind: number,
  output: PhraseFingerprint,
): void {
  let low = updateLowHash(fingerprintSeed, kind);
  let high = updateHighHash(fingerprintSeed, low);
  for (let token = from; token < to; token++) {
    const hasSpaceBefore = token === from ? 0 : (gaps[token] + 3) >> 2;
    low = updateLowHash(low, (words[token] << 1) | hasSpaceBefore);
    high = updateHighHash(high, low);
  }
  output.low = low;
  output.high = high;
}

/** Assigns ids from 0 to token ranges, so that results that depend only on a mention or a sentence can be cached. */
export class PhraseTable extends FingerprintInterner {
  private readonly fingerprint: PhraseFingerprint = { low: 0, high: 0 };

  /** Returns the id of the tokens `[from, to)`. A new phrase gets the id `size`. */
  intern(tokens: Tokens, from: number, to: number, kind = 0): number {
    computeFingerprint(tokens, from, to, kind, this.fingerprint);
    return this.internFingerprint(this.fingerprint.low, this.fingerprint.high);
  }
}
