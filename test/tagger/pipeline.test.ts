import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTagger, tagFiles } from "../../src/index.ts";
import { addToDigest, computeFingerprint } from "../../src/tagger/batch/checkpoint.ts";
import { prepareRun } from "../../src/tagger/batch/run.ts";
import { componentNames } from "../../src/tagger/components/registry.ts";
import { type Doc, maxChunkLength } from "../../src/tagger/doc.ts";
import { formatTaggedJson } from "../../src/tagger/formats/jsonl.ts";
import { type Component, Pipeline } from "../../src/tagger/pipeline.ts";
import { recordSchema, type Schema } from "../../src/tagger/schema.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { collectItems, createTempDirectory, createTempFile } from "../support/files.ts";
import { startServer } from "../support/server.ts";

const terms = "id\tlabel\tgroup\nX:1\tfever\tDISO\nX:2\tchest pain\tDISO\nX:3\tmitral stenosis\tDISO\n";
const createVocabularyFile = () => createTempFile("terms.tsv", terms);
const createSpanTagger = () => createTagger({ lang: "en", disable: ["ner"], vocabularies: [createVocabularyFile()] });
const formatJsonl = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Returns an entity with a span for the last occurrence of each of `fragments`. */
function createEntity(text: string, ...fragments: string[]) {
  const spans = fragments.map(
    (fragment) => [text.lastIndexOf(fragment), text.lastIndexOf(fragment) + fragment.length] as const,
  );
  return { group: "DISO", spans };
}

describe("Pipeline", () => {
  const createComponent = (name: string, fields: Partial<Component>) => ({
    name,
    requires: [],
    assigns: [],
    process() {},
    ...fields,
  });

  test("rejects a component whose requirement is assigned later or never", () => {
    const producer = createComponent("producer", { assigns: ["concepts"] });
    const consumer = createComponent("consumer", { requires: ["tokens", "concepts"] });
    expect(() => new Pipeline([producer, consumer], [])).not.toThrow();
    expect(() => new Pipeline([consumer], ["concepts"])).not.toThrow();
    expect(() => new Pipeline([consumer, producer], [])).toThrow('AX296 The component "consumer" requires "concepts"');
  });

  test("awaits an asynchronous component before it runs the next", async () => {
    const calls: string[] = [];
    const first = createComponent("first", { process: () => Promise.resolve().then(() => void calls.push("first")) });
    const second = createComponent("second", { process: () => void calls.push("second") });
    await new Pipeline([first, second], []).process({} as Doc);
    expect(calls).toEqual(["first", "second"]);
  });

  test("the registry lists every component directory", () => {
    const directories = readdirSync("src/tagger/components").filter((name) => name !== "registry.ts");
    expect(componentNames.toSorted()).toEqual(directories.sort());
  });
});

