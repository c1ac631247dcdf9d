import { AxiomineError, type SourceLocation } from "../../core/error.ts";
import { createExpressions } from "../../definer/axioms.ts";
import type { Definer } from "../../definer/definer.ts";
import type { TermToDefine } from "../../definer/proposal.ts";
import { type Id, nothing } from "../../owl/model/syntax.ts";
import { type Coverage, computeCoverage } from "../../owl/reports/records.ts";
import { Grounding } from "../patch/grounding.ts";
import { GroundingIndex } from "../patch/grounding-index.ts";
import type { Rejection } from "../review/rejections.ts";
import { checkDrafts, type DraftCheckResult } from "./check.ts";
import { type DraftTerm, parseConjuncts, toSubmission } from "./draft.ts";
import { EntityFormatter } from "./formatter.ts";
import { type DraftProposal, proposeDrafts, toTermToDefine } from "./propose.ts";
import { type SimilarTerms, TermBrowser } from "./term-browser.ts";

export interface SubsumptionProof {
  readonly goal: string;
  readonly entailed: boolean;
  /** `from` has the indices of a step's premises. */
  readonly steps: readonly { readonly axiom: string; readonly stated: boolean; readonly from: readonly number[] }[];
}

/** Answers an author's queries about one loaded ontology. No query changes its axioms. */
export class AuthoringSession {
  readonly browser: TermBrowser;
  readonly coverage: Coverage;
  private readonly definer: Definer;
  private readonly index: GroundingIndex;

  constructor(definer: Definer) {
    this.definer = definer;
    this.index = new GroundingIndex(definer.ontology);
    this.browser = new TermBrowser(definer, this.index);
    this.coverage = computeCoverage(definer.ontology, definer.reasoner);
  }

  findSimilarTerms(terms: readonly Partial<TermToDefine>[], limit: number): SimilarTerms[] {
    return terms.map((term, index) => this.browser.findSimilarTerms(toTermToDefine(this.definer, term, index), limit));
  }

  proposeDefinitions(terms: readonly Partial<TermToDefine>[], rejections: readonly Rejection[]): DraftProposal[] {
    const locatedTerms = terms.map((term, index) => toTermToDefine(this.definer, term, index));
    return proposeDrafts(this.definer, locatedTerms, rejections);
  }

  checkAxioms(terms: readonly DraftTerm[]): DraftCheckResult {
    return checkDrafts(this.definer, this.index, terms.map(toSubmission));
  }

  /** `subclass` and `superclass` are class expressions. `location` identifies them in an error. */
  explainSubsumption(subclass: string, superclass: string, location: SourceLocation): SubsumptionProof {
    const { ontology, reasoner } = this.definer;
    const { formatExpression } = new EntityFormatter(this.definer);
    const [subclassId, superclassId] = [subclass, superclass].map((text) => this.resolveExpression(text, location));
    const proof = reasoner.prove(subclassId, superclassId);
    return {
      goal: formatExpression(ontology.syntax.createSubClassOf(subclassId, superclassId)),
      entailed: proof !== undefined,
      steps: (proof ?? []).map(({ axiom, isStated, from }) => ({
        axiom: formatExpression(axiom),
        stated: isStated,
        from,
      })),
    };
  }

  private resolveExpression(text: string, location: SourceLocation): Id {
    const { ontology } = this.definer;
    // owl:Thing and owl:Nothing need no declaration.
    const entity = ontology.find(text);
    if (entity !== undefined && entity <= nothing) return entity;
    const anonymousTerm = { id: "", label: "(expression)", definition: "", kind: "subclass", location } as const;
    const submission = { ...anonymousTerm, ...parseConjuncts(text, location) };
    const { submissions, problems } = new Grounding(ontology, [submission], this.index);
    if (problems.length > 0) throw new AxiomineError(problems[0]);
    return ontology.syntax.and(createExpressions(ontology, submissions[0]));
  }
}
