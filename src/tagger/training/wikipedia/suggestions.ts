import { normalizeCase, stripAccents } from "../../../core/normalize.ts";
import { singularize } from "../../../text/normal-form.ts";
import type { AnnotatedDocument } from "../../entity.ts";
import { type CorpusOptions, readCorpora } from "../../formats/corpus.ts";
import { findPluralityGroup } from "./category-graph.ts";
import { openWiki } from "./dumps.ts";
import { extractCategories } from "./pages.ts";
import { loadCategoryMap, type WikipediaOptions } from "./seeds.ts";

export interface CategorySuggestion {
  readonly category: string;
  readonly group: string;
  /** The number of mentioned pages in the category that have `group`. `against` counts those with another group. */
  readonly pages: number;
  readonly against: number;
}

/** Counts, for each category, the groups of its pages whose titles are annotated in a corpus. */
export class CategoryCounter {
  private readonly groupsByMention = new Map<string, string[]>();
  private readonly groupsByCategory = new Map<string, string[]>();

  constructor(corpus: readonly AnnotatedDocument[]) {
    for (const { text, annotations } of corpus) {
      for (const { group, spans } of annotations) {
        appendToList(this.groupsByMention, normalizeName(spans.map((span) => text.slice(...span)).join(" ")), group);
      }
    }
  }

  /** Few titles are mentions, so `getCategories` is called only for those. */
  countPage(title: string, getCategories: () => readonly string[]): void {
    const plurality = findPluralityGroup(this.groupsByMention.get(normalizeName(title)) ?? []);
    if (plurality !== undefined)
      for (const category of getCategories()) appendToList(this.groupsByCategory, category, plurality.group);
  }

  /** Sorted by `pages` minus `against`, descending. */
  getSuggestions(): CategorySuggestion[] {
    const suggestions = [...this.groupsByCategory].flatMap(([category, groups]) => {
      const plurality = findPluralityGroup(groups);
      return plurality
        ? { category, group: plurality.group, pages: plurality.count, against: groups.length - plurality.count }
        : [];
    });
    return suggestions.sort((a, b) => b.pages - b.against - (a.pages - a.against));
  }
}

function normalizeName(name: string): string {
  return (stripAccents(normalizeCase(name)).match(/[\p{L}\p{N}]+/gu) ?? []).map(singularize).join(" ");
}

function appendToList(lists: Map<string, string[]>, key: string, value: string): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [value]);
  else list.push(value);
}

export interface SuggestCategoriesOptions extends CorpusOptions, Pick<WikipediaOptions, "categories" | "onProgress"> {
  /** Page dumps in the language of the corpora. */
  readonly wikipedia: readonly string[];
}

/** Returns the categories of the corpora's mentions that the category map lacks, for manual review. */
export async function suggestCategories(options: SuggestCategoriesOptions): Promise<CategorySuggestion[]> {
  const categoryMap = await loadCategoryMap(options);
  const counter = new CategoryCounter((await readCorpora(options)).flatMap(({ documents }) => documents));
  const wiki = await openWiki(options.wikipedia, options);
  await wiki.forEachPage((page) =>
    counter.countPage(page.title, () => (page.isCategory ? [page.title] : extractCategories(page))),
  );
  return counter.getSuggestions().filter(({ category }) => !categoryMap.has(category));
}
