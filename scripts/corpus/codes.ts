import { readFileSync } from "node:fs";
import { getDataPath } from "../../bench/data.ts";
import type { CheckedCorpus } from "./load.ts";
import { readCompressedData } from "./sources.ts";

/** Returns the undotted ids of the ICD-10 and ATC codes in the public data, with the ATC codes' ancestors. */
export function loadKnownCodes(): Set<string> {
  const icdCodes = readCompressedData("vocab/as-published/cim10.csv.gz").match(/^[A-Z]\d+/gm) ?? [];
  const atcTables = [
    readFileSync(getDataPath("vocab/as-published/drugs.json"), "utf8"),
    ...["bdpm-atc", "ruim-brands", "wikidata-atc"].map((name) => readCompressedData(`open/drugs/${name}.tsv.gz`)),
  ];
  const atcCodes = atcTables.join("\n").match(/\b[A-Z]\d\d[A-Z]{1,2}(\d\d)?\b/g) ?? [];
  return new Set([
    ...icdCodes.map((code) => `ICD10:${code}`),
    ...atcCodes.flatMap((code) => [3, 4, 5, 7].map((length) => `ATC:${code.slice(0, length)}`)),
  ]);
}

/** Returns a warning for each code of each document that is not in `knownCodes`. */
export function reportUnknownCodes(documents: CheckedCorpus["documents"], knownCodes: Set<string>): string[] {
  const warnings = documents.flatMap(({ path, line, entities }) =>
    entities.flatMap(({ concepts, text }) =>
      concepts
        .filter(({ id }) => !knownCodes.has(id.replace(".", "")))
        .map(({ id }) => `${path}:${line}: warning: unknown code ${id} for ${JSON.stringify(text)}.`),
    ),
  );
  return [...new Set(warnings)];
}
