import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { KeyHint } from "./components.tsx";
import { Memo } from "./model.ts";

/** Must match queue.css. Only the visible rows are rendered, which requires a uniform height. */
const rowHeight = 36;
const overscanRowCount = 8;

interface VirtualListProps<Row> {
  /** Default: "queue", which `QueueSearch` moves the focus to. */
  readonly id?: string;
  readonly label: string;
  readonly rows: readonly Row[];
  /** The length of the whole list, if `rows` is only its beginning. */
  readonly totalCount?: number;
  /** The index of the selected row, or -1. */
  readonly currentIndex: number;
  readonly renderRow: (row: Row) => ComponentChildren;
  readonly onSelect: (row: Row) => void;
  /** Called for the Up and Down keys. */
  readonly onStep: (step: 1 | -1) => void;
  /** Called after a click on a row, and for the Enter key. */
  readonly onChoose?: () => void;
  /** Called when the last of `rows` is rendered and `totalCount` is larger. */
  readonly onEndReached?: () => void;
}

/** A list box that renders only its visible rows. */
export function VirtualList<Row extends { readonly id: string | number; readonly state?: string }>(
  props: VirtualListProps<Row>,
): VNode {
  const {
    id = "queue",
    label,
    rows,
    totalCount = rows.length,
    currentIndex,
    renderRow,
    onSelect,
    onStep,
    onChoose,
  } = props;
  const listRef = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  useLayoutEffect(() => {
    const element = listRef.current;
    if (element === null) return;
    // Keeps the next few rows visible.
    const scrollToCurrentRow = (): void => {
      const minScrollTop = (currentIndex + 4) * rowHeight - element.clientHeight;
      const maxScrollTop = (currentIndex - 1) * rowHeight;
      if (currentIndex >= 0) element.scrollTop = Math.min(maxScrollTop, Math.max(minScrollTop, element.scrollTop));
      setScrollTop(element.scrollTop);
    };
    // It also runs once at the start, after layout and before paint.
    const observer = new ResizeObserver(scrollToCurrentRow);
    observer.observe(element);
    return () => observer.disconnect();
  }, [rows[currentIndex]?.id, currentIndex]);
  const firstIndex = Math.max(0, Math.min(rows.length, Math.floor(scrollTop / rowHeight)) - overscanRowCount);
  const renderedRows = rows.slice(firstIndex, firstIndex + Math.ceil(screen.height / rowHeight) + 2 * overscanRowCount);
  const needsMoreRows = firstIndex + renderedRows.length === rows.length && rows.length < totalCount;
  useLayoutEffect(() => {
    if (needsMoreRows) props.onEndReached?.();
  }, [needsMoreRows, rows.length]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const targetIndex = { Home: 0, End: rows.length - 1, PageDown: currentIndex + 10, PageUp: currentIndex - 10 }[
      event.key
    ];
    if (event.key === "ArrowDown" || event.key === "ArrowUp") onStep(event.key === "ArrowDown" ? 1 : -1);
    else if (targetIndex !== undefined) onSelect(rows[Math.max(0, Math.min(rows.length - 1, targetIndex))]);
    else if (event.key === "Enter") onChoose?.();
    else return;
    event.preventDefault();
  };
  const onClick = ({ target, detail }: MouseEvent): void => {
    const position = (target as Element).closest("[role=option]")?.getAttribute("aria-posinset");
    listRef.current?.focus();
    // The first click of a double click may have scrolled another row under the pointer.
    if (!position || detail > 1) return;
    onSelect(rows[Number(position) - 1]);
    onChoose?.();
  };
  return (
    <div
      id={id}
      ref={listRef}
      class="rows"
      role="listbox"
      aria-label={label}
      tabIndex={0}
      aria-activedescendant={renderedRows.includes(rows[currentIndex]) ? `${id}-row-${currentIndex}` : undefined}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div style={{ height: `${rows.length * rowHeight}px`, paddingTop: `${firstIndex * rowHeight}px` }}>
        {renderedRows.map((row, offset) => {
          const index = firstIndex + offset;
          return (
            <Memo key={row.id} dependencies={[row, index, totalCount, index === currentIndex]}>
              <div
                id={`${id}-row-${index}`}
                class={`row ${row.state ?? "pending"}`}
                role="option"
                tabIndex={-1}
                aria-selected={index === currentIndex}
                aria-posinset={index + 1}
                aria-setsize={totalCount}
              >
                {renderRow(row)}
              </div>
            </Memo>
          );
        })}
      </div>
    </div>
  );
}

/** The search field of a `VirtualList`. Enter, Escape and Down move the focus to the list. */
export function QueueSearch({ query, onChange }: { query: string; onChange: (query: string) => void }): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") onChange("");
    document.getElementById("queue")?.focus();
  };
  return (
    <div class="search">
      <input
        id="queue-search"
        type="text"
        aria-label="Search the queue"
        placeholder="Search"
        autocomplete="off"
        spellcheck={false}
        value={query}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <KeyHint>/</KeyHint>
    </div>
  );
}

export function focusQueueSearch(): void {
  document.getElementById("queue-search")?.focus();
}
