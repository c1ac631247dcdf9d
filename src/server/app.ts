import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Context, Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import type { ErrorCode } from "../core/error.ts";
import { createBadRequestError, createNotFoundError, toProblem } from "../core/error.ts";
import { limits } from "../core/limits.ts";
import { getPackagePath, getPackageVersion, readFileBytes } from "../io/files.ts";
import { ApiRouter, createJsonResponse } from "./api.ts";
import type { AppContext } from "./app-context.ts";
import { createCrossOriginError, createRequestTooLargeError } from "./errors.ts";
import { addJobRoutes } from "./routes/jobs.ts";
import { addNoteRoutes } from "./routes/notes.ts";
import { addOntologyRoutes } from "./routes/ontology.ts";
import { addProjectRoutes } from "./routes/projects.ts";
import { addReviewRoutes } from "./routes/review.ts";
import { addTagRoutes } from "./routes/tag.ts";
import type { AccessToken } from "./token.ts";

/** Any other error code is a client error, with status 400. */
const httpStatusByErrorCode: Readonly<Record<ErrorCode, number>> = {
  AX106: 507,
  AX109: 500,
  AX280: 500,
  AX602: 409,
  AX607: 409,
  AX611: 403,
  AX612: 404,
  AX613: 413,
  AX614: 409,
  AX615: 422,
  AX616: 503,
  AX617: 429,
  AX618: 500,
  AX640: 401,
  AX700: 409,
  AX701: 413,
  AX708: 500,
  AX709: 429,
};

/** The complete list of files that are served, by URL path. */
const staticFiles = {
  "/": [["dist", "ui", "index.html"], "text/html; charset=utf-8"],
  "/main.js": [["dist", "ui", "main.js"], "text/javascript; charset=utf-8"],
  "/main.css": [["dist", "ui", "main.css"], "text/css; charset=utf-8"],
  "/inter.woff2": [["dist", "ui", "inter.woff2"], "font/woff2"],
  "/icon.svg": [["dist", "ui", "icon.svg"], "image/svg+xml"],
  "/examples/cardiologie.txt": [["examples", "notes", "cardiologie.txt"], "text/plain; charset=utf-8"],
  "/examples/discharge.txt": [["examples", "notes", "discharge.txt"], "text/plain; charset=utf-8"],
} as const;

const routeGroups = [addTagRoutes, addProjectRoutes, addNoteRoutes, addOntologyRoutes, addReviewRoutes, addJobRoutes];

const [self, none] = [["'self'"], ["'none'"]];
const contentSecurityPolicy = {
  defaultSrc: self,
  baseUri: none,
  formAction: none,
  frameAncestors: none,
  objectSrc: none,
};

export function createApp(appContext: AppContext, accessToken: AccessToken): OpenAPIHono {
  const api = new ApiRouter(accessToken);
  const { app } = api;
  app.use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false, referrerPolicy: "same-origin" }));
  app.use(rejectCrossOriginRequests);
  app.use(
    bodyLimit({
      maxSize: limits.maxRequestBytes,
      onError: (context): never => {
        throw createRequestTooLargeError(context.req.header("content-length"));
      },
    }),
  );
  for (const addRoutes of routeGroups) addRoutes(api, appContext);
  app.doc31("/openapi.json", { openapi: "3.1.0", info: { title: "axiomine", version: getPackageVersion() } });
  for (const [path, [pathSegments, mediaType]] of Object.entries(staticFiles)) {
    const content = Buffer.from(readFileBytes(getPackagePath(...pathSegments)));
    app.get(path, () => new Response(content, { headers: { "content-type": mediaType } }));
  }
  app.notFound(() => createErrorResponse(createNotFoundError("route")));
  app.onError(createErrorResponse);
  return app;
}

/**
 * Any site that the user visits can send requests to loopback, and could read the responses by DNS rebinding. The port
 * is not checked, so that a tunnel works.
 */
async function rejectCrossOriginRequests(context: Context, next: Next): Promise<void> {
  const { host = "", origin = `http://${host}`, "sec-fetch-site": site = "none" } = context.req.header();
  const isLoopbackHost = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i.test(host);
  // A cross-site link may navigate to the page.
  const isSameOrigin = site === "same-origin" || site === "none" || context.req.path === "/";
  if (!isLoopbackHost) throw createCrossOriginError("Host", host);
  if (origin !== `http://${host}`) throw createCrossOriginError("Origin", origin);
  if (!isSameOrigin) throw createCrossOriginError("Sec-Fetch-Site", site);
  await next();
  context.header("cache-control", "no-store");
}

function createErrorResponse(error: Error): Response {
  // Node fails the read of a body with this code if the client disconnects, which is not a bug to report.
  const isDisconnect = (error as NodeJS.ErrnoException).code === "ECONNRESET";
  const problem = toProblem(
    isDisconnect ? createBadRequestError("The connection closed before the end of the body.") : error,
  );
  const response = createJsonResponse(JSON.stringify({ error: problem }), httpStatusByErrorCode[problem.code] ?? 400);
  if (response.status === 401) response.headers.set("www-authenticate", 'Bearer realm="axiomine"');
  return response;
}
