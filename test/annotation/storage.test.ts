import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { workspaceFormat } from "../../src/annotation/store/format.ts";
import { limits } from "../../src/core/limits.ts";
import { Database } from "../../src/io/database.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import { createTempDirectory } from "../support/files.ts";
import { startServer } from "../support/server.ts";
import { createProject, findFilesContaining, openTab, openWorkspace } from "../support/workspace.ts";

const databaseFile = join("annotations", "workspace.sqlite");
const readFixture = () => gunzipSync(readFileSync("test/fixtures/stored/workspace-1.sqlite.gz"));

test("every acknowledged edit survives SIGKILL, behind the token and in files that only the owner can read", async () => {
  const state = createTempDirectory();
  const startOnState = () =>
    startServer(["--state", state, "--ontology", "examples/diseases.obo", "--vocab", "builtin"], { cwd: "." });
  const first = await startOnState();
  expect(await first.get("/api/status")).toMatchObject({ startScreen: "tag" });
  expect(await first.get("/api/projects")).toMatchObject({ directory: join(state, "annotations"), projects: [] });
  await first.post("/api/projects", { name: "Cardiology" });
  await first.post("/api/tag", { text: "Stateless Xylophone" });
  const form = new FormData();
  form.append("file", new File(["Pas de fièvre."], "lettre é.txt"));
  await fetch(`${first.url}/api/projects/1/import`, { method: "POST", headers: first.headers, body: form });
  let { revision } = await first.get("/api/notes/1");
  const createEdit = (index: number) => ({
    type: "updateEntity",
    entityId: 1,
    concepts: [{ id: `X:${index}`, label: "x" }],
  });
  for (let index = 1; index <= 10; index++)
    revision = (await first.post("/api/notes/1/edits", { revision, edit: createEdit(index) })).note.revision;
  expect((await first.send("POST", "/api/notes/1/edits", { revision: 1, edit: createEdit(0) })).status).toBe(409);
  await expect(startOnState()).rejects.toThrow("AX602");
  await first.kill("SIGKILL");

  const names = ["", ...readdirSync(join(state, "annotations"))];
  expect(names).toContain("workspace.sqlite-wal");
  expect(names.filter((name) => statSync(join(state, "annotations", name)).mode & 0o077)).toEqual([]);
  expect(findFilesContaining(state, "Xylophone")).toEqual([]);

  const second = await startOnState();
  expect(await second.get("/api/notes/1")).toMatchObject({
    name: "lettre é",
    revision,
    entities: [{ concepts: [{ id: "X:10" }] }],
  });
  expect(await second.post("/api/notes/1/undo", { revision })).toMatchObject({
    entities: [{ concepts: [{ id: "X:9" }] }],
  });
  expect(JSON.parse(await second.get("/api/projects/1/export?format=jsonl"))).toMatchObject({ text: "Pas de fièvre." });
  const { paths } = await second.get("/openapi.json");
  for (const path of Object.keys(paths).filter((name) => /projects|notes|concepts/.test(name))) {
    for (const method of Object.keys(paths[path]))
      expect((await fetch(second.url + path.replaceAll(/\{\w+\}/g, "1"), { method })).status, path).toBe(401);
  }
});

test("two connections to one database never overwrite each other's edits", async () => {
  const { stateDirectory, addNote } = await createProject();
  const first = await addNote("Pas de fièvre ni de toux.");
  const second = openTab(openWorkspace(stateDirectory).workspace, first.header);
  const results = await Promise.allSettled([
    first.update("fièvre", { group: "PHEN" }),
    second.update("fièvre", { group: "PHYS" }),
  ]);
  expect(results).toMatchObject([{ status: "fulfilled" }, { reason: { problem: { code: "AX700" } } }]);
  await second.update("toux", { group: "PHYS" });
  expect([...second.entityById.values()].map(({ group }) => group)).toEqual(["PHEN", "PHYS"]);
});

test("deleting a note or a project leaves none of its text, name, annotations or history in any file", async () => {
  const { workspace, stateDirectory, projectId, importFiles } = await createProject();
  const random = createSeededRandom(1);
  const noteCount = 30;
  const getMarker = (id: number) => `zq${id}secret`;
  const lines = Array.from({ length: noteCount }, (_, index) => {
    const marker = getMarker(index + 1);
    const entities = Array.from({ length: 10 }, (_, start) => ({
      group: "DISO",
      spans: [[start, start + 1]],
      concepts: [],
      assertion: { negated: false, hypothetical: false, family: false, historical: false },
    }));
    return JSON.stringify({ id: `${marker}name`, text: `${marker}text `.repeat(1 + 30 * index), lang: "fr", entities });
  });
  await importFiles({ "a.jsonl": lines.join("\n") });
  // Rows that change size make SQLite rebalance its pages, which leaves copies that secure_delete does not clear.
  for (let count = 0; count < 300; count++) {
    const id = 1 + Math.floor(random() * noteCount);
    const concepts = [{ id: "X:1", label: getMarker(id) + "x".repeat(random() * 500) }];
    const { revision } = workspace.getChanges(id, 0).note;
    await workspace.editNote(id, revision, { type: "updateEntity", entityId: 1 + (count % 10), concepts });
  }
  for (let id = 1; id < noteCount; id += 2) {
    expect(findFilesContaining(stateDirectory, getMarker(id))).not.toEqual([]);
    await workspace.deleteNote(id);
    // The search index stores a word without the prefix that it shares with the previous one.
    expect(findFilesContaining(stateDirectory, `q${id}secret`)).toEqual([]);
  }
  expect(workspace.queryQueue(projectId, { search: "zq", order: "import", offset: 0, limit: 1 }).total).toBe(
    noteCount / 2,
  );
  await expect(workspace.getNote(1)).rejects.toThrow("AX612");
  await workspace.deleteProject(projectId);
  expect(findFilesContaining(stateDirectory, "secret")).toEqual([]);
});

