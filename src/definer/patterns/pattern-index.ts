import { emptyList } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { Tokenizer } from "../../text/tokens.ts";
import { isProposable } from "../axioms.ts";
import type { Namespace } from "../ontology-index/namespaces.ts";
import type { OntologyIndex } from "../ontology-index/ontology-index.ts";
import type { FieldRange } from "../parsing/field-doc.ts";
import { unknownWord, type Word } from "../parsing/word-interner.ts";
import { type Alignment, alignByName, alignByOverlap, isOverlapping } from "./alignment.ts";
import { createShape, getShapeKey, listShapeClasses, mapShape, type Pattern, type Shape } from "./pattern.ts";
import { PatternStatistics } from "./statistics.ts";
import { createTemplate, getTemplateKey, matchTemplate, type Template, WordSequence } from "./template.ts";

const maxSlotCount = 4;
/** A class that occurs in more than this fraction of the definitions, and this many times as often as the rarest class of a label, is never the only slot. */
const frequentClass = { minFraction: 0.02, minRatio: 20 };

/** The logical definition of an existing term. */
export interface Definition {
  readonly shape: Shape;
  readonly classes: readonly Id[];
  /** The patterns that it is an instance of. */
  readonly patterns: Pattern[];
}

const indexByNamespace = new WeakMap<Namespace, PatternIndex>();

/** Returns the design patterns of a namespace of `ontologyIndex`, learning them on the first call. */
export function getPatternIndex(
  ontologyIndex: OntologyIndex,
  namespace: Namespace = ontologyIndex.namespaces.main,
): PatternIndex {
  return indexByNamespace.getOrInsertComputed(namespace, () => new PatternIndex(ontologyIndex, namespace));
}

/**
 * The design patterns of one namespace. A class of a logical definition becomes a slot where the term's label names it,
 * so a term is an instance of several patterns, which differ in the classes that they keep constant.
 */
export class PatternIndex {
  readonly ontologyIndex: OntologyIndex;
  readonly namespace: Namespace;
  readonly statistics: PatternStatistics = new PatternStatistics(this);
  readonly definitions = new Map<Id, Definition>();
  private readonly patternByKey = new Map<string, Pattern>();
  private readonly templateByKey = new Map<string, Template>();
  private readonly patternsByTemplate = new Map<Template, Pattern[]>();
  /** Each label template under its rarest word, or under `unknownWord` if it has no content word. */
  private readonly templatesByWord = new Map<Word, Template[]>();
  private readonly termByDefinitionKey = new Map<string, Id>();
  private readonly termsByClass = new Map<Id, Id[]>();
  /** The classes that labels denote by a phrase that is not their name, keyed by its bag key, once for each use. */
  private readonly aliases = new Map<number, Id[]>();
  private readonly labelSequences = new Map<Id, WordSequence>();
  private readonly tokenizer: Tokenizer;

  constructor(ontologyIndex: OntologyIndex, namespace: Namespace) {
    this.ontologyIndex = ontologyIndex;
    this.namespace = namespace;
    this.tokenizer = new Tokenizer(ontologyIndex.vocabulary.table);
    for (const term of namespace.classes) this.indexDefinition(term);
    // The labels that name their rarest class supply the templates by which the others are aligned.
    const deferred: [Id, Alignment[], Id][] = [];
    for (const [term, { classes }] of this.definitions) {
      const alignments = alignByName(ontologyIndex.names, this.getLabelSequence(term), classes);
      const [rarest] = classes.toSorted((a, b) => this.getUseCount(a) - this.getUseCount(b));
      if (alignments.some(({ target }) => target === rarest)) this.addInstances(term, alignments);
      else deferred.push([term, alignments, rarest]);
    }
    const inferred = deferred.map(([term, alignments, rarest]) => this.inferAlignment(term, rarest, alignments));
    for (const [index, [term, alignments, rarest]] of deferred.entries()) {
      const alignment = inferred[index];
      if (alignment === undefined) {
        this.addInstances(term, alignments);
        this.addInstance(term, [rarest]);
        continue;
      }
      this.aliases.getOrInsert(this.getLabelSequence(term).getBagKey(alignment), []).push(rarest);
      this.addInstances(term, [alignment, ...alignments.filter((other) => !isOverlapping(other, alignment))]);
    }
  }

  /** Returns the patterns that the logical definition of `term` follows. */
  getPatterns(term: Id): readonly Pattern[] {
    return this.definitions.get(term)?.patterns ?? emptyList;
  }

  /** Returns the pattern with `shape`, which is created with no instances if there is none. */
  internPattern(shape: Shape): Pattern {
    return this.patternByKey.getOrInsertComputed(getShapeKey(shape), () => ({
      shape,
      slotCount: -Math.min(0, ...listShapeClasses(shape)),
      labelTemplates: new Map(),
      instances: [],
    }));
  }

  /** Counts one use of `template` for `pattern`, so that labels that match it are candidates for the pattern. */
  addLabelTemplate(pattern: Pattern, template: Template): void {
    const interned = this.templateByKey.getOrInsertComputed(getTemplateKey(template), () => {
      this.templatesByWord.getOrInsert(this.getRarestWord(template), []).push(template);
      return template;
    });
    const count = pattern.labelTemplates.get(interned) ?? 0;
    if (count === 0) this.patternsByTemplate.getOrInsert(interned, []).push(pattern);
    pattern.labelTemplates.set(interned, count + 1);
  }

