import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { limits } from "../../src/core/limits.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { createTermTable, startPausableServer, startServer, type TestServer } from "../support/server.ts";

const [ontology, vocab] = ["examples/diseases.obo", "examples/codes.tsv"].map((path) => resolve(path));
const note = "😀 Pas de fièvre.\r\nSa mère a eu un cancer du côlon.";

/** Uses node:http, because `fetch` does not let its caller set these headers. */
function getStatusWithHeaders(url: string, headers: Record<string, string>) {
  return new Promise((onResolve, onReject) => {
    const clientRequest = request(`${url}/api/tag`, { method: "POST", headers }, (response) =>
      onResolve(response.resume().statusCode),
    );
    clientRequest.on("error", onReject).end('{"text": "fever"}');
  });
}

test("tag and define return the records that the command line prints", async () => {
  const server = await startServer(["--ontology", ontology, "--vocab", vocab]);
  const runTag = (...extraArgs: string[]) =>
    parseJsonLines(runCli(["tag", "--text", note, "--vocab", vocab, ...extraArgs]).stdout)[0];
  expect(await server.post("/api/tag", { text: note })).toEqual(runTag());
  expect(await server.post("/api/tag", { text: note, lang: "en" })).toEqual(runTag("--lang", "en"));

  const term = { label: "𝛃 viral meningitis", text: "😀 A meningitis caused by a virus, often with headache." };
  const { stdout } = runCli(["define", "--ontology", ontology, "--label", term.label, "--text", term.text]);
  expect((await server.send("POST", "/api/define", term)).text).toBe(stdout);
  expect(await server.getRows()).toEqual([]);
});

test("without options, notes are not linked to the example ontology's made-up ids", async () => {
  const { url } = await startServer();
  const response = await fetch(`${url}/api/tag`, { method: "POST", body: '{"text": "She has pneumonia."}' });
  expect(await response.json()).toMatchObject({ entities: [{ concepts: [{ id: "ICD10:J18.9" }] }] });
});

test("a batch gives the CLI's lines in order, and an error record for each invalid line", async () => {
  const server = await startServer(["--vocab", vocab]);
  const lines = Array.from({ length: 3000 }, (_, index) =>
    JSON.stringify({ id: `n${index}`, text: `${note} ${index}` }),
  );
  const input = `${lines.join("\n")}\n`;
  expect(await server.post("/api/tag/batch", input)).toBe(runCli(["tag", "-", "--vocab", vocab], { input }).stdout);

  const records = parseJsonLines(
    await server.post("/api/tag/batch", `${input}\n{"id": "x"}\nsecret\r\n{"text": "fever"}`),
  );
  expect(records.slice(3000)).toMatchObject([
    { id: "x", error: { code: "AX112", message: expect.stringContaining("body:3002") } },
    { id: "3003", error: { code: "AX112" } },
    { id: "3004", entities: [{ text: "fever" }] },
  ]);
  expect(await server.post("/api/tag/batch", "")).toBe("");
});

test("a large batch shows progress, blocks no other request, and can be cancelled", async () => {
  const server = await startServer();
  const body = `${JSON.stringify({ text: readFileSync("examples/notes/cardiologie.txt", "utf8") })}\n`.repeat(20_000);
  const response = await fetch(`${server.url}/api/tag/batch`, { method: "POST", body });
  const path = `/api/jobs/${response.headers.get("axiomine-job")}`;
  expect((await server.post("/api/tag", { text: "She has asthma." })).entities).toHaveLength(1);
  expect(await server.get(path)).toMatchObject({ state: "running", progress: expect.stringMatching(/\d of 20000/) });
  await server.send("DELETE", path);
  const records = parseJsonLines(await response.text());
  expect(records.length).toBeLessThan(20_000);
  expect(records.at(-1).error.code).toBe("AX616");

  const abandoned = await fetch(`${server.url}/api/tag/batch`, { method: "POST", body });
  await abandoned.body?.cancel();
  expect((await server.waitForJob({ id: Number(abandoned.headers.get("axiomine-job")) })).state).toBe("cancelled");
});

