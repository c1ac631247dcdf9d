import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium, type Locator, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { testToken } from "./server.ts";

const axeSource = readFileSync("node_modules/axe-core/axe.min.js", "utf8");

export async function launchChromium() {
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  });
  onTestFinished(() => browser.close());
  return browser;
}

/**
 * Opens `url` in a new tab, with the test token. `errors` collects console messages, page errors and requests to other
 * hosts. `getNotices` returns every notice shown so far, since notices are dismissed automatically.
 */
export async function openPage(url: string, viewport = { width: 1366, height: 768 }) {
  const page = await (await launchChromium()).newPage({ viewport });
  const errors: string[] = [];
  page.on("console", (message) => errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url().includes(new URL(url).host) || errors.push(request.url()));
  await page.addInitScript(`window.notices = new Set();
    new MutationObserver(() => document.querySelectorAll(".notice").forEach((notice) => notices.add(notice.textContent)))
      .observe(document, { subtree: true, childList: true, characterData: true });`);
  const pageUrl = new URL(url);
  if (pageUrl.protocol === "http:") pageUrl.searchParams.set("token", testToken);
  await page.goto(pageUrl.href);
  await page.locator("main").waitFor();
  return { page, errors, getNotices: () => page.evaluate<string[]>("[...notices]") };
}

export function waitUntil<Value>(getValue: () => Promise<Value>) {
  return expect.poll(getValue, { timeout: 30_000 });
}

export const waitForText = (locator: Locator) => waitUntil(() => locator.innerText());

/**
 * Waits until no consistency check or job is running. Removing a job's progress bar shifts the layout, which can make a
 * click miss.
 */
export function waitUntilIdle(page: Page) {
  return page.locator("[aria-busy=true], .job").first().waitFor({ state: "detached" });
}

/** Asserts that no axe rule is violated in either colour scheme, and that the page has no horizontal overflow. */
export async function expectAccessible(page: Page) {
  await page.evaluate(`window.axe ?? void function () { ${axeSource} }.call(window)`);
  await waitUntilIdle(page);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const violations =
      await page.evaluate(`axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) =>
      violations.flatMap(({ id, nodes }) => nodes.map((node) => [id, node.html, node.failureSummary].join(" | "))))`);
    expect(violations, colorScheme).toEqual([]);
  }
  expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBe(0);
}

export async function captureDownload(page: Page, action: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return download.path();
}

export async function dropFiles(page: Page, files: Record<string, string | Uint8Array>) {
  const dataTransfer = await page.evaluateHandle(
    (entries) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of entries) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Drops files or directories from the disk. A script cannot put a directory in a `DataTransfer`. */
export async function dropPaths(page: Page, paths: string[]) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
}
