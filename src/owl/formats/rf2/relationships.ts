import { quoteExcerpt } from "../../../core/error.ts";
import { createSyntaxError } from "../../../io/errors.ts";
import { createDuplicateDefinitionsWarning } from "../../errors.ts";
import { xsd } from "../../model/namespaces.ts";
import type { Id, Literal } from "../../model/syntax.ts";
import type { Rf2Release } from "./release.ts";
import type { Rf2Row } from "./rows.ts";

const isA = "116680003";
const roleGroup = "609096000";
const conceptModelAttribute = "410662002";
const objectAttribute = "762705008";
const dataAttribute = "762706009";
const universalModifier = "900000000000452009";

/** The characteristic types that are not part of a definition: qualifying, historical and additional. */
const nonDefiningTypes = new Set(["900000000000225001", "900000000000226000", "900000000000227009"]);

/** Part of, laterality, has active ingredient and has dose form: ungrouped where a release has no concept model. */
const neverGrouped = ["123005000", "272741003", "127489000", "411116001"];

interface Rf2Relationship {
  readonly type: string;
  /** A concept id, or a concrete value. */
  readonly destination: string | Literal;
  readonly group: string;
  readonly isUniversal?: boolean;
}

/**
 * Turns a table of relationships into one axiom for each concept that is not in `skipped`, as SNOMED International's
 * OWL guide does. Concrete values belong to the inferred view.
 */
export async function addRelationships(
  release: Rf2Release,
  table: "stated" | "inferred",
  skipped: ReadonlySet<Id> = new Set(),
): Promise<void> {
  const { ontology } = release;
  const relationshipsBySource = new Map<string, Rf2Relationship[]>();
  const childrenByParent = new Map<string, string[]>();
  const isIncluded = (source: string, characteristic: string): boolean =>
    !nonDefiningTypes.has(characteristic) &&
    !release.isInactive(source) &&
    (skipped.size === 0 || !skipped.has(release.getEntity(source)));
  await release.forEachActiveRow(table, ([source, destination, group, type, characteristic, modifier]) => {
    if (!isIncluded(source, characteristic)) return;
    relationshipsBySource
      .getOrInsert(source, [])
      .push({ type, destination, group, isUniversal: modifier === universalModifier });
    if (type === isA) childrenByParent.getOrInsert(destination, []).push(source);
  });
  if (table === "inferred") {
    await release.forEachActiveRow("concreteValues", ([source, value, group, type, characteristic], row) => {
      if (!isIncluded(source, characteristic)) return;
      relationshipsBySource
        .getOrInsert(source, [])
        .push({ type, destination: parseConcreteValue(value.trim(), row), group });
    });
  }
  // An OWL axiom may already have made the parent of an attribute a property.
  const findDescendants = (root: string, type: "role" | "dataProperty"): Set<string> => {
    const roots = [
      root,
      ...childrenByParent.keys().filter((parent) => ontology.hasType(release.getEntity(parent), type)),
    ];
    const descendants = new Set(roots.flatMap((parent) => childrenByParent.get(parent) ?? []));
    for (const concept of descendants) for (const child of childrenByParent.get(concept) ?? []) descendants.add(child);
    return descendants;
  };
  const roles = findDescendants(
    childrenByParent.has(objectAttribute) ? objectAttribute : conceptModelAttribute,
    "role",
  );
  const dataProperties = findDescendants(dataAttribute, "dataProperty");
  const ungrouped = await readUngroupedAttributes(release);

  const conceptsByDefinition = new Map<Id, Id[]>();
  for (const [source, relationships] of relationshipsBySource) {
    const subject = release.getEntity(source);
    const parents = relationships.filter(({ type }) => type === isA).map(({ destination }) => String(destination));
    if (roles.has(source) || dataProperties.has(source)) {
      const construct = dataProperties.has(source) ? "SubDataPropertyOf" : "SubObjectPropertyOf";
      for (const parent of parents)
        ontology.add(ontology.syntax.create(construct, [subject, release.getEntity(parent)]));
      continue;
    }
    const attributes = relationships.filter(({ type }) => type !== isA);
    const definition = ontology.syntax.and([
      ...parents.map((id) => release.getEntity(id)),
      ...createRoleGroups(release, attributes, ungrouped),
    ]);
    if (release.concepts.get(source) === "defined") conceptsByDefinition.getOrInsert(definition, []).push(subject);
    else ontology.add(ontology.syntax.createSubClassOf(subject, definition));
  }
  addDefinitions(release, conceptsByDefinition, table);
}

