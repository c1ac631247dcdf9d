import { TopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { SearchWords, TermRetriever } from "../ontology-index/term-retriever.ts";

const neighbourCount = 30;
const nearestCount = 40;
const describingTermCount = 5;
/**
 * The weight of the label cosine in the similarity of two terms. The remainder is that of label and definition
 * together.
 */
const labelWeight = 0.4;
const maxSampleSize = 400;

/** The nearest existing terms by each measure, most similar first. */
export interface NearestTerms {
  readonly overall: readonly Id[];
  readonly label: readonly Id[];
  readonly text: readonly Id[];
  /** The terms whose text covers the largest fraction of the query's label. */
  readonly describing: readonly Id[];
}

export interface SimilarityStats {
  /** The maximum cosines of the label and of the text. */
  readonly label: number;
  readonly text: number;
  /** The two highest similarities. */
  readonly best: number;
  readonly second: number;
  readonly mean: number;
}

/** Scores all existing terms against one query at a time. Scores range from 0 to 1 and refer to the latest query. */
export class SimilarityScorer {
  private readonly retriever: TermRetriever;
  /** Indexed by document. The first two are dot products, which become cosines when divided by the document's norm. */
  private readonly labelSums: Float32Array;
  private readonly textSums: Float32Array;
  private readonly labelCoverages: Float32Array;

  constructor(retriever: TermRetriever) {
    this.retriever = retriever;
    this.labelSums = new Float32Array(retriever.ids.length);
    this.textSums = new Float32Array(retriever.ids.length);
    this.labelCoverages = new Float32Array(retriever.ids.length);
  }

  /** `excludedId` is the query term itself, which is never its own neighbour. */
  setQuery({ label, text }: SearchWords, excludedId: Id | undefined): NearestTerms {
    const { labels, texts, documents, ids } = this.retriever;
    labels.computeDotProducts(label, this.labelSums);
    texts.computeDotProducts(text, this.textSums);
    texts.computeCoverage(label, this.labelCoverages);
    const document = excludedId === undefined ? -1 : (documents[excludedId] ?? -1);
    if (document >= 0) this.labelSums[document] = this.textSums[document] = this.labelCoverages[document] = 0;
    const topKLists = [neighbourCount, nearestCount, nearestCount, describingTermCount].map(
      (count) => new TopK<number>(count),
    );
    this.collectTopK(topKLists[0], topKLists[1], topKLists[2], topKLists[3]);
    const [overall, byLabel, byText, describing] = topKLists.map(({ items }) =>
      items.map((documentIndex) => ids[documentIndex]),
    );
    return { overall, label: byLabel, text: byText, describing };
  }

  getLabelCosine(id: Id): number {
    const { documents, labels } = this.retriever;
    return documents[id] >= 0 ? Math.fround(this.labelSums[documents[id]] * labels.inverseNorms[documents[id]]) : 0;
  }

  getTextCosine(id: Id): number {
    const { documents, texts } = this.retriever;
    return documents[id] >= 0 ? Math.fround(this.textSums[documents[id]] * texts.inverseNorms[documents[id]]) : 0;
  }

  /** Returns the fraction of the query's label that the text of class `id` contains. */
  getLabelCoverage(id: Id): number {
    const { documents } = this.retriever;
    return documents[id] >= 0 ? this.labelCoverages[documents[id]] : 0;
  }

  getSimilarity(id: Id): number {
    return combineCosines(this.getLabelCosine(id), this.getTextCosine(id));
  }

  /** Returns statistics of the similarity of `classes` to the query, from a sample of at most `maxSampleSize`. */
  computeStats(classes: readonly Id[]): SimilarityStats {
    let [label, text, best, second, mean] = [0, 0, 0, 0, 0];
    const stride = Math.ceil(classes.length / maxSampleSize);
    for (let index = 0; index < classes.length; index += stride) {
      const labelCosine = this.getLabelCosine(classes[index]);
      const textCosine = this.getTextCosine(classes[index]);
      const similarity = combineCosines(labelCosine, textCosine);
      if (labelCosine > label) label = labelCosine;
      if (textCosine > text) text = textCosine;
      if (similarity > second) second = Math.min(best, similarity);
      if (similarity > best) best = similarity;
      mean += (textCosine * stride) / classes.length;
    }
    return { label, text, best, second, mean };
  }

  /**
   * Only this and the dot products are linear in the ontology's size, so it is a single pass that rarely makes a call.
   */
  private collectTopK(overall: TopK<number>, label: TopK<number>, text: TopK<number>, describing: TopK<number>): void {
    const { labelSums, textSums, labelCoverages } = this;
    const labelScales = this.retriever.labels.inverseNorms;
    const textScales = this.retriever.texts.inverseNorms;
    const thresholds = new Float64Array(4);
    for (let document = 0; document < labelSums.length; document++) {
      const labelCosine = Math.fround(labelSums[document] * labelScales[document]);
      const textCosine = Math.fround(textSums[document] * textScales[document]);
      const similarity = combineCosines(labelCosine, textCosine);
      if (similarity > thresholds[0]) thresholds[0] = overall.add(document, similarity);
      if (labelCosine > thresholds[1]) thresholds[1] = label.add(document, labelCosine);
      if (textCosine > thresholds[2]) thresholds[2] = text.add(document, textCosine);
      if (labelCoverages[document] > thresholds[3]) thresholds[3] = describing.add(document, labelCoverages[document]);
    }
  }
}

function combineCosines(labelCosine: number, textCosine: number): number {
  return Math.fround(labelWeight * labelCosine + (1 - labelWeight) * textCosine);
}
