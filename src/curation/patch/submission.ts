import type { SourceLocation } from "../../core/error.ts";
import { normalizeCase } from "../../core/normalize.ts";
import type { ProposalLogic } from "../../definer/axioms.ts";
import type { Proposal, TermDetails } from "../../definer/proposal.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";

/**
 * The fields of a proposal that are written to an ontology. Every `Proposal` is a `Submission`. In manually entered
 * input, an entity's id or label may be "".
 */
export interface Submission extends ProposalLogic, TermDetails, Pick<Proposal, "label" | "definition" | "existing"> {
  /** The file and line that it was read from, for error messages. */
  readonly location?: SourceLocation;
}

/** Whether `id` is a placeholder for an id that has not been minted. */
export function isProvisional(id: string): boolean {
  return /^NEW:/i.test(id);
}

/** Normalizes the case and whitespace of a name or definition, which a spreadsheet or a user may change. */
export function normalizeName(text: string): string {
  return normalizeCase(text)
    .replace(/[\s\p{Cc}_]+/gu, " ")
    .trim();
}

/** Whether `name` is a label of the entity, an exact synonym or, if `includesAllScopes` is set, any synonym. */
export function matchesEntityName(ontology: Ontology, entity: Id, name: string, includesAllScopes = false): boolean {
  const { labels, synonyms } = ontology.getTerm(entity);
  if (labels.length === 0 || name === "") return true;
  const names = [...labels, ...synonyms.filter(({ scope }) => includesAllScopes || scope === "exact")];
  return names.some(({ text }) => normalizeName(text) === normalizeName(name));
}
