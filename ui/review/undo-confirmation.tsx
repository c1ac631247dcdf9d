import type { VNode } from "preact";
import type { UndoableChange } from "../../src/curation/review/queue.ts";
import { Button, Dialog } from "../shell/components.tsx";
import { formatTerms, review } from "./model.ts";
import { stateNames } from "./queue-list.ts";

/** Asks before undoing a change that this tab did not make. */
export function UndoConfirmation({ change: { type, firstTerm, termCount } }: { change: UndoableChange }): VNode {
  const decision = firstTerm.state === "pending" ? "Edited" : stateNames[firstTerm.state];
  const action = { decided: decision, updated: "Updated", removed: "Removed" }[type];
  const cancelUndo = (): void => review.resolveForeignUndo(false);
  return (
    <Dialog title="Undo a change made elsewhere?" onClose={cancelUndo}>
      <div class="dialog-part">
        <p class="soft">This tab has nothing to undo. The latest change came from another tab or program:</p>
        <p>
          <b>{action}:</b> {formatTerms(firstTerm, termCount)}
        </p>
        <div class="dialog-foot">
          <span class="spacer" />
          <Button onClick={cancelUndo}>Keep it</Button>
          <Button icon="undo" variant="primary" onClick={() => review.resolveForeignUndo(true)}>
            Undo it
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
