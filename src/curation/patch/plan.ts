import type { Problem } from "../../core/error.ts";
import { quoteExcerpt } from "../../core/error.ts";
import { axiomsOf } from "../../definer/axioms.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { type Addition, computeAdditions, isUnretained, normalizeReference } from "./additions.ts";
import {
  createBatchRejectedError,
  createDuplicateTermProblem,
  createDuplicateTextWarning,
  createMissingParentWarning,
  createOmittedAnnotationWarning,
  createRedefinitionProblem,
  createUnchangedDefinitionWarning,
} from "./errors.ts";
import type { ExactNameIndex } from "./exact-name-index.ts";
import { Grounding, mapEntities } from "./grounding.ts";
import { GroundingIndex } from "./grounding-index.ts";
import { isProvisional, normalizeName, type Submission } from "./submission.ts";

/** The additions that a batch would make to the current ontology. */
export interface PatchPlan {
  readonly additions: readonly Addition[];
  /** The errors that block the batch, excluding those that need the reasoner. */
  readonly problems: readonly Problem[];
  readonly warnings: readonly Problem[];
}

/** Throws AX450 if a row has an id that is obsolete, unknown, duplicated or inconsistent with its label. */
export function planPatch(
  ontology: Ontology,
  batch: readonly Submission[],
  index = new GroundingIndex(ontology),
): PatchPlan {
  const { submissions, problems, names } = new Grounding(ontology, batch, index);
  if (problems.length > 0) throw createBatchRejectedError(batch[0].location?.file, sortByLine(problems));
  const additions = computeAdditions(
    ontology,
    removeAppliedTerms(ontology, submissions, names.class),
    index.defaultLanguage,
  );
  const isRedefinition = ({ entity, axioms }: Addition): boolean =>
    index.told.getDefinitions(entity).length > 0 &&
    axioms.some((axiom) => ontology.syntax.getKind(axiom) === "EquivalentClasses");
  const errors = [
    ...findDuplicates(ontology, additions, names.class),
    ...additions
      .filter(isRedefinition)
      .map(({ submission }) => createRedefinitionProblem(submission.location ?? {}, submission.id)),
  ];
  const errorLines = new Set(errors.map(({ line }) => line));
  const warnings = additions.flatMap((addition) => collectWarnings(ontology, addition, names.class));
  return { additions, problems: errors, warnings: warnings.filter(({ line }) => !errorLines.has(line)) };
}

export function sortByLine(problems: readonly Problem[]): Problem[] {
  return problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

/** Returns the submissions with every occurrence of each key of `ids` replaced by its value. */
export function replaceIds(submissions: readonly Submission[], ids: ReadonlyMap<string, string>): Submission[] {
  return submissions.map((submission) => ({
    ...mapEntities(submission, ({ id, label }) => ({ id: ids.get(id) ?? id, label })),
    id: ids.get(submission.id) ?? submission.id,
  }));
}

/**
 * Removes the provisional terms that an earlier run added, and substitutes their ids in the rest of the batch. No
 * record of that run is needed: such a term is found by its label, and has all of its row's content.
 */
function removeAppliedTerms(
  ontology: Ontology,
  submissions: readonly Submission[],
  names: ExactNameIndex,
): Submission[] {
  const provisional = submissions.filter(({ id, label }) => isProvisional(id) && names.findByLabel(label).length > 0);
  if (provisional.length === 0) return [...submissions];
  const existingIdsByKey = new Map(
    provisional.map(({ id, label }) => [id, ontology.getId(names.findByLabel(label)[0])]),
  );
  const isFullyApplied = ({ entity, submission, axioms, annotations }: Addition): boolean =>
    axioms.length === 0 && annotations.every(isUnretained) && !hasDifferentDefinition(ontology, entity, submission);
  const candidateAdditions = computeAdditions(ontology, replaceIds(provisional, existingIdsByKey));
  const applied = new Map([...existingIdsByKey].filter((_, index) => isFullyApplied(candidateAdditions[index])));
  return replaceIds(
    submissions.filter(({ id }) => !applied.has(id)),
    applied,
  );
}

function hasDifferentDefinition(ontology: Ontology, entity: Id, { definition }: Submission): boolean {
  const { definitions } = ontology.getTerm(entity);
  if (definition === "" || definitions.length === 0) return false;
  return !definitions.some(({ text }) => normalizeName(text) === normalizeName(definition));
}

function hasOmittedReferences(ontology: Ontology, entity: Id, { references = [] }: Submission): boolean {
  const { definitions, xrefs } = ontology.getTerm(entity);
  const existingReferences = [...xrefs, ...definitions.flatMap(({ sources }) => sources)];
  return (
    definitions.length > 0 &&
    references.some((reference) => !existingReferences.includes(normalizeReference(reference)))
  );
}

function formatEntity(ontology: Ontology, entity: Id): string {
  return `${ontology.getId(entity)} (${quoteExcerpt(ontology.label(entity) ?? "")})`;
}

function getIdSpace(id: string): string {
  return id.replace(/(?<![^:/#])[^:/#]*$/, "");
}

function findDuplicates(ontology: Ontology, additions: readonly Addition[], names: ExactNameIndex): Problem[] {
  const submissionsByLabel = new Map<string, Submission>();
  return additions.flatMap(({ isNew, submission }) => {
    if (!isNew) return [];
    const { id, label, definition, location = {} } = submission;
    // A disease may have the same label as a phenotype of another ontology. An explicit id declares that this is
    // intended.
    const sameLabelClass = names
      .findByLabel(label)
      .find((otherEntity) => isProvisional(id) || getIdSpace(ontology.getId(otherEntity)) === getIdSpace(id));
    if (sameLabelClass !== undefined)
      return createDuplicateTermProblem(location, "label", formatEntity(ontology, sameLabelClass));
    const duplicate = submissionsByLabel.get(normalizeName(label));
    if (duplicate !== undefined)
      return createDuplicateTermProblem(location, "label", `${duplicate.id}, earlier in the batch`);
    submissionsByLabel.set(normalizeName(label), submission);
    // Usually this is a term that an earlier run added and that has since been relabelled.
    const original = names.findByDefinition(definition).find((entity) => {
      const [reidentified] = replaceIds([submission], new Map([[id, ontology.getId(entity)]]));
      return isProvisional(id) && axiomsOf(ontology, reidentified).every((axiom) => ontology.has(axiom));
    });
    return original === undefined
      ? []
      : createDuplicateTermProblem(location, "text and logic", formatEntity(ontology, original));
  });
}

function collectWarnings(
  ontology: Ontology,
  { submission, entity, isNew, annotations }: Addition,
  names: ExactNameIndex,
): Problem[] {
  const { id, label, parents, location = {} } = submission;
  const collisions = annotations
    .filter(({ field }) => field === "label" || field === "exact" || field === "definition")
    .flatMap(({ field, text }) =>
      (field === "definition" ? names.findByDefinition(text) : names.findByName(text)).map((otherEntity) => ({
        text,
        otherEntity,
      })),
    )
    .filter(({ otherEntity }) => otherEntity !== entity);
  return [
    ...collisions.map(({ text, otherEntity }) =>
      createDuplicateTextWarning(location, text, formatEntity(ontology, otherEntity)),
    ),
    ...(hasDifferentDefinition(ontology, entity, submission) ? [createUnchangedDefinitionWarning(location, id)] : []),
    ...(hasOmittedReferences(ontology, entity, submission)
      ? [createOmittedAnnotationWarning(location, id, "references")]
      : []),
    ...(isNew && parents.length === 0 ? [createMissingParentWarning(location, label)] : []),
  ];
}
