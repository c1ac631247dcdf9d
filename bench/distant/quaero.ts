import { type AnyTaggerModel, createRecogniser } from "../../src/tagger/components/ner/recognisers.ts";
import { segmentTokens } from "../../src/tagger/doc.ts";
import type { AnnotatedDocument, EntityAnnotation, TextDocument } from "../../src/tagger/entity.ts";
import { EntityScorer, StringScorer } from "../../src/tagger/evaluation/entities.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { DistantLabeller } from "../../src/tagger/training/distant/labeller.ts";
import { readDistantSources } from "../../src/tagger/training/distant/sources.ts";
import { combiners, trainSvmTagger } from "../../src/tagger/training/distant/svm.ts";
import { trainDistantTagger } from "../../src/tagger/training/distant/train.ts";
import { fitTagger } from "../../src/tagger/training/train.ts";
import { createTrainingConfig } from "../../src/tagger/training/train-tagger.ts";
import type { Vocabulary } from "../../src/terminology/vocabulary.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { cim10, drugs, generalFrenchPaths, meshEnglish, senseInventory } from "../accuracy/vocabularies.ts";
import { getDataPath } from "../data.ts";
import { printTable } from "../measure.ts";

const options = {
  lang: "fr",
  vocabularies: [
    ...generalFrenchPaths,
    cim10,
    drugs,
    ...["babelon", "synonyms"].map((name) => ({
      path: getDataPath("vocab", "as-published", `hp-fr.${name}.tsv`),
      group: "DISO",
    })),
    meshEnglish,
  ],
  abbreviations: [senseInventory],
  raw: ["abstracts", "case-reports", "leaflets"].map((name) => getDataPath("raw", `fr-${name}.jsonl.gz`)),
} as const;

type DocumentsByGenre = readonly (readonly AnnotatedDocument[])[];
type Annotator = (document: TextDocument) => readonly EntityAnnotation[];
/** F1 on each genre. */
type FormattedScores = Readonly<Record<"exact" | "strings", string>>;

/**
 * Measures both recipes and the learning curve. Calls the functions behind `train tagger`, so that the seeds are loaded
 * only once.
 */
export async function measureQuaero(split: string): Promise<void> {
  const [train, evaluation] = [await loadGenres("train"), await loadGenres(split)];
  const { seeds, texts } = await readDistantSources(options);
  const settings = createTrainingConfig(options, seeds);
  const scoreModel = (model: AnyTaggerModel): FormattedScores =>
    scoreAnnotator(evaluation, createAnnotator(model, seeds));
  const labeller = new DistantLabeller(seeds, settings.lang, settings.wordPriors);
  const labellerScores = scoreAnnotator(evaluation, (document) => labeller.labelDocument(document).annotations);
  const defaultScores = scoreModel(trainDistantTagger(seeds, texts, [], settings).model);
  const paperRows = combiners.flatMap((combiner) =>
    [0, 100].map((percent) => {
      const { model, accuracy } = trainSvmTagger(seeds, texts, takePercent(train, percent), { ...settings, combiner });
      const { exact, strings } = scoreModel(model);
      return [`paper, ${combiner}`, `${percent}%`, exact, strings, accuracy.combined];
    }),
  );
  printTable(
    ["recipe", "gold", "exact F1", "strings only", "accuracy on held-out seeds"],
    [
      ["ours", "0%", defaultScores.exact, defaultScores.strings, ""],
      ["our labeller alone", "0%", labellerScores.exact, labellerScores.strings, ""],
      ...paperRows,
    ],
  );

  const curve = [3, 10, 25, 100].map((percent) => {
    const gold = takePercent(train, percent);
    const { model, isUsed } = trainDistantTagger(seeds, texts, gold, settings);
    return [`${percent}%`, scoreModel(fitTagger(gold, settings)).exact, scoreModel(model).exact, isUsed ? "yes" : "no"];
  });
  printTable(["gold", "gold alone", "mixed", "raw text used"], [["0%", "", defaultScores.exact, "yes"], ...curve]);
}

function createAnnotator(model: AnyTaggerModel, seeds: Vocabulary): Annotator {
  const table = new WordTable();
  const recogniser = createRecogniser(model, table, seeds, model.minScore);
  return ({ text }) => {
    const tokens = tokenize(text, table);
    const mentions = recogniser.findMentions(segmentTokens(tokens));
    return mentions.map(({ group, from, to }) => ({ group, spans: [[tokens.starts[from], tokens.ends[to - 1]]] }));
  };
}

function scoreAnnotator(genres: DocumentsByGenre, annotate: Annotator): FormattedScores {
  const scores = genres.map((documents) => {
    const [exact, strings] = [new EntityScorer(), new StringScorer()];
    for (const document of documents) {
      const predicted = annotate(document);
      exact.addDocument(document.annotations, predicted);
      strings.addDocument(document, predicted);
    }
    return [exact.computeScores().all.f1, strings.computeScores().selected.f1];
  });
  const [exact, strings] = [0, 1].map((kind) => scores.map((genreScores) => genreScores[kind].toFixed(1)).join(" / "));
  return { exact, strings };
}

async function loadGenres(split: string): Promise<DocumentsByGenre> {
  const corpora = await Promise.all(
    ["EMEA", "MEDLINE"].map((genre) => readCorpus(getDataPath("corpora", "quaero", split, genre))),
  );
  return corpora.map(({ documents }) => documents);
}

/** Returns the first `percent` percent of each genre's documents. */
function takePercent(genres: DocumentsByGenre, percent: number): AnnotatedDocument[] {
  return genres.flatMap((documents) => documents.slice(0, Math.round((documents.length * percent) / 100)));
}
