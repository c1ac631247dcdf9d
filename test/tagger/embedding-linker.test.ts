import { expect, test } from "vitest";
import { createCenteredEncoder } from "../../src/ml/encoder/encoder.ts";
import { EmbeddingLinker } from "../../src/tagger/components/linker/embedding-linker.ts";
import { componentNames } from "../../src/tagger/components/registry.ts";
import { getBundledTaggerPath, readDomainModel, readTaggerModel } from "../../src/tagger/formats/model-file.ts";
import { Tagger } from "../../src/tagger/tagger.ts";
import { computeLabelCosine, encodeLabels } from "../../src/terminology/label-vectors.ts";
import { Vocabulary } from "../../src/terminology/vocabulary.ts";
import { runCli } from "../support/cli.ts";
import { createTinyEncoder, synonymSets, tinyVocabulary } from "../support/encoder.ts";
import { collectItems, createTempFile } from "../support/files.ts";

const model = readTaggerModel(getBundledTaggerPath("fr"));

/**
 * A fake with the same synonym sets as the tiny ONNX model, which needs no runtime. `commonComponent` is appended to
 * every vector.
 */
function createFakeEncoder({ name = "tiny", digest = 1, shared: commonComponent = 0 } = {}) {
  const encodedTexts: string[] = [];
  async function* encode(texts: readonly string[]) {
    for (const [index, text] of texts.entries()) {
      encodedTexts.push(text);
      const words = text.replaceAll(/[éè]/g, "e").split(" ");
      const vector = synonymSets.map((synonyms) => Number(synonyms.some((word) => words.includes(word))));
      yield [index, Float32Array.from([...vector, commonComponent])] as const;
    }
  }
  return { identity: { name, digest }, encode, encodedTexts };
}

function createVocabulary(...sources: string[][]) {
  const vocabulary = new Vocabulary();
  for (const [source, labels] of sources.entries()) {
    for (const [name, group = "DISO"] of labels.map((label) => label.split(":"))) {
      vocabulary.add({ id: `${source}:${name}`, name, group }, source);
    }
  }
  return vocabulary;
}

async function createLinker(vocabulary: Vocabulary, encoder = createFakeEncoder()) {
  return new EmbeddingLinker(vocabulary, encoder, await encodeLabels(vocabulary, encoder, []), 0.5);
}

async function createTaggers(labels: string[], encoder = createFakeEncoder()) {
  const vocabulary = createVocabulary(labels);
  const resources = {
    getModel: () => model,
    language: "fr",
    vocabulary,
    domainWeights: readDomainModel(),
    config: { components: componentNames },
  } as const;
  return {
    plain: new Tagger(resources),
    tagger: new Tagger({ ...resources, embeddingLinker: await createLinker(vocabulary, encoder) }),
  };
}

test.each([
  ["a word of another language", "prurit", [["Wheezing", "Itching"]], ["0:Itching"]],
  ["one concept of each file", "prurit", [["Itching"], ["Itching"]], ["0:Itching", "1:Itching"]],
  ["nothing if no label is similar", "prurit", [["Wheezing"]], []],
  ["nothing if two labels are equally similar", "prurit", [["Itching", "Itching skin"]], []],
  ["nothing of another group", "prurit", [["Itching:CHEM"]], []],
  ["no acronym", "PRUR", [["Itching"]], []],
  ["no antonym", "hyperkaliémie", [["Hypokalemia"]], []],
  ["no label of the opposite laterality", "asthme gauche", [["Right wheezing"]], []],
  ["no other number", "diabète 2", [["Sugar 1"]], []],
  ["no other Roman number", "diabète II", [["Sugar III"]], []],
  ["the same number", "diabète 2", [["Sugar 1", "Sugar 2"]], ["0:Sugar 2"]],
  ["no negation of the label", "sans prurit", [["Itching"]], []],
  ["a negation in another language", "sans prurit", [["Itching", "Without itching"]], ["0:Without itching"]],
])("links %s", async (_, mention, sources, ids) => {
  const links = await (await createLinker(createVocabulary(...sources))).link(mention, "DISO", model);
  expect(links.map(({ id }) => id)).toEqual(ids);
});

