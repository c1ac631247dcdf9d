import { combineHashes, hashText } from "../../../core/hash.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { countBelow } from "../../../text/offsets.ts";
import { getLexemes } from "../../../text/quantities/lexemes.ts";
import { gapKind } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import { PairClassifier } from "../../facts/pair-classifier.ts";
import { TargetList } from "../../facts/targets.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";
import { combineParts } from "./combine.ts";
import type { Part } from "./parts.ts";
import { type DosagePhrase, PhraseFinder, phraseKind } from "./phrases.ts";

/** In tokens, from a drug to a later phrase and from a phrase to a later drug. */
const [maxForwardDistance, maxBackwardDistance] = [40, 8];
/** A route or a duration may follow a list of this many drugs. */
const maxListLength = 4;
const maxQualifierDistance = 3;
const minProbability = 0.5;

/** Finds dosage phrases by grammar, ties each to a drug with the pair classifier, and combines each drug's phrases. */
export function createDosageComponent(context: ComponentContext): Component {
  const finderByLanguage = new Map<LanguageCode, PhraseFinder>();
  const classifier = new PairClassifier("dosage", context);
  return {
    name: "dosage",
    requires: ["tokens", "bounds", "entities", "domain"],
    assigns: ["dosage"],
    process(doc: Doc): void {
      const drugs = new TargetList(doc.entities, ({ domain }) => domain === "drug");
      if (drugs.entities.length === 0) return;
      const finder = finderByLanguage.getOrInsertComputed(doc.lang, (lang) => new PhraseFinder(lang));
      const phrases = findPhrasesNearDrugs(doc, drugs, finder);
      if (phrases.length === 0) return;
      classifier.load(doc, phrases);
      const phrasesByDrug = groupPhrasesByDrug(doc, phrases, drugs, finder, classifier);
      for (const [drug, drugPhrases] of phrasesByDrug) assignDosage(doc, drug, drugPhrases, finder);
      for (const drug of phrasesByDrug.keys()) {
        const alias = drug.dosage && drugs.findAlias(doc.tokens, drug);
        if (alias !== undefined) alias.dosage ??= drug.dosage;
      }
    },
  };
}

/** Searches each sentence that has a drug, and the next one if it may be the rest of a prescription. */
function findPhrasesNearDrugs({ tokens, bounds }: Doc, drugs: TargetList, finder: PhraseFinder): DosagePhrase[] {
  const lexemes = getLexemes(tokens);
  const phrases: DosagePhrase[] = [];
  const range = { from: 0, to: 0 };
  for (const drug of drugs.entities) {
    const sentence = countBelow(bounds, drug.from + 1) - 1;
    if (bounds[sentence] > range.to) {
      finder.findPhrases(lexemes, range, drugs, phrases);
      range.from = bounds[sentence];
    }
    const end = bounds[sentence + 1];
    const isContinued =
      end < tokens.count && (tokens.gaps[end] === gapKind.lineBreak || end - drug.to <= maxBackwardDistance);
    range.to = Math.max(range.to, isContinued ? bounds[sentence + 2] : end);
  }
  finder.findPhrases(lexemes, range, drugs, phrases);
  return phrases;
}

function groupPhrasesByDrug(
  doc: Doc,
  phrases: readonly DosagePhrase[],
  drugs: TargetList,
  finder: PhraseFinder,
  classifier: PairClassifier,
): Map<DocEntity, DosagePhrase[]> {
  const phrasesByDrug = new Map<DocEntity, DosagePhrase[]>();
  for (const phrase of phrases) {
    const next = drugs.findNext(phrase.from);
    const complement =
      phrase.kind === phraseKind.dose ? finder.findComplement(getLexemes(doc.tokens), phrase) : undefined;
    // "20 mg of furosemide" needs no classifier.
    const isOfNext = complement !== undefined && drugs.entities[next]?.from === complement;
    const selected = isOfNext ? [drugs.entities[next]] : selectDrugs(doc, phrase, drugs, classifier);
    const previous = next > 0 ? phrasesByDrug.get(drugs.entities[next - 1])?.at(-1) : undefined;
    if (selected.length === 0 && previous && completesStrength(doc, previous, phrase))
      selected.push(drugs.entities[next - 1]);
    for (const drug of selected) phrasesByDrug.getOrInsert(drug, []).push(phrase);
  }
  return phrasesByDrug;
}

