import { createRequire } from "node:module";
import { countBelow, type Span } from "./offsets.ts";

/** A text without its markup, and the mapping of offsets between the two. */
export interface PlainText {
  readonly text: string;
  /** Maps a span of `text` to the source text. */
  toSourceSpan(span: Span): Span;
  /** Maps a span of the source text to `text`. */
  toPlainSpan(span: Span): Span;
}

/** Replaces the source range `[start, end)` with `text`. */
interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** In order. Tags are removed twice, because HTML inside XML has its `<` written as `&lt;`. */
const decodingPasses = [findEscapes, findHtmlTags, findCharacterReferences, findHtmlTags];

/** Decodes literal escapes, HTML tags and character references. Returns undefined if `source` has none. */
export function decodeMarkup(source: string): PlainText | undefined {
  if (!source.includes("<") && !source.includes("&") && !source.includes("\\")) return undefined;
  const layers: PlainText[] = [];
  let text = source;
  for (const findReplacements of decodingPasses) {
    const replacements = findReplacements(text);
    if (replacements.length === 0) continue;
    const layer = applyReplacements(text, replacements);
    layers.push(layer);
    text = layer.text;
  }
  if (layers.length === 0) return undefined;
  return {
    text,
    toSourceSpan: (span) => layers.reduceRight((mapped, layer) => layer.toSourceSpan(mapped), span),
    toPlainSpan: (span) => layers.reduce((mapped, layer) => layer.toPlainSpan(mapped), span),
  };
}

