import * as fs from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { tagToFile } from "../../src/index.ts";
import { runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

const largeId = 9007199254740993n;
const entities = '"entities":[{"group":"DISO","spans":[[0,4]]}]';
const jsonl = `{"id":${largeId},"text":"Toux.","person_id":-${largeId},"ward":"007","tags":[${largeId}],${entities}}
{"id":2,"text":"Toux.","ward":"=1+1, \\"a\\"\\nb",${entities}}\n`;
const keep = (...names: string[]) => names.flatMap((name) => ["--keep-column", name]);

/** Tags the file `name` into `out`, with the given entities if it is JSONL. */
async function tagFile(name: string, content: string | Uint8Array, out: string, keepColumns: string[] = []) {
  const directory = createTempDirectory({ [name]: content });
  const disable = name.endsWith(".jsonl") ? (["ner"] as const) : [];
  await tagToFile([join(directory, name)], join(directory, out), { keepColumns, disable, lang: "fr", workers: 1 });
  return fs.readFileSync(join(directory, out));
}

async function readParquet(bytes: Uint8Array) {
  const file = new Uint8Array(bytes).buffer;
  const { schema, row_groups } = parquetMetadata(file);
  const types = Object.fromEntries(schema.map(({ name, type, logical_type }) => [name, logical_type?.type ?? type]));
  return { types, rows: await parquetReadObjects({ file }), groupCount: row_groups.length };
}

describe("--keep-column", () => {
  test("copies JSON values to JSONL exactly, and renames a field that the record has", async () => {
    const lines = `${await tagFile("n.jsonl", jsonl, "o.jsonl", ["person_id", "ward", "tags", "id"])}`.split("\n");
    expect(lines[0]).toMatch(`"person_id":-${largeId},"ward":"007","tags":[${largeId}],"note_id":${largeId}}`);
    expect(JSON.parse(lines[1])).toMatchObject({ id: "2", person_id: null, ward: '=1+1, "a"\nb', note_id: 2 });
  });

  test.each([
    ["csv", ","],
    ["tsv", "\t"],
  ])("writes %s whose cells a spreadsheet does not evaluate", async (format, delimiter) => {
    const table = `${await tagFile("n.jsonl", jsonl, `o.${format}`, ["person_id", "ward", "text"])}`;
    expect(Papa.parse(table, { delimiter, header: true, skipEmptyLines: true }).data).toMatchObject([
      { id: `${largeId}`, text: "Toux", note_text: "Toux.", person_id: `-${largeId}`, ward: "007", negated: "false" },
      { id: "2", person_id: "", ward: `'=1+1, "a" b` },
    ]);
  });

  test("infers the types of a text table's cells, and loses no character", async () => {
    const csv = `Note ID;text;Person ID;code;weight;day\n1;Toux.;${largeId};007;70.5;2024-02-29\n2;Toux.;NA;1.10;70;\n`;
    const keepColumns = ["person_id", "code", "weight", "day"];
    expect(`${await tagFile("n.csv", csv, "o.jsonl", keepColumns)}`.match(/"person_id".*/g)).toEqual([
      `"person_id":${largeId},"code":"007","weight":70.5,"day":"2024-02-29"}`,
      '"person_id":null,"code":"1.10","weight":70,"day":null}',
    ]);
    const { types } = await readParquet(await tagFile("n.csv", csv, "o.parquet", keepColumns));
    expect(types).toMatchObject({ id: "INT64", person_id: "INT64", code: "STRING", weight: "DOUBLE", day: "DATE" });
  });

  test.each([
    [["n.csv", ...keep("ward")], /^n\.csv:1: AX110 .*ward.*--keep-column/],
    [["n.jsonl", ...keep("unit")], /^n\.jsonl: AX550 No record has .*"unit"/],
    [["notes", ...keep("ward")], /AX550 Plain text/],
    [["n.jsonl", ...keep("ward", "WARD")], /^AX100 .*two columns named "WARD"/],
    [["n.jsonl", "--format", "html", ...keep("ward")], /^AX100 .*jsonl, tsv, csv, parquet/],
    [["--text", "Toux.", ...keep("ward")], /^AX100 --keep-column needs a column/],
    [["n.csv", "--person-column", "id"], /^AX100 .*omop-cdm, fhir/],
    [["n.csv", "--format", "fhir"], /^n\.csv:1: AX110 .*person_id/],
    [["n.csv", "--format", "omop-cdm", "--person-column", "id"], /^n\.csv:1: AX110 .*note_date/],
    [["n.jsonl", "--format", "fhir", "--disable", "assertion"], /^AX100 .*needs the component assertion/],
  ])("%j is refused, and writes nothing", (args, expected) => {
    const files = { "n.csv": "id,text\n1,Toux.\n", "n.jsonl": jsonl, "notes/1.txt": "Toux.", "notes/2.txt": "Toux." };
    const cwd = createTempDirectory(files);
    expect(runCli(["tag", ...args, "--out", "o"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(expected),
    });
    expect(fs.readdirSync(cwd).sort()).toEqual(["n.csv", "n.jsonl", "notes"]);
  });
});

describe("Parquet", () => {
  test("has typed columns, with null for an absent field", async () => {
    const record = '{"id":1,"text":"😀 TA 150/90 mmHg.","entities":[{"group":"PHYS","spans":[[2,4]]}]}\n';
    const { rows } = await readParquet(await tagFile("n.jsonl", record + jsonl, "o.parquet", ["person_id"]));
    expect(rows).toMatchObject([
      { id: 1n, start: 2n, end: 4n, score: null, value: 150, diastolic_value: 90, unit: "mm[Hg]", person_id: null },
      { id: largeId, concept_ids: ["ICD10:R05"], negated: false, value: null, unit: null, person_id: -largeId },
      { id: 2n },
    ]);
  });

  test("preserves the types of a Parquet input", async () => {
    const time = new Date("2024-02-29T10:30:00.250Z");
    const columnData = [
      { name: "note_id", data: ["12"] },
      { name: "note_text", data: ["Toux."] },
      { name: "person_id", data: [largeId] },
      { name: "code", data: ["NA"] },
      { name: "weight", data: [70], type: "DOUBLE" },
      { name: "is_signed", data: [true] },
      { name: "signed_at", data: [time] },
    ];
    const input = new Uint8Array(parquetWriteBuffer({ columnData }));
    const keepColumns = columnData.slice(2).map(({ name }) => name);
    const { rows } = await readParquet(await tagFile("n.parquet", input, "o.parquet", keepColumns));
    expect(rows).toMatchObject([
      { id: "12", person_id: largeId, code: "NA", weight: 70, is_signed: true, signed_at: time },
    ]);
  });

  test("makes a column a string if its last value is one, and bounds the size of a row group", async () => {
    const padding = "x".repeat(300_000);
    const spans = Array(50).fill({ group: "DISO", spans: [[0, 4]] });
    const records = [1, "A2"].map((id) => JSON.stringify({ id, text: "Toux.", padding, entities: spans }));
    const { rows, groupCount } = await readParquet(
      await tagFile("n.jsonl", records.join("\n"), "o.parquet", ["padding"]),
    );
    expect([rows.length, rows[0].id, rows[99].id, groupCount]).toEqual([100, "1", "A2", 2]);
  });

  test("a null cell does not take the value of the previous row group", async () => {
    const padding = "x".repeat(300_000);
    const records = ["DISO", "GEOG"].map((group) =>
      JSON.stringify({ id: group, text: "Toux.", padding, entities: Array(50).fill({ group, spans: [[0, 4]] }) }),
    );
    const { rows, groupCount } = await readParquet(
      await tagFile("n.jsonl", records.join("\n"), "o.parquet", ["padding"]),
    );
    expect([rows[0].domain, rows[99].domain, groupCount]).toEqual(["condition", null, 2]);
  });

  test("has its schema even if there is no entity", async () => {
    const { rows, types } = await readParquet(await tagFile("n.txt", "", "o.parquet"));
    expect([rows, types.negated, types.concept_ids]).toEqual([[], "BOOLEAN", "LIST"]);
  });

  test.each([
    [[], "writes a file"],
    [["--out", "/dev/null"], "not a regular file"],
    [["--out", "o.parquet.gz"], "cannot be gzipped"],
  ])("is refused with %j", (args, expected) => {
    const { stderr } = runCli(["tag", "--text", "Toux.", "--format", "parquet", ...args], {
      cwd: createTempDirectory(),
    });
    expect(stderr).toContain(expected);
  });
});

test.each(["jsonl", "csv", "html"])("gzipped %s decompresses to the plain output", async (format) => {
  expect(gunzipSync(await tagFile("n.jsonl", jsonl, `o.${format}.gz`))).toEqual(
    await tagFile("n.jsonl", jsonl, `o.${format}`),
  );
});

const note = `{"note_id":1,"person_id":7,"note_date":"2024-01-31","text":"Toux.",${entities}}\n`;

describe.each([
  ["csv", "o.csv.gz", "o.csv.gz", gzipSync("id,text\n1,Toux.\n")],
  ["parquet", "o.parquet", "o.parquet", new Uint8Array(parquetWriteBuffer({ columnData: [{ name: "a", data: [1] }] }))],
  ["fhir", "o.ndjson", "o.ndjson", '{"resourceType":"Patient","id":"7"}\n'],
  ["omop-cdm", "o", "o/condition_occurrence.csv", "condition_occurrence_id,person_id,x\n1,7,0,2024-01-31,,,,32817,\n"],
] as const)("%s output", (format, out, file, foreignContent) => {
  const runTag = (directory: string) =>
    tagToFile([join(directory, "n.jsonl")], join(directory, out), { format, disable: ["ner"], workers: 1 });

  test("replaces its earlier output, and is as private as its input", async () => {
    const directory = createTempDirectory({ "n.jsonl": note });
    fs.chmodSync(join(directory, "n.jsonl"), 0o600);
    await runTag(directory);
    const firstContent = fs.readFileSync(join(directory, file));
    fs.writeFileSync(join(directory, "n.jsonl"), note.replace('"note_id":1', '"note_id":2'));
    await runTag(directory);
    expect(fs.readFileSync(join(directory, file))).not.toEqual(firstContent);
    const names = fs.readdirSync(directory, { recursive: true, encoding: "utf8" });
    expect(names.filter((name) => fs.statSync(join(directory, name)).mode & 0o077 || name.includes("partial"))).toEqual(
      [],
    );
  });

  test("does not replace another program's file", async () => {
    const directory = createTempDirectory({ "n.jsonl": note, [file]: foreignContent });
    await expect(runTag(directory)).rejects.toThrow("AX141");
    expect(fs.readFileSync(join(directory, file))).toEqual(Buffer.from(foreignContent));
  });
});

test("omop-cdm reports each note that lacks a valid person or date, and writes no row for it", async () => {
  const rows = ["1,7.0,2024-01-31", "2,,2024-01-31", "3,P7,2024-01-31", "4,7,", "5,1.23E+17,2024-01-31"];
  const csv = `note_id,ipp,note_date,text\n${rows.map((row) => `${row},Toux.\n`).join("")}`;
  const directory = createTempDirectory({ "n.csv": csv });
  const failures: string[] = [];
  await tagToFile([join(directory, "n.csv")], join(directory, "o"), {
    format: "omop-cdm",
    personColumn: "ipp",
    onFailure: ({ id, error }) => failures.push(`${id} ${error.code}`),
  });
  expect(failures).toEqual(["2 AX551", "3 AX552", "4 AX553", "5 AX252"]);
  const readKeys = (name: string) => fs.readFileSync(join(directory, "o", name), "utf8").match(/^\d+,\d+/gm);
  expect([readKeys("note_nlp.csv"), readKeys("condition_occurrence.csv")]).toEqual([["1000,1"], ["1000,7"]]);
});
