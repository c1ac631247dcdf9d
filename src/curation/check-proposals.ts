import { check } from "../owl/check.ts";
import type { LabelOptions } from "../owl/classify.ts";
import type { Ontology } from "../owl/model/ontology.ts";
import type { Id } from "../owl/model/syntax.ts";
import { Reasoner } from "../owl/reasoner/reasoner.ts";
import { computeCoverage, type EntityRecord, type Finding } from "../owl/reports/records.ts";
import type { BatchReport } from "./formats/batch-report.ts";
import { createLabelLookup } from "./patch/additions.ts";
import { findLogicViolations } from "./patch/consistency.ts";
import { planPatch, sortByLine } from "./patch/plan.ts";
import type { Submission } from "./patch/submission.ts";

/**
 * Reports the combined effect of the proposals. The axioms of `ontology` and `reasoner` are unchanged afterwards.
 * @param ontology - The ontology to check against.
 * @param proposals - The terms to check as one batch.
 * @param options - `lang` selects the language of labels.
 * @param reasoner - A reasoner for `ontology`, to avoid classifying it again.
 * @returns The new findings, the reclassified classes, and the errors for which `applyProposals` would reject the
 * batch.
 * @throws AxiomineError AX450 if a row has an invalid id or label, or AX458 if the ontology is inconsistent.
 */
export function checkProposals(
  ontology: Ontology,
  proposals: readonly Submission[],
  options: LabelOptions = {},
  reasoner = new Reasoner(ontology),
): BatchReport {
  const { additions, problems, warnings } = planPatch(ontology, proposals);
  const errors = sortByLine([...problems, ...findLogicViolations(ontology, reasoner, additions)]);
  const existingFindings = check(ontology, options, reasoner).findings;
  const getLabel = createLabelLookup(ontology, additions, options.lang);
  const toRecord = (entity: Id): EntityRecord => ({ id: ontology.getId(entity), label: getLabel(entity) ?? null });
  const terms = additions.filter(({ isNew, axioms }) => isNew || axioms.length > 0);
  return reasoner.whatIf(
    terms.flatMap(({ axioms }) => axioms),
    ({ unsatisfiable, equivalent, moved }) => {
      const findings: Finding[] = reasoner.isConsistent()
        ? [
            ...unsatisfiable.map((id) => ({ kind: "unsatisfiable" as const, entities: [toRecord(id)] })),
            ...equivalent.map((pair) => ({ kind: "equivalent" as const, entities: pair.map(toRecord) })),
          ]
        : [{ kind: "inconsistent", entities: [] }];
      const movedClasses = moved.map(({ subclass, parents }) => ({
        ...toRecord(subclass),
        isNew: !ontology.hasType(subclass, "class"),
        parents: parents.map(toRecord),
      }));
      const coverage = computeCoverage(ontology, reasoner);
      return {
        terms: terms.length,
        findings,
        moved: movedClasses,
        refusals: errors,
        warnings,
        existing: existingFindings,
        ...coverage,
      };
    },
  );
}
