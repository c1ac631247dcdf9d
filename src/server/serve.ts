import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { mapSystemError } from "../io/errors.ts";
import { createApp } from "./app.ts";
import type { AppContext } from "./app-context.ts";
import { createListenError } from "./errors.ts";
import type { AccessToken } from "./token.ts";

const loopbackAddress = "127.0.0.1";
const defaultPort = 8747;

/** Listens on loopback, and returns the URL. Without `port`, it uses `defaultPort` or, if that fails, any free port. */
export async function startServer(appContext: AppContext, accessToken: AccessToken, port?: number): Promise<string> {
  // Closing an idle connection would fail a request that a client sends at the same moment.
  const server = createServer({ keepAliveTimeout: 0 }, getRequestListener(createApp(appContext, accessToken).fetch));
  if (port !== undefined) await listenOnPort(server, port);
  else await listenOnPort(server, defaultPort).catch(() => listenOnPort(server, 0));
  return `http://${loopbackAddress}:${(server.address() as { port: number }).port}${accessToken.addressSuffix}`;
}

async function listenOnPort(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, loopbackAddress), "listening");
  } catch (error) {
    throw mapSystemError(error, "", (_, reason) => createListenError(port, reason));
  }
}
