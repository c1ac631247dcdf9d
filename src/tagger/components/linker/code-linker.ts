import { emptyList } from "../../../core/collections.ts";
import { type CodeSystem, getSystemIndex } from "../../../terminology/builtin/code-systems.ts";
import { type CodeMatch, Coder } from "../../../terminology/builtin/coder.ts";
import { loadTerminology } from "../../../terminology/builtin/terminology.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { PhraseTable } from "../../../text/phrases.ts";
import { getText, Tokenizer, type TokenRange, type Tokens } from "../../../text/tokens.ts";
import type { WordTable } from "../../../text/words.ts";
import type { DocEntity, SegmentedText } from "../../doc.ts";
import type { ConceptLink } from "../../entity.ts";
import type { PipelineConfig } from "../../pipeline.ts";
import { ContextWindowFinder } from "./context-window.ts";

/** A match, with the `concepts` of an entity that has no other link. Equal mentions share that list. */
export interface LinkedMatch {
  readonly match: CodeMatch;
  readonly links: readonly ConceptLink[];
}

/** Finds the built-in terminology's codes for mentions. Results are cached for each distinct mention and context. */
export class CodeLinker {
  readonly coder: Coder;
  private readonly windowFinder: ContextWindowFinder;
  private readonly tokenizer: Tokenizer;
  private readonly shortForms: PipelineConfig["shortForms"];
  private readonly phrases = new PhraseTable();
  private readonly matchesByPhrase: (readonly LinkedMatch[])[] = [];

  constructor(lang: LanguageCode, table: WordTable, shortForms: PipelineConfig["shortForms"]) {
    this.shortForms = shortForms;
    this.coder = new Coder(loadTerminology(lang), lang, table);
    this.windowFinder = new ContextWindowFinder(this.coder);
    this.tokenizer = new Tokenizer(table);
  }

  /** The number of cached mentions. */
  get size(): number {
    return this.phrases.size;
  }

  /** Returns what `Coder.findCodes` does. The document's definition of a short form overrides the terminology's. */
  findCodes(
    { tokens, abbreviations }: SegmentedText,
    mention: Pick<DocEntity, "from" | "to" | "input">,
    system: CodeSystem,
  ): readonly LinkedMatch[] {
    const { input, from, to } = mention;
    // An entity that is discontinuous or splits a token is coded by its exact text.
    if (input !== undefined && input.text !== getText(tokens, from, to))
      return linkMatches(this.findTextCodes(input.text, system), system);
    const longForm = abbreviations.find(from, to)?.long;
    if (longForm === undefined) return this.findCodesInContext(tokens, mention, system);
    const via = getText(tokens, longForm.from, longForm.to);
    const matches = this.findCodesInContext(tokens, longForm, system).map(({ match }) => ({
      ...match,
      via: match.via ?? via,
    }));
    return linkMatches(matches, system);
  }

  private findCodesInContext(tokens: Tokens, mention: TokenRange, system: CodeSystem): readonly LinkedMatch[] {
    const { from, to } = this.windowFinder.findWindow(tokens, mention, system);
    const kind = getSystemIndex(system) | ((mention.from - from) << 8) | ((to - mention.to) << 16);
    const phraseId = this.phrases.intern(tokens, from, to, kind);
    if (phraseId === this.matchesByPhrase.length) {
      const range = { from: mention.from - from, to: mention.to - from };
      const matches =
        this.findShortFormCodes(tokens, mention, system) ??
        this.coder.findCodes(this.tokenizer.createExcerpt(tokens, from, to), range, system);
      this.matchesByPhrase.push(linkMatches(matches, system));
    }
    return this.matchesByPhrase[phraseId];
  }

  /**
   * If the user's abbreviations define the mention, returns the codes of its first long form that has any, or no code if
   * it has several senses.
   */
  private findShortFormCodes(tokens: Tokens, { from, to }: TokenRange, system: CodeSystem): CodeMatch[] | undefined {
    if (!this.shortForms?.size) return undefined;
    const longForms = this.shortForms.get(getText(tokens, from, to));
    if (longForms?.length === 0) return [];
    for (const via of longForms ?? []) {
      const matches = this.findTextCodes(via, system);
      if (matches.length > 0) return matches.map((match) => ({ ...match, via }));
    }
    return undefined;
  }

  private findTextCodes(text: string, system: CodeSystem): readonly CodeMatch[] {
    const tokens = this.tokenizer.tokenize(text);
    return this.coder.findCodes(tokens, { from: 0, to: tokens.count }, system);
  }
}

function linkMatches(matches: readonly CodeMatch[], system: CodeSystem): readonly LinkedMatch[] {
  if (matches.length === 0) return emptyList;
  return matches.map((match) => ({ match, links: [createCodeLink(match, `${system}:${match.code}`, match.label)] }));
}

export function createCodeLink({ score, kind, name, via }: CodeMatch, id: string, label: string): ConceptLink {
  return { id, label, score, match: via === undefined ? { kind, name } : { kind, name, via } };
}
