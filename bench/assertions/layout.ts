// Measures how many assertions stay the same when a note is hard-wrapped, put in capitals or given page footers. The
// spans are given. It reads the corpus's dev split (with the argument "train", its train split) and the clinical dev sets.
import { loadCorpus } from "../../scripts/corpus/load.ts";
import { type Assertion, createTagger } from "../../src/index.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { createCodePointMap, mapSpan, type Span } from "../../src/text/offsets.ts";
import { readGzippedLines } from "../data.ts";
import { printTable } from "../measure.ts";

/** Offsets are in code points. */
interface FormattedNote {
  readonly lang: LanguageCode;
  readonly text: string;
  readonly entities: readonly { readonly group: string; readonly spans: readonly Span[] }[];
}

interface LayoutDocument extends Pick<FormattedNote, "lang" | "text"> {
  readonly mentions: readonly { readonly start: number; readonly end: number; readonly domain?: string }[];
}

const groupByDomain: Readonly<Record<string, string>> = { drug: "CHEM", procedure: "PROC", measurement: "PROC" };
const footer = [..."\nPage 1/2    MRN 0000000\n\n"];
const linesPerPage = 5;

function loadCorpusNotes(split: string, lang: LanguageCode): FormattedNote[] {
  return loadCorpus()
    .filter((document) => document.split === split && document.lang === lang)
    .map(({ text, entities }) => {
      const toCodePoints = createCodePointMap(text);
      return {
        lang,
        text,
        entities: entities.map(({ group, spans }) => ({ group, spans: [mapSpan(spans[0], toCodePoints)] })),
      };
    });
}

function loadGoldNotes(name: string): FormattedNote[] {
  const lines = readGzippedLines("clinical", `${name}.dev.jsonl.gz`);
  return lines.map((line) => {
    const { lang, text, mentions }: LayoutDocument = JSON.parse(line);
    const entities = mentions.map(({ start, end, domain }) => ({
      group: groupByDomain[domain ?? ""] ?? "DISO",
      spans: [[start, end] as const],
    }));
    return { lang, text, entities };
  });
}

/** Replaces spaces with line breaks, so offsets do not change. */
function wrapLines(note: FormattedNote, width: number): FormattedNote {
  const pattern = new RegExp(`(?=.{${width + 1}})(.{1,${width}}) |.+`, "gu");
  return { ...note, text: note.text.replace(pattern, (match, line) => (line === undefined ? match : `${line}\n`)) };
}

/** Leaves the letters whose capital is longer, such as "ß", so offsets do not change. */
function capitalize(note: FormattedNote): FormattedNote {
  const text = note.text.replace(/\p{Ll}/gu, (letter) =>
    letter.toUpperCase().length === letter.length ? letter.toUpperCase() : letter,
  );
  return { ...note, text };
}

/** Inserts a footer after every `linesPerPage` lines, except within an entity. */
function insertFooters(note: FormattedNote): FormattedNote {
  const characters = [...note.text];
  const spans = note.entities.flatMap((entity) => entity.spans);
  const offsets = characters
    .flatMap((character, index) => (character === "\n" ? [index + 1] : []))
    .filter(
      (offset, index) =>
        (index + 1) % linesPerPage === 0 && !spans.some(([start, end]) => start < offset && offset < end),
    );
  for (const offset of offsets.toReversed()) characters.splice(offset, 0, ...footer);
  const entities = note.entities.map(({ group, spans: [[start, end]] }) => {
    const shift = footer.length * offsets.filter((offset) => offset <= start).length;
    return { group, spans: [[start + shift, end + shift] as const] };
  });
  return { ...note, text: characters.join(""), entities };
}

const taggers = {
  fr: await createTagger({ lang: "fr", disable: ["ner"] }),
  en: await createTagger({ lang: "en", disable: ["ner"] }),
};

function predictAssertions(notes: readonly FormattedNote[]): Assertion[] {
  return notes.flatMap(({ lang, text, entities }) =>
    taggers[lang].tag({ id: "1", text, entities }).entities.map(({ assertion }) => assertion as Assertion),
  );
}

const layouts: Readonly<Record<string, (note: FormattedNote) => FormattedNote>> = {
  capitals: capitalize,
  "72 columns": (note) => wrapLines(note, 72),
  ...Object.fromEntries(
    [40, 60, 72, 80, 100].map((width) => [
      `capitals, ${width} columns`,
      (note: FormattedNote) => capitalize(wrapLines(note, width)),
    ]),
  ),
  "capitals, 72 columns, footers": (note) => insertFooters(capitalize(wrapLines(note, 72))),
};
const split = process.argv[2] === "train" ? "train" : "dev";
const goldNames = split === "dev" ? ["e3c-fr", "e3c-en", "maccrobat", "context", "notes-fr", "notes-en"] : [];
const noteSets = [
  ...(["fr", "en"] as const).map((lang) => ({ name: `corpus-${lang}`, notes: loadCorpusNotes(split, lang) })),
  ...goldNames.map((name) => ({ name, notes: loadGoldNotes(name) })),
].map((set) => ({ ...set, expected: predictAssertions(set.notes) }));

/** Each pair is a mention's assertion in the original note, then in the reformatted one. */
type AssertionPair = readonly [Assertion, Assertion];

function formatShare(pairs: readonly AssertionPair[], isCounted: (pair: AssertionPair) => boolean): string {
  return ((100 * pairs.filter(isCounted).length) / pairs.length).toFixed(1);
}

function formatSurvival(pairs: readonly AssertionPair[]): string {
  return formatShare(
    pairs.filter(([expected]) => expected.negated),
    ([, actual]) => actual.negated,
  );
}

const rows = Object.entries(layouts).map(([layout, reformat]) => {
  const pairsBySet = noteSets.map(({ notes, expected }) =>
    predictAssertions(notes.map(reformat)).map((actual, index): AssertionPair => [expected[index], actual]),
  );
  const pairs = pairsBySet.flat();
  const unchanged = formatShare(pairs, ([expected, actual]) => JSON.stringify(expected) === JSON.stringify(actual));
  return [layout, ...pairsBySet.map(formatSurvival), formatSurvival(pairs), unchanged];
});
const negationCounts = noteSets.map(({ expected }) => expected.filter(({ negated }) => negated).length);
console.log("Negations that survive, then mentions whose flags are all unchanged, in percent\n");
printTable(
  ["layout", ...noteSets.map(({ name }) => name), "all sets", "all flags"],
  [["negations", ...negationCounts, negationCounts.reduce((sum, count) => sum + count), ""], ...rows],
);
