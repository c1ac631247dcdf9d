import { ensureCapacity } from "../../../core/collections.ts";
import { addFeatures, type HashedWeights } from "../../../ml/linear/hashed-weights.ts";
import { getPaddedWidth, type SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { sigmoid } from "../../../ml/network.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import type { TokenRange, Tokens } from "../../../text/tokens.ts";
import { compareTokenRanges, type Doc, type DocEntity } from "../../doc.ts";
import { findBestColumn } from "../../facts/classifier.ts";
import { TargetList } from "../../facts/targets.ts";
import { NameCandidateGenerator } from "./name-candidates.ts";
import { NameFeatureExtractor, type WordRole, wordRole } from "./name-features.ts";
import { type Result, resultKind } from "./result.ts";

/** Column 0 of the weights is whether a span is a test. Column `i + 1` is whether that test has `testTypes[i]`. */
export const testTypes = [
  { group: "CHEM", domain: "measurement" },
  { group: "PHYS", domain: "measurement" },
  { group: "ANAT", domain: "measurement" },
  { group: "PROC", domain: "measurement" },
  { group: "PROC", domain: "procedure" },
] as const;
const typeColumns = testTypes.map((_, index) => index + 1);

const defaultMinScore = 0.5;
const minIdentifier = 1000;
/** Added to the logit for a number with no unit. The corpus has few of the addresses and ids that look like one. */
const bareNumberLogit = -0.7;
/** The logit that the features other than those of its words are assumed to add to a candidate, at most. */
const pruningMargin = 3;
const roleCount = Object.keys(wordRole).length;

/** Finds the names of tests that `ner` missed, from the result next to each. An instance serves one word table. */
export class TestNameRecogniser {
  private readonly generator: NameCandidateGenerator;
  private readonly extractor: NameFeatureExtractor;
  private readonly weights: HashedWeights;
  private readonly minScore: number;
  private readonly logits = new Float32Array(getPaddedWidth(testTypes.length + 1));
  /** The cache of `scoreWord`, by word id and then by role. 0 if it is not yet computed. */
  private wordLogits: Float32Array = new Float32Array(0);
  /** A candidate is pruned if its words give a lower logit. */
  private readonly minWordLogit: number;

  constructor(lang: LanguageCode, weights: HashedWeights, minScore = defaultMinScore) {
    this.generator = new NameCandidateGenerator(lang);
    this.extractor = new NameFeatureExtractor(lang);
    this.weights = weights;
    this.minScore = minScore;
    this.minWordLogit = Math.log(minScore / (1 - minScore)) - pruningMargin;
  }

  /** Adds the tests to `doc.entities`. Each replaces an entity that has its span and no domain. Returns whether it added any. */
  addTests(doc: Doc, lexemes: Lexemes, results: readonly Result[]): boolean {
    const { generator } = this;
    const entities = new TargetList(doc.entities, ({ domain }) => domain !== undefined);
    const tests: DocEntity[] = [];
    this.wordLogits = ensureCapacity(this.wordLogits, roleCount * doc.tokens.table.size);
    for (let index = 0; index < results.length; index++) {
      const result = results[index];
      if (mayBeIdentifier(lexemes, result)) continue;
      const test =
        this.selectTest(doc, lexemes, generator.listNamesBefore(lexemes, results, index, entities), result) ??
        this.selectTest(doc, lexemes, generator.listNamesAfter(lexemes, results, index, entities), result);
      if (test !== undefined && test.from >= (tests.at(-1)?.to ?? 0)) tests.push(test);
    }
    if (tests.length === 0) return false;
    doc.entities = mergeTests(doc.entities, tests);
    return true;
  }

  private selectTest(doc: Doc, lexemes: Lexemes, names: readonly TokenRange[], result: Result): DocEntity | undefined {
    const offset = isBareNumber(result) ? bareNumberLogit : 0;
    let best: DocEntity | undefined;
    for (const name of names) {
      if (this.scoreWords(lexemes.tokens, name) + offset < this.minWordLogit) continue;
      const logits = this.computeLogits(this.extractor.extractFeatures(lexemes, name, result));
      const score = Math.min(99, Math.round(100 * sigmoid(logits[0] + offset))) / 100;
      if (score < (best?.score ?? this.minScore)) continue;
      const { group, domain } = testTypes[findBestColumn(logits, typeColumns) - 1];
      best = doc.createEntity({ from: name.from, to: name.to, group }, score);
      best.domain = domain;
    }
    return best;
  }

  /** Returns the sum of the weights in column 0 of the word features of `name`. */
  private scoreWords(tokens: Tokens, { from, to }: TokenRange): number {
    let logit = this.scoreWord(tokens, from, wordRole.first) + this.scoreWord(tokens, to - 1, wordRole.last);
    for (let token = from; token < to; token++) logit += this.scoreWord(tokens, token, wordRole.any);
    return logit;
  }

  private scoreWord(tokens: Tokens, token: number, role: WordRole): number {
    const index = roleCount * tokens.words[token] + role;
    this.wordLogits[index] ||= this.computeLogits(this.extractor.extractWordFeatures(tokens, token, role))[0];
    return this.wordLogits[index];
  }

  /** The next call overwrites the result. */
  private computeLogits(features: SparseVector): Float32Array {
    addFeatures(this.weights, features, this.logits.fill(0), 0);
    return this.logits;
  }
}

function isBareNumber({ kind, unit, referenceRange }: Result): boolean {
  return kind <= resultKind.pair && (unit ?? referenceRange) === undefined;
}

/** Whether `result` may be a record or telephone number, or a part of one, which must not be written as a value. */
function mayBeIdentifier(lexemes: Lexemes, result: Result): boolean {
  if (!isBareNumber(result)) return false;
  const next = result.end + Number(lexemes.isAttached(result.end));
  const isContinued = lexemes.isDigits(next) && !lexemes.startsCell(next);
  return isContinued || result.numbers.some((number) => number >= minIdentifier);
}

/** Drops each of `tests` that crosses an entity, or whose span is that of an entity that cannot be a test. */
function mergeTests(entities: readonly DocEntity[], tests: readonly DocEntity[]): DocEntity[] {
  const testList = new TargetList(tests, () => true);
  const [rejected, replacedByTest] = [new Set<DocEntity>(), new Map<DocEntity, DocEntity>()];
  for (const entity of entities) {
    for (let index = testList.findNext(entity.from); tests[index]?.from < entity.to; index++) {
      const test = tests[index];
      const isSameSpan = compareTokenRanges(entity, test) === 0;
      if (isSameSpan && testTypes.some(({ group }) => group === entity.group)) replacedByTest.set(test, entity);
      else if (isSameSpan || (entity.from - test.from) * (entity.to - test.to) > 0) rejected.add(test);
    }
  }
  const accepted = tests.filter((test) => !rejected.has(test));
  const replaced = new Set(accepted.map((test) => replacedByTest.get(test)));
  return [...entities.filter((entity) => !replaced.has(entity)), ...accepted].sort(compareTokenRanges);
}
