import {
  getGivenParents,
  type QueueEntry,
  type ReviewDecision,
  type ReviewState,
} from "../../src/curation/review/decision.ts";
import type { EntityDescription } from "../../src/curation/review/entity-search.ts";
import type { ProposalCheckResult } from "../../src/curation/review/proposal-checker.ts";
import type { QueueRow, UndoableChange } from "../../src/curation/review/queue.ts";
import { type LabeledEntity, listConjuncts, type TermToDefine } from "../../src/definer/proposal.ts";
import type { ServerStatus } from "../../src/server/app-context.ts";
import { fetchJson, postJson } from "../shell/api.ts";
import { formatCount } from "../shell/components.tsx";
import { Model } from "../shell/model.ts";
import { session } from "../shell/session.ts";
import type { Edit } from "./edits.ts";
import { defaultView, QueueList, type QueueView, stateNames } from "./queue-list.ts";

interface RowsResponse {
  readonly revision: number;
  readonly rows: readonly QueueRow[];
  readonly removedIds: readonly string[];
  readonly undoable?: number[];
}

/** The client-side state of the review in this tab. */
class ReviewModel extends Model {
  readonly queueList = new QueueList();
  /** Undefined until the queue has been read. */
  revision: number | undefined;
  entry: QueueEntry | undefined;
  /** Stale while `isChecking` is set. */
  checkResult: ProposalCheckResult | undefined;
  isChecking = false;
  /** The existing terms that the entry refers to. */
  descriptionsById = new Map<string, EntityDescription>();
  /** The revisions that could be undone when the page was loaded, then those of this tab's changes. */
  undoableRevisions: number[] = [];
  /** A change that this tab did not make, and that is undone only if the curator confirms it. */
  foreignUndo: UndoableChange | undefined;
  /** How many times a change from elsewhere has replaced the displayed entry. */
  private externalChangeCount = 0;
  private lastAction: Promise<void> = Promise.resolve();
  private isCheckRequested = false;
  /** The id of the job that loaded the ontology. */
  private loadJobId: number | undefined;

  /** Runs actions sequentially, because key presses may arrive faster than responses. */
  enqueueAction(action: () => unknown): Promise<void> {
    this.lastAction = this.lastAction.then(() => session.runAndReportErrors(action)).then(() => this.notifyListeners());
    return this.lastAction;
  }

  /** Fetches the changes that jobs and other tabs have made. */
  syncWithStatus({ revision, jobs, ontology }: ServerStatus): void {
    const loadJobId = ontology && jobs.findLast(({ kind }) => kind === "load")?.id;
    if (loadJobId !== this.loadJobId) this.loadEntryDetails();
    this.loadJobId = loadJobId;
    if (revision !== this.revision) this.enqueueAction(() => this.fetchQueueChanges());
  }

  openTerm(id: string): Promise<void> {
    return this.enqueueAction(() => this.loadEntry(id));
  }

  moveSelection(step: 1 | -1): void {
    this.enqueueAction(
      () => this.entry && this.loadEntry(this.queueList.findAdjacentRow(this.entry.proposal.id, step)?.id),
    );
  }

  updateView(change: Partial<QueueView>): void {
    this.queueList.updateView(change);
    this.notifyListeners();
    this.enqueueAction(() => {
      const { visibleRows } = this.queueList;
      // A key must not decide a term that the filters hide.
      if (visibleRows.length === 0) this.entry = undefined;
      const isStillVisible = change.sort === undefined && visibleRows.some(({ id }) => id === this.entry?.proposal.id);
      return isStillVisible || this.loadEntry(visibleRows[0]?.id);
    });
  }

  /** `base` is the entry that a dialog displays. The server refuses the edit if the term has changed since. */
  applyEdit(edit: Edit, base?: QueueEntry): void {
    this.changeEntry(async (current) => {
      const entry = base ?? current;
      if (entry.decision.state === "applied") return;
      const decision = edit(entry);
      if (decision === entry.decision) return;
      this.entry = { ...entry, decision };
      this.requestCheck();
      await this.saveDecision(entry, decision);
      // The server adds a given parent that the edit no longer entails.
      if (getGivenParents(entry.proposal).length > 0) await this.loadEntry(entry.proposal.id);
    });
  }

  /** Sets the term's state, and moves to the next pending term. */
  decideTerm(state: ReviewState): void {
    this.changeEntry(async (entry) => {
      if (entry.decision.state !== state) await this.saveDecision(entry, { ...entry.decision, state });
      session.showNotice(`${stateNames[state]}: ${entry.proposal.label}`);
      await this.loadEntry(this.queueList.findNextPending(entry.proposal.id)?.id);
    });
  }

