import { expect, test } from "vitest";
import { expectAccessible, waitForText, waitUntil } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { fetchStoredNote, openAnnotatedNote, openWorkspace } from "../support/workspace-page.ts";

const openNote = () =>
  openAnnotatedNote("Cough, fever and rash today.", { Cough: "DISO", fever: "DISO", rash: "DISO" });

test("corrections are displayed as unsaved while the server is down, and are saved after it restarts", async () => {
  const { server, page, keyboard, expectMarks, expectTitle, fillDialog, waitUntilSaved } = await openNote();
  await keyboard.type("jn");
  await waitUntilSaved();
  await server.kill();
  await waitForText(page.getByRole("banner")).toContain("Every change so far is saved");

  await keyboard.type("jrjf");
  await fillDialog("g", "today");
  await keyboard.type("8hpu");
  await waitForText(page.getByRole("alert")).toContain("4 corrections are not saved");
  expect(await page.locator("body").innerText()).not.toMatch(/Saved|so far is saved/);
  await expectAccessible(page);
  const dialogTypes: string[] = [];
  page.once("dialog", (warning) => {
    dialogTypes.push(warning.type());
    warning.dismiss();
  });
  await page.evaluate("location.reload()");
  await waitUntil(async () => dialogTypes).toEqual(["beforeunload"]);
  await keyboard.press("Shift+J");
  await waitForText(page.locator(".notice")).toContain("not saved yet");
  await expectTitle("note");

  await startServer(["--port", new URL(server.url).port], { cwd: server.cwd });
  await waitUntilSaved();
  await page.reload();
  await expectMarks().toEqual(["Cough [DISO · negated]", "rash [DISO · family]", "today [PHEN · hypothetical]"]);
});

test("an edit is not displayed as saved before the response, and is applied once if the response is lost", async () => {
  const { page, keyboard, expectMarks, waitUntilSaved } = await openNote();
  const responseLoss = Promise.withResolvers<void>();
  await page.route(
    "**/edits",
    async (route) => {
      await route.fetch();
      await responseLoss.promise;
      await route.abort();
    },
    { times: 1 },
  );
  await page.reload();
  await waitUntilSaved();
  await keyboard.type("jn");
  await expectMarks().toContain("Cough [DISO · negated]");
  await waitForText(page.locator(".save-state")).toBe("Saving");
  responseLoss.resolve();
  await waitUntilSaved();
  await keyboard.press("u");
  await expectMarks().toContain("Cough [DISO]");
});

test("two tabs merge their corrections, and the user resolves each conflict", async () => {
  const first = await openNote();
  let isDisconnected = false;
  await first.page.route("**/api/notes/**", (route) => (isDisconnected ? route.abort() : route.continue()));
  const second = await openWorkspace(first.page.url());
  await second.waitUntilSaved();
  /** Types in the first tab while it cannot reach the note, and then in the second. */
  const editConcurrently = async (firstKeys: string, secondKeys: string) => {
    isDisconnected = true;
    await first.keyboard.type(firstKeys);
    await first.page.locator("[data-state=failed]").waitFor();
    await second.keyboard.type(secondKeys);
    await second.waitUntilSaved();
    isDisconnected = false;
  };
  const expectInBothTabs = async (marks: string[]) => {
    await first.waitUntilSaved();
    for (const tab of [first, second]) await tab.expectMarks().toEqual(marks);
  };

  await editConcurrently("jn", "jf");
  await expectInBothTabs(["Cough [DISO · negated, family]", "fever [DISO]", "rash [DISO]"]);

  await editConcurrently("6jp", "8");
  await waitForText(first.dialog).toMatch(/This tab.*PHYS.*The other tab.*PHEN/s);
  await expectAccessible(first.page);
  await first.getButton("Keep the other tab's").click();
  await expectInBothTabs(["Cough [PHEN · negated, family]", "fever [DISO · historical]", "rash [DISO]"]);

  await editConcurrently("n", "jr");
  await waitForText(first.dialog).toMatch(/The other tab\s+Removed/);
  await first.keyboard.press("Escape");
  await first.getButton("Resolve the conflict").click();
  await first.getButton("Keep this tab's").click();
  await expectInBothTabs(["Cough [PHEN · negated, family]", "fever [DISO · negated, historical]", "rash [DISO]"]);

  // The latest change is the first tab's, so the second asks before undoing it.
  const { revision } = await fetchStoredNote(first.server, first.page);
  await second.keyboard.press("u");
  await second.getButton("Keep it").click();
  expect(await fetchStoredNote(first.server, first.page)).toMatchObject({ revision });

  await second.getButton("Delete this note").click();
  await second.getButton("Delete the note").click();
  await waitUntil(() => first.page.locator(".notice").allTextContents()).toEqual([
    "The note was deleted in another tab.",
  ]);
  await first.expectTitle("Add notes");
});
