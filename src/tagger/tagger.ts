import { createUsageError } from "../core/error.ts";
import { formatCellValue } from "../io/table/cell.ts";
import { listAtcClassIds } from "../terminology/builtin/code-systems.ts";
import { loadTerminology } from "../terminology/builtin/terminology.ts";
import { parseDateField, selectReading } from "../text/dates/date-field.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { copyTokens, Tokenizer, type Tokens } from "../text/tokens.ts";
import { WordTable } from "../text/words.ts";
import { createPipeline, needsInputEntities } from "./components/registry.ts";
import { LanguageDetector, type LanguageModel } from "./detection.ts";
import { createChunk, Doc, maxChunkLength, type UnlinkedList } from "./doc.ts";
import type { Entity, InputDocument, PartialEntity, TaggedDocument } from "./entity.ts";
import { decodeDocumentText, InputEntities } from "./input.ts";
import type { Pipeline, PipelineConfig, PipelineResources } from "./pipeline.ts";
import { RecordBuilder } from "./record.ts";

export interface TaggerConfig extends PipelineResources {
  readonly config: PipelineConfig;
  /** The language of every document, or the model that detects each one's. */
  readonly language: LanguageCode | LanguageModel;
}

/** Yields each `Doc` of a document, which the caller must process before the next step, and returns the record. */
type DocumentSteps<E extends PartialEntity> = Generator<Doc, TaggedDocument<E>>;

const sampleCount = 100;
const sampleLength = 100;

/**
 * Turns a document into `Doc`s, runs the pipeline over them, and returns its record. A document's result never depends
 * on earlier ones. `E` is `PartialEntity` if a component may be disabled.
 */
export class Tagger<E extends PartialEntity = Entity> {
  readonly resources: TaggerConfig;
  private tokenizer = new Tokenizer(new WordTable());
  private detector: LanguageDetector | undefined = undefined;
  private pipeline: Pipeline;
  /** Calls of `tagAsync` run one at a time, since they share the tokenizer's buffers. */
  private lastCall: Promise<unknown> = Promise.resolve();

  /**
   * @param resources - The loaded models and vocabulary, and the pipeline's configuration.
   * @throws AxiomineError - AX296 if a component requires a field that no earlier component assigns.
   */
  constructor(resources: TaggerConfig) {
    this.resources = resources;
    this.pipeline = createPipeline({ ...resources, table: this.tokenizer.table });
  }

  /** Whether the tagger has an encoder, and so must be called through `tagAsync`. */
  get isAsync(): boolean {
    return this.resources.embeddingLinker !== undefined;
  }

  /**
   * Tags one document.
   * @param document - The id, the text, optionally the date, and the `entities` if `ner` is disabled.
   * @param unlinked - If set, the text and the group of each unlinked mention are appended to it.
   * @returns The document's record, with UTF-16 offsets.
   * @throws AxiomineError - AX100 if the tagger has an encoder, AX271 if the text is RTF, or AX294 if `ner` is disabled
   * and `document.entities` is missing or invalid.
   */
  tag(document: InputDocument, unlinked?: UnlinkedList): TaggedDocument<E> {
    this.checkSynchronous();
    return this.runSteps(this.processDocument(document, unlinked));
  }

  /**
   * Tags several documents, faster than `tag` does one by one, with the same results.
   * @param documents - As for `tag`. About 200,000 characters are enough, and the tokens of all are in memory at once.
   * @param unlinked - As for `tag`.
   * @returns For each document, its record or the error that its text or its entities cause.
   * @throws AxiomineError - AX100 if the tagger has an encoder.
   */
  *tagBatch(
    documents: readonly InputDocument[],
    unlinked?: UnlinkedList,
  ): Generator<PromiseSettledResult<TaggedDocument<E>>> {
    this.checkSynchronous();
    const isShort = (index: number): boolean => documents[index].text.length <= maxChunkLength;
    for (let index = 0; index < documents.length;) {
      const docs: Doc[] = [];
      const finishers: (() => TaggedDocument<E>)[] = [];
      // A full word table is replaced, with the pipeline, at the next document or chunk.
      do finishers.push(this.startDocument(documents[index++], unlinked, docs));
      while (index < documents.length && isShort(index - 1) && isShort(index) && !this.tokenizer.table.isFull);
      this.pipeline.processBatch(docs);
      for (const finish of finishers) yield settle(finish);
    }
  }

