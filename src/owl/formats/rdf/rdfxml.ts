import { createSyntaxError } from "../../../io/errors.ts";
import { internString } from "../../../io/scanner.ts";
import type { Source } from "../../../io/source.ts";
import { resolveIri, type XmlAttribute, type XmlAttributes, type XmlHandler, XmlReader } from "../../../io/xml/read.ts";
import { createUnknownPrefixError } from "../../errors.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { rdf } from "../../model/namespaces.ts";
import type { Ontology } from "../../model/ontology.ts";
import type { Id } from "../../model/syntax.ts";
import { addAxioms } from "./axioms.ts";
import { RdfGraph, type RdfNode, RdfStructure, type RdfValue, rdfType } from "./graph.ts";

/** Reads RDF/XML into the ontology. The function that it returns adds the axioms. */
export async function readRdfXml(source: Source, ontology: Ontology, document: OntologyDocument): Promise<() => void> {
  const graph = new RdfGraph(ontology, document);
  const xml = new XmlReader(source);
  await xml.read(new RdfXmlHandler(xml, graph));
  return (): void => addAxioms(graph);
}

/** The state that an element inherits from its ancestors. */
interface XmlScope {
  readonly base: string;
  readonly language: string;
  readonly namespaces: ReadonlyMap<string, string>;
  /** A cache of the names resolved in these namespaces: an IRI, or the local name of an RDF/XML syntax term. */
  readonly names: Map<string, string>;
  /** The same cache for the names of attributes. */
  readonly attributeNames: Map<string, string>;
}

interface RdfXmlElement {
  /** The type of its children: nodes, the properties of `subject`, or markup within a literal. */
  contentType: "nodes" | "properties" | "markup";
  readonly scope: XmlScope;
  readonly line: number;
  subject: RdfNode | undefined;
  /** Set on a property element whose object is not yet known. */
  predicate: string | undefined;
  datatype: string | undefined;
  collection: RdfNode[] | undefined;
  /** For a literal with markup: its text so far, without the tags. */
  text: string;
}

const syntaxNames = new Map(
  ["RDF", "Description", "about", "ID", "nodeID", "resource", "datatype", "parseType"].map((name) => [
    rdf + name,
    name,
  ]),
);

class RdfXmlHandler implements XmlHandler {
  private readonly xml: XmlReader;
  private readonly graph: RdfGraph;
  private readonly openElements: RdfXmlElement[] = [];
  private readonly blankNodeByLabel = new Map<string, RdfStructure>();

  constructor(xml: XmlReader, graph: RdfGraph) {
    this.xml = xml;
    this.graph = graph;
    this.pushElement({ base: "", language: "", namespaces: new Map(), names: new Map(), attributeNames: new Map() });
  }

  open(name: string, _attributeByName: XmlAttributes, text: string): void {
    const attributes = this.xml.attributeList;
    const parent = this.openElements[this.openElements.length - 1];
    const element = this.pushElement(this.createScope(attributes, parent.scope));
    if (parent.contentType === "markup") {
      element.contentType = "markup";
      parent.text += text;
    } else if (parent.contentType === "properties")
      this.openProperty(element, parent.subject as RdfNode, name, attributes);
    else if (this.resolveName(name, element.scope) !== "RDF") this.openNode(element, parent, name, attributes);
  }

  close(_name: string, lastText: string): void {
    const element = this.openElements.pop() as RdfXmlElement;
    const text = element.text + lastText;
    const parent = this.openElements[this.openElements.length - 1];
    if (parent.contentType === "markup") parent.text += text;
    if (element.predicate === undefined) return;
    const { collection, scope, datatype } = element;
    if (collection !== undefined) this.completeProperty(element, this.graph.createList(collection, element.line));
    else this.completeProperty(element, { text, language: datatype === undefined ? scope.language : "", datatype });
  }

  private pushElement(scope: XmlScope): RdfXmlElement {
    const { line } = this.xml;
    const element: RdfXmlElement = {
      contentType: "nodes",
      scope,
      line,
      subject: undefined,
      predicate: undefined,
      datatype: undefined,
      collection: undefined,
      text: "",
    };
    this.openElements.push(element);
    return element;
  }

  private openNode(
    element: RdfXmlElement,
    parent: RdfXmlElement,
    name: string,
    attributes: readonly XmlAttribute[],
  ): void {
    const { scope, line } = element;
    const subject = this.findNamedNode(attributes, scope, "about") ?? new RdfStructure(line);
    element.contentType = "properties";
    element.subject = subject;
    const type = this.resolveName(name, scope);
    if (type !== "Description") this.graph.add(subject, rdfType, this.graph.getVocabularyId(type), line);
    this.addPropertyAttributes(subject, attributes, scope);
    if (parent.collection !== undefined) parent.collection.push(subject);
    else if (parent.predicate !== undefined) this.completeProperty(parent, subject);
    else if (parent.subject !== undefined) {
      throw createSyntaxError(
        this.xml.getLocation(),
        "A property has a second value here.",
        "Repeat the property for each value.",
      );
    }
  }

