import type { JobSummary } from "../../src/core/jobs.ts";
import type { ImportResult } from "../../src/curation/service/ontology-jobs.ts";
import { formatProblem, postJson } from "../shell/api.ts";
import { formatCount } from "../shell/components.tsx";
import { session } from "../shell/session.ts";
import { review } from "./model.ts";

export function loadTable(file: File, encoding = "utf-8"): void {
  runImportJob(file.name, () => postJson(`jobs/define?${new URLSearchParams({ encoding })}`, file));
}

export function startAudit(minScore: number): void {
  runImportJob("Audit", () => postJson("jobs/audit", { minScore }));
}

function runImportJob(name: string, startJob: () => Promise<JobSummary>): void {
  session.runAndReportErrors(async () => {
    const { result, error } = await session.waitForJob<ImportResult>(await startJob());
    // The default hint refers to a command-line option.
    const problem = error?.code === "AX104" ? { ...error, hint: "Choose its encoding under Add terms." } : error;
    if (problem !== undefined) throw new Error(`${name}: ${formatProblem(problem)}`);
    if (result === undefined) return session.showNotice(`${name}: cancelled.`);
    const { terms, added, reopened, undoRevision, warnings } = result;
    const summary = `${name}: ${formatCount(terms, "term")}${added < terms ? `, ${added.toLocaleString("en")} new to the queue` : ""}.`;
    if (undoRevision !== undefined) review.addOwnRevision(undoRevision);
    const messages = warnings.map(formatProblem);
    if (reopened > 0) {
      const subject = formatCount(reopened, "reviewed term has changed and is", "reviewed terms have changed and are");
      messages.unshift(`${subject} pending again. Undo restores ${reopened === 1 ? "it" : "them"}.`);
    }
    session.showNotice([summary, ...messages].join(" "), messages.length > 0 ? "caution" : undefined);
  });
}