  /**
   * Tags one document, with the encoder if there is one. Concurrent calls run in order.
   * @param document - As for `tag`.
   * @param unlinked - As for `tag`.
   * @returns The document's record, with UTF-16 offsets.
   * @throws AxiomineError - AX271 and AX294 as for `tag`, or AX291 if the encoder fails.
   */
  tagAsync(document: InputDocument, unlinked?: UnlinkedList): Promise<TaggedDocument<E>> {
    const result = this.lastCall.then(async () => {
      const steps = this.processDocument(document, unlinked);
      let step = steps.next();
      for (; !step.done; step = steps.next()) await this.pipeline.process(step.value);
      return step.value;
    });
    this.lastCall = Promise.allSettled([result]);
    return result;
  }

  /**
   * Lists the concepts of the loaded vocabularies.
   * @returns Every id that a link may have.
   */
  listConceptIds(): string[] {
    const { vocabulary, config } = this.resources;
    // Every language has the same codes.
    const builtinIds = config.terminology === "links" ? loadTerminology("en").listIds() : [];
    const ids = [...vocabulary.concepts.ids];
    const classIds = config.terminology === undefined ? [] : ids.flatMap(listAtcClassIds);
    return [...new Set([...ids, ...classIds, ...builtinIds])];
  }

  private checkSynchronous(): void {
    if (this.isAsync)
      throw createUsageError("A tagger with an encoder is asynchronous.", "Call tagAsync instead of tag.");
  }

  /** Appends the first `Doc` of `document` to `docs`. Once that is processed, the result returns the record or throws. */
  private startDocument(
    document: InputDocument,
    unlinked: UnlinkedList | undefined,
    docs: Doc[],
  ): () => TaggedDocument<E> {
    const steps = this.processDocument(document, unlinked, { copiesTokens: true });
    const first = settle(() => steps.next());
    if (first.status === "fulfilled" && !first.value.done) docs.push(first.value.value);
    return (): TaggedDocument<E> => {
      if (first.status === "rejected") throw first.reason;
      return first.value.done ? first.value.value : this.runSteps(steps);
    };
  }

  private runSteps(steps: DocumentSteps<E>): TaggedDocument<E> {
    let step = steps.next();
    for (; !step.done; step = steps.next()) this.pipeline.process(step.value);
    return step.value;
  }

  /** With `copiesTokens`, the `Doc` of a short document stays valid while other documents are tokenized. */
  private *processDocument(
    document: InputDocument,
    unlinked: UnlinkedList | undefined,
    { copiesTokens = false } = {},
  ): DocumentSteps<E> {
    const plain = decodeDocumentText(document.text);
    const text = plain?.text ?? document.text;
    const inputEntities = needsInputEntities(this.resources.config) ? new InputEntities(document, plain) : undefined;
    const record = new RecordBuilder(document, inputEntities?.createRecords() ?? []);
    const isLong = text.length > maxChunkLength;
    const sampleTokens = this.tokenize(isLong ? sampleText(text) : text);
    const lang = this.detectLanguage(sampleTokens);
    const date =
      document.date === undefined ? undefined : selectReading(parseDateField(formatCellValue(document.date)));
    let doc: Doc | undefined;
    for (let start = 0; start < text.length; start += maxChunkLength) {
      const chunk = createChunk(text, start, doc);
      const tokens = isLong ? this.tokenize(chunk.text) : sampleTokens;
      doc = new Doc(lang, copiesTokens ? copyTokens(tokens) : tokens, chunk, plain);
      if (doc.tokens.count === 0) continue;
      doc.date = date;
      doc.continuedSection = record.openSection;
      doc.unlinked = unlinked;
      if (inputEntities !== undefined) doc.entities = inputEntities.alignTo(doc);
      yield doc;
      record.addChunk(doc);
    }
    return record.build(lang, this.pipeline.assignedFields) as TaggedDocument<E>;
  }

  private tokenize(text: string): Tokens {
    if (this.tokenizer.table.isFull) {
      this.tokenizer = new Tokenizer(new WordTable());
      this.detector = undefined;
      this.pipeline = createPipeline({ ...this.resources, table: this.tokenizer.table });
    }
    return this.tokenizer.tokenize(text);
  }

  private detectLanguage(tokens: Tokens): LanguageCode {
    const { language } = this.resources;
    if (typeof language === "string") return language;
    this.detector ??= new LanguageDetector(language);
    return this.detector.detect(tokens);
  }
}

function settle<Value>(compute: () => Value): PromiseSettledResult<Value> {
  try {
    return { status: "fulfilled", value: compute() };
  } catch (reason) {
    return { status: "rejected", reason };
  }
}

/** Returns evenly spaced excerpts of a long text, for language detection. */
function sampleText(text: string): string {
  const step = Math.floor(text.length / sampleCount);
  const getExcerpt = (_: unknown, index: number): string => text.slice(index * step, index * step + sampleLength);
  return Array.from({ length: sampleCount }, getExcerpt).join(" ");
}
