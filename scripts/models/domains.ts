import { encodeStored } from "../../src/io/container.ts";
import { writeAtomically } from "../../src/io/write.ts";
import type { HashedWeights } from "../../src/ml/linear/hashed-weights.ts";
import { type CountedExample, fitSoftmax } from "../../src/ml/linear/softmax.ts";
import type { SparseVector } from "../../src/ml/linear/sparse-vector.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import { domainByLabel, labelsByGroup } from "../../src/tagger/components/domain/classifier.ts";
import {
  extractWordFeatures,
  MentionFeatureExtractor,
  maxSpelledTokenCount,
} from "../../src/tagger/components/domain/features.ts";
import { domainModelFormat, domainModelPath } from "../../src/tagger/formats/model-file.ts";
import { loadTerminology } from "../../src/terminology/builtin/terminology.ts";
import { countBelow } from "../../src/text/offsets.ts";
import { Tokenizer } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { loadCorpus } from "../corpus/load.ts";
import type { CorpusDocument } from "../corpus/schema.ts";

const softmaxOptions = {
  headCount: 1,
  classCount: domainByLabel.length,
  epochCount: 20,
  learningRate: 0.2,
  dropout: 0.5,
  maxFeatureCount: 30_000,
};
const seed = 1;

export async function buildDomains(): Promise<void> {
  const weights = fitDomainWeights(loadCorpus().filter(({ split }) => split === "train"));
  await writeAtomically(domainModelPath, encodeStored(domainModelFormat, weights));
}

/** One model serves both languages, which share most drug and analyte names. */
export function fitDomainWeights(documents: readonly CorpusDocument[]): HashedWeights {
  const tokenizer = new Tokenizer(new WordTable());
  const { table } = tokenizer;
  const extractor = new MentionFeatureExtractor();
  const examples: CountedExample[] = [];
  for (const { lang, text, entities } of documents) {
    const tokens = tokenizer.tokenize(text);
    const mentions = entities.map(({ spans: [[start, end]], group }) => ({
      from: countBelow(tokens.ends, start + 1, tokens.count),
      to: countBelow(tokens.starts, end, tokens.count),
      group,
    }));
    for (const [index, { from, to, group }] of mentions.entries()) {
      if (!labelsByGroup.has(group)) continue;
      const features = listHashes(extractor.extract(tokens, mentions, index, loadTerminology(lang).vocabulary));
      for (const word of tokens.words.subarray(from, Math.min(to, from + maxSpelledTokenCount))) {
        features.push(...listHashes(extractWordFeatures(table, word)));
      }
      const counts = Float32Array.from(domainByLabel, (domain) => Number(domain === entities[index].domain));
      examples.push({ features, counts });
    }
  }
  return fitSoftmax(examples, softmaxOptions, createSeededRandom(seed));
}

function listHashes({ indices, count }: SparseVector): number[] {
  return Array.from(indices.subarray(0, count));
}
