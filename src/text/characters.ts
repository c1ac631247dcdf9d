/** The tokenizer's character classes. */
export const characterClass = {
  letterOrDigit: 1,
  /** An accent, a soft hyphen or a joiner. It extends the previous character. */
  combiningMark: 2,
  space: 3,
  lineBreak: 4,
  symbol: 5,
} as const;

/** A cache that `getCharacterClass` fills. 0 means not yet classified, and a surrogate always has 0. */
export const classByCodeUnit: Uint8Array = new Uint8Array(0x10000);

/** Returns the class of the character at `offset`. The second half of a surrogate pair is a `combiningMark`. */
export function getCharacterClass(codeUnits: Uint16Array, offset: number): number {
  return classByCodeUnit[codeUnits[offset]] || computeCharacterClass(codeUnits, offset);
}

function computeCharacterClass(codeUnits: Uint16Array, offset: number): number {
  const codeUnit = codeUnits[offset];
  if (isHighSurrogate(codeUnit) && isLowSurrogate(codeUnits[offset + 1]))
    return classifyCharacter(String.fromCharCode(codeUnit, codeUnits[offset + 1]));
  if (isLowSurrogate(codeUnit) && offset > 0 && isHighSurrogate(codeUnits[offset - 1]))
    return characterClass.combiningMark;
  if (isHighSurrogate(codeUnit) || isLowSurrogate(codeUnit)) return characterClass.symbol;
  classByCodeUnit[codeUnit] = classifyCharacter(String.fromCharCode(codeUnit));
  return classByCodeUnit[codeUnit];
}

function isHighSurrogate(codeUnit: number): boolean {
  return (codeUnit & 0xfc00) === 0xd800;
}

function isLowSurrogate(codeUnit: number): boolean {
  return (codeUnit & 0xfc00) === 0xdc00;
}

function classifyCharacter(character: string): number {
  // Compiling a Unicode property pattern takes a millisecond, which plain text need not pay at start-up.
  if (/[0-9A-Za-zÀ-ÖØ-öø-ɏ]/.test(character)) return characterClass.letterOrDigit;
  if (/[!-~ʼ’]/.test(character)) return characterClass.symbol;
  if (/[\n\r\v\f\x85\u2028\u2029]/.test(character)) return characterClass.lineBreak;
  if (/[\s\u200b]/.test(character) || /\p{Cc}/u.test(character)) return characterClass.space;
  if (/[\p{M}\p{Cf}]/u.test(character)) return characterClass.combiningMark;
  return /[\p{L}\p{Nd}]/u.test(character) ? characterClass.letterOrDigit : characterClass.symbol;
}
