import { ensureCapacity } from "../../core/collections.ts";
import type { Problem } from "../../core/error.ts";
import { trackAllocation } from "../../core/memory.ts";
import { isAbsoluteIri, toOboCurie, toOboIri, toPrefixedName } from "./curies.ts";
import type { OntologyDocument } from "./document.ts";
import { type Construct, getOperandSort, grammar, type Sort } from "./grammar.ts";
import { obo, snomed, standardPrefixes } from "./namespaces.ts";
import { bottomRole, type Id, isLeaf, Syntax } from "./syntax.ts";
import { selectByLanguage, Term } from "./term.ts";

const flagByEntityType = {
  class: 1,
  role: 2,
  dataProperty: 4,
  annotationProperty: 8,
  individual: 16,
  datatype: 32,
} as const;
/** Marks an asserted axiom, or an expression within one. */
const usedFlag = 64;

/** One IRI may have several of these types. A role is an object property. */
export type EntityType = keyof typeof flagByEntityType;

const emptyTerm: Readonly<Term> = Object.freeze(new Term());

/** The axioms and terms of any number of files and their imports. */
export class Ontology {
  /** Creates and inspects the ids of this ontology's entities, expressions and axioms. */
  readonly syntax = new Syntax();
  /** The distinct logical axioms, in input order. */
  readonly axioms: Id[] = [];
  /** The files that the user specified come first. */
  readonly documents: OntologyDocument[] = [];
  /** The path of every file that was read, including catalogs and the tables of a release. */
  readonly files: string[] = [];
  /** Relations by their unprefixed OBO names, such as "part_of". */
  readonly shorthands = new Map<string, Id>();
  /** Maps the IRI that a version 1 proposal, rejection or review log may hold for an OBO id to the current IRI. */
  readonly iriAliases = new Map<string, string>();
  /** The imports that were not found, if `ignoreMissingImports` was set. */
  readonly missingImports: string[] = [];
  /** The fields of `Term` that readers need not fill. */
  readonly unusedFields = new Set<keyof Term>();
  /** The non-fatal problems in the files. */
  readonly warnings: Problem[] = [];
  /** The namespaces that `getId` uses in addition to those of OBO PURLs, by prefix. */
  private readonly namespaces = new Map(standardPrefixes);
  /** Indexed by entity. */
  private readonly terms: (Term | undefined)[] = [];
  /** The entities whose terms were opened for writing since the last call of `takeModifiedEntities`. */
  private readonly modifiedEntities: Id[] = [];
  private flags = new Uint8Array(1024);

  /**
   * Adds a document, to which the terms that are created from now on belong.
   * @param name - The file's path.
   * @param isImported - Whether the file was reached through an import.
   * @returns The new document.
   */
  addDocument(name: string, isImported = false): OntologyDocument {
    const document = { name, isImported, imports: [], prefixes: new Map() };
    this.documents.push(document);
    return document;
  }

  /**
   * Declares a prefix. If files disagree on a prefix, ids use the first. The empty prefix is local to its file.
   * @param document - The file that declares it.
   * @param prefix - The prefix, without a colon.
   * @param namespace - The IRI that it expands to.
   */
  declarePrefix(document: OntologyDocument, prefix: string, namespace: string): void {
    document.prefixes.set(prefix, namespace);
    if (prefix !== "" && !this.namespaces.has(prefix)) this.namespaces.set(prefix, namespace);
  }

  /**
   * Declares an entity.
   * @param entity - The id of its IRI.
   * @param type - The type to add to it.
   */
  declare(entity: Id, type: EntityType): void {
    this.setFlag(entity, flagByEntityType[type]);
  }

  /**
   * Asserts an axiom, and declares the entities in it.
   * @param axiom - An axiom of `syntax`.
   */
  add(axiom: Id): void {
    if (this.has(axiom)) return;
    this.axioms.push(axiom);
    trackAllocation(100);
    this.registerUsage(axiom, "axiom");
  }

