import { createCheckReport, findViolations, type Violation } from "../check.ts";
import type { LabelOptions } from "../classify.ts";
import type { Ontology } from "../model/ontology.ts";
import { Reasoner } from "../reasoner/reasoner.ts";
import type { CheckReport } from "../reports/records.ts";
import type { Baseline } from "./baseline.ts";
import { serializeViolation } from "./violations.ts";

/**
 * Like `check`, but reports only the problems that `baseline` does not have, also in terms that did not change. An
 * inconsistency is always reported, since it hides every other logical problem.
 */
export async function checkChanges(
  ontology: Ontology,
  baseline: Baseline,
  { lang }: LabelOptions = {},
): Promise<CheckReport> {
  const reasoner = new Reasoner(ontology);
  const violations = findViolations(ontology, reasoner);
  const serializedViolations = violations.map((violation) => serializeViolation(ontology, violation));
  const existingViolations =
    violations.length === 0 ? [] : await baseline.findViolations(serializedViolations.flatMap(({ iris }) => iris));
  const existingByKey = new Map(
    existingViolations.flatMap((violation) => violation.iris.map((iri) => [`${violation.kind} ${iri}`, violation])),
  );
  const newViolations = violations.flatMap((violation, index): Violation[] => {
    const { kind, iris, axioms } = serializedViolations[index];
    const [existing, ...others] = iris.map((iri) => existingByKey.get(`${kind} ${iri}`));
    if (existing === undefined || others.some((other) => other !== existing)) return [violation];
    const existingAxioms = new Set(existing.axioms);
    const newAxioms = violation.axioms?.filter((_, axiomIndex) => !existingAxioms.has(axioms[axiomIndex])) ?? [];
    return newAxioms.length > 0 ? [{ ...violation, axioms: newAxioms }] : [];
  });
  return {
    ...createCheckReport(ontology, reasoner, newViolations, lang),
    changed: (await baseline.comparison).changedTerms.length,
    existing: violations.length - newViolations.length,
  };
}
