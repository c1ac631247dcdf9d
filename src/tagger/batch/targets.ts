import { join } from "node:path";
import { DirectoryOutput } from "../../io/directory-output.ts";
import { createInvalidStoredFileError } from "../../io/errors.ts";
import { FileSetOutput } from "../../io/file-set-output.ts";
import { getCanonicalPath, isFile, readFileBytes } from "../../io/files.ts";
import { readJsonLines } from "../../io/jsonl.ts";
import { checkOutputFile } from "../../io/overwrite.ts";
import type { PartialOutput } from "../../io/partial-output.ts";
import { OutputPermissions } from "../../io/permissions.ts";
import { openText } from "../../io/read.ts";
import { crc32 } from "../../io/zlib.ts";
import type { TextDocument } from "../entity.ts";
import { BratNameAllocator } from "../formats/brat/write.ts";
import { omopTableOutput, taggedDocumentsOutput } from "../formats/output-kinds.ts";
import type { DocumentBatch } from "../formats/records.ts";
import type { TableSetWriter } from "../formats/writer.ts";
import { createJobWriter, encodeHeaderAndFooter, isDirectoryFormat, type TaggedBatch, type TagJob } from "./batches.ts";
import { checkpointFormat } from "./checkpoint.ts";
import type { TagRun } from "./run.ts";

/** The name, in a partial output, of the file or directory that becomes the output. */
export const tempOutputName = "output";
/** The log of each BRAT file's name and CRC-32. Those files are too many to flush before each checkpoint. */
const checksumLogName = "checksums";
const parquetLogName = "parquet";

type AnyPartialOutput = PartialOutput<unknown>;

/** The file or directory that a run writes. */
export interface OutputTarget {
  /** The partial output is created in the same directory as this path. */
  readonly siblingPath: string;
  /** Called before `open` with the documents that an interrupted run has already written. */
  readonly skip?: (documents: DocumentBatch) => void;
  /** Throws if a file that the checkpoint covers was lost or truncated, as by a power failure. */
  readonly verify?: (partialOutput: AnyPartialOutput) => Promise<void>;
  readonly open: (partialOutput: AnyPartialOutput) => void;
  readonly add: (partialOutput: AnyPartialOutput, documents: DocumentBatch, batch: TaggedBatch) => void;
  readonly publish: (partialOutput: AnyPartialOutput) => Promise<void>;
}

export async function createOutputTarget(run: TagRun, path: string): Promise<OutputTarget> {
  const writer = await createJobWriter(run.job);
  if (writer !== undefined && "tables" in writer) return createTableSetTarget(run, path, writer);
  if (isDirectoryFormat(run.job)) return createBratTarget(run, path);
  checkOutputFile(path, taggedDocumentsOutput, run.inputs);
  const file = getCanonicalPath(path);
  const permissions = new OutputPermissions(file, run.inputs);
  const publishLog: LogPublisher = (partialOutput, name) => {
    // A file may have appeared at the path during the run.
    checkOutputFile(path, taggedDocumentsOutput, []);
    return partialOutput.publish(name, file, permissions);
  };
  return (run.job.format === "parquet" ? createParquetTarget : createStreamTarget)(run.job, file, publishLog);
}

/** Makes the log `name` the output file. */
type LogPublisher = (partialOutput: AnyPartialOutput, name: string) => Promise<void>;

function appendBlocks(partialOutput: AnyPartialOutput, blocks: readonly Uint8Array[]): void {
  for (const block of blocks) partialOutput.append(tempOutputName, block);
}

async function createStreamTarget(job: TagJob, file: string, publishLog: LogPublisher): Promise<OutputTarget> {
  const { header, footer } = await encodeHeaderAndFooter(job);
  return {
    siblingPath: file,
    open: (partialOutput) => appendBlocks(partialOutput, partialOutput.has(tempOutputName) ? [] : header),
    add: (partialOutput, _, { blocks }) => appendBlocks(partialOutput, blocks),
    publish(partialOutput): Promise<void> {
      appendBlocks(partialOutput, footer);
      return publishLog(partialOutput, tempOutputName);
    },
  };
}

