import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { getRetainedConjuncts } from "../../src/curation/review/decision.ts";
import { Button, HelpDialog } from "../shell/components.tsx";
import { useDrop } from "../shell/drop.ts";
import { digitKeys, type Shortcut, useShortcuts } from "../shell/keys.ts";
import { Memo, useModel } from "../shell/model.ts";
import { QueueNavigation } from "../shell/queue-controls.tsx";
import { session } from "../shell/session.ts";
import { focusQueueSearch } from "../shell/virtual-list.tsx";
import { AddTermsDialog } from "./add-terms.tsx";
import { BulkAcceptDialog } from "./bulk.tsx";
import { ConjunctEditor } from "./conjunct-editor.tsx";
import { setKind, toggleConjunct } from "./edits.ts";
import { ExportDialog } from "./export.tsx";
import { loadTable } from "./import-jobs.ts";
import { review } from "./model.ts";
import { overlays } from "./overlays.ts";
import { QueuePanel } from "./queue.tsx";
import { defaultView } from "./queue-list.ts";
import { TermView } from "./term.tsx";
import { UndoConfirmation } from "./undo-confirmation.tsx";

export function ReviewScreen(): VNode {
  useModel(review);
  useModel(overlays);
  /** A narrow window displays either the queue or the term. */
  const [showsQueue, setShowsQueue] = useState(false);
  const isDragging = useDrop((files) => files.map((file) => loadTable(file)));
  useShortcuts(shortcuts.map((shortcut) => overlays.guardShortcut(shortcut)));
  const { overlay, isPicking, openOverlay, closeOverlay } = overlays;
  const { entry, queueList, revision } = review;
  const isEmpty = revision !== undefined && queueList.rowsById.size === 0;
  return (
    <main class={`screen review ${showsQueue ? "shows-side" : ""} ${isDragging ? "dragging" : ""}`}>
      <Memo dependencies={[queueList.visibleRows, entry?.proposal.id]}>
        <QueuePanel openDialog={openOverlay} onChoose={() => setShowsQueue(false)} />
      </Memo>
      <div class="stage">
        {entry && (
          <TermView entry={entry} isPicking={isPicking} onEdit={openOverlay} onExport={() => openOverlay("export")} />
        )}
        {!entry &&
          (isEmpty ? (
            <EmptyQueueMessage onAdd={() => openOverlay("add")} />
          ) : (
            <NoTermMessage isFilteredOut={queueList.rowsById.size > 0 && queueList.visibleRows.length === 0} />
          ))}
        {entry && (
          <Memo
            dependencies={[entry.decision, review.checkResult?.problems.length, review.undoableRevisions.length > 0]}
          >
            <ActionBar onQueue={() => setShowsQueue(true)} onHelp={() => openOverlay("help")} />
          </Memo>
        )}
      </div>
      {overlay === "add" && <AddTermsDialog onClose={closeOverlay} />}
      {overlay === "bulk" && <BulkAcceptDialog onClose={closeOverlay} />}
      {overlay === "export" && <ExportDialog onClose={closeOverlay} />}
      {overlay === "help" && <HelpDialog sections={{ "": shortcuts }} onClose={closeOverlay} />}
      {typeof overlay === "object" && entry && (
        <ConjunctEditor entry={entry} editorTarget={overlay} onClose={closeOverlay} />
      )}
      {review.foreignUndo && <UndoConfirmation change={review.foreignUndo} />}
    </main>
  );
}

const shortcuts: readonly Shortcut[] = [
  { keys: ["a"], description: "Accept, and go on", run: () => review.decideTerm("accepted") },
  { keys: ["r"], description: "Reject, and go on", run: () => review.decideTerm("rejected") },
  { keys: ["s"], description: "Skip, and go on", run: () => review.decideTerm("skipped") },
  { keys: ["u", "mod+z"], description: "Undo", run: () => review.undoLastChange() },
  { keys: ["j"], description: "Next term", repeats: true, run: () => review.moveSelection(1) },
  { keys: ["k"], description: "Previous term", repeats: true, run: () => review.moveSelection(-1) },
  { keys: ["/"], description: "Search the queue", run: focusQueueSearch },
  { keys: ["?"], description: "These keys", run: () => overlays.openOverlay("help") },
  {
    keys: digitKeys,
    keyLabels: ["1–9"],
    description: "Reject or keep a conjunct; take a runner-up",
    run: (key) => review.applyEdit(toggleConjunct(digitKeys.indexOf(key))),
  },
  { keys: ["e"], keyLabels: ["E", "1–9"], description: "Edit a conjunct", run: () => overlays.startPicking() },
  { keys: ["p"], description: "Add a parent", run: () => overlays.openOverlay({ adds: "parent" }) },
  { keys: ["l"], description: "Add a relation", run: () => overlays.openOverlay({ adds: "restriction" }) },
  { keys: ["q"], description: "EquivalentTo or SubClassOf", run: () => review.applyEdit(setKind()) },
  { keys: ["n"], description: "Add terms", run: () => overlays.openOverlay("add") },
  { keys: ["b"], description: "Accept in bulk", run: () => overlays.openOverlay("bulk") },
  { keys: ["x"], description: "Export or apply", run: () => overlays.openOverlay("export") },
  {
    keys: ["escape"],
    keyLabels: ["Esc"],
    description: "Close a dialog or a message",
    run: () => session.dismissNotice(),
  },
];

function ActionBar({ onQueue, onHelp }: { onQueue: () => void; onHelp: () => void }): VNode {
  const isApplied = review.entry?.decision.state === "applied";
  const isEmpty = review.entry === undefined || getRetainedConjuncts(review.entry.decision).length === 0;
  const hasProblems = (review.checkResult?.problems.length ?? 0) > 0;
  return (
    <div class="actions">
      <span class="narrow-only">
        <Button icon="list" label="Show the queue" onClick={onQueue} />
      </span>
      <Button
        icon="check"
        shortcut="A"
        variant="primary"
        disabled={isApplied || isEmpty || hasProblems}
        onClick={() => review.decideTerm("accepted")}
      >
        Accept
      </Button>
      <Button icon="cross" shortcut="R" disabled={isApplied} onClick={() => review.decideTerm("rejected")}>
        Reject
      </Button>
      <Button shortcut="S" disabled={isApplied} onClick={() => review.decideTerm("skipped")}>
        Skip
      </Button>
      <span class="spacer" />
      <Button
        icon="undo"
        label="Undo"
        shortcut="U"
        variant="quiet"
        disabled={review.undoableRevisions.length === 0}
        onClick={() => review.undoLastChange()}
      />
      <QueueNavigation
        noun="term"
        shortcuts={["K", "J"]}
        onStep={(step) => review.moveSelection(step)}
        onHelp={onHelp}
      />
    </div>
  );
}

function NoTermMessage({ isFilteredOut }: { isFilteredOut: boolean }): VNode {
  if (!isFilteredOut) return <h1 class="unseen">Review</h1>;
  return (
    <div class="welcome">
      <h1>No term to show</h1>
      <p>The search or a filter hides every term of the queue.</p>
      <Button onClick={() => review.updateView(defaultView)}>Clear the filters</Button>
    </div>
  );
}

function EmptyQueueMessage({ onAdd }: { onAdd: () => void }): VNode {
  return (
    <div class="welcome">
      <h1>Nothing to review yet</h1>
      <p>Drop a table of new terms here, type one term, or audit the terms that the ontology already has.</p>
      <Button icon="plus" shortcut="N" variant="primary" onClick={onAdd}>
        Add terms
      </Button>
    </div>
  );
}
