import type { AssertionData, LanguageCode } from "./language.ts";

/** The effects of a cue. docs/assertions.md explains each effect and scope. */
export const cueEffects = [
  "negated",
  "hypothetical",
  "suspected",
  "family",
  "historical",
  "none",
  "link",
  "end",
  "present",
  "patient",
] as const;

/** The position of a cue, relative to the mentions that it applies to. */
export const cueScopes = ["before", "after", "either", "prefix", "onward", "clause", "relative", "heading"] as const;

export type CueEffect = (typeof cueEffects)[number];
export type CueScope = (typeof cueScopes)[number];

export interface Cue {
  /**
   * Words, matched ignoring case and accents. `a|b` matches either word, `exclu*` any word with that prefix, and `_`
   * any word. `(a)` is optional, and `$` is the end of an item. The first word must be a literal.
   */
  readonly phrase: string;
  readonly effect: CueEffect;
  readonly scope: CueScope;
  /** Default: every language. */
  readonly lang?: LanguageCode;
}

/** Returns one cue for each phrase of `cueGroups`, in file order, with each `{name}` replaced by `macros[name]`. */
export function expandCues({ macros, cueGroups }: AssertionData): Cue[] {
  const expandMacro = (_: string, name: string): string => macros[name];
  // TypeScript widens JSON strings to `string`, so a test checks `effect` and `scope` instead.
  return cueGroups.flatMap(({ effect, scope, phrases }) =>
    phrases.map((phrase) => ({ phrase: phrase.replace(/\{(\w+)\}/g, expandMacro), effect, scope }) as Cue),
  );
}
