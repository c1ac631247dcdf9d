import { type Problem, quoteExcerpt } from "../../core/error.ts";
import { internEntity } from "../../definer/axioms.ts";
import { Query } from "../../definer/candidates/query.ts";
import { TermBatch } from "../../definer/decoding/batch.ts";
import type { Definer } from "../../definer/definer.ts";
import type { PatternDescription } from "../../definer/patterns/describe.ts";
import type { LabeledEntity, TermToDefine } from "../../definer/proposal.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { type Synonym, selectByLanguage } from "../../owl/model/term.ts";
import { languageByCode } from "../../text/languages/all.ts";
import { createAmbiguousNameProblem, createUnknownEntityProblem } from "../patch/errors.ts";
import type { GroundingIndex } from "../patch/grounding-index.ts";
import { EntitySearchIndex, type Suggestion } from "../review/entity-search.ts";
import { unquoteName } from "./draft.ts";
import { EntityFormatter } from "./formatter.ts";

const maxChildCount = 25;
const maxRoleCount = 8;
const maxFillerCount = 3;
const maxRelationCount = 3;

export interface SearchMatch extends Suggestion {
  readonly match: "name" | "definition" | "similar";
  readonly definition?: string;
}

export interface SearchResult {
  readonly classes: readonly SearchMatch[];
  readonly relations: readonly Suggestion[];
}

/** A term with its asserted axioms. */
export interface TermSummary extends LabeledEntity {
  readonly definition?: string;
  readonly equivalentTo: readonly string[];
  readonly subClassOf: readonly string[];
}

export interface RoleUsage {
  readonly role: LabeledEntity;
  /** The number of classes that assert a restriction on `role`. */
  readonly termCount: number;
  readonly fillers: readonly { readonly filler: string; readonly termCount: number }[];
}

export interface TermDescription extends TermSummary {
  readonly synonyms: readonly Pick<Synonym, "text" | "scope">[];
  readonly obsolete?: true;
  readonly replacedBy: readonly LabeledEntity[];
  readonly consider: readonly LabeledEntity[];
  readonly excludedParents: readonly LabeledEntity[];
  readonly unsatisfiable?: true;
  /** The direct parents and children after classification. */
  readonly inferredParents?: readonly LabeledEntity[];
  readonly children?: readonly LabeledEntity[];
  readonly childCount?: number;
  readonly siblingCount?: number;
  readonly siblingRoles?: readonly RoleUsage[];
  /** For a relation: its domain, range, characteristics and super-relations, and its most frequent fillers. */
  readonly axioms?: readonly string[];
  readonly usage?: Omit<RoleUsage, "role">;
}

export interface SimilarTerms {
  readonly similar: readonly (TermSummary & { readonly similarity: number })[];
  /** The most specific pattern of each similar term, with the ids of those that follow it. */
  readonly patterns: readonly (Omit<PatternDescription, "examples"> & { readonly followedBy: readonly string[] })[];
}

/** Finds and describes the existing terms of an ontology. */
export class TermBrowser {
  private readonly definer: Definer;
  private readonly index: GroundingIndex;
  private readonly formatter: EntityFormatter;
  private searchIndex: EntitySearchIndex | undefined;
  private childrenByParent: Map<Id, Id[]> | undefined;

  constructor(definer: Definer, index: GroundingIndex) {
    this.definer = definer;
    this.index = index;
    this.formatter = new EntityFormatter(definer);
  }

  /** Returns the matches by id or name, then by definition. If there are none, returns the most similar classes. */
  searchTerms(query: string, limit: number): SearchResult {
    const { ontology } = this.definer;
    if (!/[\p{L}\p{N}]/u.test(query)) return { classes: [], relations: [] };
    this.searchIndex ??= new EntitySearchIndex(this.definer);
    const matches = new Map<Id, Pick<SearchMatch, "match" | "synonym">>();
    // Without its preposition, "fibroblast of gallbladder" matches "gallbladder fibroblast".
    for (const text of new Set([query, this.removePrepositions(query)])) {
      for (const { id, synonym } of this.searchIndex.search(text, "class", []))
        matches.getOrInsert(internEntity(ontology, id), { match: "name", synonym });
    }
    if (matches.size < limit)
      for (const entity of this.searchIndex.searchDefinitions(query))
        matches.getOrInsert(entity, { match: "definition" });
    const relations = this.searchIndex.search(query, "role", []).slice(0, maxRelationCount);
    if (matches.size + relations.length === 0)
      for (const entity of this.createQuery({ label: query }).nearest.overall)
        matches.set(entity, { match: "similar" });
    const classes = [...matches].slice(0, limit).map(([entity, match]) => ({
      ...this.formatter.toEntity(entity),
      ...match,
      definition: this.getDefinition(entity),
    }));
    return { classes, relations };
  }

  /** `name` is an id, a merged id, a label or an exact synonym. */
  describeTerm(name: string): TermDescription | { readonly problem: Problem } {
    const { ontology } = this.definer;
    const { toEntity } = this.formatter;
    const entities = this.findEntities(unquoteName(ontology, name));
    if (entities.length === 0)
      return { problem: createUnknownEntityProblem({}, quoteExcerpt(name), "class or relation") };
    if (entities.length > 1) {
      const ids = entities.map((entity) => ontology.getId(entity));
      return { problem: createAmbiguousNameProblem({}, name, ids) };
    }
    const [entity] = entities;
    const { synonyms, obsolete, replacedBy, consider, excludedParents } = ontology.getTerm(entity);
    return {
      ...this.summarizeTerm(entity),
      synonyms: synonyms.map(({ text, scope }) => ({ text, scope })),
      ...(obsolete && { obsolete }),
      replacedBy: replacedBy.map(toEntity),
      consider: consider.map(toEntity),
      excludedParents: excludedParents.map(toEntity),
      ...(!obsolete && ontology.hasType(entity, "class") && this.describePosition(entity)),
      ...(ontology.hasType(entity, "role") && this.describeRole(entity)),
    };
  }

