import type { AnnotatedDocument } from "../../src/tagger/entity.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { findSentenceBounds } from "../../src/text/sentences.ts";
import { getText, tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { createCliCommand, measureSeconds, printTimeComparison, runCommand } from "../measure.ts";
import { createPeerBenchmark } from "./benchmarks.ts";

/**
 * axiomine is timed as an end-to-end process. CRFsuite gets tokenized, labelled sentences. Neither has a vocabulary.
 */
export async function measureTrainingSpeed(): Promise<void> {
  const corpus = getDataPath("corpora", "bc5cdr", "train.pubtator");
  const table = new WordTable();
  const sentences = (await readCorpus(corpus)).documents.flatMap((document) => toBioSentences(document, table));
  const command = createCliCommand(
    "train",
    "tagger",
    "--lang",
    "en",
    "--corpus",
    corpus,
    "--out",
    getCachePath("timed.model"),
  );
  printTimeComparison("training on BC5CDR", {
    axiomine: () => measureSeconds(() => runCommand(command)),
    CRFsuite: createPeerBenchmark("crfsuite_train", { sentences, out: getCachePath("timed.crfsuite") }),
  });
}

function toBioSentences({ text, annotations }: AnnotatedDocument, table: WordTable): string[][][] {
  const tokens = tokenize(text, table);
  const words = Array.from({ length: tokens.count }, (_, token) => getText(tokens, token, token + 1));
  const labels = words.map((_, token) => {
    const offset = tokens.starts[token];
    const entity = annotations.find(({ spans: [[start, end]] }) => start <= offset && offset < end);
    return entity === undefined ? "O" : `${entity.spans[0][0] === offset ? "B" : "I"}-${entity.group}`;
  });
  const bounds = findSentenceBounds(tokens);
  return bounds.slice(1).map((end, index) => [words.slice(bounds[index], end), labels.slice(bounds[index], end)]);
}
