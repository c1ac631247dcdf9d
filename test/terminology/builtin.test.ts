import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { CodeSystem } from "../../src/terminology/builtin/code-systems.ts";
import { Coder } from "../../src/terminology/builtin/coder.ts";
import { readTerminologyRows } from "../../src/terminology/builtin/rows.ts";
import { loadTerminology } from "../../src/terminology/builtin/terminology.ts";
import { TermNormalizer } from "../../src/terminology/terms/normalizer.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

const table = new WordTable();
const coders = { fr: new Coder(loadTerminology("fr"), "fr", table), en: new Coder(loadTerminology("en"), "en", table) };

function findCode(lang: LanguageCode, text: string, system: CodeSystem = "ICD10") {
  const tokens = tokenize(text, table);
  return coders[lang].findCodes(tokens, { from: 0, to: tokens.count }, system)[0]?.code;
}

function listTerms(lang: LanguageCode, text: string) {
  const tokens = tokenize(text, table);
  const terms = new TermNormalizer(loadTerminology(lang).rules, table).normalize(tokens, 0, tokens.count);
  return terms.map(({ term }) => term).sort();
}

describe("the files", () => {
  const rows = readTerminologyRows();

  test("have at least 3,000 ICD-10, 1,500 ATC and 300 LOINC codes, all well formed", () => {
    const countCodes = (system: CodeSystem, pattern: RegExp) => {
      const codes = rows.filter((row) => row.system === system).map(({ code }) => code);
      expect(codes.filter((code) => !pattern.test(code))).toEqual([]);
      return codes.length;
    };
    expect(countCodes("ICD10", /^[A-Z]\d\d(\.\d)?$/)).toBeGreaterThanOrEqual(3000);
    expect(countCodes("ATC", /^[A-Z](\d\d([A-Z]{1,2}|[A-Z]{2}\d\d)?)?$/)).toBeGreaterThanOrEqual(1500);
    expect(countCodes("LOINC", /^\d+-\d$/)).toBeGreaterThanOrEqual(300);
  });

  test.each(["fr", "en"] as const)("have no %s name or brand that is coded as another row", (lang) => {
    const miscoded = rows
      .filter(({ system }) => system !== "LOINC")
      .flatMap(({ system, code, names, brands }) =>
        [...names[lang], ...brands]
          .filter((name) => findCode(lang, name, system) !== code)
          .map((name) => `${code} ${name}`),
      );
    expect(miscoded).toEqual([]);
  });
});

describe("terms", () => {
  test.each([
    ["insuffisance rénale aiguë", "acute kidney failure"],
    ["tumeur maligne du poumon", "lung cancer"],
    ["douleurs du membre inférieur gauche", "LLE pain"],
  ])("of %j are those of %j", (french, english) => {
    expect(listTerms("fr", french)).toEqual(listTerms("en", english));
  });

  test.each([
    ["gastro-entérite", "gastroentérites"],
    ["hématome sous dural", "hématome sous-dural"],
    ["B.P.C.O", "BPCO"],
    ["diabète de type II", "diabète type2"],
    ["vitamine B 12", "vitamine B12"],
  ])("of %j are those of %j", (first, second) => {
    expect(listTerms("fr", first)).toEqual(listTerms("fr", second));
  });

  test("have ordered ranges inside any text", () => {
    const words = [
      "non",
      "sans",
      "de",
      "stade",
      "3",
      "-",
      ".",
      ",",
      "A",
      "anti",
      "tumeur",
      "maligne",
      "AVC",
      "ß",
      "'",
      "\n",
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...words)), fc.constantFrom(" ", ""), (parts, separator) => {
        const tokens = tokenize(parts.join(separator), table);
        const terms = coders.fr.normalizer.normalize(tokens, 0, tokens.count);
        expect(terms.every(({ from, to }) => from >= 0 && from < to && to <= tokens.count)).toBe(true);
        expect(terms.map(({ from }) => from)).toEqual(terms.map(({ from }) => from).sort((a, b) => a - b));
      }),
    );
  });
});

describe("the coder", () => {
  test.each([
    ["word order", "en", "embolism of the lung", "I26.9"],
    ["an organ's adjective", "fr", "cancer splénique", "C26.1"],
    ["a site with a morphology", "fr", "adénocarcinome du pylore", "C16.4"],
    ["a narrower site", "en", "patellar metastases", "C79.5"],
    ["a qualifier that leaves the code", "fr", "sarcoïdose sévère probable", "D86.9"],
    ["a side and a severity", "fr", "pneumopathie droite sévère", "J18.9"],
    ["a primary cancer before its metastases", "fr", "cancer du sein métastases osseuses", "C50"],
    ["a qualifier that changes the code", "fr", "cholécystite chronique", "K81.1"],
    ["a stage", "en", "CKD stage IIIb", "N18.3"],
    ["a dotted acronym", "fr", "B.P.C.O", "J44.9"],
    ["a Greek letter", "en", "β-thalassemia", "D56.1"],
    ["swapped letters", "en", "pnuemonia", "J18.9"],
    ["a missing letter", "fr", "diverticlite", "K57.9"],
    ["a literal code", "en", "I26.99", "I26.9"],
    ["an unknown detail, as the category", "fr", "pancréatite aiguë Balthazar", "K85"],
    ["a negated word", "en", "aggressive non-Hodgkin lymphoma", "C85.9"],
  ] as const)("reads %s: %s %j is %s", (_, lang, text, expected) => {
    expect(findCode(lang, text)).toBe(expected);
  });

  test.each([
    ["a qualifier of another chapter", "en", "congenital gout"],
    ["a site that no name has", "fr", "abcès du diaphragme"],
    ["a word that is spelled like an acronym", "en", "fat pad"],
    ["an opposite prefix", "en", "hypothyrotoxicosis"],
    ["a negated name", "en", "without fever"],
    ["a temperature", "en", "T38.5"],
    ["a drug", "fr", "amoxicilline"],
  ] as const)("abstains on %s: %s %j", (_, lang, text) => {
    expect(findCode(lang, text)).toBeUndefined();
  });

  test.each([
    ["en", "losartan potassium 50 mg tablets", "C09CA01"],
    ["fr", "chlorhydrate de metformine LP 500mg", "A10BA02"],
    ["en", "latanoprost eye drops", "S01EE01"],
    ["en", "amoxicillin eye drops", undefined],
    ["en", "warfarin antagonist", undefined],
  ] as const)("reads a drug's salt, strength and form: %s %j is %s", (lang, text, expected) => {
    expect(findCode(lang, text, "ATC")).toBe(expected);
  });
});
