import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { fixturesDirectory } from "../../bench/fuzz/readers.ts";
import { storedReaders } from "../../bench/fuzz/stored.ts";
import { serializeProposalLines } from "../../src/curation/formats/jsonl.ts";
import { formatConjunctLabels } from "../../src/curation/formats/pretty.ts";
import { RejectionTable, requiredRejectionColumns } from "../../src/curation/formats/rejections.ts";
import { formatLogLine, replayLine } from "../../src/curation/formats/review-log.ts";
import { serializeProposalTable } from "../../src/curation/formats/table.ts";
import { loadProposals } from "../../src/curation/load.ts";
import { ReviewQueue } from "../../src/curation/review/queue.ts";
import { createDefiner, readDefinerModel } from "../../src/definer/create.ts";
import { definerModelFormat } from "../../src/definer/formats/model-file.ts";
import { patternModelFormat } from "../../src/definer/formats/pattern-model-file.ts";
import { decodeStored, encodeStored } from "../../src/io/container.ts";
import { readStored } from "../../src/io/stored.ts";
import { openTable } from "../../src/io/table/open.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { checkpointFormat } from "../../src/tagger/batch/checkpoint.ts";
import { createTagger } from "../../src/tagger/create.ts";
import {
  assertionModelFormat,
  domainModelFormat,
  factModelFormat,
  languageModelFormat,
  taggerModelFormat,
} from "../../src/tagger/formats/model-file.ts";
import { vocabularyIndexFormat } from "../../src/terminology/formats/index-file.ts";
import { createTempDirectory } from "../support/files.ts";

// Users have files like these. Never regenerate one: a new format version adds a file next to the old one.
const storedDirectory = join(fixturesDirectory, "stored");
const getSamplePath = (name: string) => join(fixturesDirectory, "samples", name);

const expected = {
  "tagger-1.model": [
    ["fièvre", "DISO", 0.99],
    ["toux", "DISO", 0.99],
    ["Traitement", "PROC", 0.97],
    ["furosémide", "CHEM", 0.99],
    ["ramipril", "CHEM", 0.99],
  ],
  "paper-tagger-1.model": [
    ["fièvre", "DISO", 0.73],
    ["toux", "DISO", 0.73],
    ["Traitement", "PROC", 0.7],
    ["furosémide", "CHEM", 0.7],
  ],
  "languages-1.model": ["fr", "en"],
  "definer-1.model": [["meningitis"], [["causative agent", "virus"]]],
  "vocabulary-1.index": [
    ["CIM10:R509", "fièvre"],
    ["CIM10:R05", "toux"],
    ["ATC:C09AA05", "ramipril"],
  ],
  "checkpoint-1": { lengths: { output: 0 }, state: { fingerprint: { version: 798564785 }, stats: { documents: 0 } } },
};
const proposalFiles = ["proposals-1.jsonl", "proposals-1.tsv"];

test.each(storedReaders)("$file loads, and gives the expected result", async ({ file, read }) => {
  expect(await read({ path: getSamplePath(file), getSamplePath })).toMatchObject(
    expected[file.replace("../stored/", "")],
  );
});

test.each(proposalFiles)("%s loads to the expected proposal", async (name) => {
  expect(await loadProposals(join(storedDirectory, name))).toMatchObject({
    warnings: [],
    proposals: [
      {
        id: "NEW:98050879b1e7",
        label: "viral meningitis",
        kind: "subclass",
        parents: [{ id: "EX:0000011" }],
        restrictions: [{ role: { id: "EX:0000901" }, filler: { id: "EX:0000202" } }],
      },
    ],
  });
});

const binaryFormats = {
  "tagger-1.model": taggerModelFormat,
  "adapted-tagger-1.model": taggerModelFormat,
  "peeled-tagger-1.model": taggerModelFormat,
  "paper-tagger-1.model": taggerModelFormat,
  "meta-tagger-1.model": taggerModelFormat,
  "tagger-2.model": taggerModelFormat,
  "assertions-1.model": assertionModelFormat,
  "languages-1.model": languageModelFormat,
  "definer-1.model": definerModelFormat,
  "vocabulary-1.index": vocabularyIndexFormat,
  "vectors-1.index.gz": vocabularyIndexFormat,
  "checkpoint-1": checkpointFormat,
  "omop-checkpoint-1": checkpointFormat,
};
const bundledFormats = {
  "../../../models/tagger-fr.model": taggerModelFormat,
  "../../../models/tagger-en.model": taggerModelFormat,
  "../../../models/languages.model": languageModelFormat,
  "../../../models/domains.model": domainModelFormat,
  "../../../models/test-names.model": factModelFormat,
  "../../../models/assertions-fr.model": assertionModelFormat,
  "../../../models/assertions-en.model": assertionModelFormat,
  "../../../models/definer.model": definerModelFormat,
  "../../../models/patterns.model": patternModelFormat,
};
const detailFiles = ["proposal-details-1.jsonl", "proposal-details-1.tsv"];
const logFiles = ["review-log-1.jsonl", "review-log-2.jsonl"];
const readText = (name: string) => readFileSync(join(storedDirectory, name), "utf8");
const readLines = (name: string) => readText(name).trimEnd().split("\n");