/** A classified release has no equivalent concepts, so concepts that share an inferred definition lack part of it. */
function addDefinitions(
  { ontology }: Rf2Release,
  conceptsByDefinition: ReadonlyMap<Id, readonly Id[]>,
  table: "stated" | "inferred",
): void {
  const incomplete: Id[] = [];
  for (const [definition, concepts] of conceptsByDefinition) {
    const isIncomplete = table === "inferred" && concepts.length > 1;
    for (const concept of concepts) {
      ontology.add(ontology.syntax.create(isIncomplete ? "SubClassOf" : "EquivalentClasses", [concept, definition]));
      if (isIncomplete) incomplete.push(concept);
    }
  }
  if (incomplete.length === 0) return;
  const exampleId = ontology.getId(ontology.sortByIri(incomplete)[0]);
  ontology.warnings.push(
    createDuplicateDefinitionsWarning(ontology.documents.at(-1)?.name, incomplete.length, exampleId),
  );
}

/** RF2 writes a number after `#`, a string in double quotes, and a boolean as a bare word. */
function parseConcreteValue(value: string, { file, line }: Rf2Row): Literal {
  if (value === "") throw createSyntaxError({ file, line }, '"value" is empty.', "Use the file as it was released.");
  if (/^(?:true|false)$/i.test(value)) return { text: value.toLowerCase(), language: "", datatype: `${xsd}boolean` };
  if (!value.startsWith("#")) return { text: value.replace(/^"(.*)"$/, "$1"), language: "" };
  if (!/^#[+-]?(?:\d+\.?\d*|\.\d+)$/.test(value)) {
    throw createSyntaxError(
      { file, line },
      `"value" is ${quoteExcerpt(value)}, which starts with "#", but is not a number such as #250 or #0.5.`,
    );
  }
  return { text: value.slice(1), language: "", datatype: `${xsd}${value.includes(".") ? "decimal" : "integer"}` };
}

async function readUngroupedAttributes(release: Rf2Release): Promise<Set<string>> {
  const ungrouped = new Set<string>();
  await release.forEachActiveRow("attributeDomains", ([, attribute, , isGrouped]) => {
    if (isGrouped === "0") ungrouped.add(attribute);
  });
  return ungrouped.size > 0 ? ungrouped : new Set(neverGrouped);
}

/** An attribute in group 0 is in a role group by itself, unless it is never grouped or has a concrete value. */
function createRoleGroups(
  release: Rf2Release,
  attributes: readonly Rf2Relationship[],
  ungrouped: ReadonlySet<string>,
): Id[] {
  const { syntax } = release.ontology;
  const createRoleGroup = (members: readonly Id[]): Id =>
    syntax.some(release.getEntity(roleGroup), syntax.and(members));
  const standaloneConjuncts: Id[] = [];
  const restrictionsByGroup = new Map<string, Id[]>();
  for (const { type, destination, group, isUniversal } of attributes) {
    const isConcrete = typeof destination !== "string";
    const quantifier = isUniversal ? "ObjectAllValuesFrom" : "ObjectSomeValuesFrom";
    const restriction = isConcrete
      ? syntax.create("DataHasValue", [release.getEntity(type), syntax.createLiteral(destination)])
      : syntax.create(quantifier, [release.getEntity(type), release.getEntity(destination)]);
    if (group !== "0") restrictionsByGroup.getOrInsert(group, []).push(restriction);
    else standaloneConjuncts.push(isConcrete || ungrouped.has(type) ? restriction : createRoleGroup([restriction]));
  }
  return [...standaloneConjuncts, ...Array.from(restrictionsByGroup.values(), createRoleGroup)];
}
