import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import writeXlsx from "write-excel-file/node";
import { createSeededRandom } from "../../../src/ml/random.ts";
import { getCachePath, readGzippedLines } from "../../data.ts";
import { createCliCommand, printTable, runCommand } from "../../measure.ts";
import { generateSnomedShapedOntology } from "../../reasoner/snomed-shaped.ts";
import { ensureNotesFile } from "../synthetic-notes.ts";

/** Scale factors for small, typical and ten times typical inputs. */
const scales = [1, 10, 100];

/** The size of each input at scale 1. */
const baseSizes = { megabytes: 0.1, corrected: 2, names: 3000, omopConcepts: 10_000, classes: 350, terms: 10 };
export const idRange = "EX:900000000-900099999";

/** Calls `measure` with the input directory of each scale, and prints how each job's first metric grows. */
export async function printGrowth(
  title: string,
  measure: (directory: string) => Promise<Record<string, number[]>>,
  formatMetrics: (metrics: number[]) => string = ([time]) => time.toFixed(time < 10 ? 1 : 0),
): Promise<void> {
  const columns: Record<string, number[]>[] = [];
  for (const scale of scales) columns.push(await measure(await ensureInputs(scale)));
  const [, typical, large] = columns;
  printTable(
    [title, "small", "usual", "ten times", "growth"],
    Object.keys(typical).map((job) => [
      job,
      ...columns.map((column) => (job in column ? formatMetrics(column[job]) : "–")),
      `${(large[job][0] / typical[job][0]).toFixed(1)}x`,
    ]),
  );
}

async function ensureInputs(scale: number): Promise<string> {
  const directory = getCachePath(`growth-${scale}`);
  if (existsSync(directory)) return directory;
  const tempDirectory = `${directory}.tmp`;
  rmSync(tempDirectory, { recursive: true, force: true });
  mkdirSync(join(tempDirectory, "athena"), { recursive: true });
  for (const write of [writeNotes, writeVocabulary, writeOntology]) await write(tempDirectory, scale);
  renameSync(tempDirectory, directory);
  return directory;
}

/** The corpora are annotated by the bundled model. */
async function writeNotes(directory: string, scale: number): Promise<void> {
  const lines = readFileSync(ensureNotesFile(baseSizes.megabytes * scale), "utf8").split(/(?<=\n)/);
  const notes = lines.map((line): { id: number; text: string } => JSON.parse(line));
  const columnData = (["id", "text"] as const).map((name) => ({ name, data: notes.map((note) => `${note[name]}`) }));
  writeFileSync(join(directory, "notes.csv"), Papa.unparse(notes));
  writeFileSync(join(directory, "notes.parquet"), Buffer.from(parquetWriteBuffer({ columnData })));
  const rows = [["id", "text"], ...notes.map(({ id, text }) => [id, text])];
  await writeXlsx(rows).toFile(join(directory, "notes.xlsx"));
  for (const [name, count] of Object.entries({ notes: lines.length, corrected: baseSizes.corrected * scale })) {
    writeFileSync(join(directory, `${name}.jsonl`), lines.slice(0, count).join(""));
    runCommand(
      createCliCommand("tag", join(directory, `${name}.jsonl`), "--format", "brat", "--out", join(directory, name)),
    );
  }
}

/** Writes real names, and Athena's two tables with one concept per code and five relationships per concept. */
function writeVocabulary(directory: string, scale: number): void {
  const rows = ["mesh-fr", "open-fr", "mesh-en"].flatMap((name) =>
    readGzippedLines("vocab", `${name}.tsv.gz`).slice(1),
  );
  const names = rows.slice(0, baseSizes.names * scale).map((row, index) => row.replace(/^[^\t]*/, `CIM10:C${index}`));
  writeFileSync(join(directory, "names.tsv"), ["id\tlabel\tgroup", ...names].join("\n"));
  const writeTable = (table: string, count: number, formatRow: (index: number) => string): void => {
    const [header] = readFileSync(`examples/athena/${table}.csv`, "utf8").split(/(?<=\n)/);
    writeFileSync(join(directory, "athena", `${table}.csv`), header);
    for (let start = 0; start < count; start += 10_000) {
      const lines = Array.from({ length: 10_000 }, (_, index) => `${formatRow(start + index)}\t19700101\t20991231\t\n`);
      appendFileSync(join(directory, "athena", `${table}.csv`), lines.join(""));
    }
  };
  const conceptCount = baseSizes.omopConcepts * scale;
  writeTable("CONCEPT", conceptCount, (index) => {
    const label = rows[index % rows.length].split("\t")[1];
    return `${index}\t${label}\tCondition\t${index < names.length ? "CIM10" : "SNOMED"}\tCode\t\tC${index}`;
  });
  writeTable(
    "CONCEPT_RELATIONSHIP",
    5 * conceptCount,
    (index) => `${Math.floor(index / 5)}\t${index}\t${index % 5 ? "Is a" : "Maps to"}`,
  );
}

/**
 * Writes the SNOMED-shaped ontology, with MeSH names as labels and a text definition for one axiom in five, and new
 * terms for it.
 */
function writeOntology(directory: string, scale: number): void {
  const names = [...new Set(readGzippedLines("vocab", "mesh-en.tsv.gz").map((row) => row.split("\t")[1]))];
  const plainNames = names.filter((name) => /^[\w -]+$/.test(name));
  const getLabel = (id: string): string => plainNames[(Number(id) * 7919) % plainNames.length];
  const createDefinition = (axiom: string): string => {
    const [, genus] = axiom.match(/\d{9}/g) ?? [];
    const values = Array.from(axiom.matchAll(/:(\D\w+) :(\d+)/g), ([, role, id]) => ` has ${role} ${getLabel(id)}`);
    return `A ${getLabel(genus as string)}${values.length > 0 ? " that" : ""}${values.join(" and")}.`;
  };
  const texts = new Map<string, string>();
  const lines = Array.from(generateSnomedShapedOntology(baseSizes.classes * scale), (line) => {
    const [id] = line.match(/\d{9}/) ?? [];
    const [, role] = line.match(/^Declaration\(ObjectProperty\(:(\w+)/) ?? [];
    if (role !== undefined) return `${line}AnnotationAssertion(rdfs:label :${role} "has ${role}")\n`;
    if (id === undefined) return line.replace("http://example.org/id/", "http://purl.obolibrary.org/obo/EX_");
    if (!/^(?:SubClassOf|Equivalent)/.test(line)) return line.replace(/".*"/, `"${getLabel(id)}"`);
    texts.set(id, createDefinition(line));
    if (texts.size % 5 !== 0) return line;
    return `${line}AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0000115> :${id} "${createDefinition(line)}")\n`;
  });
  writeFileSync(join(directory, "edit.ofn"), lines.join(""));
  const random = createSeededRandom(1);
  const withSite = [...texts.values()].filter((text) => text.includes("has site"));
  const pickDefinitionClauses = (): string[] => withSite[Math.floor(random() * withSite.length)].split(" that ");
  const terms = Array.from(
    { length: baseSizes.terms * scale },
    (_, index) => `new ${index}\t${pickDefinitionClauses()[0]} that ${pickDefinitionClauses()[1]}`,
  );
  writeFileSync(join(directory, "terms.tsv"), ["label\tdefinition", ...terms].join("\n"));
  const definitions = Array.from(texts, ([id, text]) => `EX:${id}\t${text}`);
  writeFileSync(join(directory, "definitions.tsv"), ["id\tdefinition", ...definitions].join("\n"));
}
