import { join } from "node:path";
import { createTempDirectory } from "./files.ts";

/**
 * The words in the tiny encoder's vocabulary. Words in one list share an embedding; every other word has the zero
 * vector.
 */
export const synonymSets = [
  ["wheezing", "asthme"],
  ["prurit", "prur", "itching"],
  ["hyperkaliemie", "hypokalemia"],
  ["diabete", "sugar"],
  ["infarctus", "attack"],
];

export const tinyVocabulary = `id\tlabel\tgroup
X:1\tWheezing\tDISO
X:2\tItching\tDISO
X:3\tFièvre\tDISO
`;

/**
 * Encodes a protobuf field: a varint if the first value is a number, otherwise length-delimited text, bytes or nested
 * fields.
 */
function encodeField(fieldNumber: number, ...values: (number | string | Uint8Array)[]): Buffer {
  const encodeVarint = (n: number): number[] => (n < 128 ? [n] : [(n & 127) | 128, ...encodeVarint(n >> 7)]);
  if (typeof values[0] === "number") return Buffer.from([fieldNumber << 3, ...encodeVarint(values[0])]);
  const content = Buffer.concat(values.map((value) => Buffer.from(value as string)));
  return Buffer.concat([Buffer.from([(fieldNumber << 3) | 2, ...encodeVarint(content.length)]), content]);
}

/** Creates an ONNX model that looks up each subword's embedding in `table`. */
function createLookupModel(table: number[][], outputName: string) {
  const [float, int64] = [1, 7];
  const encodeTensor = (name: string, type: number) => [
    encodeField(1, name),
    encodeField(2, encodeField(1, encodeField(1, type))),
  ];
  const values = new Uint8Array(Float32Array.from(table.flat()).buffer);
  const graph = encodeField(
    7,
    encodeField(
      1,
      encodeField(1, "table"),
      encodeField(1, "input_ids"),
      encodeField(2, outputName),
      encodeField(4, "Gather"),
    ),
    encodeField(2, "tiny"),
    encodeField(
      5,
      encodeField(1, table.length),
      encodeField(1, table[0].length),
      encodeField(2, float),
      encodeField(8, "table"),
      encodeField(9, values),
    ),
    encodeField(11, ...encodeTensor("input_ids", int64)),
    encodeField(11, ...encodeTensor("attention_mask", int64)),
    encodeField(12, ...encodeTensor(outputName, float)),
  );
  return Buffer.concat([encodeField(1, 8), graph, encodeField(8, encodeField(2, 17))]);
}

/**
 * Writes an encoder directory in the Hugging Face layout and returns its path. `files` override the generated files.
 */
export function createTinyEncoder({
  name = "tiny",
  known = synonymSets,
  output = "last_hidden_state",
  files = {},
} = {}) {
  const subwords = ["[UNK]", "[CLS]", "[SEP]", ...known.flat()];
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", lowercase: true, strip_accents: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      vocab: Object.fromEntries(subwords.map((subword, id) => [subword, id])),
    },
  };
  const table = subwords.map((subword) => known.map((words) => Number(words.includes(subword))));
  const contentByPath = {
    "tokenizer.json": JSON.stringify(tokenizer),
    "onnx/model.onnx": createLookupModel(table, output),
    ...files,
  };
  return join(
    createTempDirectory(
      Object.fromEntries(Object.entries(contentByPath).map(([path, content]) => [join(name, path), content])),
    ),
    name,
  );
}
