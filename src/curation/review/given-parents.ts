import { createExpressions, internEntity } from "../../definer/axioms.ts";
import { TermBatch } from "../../definer/decoding/batch.ts";
import { NameResolver } from "../../definer/decoding/name-resolver.ts";
import type { Definer } from "../../definer/definer.ts";
import type { LabeledEntity, Proposal, TermToDefine } from "../../definer/proposal.ts";

/*
 * The definer omits a given parent that the other conjuncts entail. When such a conjunct is rejected, the given parent
 * has to be asserted instead.
 */

/** Returns, for each of `terms`, the classes that its `parents` name. Names that do not resolve are omitted. */
export function resolveGivenParents(
  definer: Definer,
  terms: readonly TermToDefine[],
  otherTerms?: readonly TermToDefine[],
): LabeledEntity[][] {
  if (terms.every(({ parents = [] }) => parents.length === 0)) return terms.map(() => []);
  const { ontology, language } = definer;
  const batch = new TermBatch(ontology, terms, language, otherTerms);
  const naming = new NameResolver(definer.getOntologyIndex(language), batch);
  return terms.map(({ parents = [] }) =>
    [...new Set(parents.flatMap((name) => naming.resolve(name) ?? []))].map((id) => batch.getEntity(id, language)),
  );
}

/** Returns those of `givenParents` that the conjuncts of `before` entail indirectly, and those of `after` do not. */
export function findLostParents(
  { ontology, reasoner }: Definer,
  givenParents: readonly LabeledEntity[],
  before: Proposal,
  after: Proposal,
): LabeledEntity[] {
  const isEntailedBy = (proposal: Proposal, parent: LabeledEntity): boolean => {
    const conjuncts = createExpressions(ontology, proposal);
    return (
      conjuncts.length > 0 && reasoner.isSubClassOf(ontology.syntax.and(conjuncts), internEntity(ontology, parent.id))
    );
  };
  return givenParents.filter(
    (parent) =>
      !before.parents.some(({ id }) => id === parent.id) &&
      isEntailedBy(before, parent) &&
      !isEntailedBy(after, parent),
  );
}
