import { createSyntaxError } from "../../io/errors.ts";
import type { Source } from "../../io/source.ts";
import { getLocalName, resolveIri, type XmlAttributes, type XmlHandler, XmlReader } from "../../io/xml/read.ts";
import type { OntologyDocument } from "../model/document.ts";
import { rdf } from "../model/namespaces.ts";
import type { Ontology } from "../model/ontology.ts";
import { entityTypeByKeyword, OwlBuilder } from "./ofn/builder.ts";

/** Reads OWL/XML into the ontology. */
export async function readOwlXml(source: Source, ontology: Ontology, document: OntologyDocument): Promise<void> {
  const xml = new XmlReader(source);
  await xml.read(new OwlXmlHandler(xml, ontology, document));
}

/** Elements that correspond to one token of functional syntax, as entities do. Any other element is a construct. */
const tokenElements = new Set([
  "Prefix",
  "IRI",
  "AbbreviatedIRI",
  "Literal",
  "AnonymousIndividual",
  "FacetRestriction",
]);

class OwlXmlHandler implements XmlHandler {
  private readonly xml: XmlReader;
  private readonly ontology: Ontology;
  private readonly document: OntologyDocument;
  private readonly builder: OwlBuilder;
  /** The base IRI of each open element, innermost first. */
  private readonly bases: string[] = [];
  /** The attributes of the most recently opened element. */
  private attributes: XmlAttributes = {};

  constructor(xml: XmlReader, ontology: Ontology, document: OntologyDocument) {
    this.xml = xml;
    this.ontology = ontology;
    this.document = document;
    this.builder = new OwlBuilder(ontology, document, xml.getLocation);
  }

  open(element: string, attributes: XmlAttributes): void {
    const name = getLocalName(element);
    const builder = this.builder;
    const { syntax } = this.ontology;
    this.attributes = attributes;
    const [parentBase = attributes.ontologyIRI ?? ""] = this.bases;
    this.bases.unshift("xml:base" in attributes ? resolveIri(attributes["xml:base"], parentBase) : parentBase);
    if (name === "Prefix") {
      this.ontology.declarePrefix(
        this.document,
        this.requireAttribute("name"),
        resolveIri(this.requireAttribute("IRI"), this.bases[0]),
      );
    } else if (name === "AnonymousIndividual") builder.add(builder.createAnonymous(this.requireAttribute("nodeID")));
    else if (name === "FacetRestriction") this.addIri(this.requireAttribute("facet"));
    else if (entityTypeByKeyword.has(name)) this.addEntity(name, attributes);
    else if (!tokenElements.has(name)) builder.open(name);

    if (name.endsWith("Cardinality")) builder.add(syntax.createNumber(Number(this.requireAttribute("cardinality"))));
    else if (name === "Variable") this.addIri(attributes.IRI ?? attributes.abbreviatedIRI ?? "");
    else if (name === "Ontology") {
      this.document.iri = attributes.ontologyIRI;
      this.document.versionIri = attributes.versionIRI;
    }
  }

  close(element: string, text: string): void {
    const name = getLocalName(element);
    if (name === "IRI" || name === "Import") this.addIri(text.trim());
    else if (name === "AbbreviatedIRI") this.addIri(this.builder.expandPrefixedName(text.trim()));
    else if (name === "Literal") {
      const { "xml:lang": language = "", datatypeIRI } = this.attributes;
      const datatype = datatypeIRI === `${rdf}PlainLiteral` ? undefined : datatypeIRI;
      this.builder.addLiteral({ text, language: language.toLowerCase(), datatype });
    }
    if (!tokenElements.has(name) && !entityTypeByKeyword.has(name)) this.builder.close();
    this.bases.shift();
  }

  private addEntity(type: string, { abbreviatedIRI }: XmlAttributes): void {
    const isDeclared = this.builder.keyword === "Declaration";
    if (isDeclared) this.builder.open(type);
    this.addIri(
      abbreviatedIRI === undefined ? this.requireAttribute("IRI") : this.builder.expandPrefixedName(abbreviatedIRI),
    );
    if (isDeclared) this.builder.close();
  }

  private addIri(reference: string): void {
    const [base] = this.bases;
    // The OWL API abbreviates an IRI by stripping the base from its start.
    const isBaseStripped = /[#/]$/.test(base) && !reference.includes(":") && !reference.startsWith("#");
    this.builder.add(this.ontology.syntax.iri(isBaseStripped ? base + reference : resolveIri(reference, base)));
  }

  private requireAttribute(attribute: string): string {
    const value = this.attributes[attribute];
    if (value === undefined)
      throw createSyntaxError(this.xml.getLocation(), `The element has no ${attribute} attribute.`);
    return value;
  }
}
