import { useLayoutEffect, useRef } from "preact/hooks";

export interface Shortcut {
  /** Values of `KeyboardEvent.key` in lower case, or a combination such as "mod+z", "shift+j" or "mod+shift+z". */
  readonly keys: readonly string[];
  /** The key names in the help dialog. Default: the first of `keys`. */
  readonly keyLabels?: readonly string[];
  readonly description: string;
  readonly run: (key: string) => void;
  /** Whether holding the key down repeats it. */
  readonly repeats?: boolean;
}

export function useShortcuts(shortcuts: readonly Shortcut[]): void {
  const shortcutsRef = useRef(shortcuts);
  shortcutsRef.current = shortcuts;
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const findShortcut = (name: string) => shortcutsRef.current.find(({ keys }) => keys.includes(name));
      const key = listKeyNames(event).find(findShortcut) ?? "";
      const shortcut = findShortcut(key);
      if (shortcut === undefined || isHandledByControl(event) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      if (!event.repeat || shortcut.repeats) shortcut.run(key);
    };
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}

/** Returns the names that `event` matches, the most specific first. */
function listKeyNames(event: KeyboardEvent): string[] {
  if (event.getModifierState("AltGraph")) return [event.key];
  if (event.altKey) return [];
  const key = event.key.toLowerCase();
  const combination = event.shiftKey ? `shift+${key}` : key;
  if (event.ctrlKey || event.metaKey) return [`mod+${combination}`];
  // On a French keyboard, the digits of the top row need Shift.
  return /^Digit\d$/.test(event.code) ? [event.code.slice(-1)] : [combination, key];
}

/** A text field consumes every key. A select consumes all but Escape, since typing in it selects an option. */
function isHandledByControl({ target, key, defaultPrevented }: KeyboardEvent): boolean {
  if (defaultPrevented) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches("select")) return key !== "Escape";
  return target.matches("textarea, input:not([type=checkbox], [type=file])");
}

/** In keyboard order. They select the first ten items of a list. */
export const digitKeys: readonly string[] = [..."1234567890"];
