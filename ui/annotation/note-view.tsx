import type { VNode } from "preact";
import { Button, formatCount, Icon, Segments } from "../shell/components.tsx";
import { QueueNavigation } from "../shell/queue-controls.tsx";
import { AnnotatedText } from "./annotated-text.tsx";
import { dialogs } from "./dialogs.ts";
import type { NoteEditor } from "./editor.ts";
import { languageNames } from "./labels.ts";
import { EntityPanel } from "./panel.tsx";
import { ConflictPrompt, SaveBadge } from "./save-status.tsx";
import { undoLastAction } from "./shortcuts.ts";
import { workspace } from "./workspace.ts";

export function NoteView({ editor, onShowQueue }: { editor: NoteEditor; onShowQueue: () => void }): VNode {
  const { store } = editor;
  const [conflict] = store.conflicts;
  return (
    <>
      {conflict && <ConflictPrompt key={conflict.base.id} store={store} conflict={conflict} />}
      <div class="sheet" aria-busy={workspace.isBusy}>
        <div class="note">
          <NoteHeading editor={editor} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
          <article class="paper" tabIndex={0} aria-label="Note">
            <AnnotatedText editor={editor} />
          </article>
        </div>
        <EntityPanel editor={editor} />
      </div>
      <ActionBar editor={editor} onShowQueue={onShowQueue} />
    </>
  );
}

function NoteHeading({ editor: { store } }: { editor: NoteEditor }): VNode {
  const { header, entities } = store.view;
  const isReviewed = header.state === "reviewed";
  return (
    <div class="note-head">
      <h1 title={header.name}>{header.name}</h1>
      <span class={`badge ${isReviewed ? "good" : ""}`}>
        <Icon name={isReviewed ? "check" : "circle"} />
        {isReviewed ? "Reviewed" : "To do"}
      </span>
      <span class="figure">
        {[header.date, formatCount(entities.length, "entity", "entities")].filter(Boolean).join(" · ")}
      </span>
      <span class="spacer" />
      <Segments
        label="Language of the note"
        value={header.lang ?? "en"}
        options={languageNames}
        onChange={(lang) => store.submitEdit({ type: "setLanguage", lang })}
      />
      <Button icon="trash" label="Delete this note" variant="quiet" onClick={() => dialogs.open("deleteNote")} />
    </div>
  );
}

function ActionBar({ editor, onShowQueue }: { editor: NoteEditor; onShowQueue: () => void }): VNode {
  const { store } = editor;
  const { state, canUndo, canRedo } = store.view.header;
  return (
    <div class="actions">
      <span class="narrow-only">
        <Button icon="list" label="Show the queue" onClick={onShowQueue} />
      </span>
      <Button icon="check" shortcut="A" variant="primary" onClick={() => workspace.finishNote()}>
        {state === "todo" ? "Mark as reviewed" : "Next to do"}
      </Button>
      {state === "reviewed" && (
        <Button onClick={() => store.submitEdit({ type: "setState", state: "todo" })}>Reopen</Button>
      )}
      <SaveBadge store={store} />
      <span class="spacer" />
      <Button
        icon="undo"
        label="Undo"
        shortcut="U"
        variant="quiet"
        disabled={!canUndo && store.unsavedCount === 0 && !workspace.canReopenNote}
        onClick={undoLastAction}
      />
      <QueueNavigation
        noun="note"
        shortcuts={["Shift+K", "Shift+J"]}
        onStep={(step) => workspace.openAdjacentNote(step)}
        onHelp={() => dialogs.open("help")}
      >
        <Button
          icon="redo"
          label="Redo"
          shortcut="Y"
          variant="quiet"
          disabled={!canRedo}
          onClick={() => editor.stepHistory("redo")}
        />
      </QueueNavigation>
    </div>
  );
}
