import enAssertions from "../../../data/languages/en/assertions.json" with { type: "json" };
import enDates from "../../../data/languages/en/dates.json" with { type: "json" };
import enDefinitions from "../../../data/languages/en/definitions.json" with { type: "json" };
import enDosage from "../../../data/languages/en/dosage.json" with { type: "json" };
import enFactWords from "../../../data/languages/en/fact-words.json" with { type: "json" };
import enHeadings from "../../../data/languages/en/headings.json" with { type: "json" };
import enLongForms from "../../../data/languages/en/long-forms.json" with { type: "json" };
import enMeasurements from "../../../data/languages/en/measurements.json" with { type: "json" };
import enParaphrases from "../../../data/languages/en/paraphrases.json" with { type: "json" };
import enQuantities from "../../../data/languages/en/quantities.json" with { type: "json" };
import enWords from "../../../data/languages/en/words.json" with { type: "json" };
import frAssertions from "../../../data/languages/fr/assertions.json" with { type: "json" };
import frDates from "../../../data/languages/fr/dates.json" with { type: "json" };
import frDefinitions from "../../../data/languages/fr/definitions.json" with { type: "json" };
import frDosage from "../../../data/languages/fr/dosage.json" with { type: "json" };
import frFactWords from "../../../data/languages/fr/fact-words.json" with { type: "json" };
import frGlossary from "../../../data/languages/fr/glossary.json" with { type: "json" };
import frHeadings from "../../../data/languages/fr/headings.json" with { type: "json" };
import frLongForms from "../../../data/languages/fr/long-forms.json" with { type: "json" };
import frMeasurements from "../../../data/languages/fr/measurements.json" with { type: "json" };
import frParaphrases from "../../../data/languages/fr/paraphrases.json" with { type: "json" };
import frQuantities from "../../../data/languages/fr/quantities.json" with { type: "json" };
import frWords from "../../../data/languages/fr/words.json" with { type: "json" };
import type { Language, LanguageCode } from "./language.ts";

export const languageByCode: Readonly<Record<LanguageCode, Language>> = {
  en: {
    code: "en",
    ...enWords,
    assertions: enAssertions,
    definitions: enDefinitions,
    factWords: enFactWords,
    glossary: {},
    paraphrases: enParaphrases,
    longForms: enLongForms,
    quantities: enQuantities,
    measurements: enMeasurements,
    dosage: enDosage,
    dates: enDates,
    headings: enHeadings,
  },
  fr: {
    code: "fr",
    ...frWords,
    assertions: frAssertions,
    definitions: frDefinitions,
    factWords: frFactWords,
    glossary: frGlossary,
    paraphrases: frParaphrases,
    longForms: frLongForms,
    quantities: frQuantities,
    measurements: frMeasurements,
    dosage: frDosage,
    dates: frDates,
    headings: frHeadings,
  },
};

export const languages: readonly Language[] = Object.values(languageByCode);
