import type { Job, JobSummary } from "../../src/core/jobs.ts";
import type { ServerStatus } from "../../src/server/app-context.ts";
import { deleteResource, fetchJson, postJson, UnauthorizedError } from "./api.ts";
import { Model } from "./model.ts";

interface Notice {
  readonly text: string;
  readonly tone?: "bad" | "caution";
  /** When it was shown, by `performance.now()`. */
  readonly shownAt: number;
}

const pollMilliseconds = { busy: 200, idle: 1000 };
const noticeMilliseconds = 4000;
/** The minimum display time of an error, so that the next key press does not remove it before it can be read. */
const minErrorMilliseconds = 2000;

export const waitMilliseconds = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The server's status, and the latest notice to the user. */
class Session extends Model {
  status: ServerStatus | undefined;
  connection: "connected" | "offline" | "unauthorized" = "connected";
  notice: Notice | undefined;
  private onStatus: (status: ServerStatus) => void = () => {};
  private lastRequestId = 0;
  private lastResponseId = 0;

  get runningJobs(): JobSummary[] {
    return this.status?.jobs.filter(({ state }) => state === "running") ?? [];
  }

  /** Polls while the page is open, which is how one tab detects another's decisions. */
  async pollStatus(onStatus: (status: ServerStatus) => void): Promise<never> {
    this.onStatus = onStatus;
    for (;;) {
      await this.refreshStatus();
      await waitMilliseconds(this.runningJobs.length > 0 ? pollMilliseconds.busy : pollMilliseconds.idle);
    }
  }

  async refreshStatus(): Promise<void> {
    const requestId = ++this.lastRequestId;
    const { status, connection } = await fetchJson<ServerStatus>("status").then(
      (status) => ({ status, connection: "connected" }) as const,
      (error) =>
        ({ status: undefined, connection: error instanceof UnauthorizedError ? "unauthorized" : "offline" }) as const,
    );
    // Requests may overlap, and an out-of-order response must not restore a job that has finished.
    if (requestId < this.lastResponseId) return;
    this.lastResponseId = requestId;
    const isUnchanged =
      this.connection === connection && JSON.stringify(status ?? this.status) === JSON.stringify(this.status);
    if (connection === "connected" && this.connection !== connection) this.expireError();
    this.connection = connection;
    this.status = status ?? this.status;
    if (!isUnchanged) this.notifyListeners();
    if (status !== undefined) this.onStatus(status);
  }

  /** Polls the job until it is no longer running. */
  async waitForJob<Result>({ id }: JobSummary, onProgress?: (job: Job<Result>) => void): Promise<Job<Result>> {
    for (;;) {
      const job = await fetchJson<Job<Result>>(`jobs/${id}`);
      await this.refreshStatus();
      onProgress?.(job);
      if (job.state !== "running") return job;
      await waitMilliseconds(pollMilliseconds.busy);
    }
  }

  cancelJob({ id }: JobSummary): void {
    this.runAndReportErrors(() => deleteResource(`jobs/${id}`).then(() => this.refreshStatus()));
  }

  reloadOntology(): void {
    this.runAndReportErrors(() => postJson("jobs/load").then(() => this.refreshStatus()));
  }

  /** Shows an error notice if `action` throws. */
  async runAndReportErrors(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.showNotice((error as Error).message, "bad");
    }
  }

  /** A notice with a `tone` stays until it is dismissed or replaced, or until `expireError` removes it. */
  showNotice(text: string, tone?: Notice["tone"]): void {
    const notice = { text, tone, shownAt: performance.now() };
    this.notice = notice;
    this.notifyListeners();
    if (tone === undefined) setTimeout(() => this.notice === notice && this.dismissNotice(), noticeMilliseconds);
  }

  /** Removes the error on display, which the user's next action or a restored connection makes outdated. */
  expireError(): void {
    const { notice } = this;
    if (notice?.tone !== "bad") return;
    const delay = notice.shownAt + minErrorMilliseconds - performance.now();
    setTimeout(() => this.notice === notice && this.dismissNotice(), delay);
  }

  dismissNotice(): void {
    this.notice = undefined;
    this.notifyListeners();
  }
}

export const session = new Session();
