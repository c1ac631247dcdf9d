import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { createProject, findFilesContaining } from "../support/workspace.ts";

const allNotes = { order: "import", offset: 0, limit: 500 } as const;
const parseLines = (jsonl: Buffer) =>
  jsonl
    .toString()
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test("an import reads what tag reads, names every refused file, and tags in a job", async () => {
  const { workspace, projectId, importFiles, waitForJobs, stateDirectory } = await createProject();
  const summary = await importFiles({
    "letter.txt": "No fever.",
    "ward.CSV.gz": gzipSync("note_id;note_text;date\n7;Pas de toux.;31/01/2024\n8;;\n9;Fièvre.;\n"),
    "notes.jsonl": '{"id":"j","text":"Asthma.","state":"CA"}\n{"id":"k"}\n',
    "latin.txt": Buffer.from("Fièvre Quixotique", "latin1"),
    "scan.pdf": "%PDF",
    "orphan.ann": "T1\tDISO 0 1\ta\n",
    "columns.csv": "a,b\n1,2\n",
    "long.txt": "a ".repeat(500_001),
  });
  expect(summary.refusals.map(({ file, line, code }) => [file, line, code])).toEqual([
    ["ward.CSV.gz", undefined, "AX702"],
    ["notes.jsonl", 2, "AX112"],
    ["latin.txt", 1, "AX104"],
    ["scan.pdf", 1, "AX250"],
    ["orphan.ann", undefined, "AX705"],
    ["columns.csv", 1, "AX110"],
    ["long.txt", undefined, "AX702"],
  ]);
  expect(summary.refusals[0].message).toBe("The text of note 2 in the file is empty.");
  expect(JSON.stringify(summary.refusals)).not.toContain(stateDirectory);
  expect(findFilesContaining(stateDirectory, "Quixotique")).toEqual([]);
  expect(await waitForJobs()).toMatchObject({
    todoCount: 4,
    untaggedCount: 0,
    jobs: [{ kind: "tagNotes", state: "done" }],
  });
  expect(workspace.queryQueue(projectId, allNotes).notes).toMatchObject([
    { name: "letter", lang: "en", entityCount: 1 },
    { name: "7", lang: "fr", date: "2024-01-31" },
    { name: "9" },
    { name: "j", state: "todo" },
  ]);
  const retried = await importFiles(
    { "latin.txt": Buffer.from("Fièvre", "latin1"), "letter.txt": "No fever.", "columns.csv": "a,b\n1,Toux\n" },
    { encoding: "windows-1252", textColumn: "b", idColumn: "a" },
  );
  expect(retried).toMatchObject({ duplicateCount: 1, refusals: [] });
  expect(await Promise.all(retried.noteIds.map((id) => workspace.getNote(id)))).toMatchObject([
    { text: "Fièvre" },
    { name: "1", text: "Toux" },
  ]);
});

test("another tool's BRAT keeps its entities and links, and gets the flags that it does not annotate", async () => {
  const { workspace, importFiles } = await createProject();
  const files = {
    "a.ann": "T1\tSymptom 7 13\tfièvre\nN1\tReference T1 UMLS:C0015967\tFever\n",
    "a.txt": "Pas de fièvre ni de toux.",
    "b.txt": "Toux.",
    "b.ann": "",
    "annotation.conf": "[entities]",
  };
  const { noteIds, refusals, project } = await importFiles(files);
  expect([refusals, project.groups]).toEqual([[], ["Symptom"]]);
  expect(await Promise.all(noteIds.map((id) => workspace.getNote(id)))).toMatchObject([
    {
      lang: "fr",
      entities: [
        { group: "Symptom", concepts: [{ id: "UMLS:C0015967", label: "Fever" }], assertion: { negated: true } },
      ],
    },
    { entities: [{ text: "Toux" }], isEdited: false },
  ]);
  expect(await importFiles(files)).toMatchObject({ noteIds: [], duplicateCount: 2, refusals: [] });
});

