import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  captureDownload,
  dropFiles,
  dropPaths,
  expectAccessible,
  openPage,
  waitForText,
  waitUntil,
  waitUntilIdle,
} from "../support/browser.ts";
import { createTempDirectory } from "../support/files.ts";
import { startPausableServer, startServer } from "../support/server.ts";
import { createBratFiles, createWorkspaceDriver, openWorkspace } from "../support/workspace-page.ts";

test("refused files are all named, and are retried with an encoding and a column", async () => {
  const server = await startServer(["--vocab", "builtin"]);
  // A server with a vocabulary and no ontology opens on this screen.
  const { page } = await openPage(server.url);
  const { expectRows, expectTitle, getButton } = createWorkspaceDriver(page);
  await expectTitle("Add notes");
  await dropFiles(page, {
    "good.txt": "She has asthma.",
    "latin.txt": Buffer.from("Pas de fièvre.", "latin1"),
    "scan.pdf": "%PDF-1.4",
  });
  await waitForText(page.getByRole("alert")).toMatch(/latin\.txt.*choose its encoding.*scan\.pdf/s);
  await expectAccessible(page);
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await getButton("Retry 2 files").click();
  await getButton("Retry 1 file").waitFor();

  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "table.csv", mimeType: "text/csv", buffer: Buffer.from("id,body\na,Toux.\nb,Cough.\n") });
  await waitForText(page.getByRole("alert")).toMatch(/table\.csv.*Name its text column/);
  await page.getByLabel("Text column").fill("body");
  await getButton("Retry 1 file").click();
  await page.getByLabel("Sort").selectOption("import");
  await expectRows().toEqual(["good", "latin", "a", "b"]);
  await waitUntilIdle(page);
  await page.getByRole("option", { name: /^latin/ }).click();
  await waitForText(page.locator(".line")).toBe("Pas de fièvre.");
});

test("a dropped directory is imported with its subdirectories, and without its hidden files", async () => {
  const server = await startServer();
  const { page, errors, expectTitle, waitUntilSaved } = await openWorkspace(server.url);
  const directory = createTempDirectory({
    ...createBratFiles("notes/train/letter", "Cough today.", { Cough: "DISO" }),
    ...createBratFiles("notes/test/letter", "On codeine.", { codeine: "CHEM" }),
    "notes/plain.txt": "She has asthma.",
    "notes/.git/hidden.txt": "Fever.",
    "empty/.hidden.txt": "Fever.",
  });
  await expectTitle("Add notes");
  await dropPaths(page, [join(directory, "notes")]);
  await waitUntilSaved();
  const { notes } = await server.get("/api/projects/1/notes");
  expect(notes.map(({ name, excerpt }) => `${name}: ${excerpt}`).sort()).toEqual([
    "letter: Cough today.",
    "letter: On codeine.",
    "plain: She has asthma.",
  ]);
  await dropPaths(page, [join(directory, "empty")]);
  await page.getByText("The directory has no files.").first().waitFor();
  expect(errors).toEqual([]);
});

test("cancelled tagging resumes with the notes that are not yet tagged", async () => {
  const server = await startPausableServer();
  const getProject = () => server.get("/api/projects/1");
  await server.post("/api/projects", { name: "a" });
  const form = new FormData();
  const rows = Array.from({ length: 110 }, (_, index) => `n${index},She has asthma.`);
  form.append("file", new File([["id,text", ...rows].join("\n")], "notes.csv"));
  server.pauseAt("Tagging notes");
  await fetch(`${server.url}/api/projects/1/import`, { method: "POST", headers: server.headers, body: form });
  await server.send("DELETE", `/api/jobs/${(await getProject()).jobs[0].id}`);
  server.disablePausing();
  // The batch that was running is still stored.
  await waitUntil(async () => (await getProject()).untaggedCount).toBe(10);

  const { errors, getButton, waitUntilSaved } = await openWorkspace(`${server.url}/#tag/1`);
  await waitUntilSaved();
  await getButton("Resume tagging").click();
  await waitUntil(getProject).toMatchObject({ untaggedCount: 0, jobs: [{ state: "done" }] });
  await getButton("Resume tagging").waitFor({ state: "detached" });
  expect(await server.get("/api/notes/1")).toMatchObject({ revision: 1 });
  expect(errors).toEqual([]);
});

