/** `digest` identifies an encoder. `name` is only for messages, since its directory may be renamed. */
export interface EncoderIdentity {
  readonly name: string;
  readonly digest: number;
}

/** A pretrained model that maps semantically similar texts to similar vectors. */
export interface Encoder {
  readonly identity: EncoderIdentity;
  /**
   * Yields the index and the vector of each of `texts`, in any order. A quantized model's vector depends slightly on
   * the other texts of the call.
   */
  encode(texts: readonly string[]): AsyncIterable<readonly [index: number, vector: Float32Array]>;
}

/** A sample of semantically unrelated names, from which the centroid is estimated. */
const unrelatedNames = `abdomen, acide lactique, allergy test, amputation, anémie, antibiotics, artère rénale, bacteria,
  blood pressure, brûlure, cartilage, cathéter, cell division, chirurgie du dos, cough, digestion, enfant, enzyme,
  épilepsie, hospital, insuline, lung cancer, microscope, moustique, nurse, paracetamol, Portugal, pregnancy,
  radiographie, skin rash, sommeil, virus`.split(/,\s+/);

/**
 * Some encoders are anisotropic: every cosine is high. The returned encoder subtracts the centroid of `unrelatedNames`
 * and normalizes to length 1, so that unrelated names have a dot product near 0.
 */
export async function createCenteredEncoder(encoder: Encoder): Promise<Encoder> {
  const centroid: number[] = [];
  for await (const [, vector] of encoder.encode(unrelatedNames)) {
    for (const [dimension, value] of normalizeVector(vector).entries())
      centroid[dimension] = (centroid[dimension] ?? 0) + value / unrelatedNames.length;
  }
  return {
    identity: encoder.identity,
    async *encode(texts: readonly string[]): AsyncGenerator<readonly [number, Float32Array]> {
      for await (const [index, vector] of encoder.encode(texts)) {
        yield [index, normalizeVector(normalizeVector(vector).map((value, dimension) => value - centroid[dimension]))];
      }
    },
  };
}

function normalizeVector(vector: Float32Array): Float32Array {
  const norm = Math.hypot(...vector) || 1;
  return vector.map((value) => value / norm);
}
