import { quoteLabel } from "../../owl/model/manchester.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { internEntity } from "../axioms.ts";
import type { Query } from "../candidates/query.ts";
import { problemCodes } from "../errors.ts";
import type { OntologyIndex } from "../ontology-index/ontology-index.ts";
import { coversField, isExact, type MentionFinder, resolveMentions } from "../parsing/mentions.ts";
import type { Proposal, ProposalProblem } from "../proposal.ts";
import type { BatchTerm, TermBatch } from "./batch.ts";

/** Resolves the names and ids of a batch against the ontology. */
export class NameResolver {
  private readonly ontologyIndex: OntologyIndex;
  private readonly batch: TermBatch;

  constructor(ontologyIndex: OntologyIndex, batch: TermBatch) {
    this.ontologyIndex = ontologyIndex;
    this.batch = batch;
  }

  /** Returns the existing or new class for an id, a name or `id ! name`, or undefined unless exactly one matches. */
  resolve(idOrName: string): Id | undefined {
    const { ontology, hierarchy, names } = this.ontologyIndex;
    const entity = internEntity(ontology, idOrName.replace(/(?<!\s)\s+!.*/s, ""));
    if (hierarchy.has(entity) || this.batch.isNew(entity)) return entity;
    const existing = this.findClassesByName(idOrName, names.finder);
    const matches = existing.length > 0 ? existing : this.findClassesByName(idOrName, this.batch.finder);
    return matches.length === 1 ? matches[0] : undefined;
  }

  /** Returns the problem that prevents asserting axioms under the term's id, if any. */
  findIdProblem({ entity, id, label, isNew }: BatchTerm): ProposalProblem | undefined {
    const { ontology, names } = this.ontologyIndex;
    if (ontology.getTerm(entity).obsolete) return { code: problemCodes.obsolete, message: `${id} is obsolete.` };
    const labels = ontology.getTerm(entity).labels;
    if (labels.length === 0 || labels.some(({ text }) => text === label)) return undefined;
    if (!isNew && this.findClassesByName(label, names.finder, true).includes(entity)) return undefined;
    return { code: problemCodes.idConflict, message: `The id ${id} belongs to ${quoteLabel(labels[0].text)}.` };
  }

  /** Returns a problem for each other term that has a new term's label as a name. */
  findDuplicates({ entity, label, isNew }: BatchTerm): ProposalProblem[] {
    if (!isNew) return [];
    const others = [this.ontologyIndex.names.finder, this.batch.finder].flatMap((finder) =>
      this.findClassesByName(label, finder),
    );
    return others
      .filter((other) => other !== entity && !this.batch.otherEntities.has(other))
      .map((other) => ({
        code: problemCodes.duplicate,
        message: `By its name, it is a duplicate of ${this.formatEntity(other)}.`,
      }));
  }

  /**
   * Returns a problem for each obsolete class that an unmapped span names. A replacement is suggested, but never
   * substituted.
   */
  findObsoleteMentions({ text }: Query, unmapped: Proposal["unmapped"]): ProposalProblem[] {
    if (unmapped.length === 0) return [];
    const mentions = resolveMentions(this.ontologyIndex.obsoleteFinder.find(text, text.definingEnd)).filter(
      (mention) => {
        const [start, end] = text.getSpan(mention);
        const isCompletePhrase = !text.extendsPhrase(mention.from - 1) && !text.extendsPhrase(mention.to);
        return isExact(mention) && isCompletePhrase && unmapped.some(({ span }) => span[0] <= start && end <= span[1]);
      },
    );
    return [...new Set(mentions.map(({ target }) => target))].map((id) => {
      const { replacedBy, consider } = this.ontologyIndex.ontology.getTerm(id);
      const replacements = [...replacedBy, ...consider].map((other) => this.formatEntity(other));
      const hint = replacements.length > 0 ? ` Consider ${replacements.join(", ")}.` : "";
      return {
        code: problemCodes.obsolete,
        message: `The text names ${this.formatEntity(id)}, which is obsolete.${hint}`,
      };
    });
  }

  /** Returns the classes that best match all of `name` or, if `inAnyScope`, every class that matches all of it. */
  private findClassesByName(name: string, finder: MentionFinder, inAnyScope = false): Id[] {
    const doc = this.ontologyIndex.parseField("label", name);
    const fullMatches = finder.find(doc, Math.min(2, doc.tokenCount)).filter(coversField);
    const matches = inAnyScope
      ? fullMatches
      : resolveMentions(fullMatches).filter((mention) => isExact(mention) && !mention.isInner);
    return matches.map(({ target }) => target);
  }

  private formatEntity(entity: Id): string {
    const { id, label } = this.batch.getEntity(entity, this.ontologyIndex.language);
    return `${quoteLabel(label)} (${id})`;
  }
}
