import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { listFilesRecursively } from "../../src/io/files.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { generateSnomedShapedOntology } from "./snomed-shaped.ts";

/**
 * Decompresses a gzipped ontology of the public data, with its catalog and imports, for the peer tools. Returns its
 * path.
 */
export function decompressOntology(...segments: string[]): string {
  const compressedPath = getDataPath(...segments);
  const directory = getCachePath("ontologies", basename(dirname(compressedPath)));
  const path = join(directory, basename(compressedPath, ".gz"));
  if (existsSync(path)) return path;
  for (const file of listFilesRecursively(dirname(compressedPath))) {
    const copy = join(directory, relative(dirname(compressedPath), file).replace(/\.gz$/, ""));
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, file.endsWith(".gz") ? gunzipSync(readFileSync(file)) : readFileSync(file));
  }
  return path;
}

export function writeSyntheticOntology(classCount: number): string {
  const path = getCachePath(`snomed-shaped-${classCount}.ofn`);
  writeFileSync(path, [...generateSnomedShapedOntology(classCount)].join(""));
  return path;
}