  private openProperty(
    element: RdfXmlElement,
    subject: RdfNode,
    name: string,
    attributes: readonly XmlAttribute[],
  ): void {
    const { scope, line } = element;
    element.subject = subject;
    element.predicate = this.resolveName(name, scope);
    let parseType: string | undefined;
    let hasObject = false;
    for (const { name: attribute, value } of attributes) {
      const resolvedName = this.resolveAttribute(attribute, scope);
      if (resolvedName === "datatype") element.datatype = value;
      else if (resolvedName === "parseType") parseType = value;
      else if (resolvedName !== "" && resolvedName !== "ID") hasObject = true;
    }
    if (parseType === "Collection") element.collection = [];
    else if (parseType === "Resource" || hasObject) {
      const object = this.findNamedNode(attributes, scope, "resource") ?? new RdfStructure(line);
      this.addPropertyAttributes(object, attributes, scope);
      this.completeProperty(element, object);
      element.contentType = "properties";
      element.subject = object;
    } else if (parseType !== undefined) element.contentType = "markup";
  }

  private completeProperty(property: RdfXmlElement, object: RdfValue): void {
    this.graph.add(property.subject as RdfNode, property.predicate as string, object, property.line);
    property.predicate = undefined;
  }

  private findNamedNode(
    attributes: readonly XmlAttribute[],
    scope: XmlScope,
    iriAttribute: "about" | "resource",
  ): RdfNode | undefined {
    for (const { name: attribute, value } of attributes) {
      const resolvedName = this.resolveAttribute(attribute, scope);
      if (resolvedName === iriAttribute) return this.resolveEntity(value, scope);
      if (resolvedName === "nodeID") return this.getBlankNode(value);
      if (resolvedName === "ID" && iriAttribute === "about") return this.resolveEntity(`#${value}`, scope);
    }
    return undefined;
  }

  private getBlankNode(label: string): RdfStructure {
    return this.blankNodeByLabel.getOrInsertComputed(label, () => new RdfStructure(this.xml.line));
  }

  private addPropertyAttributes(subject: RdfNode, attributes: readonly XmlAttribute[], scope: XmlScope): void {
    for (const { name: attribute, value } of attributes) {
      const predicate = this.resolveAttribute(attribute, scope);
      if (!predicate.includes(":")) continue;
      const object =
        predicate === rdfType ? this.resolveEntity(value, scope) : { text: value, language: scope.language };
      this.graph.add(subject, predicate, object, this.xml.line);
    }
  }

  private resolveEntity(reference: string, scope: XmlScope): Id {
    return this.graph.ontology.syntax.iri(resolveIri(reference, scope.base));
  }

  private resolveAttribute(name: string, scope: XmlScope): string {
    return scope.attributeNames.get(name) ?? scope.attributeNames.getOrInsert(name, this.expandAttribute(name, scope));
  }

  /** Returns "" for an attribute of XML itself. Early RDF omitted the prefix of its own attributes. */
  private expandAttribute(name: string, scope: XmlScope): string {
    if (name.startsWith("xml")) return "";
    if (name === "type") return rdfType;
    return name.includes(":") ? this.resolveName(name, scope) : (syntaxNames.get(rdf + name) ?? "");
  }

  private resolveName(name: string, { names, namespaces }: XmlScope): string {
    let resolved = names.get(name);
    if (resolved === undefined) {
      const colon = name.indexOf(":");
      const prefix = name.slice(0, Math.max(colon, 0));
      if (!namespaces.has(prefix)) throw createUnknownPrefixError(this.xml.getLocation(), prefix);
      const iri = namespaces.get(prefix) + name.slice(colon + 1);
      resolved = syntaxNames.get(iri) ?? internString(iri);
      names.set(name, resolved);
    }
    return resolved;
  }

  private createScope(attributes: readonly XmlAttribute[], parentScope: XmlScope): XmlScope {
    let scope = parentScope;
    for (const { name, value } of attributes) {
      if (!name.startsWith("xml")) continue;
      const { base, language, namespaces, names, attributeNames } = scope;
      if (name === "xml:lang") scope = { base, language: value.toLowerCase(), namespaces, names, attributeNames };
      else if (name === "xml:base")
        scope = { base: resolveIri(value, base), language, namespaces, names, attributeNames };
      else if (name.startsWith("xmlns")) {
        const prefix = name.slice("xmlns:".length);
        scope = {
          base,
          language,
          namespaces: new Map(namespaces).set(prefix, value),
          names: new Map(),
          attributeNames: new Map(),
        };
        if (this.openElements.length === 1) this.graph.ontology.declarePrefix(this.graph.document, prefix, value);
      }
    }
    return scope;
  }
}