test("defining a large table blocks no other request, and can be cancelled", async () => {
  const server = await startPausableServer();
  server.pauseAt("Defining terms");
  const { id } = await server.post("/api/jobs/define", createTermTable(30_000));
  await expect.poll(() => server.get(`/api/jobs/${id}`), { timeout: 30_000 }).toHaveProperty("share");
  expect((await server.decide("carditis", { state: "accepted" })).status).toBe(200);
  expect((await server.send("DELETE", `/api/jobs/${id}`)).body).toMatchObject({
    state: "cancelled",
    stage: "Defining terms",
    done: expect.any(Number),
    total: 30_000,
    progress: expect.stringMatching(/^Defining terms: \d+ of 30000/),
  });
  expect(await server.getRows()).toHaveLength(6);
});

test("loading can be cancelled and restarted, and tagging continues meanwhile", async () => {
  const server = await startPausableServer();
  server.pauseAt("Reading the ontology");
  const { id } = await server.post("/api/jobs/load");
  await server.send("DELETE", `/api/jobs/${id}`);
  server.disablePausing();
  expect((await server.send("POST", "/api/define", { label: "x" })).status).toBe(503);
  expect((await server.send("POST", "/api/tag", { text: "fever" })).status).toBe(200);
  await server.post("/api/jobs/load");
  expect((await server.send("POST", "/api/define", { label: "x" })).status).toBe(200);
});