test("the embedding linker adds links, and changes nothing else", async () => {
  const { plain, tagger } = await createTaggers(["Itching", "Fièvre"]);
  const document = { id: "a", text: "😀 Pas de fièvre. Une pneumonie et un prurit. ".repeat(3) };
  const link = { id: "0:Itching", label: "Itching", score: 0.81, match: { kind: "meaning", name: "Itching" } };
  const expected = plain
    .tag(document)
    .entities.map((entity) => (entity.text === "prurit" ? { ...entity, concepts: [link] } : entity));
  expect(expected.filter(({ text }) => text === "prurit")).toHaveLength(3);
  const unlinked = [];
  expect((await tagger.tagAsync(document, unlinked)).entities).toEqual(expected);
  expect(unlinked).toEqual(Array(3).fill(["pneumonie", "DISO"]).flat());
});

test("links a short form by its long form", async () => {
  const { resources } = (await createTaggers(["Heart attack"])).tagger;
  const tagger = new Tagger({ ...resources, config: { ...resources.config, minScore: 0 } });
  const { entities } = await tagger.tagAsync({ id: "a", text: "Un infarctus myocardique (IM). Son IM est ancien." });
  expect(entities.find(({ text }) => text === "IM")?.concepts).toMatchObject([
    { id: "0:Heart attack", match: { kind: "meaning", via: "infarctus myocardique" } },
  ]);
});

test("concurrent calls give the same results as sequential ones, and each mention is encoded once", async () => {
  const encoder = createFakeEncoder();
  const documents = ["Un prurit.", "Un asthme.", "Un prurit et un asthme."].map((text) => ({ id: "a", text }));
  const [sequential, concurrent] = [
    await createTaggers(["Itching", "Wheezing"], encoder),
    await createTaggers(["Itching", "Wheezing"]),
  ];
  const sequentialResults = [];
  for (const document of documents) sequentialResults.push(await sequential.tagger.tagAsync(document));
  expect(await Promise.all(documents.map((document) => concurrent.tagger.tagAsync(document)))).toEqual(
    sequentialResults,
  );
  expect(encoder.encodedTexts).toEqual(["itching", "wheezing", "prurit", "asthme"]);
});

test("tag throws if the tagger has an encoder, and tagAsync works without one", async () => {
  const { plain, tagger } = await createTaggers(["Itching"]);
  const document = { id: "a", text: "Un prurit." };
  expect(() => tagger.tag(document)).toThrow("tagAsync");
  expect(await plain.tagAsync(document)).toEqual(plain.tag(document));
});

test("encodes only the labels that an index lacks", async () => {
  const vectors = await encodeLabels(createVocabulary(["Wheezing", "Itching"]), createFakeEncoder(), []);
  const [vocabulary, encoder] = [
    createVocabulary(["Sugar"], ["ITCHING", "Wheezing"]),
    createFakeEncoder({ name: "renamed" }),
  ];
  const reused = await encodeLabels(vocabulary, encoder, [{ file: "a.index", vectors }]);
  expect(encoder.encodedTexts).toEqual(["sugar"]);
  expect(reused).toEqual(await encodeLabels(vocabulary, encoder, []));
});

test.each([
  ["large", 'a.index: AX292 The index was built with the encoder "tiny", not "large".'],
  ["tiny", '"tiny", whose files were different.'],
])("an index rejects a different encoder named %s", async (name, message) => {
  const vocabulary = createVocabulary(["Itching"]);
  const cached = [{ file: "a.index", vectors: await encodeLabels(vocabulary, createFakeEncoder(), []) }];
  await expect(encodeLabels(vocabulary, createFakeEncoder({ name, digest: 2 }), cached)).rejects.toThrow(message);
});

test("centering gives unrelated names a low cosine, even if all vectors share a large component", async () => {
  const encoder = await createCenteredEncoder(createFakeEncoder({ shared: 5 }));
  const vectors = await encodeLabels(createVocabulary(["Itching", "Wheezing"]), encoder, []);
  const [[, vector]] = await collectItems(encoder.encode(["prurit"]));
  expect(computeLabelCosine(vectors, 0, vector)).toBeCloseTo(1, 2);
  expect(computeLabelCosine(vectors, 1, vector)).toBeLessThan(0.1);
});

test("--encoder names the packages to install", () => {
  const options = ["--vocab", createTempFile("terms.tsv", tinyVocabulary), "--encoder", createTinyEncoder()];
  expect(runCli(["tag", "--text", "Un prurit.", ...options], { env: { NODE_PATH: "" } })).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(
      /^.*AX290.*npm install --ignore-scripts onnxruntime-node @huggingface\/tokenizers.*\n$/,
    ),
  });
});
