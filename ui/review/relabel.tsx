import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { QueueEntry } from "../../src/curation/review/decision.ts";
import { Dialog, Field, SaveFooter } from "../shell/components.tsx";
import { review } from "./model.ts";

/** `entry` is the revision that was displayed when the dialog opened. */
export function RelabelDialog({ entry, onClose }: { entry: QueueEntry; onClose: () => void }): VNode {
  const [label, setLabel] = useState(entry.proposal.label);
  const [error, setError] = useState<string>();
  const submitLabel = (event: Event): void => {
    event.preventDefault();
    review.relabelTerm(entry, label).then(onClose, ({ message }) => setError(message));
  };
  const handleInput = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    setLabel(currentTarget.value);
    setError(undefined);
  };
  return (
    <Dialog title={`Relabel ${entry.proposal.label}`} onClose={onClose}>
      <form class="dialog-part" onSubmit={submitLabel}>
        <Field label="Label">
          {(id) => (
            <input id={id} type="text" required autocomplete="off" value={label} onInput={handleInput} data-focus />
          )}
        </Field>
        <p class="soft">The term keeps your edits and is pending again. Terms that name it get the new label.</p>
        <SaveFooter errorMessage={error} />
      </form>
    </Dialog>
  );
}
