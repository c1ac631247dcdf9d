import { languageByCode } from "../../text/languages/all.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { Span } from "../../text/offsets.ts";

/** In characters on each side of a mention. */
const windowLength = 80;
const maxWordsBefore = 4;
const maxWordsAfter = 2;
const patternsByLanguage = new Map<LanguageCode, Record<"before" | "after", RegExp>>();

/** Whether the clause of the mention at `span` says that it is ordered or scheduled, which sets no assertion flag. */
export function hasPlanCue(text: string, [start, end]: Span, lang: LanguageCode): boolean {
  const { before, after } = patternsByLanguage.getOrInsertComputed(lang, compilePatterns);
  return (
    before.test(normalizeText(text.slice(Math.max(0, start - windowLength), start))) ||
    after.test(normalizeText(text.slice(end, end + windowLength)))
  );
}

function compilePatterns(lang: LanguageCode): Record<"before" | "after", RegExp> {
  const { before, after } = languageByCode[lang].planCues;
  const joinCues = (cues: readonly string[]): string =>
    cues.map((cue) => RegExp.escape(normalizeText(cue).trim())).join("|");
  return {
    before: new RegExp(`(?<!\\p{L})(?:${joinCues(before)})(?: [\\p{L}\\d-]+){0,${maxWordsBefore}} ?$`, "u"),
    after: new RegExp(`^(?: [\\p{L}\\d-]+){0,${maxWordsAfter}} (?:${joinCues(after)})(?![\\p{L}\\d-])`, "u"),
  };
}

/** Accents are kept, since French "demandé" is a cue and "demande" is not. */
function normalizeText(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/['’]/g, " ")
    .replace(/[^\S\n]+/g, " ");
}
