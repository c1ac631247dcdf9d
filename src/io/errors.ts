import { getSystemErrorMap } from "node:util";
import { AxiomineError, createUsageError, type Problem, quoteExcerpt, type SourceLocation } from "../core/error.ts";
import { limits } from "../core/limits.ts";

export function createReadError(file: string, reason: string): AxiomineError {
  return new AxiomineError({ code: "AX101", file, message: `Cannot read it: ${reason}.`, hint: "Check the path." });
}

export function createEmptyFileError(file: string, expected: string): AxiomineError {
  return new AxiomineError({ code: "AX102", file, line: 1, message: "The file is empty.", hint: `Give ${expected}.` });
}

export function createCorruptArchiveError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX103",
    ...location,
    message: "The compressed file is truncated or corrupt.",
    hint: "Copy or download it again.",
  });
}

export function createUnsupportedZipError(
  file: string,
  isEncrypted: boolean,
  compressionMethod: number,
): AxiomineError {
  return new AxiomineError({
    code: "AX103",
    file,
    message: isEncrypted
      ? "The zip is encrypted."
      : `The zip uses compression method ${compressionMethod}; only 0 (stored) and 8 (Deflate) are supported.`,
    hint: "Extract it, and give the directory.",
  });
}

export function createInvalidEncodingError(location: SourceLocation, encoding: string, option: string): AxiomineError {
  return new AxiomineError({
    code: "AX104",
    ...location,
    message: `This is not ${encoding} text.`,
    hint: `If it is text, name its encoding, such as --encoding ${option}.`,
  });
}

export function createNulCharacterError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX104",
    ...location,
    message: "The text has a NUL character, so the file may be corrupt.",
    hint: "If its export pads values with them, remove them, as tr -d '\\000' does.",
  });
}

export function createUnknownEncodingError(name: string): AxiomineError {
  return createUsageError(`"${name}" is not an encoding.`, "Use a name such as utf-8, utf-16le or windows-1252.");
}

export function createRecordTooLongError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX105",
    ...location,
    message: `A line, row or document exceeds the limit of ${limits.maxRecordLength.toLocaleString("en")} characters.`,
    hint: "Split it.",
  });
}

export function createWriteError(file: string, reason: string): AxiomineError {
  return new AxiomineError({
    code: "AX106",
    file,
    message: `Cannot write it: ${reason}.`,
    hint: "Choose another path, or free disk space.",
  });
}

export function createOutputIsInputError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX107",
    file,
    message: "The output would replace an input.",
    hint: "Choose another path for --out.",
  });
}

export function createFileTooLargeError(file: string, byteCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX108",
    file,
    message: `The uncompressed size is at least ${byteCount.toLocaleString("en")} bytes; the limit for this format is ${limits.maxBufferedBytes.toLocaleString("en")}.`,
    hint: "Give it as CSV, or as Parquet that is not gzipped.",
  });
}

export function createCompressionRatioError(
  file: string,
  compressedLength: number,
  uncompressedLength: number,
): AxiomineError {
  return new AxiomineError({
    code: "AX108",
    file,
    message: `${compressedLength.toLocaleString("en")} bytes decompress to ${uncompressedLength.toLocaleString("en")}, which exceeds the compression ratio limit of ${limits.maxCompressionRatio}.`,
    hint: "If you trust it, decompress it first.",
  });
}

export function createInvalidJsonLineError(location: SourceLocation, message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX112", ...location, message, hint });
}

export function createInvalidStoredFileError(file: string, kind: string, reason: string): AxiomineError {
  return new AxiomineError({
    code: "AX120",
    file,
    message: `Invalid ${kind}: ${reason}.`,
    hint: "Check the path, or regenerate the file.",
  });
}

export function createNewerVersionError(file: string, kind: string, version: number): AxiomineError {
  return new AxiomineError({
    code: "AX121",
    file,
    message: `This ${kind} has format version ${version}, from a newer axiomine.`,
    hint: "Upgrade axiomine.",
  });
}

export function createOlderVersionError(file: string, kind: string, version: number): AxiomineError {
  return new AxiomineError({
    code: "AX122",
    file,
    message: `This ${kind} has format version ${version}, from an older axiomine.`,
    hint: "Regenerate the file.",
  });
}

export function createWorkerError(reason: string): AxiomineError {
  return new AxiomineError({
    code: "AX280",
    message: `A worker thread stopped: ${reason}.`,
    hint: "Run again with fewer --workers, or with more memory.",
  });
}

