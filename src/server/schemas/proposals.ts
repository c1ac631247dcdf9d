import { z } from "@hono/zod-openapi";
import type { ErrorCode, Problem } from "../../core/error.ts";
import type { QueuedProposal } from "../../curation/index.ts";
import {
  type Evidence,
  exclusionReasons,
  type ProposalProblem,
  type ProposedRestriction,
} from "../../definer/index.ts";

export const createArraySchema = <Item>(itemSchema: z.ZodType<Item>): z.ZodType<readonly Item[]> => z.array(itemSchema);
export const countSchema = z.int().min(0);
export const scoreSchema = z.number().min(0).max(1);
export const spanSchema = z
  .tuple([countSchema, countSchema])
  .readonly()
  .openapi("Span", { description: "[start, end) in code points." });
export const errorCodeSchema = z.string().regex(/^AX\d+$/) as unknown as z.ZodType<ErrorCode>;

const problemFields = {
  code: errorCodeSchema,
  message: z.string(),
  hint: z.string(),
  file: z.string().optional(),
  line: countSchema.optional(),
};

export const problemSchema: z.ZodType<Problem> = z
  .object({ ...problemFields, causes: createArraySchema(z.object(problemFields)).optional() })
  .openapi("Problem");

export const entityFields = { id: z.string().regex(/^[^\s\]]+$/), label: z.string() };
export const entitySchema = z.object(entityFields).openapi("Entity");

const scopeSchema = z.enum(["exact", "related", "broad", "narrow"]);

const evidenceSchema: z.ZodType<Evidence> = z
  .union([
    z.object({ field: z.enum(["label", "definition"]), span: spanSchema, match: scopeSchema.optional() }),
    z.object({ like: z.string() }),
    z.object({ given: z.literal(true) }),
  ])
  .openapi("Evidence");

const scoredFields = {
  score: scoreSchema,
  evidence: createArraySchema(evidenceSchema),
  defining: z.literal(false).optional(),
  objection: z.enum(exclusionReasons).optional(),
};

export const parentFields = { ...entityFields, ...scoredFields };

const restrictionSchema: z.ZodType<ProposedRestriction> = z
  .lazy(() => z.object(restrictionFields))
  .openapi("Restriction");

export const restrictionFields = {
  role: entitySchema,
  filler: z
    .object({
      id: entityFields.id.optional(),
      label: entityFields.label.optional(),
      parents: createArraySchema(entitySchema).optional(),
      restrictions: createArraySchema(restrictionSchema).optional(),
    })
    .refine(
      ({ id, parents = [], restrictions = [] }) => id !== undefined || parents.length + restrictions.length > 0,
      "A filler needs id, parents or restrictions.",
    ),
  ...scoredFields,
  group: z.int().min(1).optional(),
};

const conjunctFields = {
  parents: createArraySchema(z.object(parentFields).openapi("Parent")),
  restrictions: createArraySchema(restrictionSchema),
};

export const proposalProblemSchema: z.ZodType<ProposalProblem> = z
  .object({ code: errorCodeSchema, message: z.string(), explanation: createArraySchema(z.string()).optional() })
  .openapi("ProposalProblem");

export const proposalSchema: z.ZodType<QueuedProposal> = z
  .object({
    id: z.string(),
    label: z.string(),
    provisional: z.literal(true).optional(),
    existing: z.literal(true).optional(),
    definition: z.string(),
    kind: z.enum(["equivalent", "subclass", "none"]),
    ...conjunctFields,
    pattern: z.string().optional(),
    unmapped: createArraySchema(z.object({ text: z.string(), span: spanSchema })),
    problems: createArraySchema(proposalProblemSchema),
    references: createArraySchema(z.string()).optional(),
    synonyms: createArraySchema(z.object({ text: z.string(), scope: scopeSchema })).optional(),
    contributors: createArraySchema(z.string()).optional(),
    comment: z.string().optional(),
    trackerItems: createArraySchema(z.string()).optional(),
    considered: z.object(conjunctFields),
    similar: createArraySchema(z.object({ ...entityFields, similarity: z.number() })),
    givenParents: createArraySchema(entitySchema).optional(),
    version: countSchema.optional(),
  })
  .openapi("Proposal");
