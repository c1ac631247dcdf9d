import { z } from "@hono/zod-openapi";
import { limits } from "../../core/limits.ts";
import { addTerm, defineTerm } from "../../curation/index.ts";
import type { TermToDefine } from "../../definer/index.ts";
import { type ApiRouter, createJsonResponse } from "../api.ts";
import type { AppContext } from "../app-context.ts";
import { countSchema, createArraySchema, entityFields, proposalSchema } from "../schemas/proposals.ts";
import { entryFields } from "../schemas/review.ts";

const termSchema = z
  .strictObject({ label: z.string(), text: z.string().optional(), id: z.string().optional() })
  .openapi("TermToDefine");

function toTermToDefine({ text, ...rest }: z.output<typeof termSchema>): TermToDefine {
  return { ...rest, definition: text };
}

export function addOntologyRoutes(api: ApiRouter, { review }: AppContext): void {
  api.addRoute(
    {
      endpoint: "POST /api/define",
      operationId: "define",
      token: "optional",
      summary:
        "Define one term, and return the record that `axiomine define` prints: with the token, as with `--state`. Nothing is stored.",
      body: termSchema,
      response: proposalSchema,
    },
    async ({ body, isAuthorized }) => {
      const term = toTermToDefine(body);
      // The rejections are stored state, and the record names each one that applies.
      return createJsonResponse(
        await (isAuthorized ? defineTerm(review, term) : review.callWorker("defineTerm", { term, rejections: [] })),
      );
    },
  );

  api.addRoute(
    {
      endpoint: "POST /api/queue",
      operationId: "addTerm",
      summary: "Define one term, and put it in the queue. A term that is there already keeps its edits and details.",
      body: termSchema,
      response: z.object({ ...entryFields, undoRevision: countSchema.optional() }),
    },
    ({ body }) => addTerm(review, toTermToDefine(body)),
  );

  api.addRoute(
    {
      endpoint: "GET /api/search",
      operationId: "search",
      summary: "Complete a name or an id, among the non-obsolete classes or roles and the queue's new terms.",
      query: z.strictObject({
        q: z.string().max(limits.maxLabelLength),
        type: z.enum(["class", "role"]).default("class"),
      }),
      response: createArraySchema(z.object({ ...entityFields, synonym: z.string().optional() })),
    },
    ({ query }) => review.callWorker("searchEntities", { query: query.q, type: query.type }),
  );

  api.addRoute(
    {
      endpoint: "POST /api/describe",
      operationId: "describe",
      token: "none",
      summary: "The text and the stated axioms of existing terms.",
      body: z.strictObject({ ids: z.array(z.string()).max(1000) }),
      response: createArraySchema(
        z.object({
          ...entityFields,
          definition: z.string(),
          equivalentTo: createArraySchema(z.string()),
          subClassOf: createArraySchema(z.string()),
        }),
      ),
    },
    ({ body }) => review.callWorker("describeEntities", body.ids),
  );
}