  /** Undoes this tab's latest change. If it has none, it asks about the latest change made elsewhere. */
  undoLastChange(): void {
    this.enqueueAction(async () => {
      const ownRevisions = new Set(this.readOwnRevisions());
      const revision = this.undoableRevisions.findLast((candidate) => ownRevisions.has(candidate));
      if (revision !== undefined) return this.undoRevision(revision);
      this.foreignUndo = (await fetchJson<{ change?: UndoableChange }>("undo")).change;
      if (this.foreignUndo === undefined) session.showNotice("There is nothing to undo.");
    });
  }

  resolveForeignUndo(isConfirmed: boolean): void {
    const change = this.foreignUndo;
    this.foreignUndo = undefined;
    this.notifyListeners();
    if (isConfirmed && change !== undefined) this.enqueueAction(() => this.undoRevision(change.revision));
  }

  /** Records a change as this tab's. Session storage is per tab, and survives a reload. */
  addOwnRevision(revision: number): void {
    this.undoableRevisions = [...new Set([...this.undoableRevisions, revision])].sort((a, b) => a - b);
    const ownRevisions = new Set([...this.readOwnRevisions(), revision]).intersection(new Set(this.undoableRevisions));
    sessionStorage.setItem(this.storageKey, JSON.stringify([...ownRevisions]));
    this.notifyListeners();
  }

  /** `expectedCount` is the number of terms that the dialog displays for `minScore`. */
  acceptAboveThreshold(minScore: number, expectedCount: number): void {
    this.enqueueAction(async () => {
      const { heldBack, ...response } = await postJson<RowsResponse & { heldBack: LabeledEntity[] }>("bulk", {
        minScore,
        expectedCount,
      });
      this.mergeOwnChange(response);
      const summary = `Accepted ${formatCount(response.rows.length, "term")}. Undo takes them all back.`;
      if (heldBack.length === 0) session.showNotice(summary);
      else
        session.showNotice(
          `${summary} Held back by a conflict: ${formatTerms(heldBack[0], heldBack.length)}.`,
          "caution",
        );
      await this.loadEntry(heldBack[0]?.id ?? this.queueList.findNextPending("")?.id ?? this.entry?.proposal.id);
    });
  }

  /** Throws on failure, so that the form can display the error. */
  async addTerm({ label, definition: text }: TermToDefine): Promise<void> {
    const knownIds = new Set(this.queueList.rowsById.keys());
    const { proposal, undoRevision } = await postJson<QueueEntry & { undoRevision?: number }>("queue", { label, text });
    await this.enqueueAction(async () => {
      await this.fetchQueueChanges(true);
      await this.revealTerm(proposal.id);
      if (undoRevision !== undefined) {
        this.addOwnRevision(undoRevision);
        session.showNotice(`Replaced the definition of ${proposal.label}. Undo restores it.`, "caution");
      } else if (knownIds.has(proposal.id)) session.showNotice(`${proposal.label} is in the queue already.`);
    });
  }

  /** Throws on failure, so that the form can display the error. */
  async relabelTerm({ proposal: { id }, revision }: QueueEntry, label: string): Promise<void> {
    const response = await postJson<RowsResponse>("relabel", { id, revision, label });
    await this.enqueueAction(async () => {
      this.mergeOwnChange(response);
      await this.revealTerm(response.rows[0]?.id ?? id);
    });
  }

  removeTerm(): void {
    this.changeEntry(async ({ proposal: { id, label }, revision }) => {
      const next = this.queueList.findAdjacentRow(id, 1) ?? this.queueList.findAdjacentRow(id, -1);
      this.mergeOwnChange(await postJson<RowsResponse>("remove", { id, revision }));
      session.showNotice(`Removed: ${label}. Undo restores it.`);
      await this.loadEntry(next?.id);
    });
  }

  private get storageKey(): string {
    return `axiomine:own-revisions:${session.status?.state}`;
  }

  private readOwnRevisions(): number[] {
    return JSON.parse(sessionStorage.getItem(this.storageKey) ?? "[]");
  }

  /** Enqueues `action`. It fails if an external change replaces the displayed entry before it runs. */
  private changeEntry(action: (entry: QueueEntry) => Promise<void>): void {
    const { externalChangeCount } = this;
    this.enqueueAction(async () => {
      if (externalChangeCount !== this.externalChangeCount)
        throw new Error("The term changed since it was read, possibly in another tab. Nothing was written.");
      if (this.entry !== undefined) await action(this.entry);
    });
  }

  private async undoRevision(revision: number): Promise<void> {
    this.undoableRevisions = this.undoableRevisions.filter((candidate) => candidate !== revision);
    const response = await postJson<RowsResponse>("undo", { revision });
    this.mergeRows(response);
    const { rows } = response;
    // An undone relabelling also lists the terms that name the relabelled one, and lists that one last.
    const term = response.removedIds.length > 0 ? rows[rows.length - 1] : rows[0];
    session.showNotice(
      `Undone: ${rows.length === 1 || response.removedIds.length > 0 ? term.label : formatCount(rows.length, "term")}`,
    );
    await this.loadEntry(term.id);
  }

