import { z } from "@hono/zod-openapi";
import type { ApiRouter } from "../api.ts";
import type { AppContext } from "../app-context.ts";
import {
  conceptSuggestionsSchema,
  editSchema,
  noteChangesSchema,
  noteSchema,
  projectSchema,
} from "../schemas/annotation.ts";
import { idParameterSchema } from "../schemas/jobs.ts";
import { countSchema } from "../schemas/proposals.ts";
import { languageSchema } from "../schemas/record.ts";

const params = z.object({ id: idParameterSchema });
const revisionBody = z.strictObject({ revision: countSchema });

export function addNoteRoutes(api: ApiRouter, { workspace, tagging }: AppContext): void {
  api.addRoute(
    {
      endpoint: "GET /api/notes/{id}",
      operationId: "getNote",
      summary: "A stored note, with its entities and relations.",
      params,
      response: noteSchema,
    },
    ({ params }) => workspace.getNote(params.id),
  );

  api.addRoute(
    {
      endpoint: "DELETE /api/notes/{id}",
      operationId: "deleteNote",
      summary: "Erase a note and its history.",
      params,
      response: projectSchema,
    },
    ({ params }) => workspace.deleteNote(params.id),
  );

  api.addRoute(
    {
      endpoint: "GET /api/notes/{id}/changes",
      operationId: "getNoteChanges",
      summary: "What has changed in a note since `revision`.",
      params,
      query: z.strictObject({ revision: z.coerce.number().int().min(0) }),
      response: noteChangesSchema,
    },
    ({ params, query }) => workspace.getChanges(params.id, query.revision),
  );

  api.addRoute(
    {
      endpoint: "POST /api/notes/{id}/edits",
      operationId: "editNote",
      summary:
        "Save one edit, and return all changes since `revision`. If it conflicts with one of them, the status is 409.",
      params,
      body: revisionBody.extend({ edit: editSchema }),
      response: noteChangesSchema,
    },
    ({ params, body }) => workspace.editNote(params.id, body.revision, body.edit),
  );

  for (const direction of ["undo", "redo"] as const) {
    api.addRoute(
      {
        endpoint: `POST /api/notes/{id}/${direction}`,
        operationId: `${direction}NoteEdit`,
        summary: `${direction === "undo" ? "Undo" : "Redo"} one edit. Unless \`revision\` is current, the status is 409.`,
        params,
        body: revisionBody,
        response: noteChangesSchema,
      },
      ({ params, body }) => workspace.applyHistoryStep(params.id, body.revision, direction),
    );
  }

  api.addRoute(
    {
      endpoint: "GET /api/concepts",
      operationId: "searchConcepts",
      summary: "Search the tagger's vocabularies by name or code.",
      query: z.strictObject({
        search: z.string().max(200),
        lang: languageSchema.default("en"),
        limit: z.coerce.number().int().min(1).max(100).default(20),
      }),
      response: conceptSuggestionsSchema,
    },
    async ({ query }) => ({ concepts: await tagging.searchConcepts(query) }),
  );
}
