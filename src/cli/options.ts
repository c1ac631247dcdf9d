import { InvalidArgumentError, Option } from "commander";
import { type OutputFormats, resolveOutputFormat } from "../io/overwrite.ts";
import type { EncodingOptions } from "../io/read.ts";

/** Creates an option that is given once per value. */
export function createRepeatableOption(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`).argParser((value: string, previousValues: string[] = []) => [
    ...previousValues,
    value,
  ]);
}

export function createFormatOption(formats: readonly string[]): Option {
  return new Option(
    "--format <format>",
    "output format (default: --out's extension, pretty on a terminal, else jsonl)",
  ).choices(formats);
}

/** Returns `--format` if given, otherwise the format for `--out` or for standard output. */
export function selectFormat<Format extends string>(
  { out, format }: { readonly out?: string; readonly format?: NoInfer<Format> },
  formats: OutputFormats<Format>,
): Format | "pretty" | "jsonl" {
  if (out === undefined) return format ?? (process.stdout.isTTY ? "pretty" : "jsonl");
  return resolveOutputFormat(out, formats, "jsonl" as Format, format);
}

export function createOutOption(): Option {
  return new Option("--out <path>", "write here instead of to standard output");
}

export function createPatternsOption(): Option {
  return createRepeatableOption("--patterns <path>", "a DOSDP pattern file, or a directory of them");
}

export function createEncodingOption(): Option {
  return createRepeatableOption("--encoding <[file=]name>", "encoding of the main input, or of the named file");
}

export function parseEncodings(values: readonly string[] = []): EncodingOptions {
  const encodings: Record<string, string> = {};
  let encoding: string | undefined;
  for (const value of values) {
    const separatorIndex = value.lastIndexOf("=");
    if (separatorIndex < 0) encoding = value;
    else encodings[value.slice(0, separatorIndex)] = value.slice(separatorIndex + 1);
  }
  return { encoding, encodings };
}

export function parseProbability(value: string): number {
  const probability = Number(value);
  if (value.trim() !== "" && probability >= 0 && probability <= 1) return probability;
  throw new InvalidArgumentError("Give a number from 0 to 1.");
}

export function parseNonNegativeInteger(value: string): number {
  if (/^\d{1,9}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a non-negative integer.");
}

/** Formats the examples that end a command's help. */
export function formatExamples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? "s" : ""}:\n${commands.map((command) => `  axiomine ${command}`).join("\n")}`;
}
