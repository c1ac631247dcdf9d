import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { createTermTable, startServer } from "../support/server.ts";

const [ontology, terms] = ["examples/diseases.obo", "examples/terms.tsv"].map((path) => resolve(path));

function copyVersionOneState() {
  const stateDirectory = createTempDirectory();
  cpSync("test/fixtures/review-1", stateDirectory, { recursive: true });
  return { stateDirectory, log: join(stateDirectory, "decisions.jsonl") };
}

const versionOneStates = {
  "bacterial pneumonia": "accepted",
  "renal carcinoma": "rejected",
  carditis: "applied",
  "viral carditis": "pending",
};

test("a version 1 state directory loads", async () => {
  const { stateDirectory } = copyVersionOneState();
  const server = await startServer(["--state", stateDirectory]);
  expect(await server.getStates()).toEqual(versionOneStates);
  expect((await server.getTerm("viral carditis")).decision.conjuncts[0].id).toBe("EX:0001000");
  expect(await server.get("/api/export?format=obo")).toContain("name: bacterial pneumonia");
  const reproposed = await server.post("/api/define", { label: "renal carcinoma", text: "A carcinoma of the kidney." });
  expect(reproposed.kind).toBe("none");
});

test("kill -9 during writes loses no acknowledged decision, and its lock blocks nothing", async () => {
  const stateDirectory = createTempDirectory();
  const acknowledged = new Map<string, string>();
  for (const round of [0, 1, 2, 3]) {
    const server = await startServer(["--ontology", ontology, "--state", stateDirectory]);
    if (round === 0) await server.runJob("define", createTermTable(400));
    expect(await server.getStates()).toMatchObject(Object.fromEntries(acknowledged));
    const rejectionsText = readFileSync(join(stateDirectory, "rejections.tsv"), "utf8");
    for (const [label, decisionState] of acknowledged)
      expect(rejectionsText.includes(`\t${label}\t`)).toBe(decisionState === "rejected");
    for (const [label, actual] of Object.entries(await server.getStates()))
      expect(rejectionsText.includes(`\t${label}\t`)).toBe(actual === "rejected");
    if (round === 3) break;
    const pendingRows = (await server.getRows()).filter((row) => row.state === "pending");
    const writers = ["accepted", "rejected", "skipped", "rejected"].map(async (decisionState) => {
      for (let row = pendingRows.pop(); row !== undefined; row = pendingRows.pop()) {
        if ((await server.decide(row.label, { state: decisionState })).status === 200)
          acknowledged.set(row.label, decisionState);
      }
    });
    const writerResults = Promise.allSettled(writers);
    while (acknowledged.size < 20 * (round + 1)) await setTimeout(1);
    await server.kill();
    expect((await writerResults).map(({ status }) => status)).toContain("rejected");
  }
});

test.for([
  ["before its log line is written", "decisions.jsonl", "pending"],
  ["before rejections.tsv is replaced", "rejections.tsv", "rejected"],
])("rejections.tsv agrees with the log if the server is killed during a rejection, %s", async ([, file, expected]) => {
  // Once the file "armed" exists, the server kills itself at its first write to `file`.
  const preload = `const fs = require("node:fs");
    const crash = () => fs.existsSync("armed") && process.kill(process.pid, "SIGKILL");
    const { open, rename } = fs.promises;
    fs.promises.rename = (from, to) => (to.endsWith(${JSON.stringify(file)}) && crash(), rename(from, to));
    fs.promises.open = async (path, ...rest) => {
      const handle = await open(path, ...rest);
      const appendFile = handle.appendFile.bind(handle);
      if (path.endsWith(${JSON.stringify(file)})) handle.appendFile = (data) => (crash(), appendFile(data));
      return handle;
    };
    require("node:module").syncBuiltinESMExports();`;
  const cwd = createTempDirectory({ "crash.cjs": preload });
  const first = await startServer(["--state", "state"], { cwd, env: { NODE_OPTIONS: "--require ./crash.cjs" } });
  writeFileSync(join(cwd, "armed"), "");
  await expect(first.decide("renal carcinoma", { state: "rejected" })).rejects.toThrow("fetch failed");
  await first.kill();

  const second = await startServer(["--state", "state"], { cwd });
  expect((await second.getStates())["renal carcinoma"]).toBe(expected);
  expect(readFileSync(join(cwd, "state/rejections.tsv"), "utf8").includes("renal")).toBe(expected === "rejected");
  expect(existsSync(join(cwd, "state/rejections.tsv.journal"))).toBe(false);
});

