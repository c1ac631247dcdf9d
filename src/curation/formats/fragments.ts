import type { Problem } from "../../core/error.ts";
import type { Proposal } from "../../definer/proposal.ts";
import { toOboId } from "../../owl/formats/obo/ids.ts";
import { toFunctional } from "../../owl/model/functional.ts";
import { obo, oboInOwl, rdfs } from "../../owl/model/namespaces.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { createOboHeaderWarning } from "../errors.ts";
import { computeAdditions, createLabelLookup } from "../patch/additions.ts";
import { FunctionalWriter } from "../patch/edit-file/functional-style.ts";
import { escapeUnquotedText, isOboExpressible, OboWriter } from "../patch/edit-file/obo-style.ts";

const prefixes = new Map(Object.entries({ obo, oboInOwl, rdfs, dcterms: "http://purl.org/dc/terms/" }));

/** Yields an ontology in OWL functional syntax with everything that the proposals add. */
export function* serializeFunctionalFragment(proposals: readonly Proposal[], ontology: Ontology): Generator<string> {
  const { syntax } = ontology;
  const writer = new FunctionalWriter(syntax, prefixes);
  const additions = computeAdditions(ontology, proposals).filter(
    (addition) => addition.annotations.length + addition.axioms.length > 0,
  );
  const getEntities = (id: Id): Id[] => (syntax.isNamed(id) ? [id] : syntax.getOperands(id).flatMap(getEntities));
  for (const [prefix, namespace] of prefixes) yield `Prefix(${prefix}:=<${namespace}>)\n`;
  yield "\nOntology(\n";
  for (const entity of new Set(additions.flatMap(({ entity, axioms }) => [entity, ...axioms.flatMap(getEntities)]))) {
    yield `${writer.formatDeclaration(ontology.hasType(entity, "role") ? "ObjectProperty" : "Class", syntax.getText(entity))}\n`;
  }
  for (const iri of writer.getUsedProperties(additions))
    yield `${writer.formatDeclaration("AnnotationProperty", iri)}\n`;
  for (const addition of additions) {
    yield `\n${writer.formatHeading(syntax.getText(addition.entity), addition.submission.label)}\n\n`;
    for (const { line } of writer.createStatements(addition)) yield `${line}\n`;
  }
  yield ")\n";
}

/** Yields an OBO file with everything that the proposals add. It uses no shorthands, so it is self-contained. */
export function* serializeOboFragment(proposals: readonly Proposal[], ontology: Ontology): Generator<string> {
  const { syntax } = ontology;
  const additions = computeAdditions(ontology, proposals);
  const formatId = (iri: string): string => toOboId(iri, new Map());
  const writer = new OboWriter(ontology, { formatId, getLabel: createLabelLookup(ontology, additions) });
  const nestedAxioms = additions.flatMap(({ axioms }) => axioms).filter((axiom) => !isOboExpressible(syntax, axiom));
  yield "format-version: 1.2\n";
  if (nestedAxioms.length > 0) {
    yield `owl-axioms: ${escapeUnquotedText(`Ontology(\n${nestedAxioms.map((axiom) => toFunctional(syntax, axiom)).join("\n")}\n)`)}\n`;
  }
  for (const addition of additions) {
    const clauses = writer.createClauses(addition);
    if (clauses.length > 0) yield `\n${writer.formatStanza(addition.entity, clauses).join("\n")}\n`;
  }
}

/** Returns a warning if `serializeOboFragment` writes any axiom to the `owl-axioms` header. */
export function findOboWarnings(proposals: readonly Proposal[], ontology: Ontology): Problem[] {
  const labels = computeAdditions(ontology, proposals)
    .filter(({ axioms }) => axioms.some((axiom) => !isOboExpressible(ontology.syntax, axiom)))
    .map(({ submission }) => submission.label);
  return labels.length === 0 ? [] : [createOboHeaderWarning(labels)];
}
