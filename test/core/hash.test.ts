import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hashSplicedText, hashText } from "../../src/core/hash.ts";

test("hashSplicedText equals the hash of the spliced string", async () => {
  const text = fc.string({ unit: "grapheme", maxLength: 5 });
  await fc.assert(
    fc.property(text, text, text, text, (head, removed, tail, replacement) => {
      const actual = hashSplicedText(head + removed + tail, head.length, head.length + removed.length, replacement);
      expect(actual).toBe(hashText(head + replacement + tail));
    }),
  );
});
