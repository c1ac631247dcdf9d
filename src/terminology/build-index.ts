import { createUsageError } from "../core/error.ts";
import { encodeStored } from "../io/container.ts";
import { checkOutputFile, createStoredKind } from "../io/overwrite.ts";
import { writeAtomically } from "../io/write.ts";
import { createKeywordError } from "./errors.ts";
import { vocabularyIndexFormat } from "./formats/index-file.ts";
import { encodeVocabulary } from "./label-vectors.ts";
import { loadVocabulary } from "./load.ts";
import { type EncoderOptions, listVocabularyFiles, parseVocabularies } from "./options.ts";

/** Options of `indexVocabularies`. */
export interface IndexOptions extends EncoderOptions {
  /** The path of the index file to write. */
  readonly out: string;
}

/**
 * Compiles vocabularies into one index file, which loads without parsing and gives the same results.
 * @param options - The vocabularies, the optional encoder and the output path.
 * @returns The number of names and of concepts in the index.
 * @throws {AxiomineError} A usage error if `vocabularies` is empty, AX204 if a vocabulary is invalid, AX207 if there
 * are too many names, AX272 if two vocabularies give one id different groups, AX421 for "builtin" or "none".
 */
export async function indexVocabularies(options: IndexOptions): Promise<{ names: number; concepts: number }> {
  if (!options.vocabularies?.length)
    throw createUsageError("No vocabulary was given to index.", "Give at least one vocabulary.");
  if (parseVocabularies(options).terminology !== "names")
    throw createKeywordError('An index cannot hold "builtin" or "none".', "Give them to --vocab, beside the index.");
  const inputs = listVocabularyFiles(options);
  checkOutputFile(options.out, createStoredKind(vocabularyIndexFormat, "index"), inputs);
  const vocabulary = await loadVocabulary(options);
  const { encoder } = options;
  const { vectors } = encoder === undefined ? {} : await encodeVocabulary(vocabulary, encoder, options);
  await writeAtomically(
    options.out,
    encodeStored(vocabularyIndexFormat, { ...vocabulary.serialize(), vectors }),
    inputs,
  );
  return { names: vocabulary.size, concepts: vocabulary.concepts.ids.size };
}
