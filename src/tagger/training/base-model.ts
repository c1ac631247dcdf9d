import { umlsGroups } from "../../terminology/groups.ts";
import { languageByCode } from "../../text/languages/all.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { entityPosition, getClosedClassKey } from "../components/ner/profiles.ts";
import {
  contentWord,
  createPartOfSpeechLookup,
  groupClassCount,
  WordPriorPredictor,
  type WordPriors,
} from "../components/ner/word-priors.ts";
import type { BaseTaggerModel } from "../model.ts";
import type { GoldDocument } from "./gold.ts";

/** A function word is allowed at a position in an entity only if this fraction of its occurrences are there. */
const minPositionFraction = 0.005;
/** Or at least this often: numbers are so frequent that those ending a name, as in "COVID-19", are a tiny fraction. */
const minPositionCount = 12;

export function fitBaseModel(
  documents: readonly GoldDocument[],
  groups: readonly string[],
  lang: LanguageCode,
  wordPriors: WordPriors,
  base?: BaseTaggerModel,
): BaseTaggerModel {
  const similarGroups = groups.map(
    (group, index) =>
      base?.umlsGroups[index] ??
      ((umlsGroups as readonly string[]).includes(group)
        ? group
        : findSimilarUmlsGroup(documents, index + 1, wordPriors)),
  );
  return {
    lang,
    groups,
    umlsGroups: similarGroups,
    wordPriors,
    positions: computeAllowedPositions(documents, lang, base?.positions),
  };
}

/** Returns the UMLS group that is most probable for the last words of the entities with `label`. */
function findSimilarUmlsGroup(documents: readonly GoldDocument[], label: number, wordPriors: WordPriors): string {
  const totals = new Float32Array(groupClassCount);
  const predictor = new WordPriorPredictor(wordPriors);
  const seenWords = new Set<number>();
  for (const { spans, segmented } of documents) {
    for (const span of spans) {
      const word = segmented.tokens.words[span.to - 1];
      if (span.label !== label || seenWords.has(word)) continue;
      seenWords.add(word);
      predictor.predict(segmented.tokens.table, word);
      for (let groupClass = 1; groupClass < groupClassCount; groupClass++)
        totals[groupClass] += predictor.groupProbabilities[groupClass];
    }
  }
  return umlsGroups[Math.max(0, totals.indexOf(Math.max(...totals)) - 1)];
}

function computeAllowedPositions(
  documents: readonly GoldDocument[],
  lang: LanguageCode,
  inheritedPositions: BaseTaggerModel["positions"] = {},
): Record<number, number> {
  const getPartOfSpeech = createPartOfSpeechLookup(languageByCode[lang]);
  const countsByKey = new Map<number, Record<"all" | "first" | "inner" | "last", number>>();
  for (const { spans, segmented } of documents) {
    const { table, count } = segmented.tokens;
    const countPosition = (token: number, position: "all" | "first" | "inner" | "last"): void => {
      if (getPartOfSpeech(table, segmented.tokens.words[token]) === contentWord) return;
      const key = getClosedClassKey(table, segmented.tokens.words[token]);
      const row = countsByKey.get(key) ?? { all: 0, first: 0, inner: 0, last: 0 };
      countsByKey.set(key, row);
      row[position]++;
    };
    for (let token = 0; token < count; token++) countPosition(token, "all");
    for (const { from, to } of spans) {
      countPosition(from, "first");
      countPosition(to - 1, "last");
      for (let token = from + 1; token < to - 1; token++) countPosition(token, "inner");
    }
  }
  const positions: Record<number, number> = { ...inheritedPositions };
  for (const [key, row] of countsByKey) {
    for (const position of ["first", "inner", "last"] as const) {
      if (row[position] >= Math.min(minPositionCount, minPositionFraction * row.all))
        positions[key] = (positions[key] ?? 0) | entityPosition[position];
    }
  }
  return positions;
}
