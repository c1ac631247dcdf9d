import { emptyList } from "../../core/collections.ts";
import { combineHashes } from "../../core/hash.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { tokenize } from "../../text/tokens.ts";
import { cue } from "../parsing/cues.ts";
import { FieldDoc, maskMarkup, modality } from "../parsing/field-doc.ts";
import { noWord, type Word, type WordInterner } from "../parsing/word-interner.ts";
import { type Hierarchy, isA, type RoleNumber } from "./hierarchy.ts";
import { createNameLookup } from "./name-index.ts";

/** The maximum token count of a link phrase, which is the text that introduces a filler. */
export const maxLinkLength = 14;

/** The key of a link phrase that has only stop words, such as "and the". */
export const emptyLinkKey = 0;

/** A role that a link phrase may express. */
export interface LinkRole {
  readonly role: RoleNumber;
  /** The phrase is a name of the role, as opposed to co-occurring with it in the ontology's definitions. */
  readonly isName: boolean;
  /** As far as the ontology shows, the phrase expresses only the role, so it may be part of an equivalence. */
  readonly isExhaustive: boolean;
}

interface LinkUsage {
  count: number;
  /** The fillers for which curators modelled the phrase as exactly this role. */
  readonly fillers: Set<Id>;
}

/** Returns the key of the link phrase `key` with `token` appended. */
export function extendLinkKey(key: number, doc: FieldDoc, token: number): number {
  if (doc.hasCue(token, cue.stopWord) || doc.isPunctuation(token)) return key;
  // French fuses "de" and "à" with the article.
  if (doc.hasCue(token, cue.of)) return combineHashes(key, 1);
  if (doc.language === "fr" && /^(a|au|aux)$/.test(doc.getTokenText(token))) return combineHashes(key, 2);
  return combineHashes(key, doc.tokens.table.stemHashes[doc.tokens.words[token]]);
}

export function computeLinkKey(doc: FieldDoc, from: number, to: number): number {
  let key = emptyLinkKey;
  for (let token = from; token < to; token++) key = extendLinkKey(key, doc, token);
  return key;
}

/**
 * The phrases that explicitly express a role: its names, and the phrases that the ontology's definitions use for it.
 */
export class LinkPhraseIndex {
  /** For each role, the modality flags that its name expresses, as in "may have" and "lacks". */
  readonly modalitiesByRole: number[];
  /** For each role, the words of its names. */
  readonly roleWords: Word[][][];
  private readonly namedRolesByKey = new Map<number, LinkRole[]>();
  private readonly usageByKey = new Map<number, { totalCount: number; byRole: Map<RoleNumber, LinkUsage> }>();

  constructor(hierarchy: Hierarchy, vocabulary: WordInterner, language: LanguageCode) {
    this.modalitiesByRole = hierarchy.roles.map(() => 0);
    this.roleWords = hierarchy.roles.map(() => []);
    const getNames = createNameLookup(hierarchy.ontology, hierarchy.roles.slice(isA + 1), language);
    for (let role = isA + 1; role < hierarchy.roles.length; role++) {
      for (const { text, scope } of getNames(hierarchy.roles[role])) {
        if (scope !== "label" && scope !== "exact") continue;
        const name = new FieldDoc("label", tokenize(maskMarkup(text), vocabulary.table), vocabulary, language);
        if (scope === "label") this.modalitiesByRole[role] = getNameModalities(name);
        this.roleWords[role].push(name.words.filter((word) => word !== noWord));
        const key = computeLinkKey(name, 0, name.tokenCount);
        if (key !== emptyLinkKey && !this.namedRolesByKey.get(key)?.some((link) => link.role === role)) {
          this.namedRolesByKey.getOrInsert(key, []).push({ role, isName: true, isExhaustive: true });
        }
      }
    }
  }

  /** Records that an existing definition has the phrase `key` before `filler`, to which its axioms give `roles`. */
  observe(key: number, roles: readonly RoleNumber[], filler: Id, isDefiningRole: (role: RoleNumber) => boolean): void {
    if (key === emptyLinkKey) return;
    const counts = this.usageByKey.getOrInsertComputed(key, () => ({ totalCount: 0, byRole: new Map() }));
    counts.totalCount++;
    for (const role of roles.filter((role) => role !== isA)) {
      const usage = counts.byRole.getOrInsertComputed(role, (): LinkUsage => ({ count: 0, fillers: new Set() }));
      usage.count++;
      if (isDefiningRole(role)) usage.fillers.add(filler);
    }
  }

  /**
   * Returns the roles that the phrase `key` expresses. An observed role needs two occurrences and at least half of the
   * phrase's total.
   */
  getRoles(key: number): readonly LinkRole[] {
    const namedRoles = this.namedRolesByKey.get(key) ?? emptyList;
    const counts = this.usageByKey.get(key);
    if (counts === undefined || counts.byRole.size === 0) return namedRoles;
    const frequentRoles = [...counts.byRole]
      .filter(
        ([role, { count }]) =>
          count >= Math.max(2, counts.totalCount / 2) && !namedRoles.some((link) => link.role === role),
      )
      .map(([role, { fillers }]) => ({ role, isName: false, isExhaustive: fillers.size > 1 }));
    return [...namedRoles, ...frequentRoles];
  }
}

function getNameModalities(name: FieldDoc): number {
  return (
    (name.hasCueInRange(0, name.tokenCount, cue.hedge) ? modality.hedged : 0) |
    (name.hasCueInRange(0, name.tokenCount, cue.negation | cue.negativePrefix) ? modality.negated : 0)
  );
}