  /** Returns the label templates whose rarest word is in `sequence`, and those with no content word. */
  findTemplates(sequence: WordSequence): Template[] {
    return [...new Set([unknownWord, ...sequence.words])].flatMap((word) => this.templatesByWord.get(word) ?? []);
  }

  getPatternsWithTemplate(template: Template): readonly Pattern[] {
    return this.patternsByTemplate.get(template) ?? emptyList;
  }

  getRarestWord({ words }: Template): Word {
    return findTopK(words, 1, (word) => 1 + this.ontologyIndex.names.getWeight(word))[0] ?? unknownWord;
  }

  /** Returns the term whose logical definition has the shape key `key`. */
  findDefinedTerm(key: string): Id | undefined {
    return this.termByDefinitionKey.get(key);
  }

  /** Returns the terms whose logical definition has the class `id`. */
  getTermsUsing(id: Id): readonly Id[] {
    return this.termsByClass.get(id) ?? emptyList;
  }

  getAliasTargets(sequence: WordSequence, range: FieldRange): readonly Id[] {
    return this.aliases.get(sequence.getBagKey(range)) ?? emptyList;
  }

  getLabelSequence(term: Id): WordSequence {
    const { ontology, language } = this.ontologyIndex;
    return this.labelSequences.getOrInsertComputed(term, () =>
      this.parseSequence("label", ontology.label(term, language) ?? ""),
    );
  }

  parseSequence(field: "label" | "definition", text: string): WordSequence {
    return new WordSequence(this.ontologyIndex.parseField(field, text, this.ontologyIndex.language, this.tokenizer));
  }

  private getUseCount(id: Id): number {
    return this.getTermsUsing(id).length;
  }

  private indexDefinition(term: Id): void {
    const { ontology, hierarchy } = this.ontologyIndex;
    const [expression] = hierarchy.told.getDefinitions(term);
    if (expression === undefined || !isProposable(ontology.syntax, expression)) return;
    const shape = createShape(ontology.syntax, expression);
    const classes = [...new Set(listShapeClasses(shape))].sort((a, b) => hierarchy.getRank(a) - hierarchy.getRank(b));
    const hasCurrentRoles = ({ restrictions }: Shape): boolean =>
      restrictions.every(({ role, filler }) => hierarchy.findRole(role) !== undefined && hasCurrentRoles(filler));
    if (classes.length === 0 || !classes.every((id) => hierarchy.has(id)) || !hasCurrentRoles(shape)) return;
    this.definitions.set(term, { shape, classes, patterns: [] });
    this.termByDefinitionKey.set(getShapeKey(shape), term);
    for (const id of classes) this.termsByClass.getOrInsert(id, []).push(term);
  }

  /** Aligns `target` by the most specific template of the pattern that has it as its slot, or else by shared words. */
  private inferAlignment(term: Id, target: Id, alignments: readonly Alignment[]): Alignment | undefined {
    const sequence = this.getLabelSequence(term);
    const pattern = this.patternByKey.get(getShapeKey(this.abstractDefinition(term, [target])));
    const [template] = findTopK(pattern?.labelTemplates ?? [], 1, ([candidate, count]) =>
      matchTemplate(candidate, sequence).length > 0 ? candidate.words.length + count / (count + 1) : 0,
    );
    if (template === undefined) return alignByOverlap(this.ontologyIndex.names, sequence, target, alignments);
    return { ...matchTemplate(template[0], sequence)[0][0], target };
  }

  /** Adds an instance for each subset of `alignments` that has the rarest class, and for each other single class. */
  private addInstances(term: Id, alignments: readonly Alignment[]): void {
    const [rarest, ...others] = alignments
      .toSorted((a, b) => this.getUseCount(a.target) - this.getUseCount(b.target))
      .slice(0, maxSlotCount);
    if (rarest === undefined) return;
    const maxUseCount = Math.max(
      frequentClass.minFraction * this.definitions.size,
      frequentClass.minRatio * this.getUseCount(rarest.target),
    );
    const subsets = [[rarest]];
    for (const other of others) subsets.push(...subsets.map((subset) => [...subset, other]));
    for (const other of others) if (this.getUseCount(other.target) <= maxUseCount) subsets.push([other]);
    for (const subset of subsets) {
      subset.sort((a, b) => a.from - b.from);
      const pattern = this.addInstance(
        term,
        subset.map(({ target }) => target),
      );
      this.addLabelTemplate(pattern, createTemplate(this.getLabelSequence(term), subset));
    }
  }

  private addInstance(term: Id, fillers: readonly Id[]): Pattern {
    const pattern = this.internPattern(this.abstractDefinition(term, fillers));
    pattern.instances.push({ term, fillers });
    this.definitions.get(term)?.patterns.push(pattern);
    return pattern;
  }

  private abstractDefinition(term: Id, fillers: readonly Id[]): Shape {
    const { shape } = this.definitions.get(term) as Definition;
    return mapShape(shape, (id) => (fillers.includes(id) ? ~fillers.indexOf(id) : id));
  }
}
