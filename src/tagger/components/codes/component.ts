import { Coder } from "../../../terminology/builtin/coder.ts";
import { loadTerminology } from "../../../terminology/builtin/terminology.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { Tokenizer } from "../../../text/tokens.ts";
import { compareTokenRanges, type Doc } from "../../doc.ts";
import type { PredictedMention } from "../../entity.ts";
import { isPhraseDocument } from "../../phrase-document.ts";
import { type Component, type ComponentContext, predictsEntities } from "../../pipeline.ts";
import { findLiteralCodes } from "./literal-codes.ts";
import { findPhraseDisorder } from "./phrase-disorder.ts";
import { findRespelledNames } from "./respelled-names.ts";
import { findStagedDisorders } from "./staged-disorders.ts";

/**
 * Adds the entities that a terminology recognizes without a model: literal codes, names in unusual spellings, a disorder
 * with its stage, and the disorder of a document that is one phrase. Each replaces an entity with the same span.
 */
export function createCodesComponent({ getModel, vocabulary, table, config }: ComponentContext): Component {
  const coders = new Map<LanguageCode, Coder>();
  const createCoder = (lang: LanguageCode): Coder => new Coder(loadTerminology(lang), lang, table);
  const tokenizer = new Tokenizer(table);
  const isEnabled = config.terminology !== undefined && predictsEntities(config);

  function findMentions(doc: Doc): PredictedMention[] {
    const coder = coders.getOrInsertComputed(doc.lang, createCoder);
    const vocabularies = [vocabulary, coder.terminology.vocabulary];
    const mentions = [
      ...findLiteralCodes(doc.tokens, coder.terminology),
      ...findRespelledNames(doc.tokens, vocabularies, tokenizer),
      ...findStagedDisorders(doc, coder, tokenizer),
    ];
    return mentions.length === 0 && isPhraseDocument(doc) ? findPhraseDisorder(doc, coder) : mentions;
  }

  return {
    name: "codes",
    requires: ["tokens", "bounds", "entities"],
    assigns: ["entities"],
    process(doc: Doc): void {
      if (!isEnabled) return;
      // A model that was trained on other entity types lacks these groups.
      const added = findMentions(doc)
        .filter(({ group, score }) => score >= (config.minScore ?? 0) && getModel(doc.lang).groups.includes(group))
        .map((mention) => doc.createEntity(mention, mention.score));
      if (added.length === 0) return;
      const endByStart = new Map(added.map(({ from, to }) => [from, to]));
      const retained = doc.entities.filter(({ from, to }) => endByStart.get(from) !== to);
      doc.entities = [...retained, ...added].sort(compareTokenRanges);
    },
  };
}
