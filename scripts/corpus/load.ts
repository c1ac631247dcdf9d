import { globSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseNotes, parsePublicBatch } from "./batches.ts";
import type { Diagnostic } from "./markup.ts";
import type { CorpusDocument } from "./schema.ts";
import { loadPublicTexts, type PublicText } from "./sources.ts";

export const corpusDirectory = resolve(import.meta.dirname, "../../corpus");

export interface CheckedCorpus {
  documents: (CorpusDocument & { path: string })[];
  /** Each is `path:line: message`. */
  errors: string[];
}

/** Returns the sorted paths of the batch files that match `pattern`. */
export function listBatches(pattern = "{notes/*.txt,public/*.jsonl}"): string[] {
  return globSync(pattern, { cwd: corpusDirectory })
    .sort()
    .map((path) => resolve(corpusDirectory, path));
}

export function formatDiagnostics(path: string, diagnostics: Diagnostic[]): string[] {
  return diagnostics.toSorted((a, b) => a.line - b.line).map(({ line, message }) => `${path}:${line}: ${message}`);
}

/** Reads and validates batch files. The public data is read only if a path ends in `.jsonl`. */
export function checkCorpus(paths: string[] = listBatches()): CheckedCorpus {
  const corpus: CheckedCorpus = { documents: [], errors: [] };
  const locationsById = new Map<string, string>();
  let texts: Map<string, PublicText> | undefined;
  for (const path of paths) {
    const content = readFileSync(path, "utf8");
    const errors: Diagnostic[] = [];
    let documents: CorpusDocument[];
    if (path.endsWith(".jsonl")) {
      texts ??= loadPublicTexts();
      documents = parsePublicBatch(content, texts, errors);
    } else documents = parseNotes(content, errors);
    for (const document of documents) {
      const { id, line } = document;
      if (locationsById.has(id)) errors.push({ line, message: `Duplicate id "${id}": see ${locationsById.get(id)}.` });
      locationsById.set(id, `${path}:${line}`);
      corpus.documents.push({ ...document, path });
    }
    corpus.errors.push(...formatDiagnostics(path, errors));
  }
  return corpus;
}

/** Returns the documents of the batch files at `paths` (default: all). Throws if any is invalid. */
export function loadCorpus(paths?: string[]): CorpusDocument[] {
  const { documents, errors } = checkCorpus(paths);
  if (errors.length > 0) throw new Error(errors.join("\n"));
  return documents;
}
