import { countBits } from "../../core/collections.ts";
import { Classifier, type SparseRow, type TrainingSet } from "../classifier.ts";
import type { Random } from "../random.ts";

const treeCount = 100;
/** The expected fraction of distinct rows in a bootstrap sample. */
const bootstrapFraction = 1 - 1 / Math.E;
/** The columns tried at each node. A column that does not split the node counts only towards `maxDrawCount`. */
const candidateColumnCount = 12;
const maxDrawCount = 48;
/**
 * A column that is present in a smaller fraction of the rows is never tried, which bounds the size of the bit matrix.
 */
const minColumnFraction = 1 / 1000;

interface ForestNode {
  /** -1 in a leaf. */
  readonly column: number;
  readonly present: ForestNode | undefined;
  readonly absent: ForestNode | undefined;
  /** In a leaf: the fraction of its rows in each class. */
  readonly classFractions: readonly number[] | undefined;
}

/**
 * Fully grown Gini trees, each on the distinct rows of a bootstrap sample. A column has one value, so a split only
 * tests for presence. The boosted trees' histograms need dense rows, and these rows have a few hundred of 100,000
 * columns.
 */
export function fitRandomForest(examples: TrainingSet, random: Random): Classifier {
  const grower = new SparseTreeGrower(examples, random);
  const trees = Array.from({ length: treeCount }, () => grower.growTree());
  const isPresent = new Uint8Array(examples.values.length);
  return new Classifier((row) => {
    const votes = new Float64Array(examples.classCount);
    for (const column of row) isPresent[column] = 1;
    for (let node of trees) {
      while (node.classFractions === undefined)
        node = (isPresent[node.column] ? node.present : node.absent) as ForestNode;
      for (let label = 0; label < votes.length; label++) votes[label] += node.classFractions[label] / treeCount;
    }
    for (const column of row) isPresent[column] = 0;
    return votes;
  });
}

type MutableForestNode = { -readonly [Field in keyof ForestNode]: ForestNode[Field] };

function createLeaf(): MutableForestNode {
  return { column: -1, present: undefined, absent: undefined, classFractions: undefined };
}

/** Rows are stored in blocks of 32, each of one class. A set of rows is a list of blocks, each with a bit mask. */
class SparseTreeGrower {
  private readonly random: Random;
  /** By block and bit, with only the columns that may be tried. */
  private readonly rows: (SparseRow | undefined)[] = [];
  private readonly classByBlock: Int32Array;
  /** For each column, from `maskStarts[column]` on: the rows of each block that have it. */
  private readonly columnMasks: Int32Array;
  private readonly maskStarts: Int32Array;
  /** A stack of the open nodes' rows, as pairs of block and mask. */
  private readonly stack: Int32Array;
  /** By class: the number of rows in the node. `presentCounts` counts those that have the column being tried. */
  private readonly classTotals: Int32Array;
  private readonly presentCounts: Int32Array;

  constructor({ rows, values, labels: answers, classCount: classes }: TrainingSet, random: Random) {
    const rowCountByColumn = new Int32Array(values.length);
    for (const row of rows) for (let offset = 0; offset < row.length; offset++) rowCountByColumn[row[offset]]++;
    const minRowCount = Math.max(2, minColumnFraction * rows.length);
    const classByBlock: number[] = [];
    for (let label = 0; label < classes; label++) {
      for (const row of rows.filter((_, index) => answers[index] === label)) {
        if (this.rows.length % 32 === 0) classByBlock.push(label);
        this.rows.push(row.filter((column) => rowCountByColumn[column] >= minRowCount));
      }
      while (this.rows.length % 32 !== 0) this.rows.push(undefined);
    }
    let eligibleColumnCount = 0;
    this.maskStarts = rowCountByColumn.map((count) =>
      count < minRowCount ? -1 : classByBlock.length * eligibleColumnCount++,
    );
    this.columnMasks = new Int32Array(classByBlock.length * eligibleColumnCount);
    for (const [index, row = []] of this.rows.entries()) {
      for (let offset = 0; offset < row.length; offset++)
        this.columnMasks[this.maskStarts[row[offset]] + (index >> 5)] |= 1 << index;
    }
    // Open nodes are disjoint, so they need at most one pair per row, and as many again during a split.
    this.stack = new Int32Array(4 * this.rows.length);
    this.random = random;
    this.classByBlock = Int32Array.from(classByBlock);
    this.classTotals = new Int32Array(classes);
    this.presentCounts = new Int32Array(classes);
  }

