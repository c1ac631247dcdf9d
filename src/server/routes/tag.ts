import { z } from "@hono/zod-openapi";
import { createBratArchive } from "../../annotation/index.ts";
import { createBadRequestError } from "../../core/error.ts";
import { assertionSchema, componentNames, recordSchema } from "../../tagger/index.ts";
import { type ApiRouter, createDownloadResponse, createJsonResponse } from "../api.ts";
import type { AppContext } from "../app-context.ts";
import { createArraySchema, spanSchema } from "../schemas/proposals.ts";
import { convertToZod, languageSchema } from "../schemas/record.ts";

const disableSchema = z.array(z.enum(componentNames)).optional().openapi({
  description: "Components to skip. Their fields are absent from the response. With `ner`, give `entities`.",
});
const inputEntitySchema = z.object({ group: z.string().regex(/\S/), spans: z.array(spanSchema).min(1) });

const correctedEntitySchema = inputEntitySchema.extend({
  assertion: convertToZod(assertionSchema),
  concepts: createArraySchema(z.object({ id: z.string(), label: z.string() })),
});
const correctedDocumentSchema = z.object({
  id: z.string(),
  text: z.string(),
  entities: createArraySchema(correctedEntitySchema),
});

export function addTagRoutes(api: ApiRouter, { tagging }: AppContext): void {
  api.addRoute(
    {
      endpoint: "POST /api/tag",
      operationId: "tag",
      token: "none",
      summary: "Tag one text, and return the record that `axiomine tag` prints.",
      body: z.strictObject({
        text: z.string(),
        lang: languageSchema.nullish(),
        id: z.string().default("text"),
        date: z
          .union([z.iso.date(), z.iso.datetime({ offset: true, local: true })])
          .nullish()
          .openapi({
            description: "The note's date, against which relative dates are resolved.",
          }),
        disable: disableSchema,
        entities: createArraySchema(inputEntitySchema).optional(),
      }),
      response: convertToZod(recordSchema),
    },
    async ({ body: { lang, disable, date, ...document } }) => {
      if (document.entities !== undefined && !disable?.includes("ner")) {
        throw createBadRequestError('"entities" is read only if ner is disabled.', 'Add "disable": ["ner"].');
      }
      return createJsonResponse(
        await tagging.tag({ ...document, date: date ?? undefined }, { lang: lang ?? undefined, disable }),
      );
    },
  );

  api.addRoute(
    {
      endpoint: "POST /api/tag/batch",
      operationId: "tagBatch",
      token: "none",
      summary:
        'Tag JSONL of {"id", "text", "date"}, and stream a record for each line. The `axiomine-job` header names its job.',
      query: z.strictObject({ lang: languageSchema.optional(), disable: disableSchema }),
      body: "application/x-ndjson",
      response: "application/x-ndjson",
    },
    ({ body, query }) => {
      const { job, output } = tagging.tagBatch(body, query);
      return new Response(output, { headers: { "content-type": "application/x-ndjson", "axiomine-job": String(job) } });
    },
  );

  api.addRoute(
    {
      endpoint: "POST /api/brat",
      operationId: "brat",
      token: "none",
      summary: "Turn corrected documents into a zip of BRAT files, which `train tagger --corpus` reads.",
      body: z.strictObject({ documents: z.array(correctedDocumentSchema).min(1) }),
      response: "application/zip",
    },
    ({ body }) => createDownloadResponse(createBratArchive(body.documents), "corrected.zip", "application/zip"),
  );
}