  private mergeOwnChange(response: RowsResponse): void {
    if (response.rows.length + response.removedIds.length > 0) this.addOwnRevision(response.revision);
    this.mergeRows(response);
  }

  /** Returns the rows that are new or updated. */
  private mergeRows({ rows, removedIds }: RowsResponse): QueueRow[] {
    const { queueList } = this;
    const updatedRows = queueList.mergeRows(rows);
    for (const id of removedIds) queueList.rowsById.delete(id);
    // Sorting rebuilds the list's order, which still has the removed ids.
    if (removedIds.length > 0) queueList.updateView({ sort: queueList.view.sort });
    if (this.entry !== undefined && removedIds.includes(this.entry.proposal.id)) this.entry = undefined;
    return updatedRows;
  }

  private async saveDecision(entry: QueueEntry, decision: ReviewDecision): Promise<void> {
    const { id } = entry.proposal;
    try {
      const response = await postJson<RowsResponse>("decisions", { id, revision: entry.revision, decision });
      const changedFields = decision.state === "pending" ? entry.changedFields : undefined;
      this.entry = { ...entry, decision, changedFields, revision: response.revision };
      this.mergeOwnChange(response);
    } catch (error) {
      // Reverts the optimistic update, so that an unsaved edit is never displayed as saved.
      this.entry = entry;
      await this.loadEntry(id).catch(() => {});
      // Keys that were typed ahead were not meant for a revision that another tab wrote.
      if (this.entry.revision !== entry.revision) this.externalChangeCount++;
      throw error;
    }
  }

  /** `isOwnChange` is set if this tab has caused the changes. */
  private async fetchQueueChanges(isOwnChange = false): Promise<void> {
    const response = await fetchJson<RowsResponse>("queue", { since: String(this.revision ?? 0) });
    const id = this.entry?.proposal.id;
    const updatedRows = this.mergeRows(response);
    if (this.revision === undefined) this.undoableRevisions = response.undoable ?? [];
    this.revision = response.revision;
    if (updatedRows.length + response.removedIds.length === 0) return;
    const isReplaced = id !== undefined && (this.entry === undefined || updatedRows.some((row) => row.id === id));
    if (this.entry === undefined)
      await this.loadEntry((this.queueList.findNextPending("") ?? this.queueList.visibleRows[0])?.id);
    else if (isReplaced) await this.loadEntry(id);
    else this.requestCheck();
    if (isReplaced && !isOwnChange) this.externalChangeCount++;
  }

  /** Opens a term, and clears the filters if they hide it. */
  private async revealTerm(id: string): Promise<void> {
    if (!this.queueList.visibleRows.some((row) => row.id === id)) this.queueList.updateView(defaultView);
    await this.loadEntry(id);
  }

  private async loadEntry(id: string | undefined): Promise<void> {
    if (id === undefined) return;
    const entry = await fetchJson<QueueEntry>("term", { id });
    if (id !== this.entry?.proposal.id) this.checkResult = undefined;
    this.entry = entry;
    this.loadEntryDetails();
  }

  private loadEntryDetails(): void {
    if (this.entry === undefined) return;
    const { proposal } = this.entry;
    const evidence = [...listConjuncts(proposal), ...listConjuncts(proposal.considered)].flatMap(
      (conjunct) => conjunct.evidence,
    );
    const ids = [
      proposal.id,
      ...proposal.similar.map(({ id }) => id),
      ...evidence.flatMap((item) => ("like" in item ? item.like : [])),
    ];
    this.requestCheck();
    if (session.status?.ontology === undefined) return;
    session.runAndReportErrors(async () => {
      const descriptions = await postJson<EntityDescription[]>("describe", { ids });
      this.descriptionsById = new Map(descriptions.map((description) => [description.id, description]));
      this.notifyListeners();
    });
  }

  /** At most one request is in flight, and only the response to the latest is used. */
  private async requestCheck(): Promise<void> {
    this.isCheckRequested = true;
    if (this.isChecking) return;
    this.isChecking = true;
    this.notifyListeners();
    let checkResult: ProposalCheckResult | undefined;
    while (this.isCheckRequested && this.entry !== undefined) {
      this.isCheckRequested = false;
      const request = { id: this.entry.proposal.id, decision: this.entry.decision };
      checkResult = undefined;
      if (session.status?.ontology === undefined) continue;
      await session.runAndReportErrors(async () => {
        checkResult = await postJson<ProposalCheckResult>("verdict", request).catch((error) => {
          // The term has been removed or relabelled meanwhile.
          if (this.queueList.rowsById.has(request.id)) throw error;
          return undefined;
        });
      });
    }
    this.checkResult = checkResult;
    this.isChecking = false;
    this.notifyListeners();
  }
}

/** Formats a list of `count` terms that starts with `first`. */
export function formatTerms(first: LabeledEntity, count: number): string {
  return count === 1 ? first.label : `${first.label} and ${formatCount(count - 1, "other term")}`;
}

export const review = new ReviewModel();
