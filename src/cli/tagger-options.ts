import { type Command, InvalidArgumentError, Option } from "commander";
import type { TaggerOptions } from "../tagger/index.ts";
import type { VocabularyFile } from "../terminology/index.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { createEncodingOption, createRepeatableOption, parseEncodings, parseProbability } from "./options.ts";

/** The values that commander parses from the options below. */
export interface TaggerFlags {
  readonly lang?: LanguageCode;
  readonly model?: string;
  readonly vocab?: readonly VocabularyFile[];
  readonly abbreviations?: readonly string[];
  readonly minScore?: number;
  readonly encoding?: readonly string[];
}

export function createLanguageOption(description: string): Option {
  return new Option("--lang <code>", description).choices(["fr", "en"]);
}

export function createVocabularyOption(): Option {
  return new Option(
    "--vocab <[group=]file>",
    "builtin (default: ICD-10, ATC and LOINC), none, or a table, ontology or index; may end in ,id=COLUMN ,label=COLUMN ,prefix=PREFIX (repeatable)",
  ).argParser(appendVocabulary);
}

export function appendVocabulary(value: string, previousFiles: readonly VocabularyFile[] = []): VocabularyFile[] {
  return [...previousFiles, parseVocabulary(value)];
}

export function createAbbreviationsOption(): Option {
  return createRepeatableOption("--abbreviations <file>", "a table of short and long forms");
}

export function createEncoderOption(description: string): Option {
  return new Option("--encoder <dir>", `an ONNX sentence encoder, ${description}`);
}

/** Adds the options that `createTagger` takes, `--encoding` among them. */
export function addTaggerOptions(command: Command): Command {
  return command
    .addOption(createLanguageOption("language of the text (default: detected for each document)"))
    .option("--model <file>", "a model from `train tagger` (default: the bundled ones)")
    .addOption(createVocabularyOption())
    .addOption(createAbbreviationsOption())
    .option(
      "--min-score <p>",
      "minimum score of an entity (default: the threshold that maximizes F1)",
      parseProbability,
    )
    .addOption(createEncodingOption());
}

export function toTaggerOptions({ lang, model, vocab, abbreviations, minScore, encoding }: TaggerFlags): TaggerOptions {
  return { lang, model, vocabularies: vocab, abbreviations, minScore, ...parseEncodings(encoding) };
}

function parseVocabulary(value: string): VocabularyFile {
  const [file, ...settings] = value.split(/,(?=(?:id|label|prefix|group)=)/);
  const valueBySetting = Object.fromEntries(settings.map((setting) => setting.split(/=(.*)/s, 2)));
  // A group has no dot or slash, which distinguishes it from the start of a path such as "./year=2026/terms.tsv".
  const [, group = valueBySetting.group, path] = /^(?:([^=./\\]+)=)?(.*)$/s.exec(file) ?? [];
  if (path === "" || Object.values(valueBySetting).includes("")) {
    throw new InvalidArgumentError("Write it as DISO=codes.csv,id=code,label=name,prefix=ICD10.");
  }
  return { path, group, idColumn: valueBySetting.id, labelColumn: valueBySetting.label, prefix: valueBySetting.prefix };
}

export function addCorpusOptions(command: Command, { isMandatory } = { isMandatory: true }): Command {
  return command
    .addOption(
      createRepeatableOption(
        "--corpus <path>",
        "a BRAT directory or zip, a PubTator file or a CoNLL file",
      ).makeOptionMandatory(isMandatory),
    )
    .option("--one-group <name>", "assign this group to every entity of the corpus");
}
