import { appendItem, emptyList } from "../../../core/collections.ts";
import { combineHashes, hashText } from "../../../core/hash.ts";
import { languageByCode } from "../../../text/languages/all.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { countBelow } from "../../../text/offsets.ts";
import { getLexemes, type Lexemes } from "../../../text/quantities/lexemes.ts";
import { createPhraseSet, createPhraseTrie, type PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import { getQuantityParser } from "../../../text/quantities/quantities.ts";
import { gapKind, type TokenRange } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import type { Measurement } from "../../entity.ts";
import type { PairClassifier } from "../../facts/pair-classifier.ts";
import { TargetList } from "../../facts/targets.ts";
import { type Candidate, getEntitySymbol } from "../../facts/units.ts";
import { ResultFinder } from "./finder.ts";
import { dependsOnTestKind, interpretResult, type MeasurementFields, type TestKind } from "./interpret.ts";
import { ListMatcher } from "./lists.ts";
import type { TestNameRecogniser } from "./name-recogniser.ts";
import { type Assignments, getMagnitude, getUnitClass, type Result, resultKind } from "./result.ts";
import { canInheritUnit, SeriesMatcher } from "./series.ts";
import { TableReader } from "./tables.ts";

interface ResultCandidate extends Candidate {
  readonly result: Result;
}

/** A result that was tied to an entity, and the unit that it was given. */
interface Attachment {
  readonly result: Result;
  readonly entity: DocEntity;
  readonly unit: string | undefined;
}

/** In tokens, from an entity to a later result and from a result to a later entity. */
const [maxForwardDistance, maxBackwardDistance] = [40, 12];
/** The number of entities on each side of a result that are scored. A qualitative result may apply to a list. */
const [maxNumericTargets, maxListLength] = [3, 10];
/** In lexemes: how far before a test a word such as "if" or "target" applies. */
const maxTargetCueDistance = 3;
/** In tokens, as in "élévation de l'urée". */
const maxConnectorCount = 3;
const shapeFlags = tokenFlag.punctuation | tokenFlag.number | tokenFlag.capitalised | tokenFlag.hasLowerCase;
const minProbability = 0.5;

/** Ties the results of a `Doc` to its entities, in one language. An instance serves one word table. */
export class ResultAttacher {
  private readonly classifier: PairClassifier;
  private readonly testNames: TestNameRecogniser | undefined;
  private readonly finder: ResultFinder;
  private readonly testKinds: PhraseTrie<TestKind>;
  private readonly tables: TableReader;
  private readonly lists: ListMatcher;
  private readonly series: SeriesMatcher;
  private readonly targetCues: PhraseTrie<true>;

  constructor(lang: LanguageCode, classifier: PairClassifier, testNames: TestNameRecogniser | undefined) {
    const data = languageByCode[lang].measurements;
    this.classifier = classifier;
    this.testNames = testNames;
    this.finder = new ResultFinder(lang);
    this.testKinds = createPhraseTrie(data.tests);
    this.tables = new TableReader(getQuantityParser(lang).units, data);
    this.lists = new ListMatcher(data);
    this.series = new SeriesMatcher(lang);
    this.targetCues = createPhraseSet(data.targets);
  }

  attachResults(doc: Doc): void {
    const lexemes = getLexemes(doc.tokens);
    let tests = new TargetList(doc.entities, isTest);
    const results = this.finder.findResults(lexemes, tests);
    if (results.length === 0) return;
    if (this.testNames?.addTests(doc, lexemes, results)) tests = new TargetList(doc.entities, isTest);
    const targets = new TargetList(doc.entities, ({ domain }) => domain !== undefined && domain !== "drug");
    const assignments: Assignments = new Map();
    this.lists.pairResults(lexemes, results, tests, assignments);
    this.tables.readRows(lexemes, results, tests, assignments);
    const candidates = results.map((result): ResultCandidate => {
      const { from, to } = lexemes.getTokenRange(result.start, result.end);
      return { from, to, kind: result.kind, result };
    });
    this.classifier.load(doc, candidates);
    removeUnitEntities(doc, this.attachCandidates(doc, lexemes, candidates, targets, assignments), tests);
    for (const entity of targets.entities) {
      const alias = entity.measurement && targets.findAlias(doc.tokens, entity);
      if (alias !== undefined) alias.measurement ??= entity.measurement;
    }
  }

  /**
   * Ties each candidate by its assignment, or else by the classifier, or else by the series that it continues. Returns
   * the candidates of the last two kinds.
   */
  private attachCandidates(
    doc: Doc,
    lexemes: Lexemes,
    candidates: readonly ResultCandidate[],
    targets: TargetList,
    assignments: Assignments,
  ): ResultCandidate[] {
    const attached: ResultCandidate[] = [];
    let unattached: ResultCandidate | undefined;
    let last: Attachment | undefined;
    for (const candidate of candidates) {
      const { result } = candidate;
      const pairs = assignments.get(result);
      for (const [entity, part] of pairs ?? []) {
        const fields = this.interpret(lexemes, part, entity);
        if (fields !== undefined) addMeasurement(doc, entity, fields, candidate);
      }
      if (pairs !== undefined) continue;
      const selected = this.selectEntities(doc, lexemes, candidate, targets);
      if (last !== undefined && this.series.isNextValue(lexemes, last.result, result, targets))
        this.continueSeries(lexemes, result, last, selected);
      for (const [entity, fields] of selected) {
        addMeasurement(doc, entity, { ...getQualifier(doc, unattached, entity), ...fields }, candidate);
        last = { result, entity, unit: fields.unit };
      }
      unattached = selected.length === 0 ? candidate : undefined;
      if (selected.length > 0) attached.push(candidate);
    }
    return attached;
  }

  /** A number belongs to one entity at most. */
  private selectEntities(
    doc: Doc,
    lexemes: Lexemes,
    candidate: ResultCandidate,
    targets: TargetList,
  ): [DocEntity, MeasurementFields][] {
    const { result } = candidate;
    const isShared = result.kind === resultKind.qualitative;
    const selected: [DocEntity, MeasurementFields][] = [];
    let bestProbability = minProbability;
    for (const entity of listNeighbors(doc, candidate, targets, isShared)) {
      if (!canHaveResult(entity, result) || this.isTarget(lexemes, entity, result)) continue;
      const fields = this.interpret(lexemes, result, entity);
      if (fields === undefined) continue;
      const [probability] = this.classifier.predict(
        doc,
        entity,
        candidate,
        listFeatures(doc, entity, candidate, fields),
      );
      if (probability < bestProbability) continue;
      selected[isShared ? selected.length : 0] = [entity, fields];
      if (!isShared) bestProbability = probability;
    }
    return selected;
  }

  /** Adds the entity of `previous` to `selected` if that is empty. A value of that entity with no unit gets the previous one. */
  private continueSeries(
    lexemes: Lexemes,
    result: Result,
    { result: previous, entity, unit }: Attachment,
    selected: [DocEntity, MeasurementFields][],
  ): void {
    if (selected.length > 0 && selected[0][0] !== entity) return;
    const fields = this.interpret(lexemes, result, entity);
    if (fields === undefined) return;
    if (unit !== undefined && canInheritUnit(previous, result)) fields.unit ??= unit;
    selected[0] = [entity, fields];
  }

  private interpret(lexemes: Lexemes, result: Result, entity: DocEntity): MeasurementFields | undefined {
    const lacksUnit = result.unit === undefined && result.kind <= resultKind.pair;
    const unit = lacksUnit ? this.tables.parseNameUnit(lexemes, entity) : undefined;
    const completed = unit === undefined ? result : { ...result, unit };
    const testKind = dependsOnTestKind(completed) ? this.findTestKind(lexemes, entity) : undefined;
    return interpretResult(lexemes, completed, entity, testKind);
  }

  private findTestKind(lexemes: Lexemes, { from, to }: DocEntity): TestKind | undefined {
    for (let index = lexemes.getIndex(from); index < lexemes.getIndex(to); index++) {
      const match = this.testKinds.match(lexemes, index);
      // A single letter is a name only when it stands alone: "T", but not "troponin T".
      if (match && (lexemes.getText(index).length > 1 || index === lexemes.getIndex(from))) return match.value;
    }
    return undefined;
  }

  /** Whether the result is a goal or a condition, and was not observed: "target INR 2-3", "if temperature > 38.5". */
  private isTarget(lexemes: Lexemes, entity: DocEntity, result: Result): boolean {
    const [nameStart, nameEnd] = [lexemes.getIndex(entity.from), lexemes.getIndex(entity.to)];
    // "Objectif :" before a plain number is the heading of an examination.
    const separators = result.comparator === undefined && result.kind !== resultKind.range ? ",.;:()" : ",.;)";
    for (let index = result.start - 1; index >= Math.min(nameStart, result.start) - maxTargetCueDistance; index--) {
      if (index >= nameStart && index < nameEnd) continue;
      if (lexemes.isMark(index, separators) || lexemes.getGap(index + 1) >= gapKind.lineBreak) return false;
      if (this.targetCues.match(lexemes, index)) return true;
    }
    return false;
  }
}

/** Returns the nearest targets in the sentence of `candidate`; and the one before, if that sentence has none before it. */
function listNeighbors({ bounds }: Doc, candidate: TokenRange, targets: TargetList, isShared: boolean): DocEntity[] {
  const { entities } = targets;
  const next = targets.findNext(candidate.from);
  const sentence = countBelow(bounds, candidate.from + 1) - 1;
  const neighbors: DocEntity[] = [];
  for (let index = next - 1; index >= Math.max(0, next - (isShared ? maxListLength : maxNumericTargets)); index--) {
    const { to } = entities[index];
    const minEnd = index === next - 1 ? bounds[Math.max(0, sentence - 1)] : bounds[sentence];
    if (to <= minEnd || candidate.from - to > maxForwardDistance) break;
    neighbors.push(entities[index]);
  }
  for (
    let index = next, end = candidate.to;
    index < Math.min(entities.length, next + (isShared ? maxListLength : 1));
    index++
  ) {
    const { from, to } = entities[index];
    if (from >= bounds[sentence + 1] || from - end > maxBackwardDistance) break;
    neighbors.push(entities[index]);
    end = to;
  }
  return neighbors;
}

/** Removes each predicted test that is the unit of another entity's result: "PA" in "tabagisme à 30 PA". */
function removeUnitEntities(doc: Doc, attached: readonly ResultCandidate[], tests: TargetList): void {
  const units = new Set<DocEntity>();
  for (const { from, to, result } of attached) {
    const test = tests.entities.at(tests.findNext(from));
    if (result.unit === undefined || test === undefined || test.from <= from || test.to > to) continue;
    if (test.input === undefined && test.measurement === undefined) units.add(test);
  }
  if (units.size > 0) doc.entities = doc.entities.filter((entity) => !units.has(entity));
}

function isTest({ domain }: DocEntity): boolean {
  return domain === "measurement";
}

/** A number with no unit next to a procedure is a date or a count: "TURP 2019". */
function canHaveResult({ domain }: DocEntity, { kind, unit }: Result): boolean {
  if (domain === "procedure") return kind > resultKind.pair || unit !== undefined;
  return domain !== "condition" || kind !== resultKind.qualitative;
}

function listFeatures(
  { tokens }: Doc,
  entity: DocEntity,
  candidate: ResultCandidate,
  fields: MeasurementFields,
): number[] {
  const { unit, comparator, interpretation } = candidate.result;
  const direction = Number(entity.from < candidate.from);
  const type = getEntitySymbol(entity);
  const unitClass = getUnitClass(candidate.result);
  const unitCode = hashText(fields.unit ?? interpretation ?? "");
  const magnitude = getMagnitude(candidate.result);
  // A capitalized word before a number is probably the name of a test that was not recognized.
  const previousShape =
    entity.to === candidate.from || candidate.from === 0 ? -1 : tokens.flags[candidate.from - 1] & shapeFlags;
  const { stemHashes } = tokens.table;
  const [firstWord, lastWord] = [stemHashes[tokens.words[entity.from]], stemHashes[tokens.words[entity.to - 1]]];
  return [
    combineHashes(combineHashes(1 + direction, type), unitClass),
    combineHashes(combineHashes(3, type), unitCode),
    combineHashes(combineHashes(4, hashText(entity.group)), unitClass),
    combineHashes(combineHashes(5, firstWord), unitClass),
    combineHashes(combineHashes(5, lastWord), unitClass),
    combineHashes(combineHashes(6, firstWord), magnitude),
    combineHashes(combineHashes(7 + direction, Number(unit === undefined)), magnitude),
    combineHashes(combineHashes(9, type), Number(comparator !== undefined)),
    combineHashes(combineHashes(10 + direction, previousShape), Number(unit === undefined)),
  ];
}

/** Returns the interpretation of a word before the test, if the number follows the test: "raised CRP at 45". */
function getQualifier(
  { lang, tokens }: Doc,
  previous: ResultCandidate | undefined,
  { from }: DocEntity,
): MeasurementFields {
  if (previous?.kind !== resultKind.qualitative || previous.to > from || from - previous.to > maxConnectorCount)
    return {};
  // A French adjective follows its noun, so it belongs to the test before.
  if (previous.to === from && languageByCode[lang].definitions.isHeadFirst) return {};
  for (let token = previous.to; token <= from; token++) {
    const isConnector = token === from || tokens.flags[token] & (tokenFlag.connector | tokenFlag.apostrophe);
    if (!isConnector || tokens.gaps[token] >= gapKind.lineBreak) return {};
  }
  return { interpretation: previous.result.interpretation };
}

/** A qualitative result and a number are one measurement, with the span of the number. Other results follow the first. */
function addMeasurement(doc: Doc, entity: DocEntity, fields: MeasurementFields, range: ResultCandidate): void {
  const measurement: Measurement = { ...fields, span: doc.getSourceSpan(range) };
  const first = entity.measurement;
  if (first === undefined) entity.measurement = measurement;
  else if (entity.otherMeasurements === undefined && isQualitative(first) && range.kind !== resultKind.qualitative)
    entity.measurement = { interpretation: first.interpretation, ...measurement };
  else entity.otherMeasurements = appendItem(entity.otherMeasurements ?? emptyList, measurement);
}

function isQualitative({ value, range, dimensions, text }: Measurement): boolean {
  return (value ?? range ?? dimensions ?? text) === undefined;
}
