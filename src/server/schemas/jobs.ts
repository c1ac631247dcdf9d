import { z } from "@hono/zod-openapi";
import type { Job, JobSummary } from "../../core/jobs.ts";
import type { BatchCheck, DiffResult, ImportResult, OntologySummary } from "../../curation/index.ts";
import type { DefinerScores } from "../../definer/index.ts";
import type { ServerStatus } from "../app-context.ts";
import {
  countSchema,
  createArraySchema,
  entitySchema,
  errorCodeSchema,
  problemSchema,
  scoreSchema,
} from "./proposals.ts";

/** Coercion accepts null, so without the metadata the generated parameter would be nullable and optional. */
export const idParameterSchema = z.coerce
  .number()
  .int()
  .openapi({ type: "integer", param: { required: true } });

const ontologySummarySchema: z.ZodType<OntologySummary> = z
  .object({
    classes: countSchema,
    axiomsOutsideProfile: countSchema,
    missingImports: createArraySchema(z.string()),
    warnings: createArraySchema(problemSchema),
  })
  .openapi("Ontology");

const importResultSchema: z.ZodType<ImportResult> = z
  .object({
    terms: countSchema,
    added: countSchema,
    reopened: countSchema,
    undoRevision: countSchema.optional(),
    warnings: createArraySchema(problemSchema),
  })
  .openapi("Intake");

const backtestSchema: z.ZodType<Pick<DefinerScores, "terms"> & { thresholds: readonly object[] }> = z
  .looseObject({
    terms: countSchema,
    thresholds: createArraySchema(
      z.looseObject({
        threshold: scoreSchema,
        conjuncts: countSchema,
        precision: z.number(),
        recall: z.number(),
        terms: countSchema,
        termsRight: z.number(),
      }),
    ),
  })
  .openapi("Backtest", { description: "What `evaluate definer --json` prints. Figures are in percent." });

const diagnosticSchema = z
  .object({ code: errorCodeSchema, message: z.string(), hint: z.string(), term: entitySchema.optional() })
  .openapi("Remark");
const diagnosticFields = {
  refusals: createArraySchema(diagnosticSchema),
  warnings: createArraySchema(diagnosticSchema),
};
const classFields = { id: z.string(), label: z.string().nullable() };

const batchCheckSchema: z.ZodType<BatchCheck> = z
  .object({
    ...diagnosticFields,
    moved: createArraySchema(z.object({ ...classFields, parents: createArraySchema(z.object(classFields)) })),
    existingFaults: countSchema,
    exportWarnings: createArraySchema(
      z.object({ format: z.string(), code: errorCodeSchema, message: z.string(), hint: z.string() }),
    ),
  })
  .openapi("BatchCheck");

const mintedIdsSchema = createArraySchema(z.object({ key: z.string(), id: z.string(), label: z.string() }));

const diffSchema: z.ZodType<DiffResult> = z
  .object({
    ...diagnosticFields,
    patch: z.object({ diff: z.string(), addedLines: countSchema, minted: mintedIdsSchema }).optional(),
  })
  .openapi("Diff");

const jobFields = {
  id: countSchema,
  kind: z.enum(["load", "define", "audit", "backtest", "check", "diff", "tag", "tagNotes", "train"]),
  state: z.enum(["running", "done", "failed", "cancelled"]),
  stage: z.string().optional(),
  done: countSchema.optional(),
  total: countSchema.optional(),
  progress: z.string(),
  share: scoreSchema.optional(),
  error: problemSchema.optional(),
};

export const jobSummarySchema: z.ZodType<JobSummary> = z.object(jobFields).openapi("JobSummary");

export const jobSchema: z.ZodType<Job> = z
  .object({
    ...jobFields,
    result: z
      .union([ontologySummarySchema, importResultSchema, backtestSchema, batchCheckSchema, diffSchema])
      .optional(),
  })
  .openapi("Job");

export const statusSchema: z.ZodType<ServerStatus> = z
  .object({
    files: createArraySchema(z.string()),
    editFile: z.string().optional(),
    idRange: z.string().optional(),
    state: z.string(),
    examples: z.boolean(),
    startScreen: z.enum(["tag", "review"]),
    ontology: ontologySummarySchema.optional(),
    revision: countSchema,
    jobs: createArraySchema(jobSummarySchema),
  })
  .openapi("Status");
