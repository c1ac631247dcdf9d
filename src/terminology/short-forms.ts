import { type ColumnNames, checkRequiredValues, forEachRow, type Table } from "../io/table/table.ts";
import { languages } from "../text/languages/all.ts";
import { tokenize } from "../text/tokens.ts";
import { WordTable } from "../text/words.ts";
import { Paraphraser } from "./paraphraser.ts";
import type { Vocabulary, VocabularyEntry } from "./vocabulary.ts";

/**
 * Adds each short form as a name of the concepts that its long forms match. Its certainty is divided by its number of
 * senses, even if the vocabulary has only one of them, so an ambiguous short form is linked only where the document
 * disambiguates it.
 */
export function addShortForms(
  vocabulary: Vocabulary,
  inventory: ReadonlyMap<string, ReadonlyMap<string, readonly string[]>>,
): void {
  const table = new WordTable();
  const paraphrasers = languages.map(({ code }) => new Paraphraser(code, table));
  const findNames = (longForm: string): number[] => {
    const tokens = tokenize(longForm, table);
    const variants = [
      tokens,
      ...paraphrasers
        .flatMap((paraphraser) => paraphraser.generateParaphrases(tokens))
        .map((text) => tokenize(text, table)),
    ];
    return variants.flatMap((variant) =>
      vocabulary.lexicon
        .lookUp(variant, 0, variant.count)
        .filter(({ matchType }) => matchType !== "stem")
        .map(({ name }) => name),
    );
  };
  const entries: VocabularyEntry[] = [];
  for (const [shortForm, senses] of inventory) {
    const name = normalizeShortForm(shortForm);
    if (name.length < 2) continue;
    for (const longForms of senses.values()) {
      const seenSources = new Set<number>();
      for (const nameIndex of longForms.flatMap(findNames)) {
        const source = vocabulary.getSource(nameIndex);
        if (seenSources.has(source)) continue;
        seenSources.add(source);
        entries.push({ ...vocabulary.getEntry(nameIndex), name, scope: "exact", certainty: 0.95 / senses.size });
      }
    }
  }
  for (const entry of entries) vocabulary.add(entry);
}

/** Lists are often in lower case, but "ta" and "or" in a note are words. */
export function normalizeShortForm(shortForm: string): string {
  return shortForm === shortForm.toLowerCase() ? shortForm.toUpperCase() : shortForm;
}

export const abbreviationColumns: readonly ColumnNames[] = [
  ["short form", "short", "abbreviation", "abréviation"],
  ["long form", "long", "expansion", "meaning", "signification"],
];

/** Maps each short form to its senses, and each sense to its long forms. */
export type SenseInventory = Map<string, Map<string, string[]>>;

/** Rows of one short form are different senses, unless a `sense` column gives them the same value. */
export async function readSenseInventory(table: Table): Promise<SenseInventory> {
  const inventory: SenseInventory = new Map();
  await forEachRow(table, [...abbreviationColumns, ["sense"]], ([short, long, sense], location) => {
    checkRequiredValues({ "short form": short, "long form": long }, location);
    const senses = inventory.get(short) ?? new Map<string, string[]>();
    inventory.set(short, senses);
    senses.getOrInsert(sense || long, []).push(long);
  });
  return inventory;
}
