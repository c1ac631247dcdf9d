import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { convertMentionList, getSplit, parseNotes, parsePublicBatch } from "../../scripts/corpus/batches.ts";
import { toGoldRecord } from "../../scripts/corpus/export.ts";
import { checkCorpus, listBatches } from "../../scripts/corpus/load.ts";
import { buildQueue, computeKey } from "../../scripts/corpus/sources.ts";

function parseNote(body) {
  const errors = [];
  const [document] = parseNotes(`@@ a fr 2026-03-14 test\n${body}`, errors);
  return { ...document, errors };
}

function createPublicText(id, text, source = "aci-bench") {
  return { key: computeKey(source, id), source, id, lang: "en", text };
}

test("builds the tagger's record", () => {
  const note = parseNote(
    "{Hb|mc} {10,2 g/dL|v} {hier|t 2026-03-13}. Arrêt du {Xarelto|d B01AF01 stop} {20 mg/j|s 20mg x1} : {hématome|by< at>} de la {cuisse|a}.",
  );
  expect(note).toMatchObject({
    errors: [],
    text: "Hb 10,2 g/dL hier. Arrêt du Xarelto 20 mg/j : hématome de la cuisse.",
    entities: [
      {
        group: "CHEM",
        domain: "measurement",
        measurement: { value: 10.2, unit: "g/dL", span: [3, 12] },
        date: { value: "2026-03-13", span: [13, 17] },
      },
      {
        concepts: [{ id: "ATC:B01AF01" }],
        status: "stopped",
        dosage: { dose: { value: 20, unit: "mg" }, timesPerDay: 1, span: [36, 43] },
      },
      { group: "DISO", domain: "condition" },
      { group: "ANAT" },
    ],
    relations: [
      { type: "finding_site", source: 2, target: 3 },
      { type: "causative_agent", source: 2, target: 1 },
    ],
  });
});

test("inherits flags from enclosing entities and codes from earlier mentions", () => {
  const { entities, relations } = parseNote("{{Knee|a} pain|M25.5 n}, {knee pain}, {knee pain|-}");
  expect(entities.map(({ assertion }) => assertion.negated)).toEqual([true, true, false, false]);
  expect(entities.map(({ concepts }) => concepts.length)).toEqual([1, 0, 1, 0]);
  expect(relations).toEqual([{ type: "finding_site", source: 0, target: 1 }]);
});

test("merges dosage labels, and ends a section at the next section label", () => {
  const { entities } = parseNote("{Meds|§medications}: {IV|s iv >} {heparin|d} {5000 IU|s 5000IU}. {{Rash}|§}");
  expect(entities[0].dosage).toEqual({ route: "intravenous", dose: { value: 5000, unit: "[iU]" }, span: [17, 24] });
  expect(entities.map(({ section }) => section)).toEqual(["medications", undefined]);
});

test.each([
  ["{≤ 0,125 µg/l|v}", { value: 0.125, comparator: "<=", unit: "ug/L" }],
  ["{150/90 mmHg|v high}", { value: [150, 90], unit: "mm[Hg]", interpretation: "high" }],
  ["{3 to 8|v 3..8 mm}", { range: [3, 8], unit: "mm" }],
  ["{3+|v - pos}", { interpretation: "positive" }],
])("parses the result %s", (markup, expected) => {
  expect(parseNote(`{x|m} ${markup}`).entities[0].measurement).toEqual({ ...expected, span: expect.any(Array) });
});

test.each([
  ["{a", "Unclosed"],
  ["a}", "Unmatched"],
  ["{a|n|h}", "must be followed"],
  ["{a }", "whitespace"],
  ["{a}b", "cuts a word"],
  ["{{a}|d}", "labelled twice"],
  ["{a|B01AF01}", 'attribute "B01AF01"'],
  ["{a|stop}", 'attribute "stop"'],
  ["{a|at>}", "matches 0"],
  ["{a|rx@1} {b|d #1} {c|d #1}", "matches 2"],
  ["{a|§nothing}", "section type"],
  ["{a} {b|t 2025-02-30}", "Invalid date"],
  ["{a|m} {12,000|v}", "not a plain number"],
  ["{a|m} {4 G/L|v}", "ambiguous unit"],
  ["{a|m} {4 µM|v}", "ambiguous unit"],
  ["{a|m} {3/10|v}", "not a blood pressure"],
  ["{a|d} {b|s 7d}", "a duration starts"],
])("reports %s with its line", (markup, message) => {
  expect(parseNote(`text\n${markup}`).errors).toEqual([{ line: 3, message: expect.stringContaining(message) }]);
});

test("stores public labels without text, and detects a changed text", () => {
  const item = createPublicText("1", "No wheeze today.");
  const texts = new Map([[item.key, item]]);
  const errors = [];
  const stored = JSON.stringify(convertMentionList(`@@ ${item.key}\nwheeze|n`, texts, errors)[0]);
  expect(stored).not.toContain("wheeze");
  expect(parsePublicBatch(stored, texts, errors)[0].entities).toMatchObject([{ text: "wheeze", spans: [[3, 9]] }]);
  item.text = "Changed.";
  parsePublicBatch(stored, texts, errors);
  expect(errors).toEqual([{ line: 1, message: expect.stringContaining("SHA-256 mismatch") }]);
});

test("partitions public texts between writers, with every source in each queue", () => {
  const texts = Array.from({ length: 60 }, (_, index) =>
    createPublicText(`${index}`, `${index} `.repeat(20), index % 2 ? "aci-bench" : "en-case-reports"),
  );
  const queues = [1, 2, 3].map((writer) => buildQueue(texts, "en", writer, 3));
  expect(queues.flat()).toHaveLength(60);
  expect(new Set(queues.flat()).size).toBe(60);
  expect(queues.map((queue) => new Set(queue.map(({ source }) => source)).size)).toEqual([2, 2, 2]);
});

test("assigns a tenth of ids to the dev split", () => {
  const splits = Array.from({ length: 10_000 }, (_, index) => getSplit(`note-${index}`));
  expect(splits.filter((split) => split === "dev").length / splits.length).toBeCloseTo(0.1, 1);
});

test("exports gold offsets in code points", () => {
  expect(toGoldRecord(parseNote("😀 {gout|M10.9 h} {BP|m} {120/80|v}"))).toMatchObject({
    mentions: [{ start: 2, end: 6, domain: "condition", icd10: "M10", historical: true }, { value: [120, 80] }],
    relations: [{ type: "measurement", source: [7, 9], target: [10, 16] }],
  });
});

test("the guideline's examples are valid", () => {
  const guideline = readFileSync("corpus/guideline.md", "utf8");
  const examples = [...guideline.matchAll(/```markup\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  expect(examples.flatMap(([, body]) => parseNote(body).errors)).toEqual([]);
});

test("the committed notes are valid", () => {
  const { documents, errors } = checkCorpus(listBatches("notes/*.txt"));
  expect(errors).toEqual([]);
  expect(documents.length).toBeGreaterThan(0);
});
