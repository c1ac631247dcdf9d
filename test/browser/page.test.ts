import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import {
  expectAccessible,
  launchChromium,
  openPage,
  waitForText,
  waitUntil,
  waitUntilIdle,
} from "../support/browser.ts";
import { createTempDirectory } from "../support/files.ts";
import { startServer, type TestServer } from "../support/server.ts";

const randomTokenEnv = { AXIOMINE_TOKEN: "" };
const firstLabel = "bacterial pneumonia";
const signInTitle = "This page needs a token";

const expectTitle = (page: Page, title: string) => waitForText(page.getByRole("heading", { level: 1 })).toBe(title);
const expectRows = (page: Page) => waitUntil(() => page.locator("#queue .row-label").allInnerTexts());
const getButton = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function openReview() {
  const server = await startServer();
  const { page } = await openPage(`${server.url}/#review`);
  await expectTitle(page, firstLabel);
  await waitUntilIdle(page);
  return { server, page };
}

/** The page runs actions in order, so once a later action has opened its dialog, every earlier one has been saved. */
async function getDecidedStates(page: Page, server: TestServer) {
  await page.getByRole("button", { name: "Add terms" }).click();
  await page.getByRole("dialog").waitFor();
  await getButton(page, "Close").click();
  return Object.fromEntries(Object.entries(await server.getStates()).filter(([, state]) => state !== "pending"));
}

test("the printed address signs in for reloads and other tabs, and no other port receives the token", async () => {
  const server = await startServer([], { env: randomTokenEnv });
  const context = await (await launchChromium()).newContext();
  const [firstTab, secondTab] = [await context.newPage(), await context.newPage()];
  await firstTab.goto(`${server.printedAddress}#review`);
  await expectTitle(firstTab, firstLabel);
  expect(firstTab.url()).toBe(`${server.url}/#review`);
  for (const address of [server.url, `${server.url}/?token=outdated`]) {
    await secondTab.goto(`${address}#review`);
    await expectTitle(secondTab, firstLabel);
  }
  await firstTab.reload();
  await expectTitle(firstTab, firstLabel);

  const requests: string[] = [];
  const otherServer = createServer((request, response) => {
    requests.push([request.url, ...request.rawHeaders].join(" "));
    response.setHeader("content-type", "text/html").end("<h1>Other</h1>");
  });
  onTestFinished(() => void otherServer.close());
  await once(otherServer.listen(0, "127.0.0.1"), "listening");
  const otherUrl = `http://127.0.0.1:${(otherServer.address() as AddressInfo).port}/`;
  await Promise.all([firstTab.waitForURL(otherUrl), firstTab.evaluate((url) => location.assign(url), otherUrl)]);
  const visibleData = await firstTab.evaluate(
    "JSON.stringify([localStorage, sessionStorage, document.cookie, document.referrer])",
  );
  expect(requests).not.toEqual([]);
  expect(requests.join() + visibleData).not.toContain(server.token);
});

test("the page prompts for a missing token, and prompts again after a server restart", async () => {
  const server = await startServer([], { env: randomTokenEnv });
  const page = await (await launchChromium()).newPage();
  const submitToken = async (text: string) => {
    await page.getByLabel("Token or address").fill(text);
    await getButton(page, "Sign in").click();
  };
  await page.goto(`${server.url}/#review`);
  await expectTitle(page, signInTitle);
  await submitToken("wrong");
  await waitForText(page.getByRole("alert")).toContain("did not accept");
  await expectAccessible(page);
  await submitToken(server.token);
  await expectTitle(page, firstLabel);

  await server.kill();
  const restarted = await startServer(["--port", new URL(server.url).port], { cwd: server.cwd, env: randomTokenEnv });
  await expectTitle(page, signInTitle);
  await submitToken(restarted.printedAddress);
  await expectTitle(page, firstLabel);
  await getButton(page, "Accept").click();
  expect(await getDecidedStates(page, restarted)).toEqual({ [firstLabel]: "accepted" });
});

