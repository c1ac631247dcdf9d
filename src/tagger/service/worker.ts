// The entry point of the tagging service's threads, built as dist/tag-service-worker.js.

import { BoundedCache } from "../../core/cache.ts";
import { createBadRequestError, createErrorRecord } from "../../core/error.ts";
import { createInvalidJsonLineError } from "../../io/errors.ts";
import { getField, parseJsonObject } from "../../io/jsonl.ts";
import { formatCellValue } from "../../io/table/cell.ts";
import { serveTasks } from "../../io/threads.ts";
import { createCodePointMap } from "../../text/offsets.ts";
import { mapEntityOffsets } from "../annotated-record.ts";
import { createAsyncBatchTagger, createSyncBatchTagger, type TaggedBatch } from "../batch/batches.ts";
import { fromSharedTagger, type SharedTagger, toSharedTagger } from "../batch/shared-tagger.ts";
import type { AnyTaggerModel } from "../components/ner/recognisers.ts";
import { needsInputEntities, selectComponents } from "../components/registry.ts";
import { createTagger, type PipelineOptions, type TaggerOptions } from "../create.ts";
import type { InputDocument, PartialEntity, TaggedDocument } from "../entity.ts";
import { formatTaggedJson } from "../formats/jsonl.ts";
import { readTaggerModel } from "../formats/model-file.ts";
import { defaultDateColumns } from "../formats/note-dates.ts";
import { attachEntities, type DocumentBatch } from "../formats/records.ts";
import { parseEntities } from "../input.ts";
import { withTrainedModels } from "../pipeline.ts";
import { Tagger, type TaggerConfig } from "../tagger.ts";
import { type ConceptQuery, type ConceptSuggestion, searchConcepts } from "./concept-search.ts";

/** The options that each request may set. */
export type RequestOptions = Pick<PipelineOptions, "lang" | "disable">;

export interface JsonlChunk extends RequestOptions {
  readonly bytes: Uint8Array;
  readonly firstLine: number;
}

export interface NoteBatch {
  /** A note with `entities` gets only their attributes and relations. */
  readonly notes: readonly (Omit<InputDocument, "id"> & Pick<RequestOptions, "lang">)[];
  /** Trained models, each of which replaces the server's model of its language. The files must never change. */
  readonly modelPaths: readonly string[];
}

/** A thread's setup: a tagger that another thread has loaded, or the options from which to load its own. */
export type ServiceSetup = { readonly shared: SharedTagger } | { readonly options: TaggerOptions };

interface RequestTagger {
  readonly tagger: Tagger<PartialEntity>;
  readonly tagBatch: (documents: DocumentBatch) => TaggedBatch | Promise<TaggedBatch>;
}

/** Each tagger has its own word table and caches. */
const maxCachedTaggers = 8;
const taggersByOptions = new BoundedCache<string, RequestTagger>(maxCachedTaggers);
const modelsByPath = new BoundedCache<string, AnyTaggerModel>(maxCachedTaggers);
let setup: ServiceSetup;
let loadedTagger: Tagger<PartialEntity> | undefined;

async function loadTagger(): Promise<Tagger<PartialEntity>> {
  loadedTagger ??= "shared" in setup ? fromSharedTagger(setup.shared) : await createTagger(setup.options);
  return loadedTagger;
}

async function getRequestTagger(
  { lang, disable }: RequestOptions,
  modelPaths: readonly string[] = [],
): Promise<RequestTagger> {
  const components = selectComponents(disable);
  const key = `${lang} ${components} ${modelPaths}`;
  const cached = taggersByOptions.get(key);
  if (cached !== undefined) return cached;
  const models = modelPaths.map((path) => modelsByPath.get(path) ?? modelsByPath.set(path, readTaggerModel(path)));
  const resources = withTrainedModels((await loadTagger()).resources, models);
  if (lang !== undefined && !supportsLanguage(resources, lang)) {
    throw createBadRequestError(`The server's model is not for "${lang}".`, "Leave out the language.");
  }
  const config = { ...resources.config, components };
  const tagger = new Tagger<PartialEntity>({ ...resources, language: lang ?? resources.language, config });
  const createBatchTagger = tagger.isAsync ? createAsyncBatchTagger : createSyncBatchTagger;
  const requestTagger = {
    tagger,
    tagBatch: await createBatchTagger(tagger, { format: "jsonl", listsUnlinked: false }),
  };
  return taggersByOptions.set(key, requestTagger);
}

