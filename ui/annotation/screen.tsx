import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Button, ConfirmDialog, HelpDialog } from "../shell/components.tsx";
import { useDrop } from "../shell/drop.ts";
import { useShortcuts } from "../shell/keys.ts";
import { Memo, useModel } from "../shell/model.ts";
import { session } from "../shell/session.ts";
import { Composer } from "./composer.tsx";
import { dialogs } from "./dialogs.ts";
import type { NoteEditor } from "./editor.ts";
import { ConceptDialog, FindDialog, GroupDialog } from "./entity-dialogs.tsx";
import { ExportDialog } from "./export.tsx";
import { FactDialog } from "./fact-dialog.tsx";
import { importer } from "./importer.ts";
import { NoteView } from "./note-view.tsx";
import { countNotes, ProjectsDialog } from "./projects.tsx";
import { QueuePanel } from "./queue-panel.tsx";
import { shortcutSections } from "./shortcuts.ts";
import { TrainingDialog } from "./training.tsx";
import { workspace } from "./workspace.ts";

const shortcuts = Object.values(shortcutSections).flat();

/** The annotation workspace, which the navigation calls Tag. */
export function AnnotationScreen(): VNode {
  useModel(workspace);
  useModel(dialogs);
  useModel(session);
  const isConnected = session.connection === "connected";
  /** A narrow window displays either the queue or the note. */
  const [showsQueue, setShowsQueue] = useState(false);
  const isDragging = useDrop((files) => importer.importFiles(files));
  useShortcuts(shortcuts);
  const { summary, project, editor } = workspace;
  const noteId = editor?.store.view.header.id;
  useLayoutEffect(() => {
    if (isConnected) workspace.load();
  }, [isConnected]);
  useLayoutEffect(() => {
    // The URL names the open note, so that a reload returns to it.
    const hash = noteId === undefined ? "#tag" : `#tag/${noteId}`;
    const isOutdated = location.hash !== hash && location.hash !== "#review";
    if (isOutdated && summary !== undefined && !workspace.isBusy) history.replaceState(null, "", hash);
  });
  return (
    <main class={`screen annotation ${showsQueue ? "shows-side" : ""} ${isDragging ? "dragging" : ""}`}>
      {project && countNotes(project) > 0 && (
        <Memo dependencies={[project, noteId]}>
          <QueuePanel project={project} noteId={noteId} onChoose={() => setShowsQueue(false)} />
        </Memo>
      )}
      <div class="stage">
        <Stage onShowQueue={() => setShowsQueue(true)} />
      </div>
      <OpenDialog />
    </main>
  );
}

function Stage({ onShowQueue }: { onShowQueue: () => void }): VNode {
  const { summary, project, editor, isComposing, isBusy, canReopenNote } = workspace;
  if (summary === undefined) return <h1 class="unseen">Tag</h1>;
  const isEmpty = editor === undefined && (project === undefined || countNotes(project) === 0);
  if (isComposing || isEmpty) return <Composer />;
  if (editor !== undefined)
    return <NoteView key={editor.store.view.header.id} editor={editor} onShowQueue={onShowQueue} />;
  if (isBusy) return <h1 class="unseen">Tag</h1>;
  const isFinished = project?.todoCount === 0;
  return (
    <div class="welcome">
      <h1>{isFinished ? "Every note is reviewed" : "No note is open"}</h1>
      <p>
        {isFinished
          ? "Train a model on them, or add more notes."
          : "Choose a note in the queue, or change its filters."}
      </p>
      <div class="controls">
        <span class="narrow-only">
          <Button icon="list" label="Show the queue" onClick={onShowQueue} />
        </span>
        <Button shortcut="T" variant="primary" onClick={() => dialogs.open("train")}>
          Train a model
        </Button>
        {canReopenNote && (
          <Button icon="undo" shortcut="U" onClick={() => workspace.reopenNote()}>
            Undo
          </Button>
        )}
      </div>
    </div>
  );
}

function OpenDialog(): VNode | undefined {
  const dialog = renderDialog();
  // A dialog whose subject no longer exists must not reappear for the next one.
  useLayoutEffect(() => {
    if (dialog === undefined && dialogs.current !== undefined) dialogs.close();
  });
  return dialog;
}

function renderDialog(): VNode | undefined {
  const { project, editor } = workspace;
  switch (dialogs.current) {
    case "help":
      return <HelpDialog sections={shortcutSections} onClose={dialogs.close} />;
    case "projects":
      return <ProjectsDialog />;
    case "train":
      return project && <TrainingDialog project={project} />;
    case "export":
      return project && <ExportDialog project={project} />;
    default:
      return editor && renderNoteDialog(editor);
  }
}

function renderNoteDialog(editor: NoteEditor): VNode | undefined {
  const { current, close } = dialogs;
  const { selectedEntity: entity, store } = editor;
  const { id, name } = store.view.header;
  if (typeof current === "object") return entity && <FactDialog editor={editor} entity={entity} {...current} />;
  switch (current) {
    case "concept":
      return entity && <ConceptDialog editor={editor} entity={entity} />;
    case "group":
      return <GroupDialog editor={editor} />;
    case "find":
      return <FindDialog editor={editor} />;
    case "undo":
      return (
        <ConfirmDialog
          title="Undo a change made elsewhere?"
          confirmLabel="Undo it"
          onConfirm={() => editor.stepHistory("undo")}
          onClose={close}
        >
          <p>Another tab or program has changed this note since your last correction in this tab.</p>
        </ConfirmDialog>
      );
    case "deleteNote":
      return (
        <ConfirmDialog
          title={`Delete “${name}”?`}
          confirmLabel="Delete the note"
          onConfirm={() => workspace.deleteNote(id)}
          onClose={close}
        >
          <p>This erases its text and its corrections from the disk. It cannot be undone.</p>
          {workspace.project?.models.length !== 0 && (
            <p class="soft">A model that was trained on it keeps some of its words, until you delete that model.</p>
          )}
        </ConfirmDialog>
      );
    default:
      return undefined;
  }
}
