import { getCanonicalPath, getFileSize, isDirectory, listFilesRecursively } from "../io/files.ts";
import { isDirectoryOrZip, isZip } from "../io/magic-numbers.ts";
import { diskFiles, type EncodingOptions, type TextFiles } from "../io/read.ts";
import { type ArchiveMember, peekSource, type Source } from "../io/source.ts";
import {
  createEmptyOntologyError,
  createMissingImportError,
  createMissingRf2FilesError,
  createUnknownFormatError,
} from "./errors.ts";
import { type DetectedFormat, detectFormat, headLength, type OntologyFormat } from "./formats/detect.ts";
import { selectTableFiles } from "./formats/rf2/tables.ts";
import { ImportResolver, isImportedAs } from "./imports.ts";
import { AnnotationSorter } from "./model/annotation-sorter.ts";
import type { OntologyDocument, OntologyImport } from "./model/document.ts";
import { markImplicitlyObsolete } from "./model/obsoletion.ts";
import { Ontology } from "./model/ontology.ts";

/** Options of `loadOntology`. */
export interface LoadOptions extends EncodingOptions {
  /** Skip the imports that cannot be found, and list them in the ontology's `missingImports`. */
  readonly ignoreMissingImports?: boolean;
  /** Allow synonyms, text definitions and cross-references to be omitted, which is faster. Reasoning needs none. */
  readonly omitDescriptions?: boolean;
}

const descriptionFields = ["synonyms", "definitions", "xrefs"] as const;

/** A step that runs after all files are read, since any file may declare an entity that another uses. */
type DeferredStep = () => void;
type OntologyReader = (
  source: Source,
  ontology: Ontology,
  document: OntologyDocument,
) => Promise<DeferredStep> | Promise<void>;

/** Each reader is imported only when a file needs it. */
const readerLoaderByFormat: Record<Exclude<OntologyFormat, "rf2">, () => Promise<OntologyReader>> = {
  obo: async () => (await import("./formats/obo/read.ts")).readObo,
  ofn: async () => (await import("./formats/ofn/read.ts")).readFunctional,
  manchester: async () => (await import("./formats/manchester/read.ts")).readManchester,
  owlxml: async () => (await import("./formats/owlxml.ts")).readOwlXml,
  obographs: async () => (await import("./formats/obographs/read.ts")).readOboGraphs,
  rdfxml: async () => (await import("./formats/rdf/rdfxml.ts")).readRdfXml,
  turtle: async () => (await import("./formats/rdf/turtle.ts")).readTurtle,
};

/**
 * Reads files and their imports as one ontology. Each file's format is detected from its content.
 * @param paths - Ontology files. A directory or zip is a SNOMED CT release.
 * @param options - `encoding` is for the caller's main input, so only `encodings` applies here.
 * @returns The merged ontology.
 * @throws AxiomineError AX101 to AX109 if a file is unreadable, empty or too large, AX301 to AX305 if it is invalid,
 * AX306 if its format is unsupported, and AX307 if an import is missing.
 */
export async function loadOntology(paths: readonly string[], options: LoadOptions = {}): Promise<Ontology> {
  return loadOntologyFrom(diskFiles, paths, options);
}

/** Like `loadOntology`, with the content of each text file from `files`. */
export async function loadOntologyFrom(
  files: TextFiles,
  paths: readonly string[],
  options: LoadOptions,
): Promise<Ontology> {
  const loader = new OntologyLoader(options, files);
  for (const path of paths) await loader.read(path, false);
  await loader.readReleases();
  await loader.readImports(new ImportResolver(paths, options, files));
  return loader.finish();
}

/** Reads one file that is already open, without its imports. */
export async function parseOntology(source: Source, format: DetectedFormat): Promise<Ontology> {
  const loader = new OntologyLoader({});
  await loader.readSource(source, format, false);
  return loader.finish();
}

