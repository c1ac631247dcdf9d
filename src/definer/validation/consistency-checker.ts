import { toManchester } from "../../owl/model/manchester.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { type Id, nothing, thing } from "../../owl/model/syntax.ts";
import type { Assumption, Changes, Reasoner } from "../../owl/reasoner/reasoner.ts";
import { axiomsOf, internEntity, type ProposalLogic } from "../axioms.ts";
import { problemCodes } from "../errors.ts";
import type { ProposalProblem } from "../proposal.ts";

/** A newly introduced condition that would fail an ODK build. */
export interface Violation {
  readonly kind: "unsatisfiable" | "duplicate" | "excludedParent";
  /** The offending subsumption: `superclass` is owl:Nothing, the duplicate, or the excluded parent. */
  readonly subclass: Id;
  readonly superclass: Id;
}

/**
 * Checks the proposals of one batch with the reasoner, each together with those accepted before it, so that a violation
 * caused by two proposals is attributed to the second. `retractAll` restores the reasoner's state.
 */
export class ConsistencyChecker {
  readonly ontology: Ontology;
  readonly reasoner: Reasoner;
  /** Returns the name of an existing or new entity, for messages. */
  readonly formatName: (entity: Id) => string;
  private firstAssumption: Assumption | undefined;

  constructor(ontology: Ontology, reasoner: Reasoner, formatName: (entity: Id) => string) {
    this.ontology = ontology;
    this.reasoner = reasoner;
    this.formatName = formatName;
  }

  /** Assumes the axioms of `proposal` if they cause no violation, and returns whether it did. */
  tryAccept(proposal: ProposalLogic): boolean {
    const assumption = this.reasoner.assume(axiomsOf(this.ontology, proposal));
    const isValid = this.findViolationInChanges(assumption.changes, proposal) === undefined;
    if (isValid) this.firstAssumption ??= assumption;
    else assumption.retract();
    return isValid;
  }

  /** Returns the most severe violation that `proposal` would cause, if any. */
  findViolation(proposal: ProposalLogic): Violation | undefined {
    return this.reasoner.whatIf(axiomsOf(this.ontology, proposal), (changes) =>
      this.findViolationInChanges(changes, proposal),
    );
  }

  /**
   * Converts a violation to a problem that lists the other axioms of its justification. `subject` starts the message.
   */
  explain(proposal: ProposalLogic, { kind, subclass, superclass }: Violation, subject: string): ProposalProblem {
    const { ontology, reasoner, formatName } = this;
    const proposedAxioms = axiomsOf(ontology, proposal);
    const justification = reasoner.whatIf(proposedAxioms, () => [
      ...(reasoner.justify(subclass, superclass) ?? []),
      ...((kind === "duplicate" && reasoner.justify(superclass, subclass)) || []),
    ]);
    const [subclassName, superclassName] = [subclass, superclass].map(formatName);
    const outcome = {
      unsatisfiable: subclass === thing ? "make the ontology inconsistent" : `make ${subclassName} unsatisfiable`,
      duplicate: `make ${subclassName} a duplicate of ${superclassName} (${ontology.getId(superclass)})`,
      excludedParent: `put ${subclassName} under ${superclassName}, which excluded_subClassOf rules out`,
    }[kind];
    const explanation = [...new Set(justification)]
      .filter((axiom) => !proposedAxioms.includes(axiom))
      .map((axiom) => toManchester(ontology.syntax, axiom, formatName));
    return { code: problemCodes[kind], message: `${subject} would ${outcome}.`, explanation };
  }

  /** Retracts every accepted proposal. */
  retractAll(): void {
    this.firstAssumption?.retract();
    this.firstAssumption = undefined;
  }

  private findViolationInChanges(
    { unsatisfiable, equivalent, gained }: Changes,
    proposal: ProposalLogic,
  ): Violation | undefined {
    const { reasoner } = this;
    const term = internEntity(this.ontology, proposal.id);
    if (unsatisfiable.length > 0 || !reasoner.isConsistent()) {
      const subclass = reasoner.isConsistent() ? (unsatisfiable.find((id) => id === term) ?? unsatisfiable[0]) : thing;
      return { kind: "unsatisfiable", subclass, superclass: nothing };
    }
    const pair = equivalent.find((ids) => ids.includes(term)) ?? equivalent[0];
    if (pair !== undefined) {
      const [subclass, superclass] = pair[1] === term ? [term, pair[0]] : pair;
      return { kind: "duplicate", subclass, superclass };
    }
    for (const [subclass, superclasses] of gained) {
      const superclass = this.ontology
        .getTerm(subclass)
        .excludedParents.find((parent) => superclasses.includes(parent));
      if (superclass !== undefined) return { kind: "excludedParent", subclass, superclass };
    }
    return undefined;
  }
}
