import type { CDPSession, Page } from "playwright-core";
import type { ImportSummary, Note, Project } from "../../src/annotation/index.ts";
import type { TaggedDocument } from "../../src/tagger/entity.ts";
import { getSpanExtent } from "../../src/text/offsets.ts";
import { printTable, summarizeSamples } from "../measure.ts";
import { authorizationHeaders, withPage, withServer } from "./server-process.ts";
import { generateNotes } from "./synthetic-notes.ts";

const wordCount = 30_000;
const minEntityCount = 7600;
const roundCount = 20;

interface EditLatency {
  readonly painted: number;
  readonly saved: number;
  /** The CPU time of the page's main thread until it is saved, which other processes barely affect. */
  readonly cpu: number;
}

/** Edits one long note in Chromium, at positions spread over it. */
export async function measureWorkspaceSpeed(): Promise<void> {
  await withServer([], async (url) => {
    const { id, entityCount } = await addLongNote(url);
    await withPage(url, `#tag/${id}`, async (page) => {
      await page.locator("[data-state=saved]").waitFor({ timeout: 120_000 });
      const devTools = await page.context().newCDPSession(page);
      await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
      const latencies = { flag: [] as EditLatency[], remove: [] as EditLatency[], add: [] as EditLatency[] };
      const blockCount = await page.locator(".block").count();
      for (let round = 0; round < roundCount; round++) {
        const block = page.locator(".block").nth(Math.floor((round * blockCount) / roundCount));
        await block
          .locator(".line > mark:not(:has(mark))")
          .first()
          .click({ position: { x: 3, y: 8 } });
        latencies.flag.push(await measureEditLatency(page, devTools, "f"));
        latencies.remove.push(await measureEditLatency(page, devTools, "r"));
        await page.keyboard.press("ArrowRight");
        latencies.add.push(await measureEditLatency(page, devTools, "1"));
      }
      const formatTimes = (times: number[]): string[] => {
        const { median, max } = summarizeSamples(times);
        return [median, max].map((time) => `${time.toFixed(0)} ms`);
      };
      printTable(
        [
          `${wordCount} words, ${entityCount} entities`,
          "painted, median",
          "maximum",
          "saved, median",
          "maximum",
          "CPU, median",
          "maximum",
        ],
        Object.entries(latencies).map(([edit, samples]) => [
          edit,
          ...formatTimes(samples.map(({ painted }) => painted)),
          ...formatTimes(samples.map(({ saved }) => saved)),
          ...formatTimes(samples.map(({ cpu }) => cpu)),
        ]),
      );
    });
  });
}

/** Imports a note of `wordCount` words with the tagger's annotations, and further entities up to `minEntityCount`. */
async function addLongNote(url: string): Promise<{ id: number; entityCount: number }> {
  const post = async <Result>(path: string, body: string | FormData): Promise<Result> => {
    const response = await fetch(`${url}/api/${path}`, { method: "POST", headers: authorizationHeaders, body });
    if (!response.ok) throw new Error(`POST /api/${path} failed: ${await response.text()}`);
    return (await response.json()) as Result;
  };
  const words = generateNotes()
    .flatMap((note) => note.replace(/[\ud800-\udfff]/g, "").split(/(?<=\s)(?=\S)/))
    .take(wordCount);
  const text = words.toArray().join("");
  const record = await post<TaggedDocument>("tag", JSON.stringify({ text }));
  const isTagged = new Uint8Array(text.length);
  for (const { spans } of record.entities) isTagged.fill(1, ...getSpanExtent(spans));
  const freeWords = [...text.matchAll(/\p{L}{4,}/gu)].filter(({ index }) => !isTagged[index]);
  const extraCount = Math.max(0, minEntityCount - record.entities.length);
  const extraEntities = Array.from({ length: extraCount }, (_, index) => {
    const { 0: word, index: start } = freeWords[Math.floor((index * freeWords.length) / extraCount)];
    return { group: "PHEN", text: word, spans: [[start, start + word.length]] };
  });
  const entities = [...record.entities, ...extraEntities];
  const body = new FormData();
  body.append("file", new File([JSON.stringify({ ...record, text, entities })], "note.jsonl"));
  const project = await post<Project>("projects", JSON.stringify({ name: "Benchmark" }));
  const { noteIds } = await post<ImportSummary>(`projects/${project.id}/import`, body);
  const note = (await (
    await fetch(`${url}/api/notes/${noteIds[0]}`, { headers: authorizationHeaders })
  ).json()) as Note;
  return { id: note.id, entityCount: note.entities.length };
}

/**
 * Returns the milliseconds, by the page's clock, from the keydown event to the end of the frame that shows the edit,
 * and to the end of the frame that shows it as saved.
 */
async function measureEditLatency(page: Page, devTools: CDPSession, key: string): Promise<EditLatency> {
  await page.evaluate(`{
    let pressedAt;
    addEventListener("keydown", (event) => (pressedAt = event.timeStamp), { once: true, capture: true });
    const measureUntil = (element, options, isDone) => new Promise((resolve) => {
      new MutationObserver((records, observer) => {
        if (!isDone(records)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)));
      }).observe(element, options);
    });
    const badge = document.querySelector(".save-state");
    window.latencies = Promise.all([
      measureUntil(document.querySelector(".annotated"), { subtree: true, childList: true, attributeFilter: ["data-label"] },
        (records) => pressedAt !== undefined && records.some(({ target }) => target.closest(".line"))),
      measureUntil(badge, { attributeFilter: ["data-state"] }, () => badge.dataset.state === "saved"),
    ]);
    undefined;
  }`);
  const getCpuTime = async (): Promise<number> => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
  const startCpuTime = await getCpuTime();
  await page.keyboard.press(key);
  const [painted, saved] = await page.evaluate<number[]>("window.latencies");
  return { painted, saved, cpu: (await getCpuTime()) - startCpuTime };
}
