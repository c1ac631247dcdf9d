import { mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import type { LanguageCode } from "../src/text/languages/language.ts";

const root = resolve(import.meta.dirname, "..");
const dataDirectory = resolve(root, process.env.AXIOMINE_DATA ?? "../shared/data");

/** Returns a path in the public data directory that benchmarks, conformance tests and the bundled models read. */
export function getDataPath(...segments: string[]): string {
  return join(dataDirectory, ...segments);
}

/** Returns a path in the git-ignored directory for peer tools and generated inputs. */
export function getCachePath(...segments: string[]): string {
  const directory = join(root, "bench", ".cache");
  mkdirSync(directory, { recursive: true });
  return join(directory, ...segments);
}

export function readGzippedLines(...path: string[]): string[] {
  return gunzipSync(readFileSync(getDataPath(...path)))
    .toString()
    .split("\n")
    .filter(Boolean);
}

/** Returns the text of each case report, by id. */
export function loadCaseReports(lang: LanguageCode): Map<string, string> {
  const reports = readGzippedLines("raw", `${lang}-case-reports.jsonl.gz`).map((line) => JSON.parse(line));
  return new Map(reports.map(({ id, text }) => [id, text]));
}
