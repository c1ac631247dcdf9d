import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DateParser } from "../../src/text/dates/parser.ts";
import { DateResolver } from "../../src/text/dates/resolver.ts";
import { languageByCode } from "../../src/text/languages/all.ts";
import { getLexemes } from "../../src/text/quantities/lexemes.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

const table = new WordTable();
const parsers = { en: new DateParser("en"), fr: new DateParser("fr") };
const findDates = (lang, text) => parsers[lang].findDates(getLexemes(tokenize(text, table)));

/** The default note date is a Saturday. A date with no value is null. */
function resolveDates(lang, text, { noteDate } = { noteDate: "2026-03-14" }) {
  const matches = findDates(lang, text);
  const resolver = new DateResolver(noteDate, matches, languageByCode[lang].dates.isDayFirst);
  return matches.map((match) => resolver.resolve(match, 0) ?? null);
}

test.each([
  ["fr", "le 03/04/2025, le 3.4.25, le 2025-04-03T08:00", ["2025-04-03", "2025-04-03", "2025-04-03"]],
  ["fr", "en 2019, en 03/2019, en 03/19, début FEVRIER 2019", ["2019", "2019-03", "2019-03", "2019-02"]],
  ["fr", "le 1er mars, le 28/12, en novembre, le 2 avril", ["2026-03-01", "2025-12-28", "2025-11", "2026-04-02"]],
  ["fr", "du 3 au 10 janv. 2024", ["2024-01-03", "2024-01-10"]],
  ["fr", "hier soir, avant-hier, après-demain, l'an dernier", ["2026-03-13", "2026-03-12", "2026-03-16", "2025"]],
  ["fr", "il y a trois semaines, depuis 48h, dans 6 mois", ["2026-02-21", "2026-03-12", "2026-09"]],
  ["fr", "depuis sept ans, depuis environ un an et demi", ["2019", "2024"]],
  ["fr", "lundi dernier, samedi prochain, mars dernier, lundi", ["2026-03-09", "2026-03-21", "2025-03", null]],
  ["fr", "depuis quelques jours, il y a 2 à 3 ans, la semaine dernière, le 30/02/2026", [null, null, null, null]],
  ["fr", "2000 mg, 1/2 cp, TA 120/80, 12.5, 1-0-1, B12, sept gélules, pendant 3 jours, à 14:30, 06.12.20.19.45", []],
  ["en", "March 3rd, 2019; 3rd of March 2019; 03-Mar-19; '09", ["2019-03-03", "2019-03-03", "2019-03-03", "2009"]],
  ["en", "a month ago, 3/52 ago, in a fortnight, last night", ["2026-02", "2026-02-21", "2026-03-28", "2026-03-13"]],
  ["en", "He may have sat for 3 days, and improved two days later.", []],
  ["en", "on 03/04/2025 and 05/05/2025", [null, "2025-05-05"]],
  ["en", "on 03/04/2025 and 25/12/2025", ["2025-04-03", "2025-12-25"]],
  ["en", "on 03/04/2025 and 12/25/2025", ["2025-03-04", "2025-12-25"]],
  ["en", "on 03/04/2025, 12/25/2025 and 25/12/2025", [null, "2025-12-25", "2025-12-25"]],
  ["en", "on 03/04/2025 and 9 June 2025, and in Nov 24", ["2025-04-03", "2025-06-09", "2024-11"]],
])("%s: resolves %j", (lang, text, expected) => {
  expect(resolveDates(lang, text)).toEqual(expected);
});

test("without a note date, only a date with a year has a value", () => {
  const values = resolveDates("fr", "hier, le 3 mars, le 3 mars 1965, le 03/03/65", { noteDate: undefined });
  expect(values).toEqual([null, null, "1965-03-03", "1965-03-03"]);
});

const isoDates = fc
  .date({ min: new Date("1950-01-01"), max: new Date("2030-12-31"), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 10));

test("a date that Intl formats resolves to itself, or to nothing if it is numeric English", async () => {
  const [locales, styles] = [fc.constantFrom("fr-FR", "en-GB", "en-US"), fc.constantFrom("2-digit", "short", "long")];
  await fc.assert(
    fc.property(isoDates, locales, styles, (date, locale, month) => {
      const text = new Date(date).toLocaleDateString(locale, {
        year: "numeric",
        month,
        day: "numeric",
        timeZone: "UTC",
      });
      const canBeAmbiguous = locale !== "fr-FR" && month === "2-digit" && Number(date.slice(8)) <= 12;
      expect(canBeAmbiguous ? [[date], [null]] : [[date]]).toContainEqual(resolveDates(locale.slice(0, 2), text));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("an offset agrees with Temporal", async () => {
  const units = fc.constantFrom(["days", 10], ["weeks", 10], ["months", 7], ["years", 4]);
  await fc.assert(
    fc.property(isoDates, fc.integer({ min: 1, max: 45 }), units, (noteDate, count, [unit, length]) => {
      const expected = [-count, count].map((offset) =>
        Temporal.PlainDate.from(noteDate)
          .add({ [unit]: offset })
          .toString()
          .slice(0, length),
      );
      expect(resolveDates("en", `${count} ${unit} ago, in ${count} ${unit}`, { noteDate })).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("dates do not overlap, and every value exists", async () => {
  const parts = fc.constantFrom(
    ..."0 1 12 29 31 99 2019 / - . ' , depuis le mars fév ans hier lundi in ago may last to \n".split(" "),
    " ",
  );
  await fc.assert(
    fc.property(fc.constantFrom("fr", "en"), fc.array(parts, { maxLength: 30, size: "max" }), (lang, texts) => {
      const text = texts.join("").replace(/\p{L}+/gu, " $& ");
      const bounds = findDates(lang, text).flatMap(({ start, end }) => [start, end - 0.5]);
      expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
      for (const value of resolveDates(lang, text).filter(Boolean))
        expect(new Date(value).toISOString().slice(0, value.length)).toBe(value);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
