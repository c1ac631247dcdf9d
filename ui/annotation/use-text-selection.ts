import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { createSpanRange, getRangeSpan } from "./dom-offsets.ts";
import type { NoteEditor } from "./editor.ts";

/** Keeps the editor's selection and the browser's in agreement, and selects the entity that is clicked. */
export function useTextSelection(containerRef: RefObject<HTMLElement | null>, editor: NoteEditor): void {
  const isDraggingRef = useRef(false);
  const showSelection = (): void => {
    const [container, selection, { selectedSpan }] = [containerRef.current, getSelection(), editor];
    if (container === null || selection === null) return;
    if (selectedSpan === undefined) {
      if (selection.containsNode(container, true)) selection.removeAllRanges();
      return;
    }
    const { startContainer, startOffset, endContainer, endOffset } = createSpanRange(container, selectedSpan);
    selection.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
  };
  useLayoutEffect(() => {
    if (isDraggingRef.current) return;
    const [container, { focusSpan }] = [containerRef.current, editor];
    if (container && focusSpan) {
      // A list with the focus would consume the Up and Down keys.
      container.closest<HTMLElement>(".paper")?.focus();
      createSpanRange(container, focusSpan).startContainer.parentElement?.scrollIntoView({ block: "nearest" });
    }
    showSelection();
  }, [`${editor.selectedSpan}`]);

  useLayoutEffect(() => {
    const container = containerRef.current as HTMLElement;
    const controller = new AbortController();
    /** Returns whether the browser's selection contains words of the note. */
    const readSelection = (): boolean => {
      const selection = getSelection();
      if (selection === null || selection.isCollapsed) return false;
      const rangeSpan = getRangeSpan(container, selection.getRangeAt(0));
      const span = rangeSpan && editor.store.text.snapToWords(rangeSpan);
      if (span !== undefined && `${span}` !== `${editor.selectedSpan}`) editor.selectText(span);
      return span !== undefined;
    };
    const onMouseDown = ({ target, button, shiftKey, detail }: MouseEvent): void => {
      const paper = (target as Element).closest(".paper");
      // A press on the scroll bar has the paper itself as its target.
      isDraggingRef.current = button === 0 && paper !== null && paper !== target;
      // Otherwise, a press on the selected words would start to drag them.
      if (isDraggingRef.current && !shiftKey && detail === 1) getSelection()?.removeAllRanges();
    };
    // The button may be released anywhere, as in the margin.
    const onMouseUp = ({ target }: MouseEvent): void => {
      if (!isDraggingRef.current) return;
      isDraggingRef.current = false;
      if (readSelection()) showSelection();
      else {
        const id = (target as Element).closest<HTMLElement>(".annotated [data-id]")?.dataset.id;
        editor.selectEntity(id === undefined ? undefined : Number(id));
      }
    };
    document.addEventListener("mousedown", onMouseDown, controller);
    document.addEventListener("mouseup", onMouseUp, controller);
    document.addEventListener("selectionchange", readSelection, controller);
    // The `selectionchange` event is asynchronous, so a key could otherwise apply to an outdated selection.
    addEventListener("keydown", () => isDraggingRef.current && readSelection(), {
      signal: controller.signal,
      capture: true,
    });
    return () => controller.abort();
  }, [editor]);
}
