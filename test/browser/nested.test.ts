import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { captureDownload, expectAccessible, openPage, waitForText, waitUntil } from "../support/browser.ts";
import { createTempDirectory } from "../support/files.ts";
import { phenotypeOfn } from "../support/phenotypes.ts";
import { startServer } from "../support/server.ts";

test("a curator changes one slot of a nested axiom by keyboard and by mouse, and applies it", async () => {
  const cwd = createTempDirectory({ "edit.ofn": phenotypeOfn });
  const server = await startServer(["--edit-file", "edit.ofn", "--id-range", "P:50-59"], { cwd });
  await server.post("/api/queue", { label: "enlarged spleen", text: "Increased size of the spleen." });
  const { page, errors } = await openPage(server.url);
  const { keyboard } = page;
  const dialog = page.getByRole("dialog");
  const checkResult = page.getByRole("region", { name: "Verdict" });
  const getButton = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  const getDefinition = async () =>
    (await page.locator(".axiom .expression", { hasText: "has part" }).innerText()).replace(/\s+/g, " ");
  const formatDefinition = (quality: string, filler: string) =>
    `has part some (${quality} and characteristic of some ${filler} and has modifier some abnormal)`;
  const openEditor = async () => {
    await page.locator(".axiom .conjunct", { hasText: "has part" }).getByRole("button", { name: /^Edit/ }).click();
    await dialog.waitFor();
  };
  await waitUntil(getDefinition).toBe(formatDefinition("increased size", "spleen"));
  await expectAccessible(page);

  // The editor opens with the slot selected, so typing replaces it.
  const conjunctCount = await page.locator(".axiom .conjunct").count();
  await keyboard.type(conjunctCount > 1 ? `e${conjunctCount}` : "e");
  await dialog.waitFor();
  await keyboard.type("liver\n");
  await waitUntil(getDefinition).toBe(formatDefinition("increased size", "liver"));
  await waitForText(checkResult).toContain("a duplicate of 'enlarged liver'");

  await openEditor();
  await dialog.getByLabel("Class of nested relation 1", { exact: true }).fill("retina");
  await page.getByRole("option", { name: "retina" }).waitFor();
  await expectAccessible(page);
  await page.getByRole("option", { name: "retina" }).click();
  await getButton(/^Save/).click();
  await waitUntil(getDefinition).toBe(formatDefinition("increased size", "retina"));

  // A filler may have no named class, but a nested relation needs a class, and a name must be resolved.
  await openEditor();
  await dialog.getByLabel("Class of nested relation 1", { exact: true }).fill("");
  await waitUntil(() => getButton(/^Save/).isDisabled()).toBe(true);
  await getButton("Add a relation inside nested relation 1").click();
  await page.locator("[placeholder='A relation']:focus").waitFor();
  await keyboard.type("has part\n");
  await page.locator("[placeholder^='A name']:focus").waitFor();
  await keyboard.type("spleen");
  await page.getByRole("option", { name: /^spleen/ }).click();
  await page.setViewportSize({ width: 360, height: 640 });
  await expectAccessible(page);
  await page.setViewportSize({ width: 1366, height: 768 });
  await getButton("Remove nested relation 2").click();
  await getButton(/^Save/).click();
  await waitUntil(getDefinition).toBe(
    "has part some (increased size and characteristic of some (has part some spleen))",
  );
  await waitForText(checkResult).toContain("No conflict");

  await getButton("Accept").click();
  await waitUntil(server.getStates).toEqual({ "enlarged spleen": "accepted" });
  await keyboard.press("x");
  await waitForText(dialog).toContain("Together they bring no conflict");
  await captureDownload(page, () => getButton("OBO").click());
  await waitForText(dialog).toContain("it is in the owl-axioms header");
  await getButton("Show the diff").click();
  await getButton(/^Add \d+ lines/).click();
  await dialog.waitFor({ state: "detached" });
  expect(readFileSync(join(cwd, "edit.ofn"), "utf8")).toContain(
    "EquivalentClasses(obo:P_50 ObjectSomeValuesFrom(obo:R_1 ObjectIntersectionOf(obo:Q_3 ObjectSomeValuesFrom(obo:R_2 ObjectSomeValuesFrom(obo:R_1 obo:A_10)))))",
  );
  expect(errors).toEqual([]);
});
