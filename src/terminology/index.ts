export { type IndexOptions, indexVocabularies } from "./build-index.ts";
export type { VocabularyFile } from "./options.ts";
