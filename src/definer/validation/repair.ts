import { toManchester } from "../../owl/model/manchester.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { axiomsOf, createExpressions, internEntity } from "../axioms.ts";
import { problemCodes } from "../errors.ts";
import {
  listConjuncts,
  type Proposal,
  type ProposalProblem,
  type ProposedConjunct,
  partitionConjuncts,
} from "../proposal.ts";
import type { ConsistencyChecker } from "./consistency-checker.ts";

/**
 * Returns `proposal` with only the conjuncts that satisfy `predicate`. It remains an equivalence if every defining
 * conjunct does.
 */
export function filterConjuncts(proposal: Proposal, predicate: (conjunct: ProposedConjunct) => boolean): Proposal {
  const conjuncts = listConjuncts(proposal);
  const hasAllDefining = conjuncts.every((conjunct) => conjunct.defining === false || predicate(conjunct));
  const filtered = { ...proposal, ...partitionConjuncts(conjuncts.filter(predicate)) };
  return proposal.kind === "equivalent" && hasAllDefining ? filtered : toSubclassProposal(filtered);
}

export function toSubclassProposal({ pattern: _pattern, ...proposal }: Proposal): Proposal {
  const conjuncts = listConjuncts(proposal).map(({ defining: _, ...conjunct }) => conjunct);
  return { ...proposal, kind: conjuncts.length > 0 ? "subclass" : "none", ...partitionConjuncts(conjuncts) };
}

function withProblem(proposal: Proposal, problem: ProposalProblem): Proposal {
  return { ...proposal, problems: [...proposal.problems, problem] };
}

/** Moves every asserted conjunct to `considered`, and adds `problem`. */
export function toAbstention(proposal: Proposal, problem: ProposalProblem): Proposal {
  const considered = partitionConjuncts([
    ...listConjuncts(toSubclassProposal(proposal)),
    ...listConjuncts(proposal.considered),
  ]);
  return withProblem({ ...filterConjuncts(proposal, () => false), considered }, problem);
}

/** Removes the redundant and violating conjuncts, and adds the result to the accepted proposals of `checker`. */
export function repairProposal(unchecked: Proposal, checker: ConsistencyChecker): Proposal {
  let proposal = removeEntailedConjuncts(unchecked, checker);
  if (proposal.kind === "none" || checker.tryAccept(proposal)) return proposal;
  proposal = removeEntailedConjuncts(removeViolatingConjuncts(proposal, checker), checker);
  checker.tryAccept(proposal);
  return proposal;
}

/** Removes each conjunct that the others or the existing term entail, in ascending order of score. */
function removeEntailedConjuncts(proposal: Proposal, { ontology, reasoner }: ConsistencyChecker): Proposal {
  const { syntax } = ontology;
  const term = internEntity(ontology, proposal.id);
  const existing = ontology.hasType(term, "class") ? [term] : [];
  const intersect = (conjuncts: readonly ProposedConjunct[], ...extraOperands: Id[]): Id =>
    syntax.and([...createExpressions(ontology, partitionConjuncts(conjuncts)), ...extraOperands]);
  const isDefining = (conjunct: ProposedConjunct): boolean =>
    proposal.kind === "equivalent" && conjunct.defining !== false;
  const hasDefiningParent = proposal.parents.some(isDefining);
  let retained = listConjuncts(proposal);
  // An unsatisfiable class entails everything, so it is left to `removeViolatingConjuncts`.
  if (retained.length === 0 || !reasoner.isSatisfiable(intersect(retained, ...existing))) return proposal;
  // A pattern's conjuncts are kept even if redundant, so that the term is written as its siblings are.
  const removable = retained.filter((conjunct) => proposal.pattern === undefined || !isDefining(conjunct));
  const canEntail = (premise: ProposedConjunct, conjunct: ProposedConjunct): boolean => {
    if (isDefining(conjunct)) return isDefining(premise);
    // An equivalence with no named class does not replace a parent, or the term would have none before classification.
    return hasDefiningParent || "role" in conjunct || !isDefining(premise);
  };
  for (const conjunct of removable.sort((a, b) => a.score - b.score)) {
    const others = retained.filter((other) => other !== conjunct);
    const rest = others.filter((other) => canEntail(other, conjunct));
    // An equivalence to one named class is a duplicate, which the consistency checker reports.
    if (isDefining(conjunct) ? rest.length < 2 : rest.length + existing.length === 0) continue;
    const premise = isDefining(conjunct) ? intersect(rest) : intersect(rest, ...existing);
    if (reasoner.isSubClassOf(premise, intersect([...rest, conjunct]))) retained = others;
  }
  if (retained.length > 0) return { ...proposal, ...partitionConjuncts(retained) };
  const message = "The term already has all that was found for it.";
  return withProblem(
    filterConjuncts(proposal, () => false),
    { code: problemCodes.alreadyPresent, message },
  );
}

/**
 * Adds the conjuncts one at a time, parents first and then by descending score, and withdraws each that causes a
 * violation.
 */
function removeViolatingConjuncts(proposal: Proposal, checker: ConsistencyChecker): Proposal {
  const { ontology } = checker;
  const retained = new Set<ProposedConjunct>();
  const problems = [...proposal.problems];
  const compareByPriority = (a: ProposedConjunct, b: ProposedConjunct): number =>
    Number("role" in a) - Number("role" in b) || b.score - a.score;
  for (const conjunct of listConjuncts(proposal).sort(compareByPriority)) {
    const trial = toSubclassProposal(filterConjuncts(proposal, (other) => other === conjunct || retained.has(other)));
    const violation = checker.findViolation(trial);
    if (violation === undefined) retained.add(conjunct);
    else {
      const text = toManchester(
        ontology.syntax,
        createExpressions(ontology, partitionConjuncts([conjunct]))[0],
        checker.formatName,
      );
      problems.push(checker.explain(trial, violation, `Withdrawn: ${text}`));
    }
  }
  const valid = { ...filterConjuncts(proposal, (conjunct) => retained.has(conjunct)), problems };
  const violation = valid.kind === "equivalent" ? checker.findViolation(valid) : undefined;
  if (violation === undefined) return valid;
  // An existing term may already have every conjunct, in which case nothing is proposed.
  const outcome = proposal.existing
    ? "Not proposed as an equivalence, since that"
    : "Proposed as a subclass, since the equivalence";
  return withProblem(toSubclassProposal(valid), checker.explain(valid, violation, outcome));
}

/** Abstains for a term that already has `definition`, since a term has at most one logical definition. */
export function reportExistingDefinition(
  proposal: Proposal,
  definition: Id,
  { ontology, formatName }: ConsistencyChecker,
): Proposal {
  const { syntax } = ontology;
  const axiom = syntax.equivalent(internEntity(ontology, proposal.id), definition);
  const explanation = [toManchester(syntax, axiom, formatName)];
  return toAbstention(
    proposal,
    axiomsOf(ontology, proposal).includes(axiom)
      ? { code: problemCodes.alreadyPresent, message: "This logical definition is already present.", explanation }
      : {
          code: problemCodes.alreadyDefined,
          message: "It would conflict with the logical definition that the term already has.",
          explanation,
        },
  );
}
