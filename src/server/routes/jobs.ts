import { z } from "@hono/zod-openapi";
import { uploadFormats } from "../../curation/index.ts";
import type { ApiRouter } from "../api.ts";
import type { AppContext } from "../app-context.ts";
import { idParameterSchema, jobSchema, jobSummarySchema, statusSchema } from "../schemas/jobs.ts";
import { countSchema, scoreSchema } from "../schemas/proposals.ts";

export function addJobRoutes(api: ApiRouter, appContext: AppContext): void {
  const { review, ontologyJobs } = appContext;
  const params = z.object({ id: idParameterSchema });
  api.addRoute(
    {
      endpoint: "GET /api/status",
      operationId: "status",
      summary: "What is loaded, the queue's revision and the latest jobs.",
      response: statusSchema,
    },
    appContext.getStatus,
  );

  api.addRoute(
    {
      endpoint: "GET /api/jobs/{id}",
      operationId: "job",
      summary: "A job's progress, and its result once done.",
      params,
      response: jobSchema,
    },
    ({ params }) => review.jobs.get(params.id),
  );

  api.addRoute(
    { endpoint: "DELETE /api/jobs/{id}", operationId: "cancel", summary: "Cancel a job.", params, response: jobSchema },
    ({ params }) => review.jobs.cancel(params.id),
  );

  api.addRoute(
    {
      endpoint: "POST /api/jobs/load",
      operationId: "load",
      summary: "Read the ontology's files again.",
      response: jobSummarySchema,
    },
    () => review.loadOntology().job,
  );

  api.addRoute(
    {
      endpoint: "POST /api/jobs/define",
      operationId: "defineTable",
      summary: "Define a table of terms, sent as the body, and put them in the queue.",
      query: z.strictObject({ format: z.enum(uploadFormats).optional(), encoding: z.string().optional() }),
      body: "application/octet-stream",
      response: jobSummarySchema,
    },
    ({ body, query }) => ontologyJobs.startDefineJob({ bytes: body, ...query }).job,
  );

  api.addRoute(
    {
      endpoint: "POST /api/jobs/audit",
      operationId: "audit",
      summary: "Audit the existing terms, and put the findings in the queue.",
      body: z.strictObject({ minScore: scoreSchema.optional() }),
      response: jobSummarySchema,
    },
    ({ body }) => ontologyJobs.startAuditJob(body.minScore).job,
  );

  api.addRoute(
    {
      endpoint: "POST /api/jobs/backtest",
      operationId: "backtest",
      summary: "Measure precision at each threshold, on the ontology's own terms.",
      response: jobSummarySchema,
    },
    () => ontologyJobs.startBacktestJob(),
  );

  api.addRoute(
    {
      endpoint: "POST /api/jobs/check",
      operationId: "check",
      summary: "Check the accepted terms together.",
      response: jobSummarySchema,
    },
    () => ontologyJobs.startCheckJob(),
  );

  api.addRoute(
    {
      endpoint: "POST /api/jobs/diff",
      operationId: "diff",
      summary:
        "Show what the accepted terms would add to the edit file. `idRange` is like CL:4052000-4052999, or a name in the idranges file.",
      body: z.strictObject({ idRange: z.string().max(200).optional(), source: z.string().optional() }),
      response: jobSummarySchema,
    },
    ({ body }) => ontologyJobs.startDiffJob(body),
  );

  api.addRoute(
    {
      endpoint: "POST /api/apply",
      operationId: "apply",
      summary:
        "Write the diff that this job showed. If the file or the accepted terms have changed, the status is 409.",
      body: z.strictObject({ job: countSchema }),
      response: z.object({ terms: countSchema, addedLines: countSchema }),
    },
    ({ body }) => ontologyJobs.applyDiff(body.job),
  );
}
