import { sampleEvenly } from "../../core/collections.ts";
import { trackAllocation } from "../../core/memory.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { selectByLanguage } from "../../owl/model/term.ts";
import { detectLanguageByFunctionWords } from "../../text/detection.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { Tokenizer } from "../../text/tokens.ts";
import { FieldDoc, maskMarkup, modality } from "../parsing/field-doc.ts";
import { type ClassMention, MentionFinder, resolveMentions } from "../parsing/mentions.ts";
import { computePolarity, type Polarity } from "../parsing/polarity.ts";
import { findGoverningVerb } from "../parsing/verbs.ts";
import { WordInterner } from "../parsing/word-interner.ts";
import { AttributeUsage } from "./attribute-usage.ts";
import { Hierarchy, type RoleNumber } from "./hierarchy.ts";
import { LabelRewrites } from "./label-rewrites.ts";
import { computeLinkKey, LinkPhraseIndex, maxLinkLength } from "./link-phrases.ts";
import { getEntityNames, NameIndex } from "./name-index.ts";
import { NamespaceIndex } from "./namespaces.ts";
import { RoleClassifier } from "./role-classifier.ts";
import { extractSearchWords, type SearchWords, TermRetriever } from "./term-retriever.ts";

/** The role classifier is trained on at most this many terms with a text definition, and a quarter as many without. */
const maxTrainingTermCount = 12_000;
/** The number of characters of a definition that are parsed. Later text is commentary rather than definition. */
export const maxTextLength = 2000;
/** A role expresses a hedge or a negation if more than this fraction of its filler mentions have that modality. */
const modalityThreshold = 0.5;

/** Returns the language of the ontology's labels and definitions. English takes precedence if there are several. */
export function detectMainLanguage(ontology: Ontology): LanguageCode {
  const entities = ontology.sortByIri([...ontology.listEntities("class"), ...ontology.listEntities("role")]);
  const texts = sampleEvenly(entities, 200).flatMap((id) => {
    const { labels, definitions } = ontology.getTerm(id);
    return [selectByLanguage(labels, "en")?.text ?? "", selectByLanguage(definitions, "en")?.text ?? ""];
  });
  return detectLanguageByFunctionWords(texts.join(" "), "en");
}

/** The indexes and statistics that the definer builds from one ontology in one language. */
export class OntologyIndex {
  readonly ontology: Ontology;
  readonly language: LanguageCode;
  readonly hierarchy: Hierarchy;
  readonly namespaces: NamespaceIndex;
  readonly vocabulary: WordInterner = new WordInterner();
  readonly names: NameIndex;
  readonly links: LinkPhraseIndex;
  readonly verbs: VerbRoleCounts = new VerbRoleCounts();
  readonly rewrites: LabelRewrites;
  readonly roleClassifier: RoleClassifier;
  readonly retriever: TermRetriever;
  readonly attributes: AttributeUsage;
  private readonly polarities = new Map<Id, Polarity>();
  private cachedObsoleteFinder: MentionFinder | undefined;
  private readonly hasTextByClass: Uint8Array;

  constructor(ontology: Ontology, language: LanguageCode) {
    const { vocabulary } = this;
    const hierarchy = new Hierarchy(ontology);
    this.ontology = ontology;
    this.language = language;
    this.hierarchy = hierarchy;
    this.namespaces = new NamespaceIndex(hierarchy);
    this.hasTextByClass = new Uint8Array(ontology.syntax.size);
    for (const id of hierarchy.classes) this.hasTextByClass[id] = Number(this.getDefinitionText(id) !== "");
    this.names = new NameIndex(ontology, hierarchy.classes, vocabulary, language);
    this.links = new LinkPhraseIndex(hierarchy, vocabulary, language);
    this.attributes = new AttributeUsage(hierarchy);
    this.roleClassifier = new RoleClassifier(hierarchy);
    const classesWithConjuncts = hierarchy.classes.filter(
      (id) => hierarchy.getConjuncts(id).length + hierarchy.getNestedRestrictions(id).length > 0,
    );
    const trainingTerms = new Set([
      ...sampleEvenly(
        classesWithConjuncts.filter((id) => this.hasText(id)),
        maxTrainingTermCount,
      ),
      ...sampleEvenly(
        classesWithConjuncts.filter((id) => !this.hasText(id)),
        maxTrainingTermCount / 4,
      ),
    ]);
    const tokenizers = [new Tokenizer(vocabulary.table), new Tokenizer(vocabulary.table)];
    const terms = classesWithConjuncts.map((id) => this.indexTerm(id, trainingTerms.has(id), tokenizers));
    vocabulary.freeze();
    this.roleClassifier.fit();
    this.retriever = new TermRetriever(hierarchy, this.names, vocabulary, terms);
    this.rewrites = new LabelRewrites(hierarchy, this.names, vocabulary, this.retriever);
  }

  /** Finds obsolete classes by their former names. */
  get obsoleteFinder(): MentionFinder {
    if (this.cachedObsoleteFinder !== undefined) return this.cachedObsoleteFinder;
    this.cachedObsoleteFinder = new MentionFinder(this.vocabulary.table);
    const obsoleteClasses = this.ontology.listEntities("class").filter((id) => !this.hierarchy.has(id));
    for (const id of this.ontology.sortByIri(obsoleteClasses)) {
      for (const { text, scope } of getEntityNames(this.ontology, id, this.language)) {
        this.cachedObsoleteFinder.add(id, text.replace(/^obsol[eè]te\W+/i, ""), scope);
      }
    }
    return this.cachedObsoleteFinder;
  }