  findSimilarTerms(term: TermToDefine, limit: number): SimilarTerms {
    const { siblings, nearest, scorer } = this.createQuery(term);
    // An imported class, such as the organ in a cell's label, does not show how to model the term.
    const similar = (siblings.length > 0 ? siblings : nearest.overall).slice(0, limit).map((entity) => ({
      ...this.summarizeTerm(entity),
      similarity: Number(scorer.getSimilarity(entity).toFixed(3)),
    }));
    const usages = similar.flatMap(({ id }) =>
      this.definer
        .findPatterns(id)
        .slice(0, 1)
        .map(({ examples: _, ...pattern }) => ({ id, pattern })),
    );
    const patterns = Array.from(Map.groupBy(usages, ({ pattern }) => pattern.definition).values(), (group) => ({
      ...group[0].pattern,
      followedBy: group.map(({ id }) => id),
    }));
    return { similar, patterns };
  }

  private removePrepositions(query: string): string {
    const { functionWords } = languageByCode[this.definer.language];
    const contentWords = query.split(" ").filter((word) => !functionWords.preposition.includes(word));
    return contentWords.length > 1 ? contentWords.join(" ") : query;
  }

  private findEntities(name: string): Id[] {
    const { ontology } = this.definer;
    const { names, mergeTargetsByIri } = this.index;
    const entity = ontology.find(name) ?? mergeTargetsByIri.get(ontology.expandId(name));
    return entity === undefined ? [...names.class.findByName(name), ...names.role.findByName(name)] : [entity];
  }

  private createQuery(term: TermToDefine): Query {
    const { ontology, language } = this.definer;
    const { members, finder } = new TermBatch(ontology, [term], language);
    const [{ label, definition, entity }] = members;
    const ontologyIndex = this.definer.getOntologyIndex(language);
    return new Query(ontologyIndex, { label, definition, language, id: entity, batchFinder: finder });
  }

  private getDefinition(entity: Id): string | undefined {
    const { ontology, language } = this.definer;
    return selectByLanguage(ontology.getTerm(entity).definitions, language)?.text;
  }

  private summarizeTerm(entity: Id): TermSummary {
    const { toEntity, formatExpression } = this.formatter;
    const { told } = this.index;
    return {
      ...toEntity(entity),
      definition: this.getDefinition(entity),
      equivalentTo: [...told.getDefinitions(entity), ...told.getEquivalents(entity)].map(formatExpression),
      subClassOf: told.getSuperclasses(entity).map(formatExpression),
    };
  }

  private describePosition(entity: Id): Partial<TermDescription> {
    const { toEntity } = this.formatter;
    const { satisfiable, parents } = this.definer.reasoner.getTaxonomyPosition(entity);
    if (!satisfiable) return { unsatisfiable: true };
    const children = this.getChildren(entity);
    const siblings = new Set(parents.flatMap((parent) => this.getChildren(parent)));
    siblings.delete(entity);
    return {
      inferredParents: parents.map(toEntity),
      children: children.slice(0, maxChildCount).map(toEntity),
      childCount: children.length,
      siblingCount: siblings.size,
      siblingRoles: this.summarizeRoles([...siblings]),
    };
  }

  private describeRole(role: Id): Partial<TermDescription> {
    const { ontology, language } = this.definer;
    const { hierarchy } = this.definer.getOntologyIndex(language);
    const axioms = ontology.axioms.filter(
      (axiom) => ontology.syntax.getOperand(axiom, 0) === role && !ontology.syntax.getKind(axiom).endsWith("Assertion"),
    );
    const [{ termCount = 0, fillers = [] } = {}] = this.summarizeRoles(hierarchy.classes, role);
    return { axioms: axioms.map(this.formatter.formatExpression), usage: { termCount, fillers } };
  }

  private getChildren(parent: Id): readonly Id[] {
    if (this.childrenByParent === undefined) {
      const { reasoner, language } = this.definer;
      this.childrenByParent = new Map();
      for (const child of this.definer.getOntologyIndex(language).hierarchy.classes) {
        for (const entity of reasoner.getTaxonomyPosition(child).parents)
          this.childrenByParent.getOrInsert(entity, []).push(child);
      }
    }
    return this.childrenByParent.get(parent) ?? [];
  }

  private summarizeRoles(classes: readonly Id[], onlyRole?: Id): RoleUsage[] {
    const { toEntity, formatExpression } = this.formatter;
    const usages = classes.flatMap((subject) =>
      this.index.told
        .getConjuncts(subject)
        .restrictions.filter(({ role }) => role === (onlyRole ?? role))
        .map((restriction) => ({ subject, ...restriction })),
    );
    const roleUsages = Array.from(
      Map.groupBy(usages, ({ role }) => role),
      ([role, group]) => ({
        role: toEntity(role),
        termCount: new Set(group.map(({ subject }) => subject)).size,
        fillers: findTopK(
          Map.groupBy(group, ({ filler }) => filler),
          maxFillerCount,
          ([, { length }]) => length,
        ).map(([filler, { length }]) => ({ filler: formatExpression(filler), termCount: length })),
      }),
    );
    return findTopK(roleUsages, maxRoleCount, ({ termCount }) => termCount);
  }
}
