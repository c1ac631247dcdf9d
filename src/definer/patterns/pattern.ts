import { sortShortList } from "../../core/collections.ts";
import { type Id, type Syntax, thing } from "../../owl/model/syntax.ts";
import { partitionConjuncts } from "../../owl/model/told.ts";
import { roleGroupIri } from "../axioms.ts";
import { type Conjunct, type Hierarchy, isA, type RoleNumber } from "../ontology-index/hierarchy.ts";
import type { Template } from "./template.ts";

/** An intersection in which some classes are slots. */
export interface Shape {
  /** A class id or, if negative, the bitwise complement of a slot's index. */
  readonly classes: readonly number[];
  readonly restrictions: readonly { readonly role: Id; readonly filler: Shape }[];
}

/** A term whose logical definition is a pattern's shape with `fillers` in its slots. */
export interface PatternInstance {
  readonly term: Id;
  readonly fillers: readonly Id[];
}

/** A design pattern. */
export interface Pattern {
  readonly shape: Shape;
  readonly slotCount: number;
  /** The number of `instances` whose label has each template. */
  readonly labelTemplates: Map<Template, number>;
  readonly instances: PatternInstance[];
}

/** Converts an expression that satisfies `isProposable` to a shape with no slots. */
export function createShape(syntax: Syntax, expression: Id): Shape {
  if (syntax.isNamed(expression)) return { classes: expression === thing ? [] : [expression], restrictions: [] };
  const { parents, restrictions } = partitionConjuncts(syntax, expression);
  return {
    classes: parents,
    restrictions: restrictions.map(({ role, filler }) => ({ role, filler: createShape(syntax, filler) })),
  };
}

/** Returns `shape` with `map` applied to each class and slot. */
export function mapShape({ classes, restrictions }: Shape, map: (item: number) => number): Shape {
  return {
    classes: classes.map(map),
    restrictions: restrictions.map(({ role, filler }) => ({ role, filler: mapShape(filler, map) })),
  };
}

export function fillShape(shape: Shape, fillers: readonly Id[]): Shape {
  return mapShape(shape, (item) => (item < 0 ? fillers[~item] : item));
}

/** Returns the class expression of a shape that has no slots. */
export function createShapeExpression(syntax: Syntax, { classes, restrictions }: Shape): Id {
  const operands = restrictions.map(({ role, filler }) => syntax.some(role, createShapeExpression(syntax, filler)));
  return syntax.and([...classes, ...operands]);
}

/** Returns a key that is equal for shapes that differ only in the order of operands. */
export function getShapeKey({ classes, restrictions }: Shape): string {
  const operandKeys = classes.map(String);
  for (const { role, filler } of restrictions) operandKeys.push(`${role}(${getShapeKey(filler)})`);
  return operandKeys.length === 1 ? operandKeys[0] : sortShortList(operandKeys, (a, b) => (a > b ? 1 : -1)).join(" ");
}

/** Returns the classes and slots of `shape` at any depth. */
export function listShapeClasses({ classes, restrictions }: Shape): number[] {
  const items = classes.slice();
  for (const { filler } of restrictions) for (const item of listShapeClasses(filler)) items.push(item);
  return items;
}

/** Returns whether `shape` is one class or slot. */
export function isAtomic({ classes, restrictions }: Shape): boolean {
  return classes.length === 1 && restrictions.length === 0;
}

/** Returns the parents and flat restrictions at the top level of a filled shape, and in its role groups. */
export function listFlatConjuncts(hierarchy: Hierarchy, { classes, restrictions }: Shape): Conjunct[] {
  return [
    ...classes.map((id) => hierarchy.createConjunct(isA, id)),
    ...restrictions.flatMap(({ role, filler }) => {
      if (isAtomic(filler)) return hierarchy.createConjunct(hierarchy.findRole(role) as RoleNumber, filler.classes[0]);
      return hierarchy.ontology.syntax.getText(role) === roleGroupIri ? listFlatConjuncts(hierarchy, filler) : [];
    }),
  ];
}

/** Returns the roles from the top level of `shape` to the first occurrence of `item`, or undefined if there is none. */
export function findRolePath({ classes, restrictions }: Shape, item: number): Id[] | undefined {
  if (classes.includes(item)) return [];
  for (const { role, filler } of restrictions) {
    const path = findRolePath(filler, item);
    if (path !== undefined) return [role, ...path];
  }
  return undefined;
}
