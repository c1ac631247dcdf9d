import type { VNode } from "preact";
import { useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import type { QueueEntry } from "../../src/curation/review/decision.ts";
import { Button, Dialog, Field } from "../shell/components.tsx";
import {
  type ConjunctDraft,
  createDraft,
  type EntityField,
  findInvalidField,
  findSlotField,
  listFields,
  toConjunct,
} from "./conjunct-draft.ts";
import { removeConjunct, upsertConjunct } from "./edits.ts";
import { EntityCombobox } from "./entity-combobox.tsx";
import { review } from "./model.ts";

export type EditorTarget =
  | { readonly index: number; readonly adds?: never }
  | { readonly adds: "parent" | "restriction"; readonly index?: never };

/** What the fields of one form share. */
interface DraftForm {
  /** Renders a combobox for `field`, with `id` as its element id. */
  readonly renderField: (field: EntityField, id: string, placeholder?: string) => VNode;
  /** Adds an empty restriction to the filler of `draft`, and focuses its relation. */
  readonly addRestriction: (draft: ConjunctDraft) => void;
  readonly removeRestriction: (draft: ConjunctDraft, restriction: ConjunctDraft) => void;
}

export function ConjunctEditor({
  entry: currentEntry,
  editorTarget,
  onClose,
}: {
  entry: QueueEntry;
  editorTarget: EditorTarget;
  onClose: () => void;
}): VNode {
  // `index` refers to the conjuncts of this revision, even if another tab changes the term while the dialog is open.
  const [entry] = useState(currentEntry);
  const { index, adds } = editorTarget;
  const { kind, conjuncts } = entry.decision;
  const original = index === undefined ? undefined : conjuncts[index];
  const [draft] = useState(() => createDraft(original));
  const [, rerender] = useReducer<number, void>((renderCount) => renderCount + 1, 0);
  const [group, setGroup] = useState(original && "role" in original ? original.group : undefined);
  const [isDefining, setIsDefining] = useState(original?.defining !== false);
  /** The field to focus after the next render. */
  const fieldToFocus = useRef<EntityField | undefined>(undefined);
  const [initialField] = useState(() => (adds === "restriction" ? draft.role : findSlotField(draft)));
  const formRef = useRef<HTMLFormElement>(null);
  const focusField = (field: EntityField): void =>
    formRef.current?.querySelectorAll<HTMLElement>("[role=combobox]")[listFields(draft).indexOf(field)].focus();
  useLayoutEffect(() => {
    if (fieldToFocus.current !== undefined) focusField(fieldToFocus.current);
    fieldToFocus.current = undefined;
  });
  const saveConjunct = (): void => {
    const invalidField = findInvalidField(draft);
    if (invalidField !== undefined) focusField(invalidField);
    else {
      const conjunct = { ...toConjunct(draft), defining: isDefining ? undefined : (false as const) };
      review.applyEdit(upsertConjunct("role" in conjunct ? { ...conjunct, group } : conjunct, index), entry);
      onClose();
    }
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    saveConjunct();
  };
  const form: DraftForm = {
    renderField: (field, id, placeholder = field.type === "role" ? "A relation" : "A name, a synonym or an id") => (
      <EntityCombobox
        id={id}
        type={field.type}
        value={field.entity}
        placeholder={placeholder}
        hasFocus={field === initialField}
        onChange={(entity, text) => {
          field.entity = entity;
          field.isUnresolved = entity === undefined && text.trim() !== "";
          rerender();
        }}
        onEnter={() => {
          const fields = listFields(draft);
          if (field.type === "role") focusField(fields[fields.indexOf(field) + 1]);
          else saveConjunct();
        }}
      />
    ),
    addRestriction(parent): void {
      const restriction = createDraft();
      parent.restrictions.push(restriction);
      fieldToFocus.current = restriction.role;
      rerender();
    },
    removeRestriction(parent, restriction): void {
      parent.restrictions.splice(parent.restrictions.indexOf(restriction), 1);
      fieldToFocus.current = parent.classes[0];
      rerender();
    },
  };
  const handleRemove = (conjunctIndex: number): void => {
    review.applyEdit(removeConjunct(conjunctIndex), entry);
    onClose();
  };
  return (
    <Dialog
      title={index === undefined ? `Add to ${entry.proposal.label}` : `Edit conjunct ${index + 1}`}
      wide={draft.restrictions.length > 0}
      onClose={onClose}
    >
      <form ref={formRef} class="dialog-part editor" onSubmit={onSubmit}>
        <p class="reminder">{entry.proposal.definition}</p>
        <Field label="Relation">{(id) => form.renderField(draft.role, id, "is a (leave empty for a parent)")}</Field>
        {draft.classes.map((field, classIndex) => (
          <Field key={field.key} label={classIndex === 0 ? "Class" : `Class ${classIndex + 1}`}>
            {(id) => form.renderField(field, id, getClassPlaceholder(draft))}
          </Field>
        ))}
        <NestedRestrictions draft={draft} numberPrefix="" form={form} />
        {draft.role.entity && (
          <div>
            <Button icon="plus" variant="quiet" onClick={() => form.addRestriction(draft)}>
              Nested relation
            </Button>
          </div>
        )}
        {draft.role.entity && conjuncts.some((conjunct) => "group" in conjunct && conjunct.group) && (
          <Field label="Role group">
            {(id) => (
              <input
                id={id}
                type="number"
                min={1}
                step={1}
                value={group}
                onInput={(event) => setGroup(event.currentTarget.valueAsNumber || undefined)}
              />
            )}
          </Field>
        )}
        {kind === "equivalent" && (
          <label class="check">
            <input
              type="checkbox"
              checked={isDefining}
              onChange={(event) => setIsDefining(event.currentTarget.checked)}
            />
            Part of the equivalence, and not only a superclass
          </label>
        )}
        <div class="dialog-foot">
          {index !== undefined && (
            <Button variant="quiet" onClick={() => handleRemove(index)}>
              Remove without rejecting
            </Button>
          )}
          <span class="spacer" />
          <Button variant="primary" shortcut="Enter" disabled={findInvalidField(draft) !== undefined}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** A row of fields for each restriction in the filler of `draft`, at any depth. The rows are numbered 1, 1.1, 2 and so on. */
function NestedRestrictions({
  draft,
  numberPrefix,
  form,
}: {
  draft: ConjunctDraft;
  numberPrefix: string;
  form: DraftForm;
}): VNode | null {
  if (draft.restrictions.length === 0) return null;
  return (
    <ul class="nested-restrictions">
      {draft.restrictions.map((restriction, index) => {
        const number = `${numberPrefix}${index + 1}`;
        return (
          <li key={restriction.role.key}>
            <div class="nested-row">
              <i>and</i>
              <Field label={`Nested relation ${number}`}>{(id) => form.renderField(restriction.role, id)}</Field>
              <i>some</i>
              <div class="nested-classes">
                {restriction.classes.map((field, classIndex) => (
                  <Field
                    key={field.key}
                    label={`Class${classIndex === 0 ? "" : ` ${classIndex + 1}`} of nested relation ${number}`}
                  >
                    {(id) => form.renderField(field, id, getClassPlaceholder(restriction))}
                  </Field>
                ))}
              </div>
              <Button
                icon="plus"
                label={`Add a relation inside nested relation ${number}`}
                variant="quiet"
                onClick={() => form.addRestriction(restriction)}
              />
              <Button
                icon="cross"
                label={`Remove nested relation ${number}`}
                variant="quiet"
                onClick={() => form.removeRestriction(draft, restriction)}
              />
            </div>
            <NestedRestrictions draft={restriction} numberPrefix={`${number}.`} form={form} />
          </li>
        );
      })}
    </ul>
  );
}

function getClassPlaceholder({ restrictions }: ConjunctDraft): string | undefined {
  return restrictions.length > 0 ? "Any class (optional)" : undefined;
}
