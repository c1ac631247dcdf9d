export type LanguageCode = "en" | "fr";

type WordList = readonly string[];

/** Maps a word or phrase to its alternatives. */
export type PhraseMap = Readonly<Record<string, WordList>>;

/** The files of one directory of data/languages/. data/README.md documents each field. */
export interface Language {
  readonly code: LanguageCode;
  readonly connectors: WordList;
  readonly abbreviations: WordList;
  readonly nonFinalWords: WordList;
  readonly nonInitialWords: WordList;
  /** The punctuation marks that have a space before them. */
  readonly spacedMarks: WordList;
  readonly personTitles: WordList;
  readonly unspecifiers: WordList;
  readonly tacitWords: WordList;
  readonly decisiveWords: WordList;
  readonly planCues: Readonly<Record<"before" | "after", WordList>>;
  readonly prefixes: WordList;
  readonly compoundDisorders: WordList;
  readonly accentedWords: WordList;
  readonly functionWords: Readonly<
    Record<"determiner" | "preposition" | "conjunction" | "pronoun" | "auxiliary" | "adverb", WordList>
  >;
  readonly assertions: AssertionData;
  readonly definitions: DefinitionData;
  readonly factWords: PhraseMap;
  readonly glossary: PhraseMap;
  readonly paraphrases: PhraseMap;
  readonly longForms: PhraseMap;
  readonly quantities: QuantityData;
  readonly measurements: MeasurementData;
  readonly dosage: DosageData;
  readonly dates: DateData;
  readonly headings: readonly HeadingGroup[];
}

/** Maps a dimension, then a UCUM code, to its spellings. */
export type UnitTable = Readonly<Record<string, PhraseMap>>;

/** quantities.json. Its phrases have the syntax of `PhraseTrie`. */
export interface QuantityData
  extends Readonly<Record<"units" | "numerators" | "denominators", UnitTable>>,
    Readonly<
      Record<"numberConjunctions" | "decimalWords" | "halfSuffixes" | "rangeWords" | "per" | "homographs", WordList>
    > {
  readonly decimalSeparator: string;
  readonly thousandsSeparator: string;
  readonly numberWords: PhraseMap;
}

type Lists<Name extends string> = Readonly<Record<Name, WordList>>;

/** measurements.json. Its phrases have the syntax of `PhraseTrie`. */
export interface MeasurementData extends Lists<"negators" | "between" | "and" | "respectively"> {
  readonly interpretations: Lists<"positive" | "negative" | "normal" | "high" | "low">;
  /** Phrases that start with an interpretation and are not one: "increased to". */
  readonly changes: WordList;
  readonly comparators: Lists<"<" | "<=" | ">" | ">=">;
  /** The names of the tests whose results have their own notation. */
  readonly tests: Lists<"temperature" | "bloodPressure" | "cellCount" | "volume" | "acuity">;
  /** Between an interpretation and its number. */
  readonly at: WordList;
  /** Single words between a test and its result, and between a qualitative result and a later test. */
  readonly links: WordList;
  readonly prepositions: WordList;
  /** Before the first of two successive results. */
  readonly from: WordList;
  /** Between two values of one test: the words that show a sequence, and those for when a value was measured. */
  readonly sequences: WordList;
  readonly occasions: WordList;
  /** After a later value that has no unit, the words that are not a counted noun. */
  readonly valueFollowers: WordList;
  /** Words for the slash of a score, and for the "x" of a size. */
  readonly outOf: WordList;
  readonly by: WordList;
  /** After a multiple of the upper limit of normal. */
  readonly timesNormal: WordList;
  /** Before a Roman numeral. */
  readonly grades: WordList;
  /** Before a reference range, or at the head of its column. */
  readonly references: WordList;
  /** Before a number that is no result: a goal, a difference, a day, a year or an ordinal. */
  readonly targets: WordList;
  readonly deltas: WordList;
  readonly dateCues: WordList;
  readonly yearCues: WordList;
  readonly ordinalCues: WordList;
  /** After a number that is no result. */
  readonly nonUnits: WordList;
}

