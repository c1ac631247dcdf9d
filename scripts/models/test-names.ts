import { encodeStored } from "../../src/io/container.ts";
import { writeAtomically } from "../../src/io/write.ts";
import type { MultilabelExample } from "../../src/ml/linear/multilabel.ts";
import { ResultFinder } from "../../src/tagger/components/measurements/finder.ts";
import { NameCandidateGenerator } from "../../src/tagger/components/measurements/name-candidates.ts";
import { NameFeatureExtractor } from "../../src/tagger/components/measurements/name-features.ts";
import { testTypes } from "../../src/tagger/components/measurements/name-recogniser.ts";
import { TargetList } from "../../src/tagger/facts/targets.ts";
import { factModelFormat, testNameModelPath } from "../../src/tagger/formats/model-file.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { getLexemes } from "../../src/text/quantities/lexemes.ts";
import { findSentenceBounds } from "../../src/text/sentences.ts";
import { Tokenizer } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { loadCorpus } from "../corpus/load.ts";
import type { CorpusDocument } from "../corpus/schema.ts";
import { fitCalibratedWeights, foldCount } from "./facts.ts";

const columnNames = ["test", ...testTypes.map(({ group, domain }) => `${group} ${domain}`)];
/** The names that `ner` misses are rare, so a high dropout rate keeps the weights from relying on words. */
const options = { epochCount: 10, learningRate: 0.15, dropout: 0.4, maxFeatureCount: 20_000, seed: 1 };

export async function buildTestNameModel(): Promise<void> {
  const corpus = loadCorpus().filter(({ split }) => split === "train");
  const folds: MultilabelExample[][] = Array.from({ length: foldCount }, () => []);
  for (const [lang, documents] of Map.groupBy(corpus, ({ lang }) => lang))
    for (const [index, examples] of extractExamples(lang, documents).entries())
      folds[index % foldCount].push(...examples);
  await writeAtomically(
    testNameModelPath,
    encodeStored(factModelFormat, fitCalibratedWeights(folds, columnNames, options)),
  );
}

/** Returns the examples of each document, as if `ner` had missed every entity. Drugs and conditions are negative examples. */
function extractExamples(lang: LanguageCode, documents: readonly CorpusDocument[]): MultilabelExample[][] {
  const tokenizer = new Tokenizer(new WordTable());
  const [finder, generator] = [new ResultFinder(lang), new NameCandidateGenerator(lang)];
  const extractor = new NameFeatureExtractor(lang);
  const noEntities = new TargetList([], () => true);
  return documents.map(({ text, entities }) => {
    const tokens = tokenizer.tokenize(text);
    // It marks the line breaks that are wraps.
    findSentenceBounds(tokens);
    const lexemes = getLexemes(tokens);
    const results = finder.findResults(lexemes, noEntities);
    const entityBySpan = new Map(entities.map((entity) => [`${entity.spans[0]}`, entity]));
    return results.flatMap((result, index) =>
      [
        ...generator.listNamesBefore(lexemes, results, index, noEntities),
        ...generator.listNamesAfter(lexemes, results, index, noEntities),
      ].map((name) => {
        const { indices, count } = extractor.extractFeatures(lexemes, name, result);
        const entity = entityBySpan.get(`${[tokens.starts[name.from], tokens.ends[name.to - 1]]}`);
        const types = testTypes.map(({ group, domain }) =>
          group === entity?.group && domain === entity.domain ? 1 : 0,
        );
        const labels: MultilabelExample["labels"] = types.includes(1) ? [1, ...types] : [0];
        return { features: indices.slice(0, count), labels };
      }),
    );
  });
}
