export interface OntologyImport {
  readonly iri: string;
  readonly line?: number;
}

/** One file of an ontology, populated by its reader. */
export interface OntologyDocument {
  /** The file's path, as used in error messages. */
  readonly name: string;
  /** False for a file that the user specified. */
  readonly isImported: boolean;
  iri?: string;
  versionIri?: string;
  readonly imports: OntologyImport[];
  /** The file's own prefixes, or an OBO file's idspaces. */
  readonly prefixes: Map<string, string>;
}

/**
 * Returns a copy of `text` that is safe to retain. A V8 slice references its source, so one name would retain an entire
 * chunk of the file.
 */
export function copyString(text: string): string {
  // `join` writes a new flat string, unless it has only one part.
  return [text.slice(0, 1), text.slice(1)].join("");
}
