import { normalizeCase, stripAccents } from "../../core/normalize.ts";
import { getPostingList } from "../../ml/postings.ts";
import { languageByCode, languages } from "../../text/languages/all.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { type SerializedTextList, TextList } from "../../text/text-list.ts";
import { Tokenizer } from "../../text/tokens.ts";
import { WordTable } from "../../text/words.ts";
import { Lexicon } from "../lexicon.ts";
import { compileTermRules } from "../terms/compile-rules.ts";
import { findHead, TermNormalizer } from "../terms/normalizer.ts";
import { type TermRules, termFlag } from "../terms/rules.ts";
import { Vocabulary } from "../vocabulary.ts";
import { codeSystems, getCategory, groupBySystem } from "./code-systems.ts";
import type { TerminologyRow } from "./rows.ts";
import { type CategorizedName, estimateStatistics } from "./statistics.ts";
import { buildTermIndex, type TermIndex } from "./term-index.ts";
import { getNameBit, getUsageBit, type SerializedTerminology, unitSeparator } from "./terminology.ts";

/** A shorter word of another language is too often a false friend or an acronym. */
const minForeignWordLength = 7;

interface AnalysedName extends CategorizedName {
  readonly text: string;
  /** The head comes first. Empty if the name must match exactly. */
  readonly terms: readonly number[];
}

/** One language's names, with its rules. */
interface AnalysedLanguage {
  readonly vocabulary: Vocabulary;
  readonly rules: TermRules;
  readonly names: readonly AnalysedName[];
  readonly compounds: Lexicon;
}

/** Returns the terminology of each language. In each one, a concept's index is that of its row. */
export function compileTerminologies(rows: readonly TerminologyRow[]): Map<LanguageCode, SerializedTerminology> {
  const analysed = languages.map(({ code }) => analyseLanguage(rows, code));
  return new Map(
    analysed.map((language, index) => {
      const otherNames = analysed.toSpliced(index, 1).flatMap(({ names }) => names);
      return [languages[index].code, compileTerminology(rows, language, otherNames)];
    }),
  );
}

function analyseLanguage(rows: readonly TerminologyRow[], lang: LanguageCode): AnalysedLanguage {
  const vocabulary = new Vocabulary();
  for (const { system, code, names, brands } of rows) {
    // A row with no name in this language takes its label from another.
    const label = names[lang][0] ?? [...Object.values(names).flat(), ...brands][0];
    for (const name of new Set([label, ...names[lang], ...brands]))
      vocabulary.add({ id: `${system}:${code}`, name, group: groupBySystem[system] }, codeSystems.indexOf(system));
  }
  if (vocabulary.concepts.ids.size !== rows.length) throw new Error("A code of data/terminology has several rows.");
  const rules = compileTermRules(lang, findAcronyms(rows, lang));
  const tokenizer = new Tokenizer(new WordTable());
  const normalizer = new TermNormalizer(rules, tokenizer.table);
  const names = Array.from(vocabulary.lexicon.names, (text, name): AnalysedName => {
    const tokens = tokenizer.tokenize(text);
    const terms = normalizer.normalize(tokens, 0, tokens.count);
    const concept = vocabulary.conceptByName[name];
    const { system, code } = rows[concept];
    // The terms of "colique" or "gastro" are those of an organ, and would match any disorder of that organ.
    const isVague =
      system === "ICD10" &&
      [termFlag.site, termFlag.neutral].some((flag) => terms.every(({ flags }) => flags & (flag | termFlag.course)));
    const category = getCategory(system, code);
    const head = Math.max(0, findHead(terms, -1, languageByCode[lang].definitions.isHeadFirst));
    const headFirst = isVague || terms.length === 0 ? [] : [terms[head], ...terms.toSpliced(head, 1)];
    return { text, concept, system, category, terms: headFirst.map(({ term }) => term) };
  });
  const compounds = new Lexicon();
  for (const name of languageByCode[lang].compoundDisorders) compounds.add(tokenizer.tokenize(name));
  return { vocabulary, rules, names, compounds };
}

/** Maps each acronym that is a name to the first name of its row that it abbreviates, if it is a disorder's. */
function findAcronyms(rows: readonly TerminologyRow[], lang: LanguageCode): Map<string, string | undefined> {
  const phraseByAcronym = new Map<string, string | undefined>();
  for (const { system, names } of rows) {
    const phrases = system === "ICD10" ? names[lang] : [];
    for (const acronym of names[lang].filter((name) => /^[A-Z]{2,6}$/.test(name)))
      phraseByAcronym.getOrInsert(
        acronym,
        phrases.find((name) => isAbbreviatedBy(name, acronym.toLowerCase())),
      );
  }
  return phraseByAcronym;
}

/** Whether `acronym` has the initial of each long word of `name`, and otherwise only letters of `name`, in order. */
function isAbbreviatedBy(name: string, acronym: string): boolean {
  const text = stripAccents(normalizeCase(name));
  const words = text.split(/[ ']/);
  const initials = words.filter((word) => word.length > 3).map((word) => word[0]);
  return (
    initials.length > 1 &&
    text[0] === acronym[0] &&
    !words.includes(acronym) &&
    isSubsequence(initials, acronym) &&
    isSubsequence(acronym, text)
  );
}

function isSubsequence(letters: ArrayLike<string>, text: string): boolean {
  let index = 0;
  for (const letter of text) if (letter === letters[index]) index++;
  return index === letters.length;
}

function compileTerminology(
  rows: readonly TerminologyRow[],
  { vocabulary, rules, names: ownNames, compounds }: AnalysedLanguage,
  otherNames: readonly AnalysedName[],
): SerializedTerminology {
  const getKey = ({ system, terms }: AnalysedName): string => `${system} ${[...new Set(terms)].sort()}`;
  const ownKeys = new Set(ownNames.map(getKey));
  const foreign = otherNames.filter(
    (name) => name.terms.length > 0 && name.text.length >= minForeignWordLength && !ownKeys.has(getKey(name)),
  );
  const names = [...ownNames, ...foreign];
  const index = buildTermIndex(names.map(({ terms }) => terms));
  const siteTerms = new Set(names.flatMap(({ terms }) => terms.filter((term) => rules.getFlags(term) & termFlag.site)));
  // Only a user's vocabulary is searched by similarity.
  const { fuzzy: _, ...serializedVocabulary } = vocabulary.serialize();
  return {
    vocabulary: serializedVocabulary,
    rules: rules.serialize(),
    index: index.data,
    foreignNames: serializeTexts(foreign.map(({ text }) => text)),
    conceptByForeignName: Int32Array.from(foreign, ({ concept }) => concept),
    statistics: estimateStatistics(index, names, new Set(siteTerms.values().map((term) => index.getTermId(term)))),
    usageByTermId: computeTermUsage(index, names),
    units: serializeTexts(rows.map(({ units }) => units.join(unitSeparator))),
    compounds: compounds.serialize(),
  };
}

function serializeTexts(texts: readonly string[]): SerializedTextList {
  const list = new TextList();
  for (const text of texts) list.add(text);
  return list.serialize();
}

function computeTermUsage(index: TermIndex, names: readonly AnalysedName[]): Uint8Array {
  const usageByTermId = new Uint8Array(index.termCount);
  for (const [name, { system }] of names.entries()) {
    const termIds = getPostingList(index.data.termIdsByName, name);
    for (const termId of termIds)
      usageByTermId[termId] |= getUsageBit(system) | (termIds.length === 1 ? getNameBit(system) : 0);
  }
  return usageByTermId;
}
