import { createUsageError } from "../../../core/error.ts";
import type { ProgressCallback } from "../../../core/progress.ts";
import { getPackagePath } from "../../../io/files.ts";
import { type EncodingOptions, openText } from "../../../io/read.ts";
import { openTable } from "../../../io/table/open.ts";
import { type ColumnNames, forEachRow, type Table } from "../../../io/table/table.ts";
import { parseGroupName } from "../../../terminology/formats/table.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { createInvalidCategoryMapError } from "../distant/errors.ts";
import type { TextSample } from "../distant/sample.ts";
import { CategoryGraph, findPageGroup, noGroup } from "./category-graph.ts";
import { readDbpediaTypes } from "./dbpedia.ts";
import { openWiki, type WikiDumps } from "./dumps.ts";
import {
  extractCategories,
  findInterlanguageTitle,
  normalizeTitle,
  stripCategoryPrefix,
  type WikiPage,
} from "./pages.ts";

export interface WikipediaOptions extends EncodingOptions {
  readonly lang: LanguageCode;
  /** Page dumps and langlinks dumps of the Wikipedia in `lang`. */
  readonly wikipedia?: readonly string[];
  /** The same dumps of the English Wikipedia, whose groups are transferred along interlanguage links. */
  readonly englishWikipedia?: readonly string[];
  /** DBpedia's instance-types files. */
  readonly dbpedia?: readonly string[];
  /** A table of categories and DBpedia types with their groups. Default: the bundled one. */
  readonly categories?: string;
  /** The number of levels of subcategories that inherit a mapped category's group. Default: 3. */
  readonly categoryDepth?: number;
  /** The minimum fraction of a page's categories that must have its group. Default: 1. */
  readonly minPurity?: number;
  readonly onProgress?: ProgressCallback;
}

type GroupByTitle = Map<string, string>;

/** Returns the groups of article titles in `lang`, and adds those articles' prose to `sample`, with titles as ids. */
export async function readWikiSeeds(options: WikipediaOptions, sample: TextSample): Promise<GroupByTitle> {
  const { lang, wikipedia = [], englishWikipedia = [] } = options;
  if (englishWikipedia.length > 0 && (lang === "en" || wikipedia.length === 0)) {
    throw createUsageError(
      "--english-wikipedia only transfers groups to the pages of another language.",
      "Give the dump of the language that you train for with --wikipedia.",
    );
  }
  const categoryMap = await loadCategoryMap(options);
  const [wiki, englishWiki] = [await openWiki(wikipedia, options), await openWiki(englishWikipedia, options)];
  const { local: localGroups, english: englishGroups } = await readTypedTitles(options, categoryMap);
  if (!wiki.hasPages) return new Map([...localGroups].filter(([, group]) => group !== noGroup));
  if (englishWiki.hasPages) await transferEnglishGroups(englishWiki, categoryMap, options, englishGroups, localGroups);

  const getEnglishTitle = await createTitleLookup(wiki, "en");
  const getPageGroup = await createPageClassifier(wiki, categoryMap, options, getEnglishTitle);
  // Imported lazily, because `entities` takes longer to load than the rest of axiomine.
  const { extractProse } = await import("./prose.ts");
  const seeds: GroupByTitle = new Map();
  await wiki.forEachPage((page) => {
    if (page.isCategory) return;
    const group = findUnanimousGroup([
      getPageGroup(page),
      localGroups.get(page.title),
      englishGroups.get(getEnglishTitle(page)),
    ]);
    const text = group === undefined ? undefined : extractProse(page.wikitext);
    if (group === undefined || text === undefined) return;
    seeds.set(page.title, group);
    sample.add({ id: page.title, text });
  });
  return seeds;
}

export async function loadCategoryMap(options: Omit<WikipediaOptions, "lang">): Promise<GroupByTitle> {
  const path = options.categories ?? getPackagePath("data", "categories.tsv");
  return readCategoryMap(await openTable(path, categoryMapColumns, options));
}

