// Model files and indexes store these hashes, so a change here needs a new format version.

const fnvOffsetBasis = 0x811c9dc5 | 0;

/** Returns the FNV-1a hash of `text` from `start` to `end`, followed by an avalanche step. */
export function hashText(text: string, start = 0, end: number = text.length): number {
  return combineHashes(updateFnvHash(fnvOffsetBasis, text, start, end), end - start);
}

/** Returns the `hashText` of `text` with `replacement` in place of `[start, end)`, without building that string. */
export function hashSplicedText(text: string, start: number, end: number, replacement: string): number {
  const headHash = updateFnvHash(updateFnvHash(fnvOffsetBasis, text, 0, start), replacement, 0, replacement.length);
  return combineHashes(updateFnvHash(headHash, text, end, text.length), text.length - end + start + replacement.length);
}

function updateFnvHash(initialHash: number, text: string, start: number, end: number): number {
  let hash = initialHash;
  // V8 has many string representations, so `text.charCodeAt` would be a megamorphic lookup per code unit.
  for (let index = start; index < end; index++)
    hash = Math.imul(hash ^ String.prototype.charCodeAt.call(text, index), 0x01000193);
  return hash;
}

/** Returns the hash of the last `length` code units of `text`, or of all of a shorter one. */
export function hashSuffix(text: string, length: number): number {
  return hashText(text, Math.max(0, text.length - length));
}

/** Returns a well-mixed hash of an ordered pair. */
export function combineHashes(first: number, second: number): number {
  let hash = Math.imul(first, 0x9e3779b1) ^ second;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
