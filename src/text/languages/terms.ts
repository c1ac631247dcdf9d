import enTerms from "../../../data/languages/en/terms.json" with { type: "json" };
import frTerms from "../../../data/languages/fr/terms.json" with { type: "json" };
import type { LanguageCode, TermData } from "./language.ts";

/** Only the build reads these large files, so they are not in `languageByCode`, which every command loads. */
export const termDataByLanguage: Readonly<Record<LanguageCode, TermData>> = { en: enTerms, fr: frTerms };
