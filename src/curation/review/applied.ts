import { axiomsOf, internEntity } from "../../definer/axioms.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { type Addition, computeAdditions, isUnretained } from "../patch/additions.ts";
import type { ExactNameIndex } from "../patch/exact-name-index.ts";
import { replaceIds } from "../patch/plan.ts";
import { isProvisional, matchesEntityName, normalizeName, type Submission } from "../patch/submission.ts";

/**
 * Finds the submissions that the ontology contains in full. Returns a map from the id of each to its id in the
 * ontology, where a provisional key is matched by label.
 */
export function findAppliedTerms(
  ontology: Ontology,
  names: ExactNameIndex,
  submissions: readonly Submission[],
): Map<string, string> {
  const ids = new Map<string, string>();
  for (const { id, label } of submissions.filter(({ id }) => isProvisional(id))) {
    const [sameLabelClass] = names.findByLabel(label);
    if (sameLabelClass !== undefined) ids.set(id, ontology.getId(sameLabelClass));
  }
  const additions = computeAdditions(ontology, replaceIds(submissions, ids));
  return new Map(
    additions.flatMap((addition, index) =>
      isEmpty(addition) ? [[submissions[index].id, addition.submission.id]] : [],
    ),
  );
}

/**
 * Whether the ontology has the class that applying a new term created, even if it has been edited or obsoleted since.
 * The id alone is no proof, because it may have been reused after the file was reverted.
 */
export function hasCreatedClass(ontology: Ontology, submission: Submission): boolean {
  const entity = internEntity(ontology, submission.id);
  const { labels, definitions, obsolete } = ontology.getTerm(entity);
  return (
    obsolete ||
    (labels.length > 0 && matchesEntityName(ontology, entity, submission.label, true)) ||
    definitions.some(({ text }) => text !== "" && normalizeName(text) === normalizeName(submission.definition)) ||
    (submission.kind === "equivalent" && ontology.has(axiomsOf(ontology, submission)[0]))
  );
}

function isEmpty({ isNew, axioms, annotations }: Addition): boolean {
  return !isNew && axioms.length === 0 && annotations.every(isUnretained);
}
