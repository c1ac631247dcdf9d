import type { Problem } from "../core/error.ts";
import { getPackagePath } from "../io/files.ts";
import type { EncodingOptions } from "../io/read.ts";
import { readStored } from "../io/stored.ts";
import { openMainTable } from "../io/table/open.ts";
import type { Ontology } from "../owl/model/ontology.ts";
import { Definer } from "./definer.ts";
import { loadPatterns } from "./dosdp/load.ts";
import type { DeclaredPattern } from "./dosdp/pattern.ts";
import { definerModelFormat } from "./formats/model-file.ts";
import { readTerms, requiredTermColumns, type TermTable } from "./formats/terms.ts";
import type { DefinerModel } from "./ranking/ranker.ts";

export const bundledDefinerPath = getPackagePath("models", "definer.model");

/** Options of `createDefiner`. */
export interface DefinerOptions {
  /** The path of a model file written by `trainDefiner`. Default: the bundled model. */
  readonly model?: string;
  /** Patterns that `loadPatterns` read for the same ontology. */
  readonly declaredPatterns?: readonly DeclaredPattern[];
}

export function readDefinerModel(path: string = bundledDefinerPath): DefinerModel {
  return readStored(definerModelFormat, path);
}

/**
 * Classifies an ontology and creates a definer for it. The first call of `define` builds the ontology index, and later
 * calls reuse it.
 * @param ontology - The ontology whose classes and roles the proposals use.
 * @param options - The model file, and DOSDP patterns.
 * @returns The definer.
 * @throws AxiomineError AX407 if the ontology is inconsistent, AX401 if the model uses an unknown feature, or AX1xx if
 * the model file cannot be read.
 */
export function createDefiner(ontology: Ontology, { model, declaredPatterns }: DefinerOptions = {}): Definer {
  return new Definer(ontology, readDefinerModel(model), declaredPatterns);
}

/** Options of `createDefinerFromFiles`. */
export interface PatternFileOptions extends Pick<DefinerOptions, "model">, EncodingOptions {
  /** DOSDP pattern files, or directories of them. */
  readonly patterns?: readonly string[];
}

/**
 * Like `createDefiner`, but reads the DOSDP patterns from files.
 * @param ontology - The ontology whose classes and roles the proposals use.
 * @param options - The model file, the pattern files and their encodings.
 * @returns The definer, and the warnings of `loadPatterns`.
 * @throws AxiomineError as `createDefiner` and `loadPatterns` do.
 */
export async function createDefinerFromFiles(
  ontology: Ontology,
  options: PatternFileOptions,
): Promise<{ definer: Definer; warnings: readonly Problem[] }> {
  const { patterns, warnings } =
    options.patterns === undefined
      ? { patterns: [], warnings: [] }
      : await loadPatterns(options.patterns, ontology, options);
  return { definer: createDefiner(ontology, { model: options.model, declaredPatterns: patterns }), warnings };
}

/**
 * Reads the terms to define from a table.
 * @param path - A TSV, CSV, xlsx or Parquet file with a `label` column.
 * @param options - The text encoding.
 * @returns The terms, and an AX404 warning if some columns are unused.
 * @throws AxiomineError AX1xx if the file is unreadable, empty or malformed.
 */
export async function loadTerms(path: string, options: EncodingOptions = {}): Promise<TermTable> {
  return readTerms(await openMainTable(path, requiredTermColumns, options));
}
