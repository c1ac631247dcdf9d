import { Readable } from "node:stream";
import { z } from "@hono/zod-openapi";
import { downloadFormats } from "../../annotation/index.ts";
import { createBadRequestError } from "../../core/error.ts";
import { type ApiRouter, createDownloadResponse } from "../api.ts";
import type { AppContext } from "../app-context.ts";
import {
  importSummarySchema,
  noteFilterSchema,
  noteSchema,
  projectSchema,
  queuePageSchema,
  queueQuerySchema,
  workspaceSchema,
} from "../schemas/annotation.ts";
import { idParameterSchema } from "../schemas/jobs.ts";
import { languageSchema } from "../schemas/record.ts";

const params = z.object({ id: idParameterSchema });
const nameSchema = z.string().trim().min(1).max(200);
const projectBody = z.strictObject({ name: nameSchema });
/** A form sends an empty value for a field that is not filled in. */
const optionSchema = z
  .string()
  .trim()
  .transform((value) => value || undefined)
  .optional();

const downloads = {
  brat: { fileName: "corrected.zip", mediaType: "application/zip" },
  jsonl: { fileName: "corrected.jsonl", mediaType: "application/x-ndjson" },
} as const;

export function addProjectRoutes(api: ApiRouter, { workspace }: AppContext): void {
  api.addRoute(
    {
      endpoint: "GET /api/projects",
      operationId: "listProjects",
      summary: "The annotation projects, and the directory that stores them.",
      response: workspaceSchema,
    },
    () => workspace.getSummary(),
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects",
      operationId: "createProject",
      summary: "Create an annotation project.",
      body: projectBody,
      response: projectSchema,
    },
    ({ body }) => workspace.createProject(body.name),
  );

  api.addRoute(
    {
      endpoint: "GET /api/projects/{id}",
      operationId: "getProject",
      summary: "A project's counts, models and latest jobs.",
      params,
      response: projectSchema,
    },
    ({ params }) => workspace.getProject(params.id),
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects/{id}",
      operationId: "renameProject",
      summary: "Rename a project.",
      params,
      body: projectBody,
      response: projectSchema,
    },
    ({ params, body }) => workspace.renameProject(params.id, body.name),
  );

  api.addRoute(
    {
      endpoint: "DELETE /api/projects/{id}",
      operationId: "deleteProject",
      summary: "Erase a project, with its notes and models.",
      params,
      response: workspaceSchema,
    },
    ({ params }) => workspace.deleteProject(params.id),
  );

  api.addRoute(
    {
      endpoint: "GET /api/projects/{id}/notes",
      operationId: "listNotes",
      summary: "A page of the project's notes, by default the least certain first.",
      params,
      query: queueQuerySchema,
      response: queuePageSchema,
    },
    ({ params, query }) => workspace.queryQueue(params.id, query),
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects/{id}/notes",
      operationId: "addNote",
      summary: "Store one note, and return it tagged.",
      params,
      body: z.strictObject({
        text: z.string(),
        name: nameSchema.optional(),
        lang: languageSchema.optional(),
        date: z.iso.date().optional(),
      }),
      response: noteSchema,
    },
    ({ params, body }) => workspace.addNote(params.id, body),
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects/{id}/import",
      operationId: "importNotes",
      summary:
        "Store the notes of the form's files: whatever `tag` reads, BRAT, or JSONL with entities. A job tags them.",
      params,
      query: z.strictObject({
        lang: languageSchema.optional(),
        encoding: optionSchema,
        textColumn: optionSchema,
        idColumn: optionSchema,
        dateColumn: optionSchema,
      }),
      body: "multipart/form-data",
      response: importSummarySchema,
    },
    async ({ params, query, body, contentType }) =>
      workspace.importFiles(params.id, await parseFiles(body, contentType), query),
  );

  api.addRoute(
    {
      endpoint: "GET /api/projects/{id}/export",
      operationId: "exportNotes",
      summary: "Download the notes with their annotations, as a zip of BRAT files or as JSONL.",
      params,
      query: noteFilterSchema.extend({ format: z.enum(downloadFormats).default("brat") }),
      response: "application/octet-stream",
    },
    async ({ params, query: { format, ...filter } }) => {
      const content = Readable.toWeb(
        Readable.from(await workspace.exportNotes(params.id, format, filter)),
      ) as ReadableStream;
      return createDownloadResponse(content, downloads[format].fileName, downloads[format].mediaType);
    },
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects/{id}/train",
      operationId: "trainModel",
      summary: "Start a job that adapts the model of a language to the project's reviewed notes.",
      params,
      body: z.strictObject({ lang: languageSchema }),
      response: projectSchema,
    },
    ({ params, body }) => workspace.startTraining(params.id, body.lang),
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects/{id}/model",
      operationId: "setActiveModel",
      summary: "Choose the project's model for a language. A `modelId` of null is the server's own.",
      params,
      body: z.strictObject({ lang: languageSchema, modelId: z.int().nullable() }),
      response: projectSchema,
    },
    ({ params, body }) => workspace.setActiveModel(params.id, body.lang, body.modelId),
  );

  api.addRoute(
    {
      endpoint: "DELETE /api/projects/{id}/models/{modelId}",
      operationId: "deleteModel",
      summary: "Delete a trained model.",
      params: params.extend({ modelId: idParameterSchema }),
      response: projectSchema,
    },
    ({ params }) => workspace.deleteModel(params.id, params.modelId),
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects/{id}/resume",
      operationId: "resumeTagging",
      summary: "Start a job that tags the notes that a cancelled or failed job left untagged.",
      params,
      response: projectSchema,
    },
    ({ params }) => workspace.resumeTagging(params.id),
  );

  api.addRoute(
    {
      endpoint: "POST /api/projects/{id}/retag",
      operationId: "retagNotes",
      summary: "Start a job that tags the unedited notes again, with the active models.",
      params,
      response: projectSchema,
    },
    ({ params }) => workspace.startRetagging(params.id),
  );
}

async function parseFiles(body: Uint8Array, contentType = ""): Promise<File[]> {
  const response = new Response(body as Uint8Array<ArrayBuffer>, { headers: { "content-type": contentType } });
  const form = await response.formData().catch(() => new FormData());
  const files = [...form.values()].filter((value) => typeof value !== "string");
  if (files.length === 0)
    throw createBadRequestError(
      "The body is not multipart/form-data with a file.",
      "Send it as curl -F file=@notes.csv does.",
    );
  return files;
}
