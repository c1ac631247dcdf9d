import type { RoleNumber } from "../ontology-index/hierarchy.ts";
import { emptyLinkKey, extendLinkKey, type LinkRole, maxLinkLength } from "../ontology-index/link-phrases.ts";
import type { OntologyIndex } from "../ontology-index/ontology-index.ts";
import { cue, isHeadFirst } from "./cues.ts";
import type { FieldDoc, FieldRange } from "./field-doc.ts";
import { findGenusStart } from "./heads.ts";
import { type ClassMention, isExact } from "./mentions.ts";

/** The maximum token count from a comma to the "and" that ends its list. */
const maxListLength = 30;

/** A token range that names a class. It has several mentions if several classes have that name. */
export interface ClassPhrase extends FieldRange {
  readonly mentions: readonly ClassMention[];
}

/** A link phrase and its filler: "that is part of the liver". */
export interface RelationClause {
  readonly link: FieldRange;
  readonly roles: readonly LinkRole[];
  readonly filler: ClassPhrase;
  /** The clause whose filler this one modifies. Undefined if it modifies the term. */
  readonly parentClause?: RelationClause;
}

/** A rule-based parse of the defining sentence, in the form "a [modifier] genus [link filler]...". */
export interface DefinitionParse {
  /** The start of the genus phrase, after any "X is a kind of". */
  readonly start: number;
  /** The end of the noun phrase that contains the genus. */
  readonly headEnd: number;
  readonly genus?: ClassPhrase;
  /** Class names with no link phrase to indicate their role: "a hepatic cyst", "a cyst of the liver". */
  readonly modifiers: readonly ClassPhrase[];
  readonly clauses: readonly RelationClause[];
  /** The clauses at the start of later sentences, as in "It is part of the liver". */
  readonly laterClauses: readonly RelationClause[];
  /** Link phrases that are not followed by a class name. */
  readonly unresolvedLinks: readonly FieldRange[];
  /** The parse covers every word of the sentence. */
  readonly isComplete: boolean;
}

export function parseDefinition(
  ontologyIndex: OntologyIndex,
  label: FieldDoc,
  text: FieldDoc,
  mentions: readonly ClassMention[],
): DefinitionParse {
  return new DefinitionParser(ontologyIndex, text, mentions).parse(findGenusStart(label, text));
}

class DefinitionParser {
  private readonly ontologyIndex: OntologyIndex;
  private readonly text: FieldDoc;
  /** The longest phrase that starts at each token. */
  private readonly phraseByStart = new Map<number, ClassPhrase>();
  private readonly clauses: RelationClause[] = [];
  private readonly unresolvedLinks: FieldRange[] = [];
  private isComplete = true;

  constructor(ontologyIndex: OntologyIndex, text: FieldDoc, mentions: readonly ClassMention[]) {
    this.ontologyIndex = ontologyIndex;
    this.text = text;
    for (const mention of mentions.filter(isExact)) {
      const { from, to } = mention;
      const existing = this.phraseByStart.get(from);
      if (text.sentences[from] !== text.sentences[to - 1] || (existing !== undefined && existing.to > to)) continue;
      this.phraseByStart.set(from, { from, to, mentions: [...(existing?.mentions ?? []), mention] });
    }
  }

  parse(start: number): DefinitionParse {
    const { text, clauses, unresolvedLinks } = this;
    const { nouns, headEnd } = this.parseHead(start);
    const head = isHeadFirst(text.language) ? nouns[0] : nouns.at(-1);
    const isHeadPosition = isHeadFirst(text.language) ? head?.from === start : head?.to === headEnd;
    const genus = isHeadPosition ? head : undefined;
    const complement = this.findComplement(headEnd);
    for (let token = complement?.to ?? headEnd; token < text.definingEnd;) token = this.parseClause(token);
    const hasNoModality = nouns.every((noun) => text.getModality(noun) === 0);
    const isComplete = this.isComplete && genus !== undefined && hasNoModality;
    const modifiers = [...nouns.filter((noun) => noun !== genus), ...(complement ? [complement] : [])];
    const definingClauses = clauses.splice(0);
    for (let token = text.definingEnd; token < text.tokenCount; token++) {
      if (!text.hasCue(token, cue.pronoun) || text.sentences[token - 1] === text.sentences[token]) continue;
      for (let clause = this.matchClause(token); clause !== undefined; clause = this.matchClause(clause.filler.to))
        clauses.push(clause);
    }
    return {
      start,
      headEnd,
      genus,
      modifiers,
      clauses: definingClauses,
      laterClauses: clauses,
      unresolvedLinks,
      isComplete,
    };
  }

  /** Segments the first noun phrase into class names. */
  private parseHead(start: number): { nouns: ClassPhrase[]; headEnd: number } {
    const { text } = this;
    const nouns: ClassPhrase[] = [];
    let token = start;
    while (token < text.definingEnd) {
      const phrase = this.phraseByStart.get(token);
      if (token > start && this.findLinks(token).length > 0 && (phrase === undefined || this.matchClause(token))) break;
      if (phrase !== undefined) nouns.push(phrase);
      else if (!text.extendsPhrase(token) && !(text.getTokenText(token) === "," && nouns.at(-1)?.to !== token)) break;
      else if (!text.isPunctuation(token)) this.isComplete = false;
      token = phrase?.to ?? token + 1;
    }
    return { nouns, headEnd: token };
  }

