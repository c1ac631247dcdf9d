import type { NoteState, QueuePage, QueueQuery } from "../../src/annotation/note.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { fetchJson } from "../shell/api.ts";
import { Model } from "../shell/model.ts";

export type QueueRow = QueuePage["notes"][number];

export interface QueueView {
  readonly state: NoteState | "all";
  readonly lang: LanguageCode | "all";
  readonly search: string;
  readonly order: QueueQuery["order"];
}

export const defaultQueueView: QueueView = { state: "todo", lang: "all", search: "", order: "uncertainty" };

const pageSize = 200;

/** The beginning of a project's filtered queue. The server filters and sorts it, and more is fetched on demand. */
export class NoteQueue extends Model {
  view = defaultQueueView;
  rows: readonly QueueRow[] = [];
  totalCount = 0;
  private projectId: number | undefined;
  private pageCount = 1;
  private lastRequest: Promise<QueuePage[]> | undefined;

  openProject(projectId: number | undefined): Promise<void> {
    this.projectId = projectId;
    return this.updateView(defaultQueueView);
  }

  updateView(change: Partial<QueueView>): Promise<void> {
    this.view = { ...this.view, ...change };
    this.pageCount = 1;
    this.notifyListeners();
    return this.fetchRows();
  }

  /** Doubles the number of rows. All are fetched again, since their order may have changed. */
  fetchMoreRows(): Promise<void> {
    this.pageCount = Math.ceil(Math.min(this.totalCount, 2 * this.rows.length) / pageSize) || 1;
    return this.fetchRows();
  }

  /** Resolves once the rows are those of the latest request. */
  async fetchRows(): Promise<void> {
    const { projectId, view, pageCount } = this;
    const query = { order: view.order, search: view.search, ...createFilterQuery(view), limit: `${pageSize}` };
    let request = Promise.all(
      Array.from({ length: projectId === undefined ? 0 : pageCount }, (_, index) =>
        fetchJson<QueuePage>(`projects/${projectId}/notes`, { ...query, offset: `${index * pageSize}` }),
      ),
    );
    this.lastRequest = request;
    let pages = await request;
    while (request !== this.lastRequest) {
      request = this.lastRequest;
      pages = await request;
    }
    // A note may move to another page between two requests.
    this.rows = [...new Map(pages.flatMap(({ notes }) => notes).map((row) => [row.id, row])).values()];
    this.totalCount = pages[0]?.total ?? 0;
    this.notifyListeners();
  }

  /** Returns the row after or before the note `noteId`, or the first row if that note is not listed. */
  findAdjacentRow(noteId: number | undefined, step: 1 | -1): QueueRow | undefined {
    const index = this.rows.findIndex(({ id }) => id === noteId);
    return this.rows[index < 0 ? 0 : index + step];
  }

  /**
   * Returns the first to-do row after the note `noteId`, or else before it. The rows are fetched again, since notes may
   * have been reviewed meanwhile.
   */
  async fetchNextTodoRow(noteId: number): Promise<QueueRow | undefined> {
    const laterIds = new Set(this.rows.slice(this.rows.findIndex(({ id }) => id === noteId) + 1).map(({ id }) => id));
    await this.fetchRows();
    const todoRows = this.rows.filter(({ id, state }) => state === "todo" && id !== noteId);
    return todoRows.find(({ id }) => laterIds.has(id)) ?? todoRows.at(0);
  }
}

export function createFilterQuery({ state, lang }: Pick<QueueView, "state" | "lang">): Record<string, string> {
  return { ...(state !== "all" && { state }), ...(lang !== "all" && { lang }) };
}
