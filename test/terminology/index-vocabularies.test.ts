import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hashText } from "../../src/core/hash.ts";
import { createTagger, indexVocabularies } from "../../src/index.ts";
import { copyToSharedMemory } from "../../src/io/shared-memory.ts";
import { loadVocabulary } from "../../src/terminology/load.ts";
import { Vocabulary } from "../../src/terminology/vocabulary.ts";
import { createTempFile } from "../support/files.ts";

const codes = "examples/codes.tsv";
const diseases = "examples/diseases.obo";
const createLocalVocabulary = () =>
  createTempFile("local.csv", "id,label,group\nL1,œdème aigu du poumon,DISO\nL2,score de Glasgow 🧠,SCALE\n");
const text =
  "Diabete de type 2, pneumonie bacterienne, OEDÈME AIGU DU POUMON. Score de Glasgow 🧠 à 15. Hypertention artérielle.";

async function createIndex(...vocabularies) {
  const out = createTempFile("names.index", "");
  await indexVocabularies({ vocabularies, out });
  return out;
}

async function tagWithVocabularies(...vocabularies) {
  return (await createTagger({ vocabularies })).tag({ id: "1", text });
}

test("an index gives the same results as its source files, at any position in the vocabulary list", async () => {
  const local = createLocalVocabulary();
  const expected = await tagWithVocabularies(codes, diseases, local);
  const kinds = expected.entities.flatMap(({ concepts }) => concepts.map(({ match }) => match.kind));
  expect(kinds).toEqual(expect.arrayContaining(["accents", "similar"]));
  expect(await tagWithVocabularies(await createIndex(codes, diseases, local))).toEqual(expected);
  expect(await tagWithVocabularies(await createIndex(codes, diseases), local)).toEqual(expected);
  expect(await tagWithVocabularies(codes, await createIndex(diseases, local))).toEqual(expected);
  expect(
    await tagWithVocabularies(await createIndex(await createIndex(codes), await createIndex(diseases), local)),
  ).toEqual(expected);
});

test("a truncated index, a model file, and an index with a prefix are rejected", async () => {
  const index = await createIndex(codes);
  await expect(tagWithVocabularies({ path: index, prefix: "X" })).rejects.toThrow(
    "An index takes no group, prefix or column.",
  );
  await expect(tagWithVocabularies("models/languages.model")).rejects.toThrow("Invalid vocabulary index:");
  writeFileSync(index, readFileSync(index).subarray(0, -8));
  await expect(tagWithVocabularies(index)).rejects.toThrow("Invalid vocabulary index:");
});

test("an index does not overwrite its input", async () => {
  const local = createLocalVocabulary();
  await expect(indexVocabularies({ vocabularies: [local], out: local })).rejects.toThrow(local);
  expect(readFileSync(local, "utf8")).toContain("L1");
});

test("a serialized vocabulary is shared between threads without a copy", async () => {
  const local = createLocalVocabulary();
  const serialized = copyToSharedMemory((await loadVocabulary({ vocabularies: [local] })).serialize());
  const received = new Vocabulary(structuredClone(serialized));
  serialized.certaintyByName[1] = 0.5;
  expect(received.getEntry(1)).toEqual({
    id: "L2",
    name: "score de Glasgow 🧠",
    group: "SCALE",
    scope: "label",
    certainty: 0.5,
  });
});

test("ids with the same hash are distinct concepts", () => {
  const idByHash = new Map();
  let id = "";
  for (let number = 0; !idByHash.has(hashText(id)) || idByHash.get(hashText(id)) === id; number++) {
    idByHash.set(hashText(id), id);
    id = `C${(number * 7919).toString(36)}`;
  }
  const ids = [idByHash.get(hashText(id)), id];
  const vocabulary = new Vocabulary();
  for (const conceptId of [...ids, ...ids]) vocabulary.add({ id: conceptId, name: "toux" });
  expect([0, 1, 2, 3].map((name) => vocabulary.getEntry(name).id)).toEqual([...ids, ...ids]);
  expect(vocabulary.concepts.ids.size).toBe(2);
});
