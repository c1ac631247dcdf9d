import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { meshEnglish } from "../accuracy/vocabularies.ts";
import { getDataPath } from "../data.ts";
import { printTimeComparison } from "../measure.ts";
import { createAxiomineBenchmark, createPeerBenchmark, prepareVocabulary } from "./benchmarks.ts";

const corpora = { bc5cdr: "pubtator", "ncbi-disease": "pubtator", medmentions: "conll" };

/**
 * Links to English MeSH every distinct mention of the English corpora, then a quarter of MeSH's names in lower case.
 */
export async function measureLinkingSpeed(): Promise<void> {
  const { index, names } = await prepareVocabulary("mesh-en", [meshEnglish]);
  const mentions = new Set<string>();
  for (const [corpus, extension] of Object.entries(corpora)) {
    for (const split of ["train", "dev"]) {
      for (const { text, annotations } of (await readCorpus(getDataPath("corpora", corpus, `${split}.${extension}`)))
        .documents) {
        for (const { spans } of annotations) mentions.add(text.slice(...spans[0]));
      }
    }
  }
  const vocabularyNames = new Set(
    names.flatMap(([, name], position) => (position % 4 === 0 ? name.toLowerCase() : [])),
  );
  for (const [kind, distinct] of Object.entries({ mentions, "names of the vocabulary": vocabularyNames })) {
    const texts = [...distinct];
    printTimeComparison(
      `linking ${texts.length} distinct ${kind}`,
      {
        axiomine: createAxiomineBenchmark("link", texts, [index]),
        Gilda: createPeerBenchmark("gilda_ground", { texts, names }),
      },
      7,
    );
  }
}
