import type { StoredFormat } from "../../io/container.ts";
import { getPackagePath } from "../../io/files.ts";
import { readBundled } from "../../io/stored.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { type SerializedTextList, TextList } from "../../text/text-list.ts";
import { Lexicon, type SerializedLexicon } from "../lexicon.ts";
import { type SerializedTermRules, TermRules } from "../terms/rules.ts";
import { type SerializedVocabulary, Vocabulary } from "../vocabulary.ts";
import { type CodeSystem, codeSystems, getCategory, getCode, getSystemIndex } from "./code-systems.ts";
import type { NameStatistics } from "./statistics.ts";
import { type SerializedTermIndex, TermIndex } from "./term-index.ts";

export interface SerializedTerminology {
  readonly vocabulary: Omit<SerializedVocabulary, "fuzzy">;
  readonly rules: SerializedTermRules;
  readonly index: SerializedTermIndex;
  /** The other languages' names, which are numbered after the vocabulary's. They match through shared terms. */
  readonly foreignNames: SerializedTextList;
  readonly conceptByForeignName: Int32Array;
  readonly statistics: NameStatistics;
  /** By term id: bits of `getUsageBit` and `getNameBit`. */
  readonly usageByTermId: Uint8Array;
  /** By concept: the UCUM units of a LOINC code, separated by `unitSeparator`. */
  readonly units: SerializedTextList;
  /** The language's `compoundDisorders`. */
  readonly compounds: SerializedLexicon;
}

export const unitSeparator = "\t";

/** Every build writes the file again, so its format is the serialized form itself and has no migrations. */
export const terminologyFormat: StoredFormat<SerializedTerminology, SerializedTerminology> = {
  kind: "terminology",
  version: 1,
  serialize: (terminology) => terminology,
  deserialize: (terminology) => terminology,
};

/** Returns the bit that marks a term of any name of `system`. */
export function getUsageBit(system: CodeSystem): number {
  return 1 << getSystemIndex(system);
}

/** Returns the bit that marks a term that is a whole name of `system`. */
export function getNameBit(system: CodeSystem): number {
  return getUsageBit(system) << codeSystems.length;
}

/** The built-in terminology of one language. */
export class Terminology {
  readonly data: SerializedTerminology;
  /** The language's own names. A concept's source is the index of its system in `codeSystems`. */
  readonly vocabulary: Vocabulary;
  readonly rules: TermRules;
  readonly index: TermIndex;
  /** Terms that are not a subtype of the disorder in their name: "portal hypertension" is not hypertension. */
  readonly compounds: Lexicon;
  private readonly foreignNames: TextList;
  private readonly units: TextList;
  /** By concept. Each is decoded on first use. */
  private readonly codes: (string | undefined)[];

  constructor(data: SerializedTerminology) {
    this.data = data;
    this.vocabulary = new Vocabulary(data.vocabulary);
    this.rules = new TermRules(data.rules);
    this.index = new TermIndex(data.index);
    this.foreignNames = new TextList(data.foreignNames);
    this.compounds = new Lexicon(data.compounds);
    this.units = new TextList(data.units);
    this.codes = new Array(this.vocabulary.concepts.ids.size);
  }

  isForeign(name: number): boolean {
    return name >= this.vocabulary.size;
  }

  getName(name: number): string {
    const { size, lexicon } = this.vocabulary;
    return name < size ? lexicon.names.get(name) : this.foreignNames.get(name - size);
  }

  getConcept(name: number): number {
    const { size, conceptByName } = this.vocabulary;
    return name < size ? conceptByName[name] : this.data.conceptByForeignName[name - size];
  }

  getSystem(concept: number): CodeSystem {
    return codeSystems[this.vocabulary.concepts.sourceByConcept[concept]];
  }

  isInSystem(name: number, system: CodeSystem): boolean {
    return this.getSystem(this.getConcept(name)) === system;
  }

  getCode(concept: number): string {
    this.codes[concept] ??= getCode(this.vocabulary.concepts.ids.get(concept));
    return this.codes[concept];
  }

  /** Returns the UCUM units of a LOINC concept. */
  listUnits(concept: number): string[] {
    const units = this.units.get(concept);
    return units === "" ? [] : units.split(unitSeparator);
  }

  /** A category with no row of its own has the label of its unspecified subcode. Any other such code has none. */
  findLabel(system: CodeSystem, code: string): string | undefined {
    const { concepts } = this.vocabulary;
    const ownConcept = concepts.indexOf(`${system}:${code}`);
    const concept = ownConcept >= 0 ? ownConcept : concepts.indexOf(`${system}:${code}.9`);
    return concept < 0 ? undefined : this.vocabulary.getLabel(concept);
  }

  /** Returns the usage bits of `term`: 0 if no name has it. */
  getUsage(term: number): number {
    const termId = this.index.getTermId(term);
    return termId < 0 ? 0 : this.data.usageByTermId[termId];
  }

  /** Returns every id that a link may have: the codes and their categories. */
  listIds(): string[] {
    const ids = [...this.vocabulary.concepts.ids];
    const categories = ids.map((id, concept) => {
      const system = this.getSystem(concept);
      return `${system}:${getCategory(system, getCode(id))}`;
    });
    return [...new Set([...ids, ...categories])];
  }
}

const terminologyByLanguage = new Map<LanguageCode, Terminology>();

export function getTerminologyPath(lang: LanguageCode): string {
  return getPackagePath("dist", `terminology-${lang}.index`);
}

/** Opens the file that the build compiled, once per thread. */
export function loadTerminology(lang: LanguageCode): Terminology {
  return terminologyByLanguage.getOrInsertComputed(
    lang,
    () => new Terminology(readBundled(terminologyFormat, getTerminologyPath(lang))),
  );
}
