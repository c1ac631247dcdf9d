import { type Diagnostic, isInsideWord, type Label, type MarkupSpan, parseMarkup } from "./markup.ts";

interface Fragment {
  line: number;
  labels: Label[];
  /** The fragment's text, with each run of whitespace as one space. */
  text: string;
  /** Every occurrence in the document, in order. */
  occurrences: MarkupSpan[];
}

function findOccurrences(document: string, text: string): MarkupSpan[] {
  const source = [...text].map((character) => {
    if (character === " ") return "\\s+";
    return /['’]/.test(character) ? "['’]" : RegExp.escape(character);
  });
  return [...document.matchAll(new RegExp(`(?=(${source.join("")}))`, "g"))]
    .map((match): MarkupSpan => [match.index, match.index + match[1].length])
    .filter((span) => !span.some((offset) => isInsideWord(document, offset)));
}

function parseFragment(document: string, markup: string, line: number, errors: Diagnostic[]): Fragment[] {
  const compact = markup.trim().replace(/\s+/g, " ");
  if (!compact) return [];
  const hasImplicitBraces = /(?<!\\)\|[^{}|]*$/.test(compact);
  const { text, labels, errors: syntaxErrors } = parseMarkup(hasImplicitBraces ? `{${compact}}` : compact, line);
  if (labels.length === 0) syntaxErrors.push({ line, message: 'The line has no label. Expected "text|attributes".' });
  errors.push(...syntaxErrors);
  return syntaxErrors.length > 0 ? [] : [{ line, labels, text, occurrences: findOccurrences(document, text) }];
}

/** Maps the labels of `fragment` to document offsets, given that it matches at `start`. */
function translateLabels(document: string, fragment: Fragment, start: number): Label[] {
  const offsets = [start];
  let offset = start;
  for (const character of fragment.text.split("")) {
    offset += character === " " ? document.slice(offset).search(/\S/) : 1;
    offsets.push(offset);
  }
  return fragment.labels.map((label) => ({ ...label, span: [offsets[label.span[0]], offsets[label.span[1]]] }));
}

function formatContext(document: string, [start, end]: MarkupSpan): string {
  return JSON.stringify(document.slice(Math.max(0, start - 20), end + 20));
}

/**
 * Aligns `mentionList` (one fragment per line, in reading order, starting at line `firstLine`) with `document`.
 * The alignment is unique if and only if the leftmost and the rightmost greedy alignments are equal.
 */
export function alignMentions(document: string, mentionList: string, firstLine: number, errors: Diagnostic[]): Label[] {
  const previousErrorCount = errors.length;
  const fragments = mentionList
    .split("\n")
    .flatMap((markup, index) => parseFragment(document, markup, firstLine + index, errors));
  const leftmost: MarkupSpan[] = [];
  for (const { line, text, occurrences } of fragments) {
    const previous = leftmost.at(-1) ?? [0, 0];
    const span = occurrences.find(([start]) => start >= previous[1]);
    if (span) leftmost.push(span);
    else if (occurrences.length === 0)
      errors.push({ line, message: `"${text}" is not in the document as whole words.` });
    else
      errors.push({
        line,
        message: `"${text}" is out of order: not found after ${formatContext(document, previous)}.`,
      });
  }
  if (errors.length > previousErrorCount) return [];
  let limit = document.length;
  for (const [index, { line, text, occurrences }] of [...fragments.entries()].reverse()) {
    const rightmost = occurrences.findLast(([, end]) => end <= limit) ?? leftmost[index];
    limit = rightmost[0];
    if (rightmost === leftmost[index]) continue;
    const contexts = [leftmost[index], rightmost].map((span) => formatContext(document, span)).join(" or ");
    errors.push({ line, message: `"${text}" is ambiguous: ${contexts}. Label both, or add a word of context.` });
  }
  return fragments.flatMap((fragment, index) => translateLabels(document, fragment, leftmost[index][0]));
}