test("a row that is deleted from rejections.tsv stays deleted after a restart", async () => {
  const stateDirectory = createTempDirectory();
  const file = join(stateDirectory, "rejections.tsv");
  const first = await startServer(["--state", stateDirectory]);
  const header = readFileSync(file, "utf8");
  await first.decide("renal carcinoma", { state: "rejected" });
  await first.kill();
  writeFileSync(file, header);
  await startServer(["--state", stateDirectory]);
  expect(readFileSync(file, "utf8")).toBe(header);
});

test("a version 1 log in which a changed text discarded a decision replays to the same states", async () => {
  const { stateDirectory, log } = copyVersionOneState();
  const [proposal] = parseJsonLines(readFileSync(log, "utf8"))[0].proposals;
  const proposals = [{ ...proposal, definition: `${proposal.definition}.` }];
  appendFileSync(log, `${JSON.stringify({ version: 1, revision: 8, type: "proposed", proposals })}\n`);
  const server = await startServer(["--state", stateDirectory]);
  expect(await server.getStates()).toEqual({ ...versionOneStates, "bacterial pneumonia": "pending" });
});

test("a truncated last line is dropped with a warning, and the log remains appendable", async () => {
  const { stateDirectory, log } = copyVersionOneState();
  const completeLog = readFileSync(log, "utf8");
  appendFileSync(log, '{"version":1,"revision":99,"type":"decided","decisions":[{"id":"NE');
  const server = await startServer(["--state", stateDirectory]);
  await server.decide("viral carditis", { state: "skipped" });
  await server.kill();
  expect(server.getOutput()).toContain("AX604");
  expect(parseJsonLines(readFileSync(log, "utf8")).slice(0, -1)).toEqual(parseJsonLines(completeLog));

  writeFileSync(log, readFileSync(log, "utf8").trimEnd());
  const restarted = await startServer(["--state", stateDirectory]);
  expect((await restarted.getStates())["viral carditis"]).toBe("skipped");
  await restarted.decide("viral carditis", { state: "pending" });
  expect(parseJsonLines(readFileSync(log, "utf8"))).toHaveLength(parseJsonLines(completeLog).length + 2);
});

