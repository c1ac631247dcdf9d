import type { ProgressCallback } from "../core/progress.ts";
import type { EncodingOptions } from "../io/read.ts";
import { findEncoderFiles } from "../ml/encoder/files.ts";
import { createKeywordError } from "./errors.ts";
import { listReleaseTables } from "./formats/release-tables.ts";
import type { VocabularyColumns } from "./formats/table.ts";

/** Returns every input file that the options refer to, so that no output overwrites one. */
export function listVocabularyFiles(options: EncoderOptions): string[] {
  const { abbreviations = [], encoder } = options;
  const encoderPaths = encoder === undefined ? [] : Object.values(findEncoderFiles(encoder));
  const vocabularyPaths = parseVocabularies(options).files.flatMap(({ path }) => [path, ...listReleaseTables(path)]);
  return [...vocabularyPaths, ...abbreviations, ...encoderPaths];
}

/** "links": the built-in terminology gives its own ids. "names": its names only lead to the ids of the user's files. */
export type TerminologyUse = "links" | "names";

const keywords: readonly string[] = ["builtin", "none"];

/** Separates the files of `vocabularies` from its keywords. Throws AX421 if a keyword is misused. */
export function parseVocabularies({ vocabularies = ["builtin"] }: VocabularyOptions): {
  files: VocabularyFile[];
  terminology: TerminologyUse | undefined;
} {
  const entries = vocabularies.map((file) => (typeof file === "string" ? { path: file } : file));
  for (const { path, ...settings } of entries) {
    if (keywords.includes(path) && Object.values(settings).some(Boolean))
      throw createKeywordError(
        `The vocabulary "${path}" takes no group, prefix or column.`,
        `For a file, write ./${path}.`,
      );
  }
  const [hasBuiltin, hasNone] = keywords.map((keyword) => entries.some(({ path }) => path === keyword));
  if (hasBuiltin && hasNone)
    throw createKeywordError('The vocabularies "builtin" and "none" contradict each other.', "Give one of them.");
  const files = entries.filter(({ path }) => !keywords.includes(path));
  if (hasBuiltin) return { files, terminology: "links" };
  return { files, terminology: hasNone || files.length === 0 ? undefined : "names" };
}

export interface EncoderOptions extends VocabularyOptions {
  /** The directory of an ONNX sentence encoder, used to link by embedding similarity when string matching fails. */
  readonly encoder?: string;
  /** The encoder's thread count. Default: one per core. */
  readonly workers?: number;
  readonly onProgress?: ProgressCallback;
}

/** A vocabulary file, with the settings that apply to its names. */
export interface VocabularyFile extends VocabularyColumns {
  readonly path: string;
  /** The default group, for names that have none. */
  readonly group?: string;
  /** Prepended to each id, with a colon. */
  readonly prefix?: string;
}

export interface VocabularyOptions extends EncodingOptions {
  /**
   * Tables, ontologies, terminologies, files from `indexVocabularies`, "builtin" for the built-in terminology, or "none"
   * to switch that off. Default: "builtin".
   */
  readonly vocabularies?: readonly (string | VocabularyFile)[];
  /** Tables of short and long forms. */
  readonly abbreviations?: readonly string[];
}
