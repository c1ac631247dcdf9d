import { unzipSync, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { type DocumentOptions, findDocumentFiles, readDocuments } from "../../src/tagger/formats/documents.ts";
import { collectItems, createTempDirectory, createTempFile } from "../support/files.ts";
import { createXlsx } from "../support/tables.ts";

/** Returns each note as `[id, text]`, and each error record as `[id, code]`. */
async function readPath(path: string, options: DocumentOptions = {}) {
  const records = (await collectItems(readDocuments(findDocumentFiles([path]), options))).flat();
  return records.map((record) => [record.id, "error" in record ? record.error.code : record.text]);
}

function readNotes(name: string, content: string | Uint8Array, options: DocumentOptions = {}) {
  return readPath(createTempFile(name, content), options);
}

const addRowIds = (texts: string[]) => texts.map((text, index) => [String(index + 1), text]);

describe("quoting", () => {
  const texts = ["C:\\a, b\tc", 'dit "non"', '"Toux" sèche', "a\nb", '5"', 'dit "\nsuite'];
  const escapeSpark = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const escapeR = (text: string) => `"${text.replaceAll('"', '\\"')}"`;
  const escapeStandard = (text: string) => `"${text.replaceAll('"', '""')}"`;

  describe.each([",", "\t"])("with the delimiter %j", (delimiter) => {
    test.each([
      ["pandas and PostgreSQL's CSV", ["id", "text"], (id, text) => [id, escapeStandard(text)]],
      ["Spark", ["id", "text"], (id, text) => [id, escapeSpark(text)]],
      ["R's write.table", ['"id"', '"text"'], (id, text) => [`"${id + 10}"`, id, escapeR(text)]],
      ["R's write.table without row names", ['"id"', '"text"'], (id, text) => [id, escapeR(text)]],
      ["R's write.csv", ['""', '"id"', '"text"'], (id, text) => [`"${id}"`, id, escapeStandard(text)]],
    ])("reads the output of %s, whichever note is first", async (_, header, createRow) => {
      for (const start of texts.keys()) {
        const rotated = [...texts.slice(start), ...texts.slice(0, start)];
        const rows = [header, ...rotated.map((text, index) => createRow(index + 1, text))];
        const content = rows.map((cells) => `${cells.join(delimiter)}\n`).join("");
        expect(await readNotes("notes.csv", content)).toEqual(addRowIds(rotated));
      }
    });
  });

  test("a quoted note whose lines resemble rows is one note", async () => {
    const note = "Bilan\n12\t13\t14\n13\t14\tAnémie.";
    const content = `note_id\tperson_id\tnote_text\n1\t5\t"${note}"\n2\t6\tToux.\n`;
    expect(await readNotes("notes.tsv", content)).toEqual(addRowIds([note, "Toux."]));
  });

  test.each([[['"Toux', "Fièvre", 'Plaie de 5"']], [['"Toux"', '"a', 'b"', 'dit "non"']], [['"Toux', "Fièvre"]]])(
    "the quotes of the unquoted TSV %j are text",
    async (notes) => {
      const rows = addRowIds(notes);
      const content = `id\ttext\n${rows.map((cells) => `${cells.join("\t")}\n`).join("")}\\.\n`;
      expect(await readNotes("notes.tsv", content)).toEqual(rows);
    },
  );

  test("two valid interpretations are an error, unless another row excludes one", async () => {
    const content = 'id\ttext\n17\t"Toux\n4\tPlaie de 5"\n';
    await expect(readNotes("notes.tsv", content)).rejects.toThrow("notes.tsv:2: AX123");
    expect(await readNotes("notes.tsv", `${content}9\t"dit ""non"""\n`)).toHaveLength(2);
    expect(await readNotes("notes.tsv", `${content}9\tdit "non"\n`)).toHaveLength(3);
  });

  test("evidence beyond the lookahead that contradicts an earlier row is an error", async () => {
    const content = `id,text\n1,"a\\\\b,"\n${`2,${"x".repeat(1000)}\n`.repeat(5000)}`;
    expect((await readNotes("notes.csv", content))[0]).toEqual(["1", "a\\\\b,"]);
    await expect(readNotes("notes.csv", `${content}3,"dit \\"non\\""\n`)).rejects.toThrow("notes.csv:2: AX123");
  });

  test("a quoted TSV that is truncated inside a note is an error", async () => {
    await expect(readNotes("notes.tsv", 'id\ttext\n1\t"a ""b"""\n2\t"Pas de')).rejects.toThrow("notes.tsv:3: AX111");
  });
});

describe("ids", () => {
  test("two id columns that differ are an error, unless idColumn chooses one", async () => {
    const content = "note_id,id,note_text\n501,1,Toux.\n";
    await expect(readNotes("notes.csv", content)).rejects.toThrow(/notes.csv:2: AX124 .*"id" and "note_id"/);
    expect(await readNotes("notes.csv", content, { idColumn: "note_id" })).toEqual([["501", "Toux."]]);
    expect(await readNotes("notes.csv", "note_id,id,text\n1,1,Toux.\n")).toEqual([["1", "Toux."]]);
  });

  test("two id or text fields of JSONL that differ give an error record", async () => {
    const content =
      '{"note_id":501,"id":1,"text":"a"}\n{"id":2,"text":"a","texte":"b"}\n{"id":3,"note_id":"3","text":"c"}';
    expect(await readNotes("notes.jsonl", content)).toEqual([
      ["notes:1", "AX124"],
      ["notes:2", "AX124"],
      ["3", "c"],
    ]);
  });

  test.each(["M. Untel est séropositif, sous ténofovir.", "Untel, Jean", "VIH depuis 2010, traité", "01/02/1950, né"])(
    "the continuation line %j does not become an id",
    async (line) => {
      const path = createTempFile("notes.csv", `note_id,note_text\n1,Pas de fièvre.\n${line}\n2b,Toux.\n`);
      const records = (await collectItems(readDocuments(findDocumentFiles([path])))).flat();
      expect(records.map(({ id }) => id)).toEqual(["1", "notes:3", "2b"]);
      expect(JSON.stringify(records)).not.toContain(line.split(",")[0]);
    },
  );

  test("a fragment of the first note does not become an id where the text comes first", async () => {
    expect((await readNotes("notes.csv", "text,id\nToux, chez M. Untel\nsuite,1\n"))[0]).toEqual(["notes:2", "AX111"]);
  });

  test("ids with spaces are read if they resemble the first or are quoted", async () => {
    const notes = await readNotes("notes.csv", 'id,text\nCR 1,a\nCR 2,b\n"lettre de sortie",c\n');
    expect(notes.map(([id]) => id)).toEqual(["CR 1", "CR 2", "lettre de sortie"]);
  });

  test("Spark's notation for a double is an exact id", async () => {
    expect(await readNotes("notes.csv", "id,text\n1.2345678E7,a\n")).toEqual([["12345678", "a"]]);
  });

  test("idColumn cannot be the text column", async () => {
    await expect(readNotes("notes.csv", "id,text\n1,a\n", { idColumn: "text" })).rejects.toThrow("AX100");
  });
});

test("reads a directory from Spark's write.json, with an empty partition", async () => {
  const files = { _SUCCESS: "", "part-00000-a.json": "", "part-00001-a.json": '{"note_id":1,"note_text":"Toux."}\n' };
  expect(await readPath(createTempDirectory(files))).toEqual([["1", "Toux."]]);
});

describe("Parquet", () => {
  const textElement = { name: "text", type: "BYTE_ARRAY" };
  const encodeText = (text: string, encoding: BufferEncoding = "utf8") => new Uint8Array(Buffer.from(text, encoding));

  function readColumns(columns: [{ name: string }, unknown[]][], kvMetadata?: object[]) {
    const schema = [
      { name: "root", num_children: columns.length },
      ...columns.map(([element]) => ({ repetition_type: "OPTIONAL", ...element })),
    ];
    const columnData = columns.map(([{ name }, data]) => ({ name, data }));
    return readNotes("notes.parquet", new Uint8Array(parquetWriteBuffer({ schema, columnData, kvMetadata })));
  }

  test("binary text that is not UTF-8 gives an error record, and an unused binary column none", async () => {
    const data = [encodeText("fièvre"), encodeText("fièvre", "latin1")];
    const notes = await readColumns([
      [textElement, data],
      [{ name: "scan", type: "BYTE_ARRAY" }, data.toReversed()],
    ]);
    expect(notes).toEqual([
      ["notes:1", "fièvre"],
      ["notes:2", "AX125"],
    ]);
  });

  test.each([
    [18, 40000018n * 10n ** 18n, "40000018"],
    [0, 2n ** 62n + 1n, "4611686018427387905"],
    [3, -50n, "-0.05"],
  ])("a decimal id of scale %i is exact", async (scale, unscaled, expected) => {
    const type = { type: "FIXED_LEN_BYTE_ARRAY", type_length: 16, converted_type: "DECIMAL", precision: 38, scale };
    const notes = await readColumns([
      [{ name: "id", ...type }, [unscaled]],
      [textElement, [encodeText("a")]],
    ]);
    expect(notes).toEqual([[expected, "a"]]);
  });

  test("a FLOAT id that may have lost digits gives an error record", async () => {
    const notes = await readColumns([
      [{ name: "id", type: "FLOAT" }, [38.9, 40000017]],
      [textElement, [encodeText("a"), encodeText("b")]],
    ]);
    expect(notes).toEqual([
      ["38.9", "a"],
      [expect.any(String), "AX252"],
    ]);
  });

  test("an unused INTERVAL column is ignored", async () => {
    const stay = { name: "stay", type: "FIXED_LEN_BYTE_ARRAY", type_length: 12, converted_type: "INTERVAL" };
    const notes = await readColumns([
      [textElement, [encodeText("a")]],
      [stay, [new Uint8Array(12)]],
    ]);
    expect(notes).toEqual([["notes:1", "a"]]);
  });

  test("a named range index of pandas is a column", async () => {
    const value = JSON.stringify({
      index_columns: [{ kind: "range", name: "note_id", start: 501, stop: 505, step: 2 }],
    });
    const notes = await readColumns([[textElement, [encodeText("a"), encodeText("b")]]], [{ key: "pandas", value }]);
    expect(notes.map(([id]) => id)).toEqual(["501", "503"]);
  });
});

describe("xlsx", () => {
  /** Returns a workbook with a header, after `edits` have changed the XML of its parts. */
  async function editWorkbook(edits: Record<string, [string, string]>) {
    const parts = unzipSync(await createXlsx({ Notes: [["id", "text"]] }));
    for (const [name, [search, replacement]] of Object.entries(edits)) {
      parts[name] = Buffer.from(Buffer.from(parts[name]).toString().replace(search, replacement));
    }
    return zipSync(parts);
  }
  const addRow = (cell: string): Record<string, [string, string]> => ({
    "xl/worksheets/sheet1.xml": ["</sheetData>", `<row><c><v>1</v></c>${cell}</row>$&`],
  });

  test.each([
    [38.9, "000.0", "038.9"],
    [250, "0.00", "250.00"],
    [1.5, '"C"00.0', "C01.5"],
    [38.95, "000.0", "38.95"],
    [1234567, "#,##0", "1234567"],
    [1234567, "0.00E+00", "1234567"],
  ])("the number %d in the format %s is %s", async (value, format, expected) => {
    const workbook = await createXlsx({
      Notes: [
        ["id", "text"],
        [{ value, type: Number, format }, "a"],
      ],
    });
    expect(await readNotes("notes.xlsx", workbook)).toEqual([[expected, "a"]]);
  });

  test.each([
    ['<c t="e"><f>-Toux</f><v>#NAME?</v></c>', "AX125"],
    ["<c><f>A1</f><v/></c>", "AX125"],
    ['<c t="str"><f>A1</f><v>Toux</v></c>', "Toux"],
    [
      '<c t="inlineStr"><is><r><t>a_x000D_</t></r><r><t>_x005F_x000D_</t></r><rPh><t>b</t></rPh></is></c>',
      "a\r_x000D_",
    ],
  ])("the note cell %s gives %j", async (cell, expected) => {
    expect(await readNotes("notes.xlsx", await editWorkbook(addRow(cell)))).toEqual([["1", expected]]);
  });

  test("a chart sheet is skipped", async () => {
    const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/chartsheet";
    const workbook = await editWorkbook({
      ...addRow('<c t="str"><v>a</v></c>'),
      "xl/workbook.xml": ["<sheets>", '$&<sheet name="Chart" sheetId="9" r:id="chart"/>'],
      "xl/_rels/workbook.xml.rels": ["</Relationships>", `<Relationship Id="chart" Type="${type}" Target="c.xml"/>$&`],
    });
    expect(await readNotes("notes.xlsx", workbook)).toEqual([["1", "a"]]);
  });
});
