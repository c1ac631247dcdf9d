import { expect, test } from "vitest";
import { loadTerms } from "../../src/definer/create.ts";
import { splitList } from "../../src/io/table/list.ts";
import { readConll } from "../../src/tagger/formats/conll.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import { collectItems, createTempFile, createTextSource } from "../support/files.ts";
import { createParquet } from "../support/tables.ts";

async function readEntries(content: string | Uint8Array, columns = {}, name = "codes.csv") {
  return (await collectItems(readVocabulary({ path: createTempFile(name, content), ...columns }))).flat();
}

async function readTermTable(content: string) {
  return (await loadTerms(createTempFile("terms.tsv", content))).terms;
}

test.each([
  ["t(9;22) cell; Ph+ cell", ["t(9;22) cell", "Ph+ cell"]],
  ["a [b (c|d); e] | f {g;h}", ["a [b (c|d); e]", "f {g;h}"]],
  ["a (b; c (d;e); f", ["a (b", "c (d;e)", "f"]],
  ["1) a; 2) b", ["1) a", "2) b"]],
  [`['a; b', "Crohn's"]`, ["a; b", "Crohn's"]],
  ["[3H]thymidine|a", ["[3H]thymidine", "a"]],
])("splits the list %s", (cell, expected) => {
  expect(splitList(cell)).toEqual(expected);
});

test("no list of a term is split inside brackets", async () => {
  const [term] = await readTermTable("label\tsynonyms\tparents\txrefs\nx\tt(9;22) a\tt(8;14) b; c\tBook (Lee, 2001)\n");
  expect(term).toMatchObject({
    synonyms: [{ text: "t(9;22) a" }],
    parents: ["t(8;14) b", "c"],
    references: ["Book (Lee, 2001)"],
  });
});

test("a vocabulary takes names from every column of synonyms, and from a Parquet list", async () => {
  const entries = await readEntries("id,label,synonyms,synonymes\nA,LMC,t(9;22),Na\n");
  expect(entries.map(({ name }) => name)).toEqual(["LMC", "t(9;22)", "Na"]);
  const parquet = createParquet({ id: ["A"], label: ["a"], synonyms: [["b", "c"]] });
  expect((await readEntries(parquet, {}, "codes.parquet")).map(({ name }) => name)).toEqual(["a", "b", "c"]);
});

test.each(["NA", "NULL", "\\N", "NaN", "#N/A"])("%s in an optional column is empty", async (marker) => {
  const cells = `\t${marker}`.repeat(3);
  expect(await readEntries(`id\tlabel\tsynonyms\tgroup\tpredicate_id\nA\tNA${cells}\n`)).toEqual([
    { id: "A", name: "NA" },
  ]);
  expect(await readTermTable(`label\tid\tsynonyms\tdefinition\nx${cells}\n`)).toEqual([
    { label: "x", location: expect.anything() },
  ]);
});

test("a spreadsheet error in a used column is reported", async () => {
  await expect(readEntries("id,label,other\nA,a,#REF!\nB,#NAME?,\n")).rejects.toThrow(/:3: AX125 .*"label"/);
  await expect(readTermTable("label\tdefinition\nx\t#REF!\n")).rejects.toThrow(/:2: AX125 .*"definition"/);
});

test("two id columns of a vocabulary are an error, unless idColumn chooses one", async () => {
  const content = "id;code;libellé\n1;R05;Toux\n";
  await expect(readEntries(content)).rejects.toThrow(/:2: AX124 .*"id" and "code".*id=COLUMN/);
  expect(await readEntries(content, { idColumn: "code" })).toEqual([{ id: "R05", name: "Toux" }]);
});

test("the quotes in Athena's names are text", async () => {
  const content = 'concept_id\tconcept_name\tvocabulary_id\tconcept_code\n1\t"a"\tX\tb\n2\t"c\tX\t"\n';
  const entries = await readEntries(content, { idColumn: "concept_id" });
  expect(entries.map(({ name }) => name)).toEqual(['"a"', '"c']);
});

test("the second header row of a ROBOT template is not a term, and its template strings apply", async () => {
  const header = "ID\tLabel\tParent\tSuperclass\nID\tLABEL\tSC % SPLIT=,\tSC 'part of' some %\n";
  expect(await readTermTable(`${header}X:1\tx\tcell,neuron\tliver\n`)).toMatchObject([
    { id: "X:1", label: "x", parents: ["cell", "neuron"], location: { line: 3 } },
  ]);
});

test.each(["\t", " "])("a no-break space is a CoNLL token before the separator %j", async (separator) => {
  const content = "Toux B-DISO\n\u00a0 O\n! O\n".replaceAll(" ", separator);
  expect(await collectItems(readConll(createTextSource(content)))).toMatchObject([{ text: "Toux \u00a0 !" }]);
});

test.each(["DISO.", "ｄｉｓｏ"])("the group %s is DISO", async (group) => {
  expect(await readEntries(`id,label,group\nA,a,${group}\n`)).toEqual([{ id: "A", name: "a", group: "DISO" }]);
});
