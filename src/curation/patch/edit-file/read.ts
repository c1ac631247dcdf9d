import { limits } from "../../../core/limits.ts";
import { getFileSize, isFile, readFileBytes } from "../../../io/files.ts";
import { createEditFileTooLargeError, createUnsupportedEditFileError } from "../errors.ts";

/** Returns the text of an edit file. It encodes to the same bytes, including a byte-order mark. */
export function readEditFile(path: string): string {
  const byteCount = getFileSize(path);
  if (byteCount > limits.maxBufferedBytes) throw createEditFileTooLargeError(path, byteCount);
  if (!isFile(path)) throw createUnsupportedEditFileError(path);
  const bytes = Buffer.from(readFileBytes(path));
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw createUnsupportedEditFileError(path);
  return text;
}
