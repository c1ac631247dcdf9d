import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  captureDownload,
  dropFiles,
  expectAccessible,
  openPage,
  waitForText,
  waitUntil,
  waitUntilIdle,
} from "../support/browser.ts";
import { createTempDirectory } from "../support/files.ts";
import { createTermTable, startPausableServer, startServer } from "../support/server.ts";

const ontology = resolve("examples/diseases.obo");

function getLocators(page: Page) {
  return {
    title: page.getByRole("heading", { level: 1 }),
    checkResult: page.getByRole("region", { name: "Verdict" }),
    getConjuncts: () => page.getByRole("list", { name: "Conjuncts" }).locator(".expression").allInnerTexts(),
    getRows: () => page.locator("#queue .row-label").allInnerTexts(),
    dialog: page.getByRole("dialog"),
    getButton: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
  };
}

test("a curator reviews the examples from the keyboard", async () => {
  const server = await startServer();
  const { page, errors } = await openPage(`${server.url}/#review`);
  const { title, checkResult, getConjuncts, dialog } = getLocators(page);
  const { keyboard } = page;
  await waitForText(checkResult).toMatch(/No conflict.*1 other class moves.*pneumococcal pneumonia/s);
  expect(await page.locator(".definition mark").allInnerTexts()).toEqual(["pneumonia", "bacteria"]);
  await waitForText(page.locator(".similar")).toMatch(/EquivalentTo pneumonia\s+and/);
  await expectAccessible(page);

  // Rejecting a conjunct downgrades the equivalence to a subclass axiom, and restoring it reverts that.
  await keyboard.press("2");
  await waitForText(checkResult).toContain("No other class moves");
  await waitForText(page.locator(".segments [aria-pressed=true]")).toBe("SubClassOf");
  await expectAccessible(page);
  await keyboard.type("2ar");
  await waitForText(title).toBe("viral meningitis");

  await keyboard.press("3");
  await waitUntil(getConjuncts).toContain("has symptom some headache");
  await keyboard.type("e2");
  await dialog.waitFor();
  await keyboard.type("fungus\n");
  await waitUntil(getConjuncts).toContain("causative agent some fungus");
  await keyboard.press("p");
  await dialog.waitFor();
  await keyboard.type("live");
  await page.getByRole("option", { name: "liver disease" }).waitFor();
  await expectAccessible(page);
  await keyboard.press("Enter");
  await waitForText(checkResult).toMatch(/unsatisfiable.*liver SubClassOf organ/s);
  await expectAccessible(page);
  await keyboard.type("uuul");
  await dialog.waitFor();
  await keyboard.type("find\n");
  await page.locator("[placeholder^='A name']:focus").waitFor();
  await keyboard.type("kidn\n");
  await waitUntil(getConjuncts).toEqual(["meningitis", "causative agent some virus", "finding site some kidney"]);

  await keyboard.type("sb");
  await waitForText(dialog).toMatch(/0\.90\s+2\s+\d+\.\d%/);
  await expectAccessible(page);
  await keyboard.press("Enter");
  await waitForText(title).toBe("pulmonary inflammation");
  expect(await server.getStates()).toEqual({
    "bacterial pneumonia": "accepted",
    "renal carcinoma": "rejected",
    "viral meningitis": "skipped",
    carditis: "accepted",
    "viral carditis": "accepted",
    "pulmonary inflammation": "pending",
  });

  await keyboard.press("x");
  await waitForText(dialog).toContain("Together they bring no conflict");
  await keyboard.type("EX:0001000-0001999");
  await keyboard.press("Tab");
  const exported = readFileSync(await captureDownload(page, () => keyboard.press("Enter")), "utf8");
  expect(exported).toMatch(/id: EX:0001000\nname: bacterial pneumonia.*intersection_of: EX:0000007/s);
  await keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  await keyboard.press("n");
  await dialog.waitFor();
  await expectAccessible(page);
  await keyboard.type("viral gastritis");
  await keyboard.press("Tab");
  await keyboard.type("A gastritis caused by a virus.\n");
  await waitForText(title).toBe("viral gastritis");
  await dialog.waitFor({ state: "detached" });
  await keyboard.press("n");
  await dialog.waitFor();
  await keyboard.type("winter meningitis");
  await keyboard.press("Tab");
  await keyboard.type("A meningitis, often with headache.\n");
  await waitForText(page.locator(".definition u")).toBe("often with headache");
  await dialog.waitFor({ state: "detached" });
  await keyboard.type("/renal\n");
  await waitForText(title).toBe("renal carcinoma");
  await keyboard.press("?");
  await waitForText(dialog).toContain("Accept, and go on");
  await expectAccessible(page);
  expect(errors).toEqual([]);
});

