import { AxiomineError, quoteExcerpt } from "../../core/error.ts";
import { createExpression, createExpressions, internEntity } from "../../definer/axioms.ts";
import type { Definer } from "../../definer/definer.ts";
import {
  type ExclusionReason,
  listConjuncts,
  type Proposal,
  type ProposalProblem,
  type ProposedConjunct,
  partitionConjuncts,
  type TermToDefine,
} from "../../definer/proposal.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { createUnknownEntityProblem } from "../patch/errors.ts";
import { isProvisional } from "../patch/submission.ts";
import { resolveGivenParents } from "../review/given-parents.ts";
import { type Rejection, removeRejectedConjuncts } from "../review/rejections.ts";
import { createTermLocation, type DraftTerm, unquoteName } from "./draft.ts";
import { EntityFormatter } from "./formatter.ts";

interface ConjunctSummary {
  readonly conjunct: string;
  readonly score: number;
  /** The phrases of the label or definition that it came from. */
  readonly phrases: readonly string[];
  readonly objection?: ExclusionReason;
}

export interface DraftProposal {
  readonly term: DraftTerm;
  readonly pattern?: string;
  readonly conjuncts: readonly ConjunctSummary[];
  readonly alternatives: readonly ConjunctSummary[];
  readonly unmapped: readonly string[];
  readonly problems: readonly ProposalProblem[];
}

/** Returns `terms[index]` with its location. Throws AX452 if it has an id that is not a class of the ontology. */
export function toTermToDefine({ ontology }: Definer, term: Partial<TermToDefine>, index: number): TermToDefine {
  const { id, label = "" } = term;
  const location = createTermLocation(index);
  if (id !== undefined && !isProvisional(id) && !ontology.hasType(internEntity(ontology, id), "class"))
    throw new AxiomineError(createUnknownEntityProblem(location, quoteExcerpt(id), "class"));
  return { ...term, label, parents: term.parents?.map((name) => unquoteName(ontology, name)), location };
}

/** Proposes axioms as `define` does, and returns each term in the form that `toSubmission` reads. */
export function proposeDrafts(
  definer: Definer,
  terms: readonly TermToDefine[],
  rejections: readonly Rejection[],
): DraftProposal[] {
  const { ontology } = definer;
  const givenParents = resolveGivenParents(definer, terms);
  const proposals = removeRejectedConjuncts(definer, definer.define(terms), rejections, givenParents);
  const newLabels = new Map(proposals.map(({ id, label }) => [internEntity(ontology, id), label]));
  const formatter = new EntityFormatter(definer, newLabels);
  return proposals.map((proposal) => {
    const summarizeConjunct = (conjunct: ProposedConjunct): ConjunctSummary => {
      const phrases = conjunct.evidence.flatMap((item) =>
        "span" in item ? proposal[item.field].slice(...item.span) : [],
      );
      return {
        conjunct: formatter.formatExpression(createExpression(ontology, conjunct)),
        score: conjunct.score,
        phrases: [...new Set(phrases)],
        objection: conjunct.objection,
      };
    };
    return {
      term: toDraftTerm(definer, proposal, formatter),
      pattern: proposal.pattern,
      conjuncts: listConjuncts(proposal).map(summarizeConjunct),
      alternatives: listConjuncts(proposal.considered).map(summarizeConjunct),
      unmapped: proposal.unmapped.map(({ text }) => text),
      problems: proposal.problems,
    };
  });
}

/** Returns the conjuncts of a term's equivalence, and its other superclasses. */
export function partitionExpressions(
  { ontology }: Definer,
  term: Pick<Proposal, "kind" | "parents" | "restrictions">,
): { defining: Id[]; superclasses: Id[] } {
  const { defining = [], superclasses = [] } = Object.groupBy(listConjuncts(term), (conjunct) =>
    term.kind === "equivalent" && conjunct.defining !== false ? "defining" : "superclasses",
  );
  return {
    defining: createExpressions(ontology, partitionConjuncts(defining)),
    superclasses: createExpressions(ontology, partitionConjuncts(superclasses)),
  };
}

function toDraftTerm(definer: Definer, proposal: Proposal, { formatExpression }: EntityFormatter): DraftTerm {
  const { id, existing, label, definition, references, synonyms, contributors, comment, trackerItems } = proposal;
  const { defining, superclasses } = partitionExpressions(definer, proposal);
  return {
    ...(existing && { id }),
    label,
    ...(definition !== "" && { definition }),
    ...(defining.length > 0 && { equivalentTo: formatExpression(definer.ontology.syntax.and(defining)) }),
    subClassOf: superclasses.map(formatExpression),
    references,
    synonyms,
    contributors,
    comment,
    trackerItems,
  };
}