test("the queue is sorted, searched and paged, and one key reviews a note and opens the next", async () => {
  const server = await startServer();
  const { page, keyboard, errors, expectRows, expectTitle, getButton, waitUntilSaved } = await openWorkspace(
    server.url,
  );
  const texts = ["She has asthma.", "Mild left basal crackles.", "No fever."];
  const rows = Array.from({ length: 210 }, (_, index) => `n${index},${texts[index % 3]}`);
  await expectTitle("Add notes");
  await dropFiles(page, { "notes.csv": ["id,text", ...rows].join("\n") });
  await waitUntilSaved();
  await waitUntil(async () => (await server.get("/api/projects")).projects[0].untaggedCount).toBe(0);
  const { id: projectId } = (await server.get("/api/projects")).projects[0];
  const { notes } = await server.get(`/api/projects/${projectId}/notes?order=uncertainty`);
  await waitUntil(async () => {
    await page.locator("#queue").press("Home");
    return page.getByRole("heading", { level: 1 }).innerText();
  }).toBe(notes[0].name);
  expect(await page.locator("#queue .row").count()).toBeLessThan(100);

  await page.getByLabel("Sort").selectOption("import");
  await waitUntilIdle(page);
  await page.getByRole("option", { name: /^n0 / }).click();
  await expectTitle("n0");
  await waitUntilSaved();
  await keyboard.press("a");
  await expectTitle("n1");
  await waitUntilSaved();
  await getButton("Mark as reviewed").dblclick();
  await expectTitle("n2");
  await waitForText(page.locator(".queue-progress")).toContain("2 of 210 reviewed");
  await expectAccessible(page);
  await keyboard.press("u");
  await expectTitle("n1");
  await getButton("Reviewed").click();
  await expectRows().toEqual(["n0"]);

  await getButton("All").click();
  await waitUntil(async () => {
    await page.locator("#queue").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    return page.getByRole("option", { name: /^n209 / }).count();
  }).toBe(1);
  await keyboard.type("/n20 fever");
  await expectRows().toEqual(["n20", "n200", "n203", "n206", "n209"]);
  expect(errors).toEqual([]);
});

test("corrected notes are downloaded and imported into another project, and projects are deleted", async () => {
  const server = await startServer();
  const {
    page,
    keyboard,
    errors,
    dialog,
    expectFacts,
    expectMarks,
    expectTitle,
    fillDialog,
    getButton,
    waitUntilSaved,
  } = await openWorkspace(server.url);
  await expectTitle("Add notes");
  await dropFiles(page, createBratFiles("letter", "Cough on codeine.", { Cough: "DISO", codeine: "CHEM" }));
  await waitUntilSaved();
  await keyboard.type("jflj3j");
  await fillDialog("d", "30\tmg");
  const downloads: Record<string, Buffer> = {};
  for (const [format, name] of [
    ["BRAT", "notes.zip"],
    ["JSONL", "notes.jsonl"],
  ]) {
    await keyboard.press("x");
    if (format === "BRAT") await expectAccessible(page);
    downloads[name] = readFileSync(await captureDownload(page, () => getButton(format).click()));
    await dialog.waitFor({ state: "detached" });
  }

  for (const [name, content] of Object.entries(downloads)) {
    await page.locator(".project-button").click();
    await page.getByLabel("Name of a new project").fill(name);
    await keyboard.press("Enter");
    await getButton(name).waitFor();
    await dropFiles(page, { [name]: content });
    await expectMarks().toEqual(["Cough [DISO · family]", "codeine [CHEM]"]);
    await expectFacts().toEqual(["Cough treated by codeine", "codeine 30 mg"]);
  }

  const getProjectNames = async () => (await server.get("/api/projects")).projects.map(({ name }) => name).sort();
  await page.locator(".project-button").click();
  await getButton("Rename My notes").click();
  await keyboard.type("Letters\n");
  await getButton("Delete Letters").waitFor();
  await expectAccessible(page);
  await getButton("Delete notes.jsonl").click();
  await waitForText(dialog).toContain("erases its 1 note");
  await expectAccessible(page);
  await getButton("Keep it").click();
  expect(await getProjectNames()).toEqual(["Letters", "notes.jsonl", "notes.zip"]);
  await getButton("Delete notes.jsonl").click();
  await getButton("Delete the project").click();
  await waitUntil(getProjectNames).toEqual(["Letters", "notes.zip"]);
  await expectTitle("letter");
  expect(errors).toEqual([]);
});