test("a downloaded pair keeps a cleared flag, and an edit in brat takes precedence over the written details", async () => {
  const { workspace, addNote, importFiles, download } = await createProject();
  const tab = await addNote("Pas de fièvre aiguë. Asthme.");
  await tab.update([...tab.entityById.values()][0].text, { assertion: { negated: false } });
  const zip = await download("brat");
  expect(await importFiles({ "corrected.zip": zip })).toMatchObject({ duplicateCount: 1, refusals: [] });
  const { "note-1.txt": text, "note-1.ann": annotations } = unzipSync(zip);
  const importPair = async (name: string, content: string) =>
    workspace.getNote((await importFiles({ [`${name}.txt`]: text, [`${name}.ann`]: content })).noteIds[0]);
  expect((await importPair("same", strFromU8(annotations))).entities).toEqual([...tab.entityById.values()]);
  const name = `T${tab.entityById.size}`;
  const edited = `${strFromU8(annotations).replace("DISO 21 27", "PHEN 21 27")}A90\tFamily ${name}\n`;
  expect((await importPair("edited", edited)).entities.at(-1)).toMatchObject({
    group: "PHEN",
    assertion: { family: true },
    corrected: ["group", "family"],
  });
  const conflicting = zipSync({ "notes/note-1.txt": text, "notes/note-1.ann": strToU8(edited) });
  expect((await importFiles({ "new.zip": conflicting })).refusals).toMatchObject([
    { code: "AX704", file: "new.zip/notes/note-1.ann" },
  ]);
});

