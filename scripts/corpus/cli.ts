import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Argument, InvalidArgumentError, Option, program } from "commander";
import { convertMentionList, type PublicRow, parsePublicRows } from "./batches.ts";
import { loadKnownCodes, reportUnknownCodes } from "./codes.ts";
import { toGoldRecord } from "./export.ts";
import { checkCorpus, formatDiagnostics, listBatches, loadCorpus } from "./load.ts";
import type { Diagnostic } from "./markup.ts";
import { computeStatistics, formatReferences } from "./reports.ts";
import type { CorpusLanguage } from "./schema.ts";
import { buildQueue, computeKey, countWords, loadPublicTexts } from "./sources.ts";

function parsePositiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("Expected a positive integer.");
  return Number(value);
}

function throwIfAny(errors: string[]): void {
  if (errors.length > 0) throw new Error(errors.join("\n"));
}

function readRowsByKey(paths: string[]): Map<string, PublicRow> {
  const rows = new Map<string, PublicRow>();
  for (const path of paths) {
    const errors: Diagnostic[] = [];
    for (const { row } of parsePublicRows(readFileSync(path, "utf8"), errors))
      rows.set(computeKey(row.source, row.id), row);
    throwIfAny(formatDiagnostics(path, errors));
  }
  return rows;
}

function printNextDocuments(
  lang: CorpusLanguage,
  writer: number,
  writerCount: number,
  options: { words: number },
): void {
  if (writer > writerCount) throw new Error(`writer is ${writer}; the maximum is writer-count (${writerCount}).`);
  const labelledRows = readRowsByKey(listBatches("public/*.jsonl"));
  let wordCount = 0;
  for (const { key, text } of buildQueue([...loadPublicTexts().values()], lang, writer, writerCount)) {
    if (wordCount >= options.words) break;
    if (labelledRows.has(key)) continue;
    console.log(`@@ ${key}\n${text.trim()}\n`);
    wordCount += countWords(text);
  }
}

function importMentionList(listPath: string, batchPath: string): void {
  if (!batchPath.endsWith(".jsonl")) throw new Error(`The batch path "${batchPath}" must end in ".jsonl".`);
  const errors: Diagnostic[] = [];
  const importedRows = convertMentionList(readFileSync(listPath, "utf8"), loadPublicTexts(), errors);
  const rows = readRowsByKey(existsSync(batchPath) ? [batchPath] : []);
  for (const row of importedRows) rows.set(computeKey(row.source, row.id), row);
  writeFileSync(batchPath, [...rows.values()].map((row) => `${JSON.stringify(row)}\n`).join(""));
  console.log(`Imported documents: ${importedRows.length}.`);
  throwIfAny(formatDiagnostics(listPath, errors));
}

function checkBatches(paths: string[]): void {
  const { documents, errors } = checkCorpus(paths);
  for (const warning of reportUnknownCodes(documents, loadKnownCodes())) console.log(warning);
  const wordCount = documents.reduce((sum, { text }) => sum + countWords(text), 0);
  console.log(`Documents: ${documents.length}. Words: ${wordCount}. Errors: ${errors.length}.`);
  throwIfAny(errors);
}

function exportGold(paths: string[], { lang, split }: { lang?: string; split?: string }): void {
  for (const document of loadCorpus(paths))
    if (document.lang === (lang ?? document.lang) && document.split === (split ?? document.split))
      console.log(JSON.stringify(toGoldRecord(document)));
}

const batchesArgument = new Argument("[batches...]", "batch files").default(listBatches(), "all");
program
  .command("check")
  .description("validate batches and report unknown codes")
  .addArgument(batchesArgument)
  .action(checkBatches);
program
  .command("show")
  .description("print what each result, dosage, date and relation is attached to")
  .addArgument(batchesArgument)
  .option("--last <count>", "only the last documents", parsePositiveInteger)
  .action((paths: string[], { last = 0 }: { last?: number }) =>
    console.log(loadCorpus(paths).slice(-last).map(formatReferences).join("\n")),
  );
program
  .command("stats")
  .description("count words and labels")
  .addArgument(batchesArgument)
  .action((paths: string[]) => console.table(computeStatistics(loadCorpus(paths))));
program
  .command("export")
  .description("print gold records as JSONL")
  .addArgument(batchesArgument)
  .addOption(new Option("--lang <lang>").choices(["fr", "en"]))
  .addOption(new Option("--split <split>").choices(["train", "dev"]))
  .action(exportGold);
program
  .command("next")
  .description("print a writer's next unlabelled public documents")
  .addArgument(new Argument("<lang>").choices(["fr", "en"]))
  .argument("<writer>", "the writer's number, from 1", parsePositiveInteger)
  .argument("<writer-count>", "the number of writers of this language", parsePositiveInteger)
  .option("--words <count>", "stop after this many words", parsePositiveInteger, 2000)
  .action(printNextDocuments);
program
  .command("import")
  .description("align a mention list and store its valid documents, replacing those already in the batch")
  .argument("<list>", "the mention list")
  .argument("<batch>", "corpus/public/NAME.jsonl")
  .action(importMentionList);

try {
  program.parse();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
