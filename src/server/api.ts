import { isUtf8 } from "node:buffer";
import { OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { createBadRequestError } from "../core/error.ts";
import { limits } from "../core/limits.ts";
import { parseJsonObject } from "../io/jsonl.ts";
import { problemSchema } from "./schemas/proposals.ts";
import type { AccessToken } from "./token.ts";

/** A route definition provides the route's validation, its handler's types and its entry in the OpenAPI document. */
interface Route<Params extends z.ZodObject, Query extends z.ZodObject, Body, ResponseBody> {
  /** The method and the path, such as "GET /api/jobs/{id}". */
  readonly endpoint: `${"GET" | "POST" | "DELETE"} /${string}`;
  readonly operationId: string;
  readonly summary: string;
  /**
   * Default: "required". Use "none" only for a stateless route, which neither reads nor changes stored state. With
   * "optional", the handler must be stateless unless `isAuthorized` is true.
   */
  readonly token?: keyof typeof securityRequirements;
  readonly params?: Params;
  readonly query?: Query;
  /** A schema for a JSON request body, or a media type for a binary one. */
  readonly body?: z.ZodType<Body> | string;
  /** A schema for a JSON response body, or a media type for a binary one. */
  readonly response: z.ZodType<ResponseBody> | string;
}

interface HandlerInput<Params, Query, Body> {
  readonly params: z.output<Params>;
  readonly query: z.output<Query>;
  readonly body: Body;
  readonly contentType: string | undefined;
  /** Whether the token was verified. */
  readonly isAuthorized: boolean;
}

const errorResponseSchema = z.object({ error: problemSchema }).openapi("Error");

/** OpenAPI's `security` for each value of a route's `token`. An empty requirement allows anonymous requests. */
const securityRequirements: Record<"required" | "optional" | "none", Record<string, string[]>[]> = {
  required: [{ token: [] }],
  optional: [{}, { token: [] }],
  none: [],
};

export class ApiRouter {
  readonly app: OpenAPIHono = new OpenAPIHono();
  private readonly accessToken: AccessToken;

  constructor(accessToken: AccessToken) {
    this.accessToken = accessToken;
    this.app.openAPIRegistry.registerComponent("securitySchemes", "token", {
      type: "http",
      scheme: "bearer",
      description: "The value of AXIOMINE_TOKEN, or else the token in the address that `axiomine serve` printed.",
    });
  }

  /** `handler` returns a value of the `response` schema, or a complete `Response`. */
  addRoute<Params extends z.ZodObject, Query extends z.ZodObject, Body = Uint8Array, ResponseBody = never>(
    route: Route<Params, Query, Body, ResponseBody>,
    handler: (
      input: HandlerInput<Params, Query, Body>,
    ) => NoInfer<ResponseBody> | Response | Promise<NoInfer<ResponseBody> | Response>,
  ): void {
    const [method, path] = route.endpoint.split(" ");
    const { params, query, body, token = "required" } = route;
    this.app.openAPIRegistry.registerPath({
      method: method.toLowerCase() as RouteConfig["method"],
      path,
      operationId: route.operationId,
      summary: route.summary,
      security: securityRequirements[token],
      request: {
        params,
        query,
        body: body === undefined ? undefined : { required: true, content: toOpenApiContent(body) },
      },
      responses: {
        200: { description: "Done.", content: toOpenApiContent(route.response) },
        default: { description: "A coded error.", content: toOpenApiContent(errorResponseSchema) },
      },
    });
    this.app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), async (context) => {
      const authorization = context.req.header("authorization");
      const isAuthorized = token === "required" || (token === "optional" && authorization !== undefined);
      if (isAuthorized) this.accessToken.verifyHeader(authorization);
      const input = {
        isAuthorized,
        contentType: context.req.header("content-type"),
        params: params && validateInput(params, context.req.param()),
        query: query && validateInput(query, readQuery(context, query)),
        body: body && (await readBody(context, body)),
      };
      const result = await handler(input as HandlerInput<Params, Query, Body>);
      return result instanceof Response ? result : createJsonResponse(JSON.stringify(result));
    });
  }
}

export function createJsonResponse(json: string, status = 200): Response {
  return new Response(json, { status, headers: { "content-type": "application/json" } });
}

export function createDownloadResponse(
  content: string | Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array>,
  fileName: string,
  mediaType: string,
): Response {
  return new Response(content, {
    headers: { "content-type": mediaType, "content-disposition": `attachment; filename="${fileName}"` },
  });
}

function toOpenApiContent(format: z.ZodType | string): Record<string, { schema: z.ZodType }> {
  if (typeof format !== "string") return { "application/json": { schema: format } };
  return { [format]: { schema: z.string().openapi({ format: "binary" }) } };
}

/** Returns every value of a parameter that `schema` declares as an array, and the first value of any other. */
function readQuery(context: Context, schema: z.ZodObject): object {
  const isArray = (name: string): boolean =>
    Object.hasOwn(schema.shape, name) && schema.shape[name].safeParse([]).success;
  return Object.fromEntries(
    Object.entries(context.req.queries()).map(([name, values]) => [name, isArray(name) ? values : values?.[0]]),
  );
}

/** Ignores the Content-Type header, so that `curl -d` works without one. */
async function readBody(context: Context, format: z.ZodType | string): Promise<unknown> {
  const bytes = Buffer.from(await context.req.arrayBuffer());
  if (typeof format === "string") return bytes;
  const json = isUtf8(bytes) ? parseJsonObject(new TextDecoder().decode(bytes) || "{}") : undefined;
  if (json === undefined) throw createBadRequestError("The body is not a JSON object in UTF-8.");
  if (isDeeperThan(json, limits.maxRequestDepth))
    throw createBadRequestError(`The JSON nesting depth exceeds the maximum of ${limits.maxRequestDepth}.`);
  return validateInput(format, json);
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}

/** Zod's messages name fields and types, and never quote a value. */
function validateInput<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw createBadRequestError(`${path.length > 0 ? `"${path.join(".")}": ` : ""}${message}.`);
}
