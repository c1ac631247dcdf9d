import { describe, expect, test } from "vitest";
import { cue } from "../../src/definer/parsing/cues.ts";
import { sectionTypes } from "../../src/tagger/schema.ts";
import { languageByCode, languages } from "../../src/text/languages/all.ts";
import { cueEffects, cueScopes, expandCues } from "../../src/text/languages/cues.ts";

describe.each(languages)("the data files of $code", ({ assertions, definitions, headings }) => {
  test("use only defined cue effects, scopes and macros", () => {
    for (const { effect, scope, phrases } of assertions.cueGroups) {
      expect(cueEffects).toContain(effect);
      expect(cueScopes).toContain(scope);
      for (const [, name] of phrases.join().matchAll(/\{(.*?)\}/g)) expect(assertions.macros).toHaveProperty(name);
    }
  });

  test("use only defined section types and effects in headings", () => {
    for (const { type, effect = "none" } of headings) {
      expect(sectionTypes).toContain(type);
      expect(cueEffects).toContain(effect);
    }
  });

  test("have one word list for each definition cue that words.json does not supply", () => {
    expect([...Object.keys(definitions.words), "functionWord", "auxiliary"].sort()).toEqual(Object.keys(cue).sort());
  });

  test("have valid regular expressions", () => {
    const { verbs, telling, yes, no, result, test: testWords, subject } = assertions;
    const sources = [verbs, telling, yes, no, result, testWords, subject].flat();
    for (const source of [...sources, ...Object.values(definitions.verbEndings)]) {
      expect(() => new RegExp(source, "u")).not.toThrow();
    }
  });
});

test("expandCues replaces every macro and keeps the phrase order", () => {
  const cues = expandCues({
    ...languageByCode.en.assertions,
    macros: { not: "not|never", found: "seen" },
    cueGroups: [{ effect: "negated", scope: "after", phrases: ["{not} (been) {found}", "absent"] }],
  });
  expect(cues).toEqual([
    { phrase: "not|never (been) seen", effect: "negated", scope: "after" },
    { phrase: "absent", effect: "negated", scope: "after" },
  ]);
});
