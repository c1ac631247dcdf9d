import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ReviewState } from "../../src/curation/review/decision.ts";
import type { QueueRow } from "../../src/curation/review/queue.ts";
import { Button, Icon, type IconName, Menu } from "../shell/components.tsx";
import { QueueProgress } from "../shell/queue-controls.tsx";
import { QueueSearch, VirtualList } from "../shell/virtual-list.tsx";
import { review } from "./model.ts";
import { defaultView, getProblemName, originNames, scoreBands, sortOrders, stateNames } from "./queue-list.ts";

export const stateIcons: Record<ReviewState, IconName> = {
  pending: "circle",
  skipped: "skip",
  accepted: "check",
  rejected: "cross",
  applied: "applied",
};

interface QueuePanelProps {
  readonly openDialog: (dialog: "add" | "bulk" | "export") => void;
  readonly onChoose: () => void;
}

export function QueuePanel({ openDialog, onChoose }: QueuePanelProps): VNode {
  const { view, rowsById, visibleRows } = review.queueList;
  const { counts, codes } = useMemo(() => summarizeRows(rowsById.values()), [visibleRows]);
  const { applied, accepted, rejected, skipped } = counts;
  const problemOptions = { all: "Problem: any", some: "With a problem", none: "No problem" };
  return (
    <section class="side" aria-label="Queue">
      <div class="side-head">
        <QueueProgress
          noun="term"
          totalCount={rowsById.size}
          countsByState={{ applied, accepted, rejected, skipped }}
          addShortcut="N"
          onAdd={() => openDialog("add")}
          onClose={onChoose}
        />
        <QueueSearch query={view.query} onChange={(query) => review.updateView({ query })} />
        <div class="filters">
          <Menu
            label="Origin"
            value={view.origin}
            options={originNames}
            onChange={(origin) => review.updateView({ origin })}
          />
          <Menu
            label="State"
            value={view.state}
            options={{ all: "State: any", ...stateNames }}
            onChange={(state) => review.updateView({ state })}
          />
          <Menu
            label="Score"
            value={view.score}
            options={getOptionLabels(scoreBands)}
            onChange={(score) => review.updateView({ score })}
          />
          <Menu<string>
            label="Problem"
            value={view.problem}
            options={{ ...problemOptions, ...Object.fromEntries(codes.map((code) => [code, getProblemName(code)])) }}
            onChange={(problem) => review.updateView({ problem })}
          />
          <Menu
            label="Sort"
            value={view.sort}
            options={getOptionLabels(sortOrders)}
            onChange={(sort) => review.updateView({ sort })}
          />
        </div>
      </div>
      {visibleRows.length > 0 ? (
        <VirtualList
          label="Terms"
          rows={visibleRows}
          currentIndex={visibleRows.findIndex(({ id }) => id === review.entry?.proposal.id)}
          renderRow={renderQueueRow}
          onSelect={({ id }) => review.openTerm(id)}
          onStep={(step) => review.moveSelection(step)}
          onChoose={onChoose}
        />
      ) : (
        <p class="rows none">
          {rowsById.size > 0 && (
            <>
              No term matches.{" "}
              <button type="button" class="link" onClick={() => review.updateView(defaultView)}>
                Show all
              </button>
            </>
          )}
        </p>
      )}
      <div class="side-foot">
        <Button shortcut="B" disabled={counts.pending === 0} onClick={() => openDialog("bulk")}>
          Bulk accept
        </Button>
        <Button shortcut="X" onClick={() => openDialog("export")}>
          Export{counts.accepted > 0 && ` ${counts.accepted.toLocaleString("en")}`}
        </Button>
      </div>
    </section>
  );
}

function renderQueueRow({ label, state, score, problems, edited }: QueueRow): VNode {
  const problemLabels = problems.map(getProblemName).join(", ");
  return (
    <>
      <Icon name={stateIcons[state]} />
      <span class="row-label" title={label}>
        {label}
      </span>
      <span class="unseen">{`, ${stateNames[state]}${edited ? ", edited" : ""}, ${problemLabels}`}</span>
      {edited && <Icon name="edit" />}
      {problems.length > 0 && (
        <span class="flag" title={problemLabels}>
          <Icon name="warning" />
        </span>
      )}
      <span class="figure">{score?.toFixed(2) ?? "–"}</span>
    </>
  );
}

function summarizeRows(rows: Iterable<QueueRow>): { counts: Record<ReviewState, number>; codes: string[] } {
  const counts = { pending: 0, skipped: 0, accepted: 0, rejected: 0, applied: 0 };
  const codes = new Set<string>();
  for (const { state, problems } of rows) {
    counts[state]++;
    for (const code of problems) codes.add(code);
  }
  return { counts, codes: [...codes].sort() };
}

function getOptionLabels<Name extends string>(choices: Record<Name, { name: string }>): Record<Name, string> {
  const names = Object.entries<{ name: string }>(choices).map(([key, { name }]) => [key, name]);
  return Object.fromEntries(names);
}
