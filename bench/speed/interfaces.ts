import { ok } from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { loadTerms } from "../../src/definer/index.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { createCliCommand, printTable, runCommand } from "../measure.ts";
import { loadDistinctTexts, writeNotesFile } from "./distinct-texts.ts";
import { withServer } from "./server-process.ts";

const ontologyPath = getDataPath("nested", "maxo", "base.ofn.gz");
/** Keeps each result under its size limit. */
const mcpBatchSize = 20;

interface Input {
  readonly task: "tag" | "define";
  readonly path: string;
  /** The texts or terms in `path`. */
  readonly items: readonly unknown[];
}

/** Processes `input` from a cold start, and returns the number of results. */
type InterfaceRunner = (input: Input) => Promise<number>;

const countLines = (text: string): number => text.trimEnd().split("\n").length;
const getOntologyArgs = ({ task }: Input): string[] => (task === "define" ? ["--ontology", ontologyPath] : []);
const runScript = (interpreter: string, name: string, { task, path }: Input): number =>
  Number(runCommand([interpreter, join(import.meta.dirname, name), task, path, ontologyPath]));

const runners: Readonly<Record<string, InterfaceRunner>> = {
  "command line": async (input) =>
    countLines(runCommand(createCliCommand(input.task, input.path, ...getOntologyArgs(input)))),
  library: async (input) => runScript(process.execPath, "library-client.js", input),
  HTTP: (input) =>
    withServer(getOntologyArgs(input), async (address) => {
      const post = async (route: string, body: string): Promise<string> => {
        const response = await fetch(new URL(`/api/${route}`, address), { method: "POST", body });
        ok(response.ok, `${route}: status ${response.status}`);
        return response.text();
      };
      if (input.task === "tag") return countLines(await post("tag/batch", readFileSync(input.path, "utf8")));
      for (const { label, definition } of input.items as { label: string; definition: string }[])
        await post("define", JSON.stringify({ label, text: definition }));
      return input.items.length;
    }),
  Python: async (input) => runScript("python3", "python_client.py", input),
  async MCP(input): Promise<number> {
    const [command, ...args] = createCliCommand("mcp", "--ontology", ontologyPath);
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(new StdioClientTransport({ command, args }));
    const [name, field] = input.task === "tag" ? ["tag_text", "texts"] : ["propose_definitions", "terms"];
    let resultCount = 0;
    for (let start = 0; start < input.items.length; start += mcpBatchSize) {
      const batch = input.items.slice(start, start + mcpBatchSize);
      const { structuredContent } = await client.callTool({ name, arguments: { [field]: batch } });
      resultCount += (structuredContent as { results: unknown[] }).results.length;
    }
    await client.close();
    return resultCount;
  },
};

async function createInputs(): Promise<Record<string, Input>> {
  const { terms } = await loadTerms(getDataPath("nested", "maxo", "dev.tsv"));
  const createNotes = (texts: string[]): Input => ({
    task: "tag",
    path: writeNotesFile(`interface-notes-${texts.length}`, texts),
    items: texts,
  });
  const createTerms = (count: number): Input => {
    const items = terms.slice(0, count).map(({ label, definition }) => ({ label, definition }));
    const path = getCachePath(`interface-terms-${count}.tsv`);
    writeFileSync(path, ["label\tdefinition", ...items.map((term) => Object.values(term).join("\t"))].join("\n"));
    return { task: "define", path, items };
  };
  return {
    "1 sentence": createNotes(["Patiente suivie pour un asthme, sans fièvre."]),
    "1 MB": createNotes(loadDistinctTexts("fr", 1)),
    "10 MB": createNotes(loadDistinctTexts("fr", 10)),
    "1 term": createTerms(1),
    "30 terms": createTerms(30),
    "300 terms": createTerms(300),
  };
}

/** Measures the elapsed seconds of `tag` and `define` through each interface, with its default options. */
export async function measureInterfaceSpeed(): Promise<void> {
  process.env.PYTHONPATH = resolve(import.meta.dirname, "../../python/src");
  const inputs = await createInputs();
  const rows: string[][] = [];
  for (const [name, runInterface] of Object.entries(runners)) {
    const row = [name];
    for (const input of Object.values(inputs)) {
      const start = performance.now();
      ok((await runInterface(input)) === input.items.length, `${name} lost results of ${input.path}`);
      row.push(((performance.now() - start) / 1000).toFixed(2));
    }
    rows.push(row);
  }
  printTable(["seconds", ...Object.keys(inputs)], rows);
}