test("invalid JSONL annotations are refused by line and field", async () => {
  const lines = [
    { entities: [{ group: "DISO", spans: [[0, 9]] }] },
    { entities: [{ group: "DISO", spans: [[0, 4]], status: "gone" }] },
    { entities: [{ group: "DISO", spans: [[0, 3]], text: "Toux" }] },
    { entities: [{ group: "DISO", spans: [[0, 4]] }], relations: [{ type: "treated_by", source: 0, target: 1 }] },
  ].map((fields, id) => JSON.stringify({ id, text: "Toux", ...fields }));
  const { refusals } = await (await createProject()).importFiles({ "a.jsonl": lines.join("\n") });
  expect(refusals.map(({ line, message }) => [line, /\w+\[[^\s"]*/.exec(message)[0]])).toEqual([
    [1, "entities[0].spans[0]"],
    [2, "entities[0].status"],
    [3, "entities[0].text"],
    [4, "relations[0]"],
  ]);
});

const characters = [
  "a",
  "é",
  "e\u0301",
  "😷",
  " ",
  "\t",
  "\n",
  "\r\n",
  "\u2028",
  "\x85",
  "\ufeff",
  '"',
  "\\",
  "{",
  "<b>",
  ";",
];
const textArbitrary = fc.array(fc.constantFrom(...characters), { maxLength: 12 }).map((parts) => parts.join(""));
const makeOptional = <Value>(arbitrary: fc.Arbitrary<Value>) => fc.option(arbitrary, { nil: undefined });

const recordArbitrary = fc.tuple(textArbitrary, textArbitrary).chain(([prefix, suffix]) => {
  const text = `${prefix}note${suffix}`;
  const offset = fc.nat([...text].length);
  const span = fc.uniqueArray(offset, { minLength: 2, maxLength: 2 }).map((pair) => pair.sort((a, b) => a - b));
  const score = makeOptional(fc.nat(100).map((value) => value / 100));
  const date = fc.record({
    value: makeOptional(fc.constant("2020-03")),
    boundary: makeOptional(fc.constant("start")),
    span,
  });
  const match = makeOptional(fc.record({ kind: fc.constant("exact"), name: textArbitrary }));
  const entity = fc.record({
    group: fc.constantFrom("DISO", "CHEM", "Sympto\u0302me aigu"),
    spans: fc.array(span, { minLength: 1, maxLength: 2 }),
    score,
    concepts: fc.array(
      fc.record({ id: fc.constantFrom("ICD10:R50", "C001", "ID:7"), label: textArbitrary, score, match }),
      { maxLength: 2 },
    ),
    assertion: fc.record({
      negated: fc.boolean(),
      hypothetical: fc.constant(true),
      family: fc.boolean(),
      historical: fc.boolean(),
      suspected: makeOptional(fc.constant(true)),
    }),
    domain: makeOptional(fc.constant("drug")),
    section: makeOptional(fc.constant("plan")),
    status: makeOptional(fc.constantFrom("stopped", "resolved")),
    measurement: makeOptional(fc.record({ text: textArbitrary, value: fc.constantFrom(1.5, [120, 80]), span })),
    otherMeasurements: makeOptional(
      fc.array(fc.record({ value: fc.nat(), date, span }), { minLength: 1, maxLength: 2 }),
    ),
    dosage: makeOptional(fc.record({ dose: fc.record({ value: fc.nat(), unit: textArbitrary }), span })),
    date: makeOptional(date),
    corrected: fc.constantFrom(["spans"], ["concepts", "negated"]),
  });
  const entities = fc.uniqueArray(entity, { maxLength: 5, selector: ({ group, spans }) => `${group} ${spans}` });
  return entities.chain((list) => {
    const index = fc.nat(Math.max(0, list.length - 1));
    const relation = fc.record({
      type: fc.constantFrom("treated_by", "finding_site"),
      source: index,
      target: index,
      score,
    });
    return fc.record({
      id: fc.constantFrom("a", "A", "../x/y", "con", "é 😷"),
      lang: fc.constantFrom("fr", "en"),
      date: makeOptional(fc.constant("2024-02-29")),
      reviewState: fc.constantFrom("todo", "reviewed"),
      text: fc.constant(text),
      entities: fc.constant(list),
      relations: fc.uniqueArray(relation, {
        maxLength: Math.min(3, list.length),
        selector: ({ type, source, target }) => `${type} ${source} ${target}`,
      }),
    });
  });
});

test("BRAT and JSONL downloads round-trip exactly", async () => {
  const { workspace, importFiles, download } = await createProject();
  const roundTrip = async (name: string, content: string | Uint8Array) => {
    const { id } = await workspace.createProject(name);
    expect((await importFiles({ [name]: content }, {}, id)).refusals).toEqual([]);
    return { jsonl: await download("jsonl", id), brat: await download("brat", id) };
  };
  const records = fc.uniqueArray(recordArbitrary, {
    minLength: 100,
    maxLength: 100,
    selector: ({ id, text }) => id + text,
  });
  const property = fc.asyncProperty(records, async (input) => {
    const first = await roundTrip("input.jsonl", input.map((record) => JSON.stringify(record)).join("\n"));
    for (const [index, { entities, relations, ...fields }] of parseLines(first.jsonl).entries()) {
      const { entities: expectedEntities, relations: expectedRelations, ...expectedFields } = input[index];
      expect([fields, relations.length]).toEqual([expectedFields, expectedRelations.length]);
      expect(new Set(entities.map(({ text: _, ...entity }) => entity))).toEqual(new Set(expectedEntities));
    }
    expect((await roundTrip("copy.jsonl", first.jsonl)).jsonl.toString()).toBe(first.jsonl.toString());
    expect(parseLines((await roundTrip("copy.zip", first.brat)).jsonl)).toEqual(parseLines(first.jsonl));
  });
  await fc.assert(property, { numRuns: 2, seed: 1, endOnFailure: true });
});

test("a tagged example note round-trips through BRAT", async () => {
  const { workspace, addNote, importFiles, download } = await createProject();
  for (const name of ["cardiologie", "discharge"]) await addNote(readFileSync(`examples/notes/${name}.txt`, "utf8"));
  const { id } = await workspace.createProject("copy");
  await importFiles({ "corrected.zip": await download("brat") }, {}, id);
  expect(parseLines(await download("jsonl", id))).toEqual(parseLines(await download("jsonl")));
});

test("the queue lists the least certain notes first, and filters, searches and pages", async () => {
  const { workspace, projectId, importFiles } = await createProject();
  const createLine = (id: string, text: string, score: number, fields = {}) =>
    JSON.stringify({ id, text, lang: "fr", entities: [{ group: "DISO", spans: [[0, 4]], score }], ...fields });
  const lines = [
    createLine("sure", "Toux sèche.", 0.9),
    createLine("unsure", `Toux. ${"Rien à signaler. ".repeat(20)}Œdème aigu du poumon.`, 0.4),
    createLine("done", "Toux grasse, oedemes.", 0.6, { reviewState: "reviewed" }),
  ];
  await importFiles({ "a.jsonl": lines.join("\n") });
  const queryQueue = (query: object) =>
    workspace.queryQueue(projectId, { ...allNotes, order: "uncertainty", ...query });
  const listNames = (query: object) => queryQueue(query).notes.map(({ name }) => name);
  expect(listNames({})).toEqual(["unsure", "done", "sure"]);
  expect(listNames({ state: "todo" })).toEqual(["unsure", "sure"]);
  expect(listNames({ lang: "en" })).toEqual([]);
  expect(listNames({ search: "œDEME" })).toEqual(["unsure", "done"]);
  expect(listNames({ search: 'sure "sec*' })).toEqual(["sure"]);
  expect(queryQueue({ offset: 1, limit: 1 })).toMatchObject({ total: 3, notes: [{ name: "done", uncertainty: 0.4 }] });
  expect(queryQueue({ search: "poumon" }).notes[0].excerpt).toMatch(/^….*Œdème aigu du poumon\.$/);
});
