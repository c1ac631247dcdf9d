// Usage: npm run bench:mcp -- [TERM_COUNT]
// Measures the round trip of one-item tool calls from the SDK's client to `axiomine mcp`, on MP's held-out terms.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { loadTerms } from "../src/definer/index.ts";
import { getDataPath } from "./data.ts";
import { createCliCommand, formatSummary, printTable, summarizeSamples } from "./measure.ts";

const termCount = Number(process.argv[2] ?? 200);
const { terms } = await loadTerms(getDataPath("nested", "mp", "dev.tsv"));
const [command, ...args] = createCliCommand("mcp", "--ontology", getDataPath("nested", "mp", "base.ofn.gz"));
const client = new Client({ name: "bench", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));

const durationsByTool = new Map<string, number[]>();

async function measureCall(name: string, input: Record<string, unknown>): Promise<unknown> {
  const start = performance.now();
  const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
  durationsByTool.getOrInsert(name, []).push(performance.now() - start);
  if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
  return structuredContent;
}

for (const { label, definition } of terms.slice(0, termCount + 1)) {
  await measureCall("search_terms", { queries: [label] });
  await measureCall("find_similar_terms", { terms: [{ label, definition }] });
  const proposals = await measureCall("propose_definitions", { terms: [{ label, definition }] });
  await measureCall("check_axioms", { terms: [(proposals as { results: { term: object }[] }).results[0].term] });
}
await client.close();

// The first call of a tool loads the ontology or builds an index.
printTable(
  ["tool", "first call", "later calls: median (range)"],
  Array.from(durationsByTool, ([name, [first, ...rest]]) => [
    name,
    `${first.toFixed(0)} ms`,
    formatSummary(summarizeSamples(rest), "ms"),
  ]),
);