  growTree(): ForestNode {
    const { stack, classTotals, classByBlock } = this;
    const root = createLeaf();
    // Trees over sparse rows can be deeper than the call stack.
    const openNodes = [{ node: root, from: 0, to: this.drawSample() }];
    for (let next = openNodes.pop(); next !== undefined; next = openNodes.pop()) {
      const { node, from, to } = next;
      let rowCount = 0;
      for (let label = 0; label < classTotals.length; label++) classTotals[label] = 0;
      for (let offset = from; offset < to; offset += 2) {
        const count = countBits(stack[offset + 1]);
        classTotals[classByBlock[stack[offset]]] += count;
        rowCount += count;
      }
      if (rowCount > 0 && classTotals[classByBlock[stack[from]]] < rowCount)
        node.column = this.findBestColumn(from, to, rowCount);
      if (node.column < 0) {
        const classFractions: number[] = [];
        for (let label = 0; label < classTotals.length; label++)
          classFractions.push(classTotals[label] / Math.max(1, rowCount));
        node.classFractions = classFractions;
        continue;
      }
      node.present = createLeaf();
      node.absent = createLeaf();
      const presentEnd = this.selectRows(node.column, 0, from, to, to);
      const absentEnd = this.selectRows(node.column, -1, from, to, from);
      stack.copyWithin(absentEnd, to, presentEnd);
      const end = absentEnd + presentEnd - to;
      openNodes.push({ node: node.absent, from, to: absentEnd }, { node: node.present, from: absentEnd, to: end });
    }
    return root;
  }

  /** Writes a tree's sample of rows to the bottom of `stack`, and returns its end offset. */
  private drawSample(): number {
    const { stack, rows } = this;
    let end = 0;
    for (let block = 0; block < this.classByBlock.length; block++) {
      let mask = 0;
      for (let bit = 0; bit < 32 && rows[32 * block + bit] !== undefined; bit++) {
        if (this.random() < bootstrapFraction) mask |= 1 << bit;
      }
      if (mask === 0) continue;
      stack[end++] = block;
      stack[end++] = mask;
    }
    return end;
  }

  /** Columns are drawn from the node's rows, since nearly all other columns are absent from the node. */
  private findBestColumn(from: number, to: number, rowCount: number): number {
    let bestColumn = -1;
    let bestPurity = 0;
    for (let draw = 0, triedCount = 0; triedCount < candidateColumnCount && draw < maxDrawCount; draw++) {
      const row = this.drawRow(from, to);
      if (row.length === 0) continue;
      const column = row[(this.random() * row.length) | 0];
      const purity = this.computeSplitPurity(column, from, to, rowCount);
      if (purity > 0) triedCount++;
      if (purity <= bestPurity) continue;
      bestColumn = column;
      bestPurity = purity;
    }
    return bestColumn;
  }

  /** Picks a random block, then its nearest row to a random bit. */
  private drawRow(from: number, to: number): SparseRow {
    const choice = (this.random() * 16 * (to - from)) | 0;
    const offset = from + 2 * (choice >> 5);
    const mask = this.stack[offset + 1];
    const bit = 31 - Math.clz32(mask & (-1 >>> choice) || mask);
    return this.rows[32 * this.stack[offset] + bit] as SparseRow;
  }

  /** Higher where the Gini impurity of the two sides is lower, and 0 if one side is empty. */
  private computeSplitPurity(column: number, from: number, to: number, rowCount: number): number {
    const { stack, columnMasks, classByBlock, presentCounts, classTotals } = this;
    const start = this.maskStarts[column];
    for (let offset = from; offset < to; offset += 2) {
      presentCounts[classByBlock[stack[offset]]] += countBits(stack[offset + 1] & columnMasks[start + stack[offset]]);
    }
    let presentCount = 0;
    let presentSquares = 0;
    let absentSquares = 0;
    for (let label = 0; label < presentCounts.length; label++) {
      const count = presentCounts[label];
      presentCount += count;
      presentSquares += count * count;
      absentSquares += (classTotals[label] - count) * (classTotals[label] - count);
      presentCounts[label] = 0;
    }
    return presentCount === rowCount ? 0 : presentSquares / presentCount + absentSquares / (rowCount - presentCount);
  }

  /**
   * Writes the rows that have `column` (or lack it, if `flip` is -1) to `stack` at `outputOffset`. Returns the end
   * offset.
   */
  private selectRows(column: number, flip: 0 | -1, from: number, to: number, outputOffset: number): number {
    const { stack, columnMasks } = this;
    const start = this.maskStarts[column];
    let end = outputOffset;
    for (let offset = from; offset < to; offset += 2) {
      const block = stack[offset];
      const mask = stack[offset + 1] & (columnMasks[start + block] ^ flip);
      if (mask === 0) continue;
      stack[end++] = block;
      stack[end++] = mask;
    }
    return end;
  }
}
