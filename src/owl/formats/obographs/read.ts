import type { SourceLocation } from "../../../core/error.ts";
import { createSyntaxError } from "../../../io/errors.ts";
import { isJsonObject, type JsonObject } from "../../../io/jsonl.ts";
import type { Source } from "../../../io/source.ts";
import { createIncompleteDefinitionWarning, createUnknownFormatError } from "../../errors.ts";
import { addAnnotation, findTermProperty, hasDbXref } from "../../model/annotate.ts";
import type { OntologyDocument } from "../../model/document.ts";
import type { Construct } from "../../model/grammar.ts";
import { obo, oboInOwl, owl, rdfs } from "../../model/namespaces.ts";
import type { EntityType, Ontology } from "../../model/ontology.ts";
import type { Id } from "../../model/syntax.ts";
import { splitGraphs } from "./split.ts";

/** Reads OBO Graphs JSON into the ontology. */
export async function readOboGraphs(source: Source, ontology: Ontology, document: OntologyDocument): Promise<void> {
  const reader = new OboGraphReader(ontology, source.name);
  const skeleton = await splitGraphs(source, (listName, item, line) => reader.addItem(listName, item, line));
  if (!isJsonObject(skeleton) || !Array.isArray(skeleton.graphs)) throw createUnknownFormatError(source.name);
  const id: unknown = skeleton.graphs[0]?.id;
  if (typeof id === "string") document.iri = id;
  reader.end();
}

const entityTypeByNodeType: ReadonlyMap<unknown, EntityType> = new Map([
  ["CLASS", "class"],
  ["INDIVIDUAL", "individual"],
  ["OBJECT", "role"],
  ["DATA", "dataProperty"],
  ["ANNOTATION", "annotationProperty"],
]);

class OboGraphReader {
  private readonly ontology: Ontology;
  private readonly file: string;
  /** Axioms are deferred until the type of every node is known. */
  private readonly deferredItems: { listName: string; item: JsonObject; line: number }[] = [];
  /** Older files do not specify the type of each property. */
  private readonly untypedProperties: Id[] = [];
  private line = 1;

  constructor(ontology: Ontology, file: string) {
    this.ontology = ontology;
    this.file = file;
  }

  addItem(listName: string, item: unknown, line: number): void {
    this.line = line;
    if (!isJsonObject(item)) throw createSyntaxError(this.getLocation(), `Each of "${listName}" must be an object.`);
    if (listName === "nodes") this.addNode(item);
    else this.deferredItems.push({ listName, item, line });
  }

  end(): void {
    const ontology = this.ontology;
    for (const property of this.untypedProperties) {
      const isAnnotation =
        ontology.hasType(property, "annotationProperty") || findTermProperty(ontology.syntax.getText(property));
      ontology.declare(property, isAnnotation ? "annotationProperty" : "role");
    }
    for (const { listName, item, line } of this.deferredItems) {
      this.line = line;
      if (listName === "edges") this.addEdge(item);
      else if (listName === "logicalDefinitionAxioms") this.addDefinition(item);
      else if (listName === "equivalentNodesSets")
        this.addAxiom("EquivalentClasses", ...this.parseEntities(item, "nodeIds"));
      else if (listName === "domainRangeAxioms") this.addDomainAndRange(item);
      else if (listName === "propertyChainAxioms") {
        const chain = ontology.syntax.create("ObjectPropertyChain", this.parseEntities(item, "chainPredicateIds"));
        this.addAxiom("SubObjectPropertyOf", chain, this.parseEntity(item.predicateId, "predicateId"));
      }
    }
  }

  private addNode(node: JsonObject): void {
    const ontology = this.ontology;
    const entity = this.parseEntity(node.id, "id");
    const type = entityTypeByNodeType.get(node.propertyType ?? node.type);
    if (type !== undefined) ontology.declare(entity, type);
    else if (node.type === "PROPERTY") this.untypedProperties.push(entity);

    const addTextAnnotation = (property: string, text: unknown, sources?: string[]): void => {
      if (typeof text === "string") addAnnotation(ontology, entity, { property, text, language: "", sources });
    };
    addTextAnnotation(`${rdfs}label`, node.lbl);
    const { meta } = node;
    if (!isJsonObject(meta)) return;
    if (meta.deprecated) addTextAnnotation(`${owl}deprecated`, String(meta.deprecated));
    if (isJsonObject(meta.definition)) {
      addTextAnnotation(`${obo}IAO_0000115`, meta.definition.val, this.getList(meta.definition, "xrefs").map(String));
    }
    for (const { pred, val } of this.getObjects(meta, "synonyms"))
      addTextAnnotation(oboInOwl + (pred ?? "hasRelatedSynonym"), val);
    for (const { val } of this.getObjects(meta, "xrefs")) addTextAnnotation(hasDbXref, val);
    for (const { pred, val } of this.getObjects(meta, "basicPropertyValues")) {
      const property = this.parseEntity(pred, "pred");
      ontology.declare(property, "annotationProperty");
      addTextAnnotation(ontology.syntax.getText(property), val);
    }
  }

