import { type Construct, getOperandSort, grammar, type Sort } from "./grammar.ts";
import { type Id, isLeaf, type Syntax } from "./syntax.ts";

const descriptionBySort: Record<Sort, string> = {
  class: "a class",
  role: "an object property",
  dataProperty: "a data property",
  annotationProperty: "an annotation property",
  individual: "an individual",
  datatype: "a datatype",
  literal: "a literal",
  number: "a number",
  chain: "an object property or a chain",
  any: "anything",
  axiom: "an axiom",
};

/** Returns an error message if `operands` are invalid for `construct`. */
export function findOperandError(syntax: Syntax, construct: Construct, operands: readonly Id[]): string | undefined {
  const signature = grammar[construct];
  const { minArity, maxArity } = signature;
  if (operands.length < minArity || operands.length > maxArity) {
    return `${construct} has too ${operands.length < minArity ? "few" : "many"} operands: ${operands.length}.`;
  }
  for (let index = 0; index < operands.length; index++) {
    const sort = getOperandSort(signature, index);
    if (!matchesSort(syntax, operands[index], sort))
      return `Operand ${index + 1} of ${construct} must be ${descriptionBySort[sort]}.`;
  }
  return undefined;
}

function matchesSort(syntax: Syntax, id: Id, sort: Sort): boolean {
  const kind = syntax.getKind(id);
  if (kind === "IRI") return sort !== "literal" && sort !== "number";
  if (sort === "any") return true;
  if (isLeaf(kind)) return sort === (kind === "Anonymous" ? "individual" : kind.toLowerCase());
  const { resultSort } = grammar[kind];
  return resultSort === sort || (resultSort === "role" && sort === "chain");
}
