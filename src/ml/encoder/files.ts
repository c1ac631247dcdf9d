import { basename, join } from "node:path";
import { isDirectory, isFile, listDirectory } from "../../io/files.ts";
import { createInvalidEncoderError } from "./errors.ts";

/** Returns the paths of an encoder's files in `directory`, which has the layout of model hubs and exporters. */
export function findEncoderFiles(directory: string): { readonly model: string; readonly tokenizer: string } {
  if (!isDirectory(directory)) throw createInvalidEncoderError(directory, "The encoder path is not a directory.");
  const tokenizer = join(directory, "tokenizer.json");
  if (!isFile(tokenizer)) throw createInvalidEncoderError(directory, "The directory has no tokenizer.json.");
  const models = [directory, ...listDirectory(directory).filter((path) => basename(path) === "onnx")]
    .flatMap(listDirectory)
    .filter((path) => path.endsWith(".onnx") && isFile(path));
  const model = models.length === 1 ? models[0] : models.find((path) => basename(path) === "model.onnx");
  if (model !== undefined) return { model, tokenizer };
  const problem = models.length === 0 ? "no .onnx file" : "several .onnx files, and none is model.onnx";
  throw createInvalidEncoderError(directory, `The directory has ${problem}.`);
}