function supportsLanguage({ language }: TaggerConfig, lang: string): boolean {
  return typeof language === "string" ? language === lang : language.languages.some((code) => code === lang);
}

const tagTasks = {
  async load(): Promise<void> {
    await loadTagger();
  },

  async exportTagger(): Promise<SharedTagger> {
    return toSharedTagger(await loadTagger());
  },

  /** Returns the record that `tag` prints. The offsets of `document.entities` are code points. */
  async tag({
    document: { id, text, date, entities },
    ...options
  }: { document: InputDocument } & RequestOptions): Promise<string> {
    const { tagger } = await getRequestTagger(options);
    const inputEntities = needsInputEntities(tagger.resources.config)
      ? parseEntities(entities, text, "code points")
      : undefined;
    return formatTaggedJson({ ...(await tagger.tagAsync({ id, text, date, entities: inputEntities })), text });
  },

  /** Returns the entities and relations of each note. All offsets are in code points. */
  async tagNotes({ notes, modelPaths }: NoteBatch): Promise<TaggedDocument<PartialEntity>[]> {
    const results: TaggedDocument<PartialEntity>[] = [];
    for (const { text, lang, date, entities } of notes) {
      const { tagger } = await getRequestTagger({ lang, disable: entities && ["ner"] }, modelPaths);
      const inputEntities = entities && parseEntities(entities, text, "code points");
      const { sections: _, ...result } = await tagger.tagAsync({ id: "", text, date, entities: inputEntities });
      const toCodePoint = createCodePointMap(text);
      const hasSurrogatePairs = toCodePoint(text.length) < text.length;
      const convertEntity = (entity: PartialEntity): PartialEntity => mapEntityOffsets(entity, toCodePoint);
      results.push(hasSurrogatePairs ? { ...result, entities: result.entities.map(convertEntity) } : result);
    }
    return results;
  },

  async searchConcepts(query: ConceptQuery): Promise<ConceptSuggestion[]> {
    return searchConcepts((await loadTagger()).resources, query);
  },

  /** Tags complete lines of JSONL and returns blocks of JSONL, both in UTF-8. */
  async tagLines({ bytes, firstLine, ...options }: JsonlChunk): Promise<Uint8Array[]> {
    const { tagger, tagBatch } = await getRequestTagger(options);
    const needsEntities = needsInputEntities(tagger.resources.config);
    const documents = Buffer.from(bytes.buffer)
      .toString()
      .split("\n")
      .flatMap((json, index) => (json.trim() === "" ? [] : parseDocument(json, firstLine + index, needsEntities)));
    return (await tagBatch(documents)).blocks;
  },
};

export type TagTasks = typeof tagTasks;

function parseDocument(json: string, line: number, needsEntities: boolean): DocumentBatch[number] {
  const record = parseJsonObject(json) ?? {};
  const { id = line, text, entities } = record;
  const location = { file: "body", line };
  const hasId = typeof id === "string" || Number.isSafeInteger(id);
  if (!hasId || typeof text !== "string") {
    const error = createInvalidJsonLineError(
      location,
      "The line is not a document.",
      'Give {"id", "text"}, both strings.',
    );
    return createErrorRecord(`${hasId ? id : line}`, error);
  }
  const document = { id: `${id}`, text, date: formatCellValue(getField(record, defaultDateColumns)) };
  return needsEntities ? attachEntities(document, entities, location) : document;
}

await serveTasks((threadSetup: ServiceSetup) => {
  setup = threadSetup;
  return tagTasks;
});
