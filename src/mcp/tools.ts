import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { loadRejections, preparePatch, toSubmission, writePatch } from "../curation/index.ts";
import { formatCoverage } from "../owl/index.ts";
import { formatTaggedJson } from "../tagger/index.ts";
import { createToolResult, formatToolProblem } from "./results.ts";
import {
  createBatchSchema,
  draftTermSchema,
  expressionSchema,
  limitSchema,
  nameSchema,
  termSchema,
  termToDefineSchema,
  textSchema,
} from "./schemas.ts";
import type { Workspace } from "./workspace.ts";

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Schema;
  readonly canWrite?: true;
  run(input: z.output<Schema>, workspace: Workspace): Promise<CallToolResult>;
}

/** Infers the type of `run`'s input from `inputSchema`. */
function defineTool<Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> {
  return tool;
}

export const readOnlyTools: readonly Tool[] = [
  defineTool({
    name: "search_terms",
    description:
      "Find current classes and relations by id, label, synonym or words of a definition. " +
      'match: "similar" means that no class has all the words.',
    inputSchema: z.strictObject({ queries: createBatchSchema(nameSchema), limit: limitSchema }),
    async run({ queries, limit }, { sessionCache }): Promise<CallToolResult> {
      const { browser } = await sessionCache.getValue();
      return createToolResult({ results: queries.map((query) => ({ query, ...browser.searchTerms(query, limit) })) });
    },
  }),
  defineTool({
    name: "get_terms",
    description:
      "Get each term's annotations, asserted axioms, inferred parents and children, and how its siblings use each " +
      "relation. An obsolete term has its replacements.",
    inputSchema: z.strictObject({ ids: createBatchSchema(nameSchema).describe("Ids, or exact labels.") }),
    async run({ ids }, { sessionCache }): Promise<CallToolResult> {
      const { browser } = await sessionCache.getValue();
      const results = ids.map((query) => {
        const result = browser.describeTerm(query);
        return "problem" in result ? { query, problem: formatToolProblem(result.problem) } : result;
      });
      return createToolResult({ results });
    },
  }),
  defineTool({
    name: "find_similar_terms",
    description:
      "Find the existing terms nearest to a label and definition, with their whole axioms and the design patterns " +
      "that they follow. Use it to find duplicates, and to model a term as its siblings are modelled.",
    inputSchema: z.strictObject({ terms: createBatchSchema(termSchema), limit: limitSchema }),
    async run({ terms, limit }, { sessionCache }): Promise<CallToolResult> {
      return createToolResult({ results: (await sessionCache.getValue()).findSimilarTerms(terms, limit) });
    },
  }),
  defineTool({
    name: "propose_definitions",
    description:
      "Propose axioms from each label and definition, under any parents that you fix. Review each result's `term`, " +
      "then pass it to check_axioms. `alternatives` are not asserted, and `unmapped` phrases matched no axiom.",
    inputSchema: z.strictObject({ terms: createBatchSchema(termToDefineSchema) }),
    async run({ terms }, { sessionCache, options: { state } }): Promise<CallToolResult> {
      const rejections = state === undefined ? [] : await loadRejections(state);
      return createToolResult({ results: (await sessionCache.getValue()).proposeDefinitions(terms, rejections) });
    },
  }),
  defineTool({
    name: "check_axioms",
    description:
      "Check your own axioms for new or existing terms, as one batch, with an OWL EL reasoner. Reports unknown or " +
      "obsolete ids, label mismatches, redundancy, unsatisfiable and duplicate classes, and classes that move. A " +
      "conjunct's score estimates from the term's text whether it holds; null means that it was not a candidate.",
    inputSchema: z.strictObject({ terms: createBatchSchema(draftTermSchema) }),
    async run({ terms }, { sessionCache }): Promise<CallToolResult> {
      const session = await sessionCache.getValue();
      const result = session.checkAxioms(terms);
      return createToolResult({
        ...result,
        problems: result.problems.map(formatToolProblem),
        warnings: result.warnings?.map(formatToolProblem),
        complete: session.coverage.complete,
      });
    },
  }),
  defineTool({
    name: "explain_subsumption",
    description:
      "Test whether one class expression is a subclass of another, and prove it from a minimal set of axioms. " +
      "The superclass owl:Nothing explains an unsatisfiable class.",
    inputSchema: z.strictObject({
      pairs: createBatchSchema(z.strictObject({ subclass: expressionSchema, superclass: expressionSchema })).describe(
        "Each side is an id, a 'quoted label', or an expression in Manchester syntax.",
      ),
    }),
    async run({ pairs }, { sessionCache }): Promise<CallToolResult> {
      const session = await sessionCache.getValue();
      const results = pairs.map(({ subclass, superclass }, index) =>
        session.explainSubsumption(subclass, superclass, { file: `pairs[${index}]` }),
      );
      const isProven = results.every(({ entailed }) => entailed);
      return createToolResult({ results, caveat: (!isProven && formatCoverage(session.coverage)) || undefined });
    },
  }),
  defineTool({
    name: "tag_text",
    description:
      "Find medical entities in French or English texts, with their concept ids, negation, results, doses and dates. " +
      "Spans are in code points.",
    inputSchema: z.strictObject({ texts: createBatchSchema(textSchema) }),
    async run({ texts }, { taggerCache }): Promise<CallToolResult> {
      const tagger = await taggerCache.getValue();
      const documents = texts.map((text, index) => ({ id: String(index), text }));
      const results = Array.from(tagger.tagBatch(documents), (result, index) => {
        if (result.status === "rejected") throw result.reason;
        return JSON.parse(formatTaggedJson({ ...result.value, text: texts[index] }));
      });
      return createToolResult({ results });
    },
  }),
];

export function createApplyTool(editFile: string): Tool {
  return defineTool({
    name: "apply_proposals",
    description:
      "Check terms as check_axioms does, mint ids for new ones, and return the diff of the edit file. The file " +
      "changes only with write: true, and only if every term passes. It only adds lines.",
    inputSchema: z.strictObject({
      terms: createBatchSchema(draftTermSchema),
      write: z.boolean().default(false).describe("Write the diff to the edit file."),
    }),
    canWrite: true,
    async run({ terms, write }, { options }): Promise<CallToolResult> {
      const preparedPatch = await preparePatch(terms.map(toSubmission), editFile, options);
      const { addedLines, minted, warnings, complete, diff } = preparedPatch.patch;
      // The result is created first, so that one over the size limit leaves the file unchanged.
      const result = createToolResult({
        written: write && addedLines > 0,
        addedLines,
        minted: minted.map(({ id, label }) => ({ id, label })),
        warnings: warnings.map(formatToolProblem),
        complete,
        diff,
      });
      if (write) await writePatch(preparedPatch, editFile);
      return result;
    },
  });
}
