import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { openTable } from "../../src/io/table/open.ts";
import { runCli } from "../support/cli.ts";
import { collectItems, createTempDirectory } from "../support/files.ts";
import { createXlsx } from "../support/tables.ts";

const megabyte = 1 << 20;

/** A gzip file may have many members, so a very large one is fast to create. */
function createGzip(prefix: string, unit: string, megabytes: number) {
  const member = gzipSync(unit.repeat(megabyte / unit.length));
  return Buffer.concat([gzipSync(prefix), ...Array(megabytes).fill(member)]);
}

/** Stays under the compression ratio limit, so that the record size limit is the one that is exceeded. */
const lowRedundancyText = Array.from({ length: 500 }, (_, index) => (index * index).toString(36)).join("");
const createUnterminatedGzip = (prefix: string) => createGzip(prefix, lowRedundancyText, 400);

/** 45,000,000 line feeds, compressed with bzip2. */
const bzip2Stream = Buffer.from(
  "425a6839314159265359f274874f0158ab4020801010000008200030cc0529a65248526c5492149e2ee48a70a121e4e90e9e",
  "hex",
);

/** Returns a copy of `zip` in which the first file's declared uncompressed size is `size`. */
function setDeclaredSize(zip: Uint8Array, size: number) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02", 0, "latin1") + 24);
  return bytes;
}

const workbook = unzipSync(await createXlsx({ Notes: [["text"], ["Toux."]] }));
const sheetName = "xl/worksheets/sheet1.xml";
const createXlsxWithRows = (rows: string) => {
  const sheet = Buffer.from(workbook[sheetName]).toString().replace("</sheetData>", `${rows}$&`);
  return zipSync({ ...workbook, [sheetName]: Buffer.from(sheet) });
};

const zipBomb = zipSync({ "sct2_Concept_Snapshot.txt": Buffer.alloc(25 * megabyte, "\n") });

/** Creates a Parquet file of a few bytes whose single page declares `count` null values. */
function createNullParquet(count: number) {
  const columnData = [{ name: "text", type: "STRING" as const, data: Array(1 << 20).fill(null) }];
  const bytes = Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 1 << 20, codec: "UNCOMPRESSED" }));
  // The page's count of values, 2^20, is the first such four-byte varint.
  bytes[bytes.indexOf(Buffer.of(0x80, 0x80, 0x80, 0x01)) + 3] = count >> 20;
  return bytes;
}

/** Runs `command` with a small heap and a timeout. Returns the exit status and stderr. */
function runWithHeapLimit(command: string, name: string, content: string | Uint8Array, heapMegabytes = 400) {
  const env = { NODE_OPTIONS: `--max-old-space-size=${heapMegabytes}` };
  const options = { cwd: createTempDirectory({ [name]: content }), env, timeout: 45_000 };
  const { status, stderr } = runCli([...command.split(" "), name], options);
  return `${status} ${stderr}`;
}

const tagCommand = "tag --workers 1";

test.each([
  [tagCommand, "empty-lines.jsonl.gz", createGzip("", "\n", 4000), /AX108 .*compression ratio/],
  [tagCommand, "empty-lines.jsonl.bz2", Buffer.concat(Array(100).fill(bzip2Stream)), /AX108 .*compression ratio/],
  [tagCommand, "oversized.parquet.gz", createGzip("PAR1", lowRedundancyText, 4000), /AX108 The uncompressed size/],
  [tagCommand, "oversized-page.parquet", createNullParquet(120 << 20), /AX108 A page/],
  [tagCommand, "oversized-part.xlsx", setDeclaredSize(createXlsxWithRows(""), 4e9), /AX108 The uncompressed size/],
  [tagCommand, "high-ratio-part.xlsx", createXlsxWithRows(" ".repeat(25 * megabyte)), /AX108 .*compression ratio/],
  [
    tagCommand,
    "far-cell.xlsx",
    createXlsxWithRows('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    /AX108 The sheets span/,
  ],
  [tagCommand, "far-row.xlsx", createXlsxWithRows('<row r="4000000000"/>'), /AX113/],
  ["classify", "high-ratio.zip", zipBomb, /AX108 .*compression ratio/],
  ["classify", "understated.zip", setDeclaredSize(zipBomb, 1000), /AX103/],
  [tagCommand, "line.jsonl.gz", createUnterminatedGzip('{"text": "'), /:1: AX105/],
  [tagCommand, "cell.csv.gz", createUnterminatedGzip('id,text\n1,"'), /:2: AX105/],
  ["classify", "string.ofn.gz", createUnterminatedGzip('Ontology(\nAnnotation(rdfs:label "'), /:2: AX105/],
  ["classify", "string.ttl.gz", createUnterminatedGzip('<urn:a:a> <urn:a:b> """'), /:1: AX105/],
  ["classify", "string.json.gz", createUnterminatedGzip('{"graphs": [{"nodes": [{"id": "'), /:1: AX105/],
  ["classify", "text.owx.gz", createUnterminatedGzip("<Ontology><Import>"), /:1: AX105/],
  ["classify", "deep.ttl", `<urn:a:a> <urn:a:b> ${"(".repeat(megabyte)}`, /:1: AX304/],
  ["classify", "deep.rdf", `<rdf:RDF xmlns:rdf="urn:a:" xmlns="urn:a:">${"<a>".repeat(megabyte)}`, /:1: AX304/],
])("%s rejects %s with bounded time and memory", (command, name, content, message) => {
  expect(runWithHeapLimit(command, name, content)).toMatch(new RegExp(`^2 ${name}.*${message.source}.*\n$`));
});

test("input that is within every limit but exhausts the heap is rejected with a hint to raise the heap size", () => {
  const terms = Array.from(
    { length: 300_000 },
    (_, index) => `[Term]\nid: X:${index}\nname: term ${index}\nis_a: X:${index >> 1}\n`,
  );
  expect(runWithHeapLimit("classify", "large.obo", terms.join(""), 64)).toMatch(
    /^2 .*AX109 .*--max-old-space-size=\d+.*\n$/,
  );
});

test("a large Parquet row group is decoded in batches, and loses no row", async () => {
  const data = Array.from({ length: 4000 }, (_, index) => `${index} `.padEnd(10_000, "x"));
  const bytes = parquetWriteBuffer({ columnData: [{ name: "text", data }], rowGroupSize: data.length });
  const table = await openTable(join(createTempDirectory({ "t.parquet": new Uint8Array(bytes) }), "t.parquet"), [
    ["text"],
  ]);
  const batches = await collectItems(table.batches);
  expect(batches.length).toBeGreaterThan(2);
  expect(batches.flat().every(({ line, cells }) => cells[0] === data[line - 1])).toBe(true);
  expect(batches.flat()).toHaveLength(data.length);
});
