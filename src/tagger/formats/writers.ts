import { createUsageError } from "../../core/error.ts";
import { resolveOutputFormat } from "../../io/overwrite.ts";
import type { ComponentName } from "../components/registry.ts";
import type { MetadataOptions } from "./metadata.ts";
import type { CdmSettings } from "./omop/cdm.ts";
import type { NoteNlpSettings } from "./omop/note-nlp.ts";
import type { OmopOptions } from "./omop/settings.ts";
import type { FormatSetup, TableSetWriter, TaggedWriter } from "./writer.ts";

/** The settings of a writer. They are plain data, so that they can be posted to a worker. */
export interface WriterSettings {
  readonly colour?: boolean;
  readonly keepColumns?: readonly string[];
  readonly omop?: NoteNlpSettings;
}

export interface OutputFormat {
  /** The extensions of `--out` that select the format. */
  readonly extensions: readonly string[];
  /** What the output must be, unless it is a stream of text, which may also go to a pipe or be gzipped. */
  readonly target?: "directory" | "file";
  /** Whether the format can have the input's `keepColumns`. */
  readonly keepsColumns?: boolean;
  /** Whether an input table must have a column of ids. */
  readonly needsIds?: boolean;
  readonly needsDates?: boolean;
  readonly needsPersons?: boolean;
  /** The components that may not be disabled. */
  readonly requiredComponents?: readonly ComponentName[];
  readonly prepareRun?: (options: OmopOptions) => Promise<FormatSetup<WriterSettings>>;
  /** Imports the writer's module, so that a run loads only the one that it uses. */
  readonly createWriter: (settings: WriterSettings) => Promise<TaggedWriter | TableSetWriter>;
}

/** Without these, a denied disease or a drug allergy would be written as a diagnosis or a treatment. */
const clinicalComponents = ["assertion", "domain", "status"] as const;

const registry = {
  pretty: {
    extensions: [],
    createWriter: async ({ colour = false }): Promise<TaggedWriter> =>
      (await import("./pretty.ts")).createPrettyWriter(colour),
  },
  jsonl: {
    extensions: ["jsonl", "ndjson"],
    keepsColumns: true,
    createWriter: async ({ keepColumns }): Promise<TaggedWriter> =>
      (await import("./jsonl.ts")).createJsonlWriter(keepColumns),
  },
  brat: {
    extensions: [],
    target: "directory",
    createWriter: async (): Promise<TaggedWriter> => ({
      formatDocument: (await import("./brat/write.ts")).formatBratAnnotations,
    }),
  },
  tsv: {
    extensions: ["tsv", "tab"],
    keepsColumns: true,
    createWriter: async ({ keepColumns }): Promise<TaggedWriter> =>
      (await import("./delimited.ts")).createDelimitedWriter("tsv", keepColumns),
  },
  csv: {
    extensions: ["csv"],
    keepsColumns: true,
    createWriter: async ({ keepColumns }): Promise<TaggedWriter> =>
      (await import("./delimited.ts")).createDelimitedWriter("csv", keepColumns),
  },
  parquet: {
    extensions: ["parquet"],
    target: "file",
    keepsColumns: true,
    createWriter: async (): Promise<TaggedWriter> => (await import("./parquet.ts")).rowLogWriter,
  },
  html: {
    extensions: ["html", "htm"],
    createWriter: async (): Promise<TaggedWriter> => (await import("./html.ts")).htmlWriter,
  },
  omop: {
    extensions: [],
    needsIds: true,
    prepareRun: async (options): Promise<FormatSetup<WriterSettings>> =>
      (await import("./omop/settings.ts")).prepareNoteNlpRun(options),
    createWriter: async ({ omop }): Promise<TaggedWriter> =>
      new (await import("./omop/note-nlp.ts")).NoteNlpWriter(omop as NoteNlpSettings),
  },
  "omop-cdm": {
    extensions: [],
    target: "directory",
    needsIds: true,
    needsDates: true,
    needsPersons: true,
    requiredComponents: clinicalComponents,
    prepareRun: async (options): Promise<FormatSetup<WriterSettings>> =>
      (await import("./omop/settings.ts")).prepareCdmRun(options),
    createWriter: async ({ omop }): Promise<TableSetWriter> =>
      new (await import("./omop/cdm.ts")).CdmWriter(omop as CdmSettings),
  },
  fhir: {
    extensions: [],
    needsIds: true,
    needsPersons: true,
    requiredComponents: clinicalComponents,
    createWriter: async (): Promise<TaggedWriter> => (await import("./fhir/writer.ts")).createFhirWriter(),
  },
} satisfies Record<string, OutputFormat>;

export type TagFormat = keyof typeof registry;
/** Every output format of `tag`. */
export const outputFormats: Readonly<Record<TagFormat, OutputFormat>> = registry;

export const gzipSuffixPattern = /\.gz$/i;

/** Returns `requested`, or else the format that the extension of `out` names. Throws if the two cannot go together. */
export function resolveTagFormat(out: string, requested?: TagFormat): TagFormat {
  const format = resolveOutputFormat(out.replace(gzipSuffixPattern, ""), outputFormats, "jsonl", requested);
  if (!Object.hasOwn(outputFormats, format))
    throw createUsageError(`"${format}" is not a format.`, `Give ${Object.keys(outputFormats).join(", ")}.`);
  if (outputFormats[format].target !== undefined && gzipSuffixPattern.test(out))
    throw createUsageError(`--format ${format} cannot be gzipped.`, "Remove .gz from --out.");
  return format;
}

/** Throws a usage error if one of `options` does not apply to `format`. */
export function checkFormatOptions(
  format: TagFormat,
  options: MetadataOptions & { readonly disable?: readonly string[] },
): void {
  const { keepColumns = [], personColumn, disable = [] } = options;
  const { keepsColumns, needsPersons, requiredComponents = [] } = outputFormats[format];
  const createOptionError = (option: string, feature: keyof OutputFormat): Error => {
    const formats = Object.keys(outputFormats).filter((name) => outputFormats[name as TagFormat][feature]);
    return createUsageError(`${option} does not apply to --format ${format}.`, `Give --format ${formats.join(", ")}.`);
  };
  if (keepColumns.length > 0 && !keepsColumns) throw createOptionError("--keep-column", "keepsColumns");
  if (personColumn !== undefined && !needsPersons) throw createOptionError("--person-column", "needsPersons");
  const disabled = requiredComponents.find((name) => disable.includes(name));
  if (disabled !== undefined)
    throw createUsageError(`--format ${format} needs the component ${disabled}, which is disabled.`, "Enable it.");
}
