import type { CallToolResult } from "@modelcontextprotocol/server";
import { AxiomineError, formatProblem, type Problem, toProblem } from "../core/error.ts";
import { limits } from "../core/limits.ts";

/** Replaces the hints that refer to rows of a table or to other commands. */
const hintByCode: Readonly<Partial<Record<Problem["code"], string>>> = {
  AX452: "Find a current id with search_terms. A new term has a label and no id.",
  AX454: "Omit the term, or pass the existing term's id to add axioms to it.",
  AX456: "Move the conjuncts from equivalentTo to subClassOf, or edit the file by hand.",
  AX457: "Change the term's axioms.",
  AX462: "Restart axiomine mcp with an --id-range that has free ids.",
};

/** Formats a problem as one line. One that is about an argument starts with its path, such as `terms[0]`. */
export function formatToolProblem(problem: Problem): string {
  const isArgumentPath = /^terms\[\d+\]$/.test(problem.file ?? "");
  const hint = hintByCode[problem.code] ?? problem.hint;
  return formatProblem({ ...problem, hint, line: isArgumentPath ? undefined : problem.line });
}

/** Omits nested empty arrays, which would only consume the client's context. Throws AX380 past the size limit. */
export function createToolResult(result: object): CallToolResult {
  const structuredContent = Object.fromEntries(
    Object.entries(result).map(([key, value]) => [key, omitEmptyArrays(value)]),
  );
  const text = JSON.stringify(structuredContent);
  const byteCount = Buffer.byteLength(text);
  if (byteCount > limits.maxToolResultBytes) {
    const message = `The result has ${byteCount} bytes; the maximum is ${limits.maxToolResultBytes}.`;
    throw new AxiomineError({ code: "AX380", message, hint: "Pass fewer items in each call." });
  }
  return { content: [{ type: "text", text }], structuredContent };
}

/** Copies JSON data without its fields that are empty arrays. A replacer would make `JSON.stringify` much slower. */
function omitEmptyArrays(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(omitEmptyArrays);
  const copy: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(value))
    if (!Array.isArray(field) || field.length > 0) copy[key] = omitEmptyArrays(field);
  return copy;
}

export function createToolError(error: unknown): CallToolResult {
  const problem = toProblem(error);
  const text = [...(problem.causes ?? []), problem].map(formatToolProblem).join("\n");
  return { isError: true, content: [{ type: "text", text }] };
}
