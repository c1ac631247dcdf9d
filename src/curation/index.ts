export { type ApplyOptions, applyProposals, type Patch, preparePatch, writePatch } from "./apply.ts";
export { audit, auditWithDefiner } from "./audit.ts";
export { toSubmission } from "./authoring/draft.ts";
export { AuthoringSession } from "./authoring/session.ts";
export { checkProposals } from "./check-proposals.ts";
export {
  assignIds,
  type ExportFormat,
  exportFormats,
  exportProposals,
  findExportWarnings,
  proposalsOutput,
} from "./export.ts";
export { type BatchReport, formatBatchReport, reportOutput, toBatchRecords } from "./formats/batch-report.ts";
export { convertOffsets } from "./formats/jsonl.ts";
export { formatAuditMarkdown } from "./formats/markdown.ts";
export { formatProposals } from "./formats/pretty.ts";
export { loadProposals } from "./load.ts";
export { resolveIdRanges } from "./patch/id-ranges.ts";
export type { Submission } from "./patch/submission.ts";
export { inputFields, type QueuedProposal, type QueueEntry, type ReviewDecision } from "./review/decision.ts";
export { resolveGivenParents } from "./review/given-parents.ts";
export type { ProposalCheckResult } from "./review/proposal-checker.ts";
export { type QueueRow, toQueueRow, type UndoableChange } from "./review/queue.ts";
export { type Rejection, removeRejectedConjuncts } from "./review/rejections.ts";
export { acceptAboveThreshold, checkDecision, getBulkCounts, recordDecision, undoEvent } from "./service/decisions.ts";
export { exportAccepted } from "./service/export.ts";
export { type DiffResult, type ImportResult, OntologyJobs } from "./service/ontology-jobs.ts";
export type { BatchCheck } from "./service/ontology-tasks.ts";
export type { OntologySummary } from "./service/query-tasks.ts";
export { loadRejections } from "./service/rejections.ts";
export { ReviewService } from "./service/review.ts";
export { type CommitResult, ReviewStore } from "./service/store.ts";
export { addTerm, defineTerm, relabelTerm, removeTerm } from "./service/terms.ts";
export { uploadFormats } from "./service/upload.ts";
