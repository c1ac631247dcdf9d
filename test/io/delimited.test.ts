import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { readDelimited } from "../../src/io/table/delimited.ts";
import { findColumn } from "../../src/io/table/table.ts";
import { collectItems, createTextSource } from "../support/files.ts";

async function readRows(text: string, chunkSize = 7, hasFreeText = false) {
  const table = await readDelimited(createTextSource(text, chunkSize), [["id"], ["label"]], 0, hasFreeText);
  const [id, label] = [findColumn(table.header, ["id"]), findColumn(table.header, ["label"])];
  return (await collectItems(table.batches)).flat().map(({ line, cells }) => [line, cells[id], cells[label]]);
}

test.each([
  ["tabs", "id\tlabel\nA\tcough\n", 2],
  ["semicolons and CRLF", "id;label\r\nA;cough\r\n", 2],
  ["CR alone", "id,label\rA,cough\r", 2],
  ["no final line break", "id,label\nA,cough", 2],
  ["another case and order", " Label ,ID,notes\ncough,A,\n", 2],
  ["a title with a stray quote", '"Terms, 2026\n\nid,label\nA,cough\n', 4],
  ["empty rows", "id,label\n\n,\nA,cough\n,,\n", 4],
  ["a space after each separator", 'id, label\nA, "cough"\n', 2],
  ["a heading of two lines", 'id,"label\n"\nA,cough\n', 3],
  ["a second byte-order mark", "id,label\n\ufeffid,label\nA,cough\n", 3],
  ["a Markdown fence", "```csv\nid,label\nA,cough\n```\n", 3],
  ["quotes", '"id","label"\r\n"A","cough"\r\n', 2],
])("reads a table with %s", async (_, text, line) => {
  expect(await readRows(text)).toEqual([[line, "A", "cough"]]);
});

test("an unpaired quote in TSV is a literal character and consumes no row", async () => {
  expect(await readRows('id\tlabel\nA\t"floppy" infant\nB\t"open\nC\tcough\n')).toEqual([
    [2, "A", '"floppy" infant'],
    [3, "B", '"open'],
    [4, "C", "cough"],
  ]);
});

test.each([
  ["", /input:1: AX102/],
  ["code,text\nA,cough\n", /input:1: AX110 .*columns "id" and "label"/],
  ["A title\n\nid;text\nA;cough\n", /input:3: AX110 .*the column "label"/],
  ['id,label\nA,"two\nlines"\nB,"cut', /input:4: AX111 A quoted cell/],
  ["id,label\nA,cough, dry\n", /input:2: AX111 The row has 3 cells/],
])("rejects %j", async (text, message) => {
  await expect(readRows(text)).rejects.toThrow(message);
});

test("round-trips any cells, for any chunk boundaries", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;\t"\né'), maxLength: 8 }).map((text) => `x${text}`);
  const dialect = fc.record({ delimiter: fc.constantFrom(",", ";", "\t"), newline: fc.constantFrom("\n", "\r\n") });
  // The first chunk includes the whole prefix used for header detection, so real chunk boundaries need a long first
  // row. Its escaped quote shows that the TSV uses quoting.
  const padding = ["x", `"${"x".repeat(1 << 16)}`];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(cell, cell)), dialect, fc.nat(40), async (rows, options, extraChunkSize) => {
      const actual = await readRows(
        Papa.unparse([["id", "label"], padding, ...rows], options),
        20 + extraChunkSize,
        true,
      );
      expect(actual.slice(1).map(([, ...cells]) => cells)).toEqual(rows);
    }),
  );
});

test("two stray quotes in TSV do not join the rows between them", async () => {
  expect(await readRows('id\tlabel\tgroup\nA\t"open\tx\nB\tcough\tx\nC\t5 inch"\tx\nD\t"two\nlines"\tx\n')).toEqual([
    [2, "A", '"open'],
    [3, "B", "cough"],
    [4, "C", '5 inch"'],
    [5, "D", "two\nlines"],
  ]);
});

test("a row may end in a bare CR while a cell contains an LF, as Excel on a Mac saves them", async () => {
  expect(await readRows('id,label\rA,"two\nlines"\rB,cough\r', 1)).toEqual([
    [2, "A", "two\nlines"],
    [4, "B", "cough"],
  ]);
});
