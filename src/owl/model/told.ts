import { appendItem, emptyList } from "../../core/collections.ts";
import type { Ontology } from "./ontology.ts";
import { type Id, type Syntax, thing } from "./syntax.ts";

/** `role some filler`. The filler is a named class or a nested expression. */
export interface Restriction {
  readonly role: Id;
  readonly filler: Id;
}

/** The conjuncts of a class expression, partitioned by kind. */
export interface Conjuncts {
  /** Named classes, other than owl:Thing. */
  readonly parents: readonly Id[];
  readonly restrictions: readonly Restriction[];
  /** Anything else, such as a union or a cardinality. */
  readonly others: readonly Id[];
}

export function partitionConjuncts(syntax: Syntax, ...expressions: Id[]): Conjuncts {
  const parents: Id[] = [];
  const restrictions: Restriction[] = [];
  const others: Id[] = [];
  const conjuncts = new Set<Id>();
  for (const expression of expressions) for (const conjunct of syntax.getConjuncts(expression)) conjuncts.add(conjunct);
  for (const conjunct of conjuncts) {
    if (conjunct === thing) continue;
    if (syntax.isNamed(conjunct)) parents.push(conjunct);
    else if (syntax.getKind(conjunct) === "ObjectSomeValuesFrom" && syntax.isNamed(syntax.getOperand(conjunct, 0))) {
      restrictions.push({ role: syntax.getOperand(conjunct, 0), filler: syntax.getOperand(conjunct, 1) });
    } else others.push(conjunct);
  }
  return { parents, restrictions, others };
}

/** The asserted axioms of each named class and role, as of construction time. */
export class ToldIndex {
  private readonly syntax: Syntax;
  private readonly superclassesById: IdLists;
  private readonly equivalentsById: IdLists;
  private readonly superRolesById: IdLists = [];

  constructor({ syntax, axioms }: Ontology) {
    this.syntax = syntax;
    this.superclassesById = new Array(syntax.size);
    this.equivalentsById = new Array(syntax.size);
    for (const axiom of axioms) {
      const kind = syntax.getKind(axiom);
      if (kind === "EquivalentClasses") this.addEquivalents(syntax.getOperands(axiom));
      else if (
        (kind === "SubClassOf" || kind === "SubObjectPropertyOf") &&
        syntax.isNamed(syntax.getOperand(axiom, 0))
      ) {
        const superById = kind === "SubClassOf" ? this.superclassesById : this.superRolesById;
        appendToList(superById, syntax.getOperand(axiom, 0), syntax.getOperand(axiom, 1));
      }
    }
  }

  /** Returns the right-hand sides of the SubClassOf axioms of `namedClass`. */
  getSuperclasses(namedClass: Id): readonly Id[] {
    return this.superclassesById[namedClass] ?? emptyList;
  }

  /**
   * Returns the logical definitions of `namedClass`: the anonymous expressions that it is asserted to be equivalent to.
   */
  getDefinitions(namedClass: Id): Id[] {
    return (this.equivalentsById[namedClass] ?? emptyList).filter((other) => !this.syntax.isNamed(other));
  }

  /** Returns the named classes that `namedClass` is asserted to be equivalent to. */
  getEquivalents(namedClass: Id): Id[] {
    return (this.equivalentsById[namedClass] ?? emptyList).filter((other) => this.syntax.isNamed(other));
  }

  /** Returns the distinct parents and restrictions of the definitions and superclasses of `namedClass`. */
  getConjuncts(namedClass: Id): Conjuncts {
    return partitionConjuncts(this.syntax, ...this.getDefinitions(namedClass), ...this.getSuperclasses(namedClass));
  }

  getSuperRoles(role: Id): readonly Id[] {
    return this.superRolesById[role] ?? emptyList;
  }

  private addEquivalents(members: readonly Id[]): void {
    for (const member of members) {
      if (!this.syntax.isNamed(member)) continue;
      for (const other of members) if (other !== member) appendToList(this.equivalentsById, member, other);
    }
  }
}

type IdLists = (readonly Id[] | undefined)[];

function appendToList(lists: IdLists, key: Id, item: Id): void {
  lists[key] = appendItem(lists[key] ?? emptyList, item);
}
