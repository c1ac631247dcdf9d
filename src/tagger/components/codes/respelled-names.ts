import { respellSymbols } from "../../../terminology/respeller.ts";
import { findDottedAcronymEnd } from "../../../terminology/terms/normalizer.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import { getText, type Tokenizer, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { PredictedMention } from "../../entity.ts";

/** Two dotted letters are more often initials, or a schedule such as "P.O". */
const minDottedTokenCount = 5;
/** The most tokens of a name that starts with ß. */
const maxNameLength = 5;
const respelledNameScore = 0.9;

/** Finds the names that are written as a dotted acronym, such as "B.P.C.O", or with ß for β. */
export function findRespelledNames(
  tokens: Tokens,
  vocabularies: readonly Vocabulary[],
  tokenizer: Tokenizer,
): PredictedMention[] {
  const mentions: PredictedMention[] = [];
  const addName = (from: number, to: number): boolean => {
    const respelled = tokenizer.tokenize(respellSymbols(getText(tokens, from, to)));
    for (const vocabulary of vocabularies) {
      const [match] = vocabulary.lexicon.lookUp(respelled, 0, respelled.count);
      if (match === undefined || match.matchType === "stem" || match.matchType === "word order") continue;
      mentions.push({ from, to, group: vocabulary.getEntry(match.name).group, score: respelledNameScore });
      return true;
    }
    return false;
  };
  for (let from = findSingleLetter(tokens, 0); from < tokens.count; from = findSingleLetter(tokens, from + 1)) {
    if (tokens.text[tokens.starts[from]] === "ß") {
      let to = Math.min(tokens.count, from + maxNameLength);
      while (to > from + 1 && !addName(from, to)) to--;
      continue;
    }
    const to = findDottedAcronymEnd(tokens, from, tokens.count);
    if (to - from >= minDottedTokenCount) addName(from, to);
    from = to - 1;
  }
  return mentions;
}

/** Returns the first token from `start` on that is one letter, or `count`. */
function findSingleLetter({ starts, ends, flags, count }: Tokens, start: number): number {
  let token = start;
  while (
    token < count &&
    (ends[token] - starts[token] > 1 || flags[token] & (tokenFlag.punctuation | tokenFlag.number))
  )
    token++;
  return token;
}
