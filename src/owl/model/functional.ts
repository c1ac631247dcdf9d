import { type Prefixes, toPrefixedName } from "./curies.ts";
import { bagConstructs, setConstructs } from "./grammar.ts";
import { type Id, isLeaf, type NodeKind, nodeKinds, type Syntax } from "./syntax.ts";

/** The order in which OWL editors save operands: names first, by IRI, then constructs by kind and operands. */
export function compareStructure(syntax: Syntax, a: Id, b: Id): number {
  if (a === b) return 0;
  const kind: NodeKind = syntax.getKind(a);
  if (kind !== syntax.getKind(b)) return nodeKinds.indexOf(kind) - nodeKinds.indexOf(syntax.getKind(b));
  if (isLeaf(kind)) return syntax.getText(a) < syntax.getText(b) ? -1 : 1;
  const [operandsA, operandsB] = [getSortedOperands(syntax, a), getSortedOperands(syntax, b)];
  const mismatchIndex = operandsA.findIndex((operand, index) => operand !== operandsB[index]);
  if (mismatchIndex < 0 || mismatchIndex >= operandsB.length) return operandsA.length - operandsB.length;
  return compareStructure(syntax, operandsA[mismatchIndex], operandsB[mismatchIndex]);
}

/** Returns the operands of `construct` in an order that is independent of the input order. */
export function getSortedOperands(syntax: Syntax, construct: Id): Id[] {
  const kind = syntax.getKind(construct);
  const operands = syntax.getOperands(construct);
  const isUnordered = !isLeaf(kind) && (setConstructs.has(kind) || bagConstructs.has(kind));
  return isUnordered ? operands.sort((a, b) => compareStructure(syntax, a, b)) : operands;
}

/** An entity, expression or axiom in OWL functional syntax. */
export function toFunctional(syntax: Syntax, id: Id, prefixes: Prefixes = new Map()): string {
  const kind = syntax.getKind(id);
  if (kind === "IRI") return toPrefixedName(syntax.getText(id), prefixes) ?? formatFullIri(syntax.getText(id));
  if (isLeaf(kind)) return syntax.getText(id);
  const operands = getSortedOperands(syntax, id).map((operand) => toFunctional(syntax, operand, prefixes));
  return `${kind === "Opaque" ? "" : kind}(${operands.join(" ")})`;
}

/** An OBO id may contain characters that would terminate the IRI, so they are percent-encoded. */
function formatFullIri(iri: string): string {
  return `<${iri.replace(/[\s\p{Cc}<>"]/gu, encodeURIComponent)}>`;
}
