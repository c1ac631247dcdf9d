import { readFileSync } from "node:fs";
import { join } from "node:path";
import { replayLine } from "../../src/curation/formats/review-log.ts";
import { getRejectedConjuncts, toReviewedProposal } from "../../src/curation/review/decision.ts";
import { ReviewQueue, toQueueRow } from "../../src/curation/review/queue.ts";
import { createDefiner } from "../../src/definer/create.ts";
import { readStored } from "../../src/io/stored.ts";
import { loadOntology } from "../../src/owl/load.ts";
import type { Ontology } from "../../src/owl/model/ontology.ts";
import { checkpointFormat } from "../../src/tagger/batch/checkpoint.ts";
import { createTagger } from "../../src/tagger/create.ts";
import { LanguageDetector } from "../../src/tagger/detection.ts";
import { languageModelFormat } from "../../src/tagger/formats/model-file.ts";
import { Tokenizer } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { createReaders, fixturesDirectory, type SampleReader } from "./readers.ts";

type StoredReadFunction = SampleReader["read"];

const note = { id: "", text: "Pas de fièvre ni de toux. Traitement par furosémide et ramipril." };
let diseases: Ontology | undefined;

const readTaggerSample: StoredReadFunction = async ({ path }) =>
  (await createTagger({ model: path })).tag(note).entities.map(({ text, group, score }) => [text, group, score]);

const readIndexSample: StoredReadFunction = async ({ path, getSamplePath }) => {
  const linker = await createTagger({ model: getSamplePath("../stored/tagger-1.model"), vocabularies: [path] });
  return linker.tag(note).entities.flatMap(({ concepts }) => concepts.map(({ id, label }) => [id, label]));
};

const readLanguageModelSample: StoredReadFunction = async ({ path }) => {
  const detector = new LanguageDetector(readStored(languageModelFormat, path));
  const tokenizer = new Tokenizer(new WordTable());
  return ["Sa mère a une douleur.", "She denies chest pain."].map((text) => detector.detect(tokenizer.tokenize(text)));
};

const readDefinerSample: StoredReadFunction = async ({ path }) => {
  diseases ??= await loadOntology([join(fixturesDirectory, "../../examples/diseases.obo")]);
  const term = { label: "viral meningitis", definition: "A meningitis caused by a virus." };
  const [{ parents, restrictions }] = createDefiner(diseases, { model: path }).define([term]);
  return [parents.map(({ label }) => label), restrictions.map(({ role, filler }) => [role.label, filler.label])];
};

const readCheckpointSample: StoredReadFunction = async ({ path }) => readStored(checkpointFormat, path);

/** Each reader loads a file that axiomine serialized, and then uses it. */
export const storedReaders: readonly SampleReader[] = createReaders("checksummed", {
  "model/tagger": ["../stored/tagger-1.model", readTaggerSample],
  "model/paper": ["../stored/paper-tagger-1.model", readTaggerSample],
  "model/languages": ["../stored/languages-1.model", readLanguageModelSample],
  "model/definer": ["../stored/definer-1.model", readDefinerSample],
  index: ["../stored/vocabulary-1.index", readIndexSample],
  checkpoint: ["../stored/checkpoint-1", readCheckpointSample],
});

const readReviewLogSample: StoredReadFunction = async ({ path: file }) => {
  const queue = new ReviewQueue();
  for (const [index, text] of readFileSync(file, "utf8").split("\n").entries()) {
    if (text.trim() !== "") replayLine(queue, text, { file, line: index + 1 });
  }
  return queue.getEntries().map((entry) => [toQueueRow(entry), toReviewedProposal(entry), getRejectedConjuncts(entry)]);
};

/** The log is text that users may read and merge, so it has no checksum. */
export const reviewReaders: readonly SampleReader[] = createReaders("binary", {
  "review-log": ["../review-1/decisions.jsonl", readReviewLogSample],
});
