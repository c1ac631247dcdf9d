export { Baseline } from "./changes/baseline.ts";
export { checkChanges } from "./changes/check.ts";
export { check } from "./check.ts";
export { type Classification, classify, type LabelOptions } from "./classify.ts";
export { explain } from "./explain.ts";
export { type LoadOptions, loadOntology } from "./load.ts";
export { Ontology } from "./model/ontology.ts";
export type { Id } from "./model/syntax.ts";
export { type Changes, Reasoner } from "./reasoner/reasoner.ts";
export { formatCheckMarkdown } from "./reports/markdown.ts";
export {
  formatCheckReport,
  formatCount,
  formatCoverage,
  formatExplanation,
  formatTaxonomyOfn,
  formatTaxonomyTree,
  formatTaxonomyTsv,
} from "./reports/pretty.ts";
export {
  type CheckReport,
  type ClassRecord,
  type Coverage,
  computeCoverage,
  type Explanation,
  type Finding,
} from "./reports/records.ts";
