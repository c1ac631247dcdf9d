import { chmodSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { ApiRouter } from "../../src/server/api.ts";
import { AccessToken } from "../../src/server/token.ts";
import { createTempDirectory } from "../support/files.ts";
import { startServer, testToken } from "../support/server.ts";

const randomTokenEnv = { env: { AXIOMINE_TOKEN: "" } };
const getMode = (...segments: string[]) => statSync(join(...segments)).mode & 0o777;

async function postAnonymously(url: string, body: object) {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(body) });
  expect(response.status).toBe(200);
  return response.text();
}

test("every route but the stateless ones rejects a missing or incorrect token, as OpenAPI declares", async () => {
  const server = await startServer();
  const { revision } = await server.get("/api/queue");
  const { paths, components } = await (await fetch(`${server.url}/openapi.json`)).json();
  expect(components.securitySchemes.token).toMatchObject({ type: "http", scheme: "bearer" });
  const openRoutes: Record<string, unknown> = {};
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { security }] of Object.entries(operations)) {
      const send = (headers = {}) =>
        fetch(`${server.url}${path.replace("{id}", "1")}?token=${testToken}`, { method, headers });
      if ((await send()).status !== 401) {
        openRoutes[`${method} ${path}`] = security;
        continue;
      }
      expect(security).toEqual([{ token: [] }]);
      for (const authorization of ["", "Bearer", "Bearer wrong", `Bearer ${testToken}x`, testToken]) {
        const response = await send({ authorization });
        expect([response.status, (await response.json()).error.code]).toEqual([401, "AX640"]);
        expect(response.headers.get("www-authenticate")).toMatch(/^Bearer/);
      }
    }
  }
  expect(openRoutes).toEqual({
    "post /api/tag": [],
    "post /api/tag/batch": [],
    "post /api/brat": [],
    "post /api/describe": [],
    "post /api/define": [{}, { token: [] }],
  });
  expect((await fetch(`${server.url}/api/queue`, { method: "HEAD" })).status).toBe(401);
  expect((await server.get("/api/queue")).revision).toBe(revision);
});

test("a route that does not declare itself stateless requires the token", async () => {
  const api = new ApiRouter(new AccessToken("secret"));
  api.addRoute({ endpoint: "GET /new", operationId: "new", summary: "", response: z.string() }, () => "state");
  api.app.onError((error) => new Response(error.message));
  const getText = async (headers = {}) => (await api.app.request("/new", { headers })).text();
  expect(await getText()).toContain("AX640");
  expect(await getText({ authorization: "bearer secret" })).toBe('"state"');
});

test("a random token is in the printed address and differs between runs; a configured one is never printed", async () => {
  const [first, second] = [await startServer([], randomTokenEnv), await startServer([], randomTokenEnv)];
  expect(first.printedAddress).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}$/);
  expect(await first.getRows()).toHaveLength(6);
  expect((await fetch(`${first.url}/api/queue`, { headers: second.headers })).status).toBe(401);
  for (const path of ["/", "/main.js", "/openapi.json"]) expect(await first.get(path)).not.toContain(first.token);

  const configured = await startServer();
  await configured.getRows();
  expect(configured.printedAddress).toBe(configured.url);
  expect(configured.getOutput()).not.toContain(testToken);
});

test("a token that is not a valid header value is rejected at startup, without being quoted", async () => {
  const cwd = createTempDirectory();
  const error = await startServer([], { cwd, env: { AXIOMINE_TOKEN: "clé secrète" } }).catch((error) => error);
  expect(error.message).toMatch(/^AX641.*\n$/);
  expect(error.message).not.toContain("secrète");
  expect(existsSync(join(cwd, "axiomine-review"))).toBe(false);
});

test("anonymous responses do not depend on the queue, the decisions or the rejections", async () => {
  const server = await startServer();
  const rejectedTerm = { label: "viral gastritis", text: "A gastritis caused by a virus." };
  const acceptedTerm = { id: "EX:0007777", label: "secret pneumonia", text: "A pneumonia caused by a virus." };
  const dependentTerm = { label: "acute secret pneumonia", text: "A secret pneumonia that is acute." };
  const terms = [rejectedTerm, acceptedTerm, dependentTerm, { ...dependentTerm, id: acceptedTerm.id }];
  const getResponses = () =>
    Promise.all([
      ...terms.map((term) => postAnonymously(`${server.url}/api/define`, term)),
      postAnonymously(`${server.url}/api/describe`, { ids: [acceptedTerm.id, "EX:0000007"] }),
      postAnonymously(`${server.url}/api/tag`, { text: dependentTerm.text }),
    ]);
  const initialResponses = await getResponses();
  for (const [term, state] of [
    [rejectedTerm, "rejected"],
    [acceptedTerm, "accepted"],
  ] as const) {
    await server.post("/api/queue", term);
    expect((await server.decide(term.label, { state })).status).toBe(200);
  }
  await server.post("/api/verdict", { id: (await server.getTerm("carditis")).id });
  expect(await getResponses()).toEqual(initialResponses);

  expect((await server.send("POST", "/api/define", rejectedTerm)).text).toContain("AX606");
  const request = { method: "POST", headers: { authorization: "Bearer wrong" }, body: JSON.stringify(rejectedTerm) };
  expect((await fetch(`${server.url}/api/define`, request)).status).toBe(401);
});

test("anonymous tag batches do not evict the jobs of the review", async () => {
  const server = await startServer();
  const { id } = await server.runJob("check");
  for (let count = 0; count < 60; count++) await postAnonymously(`${server.url}/api/tag/batch`, { text: "" });
  expect((await server.get(`/api/jobs/${id}`)).state).toBe("done");
  expect((await server.get("/api/status")).jobs.filter(({ kind }) => kind === "tag")).toHaveLength(51);
});

test("the state directory and its log are private, whether new or from an earlier run", async () => {
  const cwd = createTempDirectory();
  const directory = join(cwd, "state");
  for (const run of ["new", "existing"]) {
    const server = await startServer(["--state", "state"], { cwd });
    expect(await server.getRows()).toHaveLength(6);
    await server.kill();
    expect([getMode(directory), getMode(directory, "decisions.jsonl")], run).toEqual([0o700, 0o600]);
    chmodSync(directory, 0o755);
    chmodSync(join(directory, "decisions.jsonl"), 0o644);
  }
});

test("a state directory that contains other files keeps its mode, and its log is private", async () => {
  const cwd = createTempDirectory({ "README.md": "" });
  chmodSync(cwd, 0o755);
  await startServer(["--state", "."], { cwd });
  expect([getMode(cwd), getMode(cwd, "decisions.jsonl")]).toEqual([0o755, 0o600]);
});
