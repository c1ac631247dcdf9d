import { gapKind, isColumnGap } from "../../text/tokens.ts";
import { tokenFlag } from "../../text/words.ts";
import type { Doc } from "../doc.ts";

/** The word key of every number. The bundled fact models depend on this value. */
export const numberKey = 2;

/** The properties of each token that do not depend on the entities. The arrays are indexed by token. */
export interface TokenColumns {
  /** The hash of the token's stem, or `numberKey`. */
  readonly wordKeys: Int32Array;
  /** The index of the token's sentence. */
  readonly sentences: Int32Array;
  /** The first later token that follows a line break or a column gap, or else the number of tokens. */
  readonly nextBreaks: Int32Array;
}

const columnsByDoc = new WeakMap<Doc, TokenColumns>();

/** Computes the columns once for all components. */
export function getTokenColumns(doc: Doc): TokenColumns {
  return columnsByDoc.getOrInsertComputed(doc, computeTokenColumns);
}

function computeTokenColumns({ tokens, bounds }: Doc): TokenColumns {
  const { words, flags, gaps, count } = tokens;
  const { stemHashes } = tokens.table;
  // A look-ahead past the end of an array would deoptimize its function.
  const length = count + 1;
  const cells = new Int32Array(3 * length);
  const wordKeys = cells.subarray(0, length);
  const sentences = cells.subarray(length, 2 * length);
  const nextBreaks = cells.subarray(2 * length);
  const columns = { wordKeys, sentences, nextBreaks };
  for (let sentence = bounds.length - 2, nextBreak = count; sentence >= 0; sentence--) {
    for (let token = bounds[sentence + 1] - 1, first = bounds[sentence]; token >= first; token--) {
      wordKeys[token] = flags[token] & tokenFlag.number ? numberKey : stemHashes[words[token]];
      sentences[token] = sentence;
      nextBreaks[token] = nextBreak;
      if (gaps[token] >= gapKind.lineBreak || isColumnGap(tokens, token)) nextBreak = token;
    }
  }
  return columns;
}
