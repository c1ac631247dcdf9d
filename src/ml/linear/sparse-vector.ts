/** Indices and their values, refilled in place so that hot paths allocate nothing. */
export class SparseVector {
  count = 0;
  readonly indices: Int32Array;
  readonly values: Float64Array;

  constructor(capacity: number) {
    this.indices = new Int32Array(capacity);
    this.values = new Float64Array(capacity);
  }

  add(index: number, value: number): void {
    this.indices[this.count] = index;
    this.values[this.count++] = value;
  }
}

/** Rows are summed four columns at a time, which keeps the sums in registers, so widths are multiples of four. */
export function getPaddedWidth(columnCount: number): number {
  return 4 * Math.ceil(columnCount / 4);
}

/** Writes the sum of the rows of `matrix`, weighted by `vector`, to `sums` at `offset`. */
export function sumRows(
  matrix: Float32Array,
  width: number,
  vector: SparseVector,
  sums: Float32Array,
  offset: number,
): void {
  const { indices, values, count } = vector;
  for (let column = 0; column < width; column += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let entry = 0; entry < count; entry++) {
      // The mask tells the compiler that the additions below cannot overflow.
      const cell = (Math.imul(indices[entry], width) + column) & 0x3fffffff;
      const value = values[entry];
      a += value * matrix[cell];
      b += value * matrix[cell + 1];
      c += value * matrix[cell + 2];
      d += value * matrix[cell + 3];
    }
    sums[offset + column] = a;
    sums[offset + column + 1] = b;
    sums[offset + column + 2] = c;
    sums[offset + column + 3] = d;
  }
}
