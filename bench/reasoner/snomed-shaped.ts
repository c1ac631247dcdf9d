import { createSeededRandom, type Random } from "../../src/ml/random.ts";

/*
 * A seeded ontology with the shape of SNOMED CT, which cannot be redistributed: its hierarchies in their rough
 * proportions, several parents per class, role groups, about a fifth of the classes fully defined, a role hierarchy,
 * two chains and a transitive role. A child refines its parent's attributes, so most subsumptions must be inferred.
 */

interface SyntheticAttribute {
  readonly role: string;
  readonly range: string;
}

interface SyntheticHierarchy {
  readonly name: string;
  readonly fraction: number;
  /** The fraction of its classes that are fully defined. */
  readonly definedFraction?: number;
  readonly attributes?: readonly SyntheticAttribute[];
}

const createAttributes = (ranges: Record<string, string>): SyntheticAttribute[] =>
  Object.entries(ranges).map(([role, range]) => ({ role, range }));

/** Each hierarchy takes its attribute values from the preceding ones. */
const hierarchies: readonly SyntheticHierarchy[] = [
  { name: "qualifier", fraction: 0.1 },
  { name: "organism", fraction: 0.1 },
  { name: "object", fraction: 0.04 },
  { name: "morphology", fraction: 0.015 },
  { name: "structure", fraction: 0.1, attributes: createAttributes({ partOf: "structure" }) },
  { name: "substance", fraction: 0.075, attributes: createAttributes({ modificationOf: "substance" }) },
  {
    name: "product",
    fraction: 0.07,
    definedFraction: 0.9,
    attributes: createAttributes({ ingredient: "substance", doseForm: "qualifier" }),
  },
  {
    name: "finding",
    fraction: 0.33,
    definedFraction: 0.6,
    attributes: createAttributes({ site: "structure", morphology: "morphology", agent: "organism", dueTo: "finding" }),
  },
  {
    name: "procedure",
    fraction: 0.17,
    definedFraction: 0.55,
    attributes: createAttributes({
      method: "qualifier",
      directSite: "structure",
      device: "object",
      substance: "substance",
    }),
  },
];

const roleAxioms = [
  "TransitiveObjectProperty(:partOf)",
  "SubObjectPropertyOf(:agent :associatedWith)",
  "SubObjectPropertyOf(:dueTo :associatedWith)",
  "SubObjectPropertyOf(:directSite :procedureSite)",
  "SubObjectPropertyOf(ObjectPropertyChain(:ingredient :modificationOf) :ingredient)",
  "SubObjectPropertyOf(ObjectPropertyChain(:substance :modificationOf) :substance)",
];

/** Attribute values by role. */
type SyntheticRoleGroup = Readonly<Record<string, SyntheticConcept>>;

interface SyntheticConcept {
  readonly id: number;
  readonly parent?: SyntheticConcept;
  readonly children: SyntheticConcept[];
  readonly groups: readonly SyntheticRoleGroup[];
}

/** Yields the lines of the ontology in functional syntax. */
export function* generateSnomedShapedOntology(classCount: number, seed = 1): Generator<string> {
  const random = createSeededRandom(seed);
  const concepts = new Map<string, SyntheticConcept[]>();
  let nextId = 100_000_000;
  yield "Prefix(:=<http://example.org/id/>)\nPrefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)\n";
  yield "Ontology(<http://example.org/snomed-shaped>\n";
  const roles = new Set([
    "group",
    "associatedWith",
    "procedureSite",
    ...hierarchies.flatMap((hierarchy) => hierarchy.attributes?.map(({ role }) => role) ?? []),
  ]);
  for (const role of roles) yield `Declaration(ObjectProperty(:${role}))\n`;
  yield `${roleAxioms.join("\n")}\n`;
  for (const hierarchy of hierarchies) {
    const members: SyntheticConcept[] = [];
    concepts.set(hierarchy.name, members);
    while (members.length < Math.round(hierarchy.fraction * classCount)) {
      const parent = members.length === 0 ? undefined : pickItem(members, random);
      const groups = parent === undefined ? [] : refineGroups(parent.groups, hierarchy, concepts, random);
      const concept = { id: nextId++, parent, children: [], groups };
      yield `Declaration(Class(:${concept.id}))\n`;
      yield `AnnotationAssertion(rdfs:label :${concept.id} "${hierarchy.name} number ${members.length} (${hierarchy.name})"@en)\n`;
      if (parent !== undefined) yield createAxiom(concept, parent, hierarchy, random);
      parent?.children.push(concept);
      members.push(concept);
    }
  }
  yield ")\n";
}

function pickItem<Item>(items: readonly Item[], random: Random, skew = 1): Item {
  return items[Math.floor(random() ** skew * items.length)];
}

/** Returns the parent's `groups` with one value specialized, one attribute added, or one group added. */
function refineGroups(
  groups: readonly SyntheticRoleGroup[],
  hierarchy: SyntheticHierarchy,
  concepts: Map<string, SyntheticConcept[]>,
  random: Random,
): SyntheticRoleGroup[] {
  if (hierarchy.attributes === undefined) return [];
  const { role, range } = pickItem(hierarchy.attributes, random, 1.5);
  // General values are used far more often than specific ones.
  const newValue = pickItem(concepts.get(range) as SyntheticConcept[], random, 2.5);
  if (hierarchy.definedFraction === undefined) return random() < 0.2 ? [{ [role]: newValue }] : [];
  if (groups.length === 0 || (groups.length < 3 && random() < 0.06)) return [...groups, { [role]: newValue }];
  const changed = pickItem(groups, random);
  const value = changed[role];
  const narrower = value?.children.length ? pickItem(value.children, random) : (value ?? newValue);
  return groups.map((group) => (group === changed ? { ...group, [role]: narrower } : group));
}

function createAxiom(
  concept: SyntheticConcept,
  parent: SyntheticConcept,
  hierarchy: SyntheticHierarchy,
  random: Random,
): string {
  const formatExistential = (role: string, filler: string): string => `ObjectSomeValuesFrom(:${role} ${filler})`;
  const formatIntersection = (operands: string[]): string =>
    operands.length === 1 ? operands[0] : `ObjectIntersectionOf(${operands.join(" ")})`;
  const restrictions = concept.groups.map((group) => {
    const values = formatIntersection(
      Object.entries(group).map(([role, value]) => formatExistential(role, `:${value.id}`)),
    );
    return hierarchy.definedFraction === undefined ? values : formatExistential("group", values);
  });
  const isRefined = concept.groups.some((group, index) =>
    Object.keys(group).some((role) => group[role] !== parent.groups[index]?.[role]),
  );
  if (isRefined && random() < (hierarchy.definedFraction ?? 0) * 1.25) {
    // Authors state a distant genus, and leave the nearer parents to the classifier.
    let genus = parent;
    while (genus.parent !== undefined && random() < 0.7) genus = genus.parent;
    return `EquivalentClasses(:${concept.id} ${formatIntersection([`:${genus.id}`, ...restrictions])})\n`;
  }
  const secondParent =
    parent.parent !== undefined && random() < 0.25 ? pickItem(parent.parent.children, random) : parent;
  const parents = [...new Set([parent, secondParent])].map(({ id }) => `:${id}`);
  return `SubClassOf(:${concept.id} ${formatIntersection([...parents, ...restrictions])})\n`;
}
