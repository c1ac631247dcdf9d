// A note is rendered in blocks of lines, so that an edit renders only the blocks that it changes.

import type { NoteEntity, NoteRelation } from "../../src/annotation/note.ts";
import { countBelow, type Span } from "../../src/text/offsets.ts";
import type { NoteView } from "./note-store.ts";

const minBlockLength = 1000;
const maxBlockLineCount = 30;

export interface Block {
  readonly lines: readonly Span[];
  /** The entities with a span in the block, in text order. */
  readonly entities: NoteEntity[];
  /** The relations whose source starts in the block. */
  readonly relations: NoteRelation[];
  /** The target of each of `relations`. */
  readonly targets: NoteEntity[];
}

/** A part of one of an entity's spans. */
export interface Segment {
  readonly entity: NoteEntity;
  readonly fragmentIndex: number;
  readonly span: Span;
}

export interface SegmentNode extends Segment {
  readonly children: readonly SegmentNode[];
}

export function groupLines(lines: readonly Span[]): Span[][] {
  const lineGroups: Span[][] = [];
  for (const line of lines) {
    const group = lineGroups.at(-1);
    if (group && group.length < maxBlockLineCount && line[0] - group[0][0] < minBlockLength) group.push(line);
    else lineGroups.push([line]);
  }
  return lineGroups;
}

export function createBlocks(lineGroups: readonly Span[][], { entities, entityById, relations }: NoteView): Block[] {
  const blocks = lineGroups.map((lines): Block => ({ lines, entities: [], relations: [], targets: [] }));
  const blockStarts = lineGroups.map((lines) => lines[0][0]);
  const findBlockIndex = (offset: number): number => countBelow(blockStarts, offset + 1) - 1;
  for (const entity of entities) {
    const lastIndex = findBlockIndex(entity.spans[entity.spans.length - 1][1] - 1);
    for (let index = findBlockIndex(entity.spans[0][0]); index <= lastIndex; index++)
      blocks[index].entities.push(entity);
  }
  for (const relation of relations) {
    const block = blocks[findBlockIndex((entityById.get(relation.source) as NoteEntity).spans[0][0])];
    block.relations.push(relation);
    block.targets.push(entityById.get(relation.target) as NoteEntity);
  }
  return blocks;
}

/** Returns the parts of the spans of `entities` that lie in `line`, as a forest. */
export function createSegmentTree(entities: readonly NoteEntity[], [lineStart, lineEnd]: Span): SegmentNode[] {
  return nestSegments(
    entities.flatMap((entity) =>
      entity.spans.flatMap(([start, end], fragmentIndex): Segment[] =>
        start < lineEnd && lineStart < end
          ? [{ entity, fragmentIndex, span: [Math.max(start, lineStart), Math.min(end, lineEnd)] }]
          : [],
      ),
    ),
  );
}

/** A segment that crosses the end of an earlier one is split there. */
function nestSegments(segments: readonly Segment[]): SegmentNode[] {
  const compareSegments = ({ span: a }: Segment, { span: b }: Segment): number => a[0] - b[0] || b[1] - a[1];
  const queue = segments.toSorted(compareSegments);
  const nodes: SegmentNode[] = [];
  for (let outer = queue.shift(); outer !== undefined; outer = queue.shift()) {
    const end = outer.span[1];
    const innerSegments: Segment[] = [];
    while (queue.length > 0 && queue[0].span[0] < end) {
      const inner = queue.shift() as Segment;
      innerSegments.push({ ...inner, span: [inner.span[0], Math.min(end, inner.span[1])] });
      if (inner.span[1] > end) {
        queue.push({ ...inner, span: [end, inner.span[1]] });
        queue.sort(compareSegments);
      }
    }
    nodes.push({ ...outer, children: nestSegments(innerSegments) });
  }
  return nodes;
}
