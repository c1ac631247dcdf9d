import { AxiomineError } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";

export function createMissingPeerDependencyError(packageName: string): AxiomineError {
  return new AxiomineError({
    code: "AX290",
    message: `An encoder needs the package ${packageName}, which is not installed or does not load.`,
    hint: "Run `npm install --ignore-scripts onnxruntime-node @huggingface/tokenizers` where axiomine is installed.",
  });
}

export function createInvalidEncoderError(file: string, message: string): AxiomineError {
  return new AxiomineError({
    code: "AX291",
    file,
    message,
    hint: "Give the directory of a sentence encoder, with its tokenizer.json and model.onnx, as docs/encoder.md shows.",
  });
}

export function createEncoderMismatchError(
  file: string,
  indexEncoderName: string,
  actualEncoderName: string,
): AxiomineError {
  const difference =
    indexEncoderName === actualEncoderName ? "whose files were different" : `not "${actualEncoderName}"`;
  return new AxiomineError({
    code: "AX292",
    file,
    message: `The index was built with the encoder "${indexEncoderName}", ${difference}.`,
    hint: "Give that encoder, or run `axiomine index` again with this one.",
  });
}

export function createTooManyConceptsToEncodeError(conceptCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX293",
    message: `The vocabularies have ${conceptCount} concepts, over the limit of ${limits.maxEncodedConcepts} for an encoder.`,
    hint: "Use fewer vocabulary sources, or omit --encoder.",
  });
}
