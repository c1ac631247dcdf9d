import { quoteExcerpt, type SourceLocation } from "../../core/error.ts";
import { normalizeCase } from "../../core/normalize.ts";
import type { EncodingOptions } from "../../io/read.ts";
import { createInvalidRowError } from "../../io/table/errors.ts";
import { openTable } from "../../io/table/open.ts";
import { forEachRow } from "../../io/table/table.ts";
import { minCuePrefixLength } from "../../text/cue-matcher.ts";
import { languages } from "../../text/languages/all.ts";
import { type Cue, cueEffects, cueScopes } from "../../text/languages/cues.ts";

const languageCodes = languages.map(({ code }) => code);

/** Reads tables with the columns `cue` and `effect`, and optionally `scope` and `lang`. */
export async function loadCues(paths: readonly string[], options: EncodingOptions = {}): Promise<Cue[]> {
  const cues: Cue[] = [];
  for (const path of paths) {
    const table = await openTable(path, [["cue"], ["effect"]], options);
    await forEachRow(table, [["cue"], ["effect"], ["scope"], ["lang"]], (values, location) => {
      const [phrase, effect, scope, lang] = values.map(normalizeCase);
      cues.push({
        phrase: parseCuePhrase(phrase, location),
        effect: parseEnumCell(cueEffects, effect, "effect", location),
        scope: parseEnumCell(cueScopes, scope || "before", "scope", location),
        lang: lang === "" ? undefined : parseEnumCell(languageCodes, lang, "lang", location),
      });
    });
  }
  return cues;
}

/** Inserts spaces at the tokenizer's boundaries: "n'a pas" becomes "n a pas", and "r/o" becomes "r / o". */
function parseCuePhrase(text: string, location: SourceLocation): string {
  const phrase = text
    .replace(/(?<=[\p{L}\p{N}*])['-]/gu, " ")
    .replace(/[^\p{L}\p{N}\s|*_()]/gu, " $& ")
    .replace(/\s+/g, " ")
    .replace(/ ?\| ?/g, "|")
    .trim();
  const firstWords = phrase.split(/\s/, 1)[0].split("|");
  const isValidFirstWord = (word: string): boolean =>
    /^[^(_*]+\*?$/.test(word) && (!word.endsWith("*") || word.length > minCuePrefixLength);
  if (firstWords.every(isValidFirstWord) && !/\([^()]*\s/.test(phrase)) return phrase;
  throw createInvalidRowError(
    location,
    `The cue ${quoteExcerpt(text)} is empty or malformed.`,
    `Spell out its first word, or ${minCuePrefixLength} letters of it before a *, and put only one word in brackets.`,
  );
}

function parseEnumCell<Value extends string>(
  values: readonly Value[],
  cell: string,
  column: string,
  location: SourceLocation,
): Value {
  const value = values.find((candidate) => candidate === cell);
  if (value !== undefined) return value;
  throw createInvalidRowError(
    location,
    `"${cell}" is not a value of the column ${column}.`,
    `Use one of: ${values.join(", ")}.`,
  );
}
