import { ensureCapacity, sortShortList } from "../../core/collections.ts";
import { copyString } from "./document.ts";
import { bagConstructs, type Construct, grammar, setConstructs } from "./grammar.ts";
import { owl, xsd } from "./namespaces.ts";

/** An interned IRI, literal, expression or axiom. Two ids are equal if and only if their structures are equal. */
export type Id = number;

export type NodeKind = Construct | "IRI" | "Anonymous" | "Literal" | "Number";

/** Indexed by the code that `Syntax` stores. */
export const nodeKinds: readonly NodeKind[] = [
  "IRI",
  "Anonymous",
  "Number",
  "Literal",
  ...(Object.keys(grammar) as Construct[]),
];
const codeByKind = new Map(nodeKinds.map((kind, code) => [kind, code]));

export const thing: Id = 0;
export const nothing: Id = 1;
export const topRole: Id = 2;
export const bottomRole: Id = 3;

export interface Literal {
  readonly text: string;
  /** A language tag in lower case, or "". */
  readonly language: string;
  /** An IRI. Strings have none. */
  readonly datatype?: string;
}

/**
 * Interns OWL entities, expressions and axioms as small integers. Creating an expression or axiom does not assert it:
 * `Ontology.add` does. An operand's id is always lower than that of the construct that contains it.
 */
export class Syntax {
  private nodeCount = 0;
  private kindCodes = new Uint8Array(1024);
  /** Node `id` has the cells from `starts[id]` to `starts[id + 1]`: its operands, or a leaf's index in `texts`. */
  private starts = new Int32Array(1024);
  private cells = new Int32Array(1024);
  private readonly texts: string[] = [];
  private readonly idByIri = new Map<string, Id>();
  private readonly idByLeafText = new Map<string, Id>();
  /** Open addressing over the constructs. 0 marks a free slot, since id 0 is an IRI. */
  private slots = new Int32Array(1024);

  constructor() {
    for (const name of ["Thing", "Nothing", "topObjectProperty", "bottomObjectProperty"]) this.iri(owl + name);
  }

  /** The exclusive upper bound of the ids. */
  get size(): number {
    return this.nodeCount;
  }

  getKind(id: Id): NodeKind {
    return nodeKinds[this.kindCodes[id]];
  }

  isNamed(id: Id): boolean {
    return this.getKind(id) === "IRI";
  }

  /** Returns the IRI of a named entity, or the functional syntax of any other leaf. */
  getText(leaf: Id): string {
    return this.texts[this.cells[this.starts[leaf]]];
  }

  getArity(construct: Id): number {
    return this.starts[construct + 1] - this.starts[construct];
  }

  getOperand(construct: Id, index: number): Id {
    return this.cells[this.starts[construct] + index];
  }

  getOperands(construct: Id): Id[] {
    const operands = new Array<Id>(this.getArity(construct));
    for (let index = 0; index < operands.length; index++) operands[index] = this.getOperand(construct, index);
    return operands;
  }

  /** Returns the flattened operands of an intersection, or `[expression]` for any other expression. */
  getConjuncts(expression: Id): Id[] {
    if (this.getKind(expression) !== "ObjectIntersectionOf") return [expression];
    const operands = this.getOperands(expression);
    const isFlat = operands.every((operand) => this.getKind(operand) !== "ObjectIntersectionOf");
    return isFlat ? operands : operands.flatMap((operand) => this.getConjuncts(operand));
  }

  findIri(iri: string): Id | undefined {
    return this.idByIri.get(iri);
  }

  /**
   * Interns an IRI.
   * @param iri - A full IRI.
   * @returns Its id.
   */
  iri(iri: string): Id {
    return this.idByIri.get(iri) ?? this.addLeaf("IRI", iri, this.idByIri);
  }

  createAnonymous(name: string): Id {
    return this.internLeaf("Anonymous", `_:${name}`);
  }

  createNumber(value: number): Id {
    return this.internLeaf("Number", String(value));
  }

  createLiteral({ text, language, datatype }: Literal): Id {
    const type = datatype === undefined || datatype === `${xsd}string` ? "" : `^^<${datatype}>`;
    return this.internLeaf("Literal", quoteString(text) + (language === "" ? type : `@${language}`));
  }

  /**
   * Creates an existential restriction.
   * @param role - An object property.
   * @param filler - A class expression.
   * @returns The id of `role some filler`.
   */
  some(role: Id, filler: Id): Id {
    return this.create("ObjectSomeValuesFrom", [role, filler]);
  }

  /**
   * Creates an intersection.
   * @param operands - Class expressions.
   * @returns The id of their intersection, or of owl:Thing if there are none.
   */
  and(operands: readonly Id[]): Id {
    return operands.length === 0 ? thing : this.create("ObjectIntersectionOf", operands);
  }

  createSubClassOf(subclass: Id, superclass: Id): Id {
    return this.create("SubClassOf", [subclass, superclass]);
  }

