import { z } from "@hono/zod-openapi";
import type { ProposalCheckResult, QueueRow, UndoableChange } from "../../curation/index.ts";
import { inputFields, type QueueEntry, type ReviewDecision } from "../../curation/index.ts";
import {
  countSchema,
  createArraySchema,
  entityFields,
  entitySchema,
  errorCodeSchema,
  parentFields,
  proposalProblemSchema,
  proposalSchema,
  restrictionFields,
  scoreSchema,
} from "./proposals.ts";

const stateSchema = z.enum(["pending", "accepted", "rejected", "skipped", "applied"]);
const rejectedSchema = z.literal(true).optional();

const axiomFields = {
  kind: z.enum(["equivalent", "subclass"]),
  conjuncts: createArraySchema(
    z
      .union([
        z.object({ ...restrictionFields, rejected: rejectedSchema }),
        z.object({ ...parentFields, rejected: rejectedSchema }),
      ])
      .openapi("Conjunct"),
  ),
};

export const decisionSchema: z.ZodType<ReviewDecision> = z
  .object({ state: stateSchema, ...axiomFields })
  .openapi("Decision");

/** Only `POST /api/apply` makes a term applied. */
export const newDecisionSchema: z.ZodType<ReviewDecision> = z.object({
  state: stateSchema.exclude(["applied"]),
  ...axiomFields,
});

export const entryFields = {
  proposal: proposalSchema,
  decision: decisionSchema,
  revision: countSchema,
  mintedId: z.string().optional(),
  changedFields: createArraySchema(z.enum(inputFields)).optional(),
};

export const entrySchema: z.ZodType<QueueEntry> = z.object(entryFields).openapi("Term");

const queueRowSchema: z.ZodType<QueueRow> = z
  .object({
    ...entityFields,
    state: stateSchema,
    score: scoreSchema.nullable(),
    problems: createArraySchema(errorCodeSchema),
    edited: z.boolean(),
    existing: z.literal(true).optional(),
    mintedId: z.string().optional(),
    revision: countSchema,
  })
  .openapi("QueueRow");

export const queueRowsSchema = z
  .object({ revision: countSchema, rows: createArraySchema(queueRowSchema), removedIds: createArraySchema(z.string()) })
  .openapi("QueueRows");

export const undoableChangeSchema: z.ZodType<UndoableChange> = z
  .object({
    revision: countSchema,
    type: z.enum(["decided", "updated", "removed"]),
    termCount: countSchema,
    firstTerm: queueRowSchema,
  })
  .openapi("UndoableChange");

export const checkResultSchema: z.ZodType<ProposalCheckResult> = z
  .object({
    problems: createArraySchema(proposalProblemSchema),
    warnings: createArraySchema(proposalProblemSchema),
    parents: createArraySchema(z.object({ ...entityFields, inferred: z.boolean() })),
    equivalents: createArraySchema(entitySchema),
    moved: createArraySchema(z.object({ ...entityFields, parents: createArraySchema(entitySchema) })),
    movedCount: countSchema,
  })
  .openapi("Verdict");