test("a curator loads a table, edits and applies it with the mouse", async () => {
  const cwd = createTempDirectory({ "edit.obo": readFileSync(ontology) });
  const server = await startServer(["--edit-file", "edit.obo"], { cwd });
  const { page, errors, getNotices } = await openPage(server.url);
  const { title, checkResult, getConjuncts, getRows, dialog, getButton } = getLocators(page);
  await waitForText(title).toBe("Nothing to review yet");
  await expectAccessible(page);
  await getButton("Add terms").last().click();
  await page.getByLabel("Choose a table").setInputFiles("examples/terms.tsv");
  await waitUntil(getRows).toHaveLength(6);
  await waitUntilIdle(page);

  await page.getByLabel("Problem", { exact: true }).selectOption("Duplicate");
  await waitForText(title).toBe("pulmonary inflammation");
  await getButton("EquivalentTo").click();
  await waitForText(checkResult).toContain("a duplicate of pneumonia");
  expect(await getButton("Accept").isDisabled()).toBe(true);
  await getButton("Reject").click();
  await page.getByLabel("Problem", { exact: true }).selectOption("all");
  await page.getByLabel("State").selectOption("pending");
  await page.getByLabel("Sort").selectOption("label");
  await waitUntil(getRows).toEqual([
    "bacterial pneumonia",
    "carditis",
    "renal carcinoma",
    "viral carditis",
    "viral meningitis",
  ]);
  await page.getByLabel("Score").selectOption("low");
  await getButton("Show all").click();

  await page.getByRole("option", { name: "renal carcinoma" }).click();
  await waitForText(title).toBe("renal carcinoma");
  await getButton("Edit conjunct 1").click();
  await page.getByLabel("Class", { exact: true }).fill("tumour");
  await page.getByRole("option", { name: /^neoplasm/ }).click();
  await getButton("Save").click();
  await waitUntil(getConjuncts).toContain("neoplasm");
  await getButton("Undo").click();
  await waitUntil(getConjuncts).toContain("carcinoma");
  await getButton("Accept").click();

  await getButton("Export 1").click();
  await waitForText(dialog).toContain("Together they bring no conflict");
  await page.getByLabel("Range of ids").fill("EX:0001000-0001999");
  await getButton("Show the diff").click();
  await waitForText(dialog).toContain("+name: renal carcinoma");
  await expectAccessible(page);
  await getButton(/^Add \d+ lines to edit.obo/).click();
  await waitUntil(server.getStates).toMatchObject({ "renal carcinoma": "applied" });
  expect(readFileSync(join(cwd, "edit.obo"), "utf8")).toContain("id: EX:0001000\nname: renal carcinoma");

  await page.getByRole("option", { name: /renal carcinoma.*Applied/ }).waitFor();
  await waitUntilIdle(page);
  await getButton("Add terms").click();
  await getButton("Start an audit").click();
  await waitUntil(getNotices).toContainEqual(expect.stringMatching(/^Audit: \d+ term/));
  expect(errors).toEqual([]);
});

