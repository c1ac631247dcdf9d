import { emptyList, ensureCapacity } from "../../../core/collections.ts";
import { combineHashes, hashSuffix, hashText } from "../../../core/hash.ts";
import { umlsGroups } from "../../../terminology/groups.ts";
import type { CueMatch } from "../../../text/cue-matcher.ts";
import { gapKind, startsInlineItem, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";
import type { RuleOutput } from "./classifier.ts";
import { assertionFlag, getCueFlags, nonEntityFlag } from "./flags.ts";
import { separatorClasses, tokenClass } from "./token-classes.ts";

/** The first `count` of `hashes` are the features of a mention. It is refilled in place. */
export interface FeatureList {
  readonly hashes: Int32Array;
  count: number;
}

/** Stored weights are keyed by hashes of these ids, so an id must never be reused for another template. */
const template = {
  rules: 1,
  ruleFlag: 2,
  group: 3,
  mentionWord: 4,
  mentionEdge: 5,
  heading: 6,
  label: 7,
  sentenceStart: 8,
  mentionSuffix: 9,
  mentionText: 10,
  /** The templates from here on are offset by `rightOffset` for the right context. */
  adjacent: 20,
  listEdge: 21,
  nearWord: 22,
  farWord: 23,
  bigram: 24,
  cue: 25,
  cuePath: 26,
  cueGapWord: 27,
  neighbour: 28,
  groupWord: 29,
} as const;
const rightOffset = 20;
const formOffset = 100;

/** Symbols that replace a word's hash. */
const symbol = { boundary: 2, number: 4, mention: 6, year: 8 } as const;
const maxFeatureCount = 256;
const maxMentionWordCount = 4;
const suffixLength = 4;
const maxLabelLength = 5;
const nearWindow = 4;
const [leftWindow, rightWindow] = [16, 8];
const maxListGap = 4;
const maxCueCount = 2;
const maxGapWordCount = 6;
/** A bit that no `tokenClass` uses. */
const clauseEndClass = 1 << 30;
const listClasses = separatorClasses | tokenClass.mention;
const listEndClasses = tokenClass.verb | tokenClass.colon | clauseEndClass;
const pathClasses =
  tokenClass.affirming |
  tokenClass.verb |
  tokenClass.pronoun |
  tokenClass.preposition |
  tokenClass.comma |
  tokenClass.colon |
  tokenClass.and |
  tokenClass.mention;
/** It has no feature of its own, and replaces any group outside UMLS in conjunctions, so those are classified like it. */
const defaultGroup = "DISO";
const defaultGroupHash = hashText(defaultGroup);
const hashByGroup = new Map<string, number>(umlsGroups.map((group) => [group, hashText(group)]));

/**
 * Computes the hashed features of the mentions of a document, sentence by sentence. A word is represented by its folded
 * stem and single line breaks are not read, so case, accents and wrapping affect only the sentence bounds and the rules.
 */
export class AssertionFeatureExtractor {
  /** The cues of the current sentence. */
  matches: readonly CueMatch[] = [];
  /** The last known heading. */
  heading: CueMatch | undefined = undefined;
  private readonly table: WordTable;
  private readonly features: FeatureList = { hashes: new Int32Array(maxFeatureCount), count: 0 };
  private readonly hashByName = new Map<string, number>();
  private document!: RuleOutput;
  private nextMatchIndex = 0;
  // By word id.
  private stemByWord: Int32Array = new Int32Array(0);
  private suffixHashByWord: Int32Array = new Int32Array(0);
  private hashedWordCount = 0;
  private templateOffset = 0;
  private start = 0;
  private end = 0;
  private nextHeadingIndex = 0;
  private headingHash = 0;
  /** The tokens of the paragraph's last label: a heading that no cue matches, as in "Other conditions:". */
  private labelStart = 0;
  private labelEnd = 0;
  private sentencesSinceHeading = 0;
  private sentencesSinceLabel = 0;
  // By token.
  private stems: Int32Array = new Int32Array(0);
  /** `stems`, with `symbol.mention` for the tokens of a mention. */
  private symbols: Int32Array = new Int32Array(0);
  private classes: Int32Array = new Int32Array(0);

  constructor(table: WordTable) {
    this.table = table;
  }

  startDocument(document: RuleOutput): void {
    const { words, count } = document.tokens;
    this.document = document;
    this.nextHeadingIndex = 0;
    this.nextMatchIndex = 0;
    this.heading = undefined;
    this.headingHash = this.labelEnd = 0;
    this.hashNewWords();
    this.stems = ensureCapacity(this.stems, count);
    this.symbols = ensureCapacity(this.symbols, count);
    this.classes = ensureCapacity(this.classes, count);
    const { stems, stemByWord } = this;
    for (let token = 0; token < count; token++) stems[token] = stemByWord[words[token]];
    this.symbols.set(stems.subarray(0, count));
    this.classes.set(document.wordClasses.subarray(0, count));
  }

  private hashNewWords(): void {
    const { table } = this;
    this.stemByWord = ensureCapacity(this.stemByWord, table.size);
    this.suffixHashByWord = ensureCapacity(this.suffixHashByWord, table.size);
    for (; this.hashedWordCount < table.size; this.hashedWordCount++)
      this.stemByWord[this.hashedWordCount] = getStem(table, this.hashedWordCount);
  }

  /** Advances to the sentence `[start, end)`. It must be called for every sentence, in order. */
  enterSentence(start: number, end: number): void {
    const { tokens, headings, cueMatches: documentMatches } = this.document;
    this.start = start;
    this.end = end;
    const { nextMatchIndex } = this;
    let matchesEnd = nextMatchIndex;
    while (matchesEnd < documentMatches.length && documentMatches[matchesEnd].from < end) matchesEnd++;
    this.matches = matchesEnd === nextMatchIndex ? emptyList : documentMatches.slice(nextMatchIndex, matchesEnd);
    this.nextMatchIndex = matchesEnd;
    this.sentencesSinceHeading++;
    this.sentencesSinceLabel++;
    let first = start;
    while (first < end - 1 && tokens.flags[first] & (tokenFlag.punctuation | tokenFlag.number)) first++;
    const labelEnd = this.findLabelEnd(first);
    let heading: CueMatch | undefined;
    while (this.nextHeadingIndex < headings.length && headings[this.nextHeadingIndex].from < end)
      heading = headings[this.nextHeadingIndex++];
    if (heading !== undefined) {
      this.heading = heading;
      this.headingHash = this.hashStems(heading.from, heading.to);
      this.sentencesSinceHeading = 0;
      this.labelEnd = 0;
    } else if (labelEnd >= 0) {
      this.labelStart = first;
      this.labelEnd = labelEnd;
      this.sentencesSinceLabel = 0;
    } else if (tokens.gaps[start] === gapKind.blankLine && this.sentencesSinceLabel > 1) this.labelEnd = 0;
  }

  /** Marks the cues of the current sentence, and its mentions, which are those from `firstIndex` to `endIndex`. */
  markSentence(firstIndex: number, endIndex: number): void {
    const { end, symbols, classes, matches } = this;
    const { tokens, mentions } = this.document;
    for (let index = 0; index < matches.length; index++) {
      const { cue, from, to } = matches[index];
      // The words of "no change" and "non productive" must not share the weights of "no" and "non".
      if (cue.effect === "none") symbols.fill(this.hashStems(from, to), from, to);
      else if (cue.scope === "prefix") symbols.fill(this.hashStems(from, Math.min(end, to + 1)), from, to);
      else if (cue.effect === "end") classes[from] |= clauseEndClass;
    }
    let outerEnd = 0;
    for (let index = firstIndex; index < endIndex; index++) {
      const to = Math.min(end, mentions[index].to);
      if (to <= outerEnd) continue;
      outerEnd = to;
      for (let token = mentions[index].from; token < to; token++) {
        symbols[token] = symbol.mention;
        classes[token] = tokenClass.mention;
      }
      if (to < end && startsInlineItem(tokens, to)) classes[to - 1] |= clauseEndClass;
    }
  }

  /** Returns the features of the mention at `index`. The next call overwrites the result. */
  extractFeatures(index: number): FeatureList {
    const { tokens, mentions, flags: ruleFlags, formMentions } = this.document;
    const { from, group = defaultGroup } = mentions[index];
    const to = Math.min(mentions[index].to, this.end);
    const flags = ruleFlags[index];
    const groupHash = hashByGroup.get(group) ?? defaultGroupHash;
    this.features.count = 0;
    // In a form, a nearby "no" may answer another label, so no weight is shared with prose.
    this.templateOffset = formMentions.size > 0 && formMentions.has(index) ? formOffset : 0;

    this.addFeature(template.rules, 0);
    this.addFeature(template.rules, 1 + flags);
    for (let flag = 1; flag <= assertionFlag.historical; flag <<= 1) {
      if (flags & flag) this.addFeature(template.ruleFlag, flag);
    }
    if (group !== defaultGroup) {
      this.addFeature(template.group, this.hashName(group));
      this.addFeature(template.group, this.hashName(group) ^ (1 + flags));
    }
    this.addMentionFeatures(tokens, from, to, flags);
    this.addSectionFeatures(flags, groupHash);
    for (let step = -1; step <= 1; step += 2) {
      const first = step < 0 ? from - 1 : to;
      this.addListFeatures(first, step, groupHash);
      this.addWindowFeatures(first, step, flags, groupHash);
      this.addCueFeatures(first, step, flags, groupHash);
      this.addNeighbourFeatures(index, step);
    }
    return this.features;
  }

  private addMentionFeatures(tokens: Tokens, from: number, to: number, flags: number): void {
    for (let token = from; token < Math.min(to, from + maxMentionWordCount); token++) {
      this.addFeature(template.mentionWord, this.stems[token]);
    }
    this.addFeature(template.mentionEdge, combineHashes(flags, this.stems[from]));
    this.addFeature(template.mentionSuffix, this.getSuffixHash(tokens, from));
    if (to - from === 1) return;
    this.addFeature(template.mentionSuffix, this.getSuffixHash(tokens, to - 1));
    this.addFeature(template.mentionText, this.hashStems(from, to));
  }

  private addSectionFeatures(flags: number, groupHash: number): void {
    if (this.heading !== undefined) {
      const effectHash = this.hashName(this.heading.cue.effect);
      this.addFeature(template.heading, this.headingHash);
      this.addFeature(template.heading, combineHashes(this.headingHash, groupHash));
      this.addFeature(template.heading, combineHashes(effectHash, groupHash) ^ flags);
      this.addFeature(template.heading, combineHashes(effectHash, bucketDistance(this.sentencesSinceHeading)) ^ flags);
    }
    for (let token = this.labelStart; token < this.labelEnd; token++) {
      this.addFeature(template.label, combineHashes(this.stems[token], Math.min(this.sentencesSinceLabel, 1)));
    }
    this.addFeature(template.sentenceStart, this.symbols[this.start]);
  }

  /** Adds the rules' output for the sentence's next mention in the direction `step`, which is -1 or 1. */
  private addNeighbourFeatures(index: number, step: number): void {
    const { mentions, flags: ruleFlags } = this.document;
    const { from, to } = mentions[index];
    for (let other = index + step; other >= 0 && other < ruleFlags.length; other += step) {
      const neighbour = mentions[other];
      const distance = step < 0 ? from - neighbour.to : neighbour.from - to;
      if (distance < 0) continue;
      const neighbourFlags = ruleFlags[other] & ~nonEntityFlag;
      if (neighbour.from < this.start || neighbour.from >= this.end || !(ruleFlags[index] | neighbourFlags)) return;
      const pairHash = combineHashes(32 * ruleFlags[index] + neighbourFlags, bucketDistance(distance));
      const templateId = template.neighbour + getOffset(step);
      this.addFeature(templateId, pairHash);
      this.addFeature(templateId, combineHashes(pairHash, this.getSymbol(step < 0 ? from - 1 : to)));
      return;
    }
  }

  /** Adds the words beyond the mention's list, which all its items share, from the token `first` on. */
  private addListFeatures(first: number, step: number, groupHash: number): void {
    const { start, end, classes } = this;
    let edge = first;
    for (let token = first, hasSeparator = false; token >= start && token < end; token += step) {
      if (classes[token] & listEndClasses) break;
      if (classes[token] & tokenClass.mention) {
        if (!hasSeparator && token !== edge) break;
        edge = token + step;
        hasSeparator = false;
      } else if (classes[token] & separatorClasses) hasSeparator = true;
      else if (Math.abs(token - edge) > maxListGap) break;
    }
    const templateId = template.listEdge + getOffset(step);
    const unigram = this.getSymbol(edge);
    const bigram = combineHashes(unigram, this.getSymbol(edge + step));
    this.addFeature(templateId, unigram);
    this.addFeature(templateId, bigram);
    this.addFeature(templateId, combineHashes(bigram, groupHash));
    this.addFeature(templateId, combineHashes(bigram, this.getSymbol(edge + 2 * step)));
  }

  /** Adds the words of the clause from the token `first` on, in the direction `step`. */
  private addWindowFeatures(first: number, step: number, flags: number, groupHash: number): void {
    const { start, end, symbols, classes } = this;
    const offset = getOffset(step);
    const adjacent = this.getSymbol(first);
    this.addFeature(template.adjacent + offset, combineHashes(flags, adjacent));
    this.addFeature(template.adjacent + offset, combineHashes(adjacent, this.getSymbol(first + step)));
    const window = step < 0 ? leftWindow : rightWindow;
    // A word beyond a verb has weights of its own, since it usually belongs to another phrase.
    let verbBit = 0;
    for (let token = first, count = 0; token >= start && token < end && count < window; token += step) {
      if (classes[token] & clauseEndClass) break;
      if (classes[token] & listClasses) continue;
      const isNear = count++ < nearWindow;
      const word = symbols[token] ^ verbBit;
      verbBit |= classes[token] & tokenClass.verb;
      if (isNear) {
        this.addFeature(template.nearWord + offset, word);
        this.addFeature(template.bigram + offset, combineHashes(word, this.getSymbol(token + step)));
      }
      if (classes[token] & (tokenClass.determiner | tokenClass.preposition)) continue;
      this.addFeature(template.farWord + offset, word);
      if (isNear) this.addFeature(template.groupWord + offset, combineHashes(word, groupHash));
    }
  }

  /** Adds the nearest cues of the clause from the token `first` on, in the direction `step`, and the paths to them. */
  private addCueFeatures(first: number, step: number, flags: number, groupHash: number): void {
    const { matches, stems } = this;
    const offset = getOffset(step);
    let index = step < 0 ? matches.length - 1 : 0;
    for (let rank = 0; rank < maxCueCount && index >= 0 && index < matches.length; index += step) {
      const { cue, from, to } = matches[index];
      const cueEdge = step < 0 ? to - 1 : from;
      if ((cueEdge - first) * step < 0 || (cue.scope === "prefix" && step > 0)) continue;
      let path = 0;
      for (let token = first; token !== cueEdge; token += step) path |= this.classes[token];
      if (path & clauseEndClass) return;
      const cueFlags = getCueFlags(cue.effect);
      const stateHash = combineHashes(this.hashName(cue.effect), flags & cueFlags);
      if (rank === 0 && cueFlags !== 0) this.addGapFeatures(first, cueEdge, step, stateHash);
      const distance = bucketDistance(Math.abs(cueEdge - first));
      const phraseHash = combineHashes(stems[from], stems[to - 1]) ^ (path & tokenClass.verb);
      const kindHash = combineHashes(stateHash, this.hashName(cue.scope)) ^ rank;
      this.addFeature(template.cue + offset, combineHashes(phraseHash, stateHash));
      this.addFeature(template.cue + offset, combineHashes(phraseHash, distance) ^ rank);
      this.addFeature(template.cue + offset, combineHashes(kindHash, groupHash));
      this.addFeature(template.cue + offset, combineHashes(kindHash, distance));
      this.addFeature(template.cuePath + offset, combineHashes(kindHash, path & pathClasses));
      rank++;
    }
  }

  /** Adds the words between a mention and its nearest cue. */
  private addGapFeatures(first: number, cueEdge: number, step: number, stateHash: number): void {
    for (let token = first, count = 0; token !== cueEdge && count < maxGapWordCount; token += step) {
      if (this.classes[token] & tokenClass.mention) continue;
      this.addFeature(template.cueGapWord + getOffset(step), combineHashes(stateHash, this.symbols[token]));
      count++;
    }
  }

  private addFeature(templateId: number, value: number): void {
    // Multiplicative hashing: only the high bits are mixed, and they select the slot.
    this.features.hashes[this.features.count++] = Math.imul(
      value ^ Math.imul(templateId + this.templateOffset, 0x85ebca6b),
      0x9e3779b1,
    );
  }

  private getSymbol(token: number): number {
    return token < this.start || token >= this.end ? symbol.boundary : this.symbols[token];
  }

  private getSuffixHash({ words }: Tokens, token: number): number {
    const word = words[token];
    this.suffixHashByWord[word] ||= hashSuffix(this.table.stemForms[word], suffixLength);
    return this.suffixHashByWord[word];
  }

  private hashStems(from: number, to: number): number {
    let hash = 0;
    for (let token = from; token < to; token++) hash = combineHashes(hash, this.stems[token]);
    return hash;
  }

  private hashName(name: string): number {
    return this.hashByName.getOrInsertComputed(name, hashText);
  }

  /** Returns the colon that ends a label at the token `first`, or -1. */
  private findLabelEnd(first: number): number {
    const { wordClasses } = this.document;
    const limit = Math.min(this.end, first + maxLabelLength + 1);
    for (let token = first + 1; token < limit; token++) if (wordClasses[token] & tokenClass.colon) return token;
    return -1;
  }
}

function getOffset(step: number): number {
  return step < 0 ? 0 : rightOffset;
}

function getStem({ flags, stemHashes, foldedForms }: WordTable, word: number): number {
  if (!(flags[word] & tokenFlag.number)) return stemHashes[word];
  const digits = foldedForms[word];
  return digits.length === 4 && digits >= "1900" && digits < "2100" ? symbol.year : symbol.number;
}

/** Returns the bit length of `distance`, up to 5. */
function bucketDistance(distance: number): number {
  return Math.min(5, 32 - Math.clz32(distance));
}
