import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTagger } from "../../src/index.ts";
import { maxChunkLength } from "../../src/tagger/doc.ts";
import { tagGivenEntities } from "../support/facts.ts";
import { createTempFile } from "../support/files.ts";

const tagger = await createTagger({ lang: "en", disable: ["ner", "linker"] });

function listSections(text, sectionTagger = tagger) {
  const { sections } = sectionTagger.tag({ id: "1", text, entities: [] });
  return sections.map(({ type, span }) => [type, text.slice(...span)]);
}

test.each([
  [
    "fr",
    "{Toux|DISO}.\nAntécédents : {HTA|DISO}\nTraitement de sortie\n- {Lasilix}",
    [undefined, "history", "medications"],
  ],
  ["fr", "ATCD familiaux : {diabète|DISO}. Conclusion : {angor|DISO}.", ["family", "assessment"]],
  ["fr", "Biologie du 12/03 :\n{CRP} 12\n\n## 2. Conduite à tenir\n{Scanner|PROC}", ["results", "plan"]],
  ["fr", "Traitement par {Lasilix} pour un {OAP|DISO}.", [undefined, undefined]],
  ["en", "PMH {asthma|DISO}\nImp - {gout|DISO}", ["history", "assessment"]],
  ["en", "Allergies: {penicillin}\n\nHe came in with a {cough|DISO}.", ["allergies", undefined]],
  ["en", "S: {cough|DISO}\nO: {wheeze|DISO}\nA: {asthma|DISO}\nP: {salbutamol}", ["hpi", "exam", "assessment", "plan"]],
  ["en", "Exam\nA: patent\nB: {wheeze|DISO}", ["exam"]],
  ["en", "The plan was to treat the {gout|DISO}.", [undefined]],
])("%s: assigns the sections of %j", (lang, markup, expected) => {
  expect(tagGivenEntities(lang, markup).map(({ section }) => section)).toEqual(expected);
});

test("a section includes its heading, and ends before the next", () => {
  expect(listSections("Dear colleague,\n\n1. Family history\nNone.\n\nPLAN: rest.")).toEqual([
    ["family", "1. Family history\nNone."],
    ["plan", "PLAN: rest."],
  ]);
});

test("a user's heading starts a section", async () => {
  const cues = [createTempFile("cues.tsv", "cue\teffect\tscope\nold news\thistorical\theading\nmisc\tnone\theading\n")];
  const userTagger = await createTagger({ lang: "en", disable: ["ner", "linker"], cues });
  expect(listSections("Old news: gout.\nMisc: none.", userTagger).map(([type]) => type)).toEqual(["history", "other"]);
});

test("a section that is longer than a chunk is one section", () => {
  const course = `Hospital course\n${"He slept well. ".repeat(maxChunkLength / 10).trim()}`;
  expect(listSections(`${course}\nPlan: rest.`).map(([type, text]) => [type, text.length])).toEqual([
    ["course", course.length],
    ["plan", 11],
  ]);
});

test("sections are in order, and neither empty nor overlapping", async () => {
  const parts = fc.constantFrom(
    "PMH",
    "Plan",
    "labs",
    "S",
    "P",
    ":",
    "-",
    ".",
    "(",
    ")",
    "12/03",
    "pain",
    " ",
    "\n",
    "\n\n",
  );
  await fc.assert(
    fc.property(fc.array(parts, { maxLength: 40, size: "max" }), (texts) => {
      const { sections } = tagger.tag({ id: "1", text: texts.join(" "), entities: [] });
      const offsets = sections.flatMap(({ span }) => span);
      expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      expect(sections.filter(({ span }) => span[0] === span[1])).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
