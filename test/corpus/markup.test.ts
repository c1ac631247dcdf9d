import * as fc from "fast-check";
import { expect, test } from "vitest";
import { alignMentions } from "../../scripts/corpus/alignment.ts";
import { parseNotes } from "../../scripts/corpus/batches.ts";
import { parseMarkup } from "../../scripts/corpus/markup.ts";

const options = { seed: 1, numRuns: 500 };
const noise = fc.string({ unit: fc.constantFrom(..."{}|\\@ \né😀a1<v§") });

test("recovers the text and labels of any serialized tree", async () => {
  const { forest } = fc.letrec((tie) => ({
    forest: fc.array(fc.oneof({ maxDepth: 3 }, noise, tie("label")), { maxLength: 4 }),
    label: fc.record({ attributes: fc.constantFrom("", "a", "R05 n at>"), children: tie("forest") }),
  }));
  await fc.assert(
    fc.property(forest, (nodes) => {
      const expected = { text: "", labels: [], errors: [] };
      const serializeNode = (node) => {
        if (typeof node === "string") {
          expected.text += node;
          return node.replace(/[\\{}|@]/g, "\\$&");
        }
        const span = [expected.text.length];
        expected.labels.push({ span, attributes: node.attributes });
        const inner = node.children.map(serializeNode).join("");
        span.push(expected.text.length);
        return `{${inner}${node.attributes && `|${node.attributes}`}}`;
      };
      expect(parseMarkup(nodes.map(serializeNode).join(""))).toMatchObject(expected);
    }),
    options,
  );
});

test("returns a document or an error for any note body", async () => {
  await fc.assert(
    fc.property(noise, (body) => {
      const errors = [];
      const documents = parseNotes(`@@ a fr - test\n${body}`, errors);
      expect(documents.length + errors.length).toBeGreaterThan(0);
    }),
    options,
  );
});

test("aligns nested labels across whitespace and apostrophe variants, by whole words", () => {
  const text = "Painful. 😀 Pas d’eczéma, pain. Renal\u00a0\n colic, pain.";
  const errors = [];
  const labels = alignMentions(text, "d'{eczéma|n}\n{Renal|a} colic|N23\npain|c", 1, errors);
  expect(errors).toEqual([]);
  expect(labels.map(({ span }) => text.slice(...span))).toEqual(["eczéma", "Renal\u00a0\n colic", "Renal", "pain"]);
  expect(labels[3].span[0]).toBe(text.lastIndexOf("pain"));
});

test.each([
  ["rash|c", 1, "not in the document"],
  ["fever|c\ncough|c\nfever|c", 3, "out of order"],
  ["cough|c", 1, "ambiguous"],
  ["fever", 1, "no label"],
])("rejects the mention list %j", (list, line, message) => {
  const errors = [];
  alignMentions("cough, fever, cough", list, 1, errors);
  expect(errors).toEqual([{ line, message: expect.stringContaining(message) }]);
});