test("every stored file is tested", () => {
  const tested = [
    ...Object.keys(binaryFormats),
    ...proposalFiles,
    ...detailFiles,
    ...logFiles,
    "proposals-2.jsonl",
    "rejections-1.tsv",
    // test/annotation/storage.test.ts opens it.
    "workspace-1.sqlite.gz",
  ];
  expect(readdirSync(storedDirectory).sort()).toEqual(tested.sort());
});

function listTypedArrays(value: unknown): ArrayBufferView[] {
  if (ArrayBuffer.isView(value)) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(listTypedArrays) : [];
}

test.each(Object.entries({ ...binaryFormats, ...bundledFormats }))(
  "%s deserializes without a copy, and serializes to the same bytes",
  (name, format) => {
    const content = readFileSync(join(storedDirectory, name));
    const bytes = name.endsWith(".gz") ? gunzipSync(content) : content;
    const value = decodeStored(format, bytes, name);
    // A definer model with fewer features than this version has its two arrays of feature indices renumbered.
    const renumbered = name === "definer-1.model" ? [value.firstStage.features, value.reranker.features] : [];
    expect(listTypedArrays(value).filter(({ buffer }) => buffer !== bytes.buffer)).toEqual(renumbered);
    const version = bytes.readUInt32LE(8);
    // The one field that is not read is carried over, so that every other byte is compared.
    const { overruledTerms } = decodeStored({ ...format, deserialize: (stored) => stored }, bytes, name);
    const serialize = (model) => ({ ...format.serialize(model), overruledTerms });
    expect(bytes.equals(encodeStored({ ...format, version, serialize }, value))).toBe(true);
  },
);

// The expected values are the output of axiomine 0.3.
test.each([
  ["adapted-tagger-1.model", ["fièvre DISO 0.99", "toux DISO 0.99", "Traitement PROC 0.99", "ramipril CHEM 0.99"]],
  ["peeled-tagger-1.model", ["fièvre DISO 0.99", "toux DISO 0.99", "Traitement PROC 0.99", "ramipril CHEM 0.99"]],
  ["meta-tagger-1.model", ["Lyon GEOG 0.99"]],
])("%s finds the expected entities", async (name, expectedEntities) => {
  const tagger = await createTagger({ model: join(storedDirectory, name) });
  const { entities } = tagger.tag({ id: "", text: "Pas de fièvre ni de toux. Traitement par ramipril à Lyon." });
  expect(entities.map(({ text, group, score }) => `${text} ${group} ${score}`)).toEqual(expectedEntities);
});

test.each(["vocabulary-1.index", "vectors-1.index.gz"])("%s links by abbreviation and by substitute", async (name) => {
  const tagger = await createTagger({ lang: "en", vocabularies: [join(storedDirectory, name)] });
  const { entities } = tagger.tag({ id: "", text: "She has HTA and had a kidney biopsy." });
  expect(entities.flatMap(({ concepts }) => concepts.map(({ id }) => id))).toEqual(["CIM10:I10", "X:5"]);
});

test("a version 1 checkpoint keeps its optional fields", () => {
  expect(readStored(checkpointFormat, join(storedDirectory, "omop-checkpoint-1")).state).toMatchObject({
    omopDate: "2027-01-08",
    stats: { unmapped: [["ATC:C09AA05", 1200]], unlinkedMentions: [{ text: "traitement", count: 1200 }, {}] },
  });
});

test.each(detailFiles)("%s keeps the details of each term", async (name) => {
  const { proposals } = await loadProposals(join(storedDirectory, name));
  expect(proposals).toMatchObject([
    {
      synonyms: [
        { text: "aseptic meningitis", scope: "exact" },
        { text: "viral meningeal infection", scope: "related" },
      ],
      references: ["PMID:1"],
      contributors: ["https://orcid.org/0000-0002-1825-0097"],
      comment: "Usually mild.",
    },
    { label: "renal carcinoma" },
    { id: "EX:0000016", existing: true },
    { kind: "none" },
  ]);
});

