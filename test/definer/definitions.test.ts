import { join } from "node:path";
import { expect, test } from "vitest";
import { addDefinitions } from "../../src/definer/definitions/load.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { createTempDirectory } from "../support/files.ts";
import { createObo, definitionTable, diseases, joinLines, licensedFiles, sssom } from "../support/roles.ts";

/** Calls `addDefinitions`, and returns the definitions of each mapped term, by label. */
async function addAndGetDefinitions(
  files: Record<string, string>,
  ontologyFile: string,
  definitions: string,
  mapping?: string,
) {
  const directory = createTempDirectory(files);
  const ontology = await loadOntology([join(directory, ontologyFile)]);
  const mapped = await addDefinitions(ontology, join(directory, definitions), {
    mapping: mapping && join(directory, mapping),
  });
  return Object.fromEntries(
    [...mapped.keys()].map((id) => [ontology.label(id), ontology.getTerm(id).definitions.map(({ text }) => text)]),
  );
}

const expectedDefinitions = Object.fromEntries(diseases.map(({ label, text }) => [label, [text]]));
const baseFiles = { "x.obo": createObo(), "texts.tsv": definitionTable };

test("rows that are repeated thousands of times add each text once", async () => {
  const rows = definitionTable.slice(definitionTable.indexOf("\n"));
  const files = { ...baseFiles, "texts.tsv": definitionTable + rows.repeat(5000), "map.tsv": sssom };
  expect(await addAndGetDefinitions(files, "x.obo", "texts.tsv", "map.tsv")).toEqual(expectedDefinitions);
});

test("definitions map by SSSOM", async () => {
  expect(await addAndGetDefinitions({ ...baseFiles, "map.tsv": sssom }, "x.obo", "texts.tsv", "map.tsv")).toEqual(
    expectedDefinitions,
  );
});

test.each(["MESH:", "MSH:", "MeSH:"])("definitions map by cross-references written %s", async (prefix) => {
  const files = { ...baseFiles, "x.obo": createObo(({ mesh }) => `xref: ${prefix}${mesh}`) };
  expect(await addAndGetDefinitions(files, "x.obo", "texts.tsv")).toEqual(expectedDefinitions);
});

test.each(["desc.xml", "MRDEF.RRF"])("definitions in %s map to SNOMED CT by shared CUIs", async (file) => {
  expect(await addAndGetDefinitions(licensedFiles, "snomed", file, "MRCONSO.RRF")).toEqual(expectedDefinitions);
});

test("SSSOM gives only exact matches, in either direction, under a curie_map of any length", async () => {
  const map = joinLines([
    "#curie_map:",
    ...Array.from({ length: 80 }, (_, index) => `#  P${index}: http://example.org/${index}/`),
    '#  mine: "http://purl.obolibrary.org/obo/X_"',
    "subject_id\tpredicate_id\tpredicate_modifier\tobject_id",
    "mesh:D900000\tskos:exactMatch\t\tmine:100000",
    "X:100001\tskos:broadMatch\t\tMESH:D900001",
    "X:100002\tskos:exactMatch\tNot\tMESH:D900002",
  ]);
  expect(
    Object.keys(await addAndGetDefinitions({ ...baseFiles, "map.tsv": map }, "x.obo", "texts.tsv", "map.tsv")),
  ).toEqual(["syndrome 0"]);
});

test.each([
  [definitionTable, /AX480 None of its 24 definitions.*--mapping/],
  ["id,definition\nX:100000,\n", /AX481/],
  ["C0000001|A1|AT1||NCI|A text.|N||\n", /AX481.*--definition-source/],
  ["C0000001|A1|AT1||MSH|A te", /texts:1: AX302/],
  ["", /texts:1: AX102/],
])("a file with no usable definition is rejected: %#", async (texts, message) => {
  await expect(addAndGetDefinitions({ ...baseFiles, texts }, "x.obo", "texts")).rejects.toThrow(message);
});
