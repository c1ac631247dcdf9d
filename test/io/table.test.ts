import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createTagger, tagFiles } from "../../src/index.ts";
import { openMainTable, openTable } from "../../src/io/table/open.ts";
import { collectItems, createTempDirectory, createTempFile } from "../support/files.ts";
import { createParquet, createXlsx } from "../support/tables.ts";

const requiredColumns = [["id"], ["label"]];

async function readTable(name: string, content: string | Uint8Array, open = openTable, options = {}) {
  const table = await open(join(createTempDirectory({ [name]: content }), name), requiredColumns, options);
  const rows = (await collectItems(table.batches)).flat();
  return { header: table.header, cells: rows.map((row) => row.cells), lines: rows.map((row) => row.line) };
}

const day = new Date("2024-03-01");
const csv = 'ID,Label,day\n1," œdème\n",2024-03-01\n2,,\n3,toux,\n';
const parquet = createParquet({ ID: [1n, 2n, 3n], Label: [" œdème\n", null, "toux"], day: [day, null, null] });
const rows = [["ID", "Label", "day"], [1, " œdème\n", day], [2], [], [3, "toux"]];
const xlsx = await createXlsx({ About: [["Exported today"]], Terms: [["A title"], [], ...rows] });

test.each([
  ["t.csv", csv],
  ["t.XLSX", xlsx],
  ["t.xlsx.gz", gzipSync(xlsx)],
  ["t.parquet", parquet],
  ["t.parquet.gz", gzipSync(parquet)],
])("%s gives the same cells as any other format", async (name, content) => {
  expect(await readTable(name, content)).toMatchObject({
    header: ["ID", "Label", "day"],
    cells: [
      ["1", " œdème\n", "2024-03-01"],
      ["2", "", ""],
      ["3", "toux", ""],
    ],
  });
});

test("row numbers match those that each format's application displays", async () => {
  expect((await readTable("t.xlsx", xlsx)).lines).toEqual([4, 5, 7]);
  expect((await readTable("t.parquet", parquet)).lines).toEqual([1, 2, 3]);
});

test("a 64-bit id keeps its digits", async () => {
  const { cells } = await readTable("t.parquet", createParquet({ id: [876543219999999105n], label: ["liver"] }));
  expect(cells).toEqual([["876543219999999105", "liver"]]);
});

test("a number that has lost precision is formatted with an exponent", async () => {
  const { cells } = await readTable("t.parquet", createParquet({ id: [0.5, 2 ** 60], label: ["a", "b"] }));
  expect(cells.map(([id]) => id)).toEqual(["0.5", "1.152921504606847E+18"]);
});

test("a number that Excel has truncated to 15 digits is formatted with an exponent", async () => {
  const ids = [999999999999990, 1234567890123450, 1234567890123451, 2 ** 60];
  const { cells } = await readTable(
    "t.xlsx",
    await createXlsx({ Terms: [["id", "label"], ...ids.map((id) => [id, "a"])] }),
  );
  expect(cells.map(([id]) => id)).toEqual([
    "999999999999990",
    "1.23456789012345E+15",
    "1234567890123451",
    "1.152921504606847E+18",
  ]);
});

test("the main input's encoding applies to no other table", async () => {
  const latin = Buffer.from("id,label\n1,é\n", "latin1");
  const options = { encoding: "windows-1252" };
  expect((await readTable("t.csv", latin, openMainTable, options)).cells).toEqual([["1", "é"]]);
  await expect(readTable("t.csv", latin, openTable, options)).rejects.toThrow("AX104");
});

test.each([
  ["truncated.xlsx", xlsx.subarray(0, 300), "AX113"],
  ["text.xlsx", csv, "AX113"],
  ["empty.xlsx", "", "AX113"],
  ["old.xls", "", "AX113"],
  ["two.xlsx", await createXlsx({ Draft: rows, Final: rows }), "AX114"],
  ["other.xlsx", await createXlsx({ Terms: [["id", "name"]] }), "AX110"],
  ["truncated.parquet", parquet.subarray(0, -9), "AX113"],
  ["corrupt.parquet", parquet.slice().fill(255, 4, 60), "AX113"],
  ["empty.parquet", "", "AX113"],
  ["other.parquet", createParquet({ id: ["1"] }), "AX110"],
])("%s is rejected with an error code", async (name, content, code) => {
  await expect(readTable(name, content)).rejects.toThrow(new RegExp(`${name}.*${code}`));
});

test("a duplicate column is read if its values agree, and reported if they differ", async () => {
  const readIds = async (table: string) =>
    (await collectItems(tagFiles(await createTagger(), [createTempFile("notes.csv", table)]))).map(({ id }) => id);
  expect(await readIds("note_id,text,NOTE_ID\n1,Toux.,1\n2,Toux.,\n")).toEqual(["1", "2"]);
  await expect(readIds("id,text,id\n1,Toux.,1\n2,Toux.,7\n")).rejects.toThrow(
    /notes.csv:3: .*Two columns are named "id"/,
  );
  const vocabularies = [createTempFile("terms.csv", "id,label,label\nA,toux,quinte\n")];
  await expect(createTagger({ vocabularies })).rejects.toThrow(/terms.csv:2: .*Two columns are named "label"/);
});
