import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installEncoderPeers } from "../../bench/encoder/peers.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTinyEncoder, synonymSets, tinyVocabulary } from "../support/encoder.ts";
import { createTempDirectory } from "../support/files.ts";
import { startServer } from "../support/server.ts";

const env = { NODE_PATH: installEncoderPeers() };
const text = "😀 Fièvre, prurit et asthme. Pas de pneumonie.";

function createWorkspace(files = {}) {
  const cwd = createTempDirectory({ "terms.tsv": tinyVocabulary, ...files });
  return { cwd, run: (...args: string[]) => runCli(args, { cwd, env }) };
}

function getLinks({ entities }) {
  return entities.map(({ text, concepts }) => [text, ...concepts.flatMap(({ id, match }) => [id, match.kind])]);
}

test("tag links by embedding with the real ONNX runtime, from a table or an index", () => {
  const { cwd, run } = createWorkspace();
  const encoder = ["--encoder", createTinyEncoder()];
  const { stdout, status } = run(
    "tag",
    "--text",
    text,
    "--vocab",
    "terms.tsv",
    ...encoder,
    "--unlinked",
    "unlinked.tsv",
  );
  expect(status).toBe(0);
  expect(getLinks(JSON.parse(stdout))).toEqual([
    ["Fièvre", "X:3", "exact"],
    ["prurit", "X:2", "meaning"],
    ["asthme", "X:1", "meaning"],
    ["pneumonie"],
  ]);
  expect(readFileSync(join(cwd, "unlinked.tsv"), "utf8").match(/pneumonie|prurit/g)).toEqual(["pneumonie"]);

  run("index", "terms.tsv", ...encoder, "--out", "terms.index");
  expect(run("tag", "--text", text, "--vocab", "terms.index", ...encoder, "--workers", "2").stdout).toBe(stdout);
  expect(run("tag", "--text", text, "--vocab", "terms.index").stdout).toBe(
    run("tag", "--text", text, "--vocab", "terms.tsv").stdout,
  );
});

test("a long document and a long label keep exact offsets and correct links", () => {
  const longText = `${text}\n`.repeat(8000);
  const { run } = createWorkspace({
    "notes.jsonl": `${JSON.stringify({ id: "long", text: longText })}\nnot json\n`,
    "terms.tsv": tinyVocabulary.replace("Itching", `Itching${" skin".repeat(150)}`),
  });
  const { stdout, status } = run("tag", "notes.jsonl", "--vocab", "terms.tsv", "--encoder", createTinyEncoder());
  const [{ entities }, failed] = parseJsonLines(stdout);
  expect([status, failed.error.code]).toEqual([1, "AX112"]);
  const codePoints = [...longText];
  const linked = entities.filter(({ concepts }) => concepts[0]?.id === "X:2");
  expect(linked.map(({ spans }) => codePoints.slice(...spans[0]).join(""))).toEqual(Array(8000).fill("prurit"));
});

test("an index rejects a different encoder, naming both, and accepts its own encoder after a rename", () => {
  const { run } = createWorkspace();
  const originalEncoder = createTinyEncoder();
  run("index", "terms.tsv", "--encoder", originalEncoder, "--out", "terms.index");
  const runTag = (encoder: string) => run("tag", "--text", text, "--vocab", "terms.index", "--encoder", encoder);
  expect(runTag(createTinyEncoder({ name: "other", known: synonymSets.toReversed() }))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('terms.index: AX292 The index was built with the encoder "tiny", not "other".'),
  });
  renameSync(originalEncoder, `${originalEncoder}-moved`);
  expect(runTag(`${originalEncoder}-moved`).status).toBe(0);
});

test.each([
  ["a truncated model", { files: { "onnx/model.onnx": "\x08" } }, "model.onnx: AX291"],
  ["a Git LFS pointer to a model", { files: { "onnx/model.onnx": "version https://git-lfs" } }, "model.onnx: AX291"],
  ["a model for another task", { output: "logits" }, "no output named last_hidden_state"],
  ["a corrupt tokenizer", { files: { "tokenizer.json": "{" } }, "tokenizer.json: AX291"],
  ["a JSON file that is not a tokenizer", { files: { "tokenizer.json": "{}" } }, "tokenizer.json: AX291"],
])("rejects %s with a one-line error", (_, settings, message) => {
  const { run } = createWorkspace();
  const { status, stderr } = run(
    "tag",
    "--text",
    text,
    "--vocab",
    "terms.tsv",
    "--encoder",
    createTinyEncoder(settings),
  );
  expect([status, stderr.trimEnd().split("\n")]).toEqual([2, [expect.stringContaining(message)]]);
});

test("rejects an invalid encoder directory, a missing vocabulary, and an output that would overwrite the model", () => {
  const { run } = createWorkspace({ "bare/tokenizer.json": "{}" });
  const runTag = (...options: string[]) => run("tag", "--text", text, ...options).stderr;
  const encoder = createTinyEncoder();
  expect(runTag("--vocab", "terms.tsv", "--encoder", "missing")).toContain("AX101");
  expect(runTag("--vocab", "terms.tsv", "--encoder", ".")).toContain("no tokenizer.json");
  expect(runTag("--vocab", "terms.tsv", "--encoder", "bare")).toContain("no .onnx file");
  expect(runTag("--encoder", encoder)).toContain("--vocab");
  expect(runTag("--vocab", "terms.tsv", "--encoder", encoder, "--out", `${encoder}/onnx/model.onnx`)).toContain(
    "AX107",
  );
});

test("serve links by embedding on both tag routes, including entities in the request", async () => {
  const { cwd, run } = createWorkspace();
  const options = ["--vocab", "terms.tsv", "--encoder", createTinyEncoder()];
  const server = await startServer(options, { cwd, env });
  const expected = run("tag", "--text", text, ...options).stdout;
  expect(expected).toContain('"meaning"');
  expect(await server.post("/api/tag", { text })).toEqual(JSON.parse(expected));
  expect(await server.post("/api/tag/batch", JSON.stringify({ id: "text", text }))).toBe(expected);
  const entities = [{ group: "DISO", spans: [[10, 16]] }];
  const response = await server.post("/api/tag", { text, entities, disable: ["ner"] });
  expect(getLinks(response)).toEqual([["prurit", "X:2", "meaning"]]);
});
