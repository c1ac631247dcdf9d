import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import type { Page } from "playwright-core";
import { readGzippedLines } from "../data.ts";
import { getDatasetFiles } from "../definer/dev-sets.ts";
import { formatSummary, printTable, summarizeSamples } from "../measure.ts";
import { createAxiomineBenchmark } from "./benchmarks.ts";
import { authorizationHeaders, withPage, withServer } from "./server-process.ts";

const reviewedTermCount = 60;
/**
 * Toggle the kind twice, which often creates a duplicate; reject a conjunct and restore it; reject or add the third.
 */
const editKeys = ["q", "q", "1", "1", "3"];
const roundCount = 7;

export async function measureServerSpeed(): Promise<void> {
  await withServer(["--ontology", getDatasetFiles("mondo").base], measureCheckLatency);
  await measureBatchSpeed();
}

/** Reviews Mondo's dev terms in Chromium: each term is edited, then accepted if it has no problem. */
async function measureCheckLatency(url: string): Promise<void> {
  await fetch(`${url}/api/jobs/define`, {
    method: "POST",
    headers: authorizationHeaders,
    body: readFileSync(getDatasetFiles("mondo").terms),
  });
  await withPage(url, "#review", async (page) => {
    await page.getByText("of 600 reviewed").waitFor({ timeout: 120_000 });
    await page.locator(".check-result[aria-busy=false]").waitFor();
    const times = { edit: [] as number[], problem: [] as number[], next: [] as number[] };
    const hasProblem = async (): Promise<boolean> => (await page.locator(".check-result .bad").count()) > 0;
    for (let term = 0; term < reviewedTermCount; term++) {
      const conjunctCount = await page.locator(".conjunct").count();
      for (const key of editKeys.filter((edit) => edit === "q" || Number(edit) <= conjunctCount)) {
        times.edit.push(await measureKeyLatency(page, key));
        if (await hasProblem()) times.problem.push(times.edit[times.edit.length - 1]);
      }
      const isEmpty = (await page.locator(".axiom .conjunct:not(.struck)").count()) === 0;
      times.next.push(await measureKeyLatency(page, isEmpty || (await hasProblem()) ? "s" : "a"));
    }
    const createRow = (name: string, values: number[]): (string | number)[] => {
      const sorted = values.toSorted((a, b) => a - b);
      const formatQuantile = (quantile: number): string =>
        `${sorted[Math.ceil(quantile * sorted.length) - 1]?.toFixed(0) ?? "–"} ms`;
      return [name, values.length, formatQuantile(0.5), formatQuantile(0.95), formatQuantile(1)];
    };
    printTable(
      ["Mondo, from the key to the drawn verdict", "times", "median", "95th percentile", "slowest"],
      [
        createRow("an edit", times.edit),
        createRow("an edit with a problem to explain", times.problem),
        createRow("a decision, and the next term", times.next),
      ],
    );
  });
}

/**
 * Returns the milliseconds, by the page's clock, from the keydown event to the end of the frame that shows the new
 * check result.
 */
async function measureKeyLatency(page: Page, key: string): Promise<number> {
  await page.evaluate(`void (window.latency = new Promise((resolve) => {
    let pressedAt;
    addEventListener("keydown", (event) => (pressedAt = event.timeStamp), { once: true, capture: true });
    const panel = document.querySelector(".check-result");
    new MutationObserver((_, observer) => {
      if (panel.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)));
    }).observe(panel, { attributeFilter: ["aria-busy"] });
  }))`);
  await page.keyboard.press(key);
  return page.evaluate("window.latency");
}

/** Each benchmark starts a new process in each round, since a tagger's caches make repeated text faster. */
async function measureBatchSpeed(): Promise<void> {
  const lines = ["fr-abstracts", "fr-case-reports"].flatMap((corpus) => readGzippedLines("raw", `${corpus}.jsonl.gz`));
  const texts = lines.map((line): string => JSON.parse(line).text);
  const megabytes = Buffer.byteLength(texts.join("")) / 1e6;
  const body = Buffer.from(lines.join("\n"));
  const timeLibrary = createAxiomineBenchmark("tag", texts);
  const timeOverHttp = (...options: string[]): Promise<number> =>
    withServer(["--ontology", "examples/diseases.obo", ...options], async (url) => {
      // Thread start-up counts as loading, which the library's time also excludes.
      await Promise.all([1, 2, 3, 4].map(() => fetch(`${url}/api/tag`, { method: "POST", body: '{"text": ""}' })));
      const start = performance.now();
      const recordCount = await countResponseLines(`${url}/api/tag/batch`, body);
      if (recordCount !== lines.length) throw new Error(`Expected ${lines.length} records, got ${recordCount}.`);
      return (performance.now() - start) / 1000;
    });
  const benchmarks = {
    "library, one thread": async (): Promise<number> => timeLibrary(),
    "`POST /api/tag/batch`": (): Promise<number> => timeOverHttp(),
    "the same, `--workers 1`": (): Promise<number> => timeOverHttp("--workers", "1"),
  };
  const rates = Object.values(benchmarks).map((): number[] => []);
  for (let round = 0; round < roundCount; round++) {
    for (const [index, benchmark] of Object.values(benchmarks).entries())
      rates[index].push(megabytes / (await benchmark()));
  }
  const summaries = rates.map(summarizeSamples);
  printTable(
    [`${megabytes.toFixed(1)} MB of French text`, "speed", "share of the library's"],
    Object.keys(benchmarks).map((name, index) => [
      name,
      formatSummary(summaries[index], "MB/s"),
      `${Math.round((100 * summaries[index].median) / summaries[0].median)}%`,
    ]),
  );
}

/** The client shares the server's cores, so it uses node:http, which has the lowest overhead. */
async function countResponseLines(url: string, body: Buffer): Promise<number> {
  const [response] = await once(request(url, { method: "POST" }).end(body), "response");
  let lineCount = 0;
  for await (const chunk of response)
    for (let offset = chunk.indexOf(10); offset >= 0; offset = chunk.indexOf(10, offset + 1)) lineCount++;
  return lineCount;
}