test("in a narrow viewport, markup in a label or a definition is rendered as text", async () => {
  const server = await startServer(["--ontology", ontology]);
  const { page, errors } = await openPage(server.url, { width: 390, height: 800 });
  const { title, checkResult, getButton } = getLocators(page);
  const label = '<img src="picture.png"> pneumonia';
  await waitForText(title).toBe("Nothing to review yet");
  await dropFiles(page, {
    "t.tsv": `label\tdefinition\n${label}\t😀 <script>1</script> A pneumonia.\nother\tA virus.\n`,
  });
  await waitForText(title).toBe(label);
  expect(await page.locator(".definition").innerText()).toBe("😀 <script>1</script> A pneumonia.");
  expect(await page.locator(".definition mark").allInnerTexts()).toEqual(["pneumonia"]);
  await waitForText(checkResult).toContain(label);
  expect(await page.locator("main :is(img, script)").count()).toBe(0);
  await expectAccessible(page);
  await getButton("Show the queue").click();
  await expectAccessible(page);
  await page.getByRole("option", { name: "other" }).click();
  await waitForText(title).toBe("other");
  expect(errors).toEqual([]);
});

test("a tab shows another tab's decision, and never overwrites a revision that it has not loaded", async () => {
  const server = await startServer();
  const { page } = await openPage(`${server.url}/#review`);
  // Another tab decides while this tab's request is in flight.
  await page.route("**/api/decisions", async (route) => {
    await server.decide("bacterial pneumonia", { state: "rejected" });
    await route.continue();
  });
  // An open page applies a new route handler asynchronously, so a key press could race with it.
  await page.reload();
  const stateBadge = page.locator(".eyebrow .badge");
  await waitForText(stateBadge).toBe("Pending");
  await server.decide("bacterial pneumonia", { state: "skipped" });
  await waitForText(stateBadge).toBe("Skipped");

  await page.keyboard.press("a");
  await waitForText(page.locator(".notice")).toContain("changed since it was read");
  await waitForText(stateBadge).toBe("Rejected");
  expect((await server.getStates())["bacterial pneumonia"]).toBe("rejected");
});

test("a conjunct editor does not overwrite a decision that was made while it was open", async () => {
  const stateDirectory = createTempDirectory();
  const server = await startServer(["--state", stateDirectory]);
  const { page } = await openPage(`${server.url}/#review`);
  const { getButton } = getLocators(page);
  await getButton("Edit conjunct 2").click();
  await page.getByLabel("Class", { exact: true }).fill("fungus");
  await page.getByRole("option", { name: /^fungus/ }).click();
  await server.decide("bacterial pneumonia", { state: "rejected" });
  const rejected = await server.getTerm("bacterial pneumonia");
  await waitForText(page.locator(".eyebrow .badge")).toBe("Rejected");
  await getButton("Save").click();
  await waitForText(page.locator(".notice")).toContain("changed since it was read");
  await waitForText(page.locator(".eyebrow .badge")).toBe("Rejected");
  expect(await server.getTerm("bacterial pneumonia")).toEqual(rejected);
  expect(readFileSync(join(stateDirectory, "rejections.tsv"), "utf8")).toContain("bacterial pneumonia");
});

test("after a reload, undo reverts this tab's decision, and another tab's only after confirmation", async () => {
  const server = await startServer();
  const { page } = await openPage(`${server.url}/#review`);
  const { title, dialog, getButton } = getLocators(page);
  await waitForText(title).toBe("bacterial pneumonia");
  await page.keyboard.press("a");
  await waitForText(title).toBe("renal carcinoma");
  await server.decide("carditis", { state: "accepted" });
  await page.reload();
  await waitForText(title).toBe("renal carcinoma");
  await page.keyboard.press("u");
  await waitForText(title).toBe("bacterial pneumonia");
  await page.keyboard.press("u");
  await waitForText(dialog).toMatch(/another tab.*Accepted: carditis/s);
  await expectAccessible(page);
  expect(await server.getStates()).toMatchObject({ "bacterial pneumonia": "pending", carditis: "accepted" });
  await getButton("Undo it").click();
  await waitForText(title).toBe("carditis");
  expect((await server.getStates()).carditis).toBe("pending");
});