async function createParquetTarget(job: TagJob, file: string, publishLog: LogPublisher): Promise<OutputTarget> {
  const converter = new (await import("../formats/parquet.ts")).ParquetConverter(job.keepColumns);
  return {
    siblingPath: file,
    skip: (documents) => converter.addDocuments(documents),
    open(partialOutput): void {
      // A run that was interrupted during the conversion has left part of the file.
      partialOutput.remove(parquetLogName);
      partialOutput.append(tempOutputName, "");
    },
    add(partialOutput, documents, { blocks }): void {
      converter.addDocuments(documents);
      appendBlocks(partialOutput, blocks);
    },
    async publish(partialOutput): Promise<void> {
      for await (const bytes of converter.convert(openText(partialOutput.getPath(tempOutputName))))
        partialOutput.append(parquetLogName, bytes);
      await publishLog(partialOutput, parquetLogName);
    },
  };
}

function createTableSetTarget({ inputs }: TagRun, path: string, { tables }: TableSetWriter): OutputTarget {
  const fileNames = tables.map(({ fileName }) => fileName);
  const directory = new FileSetOutput(path, fileNames, omopTableOutput, inputs);
  const logNames = fileNames.map((fileName) => `${tempOutputName}/${fileName}`);
  return {
    siblingPath: directory.tempSiblingPath,
    open(partialOutput): void {
      directory.open(partialOutput.getPath(tempOutputName));
      for (const [index, name] of logNames.entries())
        if (!partialOutput.has(name)) partialOutput.append(name, tables[index].header);
    },
    add(partialOutput, _, batch): void {
      for (const [index, rows] of batch.tables.entries()) partialOutput.append(logNames[index], rows);
    },
    async publish(partialOutput): Promise<void> {
      await partialOutput.finishLogs(logNames);
      directory.publish(partialOutput.getPath(tempOutputName));
    },
  };
}

/** Writes NAME.txt and NAME.ann for each document. */
function createBratTarget({ inputs }: TagRun, path: string): OutputTarget {
  const directory = new DirectoryOutput(path, inputs);
  const names = new BratNameAllocator();
  const getValidDocuments = (documents: DocumentBatch): TextDocument[] =>
    documents.flatMap((document) => ("error" in document ? [] : document));
  return {
    siblingPath: directory.tempSiblingPath,
    skip(documents): void {
      for (const { id } of getValidDocuments(documents)) names.allocate(id);
    },
    verify: (partialOutput) => verifyChecksums(partialOutput, path),
    open(partialOutput): void {
      partialOutput.append(checksumLogName, "");
      directory.open(partialOutput.getPath(tempOutputName), (file) => names.isAllocated(file.replace(/\.\w+$/, "")));
    },
    add(partialOutput, documents, { annotations }): void {
      let checksumLines = "";
      const addFile = (name: string, content: string): void => {
        directory.add(partialOutput.getPath(tempOutputName), name, content);
        checksumLines += `${JSON.stringify({ name, checksum: crc32(content) })}\n`;
      };
      for (const [index, document] of documents.entries()) {
        if ("error" in document) continue;
        // A document that fails in the tagger also reserves its name, as it does in `skip`.
        const name = names.allocate(document.id);
        if (annotations[index] === undefined) continue;
        addFile(`${name}.txt`, document.text);
        addFile(`${name}.ann`, annotations[index]);
      }
      partialOutput.append(checksumLogName, checksumLines);
    },
    async publish(partialOutput): Promise<void> {
      partialOutput.lock.assertHeld();
      directory.publish(partialOutput.getPath(tempOutputName));
    },
  };
}

/** A file that `outputDirectory` already had, with the same content, was not written to the partial output. */
async function verifyChecksums(partialOutput: AnyPartialOutput, outputDirectory: string): Promise<void> {
  const directories = [partialOutput.getPath(tempOutputName), outputDirectory];
  for await (const { value } of readJsonLines(openText(partialOutput.getPath(checksumLogName)))) {
    const { name, checksum } = value as { name: string; checksum: number };
    const file = directories.map((directory) => join(directory, name)).find(isFile);
    if (file === undefined || crc32(readFileBytes(file)) !== checksum) {
      throw createInvalidStoredFileError(
        partialOutput.getPath("checkpoint"),
        checkpointFormat.kind,
        "an output file is missing or has a CRC-32 mismatch",
      );
    }
  }
}
