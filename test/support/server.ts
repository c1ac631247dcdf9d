import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { cliPath } from "./cli.ts";
import { createTempDirectory } from "./files.ts";

/** The AXIOMINE_TOKEN of a test's server, unless its `env` overrides it. */
export const testToken = "test-token";

/** Starts `axiomine serve` on a free port until the test finishes. `send` and its wrappers send the token. */
export async function startServer(args: string[] = [], { cwd = createTempDirectory(), cli = cliPath, env = {} } = {}) {
  const child = spawn(process.execPath, [cli, "serve", "--port", "0", ...args], {
    cwd,
    env: { ...process.env, AXIOMINE_TOKEN: testToken, ...env },
  });
  const exited = once(child, "close");
  const kill = async (signal: NodeJS.Signals = "SIGKILL") => {
    child.kill(signal);
    await exited;
  };
  onTestFinished(() => kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const failure = exited.then(() => Promise.reject(new Error(output)));
  const printedAddress = String(await Promise.race([once(child.stdout, "data"), failure])).trim();
  const { origin: url, searchParams } = new URL(printedAddress);
  const token = searchParams.get("token") ?? testToken;
  const headers = { authorization: `Bearer ${token}` };

  /** A `body` that is an object is sent as JSON. */
  const send = async (method: string, path: string, body?: unknown) => {
    const isRaw =
      body === undefined || typeof body === "string" || body instanceof Uint8Array || body instanceof FormData;
    const response = await fetch(url + path, {
      method,
      headers,
      body: isRaw ? (body as string) : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type") === "application/json";
    return { status: response.status, text, body: isJson ? JSON.parse(text) : undefined };
  };
  const sendExpectingOk = async (method: string, path: string, body?: unknown) => {
    const response = await send(method, path, body);
    if (response.status !== 200) throw new Error(`${path}: ${response.text}`);
    return response.body ?? response.text;
  };
  const get = (path: string) => sendExpectingOk("GET", path);
  const post = (path: string, body?: unknown) => sendExpectingOk("POST", path, body);
  const waitForJob = async ({ id }: { id: number }) => {
    for (; ; await setTimeout(20)) {
      const job = await get(`/api/jobs/${id}`);
      if (job.state !== "running") return job;
    }
  };
  const getRows = async () => (await get("/api/queue")).rows;
  const getTerm = async (label: string) => {
    const { id } = (await getRows()).find((row) => row.label === label);
    return { id, ...(await get(`/api/term?id=${encodeURIComponent(id)}`)) };
  };
  return {
    url,
    printedAddress,
    token,
    headers,
    cwd,
    kill,
    send,
    get,
    post,
    waitForJob,
    getRows,
    getTerm,
    getOutput: () => output,
    runJob: async (kind: string, body?: unknown) => waitForJob(await post(`/api/jobs/${kind}`, body)),
    getStates: async () => Object.fromEntries((await getRows()).map(({ label, state }) => [label, state])),
    /** Overwrites `fields` in the decision for the term with `label`. */
    async decide(label: string, fields: object) {
      const { id, revision, decision } = await getTerm(label);
      return send("POST", "/api/decisions", { id, revision, decision: { ...decision, ...fields } });
    },
  };
}

/**
 * Starts a server on the examples whose jobs can be paused, so that tests do not depend on machine speed. After
 * `pauseAt(stage)`, a worker thread that reports progress for `stage` blocks until it is cancelled. The stage
 * "Tagging notes" instead delays the tagged notes until `disablePausing`.
 */
export async function startPausableServer() {
  const preloadScript = `const { parentPort } = require("node:worker_threads");
    const post = parentPort?.postMessage.bind(parentPort);
    if (post) parentPort.postMessage = (message) => {
      const readStage = () => require("node:fs").readFileSync("stage", "utf8");
      while (message.result?.[0]?.entities && readStage() === "Tagging notes")
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      const stage = readStage();
      post(message);
      const isPaused = message.progress?.stage === stage;
      if (isPaused) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    };`;
  const cwd = createTempDirectory({ "pause.cjs": preloadScript, stage: "" });
  const server = await startServer([], { cwd, env: { NODE_OPTIONS: "--require ./pause.cjs" } });
  const pauseAt = (stage: string) => writeFileSync(join(cwd, "stage"), stage);
  return { ...server, pauseAt, disablePausing: () => pauseAt("") };
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** Returns a table of `count` distinct terms that the example ontology can define. */
export function createTermTable(count: number) {
  const rows = Array.from(
    { length: count },
    (_, index) => `type ${index} pneumonia\tA pneumonia of type ${index}, often mild.`,
  );
  return ["label\tdefinition", ...rows, ""].join("\n");
}
