import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { NoteEntity } from "../../src/annotation/note.ts";
import { createSegmentTree, type SegmentNode } from "../../ui/annotation/blocks.ts";
import { NoteText } from "../../ui/annotation/note-text.ts";

const pieces = ["a", "É", "😀", " ", ". ", "\n", "\r\n", "\r", "x".repeat(700), "word ".repeat(90)];
const textArbitrary = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));

test("the displayed lines cover the text exactly, and have a bounded length", async () => {
  await fc.assert(
    fc.asyncProperty(textArbitrary, async (source) => {
      const text = new NoteText(source);
      expect(text.lines.map((line) => text.slice(line)).join("")).toBe(source);
      expect(text.lines.filter(([start, end]) => end - start > 1010)).toEqual([]);
    }),
  );
});

test("a selection is extended to complete words, and a selection of white space is empty", () => {
  const text = new NoteText("😀 left  knee.");
  expect(text.snapToWords([3, 9])).toEqual([2, 12]);
  expect(text.snapToWords([1, 7])).toEqual([2, 6]);
  expect(text.snapToWords([6, 8])).toBeUndefined();
  expect(text.snapToWords([3, 3])).toBeUndefined();
});

test("an edge never moves onto white space, outside the text or past the other edge", () => {
  const text = new NoteText("left  knee");
  expect(text.moveEdge([0, 4], 1, 1, "character")).toEqual([0, 10]);
  expect(text.moveEdge([0, 7], 1, -1, "character")).toEqual([0, 4]);
  expect(text.moveEdge([0, 4], 0, 1, "character")).toEqual([1, 4]);
  expect(text.moveEdge([0, 4], 0, 1, "word")).toBeUndefined();
  expect(text.moveEdge([0, 4], 0, -1, "character")).toBeUndefined();
  expect(text.moveEdge([6, 10], 1, 1, "character")).toBeUndefined();
});

test("the segments of nested and crossing entities form a tree that covers each entity once", async () => {
  const spanArbitrary = fc
    .tuple(fc.nat(12), fc.integer({ min: 1, max: 8 }))
    .map(([start, length]) => [start, start + length]);
  await fc.assert(
    fc.asyncProperty(fc.array(spanArbitrary, { maxLength: 8 }), async (spans) => {
      const coveredLengths = spans.map(() => 0);
      const visitNodes = (nodes: readonly SegmentNode[], [start, end]: readonly number[]) => {
        for (const [index, { entity, span, children }] of nodes.entries()) {
          expect(span[0]).toBeGreaterThanOrEqual(nodes[index - 1]?.span[1] ?? start);
          expect(span[1]).toBeLessThanOrEqual(end);
          coveredLengths[entity.id] += span[1] - span[0];
          visitNodes(children, span);
        }
      };
      const entities = spans.map((span, id) => ({ id, spans: [span] }) as unknown as NoteEntity);
      visitNodes(createSegmentTree(entities, [0, 20]), [0, 20]);
      expect(coveredLengths).toEqual(spans.map(([start, end]) => end - start));
    }),
  );
});
