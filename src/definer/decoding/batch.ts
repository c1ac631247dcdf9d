import { createHash } from "node:crypto";
import type { SourceLocation } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import { normalizeCase } from "../../core/normalize.ts";
import { isWellFormedId } from "../../owl/model/curies.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { selectByLanguage } from "../../owl/model/term.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { WordTable } from "../../text/words.ts";
import { internEntity, toLabeledEntity } from "../axioms.ts";
import { BatchParentFinder } from "../candidates/batch-parents.ts";
import {
  createDuplicateTermError,
  createInvalidIdError,
  createInvalidTermError,
  createLabelTooLongError,
} from "../errors.ts";
import type { OntologyIndex } from "../ontology-index/ontology-index.ts";
import { MentionFinder } from "../parsing/mentions.ts";
import {
  getConjunctEntities,
  type LabeledEntity,
  listConjuncts,
  type Proposal,
  type TermToDefine,
} from "../proposal.ts";

/** A term of a batch, with missing fields filled in from the ontology. */
export interface BatchTerm {
  readonly term: TermToDefine;
  readonly entity: Id;
  readonly id: string;
  readonly label: string;
  readonly definition: string;
  readonly isNew: boolean;
}

/** Returns the key of a term that has no id yet. It is insensitive to case and whitespace. */
export function createProvisionalKey(label: string): string {
  const normalizedLabel = normalizeCase(label).trim().replace(/\s+/g, " ");
  return `NEW:${createHash("sha256").update(normalizedLabel).digest("hex").slice(0, 12)}`;
}

/** Terms that are defined together, and so may refer to each other. */
export class TermBatch {
  readonly members: readonly BatchTerm[];
  /** The entities of the constructor's `otherTerms` that are not members. */
  readonly otherEntities: ReadonlySet<Id>;
  /** Finds the new terms by their names. */
  readonly finder: MentionFinder = new MentionFinder(new WordTable());
  private readonly ontology: Ontology;
  private readonly parentFinders = new Map<OntologyIndex, BatchParentFinder>();
  private readonly byEntity = new Map<Id, BatchTerm>();

  /** `otherTerms` are new terms that `terms` may refer to, but that are not defined themselves. */
  constructor(
    ontology: Ontology,
    terms: readonly TermToDefine[],
    language: LanguageCode,
    otherTerms: readonly TermToDefine[] = [],
  ) {
    this.ontology = ontology;
    this.members = terms.map((term) => {
      const member = resolveTerm(ontology, term, language);
      const earlier = this.byEntity.get(member.entity);
      if (earlier !== undefined)
        throw createDuplicateTermError(term.location ?? {}, term.id ?? term.label, earlier.term.location?.line);
      this.byEntity.set(member.entity, member);
      return member;
    });
    const others = otherTerms
      .map((term) => resolveTerm(ontology, term, language))
      .filter(({ entity }) => !this.byEntity.has(entity));
    for (const other of others) this.byEntity.set(other.entity, other);
    this.otherEntities = new Set(others.map(({ entity }) => entity));
    for (const { entity, label, term } of this.newTerms) {
      this.finder.add(entity, label, "label");
      for (const { text, scope } of term.synonyms ?? []) if (scope === "exact") this.finder.add(entity, text, scope);
    }
  }

  private get newTerms(): BatchTerm[] {
    return [...this.byEntity.values()].filter(({ isNew }) => isNew);
  }

  getParentFinder(ontologyIndex: OntologyIndex): BatchParentFinder {
    return this.parentFinders.getOrInsertComputed(
      ontologyIndex,
      () => new BatchParentFinder(ontologyIndex, this.newTerms),
    );
  }

  isNew(entity: Id): boolean {
    return this.byEntity.get(entity)?.isNew ?? false;
  }

  getEntity(entity: Id, language: LanguageCode): LabeledEntity {
    const member = this.byEntity.get(entity);
    return member?.isNew ? { id: member.id, label: member.label } : toLabeledEntity(this.ontology, entity, language);
  }
}

function resolveTerm(ontology: Ontology, term: TermToDefine, language: LanguageCode): BatchTerm {
  const location: SourceLocation = term.location ?? {};
  if (term.id !== undefined && !isWellFormedId(term.id) && ontology.find(term.id) === undefined)
    throw createInvalidIdError(location, term.id);
  if (term.label.length > limits.maxLabelLength) throw createLabelTooLongError(location, term.label.length);
  const entity = internEntity(ontology, term.id ?? createProvisionalKey(term.label));
  const isNew = !ontology.hasType(entity, "class");
  // A label with no letter or digit, such as a dash in an empty cell or a row separator, counts as missing.
  const label = /[\p{L}\p{N}]/u.test(term.label) ? term.label : ontology.label(entity, language);
  if (label === undefined)
    throw createInvalidTermError(location, "The term has no label.", "Give one, or the id of an existing term.");
  const definition = term.definition ?? selectByLanguage(ontology.getTerm(entity).definitions, language)?.text ?? "";
  const id = isNew ? (term.id ?? createProvisionalKey(label)) : ontology.getId(entity);
  return { term, entity, id, label, definition, isNew };
}

/**
 * Returns the indices of `proposals` in topological order, each after those that it refers to, except within cycles.
 */
export function sortByDependency(proposals: readonly Proposal[]): number[] {
  const indexById = new Map(proposals.map(({ id }, index) => [id, index]));
  const order = new Set<number>();
  const visited = new Set<number>();
  const stack = proposals.map((_, index) => index).reverse();
  while (stack.length > 0) {
    const index = stack[stack.length - 1];
    if (visited.has(index)) order.add(stack.pop() as number);
    else {
      visited.add(index);
      const dependencies = listConjuncts(proposals[index])
        .flatMap((conjunct) => getConjunctEntities(conjunct))
        .flatMap(({ id }) => indexById.get(id) ?? []);
      stack.push(...dependencies.filter((dependency) => !visited.has(dependency)));
    }
  }
  return [...order];
}