test("a reloaded table shows which reviewed term has changed, and undo restores its acceptance", async () => {
  const server = await startServer();
  const { page, getNotices } = await openPage(`${server.url}/#review`);
  const { title } = getLocators(page);
  await waitForText(title).toBe("bacterial pneumonia");
  await server.decide("bacterial pneumonia", { state: "accepted" });
  await dropFiles(page, {
    "t.tsv": readFileSync("examples/terms.tsv", "utf8").replace("lung infection", "lung disease"),
  });
  await waitUntil(getNotices).toContainEqual(
    expect.stringContaining("1 reviewed term has changed and is pending again"),
  );
  await waitForText(page.locator(".term-logic")).toContain("Changed since your review: synonyms");
  await page.keyboard.press("u");
  await waitForText(page.locator(".eyebrow .badge")).toBe("Accepted");
  expect(await page.locator(".details").innerText()).toContain("bacterial lung infection");
});

test("a term can be relabelled and removed, and cannot be accepted without a conjunct", async () => {
  const server = await startServer(["--ontology", ontology]);
  await server.runJob(
    "define",
    "label\tdefinition\tparent\nmild\tA pneumonia that is mild.\tlung disease\nother\t\t\n",
  );
  const { page, errors } = await openPage(server.url);
  const { title, getConjuncts, getRows, dialog, getButton } = getLocators(page);
  await waitForText(title).toBe("mild");
  await page.keyboard.press("1");
  await waitUntil(getConjuncts).toEqual(["pneumonia", "lung disease"]);
  expect(await getButton("Accept").isDisabled()).toBe(false);
  await page.keyboard.press("2");
  await waitUntil(() => getButton("Accept").isDisabled()).toBe(true);

  await getButton("Relabel").click();
  await dialog.getByLabel("Label").fill("mild pneumonia");
  await expectAccessible(page);
  await getButton("Save").click();
  await waitForText(title).toBe("mild pneumonia");
  await waitUntil(getRows).toEqual(["other", "mild pneumonia"]);
  await getButton("Remove").click();
  await waitForText(title).toBe("other");
  await waitUntil(getRows).toEqual(["other"]);
  await page.keyboard.type("uu");
  await waitForText(title).toBe("mild");
  await waitUntil(async () => (await getRows()).sort()).toEqual(["mild", "other"]);
  expect(errors).toEqual([]);
});

test("a long job shows progress and can be cancelled, and a queue of 10,000 renders only the visible rows", async () => {
  const server = await startPausableServer();
  const { page, errors, getNotices } = await openPage(`${server.url}/#review`);
  const { title, getRows, getButton } = getLocators(page);
  await waitForText(title).toBe("bacterial pneumonia");
  server.pauseAt("Defining terms");
  await dropFiles(page, { "more.tsv": createTermTable(50_000) });
  await waitForText(page.locator(".job")).toMatch(/Defining terms: \d+ of 50000/);
  await page.keyboard.press("a");
  await waitForText(title).toBe("renal carcinoma");
  await getButton("Cancel").click();
  await waitUntil(getNotices).toContain("more.tsv: cancelled.");

  server.disablePausing();
  await server.runJob("define", createTermTable(10_000));
  await waitForText(page.locator(".queue-progress p")).toBe("1 of 10,006 reviewed");
  await page.locator("#queue").press("End");
  await waitForText(title).toBe("type 9999 pneumonia");
  await waitUntil(getRows).toContain("type 9999 pneumonia");
  expect((await getRows()).length).toBeLessThan(100);
  expect(errors).toEqual([]);
});
