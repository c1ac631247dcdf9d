import { basename } from "node:path";
import { AxiomineError, parseErrorRecord } from "../../core/error.ts";
import { createEmptyFileError } from "../../io/errors.ts";
import { getExtension, isDirectory, isFile, listFilesRecursively } from "../../io/files.ts";
import { isDirectoryOrZip, isZip } from "../../io/magic-numbers.ts";
import { type EncodingOptions, openMainInput } from "../../io/read.ts";
import { peekSource, readAllText, type Source } from "../../io/source.ts";
import { getSemanticTypeGroup, isSemanticType } from "../../terminology/groups.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { isRtf } from "../../text/markup.ts";
import { toAnnotatedDocument } from "../annotated-record.ts";
import type { AnnotatedDocument, EntityAnnotation } from "../entity.ts";
import { createInvalidCorpusError, createNoReviewedNotesError, createRtfError } from "../errors.ts";
import { parseAnnotatedJson } from "./annotated-jsonl.ts";
import { extractFacts } from "./brat/facts.ts";
import { readBratAnnotations } from "./brat/read.ts";
import { metadataSuffix, readBratRecord } from "./brat/record.ts";
import { isConll, readConll } from "./conll.ts";
import { findDocumentFiles, jsonlExtensions, readDocuments } from "./documents.ts";
import { isPubTator, readPubTator } from "./pubtator.ts";

export interface Corpus {
  readonly documents: readonly AnnotatedDocument[];
  /** Whether the format annotates only the outermost entities. */
  readonly hasFlatFormat: boolean;
  /** Every file that was read. */
  readonly files: readonly string[];
  /** The number of notes of the annotation workspace that are omitted: those to do, and those in another language. */
  readonly skippedCount?: number;
}

export interface CorpusOptions extends EncodingOptions {
  /** BRAT directories or zips, JSONL with entities, PubTator files and CoNLL files. */
  readonly corpora: readonly string[];
  /** Assigns this group to every entity. */
  readonly oneGroup?: string;
  /** Omits the notes that state another language. */
  readonly lang?: LanguageCode;
}

export async function readCorpora(options: CorpusOptions): Promise<Corpus[]> {
  const corpora: Corpus[] = [];
  for (const path of options.corpora) corpora.push(await readCorpus(path, options));
  return corpora;
}

/** Reads a corpus, and maps UMLS semantic types to their groups. */
export async function readCorpus(path: string, options: Omit<CorpusOptions, "corpora"> = {}): Promise<Corpus> {
  const { oneGroup } = options;
  const corpus = await (isDirectoryOrZip(path) || path.endsWith(".ann") ? readBrat : readSingleFile)(path, options);
  const selected = corpus.documents.filter(
    ({ reviewState, lang }) => reviewState !== "todo" && (lang === undefined || lang === (options.lang ?? lang)),
  );
  const skippedCount = corpus.documents.length - selected.length;
  if (skippedCount > 0 && selected.length === 0) throw createNoReviewedNotesError(options.lang, path);
  const documents = selected.map((document) => ({
    ...document,
    annotations: mapAnnotationGroups(document.annotations, oneGroup),
  }));
  return { ...corpus, documents, ...(skippedCount > 0 && { skippedCount }) };
}

export function mapAnnotationGroups(
  annotations: readonly EntityAnnotation[],
  oneGroup: string | undefined,
): EntityAnnotation[] {
  return oneGroup === undefined
    ? annotations.flatMap(mapToSemanticGroup)
    : annotations.map((annotation) => ({ ...annotation, group: oneGroup }));
}

async function readBrat(path: string, options: EncodingOptions): Promise<Corpus> {
  const zipMembers = isZip(path) ? await (await import("../../io/zip.ts")).listZipMembers(path, options) : undefined;
  const memberByName = new Map(zipMembers?.map((member) => [member.name, member]));
  const openFile = (file: string): Source => memberByName.get(file)?.open() ?? openMainInput(file, options);
  // macOS adds a hidden metadata file to a zip for each file.
  const names = zipMembers?.map(({ name }) => name).filter((name) => !basename(name).startsWith("."));
  const annotationFiles = (names ?? (isDirectory(path) ? listFilesRecursively(path) : [path])).filter((file) =>
    file.endsWith(".ann"),
  );
  if (annotationFiles.length === 0) throw createInvalidCorpusError(path);
  const documents: AnnotatedDocument[] = [];
  const files: string[] = [];
  for (const file of annotationFiles) {
    const textFile = file.replace(/\.ann$/, ".txt");
    const metadataFile = file.replace(/\.ann$/, metadataSuffix);
    files.push(file, textFile);
    if (memberByName.has(metadataFile) || isFile(metadataFile)) {
      const sources = { text: openFile(textFile), annotations: openFile(file), metadata: openFile(metadataFile) };
      documents.push(toAnnotatedDocument(await readBratRecord(basename(file, ".ann"), sources)));
      files.push(metadataFile);
      continue;
    }
    const text = await readAllText(openFile(textFile));
    if (isRtf(text)) throw createRtfError({ file: textFile });
    const { annotations, facts } = extractFacts(await readBratAnnotations(openFile(file), text), text);
    documents.push({ id: basename(file, ".ann"), text, annotations, ...(facts.length > 0 && { facts }) });
  }
  const hasFlags = documents.some(({ annotations }) => annotations.some(({ flags }) => flags?.length));
  return {
    documents: hasFlags ? documents : documents.map(removeFlags),
    hasFlatFormat: false,
    files: zipMembers === undefined ? files : [path],
  };
}

/** In a corpus without any flag attribute, assertions are not annotated, so an entity is not known to be affirmed. */
function removeFlags(document: AnnotatedDocument): AnnotatedDocument {
  if (document.reviewState !== undefined) return document;
  return { ...document, annotations: document.annotations.map(({ flags: _, ...annotation }) => annotation) };
}

async function readJsonlCorpus(path: string, options: EncodingOptions): Promise<Corpus> {
  const documents: AnnotatedDocument[] = [];
  const { encoding, encodings } = options;
  for await (const batch of readDocuments(findDocumentFiles([path]), { encoding, encodings, keepsJson: true })) {
    for (const document of batch) {
      if ("error" in document) throw new AxiomineError(parseErrorRecord(document, path));
      if (document.json?.record.entities === undefined) throw createInvalidCorpusError(path);
      documents.push(toAnnotatedDocument(parseAnnotatedJson(document, document.json.record, document.json.location)));
    }
  }
  return { documents, hasFlatFormat: false, files: [path] };
}

async function readSingleFile(path: string, options: EncodingOptions): Promise<Corpus> {
  if (jsonlExtensions.includes(getExtension(path))) return readJsonlCorpus(path, options);
  const { head, source } = await peekSource(openMainInput(path, options), 4096);
  if (head.trim() === "") throw createEmptyFileError(path, "an annotated corpus");
  if (!isPubTator(head) && !isConll(head)) throw createInvalidCorpusError(path);
  const documents: AnnotatedDocument[] = [];
  for await (const document of (isPubTator(head) ? readPubTator : readConll)(source)) documents.push(document);
  return { documents, hasFlatFormat: true, files: [path] };
}

/** Returns no annotation if all its semantic types are outside the ten groups. */
function mapToSemanticGroup(annotation: EntityAnnotation): EntityAnnotation[] {
  const types = annotation.group.split(",");
  if (!types.every(isSemanticType)) return [annotation];
  const group = types.map(getSemanticTypeGroup).find((candidate) => candidate !== undefined);
  return group === undefined ? [] : [{ ...annotation, group }];
}