test("during a deletion, reads are answered and writes are applied after it", async () => {
  const { workspace, stateDirectory, projectId, addNote } = await createProject();
  const [first, second, edited] = [
    await addNote("Xylophone"),
    await addNote("Zeppelin"),
    await addNote("Pas de toux."),
  ];
  const events: string[] = [];
  await Promise.all([
    workspace.deleteNote(first.id).then(() => events.push("delete")),
    workspace.deleteNote(second.id).then(() => events.push("delete")),
    edited.update("toux", { group: "PHEN" }),
    workspace.renameProject(projectId, "renamed"),
    workspace.getNote(edited.id).then(() => events.push("read")),
  ]);
  expect(events).toEqual(["read", "delete", "delete"]);
  expect(workspace.getProject(projectId)).toMatchObject({ name: "renamed", todoCount: 1 });
  expect((await workspace.getNote(edited.id)).entities).toMatchObject([{ group: "PHEN" }]);
  for (const text of ["ylophone", "eppelin"]) expect(findFilesContaining(stateDirectory, text)).toEqual([]);
});

test("opening a workspace completes an interrupted erasure, removes uploads, and restricts permissions", () => {
  const state = createTempDirectory({ [databaseFile]: readFixture(), "annotations/uploads/1/0.txt": "tamoxifène" });
  chmodSync(join(state, databaseFile), 0o644);
  const connection = new DatabaseSync(join(state, databaseFile));
  connection.exec("DELETE FROM notes; INSERT INTO pending_erasures DEFAULT VALUES");
  connection.close();
  expect(findFilesContaining(state, "tamoxif")).toHaveLength(2);
  openWorkspace(state);
  expect(findFilesContaining(state, "tamoxif")).toEqual([]);
  expect(statSync(join(state, databaseFile)).mode & 0o777).toBe(0o600);
});

test("a version 1 database opens with its notes, history and search index, and its tagging resumes", async () => {
  const { workspace } = openWorkspace(createTempDirectory({ [databaseFile]: readFixture() }));
  expect(workspace.getProject(1)).toMatchObject({
    name: "Oncologie",
    reviewedCount: 1,
    untaggedCount: 1,
    jobs: [{ kind: "tagNotes" }],
  });
  const tab = openTab(workspace, await workspace.getNote(1));
  expect(tab.findEntity("tamoxifène")).toMatchObject({
    status: "stopped",
    corrected: ["status"],
    dosage: { dose: { value: 20 } },
  });
  expect([...tab.relationById.values()]).toContainEqual(expect.objectContaining({ type: "treated_by" }));
  expect(workspace.queryQueue(1, { search: "TAMOXIFENE", order: "import", offset: 0, limit: 9 }).total).toBe(1);
  expect((await tab.undo()).note.state).toBe("todo");
  expect((await tab.undo()).entities[0].status).toBeUndefined();
});

test("a migration runs once, and a newer or foreign file is refused unchanged", () => {
  const state = createTempDirectory({ [databaseFile]: readFixture() });
  const path = join(state, databaseFile);
  const newerFormat = { ...workspaceFormat, migrations: [...workspaceFormat.migrations, "CREATE TABLE added (id)"] };
  for (const _ of ["migrate", "reopen"]) {
    const database = new Database(path, newerFormat);
    expect(database.getNumber("SELECT count(*) FROM notes")).toBe(2);
    database.close();
  }
  const bytes = readFileSync(path);
  expect(() => openWorkspace(state)).toThrow(/AX707 The database has format version 2/);
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect(() => new Database(path, { ...newerFormat, applicationId: 1 })).toThrow("AX708");
  const corruptState = createTempDirectory({ [databaseFile]: "This is not a database file." });
  expect(() => openWorkspace(corruptState)).toThrow("AX708");
});

test("an import past the note limit stores nothing", async () => {
  const { workspace, projectId, importFiles } = await createProject();
  await expect(importFiles({ "a.jsonl": '{"text":"a"}\n'.repeat(limits.maxProjectNotes + 1) })).rejects.toThrow(
    "AX701",
  );
  expect(workspace.getProject(projectId).todoCount).toBe(0);
});
