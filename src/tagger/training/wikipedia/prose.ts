import { decodeHTMLStrict } from "entities/decode";
import { countWords } from "../distant/sample.ts";

const minWordCount = 100;
/** Deeper delimiters are ignored, which keeps parsing linear in the length of the page. */
const maxNestingDepth = 40;

/** Comments, and elements whose content is not running text. An unclosed one extends to the end of the page. */
const hiddenElement =
  /<!--.*?(?:-->|$)|<(ref|references|math|chem|gallery|timeline|imagemap|score|table|code|pre|source|syntaxhighlight)\b[^<>]*(?<!\/)>.*?(?:<\/\1\s*>|$)/gis;
/** The opening and closing delimiters of templates, tables and internal links, which nest. */
const delimiter = /\{\{|\}\}|\[\[|\]\]|^[ :]*\{\||^ *\|\}(?!\})/gm;
const closerByOpener: Readonly<Record<string, string>> = { "{{": "}}", "[[": "]]", "{|": "|}" };
/** A link to a file, a category or another language's page, none of which shows as text. */
const hiddenLinkTarget = /^\s*[^\s:|]+:\S/;

/**
 * Returns an article's running text, a paragraph on each line. Returns undefined if it has `minWordCount` words or
 * fewer, or more words in lists than in paragraphs.
 */
export function extractProse(wikitext: string): string | undefined {
  const text = stripInlineMarkup(resolveNestedMarkup(wikitext.replace(hiddenElement, "")));
  const listItem = /^[*#:;].*/gm;
  const listWordCount = countWords(text.match(listItem)?.join("\n") ?? "");
  const paragraphs = text
    .replace(listItem, "")
    .replace(/^=.*/gm, "")
    .split(/\n\s*\n/);
  const prose = paragraphs
    .map((paragraph) => decodeHTMLStrict(paragraph).replace(/\s+/g, " ").trim())
    .filter(Boolean)
    .join("\n");
  const wordCount = countWords(prose);
  return wordCount > minWordCount && wordCount >= listWordCount ? prose : undefined;
}

/** Removes templates and tables, and replaces each internal link with its label. */
function resolveNestedMarkup(wikitext: string): string {
  const chunks: string[] = [];
  const stack: { closer: string; chunkIndex: number }[] = [];
  let offset = 0;
  for (const match of wikitext.matchAll(delimiter)) {
    chunks.push(wikitext.slice(offset, match.index));
    offset = match.index + match[0].length;
    const token = match[0].slice(-2);
    const innermost = stack.at(-1);
    if (token in closerByOpener && stack.length < maxNestingDepth) {
      stack.push({ closer: closerByOpener[token], chunkIndex: chunks.length });
    } else if (token === innermost?.closer) {
      stack.pop();
      const content = chunks.splice(innermost.chunkIndex);
      if (token === "]]") chunks.push(getLinkLabel(content.join("")));
    }
  }
  return chunks.join("") + wikitext.slice(offset);
}

function getLinkLabel(link: string): string {
  const isInterwiki = link.includes("|") && /^\s*[a-z]+:[^.|]*\|/.test(link);
  if (hiddenLinkTarget.test(link) && !isInterwiki) return "";
  return link.slice(link.lastIndexOf("|") + 1);
}

function stripInlineMarkup(text: string): string {
  return text
    .replace(/\[(?:https?:|ftp:)?\/\/[^\s[\]]*(?: ([^[\]\n]*))?\]/g, "$1")
    .replace(/<br\b[^<>]*>/gi, " ")
    .replace(/<\/?[a-z][^<>]*>|'{2,}|__[A-Z]+__|^-{4,}/gim, "")
    .replace(/\([\s,;]*\)/g, "");
}
