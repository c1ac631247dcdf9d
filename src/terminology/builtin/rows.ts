import { getPackagePath, listFilesRecursively, readFileBytes } from "../../io/files.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { type CodeSystem, codeSystems } from "./code-systems.ts";

/** One code of the built-in terminology. */
export interface TerminologyRow {
  readonly system: CodeSystem;
  /** As published: an ICD-10 code has its dot. */
  readonly code: string;
  /** The first name of each language is its label. */
  readonly names: Readonly<Record<LanguageCode, readonly string[]>>;
  /** Brand names, for every language. */
  readonly brands: readonly string[];
  /** The UCUM units of a LOINC code's results. */
  readonly units: readonly string[];
}

/** Reads the TSV files under `directory`, in the order of their paths. A file's path starts with its code system. */
export function readTerminologyRows(directory: string = getPackagePath("data", "terminology")): TerminologyRow[] {
  const paths = listFilesRecursively(directory)
    .filter((path) => path.endsWith(".tsv"))
    .sort();
  return codeSystems.flatMap((system) =>
    paths
      .filter((path) => path.startsWith(system.toLowerCase(), directory.length + 1))
      .flatMap((path) => parseRows(system, new TextDecoder().decode(readFileBytes(path)))),
  );
}

function parseRows(system: CodeSystem, text: string): TerminologyRow[] {
  const [header, ...rows] = text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  return rows.map((cells) => {
    const getCell = (column: string): string => cells[header.indexOf(column)] ?? "";
    const getList = (column: string): string[] => getCell(column).split("|").filter(Boolean);
    return {
      system,
      code: getCell("code"),
      names: { en: getList("en"), fr: getList("fr") },
      brands: getList("brands"),
      units: getList("units"),
    };
  });
}
