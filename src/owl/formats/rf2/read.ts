import { createSyntaxError } from "../../../io/errors.ts";
import type { ArchiveMember } from "../../../io/source.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { snomed } from "../../model/namespaces.ts";
import type { Ontology } from "../../model/ontology.ts";
import type { Id } from "../../model/syntax.ts";
import { FunctionalParser } from "../ofn/read.ts";
import { addDescriptions, addSuccessors } from "./descriptions.ts";
import { addRelationships } from "./relationships.ts";
import { type ConceptStatus, Rf2Release } from "./release.ts";
import type { Rf2Row } from "./rows.ts";

const ontologyHeaderRefset = "762103008";
const rootConcept = "138875005";

/** Reads the tables of a SNOMED CT edition and its extensions. An inactive concept is an obsolete term, not a class. */
export async function readRf2(
  files: readonly ArchiveMember[],
  ontology: Ontology,
  document: OntologyDocument,
): Promise<void> {
  const release = new Rf2Release(files, ontology);
  await release.readConcepts();
  const { length: previousAxiomCount } = ontology.axioms;
  await addOwlAxioms(release, document);
  await addRelationships(release, "stated");
  const stated = findFullyStatedConcepts(release, ontology.axioms.slice(previousAxiomCount));
  const needsInferredAxioms = ([concept, status]: [string, ConceptStatus]): boolean =>
    status !== "inactive" && concept !== rootConcept && !stated.has(release.getEntity(concept));
  // The inferred table has millions of rows, so it is read only if some concept needs it.
  if (stated.size === 0 || release.concepts.entries().some(needsInferredAxioms)) {
    await addRelationships(release, "inferred", stated);
  }
  await addDescriptions(release);
  await addSuccessors(release);
  for (const [concept, status] of release.concepts) {
    const entity = release.getEntity(concept);
    if (status === "inactive") ontology.getOrCreateTerm(entity).obsolete = true;
    else if (!ontology.hasType(entity, "role") && !ontology.hasType(entity, "dataProperty"))
      ontology.declare(entity, "class");
  }
}

/**
 * The concepts that `axioms` define, and whose inferred relationships are therefore redundant. If most concepts of a
 * module have no axiom, the module is distributed in the inferred view, and an axiom only adds to its concept.
 */
function findFullyStatedConcepts(release: Rf2Release, axioms: readonly Id[]): Set<Id> {
  const { syntax } = release.ontology;
  const stated = new Set<Id>();
  for (const axiom of axioms) {
    const kind = syntax.getKind(axiom);
    if (kind === "EquivalentClasses") for (const operand of syntax.getOperands(axiom)) stated.add(operand);
    else if (kind.startsWith("Sub")) stated.add(syntax.getOperand(axiom, 0));
  }
  for (const concepts of release.conceptsByModule.values()) {
    const entities = concepts.map((concept) => release.getEntity(concept));
    const statedCount = entities.filter((entity) => stated.has(entity)).length;
    if (2 * statedCount < entities.length) for (const entity of entities) stated.delete(entity);
  }
  return stated;
}

async function addOwlAxioms(release: Rf2Release, document: OntologyDocument): Promise<void> {
  const prefixes: Rf2Row[] = [];
  const axioms: Rf2Row[] = [];
  await release.forEachActiveRow("owl", ([refset, concept, expression], row) => {
    if (expression.startsWith("Prefix")) prefixes.push(row);
    else if (refset !== ontologyHeaderRefset && !release.isInactive(concept)) axioms.push(row);
  });
  const parser = new FunctionalParser(release.ontology, document);
  const parseRow = ({ cells, file, line }: Rf2Row): void => {
    parser.hostLocation = { file, line };
    parser.write(`${cells[6]}\n`);
    if (!parser.isBetweenAxioms || !cells[6].trimEnd().endsWith(")")) {
      throw createSyntaxError(
        parser.hostLocation,
        "The OWL expression is incomplete.",
        "Use the file as it was released.",
      );
    }
  };
  parser.write(`Prefix(:=<${snomed}>)\n`);
  for (const row of prefixes) parseRow(row);
  parser.write("Ontology(\n");
  for (const row of axioms) parseRow(row);
}
