import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { selectHeldOutIndexes } from "../../src/annotation/held-out.ts";
import { createTagger, trainTagger } from "../../src/index.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { createTempDirectory } from "../support/files.ts";
import { startServer } from "../support/server.ts";
import { createProject } from "../support/workspace.ts";

const correctedText =
  "Pas de fièvre. Douleur thoracique ce matin. Le patient a un asthme. Diabète connu. Migraine le 3 mars 2021, grippe.";
const englishText = "There is no evidence of pneumonia.";

const describeEntities = ({ entities }) =>
  entities.map(({ text, group, assertion, concepts }) => ({
    text,
    group,
    assertion,
    ids: concepts.map(({ id }) => id),
  }));

/** Returns a project with one corrected French note, a French note to do, and a reviewed English one. */
async function createCorrectedProject() {
  const project = await createProject();
  const tab = await project.addNote(correctedText);
  await tab.update("fièvre", { assertion: { negated: false } });
  await tab.update("Douleur thoracique", { spans: tab.findSpans("Douleur thoracique ce matin") });
  await tab.update("asthme", {
    concepts: [{ id: "LOCAL:1", label: "Asthme d'effort" }],
    assertion: { suspected: true },
  });
  await tab.update("Diabète", { concepts: [] });
  await tab.edit({ type: "removeEntity", entityId: tab.findEntity("patient").id });
  await tab.update("Migraine", { date: null });
  await tab.update("grippe", { date: { value: "2021-03-03", span: tab.findSpans("le 3 mars 2021")[0] } });
  const todo = await project.addNote("Elle est suivie pour un asthme et un diabète.");
  const english = await project.addNote(englishText);
  for (const { edit } of [tab, english]) await edit({ type: "setState", state: "reviewed" });
  return { ...project, todo, expected: describeEntities(await project.workspace.getNote(tab.id)) };
}

test("a trained model reproduces the corrections, applies to one language, and can be switched off", async () => {
  const { workspace, projectId, waitForJobs, addNote, todo, expected } = await createCorrectedProject();
  workspace.startTraining(projectId, "fr");
  expect(() => workspace.startTraining(projectId, "en")).toThrow("AX709");
  const { models, jobs } = await waitForJobs();
  expect(jobs).toMatchObject([{ kind: "train", state: "done" }]);
  expect(models).toMatchObject([{ lang: "fr", noteCount: 1, isActive: false, evaluation: undefined }]);
  expect(readFileSync(models[0].path).includes("thoracique")).toBe(false);
  await expect(workspace.setActiveModel(projectId, "en", models[0].id)).rejects.toThrow("AX612");

  const listTodoLinks = async () => {
    await workspace.startRetagging(projectId);
    await waitForJobs();
    const { entities } = await workspace.getNote(todo.id);
    return ["asthme", "diabète"].map((name) => entities.find(({ text }) => text === name).concepts[0]?.id);
  };
  const bundledLinks = await listTodoLinks();
  await workspace.setActiveModel(projectId, "fr", models[0].id);
  expect(await listTodoLinks()).toEqual(["LOCAL:1", undefined]);
  expect(describeEntities((await addNote(correctedText)).header)).toEqual(expected);
  expect((await addNote(englishText)).findEntity("pneumonia").assertion.negated).toBe(true);
  await workspace.setActiveModel(projectId, "fr", null);
  expect(await listTodoLinks()).toEqual(bundledLinks);
  expect(describeEntities(await workspace.getNote(1))).toEqual(expected);
  await workspace.deleteModel(projectId, models[0].id);
  expect(() => readFileSync(models[0].path)).toThrow("ENOENT");
});

test("train tagger reads the reviewed notes of its language from a download, and serve --model applies the result", async () => {
  const { download, expected } = await createCorrectedProject();
  const directory = createTempDirectory();
  const [zip, jsonl, out] = ["notes.zip", "notes.jsonl", "notes.model"].map((name) => join(directory, name));
  writeFileSync(zip, await download("brat"));
  writeFileSync(jsonl, await download("jsonl"));
  expect((await readCorpus(jsonl, { lang: "fr" })).documents).toEqual(
    (await readCorpus(zip, { lang: "fr" })).documents,
  );
  expect(await trainTagger({ lang: "fr", corpora: [zip], out })).toMatchObject({
    documents: 1,
    skippedDocuments: 2,
    from: "bundled",
  });
  const { post } = await startServer(
    ["--model", out, "--ontology", "examples/diseases.obo", "--vocab", "builtin", "--state", directory],
    { cwd: "." },
  );
  const record = await post("/api/tag", { text: correctedText });
  expect(describeEntities(record)).toEqual(expected);
  expect(record.entities.flatMap(({ text, date }) => (date ? text : []))).toEqual(["grippe"]);
  const english = { lang: "en", entities: [{ text: "pneumonia", assertion: { negated: true } }] };
  expect(await post("/api/tag", { text: englishText })).toMatchObject(english);
  expect(await post("/api/tag", { text: englishText, lang: "en" })).toMatchObject(english);
});

test("one note with only DISO entities adapts the bundled model", async () => {
  const directory = createTempDirectory({
    "a.txt": "Pas de fièvre ni de toux.",
    "a.ann": "T1\tDISO 7 13\tfièvre\nT2\tDISO 20 24\ttoux\n",
  });
  const model = join(directory, "a.model");
  expect(await trainTagger({ lang: "fr", corpora: [directory], out: model })).toMatchObject({ from: "bundled" });
  const letter = { id: "", text: readFileSync("examples/notes/cardiologie.txt", "utf8") };
  const [before, after] = await Promise.all(
    [undefined, model].map(
      async (path) =>
        new Set(
          (await createTagger({ model: path })).tag(letter).entities.map(({ group, spans }) => `${group} ${spans}`),
        ),
    ),
  );
  expect(before.symmetricDifference(after).size).toBeLessThan(0.2 * before.size);
});

test("ten reviewed notes give scores on held-out notes, and a cancelled training stores no model", async () => {
  const { workspace, projectId, importFiles, waitForJobs, jobs } = await createProject();
  expect(() => workspace.startTraining(projectId, "fr")).toThrow("AX706");
  const entities = [{ group: "SCALE", spans: [[3, 8]] }];
  const lines = Array.from({ length: 10 }, (_, id) =>
    JSON.stringify({ id, text: `Le Zarit est à ${id}.`, reviewState: "reviewed", entities }),
  );
  await importFiles({ "a.jsonl": lines.join("\n") }, { lang: "fr" });
  await waitForJobs();
  jobs.cancel(workspace.startTraining(projectId, "fr").jobs.at(-1).id);
  workspace.startTraining(projectId, "fr");
  expect((await waitForJobs()).models).toMatchObject([
    {
      noteCount: 10,
      evaluation: {
        heldOutNoteCount: 4,
        heldOutEntityCount: 4,
        before: { recall: { value: 0, low: 0, high: 0 } },
        after: { precision: { value: 1 }, recall: { value: 1 } },
        f1Change: { value: 1 },
      },
    },
  ]);
});

test("copies of a text count once, and are held out together", () => {
  const texts = Array.from({ length: 12 }, (_, index) => `note ${index}`);
  expect(selectHeldOutIndexes([...texts.slice(0, 9), ...texts.slice(0, 9)])).toEqual([]);
  const indexes = selectHeldOutIndexes(texts);
  expect(selectHeldOutIndexes([...texts, ...texts])).toEqual([...indexes, ...indexes.map((index) => index + 12)]);
});
