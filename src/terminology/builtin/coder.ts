import { emptyList } from "../../core/collections.ts";
import { languageByCode } from "../../text/languages/all.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { getText, type TokenRange, type Tokens } from "../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../text/words.ts";
import type { NameMatch } from "../lexicon.ts";
import type { MatchType } from "../match-type.ts";
import { TermNormalizer } from "../terms/normalizer.ts";
import { type Candidate, findCandidates } from "./candidates.ts";
import { type CodeSystem, getCategory } from "./code-systems.ts";
import { parseLiteralCode } from "./literal-codes.ts";
import { getHighestBit, getLowestBit, maxQueryLength } from "./masks.ts";
import { type Query, QueryBuilder } from "./query.ts";
import type { Terminology } from "./terminology.ts";

/** A code for a mention, and the reason for it. */
export interface CodeMatch {
  readonly code: string;
  readonly label: string;
  readonly score: number;
  readonly kind: MatchType | "similar" | "broader" | "code";
  /** The terminology's name that matched. */
  readonly name: string;
  /** The mention with the adjacent words that the name also matched, if any. */
  readonly via: string | undefined;
  /** The UCUM units of a LOINC code. */
  readonly units: readonly string[];
  /** The tokens that the name matched, with the mention's sites. */
  readonly range: TokenRange;
}

/** A category with a lower probability is not reported. */
const minScore = 0.75;
/** A subcode is ambiguous if a name with another one has at least this fraction of its name's odds. */
const minCompetitorOdds = 0.8;

/**
 * Codes mentions with the built-in terminology. It finds the names whose terms are in the mention or next to it, scores
 * each by the terms that it leaves out, and abstains if no category is probable.
 */
export class Coder {
  readonly terminology: Terminology;
  readonly normalizer: TermNormalizer;
  private readonly queryBuilder: QueryBuilder;

  /** `table` is that of all the tokens to code. */
  constructor(terminology: Terminology, lang: LanguageCode, table: WordTable) {
    this.terminology = terminology;
    this.normalizer = new TermNormalizer(terminology.rules, table);
    this.queryBuilder = new QueryBuilder(terminology, languageByCode[lang].definitions.isHeadFirst);
  }

  /**
   * Returns at most one code, or for LOINC every code that shares the name. The tokens outside `mention` are its
   * context.
   */
  findCodes(tokens: Tokens, mention: TokenRange, system: CodeSystem): readonly CodeMatch[] {
    const isUpperCase = (tokens.flags[mention.from] & tokenFlag.hasLowerCase) === 0;
    const literal = isUpperCase
      ? parseLiteralCode(this.terminology, getText(tokens, mention.from, mention.to))
      : undefined;
    if (literal?.system === system) {
      const { code, label } = literal;
      return [{ code, label, score: 0.99, kind: "code", name: code, via: undefined, units: emptyList, range: mention }];
    }
    const query = this.buildQuery(tokens, mention, system);
    if (query === undefined) return emptyList;
    const lexicalMatches = this.terminology.vocabulary.lexicon.lookUp(tokens, mention.from, mention.to);
    const candidates = findCandidates(this.terminology, query, lexicalMatches);
    if (candidates.length === 0) return emptyList;
    const best = candidates[0];
    const score = system === "LOINC" ? best.odds / (1 + best.odds) : computeProbability(candidates, system);
    if (score < minScore) return emptyList;
    const competitors = candidates.filter(({ odds }) => odds >= minCompetitorOdds * best.odds);
    const selected = system === "LOINC" ? competitors : [selectSubcode(competitors, getCategory(system, best.code))];
    return selected.map((candidate) => this.createMatch(tokens, query, candidate, lexicalMatches, score));
  }

  /** Returns undefined if the mention has no term, or too many. */
  buildQuery(tokens: Tokens, mention: TokenRange, system: CodeSystem): Query | undefined {
    const terms = this.normalizer.normalize(tokens, 0, tokens.count);
    if (terms.length > maxQueryLength) return undefined;
    const query = this.queryBuilder.buildQuery(terms, mention, system);
    return query.mentionMask === 0 ? undefined : query;
  }

  private createMatch(
    tokens: Tokens,
    query: Query,
    { name, code, match: { mask }, isBroader }: Candidate,
    lexicalMatches: readonly NameMatch[],
    score: number,
  ): CodeMatch {
    const { terminology } = this;
    const { system, mentionMask, siteMask } = query;
    const concept = terminology.getConcept(name);
    const categoryLabel = code === terminology.getCode(concept) ? undefined : terminology.findLabel(system, code);
    const via = mask & ~mentionMask ? getTokenRange(query, mask | mentionMask) : undefined;
    return {
      code,
      label: categoryLabel ?? (terminology.vocabulary.getLabel(concept) as string),
      score: Math.min(99, Math.round(100 * score)) / 100,
      kind: lexicalMatches.find((match) => match.name === name)?.matchType ?? (isBroader ? "broader" : "similar"),
      name: terminology.getName(name),
      via: via && getText(tokens, via.from, via.to),
      units: system === "LOINC" ? terminology.listUnits(concept) : emptyList,
      range: getTokenRange(query, mask | (siteMask & mentionMask)),
    };
  }
}

/** Returns the tokens from the first to the last of the terms in `mask`. */
function getTokenRange({ terms }: Query, mask: number): TokenRange {
  return { from: terms[getLowestBit(mask)].from, to: terms[getHighestBit(mask)].to };
}

/** Returns one of `competitors`, which are sorted best first, with `category` as its code if its subcode is ambiguous. */
function selectSubcode(competitors: readonly Candidate[], category: string): Candidate {
  // The subcode .9 means "unspecified". Any other has priority, and it is ambiguous if its name lacks a term.
  const specific = competitors.filter(({ code }) => code.startsWith(category) && !code.endsWith(".9"));
  const selected = specific.find(({ hasMissingTerm }) => !hasMissingTerm) ?? competitors[0];
  const isAmbiguous =
    selected.hasMissingTerm ||
    (selected.lacksInformativeTerm && selected.code.endsWith(".9")) ||
    specific.some(({ code }) => code !== selected.code);
  return isAmbiguous ? { ...selected, code: category } : selected;
}

/** Returns the probability of the first candidate's category. Each category competes with the odds of its best name. */
function computeProbability(candidates: readonly Candidate[], system: CodeSystem): number {
  const categories: string[] = [];
  let totalOdds = 0;
  for (const { code, odds } of candidates) {
    const category = getCategory(system, code);
    if (categories.includes(category)) continue;
    categories.push(category);
    totalOdds += odds;
  }
  return candidates[0].odds / (1 + totalOdds);
}
