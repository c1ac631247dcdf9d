import { normalizeCase, stripAccents } from "../../src/core/normalize.ts";
import type { ReviewState } from "../../src/curation/review/decision.ts";
import { getIdSearchKey } from "../../src/curation/review/entity-search.ts";
import type { QueueRow } from "../../src/curation/review/queue.ts";

export const stateNames: Record<ReviewState, string> = {
  pending: "Pending",
  skipped: "Skipped",
  accepted: "Accepted",
  rejected: "Rejected",
  applied: "Applied",
};

const problemNames: Record<string, string> = {
  AX340: "Missing class",
  AX362: "Label mismatch",
  AX410: "Unsatisfiable",
  AX411: "Duplicate",
  AX412: "Already defined",
  AX413: "Already present",
  AX414: "Excluded parent",
  AX415: "Obsolete",
  AX416: "Unknown parent",
  AX417: "Id taken",
  AX418: "Contradiction",
  AX606: "Rejected before",
};

export function getProblemName(code: string): string {
  return problemNames[code] ?? code;
}

const states = Object.keys(stateNames);
const compareNames = new Intl.Collator().compare;

export const sortOrders = {
  insertion: { name: "Sort: as added", compare: (): number => 0 },
  scoreDescending: { name: "Highest score first", compare: (a, b): number => (b.score ?? -1) - (a.score ?? -1) },
  scoreAscending: { name: "Lowest score first", compare: (a, b): number => (a.score ?? -1) - (b.score ?? -1) },
  problem: { name: "By problem", compare: (a, b): number => compareNames(a.problems[0] ?? "Z", b.problems[0] ?? "Z") },
  state: { name: "By state", compare: (a, b): number => states.indexOf(a.state) - states.indexOf(b.state) },
  label: { name: "By label", compare: (a, b): number => compareNames(a.label, b.label) },
} satisfies Record<string, { name: string; compare: (a: QueueRow, b: QueueRow) => number }>;

export const scoreBands = {
  any: { name: "Score: any", matches: (): boolean => true },
  high: { name: "0.9 and up", matches: (score): boolean => score !== null && score >= 0.9 },
  good: { name: "0.7 and up", matches: (score): boolean => score !== null && score >= 0.7 },
  fair: { name: "0.5 and up", matches: (score): boolean => score !== null && score >= 0.5 },
  low: { name: "Under 0.5", matches: (score): boolean => score !== null && score < 0.5 },
  none: { name: "No proposal", matches: (score): boolean => score === null },
} satisfies Record<string, { name: string; matches: (score: number | null) => boolean }>;

export const originNames = {
  all: "New and existing terms",
  new: "New terms",
  existing: "Existing terms (audit findings)",
};

export interface QueueView {
  readonly query: string;
  readonly origin: keyof typeof originNames;
  readonly state: ReviewState | "all";
  /** "all", "some", "none" or a code. */
  readonly problem: string;
  readonly score: keyof typeof scoreBands;
  readonly sort: keyof typeof sortOrders;
}

export const defaultView: QueueView = {
  query: "",
  origin: "all",
  state: "all",
  problem: "all",
  score: "any",
  sort: "insertion",
};

/** The queue's rows as the curator has sorted and filtered them. */
export class QueueList {
  view = defaultView;
  /** The rows that pass the filters. */
  visibleRows: readonly QueueRow[] = [];
  readonly rowsById = new Map<string, QueueRow>();
  /** An edit does not re-sort, so that rows do not move while the curator works. */
  private order: readonly { readonly id: string }[] = [];
  /** A row is replaced when its label or its minted id changes, and so is its entry here. */
  private readonly searchTexts = new WeakMap<QueueRow, string>();

  /** Stores the rows whose revision is newer than the stored one, and returns them. */
  mergeRows(rows: readonly QueueRow[]): QueueRow[] {
    const updatedRows = rows.filter(({ id, revision }) => revision > (this.rowsById.get(id)?.revision ?? 0));
    for (const row of updatedRows) this.rowsById.set(row.id, row);
    if (this.rowsById.size > this.order.length) this.sortRows();
    if (updatedRows.length > 0) this.filterRows();
    return updatedRows;
  }

  updateView(change: Partial<QueueView>): void {
    this.view = { ...this.view, ...change };
    if (change.sort !== undefined) this.sortRows();
    this.filterRows();
  }

  /** Returns the nearest visible row after (`step` 1) or before (-1) the row `id`, which may itself be hidden. */
  findAdjacentRow(id: string, step: 1 | -1): QueueRow | undefined {
    const index = this.order.findIndex((row) => row.id === id);
    return this.findFirstRow(
      step > 0 ? this.order.slice(index + 1) : this.order.slice(0, index).reverse(),
      this.visibleRows,
    );
  }

  /** Wraps around after the last row. */
  findNextPending(id: string): QueueRow | undefined {
    const index = this.order.findIndex((row) => row.id === id);
    const pending = this.visibleRows.filter(({ state }) => state === "pending");
    return this.findFirstRow(this.order.slice(index + 1), pending) ?? pending[0];
  }

  private findFirstRow(order: readonly { id: string }[], candidates: readonly QueueRow[]): QueueRow | undefined {
    const ids = new Set(candidates.map(({ id }) => id));
    return this.rowsById.get(order.find(({ id }) => ids.has(id))?.id ?? "");
  }

  private sortRows(): void {
    const sorted = [...this.rowsById.values()].sort(sortOrders[this.view.sort].compare);
    this.order = sorted.map(({ id }) => ({ id }));
  }

  private filterRows(): void {
    const { query, origin, state, problem, score } = this.view;
    const queryWords = normalizeSearchText(query)
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => [word, getIdSearchKey(word) || word]);
    const matchesQuery = (row: QueueRow): boolean =>
      queryWords.every((variants) => variants.some((variant) => this.getSearchText(row).includes(variant)));
    const hasProblem = ({ problems }: QueueRow): boolean =>
      problem === "all" || problems.includes(problem) || problem === (problems.length > 0 ? "some" : "none");
    this.visibleRows = this.order
      .map(({ id }) => this.rowsById.get(id) as QueueRow)
      .filter((row) => (origin === "all" || origin === (row.existing ? "existing" : "new")) && matchesQuery(row))
      .filter(
        (row) => (state === "all" || row.state === state) && hasProblem(row) && scoreBands[score].matches(row.score),
      );
  }

  private getSearchText(row: QueueRow): string {
    let text = this.searchTexts.get(row);
    if (text === undefined) {
      const ids = [row.id, row.mintedId ?? ""];
      text = normalizeSearchText([row.label, ...ids, ...ids.map(getIdSearchKey)].join(" "));
      this.searchTexts.set(row, text);
    }
    return text;
  }
}

function normalizeSearchText(text: string): string {
  return stripAccents(normalizeCase(text));
}
