// Projects and their trained models, as the HTTP API gives them.

import type { Problem } from "../core/error.ts";
import type { JobSummary } from "../core/jobs.ts";
import type { ModelEvaluation } from "../tagger/training/reviewed-notes.ts";
import type { LanguageCode } from "../text/languages/language.ts";

export type { ConceptSuggestion } from "../tagger/service/concept-search.ts";
export type { Estimate, ModelEvaluation, ModelScores } from "../tagger/training/reviewed-notes.ts";

export interface TrainedModel {
  readonly id: number;
  readonly lang: LanguageCode;
  /** An ISO 8601 time. */
  readonly createdAt: string;
  /** The number of reviewed notes that it was trained on. */
  readonly noteCount: number;
  /** Whether the project tags `lang` with it. */
  readonly isActive: boolean;
  /** The file, for `tag --model`. */
  readonly path: string;
  /** Absent if it was trained on fewer distinct texts than the workspace's `minEvaluationNoteCount`. */
  readonly evaluation?: ModelEvaluation;
}

export interface Project {
  readonly id: number;
  readonly name: string;
  readonly todoCount: number;
  readonly reviewedCount: number;
  readonly reviewedCountByLanguage: Readonly<Record<LanguageCode, number>>;
  /** The notes that wait for background tagging. */
  readonly untaggedCount: number;
  /** The to-do notes without an edit, which retagging replaces. */
  readonly uneditedCount: number;
  /** The groups that its entities have had, in alphabetical order. */
  readonly groups: readonly string[];
  /** Newest first. */
  readonly models: readonly TrainedModel[];
  /** The latest job of each kind, "tagNotes" and "train", since the server started. */
  readonly jobs: readonly JobSummary[];
}

export interface WorkspaceSummary {
  /** The absolute path of the directory that stores the notes and the models. */
  readonly directory: string;
  /** The number of reviewed notes of one language that a held-out evaluation needs. */
  readonly minEvaluationNoteCount: number;
  readonly projects: readonly Project[];
}

export interface ImportSummary {
  /** The ids of the added notes, in input order. */
  readonly noteIds: readonly number[];
  /** The number of skipped notes, whose name and text the project already has. */
  readonly duplicateCount: number;
  /** One for each refused file or row, with its `file`. */
  readonly refusals: readonly Problem[];
  readonly project: Project;
}
