import { expect, test } from "vitest";
import { createTagger } from "../../src/tagger/create.ts";
import { maxChunkLength } from "../../src/tagger/doc.ts";
import { formatTaggedJson } from "../../src/tagger/formats/jsonl.ts";

const tagger = await createTagger({ vocabularies: ["examples/codes.tsv"] });
const frenchTagger = await createTagger({ vocabularies: ["examples/codes.tsv"], lang: "fr" });
const tagText = (text: string) => tagger.tag({ id: "1", text });
const shiftEntities = (entities, offset: number) =>
  entities.map((entity) => ({ ...entity, spans: entity.spans.map(([start, end]) => [start + offset, end + offset]) }));
const note = "Antécédents familiaux :\nAsthme.\n\nExamen 😀 :\nPas de thrombose veineuse profonde ni de fièvre.\n\n";

test("a note gives the same entities wherever a chunk boundary falls in it", () => {
  const { entities } = tagText(note);
  expect(entities.map(({ assertion }) => assertion.family || assertion.negated)).toContain(true);
  for (let overlap = 0; overlap <= note.length; overlap += 3) {
    const start = maxChunkLength - overlap;
    const text = `${"\n".repeat(start)}${note}${"\n".repeat(20)}`;
    expect(frenchTagger.tag({ id: "1", text }).entities).toEqual(shiftEntities(entities, start));
  }
});

test("a multi-chunk document has each entity once and the right language, and is formatted as one record", () => {
  const repeatCount = Math.ceil((2.2 * maxChunkLength) / note.length);
  const text = note.repeat(repeatCount);
  const [single, repeated] = [tagText(note), tagText(text)];
  expect(repeated.lang).toBe("fr");
  expect(repeated.entities).toEqual(
    Array.from({ length: repeatCount }, (_, index) => shiftEntities(single.entities, index * note.length)).flat(),
  );
  expect(JSON.parse(formatTaggedJson({ ...repeated, text })).entities).toHaveLength(repeated.entities.length);
});

test("an abbreviation definition applies in later chunks", () => {
  const text = `Une hypertension artérielle (HYPA).${"\n".repeat(2.5 * maxChunkLength)}Il a une HYPA.`;
  expect(frenchTagger.tag({ id: "1", text }).entities.at(-1)).toMatchObject({
    text: "HYPA",
    concepts: [{ match: { via: "hypertension artérielle" } }],
  });
});

test("a batch gives the records, the errors and the unlinked mentions of its documents tagged one by one", () => {
  const long = `${note}${"\n".repeat(maxChunkLength)}Hb 10 g/dL hier.`;
  // These fill the word table in the middle of the batch.
  const longWords = Array.from({ length: 8 }, (_, index) => `Toux ${index}`.padEnd(maxChunkLength, "x"));
  const texts = [note, "", "{\\rtf1 Toux}", "No fever since 2019.", long, "Toux.", ...longWords, note];
  const documents = texts.map((text, index) => ({ id: `${index}`, text }));
  const [expectedUnlinked, unlinked] = [[], []];
  const expected = documents.map((document) => {
    try {
      return { status: "fulfilled", value: tagger.tag(document, expectedUnlinked) };
    } catch (reason) {
      return { status: "rejected", reason };
    }
  });
  expect(expected[2].status).toBe("rejected");
  expect([...tagger.tagBatch(documents, unlinked)]).toEqual(expected);
  expect(unlinked).toEqual(expectedUnlinked);
});
