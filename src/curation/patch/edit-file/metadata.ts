import { internEntity } from "../../../definer/axioms.ts";
import type { Ontology } from "../../../owl/model/ontology.ts";
import { type Addition, type MetadataAnnotation, metadataProperties } from "../additions.ts";
import { compareText, countBefore } from "./insertions.ts";

const neighbourCount = 20;

/** The metadata annotations of each term of an edit file, by the term's IRI. */
export type MetadataByTerm = ReadonlyMap<string, readonly MetadataAnnotation[]>;

export function isMetadataProperty(property: string): boolean {
  return property === metadataProperties.namespace || metadataProperties.dates.includes(property);
}

/**
 * Adds a namespace and a creation date to each new term, each only if most of the preceding terms in id order have one.
 * The namespace is inherited from its parent. The date has no time of day, so that a dry run shows what will be
 * written.
 */
export function addMetadata(
  ontology: Ontology,
  additions: readonly Addition[],
  metadataByTerm: MetadataByTerm,
): Addition[] {
  const { syntax } = ontology;
  const iris = [...metadataByTerm.keys()].sort(compareText);
  const today = `${new Date().toISOString().slice(0, 10)}T00:00:00Z`;
  const additionsByEntity = new Map(additions.map((addition) => [addition.entity, addition]));
  const findInheritedNamespace = ({ entity }: Addition): MetadataAnnotation | undefined => {
    const ancestors = new Set([entity]);
    for (const id of ancestors) {
      const namespace = metadataByTerm.get(syntax.getText(id))?.find(isNamespace);
      if (namespace !== undefined) return namespace;
      for (const parent of additionsByEntity.get(id)?.submission.parents ?? [])
        ancestors.add(internEntity(ontology, parent.id));
    }
    return undefined;
  };
  return additions.map((addition) => {
    if (!addition.isNew) return addition;
    const start = Math.max(0, countBefore(iris, (iri) => iri < syntax.getText(addition.entity)) - neighbourCount);
    const neighbours = iris.slice(start, start + neighbourCount).map((iri) => metadataByTerm.get(iri) ?? []);
    const namespace = findMajorityAnnotation(neighbours, isNamespace, ({ text }) => text);
    const date = findMajorityAnnotation(
      neighbours,
      (annotation) => !isNamespace(annotation),
      ({ property }) => property,
    );
    const metadata = [namespace && (findInheritedNamespace(addition) ?? namespace), date && { ...date, text: today }];
    return { ...addition, metadata: metadata.filter((annotation) => annotation !== undefined) };
  });
}

function isNamespace({ property }: MetadataAnnotation): boolean {
  return property === metadataProperties.namespace;
}

/** Returns the most frequent annotation that satisfies `isOfKind`, if more than half of `terms` have one. */
function findMajorityAnnotation(
  terms: readonly (readonly MetadataAnnotation[])[],
  isOfKind: (annotation: MetadataAnnotation) => boolean,
  getKey: (annotation: MetadataAnnotation) => string,
): MetadataAnnotation | undefined {
  const matches = terms.flatMap((metadata) => metadata.find(isOfKind) ?? []);
  if (2 * matches.length <= terms.length) return undefined;
  const groups = new Map<string, MetadataAnnotation[]>();
  for (const annotation of matches) groups.getOrInsert(getKey(annotation), []).push(annotation);
  return [...groups.values()].reduce((best, group) => (group.length >= best.length ? group : best))[0];
}