test("typing in a focused menu decides nothing", async () => {
  const { server, page } = await openReview();
  for (const menu of ["State", "Sort"]) {
    await page.getByLabel(menu, { exact: true }).focus();
    for (const key of "ras1") await page.keyboard.press(key);
    await page.getByLabel("State", { exact: true }).selectOption("all");
  }
  expect(await getDecidedStates(page, server)).toEqual({});
  expect((await server.getRows()).filter(({ edited }) => edited)).toEqual([]);
});

test("a double click or a repeating Enter key decides one term, and a double click on Next moves by two", async () => {
  const { server, page } = await openReview();
  await getButton(page, "Accept").dblclick();
  expect(await getDecidedStates(page, server)).toEqual({ [firstLabel]: "accepted" });
  await getButton(page, "Reject").focus();
  for (let count = 0; count < 3; count++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  expect(await getDecidedStates(page, server)).toEqual({ [firstLabel]: "accepted", "renal carcinoma": "rejected" });
  await getButton(page, "Next term").dblclick();
  await expectTitle(page, "viral carditis");
});

test("a key decides nothing while the search hides every term", async () => {
  const { server, page } = await openReview();
  await page.getByLabel("Search the queue").fill("no such term");
  for (const key of ["Enter", "Tab", "a", "r"]) await page.keyboard.press(key);
  await expectTitle(page, "No term to show");
  expect(await getDecidedStates(page, server)).toEqual({});
  await getButton(page, "Clear the filters").click();
  await expectTitle(page, firstLabel);
});

test("the queue separates audit findings from new terms, and finds a term by every spelling of its id", async () => {
  const incompleteTerm =
    '[Term]\nid: EX:0000777\nname: viral pneumonitis\ndef: "A pneumonia caused by a virus." []\nis_a: EX:0000001';
  const cwd = createTempDirectory({
    "terms.obo": `${readFileSync("examples/diseases.obo", "utf8")}\n${incompleteTerm}\n`,
  });
  const server = await startServer(["--ontology", "terms.obo"], { cwd });
  const newLabels = ["renal carcinoma"];
  await server.post("/api/queue", { label: newLabels[0] });
  await server.runJob("audit", { minScore: 0.1 });
  const { page } = await openPage(server.url);
  const findings = (await server.getRows()).slice(newLabels.length);
  expect(findings).not.toEqual([]);
  await page.getByLabel("Origin").selectOption("existing");
  await expectRows(page).toEqual(findings.map(({ label }) => label));
  await page.getByLabel("Origin").selectOption("new");
  await expectRows(page).toEqual(newLabels);
  await page.getByLabel("Origin").selectOption("all");
  const [{ id, label }] = findings;
  const localName = id.replace(":", "_");
  for (const query of [id, localName, `http://purl.obolibrary.org/obo/${localName}`]) {
    await page.getByLabel("Search the queue").fill("no such term");
    await expectRows(page).toEqual([]);
    await page.getByLabel("Search the queue").fill(query);
    await expectRows(page).toEqual([label]);
  }
});

test("Escape closes the suggestion list first, and then the editor", async () => {
  const { page } = await openReview();
  await page.keyboard.press("p");
  const field = page.getByRole("combobox", { name: "Class" });
  for (const [query, popup] of [
    ["EX_0000001", "[role=listbox].options"],
    ["no such class", ".options.blank"],
  ]) {
    await field.fill(query);
    await page.locator(popup).waitFor();
    await page.keyboard.press("Escape");
    await page.locator(popup).waitFor({ state: "detached" });
    expect(await field.inputValue()).toBe(query);
  }
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("an error is removed after the next action", async () => {
  const { page } = await openReview();
  await page.route("**/api/decisions", (route) => route.abort());
  await page.keyboard.press("a");
  await page.locator(".notice.bad").waitFor();
  await page.keyboard.press("j");
  await page.locator(".notice.bad").waitFor({ state: "detached" });

  await page.route("**/api/queue", (route) => route.abort());
  await page.keyboard.press("n");
  await page.getByLabel("Label").fill("viral gastritis");
  await page.keyboard.press("Enter");
  await waitForText(page.getByRole("alert")).toContain("does not respond");
  await page.getByLabel("Label").fill("viral enteritis");
  await page.locator("dialog .callout.bad").waitFor({ state: "detached" });
});
