import type { Problem, SourceLocation } from "../../core/error.ts";
import { quoteExcerpt } from "../../core/error.ts";
import { internEntity } from "../../definer/axioms.ts";
import { createProvisionalKey } from "../../definer/decoding/batch.ts";
import { createDuplicateTermError, createInvalidIdError, createInvalidTermError } from "../../definer/errors.ts";
import {
  createFiller,
  getFillerClasses,
  type LabeledEntity,
  type ProposedRestriction,
} from "../../definer/proposal.ts";
import { isWellFormedId } from "../../owl/model/curies.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import {
  createAmbiguousNameProblem,
  createLabelMismatchProblem,
  createObsoleteEntityProblem,
  createUnknownEntityProblem,
} from "./errors.ts";
import { GroundingIndex } from "./grounding-index.ts";
import { isProvisional, matchesEntityName, normalizeName, type Submission } from "./submission.ts";

type GroundedEntityType = "class" | "role";

/** Returns the submission with `map` applied to each entity in its conjuncts. */
export function mapEntities(
  submission: Submission,
  map: (entity: LabeledEntity, type: GroundedEntityType) => LabeledEntity,
): Submission {
  const mapRestrictions = (restrictions: readonly ProposedRestriction[] = []): ProposedRestriction[] =>
    restrictions.map(({ role, filler, ...rest }) => ({
      ...rest,
      role: map(role, "role"),
      filler: createFiller(
        getFillerClasses(filler).map((entity) => map(entity, "class")),
        mapRestrictions(filler.restrictions),
      ),
    }));
  const parents = submission.parents.map((parent) => ({ ...parent, ...map(parent, "class") }));
  return { ...submission, parents, restrictions: mapRestrictions(submission.restrictions) };
}

/** Resolves each id and name in a batch to a non-obsolete entity of the ontology, or to a new term of the batch. */
export class Grounding {
  /** Each entity has an id in the ontology's canonical form. Invalid unless `problems` is empty. */
  readonly submissions: readonly Submission[];
  readonly problems: Problem[] = [];
  readonly names: GroundingIndex["names"];
  private readonly ontology: Ontology;
  private readonly mergeTargetsByIri: ReadonlyMap<string, Id>;
  private readonly newTermsByEntity = new Map<Id, Submission>();
  private readonly newTermsByLabel = new Map<string, Id[]>();

  constructor(ontology: Ontology, submissions: readonly Submission[], index = new GroundingIndex(ontology)) {
    this.ontology = ontology;
    this.names = index.names;
    this.mergeTargetsByIri = index.mergeTargetsByIri;
    const termsByEntity = new Map<Id, Submission>();
    const terms = submissions.map((submission) => {
      const term = { ...submission, id: submission.id || createProvisionalKey(submission.label) };
      const entity = internEntity(ontology, term.id);
      const duplicate = termsByEntity.get(entity);
      if (duplicate === undefined) this.registerTerm(term, entity);
      else
        this.problems.push(
          createDuplicateTermError(term.location ?? {}, submission.id || submission.label, duplicate.location?.line)
            .problem,
        );
      termsByEntity.set(entity, duplicate ?? term);
      return { ...term, id: ontology.getId(entity) };
    });
    this.submissions = terms.map((term) =>
      mapEntities(term, (entity, type) => this.groundEntity(entity, type, term.location ?? {})),
    );
  }

  private registerTerm(term: Submission, entity: Id): void {
    const { id, label, existing, location = {} } = term;
    const problem =
      this.ontology.find(id) !== undefined || (existing && !isProvisional(id))
        ? this.validateExistingEntity(entity, { id, label }, "class", location, true)
        : (this.validateNotObsolete(entity, id, location) ?? validateNewTerm(term));
    if (problem !== undefined) this.problems.push(problem);
    else if (!this.ontology.hasType(entity, "class")) {
      this.newTermsByEntity.set(entity, term);
      this.newTermsByLabel.getOrInsert(normalizeName(label), []).push(entity);
    }
  }