export function isRtf(text: string): boolean {
  return text.includes("\\") && /\{\\{1,2}rtf\d/.test(text);
}

/** The ranges of the replacements in one of the two texts, in ascending order. */
interface ReplacementRanges {
  readonly starts: number[];
  readonly ends: number[];
}

function applyReplacements(source: string, replacements: readonly Replacement[]): PlainText {
  const sourceRanges: ReplacementRanges = { starts: [], ends: [] };
  const plainRanges: ReplacementRanges = { starts: [], ends: [] };
  let text = "";
  let offset = 0;
  for (const replacement of replacements) {
    text += source.slice(offset, replacement.start);
    sourceRanges.starts.push(replacement.start);
    plainRanges.starts.push(text.length);
    text += replacement.text;
    sourceRanges.ends.push(replacement.end);
    plainRanges.ends.push(text.length);
    offset = replacement.end;
  }
  return {
    text: text + source.slice(offset),
    toSourceSpan: (span) => translateSpan(span, plainRanges, sourceRanges),
    toPlainSpan: (span) => translateSpan(span, sourceRanges, plainRanges),
  };
}

/** The result excludes markup adjacent to the span, and includes all of a replacement that the span partly overlaps. */
function translateSpan([start, end]: Span, fromRanges: ReplacementRanges, toRanges: ReplacementRanges): Span {
  const firstIndex = countBelow(fromRanges.starts, start + 1) - 1;
  const lastIndex = countBelow(fromRanges.starts, end) - 1;
  const shiftOffset = (offset: number, index: number): number =>
    index < 0 ? offset : toRanges.ends[index] + Math.max(0, offset - fromRanges.ends[index]);
  return [
    firstIndex >= 0 && start < fromRanges.ends[firstIndex]
      ? toRanges.starts[firstIndex]
      : shiftOffset(start, firstIndex),
    shiftOffset(end, lastIndex),
  ];
}

function createReplacement({ index, 0: matched }: RegExpExecArray, text: string): Replacement {
  return { start: index, end: index + matched.length, text };
}

/** A Windows drive path or a UNC path, whose backslashes are separators. */
const windowsPath = String.raw`(?<![\p{L}\p{N}])[A-Za-z]:\\(?!n[^a-z]|r\\n)\S*|(?<!\S)\\\\[\w.-]{2,}\\\S*`;
/** The escapes of PostgreSQL's COPY, JSON and C, and HL7 v2's line break. */
const escapeSource = String.raw`${windowsPath}|\\(u[\dA-Fa-f]{4}|\.br\\|[nrtf'"\\])`;
const escapedCharacters: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", f: "\f", ".br\\": "\n" };

/** Backslashes are escapes only in a text that has at least one unambiguous escape. */
function findEscapes(text: string): Replacement[] {
  if (!text.includes("\\")) return [];
  const escapes = text
    .matchAll(new RegExp(escapeSource, "gu"))
    .filter((match) => match[1] !== undefined)
    .toArray();
  // Matches at an escape that cannot be a backslash before a word, as the one in "oui\non" or "left\right" can.
  const unambiguousEscape =
    /\\(?:u|\.|r\\n|n(?![aeiouyàâéèêîïôœ])|t(?!\p{Ll}))|(?<=\p{L})\\'\p{L}|(?<=[.,;:!?]|\b(?:no|not|of|or|and|denies|without|de|ni|ou|et|sans))\\n/uy;
  const isEscaped = escapes.some(({ index }) => {
    unambiguousEscape.lastIndex = index;
    return unambiguousEscape.test(text);
  });
  return isEscaped ? escapes.map((match) => createReplacement(match, decodeEscape(match[1]))) : [];
}

function decodeEscape(name: string): string {
  if (name.startsWith("u")) return String.fromCharCode(Number.parseInt(name.slice(1), 16));
  return escapedCharacters[name] ?? name;
}

const characterReference = /&(?:amp;)*(#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});/gi;
/** Loaded on first use, so that the table of named references is not loaded for plain text. */
let htmlDecoder: typeof import("entities/decode") | undefined;

function findCharacterReferences(text: string): Replacement[] {
  return Array.from(text.matchAll(characterReference)).flatMap((match) => {
    htmlDecoder ??= createRequire(import.meta.url)("entities/decode") as typeof import("entities/decode");
    const reference = `&${match[1]};`;
    const decoded = htmlDecoder.decodeHTMLStrict(reference);
    // A soft hyphen is invisible, and would split its word.
    return decoded === match[0] ? [] : createReplacement(match, decoded.replace("\u00ad", ""));
  });
}

/** The plain text that stands for each element's tags. Any other name, such as `<PATIENT>`, is text. */
const separatorByElement = new Map(
  Object.entries({
    "": "a abbr b big cite code col colgroup del em font i img ins label link mark meta nobr s small span strike strong sub sup tt u wbr",
    "\t": "td th",
    "\n": "br caption center dd div dl dt li ol tbody tfoot thead tr ul",
    "\n\n":
      "article blockquote body footer h1 h2 h3 h4 h5 h6 head header hr html main p pre script section style table title",
  }).flatMap(([separator, names]) => names.split(" ").map((name) => [name, separator] as const)),
);
/** An attribute needs a value, so that "a <b and c> d" is not a tag. */
const attribute = String.raw`\s+(?:[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)|nowrap|noshade|hidden|compact)`;
const htmlTag = new RegExp(
  String.raw`<(/?)([a-z][a-z\d]*(?::[a-z]+)?)(?:${attribute})*\s*/?>|<!--|<(?:!doctype|\?xml|!\[)[^<>]*>`,
  "gi",
);
/** A lone `<b>` or `<i>` may be a comparison or a placeholder, so a text is HTML only if it has one of these. */
const htmlEvidence = /<(?:\/[a-z][a-z\d]*|br|hr|p|li|div|html|body)[\s/>]/i;
/** The end of each construct whose content is not displayed, by element name. "" is a comment. */
const hiddenContentEnds = { "": /-->/g, script: /<\/script\s*>/gi, style: /<\/style\s*>/gi };

function findHtmlTags(text: string): Replacement[] {
  if (!htmlEvidence.test(text)) return [];
  const replacements: Replacement[] = [];
  // An end that is not found is removed, which keeps the scan linear.
  const endPatterns = new Map(Object.entries(hiddenContentEnds));
  for (let match = htmlTag.exec(text); match !== null; match = htmlTag.exec(text)) {
    const name = match[2]?.toLowerCase() ?? "";
    const isOpening = match[1] === "" || match[0] === "<!--";
    // Word writes namespaced elements such as <o:p>.
    const separator = name === "" || name.includes(":") ? "" : separatorByElement.get(name);
    if (separator === undefined) continue;
    const endPattern = isOpening ? endPatterns.get(name) : undefined;
    if (endPattern !== undefined) {
      endPattern.lastIndex = htmlTag.lastIndex;
      if (endPattern.test(text)) htmlTag.lastIndex = endPattern.lastIndex;
      else endPatterns.delete(name);
    }
    replacements.push({
      start: match.index,
      end: htmlTag.lastIndex,
      text: isOpening && name === "li" ? "\n- " : separator,
    });
  }
  return mergeSeparators(text, replacements);
}

/** Merges each run of tags and white space that has a block boundary into one separator, as a browser does. */
function mergeSeparators(text: string, tags: readonly Replacement[]): Replacement[] {
  const merged: Replacement[] = [];
  for (let first = 0, next = 1; first < tags.length; first = next++) {
    while (next < tags.length && text.slice(tags[next - 1].end, tags[next].start).trim() === "") next++;
    const run = tags.slice(first, next);
    if (run.every((tag) => tag.text === "")) {
      for (const tag of run) merged.push(tag);
      continue;
    }
    let { start } = tags[first];
    let { end } = tags[next - 1];
    while (/\s/.test(text[start - 1] ?? "")) start--;
    while (/\s/.test(text[end] ?? "")) end++;
    merged.push({ start, end, text: selectSeparator(text, run) });
  }
  return merged;
}

/** Returns the separator with the highest precedence among adjacent tags. Two `<br>` tags make a blank line. */
function selectSeparator(text: string, tags: readonly Replacement[]): string {
  const separators = new Set(tags.map((tag) => tag.text));
  if (tags.filter(({ start }) => text.slice(start, start + 3).toLowerCase() === "<br").length > 1)
    separators.add("\n\n");
  return ["\n- ", "\n\n", "\n"].find((separator) => separators.has(separator)) ?? "\t";
}
