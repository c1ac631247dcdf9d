import { codeSystems } from "./builtin/code-systems.ts";
import type { Vocabulary } from "./vocabulary.ts";

export interface LinkedName {
  readonly id: string;
  readonly name: string;
  /** The fraction of the name's mentions that have this id. */
  readonly corpusFraction: number;
}

/** Greater than 1, so that the annotators' concept outranks a vocabulary's concept with the same name. */
export const corpusCertainty = 1.08;

const builtinIdPattern = new RegExp(`^(?:${codeSystems.join("|")}):`);

/**
 * Adds the names whose concepts the vocabulary has and, if `hasBuiltin`, those with an id of the built-in terminology's
 * code systems. A corpus may write `D003920` for its `MESH:D003920`.
 */
export function addLinkedNames(vocabulary: Vocabulary, names: readonly LinkedName[], hasBuiltin = false): void {
  if (names.length === 0) return;
  const { ids, firstNameByConcept } = vocabulary.concepts;
  const builtinSource = vocabulary.sources.length;
  const requestedIds = new Set(names.map(({ id }) => id));
  const firstNameById = new Map<string, number>();
  for (let concept = ids.size - 1; concept >= 0; concept--) {
    const id = ids.get(concept);
    for (const idVariant of [id.slice(id.indexOf(":") + 1), id]) {
      if (requestedIds.has(idVariant)) firstNameById.set(idVariant, firstNameByConcept[concept]);
    }
  }
  for (const { id, name, corpusFraction } of names) {
    const firstName = firstNameById.get(id);
    const certainty = corpusCertainty * corpusFraction ** 0.1;
    if (firstName === undefined) {
      if (hasBuiltin && builtinIdPattern.test(id))
        vocabulary.add({ id, name, scope: "exact", certainty }, builtinSource);
      continue;
    }
    const entry = vocabulary.getEntry(firstName);
    // The corpus links an entity to this concept, so its being outside the ten groups is no evidence against it.
    const group = vocabulary.isInOtherGroup(firstName) ? "" : entry.group;
    vocabulary.add({ ...entry, name, group, scope: "exact", certainty });
  }
}