  /**
   * Tests whether an axiom is asserted.
   * @param axiom - An axiom or expression of `syntax`.
   * @returns True if it is asserted, or occurs in an asserted axiom.
   */
  has(axiom: Id): boolean {
    return (this.flags[axiom] & usedFlag) !== 0;
  }

  /**
   * Tests the type of an entity.
   * @param entity - The id of its IRI.
   * @param type - The type to test for.
   * @returns True if it is declared or used as `type`.
   */
  hasType(entity: Id, type: EntityType): boolean {
    return (this.flags[entity] & flagByEntityType[type]) !== 0;
  }

  /**
   * Lists the declared or used entities, including obsolete ones.
   * @param type - The entity type.
   * @returns Their ids, without OWL's top and bottom entities.
   */
  listEntities(type: EntityType): Id[] {
    const entities: Id[] = [];
    const flag = flagByEntityType[type];
    for (let id = bottomRole + 1; id < this.flags.length; id++) if (this.flags[id] & flag) entities.push(id);
    return entities;
  }

  /**
   * Sorts entities by IRI. Unlike the order of their integer ids, the result does not depend on axiom order.
   * @param entities - The array to sort in place.
   * @returns `entities`.
   */
  sortByIri(entities: Id[]): Id[] {
    return entities.sort((a, b) => (this.syntax.getText(a) < this.syntax.getText(b) ? -1 : 1));
  }

  /**
   * Iterates over the entities that have annotations.
   * @param callback - Called with each term and its entity.
   */
  forEachTerm(callback: (term: Term, entity: Id) => void): void {
    for (let entity = 0; entity < this.terms.length; entity++) {
      const term = this.terms[entity];
      if (term !== undefined) callback(term, entity);
    }
  }

  /**
   * Reads an entity's annotations.
   * @param entity - The id of its IRI.
   * @returns Its term, which is empty if it has no annotations.
   */
  getTerm(entity: Id): Readonly<Term> {
    return this.terms[entity] ?? emptyTerm;
  }

  /**
   * Gives write access to an entity's annotations.
   * @param entity - The id of its IRI.
   * @returns Its mutable term, which is created if it is missing.
   */
  getOrCreateTerm(entity: Id): Term {
    this.markModified(entity);
    return this.terms[entity] ?? this.storeTerm(entity, new Term(this.documents.at(-1)));
  }

  /**
   * Stores a term, or merges it into the one from earlier stanzas and files.
   * @param entity - The id of its IRI.
   * @param term - Its annotations.
   */
  addTerm(entity: Id, term: Term): void {
    this.markModified(entity);
    const existing = this.terms[entity];
    if (existing === undefined) this.storeTerm(entity, term);
    else existing.merge(term);
  }

  /**
   * Lists the entities that were passed to `getOrCreateTerm` or `addTerm` since the previous call.
   * @returns Their ids, which may repeat.
   */
  takeModifiedEntities(): Id[] {
    return this.modifiedEntities.splice(0);
  }

  /**
   * Returns an entity's label.
   * @param entity - The id of its IRI.
   * @param language - The preferred language tag. Default: "en".
   * @returns The best matching label, or undefined if it has none.
   */
  label(entity: Id, language = "en"): string | undefined {
    return selectByLanguage(this.getTerm(entity).labels, language)?.text;
  }

  /**
   * Returns an entity's user-facing id.
   * @param entity - The id of its IRI.
   * @returns A CURIE if the IRI is an OBO PURL or has a declared prefix, otherwise the IRI.
   */
  getId(entity: Id): string {
    return this.abbreviateIri(this.syntax.getText(entity));
  }

