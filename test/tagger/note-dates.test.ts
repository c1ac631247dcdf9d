import * as fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { addToDigest } from "../../src/tagger/batch/checkpoint.ts";
import { type DocumentOptions, findDocumentFiles, readDocuments } from "../../src/tagger/formats/documents.ts";
import { parseDateField, selectReading } from "../../src/text/dates/date-field.ts";
import { collectItems, createTempFile } from "../support/files.ts";

/** Returns each note's date or error code, and the codes of the warnings. */
async function readDates(name: string, content: string | Uint8Array, options: DocumentOptions = {}) {
  const warnings: string[] = [];
  const files = findDocumentFiles([createTempFile(name, content)]);
  const batches = await collectItems(
    readDocuments(files, { ...options, onWarning: ({ code }) => warnings.push(code) }),
  );
  return { dates: batches.flat().map((record) => ("error" in record ? record.error.code : record.date)), warnings };
}

const formatCsv = (dates: string[], column = "date") =>
  `id,${column},text\n${dates.map((date, index) => `${index},"${date}",Toux.\n`).join("")}`;

test.each([
  "2026-03-14",
  " 2026-03-14 08:30:00.000",
  "2026-03-14T23:30:00-05:00",
  "2026/3/14",
  "20260314",
  "20260314083000",
  "14/03/2026",
  "14/03/26 08:30",
  "3/14/2026 8:30 AM",
  "14.03.2026",
  "14-MAR-26",
  "14MAR2026:08:30:00",
  "samedi 14 mars 2026",
  "March 14th, 2026",
  "46095",
  "46095,35",
  "1773446400000",
])("reads the note date %j", async (date) => {
  expect(await readDates("notes.csv", formatCsv([date]))).toEqual({ dates: ["2026-03-14"], warnings: [] });
});

test("a date has the same value in every numeric spelling, given its order", async () => {
  const dates = fc.date({ min: new Date("1970-01-01"), max: new Date("2068-12-31"), noInvalidDate: true });
  await fc.assert(
    fc.property(dates, fc.constantFrom("/", "-"), fc.constantFrom(0, 2), (date, separator, yearStart) => {
      const expected = date.toISOString().slice(0, 10);
      const [year, month, day] = expected.split("-");
      const parse = (...fields: string[]) => parseDateField([...fields, year.slice(yearStart)].join(separator));
      expect(selectReading(parse(day, month), "dayFirst")).toBe(expected);
      expect(selectReading(parse(month, day), "monthFirst")).toBe(expected);
      expect([expected, undefined]).toContain(selectReading(parse(month, day)));
    }),
    { seed: 1 },
  );
});

test.each([
  ["14/03/2026", "2026-04-03"],
  ["03/14/2026", "2026-03-04"],
])("a later row's %s decides the order of day and month", async (lastDate, expected) => {
  const { dates } = await readDates("notes.csv", formatCsv([...Array(500).fill("03/04/2026"), lastDate]));
  expect(new Set(dates)).toEqual(new Set([expected, "2026-03-14"]));
});

test.each([
  [["03/04/2026", "05/05/2026", "04/04/2026"], [undefined, "2026-05-05", "2026-04-04"], "AX531"],
  [["03/04/2026", "14/03/2026", "03/14/2026"], [undefined, "2026-03-14", "2026-03-14"], "AX531"],
  [["2026-02-30", "mars", "2026"], [undefined, undefined, undefined], "AX530"],
])("%j gives one warning in a default column, and error records in a named one", async (cells, dates, code) => {
  expect(await readDates("notes.csv", formatCsv(cells))).toEqual({ dates, warnings: [code] });
  expect(await readDates("notes.csv", formatCsv(cells, "Jour"), { dateColumn: "jour" })).toEqual({
    dates: dates.map((date) => date ?? code),
    warnings: [],
  });
});

test("a missing date is no error", async () => {
  const { dates } = await readDates("notes.csv", formatCsv(["", "NA", "NaT"]), { dateColumn: "date" });
  expect(dates).toEqual([undefined, undefined, undefined]);
});

test("a table must have the column that dateColumn names", async () => {
  await expect(readDates("notes.csv", formatCsv([""]), { dateColumn: "jour" })).rejects.toThrow(/AX110.*jour/);
});

test("reads the typed dates of JSONL, xlsx and Parquet", async () => {
  const date = new Date("2026-03-04T08:30:00Z");
  const xlsx = writeXlsxFile([
    ["text", "note_date"],
    ["Toux.", { value: date, format: "dd/mm/yyyy" }],
  ]);
  const columnData = [
    { name: "text", data: ["Toux."] },
    { name: "note_date", data: [date] },
  ];
  const contentByName = {
    "notes.jsonl": JSON.stringify({ text: "Toux.", date }),
    "notes.xlsx": await xlsx.toBuffer(),
    "notes.parquet": new Uint8Array(parquetWriteBuffer({ columnData })),
  };
  for (const [name, content] of Object.entries(contentByName))
    expect((await readDates(name, content)).dates).toEqual(["2026-03-04"]);
});

test("the digest of a resumed run depends on the dates", () => {
  const computeDigest = (date: string) => addToDigest(0, [{ id: "1", text: "Toux.", date }]);
  expect(computeDigest("2026-03-14")).not.toBe(computeDigest("2026-03-15"));
});