/** A strength without the count that follows it on its line would be a wrong dose. */
function completesStrength({ tokens }: Doc, previous: DosagePhrase, phrase: DosagePhrase): boolean {
  if (previous.kind !== phraseKind.dose || phrase.parts[0].type !== "count") return false;
  if (phrase.from - previous.to > maxBackwardDistance) return false;
  for (let token = previous.to; token <= phrase.from; token++)
    if (tokens.gaps[token] >= gapKind.lineBreak || tokens.flags[token] & tokenFlag.terminal) return false;
  return true;
}

/** A dose belongs to one drug at most. */
function selectDrugs(doc: Doc, phrase: DosagePhrase, drugs: TargetList, classifier: PairClassifier): DocEntity[] {
  if (phrase.kind === phraseKind.qualifier) return selectAdjacentDrug(doc, phrase, drugs);
  const next = drugs.findNext(phrase.from);
  const isShared = phrase.kind !== phraseKind.dose;
  const selected: DocEntity[] = [];
  let bestProbability = minProbability;
  for (const drug of drugs.entities.slice(
    Math.max(0, next - (isShared ? maxListLength : 2)),
    next + (isShared ? 2 : 1),
  )) {
    if (phrase.from - drug.to > maxForwardDistance || drug.from - phrase.to > maxBackwardDistance) continue;
    const [probability] = classifier.predict(doc, drug, phrase, listFeatures(phrase, drug.from < phrase.from));
    if (probability < bestProbability) continue;
    selected[isShared ? selected.length : 0] = drug;
    if (!isShared) bestProbability = probability;
  }
  return selected;
}

/** The corpus does not label "high-dose" or "4 cycles of", so they go to a drug that no comma or full stop separates from them. */
function selectAdjacentDrug({ tokens }: Doc, phrase: DosagePhrase, drugs: TargetList): DocEntity[] {
  const next = drugs.findNext(phrase.from);
  const isAdjacent = (from: number, to: number): boolean =>
    to - from <= maxQualifierDistance &&
    !tokens.flags.subarray(from, to).some((flags) => flags & (tokenFlag.comma | tokenFlag.terminal));
  if (next < drugs.entities.length && isAdjacent(phrase.to, drugs.entities[next].from)) return [drugs.entities[next]];
  return next > 0 && isAdjacent(drugs.entities[next - 1].to, phrase.from) ? [drugs.entities[next - 1]] : [];
}

function listFeatures({ parts }: DosagePhrase, isAfterDrug: boolean): number[] {
  const features: number[] = [];
  let shape = Number(isAfterDrug);
  for (const part of parts) {
    const hash = hashText(part.type === "field" ? (Object.keys(part.fields)[0] ?? "") : part.type);
    shape = combineHashes(shape, hash);
    features.push(combineHashes(2 + Number(isAfterDrug), hash));
  }
  features.push(shape);
  return features;
}

function convertToFlow(part: Part): Part {
  return part.type === "amount" && part.unit === "L" ? { ...part, type: "rate", unit: "L/min" } : part;
}

/** The span is that of the first phrase with a dose, or else of the first phrase. */
function assignDosage(doc: Doc, drug: DocEntity, phrases: readonly DosagePhrase[], finder: PhraseFinder): void {
  const parts = phrases.flatMap((phrase) => phrase.parts);
  const fields = combineParts(finder.isGas(getLexemes(doc.tokens), drug) ? parts.map(convertToFlow) : parts);
  if (Object.keys(fields).length === 0) return;
  const main = phrases.find(({ kind }) => kind === phraseKind.dose) ?? phrases[0];
  // In "IV insulin replaced by glargine 16 U SC", the route next to the dose is the right one.
  const route = main.parts.find((part) => part.type === "field" && part.fields.route);
  if (route?.type === "field") fields.route = route.fields.route;
  drug.dosage = {
    ...fields,
    span: doc.getSourceSpan(main),
  };
}
