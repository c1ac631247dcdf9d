import { normalizeCase, stripAccents } from "../../core/normalize.ts";
import { toLabeledEntity } from "../../definer/axioms.ts";
import type { Definer } from "../../definer/definer.ts";
import type { LabeledEntity } from "../../definer/proposal.ts";
import { findTopK } from "../../ml/top-k.ts";
import { createLabelFormatter, toManchester } from "../../owl/model/manchester.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { selectByLanguage } from "../../owl/model/term.ts";

export interface Suggestion extends LabeledEntity {
  /** The synonym that matched, if the label did not. */
  readonly synonym?: string;
}

export interface EntityDescription extends LabeledEntity {
  readonly definition: string;
  /** The entity's asserted axioms, in Manchester syntax with labels. */
  readonly equivalentTo: readonly string[];
  readonly subClassOf: readonly string[];
}

interface SearchKey {
  /** The normalized words, each preceded by a space. */
  readonly words: string;
  /** One bit for the first letter of each word. It excludes most names without a string comparison. */
  readonly initialsMask: number;
}

interface IndexedName extends SearchKey {
  readonly entity: Id;
  readonly synonym?: string;
  /** A tie-breaker, from 0 to 1. */
  readonly weight: number;
}

const maxSuggestions = 10;

/** Searches and describes the non-obsolete classes and roles of an ontology, for autocompletion and display. */
export class EntitySearchIndex {
  private readonly definer: Definer;
  private readonly namesByType: Readonly<Record<"class" | "role", readonly IndexedName[]>>;
  private readonly searchKeysByNewLabel = new Map<string, SearchKey>();
  /** Built by the first query that has the form of an id. */
  private entitiesByIdKey: Map<string, Id[]> | undefined;
  /** Built by the first call of `searchDefinitions`. */
  private definitions: readonly { readonly entity: Id; readonly words: string }[] | undefined;

  constructor(definer: Definer) {
    const { ontology, language } = definer;
    const { classes, roles, roleUseCounts: roleUses } = definer.getOntologyIndex(language).hierarchy;
    const indexNames = (entity: Id, computeWeight: (name: string) => number): IndexedName[] => {
      const { label } = toLabeledEntity(ontology, entity, language);
      const { labels, synonyms } = ontology.getTerm(entity);
      const alternativeNames = [...labels, ...synonyms].filter(({ text }) => text !== label);
      const indexName = (text: string, weight: number, synonym?: string): IndexedName => {
        const { words, initialsMask } = toSearchKey(text);
        return { words, initialsMask, entity, synonym, weight };
      };
      return [
        indexName(label, computeWeight(label)),
        ...alternativeNames.map(({ text }) => indexName(text, computeWeight(text) / 2, text)),
      ];
    };
    this.definer = definer;
    this.namesByType = {
      class: classes.flatMap((entity) => indexNames(entity, computeLengthWeight)),
      role: roles.flatMap((entity, role) => (role === 0 ? [] : indexNames(entity, () => 1 - 1 / (2 + roleUses[role])))),
    };
  }

  /**
   * Returns the entity whose id is `query`, then those with a name in which each query word is the prefix of a word.
   */
  search(query: string, type: "class" | "role", newTerms: readonly LabeledEntity[]): Suggestion[] {
    const { ontology } = this.definer;
    const { words: queryWords, initialsMask: queryMask } = toSearchKey(query);
    const prefixes = queryWords.match(/ \S+/g) ?? [];
    const scoreMatch = ({ words, initialsMask }: SearchKey): number => {
      if ((initialsMask & queryMask) !== queryMask || !prefixes.every((prefix) => words.includes(prefix))) return 0;
      return words === queryWords ? 3 : words.startsWith(queryWords) ? 2 : 1;
    };
    const topNames = findTopK(
      this.namesByType[type],
      5 * maxSuggestions,
      (name) => scoreMatch(name) * (1 + name.weight),
    );
    const nameMatches: Suggestion[] = topNames.map(({ entity, synonym }) => ({ ...this.toEntity(entity), synonym }));
    const scoreNewTerm = ({ label }: LabeledEntity): number =>
      scoreMatch(this.searchKeysByNewLabel.getOrInsertComputed(label, () => toSearchKey(label))) *
      computeLengthWeight(label);
    const newTermMatches = type === "class" ? findTopK(newTerms, 3, scoreNewTerm) : [];
    const idKey = getIdSearchKey(query);
    const idMatches = [query.trim(), query.trim().toUpperCase()]
      .flatMap((id) => ontology.find(id) ?? [])
      .concat(this.findByIdKey(idKey))
      .filter((entity) => ontology.hasType(entity, type) && !ontology.getTerm(entity).obsolete);
    const newTermIdMatches =
      type === "class" && isIdKey(idKey) ? newTerms.filter(({ id }) => getIdSearchKey(id) === idKey) : [];
    const suggestions = [
      ...idMatches.map((entity) => this.toEntity(entity)),
      ...newTermIdMatches.map(({ id, label }) => ({ id, label })),
      ...nameMatches.slice(0, 3),
      ...newTermMatches.map(({ id, label }) => ({ id, label })),
      ...nameMatches.slice(3),
    ];
    return suggestions
      .filter(({ id }, index) => suggestions.findIndex((other) => other.id === id) === index)
      .slice(0, maxSuggestions);
  }

