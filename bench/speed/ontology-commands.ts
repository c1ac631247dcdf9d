import { writeFileSync } from "node:fs";
import { getCachePath, getDataPath } from "../data.ts";
import { createCliCommand, measureUsage, printTable } from "../measure.ts";
import { writeOntologyWithDefinitions } from "./large-ontology.ts";

const sizes = [3_500, 35_000, 350_000];
const classesPerRow = 70;

function measureCommand(...args: string[]): string {
  const { cpuSeconds, megabytes } = measureUsage(createCliCommand(...args), [0, 1]);
  return `${cpuSeconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
}

function writeBatchFile(rowCount: number): string {
  const path = getCachePath("snomed-shaped-batch.tsv");
  const formatExpression = (index: number): string =>
    `"finding number ${index} (finding)" and has site some "structure number ${index} (structure)"`;
  const rows = Array.from(
    { length: rowCount },
    (_, index) => `new finding ${index}\t"${formatExpression(index).replaceAll('"', '""')}"\n`,
  );
  writeFileSync(path, `label\tequivalent to\n${rows.join("")}`);
  return path;
}

function measureCommandsAtSize(size: number): Record<string, string> {
  const [ontology, batch] = [writeOntologyWithDefinitions(size), writeBatchFile(size / classesPerRow)];
  const [sub, root] = [0.3 * size, 0].map((index) => `finding number ${Math.round(index)} (finding)`);
  const range = "http://example.org/id/900000000-900099999";
  return {
    classify: measureCommand("classify", ontology),
    check: measureCommand("check", ontology),
    explain: measureCommand("explain", ontology, "--sub", sub, "--super", root),
    "check --with": measureCommand("check", ontology, "--with", batch),
    apply: measureCommand("apply", batch, "--to", ontology, "--id-range", range, "--dry-run"),
  };
}

/** CPU time and peak memory of the reasoner's commands, as both the ontology and the batch grow tenfold twice. */
export async function measureOntologyCommandSpeed(): Promise<void> {
  const usages = sizes.map(measureCommandsAtSize);
  printTable(
    ["", ...sizes.map((size) => `${size.toLocaleString("en")} classes, ${size / classesPerRow} rows`)],
    Object.keys(usages[0]).map((name) => [name, ...usages.map((usage) => usage[name])]),
  );
}

/** CPU time and peak memory of the two commands that define every term of a real ontology. */
export async function measureFullOntologySpeed(): Promise<void> {
  const ontologies = {
    PATO: getDataPath("formats", "pronto", "pato.obo"),
    "Cell Ontology": getDataPath("ontologies", "cl", "cl-edit.owl"),
    "Disease Ontology": getDataPath("ontologies", "doid", "doid.owl.gz"),
  };
  printTable(
    ["", "audit", "train definer"],
    Object.entries(ontologies).map(([name, path]) => [
      name,
      measureCommand("audit", "--ontology", path, "--ignore-missing-imports", "--out", getCachePath("findings.jsonl")),
      measureCommand(
        "train",
        "definer",
        "--ontology",
        path,
        "--ignore-missing-imports",
        "--out",
        getCachePath("own.model"),
      ),
    ]),
  );
}