async function readTypedTitles(
  { lang, dbpedia = [], encodings }: WikipediaOptions,
  categoryMap: GroupByTitle,
): Promise<Record<"local" | "english", GroupByTitle>> {
  const titles = { local: new Map<string, string>(), english: new Map<string, string>() };
  for (const path of dbpedia) {
    await readDbpediaTypes(openText(path, { encodings }), (article) => {
      const group = categoryMap.get(normalizeTitle(article.type));
      if (group === undefined) return;
      if (article.lang === lang) addGroupVote(titles.local, article.title, group);
      else if (article.lang === "en") addGroupVote(titles.english, article.title, group);
    });
  }
  return titles;
}

/** Assigns each English article's group to its title, and to the title that it links to in `lang`. */
async function transferEnglishGroups(
  wiki: WikiDumps,
  categoryMap: GroupByTitle,
  options: WikipediaOptions,
  englishGroups: GroupByTitle,
  localGroups: GroupByTitle,
): Promise<void> {
  const getLocalTitle = await createTitleLookup(wiki, options.lang);
  const getPageGroup = await createPageClassifier(wiki, categoryMap, options, getLocalTitle);
  await wiki.forEachPage((page) => {
    if (page.isCategory) return;
    const group = getPageGroup(page) ?? englishGroups.get(page.title);
    if (group === undefined) return;
    addGroupVote(englishGroups, page.title, group);
    const localTitle = getLocalTitle(page);
    if (localTitle !== "") addGroupVote(localGroups, localTitle, group);
  });
}

/** Returns a function that gives a page's title in `lang`, or "" if it has none. */
async function createTitleLookup(wiki: WikiDumps, lang: string): Promise<(page: WikiPage) => string> {
  const links = await wiki.readLanguageLinks(lang);
  return (page) => stripCategoryPrefix(links.get(page.id) ?? findInterlanguageTitle(page, lang) ?? "");
}

/** Reads the category graph, and returns a function that gives the group of an article that reaches `minPurity`. */
async function createPageClassifier(
  wiki: WikiDumps,
  categoryMap: GroupByTitle,
  { categoryDepth = 3, minPurity = 1 }: WikipediaOptions,
  getOtherLanguageTitle: (page: WikiPage) => string,
): Promise<(page: WikiPage) => string | undefined> {
  const graph = new CategoryGraph();
  const groupByCategory = new Map(categoryMap);
  await wiki.forEachPage((page) => {
    if (!page.isCategory) return;
    graph.add(page.title, extractCategories(page));
    const group = categoryMap.get(page.title) ?? categoryMap.get(getOtherLanguageTitle(page));
    if (group !== undefined) groupByCategory.set(page.title, group);
  });
  const groups = graph.propagateGroups(groupByCategory, categoryDepth);
  return (page) => {
    const pageGroup = findPageGroup(extractCategories(page), groups);
    return pageGroup !== undefined && pageGroup.purity >= minPurity ? pageGroup.group : undefined;
  };
}

/** A title on which two sources disagree has no group. */
function addGroupVote(groups: GroupByTitle, title: string, group: string): void {
  groups.set(title, findUnanimousGroup([groups.get(title), group]) ?? noGroup);
}

function findUnanimousGroup(votes: readonly (string | undefined)[]): string | undefined {
  const [group, otherGroup] = new Set(votes.filter((vote) => vote !== undefined));
  return otherGroup === undefined && group !== noGroup ? group : undefined;
}

const categoryMapColumns: readonly ColumnNames[] = [
  ["category", "catégorie"],
  ["group", "groupe"],
];

/** The group of each Wikipedia category, and of each DBpedia type, written `Dbo:Disease` as a title would be. */
async function readCategoryMap(table: Table): Promise<Map<string, string>> {
  const categoryMap = new Map<string, string>();
  await forEachRow(table, categoryMapColumns, ([title, groupCell], location) => {
    const category = stripCategoryPrefix(title);
    const groupName = parseGroupName(groupCell);
    if (category === "" || groupName === undefined) {
      throw createInvalidCategoryMapError(location, `The row has no ${category === "" ? "category" : "group"}.`);
    }
    const group = groupName.toLowerCase() === noGroup ? noGroup : groupName;
    if ((categoryMap.get(category) ?? group) !== group)
      throw createInvalidCategoryMapError(location, `"${category}" has two groups.`);
    categoryMap.set(category, group);
  });
  if (categoryMap.size === 0)
    throw createInvalidCategoryMapError({ file: table.file, line: 1 }, "The category map has no rows.");
  return categoryMap;
}