  /**
   * Creates an EquivalentClasses axiom, without asserting it.
   * @param first - A class expression.
   * @param second - A class expression.
   * @returns The axiom's id.
   */
  equivalent(first: Id, second: Id): Id {
    return this.create("EquivalentClasses", [first, second]);
  }

  /** Interns any construct. An intersection or union of one operand is that operand. */
  create(construct: Construct, inputOperands: readonly Id[]): Id {
    const operands = normalizeOperands(construct, inputOperands);
    if (operands.length === 1 && (construct === "ObjectIntersectionOf" || construct === "ObjectUnionOf")) {
      return operands[0];
    }
    const id = this.append(construct, operands);
    const slot = this.findSlot(id);
    if (this.slots[slot] !== 0) {
      this.nodeCount--;
      return this.slots[slot];
    }
    this.slots[slot] = id;
    if ((id - this.texts.length) * 2 > this.slots.length) this.rehash();
    return id;
  }

  /**
   * Copies a node of another instance into this one.
   * @param id - The node's id in `source`.
   * @param source - The other instance.
   * @param copies - For many calls: an array of `source.size` zeros, in which the ids of the copies are cached.
   * @returns The node's id here.
   */
  copy(id: Id, source: Syntax, copies?: Int32Array): Id {
    if (copies === undefined) return this.copyNode(id, source, copies);
    copies[id] ||= this.copyNode(id, source, copies);
    return copies[id];
  }

  private copyNode(id: Id, source: Syntax, copies: Int32Array | undefined): Id {
    const kind = source.getKind(id);
    if (isLeaf(kind)) return kind === "IRI" ? this.iri(source.getText(id)) : this.internLeaf(kind, source.getText(id));
    return this.create(
      kind,
      source.getOperands(id).map((operand) => this.copy(operand, source, copies)),
    );
  }

  private internLeaf(kind: NodeKind, text: string): Id {
    return this.idByLeafText.get(text) ?? this.addLeaf(kind, text, this.idByLeafText);
  }

  private addLeaf(kind: NodeKind, slice: string, idByText: Map<string, Id>): Id {
    const text = copyString(slice);
    const id = this.append(kind, [this.texts.push(text) - 1]);
    idByText.set(text, id);
    return id;
  }

  private append(kind: NodeKind, cells: readonly number[]): Id {
    const id = this.nodeCount++;
    if (id === this.kindCodes.length) this.kindCodes = ensureCapacity(this.kindCodes, id + 1);
    this.kindCodes[id] = codeByKind.get(kind) as number;
    const start = this.starts[id];
    if (id + 2 > this.starts.length) this.starts = ensureCapacity(this.starts, id + 2);
    if (start + cells.length > this.cells.length) this.cells = ensureCapacity(this.cells, start + cells.length);
    for (let index = 0; index < cells.length; index++) this.cells[start + index] = cells[index];
    this.starts[id + 1] = start + cells.length;
    return id;
  }

  /** Returns the slot of the node that equals `id`, or else the free slot in which to insert it. */
  private findSlot(id: Id): number {
    let hash = Math.imul(this.kindCodes[id], 0x85ebca6b);
    for (let offset = this.starts[id]; offset < this.starts[id + 1]; offset++) {
      hash = Math.imul(hash ^ this.cells[offset], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const mask = this.slots.length - 1;
    let slot = hash & mask;
    while (this.slots[slot] !== 0 && !this.isSameNode(this.slots[slot], id)) slot = (slot + 1) & mask;
    return slot;
  }

  private isSameNode(first: Id, second: Id): boolean {
    const arity = this.getArity(first);
    if (arity !== this.getArity(second)) return false;
    for (let index = 0; index < arity; index++) {
      if (this.getOperand(first, index) !== this.getOperand(second, index)) return false;
    }
    return this.kindCodes[first] === this.kindCodes[second];
  }

  private rehash(): void {
    const oldSlots = this.slots;
    this.slots = new Int32Array(oldSlots.length * 4);
    for (let slot = 0; slot < oldSlots.length; slot++) {
      if (oldSlots[slot] !== 0) this.slots[this.findSlot(oldSlots[slot])] = oldSlots[slot];
    }
  }
}

function normalizeOperands(construct: Construct, operands: readonly Id[]): readonly Id[] {
  let isAscending = true;
  for (let index = 1; index < operands.length; index++) isAscending &&= operands[index - 1] < operands[index];
  if (isAscending || !(setConstructs.has(construct) || bagConstructs.has(construct))) return operands;
  const sorted = sortShortList(operands.slice(), (a, b) => a - b);
  return bagConstructs.has(construct) ? sorted : sorted.filter((id, index) => index === 0 || id !== sorted[index - 1]);
}

export function isLeaf(kind: NodeKind): kind is Exclude<NodeKind, Construct> {
  return kind === "IRI" || kind === "Anonymous" || kind === "Literal" || kind === "Number";
}

/** Formats `text` as a string of functional syntax. */
export function quoteString(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
