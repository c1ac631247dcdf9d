import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { getCachePath } from "../data.ts";
import { printTable, runCommand } from "../measure.ts";
import { generateSnomedShapedOntology } from "../reasoner/snomed-shaped.ts";

const sizes = [35_000, 350_000];
const termCount = 200;

/** Each definition mentions three classes that exist in both ontologies. */
function createDefinition(termIndex: number): string {
  const [genus, site, agent] = [
    `finding number ${termIndex}`,
    `structure number ${5 * termIndex}`,
    `organism number ${3 * termIndex}`,
  ];
  return `A ${genus} (finding) that has site ${site} (structure) and has agent ${agent} (organism).`;
}

/**
 * Writes the synthetic ontology, with labels for two roles and a text definition for each of its last `termCount`
 * findings.
 */
export function writeOntologyWithDefinitions(size: number): string {
  const lines = [...generateSnomedShapedOntology(size)];
  const labels = lines.filter((line) => line.includes('"finding number')).slice(-termCount);
  const added = [
    ...["site", "agent"].map((role) => `AnnotationAssertion(rdfs:label :${role} "has ${role}"@en)\n`),
    ...labels.map((line, index) =>
      line
        .replace("rdfs:label", "<http://purl.obolibrary.org/obo/IAO_0000115>")
        .replace(/".*"/, `"${createDefinition(index)}"`),
    ),
  ];
  const path = getCachePath(`snomed-shaped-${size}-with-texts.ofn`);
  writeFileSync(path, lines.toSpliced(-1, 0, ...added).join(""));
  return path;
}

/** `define` and `audit` on a SNOMED-shaped ontology and on one ten times its size, under Node's default heap limit. */
export async function measureLargeOntologySpeed(): Promise<void> {
  const script = join(import.meta.dirname, "define-and-audit.js");
  const terms = getCachePath("snomed-shaped-terms.tsv");
  const rows = Array.from(
    { length: termCount },
    (_, index) => `new finding ${index}\t${createDefinition(termCount + index)}\n`,
  );
  writeFileSync(terms, `label\tdefinition\n${rows.join("")}`);
  const [small, large] = sizes.map(
    (size): Record<string, number> =>
      JSON.parse(runCommand([process.execPath, script, writeOntologyWithDefinitions(size), terms])),
  );
  printTable(
    ["", ...sizes.map((size) => `${size.toLocaleString("en")} classes`), "growth"],
    Object.keys(small).map((name) => [
      name,
      small[name].toFixed(1),
      large[name].toFixed(1),
      `${(large[name] / small[name]).toFixed(1)}x`,
    ]),
  );
}
