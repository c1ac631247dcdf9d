import type { ProgressCallback } from "../../core/progress.ts";
import { createTagger, type TaggerOptions } from "../create.ts";
import type { EntityAnnotation } from "../entity.ts";
import { findAnnotatedTypes, listFacts } from "../facts/annotations.ts";
import { type CorpusOptions, readCorpora } from "../formats/corpus.ts";
import { readTaggerModel } from "../formats/model-file.ts";
import { EntityScorer, type EntityScores, filterOutermost, StringScorer, type StringScores } from "./entities.ts";
import { FactScorer, type FactScores } from "./facts.ts";
import { readPredictedEntities } from "./predictions.ts";

/** Options of `evaluateTagger`. */
export interface EvaluateTaggerOptions extends Omit<TaggerOptions, "encoder" | "workers">, CorpusOptions {
  /** A file of predicted entities to score instead of a model's: JSONL as `tag` prints it, or a corpus. */
  readonly predictions?: string;
  /** The seed of the bootstrap intervals. Default: 1. */
  readonly seed?: number;
  readonly onProgress?: ProgressCallback;
}

/**
 * Tags each document of the corpora and scores the result, over the groups that its corpus annotates. For a flat
 * corpus, only the outermost entities are scored.
 * @param options - The corpora, and the tagger options or a `predictions` file.
 * @returns Exact-match scores, in `strings` the scores that ignore offsets, and in `facts` those of any annotated facts.
 * @throws {AxiomineError} AX201 if a corpus line is malformed, AX202 if a path is not a corpus, or another code if the
 * model, a vocabulary or `predictions` is invalid.
 */
export async function evaluateTagger(
  options: EvaluateTaggerOptions,
): Promise<EntityScores & { strings: StringScores; facts?: FactScores }> {
  const lang = options.lang ?? (options.model === undefined ? undefined : readTaggerModel(options.model).lang);
  const corpora = await readCorpora({ ...options, lang });
  const { predictions } = options;
  const tagger = await (predictions === undefined
    ? createTagger({ ...options, lang })
    : readPredictedEntities(predictions, corpora, options));
  const scorer = new EntityScorer();
  const stringScorer = new StringScorer();
  const factScorer = new FactScorer();
  for (const { documents, hasFlatFormat } of corpora) {
    const annotatedTypes = findAnnotatedTypes(documents);
    const annotatedGroups = new Set(documents.flatMap(({ annotations }) => annotations.map(({ group }) => group)));
    // A corpus with no annotation is a negative control for every group.
    const isScored = ({ group }: EntityAnnotation): boolean => annotatedGroups.size === 0 || annotatedGroups.has(group);
    for (const [index, document] of documents.entries()) {
      const result = tagger.tag(document);
      const entities: readonly EntityAnnotation[] = result.entities;
      const scored = entities.filter(isScored);
      const predicted = hasFlatFormat ? filterOutermost(scored) : scored;
      scorer.addDocument(
        document.annotations,
        predicted,
        entities.filter((entity) => !isScored(entity)),
      );
      stringScorer.addDocument(document, predicted);
      factScorer.addDocument(
        document.facts ?? [],
        "facts" in result ? result.facts : listFacts(result),
        annotatedTypes,
      );
      options.onProgress?.({ stage: "Tagging documents", done: index + 1, total: documents.length });
    }
  }
  const facts = factScorer.computeScores();
  return { ...scorer.computeScores(options.seed), strings: stringScorer.computeScores(), ...(facts && { facts }) };
}
