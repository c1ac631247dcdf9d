import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { QueueEntry } from "../../../src/curation/review/decision.ts";
import type { QueueRow } from "../../../src/curation/review/queue.ts";
import { authorizationHeaders, withServer } from "../server-process.ts";
import { idRange, printGrowth } from "./inputs.ts";

/** A route that takes one note or term is requested this many times, and the mean is reported. */
const requestCount = 8;

/** Measures the routes of tagging and review, in the order of a review session. */
export function measureRouteGrowth(): Promise<void> {
  return printGrowth("route, ms", (directory) => {
    const edited = join(directory, "edited.ofn");
    copyFileSync(join(directory, "edit.ofn"), edited);
    const options = ["--edit-file", edited, "--id-range", idRange, "--vocab", join(directory, "names.tsv")];
    return withServer([...options, "--workers", "1"], (url, getCpuTime) => timeRoutes(directory, url, getCpuTime));
  });
}

async function timeRoutes(
  directory: string,
  url: string,
  getCpuTime: () => Promise<number>,
): Promise<Record<string, number[]>> {
  const times: Record<string, number[]> = { starting: [await getCpuTime()] };
  const sendRequest = async (route: string, body?: object): Promise<string> => {
    const [method, path] = route.split(" ");
    const response = await fetch(`${url}/api/${path}`, {
      method,
      headers: authorizationHeaders,
      body: Buffer.isBuffer(body) ? new Uint8Array(body) : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.text();
  };
  const timeRequests = async (name: string, requests: (() => Promise<string>)[]): Promise<string[]> => {
    const start = await getCpuTime();
    const responses: string[] = [];
    for (const request of requests) responses.push(await request());
    times[`\`${name}\``] = [((await getCpuTime()) - start) / requests.length];
    return responses;
  };
  const timePost = (path: string, ...bodies: object[]): Promise<string[]> =>
    timeRequests(
      `POST ${path}`,
      bodies.map((body) => () => sendRequest(`POST ${path}`, body)),
    );
  const timeGet = (path: string, ...queries: string[]): Promise<string[]> =>
    timeRequests(
      `GET ${path}`,
      (queries.length > 0 ? queries : [""]).map((query) => () => sendRequest(`GET ${path}${query}`)),
    );
  const waitForJob = async (jobJson: string): Promise<string> => {
    const { id, state, error } = JSON.parse(jobJson);
    if (state === "failed") throw new Error(error.message);
    return state === "running"
      ? setTimeout(200).then(async () => waitForJob(await sendRequest(`GET jobs/${id}`)))
      : jobJson;
  };
  const timeJob = (kind: string, body: object = {}): Promise<string[]> =>
    timeRequests(`POST jobs/${kind}`, [(): Promise<string> => sendRequest(`POST jobs/${kind}`, body).then(waitForJob)]);

  const jsonl = readFileSync(join(directory, "notes.jsonl"));
  const texts = String(jsonl)
    .trim()
    .split("\n")
    .map((line): string => JSON.parse(line).text);
  const [tagged] = await timePost("tag/batch", jsonl);
  await timePost("tag", ...texts.slice(0, requestCount).map((text) => ({ text: text.split(" ").reverse().join(" ") })));
  await timePost("brat", {
    documents: tagged
      .trim()
      .split("\n", texts.length / 25)
      .map((line, index) => ({ ...JSON.parse(line), text: texts[index] })),
  });

  await timeJob("define", readFileSync(join(directory, "terms.tsv")));
  const [queue] = await timeGet("queue");
  const rows: QueueRow[] = JSON.parse(queue).rows;
  const ids = rows
    .filter(({ problems, score }) => problems.length === 0 && score !== null)
    .slice(0, requestCount)
    .map(({ id }) => id);
  const entries = (await timeGet("term", ...ids.map((id) => `?id=${id}`))).map(
    (response): QueueEntry => JSON.parse(response),
  );
  const proposals = entries.map(({ proposal }) => proposal);
  const terms = proposals.map(({ label, definition }) => ({
    label: `other ${label}`,
    text: definition?.replace(/ and .*/, ""),
  }));
  await timePost("verdict", ...ids.map((id) => ({ id })));
  await timePost("define", ...terms);
  await timeGet("search", ...proposals.map(({ parents }) => `?q=${parents[0]?.label?.slice(0, 4)}`));
  await timePost("describe", ...proposals.map(({ parents }) => ({ ids: parents.map(({ id }) => id) })));
  const decided = await timePost(
    "decisions",
    ...entries.map(({ revision, decision }, index) => ({
      id: ids[index],
      revision,
      decision: { ...decision, state: "accepted" },
    })),
  );
  await timePost("undo", ...decided.reverse().map((response) => ({ revision: JSON.parse(response).revision })));
  await timeJob("backtest");
  await timeGet("bulk");
  await timePost("bulk", { minScore: 0 });
  await timePost("queue", ...terms);
  await timeGet("export", "?format=tsv", "?format=ofn");
  await timeJob("check");
  const { id } = JSON.parse((await timeJob("diff"))[0]);
  await timeGet("jobs", `/${id}`);
  await timePost("apply", { job: id });
  // Applying triggers a reload, which a search waits for.
  await sendRequest("GET search?q=a");
  await timeJob("load");
  await timeJob("audit");
  const running = JSON.parse(await sendRequest("POST jobs/audit"));
  await timeRequests("DELETE jobs", [(): Promise<string> => sendRequest(`DELETE jobs/${running.id}`)]);
  await timeGet("status");
  return times;
}