/** dosage.json. Its phrases have the syntax of `PhraseTrie`. */
export interface DosageData
  extends Lists<"weekdays" | "times" | "per" | "every" | "cycles" | "asNeeded" | "continuous" | "gases">,
    Lists<"articles" | "and" | "of" | "to" | "upTo" | "respectively"> {
  readonly routes: Lists<"oral" | "intravenous" | "subcutaneous" | "intramuscular" | "inhaled" | "topical" | "other">;
  readonly levels: Lists<"high" | "low">;
  /** By number: "bid", and "twice". */
  readonly timesPerDay: PhraseMap;
  readonly counts: PhraseMap;
  /** By length and UCUM unit, such as "2 wk". */
  readonly periods: PhraseMap;
  /** Times of day that count anywhere, only after another part of a dosage, and only at its end. */
  readonly timesOfDay: PhraseMap;
  readonly listedTimesOfDay: PhraseMap;
  readonly finalTimesOfDay: PhraseMap;
  /** "Every Monday", which is a frequency even alone. */
  readonly recurringWeekdays: WordList;
  /** Words that show that the doses differ: "alternating". */
  readonly alternations: WordList;
  /** Times that are no frequency: "this morning". */
  readonly occasions: WordList;
  /** Whether "x2" alone means twice a day. */
  readonly multiplierIsDaily: boolean;
  /** Whether "5/7" means five days. */
  readonly hasFractionDurations: boolean;
  /** "In divided doses"; and the words before and after the number of doses. */
  readonly divided: WordList;
  readonly dividedBefore: WordList;
  readonly dividedAfter: WordList;
  /** Before a duration, after one, and after a time that is not one: "for", "course", "ago". */
  readonly durationCues: WordList;
  readonly durationNouns: WordList;
  readonly elapsed: WordList;
  /** Words that mean "as needed" after another part of a dosage: "if". */
  readonly conditions: WordList;
  /** Before a maximum or an increment, an old dose, a new dose, and the next step of a taper. */
  readonly limits: WordList;
  readonly changesFrom: WordList;
  readonly changesTo: WordList;
  readonly sequences: WordList;
  /** Words that may separate two parts of one dosage. */
  readonly fillers: WordList;
}

/** terms.json. */
export interface TermData
  extends Readonly<
    Record<
      | "stopWords"
      | "separators"
      | "negators"
      | "clauseNegators"
      | "transparentPrefixes"
      | "homographs"
      | "scales"
      | "letterHeads"
      | "neutralWords"
      | "inertWords"
      | "drugWords"
      | "measurementWords"
      | "topicalWords",
      WordList
    >
  > {
  readonly synonyms: PhraseMap;
}

/** An item of headings.json. Its phrases have the syntax of a `Cue`. Of two matches of equal length, the later wins. */
export interface HeadingGroup {
  readonly type: string;
  /** The `CueEffect` on the mentions of the section. Default: none. */
  readonly effect?: string;
  readonly phrases: WordList;
  /** Headings that need no separator at the start of a line: "PMH asthma". */
  readonly abbreviations?: WordList;
}

/** dates.json. Its phrases have the syntax of `PhraseTrie`. */
export interface DateData
  extends Lists<"since" | "until" | "last" | "next" | "this" | "of" | "rangeWords" | "ordinalSuffixes" | "fortnights"> {
  /** The name of each month, from January, then its abbreviations. Likewise each weekday, from Sunday. */
  readonly months: WordList;
  readonly weekdays: WordList;
  /** By first month, and by "month-day". */
  readonly seasons: PhraseMap;
  readonly holidays: PhraseMap;
  /** By signed length and UCUM unit: "yesterday" is "-1 d". A vague one names no single day, month or year. */
  readonly offsets: PhraseMap;
  readonly vagueOffsets: WordList;
  /** Numbers that quantities.json lacks: "a", and "a few". */
  readonly counts: PhraseMap;
  readonly vagueCounts: WordList;
  /** Before a calendar date; and the articles and adverbs between a preposition and its date. */
  readonly prepositions: WordList;
  readonly modifiers: WordList;
  /** Around a duration: "ago", "in", "from now", "for the past". */
  readonly beforePast: WordList;
  readonly afterPast: WordList;
  readonly beforeFuture: WordList;
  readonly afterFuture: WordList;
  readonly beforeOngoing: WordList;
  /** Words that show whether a date without a year, in their clause, is after or before the note's. */
  readonly futureCues: WordList;
  readonly pastCues: WordList;
  /** Whether 03/04 is always the 3rd of April. Otherwise the document's other dates decide. */
  readonly isDayFirst: boolean;
}

/** definitions.json. `verbEndings` are regular expression sources. */
export interface DefinitionData {
  readonly isHeadFirst: boolean;
  readonly verbEndings: Readonly<Record<"participle" | "finite", string>>;
  readonly words: Readonly<Record<string, WordList>>;
  /** Pairs of lists of folded words. A term with a word of one list is never under a class with a word of the other. */
  readonly opposites: readonly (readonly WordList[])[];
  /** Prefixes that form the opposite of a word, as in "unstable". */
  readonly negatingPrefixes: WordList;
  /** Greek and Latin word parts, as regular expression sources, each with the space-separated words that it means. */
  readonly wordParts: Readonly<Record<string, string>>;
}

/** assertions.json. `verbs`, `telling` and the five fields after them are regular expression sources, each matching a whole word. */
export interface AssertionData
  extends Readonly<Record<"pluralVerbs" | "definite" | "affirming" | "of" | "for" | "in" | "and" | "or", WordList>> {
  readonly macros: Readonly<Record<string, string>>;
  readonly cueGroups: readonly { readonly effect: string; readonly scope: string; readonly phrases: WordList }[];
  readonly verbs: WordList;
  readonly telling: WordList;
  readonly yes: WordList;
  readonly no: WordList;
  readonly result: WordList;
  readonly test: WordList;
  readonly subject: WordList;
  readonly hasOpenLists: boolean;
}