describe("the record's schema", () => {
  /** Generates pairs of a value with UTF-16 offsets into a text of emoji, and the same value with code points. */
  function createArbitrary(schema: Schema): fc.Arbitrary<unknown[]> {
    const duplicate = (values: fc.Arbitrary<unknown>) => values.map((value) => [value, value]);
    switch (schema.type) {
      case "string":
        return duplicate(schema.values ? fc.constantFrom(...schema.values) : fc.string({ unit: "binary" }));
      case "boolean":
        return duplicate(schema.constant ? fc.constant(true) : fc.boolean());
      case "probability":
        return duplicate(fc.nat(100).map((hundredths) => hundredths / 100));
      case "number":
        return duplicate(fc.double({ noNaN: true, noDefaultInfinity: true }));
      case "index":
        return duplicate(fc.nat());
      case "numberOrPair":
        return duplicate(fc.oneof(fc.nat(), fc.tuple(fc.nat(), fc.nat())));
      case "range":
        return duplicate(fc.tuple(fc.nat(), fc.nat()));
      case "span":
        return fc.nat(40).map((start) => [2, 1].map((width) => [width * start, width * (start + 1)]));
      case "array":
        return fc
          .array(createArbitrary(schema.items), { minLength: schema.minItems ?? 0, maxLength: 3 })
          .map((pairs) => [0, 1].map((side) => pairs.map((pair) => pair[side])));
      case "object": {
        const fields = Object.entries(schema.fields);
        const arbitraries = fields.map(([, field]) =>
          field.optional ? fc.oneof(createArbitrary(field), fc.constant([])) : createArbitrary(field),
        );
        return fc
          .tuple(...arbitraries)
          .map((pairs) => [0, 1].map((side) => Object.fromEntries(fields.map(([name], i) => [name, pairs[i][side]]))));
      }
    }
  }

  test("the JSONL writer writes every field in the schema's order, with offsets in code points", async () => {
    const property = fc.property(createArbitrary(recordSchema), ([record, expected]) => {
      expect(formatTaggedJson({ ...record, text: "😀".repeat(50) })).toBe(JSON.stringify(expected));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("disable", () => {
  test.each([
    ["linker", "concepts"],
    ["assertion", "assertion"],
    ["domain", "domain"],
  ] as const)("%s omits %s and keeps the other fields", async (component, field) => {
    const disable = componentNames.filter((name) => !["ner", "assertion", "domain", "linker"].includes(name));
    const options = { vocabularies: [createVocabularyFile()], disable };
    const document = { id: "a", text: "She has asthma and fever." };
    const expected = (await createTagger(options)).tag(document).entities.map(({ [field]: _, ...rest }) => rest);
    expect(expected).toHaveLength(2);
    expect((await createTagger({ ...options, disable: [...disable, component] })).tag(document).entities).toStrictEqual(
      expected,
    );
  });

  test.each([
    ["a negated entity", "She denies fever.", ["fever"], ["X:1"], true],
    ["a span with white space", "She denies  fever .", [" fever "], ["X:1"], true],
    ["a span inside a token", "She denies hayfever.", ["fever"], ["X:1"], true],
    ["a discontinuous entity", "No chest or back pain.", ["chest", "pain"], ["X:2"], true],
    ["spans in descending order", "No chest or back pain.", ["pain", "chest"], ["X:2"], true],
    ["a cue between fragments", "The liver is not enlarged.", ["liver", "enlarged"], [], true],
    ["a span across markup", "<p>No <b>chest</b>&nbsp;pain</p>", ["chest</b>&nbsp;pain"], ["X:2"], true],
    ["a heading", "Allergies: penicillin", ["Allergies"], [], false],
    ["a short form", "Mitral stenosis (MS) was feared. No MS.", ["MS"], ["X:3"], true],
    ["offsets after an emoji", "😀 She has fever.", ["fever"], ["X:1"], false],
  ])("ner links and asserts %s", async (_, text, fragments, ids, negated) => {
    const entity = createEntity(text, ...fragments);
    const { entities } = (await createSpanTagger()).tag({ id: "a", text, entities: [entity] });
    expect(entities).toMatchObject([
      { ...entity, text: fragments.join(" "), concepts: ids.map((id) => ({ id })), assertion: { negated } },
    ]);
    expect(entities[0]).not.toHaveProperty("score");
  });

  test("ner keeps an entity that includes its negation cue", async () => {
    const text = "No fever.";
    const entities = [createEntity(text, "fever"), createEntity(text, "No fever")];
    expect((await createSpanTagger()).tag({ id: "a", text, entities }).entities).toMatchObject(
      entities.map((entity) => ({ ...entity, assertion: { negated: true } })),
    );
  });

  test("ner returns an entity that covers no token without attributes", async () => {
    const text = '<p title="no fever">Cough</p>';
    const entity = createEntity(text, "fever");
    const { entities } = (await createSpanTagger()).tag({ id: "a", text, entities: [entity] });
    expect(entities).toStrictEqual([{ ...entity, text: "fever" }]);
  });

  test("ner returns arbitrary spans unchanged and in order", async () => {
    const tagger = await createSpanTagger();
    const text = "History:\n<p>No fever&amp;chest pain (CP).</p>\n\nMother had <i>CP</i>; denies:\n- cough\u200b ";
    const span = fc
      .uniqueArray(fc.nat(text.length), { minLength: 2, maxLength: 2 })
      .map((offsets) => offsets.sort((a, b) => a - b));
    const entity = fc.record({ group: fc.constantFrom("DISO", "x"), spans: fc.array(span, { minLength: 1 }) });
    const property = fc.property(fc.array(entity), (entities) => {
      expect(tagger.tag({ id: "a", text, entities }).entities).toMatchObject(entities);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("ner annotates entities in every chunk of a long document, and across their boundary", async () => {
    const padding = "Stable. ".repeat(maxChunkLength / 8);
    const text = `${padding.slice(8)}No chest pain. ${padding}She has fever.`;
    const entities = [
      createEntity(text, "fever"),
      createEntity(text, "chest pain"),
      createEntity(text, "chest", "has"),
    ];
    expect((await createSpanTagger()).tag({ id: "a", text, entities }).entities).toMatchObject([
      { ...entities[0], concepts: [{ id: "X:1" }], assertion: { negated: false } },
      { ...entities[1], concepts: [{ id: "X:2" }], assertion: { negated: true } },
      { ...entities[2], assertion: { negated: true } },
    ]);
  });

  test.each([
    [undefined, '"entities" is missing'],
    ["secret", '"entities" is not an array'],
    [["secret"], '"entities[0]" is not an object'],
    [[{ spans: [[0, 1]] }], '"entities[0].group" is not'],
    [[{ group: "A", spans: [] }], '"entities[0].spans" is not'],
    [[{ group: "A", spans: [0, 1] }], '"entities[0].spans[0]" is not a pair'],
    [[{ group: "A", spans: [["secret", 1]] }], '"entities[0].spans[0]" is not a pair'],
    [[{ group: "A", spans: [[-1, 1]] }], "is [-1, 1]"],
    [[{ group: "A", spans: [[3, 3]] }], "is [3, 3]"],
    [[{ group: "A", spans: [[0, 9]] }], "end <= 8"],
    [[{ group: "A", spans: [[0, 7]] }], "splits a surrogate pair"],
  ])("ner rejects the entities %j", async (entities, message) => {
    const tagger = await createSpanTagger();
    const tagDocument = () => tagger.tag({ id: "a", text: "secret😀", entities });
    expect(tagDocument).toThrow(message);
    expect(tagDocument).toThrow(/^AX294(?!.*secret)/);
  });

  test("the resume fingerprint depends on the set of disabled components, and a pipe's digest on the entities", async () => {
    const getFingerprint = async (disable) =>
      computeFingerprint(await prepareRun({ documents: [], files: [] }, { format: "jsonl", disable }));
    expect(await getFingerprint(["ner", "linker"])).toEqual(await getFingerprint(["linker", "ner", "ner"]));
    expect(await getFingerprint(["ner"])).not.toEqual(await getFingerprint(undefined));
    const getDigest = (fragment: string) =>
      addToDigest(0, [{ id: "a", text: "a b", entities: [createEntity("a b", fragment)] }]);
    expect(getDigest("a")).not.toBe(getDigest("b"));
  });
});

describe("tag --disable", () => {
  const text = "😀 No chest pain or fever.";
  const entities = [
    { group: "DISO", spans: [[19, 24]] },
    { group: "DISO", spans: [[5, 15]] },
  ];
  const runTag = (args: string[], records: object[] = [{ id: "1", text, entities }]) =>
    runCli(["tag", createTempFile("notes.jsonl", formatJsonl(records)), "--disable", "ner", ...args]);

  test("reads code points, and gives an error record for an invalid record, with any number of workers", () => {
    const records = Array.from({ length: 3000 }, (_, id) => ({ id, text, entities: id === 1 ? undefined : entities }));
    const [single, parallel] = ["1", "2"].map((workers) =>
      parseJsonLines(runTag(["--workers", workers], records).stdout),
    );
    expect(single[0].entities).toMatchObject([
      { ...entities[0], text: "fever", assertion: { negated: true } },
      { ...entities[1], text: "chest pain", assertion: { negated: true } },
    ]);
    expect(single[1].error.message).toMatch(/notes.jsonl:2: AX294 The field "entities" is missing/);
    expect(parallel.toSpliced(1, 1)).toEqual(single.toSpliced(1, 1));
  });

  test("tagFiles reads code points and returns UTF-16 offsets", async () => {
    const path = createTempFile("notes.jsonl", formatJsonl([{ id: "1", text, entities }]));
    const [result] = await collectItems(tagFiles(await createSpanTagger(), [path]));
    expect(result.entities[0]).toMatchObject({ text: "fever", spans: [[20, 25]] });
  });

  test.each([
    ["jsonl", '{"group":"DISO","text":"fever","spans":[[19,24]],"domain":"condition"}'],
    ["tsv", "\t19\t24\tDISO\tfever\t\t\t\t\t\t\t\tcondition\t"],
    ["pretty", "No [chest pain] or [fever].\n    DISO  chest pain  unassessed\n"],
    ["html", "<td>fever<td>DISO<td>condition<td>19–24<td><td>unassessed<td><td><td>\n"],
    ["omop", ',,,,"Group=DISO;End=24"\n'],
  ])("%s outputs no assertion when that component is disabled", (format, expected) => {
    const { stdout } = runTag(["--disable", "assertion", "--disable", "linker", "--format", format]);
    expect(stdout).toContain(expected);
  });

  test("OMOP marks a subsumed entity in any order, and a group adds no modifier", () => {
    const group = "DISO;Negation=false";
    const nested = ["pain", "chest pain"].map((fragment) => createEntity("No chest pain", fragment));
    const record = { id: "1", text: "No chest pain", entities: [...nested, { ...nested[0], group }] };
    const { stdout } = runTag(["--format", "omop", "--vocab", createVocabularyFile()], [record]);
    expect(stdout.match(/Subsumed|Code=X:2|Negation=false/g)).toEqual(["Subsumed", "Code=X:2"]);
  });

  test("BRAT marks unassessed entities, and keeps files paired after a document that fails in the tagger", () => {
    const outputDirectory = join(createTempDirectory(), "brat");
    const records = [
      { id: "rtf", text: "{\\rtf1 a}", entities: [] },
      { id: "note", text, entities: [entities[0]] },
    ];
    runTag(["--disable", "assertion", "--format", "brat", "--out", outputDirectory], records);
    expect(readdirSync(outputDirectory).sort()).toEqual(["note.ann", "note.txt"]);
    expect(readFileSync(join(outputDirectory, "note.ann"), "utf8")).toBe(
      "T1\tDISO 19 24\tfever\nA1\tUnassessed T1\nN1\tReference T1 ICD10:R50.9\tfever\n",
    );
  });

  test.each([
    [["--text", "a", "--disable", "ner"], "AX295"],
    [["examples/notes.csv", "--disable", "ner"], "examples/notes.csv: AX295"],
    [["examples/notes", "--disable", "ner"], "AX295"],
    [["--text", "a", "--disable", "parser"], `Give ${componentNames.join(", ")}.`],
    [["--text", "a", "--disable", "linker", "--encoder", "x"], "--encoder is used only by the linker"],
  ])("%j is an error", (args, message) => {
    expect(runCli(["tag", ...args])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });
});

test("the HTTP routes disable components for one request", async () => {
  const server = await startServer(["--vocab", createVocabularyFile()]);
  const text = "😀 She denies fever.";
  const entities = [{ group: "DISO", spans: [[13, 18]] }];
  const { entities: annotated } = await server.post("/api/tag", { text, entities, disable: ["ner"] });
  expect(annotated).toMatchObject([{ ...entities[0], concepts: [{ id: "X:1" }], assertion: { negated: true } }]);

  const body = formatJsonl([
    { id: "a", text, entities },
    { id: "b", text },
  ]);
  const [first, second] = parseJsonLines(await server.post("/api/tag/batch?disable=ner&disable=assertion", body));
  expect(first.entities).toEqual([{ ...annotated[0], assertion: undefined }]);
  expect(second.error.message).toContain('body:2: AX294 The field "entities" is missing');

  expect((await server.post("/api/tag", { text })).entities[0]).toHaveProperty("score");
  for (const [request, code] of [
    [{ text, entities }, "AX610"],
    [{ text, disable: ["parser"] }, "AX610"],
    [{ text: "a", entities, disable: ["ner"] }, "AX294"],
  ]) {
    expect(await server.send("POST", "/api/tag", request)).toMatchObject({ status: 400, body: { error: { code } } });
  }
});
