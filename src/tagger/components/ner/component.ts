import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Doc } from "../../doc.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";
import { NameFinder } from "./name-finder.ts";
import { Recogniser } from "./recogniser.ts";
import { type AnyRecogniser, createRecogniser } from "./recognisers.ts";

/** Finds nested entities, each with a group and a score. */
export function createNerComponent({ getModel, vocabulary, table, config }: ComponentContext): Component {
  const recogniserByLanguage = new Map<LanguageCode, AnyRecogniser>();
  const finderByLanguage = new Map<LanguageCode, NameFinder>();
  const createFinder = (lang: LanguageCode): NameFinder =>
    new NameFinder(getModel(lang), table, vocabulary, config.namesOnly);

  function loadRecogniser(lang: LanguageCode): AnyRecogniser {
    const model = getModel(lang);
    // Scores are rounded to two digits, and a minScore of 0.8 must keep every score that rounds to 0.8.
    const minScore = config.minScore === undefined ? model.minScore : Math.max(0, config.minScore - 0.005);
    return createRecogniser(model, table, vocabulary, minScore);
  }

  function addPredictedEntities(doc: Doc): void {
    const recogniser = recogniserByLanguage.getOrInsertComputed(doc.lang, loadRecogniser);
    if (vocabulary.size > 0 && recogniser instanceof Recogniser) doc.phraseStarts = [];
    for (const mention of recogniser.findMentions(doc, doc.phraseStarts))
      doc.entities.push(doc.createEntity(mention, Math.min(99, Math.round(100 * mention.score)) / 100));
  }

  return {
    name: "ner",
    requires: ["tokens", "bounds", "abbreviations"],
    assigns: ["entities"],
    prepare(doc: Doc): void {
      if (config.namesOnly) return;
      const recogniser = recogniserByLanguage.getOrInsertComputed(doc.lang, loadRecogniser);
      if (recogniser instanceof Recogniser) recogniser.vectors.addNewWords(doc.tokens);
    },
    process(doc: Doc): void {
      if (!config.namesOnly) addPredictedEntities(doc);
      if (vocabulary.size > 0)
        finderByLanguage.getOrInsertComputed(doc.lang, createFinder).addEntities(doc, config.minScore ?? 0);
    },
  };
}
