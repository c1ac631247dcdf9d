import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { generateDump } from "../../bench/distant/dump.ts";
import { trainTagger } from "../../src/index.ts";
import { openText } from "../../src/io/read.ts";
import { readDbpediaTypes } from "../../src/tagger/training/wikipedia/dbpedia.ts";
import { openWiki } from "../../src/tagger/training/wikipedia/dumps.ts";
import type { WikiPage } from "../../src/tagger/training/wikipedia/pages.ts";
import { extractCategories, findInterlanguageTitle } from "../../src/tagger/training/wikipedia/pages.ts";
import { extractProse } from "../../src/tagger/training/wikipedia/prose.ts";
import { readSqlRows } from "../../src/tagger/training/wikipedia/sql.ts";
import { createTempDirectory, createTextSource } from "../support/files.ts";

async function readPages(wiki: string) {
  const directory = getDataPath("wikipedia", wiki);
  const dumps = readdirSync(directory).filter((name) => name.includes(".xml"));
  const pages: WikiPage[] = [];
  await (await openWiki(dumps.map((name) => join(directory, name)))).forEachPage((page) => pages.push(page));
  return pages;
}

// The counts are those of Python's ElementTree and bz2 on the same files.
test.each([
  ["en", 165, 1],
  ["fr", 8, 0],
  ["aawiki-2026", 1, 29],
])("the %s dumps contain %i articles and %i categories", async (wiki, articleCount, categoryCount) => {
  const pages = await readPages(wiki);
  expect([false, true].map((kind) => pages.filter(({ isCategory }) => isCategory === kind).length)).toEqual([
    articleCount,
    categoryCount,
  ]);
});

test("real French articles give their categories, their links and prose with no markup", async () => {
  const pages = await readPages("fr");
  expect(pages.flatMap(extractCategories)).toContain("Linguiste français");
  expect(pages.map((page) => findInterlanguageTitle(page, "en"))).toContain("Linear algebra");
  const prose = pages.map(({ wikitext }) => extractProse(wikitext)).join("\n");
  expect(prose).toContain("est le principal linguiste français");
  expect(prose).not.toMatch(/\{\{|<ref|Catégorie:/);
});

test("a real SQL dump and real DBpedia types are read", async () => {
  const sql = gunzipSync(readFileSync(getDataPath("wikipedia", "aawiki-2026", "aawiki-20260101-categorylinks.sql.gz")));
  const targets: string[] = [];
  await readSqlRows(createTextSource(sql.toString(), 1000), "categorylinks", (row) => targets.push(row.cl_target_id));
  expect([targets.length, targets[0]]).toEqual([156, "208"]);

  const types: object[] = [];
  await readDbpediaTypes(openText(getDataPath("wikipedia", "dbpedia", "dbpedia_3.4_instancetype_en.nt")), (article) =>
    types.push(article),
  );
  expect(types).toContainEqual({ lang: "en", title: "!!!", type: "dbo:Band" });
});

test("a generated dump gives exactly its pure articles as seeds, and the paper's recipe learns them", async () => {
  const expected = new Map<string, string>();
  const directory = createTempDirectory({ dump: [...generateDump(20e6, expected)].join("") });
  const [dump, out, seedsOut] = ["dump", "model", "seeds"].map((name) => join(directory, name));
  const { distant } = await trainTagger({ lang: "en", wikipedia: [dump], recipe: "paper", out, seedsOut });
  const rows = readFileSync(seedsOut, "utf8").trim().split("\n").slice(1);
  expect(rows.map((row) => row.split("\t").slice(1))).toEqual([...expected]);
  expect(distant?.accuracy?.combined).toBe(100);
});
