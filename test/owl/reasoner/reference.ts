import { nothing, type Syntax, thing } from "../../../src/owl/model/syntax.ts";

/**
 * Textbook EL++ saturation: applies every rule to every expression until a fixed point, with no index or optimization.
 * Returns the subsumption test between `classes`.
 */
export function createNaiveReasoner(syntax: Syntax, axioms: readonly number[], classes: readonly number[]) {
  const inclusions: number[][] = [];
  const roleInclusions: { path: number[]; role: number }[] = [];
  const ranges: number[][] = [];
  const reflexive: number[] = [];
  const assertions: number[][] = [];
  const nominals = new Set<number>();
  const internNominal = (individual: number) => {
    nominals.add(syntax.create("ObjectOneOf", [individual]));
    return syntax.create("ObjectOneOf", [individual]);
  };
  const listPairs = (ids: number[]) => ids.flatMap((a, i) => ids.filter((_, j) => i !== j).map((b) => [a, b]));
  const addDisjointness = (ids: number[]) =>
    inclusions.push(...listPairs(ids).map((pair) => [syntax.and(pair), nothing]));
  const translations: Record<string, (operands: number[]) => unknown> = {
    SubClassOf: (operands) => inclusions.push(operands),
    EquivalentClasses: (operands) => inclusions.push(...listPairs(operands)),
    DisjointClasses: addDisjointness,
    SubObjectPropertyOf: ([sub, role]) =>
      roleInclusions.push({ path: syntax.isNamed(sub) ? [sub] : syntax.getOperands(sub), role }),
    TransitiveObjectProperty: ([role]) => roleInclusions.push({ path: [role, role], role }),
    ReflexiveObjectProperty: ([role]) => reflexive.push(role),
    ObjectPropertyDomain: ([role, domain]) => inclusions.push([syntax.some(role, thing), domain]),
    ObjectPropertyRange: (operands) => ranges.push(operands),
    ClassAssertion: ([type, individual]) => inclusions.push([internNominal(individual), type]),
    ObjectPropertyAssertion: ([role, a, b]) => assertions.push([role, internNominal(a), internNominal(b)]),
    SameIndividual: (operands) => inclusions.push(...listPairs(operands.map(internNominal))),
    DifferentIndividuals: (operands) => addDisjointness(operands.map(internNominal)),
  };
  for (const axiom of axioms) translations[syntax.getKind(axiom)](syntax.getOperands(axiom));

  // The canonical model. Each existential has its own element, so a range applies only to the successors of its role.
  interface Element {
    types: Set<number>;
    successors: Map<number, Set<Element>>;
  }
  const elements = new Map<string, Element>();
  let isChanged = true;
  const addTracked = <T>(set: Set<T>, item: T) => {
    isChanged ||= !set.has(item);
    set.add(item);
  };
  const getElement = (type: number, role = "") => {
    const key = `${role}/${type}`;
    if (!elements.has(key)) elements.set(key, { types: new Set([type, thing]), successors: new Map() });
    return elements.get(key) as Element;
  };
  const getSuccessors = (from: Element, role: number) => {
    if (!from.successors.has(role)) from.successors.set(role, new Set());
    return from.successors.get(role) as Set<Element>;
  };
  const isInstanceOf = (node: Element, concept: number): boolean => {
    if (node.types.has(concept)) return true;
    if (syntax.getKind(concept) === "ObjectIntersectionOf")
      return syntax.getOperands(concept).every((c) => isInstanceOf(node, c));
    if (syntax.getKind(concept) !== "ObjectSomeValuesFrom") return false;
    return [...getSuccessors(node, syntax.getOperand(concept, 0))].some((next) =>
      isInstanceOf(next, syntax.getOperand(concept, 1)),
    );
  };
  const decomposeType = (node: Element, type: number) => {
    for (const conjunct of syntax.getConjuncts(type)) addTracked(node.types, conjunct);
    if (syntax.getKind(type) !== "ObjectSomeValuesFrom") return;
    const [role, filler] = syntax.getOperands(type);
    addTracked(getSuccessors(node, role), getElement(filler, String(role)));
  };
  const applyRoleAxioms = (node: Element) => {
    for (const role of reflexive) addTracked(getSuccessors(node, role), node);
    for (const { path, role } of roleInclusions) {
      const ends = path.reduce((from, step) => [...new Set(from.flatMap((e) => [...getSuccessors(e, step)]))], [node]);
      for (const end of ends) addTracked(getSuccessors(node, role), end);
    }
    for (const [role, range] of ranges) for (const next of getSuccessors(node, role)) addTracked(next.types, range);
  };

  for (const type of [thing, ...classes, ...nominals]) getElement(type);
  // Role assertions apply to every copy of an individual, and equal individuals share all their types.
  const propagateNominals = (node: Element) => {
    for (const [role, a, b] of assertions) if (node.types.has(a)) addTracked(getSuccessors(node, role), getElement(b));
    for (const id of nominals)
      if (node.types.has(id)) for (const type of getElement(id).types) addTracked(node.types, type);
  };
  while (isChanged) {
    isChanged = false;
    for (const node of elements.values()) {
      for (const type of node.types) decomposeType(node, type);
      for (const [subclass, superclass] of inclusions)
        if (isInstanceOf(node, subclass)) addTracked(node.types, superclass);
      applyRoleAxioms(node);
      propagateNominals(node);
      const allSuccessors = [...node.successors.values()].flatMap((set) => [...set]);
      if (allSuccessors.some((next) => next.types.has(nothing))) addTracked(node.types, nothing);
    }
  }
  const isConsistent = [thing, ...nominals].every((id) => !getElement(id).types.has(nothing));
  return (subclass: number, superclass: number) =>
    !isConsistent || getElement(subclass).types.has(nothing) || isInstanceOf(getElement(subclass), superclass);
}
