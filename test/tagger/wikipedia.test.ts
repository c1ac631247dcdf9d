import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readDbpediaTypes, type TypedArticle } from "../../src/tagger/training/wikipedia/dbpedia.ts";
import { openWiki } from "../../src/tagger/training/wikipedia/dumps.ts";
import type { WikiPage } from "../../src/tagger/training/wikipedia/pages.ts";
import { extractCategories, findInterlanguageTitle, readPages } from "../../src/tagger/training/wikipedia/pages.ts";
import { extractProse } from "../../src/tagger/training/wikipedia/prose.ts";
import { readSqlRows, type SqlRow } from "../../src/tagger/training/wikipedia/sql.ts";
import { createTempDirectory, createTextSource } from "../support/files.ts";
import { createLanglinksDump, createPageDump, placeholderText } from "../support/wiki.ts";

async function parsePages(xml: string) {
  const pages: WikiPage[] = [];
  await readPages(createTextSource(xml), (page) => pages.push(page));
  return pages;
}

async function parseSqlRows(sql: string) {
  const rows: SqlRow[] = [];
  await readSqlRows(createTextSource(sql), "langlinks", (row) => rows.push(row));
  return rows;
}

async function readTitles(path: string) {
  const titles: string[] = [];
  await (await openWiki([path])).forEachPage(({ title }) => titles.push(title));
  return titles;
}

test("in an old dump, namespaces are inferred from titles, and redirects from the text", async () => {
  const titles = ["Talk:Gout", "Catégorie:Maladie", "Gout: a history", "Podagre"];
  const pages = titles.map((title, id) => {
    const text = title === "Podagre" ? "#REDIRECTION [[Goutte]]" : "";
    return `<page><title>${title}</title><id>${id}</id><revision><id>9</id><text>${text}</text></revision></page>`;
  });
  expect(await parsePages(`<mediawiki><namespace>Talk</namespace>${pages.join("")}</mediawiki>`)).toMatchObject([
    { id: 1, title: "Maladie", isCategory: true },
    { id: 2, title: "Gout: a history", isCategory: false },
  ]);
});

test("categories and language links are read in each spelling, but not from comments or plain links", async () => {
  const text =
    "[[Catégorie:maladie_rare|*]] [[ category : Arte\u0300re ]] [[:Category:A]] <!-- [[Category:B]] --> [[en:Gout]]";
  const [page] = await parsePages(createPageDump([{ title: "Goutte", text }]));
  expect(extractCategories(page)).toEqual(["Maladie rare", "Artère"]);
  expect([findInterlanguageTitle(page, "en"), findInterlanguageTitle(page, "de")]).toEqual(["Gout", undefined]);
});

test("prose extraction strips markup, and returns undefined for short pages and lists", () => {
  const prose = extractProse(
    `'''Gout''' is an [[arthritis|illness]].<ref>Source</ref> ${placeholderText}\n[[Catégorie:Maladie]]`,
  );
  expect(prose).toBe(`Gout is an illness. ${placeholderText.trim()}`);
  expect(extractProse("word ".repeat(100))).toBeUndefined();
  expect(extractProse("word ".repeat(101))).toBeDefined();
  expect(extractProse(`${placeholderText}\n\n${"* one item of a list\n".repeat(40)}`)).toBeUndefined();
});

test.each([
  ["{{Infobox|a={{b|[[c]]}}\n|d=e}}Gout hurts.", "Gout hurts."],
  ["[[File:Toe.jpg|thumb|A [[toe]] with gout]]Gout hurts.", "Gout hurts."],
  ["{| class=x\n| {{a|}} || b\n|}\nGout hurts.", "Gout hurts."],
  ['Gout<ref name="a"/> hurts.<ref name="a">b</ref><!-- c -->', "Gout hurts."],
  ["[https://example.org Gout] ({{IPA|x}}) [[wikt:hurt|hurts]].[https://example.org]", "Gout hurts."],
  [
    "[[Gout]]y toes&nbsp;hurt.\n== Causes ==\n* urate\nSee [[Gout: A History]].",
    "Gouty toes hurt.\nSee Gout: A History.",
  ],
])("extracts the running text of %j", (wikitext, expected) => {
  expect(extractProse(`${wikitext}\n\n${placeholderText}`)).toBe(`${expected}\n${placeholderText.trim()}`);
});

test("any title round-trips through an SQL dump, with rows on one line or on several", async () => {
  const title = fc.string({ unit: fc.constantFrom(..."aé'\\(),;\n ") });
  const property = fc.asyncProperty(fc.array(title, { minLength: 1 }), fc.boolean(), async (titles, isSplit) => {
    const rows = titles.map((text, id) => `(${id},'en','${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}')`);
    const parsedRows = await parseSqlRows(
      createLanglinksDump(isSplit ? `\n${rows.join(",\n")}` : ` ${rows.join(",")}`),
    );
    expect(parsedRows.map((row) => row.ll_title)).toEqual(titles);
  });
  await fc.assert(property, { seed: 1 });
});

test("a bzip2 dump is read to the end of its last stream", async () => {
  expect(await readTitles("test/fixtures/two-streams.xml.bz2")).toEqual(["Gout", "Acne"]);
});

test.each([
  ["an empty file", "", "AX102"],
  ["a truncated bzip2 file", readFileSync("test/fixtures/two-streams.xml.bz2").subarray(0, -20), "AX103"],
  ["truncated XML", createPageDump([{ title: "Gout", text: "text" }]).slice(0, -20), "AX302"],
  ["truncated SQL", createLanglinksDump(" (1,'en','Gout')").slice(0, -5), "AX302"],
  ["other XML", "<html></html>", "AX260"],
  ["plain text", "Gout", "AX260"],
  ["another table", createLanglinksDump(" (1,'en','Gout')").replaceAll("langlinks", "categorylinks"), "AX260"],
  ["links with no pages", createLanglinksDump(" (1,'en','Gout')"), "AX100"],
])("a dump that is %s is rejected", async (_, content, code) => {
  await expect(readTitles(join(createTempDirectory({ dump: content }), "dump"))).rejects.toThrow(code);
});

test("DBpedia gives the types of articles, in their language", async () => {
  const formatTriple = (subject: string, type = "http://dbpedia.org/ontology/Disease") =>
    `<http://${subject}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <${type}> .\n`;
  const text = [
    "# started\n",
    formatTriple("dbpedia.org/resource/Sj%C3%B6gren_syndrome"),
    formatTriple("dbpedia.org/resource/Gout__1"),
    formatTriple("dbpedia.org/resource/Gout", "http://www.w3.org/2002/07/owl#Thing"),
    formatTriple("fr.dbpedia.org/resource/Acn\\u00E9"),
  ].join("");
  const articles: TypedArticle[] = [];
  await readDbpediaTypes(createTextSource(text), (article) => articles.push(article));
  expect(articles).toEqual([
    { lang: "en", title: "Sjögren syndrome", type: "dbo:Disease" },
    { lang: "fr", title: "Acné", type: "dbo:Disease" },
  ]);
  await expect(readDbpediaTypes(createTextSource(text.slice(0, -9)), () => {})).rejects.toThrow("input:5: AX261");
});