  /**
   * Abbreviates an IRI as `getId` does.
   * @param iri - A full IRI.
   * @returns A CURIE, or `iri` if no prefix applies.
   */
  abbreviateIri(iri: string): string {
    const curie = toOboCurie(iri);
    const namespace = curie === undefined ? undefined : this.namespaces.get(curie.slice(0, curie.indexOf(":")));
    // A file may have bound the same prefix to some other namespace.
    const isUnbound = namespace === undefined || iri.startsWith(namespace);
    if (curie !== undefined && isUnbound && !this.isAmbiguousCurie(curie, iri)) return curie;
    return toPrefixedName(iri, this.namespaces) ?? iri;
  }

  /**
   * Expands an id, whether or not the ontology has such an entity.
   * @param id - A CURIE, IRI, OBO shorthand or SNOMED CT id.
   * @returns The full IRI.
   */
  expandId(id: string): string {
    if (id.startsWith("<") && id.endsWith(">")) return id.slice(1, -1);
    const shorthand = this.shorthands.get(id);
    if (shorthand !== undefined) return this.syntax.getText(shorthand);
    const candidateIris = this.listCandidateIris(id);
    return (
      candidateIris.find((iri) => this.syntax.findIri(iri) !== undefined) ??
      candidateIris.map((iri) => this.iriAliases.get(iri)).find(Boolean) ??
      candidateIris[0]
    );
  }

  /**
   * Looks up an entity.
   * @param id - A CURIE, IRI, OBO shorthand or SNOMED CT id.
   * @returns The entity, or undefined if the ontology does not have it.
   */
  find(id: string): Id | undefined {
    const entity = this.syntax.findIri(this.expandId(id));
    if (entity === undefined) return undefined;
    return entity <= bottomRole || this.flags[entity] > 0 || this.terms[entity] !== undefined ? entity : undefined;
  }

  /** `X_#a_b`, `X#_a_b` and `X_a_b` all abbreviate to `X:a_b`, which can identify only one of them. */
  private isAmbiguousCurie(curie: string, iri: string): boolean {
    return !/^[A-Za-z]+:[A-Za-z\d.-]+$/.test(curie) && this.expandId(curie) !== iri;
  }

  private markModified(entity: Id): void {
    if (this.modifiedEntities.at(-1) !== entity) this.modifiedEntities.push(entity);
  }

  private storeTerm(entity: Id, term: Term): Term {
    // A sparse array would become a hash table in V8.
    while (this.terms.length < entity) this.terms.push(undefined);
    this.terms[entity] = term;
    return term;
  }

  private listCandidateIris(id: string): string[] {
    if (isAbsoluteIri(id)) return [id];
    if (/^\d{6,18}$/.test(id)) return [snomed + id, id];
    const colon = id.indexOf(":");
    const [prefix, local] = [id.slice(0, Math.max(colon, 0)), id.slice(colon + 1)];
    const namespaces = [this.namespaces, ...this.documents.map(({ prefixes }) => prefixes)];
    const declared = namespaces.flatMap((prefixes) => (prefixes.has(prefix) ? prefixes.get(prefix) + local : []));
    if (colon < 1) return [...declared, id];
    // `#_` is the separator in the OBO 1.4 specification, which older OWL API versions wrote.
    return [...declared, toOboIri(prefix, local), `${obo}${prefix}#_${local}`, `${obo}${prefix}_${local}`, id];
  }

  private registerUsage(id: Id, sort: Sort): void {
    const kind = this.syntax.getKind(id);
    if (isLeaf(kind)) {
      const type = sort === "chain" ? "role" : sort;
      if (kind === "IRI" && type in flagByEntityType) this.declare(id, type as EntityType);
    } else if (!this.has(id)) {
      this.setFlag(id, usedFlag);
      this.registerOperands(id, kind);
    }
  }

  private registerOperands(id: Id, construct: Construct): void {
    const signature = grammar[construct];
    for (let index = 0; index < this.syntax.getArity(id); index++) {
      this.registerUsage(this.syntax.getOperand(id, index), getOperandSort(signature, index));
    }
  }

  private setFlag(id: Id, flag: number): void {
    if (id >= this.flags.length) this.flags = ensureCapacity(this.flags, id + 1);
    this.flags[id] |= flag;
  }
}
