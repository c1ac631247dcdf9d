const greekLetters =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega".split(
    " ",
  );

const replacementByCharacter: Readonly<Record<string, string>> = {
  œ: "oe",
  æ: "ae",
  ß: "ss",
  ø: "o",
  ...Object.fromEntries([..."’‘ʼ′`"].map((character) => [character, "'"])),
  ...Object.fromEntries([..."‐‑‒–—−"].map((character) => [character, "-"])),
  ...Object.fromEntries([..."«»“”„"].map((character) => [character, '"'])),
  ...Object.fromEntries(greekLetters.map((name, index) => [String.fromCharCode(0x3b1 + index), name])),
};

const asciiPattern = /^[ -_a-~]*$/;
/** Matches outside the Latin, Greek and symbol blocks. Only such text needs `\p{M}`, which is slow to compile. */
const rareCharacterPattern = /[^\0-\u03ff\u2000-\u20cf\u2100-\u2bff]/;
const noReplacementPattern = /^[ -_a-~À-ÅÇ-ÖÙ-Ýà-åç-öù-ý]*$/;

/**
 * Converts `word` to lower case, expands ligatures and Greek letters, and normalizes quotes and dashes. Accents are
 * preserved.
 */
export function normalizeCase(word: string): string {
  if (noReplacementPattern.test(word)) return word.toLowerCase();
  return word
    .replaceAll("´", "'")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/[^ -_a-~]/g, (character) => replacementByCharacter[character] ?? character);
}

const firstAccentedCodeUnit = 0xc0;
/** The base letter of each character from `firstAccentedCodeUnit` to the end of Latin-1. */
const latin1BaseLetters = "AAAAAAÆCEEEEIIIIÐNOOOOO×ØUUUUYÞßaaaaaaæceeeeiiiiðnooooo÷øuuuuyþy";

/** Removes the accents from a result of `normalizeCase`. */
export function stripAccents(lowerCaseWord: string): string {
  if (asciiPattern.test(lowerCaseWord)) return lowerCaseWord;
  if (!noReplacementPattern.test(lowerCaseWord)) {
    const decomposed = lowerCaseWord.normalize("NFD");
    return decomposed.replace(rareCharacterPattern.test(decomposed) ? /\p{M}/gu : /[\u0300-\u036f]/g, "");
  }
  // For Latin-1, a table is several times faster than `normalize`.
  let stripped = "";
  let start = 0;
  for (let offset = 0; offset < lowerCaseWord.length; offset++) {
    const codeUnit = lowerCaseWord.charCodeAt(offset);
    if (codeUnit < firstAccentedCodeUnit) continue;
    stripped += lowerCaseWord.slice(start, offset) + latin1BaseLetters[codeUnit - firstAccentedCodeUnit];
    start = offset + 1;
  }
  return stripped + lowerCaseWord.slice(start);
}