test.for([
  ["corrupt", (lines: string[]) => lines.with(1, lines[1].slice(0, 40)), /decisions.jsonl:2: AX603/],
  ["missing a line", (lines: string[]) => lines.toSpliced(1, 1), /decisions.jsonl:2: AX603/],
  ["from a newer version", (lines: string[]) => lines.with(0, lines[0].replace(":1,", ":3,")), /AX121/],
] as const)("a log that is %s is rejected, and left unchanged", ([, corruptLines, message]) => {
  const { stateDirectory, log } = copyVersionOneState();
  const corrupted = corruptLines(readFileSync(log, "utf8").split("\n")).join("\n");
  writeFileSync(log, corrupted);
  expect(runCli(["serve", "--state", stateDirectory, "--port", "0"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(readFileSync(log, "utf8")).toBe(corrupted);
});

test("a second server on the same state directory is rejected, and the first keeps running", async () => {
  const stateDirectory = createTempDirectory({ [`lock-${process.pid}-1`]: "stale lock whose pid has been reused" });
  const first = await startServer(["--state", stateDirectory]);
  const second = runCli(["serve", "--state", stateDirectory, "--port", "0"]);
  expect(second).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("AX602") });
  expect((await first.decide("carditis", { state: "accepted" })).status).toBe(200);
});

test("without --state, decisions persist across restarts, and can still be undone", async () => {
  const first = await startServer();
  await first.decide("carditis", { state: "accepted" });
  await first.post("/api/undo", { revision: (await first.decide("carditis", { state: "skipped" })).body.revision });
  await first.kill("SIGINT");
  const second = await startServer([], { cwd: first.cwd });
  expect((await second.getStates()).carditis).toBe("accepted");
  const { undoable } = await second.get("/api/queue");
  expect(undoable).toHaveLength(1);
  await second.post("/api/undo", { revision: undoable[0] });
  expect((await second.getStates()).carditis).toBe("pending");
});

test("a conjunct rejected on the page is not proposed again, by the server or by define --state, until it is undone", async () => {
  const stateDirectory = createTempDirectory();
  const server = await startServer(["--state", stateDirectory]);
  const { proposal, decision } = await server.getTerm("bacterial pneumonia");
  const conjuncts = decision.conjuncts.map((conjunct) =>
    "role" in conjunct ? { ...conjunct, rejected: true } : conjunct,
  );
  await server.decide("bacterial pneumonia", { kind: "subclass", conjuncts });
  const rejection = await server.decide("renal carcinoma", { state: "rejected" });
  const runDefine = () =>
    parseJsonLines(runCli(["define", terms, "--ontology", ontology, "--state", stateDirectory]).stdout);
  const reducedProposal = {
    kind: "subclass",
    parents: [{ label: "pneumonia" }],
    restrictions: [],
    problems: [{ code: "AX606" }],
  };
  expect(runDefine().slice(0, 2)).toMatchObject([reducedProposal, { kind: "none" }]);
  expect(await server.post("/api/define", { label: proposal.label, text: proposal.definition })).toMatchObject(
    reducedProposal,
  );
  await server.post("/api/undo", { revision: rejection.body.revision });
  expect(runDefine()[1].kind).not.toBe("none");
  expect(runCli(["define", terms, "--ontology", ontology, "--state", join(stateDirectory, "typo")]).stderr).toContain(
    "AX605",
  );
});

test("an audit does not repeat a rejected finding", async () => {
  const incompleteTerm =
    '\n[Term]\nid: EX:0000500\nname: viral gastritis\ndef: "A gastritis caused by a virus." []\nis_a: EX:0000001\n';
  const cwd = createTempDirectory({ "o.obo": readFileSync(ontology, "utf8") + incompleteTerm });
  const server = await startServer(["--ontology", "o.obo", "--state", "state"], { cwd });
  const { result } = await server.runJob("audit");
  await server.decide("viral gastritis", { state: "rejected" });
  expect((await server.runJob("audit")).result.terms).toBe(result.terms - 1);
  expect(runCli(["audit", "--ontology", "o.obo", "--state", "state"], { cwd }).stdout).not.toContain(
    '{"id":"EX:0000500"',
  );
});

test("rejections merged into rejections.tsv while the server runs take effect and are preserved", async () => {
  const stateDirectory = createTempDirectory();
  const server = await startServer(["--state", stateDirectory]);
  const file = join(stateDirectory, "rejections.tsv");
  writeFileSync(file, "ID;Label;Rejected;Reason\r\n;carditis;inflammatory disease [EX:0000003];see the minutes\r\n");
  const { id } = await server.getTerm("carditis");
  expect((await server.post("/api/verdict", { id })).warnings).toMatchObject([{ code: "AX606" }]);
  await server.decide("renal carcinoma", { state: "rejected" });
  await server.post("/api/bulk", { minScore: 0.3 });
  expect((await server.getStates()).carditis).toBe("pending");
  expect(readFileSync(file, "utf8")).toMatch(/\tsee the minutes\n.*\trenal carcinoma\t/);
  const accepted = await server.decide("carditis", { state: "accepted" });
  expect(readFileSync(file, "utf8")).not.toContain("see the minutes");
  await server.post("/api/undo", { revision: accepted.body.revision });
  expect(readFileSync(file, "utf8")).toContain("\tcarditis\tinflammatory disease [EX:0000003]\tsee the minutes\n");
});
