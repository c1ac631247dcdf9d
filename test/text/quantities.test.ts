import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getLexemes } from "../../src/text/quantities/lexemes.ts";
import { getQuantityParser } from "../../src/text/quantities/quantities.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

const table = new WordTable();

function parseQuantity(lang, text) {
  const match = getQuantityParser(lang).parse(getLexemes(tokenize(text, table)), 0);
  return match && { value: match.value, upperValue: match.upperValue, unit: match.unit?.code };
}

describe("numbers", () => {
  test.each([
    ["fr", "10,2", 10.2],
    ["fr", "10.2", 10.2],
    ["fr", "14 200", 14200],
    ["fr", "1 200 000", 1200000],
    ["fr", "1,530 µg/l", 1.53],
    ["fr", "12.500/mm3", 12500],
    ["fr", "50.000", 50000],
    ["fr", "3.250 kg", 3.25],
    ["fr", "1.234,5", 1234.5],
    ["fr", "140 138", 140],
    ["fr", "vingt et un", 21],
    ["fr", "quatre-vingt-dix-sept", 97],
    ["fr", "soixante et onze", 71],
    ["fr", "deux mille cinq cents", 2500],
    ["fr", "sept virgule deux", 7.2],
    ["fr", "un comprimé et demi", 1.5],
    ["fr", "un demi-comprimé", 0.5],
    ["en", "1,240", 1240],
    ["en", "1.240", 1.24],
    ["en", "1,2 g", 1.2],
    ["en", "0,125 mg", 0.125],
    ["en", ".5 mg", 0.5],
    ["en", "1½ tablets", 1.5],
    ["en", "one hundred and twenty-five", 125],
    ["en", "two three", 2],
    ["en", "10^5 CFU/mL", 100000],
    ["fr", "10⁴/mL", 10000],
    ["en", "one point two five", 1.25],
  ])("reads the %s number %s", (lang, text, expected) => {
    expect(parseQuantity(lang, text)?.value).toBe(expected);
  });

  test.each([
    ["fr", "1.500 mg"],
    ["fr", "1,000 mg"],
    ["en", "1.000 mg"],
    ["fr", "12.03.2024"],
    ["en", "1,2,3"],
    ["en", "12345678901234567890"],
  ])("gives no value to the ambiguous %s number %s", (lang, text) => {
    expect(parseQuantity(lang, text)?.value).toBeNaN();
  });

  test.each(["fr", "en"])("reads back any number that Intl formats in %s", async (lang) => {
    const format = new Intl.NumberFormat(lang, { maximumFractionDigits: 2 });
    await fc.assert(
      fc.property(fc.integer({ min: 0, max: 2 ** 31 - 1 }), fc.constantFrom(1, 10, 100), (integer, divisor) => {
        expect(parseQuantity(lang, `${format.format(integer / divisor)} mg`)).toEqual({
          value: integer / divisor,
          unit: "mg",
        });
      }),
    );
  });
});

describe("units", () => {
  test.each([
    ["fr", "5µmol/l", "umol/L"],
    ["fr", "5 μg /L", "ug/L"],
    ["fr", "5 mUI/l", "m[iU]/L"],
    ["fr", "5 MUI/ML", "m[iU]/mL"],
    ["fr", "5 MUI", "M[iU]"],
    ["fr", "5 mL/min/1,73 m²", "mL/min/{1.73_m2}"],
    ["fr", "5 éléments par mm 3", "/mm3"],
    ["fr", "5 battements/mn", "/min"],
    ["fr", "5 g/24 h", "g/(24.h)"],
    ["fr", "5 mg/100ml", "mg/dL"],
    ["fr", "5 T/L", "10*12/L"],
    ["fr", "38ºc", "Cel"],
    ["fr", "2 l'après-midi", undefined],
    ["en", "5 x10^9/L", "10*9/L"],
    ["en", "5×10⁹/L", "10*9/L"],
    ["en", "5 x 10(3) cells/µL", "10*3/uL"],
    ["en", "5 K/uL", "10*3/uL"],
    ["en", "140 K 4.2", undefined],
    ["en", "2.2 Mg 0.8", undefined],
    ["en", "5 mm Hg", "mm[Hg]"],
    ["en", "5.5 mM", "mmol/L"],
    ["en", "2.4 M/uL", "10*6/uL"],
    ["fr", "1,88 gamma GT", undefined],
    ["fr", "5 gamma/kg/min", "ug/kg/min"],
    ["en", "5-cm", "cm"],
    ["en", "65 in.", "[in_i]"],
    ["en", "65 in March", undefined],
    ["en", "5 mg/furlong", undefined],
  ])("reads the unit of the %s quantity %s", (lang, text, expected) => {
    expect(parseQuantity(lang, text)?.unit).toBe(expected);
  });

  test("reads a ratio whatever its case and spacing", async () => {
    const space = fc.constantFrom("", " ", "\u00a0");
    const ratio = fc.tuple(fc.constantFrom("mg", "ng", "mmol", "meq"), fc.constantFrom("L", "dL", "mL", "kg"));
    await fc.assert(
      fc.property(ratio, space, space, fc.boolean(), ([numerator, denominator], first, second, isUpperCase) => {
        const text = `7${first}${numerator}${second}/${second}${denominator}`;
        const { unit } = parseQuantity("en", isUpperCase ? text.toUpperCase() : text.toLowerCase());
        expect(unit).toBe(`${numerator}/${denominator}`);
      }),
    );
  });
});

test.each([
  ["fr", "5 à 20 mm", { value: 5, upperValue: 20, unit: "mm" }],
  ["en", "88%-92%", { value: 88, upperValue: 92, unit: "%" }],
  ["en", "one or two tablets", { value: 1, upperValue: 2, unit: "{tbl}" }],
  ["fr", "5 mg à 8 h", { value: 5, unit: "mg" }],
])("reads a range only between like quantities, in the %s text %s", (lang, text, expected) => {
  expect(parseQuantity(lang, text)).toEqual(expected);
});

test("a match is never empty, infinite or past the end of the text", async () => {
  const part = fc.constantFrom(..."0 1 25 500 000 . , / - ½ ° x ^ mg l par un cent mille et à".split(" "), " ", "\n");
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 12 }), fc.constantFrom("fr", "en"), (parts, lang) => {
      const lexemes = getLexemes(tokenize(parts.join(""), table));
      for (let start = 0; start <= lexemes.count; start++) {
        const match = getQuantityParser(lang).parse(lexemes, start);
        if (match === undefined) continue;
        expect(match.end).toBeGreaterThan(start);
        expect(match.end).toBeLessThanOrEqual(lexemes.count);
        expect(match.value).not.toBe(Number.POSITIVE_INFINITY);
      }
    }),
  );
});
