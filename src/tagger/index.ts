export type { TagResult } from "./batch/batches.ts";
export {
  openDocuments,
  prepareRun,
  streamTaggedOutput,
  type TagFilesOptions,
  type TagRun,
  tagFiles,
} from "./batch/run.ts";
export { TagSession } from "./batch/session.ts";
export { TagRunStats, type TagSummary } from "./batch/stats.ts";
export { saveRun, type TagToFileOptions, tagToFile } from "./batch/to-file.ts";
export { type ComponentName, componentNames } from "./components/registry.ts";
export { createTagger, listTaggerInputFiles, type PipelineOptions, type TaggerOptions } from "./create.ts";
export type {
  Assertion,
  ConceptLink,
  Domain,
  Dosage,
  Entity,
  EntityDate,
  InputDocument,
  Measurement,
  PartialEntity,
  Relation,
  Section,
  Status,
  TaggedDocument,
  TextDocument,
} from "./entity.ts";
export { createNoEntitiesFieldError } from "./errors.ts";
export { type EntityScores, formatEntityScores } from "./evaluation/entities.ts";
export { type EvaluateTaggerOptions, evaluateTagger } from "./evaluation/evaluate.ts";
export type { DocumentOptions } from "./formats/documents.ts";
export { formatTaggedJson } from "./formats/jsonl.ts";
export { errorRecordsOutput, unlinkedMentionsOutput } from "./formats/output-kinds.ts";
export type { TaggedText } from "./formats/writer.ts";
export { outputFormats, resolveTagFormat, type TagFormat } from "./formats/writers.ts";
export {
  assertionSchema,
  conceptLinkSchema,
  entitySchema,
  type Infer,
  recordSchema,
  relationSchema,
  type Schema,
} from "./schema.ts";
export { TaggingService } from "./service/tagging-service.ts";
export { Tagger } from "./tagger.ts";
export { type TrainedTagger, type TrainTaggerOptions, trainTagger } from "./training/train-tagger.ts";
export { suggestCategories } from "./training/wikipedia/suggestions.ts";