test("a model is trained on the reviewed notes, evaluated, put to use, replaced by the base model and deleted", async () => {
  const server = await startPausableServer();
  const { page, keyboard, errors, dialog, expectMarks, expectTitle, getButton, waitUntilSaved } = await openWorkspace(
    server.url,
  );
  const { minEvaluationNoteCount } = await server.get("/api/projects");
  const createText = (index: number) => `She has asthma. We gave her the blue folder on day ${index}.`;
  const files = Array.from({ length: minEvaluationNoteCount }, (_, index) =>
    createBratFiles(`n${index}`, createText(index), { asthma: "DISO", "blue folder": "DEVI" }),
  );
  const pasteNote = async (index: number) => {
    await keyboard.press("i");
    await page.getByLabel("Text to tag").fill(createText(index));
    await getButton("Tag").click();
    await waitForText(page.locator(".line")).toBe(createText(index));
    await waitUntilSaved();
  };
  await expectTitle("Add notes");
  await dropFiles(page, Object.assign({}, ...files));
  for (const _ of files) {
    await waitUntilSaved();
    await keyboard.press("a");
  }
  await expectTitle("Every note is reviewed");
  await expectAccessible(page);

  await keyboard.press("t");
  const trainButton = getButton(`Train on ${files.length} reviewed notes`);
  server.pauseAt("Training without the held-out notes");
  await trainButton.click();
  await dialog.getByRole("progressbar", { name: "Training without the held-out notes" }).waitFor();
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await waitForText(dialog).toContain("Training was cancelled");
  server.disablePausing();
  await trainButton.click();
  const modelCard = dialog.getByRole("region", { name: /^Model/ });
  await modelCard.waitFor({ timeout: 120_000 });
  await waitForText(modelCard).toMatch(/Precision(\s+[\d.]+\s+[\d.]+ to [\d.]+){2}\s+Recall.*held-out note/s);
  await expectAccessible(page);
  await modelCard.getByRole("button", { name: "Use this model" }).click();
  await waitForText(modelCard).toContain("In use");
  await getButton("Close").click();
  await pasteNote(20);
  await expectMarks().toContain("blue folder [DEVI]");

  await keyboard.press("t");
  await dialog.getByRole("region", { name: "Base model" }).getByRole("button").click();
  await getButton("Retag 1 note").click();
  await expectMarks().not.toContain("blue folder [DEVI]");

  const [{ id: modelId, path: modelPath }] = (await server.get("/api/projects/1")).models;
  await keyboard.press("t");
  await modelCard.getByRole("button", { name: "Use this model" }).click();
  await waitForText(modelCard).toContain("In use");
  await getButton(`Delete model ${modelId}`).click();
  await getButton("Keep it").click();
  await modelCard.waitFor();
  expect(existsSync(modelPath)).toBe(true);
  await getButton(`Delete model ${modelId}`).click();
  await getButton("Delete the model").click();
  await waitForText(dialog.getByRole("region", { name: "Base model" })).toContain("In use");
  expect(await modelCard.count()).toBe(0);
  expect(existsSync(modelPath)).toBe(false);
  expect(errors).toEqual([]);
});
