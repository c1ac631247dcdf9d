// Estimates the ICD-10 coefficients of src/terminology/builtin/match-weights.ts by maximum likelihood, and prints them.
import { loadCorpus } from "../../scripts/corpus/load.ts";
import { readCompressedData } from "../../scripts/corpus/sources.ts";
import { ContextWindowFinder } from "../../src/tagger/components/linker/context-window.ts";
import { findCandidates } from "../../src/terminology/builtin/candidates.ts";
import { getCode } from "../../src/terminology/builtin/code-systems.ts";
import { Coder } from "../../src/terminology/builtin/coder.ts";
import { computeFeatures, featureNames } from "../../src/terminology/builtin/match-features.ts";
import { loadTerminology } from "../../src/terminology/builtin/terminology.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { countBelow, type Span } from "../../src/text/offsets.ts";
import { Tokenizer } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { cim10 } from "./vocabularies.ts";

interface CodedText {
  readonly lang: LanguageCode;
  readonly text: string;
  readonly mentions: readonly { readonly span: Span; readonly code: string }[];
}

/** The feature vectors of one mention's candidates, by category. */
interface Example {
  readonly categories: readonly { readonly isCorrect: boolean; readonly vectors: readonly number[][] }[];
}

const epochCount = 300;
const learningRate = 0.5;
const l2Penalty = 0.6;
/** Matches the long and the residual labels, which no clinician writes. */
const unusedLabelPattern = /(?: \S+){6}|autre|other|class|specified|[([*]/i;

export async function fitCodeWeights(): Promise<void> {
  const examples = collectExamples([...listCorpusTexts(), ...(await listLabelTexts())]);
  const weights = new Float64Array(featureNames.length);
  // Full-batch AdaGrad.
  const squaredGradients = new Float64Array(featureNames.length);
  for (let epoch = 0; epoch < epochCount; epoch++) {
    const gradient = weights.map((weight) => l2Penalty * weight);
    for (const example of examples) addGradient(gradient, example, weights);
    gradient[featureNames.indexOf("inert")] = 0;
    for (const [index, value] of gradient.entries()) {
      squaredGradients[index] += value * value;
      weights[index] -= (learningRate * value) / Math.sqrt(squaredGradients[index] + 1);
    }
  }
  console.log(featureNames.map((name, index) => `${name}: ${Number(weights[index].toFixed(1))},`).join("\n"));
}

/** Each category competes with the odds of its best name, and no link has odds of 1. */
function addGradient(gradient: Float64Array, { categories }: Example, weights: Float64Array): void {
  const scoreVector = (vector: readonly number[]): number =>
    vector.reduce((sum, value, index) => sum + value * weights[index], 0);
  const best = categories.map(({ vectors }) => vectors.reduce((a, b) => (scoreVector(b) > scoreVector(a) ? b : a)));
  const odds = best.map((vector) => Math.exp(scoreVector(vector)));
  const total = odds.reduce((sum, value) => sum + value, 1);
  for (const [category, vector] of best.entries()) {
    const error = odds[category] / total - Number(categories[category].isCorrect);
    for (let index = 0; index < vector.length; index++) gradient[index] += error * vector[index];
  }
}

/** A mention that recurs with the same context is one example. */
function collectExamples(texts: readonly CodedText[]): Example[] {
  const table = new WordTable();
  const [tokenizer, excerptTokenizer] = [new Tokenizer(table), new Tokenizer(table)];
  const coders = new Map<LanguageCode, Coder>();
  const exampleByKey = new Map<string, Example>();
  for (const { lang, text, mentions } of texts) {
    const coder = coders.getOrInsertComputed(lang, () => new Coder(loadTerminology(lang), lang, table));
    const tokens = tokenizer.tokenize(text);
    for (const { span, code } of mentions) {
      const [from, to] = [
        countBelow(tokens.ends, span[0] + 1, tokens.count),
        countBelow(tokens.starts, span[1], tokens.count),
      ];
      const window = new ContextWindowFinder(coder).findWindow(tokens, { from, to }, "ICD10");
      const excerpt = excerptTokenizer.createExcerpt(tokens, window.from, window.to);
      const mention = { from: from - window.from, to: to - window.from };
      const query = coder.buildQuery(excerpt, mention, "ICD10");
      if (query === undefined) continue;
      const { terminology } = coder;
      const lexicalMatches = terminology.vocabulary.lexicon.lookUp(excerpt, mention.from, mention.to);
      const candidates = findCandidates(terminology, query, lexicalMatches);
      const categories = Array.from(
        Map.groupBy(candidates, (candidate) => candidate.code.slice(0, 3)),
        ([category, members]) => ({
          isCorrect: code.startsWith(category),
          vectors: members.map(({ name, match }) => [...(computeFeatures(terminology, query, name, match) ?? [])]),
        }),
      );
      exampleByKey.getOrInsert(`${lang} ${excerpt.text.toLowerCase()}`, { categories });
    }
  }
  return [...exampleByKey.values()];
}

function listCorpusTexts(): CodedText[] {
  return loadCorpus()
    .filter(({ split }) => split === "train")
    .map(({ lang, text, entities }) => ({
      lang,
      text,
      mentions: entities
        .filter(({ concepts }) => concepts[0]?.id.startsWith("ICD10:"))
        .map(({ spans, concepts }) => ({ span: spans[0], code: getCode(concepts[0].id) })),
    }));
}

/** Returns the labels of CIM-10 and of ICD-10-CM, down to their fourth character. */
async function listLabelTexts(): Promise<CodedText[]> {
  const labels: [LanguageCode, code: string, label: string][] = [];
  for await (const entries of readVocabulary({ path: cim10.path }))
    for (const { id, name } of entries)
      if (id.length <= 4) labels.push(["fr", id, name.replace(/,? sans précision$/, "")]);
  const tabular = readCompressedData("open/diseases/icd10cm-tabular-2026.xml.gz");
  for (const [, code, name] of tabular.matchAll(/<name>(\w{3}(?:\.\w)?)<\/name>\s*<desc>([^<]+)/g))
    labels.push(["en", code, name.replace(/,? unspecified$/, "")]);
  return labels
    .filter(([, code, text]) => code < "V" && !unusedLabelPattern.test(text))
    .map(([lang, code, text]) => ({ lang, text, mentions: [{ span: [0, text.length], code }] }));
}
