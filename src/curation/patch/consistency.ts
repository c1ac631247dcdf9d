import type { Problem } from "../../core/error.ts";
import { ConsistencyChecker } from "../../definer/validation/consistency-checker.ts";
import { createLabelFormatter } from "../../owl/model/manchester.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { type Id, thing } from "../../owl/model/syntax.ts";
import type { Reasoner } from "../../owl/reasoner/reasoner.ts";
import { type Addition, createLabelLookup } from "./additions.ts";
import { createLogicViolationProblem, createUncheckableBatchError } from "./errors.ts";

/**
 * Returns a problem for each row that would fail an ODK build, given the valid rows before it. Violations that the
 * ontology already has are ignored.
 */
export function findLogicViolations(ontology: Ontology, reasoner: Reasoner, additions: readonly Addition[]): Problem[] {
  if (!reasoner.isConsistent()) {
    const location = { file: ontology.documents[0]?.name };
    throw createUncheckableBatchError(
      location,
      "The ontology is inconsistent.",
      "Run axiomine check on it to see why.",
    );
  }
  const { syntax } = ontology;
  const formatName = createLabelFormatter(ontology, createLabelLookup(ontology, additions));
  const checker = new ConsistencyChecker(ontology, reasoner, formatName);
  const isRoleSatisfiable = (role: Id): boolean => reasoner.isSatisfiable(syntax.some(role, thing));
  const roles = ontology.listEntities("role").filter(isRoleSatisfiable);
  const findViolations = ({ submission, entity, axioms }: Addition): Problem[] => {
    const { location = {} } = submission;
    const subject = `The row of ${formatName(entity)}`;
    // The checker ignores an excluded parent that is already entailed, but asserting one is a new violation.
    const assertedConjuncts = axioms.flatMap((axiom) =>
      syntax.getOperands(axiom).flatMap((operand) => syntax.getConjuncts(operand)),
    );
    const excludedParent = ontology
      .getTerm(entity)
      .excludedParents.find((parent) => assertedConjuncts.includes(parent));
    if (excludedParent !== undefined) {
      return [
        createLogicViolationProblem(
          location,
          `${subject} has the parent ${formatName(excludedParent)}, which excluded_subClassOf rules out.`,
        ),
      ];
    }
    if (submission.parents.some(({ id }) => id === submission.id)) {
      return [createLogicViolationProblem(location, `${subject} makes the term its own parent.`)];
    }
    const violation = checker.tryAccept(submission) ? undefined : checker.findViolation(submission);
    if (violation === undefined) return [];
    const { message, explanation } = checker.explain(submission, violation, subject);
    return [createLogicViolationProblem(location, message, explanation)];
  };
  try {
    const problems = additions.filter(({ axioms }) => axioms.length > 0).flatMap(findViolations);
    const location = { file: additions[0]?.submission.location?.file };
    for (const role of roles.filter((role) => !isRoleSatisfiable(role))) {
      problems.push(
        createLogicViolationProblem(location, `The batch would make the relation ${formatName(role)} unsatisfiable.`),
      );
    }
    return problems;
  } finally {
    checker.retractAll();
  }
}
