import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Edit, ImportSummary, Note, NoteChanges, Project } from "../../src/annotation/index.ts";
import { printTable } from "../measure.ts";
import { authorizationHeaders, withServer } from "./server-process.ts";
import { generateNotes } from "./synthetic-notes.ts";

const noteCount = 10_000;
const longNoteWordCount = 30_000;
const requestCount = 40;

type Row = (string | number)[];

interface Client {
  send<Response>(endpoint: string, body?: object): Promise<Response>;
  measureRequests(name: string, count: number, sendRequest: (index: number) => Promise<unknown>): Promise<Row>;
}

/** Times the annotation API over HTTP. Each write is on disk before its response. */
export async function measureAnnotationSpeed(): Promise<void> {
  await withServer(["--vocab", "builtin"], async (url, getCpuTime) => {
    const client = createClient(url, getCpuTime);
    const { send, measureRequests } = client;
    const { id } = await send<Project>("POST /api/projects", { name: "benchmark" });
    const header = ["requests", "median", "slowest", "mean CPU of the server"];
    const queueRows = await measureQueue(client, `/api/projects/${id}`);
    const { note, rows } = await measureEdits(client, `/api/projects/${id}`);
    queueRows.push(await measureRequests("erase a note", 1, () => send(`DELETE /api/notes/${note.id}`)));
    printTable([`a project of ${noteCount} notes`, ...header], queueRows);
    printTable([`in it, a note of ${longNoteWordCount} words and ${note.entityCount} entities`, ...header], rows);
  });
}

function createClient(url: string, getCpuTime: () => Promise<number>): Client {
  return {
    async send<Response>(endpoint: string, body?: object): Promise<Response> {
      const [method, path] = endpoint.split(" ");
      const content = body instanceof FormData ? body : body && JSON.stringify(body);
      const response = await fetch(url + path, { method, headers: authorizationHeaders, body: content });
      if (!response.ok) throw new Error(`${endpoint}: ${await response.text()}`);
      return (await response.json()) as Response;
    },
    async measureRequests(name: string, count: number, sendRequest: (index: number) => Promise<unknown>): Promise<Row> {
      const times: number[] = [];
      const startCpuTime = await getCpuTime();
      for (let index = 0; index < count; index++) {
        const start = performance.now();
        await sendRequest(index);
        times.push(performance.now() - start);
      }
      const meanCpuTime = ((await getCpuTime()) - startCpuTime) / count;
      times.sort((a, b) => a - b);
      return [
        name,
        count,
        ...[times[count >> 1], times[count - 1], meanCpuTime].map((time) => `${time.toFixed(0)} ms`),
      ];
    },
  };
}

async function measureQueue({ send, measureRequests }: Client, projectPath: string): Promise<Row[]> {
  const lines = generateNotes()
    .take(noteCount)
    .map((text, id) => `${JSON.stringify({ id, text })}\n`);
  const form = new FormData();
  form.append("file", new File([...lines], "notes.jsonl"));
  const waitForTagging = async (): Promise<void> => {
    while ((await send<Project>(`GET ${projectPath}`)).untaggedCount > 0) await setTimeout(250);
  };
  const searches = ["fievre", "embolie pulm", "de", "traitement par"];
  const getQueue = (query: string): Promise<unknown> => send(`GET ${projectPath}/notes?${query}`);
  return [
    await measureRequests("import", 1, () => send<ImportSummary>(`POST ${projectPath}/import`, form)),
    await measureRequests("tag in the background", 1, waitForTagging),
    await measureRequests("counts", requestCount, () => send("GET /api/projects")),
    await measureRequests("a page of the queue", requestCount, (index) => getQueue(`state=todo&offset=${250 * index}`)),
    await measureRequests("search", requestCount, (index) =>
      getQueue(`search=${encodeURIComponent(searches[index % searches.length])}`),
    ),
  ];
}

async function measureEdits(
  { send, measureRequests }: Client,
  projectPath: string,
): Promise<{ note: Note; rows: Row[] }> {
  // A clinical letter has more entities per word than the generated notes.
  const words = readFileSync("examples/notes/cardiologie.txt", "utf8").split(/(?<=\s)(?=\S)/);
  const text = Array.from({ length: longNoteWordCount }, (_, index) => words[index % words.length]).join("");
  const note = await send<Note>(`POST ${projectPath}/notes`, { text });
  let { revision } = note;
  const postChange = async (route: string, edit?: Edit): Promise<void> => {
    revision = (await send<NoteChanges>(`POST /api/notes/${note.id}/${route}`, { revision, edit })).note.revision;
  };
  const step = Math.floor(note.entities.length / requestCount);
  const measureEdit = (name: string, createEdit: (entity: Note["entities"][number]) => Edit): Promise<Row> =>
    measureRequests(name, requestCount, (index) => postChange("edits", createEdit(note.entities[index * step])));
  const rows = [
    await measureRequests("open", 5, () => send(`GET /api/notes/${note.id}`)),
    await measureEdit("set a flag", ({ id, assertion }) => ({
      type: "updateEntity",
      entityId: id,
      assertion: { negated: !assertion.negated },
    })),
    await measureEdit("move a boundary", ({ id, spans: [[start, end]] }) => ({
      type: "updateEntity",
      entityId: id,
      spans: [[start, end + 2]],
    })),
    await measureEdit("remove", ({ id }) => ({ type: "removeEntity", entityId: id })),
    await measureEdit("add", ({ group, spans }) => ({ type: "addEntity", group, spans })),
    await measureRequests("undo", requestCount, () => postChange("undo")),
  ];
  return { note, rows };
}
