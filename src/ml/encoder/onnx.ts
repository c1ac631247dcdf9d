import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import type * as Tokenizers from "@huggingface/tokenizers";
import type * as Runtime from "onnxruntime-common";
import { AxiomineError } from "../../core/error.ts";
import { computeDigest } from "../../io/digest.ts";
import { isFile, readFileBytes } from "../../io/files.ts";
import type { Encoder } from "./encoder.ts";
import { createInvalidEncoderError, createMissingPeerDependencyError } from "./errors.ts";
import { findEncoderFiles } from "./files.ts";

/** Texts are truncated to this many subwords. A name's prefix identifies it, and every encoder accepts this length. */
const maxSubwordCount = 48;
const maxCharacterCount = 1000;
const subwordsPerBatch = 512;
const tokenOutputNames = ["last_hidden_state", "token_embeddings"];
/** Disables the runtime's logging, and the spinning of its threads between two mentions. */
const sessionOptions = { logSeverityLevel: 4, extra: { session: { intra_op: { allow_spinning: "0" } } } } as const;

/** Opens the ONNX sentence encoder in `directory`. A text's vector is the sum of its subwords' vectors. */
export async function openEncoder(directory: string, threadCount: number = availableParallelism()): Promise<Encoder> {
  const files = findEncoderFiles(directory);
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const runtime = requirePeerDependency<typeof Runtime>("onnxruntime-node");
  const tokenizer = await withEncoderErrorMapping(files.tokenizer, "Invalid tokenizer file", () =>
    readTokenizer(directory),
  );
  const session = await withEncoderErrorMapping(files.model, "Invalid or unsupported ONNX model", () =>
    runtime.InferenceSession.create(files.model, { ...sessionOptions, intraOpNumThreads: threadCount }),
  );
  const outputName = tokenOutputNames.find((name) => session.outputNames.includes(name));
  if (outputName === undefined)
    throw createInvalidEncoderError(files.model, `The model has no output named ${tokenOutputNames[0]}.`);

  const runBatch = async (rows: readonly number[][]): Promise<Runtime.Tensor> => {
    const ids = BigInt64Array.from(rows.flat(), BigInt);
    const inputs = { input_ids: ids, attention_mask: ids.map(() => 1n), token_type_ids: ids.map(() => 0n) };
    const feeds = Object.entries(inputs)
      .filter(([name]) => session.inputNames.includes(name))
      .map(([name, values]) => [name, new runtime.Tensor("int64", values, [rows.length, rows[0].length])]);
    const outputs = await withEncoderErrorMapping(files.model, "The model failed on its tokenizer's output", () =>
      session.run(Object.fromEntries(feeds), [outputName]),
    );
    const states = outputs[outputName];
    if (states.type === "float32" && states.dims.length === 3) return states;
    throw createInvalidEncoderError(
      files.model,
      `The output ${outputName} is a ${states.type} tensor of rank ${states.dims.length}; expected float32 of rank 3.`,
    );
  };
  return {
    identity: { name: basename(resolve(directory)), digest: (await computeDigest(Object.values(files))) as number },
    async *encode(texts: readonly string[]): AsyncGenerator<readonly [number, Float32Array]> {
      const subwordIds = texts.map((text) => truncateSubwords(tokenizer.encode(text.slice(0, maxCharacterCount)).ids));
      for (const indices of groupIntoBatches(subwordIds)) {
        const states = await runBatch(indices.map((index) => subwordIds[index]));
        for (const [row, index] of indices.entries()) yield [index, sumSubwordVectors(states, row)];
      }
    },
  };
}

/** Optional peer dependencies are loaded at run time, so that neither the build nor another command needs them. */
function requirePeerDependency<Module>(name: string): Module {
  try {
    return createRequire(import.meta.url)(name);
  } catch {
    throw createMissingPeerDependencyError(name);
  }
}

function readTokenizer(directory: string): Tokenizers.Tokenizer {
  const { Tokenizer } = requirePeerDependency<typeof Tokenizers>("@huggingface/tokenizers");
  const [tokenizer, config] = ["tokenizer.json", "tokenizer_config.json"]
    .map((name) => join(directory, name))
    .map((path) => (isFile(path) ? JSON.parse(new TextDecoder().decode(readFileBytes(path))) : {}));
  return new Tokenizer(tokenizer, config);
}

/** Maps errors of `callback` to AX291. The dependencies' messages are dropped, because they may quote patient text. */
async function withEncoderErrorMapping<Result>(
  file: string,
  message: string,
  callback: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await callback();
  } catch (error) {
    throw error instanceof AxiomineError ? error : createInvalidEncoderError(file, `${message}.`);
  }
}

/** Retains the last subword, which is the end-of-text token. */
function truncateSubwords(ids: number[]): number[] {
  return ids.toSpliced(maxSubwordCount - 1, ids.length - maxSubwordCount);
}

/** Yields the text indices of each batch. The texts of a batch have the same length, so none needs padding. */
function* groupIntoBatches(subwordIds: readonly number[][]): Generator<number[]> {
  const indicesByLength: number[][] = Array.from({ length: maxSubwordCount + 1 }, () => []);
  for (const [index, { length }] of subwordIds.entries()) indicesByLength[length].push(index);
  for (const [length, indices] of indicesByLength.entries()) {
    while (indices.length > 0) yield indices.splice(-Math.ceil(subwordsPerBatch / length));
  }
}

function sumSubwordVectors({ data, dims: [, length, width] }: Runtime.Tensor, row: number): Float32Array {
  const sum = new Float32Array(width);
  const states = (data as Float32Array).subarray(row * length * width);
  for (let offset = 0; offset < length * width; offset++) sum[offset % width] += states[offset];
  return sum;
}
