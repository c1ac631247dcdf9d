import type { ImportSummary } from "../../src/annotation/project.ts";
import type { Problem } from "../../src/core/error.ts";
import { postJson } from "../shell/api.ts";
import { formatCount } from "../shell/components.tsx";
import { Model } from "../shell/model.ts";
import { session, waitMilliseconds } from "../shell/session.ts";
import { workspace } from "./workspace.ts";

/** The query parameters of an import. An empty string means the default. */
export type ImportOptions = Readonly<Record<"lang" | "encoding" | "textColumn" | "idColumn" | "dateColumn", string>>;

const maxTaggingWaitMilliseconds = 3000;

/** Uploads files to the open project, and retains the refused ones so that they can be retried with other options. */
class Importer extends Model {
  options: ImportOptions = { lang: "", encoding: "", textColumn: "", idColumn: "", dateColumn: "" };
  uploadingCount = 0;
  refusals: readonly Problem[] = [];
  refusedFiles: readonly File[] = [];

  updateOptions(change: Partial<ImportOptions>): void {
    this.options = { ...this.options, ...change };
    this.notifyListeners();
  }

  dismissRefusals(): void {
    this.refusals = [];
    this.refusedFiles = [];
    this.notifyListeners();
  }

  async importFiles(files: readonly File[]): Promise<void> {
    this.uploadingCount += files.length;
    this.dismissRefusals();
    await session.runAndReportErrors(async () => {
      const { noteIds, duplicateCount, refusals } = await this.uploadFiles(files);
      await Promise.all([workspace.refreshProject(), session.refreshStatus()]);
      const duplicates =
        duplicateCount > 0 ? ` Skipped ${formatCount(duplicateCount, "note")} that the project has.` : "";
      session.showNotice(`Added ${formatCount(noteIds.length, "note")}.${duplicates}`);
      this.refusals = [...this.refusals, ...refusals];
      this.refusedFiles = [...this.refusedFiles, ...files.filter((file) => isRefused(file, refusals))];
      if (this.refusals.length > 0) workspace.setComposing(true);
      else if (noteIds.length > 0) await openFirstNote(noteIds);
    });
    this.uploadingCount -= files.length;
    this.notifyListeners();
  }

  private async uploadFiles(files: readonly File[]): Promise<ImportSummary> {
    const body = new FormData();
    for (const file of files) body.append("file", file);
    const query = new URLSearchParams(Object.entries(this.options).filter(([, value]) => value !== ""));
    const projectId = await workspace.ensureProject();
    workspace.setComposing(true);
    return postJson(`projects/${projectId}/import?${query}`, body);
  }
}

/** Opens the least certain of the new notes. If tagging them takes long, it is the least certain one so far. */
async function openFirstNote(noteIds: readonly number[]): Promise<void> {
  const job = workspace.project?.jobs.find(({ kind, state }) => kind === "tagNotes" && state === "running");
  if (job !== undefined) {
    await Promise.race([session.waitForJob(job), waitMilliseconds(maxTaggingWaitMilliseconds)]);
    await workspace.refreshProject();
  }
  const newIds = new Set(noteIds);
  // The user may have opened a note meanwhile.
  if (workspace.isComposing && !workspace.isBusy)
    await workspace.openNote(workspace.queue.rows.find(({ id }) => newIds.has(id))?.id ?? noteIds[0]);
}

/** The extension is ignored, so that a `.txt` file and its `.ann` file are retried together. */
function isRefused({ name }: File, refusals: readonly Problem[]): boolean {
  const stem = name.replace(/(?<=\.)[^.]*$/, "");
  return refusals.some(({ file }) => file === undefined || file.startsWith(stem));
}

export const importer = new Importer();