  /** Returns the polarity of the label of a class. */
  getPolarity(id: Id): Polarity {
    return this.polarities.getOrInsertComputed(id, () =>
      computePolarity(this.parseField("label", this.ontology.label(id, this.language) ?? "")),
    );
  }

  hasText(id: Id): boolean {
    return this.hasTextByClass[id] === 1;
  }

  getDefinitionText(id: Id): string {
    return selectByLanguage(this.ontology.getTerm(id).definitions, this.language)?.text ?? "";
  }

  /** The result is valid until `tokenizer` is used again. */
  parseField(
    field: FieldDoc["field"],
    text: string,
    language: LanguageCode = this.language,
    tokenizer: Tokenizer = new Tokenizer(this.vocabulary.table),
  ): FieldDoc {
    trackAllocation(1000);
    const tokens = tokenizer.tokenize(maskMarkup(text.slice(0, maxTextLength)));
    return new FieldDoc(field, tokens, this.vocabulary, language);
  }

  /** Returns the modality flags that `role` itself expresses, by its name or by its usage in the ontology. */
  getRoleModalities(role: RoleNumber): number {
    return (
      this.links.modalitiesByRole[role] |
      (this.roleClassifier.getModalityFraction(role, "hedged") > modalityThreshold ? modality.hedged : 0) |
      (this.roleClassifier.getModalityFraction(role, "negated") > modalityThreshold ? modality.negated : 0)
    );
  }

  private indexTerm(id: Id, isTrainingTerm: boolean, tokenizers: readonly Tokenizer[]): SearchWords & { id: Id } {
    const label = this.parseField("label", this.ontology.label(id, this.language) ?? "", this.language, tokenizers[0]);
    const definition = this.parseField("definition", this.getDefinitionText(id), this.language, tokenizers[1]);
    if (isTrainingTerm) for (const doc of [label, definition]) this.observeRoles(id, doc, label);
    return { id, ...extractSearchWords(label, definition, this.vocabulary) };
  }

  private observeRoles(id: Id, doc: FieldDoc, label: FieldDoc): void {
    const { hierarchy } = this;
    const mentions = this.names.finder.find(doc).filter(({ target }) => target !== id);
    let lastConfirmedMention: ClassMention | undefined;
    for (const mention of resolveMentions(mentions)) {
      const roles: RoleNumber[] = [];
      for (const conjunct of hierarchy.getConjuncts(id)) {
        if (hierarchy.getTarget(conjunct) === mention.target) roles.push(hierarchy.getRole(conjunct));
      }
      this.roleClassifier.observe(mention, label, roles);
      const verb = roles.length > 0 ? findGoverningVerb(doc, mention.from, mention.to) : 0;
      if (verb !== 0) this.verbs.observe(verb, roles);
      if (doc === label || mention.isInner || mention.from >= doc.definingEnd) continue;
      if (lastConfirmedMention !== undefined) this.observeLink(id, lastConfirmedMention.to, mention, roles);
      if (
        roles.length > 0 ||
        (lastConfirmedMention === undefined && hierarchy.getAncestors(id).includes(mention.target))
      )
        lastConfirmedMention = mention;
    }
  }

  /** `start` is the end of the last mention that the term's axioms confirm. */
  private observeLink(
    id: Id,
    start: number,
    { doc, from, target, competitorCount }: ClassMention,
    roles: readonly RoleNumber[],
  ): void {
    if (start > from || from - start > maxLinkLength || (roles.length === 0 && competitorCount > 0)) return;
    const { hierarchy } = this;
    const isDefiningRole = (role: RoleNumber): boolean =>
      !hierarchy.hasDefinitions || hierarchy.getDefinition(id).includes(hierarchy.createConjunct(role, target));
    this.links.observe(computeLinkKey(doc, start, from), roles, target, isDefiningRole);
  }
}

/** A role with fewer occurrences under verbs has too little data for verb statistics. */
const minRoleUseCount = 20;
/**
 * A verb is associated with a role if they co-occur this often, or at least twice and `minPairFraction` as often as the
 * verb's most frequent role.
 */
const minPairCount = 5;
const minPairFraction = 0.2;

/** Counts the roles of each verb's objects in the ontology's terms. A verb is the hash of its stem. */
class VerbRoleCounts {
  private readonly roleCountsByVerb = new Map<number, Map<RoleNumber, number>>();
  private readonly countByRole = new Map<RoleNumber, number>();

  observe(verb: number, roles: readonly RoleNumber[]): void {
    for (const role of roles) {
      const counts = this.roleCountsByVerb.getOrInsertComputed(verb, () => new Map<RoleNumber, number>());
      counts.set(role, (counts.get(role) ?? 0) + 1);
      this.countByRole.set(role, (this.countByRole.get(role) ?? 0) + 1);
    }
  }

  /** Returns whether `role` has verb statistics and `verb` is not associated with it. */
  isUnassociated(verb: number, role: RoleNumber): boolean {
    if ((this.countByRole.get(role) ?? 0) < minRoleUseCount) return false;
    const counts = this.roleCountsByVerb.get(verb) ?? new Map<RoleNumber, number>();
    const pairCount = counts.get(role) ?? 0;
    return pairCount < minPairCount && pairCount < Math.max(2, minPairFraction * Math.max(...counts.values()));
  }
}