class OntologyLoader {
  private readonly ontology = new Ontology();
  private readonly annotationSorter = new AnnotationSorter(this.ontology);
  private readonly options: LoadOptions;
  private readonly files: TextFiles;
  private readonly visitedPaths = new Set<string>();
  private readonly deferredSteps: DeferredStep[] = [];
  /** They are read together, because an extension's rows replace those of its edition. */
  private readonly releasePaths: string[] = [];

  constructor(options: LoadOptions, files = diskFiles) {
    this.options = options;
    this.files = files;
    if (options.omitDescriptions) for (const field of descriptionFields) this.ontology.unusedFields.add(field);
  }

  async read(path: string, isImported: boolean): Promise<void> {
    const key = getCanonicalPath(path);
    if (this.visitedPaths.has(key)) return;
    this.visitedPaths.add(key);
    this.ontology.files.push(path);
    if (!isImported && isDirectoryOrZip(path)) {
      this.releasePaths.push(path);
      return;
    }
    const { head, source } = await peekSource(this.files.openText(path, this.options), headLength);
    if (head.trim() === "") throw createEmptyOntologyError(source.name);
    const format = detectFormat(head);
    if (format === "rf2" && !isImported) this.releasePaths.push(path);
    else await this.readSource(source, format, isImported);
  }

  async readSource(source: Source, format: DetectedFormat | undefined, isImported: boolean): Promise<void> {
    if (!hasReader(format)) throw createUnknownFormatError(source.name);
    const read = await readerLoaderByFormat[format]();
    const deferredStep = await read(source, this.ontology, this.ontology.addDocument(source.name, isImported));
    this.annotationSorter.sortAppended();
    if (deferredStep) this.deferredSteps.push(deferredStep);
  }

  async readReleases(): Promise<void> {
    if (this.releasePaths.length === 0) return;
    const { readRf2 } = await import("./formats/rf2/read.ts");
    const files: ArchiveMember[] = [];
    for (const path of this.releasePaths) {
      const tables = selectTableFiles(await listReleaseFiles(path, this.options, this.files));
      if (tables.length === 0) throw createMissingRf2FilesError(path);
      files.push(...tables);
      this.ontology.files.push(...tables.map(({ name }) => name));
    }
    await readRf2(files, this.ontology, this.ontology.addDocument(this.releasePaths[0]));
    this.annotationSorter.keepAppendedOrder();
  }

  async readImports(resolver: ImportResolver): Promise<void> {
    const { documents, missingImports } = this.ontology;
    const isLoaded = (iri: string): boolean => documents.some((document) => isImportedAs(document, iri));
    const unresolvedImports: (OntologyImport & { file: string; mappedTo?: string })[] = [];
    // The list grows as imports are read.
    for (const document of documents) {
      for (const { iri, line } of document.imports) {
        const { path, mappedTo } = await resolver.resolve(iri, document);
        if (path !== undefined) await this.read(path, true);
        else unresolvedImports.push({ iri, line, file: document.name, mappedTo });
      }
    }
    this.ontology.files.push(...resolver.catalogPaths);
    for (const { iri, line, file, mappedTo } of unresolvedImports) {
      if (isLoaded(iri) || missingImports.includes(iri)) continue;
      if (!this.options.ignoreMissingImports) throw createMissingImportError({ file, line }, iri, mappedTo);
      missingImports.push(iri);
    }
  }

  finish(): Ontology {
    for (const deferredStep of this.deferredSteps) {
      deferredStep();
      this.annotationSorter.sortAppended();
    }
    markImplicitlyObsolete(this.ontology);
    return this.ontology;
  }
}

function hasReader(format: DetectedFormat | undefined): format is keyof typeof readerLoaderByFormat {
  return format !== undefined && format in readerLoaderByFormat;
}

/** Lists the files in the directory or zip at `path`, or else the file itself. */
async function listReleaseFiles(path: string, options: EncodingOptions, files: TextFiles): Promise<ArchiveMember[]> {
  if (isZip(path)) return (await import("../io/zip.ts")).listZipMembers(path, options);
  return (isDirectory(path) ? listFilesRecursively(path) : [path]).map((name) => ({
    name,
    size: getFileSize(name),
    open: () => files.openText(name, options),
  }));
}