  /** Returns the class name after a bare "of", unless "of" is a link phrase in this ontology. */
  private findComplement(token: number): ClassPhrase | undefined {
    const { text } = this;
    if (!text.hasCue(token, cue.of) || this.matchClause(token) !== undefined) return undefined;
    let from = token + 1;
    while (text.hasCue(from, cue.article) || text.getTokenText(from) === "'") from++;
    const phrase = this.phraseByStart.get(from);
    return phrase !== undefined && this.isCompletePhrase(phrase) && text.getModality(phrase) === 0 ? phrase : undefined;
  }

  /** "The liver capsule" does not name the liver. */
  private isCompletePhrase({ to }: ClassPhrase): boolean {
    return !this.text.extendsPhrase(to) || this.findLinks(to).length > 0;
  }

  /** Returns the token at which parsing continues. */
  private parseClause(token: number): number {
    const { text } = this;
    // A second relative clause after unparsed words has an unknown antecedent.
    const isAttachmentAmbiguous =
      text.hasCue(token, cue.relative) &&
      text.hasCueInRange(0, token, cue.relative) &&
      this.clauses.at(-1)?.filler.to !== token &&
      !text.hasCue(token - 1, cue.and);
    if (isAttachmentAmbiguous) {
      this.isComplete = false;
      return text.definingEnd;
    }
    const clause = this.matchClause(token);
    if (clause !== undefined) {
      this.clauses.push(clause);
      return clause.filler.to;
    }
    if (text.isPunctuation(token) && !/^[/+<>=%]$/.test(text.getTokenText(token))) return token + 1;
    this.isComplete = false;
    const link = this.findLinks(token).at(-1);
    if (link !== undefined && text.getModality({ from: link.to - 1, to: link.to }) === 0)
      this.unresolvedLinks.push({ from: token, to: link.to });
    return link?.to ?? token + 1;
  }

  /** Returns each possible end of a link phrase that starts at `from`, in ascending order, with its roles. */
  private findLinks(from: number): { to: number; roles: readonly LinkRole[] }[] {
    const { text } = this;
    const lastClause = this.clauses.at(-1);
    const links: { to: number; roles: readonly LinkRole[] }[] = [];
    let key = emptyLinkKey;
    for (
      let to = from + 1;
      to <= from + maxLinkLength && text.sentences[to - 1] === text.sentences[from] && to <= text.tokenCount;
      to++
    ) {
      key = extendLinkKey(key, text, to - 1);
      // "Part of the liver and the kidney" states one role twice.
      const repeatsRole =
        lastClause?.filler.to === from &&
        (key === emptyLinkKey || key === this.getPrepositionKey(lastClause.link)) &&
        this.isCoordination(from, to);
      const roles = repeatsRole ? lastClause.roles : this.ontologyIndex.links.getRoles(key);
      if (roles.length > 0) links.push({ to, roles });
    }
    return links;
  }

  /**
   * Returns the key of a link phrase's last word, if it is a repeatable preposition: "part of the liver and of the
   * kidney".
   */
  private getPrepositionKey({ from, to }: FieldRange): number {
    let token = to - 1;
    while (token > from && extendLinkKey(emptyLinkKey, this.text, token) === emptyLinkKey) token--;
    return this.text.hasCue(token, cue.functionWord) ? extendLinkKey(emptyLinkKey, this.text, token) : emptyLinkKey;
  }

  private isCoordination(from: number, to: number): boolean {
    const { text } = this;
    if (text.hasCueInRange(from, to, cue.auxiliary | cue.relative)) return false;
    return (
      text.hasCueInRange(from, to, cue.and) ||
      (text.getTokenText(from) === "," &&
        text.hasCueInRange(to, Math.min(text.tokenCount, to + maxListLength), cue.and))
    );
  }

  private matchClause(from: number): RelationClause | undefined {
    const { text } = this;
    let best: RelationClause | undefined;
    for (const { to, roles: linkRoles } of this.findLinks(from).reverse()) {
      const filler = this.phraseByStart.get(to);
      // Prefer the longest class name to the longest link phrase, as in "part of the wall of the gut".
      if (filler === undefined || !this.isCompletePhrase(filler) || (best !== undefined && filler.to < best.filler.to))
        continue;
      const roles = linkRoles.filter(({ role }) => this.expressesModalities(role, text.getModality(filler)));
      const link = { from, to };
      if (roles.length > 0) best = { link, roles, filler, parentClause: this.findParentClause(link) };
    }
    return best;
  }

  private expressesModalities(role: RoleNumber, modalities: number): boolean {
    return (modalities & ~this.ontologyIndex.getRoleModalities(role)) === 0;
  }

  /** A second relative clause, with no "and" before it, modifies the filler of the first. */
  private findParentClause(link: FieldRange): RelationClause | undefined {
    const { text } = this;
    const lastClause = this.clauses.at(-1);
    if (lastClause?.filler.to !== link.from) return undefined;
    if (this.isCoordination(link.from, link.to)) return lastClause.parentClause;
    const modifiesLastFiller =
      text.hasCue(link.from, cue.relative) &&
      text.hasCueInRange(lastClause.link.from, lastClause.link.to, cue.relative);
    return modifiesLastFiller ? lastClause : undefined;
  }
}