  private addEdge({ sub, pred, obj }: JsonObject): void {
    const ontology = this.ontology;
    const [subject, object] = [this.parseEntity(sub, "sub"), this.parseEntity(obj, "obj")];
    const isProperty = ontology.hasType(subject, "role") || ontology.hasType(subject, "annotationProperty");
    if (pred === "subPropertyOf" || (pred === "is_a" && isProperty)) this.addSubProperty(subject, object);
    else if (pred === "is_a") this.addAxiom("SubClassOf", subject, object);
    else if (pred === "inverseOf") this.addAxiom("InverseObjectProperties", subject, object);
    else if (pred === "type") this.addAxiom("ClassAssertion", object, subject);
    else {
      const role = this.parseEntity(pred, "pred");
      const isInstance = (id: Id): boolean => ontology.hasType(id, "individual") && !ontology.hasType(id, "class");
      if (isInstance(subject) && isInstance(object)) this.addAxiom("ObjectPropertyAssertion", role, subject, object);
      else if (isInstance(subject)) this.addAxiom("ClassAssertion", ontology.syntax.some(role, object), subject);
      else this.addAxiom("SubClassOf", subject, ontology.syntax.some(role, object));
    }
  }

  private addSubProperty(property: Id, parent: Id): void {
    if (this.ontology.hasType(property, "dataProperty")) this.addAxiom("SubDataPropertyOf", property, parent);
    else if (this.ontology.hasType(property, "role") || !this.ontology.hasType(property, "annotationProperty")) {
      this.addAxiom("SubObjectPropertyOf", property, parent);
    }
  }

  /** The exporter writes null, or omits a field, for a conjunct that the format cannot express. */
  private addDefinition(definition: JsonObject): void {
    const { syntax, warnings } = this.ontology;
    const definedClass = this.parseEntity(definition.definedClassId, "definedClassId");
    const conjuncts = [
      ...this.getList(definition, "genusIds").map((genus) =>
        genus === null ? undefined : this.parseEntity(genus, "genusIds"),
      ),
      ...this.getList(definition, "restrictions").map((conjunct) =>
        isJsonObject(conjunct) && conjunct.propertyId && conjunct.fillerId
          ? syntax.some(
              this.parseEntity(conjunct.propertyId, "propertyId"),
              this.parseEntity(conjunct.fillerId, "fillerId"),
            )
          : undefined,
      ),
    ];
    const validConjuncts = conjuncts.filter((conjunct) => conjunct !== undefined);
    if (validConjuncts.length > 0 && validConjuncts.length === conjuncts.length)
      this.addAxiom("EquivalentClasses", definedClass, syntax.and(validConjuncts));
    else {
      this.ontology.declare(definedClass, "class");
      for (const conjunct of validConjuncts) this.addAxiom("SubClassOf", definedClass, conjunct);
      warnings.push(createIncompleteDefinitionWarning(this.getLocation(), this.ontology.getId(definedClass)));
    }
  }

  private addDomainAndRange(item: JsonObject): void {
    const role = this.parseEntity(item.predicateId, "predicateId");
    for (const domain of this.parseEntities(item, "domainClassIds"))
      this.addAxiom("ObjectPropertyDomain", role, domain);
    for (const range of this.parseEntities(item, "rangeClassIds")) this.addAxiom("ObjectPropertyRange", role, range);
    for (const { sub, obj } of this.getObjects(item, "allValuesFromEdges")) {
      const universalRestriction = this.ontology.syntax.create("ObjectAllValuesFrom", [
        role,
        this.parseEntity(obj, "obj"),
      ]);
      this.addAxiom("SubClassOf", this.parseEntity(sub, "sub"), universalRestriction);
    }
  }

  private addAxiom(construct: Construct, ...operands: Id[]): void {
    if (operands.length > 0) this.ontology.add(this.ontology.syntax.create(construct, operands));
  }

  private parseEntity(id: unknown, field: string): Id {
    if (typeof id !== "string" || id === "")
      throw createSyntaxError(this.getLocation(), `This object has no id in "${field}".`);
    return this.ontology.syntax.iri(this.ontology.expandId(id));
  }

  private parseEntities(parent: JsonObject, field: string): Id[] {
    return this.getList(parent, field).map((id) => this.parseEntity(id, field));
  }

  private getObjects(parent: JsonObject, field: string): JsonObject[] {
    return this.getList(parent, field).filter(isJsonObject);
  }

  private getList(parent: JsonObject, field: string): unknown[] {
    const list = parent[field] ?? [];
    if (!Array.isArray(list)) throw createSyntaxError(this.getLocation(), `"${field}" must be a list.`);
    return list;
  }

  private getLocation(): SourceLocation {
    return { file: this.file, line: this.line };
  }
}