export function createOutputLockedError(file: string, pid: number | undefined): AxiomineError {
  return new AxiomineError({
    code: "AX282",
    file,
    message: `Another run${pid === undefined ? "" : `, process ${pid},`} is writing it.`,
    hint: "Wait for that run to finish, or choose another path.",
  });
}

/** Returns the operating system's message for a failed system call, or undefined for any other error. */
function getSystemErrorMessage(error: unknown): string | undefined {
  const { errno, syscall } = error as NodeJS.ErrnoException;
  return errno === undefined || syscall === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
}

/** Converts a failed system call with `createError`, and returns any other error unchanged. */
export function mapSystemError(
  error: unknown,
  file: string,
  createError: (file: string, reason: string) => Error,
): unknown {
  const reason = getSystemErrorMessage(error);
  return reason === undefined ? error : createError(file, reason);
}

/** `extensions` are those that select a format of this output, without the dot. */
export function createOutputExtensionError(
  file: string,
  extension: string,
  extensions: readonly string[],
): AxiomineError {
  const choices = extensions.map((name) => `.${name}`).join(", ");
  return new AxiomineError({
    code: "AX140",
    file,
    message: `The extension .${extension} does not name a format of this output.`,
    hint: `End the path in ${extensions.length > 1 ? "one of " : ""}${choices}.`,
  });
}

/** `description` completes "an earlier ...". */
export function createOverwriteError(file: string, description: string): AxiomineError {
  return new AxiomineError({
    code: "AX141",
    file,
    message: `The file exists and is not an earlier ${description}, so it is not replaced.`,
    hint: "Check that the output's name is not missing from the command. To replace the file, remove it first.",
  });
}

export function createSyntaxError(
  location: SourceLocation,
  message: string,
  hint = "Correct the line.",
): AxiomineError {
  return new AxiomineError({ code: "AX301", ...location, message, hint });
}

export function createTruncatedFileError(location: SourceLocation, construct: string): AxiomineError {
  return new AxiomineError({
    code: "AX302",
    ...location,
    message: `The file ends in the middle of ${construct}.`,
    hint: "Copy or download it again.",
  });
}

export function createMarkupTooDeepError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX304",
    ...location,
    message: `The nesting depth exceeds the limit of ${limits.maxMarkupDepth.toLocaleString("en")} levels.`,
    hint: "Check that each element or bracket is closed, or replace nested expressions with named classes.",
  });
}

export function createUnsafeEntityError(
  location: SourceLocation,
  name: string,
  reason: "external" | "too large",
): AxiomineError {
  return new AxiomineError({
    code: "AX305",
    ...location,
    message: `The XML entity ${quoteExcerpt(name)} ${reason === "external" ? "is external, so it is not loaded" : "exceeds the expansion limit"}.`,
    hint: "Replace the entity reference with its text.",
  });
}

export function createOutputConflictError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX255",
    file,
    message: "This file differs from the new output, and may contain corrections.",
    hint: "Choose another directory for --out, or remove the old files.",
  });
}

export function createUtf8MismatchError(file: string, encoding: string, option: string): AxiomineError {
  return new AxiomineError({
    code: "AX270",
    file,
    message: `The file is valid UTF-8, but the encoding given for it is ${encoding}.`,
    hint: `Give --encoding ${option}. If it really is ${encoding}, convert it to UTF-8 first.`,
  });
}

export function createStateInUseError(directory: string, pid?: number): AxiomineError {
  return new AxiomineError({
    code: "AX602",
    file: directory,
    message: pid === undefined ? "Another process has written to it." : `Another server (process ${pid}) is using it.`,
    hint: "Use that server, stop it, or give this one another directory with --state.",
  });
}

export function createPermissionsWarning(file: string): Problem {
  return {
    code: "AX642",
    file,
    message: "Other users have access to it, and its mode cannot be changed.",
    hint: "Give --state a directory that you own, on a file system with permissions.",
  };
}

export function createTruncatedLogWarning(location: SourceLocation): Problem {
  const message = "The last line is truncated, and was discarded.";
  return { code: "AX604", ...location, message, hint: "Every decision that was acknowledged is kept." };
}

export function createConcurrentModificationError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX461",
    file,
    message: "Another process modified the file during the check, so nothing was written.",
    hint: "Run the command again.",
  });
}
