import { snomed } from "../owl/model/namespaces.ts";
import type { Ontology } from "../owl/model/ontology.ts";
import { type Id, type Syntax, thing } from "../owl/model/syntax.ts";
import {
  getFillerClasses,
  type LabeledEntity,
  type Proposal,
  type ProposedConjunct,
  type ProposedConjuncts,
} from "./proposal.ts";

export const roleGroupIri = `${snomed}609096000`;

export function isRoleGroup(syntax: Syntax, expression: Id): boolean {
  return (
    syntax.getKind(expression) === "ObjectSomeValuesFrom" &&
    syntax.getOperand(expression, 0) === syntax.findIri(roleGroupIri)
  );
}

/** Replaces each role group among `conjuncts` by its members. */
export function ungroupConjuncts(syntax: Syntax, conjuncts: readonly Id[]): Id[] {
  return conjuncts.flatMap((conjunct) =>
    isRoleGroup(syntax, conjunct) ? syntax.getConjuncts(syntax.getOperand(conjunct, 1)) : conjunct,
  );
}

/** Flattens intersections and drops owl:Thing from them at any depth, so that structurally equal expressions have one id. */
export function normalizeExpression(syntax: Syntax, expression: Id): Id {
  const kind = syntax.getKind(expression);
  if (kind === "ObjectSomeValuesFrom")
    return syntax.some(syntax.getOperand(expression, 0), normalizeExpression(syntax, syntax.getOperand(expression, 1)));
  if (kind !== "ObjectIntersectionOf") return expression;
  return syntax.and(
    syntax.getConjuncts(expression).flatMap((id) => (id === thing ? [] : normalizeExpression(syntax, id))),
  );
}

/** Returns whether `expression` has only named classes, intersections and existential restrictions on named roles. */
export function isProposable(syntax: Syntax, expression: Id): boolean {
  const kind = syntax.getKind(expression);
  if (kind !== "ObjectIntersectionOf" && kind !== "ObjectSomeValuesFrom") return kind === "IRI";
  return syntax.getOperands(expression).every((operand) => isProposable(syntax, operand));
}

/** The fields of a proposal that have a logical meaning. */
export type ProposalLogic = Pick<Proposal, "id" | "kind" | "parents" | "restrictions">;

/** Returns the entity for `id`. An id that the ontology lacks, such as a new term's, is interned but not declared. */
export function internEntity(ontology: Ontology, id: string): Id {
  return ontology.syntax.iri(ontology.expandId(id));
}

/** Returns the id of `entity` and its label in `language`. */
export function toLabeledEntity(ontology: Ontology, entity: Id, language: string): LabeledEntity {
  const id = ontology.getId(entity);
  return { id, label: ontology.label(entity, language) ?? id };
}

/**
 * Converts a proposal to OWL axioms, without adding them to the ontology.
 * @param ontology - The ontology in which the axioms are interned.
 * @param proposal - The proposal, of which `id`, `kind`, `parents` and `restrictions` are used.
 * @returns The equivalence first, if there is one, then a SubClassOf for each other conjunct.
 */
export function axiomsOf(ontology: Ontology, { id, kind, parents, restrictions }: ProposalLogic): Id[] {
  const { syntax } = ontology;
  const term = internEntity(ontology, id);
  const selectExpressions = (isDefining: boolean): Id[] => {
    const isSelected = ({ defining }: { defining?: false }): boolean =>
      (kind === "equivalent" && defining !== false) === isDefining;
    return createExpressions(ontology, {
      parents: parents.filter(isSelected),
      restrictions: restrictions.filter(isSelected),
    });
  };
  const definition = selectExpressions(true);
  return [
    ...(definition.length > 0 ? [syntax.equivalent(term, syntax.and(definition))] : []),
    ...selectExpressions(false).map((superclass) => syntax.createSubClassOf(term, superclass)),
  ];
}

/** Returns a class expression for each parent, each ungrouped restriction and each role group. */
export function createExpressions(ontology: Ontology, { parents, restrictions }: ProposedConjuncts): Id[] {
  const { syntax } = ontology;
  const expressions = parents.map(({ id }) => internEntity(ontology, id));
  const groups = new Map<number, Id[]>();
  for (const restriction of restrictions) {
    const expression = createExpression(ontology, restriction);
    if (restriction.group === undefined) expressions.push(expression);
    else groups.getOrInsert(restriction.group, []).push(expression);
  }
  for (const members of groups.values()) expressions.push(syntax.some(syntax.iri(roleGroupIri), syntax.and(members)));
  return expressions;
}

/** Returns the class expression of `conjunct`, ignoring its role group. */
export function createExpression(ontology: Ontology, conjunct: ProposedConjunct): Id {
  if (!("role" in conjunct)) return internEntity(ontology, conjunct.id);
  const { syntax } = ontology;
  const { role, filler } = conjunct;
  const nested = createExpressions(ontology, { parents: [], restrictions: filler.restrictions ?? [] });
  const classes = getFillerClasses(filler).map(({ id }) => internEntity(ontology, id));
  return syntax.some(internEntity(ontology, role.id), syntax.and([...classes, ...nested]));
}
