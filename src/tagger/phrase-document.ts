import { languageByCode } from "../text/languages/all.ts";
import { getFoldedWord } from "../text/tokens.ts";
import { tokenFlag } from "../text/words.ts";
import type { Doc } from "./doc.ts";

const maxTokenCount = 20;

/**
 * Whether the whole document is one noun phrase, as in a column of diagnoses or a line of a death certificate. Every
 * word of it then describes its disorder.
 */
export function isPhraseDocument({ tokens, bounds, lang }: Doc): boolean {
  if (tokens.count > maxTokenCount || bounds.length > 2) return false;
  const { pronoun, auxiliary } = languageByCode[lang].functionWords;
  for (let token = 0; token < tokens.count; token++) {
    const word = tokens.table.lowercaseForms[tokens.words[token]];
    const isFinalPunctuation = (tokens.flags[token] & tokenFlag.terminal) !== 0 && token === tokens.count - 1;
    // A single letter is more often a type, as in "hépatite A", or an unaccented "à".
    const startsClause = word.length > 1 && (pronoun.includes(word) || auxiliary.includes(word));
    if (isFinalPunctuation || startsClause || ":;".includes(getFoldedWord(tokens, token))) return false;
  }
  return true;
}
