export { axiomsOf } from "./axioms.ts";
export { createDefiner, createDefinerFromFiles, type DefinerOptions, loadTerms } from "./create.ts";
export { type DefineOptions, Definer } from "./definer.ts";
export { addDefinitions, type DefinitionOptions } from "./definitions/load.ts";
export { loadPatterns } from "./dosdp/load.ts";
export type { DeclaredPattern } from "./dosdp/pattern.ts";
export { type EvaluateDefinerOptions, evaluateDefiner, scoreProposals } from "./evaluation/evaluate.ts";
export { type DefinerScores, formatDefinerScores } from "./evaluation/scores.ts";
export { readTerms, requiredTermColumns } from "./formats/terms.ts";
export type { PatternDescription } from "./patterns/describe.ts";
export {
  type Evidence,
  exclusionReasons,
  type Filler,
  type Proposal,
  type ProposalProblem,
  type ProposedParent,
  type ProposedRestriction,
  type TermToDefine,
} from "./proposal.ts";
export { type TrainDefinerOptions, trainDefiner } from "./training/training.ts";
