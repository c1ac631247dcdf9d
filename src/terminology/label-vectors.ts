import { createUsageError } from "../core/error.ts";
import { limits } from "../core/limits.ts";
import type { ProgressCallback } from "../core/progress.ts";
import { isStoredFile, readStored } from "../io/stored.ts";
import type { Encoder, EncoderIdentity } from "../ml/encoder/encoder.ts";
import { createCenteredEncoder } from "../ml/encoder/encoder.ts";
import { createEncoderMismatchError, createTooManyConceptsToEncodeError } from "../ml/encoder/errors.ts";
import { openEncoder } from "../ml/encoder/onnx.ts";
import { TextList } from "../text/text-list.ts";
import type { LabelVectors } from "./concepts.ts";
import { vocabularyIndexFormat } from "./formats/index-file.ts";
import { type EncoderOptions, parseVocabularies } from "./options.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Label vectors from an earlier run, and the index file that contains them. */
export interface CachedVectors {
  readonly file: string;
  readonly vectors: LabelVectors;
}

type QuantizedVector = readonly [values: Int8Array, scale: number];

/** Converts to lower case, since a cased encoder treats "Fever", "FEVER" and "fever" as different words. */
export function normalizeEncoderInput(name: string): string {
  return name.normalize().toLowerCase();
}

/** Returns a vector for each concept. Only the distinct labels that `cached` lacks are encoded. */
export async function encodeLabels(
  { concepts, lexicon }: Vocabulary,
  encoder: Encoder,
  cached: readonly CachedVectors[],
  onProgress?: ProgressCallback,
): Promise<LabelVectors> {
  const conceptCount = concepts.ids.size;
  if (conceptCount > limits.maxEncodedConcepts) throw createTooManyConceptsToEncodeError(conceptCount);
  const texts = Array.from({ length: conceptCount }, (_, concept) =>
    normalizeEncoderInput(lexicon.names.get(concepts.firstNameByConcept[concept])),
  );
  const vectorByLabel = indexVectorsByLabel(cached, encoder.identity);
  const missing = [...new Set(texts)].filter((text) => !vectorByLabel.has(text));
  let doneCount = 0;
  for await (const [index, vector] of encoder.encode(missing)) {
    vectorByLabel.set(missing[index], quantizeVector(vector));
    onProgress?.({ stage: "Encoding labels", done: ++doneCount, total: missing.length });
  }

  const labels = new TextList();
  const [[{ length: dimension }]] = vectorByLabel.values();
  const [rows, scales] = [new Int8Array(conceptCount * dimension), new Float32Array(conceptCount)];
  for (const text of texts) {
    const concept = labels.add(text);
    const [values, scale] = vectorByLabel.get(text) as QuantizedVector;
    rows.set(values, concept * dimension);
    scales[concept] = scale;
  }
  return { encoder: encoder.identity, labels: labels.serialize(), rows, scales };
}

/** Returns the cosine similarity between the unit vector `vector` and the label of `concept`. */
export function computeLabelCosine({ rows, scales }: LabelVectors, concept: number, vector: Float32Array): number {
  const start = concept * vector.length;
  let sum = 0;
  let index = 0;
  // Unrolled by four, which shortens the dependency chain of the additions.
  for (; index + 3 < vector.length; index += 4) {
    const offset = start + index;
    sum +=
      rows[offset] * vector[index] +
      rows[offset + 1] * vector[index + 1] +
      (rows[offset + 2] * vector[index + 2] + rows[offset + 3] * vector[index + 3]);
  }
  for (; index < vector.length; index++) sum += rows[start + index] * vector[index];
  return sum * scales[concept];
}

function indexVectorsByLabel(
  cached: readonly CachedVectors[],
  currentEncoder: EncoderIdentity,
): Map<string, QuantizedVector> {
  const vectorByLabel = new Map<string, QuantizedVector>();
  for (const { file, vectors } of cached) {
    const { encoder, rows, scales } = vectors;
    if (encoder.digest !== currentEncoder.digest)
      throw createEncoderMismatchError(file, encoder.name, currentEncoder.name);
    const labels = new TextList(vectors.labels);
    const dimension = rows.length / scales.length;
    for (const [row, scale] of scales.entries()) {
      vectorByLabel.set(labels.get(row), [rows.subarray(row * dimension, (row + 1) * dimension), scale]);
    }
  }
  return vectorByLabel;
}

function quantizeVector(vector: Float32Array): QuantizedVector {
  const scale = Math.max(...vector.map(Math.abs)) / 127;
  return [Int8Array.from(vector, (value) => Math.round(value / scale)), scale];
}

/** Opens the encoder, and encodes the labels that have no vector in an index file among `vocabularies`. */
export async function encodeVocabulary(
  vocabulary: Vocabulary,
  encoderDirectory: string,
  { vocabularies = [], workers, onProgress }: EncoderOptions,
): Promise<{ encoder: Encoder; vectors: LabelVectors }> {
  if (vocabulary.size === 0) throw createUsageError("--encoder requires a vocabulary.", "Give a file with --vocab.");
  const encoder = await createCenteredEncoder(await openEncoder(encoderDirectory, workers));
  const cached = parseVocabularies({ vocabularies }).files.flatMap(({ path }) => readCachedVectors(path));
  return { encoder, vectors: await encodeLabels(vocabulary, encoder, cached, onProgress) };
}

export function readCachedVectors(file: string): CachedVectors[] {
  if (!isStoredFile(file)) return [];
  const { vectors } = readStored(vocabularyIndexFormat, file);
  return vectors === undefined ? [] : [{ file, vectors }];
}
