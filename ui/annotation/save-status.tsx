import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { NoteEntity } from "../../src/annotation/note.ts";
import { Button, Callout, Dialog, formatCount, Icon, type IconName } from "../shell/components.tsx";
import { GroupCode } from "./groups.tsx";
import { listFacts, listFlagLabels } from "./labels.ts";
import type { Conflict, NoteStore, SaveState } from "./note-store.ts";

const badges: Record<SaveState, readonly [text: string, icon: IconName, tone: string]> = {
  saved: ["Saved", "check", ""],
  saving: ["Saving", "circle", ""],
  failed: ["Not saved", "warning", "bad"],
  conflict: ["Not saved", "warning", "caution"],
};

export function SaveBadge({ store: { saveState } }: { store: NoteStore }): VNode {
  const [text, icon, tone] = badges[saveState];
  return (
    <span class={`badge save-state ${tone}`} data-state={saveState}>
      <Icon name={icon} />
      {text}
    </span>
  );
}

export function UnsavedAlert({ store }: { store: NoteStore }): VNode {
  return (
    <Callout tone="bad">
      <span role="alert">
        <b>{formatCount(store.unsavedCount, "correction is", "corrections are")} not saved.</b> {store.errorMessage}{" "}
        Keep this tab open: it retries by itself.
      </span>{" "}
      <button type="button" class="link" onClick={() => store.saveEdits()}>
        Retry now
      </button>
    </Callout>
  );
}

/** Asks which version of an entity to keep. If the dialog is closed, a banner reopens it. */
export function ConflictPrompt({ store, conflict }: { store: NoteStore; conflict: Conflict }): VNode {
  const [isOpen, setOpen] = useState(true);
  const versions = store.getVersions(conflict);
  if (!isOpen) {
    return (
      <Callout tone="caution">
        Another tab changed “{conflict.base.text}”, so your corrections are not saved.{" "}
        <button type="button" class="link" onClick={() => setOpen(true)}>
          Resolve the conflict
        </button>
      </Callout>
    );
  }
  return (
    <Dialog title="Changed in another tab" onClose={() => setOpen(false)}>
      <div class="dialog-part">
        <p class="soft">
          Both tabs changed “{conflict.base.text}”. Choose which version to keep. The other corrections of both are
          kept.
        </p>
        <div class="versions">
          {(
            [
              ["local", "This tab", "Keep this tab's"],
              ["remote", "The other tab", "Keep the other tab's"],
            ] as const
          ).map(([version, title, action]) => (
            <section key={version} class="card" aria-label={title}>
              <h3>{title}</h3>
              <EntitySummary entity={versions[version]} />
              <Button onClick={() => store.resolveConflict(conflict, version)}>{action}</Button>
            </section>
          ))}
        </div>
      </div>
    </Dialog>
  );
}

function EntitySummary({ entity }: { entity: NoteEntity | undefined }): VNode {
  if (entity === undefined) return <p>Removed</p>;
  const details = [
    ...listFlagLabels(entity),
    ...entity.concepts.map(({ id, label }) => `${label} (${id})`),
    ...listFacts(entity).map(({ label }) => label),
    ...(entity.domain ? [`domain: ${entity.domain}`] : []),
  ];
  return (
    <p>
      <GroupCode group={entity.group} /> {entity.text}
      {details.map((detail) => (
        <span key={detail} class="source">
          {detail}
        </span>
      ))}
    </p>
  );
}
