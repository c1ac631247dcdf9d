import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Doc } from "../../doc.ts";
import { PairClassifier } from "../../facts/pair-classifier.ts";
import { type Component, type ComponentContext, predictsEntities } from "../../pipeline.ts";
import { ResultAttacher } from "./attacher.ts";
import { TestNameRecogniser } from "./name-recogniser.ts";

/**
 * Finds results by grammar, adds the tests next to them that `ner` missed, and ties each result to its test, procedure or
 * condition with the pair classifier.
 */
export function createMeasurementsComponent(context: ComponentContext): Component {
  const { config, testNameWeights } = context;
  const classifier = new PairClassifier("measurement", context);
  const attacherByLanguage = new Map<LanguageCode, ResultAttacher>();

  function createAttacher(lang: LanguageCode): ResultAttacher {
    const addsTests = testNameWeights !== undefined && predictsEntities(config);
    const testNames = addsTests ? new TestNameRecogniser(lang, testNameWeights, config.minScore) : undefined;
    return new ResultAttacher(lang, classifier, testNames);
  }

  return {
    name: "measurements",
    requires: ["tokens", "bounds", "entities", "domain"],
    assigns: ["entities", "measurement", "otherMeasurements"],
    process(doc: Doc): void {
      attacherByLanguage.getOrInsertComputed(doc.lang, createAttacher).attachResults(doc);
    },
  };
}
