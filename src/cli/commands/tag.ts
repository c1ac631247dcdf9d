import type { Command } from "commander";
import { outputFormats } from "../../tagger/index.ts";
import {
  createFormatOption,
  createOutOption,
  createRepeatableOption,
  formatExamples,
  parseNonNegativeInteger,
} from "../options.ts";
import { runTag } from "../tag/run.ts";
import { addTaggerOptions, createEncoderOption } from "../tagger-options.ts";

export function addTagCommand(parent: Command): void {
  const command = parent
    .command("tag")
    .description("find medical entities, with their concepts and assertions")
    .argument(
      "[input...]",
      "text, JSONL, CSV, TSV, xlsx, Parquet or PubTator files, directories, or - for standard input",
    )
    .option("--text <text>", "tag this text")
    .option("--id-column <name>", "column or JSON field of the ids (default: id or note_id)")
    .option("--text-column <name>", "column or JSON field of the texts (default: text or note_text)")
    .option("--date-column <name>", "column or JSON field of the notes' dates (default: note_date or date)")
    .option(
      "--person-column <name>",
      "column or JSON field of the patients, for omop-cdm and fhir (default: person_id)",
    )
    .addOption(createRepeatableOption("--keep-column <name>", "copy this column or JSON field to the output"));
  addPipelineOptions(command)
    .addOption(createFormatOption(Object.keys(outputFormats)))
    .addOption(createOutOption())
    .option("--resume", "resume an interrupted run with the same --out (default, if it saved documents)")
    .option("--errors <file>", "write the records that failed here, as JSONL")
    .option("--unlinked <file>", "write the most frequent unlinked mentions here, as TSV");
  addOmopOptions(command)
    .addHelpText(
      "after",
      formatExamples(
        'tag --text "Pas de thrombose veineuse."',
        "tag notes/ --vocab terms.tsv --format html --out report.html",
        "tag notes.parquet --keep-column person_id --out entities.parquet",
        "tag notes.csv --vocab terms.tsv --format omop --omop-vocab athena/ --out note_nlp.csv",
      ),
    )
    .action(runTag);
}

/** Adds the options that configure the tagger and its threads. */
export function addPipelineOptions(command: Command): Command {
  return addTaggerOptions(command)
    .addOption(createEncoderOption("to link by embedding similarity when string matching fails (slow)"))
    .option("--names-only", "find only the names of --vocab, which must be disorders, such as HPO's")
    .addOption(createRepeatableOption("--cues <file>", "a table of more assertion cues and headings"))
    .addOption(
      createRepeatableOption(
        "--disable <component>",
        "skip a component, such as linker; with ner, read JSONL records' own entities",
      ),
    )
    .option(
      "--workers <n>",
      "number of tagging threads (default: one per core, if the input is large)",
      parseNonNegativeInteger,
    );
}

export function addOmopOptions(command: Command): Command {
  return command
    .option("--omop-vocab <dir>", "Athena's tables, to map codes to OMOP concept ids")
    .option("--omop-date <date>", "nlp_date of every row, as YYYY-MM-DD (default: today)")
    .option(
      "--omop-run <n>",
      "run number, for distinct row ids across runs on the same notes (default: 0)",
      parseNonNegativeInteger,
    );
}
