import { type AuditScope, auditTerms } from "../definer/audit.ts";
import { createDefiner, type DefinerOptions } from "../definer/create.ts";
import type { DefineOptions, Definer } from "../definer/definer.ts";
import { problemCodes } from "../definer/errors.ts";
import { listConjuncts, type Proposal } from "../definer/proposal.ts";
import type { Ontology } from "../owl/model/ontology.ts";
import { reviewCodes } from "./errors.ts";
import { type Rejection, removeRejectedConjuncts } from "./review/rejections.ts";

export interface AuditOptions extends DefinerOptions, DefineOptions, AuditScope {
  /** Conjuncts that were rejected in a review, and must not be proposed again. */
  readonly rejections?: readonly Rejection[];
}

/**
 * Finds the terms whose text or design pattern states something that their axioms lack or contradict.
 * @param ontology - The ontology to audit.
 * @param options - Definer options, the scope, and the `rejections` to exclude.
 * @returns One proposal per such term, in descending order of confidence.
 * @throws AxiomineError AX407, AX401 or AX1xx, as `createDefiner` does, or AX310 if `under` has an unknown class.
 */
export function audit(ontology: Ontology, options: AuditOptions = {}): Proposal[] {
  return auditWithDefiner(createDefiner(ontology, options), options);
}

/** Like `audit`, for a caller that reuses `definer`. */
export function auditWithDefiner(definer: Definer, options: AuditOptions): Proposal[] {
  const findings = auditTerms(definer, options);
  return removeRejectedConjuncts(definer, findings, options.rejections ?? [])
    .map((finding, index) =>
      countAlternatives(finding) < countAlternatives(findings[index]) ? removeLabelMismatch(finding) : finding,
    )
    .filter(({ kind, problems }) => kind !== "none" || problems.some(({ code }) => code !== reviewCodes.rejected));
}

function countAlternatives({ considered }: Proposal): number {
  return listConjuncts(considered).length;
}

/** The alternatives of a label mismatch are what the label implies, so the rejection of one dismisses it. */
function removeLabelMismatch(finding: Proposal): Proposal {
  return { ...finding, problems: finding.problems.filter(({ code }) => code !== problemCodes.labelMismatch) };
}
