import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { NoteEntity } from "../../src/annotation/note.ts";
import type { Span } from "../../src/text/offsets.ts";
import { Memo } from "../shell/model.ts";
import { type Block, createBlocks, createSegmentTree, groupLines, type SegmentNode } from "./blocks.ts";
import { Connectors } from "./connectors.tsx";
import type { NoteEditor } from "./editor.ts";
import { getGroupStyle } from "./groups.tsx";
import { listFacts, listFlagLabels, relationNames } from "./labels.ts";
import type { NoteText } from "./note-text.ts";
import { useTextSelection } from "./use-text-selection.ts";

/** The note's text with its entities. CSS renders their labels, so the lines' text content equals the note's text. */
export function AnnotatedText({ editor }: { editor: NoteEditor }): VNode {
  const containerRef = useRef<HTMLDivElement>(null);
  const { text, view } = editor.store;
  const { selectedEntity, relationSource } = editor;
  const lineGroups = useMemo(() => groupLines(text.lines), [text]);
  const blocks = useMemo(() => createBlocks(lineGroups, view), [view]);
  useTextSelection(containerRef, editor);
  useLayoutEffect(() => {
    containerRef.current?.querySelector("mark.selected")?.scrollIntoView({ block: "nearest" });
  }, [selectedEntity?.id]);
  return (
    <div ref={containerRef} class="annotated" lang={view.header.lang}>
      {blocks.map((block, index) => {
        const [selected, source] = [selectedEntity, relationSource].map((entity) =>
          entity && block.entities.includes(entity) ? entity : undefined,
        );
        return (
          <Memo key={index} dependencies={[selected, source, ...block.entities, ...block.relations, ...block.targets]}>
            <BlockView block={block} text={text} selected={selected} source={source} />
          </Memo>
        );
      })}
      <Connectors editor={editor} />
    </div>
  );
}

interface BlockProps {
  readonly block: Block;
  readonly text: NoteText;
  readonly selected: NoteEntity | undefined;
  /** The source of the relation that is being added. */
  readonly source: NoteEntity | undefined;
}

function BlockView(props: BlockProps): VNode {
  const { block, text } = props;
  return (
    <div class="block">
      {block.lines.map((line) => (
        <>
          <div class={/\S/.test(text.slice(line)) ? "line" : "line empty"} data-start={line[0]}>
            {renderNodes(props, line, createSegmentTree(block.entities, line), "")}
          </div>
          <LineFacts block={block} line={line} selected={props.selected} />
        </>
      ))}
    </div>
  );
}

/** An entity's label omits its flags if they equal `outerFlags`, those of the entity around it. */
function renderNodes(
  props: BlockProps,
  range: Span,
  nodes: readonly SegmentNode[],
  outerFlags: string,
): ComponentChildren[] {
  const isNegated = outerFlags.includes("negated");
  const renderText = (span: Span): ComponentChildren =>
    isNegated ? <s>{props.text.slice(span)}</s> : props.text.slice(span);
  const children: ComponentChildren[] = [];
  let offset = range[0];
  for (const node of nodes) {
    if (offset < node.span[0]) children.push(renderText([offset, node.span[0]]));
    children.push(renderMark(props, node, outerFlags));
    offset = node.span[1];
  }
  if (offset < range[1]) children.push(renderText([offset, range[1]]));
  return children;
}

function renderMark(
  props: BlockProps,
  { entity, fragmentIndex, span, children }: SegmentNode,
  outerFlags: string,
): VNode {
  const { id, group, spans } = entity;
  const flags = listFlagLabels(entity).join(", ");
  const fragment = spans.length > 1 ? ` ${fragmentIndex + 1}/${spans.length}` : "";
  const showsFlags = flags !== "" && flags !== outerFlags && fragmentIndex === spans.length - 1;
  const classes = [
    flags && "flagged",
    entity === props.selected && "selected",
    entity === props.source && "source-entity",
  ];
  return (
    <mark
      class={classes.filter(Boolean).join(" ")}
      style={getGroupStyle(group)}
      data-id={id}
      data-label={
        span[1] === spans[fragmentIndex][1] ? `${group}${fragment}${showsFlags ? ` · ${flags}` : ""}` : undefined
      }
    >
      {renderNodes(props, span, children, flags)}
    </mark>
  );
}

/** The facts and relations of the entities that start in `line`. */
function LineFacts({ block, line, selected }: Pick<BlockProps, "block" | "selected"> & { line: Span }): VNode | null {
  const items = block.entities
    .filter(({ spans: [[start]] }) => line[0] <= start && start < line[1])
    .flatMap((entity) => {
      const relationLabels = block.relations.flatMap(({ type, source }, index) =>
        source === entity.id ? `${relationNames[type]} ${block.targets[index].text}` : [],
      );
      const labels = [...listFacts(entity).map(({ label }) => label), ...relationLabels];
      if (labels.length === 0) return [];
      return (
        <li
          key={entity.id}
          class={entity === selected ? "selected" : ""}
          style={getGroupStyle(entity.group)}
          data-id={entity.id}
        >
          <b>{entity.text}</b> {labels.join(" · ")}
        </li>
      );
    });
  return items.length === 0 ? null : <ul class="line-facts">{items}</ul>;
}
