import * as fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { readBratAnnotations } from "../../src/tagger/formats/brat/read.ts";
import { formatBratAnnotations, toBratFileName } from "../../src/tagger/formats/brat/write.ts";
import { createDelimitedWriter } from "../../src/tagger/formats/delimited.ts";
import { htmlWriter } from "../../src/tagger/formats/html.ts";
import { formatTaggedJson } from "../../src/tagger/formats/jsonl.ts";
import { createRowIdGenerator, NoteNlpWriter } from "../../src/tagger/formats/omop/note-nlp.ts";
import { createPrettyWriter } from "../../src/tagger/formats/pretty.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { createTextSource } from "../support/files.ts";

const affirmed = { negated: false, hypothetical: false, family: false, historical: false };
const createLink = (id: string, label = "name") => ({ id, label, score: 1, match: { kind: "exact", name: label } });

function createEntity(text: string, start: number, end: number, overrides = {}) {
  const fields = { group: "DISO", text: text.slice(start, end), spans: [[start, end]], score: 0.9 };
  return { ...fields, concepts: [], assertion: affirmed, ...overrides };
}

function createDocument(text: string, ...mentions: [string, object?][]) {
  const entities = mentions.map(([mention, overrides]) =>
    createEntity(text, text.indexOf(mention), text.indexOf(mention) + mention.length, overrides),
  );
  return { id: "7", lang: "en", text, entities };
}

/** Arbitrary text, with entities over arbitrary token ranges: nested, crossing or disjoint. */
const arbitraryDocument = fc
  .tuple(
    fc.string({
      unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom(...'ab \r\n\t"<&,=😀\\')),
      size: "medium",
    }),
    fc.array(fc.tuple(fc.nat(), fc.nat(4)), { maxLength: 6 }),
  )
  .map(([text, ranges]) => {
    const { starts, ends, count } = tokenize(text, new WordTable());
    const spans = (count === 0 ? [] : ranges)
      .map(([from, extraTokenCount]) => [
        starts[from % count],
        ends[Math.min(count - 1, (from % count) + extraTokenCount)],
      ])
      .sort((a, b) => a[0] - b[0] || b[1] - a[1]);
    const entities = spans.map(([start, end]) =>
      createEntity(text, start, end, { concepts: [createLink("V:1", text)] }),
    );
    return { id: "7", lang: "en", text, entities };
  });

const assertForAnyDocument = (check) =>
  fc.assert(fc.asyncProperty(arbitraryDocument, async (document) => void (await check(document))));
const sliceCodePoints = (text: string, start, end) => [...text].slice(start, end).join("");
const createOmopWriter = (concepts = new Map()) =>
  new NoteNlpWriter({ system: "s", date: "2024-01-31", run: 0, concepts });
const writeAndParseRows = (writer, document, delimiter: string) =>
  Papa.parse(writer.header + writer.formatDocument(document), {
    delimiter,
    newline: "\n",
    header: true,
    skipEmptyLines: true,
  }).data;

test("JSON has every field, and offsets that select each mention in code points", () =>
  assertForAnyDocument((document) => {
    const { entities } = JSON.parse(formatTaggedJson(document));
    expect(entities).toEqual(document.entities.map((entity) => ({ ...entity, spans: expect.anything() })));
    for (const { text, spans } of entities) expect(sliceCodePoints(document.text, ...spans[0])).toBe(text);
  }));

describe("BRAT", () => {
  test("annotations round-trip with the same extents", () =>
    assertForAnyDocument(async (document) => {
      const { annotations } = await readBratAnnotations(
        createTextSource(formatBratAnnotations(document)),
        document.text,
      );
      expect(annotations.map(({ spans }) => [[spans[0][0], spans.at(-1)[1]]])).toEqual(
        document.entities.map(({ spans }) => spans),
      );
    }));

  test("splits spans at line breaks, and writes flags and concept ids", () => {
    const overrides = {
      assertion: { ...affirmed, negated: true, family: true },
      concepts: [createLink("V:1"), createLink("I26")],
    };
    expect(
      formatBratAnnotations(createDocument("😀 embolie  \r\n  pulmonaire", ["embolie  \r\n  pulmonaire", overrides])),
    ).toBe(
      "T1\tDISO 2 9;15 25\tembolie pulmonaire\nA1\tNegated T1\nA2\tFamily T1\nN1\tReference T1 V:1\tname\nN2\tReference T1 ID:I26\tname\n",
    );
  });

  test("file names cannot escape the directory, and are distinct for distinct ids", () => {
    const ids = ["../x", "/x", "a/b", "a\\b", "a_b", "..", "", "-rf", "NUL", "é".repeat(300), "é".repeat(301), "a\0"];
    const names = ids.map(toBratFileName);
    expect(new Set(names).size).toBe(ids.length);
    for (const name of names) expect(name).toMatch(/^(?!NUL$)[\wé][\wé.-]{0,69}$/);
    expect(toBratFileName("compte rendu n.2 é")).toBe("compte rendu n.2 é");
  });
});

test("TSV has one row per entity, and no cell that a spreadsheet would evaluate as a formula", () =>
  assertForAnyDocument((document) => {
    const rows = writeAndParseRows(createDelimitedWriter("tsv"), { ...document, id: "=1+1" }, "\t");
    expect(rows.map(({ start, end }) => sliceCodePoints(document.text, start, end))).toEqual(
      document.entities.map(({ text }) => text),
    );
    for (const cell of rows.flatMap(Object.values)) expect(cell).not.toMatch(/^\s*[=+@-]|[\t\r\n]/);
  }));

