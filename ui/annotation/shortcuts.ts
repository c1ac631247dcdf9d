import type { FlagName, NoteRelation } from "../../src/annotation/note.ts";
import { capitalize } from "../../src/tagger/formats/writer.ts";
import { digitKeys, type Shortcut } from "../shell/keys.ts";
import { session } from "../shell/session.ts";
import { focusQueueSearch } from "../shell/virtual-list.tsx";
import { dialogs } from "./dialogs.ts";
import type { EditorMode, NoteEditor } from "./editor.ts";
import { getFactForm } from "./fact-forms.ts";
import { umlsGroups } from "./groups.tsx";
import { type FactKind, relationNames } from "./labels.ts";
import type { Edge } from "./note-text.ts";
import { workspace } from "./workspace.ts";

export const flagKeys: Record<FlagName, string> = {
  negated: "N",
  hypothetical: "H",
  suspected: "Q",
  family: "F",
  historical: "P",
};
export const factKeys: Record<FactKind, string> = { status: "S", measurement: "V", dosage: "D", date: "W" };

const allModes: readonly EditorMode[] = ["none", "entity", "text", "relation"];

/** Returns a shortcut handler that calls `command` only if a note is displayed, and its editor is in one of `modes`. */
function bindCommand(
  modes: readonly EditorMode[],
  command: (editor: NoteEditor, key: string) => void,
): Shortcut["run"] {
  return (key) => {
    const { editor, isBusy, isComposing } = workspace;
    if (editor !== undefined && !isBusy && !isComposing && modes.includes(editor.mode)) command(editor, key);
  };
}

export function undoLastAction(): void {
  const { editor, isBusy, isComposing, canReopenNote } = workspace;
  if (isBusy || isComposing) return;
  if (canReopenNote) workspace.reopenNote();
  else if (editor?.store.ownUndoCount === 0 && editor.store.view.header.canUndo) dialogs.open("undo");
  else editor?.stepHistory("undo");
}

function applyDigit(editor: NoteEditor, key: string): void {
  const index = digitKeys.indexOf(key);
  const relationType = Object.keys(relationNames).at(index) as NoteRelation["type"] | undefined;
  if (editor.mode !== "relation") editor.assignGroup(umlsGroups[index]);
  else if (relationType !== undefined) editor.addRelation(relationType);
}

function createEdgeShortcut(edge: Edge, unit: "word" | "character", keys: readonly string[]): Shortcut {
  return {
    keys,
    keyLabels: keys,
    description: `Move its ${edge === 0 ? "start" : "end"} by a ${unit}`,
    run: bindCommand(["entity"], (editor, key) => editor.moveEdge(edge, key === keys[0] ? -1 : 1, unit)),
  };
}

const moveTextSelection = bindCommand(allModes, (editor, key) =>
  editor.moveTextSelection(
    /right|down/.test(key) ? 1 : -1,
    /up|down/.test(key) ? "line" : "word",
    key.startsWith("shift"),
  ),
);
const arrowKeys = ["arrowleft", "arrowright", "arrowup", "arrowdown"];

const selectionShortcuts: readonly Shortcut[] = [
  {
    keys: ["j", "k"],
    keyLabels: ["J", "K"],
    description: "Next or previous entity",
    repeats: true,
    run: bindCommand(allModes, (editor, key) => editor.selectAdjacentEntity(key === "j" ? 1 : -1)),
  },
  {
    keys: arrowKeys,
    keyLabels: ["←", "→", "↑", "↓"],
    description: "Select a word",
    repeats: true,
    run: moveTextSelection,
  },
  {
    keys: arrowKeys.map((key) => `shift+${key}`),
    keyLabels: ["Shift", "←", "→"],
    description: "Select more words",
    repeats: true,
    run: moveTextSelection,
  },
  { keys: ["g"], description: "Select words by typing them", run: bindCommand(allModes, () => dialogs.open("find")) },
  {
    keys: digitKeys,
    keyLabels: ["1–9", "0"],
    description: "Give them a group",
    run: bindCommand(allModes, applyDigit),
  },
  {
    keys: ["o"],
    description: "Give them another group",
    run: bindCommand(["entity", "text"], () => dialogs.open("group")),
  },
  {
    keys: ["e"],
    description: "Make them the entity's span",
    run: bindCommand(["text"], (editor) => editor.applySelectedSpan("replace")),
  },
  {
    keys: ["m"],
    description: "Add them as a fragment",
    run: bindCommand(["text"], (editor) => editor.applySelectedSpan("add")),
  },
  createEdgeShortcut(0, "word", ["[", "]"]),
  createEdgeShortcut(1, "word", [",", "."]),
  createEdgeShortcut(0, "character", ["{", "}"]),
  createEdgeShortcut(1, "character", ["<", ">"]),
  {
    keys: ["escape"],
    keyLabels: ["Esc"],
    description: "Deselect",
    run: (key) => {
      session.dismissNotice();
      bindCommand(allModes, (editor) => editor.cancelSelection())(key);
    },
  },
];

const entityShortcuts: readonly Shortcut[] = [
  ...(Object.entries(flagKeys) as [FlagName, string][]).map(([flag, key]) => ({
    keys: [key.toLowerCase()],
    description: `${capitalize(flag)}, or not`,
    run: bindCommand(["entity"], (editor) => editor.toggleFlag(flag)),
  })),
  { keys: ["c"], description: "Link a concept", run: bindCommand(["entity"], () => dialogs.open("concept")) },
  ...(Object.entries(factKeys) as [FactKind, string][]).map(([kind, key]) => ({
    keys: [key.toLowerCase()],
    description: `Edit its ${getFactForm(kind, 0).name.toLowerCase()}`,
    run: bindCommand(
      kind === "status" ? ["entity"] : ["entity", "text"],
      ({ selectedEntity }) => selectedEntity && dialogs.open({ kind, index: 0 }),
    ),
  })),
  { keys: ["l"], description: "Add a relation", run: bindCommand(["entity"], (editor) => editor.startRelation()) },
  {
    keys: ["r", "delete", "backspace"],
    description: "Remove it",
    run: bindCommand(["entity"], (editor) => editor.removeEntity()),
  },
];

const noteShortcuts: readonly Shortcut[] = [
  { keys: ["a"], description: "Mark as reviewed, and go on", run: bindCommand(allModes, () => workspace.finishNote()) },
  {
    keys: ["shift+j", "shift+k"],
    keyLabels: ["Shift", "J", "K"],
    description: "Next or previous note",
    run: (key) => workspace.openAdjacentNote(key === "shift+j" ? 1 : -1),
  },
  { keys: ["u", "mod+z"], description: "Undo", run: undoLastAction },
  {
    keys: ["y", "mod+y", "mod+shift+z"],
    description: "Redo",
    run: bindCommand(allModes, (editor) => editor.stepHistory("redo")),
  },
  { keys: ["/"], description: "Search the notes", run: focusQueueSearch },
  { keys: ["i"], description: "Add notes", run: () => workspace.setComposing(true) },
  { keys: ["t"], description: "Train a model", run: () => dialogs.open("train") },
  { keys: ["x"], description: "Download", run: () => dialogs.open("export") },
  { keys: ["?"], description: "These keys", run: () => dialogs.open("help") },
];

export const shortcutSections: Readonly<Record<string, readonly Shortcut[]>> = {
  Spans: selectionShortcuts,
  "The selected entity": entityShortcuts,
  Notes: noteShortcuts,
};
