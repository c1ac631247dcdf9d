import { addAnnotation } from "../../model/annotate.ts";
import type { Construct } from "../../model/grammar.ts";
import type { Ontology } from "../../model/ontology.ts";
import type { Id } from "../../model/syntax.ts";
import type { Qualifiers } from "./clause.ts";
import type { OboIdResolver } from "./ids.ts";

/**
 * A clause that refers to other entities. It is translated once the Typedefs of all files have declared the relations.
 */
export interface OboLink {
  readonly tag: string;
  readonly first: string;
  /** "" where the line has one id. */
  readonly second: string;
  readonly qualifiers: Qualifiers | undefined;
}

export interface OboFrame {
  readonly type: "Term" | "Typedef" | "Instance";
  readonly id: string;
  readonly links: OboLink[];
  /** The tags that are set to true. */
  readonly flags: readonly string[];
}

const characteristicByTag = new Map<string, Construct>([
  ["is_transitive", "TransitiveObjectProperty"],
  ["is_reflexive", "ReflexiveObjectProperty"],
  ["is_symmetric", "SymmetricObjectProperty"],
  ["is_asymmetric", "AsymmetricObjectProperty"],
  ["is_functional", "FunctionalObjectProperty"],
  ["is_inverse_functional", "InverseFunctionalObjectProperty"],
]);

const classAxiomByTag = new Map<string, Construct>([
  ["is_a", "SubClassOf"],
  ["relationship", "SubClassOf"],
  ["equivalent_to", "EquivalentClasses"],
  ["disjoint_from", "DisjointClasses"],
]);

const roleAxiomByTag = new Map<string, Construct>([
  ["is_a", "SubObjectPropertyOf"],
  ["equivalent_to", "EquivalentObjectProperties"],
  ["disjoint_from", "DisjointObjectProperties"],
  ["inverse_of", "InverseObjectProperties"],
  ["domain", "ObjectPropertyDomain"],
  ["range", "ObjectPropertyRange"],
]);

/** Turns the frames of one file into axioms, as the OBO 1.4 specification maps them to OWL. */
export class OboAxiomTranslator {
  private readonly ontology: Ontology;
  private readonly ids: OboIdResolver;
  private readonly classLevelRelations = new Set<Id>();

  constructor(ontology: Ontology, ids: OboIdResolver) {
    this.ontology = ontology;
    this.ids = ids;
  }

  addFrames(frames: readonly OboFrame[]): void {
    for (const frame of frames) if (frame.type === "Typedef") this.addTypedef(frame);
    for (const frame of frames) {
      if (frame.type === "Term") this.addTerm(frame);
      else if (frame.type === "Instance") this.addInstance(frame);
    }
  }

  private addTerm({ id, links }: OboFrame): void {
    const subject = this.ids.resolveEntity(id);
    const conjuncts: Id[] = [];
    const disjuncts: Id[] = [];
    for (const link of links) {
      if (this.addIfAnnotation(subject, link)) continue;
      const construct = classAxiomByTag.get(link.tag);
      if (construct !== undefined)
        this.addAxiom(construct, this.applyGciQualifiers(subject, link), this.createExpression(link));
      else if (link.tag === "intersection_of") conjuncts.push(this.createExpression(link));
      else if (link.tag === "union_of") disjuncts.push(this.createExpression(link));
    }
    const { syntax } = this.ontology;
    if (conjuncts.length > 0) this.addAxiom("EquivalentClasses", subject, syntax.and(conjuncts));
    if (disjuncts.length > 0) this.addAxiom("EquivalentClasses", subject, syntax.create("ObjectUnionOf", disjuncts));
  }

  private addTypedef({ id, links, flags }: OboFrame): void {
    const role = this.ids.resolveEntity(id);
    if (flags.includes("is_metadata_tag")) return;
    if (flags.includes("is_class_level")) this.classLevelRelations.add(role);
    for (const construct of flags.map((flag) => characteristicByTag.get(flag)))
      if (construct) this.addAxiom(construct, role);
    for (const { tag, first, second } of links) {
      const construct = roleAxiomByTag.get(tag);
      if (construct !== undefined) this.addAxiom(construct, role, this.ids.resolveEntity(first));
      else if (tag === "transitive_over") this.addChain(id, first, role);
      else if (tag.endsWith("_chain")) this.addChain(first, second, role);
    }
  }

