import { toManchester } from "../owl/model/manchester.ts";
import type { Id } from "../owl/model/syntax.ts";
import { createExpression, isProposable, normalizeExpression } from "./axioms.ts";
import type { BatchTerm } from "./decoding/batch.ts";
import { problemCodes } from "./errors.ts";
import type { OntologyIndex } from "./ontology-index/ontology-index.ts";
import { areOpposite } from "./parsing/polarity.ts";
import { createShape, listShapeClasses } from "./patterns/pattern.ts";
import { listConjuncts, type Proposal, type ProposalProblem, type ProposedConjunct } from "./proposal.ts";
import type { ConsistencyChecker } from "./validation/consistency-checker.ts";

/** Returns the defining conjuncts of `proposal` if a design pattern supplied them, otherwise none. */
export function listPatternConjuncts(proposal: Proposal): ProposedConjunct[] {
  return proposal.pattern === undefined ? [] : listConjuncts(proposal).filter(({ defining }) => defining !== false);
}

/** Returns whether `words` has every word of one name of `entity`. */
export function hasNameWords({ names }: OntologyIndex, words: ReadonlySet<number>, entity: Id): boolean {
  return names.words
    .slice(names.starts[entity], names.ends[entity])
    .some((name) => name.every((word) => words.has(word)));
}

/**
 * Returns a problem if the term's logical definition has another class in place of one that its label calls for:
 * `patternConjuncts` have a class that the label names, or the stated class has the opposite polarity. Roles are not
 * compared, because curators use related roles interchangeably.
 */
export function findLabelMismatch(
  ontologyIndex: OntologyIndex,
  { entity, label }: BatchTerm,
  patternConjuncts: readonly ProposedConjunct[],
  { ontology, reasoner, formatName }: ConsistencyChecker,
): ProposalProblem | undefined {
  const { syntax } = ontology;
  const definitions = ontologyIndex.hierarchy.told.getDefinitions(entity);
  if (patternConjuncts.length === 0 || !definitions.every((expression) => isProposable(syntax, expression)))
    return undefined;
  const collectClasses = (expressions: readonly Id[]): Set<Id> =>
    new Set(expressions.flatMap((id) => listShapeClasses(createShape(syntax, normalizeExpression(syntax, id)))));
  const statedClasses = collectClasses(definitions);
  const expectedClasses = collectClasses(patternConjuncts.map((conjunct) => createExpression(ontology, conjunct)));
  const [extraClasses, missingClasses] = [
    statedClasses.difference(expectedClasses),
    expectedClasses.difference(statedClasses),
  ];
  // With more differences, the term follows another pattern.
  if (extraClasses.size !== 1 || missingClasses.size !== 1) return undefined;
  const [[stated], [expected]] = [extraClasses, missingClasses];
  const labelWords = new Set(ontologyIndex.parseField("label", label).words);
  const isAnotherClassNamed =
    hasNameWords(ontologyIndex, labelWords, expected) &&
    !hasNameWords(ontologyIndex, labelWords, stated) &&
    !reasoner.isSubClassOf(stated, expected);
  if (!isAnotherClassNamed && !areOpposite(ontologyIndex.getPolarity(entity), ontologyIndex.getPolarity(stated)))
    return undefined;
  const formatClass = (id: Id): string => `${formatName(id)} (${ontology.getId(id)})`;
  return {
    code: problemCodes.labelMismatch,
    message: `The label implies ${formatClass(expected)}, but the logical definition has ${formatClass(stated)}.`,
    explanation: definitions.map((expression) =>
      toManchester(syntax, syntax.equivalent(entity, expression), formatName),
    ),
  };
}
