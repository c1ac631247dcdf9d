import type { HashedWeights } from "../../ml/linear/hashed-weights.ts";
import { relationTypes, statuses } from "../schema.ts";

/** The entity fields that are filled from another span of the text. */
export const attachmentTypes = ["measurement", "dosage", "date"] as const;
export type AttachmentType = (typeof attachmentTypes)[number];

/** The types of fact that each classifier predicts. Its weights have a column for each type, in this order. */
export const factTypesByTask = {
  measurement: ["measurement"],
  dosage: ["dosage"],
  date: ["date"],
  status: statuses,
  relation: relationTypes,
} as const;

export type FactTask = keyof typeof factTypesByTask;
export type FactType = (typeof factTypesByTask)[FactTask][number];

/** The weights that replace the bundled ones, by task. One set serves all languages. */
export type FactModels = Readonly<Partial<Record<FactTask, HashedWeights>>>;