  private addInstance({ id, links }: OboFrame): void {
    const individual = this.ids.resolveEntity(id);
    for (const link of links) {
      if (this.addIfAnnotation(individual, link)) continue;
      const first = this.ids.resolveEntity(link.first);
      if (link.tag === "instance_of") this.addAxiom("ClassAssertion", first, individual);
      if (link.tag === "relationship") {
        this.addAxiom("ObjectPropertyAssertion", first, individual, this.ids.resolveEntity(link.second));
      }
    }
  }

  private addIfAnnotation(subject: Id, { tag, first, second }: OboLink): boolean {
    if (tag !== "relationship" && tag !== "property_value") return false;
    const property = this.ids.resolveEntity(first);
    // A rejected parent must never become a restriction, even if its Typedef is in a file that was not given.
    const isMetadata =
      first === "excluded_subClassOf" ||
      (this.ontology.hasType(property, "annotationProperty") && !this.ontology.hasType(property, "role"));
    if (tag === "relationship" && !isMetadata) return false;
    addAnnotation(this.ontology, subject, {
      property: this.ontology.syntax.getText(property),
      text: second,
      language: "",
    });
    return true;
  }

  private addChain(first: string, second: string, role: Id): void {
    const chain = this.ontology.syntax.create("ObjectPropertyChain", [
      this.ids.resolveEntity(first),
      this.ids.resolveEntity(second),
    ]);
    this.addAxiom("SubObjectPropertyOf", chain, role);
  }

  private applyGciQualifiers(subject: Id, { qualifiers }: OboLink): Id {
    if (qualifiers?.gci_relation === undefined || qualifiers.gci_filler === undefined) return subject;
    const { syntax } = this.ontology;
    const context = syntax.some(
      this.ids.resolveEntity(qualifiers.gci_relation),
      this.ids.resolveEntity(qualifiers.gci_filler),
    );
    return syntax.and([subject, context]);
  }

  private createExpression({ first, second, qualifiers }: OboLink): Id {
    if (second === "") return this.ids.resolveEntity(first);
    const { syntax } = this.ontology;
    const [role, filler] = [this.ids.resolveEntity(first), this.ids.resolveEntity(second)];
    const restrictions = qualifiers === undefined ? [] : this.createQuantifiedRestrictions(role, filler, qualifiers);
    if (restrictions.length > 0) return syntax.and(restrictions);
    return syntax.create(this.classLevelRelations.has(role) ? "ObjectHasValue" : "ObjectSomeValuesFrom", [
      role,
      filler,
    ]);
  }

  private createQuantifiedRestrictions(role: Id, filler: Id, qualifiers: Qualifiers): Id[] {
    const { syntax } = this.ontology;
    const { cardinality, minCardinality, maxCardinality, all_only, all_some } = qualifiers;
    const createUniversal = (range: Id): Id => syntax.create("ObjectAllValuesFrom", [role, range]);
    const createCardinality = (construct: Construct, count: string | undefined): Id[] =>
      count === undefined ? [] : [syntax.create(construct, [syntax.createNumber(Number(count)), role, filler])];
    if (cardinality === "0" || maxCardinality === "0")
      return [createUniversal(syntax.create("ObjectComplementOf", [filler]))];
    if (cardinality !== undefined) return createCardinality("ObjectExactCardinality", cardinality);
    const bounds = [
      ...createCardinality("ObjectMinCardinality", minCardinality),
      ...createCardinality("ObjectMaxCardinality", maxCardinality),
    ];
    if (bounds.length > 0 || all_only !== "true") return bounds;
    return all_some === "true" ? [syntax.some(role, filler), createUniversal(filler)] : [createUniversal(filler)];
  }

  private addAxiom(construct: Construct, ...operands: Id[]): void {
    this.ontology.add(this.ontology.syntax.create(construct, operands));
  }
}
