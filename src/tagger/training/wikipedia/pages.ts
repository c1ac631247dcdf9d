import { quoteExcerpt } from "../../../core/error.ts";
import type { Source } from "../../../io/source.ts";
import { XmlReader } from "../../../io/xml/read.ts";
import { createInvalidWikipediaDumpError } from "../distant/errors.ts";

const articleNamespace = "0";
const categoryNamespace = "14";
/**
 * MediaWiki accepts these as well as the namespace name in the header, which in some French dumps is the English one.
 */
const categoryPrefix = /^(?:category|catégorie|cate\u0301gorie)\s*:/i;
const categoryLink = /\[\[\s*(?:category|catégorie|cate\u0301gorie)\s*:([^\]|\n]+)[\]|]/gi;
const redirect = /^\s*#redirect/i;

/** Streams the articles and category pages of a MediaWiki XML dump. Of several revisions, the last is used. */
export async function readPages(source: Source, onPage: (page: WikiPage) => void): Promise<void> {
  const reader = new XmlReader(source);
  const namespaces = new Set<string>();
  let fields: Record<string, string> = {};
  let isRedirect = false;
  let hasRoot = false;
  await reader.read({
    open(name: string): void {
      if (!hasRoot && name !== "mediawiki")
        throw createInvalidWikipediaDumpError(
          reader.getLocation(),
          `This XML is not a Wikipedia dump: its root element is ${quoteExcerpt(name)}.`,
        );
      hasRoot = true;
      if (name === "page") fields = {};
      isRedirect = name === "redirect" || (isRedirect && name !== "page");
    },
    close(name: string, text: string): void {
      if (name === "namespace") namespaces.add(text);
      // The page's id comes before those of its revisions and their authors.
      else if (name === "id") fields.id ??= text;
      else if (name === "title" || name === "ns" || name === "text") fields[name] = text;
      else if (name === "page" && !isRedirect) {
        const page = parsePage(fields, namespaces);
        if (page !== undefined) onPage(page);
      }
    },
  });
}

function parsePage(fields: Readonly<Record<string, string>>, namespaces: ReadonlySet<string>): WikiPage | undefined {
  const { id, ns, title = "", text: wikitext = "" } = fields;
  // Old dumps have no <ns>.
  const isCategory = ns === undefined ? categoryPrefix.test(title) : ns === categoryNamespace;
  const colon = title.indexOf(":");
  const isArticle = ns === undefined ? colon <= 0 || !namespaces.has(title.slice(0, colon)) : ns === articleNamespace;
  if (!(isCategory || isArticle) || redirect.test(wikitext)) return undefined;
  return { id: Number(id), title: normalizeTitle(isCategory ? title.slice(colon + 1) : title), isCategory, wikitext };
}

export function extractCategories({ wikitext }: WikiPage): string[] {
  const links = wikitext.replace(/<!--.*?(?:-->|$)/gs, "").matchAll(categoryLink);
  return [...new Set(Array.from(links, ([, name]) => normalizeTitle(name)))];
}

/** Returns the page's title in `lang` from an interlanguage link in its wikitext, as used before Wikidata. */
export function findInterlanguageTitle({ wikitext }: WikiPage, lang: string): string | undefined {
  const start = wikitext.lastIndexOf(`[[${lang}:`);
  return start < 0 ? undefined : /^\[\[\w+:([^\]|\n]+)\]\]/.exec(wikitext.slice(start))?.[1];
}

export function stripCategoryPrefix(title: string): string {
  return normalizeTitle(title.trim().replace(categoryPrefix, ""));
}

/** An article or a category page. */
export interface WikiPage {
  readonly id: number;
  /** A category's has no prefix. */
  readonly title: string;
  readonly isCategory: boolean;
  readonly wikitext: string;
}

/** Returns the canonical title: spaces for underscores, and an upper-case first letter. It is a copy, never a slice. */
export function normalizeTitle(title: string): string {
  const spaced = title
    .normalize()
    .replace(/[\s_]+/g, " ")
    .trim();
  // A slice would retain a whole chunk of the dump.
  return structuredClone(spaced.charAt(0).toUpperCase() + spaced.slice(1));
}

/** Returns "Mercury" for "Mercury (element)". */
export function stripTitleQualifier(title: string): string {
  return title.replace(/ \([^()]*\)$/, "");
}
