import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { session } from "./session.ts";

export interface LabeledId {
  readonly id: string;
  readonly label: string;
}

export interface ComboboxOption extends LabeledId {
  /** The name that matched the query, if it is not the label. */
  readonly synonym?: string;
  /** Displayed instead of `id`. */
  readonly displayId?: string;
}

export interface ComboboxProps {
  readonly id: string;
  readonly fetchOptions: (query: string) => Promise<readonly ComboboxOption[]>;
  /** Displayed if a query has no options. */
  readonly emptyMessage: string;
  readonly value: LabeledId | undefined;
  /** Searched for at once, if there is no `value`. */
  readonly initialQuery?: string;
  readonly placeholder: string;
  readonly hasFocus: boolean;
  /** Typing clears the value until another option is selected. */
  readonly onChange: (value: LabeledId | undefined, text: string) => void;
  /** Called when Enter is pressed, with the selected value. */
  readonly onEnter: (value: LabeledId | undefined) => void;
}

/** An autocomplete field in which only the fetched options can be selected. */
export function Combobox(props: ComboboxProps): VNode {
  const { id, fetchOptions, emptyMessage, value, initialQuery, placeholder, hasFocus, onChange, onEnter } = props;
  const [text, setText] = useState(value?.label ?? initialQuery ?? "");
  const [options, setOptions] = useState<readonly ComboboxOption[]>();
  const [activeIndex, setActiveIndex] = useState(0);
  /** The request for the current text's options. Enter waits for it. */
  const pendingRequest = useRef<Promise<readonly ComboboxOption[]> | undefined>(undefined);
  const listId = useId();

  const searchOptions = (query: string): void => {
    const request = fetchOptions(query);
    pendingRequest.current = request;
    setActiveIndex(0);
    session.runAndReportErrors(async () => {
      const suggestions = await request;
      if (pendingRequest.current === request) setOptions(suggestions);
    });
  };
  useLayoutEffect(() => {
    if (value === undefined && initialQuery !== undefined) searchOptions(initialQuery);
  }, []);
  const closeOptions = (): void => {
    pendingRequest.current = undefined;
    setOptions(undefined);
  };
  const selectOption = ({ id, label }: LabeledId): LabeledId => {
    closeOptions();
    setText(label);
    onChange({ id, label }, label);
    return { id, label };
  };
  const onInput = ({ currentTarget: { value: typedText } }: { currentTarget: HTMLInputElement }): void => {
    setText(typedText);
    onChange(undefined, typedText);
    if (typedText.trim() === "") closeOptions();
    else searchOptions(typedText);
  };
  const onKeyDown = async (event: KeyboardEvent): Promise<void> => {
    closeOnEscape(event);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step !== undefined || event.key === "Enter") event.preventDefault();
    if (step !== undefined && options?.length) setActiveIndex((activeIndex + step + options.length) % options.length);
    else if (step !== undefined) searchOptions(value ? "" : text);
    else if (event.key === "Tab" && options?.length) selectOption(options[activeIndex]);
    else if (event.key === "Enter") {
      const option = (await pendingRequest.current)?.[activeIndex];
      onEnter(option ? selectOption(option) : value);
    }
  };
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || pendingRequest.current === undefined) return;
    // The default action would close the dialog too.
    event.preventDefault();
    closeOptions();
  };
  const onMouseDown = (event: MouseEvent, option: LabeledId): void => {
    event.preventDefault();
    selectOption(option);
  };
  const isOpen = Boolean(options?.length);
  return (
    <div class="combobox">
      <input
        id={id}
        type="text"
        role="combobox"
        autocomplete="off"
        spellcheck={false}
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls={isOpen ? listId : undefined}
        aria-activedescendant={isOpen ? `${listId}-${activeIndex}` : undefined}
        data-focus={hasFocus || undefined}
        placeholder={placeholder}
        value={text}
        onFocus={(event) => event.currentTarget.select()}
        onInput={onInput}
        onKeyDown={onKeyDown}
        onBlur={closeOptions}
      />
      {value && <span class="figure">{value.id}</span>}
      {options?.length === 0 && <p class="options blank">{emptyMessage}</p>}
      {isOpen && (
        <div id={listId} class="options" role="listbox" aria-label="Suggestions">
          {options?.map((option, index) => (
            <div
              key={option.id}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === activeIndex}
              onMouseDown={(event) => onMouseDown(event, option)}
            >
              <span class="row-label">
                {option.label} {option.synonym && <span class="soft">({option.synonym})</span>}
              </span>
              <span class="figure">{option.displayId ?? option.id}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
