import { z } from "@hono/zod-openapi";
import { limits } from "../../core/limits.ts";
import type { CommitResult, ExportFormat } from "../../curation/index.ts";
import {
  acceptAboveThreshold,
  checkDecision,
  exportAccepted,
  getBulkCounts,
  recordDecision,
  relabelTerm,
  removeTerm,
  toQueueRow,
  undoEvent,
} from "../../curation/index.ts";
import { type ApiRouter, createDownloadResponse } from "../api.ts";
import type { AppContext } from "../app-context.ts";
import { countSchema, createArraySchema, entitySchema, scoreSchema } from "../schemas/proposals.ts";
import {
  checkResultSchema,
  decisionSchema,
  entrySchema,
  newDecisionSchema,
  queueRowsSchema,
  undoableChangeSchema,
} from "../schemas/review.ts";

const exportFileNames: Record<ExportFormat, string> = {
  jsonl: "accepted.jsonl",
  tsv: "accepted.tsv",
  ofn: "accepted.ofn",
  obo: "accepted.obo",
  robot: "accepted.robot.tsv",
  snomed: "accepted.snomed.txt",
};

function toRowsResponse({ revision, entries, removedIds }: CommitResult): z.output<typeof queueRowsSchema> {
  return { revision, rows: entries.map(toQueueRow), removedIds };
}

export function addReviewRoutes(api: ApiRouter, { review }: AppContext): void {
  const { queue } = review;
  api.addRoute(
    {
      endpoint: "GET /api/queue",
      operationId: "queue",
      summary: "A row for each term and the revisions that can be undone, or the rows that changed since a revision.",
      query: z.strictObject({ since: z.coerce.number().int().min(0).optional() }),
      response: z.object({ ...queueRowsSchema.shape, undoable: createArraySchema(countSchema).optional() }),
    },
    ({ query: { since } }) => ({
      ...toRowsResponse({
        revision: queue.revision,
        entries: queue.getEntries(since),
        removedIds: since ? queue.getRemovedIds(since) : [],
      }),
      undoable: since ? undefined : [...queue.undoableRevisions],
    }),
  );

  api.addRoute(
    {
      endpoint: "GET /api/term",
      operationId: "term",
      summary: "A term's proposal, and the decision on it so far.",
      query: z.strictObject({ id: z.string() }),
      response: entrySchema,
    },
    ({ query }) => queue.getEntry(query.id),
  );

  api.addRoute(
    {
      endpoint: "POST /api/verdict",
      operationId: "verdict",
      summary: "Check a term's current decision, or `decision`, against the ontology and the accepted terms.",
      body: z.strictObject({ id: z.string(), decision: decisionSchema.optional() }),
      response: checkResultSchema,
    },
    ({ body }) => checkDecision(review, body.id, body.decision),
  );

  api.addRoute(
    {
      endpoint: "POST /api/decisions",
      operationId: "decide",
      summary: "Record a decision. `revision` is the term's as you read it: if it has changed, the status is 409.",
      body: z.strictObject({ id: z.string(), revision: countSchema, decision: newDecisionSchema }),
      response: queueRowsSchema,
    },
    async ({ body }) => toRowsResponse(await recordDecision(review, body.id, body.revision, body.decision)),
  );

  api.addRoute(
    {
      endpoint: "POST /api/relabel",
      operationId: "relabelTerm",
      summary: "Change a new term's label. Its provisional key changes too, and it is pending again.",
      body: z.strictObject({
        id: z.string(),
        revision: countSchema,
        label: z.string().trim().min(1).max(limits.maxLabelLength),
      }),
      response: queueRowsSchema,
    },
    async ({ body }) => toRowsResponse(await relabelTerm(review, body.id, body.revision, body.label)),
  );

  api.addRoute(
    {
      endpoint: "POST /api/remove",
      operationId: "removeTerm",
      summary: "Remove a term from the queue, unless it is applied or another term names it.",
      body: z.strictObject({ id: z.string(), revision: countSchema }),
      response: queueRowsSchema,
    },
    async ({ body }) => toRowsResponse(await removeTerm(review, body.id, body.revision)),
  );

  api.addRoute(
    {
      endpoint: "GET /api/undo",
      operationId: "lastUndoable",
      summary: "The latest change that can be undone, whichever client made it.",
      response: z.object({ change: undoableChangeSchema.optional() }),
    },
    () => ({ change: queue.findLastUndoable() }),
  );

  api.addRoute(
    {
      endpoint: "POST /api/undo",
      operationId: "undo",
      summary: "Undo the decision, bulk acceptance, update or removal whose response had this revision.",
      body: z.strictObject({ revision: countSchema }),
      response: queueRowsSchema,
    },
    async ({ body }) => toRowsResponse(await undoEvent(review, body.revision)),
  );

  api.addRoute(
    {
      endpoint: "GET /api/bulk",
      operationId: "bulkCounts",
      summary: "How many terms each of the backtest's thresholds would accept.",
      response: createArraySchema(z.object({ threshold: scoreSchema, terms: countSchema })),
    },
    () => getBulkCounts(review),
  );

  api.addRoute(
    {
      endpoint: "POST /api/bulk",
      operationId: "acceptAbove",
      summary: "Accept each pending, unedited term that has no problem, no conflict, and no conjunct that scores less.",
      body: z.strictObject({ minScore: scoreSchema, expectedCount: countSchema.optional() }),
      response: z.object({ ...queueRowsSchema.shape, heldBack: createArraySchema(entitySchema) }),
    },
    async ({ body }) => {
      const { heldBack, ...commit } = await acceptAboveThreshold(review, body.minScore, body.expectedCount);
      return { ...toRowsResponse(commit), heldBack };
    },
  );

  api.addRoute(
    {
      endpoint: "GET /api/export",
      operationId: "export",
      summary:
        "The accepted terms, in a format of `axiomine define`. In obo, ofn and robot, new terms get ids from the range.",
      query: z.strictObject({
        format: z.enum(Object.keys(exportFileNames) as ExportFormat[]),
        idRange: z.string().max(200).optional(),
      }),
      response: "text/plain",
    },
    async ({ query: { format, idRange } }) =>
      createDownloadResponse(
        await exportAccepted(review, format, idRange),
        exportFileNames[format],
        "text/plain; charset=utf-8",
      ),
  );
}
