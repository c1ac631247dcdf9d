import type { ComponentChildren, VNode } from "preact";
import { Button } from "./components.tsx";

type ItemNoun = "note" | "term";

interface QueueProgressProps {
  readonly noun: ItemNoun;
  readonly totalCount: number;
  /** The number of reviewed items in each state. Each state is a segment of the meter, and its CSS class. */
  readonly countsByState: Readonly<Record<string, number>>;
  readonly addShortcut: string;
  readonly onAdd: () => void;
  readonly onClose: () => void;
}

/** The head of a queue: how much of it is reviewed, and the buttons that add to it and close it. */
export function QueueProgress({
  noun,
  totalCount,
  countsByState,
  addShortcut,
  onAdd,
  onClose,
}: QueueProgressProps): VNode {
  const reviewedCount = Object.values(countsByState).reduce((sum, count) => sum + count, 0);
  return (
    <>
      <div class="queue-progress">
        <p>
          <b>{reviewedCount.toLocaleString("en")}</b> of {totalCount.toLocaleString("en")} reviewed
        </p>
        <Button icon="plus" shortcut={addShortcut} variant="quiet" onClick={onAdd}>
          Add {noun}s
        </Button>
        <span class="narrow-only">
          <Button icon="cross" label={`Back to the ${noun}`} variant="quiet" onClick={onClose} />
        </span>
      </div>
      <div class="meter" aria-hidden="true">
        {Object.entries(countsByState).map(([state, count]) => (
          <span key={state} class={state} style={{ width: `${(100 * count) / (totalCount || 1)}%` }} />
        ))}
      </div>
    </>
  );
}

interface QueueNavigationProps {
  readonly noun: ItemNoun;
  readonly shortcuts: readonly [previous: string, next: string];
  readonly onStep: (step: 1 | -1) => void;
  readonly onHelp: () => void;
  /** Buttons that precede the others. */
  readonly children?: ComponentChildren;
}

/** The previous, next and help buttons of a toolbar. A narrow window hides them. */
export function QueueNavigation({ noun, shortcuts, onStep, onHelp, children }: QueueNavigationProps): VNode {
  const [previousKey, nextKey] = shortcuts;
  return (
    <span class="wide-only">
      {children}
      <Button
        icon="up"
        label={`Previous ${noun}`}
        shortcut={previousKey}
        variant="quiet"
        repeats
        onClick={() => onStep(-1)}
      />
      <Button icon="down" label={`Next ${noun}`} shortcut={nextKey} variant="quiet" repeats onClick={() => onStep(1)} />
      <Button shortcut="?" variant="quiet" onClick={onHelp}>
        Keys
      </Button>
    </span>
  );
}
