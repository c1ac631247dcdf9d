// Converts between DOM ranges and offsets in a note. Each `.line` element has its start offset in `data-start`, and its
// text content is exactly the line's text.

import { countBelow, createUtf16Map, type Span } from "../../src/text/offsets.ts";

const listLines = (container: Element): HTMLElement[] => [...container.querySelectorAll<HTMLElement>(".line")];

/** Returns the part of the note that `range` covers. The range may start or end outside the text, as in a margin. */
export function getRangeSpan(container: Element, range: Range): Span | undefined {
  const lines = listLines(container).filter((line) => range.intersectsNode(line));
  if (lines.length === 0) return undefined;
  return [
    getPointOffset(lines[0], range.startContainer, range.startOffset),
    getPointOffset(lines[lines.length - 1], range.endContainer, range.endOffset),
  ];
}

/** A point outside `line` is clamped to it. */
function getPointOffset(line: HTMLElement, node: Node, offset: number): number {
  const precedingRange = new Range();
  precedingRange.selectNodeContents(line);
  if (precedingRange.comparePoint(node, offset) <= 0) precedingRange.setEnd(node, offset);
  return Number(line.dataset.start) + [...precedingRange.toString()].length;
}

export function createSpanRange(container: Element, [start, end]: Span): Range {
  const lines = listLines(container);
  const lineStarts = lines.map((line) => Number(line.dataset.start));
  const [startIndex, endIndex] = [countBelow(lineStarts, start + 1) - 1, countBelow(lineStarts, end) - 1];
  const range = new Range();
  range.setStart(...findPoint(lines[startIndex], start - lineStarts[startIndex], "start"));
  range.setEnd(
    ...findPoint(lines[Math.max(startIndex, endIndex)], end - lineStarts[Math.max(startIndex, endIndex)], "end"),
  );
  return range;
}

/** Between two text nodes, a start is in the second and an end is in the first. */
function findPoint(line: HTMLElement, lineOffset: number, edge: "start" | "end"): [node: Node, offset: number] {
  let offset = createUtf16Map(line.textContent)(lineOffset);
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { length } = walker.currentNode as Text;
    if (offset < length || (offset === length && edge === "end")) return [walker.currentNode, offset];
    offset -= length;
  }
  return [line, line.childNodes.length];
}
