import {
  encodeLocalId,
  isAbsoluteIri,
  type Prefixes,
  toOboCurie,
  toOboIri,
  toPrefixedName,
} from "../../model/curies.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { obo, standardPrefixes } from "../../model/namespaces.ts";
import type { Ontology } from "../../model/ontology.ts";
import type { Id } from "../../model/syntax.ts";

/** Resolves the ids of one OBO file to entities. */
export class OboIdResolver {
  /** The `ontology:` header, which is the namespace of unprefixed ids. */
  ontologyName = "TEMP";
  private readonly entityById = new Map<string, Id>();
  private readonly ontology: Ontology;
  private readonly document: OntologyDocument;

  constructor(ontology: Ontology, document: OntologyDocument) {
    this.ontology = ontology;
    this.document = document;
  }

  resolveEntity(id: string): Id {
    let entity = this.entityById.get(id);
    if (entity === undefined) {
      entity = this.ontology.shorthands.get(id) ?? this.ontology.syntax.iri(this.resolveIri(id));
      this.entityById.set(id, entity);
    }
    return entity;
  }

  /**
   * Resolves the id of a Typedef as ROBOT does. Any id takes the IRI of its first `RO:` xref. Without one, an unprefixed
   * id takes that of its last xref that starts with `BFO` or `RO`, or else of its first xref.
   */
  declareRelation(id: string, xrefs: readonly string[]): void {
    const isShorthand = id.indexOf(":") < 1;
    const otherXrefs = xrefs.filter((xref) => xref !== id && xref !== "");
    const preferred = otherXrefs.filter((xref) => /^(BFO|RO)/.test(xref));
    const xref =
      xrefs.find((other) => other.startsWith("RO:")) ?? (isShorthand ? (preferred.at(-1) ?? otherXrefs[0]) : undefined);
    if (xref !== undefined) {
      this.entityById.set(id, this.resolveEntity(xref));
      for (const alias of isShorthand ? preferred : [id]) this.addAlias(this.resolveIri(alias), this.resolveIri(xref));
    }
    if (isShorthand && !this.ontology.shorthands.has(id)) this.ontology.shorthands.set(id, this.resolveEntity(id));
  }

  resolveIri(id: string): string {
    const colon = id.indexOf(":");
    if (colon < 1) {
      const alias = `${isAbsoluteIri(this.ontologyName) ? "" : obo}${this.ontologyName}#${id}`;
      return this.addAlias(alias, `${obo}${this.ontologyName}#${encodeLocalId(id)}`);
    }
    const [prefix, local] = [id.slice(0, colon), id.slice(colon + 1)];
    const namespace = this.document.prefixes.get(prefix) ?? standardPrefixes.get(prefix);
    if (isAbsoluteIri(id)) return id;
    if (namespace !== undefined) return this.addAlias(namespace + local, namespace + encodeLocalId(local));
    const iri = toOboIri(prefix, local);
    return iri.includes("%") ? this.addAlias(`${obo}${prefix}${local.includes("_") ? "#_" : "_"}${local}`, iri) : iri;
  }

  /** Records that stored data may hold `alias` for `iri`, and returns `iri`. */
  private addAlias(alias: string, iri: string): string {
    if (alias !== iri) this.ontology.iriAliases.set(alias, iri);
    return iri;
  }
}

/** Formats `iri` for an OBO file: with one of `idspaces`, as an OBO id, or in full. */
export function toOboId(iri: string, idspaces: Prefixes): string {
  // The OWL API preserves non-ASCII characters only in a full IRI.
  if (/\P{ASCII}/u.test(iri)) return iri;
  const curie = toOboCurie(iri);
  const [prefix, local] = curie?.split(/:(.*)/s, 2) ?? [];
  // `obo/X_a_b` abbreviates to X:a_b, but an OBO reader expands that id to another IRI.
  const isExact = curie !== undefined && toOboIri(prefix, local) === iri && !idspaces.has(prefix);
  return isExact ? curie : (toPrefixedName(iri, new Map([...standardPrefixes, ...idspaces])) ?? iri);
}