  /** Returns the classes with a definition in which each query word is the prefix of a word. Whole phrases come first. */
  searchDefinitions(query: string): Id[] {
    const { ontology, language } = this.definer;
    this.definitions ??= this.definer
      .getOntologyIndex(language)
      .hierarchy.classes.flatMap((entity) =>
        ontology.getTerm(entity).definitions.map(({ text }) => ({ entity, words: toSearchKey(text).words })),
      );
    const queryWords = toSearchKey(query).words;
    const prefixes = queryWords.match(/ \S+/g)?.sort((a, b) => b.length - a.length);
    if (prefixes === undefined) return [];
    const scoreMatch = ({ words }: { words: string }): number =>
      prefixes.every((prefix) => words.includes(prefix))
        ? Number(words.includes(queryWords)) + computeLengthWeight(words)
        : 0;
    return findTopK(this.definitions, maxSuggestions, scoreMatch).map(({ entity }) => entity);
  }

  /** Ids that are not in the ontology are omitted. */
  describeEntities(ids: readonly string[]): EntityDescription[] {
    const { ontology, language } = this.definer;
    const { told } = this.definer.getOntologyIndex(language).hierarchy;
    const formatExpression = (expression: Id): string =>
      toManchester(
        ontology.syntax,
        expression,
        createLabelFormatter(ontology, (entity) => ontology.label(entity, language)),
      );
    return ids
      .flatMap((id) => ontology.find(id) ?? [])
      .map((entity) => ({
        ...this.toEntity(entity),
        definition: selectByLanguage(ontology.getTerm(entity).definitions, language)?.text ?? "",
        equivalentTo: told.getDefinitions(entity).map(formatExpression),
        subClassOf: told.getSuperclasses(entity).map(formatExpression),
      }));
  }

  private findByIdKey(idKey: string): Id[] {
    if (!isIdKey(idKey)) return [];
    const { ontology } = this.definer;
    this.entitiesByIdKey ??= Map.groupBy(
      [...ontology.listEntities("class"), ...ontology.listEntities("role")],
      (entity) => getIdSearchKey(ontology.syntax.getText(entity)),
    );
    return this.entitiesByIdKey.get(idKey) ?? [];
  }

  private toEntity(entity: Id): LabeledEntity {
    return toLabeledEntity(this.definer.ontology, entity, this.definer.language);
  }
}

function isIdKey(key: string): boolean {
  return /^\S+_\S+$/.test(key);
}

function toSearchKey(text: string): SearchKey {
  const words = stripAccents(normalizeCase(text)).match(/[\p{L}\p{N}]+/gu) ?? [];
  const initialsMask = words.reduce((bits, word) => bits | (1 << (word.charCodeAt(0) % 32)), 0);
  return { words: ["", ...words].join(" "), initialsMask };
}

function computeLengthWeight(name: string): number {
  return 4 / (10 + name.length);
}

/**
 * Returns the search key that the spellings of an id share: `UBERON:0002107`, `UBERON_0002107`, `obo:UBERON_0002107` and
 * the IRI, with or without angle brackets, all give "uberon_0002107".
 */
export function getIdSearchKey(id: string): string {
  const bareId = id.trim().replace(/^<(.*)>$/, "$1");
  const localName = bareId.replace(/^[a-z]+:\/\/.*[/#](?=.)|^[\w.-]+:(?=[a-z]+_\w*\d)/i, "");
  return localName.replace(":", "_").toLowerCase();
}
