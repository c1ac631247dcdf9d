import { obo } from "../../owl/model/namespaces.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { partitionConjuncts, type Restriction } from "../../owl/model/told.ts";
import type { Hierarchy } from "./hierarchy.ts";

/** Returns `iri` without its local id. The prefix of an OBO-style id, such as "EFO_", is part of the namespace. */
export function getNamespaceIri(iri: string): string {
  const pathEnd = Math.max(iri.lastIndexOf("/"), iri.lastIndexOf("#")) + 1;
  const hasIdPrefix = iri.startsWith(obo) || /_\d{4,}$/.test(iri);
  return iri.slice(0, hasIdPrefix ? Math.max(pathEnd, iri.lastIndexOf("_") + 1) : pathEnd);
}

/** The classes of one source ontology, and how their axioms use roles. */
export class Namespace {
  readonly classes: Id[] = [];
  /** For each role, the number of flat conjuncts, and the number of occurrences in nested restrictions. */
  readonly flatRoleCounts: Int32Array;
  readonly nestedRoleCounts: Int32Array;

  constructor(roleCount: number) {
    this.flatRoleCounts = new Int32Array(roleCount);
    this.nestedRoleCounts = new Int32Array(roleCount);
  }
}

/** Distinguishes an ontology's own terms from imported ones, also in a file that is merged with its imports. */
export class NamespaceIndex {
  /** The namespace of the ontology's own terms. */
  readonly main: Namespace;
  private readonly hierarchy: Hierarchy;
  private readonly byIri = new Map<string, Namespace>();
  private readonly byClass: (Namespace | undefined)[];
  /** 1 for each class that occurs in a nested restriction. */
  private readonly isNestedFiller: Uint8Array;

  constructor(hierarchy: Hierarchy) {
    const { syntax } = hierarchy.ontology;
    this.hierarchy = hierarchy;
    this.byClass = new Array(syntax.size);
    this.isNestedFiller = new Uint8Array(syntax.size);
    for (const id of hierarchy.classes) {
      const iri = getNamespaceIri(syntax.getText(id));
      const namespace = this.byIri.getOrInsertComputed(iri, () => new Namespace(hierarchy.roles.length));
      namespace.classes.push(id);
      this.byClass[id] = namespace;
    }
    for (const id of hierarchy.classes) this.countUsage(id);
    this.main = this.findMainNamespace();
  }

  /** Returns the namespace of a class or a new term, or `main` if no class is in the namespace of `id`. */
  getNamespace(id: Id | undefined): Namespace {
    if (id === undefined) return this.main;
    return this.byClass[id] ?? this.byIri.get(getNamespaceIri(this.hierarchy.ontology.syntax.getText(id))) ?? this.main;
  }

  private countUsage(id: Id): void {
    const { hierarchy } = this;
    const namespace = this.getNamespace(id);
    for (const conjunct of hierarchy.getConjuncts(id)) namespace.flatRoleCounts[hierarchy.getRole(conjunct)]++;
    for (const restriction of hierarchy.getNestedRestrictions(id)) this.countNestedUsage(restriction, namespace);
  }

  private countNestedUsage({ role, filler }: Restriction, namespace: Namespace): void {
    const roleNumber = this.hierarchy.findRole(role);
    if (roleNumber !== undefined) namespace.nestedRoleCounts[roleNumber]++;
    const { parents, restrictions } = partitionConjuncts(this.hierarchy.ontology.syntax, filler);
    for (const id of parents) this.isNestedFiller[id] = 1;
    for (const restriction of restrictions) this.countNestedUsage(restriction, namespace);
  }

  /**
   * Returns the namespace that the ontology's IRI names, or else the one with the most unreferenced classes in the first
   * file, since a class is imported in order to be referenced.
   */
  private findMainNamespace(): Namespace {
    const { hierarchy } = this;
    const { ontology } = hierarchy;
    const [document] = ontology.documents;
    const name = document?.iri?.startsWith(obo) ? /^\w+/.exec(document.iri.slice(obo.length))?.[0] : undefined;
    const named = [...this.byIri].find(([iri]) => iri.toLowerCase() === `${obo}${name}_`.toLowerCase());
    if (named !== undefined) return named[1];
    const isOwnLeaf = (id: Id): boolean =>
      hierarchy.getDescendantCount(id) === 1 &&
      hierarchy.fillerUseCounts[id] + this.isNestedFiller[id] === 0 &&
      ontology.getTerm(id).document === document;
    const ranked = Array.from(this.byIri.values(), (namespace) => ({
      namespace,
      leafCount: namespace.classes.filter(isOwnLeaf).length,
    })).sort((a, b) => b.leafCount - a.leafCount || b.namespace.classes.length - a.namespace.classes.length);
    return ranked[0]?.namespace ?? new Namespace(hierarchy.roles.length);
  }
}
