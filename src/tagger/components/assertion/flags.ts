import type { CueEffect } from "../../../text/languages/cues.ts";
import type { Assertion } from "../../entity.ts";

/**
 * An assertion as bits. Every hypothetical cue but a suspicion also sets `nonfactual`, which takes precedence where
 * scopes overlap.
 */
export const assertionFlag = { negated: 1, hypothetical: 2, family: 4, historical: 8, nonfactual: 16 } as const;
/** Replaces the flags of a mention that is only a heading or a negation phrase, and so is not an entity. */
export const nonEntityFlag = 32;

/** Returns the flags that a cue with `effect` sets, or 0. */
export function getCueFlags(effect: CueEffect): number {
  switch (effect) {
    case "negated":
      return assertionFlag.negated;
    case "hypothetical":
      return assertionFlag.hypothetical | assertionFlag.nonfactual;
    case "suspected":
      return assertionFlag.hypothetical;
    case "family":
      return assertionFlag.family;
    case "historical":
      return assertionFlag.historical;
    default:
      return 0;
  }
}

/** Returns the flags whose scopes end at a cue with `effect`. */
export function getTerminatedFlags(effect: CueEffect): number {
  if (effect === "end")
    return assertionFlag.negated | assertionFlag.hypothetical | assertionFlag.family | assertionFlag.historical;
  if (effect === "present") return assertionFlag.family | assertionFlag.historical;
  return effect === "patient" ? assertionFlag.family : 0;
}

/** Entities share these objects, so a mention needs no allocation. */
export const assertionByFlags: readonly Assertion[] = Array.from({ length: 32 }, (_, flags) =>
  Object.freeze({
    negated: (flags & assertionFlag.negated) !== 0,
    hypothetical: (flags & assertionFlag.hypothetical) !== 0,
    family: (flags & assertionFlag.family) !== 0,
    historical: (flags & assertionFlag.historical) !== 0,
    ...((flags & (assertionFlag.hypothetical | assertionFlag.nonfactual | assertionFlag.negated)) ===
      assertionFlag.hypothetical && {
      suspected: true as const,
    }),
  }),
);

/** The assertion for `nonEntityFlag`. It is compared by identity. */
export const nonEntityAssertion: Assertion = Object.freeze({ ...assertionByFlags[0] });

export function getAssertion(flags: number): Assertion {
  return flags === nonEntityFlag ? nonEntityAssertion : assertionByFlags[flags];
}
