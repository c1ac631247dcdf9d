import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { getCanonicalPath } from "../io/files.ts";
import type { EncodingOptions, TextFiles } from "../io/read.ts";
import type { Catalog } from "./formats/catalog.ts";
import type { OntologyDocument } from "./model/document.ts";

/** The resolved location of an import. `path` is absent if there is no local file. */
export interface ImportLocation {
  readonly path?: string;
  readonly mappedTo?: string;
}

/** Resolves imports through catalog-v001.xml, or as paths relative to the importing file. It never downloads. */
export class ImportResolver {
  private readonly catalogByPath = new Map<string, Catalog>();
  private readonly rootPaths: readonly string[];
  private readonly options: EncodingOptions;
  private readonly files: TextFiles;

  /** `rootPaths` are the files that the user specified. The catalogs next to them also apply to nested imports. */
  constructor(rootPaths: readonly string[], options: EncodingOptions, files: TextFiles) {
    this.rootPaths = rootPaths;
    this.options = options;
    this.files = files;
  }

  get catalogPaths(): Iterable<string> {
    return this.catalogByPath.keys();
  }

  async resolve(iri: string, importer: OntologyDocument): Promise<ImportLocation> {
    const files = importer.isImported ? [...this.rootPaths, importer.name] : [importer.name, ...this.rootPaths];
    for (const file of files) {
      const url = await this.lookUp(iri, join(dirname(file), "catalog-v001.xml"), new Set());
      if (url === undefined) continue;
      const path = toLocalPath(url, file);
      return path !== undefined && this.files.isFile(path) ? { path } : { mappedTo: path ?? url };
    }
    const path = toLocalPath(iri, importer.name);
    return path !== undefined && this.files.isFile(path) ? { path } : {};
  }

  /**
   * Looks `iri` up in the catalog at `path`, then in the local catalogs that it refers to. References may be cyclic.
   */
  private async lookUp(iri: string, path: string, visitedPaths: Set<string>): Promise<string | undefined> {
    if (!this.files.isFile(path) || visitedPaths.has(getCanonicalPath(path))) return undefined;
    visitedPaths.add(getCanonicalPath(path));
    const result = (await this.loadCatalog(path))(iri);
    if (typeof result === "string") return result;
    for (const nextPath of result.flatMap((url) => toLocalPath(url, path) ?? [])) {
      const url = await this.lookUp(iri, nextPath, visitedPaths);
      if (url !== undefined) return url;
    }
    return undefined;
  }

  private async loadCatalog(path: string): Promise<Catalog> {
    const { readCatalog } = await import("./formats/catalog.ts");
    const catalog =
      this.catalogByPath.get(path) ??
      (await readCatalog(this.files.openText(path, this.options), pathToFileURL(path).href));
    this.catalogByPath.set(path, catalog);
    return catalog;
  }
}

/** Returns the path of a file URL or relative reference, relative to the same directory as `basePath`. */
function toLocalPath(reference: string, basePath: string): string | undefined {
  try {
    const url = new URL(reference, pathToFileURL(basePath));
    // On Windows, a file URL with a host would access the network.
    if (url.host !== "") return undefined;
    return join(dirname(basePath), relative(resolve(dirname(basePath)), fileURLToPath(url)));
  } catch {
    // `reference` is not a URL, or not a file URL.
    return undefined;
  }
}

/** Whether `document` is the ontology that the import `iri` names. OBO ontologies have both .obo and .owl IRIs. */
export function isImportedAs(document: OntologyDocument, iri: string): boolean {
  const stripExtension = (name: string | undefined): string | undefined => name?.replace(/\.(obo|owl|json)$/, "");
  return stripExtension(document.iri) === stripExtension(iri) || document.versionIri === iri;
}