test("proposals-2.jsonl loads to a nested equivalence, and serializes to the same line", async () => {
  const { proposals, warnings } = await loadProposals(join(storedDirectory, "proposals-2.jsonl"));
  expect(warnings).toEqual([]);
  expect(proposals.map(({ kind, restrictions }) => [kind, ...restrictions.map(formatConjunctLabels)])).toEqual([
    [
      "equivalent",
      "'has part' some ('increased size' and ('characteristic of' some spleen) and ('has modifier' some abnormal))",
    ],
  ]);
  const records = readLines("proposals-2.jsonl").map((line) => JSON.parse(line));
  expect([...serializeProposalLines(records)].join("")).toBe(readText("proposals-2.jsonl"));
});

test("proposals serialize to the same JSONL and the same table", () => {
  const proposals = readLines(detailFiles[0]).map((line) => JSON.parse(line));
  expect([...serializeProposalLines(proposals)].join("")).toBe(
    readText(detailFiles[0]).replaceAll('"version":1}', '"version":2}'),
  );
  expect([...serializeProposalTable(proposals)].join("")).toBe(readText(detailFiles[1]));
});

test.each([
  [logFiles[0], { "renal carcinoma": "rejected", "viral meningitis": "accepted", carditis: "applied", zzz: "skipped" }],
  [logFiles[1], { "renal carcinoma": "accepted", "viral meningitis": "pending", carditis: "accepted" }],
])("%s replays, and each event serializes to the same line", (file, expectedStates) => {
  const queue = new ReviewQueue();
  const record = vi.spyOn(queue, "recordEvent");
  const stripHeader = (line: string) => line.replace(/"version":\d+,("revision":\d+),"at":"[^"]*"/, "$1");
  for (const [index, line] of readLines(file).entries()) {
    replayLine(queue, line, { file, line: index + 1 });
    expect(stripHeader(formatLogLine(record.mock.calls[index][0], index + 1))).toBe(stripHeader(line));
  }
  const states = Object.fromEntries(
    queue.getEntries().map(({ proposal, decision }) => [proposal.label, decision.state]),
  );
  expect(states).toEqual({ "viral pneumonia": "pending", ...expectedStates });
});

test("rejections serialize to the same table", async () => {
  const { rejections } = await RejectionTable.read(
    await openTable(join(storedDirectory, "rejections-1.tsv"), requiredRejectionColumns),
  );
  expect(rejections[0]).toMatchObject({ term: { label: "renal carcinoma" }, conjunct: { id: "EX:0000005" } });
  const table = new RejectionTable();
  for (const rejection of rejections) table.add(rejection);
  expect(table.serialize()).toBe(readText("rejections-1.tsv"));
});

describe("a definer model", () => {
  const stored = definerModelFormat.serialize(readDefinerModel(join(storedDirectory, "definer-1.model")));
  const usedNames = new Set(
    [stored.screen, stored.judge].flatMap((trees) => Array.from(trees.features, (index) => stored.features[index])),
  );

  /** Writes the same trees with another feature list. */
  function writeModel(features: string[]) {
    const remapTrees = (trees) => ({
      ...trees,
      features: trees.features.map((index) => features.indexOf(stored.features[index])),
    });
    const content = { ...stored, features, screen: remapTrees(stored.screen), judge: remapTrees(stored.judge) };
    return join(
      createTempDirectory({ model: encodeStored({ ...definerModelFormat, serialize: () => content }, undefined) }),
      "model",
    );
  }

  test.each([
    ["in reverse order", stored.features.toReversed()],
    ["a subset", stored.features.filter((name) => usedNames.has(name))],
  ])("whose feature list is %s gives the same proposals and serializes to the same bytes", async (_, features) => {
    expect(features).not.toEqual(stored.features);
    const ontology = await loadOntology(["examples/diseases.obo"]);
    const terms = [{ label: "viral meningitis", definition: "A meningitis caused by a virus, often with headache." }];
    const defineTerms = (model: string) => createDefiner(ontology, { model }).define(terms);
    const path = writeModel(features);
    expect(defineTerms(path)).toEqual(defineTerms(join(storedDirectory, "definer-1.model")));
    expect(readFileSync(path).equals(encodeStored(definerModelFormat, readDefinerModel(path)))).toBe(true);
  });

  test("with an unknown feature is rejected with the feature's name", () => {
    expect(() => readDefinerModel(writeModel([...stored.features, "depth"]))).toThrow(/AX401 .*feature "depth"/);
  });
});

test.each(storedReaders.filter(({ name }) => /tagger|definer|index/.test(name)))(
  "$file may be gzipped",
  async ({ file, read }) => {
    const compressed = gzipSync(readFileSync(getSamplePath(file)));
    const copies = createTempDirectory({ complete: compressed, truncated: compressed.subarray(0, -20) });
    expect(await read({ path: join(copies, "complete"), getSamplePath })).toEqual(
      await read({ path: getSamplePath(file), getSamplePath }),
    );
    await expect(read({ path: join(copies, "truncated"), getSamplePath })).rejects.toThrow("AX120");
  },
);