  private groundEntity(reference: LabeledEntity, type: GroundedEntityType, location: SourceLocation): LabeledEntity {
    const result =
      reference.id === ""
        ? this.resolveByName(reference.label, type, location)
        : this.resolveById(reference, type, location);
    if (typeof result === "number") return { id: this.ontology.getId(result), label: reference.label };
    this.problems.push(result);
    return reference;
  }

  private resolveById({ id, label }: LabeledEntity, type: GroundedEntityType, location: SourceLocation): Id | Problem {
    const entity = internEntity(this.ontology, id);
    const name = label === id ? "" : label;
    const term = type === "class" ? this.newTermsByEntity.get(entity) : undefined;
    if (term === undefined) return this.validateExistingEntity(entity, { id, label: name }, type, location) ?? entity;
    // A provisional key derives from the term's original label, which other rows may still use.
    const isLabelMatch =
      name === "" || normalizeName(name) === normalizeName(term.label) || createProvisionalKey(name) === term.id;
    return isLabelMatch ? entity : createLabelMismatchProblem(location, id, term.label, label);
  }

  private resolveByName(name: string, type: GroundedEntityType, location: SourceLocation): Id | Problem {
    const labelMatches = this.names[type].findByLabel(name);
    const newTermMatches = type === "class" ? this.newTermsByLabel.get(normalizeName(name)) : undefined;
    const entities = labelMatches.length > 0 ? labelMatches : (newTermMatches ?? this.names[type].findByName(name));
    if (entities.length === 1) return entities[0];
    const ids = entities.map((entity) => this.ontology.getId(entity));
    return ids.length > 1
      ? createAmbiguousNameProblem(location, name, ids)
      : this.resolveById({ id: name, label: "" }, type, location);
  }

  /** `isRowSubject` is set for the row's own term, whose label may be a synonym of any scope. */
  private validateExistingEntity(
    entity: Id,
    { id, label }: LabeledEntity,
    type: GroundedEntityType,
    location: SourceLocation,
    isRowSubject = false,
  ): Problem | undefined {
    const ontology = this.ontology;
    const obsoleteProblem = this.validateNotObsolete(entity, id, location);
    if (obsoleteProblem !== undefined) return obsoleteProblem;
    if (!ontology.hasType(entity, type)) {
      const name = label === "" ? quoteExcerpt(id) : `${id} (${quoteExcerpt(label)})`;
      return createUnknownEntityProblem(location, name, type === "role" ? "relation" : type);
    }
    if (label === id || matchesEntityName(ontology, entity, label, isRowSubject)) return undefined;
    return createLabelMismatchProblem(location, id, ontology.label(entity) ?? id, label);
  }

  private validateNotObsolete(entity: Id, id: string, location: SourceLocation): Problem | undefined {
    const ontology = this.ontology;
    const { obsolete, replacedBy, labels } = ontology.getTerm(entity);
    const mergeTarget = this.mergeTargetsByIri.get(ontology.syntax.getText(entity));
    if (mergeTarget !== undefined && labels.length === 0) {
      return createObsoleteEntityProblem(location, id, `was merged into ${ontology.getId(mergeTarget)}`);
    }
    if (!obsolete) return undefined;
    const replacementIds = replacedBy.map((replacement) => ontology.getId(replacement)).join(" and ");
    return createObsoleteEntityProblem(
      location,
      id,
      `is obsolete${replacementIds && `, and replaced by ${replacementIds}`}`,
    );
  }
}

function validateNewTerm({ id, label, location = {} }: Submission): Problem | undefined {
  if (label.trim() === "")
    return createInvalidTermError(location, "The new term has no label.", "Add a label.").problem;
  return isWellFormedId(id) ? undefined : createInvalidIdError(location, id).problem;
}
