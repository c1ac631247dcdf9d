import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { launchChromium } from "../support/browser.ts";
import { runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

test("the HTML report shows a note's markup as text, marks its entities and loads nothing", async () => {
  const text = 'She has asthma. <script>document.title = "run"</script> <img src="picture.png">';
  const report = join(createTempDirectory(), "report.html");
  expect(runCli(["tag", "--lang", "en", "--text", text, "--out", report]).status).toBe(0);

  const page = await (await launchChromium()).newPage();
  const requests: string[] = [];
  const messages: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => messages.push(message.text()));
  await page.goto(pathToFileURL(report).href);

  expect(await page.locator("body").innerText()).toContain('<script>document.title = "run"</script>');
  expect(await page.locator("mark").first().innerText()).toContain("asthma");
  expect(await page.locator("script, img").count()).toBe(0);
  expect([requests, messages]).toEqual([[pathToFileURL(report).href], []]);
});