test("a request with a foreign Host or Origin is rejected", async () => {
  const { url } = await startServer();
  const { port } = new URL(url);
  const foreign = [
    { host: `site.example:${port}` },
    { host: `localhost.site.example:${port}` },
    { origin: "http://site.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
  ];
  for (const headers of foreign) expect(await getStatusWithHeaders(url, headers), JSON.stringify(headers)).toBe(403);
  expect(await getStatusWithHeaders(url, { origin: url })).toBe(200);
  expect(await getStatusWithHeaders(url, { host: "localhost:9000", origin: "http://localhost:9000" })).toBe(200);
});

test("a body over the limit gets 413, whether or not its length is declared", async () => {
  const server = await startServer();
  const body = new Uint8Array(limits.maxRequestBytes + 1);
  // The 413 response does not wait for a declared body, and the server soon closes a connection that is still
  // uploading.
  expect(await getStatusWithHeaders(server.url, { "content-length": `${body.length}` })).toBe(413);
  const streamed = { method: "POST", body: new Blob([body]).stream(), duplex: "half" } as const;
  const response = await fetch(`${server.url}/api/tag/batch`, streamed);
  expect([response.status, await response.json()]).toMatchObject([413, { error: { code: "AX613" } }]);
});

test("a body may be chunked, and a client that disconnects in the middle of one causes no stack trace", async () => {
  const server = await startServer();
  const body = new Blob(['{"label": ', '"viral gastritis"}']).stream();
  const chunked = { method: "POST", headers: server.headers, body, duplex: "half" } as const;
  expect((await fetch(`${server.url}/api/queue`, chunked)).status).toBe(200);
  for (const framing of [{ "content-length": "100" }, { "transfer-encoding": "chunked" }]) {
    const upload = request(`${server.url}/api/tag`, {
      method: "POST",
      headers: { ...framing, expect: "100-continue" },
    });
    await once(upload, "continue");
    await once(upload.destroy(), "error");
  }
  await server.post("/api/tag", { text: "fever" });
  await server.kill("SIGTERM");
  expect(server.getOutput()).not.toContain("Unexpected");
});

test("invalid requests get coded errors, and no note is quoted, printed or stored", async () => {
  const server = await startServer();
  const secret = "Zacharie a de la fièvre";
  const nested = `{"text": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
  const bodies = [`{"text": "${secret}"`, secret, { text: [secret] }, { text: secret, lang: secret }, nested, {}];
  for (const body of [...bodies, { text: "", file: "notes.txt" }, Buffer.from(`{"text": "${secret}"}`, "latin1")]) {
    const response = await server.send("POST", "/api/tag", body);
    expect([response.status, response.body.error.code]).toEqual([400, "AX610"]);
    expect(response.text).not.toContain("Zacharie");
  }
  await server.post("/api/tag", { text: secret });
  await server.post("/api/tag/batch", `${JSON.stringify({ text: secret })}\n${secret}`);
  await server.post("/api/brat", { documents: [{ id: "1", text: secret, entities: [] }] });
  for (const path of ["/package.json", "/examples/terms.tsv", "/api/jobs/99", "/api/term?id=EX:1"]) {
    expect((await server.send("GET", path)).status).toBe(404);
  }
  expect((await server.runJob("define", "no\theader\n")).error.code).toBe("AX110");
  await server.kill("SIGTERM");
  const stateDirectory = join(server.cwd, "axiomine-review", "examples");
  const stored = readdirSync(stateDirectory).map((name) => readFileSync(join(stateDirectory, name), "utf8"));
  expect(server.getOutput() + stored.join()).not.toContain("Zacharie");
  expect(readdirSync(stateDirectory).filter((name) => name.startsWith("lock"))).toEqual([]);
});

test("the BRAT download is a valid training corpus", async () => {
  const server = await startServer();
  const text = `\ufeff${note}`;
  const { entities } = await server.post("/api/tag", { text });
  const body = JSON.stringify({ documents: ["a/b", "a/b"].map((id) => ({ id, text, entities })) });
  const zip = join(server.cwd, "corrected.zip");
  writeFileSync(
    zip,
    Buffer.from(await (await fetch(`${server.url}/api/brat`, { method: "POST", body })).arrayBuffer()),
  );
  const { documents } = await readCorpus(zip);
  expect(documents.map((document) => document.text)).toEqual([text, text]);
  expect(documents[1].annotations.map(({ spans }) => text.slice(...spans[0]))).toEqual(
    entities.map((entity) => entity.text),
  );
  const training = runCli(["train", "tagger", "--lang", "fr", "--corpus", zip, "--out", join(server.cwd, "m")]);
  expect(training.status, training.stderr).toBe(0);

  const outOfRangeDocuments = [{ id: "1", text: "x", entities }];
  expect((await server.send("POST", "/api/brat", { documents: outOfRangeDocuments })).status).toBe(400);
});

async function callAnnotationRoutes(callRoute, { waitForJob }: TestServer) {
  await callRoute("post", "/api/projects", { name: "a" });
  await callRoute("post", "/api/projects/1", { name: "b" });
  await callRoute("post", "/api/projects/1/notes", { text: `${note} CRP à 120 mg/L hier.`, date: "2024-01-31" });
  const form = new FormData();
  for (const name of ["a.txt", "b.pdf"]) form.append("file", new File(["Toux."], name));
  await callRoute("post", "/api/projects/1/import?encoding=", form);
  await callRoute("post", "/api/notes/1/edits", { revision: 1, edit: { type: "setState", state: "reviewed" } });
  await callRoute("post", "/api/notes/1/undo", { revision: 2 });
  await callRoute("post", "/api/notes/1/redo", { revision: 3 });
  const { jobs } = await callRoute("post", "/api/projects/1/train", { lang: "fr" });
  await waitForJob(jobs.find(({ kind }) => kind === "train"));
  await callRoute("post", "/api/projects/1/model", { lang: "fr", modelId: 1 });
  await callRoute("post", "/api/projects/1/retag");
  await callRoute("post", "/api/projects/1/resume");
  for (const path of [
    "projects",
    "projects/1",
    "projects/1/notes",
    "projects/1/export",
    "notes/1",
    "notes/1/changes?revision=0",
    "concepts?search=tou",
  ])
    await callRoute("get", `/api/${path}`);
  for (const path of ["projects/1/models/1", "notes/1", "projects/1"]) await callRoute("delete", `/api/${path}`);
}

test("each JSON response conforms to its schema in the OpenAPI document", async () => {
  const cwd = createTempDirectory({ "edit.obo": readFileSync(ontology) });
  const server = await startServer(["--edit-file", "edit.obo", "--vocab", vocab], { cwd });
  const { paths, components } = await server.get("/openapi.json");
  const untestedRoutes = new Set(
    Object.entries(paths).flatMap(([path, item]) => Object.keys(item).map((method) => `${method} ${path}`)),
  );
  const callRoute = async (method: string, address: string, body?: unknown) => {
    const path = address.replace(/\?.*/, "").replace(/\d+/, "{id}").replace(/\d+/, "{modelId}");
    const response = await server.send(method.toUpperCase(), address, body);
    expect(response.status, response.text).toBe(200);
    untestedRoutes.delete(`${method} ${path}`);
    const { schema } = paths[path][method].responses[200].content["application/json"] ?? {};
    const bundledSchema = JSON.stringify({ ...schema, $defs: components.schemas }).replaceAll(
      "components/schemas",
      "$defs",
    );
    if (schema) z.fromJSONSchema(JSON.parse(bundledSchema)).parse(response.body);
    return response.body;
  };
  const runJob = async (kind: string, body?: unknown) => {
    const { id, state } = await server.waitForJob(await callRoute("post", `/api/jobs/${kind}`, body));
    expect(state, kind).toBe("done");
    return callRoute("get", `/api/jobs/${id}`);
  };
  await callRoute("post", "/api/tag", { text: note });
  await callRoute("post", "/api/tag/batch", "");
  await callRoute("post", "/api/brat", { documents: [{ id: "1", text: "", entities: [] }] });
  await callRoute("post", "/api/define", { label: "viral gastritis" });
  const { proposal, revision, decision } = await callRoute("post", "/api/queue", { label: "viral gastritis" });
  await runJob("define", readFileSync("examples/terms.tsv"));
  await callRoute("get", `/api/term?id=${proposal.id}`);
  await callRoute("post", "/api/verdict", { id: proposal.id });
  const decided = await callRoute("post", "/api/decisions", { id: proposal.id, revision, decision });
  await callRoute("get", "/api/undo");
  const undone = await callRoute("post", "/api/undo", { revision: decided.revision });
  const { rows } = await callRoute("post", "/api/relabel", {
    id: proposal.id,
    revision: undone.revision,
    label: "gastritis 2",
  });
  await callRoute("post", "/api/remove", { id: rows[0].id, revision: rows[0].revision });
  await callRoute("post", "/api/bulk", { minScore: 0.9 });
  await callRoute("post", "/api/describe", { ids: ["EX:0000007"] });
  for (const path of ["queue", "bulk", "search?q=tumo", "export?format=obo", "status"])
    await callRoute("get", `/api/${path}`);
  for (const kind of ["load", "audit", "backtest", "check"]) await runJob(kind);
  const { id } = await runJob("diff", { idRange: "EX:0001000-0001999" });
  await callRoute("post", "/api/apply", { job: id });
  await callRoute("delete", `/api/jobs/${id}`);
  await callAnnotationRoutes(callRoute, server);
  expect([...untestedRoutes]).toEqual([]);
});

test("an invalid file or a port in use makes serve exit with a one-line error", async () => {
  const cwd = createTempDirectory({ "bad.obo": "not an ontology\n", "empty.tsv": "" });
  const runServe = (...args: string[]) => runCli(["serve", "--port", "0", ...args], { cwd });
  expect(runServe("--ontology", "missing.obo")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^.*AX101.*\n$/),
  });
  expect(existsSync(join(cwd, "axiomine-review"))).toBe(false);
  expect(runServe("--ontology", "bad.obo")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^.*AX30\d.*\n$/),
  });
  expect(runServe("--vocab", "empty.tsv")).toMatchObject({ status: 2, stderr: expect.stringMatching(/^.*AX102.*\n$/) });
  const { port } = new URL((await startServer()).url);
  expect(runServe("--port", port)).toMatchObject({ status: 2, stderr: expect.stringMatching(/^AX601.*\n$/) });
});

test("a job whose worker thread crashes fails with a coded error, and the server keeps running", async () => {
  const crashScript = `const { parentPort } = require("node:worker_threads");
    const post = parentPort?.postMessage.bind(parentPort);
    if (post) parentPort.postMessage = (message) => (message.progress?.stage.startsWith("Checking") ? process.exit(3) : post(message));`;
  const cwd = createTempDirectory({ "crash.cjs": crashScript });
  const server = await startServer([], { cwd, env: { NODE_OPTIONS: "--require ./crash.cjs" } });
  expect((await server.runJob("check")).error.code).toBe("AX280");
  expect((await server.decide("carditis", { state: "accepted" })).status).toBe(200);
});

test("tag and a batch resolve dates against the note's, and a batch ignores an unreadable one", async () => {
  const server = await startServer([]);
  const document = { text: "Toux depuis hier.", entities: [{ group: "DISO", spans: [[0, 4]] }] };
  const request = { ...document, lang: "fr", disable: ["ner"] };
  const { entities } = await server.post("/api/tag", { ...request, date: "2026-03-14T08:00:00+01:00" });
  expect(entities[0].date).toEqual({ value: "2026-03-13", boundary: "start", span: [12, 16] });
  expect((await server.send("POST", "/api/tag", { ...request, date: "03/04/2026" })).status).toBe(400);

  const lines = ["14/03/2026", "03/04/2026"].map((date) => JSON.stringify({ ...document, note_date: date }));
  const records = parseJsonLines(await server.post("/api/tag/batch?lang=fr&disable=ner", lines.join("\n")));
  expect(records.map((record) => record.entities[0].date.value)).toEqual(["2026-03-13", undefined]);
});
