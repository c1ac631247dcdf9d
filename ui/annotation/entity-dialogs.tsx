import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { NoteEntity } from "../../src/annotation/note.ts";
import type { ConceptSuggestion } from "../../src/annotation/project.ts";
import { fetchJson } from "../shell/api.ts";
import { Combobox, type ComboboxOption, type LabeledId } from "../shell/combobox.tsx";
import { Button, Dialog, Field, formatCount, TextField } from "../shell/components.tsx";
import { dialogs } from "./dialogs.ts";
import type { NoteEditor } from "./editor.ts";

const maxSuggestionCount = 8;

export function ConceptDialog({ editor, entity }: { editor: NoteEditor; entity: NoteEntity }): VNode {
  const [concept, setConcept] = useState<LabeledId>();
  const { lang } = editor.store.view.header;
  const fetchOptions = async (query: string): Promise<ComboboxOption[]> => {
    const search = query.trim() || entity.text;
    const { concepts } = await fetchJson<{ concepts: ConceptSuggestion[] }>("concepts", {
      search: search.slice(0, 200),
      limit: `${maxSuggestionCount}`,
      ...(lang && { lang }),
    });
    const options: ComboboxOption[] = concepts.map(({ id, label, name }) => ({ id, label, synonym: name }));
    const isUnknownId =
      /^\w[\w.-]*:\S+$/.test(search) && !options.some(({ id }) => id.toLowerCase() === search.toLowerCase());
    return isUnknownId ? [{ id: search, label: entity.text, synonym: "not in the vocabulary" }, ...options] : options;
  };
  const linkConcept = (chosen: LabeledId | undefined, retainedConcepts: readonly LabeledId[] = []): void => {
    if (chosen === undefined) return;
    editor.setConcepts([...retainedConcepts.filter(({ id }) => id !== chosen.id), chosen]);
    dialogs.close();
  };
  return (
    <Dialog title={`Concept of “${entity.text}”`} onClose={dialogs.close}>
      <div class="dialog-part editor">
        <Field label="Concept">
          {(id) => (
            <Combobox
              id={id}
              value={concept}
              initialQuery={entity.text}
              placeholder="A name, a code or an id"
              emptyMessage="No concept has that name. You can also type an id, such as ICD10:J18.9."
              hasFocus
              fetchOptions={fetchOptions}
              onChange={setConcept}
              onEnter={(chosen) => linkConcept(chosen)}
            />
          )}
        </Field>
        <div class="dialog-foot">
          <span class="spacer" />
          {entity.concepts.length > 0 && (
            <Button disabled={concept === undefined} onClick={() => linkConcept(concept, entity.concepts)}>
              Add as a further concept
            </Button>
          )}
          <Button
            variant="primary"
            shortcut="Enter"
            disabled={concept === undefined}
            onClick={() => linkConcept(concept)}
          >
            Link
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

/** Names a group that has no button yet. */
export function GroupDialog({ editor }: { editor: NoteEditor }): VNode {
  const [text, setText] = useState("");
  const assignGroup = (event: Event): void => {
    event.preventDefault();
    editor.assignGroup(text.trim().replace(/\s+/g, "_"));
    dialogs.close();
  };
  return (
    <Dialog title="Another group" onClose={dialogs.close}>
      <form class="dialog-part" onSubmit={assignGroup}>
        <TextField label="Group name" value={text} onChange={setText} />
        <div class="dialog-foot">
          <span class="spacer" />
          <Button variant="primary" shortcut="Enter" disabled={text.trim() === ""}>
            Use this group
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** Selects words by typing them, which is quicker than the arrow keys. */
export function FindDialog({ editor }: { editor: NoteEditor }): VNode {
  const [words, setWords] = useState(editor.lastSearch);
  const occurrences = editor.store.text.findOccurrences(words);
  const selectOccurrence = (event: Event): void => {
    event.preventDefault();
    dialogs.close();
    editor.selectOccurrence(words);
  };
  return (
    <Dialog title="Select words" onClose={dialogs.close}>
      <form class="dialog-part" onSubmit={selectOccurrence}>
        <TextField label="Words of the note" value={words} onChange={setWords} />
        <div class="dialog-foot">
          <span class="soft">{formatCount(occurrences.length, "occurrence")}</span>
          <span class="spacer" />
          <Button variant="primary" shortcut="Enter" disabled={occurrences.length === 0}>
            Select the next
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