test("HTML contains the complete text, escaped, with balanced mark elements", () =>
  assertForAnyDocument((document) => {
    const page = htmlWriter.formatDocument(document);
    const markedUpText = /<p class="text" lang="en">(.*?)<\/p>/s.exec(page)[1];
    const plainText = markedUpText.replace(/<[^>]*>/g, "").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    expect(plainText).toBe(document.text);
    expect(markedUpText.split("<mark").length).toBe(markedUpText.split("</mark>").length);
    expect(page.replace(/<\/?(?:article|h2|small|p|mark|details|summary|table|t[rhd])\b[^<>]*>/g, "")).not.toMatch(
      /[<>]/,
    );
  }));

describe("pretty", () => {
  test("shows nesting without colour", () => {
    const negated = { assertion: { ...affirmed, negated: true }, concepts: [createLink("V:2", "calculus")] };
    const document = createDocument(
      "Seen.\r\n\r\nNo kidney\nstone.",
      ["kidney\nstone", negated],
      ["kidney", { group: "ANAT" }],
    );
    expect(createPrettyWriter(false).formatDocument(document).split("\n")).toEqual([
      "7 (en, 2 entities)",
      "Seen.",
      "No [[kidney] stone].",
      "    DISO  kidney stone  0.90  negated  V:2 calculus",
      "    ANAT  └ kidney      0.90",
      "",
      "",
    ]);
  });

  test("lists every entity, and passes no control character to the terminal", () =>
    assertForAnyDocument((document) => {
      const output = createPrettyWriter(false).formatDocument({ ...document, id: "\x1b[2J" });
      expect(output.match(/^ {4}DISO/gm) ?? []).toHaveLength(document.entities.length);
      expect(output.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
    }));
});

describe("NOTE_NLP", () => {
  test("has one line for each row, whose offsets select the mention", () =>
    assertForAnyDocument((document) => {
      expect(createOmopWriter().formatDocument(document).split("\n")).toHaveLength(document.entities.length + 1);
      const rows = writeAndParseRows(createOmopWriter(), document, ",");
      const mentions = rows.map((row) =>
        sliceCodePoints(document.text, row.offset, /End=(\d+)/.exec(row.term_modifiers)[1]),
      );
      expect(mentions).toEqual(document.entities.map(({ text }) => text));
    }));

  test.each([
    ["negated", "N", ""],
    ["hypothetical", "N", ""],
    ["family", "N", ""],
    ["historical", "Y", "past"],
  ])("a %s mention has term_exists %s", (flag, term_exists, term_temporal) => {
    const document = createDocument("gout", ["gout", { assertion: { ...affirmed, [flag]: true } }]);
    expect(writeAndParseRows(createOmopWriter(), document, ",")).toMatchObject([{ term_exists, term_temporal }]);
  });

  test("has a row for each standard concept, and counts the codes that have none", () => {
    const writer = createOmopWriter(
      new Map([
        ["A:1", { sourceId: 1, standardIds: [10, 11] }],
        ["B:1", { sourceId: 2, standardIds: [10] }],
        ["C:1", { sourceId: 3, standardIds: [] }],
      ]),
    );
    const rows = writeAndParseRows(
      writer,
      createDocument("gout", ["gout", { concepts: ["A:1", "B:1", "C:1", "D:1"].map((id) => createLink(id)) }]),
      ",",
    );
    expect(
      rows.map((row) => `${row.note_nlp_id} ${row.note_nlp_concept_id} ${row.note_nlp_source_concept_id}`),
    ).toEqual(["7000 10 1", "7001 11 1", "7002 0 3", "7003 0 0"]);
    expect([...writer.takeStats().unmapped.keys()]).toEqual(["C:1", "D:1"]);
  });

  test("flags a mention as subsumed if it is inside a longer coded mention of its group", () => {
    const coded = { concepts: [createLink("A:1")] };
    const text = "type 2 diabetes of the foot, mild gout";
    const mentions = [
      ["type 2 diabetes of the foot", coded],
      ["diabetes", coded],
      ["foot", { group: "ANAT" }],
      ["mild gout"],
      ["gout", coded],
    ];
    const rows = writeAndParseRows(createOmopWriter(), createDocument(text, ...mentions), ",");
    expect(rows.filter((row) => row.term_modifiers.includes("Subsumed"))).toMatchObject([
      { lexical_variant: "diabetes", term_modifiers: expect.stringMatching(/;End=15;Subsumed=true;Code=A:1$/) },
    ]);
  });

  test("accepts only a 64-bit integer, in any common notation, as the note id", () => {
    const getNoteId = (id: string) =>
      writeAndParseRows(createOmopWriter(), { ...createDocument("gout", ["gout"]), id }, ",")[0].note_id;
    expect(["007", "7.0", "-9223372036854775808"].map(getNoteId)).toEqual(["7", "7", "-9223372036854775808"]);
    for (const id of ["", "7.5", "N7", "9223372036854775808"]) expect(() => getNoteId(id)).toThrow("AX253");
    expect(() => getNoteId("9223372036854775808")).toThrow('id "9223372036854775808" exceeds 64 bits');
    expect(() => getNoteId("12 HIV positive")).toThrow("id has length 15, and no digit at offset 2. Name");
  });

  test("row ids fit 64 bits and are unique at the boundary values of each field", () => {
    const noteIds = [0n, 1n, 999n, 1000n, 10n ** 11n - 1n, 10n ** 11n, 2n ** 63n - 1n, -1n];
    const ids = noteIds.flatMap((noteId) =>
      [0, 1, 89].flatMap((run) => [0, 1, 999, 1000, 999_999].map(createRowIdGenerator(noteId, run))),
    );
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids.map((id) => BigInt.asIntN(64, id))).toEqual(ids);
  });
});
