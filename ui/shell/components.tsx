import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { JobSummary } from "../../src/core/jobs.ts";
import type { Shortcut } from "./keys.ts";
import { session } from "./session.ts";

const icons = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  skip: "M3.5 8h9",
  circle: "M8 3.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9z",
  applied: "M1.5 8.5l3 3 6-7M8 11l.5.5 6-7",
  warning: "M8 2.2l6.2 11H1.8zM8 6.5v3M8 11.4v.1",
  info: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM8 7.5v3.5M8 5v.1",
  edit: "M3 13l.6-3L11 2.6 13.4 5 6 12.4z",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  upload: "M8 11V3M4.5 6L8 2.5 11.5 6M3 13.5h10",
  reload: "M13 8a5 5 0 11-1.7-3.8M12 1.8v3h-3",
  list: "M3 4h10M3 8h10M3 12h10",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  left: "M10 4L6 8l4 4",
  right: "M6 4l4 4-4 4",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  directory: "M2 12.5v-9h4l1.5 2H14v7z",
};

export type IconName = keyof typeof icons;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={icons[name]} />
    </svg>
  );
}

interface ButtonProps {
  readonly onClick?: () => void;
  readonly icon?: IconName;
  /** The equivalent keyboard shortcut. */
  readonly shortcut?: string;
  /** The accessible name of a button without text. */
  readonly label?: string;
  readonly variant?: "primary" | "quiet" | "danger";
  readonly disabled?: boolean;
  /** Whether each click of a double click counts. */
  readonly repeats?: boolean;
  readonly children?: ComponentChildren;
}

/** With no `onClick`, it submits its form. */
export function Button({ onClick, icon, shortcut, label, variant, disabled, repeats, children }: ButtonProps): VNode {
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${variant ?? ""} ${children ? "" : "square"}`}
      onClick={() => onClick?.()}
      disabled={disabled}
      data-repeats={repeats}
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={label && (shortcut ? `${label} (${shortcut})` : label)}
    >
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
      {children && shortcut && <KeyHint>{shortcut.replace("Control+", "Ctrl ")}</KeyHint>}
    </button>
  );
}

/** A visual hint only. Screen readers use `aria-keyshortcuts` and the help dialog. */
export function KeyHint({ children }: { children: ComponentChildren }): VNode {
  return (
    <span class="key" aria-hidden="true">
      {children}
    </span>
  );
}

export function Field({ label, children }: { label: string; children: (id: string) => ComponentChildren }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children(id)}
    </div>
  );
}

interface TextFieldProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly onChange: (value: string) => void;
}

/** In a dialog, the first one has the focus. */
export function TextField({ label, value, placeholder, onChange }: TextFieldProps): VNode {
  return (
    <Field label={label}>
      {(id) => (
        <input
          id={id}
          type="text"
          autocomplete="off"
          spellcheck={false}
          data-focus
          placeholder={placeholder}
          value={value}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

interface MenuProps<Value extends string> {
  readonly id?: string;
  readonly label: string;
  readonly value: Value;
  readonly options: Readonly<Record<Value, string>>;
  readonly onChange: (value: Value) => void;
}

export function Menu<Value extends string>({ id, label, value, options, onChange }: MenuProps<Value>): VNode {
  return (
    <select id={id} aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
      {Object.entries<string>(options).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A `Menu` with a visible label. */
export function MenuField<Value extends string>(props: MenuProps<Value>): VNode {
  return <Field label={props.label}>{(id) => <Menu {...props} id={id} />}</Field>;
}

/** A choice among a few options. Unlike a `Menu`, it ignores letter keys, so it suits a choice that has an effect. */
export function Segments<Value extends string>({ label, value, options, onChange }: MenuProps<Value>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {Object.entries<string>(options).map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => option !== value && onChange(option as Value)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly wide?: boolean;
  readonly children: ComponentChildren;
}

/**
 * Modal while it is mounted. It focuses the element with `data-focus`, and restores the previous focus when it closes.
 */
export function Dialog({ title, onClose, wide, children }: DialogProps): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-focus]")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} class={wide ? "wide" : ""} aria-labelledby={id} onCancel={onClose}>
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <Button icon="cross" label="Close" variant="quiet" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface ConfirmDialogProps extends DialogProps {
  readonly confirmLabel: string;
  readonly onConfirm: () => void;
}

/** Asks before a destructive action. The focus starts on Close, so Enter confirms nothing. */
export function ConfirmDialog({ title, confirmLabel, onConfirm, onClose, children }: ConfirmDialogProps): VNode {
  const confirmAction = (): void => {
    onClose();
    onConfirm();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="dialog-part">
        {children}
        <div class="dialog-foot">
          <span class="spacer" />
          <Button onClick={onClose}>Keep it</Button>
          <Button variant="danger" onClick={confirmAction}>
            {confirmLabel}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

interface HelpDialogProps {
  /** The shortcuts by heading. An empty heading is not displayed. */
  readonly sections: Readonly<Record<string, readonly Shortcut[]>>;
  readonly onClose: () => void;
}

export function HelpDialog({ sections, onClose }: HelpDialogProps): VNode {
  return (
    <Dialog title="Keys" onClose={onClose} wide>
      <div class="key-sections">
        {Object.entries(sections).map(([heading, shortcuts]) => (
          <section key={heading}>
            {heading && <h3>{heading}</h3>}
            <dl class="keys">
              {shortcuts.map(({ keys, keyLabels = [keys[0].toUpperCase()], description }) => (
                <div key={description}>
                  <dt>{description}</dt>
                  <dd>
                    {keyLabels.map((key) => (
                      <kbd key={key} class="key">
                        {key}
                      </kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

export type Tone = "good" | "bad" | "caution" | "plain";

const toneIcons: Record<Tone, IconName> = { good: "check", bad: "cross", caution: "warning", plain: "info" };

export function Callout({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class={`callout ${tone}`}>
      <Icon name={toneIcons[tone]} />
      <div>{children}</div>
    </div>
  );
}

/** It is also rendered while empty, so that a screen reader announces text that is added to it. */
export function ErrorAlert({ text }: { text: string | undefined }): VNode {
  return <div role="alert">{text && <Callout tone="bad">{text}</Callout>}</div>;
}

export function JobProgress({ job }: { job: JobSummary }): VNode {
  const text = job.progress || "Starting";
  return (
    <div class="job">
      <span class="job-text">{text}</span>
      {job.share === undefined ? (
        <progress key="open" aria-label={text} />
      ) : (
        <progress aria-label={text} value={job.share} />
      )}
      <Button variant="quiet" onClick={() => session.cancelJob(job)}>
        Cancel
      </Button>
    </div>
  );
}

export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** The end of a dialog's form: its error, if any, and the submit button. */
export function SaveFooter({ errorMessage }: { errorMessage: string | undefined }): VNode {
  return (
    <>
      <ErrorAlert text={errorMessage} />
      <div class="dialog-foot">
        <span class="spacer" />
        <Button variant="primary" shortcut="Enter">
          Save
        </Button>
      </div>
    </>
  );
}
