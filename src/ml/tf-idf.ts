import { buildPostings, createPostingsFromLists, getPostingList, type Postings } from "./postings.ts";

const ridgePenalty = 0.4;
const ridgeIterationCount = 8;

export function computeIdf(documentFrequency: number, documentCount: number): number {
  return Math.log(1 + (documentCount + 1) / (documentFrequency + 1));
}

/** An inverted index that scores a term set against every document. Term frequencies are binary, weighted by IDF. */
export class TfIdfIndex {
  /** By document: the reciprocal of its vector's L2 norm. */
  readonly inverseNorms: Float32Array;
  private readonly terms: Postings;
  private readonly postings: Postings;
  private readonly weights: Float32Array;
  /** By term. All values are 0 between calls. */
  private readonly scratch: Float32Array;

  constructor(documents: readonly (readonly number[])[], termCount: number) {
    this.terms = createPostingsFromLists(documents);
    const { starts, items } = this.terms;
    this.postings = buildPostings(termCount, (add) => {
      for (let document = 0; document < documents.length; document++) {
        for (let offset = starts[document]; offset < starts[document + 1]; offset++) add(items[offset], document);
      }
    });
    this.scratch = new Float32Array(termCount);
    this.weights = new Float32Array(termCount);
    for (let term = 0; term < termCount; term++) {
      this.weights[term] = computeIdf(this.getDocumentFrequency(term), documents.length) ** 2;
    }
    this.inverseNorms = Float32Array.from(documents, (terms) => 1 / Math.sqrt(this.sumWeights(terms) || 1));
  }

  getTerms(document: number): Int32Array {
    return getPostingList(this.terms, document);
  }

  hasTerm(document: number, term: number): boolean {
    const { starts, items } = this.terms;
    for (let offset = starts[document]; offset < starts[document + 1]; offset++)
      if (items[offset] === term) return true;
    return false;
  }

  getDocumentFrequency(term: number): number {
    return this.postings.starts[term + 1] - this.postings.starts[term];
  }

  getDocuments(term: number): Int32Array {
    return getPostingList(this.postings, term);
  }

  /** Writes a score for each document to `output`. Multiplied by `inverseNorms`, it is the cosine with `terms`. */
  computeDotProducts(terms: readonly number[], output: Float32Array): void {
    this.sumSharedWeights(terms, 1 / Math.sqrt(this.sumWeights(terms) || 1), output);
  }

  /** Writes to `output`, for each document, the fraction of the weight of `terms` that it contains. */
  computeCoverage(terms: readonly number[], output: Float32Array): void {
    this.sumSharedWeights(terms, 1 / (this.sumWeights(terms) || 1), output);
  }

  /**
   * Returns the coefficients of the linear combination of `documents` that is nearest to a query, by ridge regression.
   * `cosines` are their cosines with the query. Unlike cosines, the coefficients do not let ten near duplicates
   * outweigh the one document that has the query's other terms.
   */
  fitRidgeWeights(documents: readonly number[], cosines: readonly number[]): Float64Array {
    const { length } = documents;
    const similarities = this.computeCosineMatrix(documents);
    const weights = new Float64Array(length);
    for (let iteration = 0; iteration < ridgeIterationCount; iteration++) {
      for (let row = 0; row < length; row++) {
        let residual = cosines[row];
        for (let column = 0; column < length; column++)
          residual -= similarities[row * length + column] * weights[column];
        weights[row] = residual / (1 + ridgePenalty);
      }
    }
    return weights;
  }

  /**
   * Returns the log ratio, per query term, of the terms' likelihood in `documents` to that in all documents: naive
   * Bayes with `documents` as an ad hoc class. `isInQuery` is indexed by term.
   */
  computeLogLikelihoodRatio(documents: readonly number[], isInQuery: Uint8Array, queryLength: number): number {
    const { scratch: counts } = this;
    const { starts, items: terms } = this.terms;
    const sharedTerms: number[] = [];
    for (const document of documents) {
      for (let offset = starts[document], end = starts[document + 1]; offset < end; offset++) {
        if (isInQuery[terms[offset]] === 1 && counts[terms[offset]]++ === 0) sharedTerms.push(terms[offset]);
      }
    }
    let total = 0;
    for (const term of sharedTerms) {
      // Absolute discounting: a term that occurs in one document is weak evidence about the class.
      const rate = (counts[term] - 0.8) / (documents.length + 2);
      total += Math.log1p((rate * this.inverseNorms.length) / (this.getDocumentFrequency(term) + 5));
      counts[term] = 0;
    }
    return total / (queryLength + 3);
  }

  /** Returns the pairwise cosines of `documents`, with 0 on the diagonal. */
  private computeCosineMatrix(documents: readonly number[]): Float32Array {
    const { scratch, inverseNorms, weights } = this;
    const { starts, items: terms } = this.terms;
    const { length } = documents;
    const similarities = new Float32Array(length * length);
    for (let row = 1; row < length; row++) {
      const [startOffset, endOffset] = [starts[documents[row]], starts[documents[row] + 1]];
      for (let offset = startOffset; offset < endOffset; offset++) scratch[terms[offset]] = weights[terms[offset]];
      for (let column = 0; column < row; column++) {
        const end = starts[documents[column] + 1];
        let dotProduct = 0;
        for (let offset = starts[documents[column]]; offset < end; offset++) dotProduct += scratch[terms[offset]];
        const cosine = dotProduct * inverseNorms[documents[row]] * inverseNorms[documents[column]];
        similarities[row * length + column] = similarities[column * length + row] = cosine;
      }
      for (let offset = startOffset; offset < endOffset; offset++) scratch[terms[offset]] = 0;
    }
    return similarities;
  }

  private sumSharedWeights(terms: readonly number[], scale: number, output: Float32Array): void {
    const { starts, items } = this.postings;
    output.fill(0);
    for (const term of terms) {
      const weight = scale * this.weights[term];
      for (let offset = starts[term], end = starts[term + 1]; offset < end; offset++) output[items[offset]] += weight;
    }
  }

  private sumWeights(terms: readonly number[]): number {
    let weight = 0;
    for (let offset = 0; offset < terms.length; offset++) weight += this.weights[terms[offset]];
    return weight;
  }
}
