import type { Random } from "../../src/ml/random.ts";

/** Tokens that often break parsers. Here, as in a mutation, each character represents one byte. */
const edgeCaseTokens = [
  ..."\"'\\()[]{}<>&;,|:#!@^=%*\t\r\n\0 ",
  ...["", "null", "true", "[]", "{}", "[null]", '{"a":1}', "0", "-1", "1.5", "1e999", "99999999999999999999"],
  ...["__proto__", "constructor", "toString", "owl:Thing", "owl:Nothing", "rdf:nil", "_:a", "&#0;", "&x;", "%E9"],
  ...["\\ud800", "\xef\xbb\xbf", "\xf0\x9f\x98\x80", "\xcc\x81", "\xe2\x80\xa8", "\xff\xff\xff\x7f", "\0\0\0\0"],
];

/**
 * Matches strings, words, lines and bracketed groups: fragments that a mutation can move while the rest stays valid.
 */
const fragmentPatterns = [
  /"[^"\n]*"/g,
  /[\w:.-]+/g,
  /.*\n/g,
  /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>/g,
  /[^\t,|\n]+/g,
];

/** Long enough for quadratic work to take seconds, and for recursion to overflow the stack. */
const repetitionLength = 100_000;

/** Returns `sample` after one to four random mutations. */
export function mutateSample(sample: Buffer, random: Random): Buffer {
  let text = sample.toString("latin1");
  for (let mutationCount = 1 + Math.floor(4 * random() ** 3); mutationCount > 0; mutationCount--)
    text = applyMutation(text, random);
  return Buffer.from(text, "latin1");
}

function applyMutation(text: string, random: Random): string {
  const pickIndex = (count: number): number => Math.floor(random() * count);
  const pickItem = <Item>(items: readonly Item[]): Item => items[pickIndex(items.length)];
  const offset = pickIndex(text.length + 1);
  const matches = text.length < repetitionLength ? [...text.matchAll(pickItem(fragmentPatterns))] : [];
  const { 0: fragment, index: start } = pickItem(matches) ?? { 0: "", index: offset };
  const replaceFragment = (replacement: string): string =>
    text.slice(0, start) + replacement + text.slice(start + fragment.length);
  const replaceBytes = (length: number, replacement: string): string =>
    text.slice(0, offset) + replacement + text.slice(offset + length);
  if (random() < 0.01) {
    const unit = pickItem([fragment, pickItem(edgeCaseTokens), text.slice(offset, offset + 1 + pickIndex(40))]) || " ";
    return pickItem([replaceFragment, (repeated: string): string => replaceBytes(0, repeated)])(
      unit.repeat(repetitionLength / unit.length),
    );
  }
  return pickItem([
    (): string => text.slice(0, offset),
    (): string => replaceBytes(1, String.fromCharCode(text.charCodeAt(offset) ^ (1 << pickIndex(8)))),
    (): string => replaceBytes(1 + pickIndex(20), ""),
    (): string => replaceBytes(0, pickItem(edgeCaseTokens)),
    (): string => replaceBytes(0, fragment),
    (): string => replaceFragment(""),
    (): string => replaceFragment(pickItem(edgeCaseTokens)),
    (): string => replaceFragment(pickItem(matches)?.[0] ?? ""),
    (): string => replaceFragment(pickItem(matches)?.[0] ?? ""),
    (bytes = pickItem(edgeCaseTokens)): string => replaceBytes(bytes.length, bytes),
  ])();
}
