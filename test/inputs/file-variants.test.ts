import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { fixturesDirectory, readers, type SampleReader, serializeResult } from "../../bench/fuzz/readers.ts";
import { createTempDirectory } from "../support/files.ts";

const samplesDirectory = join(fixturesDirectory, "samples");
const getReader = (name: string) => readers.find((reader) => reader.name === name) as SampleReader;
const readSample = ({ file }: SampleReader) => readFileSync(join(samplesDirectory, file), "utf8");

/**
 * Returns a function that runs `reader` on the given content instead of its sample. Every path contains spaces and
 * accents.
 */
function createContentReader(reader: SampleReader) {
  const directory = join(createTempDirectory(), "Données (copie 2) 100% é\u0301");
  cpSync(samplesDirectory, directory, { recursive: true });
  const path = join(directory, reader.file);
  return async (content: string | Uint8Array, encoding?: string) => {
    writeFileSync(path, content);
    const encodings = encoding === undefined ? undefined : { [path]: encoding };
    return serializeResult(await reader.read({ path, getSamplePath: (name) => join(directory, name), encodings }));
  };
}

const encodeWindows1252 = (text: string) => Buffer.from(text.replaceAll("Œ", "\x8c"), "latin1");

const textVariants = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "bare CRs": (text) => text.replaceAll("\n", "\r"),
  "a byte-order mark": (text) => `\ufeff${text}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "decomposed accents": (text) => text.normalize("NFD"),
  "no final line break": (text) => text.slice(0, -1),
  "empty lines at the end": (text) => `${text}\n \n\n`,
  gzip: (text) => gzipSync(text),
} satisfies Record<string, (text: string) => string | Uint8Array>;

/** Returns a function that re-serializes a table after `transform`, preserving its leading metadata lines. */
function createTableVariant(
  transform: (header: string[], rows: string[][]) => string[][],
  options: Papa.UnparseConfig = {},
) {
  return (text: string) => {
    const [metadata] = /^(#.*\n)*/.exec(text) as string[];
    const delimiter = text.includes("\t") ? "\t" : ",";
    const [header, ...rows] = Papa.parse<string[]>(text.slice(metadata.length, -1), { delimiter }).data;
    return `${metadata}${Papa.unparse(transform(header, rows), { delimiter, newline: "\n", ...options })}\n`;
  };
}

const keepTable = (header: string[], rows: string[][]) => [header, ...rows];
const createHeaderVariant = (rename: (name: string) => string) =>
  createTableVariant((header, rows) => [header.map(rename), ...rows]);
const createRowVariant = (transform: (cells: string[], index: number) => string[]) =>
  createTableVariant((...table) => keepTable(...table).map(transform));

const rf2TableVariants = {
  "header names in upper case": createHeaderVariant((name) => name.toUpperCase()),
  "header names with spaces": createHeaderVariant((name) => `${name.replace(/_|(?=[A-Z])/g, " ")} `),
  "an extra column": createRowVariant((cells, index) => [...cells, index === 0 ? "remarks" : "checked"]),
  "empty rows": createTableVariant((header, rows) => [
    header,
    ...rows.flatMap((row) => [[], row, header.map(() => "")]),
  ]),
  "a title above the header": createTableVariant((header, rows) => [["Export du 1er mars"], [], header, ...rows]),
  semicolons: createTableVariant(keepTable, { delimiter: ";" }),
  commas: createTableVariant(keepTable, { delimiter: "," }),
  tabs: createTableVariant(keepTable, { delimiter: "\t" }),
  "quotes around every cell": createTableVariant(keepTable, { quotes: true, newline: "\r\n" }),
  "a title that is a column's name": createTableVariant((header, rows) => [
    [header[1]],
    [header[2] ?? ""],
    header,
    ...rows,
  ]),
  "columns in another order": createRowVariant((cells) => cells.toReversed()),
  "a repeated header, as in concatenated files": createTableVariant((header, [first, ...rows]) => [
    header,
    first,
    header,
    ...rows,
  ]),
};

const tableVariants = {
  ...rf2TableVariants,
  "two CRs before each LF": createTableVariant(keepTable, { newline: "\r\r\n" }),
  "a heading that wraps in its cell": createHeaderVariant((name) => `${name}\n*`),
};

describe.each(readers.filter(({ kind }) => kind !== "binary"))("$name", (reader) => {
  const sample = readSample(reader);

  test("gives the sample's result for every encoding, line ending and layout", async () => {
    const read = createContentReader(reader);
    const expected = serializeResult(
      await reader.read({
        path: join(samplesDirectory, reader.file),
        getSamplePath: (name) => join(samplesDirectory, name),
      }),
    );
    const extraVariants =
      reader.kind === "table" ? tableVariants : reader.name.startsWith("rf2/") ? rf2TableVariants : {};
    for (const [name, transform] of Object.entries({ ...textVariants, ...extraVariants })) {
      expect.soft(await read(transform(sample)).catch(String), name).toBe(expected);
    }
  });

  // An SQL dump has binary columns, so no byte sequence in it is invalid.
  test.runIf(/[^\0-~]/.test(sample) && reader.name !== "wikipedia-links")("needs --encoding for cp1252", async () => {
    const read = createContentReader(reader);
    await expect(read(encodeWindows1252(sample))).rejects.toThrow(`${reader.file}=windows-1252`);
    expect(await read(encodeWindows1252(sample), "windows-1252")).toBe(await read(sample));
  });
});

test.each([
  ["table/vocabulary", "876543219999999105"],
  ["table/terms", "X:10"],
  ["table/terms", "X:1"],
  ["table/definitions", "MESH:D2"],
  ["table/sssom", "X:3"],
  ["table/athena-concepts", "876543219999999105"],
  ["proposals/table", "X:10"],
  ["rf2/descriptions", "900000000000207008"],
])("%s reports the id %s after a spreadsheet has rounded it", async (name, id) => {
  for (const rounded of ["8.76543E+17", "8,77E+17"]) {
    const text = readSample(getReader(name)).replace(id, rounded);
    await expect(createContentReader(getReader(name))(text)).rejects.toThrow(/:\d: AX\d+ .*spreadsheet/);
  }
});

test.each([
  ["table/vocabulary", "\tsans code\t\t\t", /:6: AX204 The row has no id/],
  ["table/abbreviations", "IRC\t\t", /:5: AX111 The row has no long form/],
  ["table/definitions", "\tA text with no id.", /:4: AX111 The row has no id/],
  ["table/sssom", "X:4\tskos:exactMatch", /:7: AX111 The row has no object_id/],
  ["table/athena-relationships", "2000000001\t\tMaps to\t", /:5: AX111 The concept id/],
])("%s reports the incomplete row %j", async (name, row, message) => {
  await expect(createContentReader(getReader(name))(`${readSample(getReader(name))}${row}\n`)).rejects.toThrow(message);
});

test("a continuation line of an unquoted note fails, and does not become an id", async () => {
  const [, second] = JSON.parse(
    await createContentReader(getReader("table/notes"))("id,text\n1,Toux.\nM. Martin va mieux.\n"),
  );
  expect(second).toEqual({ id: "notes:3", error: { code: "AX111", message: expect.not.stringContaining("Martin") } });
});

test("an empty MRSTY is rejected, since it would leave every name without a group", async () => {
  await expect(createContentReader(getReader("rrf/types"))("")).rejects.toThrow("MRSTY.RRF:1: AX102");
});

// Each of these formats has a record or file terminator.
test.each(
  "turtle functional rdf-xml owl-xml obo-graphs xml/mesh-names rrf/names rrf/types rrf/definitions dbpedia".split(" "),
)("%s is rejected if it is truncated anywhere in its last line", async (name) => {
  const read = createContentReader(getReader(name));
  const sample = readSample(getReader(name)).trimEnd();
  const start = Math.min(sample.lastIndexOf("\n") + 2, sample.length - 1);
  for (let length = start; length < sample.length; length++) {
    await expect(read(sample.slice(0, length)), sample.slice(start, length)).rejects.toThrow(/:\d+: AX(302|261)/);
  }
});

test("a table of notes with a .txt extension, like Excel's UTF-16 export, is read as a table", async () => {
  const notes = getReader("table/notes");
  const exported = textVariants["UTF-16"](tableVariants.tabs(readSample(notes)));
  expect(await createContentReader({ ...notes, file: "notes.txt" })(exported)).toBe(
    await createContentReader(notes)(readSample(notes)),
  );
});

test("the encoding of a directory or zip applies to its files, unless a file overrides it", async () => {
  const name = "sct2_Description_Snapshot_INT.txt";
  const descriptions = encodeWindows1252(readSample(getReader("rf2/descriptions")));
  const concepts = "sct2_Concept_Snapshot_INT.txt";
  const release = { [name]: descriptions, [concepts]: readFileSync(join(samplesDirectory, "rf2", concepts)) };
  for (const path of [
    createTempDirectory(release),
    join(createTempDirectory({ "rf2.zip": zipSync(release) }), "rf2.zip"),
  ]) {
    const read = (encodings) => getReader("zip/release").read({ path, getSamplePath: String, encodings });
    expect(serializeResult(await read({ [path]: "windows-1252" }))).toContain("hépatite");
    await expect(read({ [path]: "windows-1252", [join(path, name)]: "utf-8" })).rejects.toThrow("AX104");
  }
});

test.each(["zip/xlsx", "parquet/plain", "parquet/checksums"])(
  "notes that another program saved as %s equal those of the CSV",
  async (name) => {
    const [reader, csv] = [getReader(name), getReader("table/notes")];
    expect(await createContentReader(reader)(readFileSync(join(samplesDirectory, reader.file)))).toBe(
      await createContentReader(csv)(readSample(csv)),
    );
  },
);

test("markup in an RDF/XML literal keeps all of its text", async () => {
  expect(await createContentReader(getReader("rdf-xml"))(readSample(getReader("rdf-xml")))).toContain(
    '"A unit of all life."',
  );
});

test("a code that equals ROBOT's template header is not dropped", async () => {
  const names = await createContentReader(getReader("table/vocabulary"))("id,label\nID,LABEL\nID,intradermique\n");
  expect(JSON.parse(names)).toEqual([{ id: "ID", name: "intradermique" }]);
});

// A quadratic algorithm on these inputs would exceed the test timeout.
test.each([
  ["obo", "\n"],
  ["conll", " "],
  ["idranges", "\n"],

  ["edit-file/obo", " "],
  ["edit-file/functional", " "],
])("%s skips a long run of %j", async (name, whitespace) => {
  const [read, sample] = [createContentReader(getReader(name)), readSample(getReader(name))];
  const lastLine = sample.lastIndexOf("\n", sample.length - 2) + 1;
  expect(await read(`${sample.slice(0, lastLine)}${whitespace.repeat(500_000)}${sample.slice(lastLine)}`)).toBe(
    await read(sample),
  );
});

test("a changed byte in a Parquet page is rejected if the page has a checksum", async () => {
  const bytes = readFileSync(join(samplesDirectory, getReader("parquet/checksums").file));
  bytes[bytes.indexOf(Buffer.of(101, 0, 0, 0, 0, 0, 0, 0))] ^= 1;
  await expect(createContentReader(getReader("parquet/checksums"))(bytes)).rejects.toThrow("AX113");
});

test("a corrupt run in a Parquet page is rejected before the library hangs on it", async () => {
  const bytes = readFileSync(join(samplesDirectory, getReader("parquet/plain").file));
  bytes[50] ^= 0x80;
  await expect(createContentReader(getReader("parquet/plain"))(bytes)).rejects.toThrow("AX113");
});
