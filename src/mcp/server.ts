import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { getPackageVersion } from "../io/files.ts";
import { createToolError } from "./results.ts";
import { createApplyTool, readOnlyTools } from "./tools.ts";
import { Workspace, type WorkspaceOptions } from "./workspace.ts";

const instructions =
  "Use these tools instead of searching or editing ontology files as text. To add a term: search_terms, to rule out a " +
  "duplicate; find_similar_terms and propose_definitions, for a draft; check_axioms; then apply_proposals, if it is " +
  "listed. Never invent an id. Every tool takes a batch, and omits empty lists from its items.";

export function createMcpServer(workspace: Workspace): McpServer {
  const { editFile } = workspace.options;
  const server = new McpServer({ name: "axiomine", version: getPackageVersion() }, { instructions });
  for (const tool of editFile === undefined ? readOnlyTools : [...readOnlyTools, createApplyTool(editFile)]) {
    const { name, description, inputSchema, canWrite = false } = tool;
    const annotations = { readOnlyHint: !canWrite, destructiveHint: false, idempotentHint: true, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, (input) =>
      workspace.enqueueTask(() => tool.run(input, workspace)).catch(createToolError),
    );
  }
  return server;
}

/** Serves the tools on standard input and output, until standard input ends. */
export function startMcpServer(options: WorkspaceOptions): void {
  const workspace = new Workspace(options);
  serveStdio(() => createMcpServer(workspace));
}
