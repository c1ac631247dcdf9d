import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { NoteEntity } from "../../src/annotation/note.ts";
import { createSpanRange } from "./dom-offsets.ts";
import type { NoteEditor } from "./editor.ts";
import { listFacts } from "./labels.ts";

interface Connector {
  readonly type: "relation" | "fragment" | "fact";
  /** SVG path data, in viewport coordinates. */
  readonly path: string;
}

/** Draws the selected entity's relations, joins its fragments, and underlines the text that states its facts. */
export function Connectors({ editor }: { editor: NoteEditor }): VNode {
  const svgRef = useRef<SVGSVGElement>(null);
  const [drawing, setDrawing] = useState<{ connectors: readonly Connector[]; origin: DOMRect }>();
  const { selectedEntity, relationSource, store } = editor;
  useLayoutEffect(() => {
    const container = svgRef.current?.parentElement as HTMLElement;
    if (selectedEntity === undefined) return setDrawing(undefined);
    const draw = (): void =>
      setDrawing({
        connectors: measureConnectors(container, editor, selectedEntity),
        origin: container.getBoundingClientRect(),
      });
    // It also calls `draw` once at the start, after layout and before paint.
    const observer = new ResizeObserver(draw);
    observer.observe(container);
    return () => observer.disconnect();
  }, [selectedEntity, relationSource, store.view]);
  return (
    <svg ref={svgRef} class="connectors" aria-hidden="true">
      <marker id="arrowhead" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0 0l8 4-8 4z" />
      </marker>
      <g transform={drawing && `translate(${-drawing.origin.x} ${-drawing.origin.y})`}>
        {drawing?.connectors.map(({ type, path }, index) => (
          <path key={index} class={type} d={path} />
        ))}
      </g>
    </svg>
  );
}

function measureConnectors(container: HTMLElement, editor: NoteEditor, entity: NoteEntity): Connector[] {
  const measureMarks = (selector: string): DOMRect[] =>
    Array.from(container.querySelectorAll(selector), (mark) => mark.getClientRects()[0]);
  const measureEntity = (id: number): DOMRect | undefined => measureMarks(`mark[data-id="${id}"]`)[0];
  const { relationSource, store } = editor;
  const relations = relationSource
    ? [{ source: relationSource.id, target: entity.id }]
    : store.view.relations.filter(({ source, target }) => source === entity.id || target === entity.id);
  const connectors: Connector[] = [];
  for (const { source, target } of relations) {
    const [from, to] = [measureEntity(source), measureEntity(target)];
    if (from && to && source !== target) connectors.push({ type: "relation", path: createArc(from, to) });
  }
  const fragments = entity.spans.length > 1 ? measureMarks(`mark[data-id="${entity.id}"][data-label]`) : [];
  for (let index = 1; index < fragments.length; index++)
    connectors.push({ type: "fragment", path: createArc(fragments[index - 1], fragments[index]) });
  for (const { span } of listFacts(entity)) {
    const rects = span === undefined ? [] : [...createSpanRange(container, span).getClientRects()];
    connectors.push({
      type: "fact",
      path: rects.map(({ x, bottom, width }) => `M${x} ${bottom + 2}h${width}`).join(""),
    });
  }
  return connectors;
}

/** On one row, the arc passes above the text. Between rows, it joins the facing edges. */
function createArc(from: DOMRect, to: DOMRect): string {
  const [fromX, toX] = [from, to].map(({ x, width }) => x + Math.min(width / 2, 40));
  const [isBelow, isAbove] = [to.top > from.bottom - 4, to.bottom < from.top + 4];
  const [fromY, toY] = [isBelow ? from.bottom : from.top, isAbove ? to.bottom : to.top];
  const [fromControlY, toControlY] = [fromY + (isBelow ? 16 : -16), toY + (isAbove ? 16 : -16)];
  return `M${fromX} ${fromY}C${fromX} ${fromControlY} ${toX} ${toControlY} ${toX} ${toY}`;
}
