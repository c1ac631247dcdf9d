import { toFunctional } from "../model/functional.ts";
import { createLabelFormatter, toManchester } from "../model/manchester.ts";
import type { Ontology } from "../model/ontology.ts";
import type { Id } from "../model/syntax.ts";
import type { Reasoner } from "../reasoner/reasoner.ts";

export interface EntityRecord {
  readonly id: string;
  readonly label: string | null;
}

export interface AxiomRecord {
  /** In Manchester syntax, with labels. */
  readonly text: string;
  /** In functional syntax, with full IRIs. */
  readonly owl: string;
}

/** A class with its inferred position in the taxonomy. */
export interface ClassRecord extends EntityRecord {
  readonly satisfiable: boolean;
  /** The direct parents, without owl:Thing. */
  readonly parents: readonly string[];
  readonly equivalents: readonly string[];
}

/** The axioms and imports that a result did not use. The result is sound, but may be incomplete. */
export interface Coverage {
  readonly complete: boolean;
  readonly outsideProfile: readonly {
    readonly kind: string;
    readonly used: "partly" | "none";
    readonly axioms: number;
  }[];
  readonly missingImports: readonly string[];
}

/** A problem that `check` found. */
export interface Finding {
  readonly kind: "inconsistent" | "unsatisfiable" | "unsatisfiable-role" | "equivalent" | "obsolete-reference";
  /** Empty for an inconsistency, all equivalent classes for an equivalence, and otherwise one entity. */
  readonly entities: readonly EntityRecord[];
  /** The axioms that cause it. Of the reasoner's findings, only the first 20 have them. */
  readonly because?: readonly AxiomRecord[];
}

/** The result of `check`. `classes` is the number of classes checked. */
export interface CheckReport extends Coverage {
  readonly classes: number;
  readonly findings: readonly Finding[];
  /** With `--since`: the number of terms that changed. */
  readonly changed?: number;
  /** With `--since`: the number of problems that the revision had too, which `findings` omits. */
  readonly existing?: number;
}

export interface StepRecord extends AxiomRecord {
  readonly stated: boolean;
  /** The numbers, from 1, of the steps that this one follows from. */
  readonly from: readonly number[];
}

/** The result of `explain`. */
export interface Explanation extends Coverage {
  readonly goal: AxiomRecord;
  readonly entailed: boolean;
  /** The stated steps are a minimal set that entails the goal, which is the last step. */
  readonly steps: readonly StepRecord[];
  /** The entities that occur in `steps`. */
  readonly entities: readonly EntityRecord[];
}

export function createEntityRecord(ontology: Ontology, entity: Id, language?: string): EntityRecord {
  return { id: ontology.getId(entity), label: ontology.label(entity, language) ?? null };
}

export function createAxiomRecord(ontology: Ontology, axiom: Id, language?: string): AxiomRecord {
  const { syntax } = ontology;
  const formatEntity = createLabelFormatter(ontology, (entity) => ontology.label(entity, language));
  return { text: toManchester(syntax, axiom, formatEntity), owl: toFunctional(syntax, axiom) };
}

export function computeCoverage({ missingImports }: Ontology, reasoner: Reasoner): Coverage {
  const outsideProfile = reasoner
    .findProfileViolations()
    .map(({ kind, used, axioms }) => ({ kind, used, axioms: axioms.length }));
  return { complete: outsideProfile.length + missingImports.length === 0, outsideProfile, missingImports };
}
