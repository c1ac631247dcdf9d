import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { NoteEntity } from "../../src/annotation/note.ts";
import { Dialog, Field, SaveFooter } from "../shell/components.tsx";
import { dialogs } from "./dialogs.ts";
import type { NoteEditor } from "./editor.ts";
import { type FactForm, formatField, getFactForm, getFieldSchema, parseFact } from "./fact-forms.ts";
import type { Fact } from "./labels.ts";

interface FactDialogProps extends Pick<Fact, "kind" | "index"> {
  readonly editor: NoteEditor;
  readonly entity: NoteEntity;
}

/** Edits a status, a value, a dose or a date. Any selected words become the text that states it. */
export function FactDialog({ editor, entity, kind, index }: FactDialogProps): VNode {
  const form = getFactForm(kind, index);
  const [initialValue] = useState(form.getValue(entity));
  const [errorMessage, setErrorMessage] = useState<string>();
  const { selectedSpan } = editor;
  const previousValue = selectedSpan ? { ...initialValue, span: selectedSpan } : initialValue;
  const sourceSpan = kind === "status" ? undefined : (previousValue?.span as typeof selectedSpan);
  const saveFact = (event: Event): void => {
    event.preventDefault();
    const data = new FormData(event.currentTarget as HTMLFormElement);
    const getText = (path: string): string => `${data.get(path) ?? ""}`;
    try {
      editor.updateEntity(
        form.createUpdate(entity, parseFact(form, { getText, previousValue, defaultSpan: entity.spans[0] })),
      );
      dialogs.close();
    } catch (error) {
      setErrorMessage((error as Error).message);
    }
  };
  const renderFields = (labels: FactForm["mainFields"]): VNode => (
    <div class="field-grid">
      {Object.entries(labels).map(([path, [label, example]]) => (
        <FactField
          key={path}
          form={form}
          path={path}
          label={label}
          example={example}
          text={formatField(form, initialValue, path)}
        />
      ))}
    </div>
  );
  return (
    <Dialog title={`${form.name} of “${entity.text}”`} onClose={dialogs.close}>
      <form class="dialog-part" onSubmit={saveFact} onInput={() => setErrorMessage(undefined)}>
        {sourceSpan && <p class="reminder">The note says “{editor.store.text.slice(sourceSpan)}”.</p>}
        {renderFields(form.mainFields)}
        {form.otherFields && (
          <details open={Object.keys(form.otherFields).some((path) => formatField(form, initialValue, path) !== "")}>
            <summary>More fields</summary>
            {renderFields(form.otherFields)}
          </details>
        )}
        <SaveFooter errorMessage={errorMessage} />
      </form>
    </Dialog>
  );
}

interface FactFieldProps {
  readonly form: FactForm;
  readonly path: string;
  readonly label: string;
  readonly example: string | undefined;
  /** The initial value. */
  readonly text: string;
}

function FactField({ form, path, label, example, text }: FactFieldProps): VNode {
  const schema = getFieldSchema(form, path);
  const [choice, setChoice] = useState(text);
  const submitOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    (event.currentTarget as HTMLSelectElement).form?.requestSubmit();
  };
  if (schema.type === "boolean") {
    return (
      <label class="check">
        <input type="checkbox" name={path} defaultChecked={text !== ""} />
        {label}
      </label>
    );
  }
  return (
    <Field label={label}>
      {(id) =>
        schema.type === "string" && schema.values ? (
          <select
            id={id}
            name={path}
            value={choice}
            onChange={(event) => setChoice(event.currentTarget.value)}
            data-focus
            onKeyDown={submitOnEnter}
          >
            {["", ...schema.values].map((option) => (
              <option key={option} value={option}>
                {option || "none"}
              </option>
            ))}
          </select>
        ) : (
          <input
            id={id}
            name={path}
            type="text"
            autocomplete="off"
            spellcheck={false}
            data-focus
            placeholder={`e.g. ${example}`}
            defaultValue={text}
            onFocus={(event) => event.currentTarget.select()}
          />
        )
      }
    </Field>
  );
}
