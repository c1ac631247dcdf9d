import type { DefinitionsByTerm } from "../../definer/definitions/load.ts";
import { Hierarchy, type RoleNumber } from "../../definer/ontology-index/hierarchy.ts";
import { createNameLookup } from "../../definer/ontology-index/name-index.ts";
import { detectMainLanguage, maxTextLength } from "../../definer/ontology-index/ontology-index.ts";
import { FieldDoc, type FieldRange, maskMarkup } from "../../definer/parsing/field-doc.ts";
import { type ClassMention, MentionFinder, resolveMentions } from "../../definer/parsing/mentions.ts";
import { WordInterner } from "../../definer/parsing/word-interner.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { selectByLanguage } from "../../owl/model/term.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { tokenize } from "../../text/tokens.ts";

/** The role of a mentioned class to which the term has no restriction. */
export const noRole: RoleNumber = -1;

/** A sentence of the definition of a term A, and a concept B that it mentions. Its role is the R of A ⊑ ∃R.B. */
export interface RoleInstance {
  readonly term: Id;
  readonly role: RoleNumber;
  readonly label: FieldDoc;
  /** The original text of the definition. */
  readonly text: string;
  readonly sentence: FieldRange;
  /** The mention of B. */
  readonly mention: ClassMention;
  /** The tokens between A and B. If the sentence does not mention A, the range starts at the start of the sentence. */
  readonly between: FieldRange;
  /** The other non-nested mentions in the sentence. */
  readonly neighbours: readonly ClassMention[];
}

/** Annotates definitions as `define` does, by exact names and by their stems in any order, and aligns them with axioms. */
export class InstanceBuilder {
  readonly hierarchy: Hierarchy;
  private readonly language: LanguageCode;
  private readonly vocabulary = new WordInterner();
  private readonly finder = new MentionFinder(this.vocabulary.table);

  constructor(ontology: Ontology) {
    this.hierarchy = new Hierarchy(ontology);
    this.language = detectMainLanguage(ontology);
    const getNames = createNameLookup(ontology, this.hierarchy.classes, this.language);
    for (const id of this.hierarchy.classes) {
      for (const { text, scope } of getNames(id)) this.finder.add(id, text, scope);
    }
  }

  /**
   * Returns the instances of each term that asserts or inherits restrictions. `definitions` defaults to those of the
   * ontology.
   */
  build(definitions?: DefinitionsByTerm): RoleInstance[] {
    const { hierarchy, language } = this;
    return hierarchy.classes.flatMap((term) => {
      const ownDefinition = selectByLanguage(hierarchy.ontology.getTerm(term).definitions, language);
      const texts = definitions === undefined ? ownDefinition && [ownDefinition.text] : definitions.get(term);
      if (texts === undefined || hierarchy.getInheritedRestrictions(term).length === 0) return [];
      return texts.flatMap((text) => this.buildTermInstances(term, text));
    });
  }

  private parseField(field: FieldDoc["field"], text: string): FieldDoc {
    return new FieldDoc(
      field,
      tokenize(maskMarkup(text.slice(0, maxTextLength)), this.vocabulary.table),
      this.vocabulary,
      this.language,
    );
  }

  private buildTermInstances(term: Id, text: string): RoleInstance[] {
    const label = this.parseField("label", this.hierarchy.ontology.label(term, this.language) ?? "");
    const doc = this.parseField("definition", text);
    const mentions = this.finder.find(doc);
    const outerMentions = resolveMentions(mentions).filter(({ isInner }) => !isInner);
    return this.align(term, mentions, outerMentions).map(({ role, mention }) => {
      const { sentences } = doc;
      const sentence = {
        from: sentences.indexOf(sentences[mention.from]),
        to: sentences.lastIndexOf(sentences[mention.to - 1]) + 1,
      };
      const isElsewhereInSentence = (other: FieldRange): boolean =>
        overlaps(other, sentence) && !overlaps(other, mention);
      const subjects = mentions.filter((other) => other.target === term && isElsewhereInSentence(other));
      const neighbours = outerMentions.filter((other) => other.target !== term && isElsewhereInSentence(other));
      return {
        term,
        role,
        label,
        text,
        sentence,
        mention,
        between: findRangeBetween(subjects, mention, sentence),
        neighbours,
      };
    });
  }

  /**
   * Returns the first mention of each filler, then of each other class. `mentions` is sorted by start, longest first.
   */
  private align(
    term: Id,
    mentions: readonly ClassMention[],
    outerMentions: readonly ClassMention[],
  ): Pick<RoleInstance, "role" | "mention">[] {
    const { hierarchy } = this;
    const unalignedRestrictions = new Set(hierarchy.getInheritedRestrictions(term));
    const aligned: Pick<RoleInstance, "role" | "mention">[] = [];
    const related = new Set([term]);
    for (const mention of mentions) {
      for (const conjunct of hierarchy.getRestrictionsByFiller(mention.target)) {
        if (!unalignedRestrictions.delete(conjunct)) continue;
        const role = hierarchy.getRole(conjunct);
        related.add(mention.target);
        // "Central nervous system" states one site, although the term also inherits "nervous system".
        if (!aligned.some((other) => other.role === role && overlaps(other.mention, mention)))
          aligned.push({ role, mention });
      }
    }
    const usedMentions = mentions.filter(({ target }) => related.has(target));
    for (const mention of outerMentions) {
      if (usedMentions.some((other) => other.target === mention.target || overlaps(other, mention))) continue;
      usedMentions.push(mention);
      aligned.push({ role: noRole, mention });
    }
    return aligned;
  }
}

function overlaps(a: FieldRange, b: FieldRange): boolean {
  return a.from < b.to && b.from < a.to;
}

/** Returns the range between `filler` and the nearest of `subjects`, which are the mentions of the term. */
function findRangeBetween(subjects: readonly FieldRange[], filler: FieldRange, sentence: FieldRange): FieldRange {
  const gaps = subjects.map(({ from, to }) =>
    to <= filler.from ? { from: to, to: filler.from } : { from: filler.to, to: from },
  );
  return gaps.sort((a, b) => a.to - a.from - (b.to - b.from))[0] ?? { from: sentence.from, to: filler.from };
}

/** Returns the original text of a range of the instance's tokens. */
export function getRangeText({ text, mention }: RoleInstance, range: FieldRange): string {
  return range.from < range.to ? text.slice(...mention.doc.getSpan(range)) : "";
}
