export { AxiomineError, type ErrorRecord, type Problem } from "./core/error.ts";
export type { Progress, ProgressCallback } from "./core/progress.ts";
export type { BatchReport, Submission } from "./curation/index.ts";
export {
  type ApplyOptions,
  applyProposals,
  audit,
  checkProposals,
  type ExportFormat,
  exportProposals,
  findExportWarnings,
  loadProposals,
  type Patch,
} from "./curation/index.ts";
export type {
  DefineOptions,
  Definer,
  DefinerScores,
  Evidence,
  Filler,
  PatternDescription,
  Proposal,
  ProposalProblem,
  ProposedParent,
  ProposedRestriction,
  TermToDefine,
} from "./definer/index.ts";
export {
  addDefinitions,
  axiomsOf,
  createDefiner,
  type DeclaredPattern,
  type DefinerOptions,
  type DefinitionOptions,
  type EvaluateDefinerOptions,
  evaluateDefiner,
  loadPatterns,
  loadTerms,
  type TrainDefinerOptions,
  trainDefiner,
} from "./definer/index.ts";
export type { RoleReport, RoleResult } from "./experiments/index.ts";
export { type EvaluateRolesOptions, evaluateRoles } from "./experiments/index.ts";
export type { CheckReport, ClassRecord, Coverage, Explanation, Finding, Id, Ontology } from "./owl/index.ts";
export {
  type Changes,
  type Classification,
  check,
  classify,
  explain,
  type LabelOptions,
  type LoadOptions,
  loadOntology,
  Reasoner,
} from "./owl/index.ts";
export type {
  Assertion,
  ComponentName,
  ConceptLink,
  DocumentOptions,
  Domain,
  Dosage,
  Entity,
  EntityDate,
  EntityScores,
  InputDocument,
  Measurement,
  PartialEntity,
  Relation,
  Section,
  Status,
  TaggedDocument,
  TaggedText,
  Tagger,
  TagResult,
  TagSummary,
  TextDocument,
} from "./tagger/index.ts";
export {
  createTagger,
  type EvaluateTaggerOptions,
  evaluateTagger,
  type PipelineOptions,
  type TagFilesOptions,
  type TaggerOptions,
  type TagToFileOptions,
  type TrainedTagger,
  type TrainTaggerOptions,
  tagFiles,
  tagToFile,
  trainTagger,
} from "./tagger/index.ts";
export type { VocabularyFile } from "./terminology/index.ts";
export { type IndexOptions, indexVocabularies } from "./terminology/index.ts";
