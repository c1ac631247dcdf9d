import type { LanguageCode } from "../../../text/languages/language.ts";
import { compareTokenRanges, type Doc, type DocEntity } from "../../doc.ts";
import { readBundledAssertionModel } from "../../formats/model-file.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";
import { assertionByFlags, nonEntityAssertion } from "./flags.ts";
import { AssertionPredictor, createFlagPredictor } from "./predictor.ts";

/** Assigns each entity's assertion, and removes each predicted entity that is only a heading or a negation cue. */
export function createAssertionComponent({ table, config, assertionModel }: ComponentContext): Component {
  const predictorByLanguage = new Map<LanguageCode, AssertionPredictor>();
  const createPredictor = (lang: LanguageCode): AssertionPredictor =>
    new AssertionPredictor(
      lang,
      table,
      createFlagPredictor(assertionModel ?? readBundledAssertionModel(lang)),
      config.cues,
    );
  return {
    name: "assertion",
    requires: ["tokens", "bounds", "entities"],
    assigns: ["assertion", "entities"],
    process(doc: Doc): void {
      const predictor = predictorByLanguage.getOrInsertComputed(doc.lang, createPredictor);
      if (doc.entities.some(isInputEntity)) classifyInputEntities(predictor, doc);
      else classifyPredictedEntities(predictor, doc);
    },
  };
}

function isInputEntity(entity: DocEntity): boolean {
  return entity.input !== undefined;
}

function classifyPredictedEntities(predictor: AssertionPredictor, doc: Doc): void {
  const { tokens, bounds, entities } = doc;
  const results = predictor.classifyMentions(tokens, bounds, entities);
  for (let index = 0; index < entities.length; index++) entities[index].assertion = results[index];
  if (results.includes(nonEntityAssertion))
    doc.entities = entities.filter(({ assertion }) => assertion !== nonEntityAssertion);
}

/** A discontinuous entity has the flags of all its fragments: "[liver] is not [enlarged]" is negated. */
function classifyInputEntities(predictor: AssertionPredictor, { tokens, bounds, entities }: Doc): void {
  const fragments = entities
    .flatMap((entity) =>
      (entity.input?.fragments ?? [entity]).map(({ from, to }) => ({ from, to, group: entity.group, entity })),
    )
    .sort(compareTokenRanges);
  const results = predictor.classifyMentions(tokens, bounds, fragments, { marksNonEntities: false });
  for (const [index, { entity }] of fragments.entries()) {
    const earlierFlags = assertionByFlags.indexOf(entity.assertion ?? assertionByFlags[0]);
    entity.assertion = assertionByFlags[earlierFlags | assertionByFlags.indexOf(results[index])];
  }
}
