import type { LabelOptions } from "./classify.ts";
import { findObsoleteReferences } from "./model/obsoletion.ts";
import type { Ontology } from "./model/ontology.ts";
import { type Id, nothing, thing } from "./model/syntax.ts";
import { ToldIndex } from "./model/told.ts";
import type { LazyReasoner } from "./reasoner/lazy-reasoner.ts";
import { Reasoner } from "./reasoner/reasoner.ts";
import {
  type AxiomRecord,
  type CheckReport,
  computeCoverage,
  createAxiomRecord,
  createEntityRecord,
  type Finding,
} from "./reports/records.ts";

/** One incorrect axiom can make thousands of classes unsatisfiable, all with the same explanation. */
const maxExplainedFindings = 20;

/** A finding, before it is labelled and explained. */
export interface Violation {
  readonly kind: Finding["kind"];
  readonly entities: readonly Id[];
  /** Pairs of a subclass and a superclass. */
  readonly subsumptions: readonly (readonly [Id, Id])[];
  /** The axioms that use an obsolete entity. */
  readonly axioms?: readonly Id[];
}

/**
 * Finds the problems that would fail an ODK build: inconsistency, unsatisfiable classes and roles, equivalences that
 * are not asserted, and axioms that use an obsolete entity.
 * @param ontology - The ontology to check.
 * @param options - The language of the labels.
 * @param reasoner - A reasoner over `ontology`. Default: a new one.
 * @returns The findings, and the axioms and imports that were not used.
 */
export function check(ontology: Ontology, { lang }: LabelOptions = {}, reasoner = new Reasoner(ontology)): CheckReport {
  return createCheckReport(ontology, reasoner, findViolations(ontology, reasoner), lang);
}

/** Returns the reasoner's violations in the roles and in `classes`, which it sorts, then the obsolete references. */
export function findViolations(
  ontology: Ontology,
  reasoner: Reasoner | LazyReasoner,
  classes: Id[] = ontology.listEntities("class"),
): Violation[] {
  ontology.sortByIri(classes);
  const told = new ToldIndex(ontology);
  const violations: Violation[] = reasoner.isConsistent()
    ? [
        ...findUnsatisfiableRoles(ontology, reasoner),
        ...findUnsatisfiableClasses(classes, told, reasoner),
        ...findUnstatedEquivalences(ontology, classes, told, reasoner),
      ]
    : [{ kind: "inconsistent", entities: [], subsumptions: [[thing, nothing]] }];
  const references = findObsoleteReferences(ontology);
  for (const entity of ontology.sortByIri([...references.keys()]))
    violations.push({
      kind: "obsolete-reference",
      entities: [entity],
      subsumptions: [],
      axioms: references.get(entity),
    });
  return violations;
}

/** Labels and explains `violations`. */
export function createCheckReport(
  ontology: Ontology,
  reasoner: Reasoner,
  violations: readonly Violation[],
  language: string | undefined,
): CheckReport {
  const toRecord = (axiom: Id): AxiomRecord => createAxiomRecord(ontology, axiom, language);
  const findings = violations.map(({ kind, entities, subsumptions, axioms }, index): Finding => {
    const finding = { kind, entities: entities.map((entity) => createEntityRecord(ontology, entity, language)) };
    if (axioms !== undefined)
      return { ...finding, because: axioms.map(toRecord).sort((a, b) => (a.owl < b.owl ? -1 : 1)) };
    if (index >= maxExplainedFindings) return finding;
    const justification = new Set(
      subsumptions.flatMap(([subclass, superclass]) => reasoner.justify(subclass, superclass) ?? []),
    );
    return { ...finding, because: Array.from(justification, toRecord) };
  });
  return { classes: ontology.listEntities("class").length, findings, ...computeCoverage(ontology, reasoner) };
}

function findUnsatisfiableRoles(ontology: Ontology, reasoner: Reasoner | LazyReasoner): Violation[] {
  return ontology.sortByIri(ontology.listEntities("role")).flatMap((role): Violation[] => {
    const restriction = ontology.syntax.some(role, thing);
    return reasoner.isSatisfiable(restriction)
      ? []
      : [{ kind: "unsatisfiable-role", entities: [role], subsumptions: [[restriction, nothing]] }];
  });
}

/** Root unsatisfiable classes come before those that derive their unsatisfiability from a parent or filler. */
function findUnsatisfiableClasses(
  classes: readonly Id[],
  told: ToldIndex,
  reasoner: Reasoner | LazyReasoner,
): Violation[] {
  const unsatisfiable = new Set(classes.filter((id) => !reasoner.isSatisfiable(id)));
  const isDerived = (id: Id): boolean => {
    const { parents, restrictions } = told.getConjuncts(id);
    return [...parents, ...restrictions.map(({ filler }) => filler)].some((other) => unsatisfiable.has(other));
  };
  const rootsFirst = new Set([...[...unsatisfiable].filter((id) => !isDerived(id)), ...unsatisfiable]);
  return Array.from(rootsFirst, (id) => ({ kind: "unsatisfiable", entities: [id], subsumptions: [[id, nothing]] }));
}

function findUnstatedEquivalences(
  ontology: Ontology,
  classes: readonly Id[],
  told: ToldIndex,
  reasoner: Reasoner | LazyReasoner,
): Violation[] {
  const reported = new Set<Id>();
  const violations: Violation[] = [];
  for (const id of classes) {
    if (reported.has(id)) continue;
    const equivalents = ontology.sortByIri(
      reasoner.getTaxonomyPosition(id).equivalents.filter((other) => other !== thing),
    );
    const unstated = equivalents.find((other) => !told.getEquivalents(id).includes(other));
    if (unstated === undefined) continue;
    for (const other of equivalents) reported.add(other);
    violations.push({
      kind: "equivalent",
      entities: [id, ...equivalents],
      subsumptions: [
        [id, unstated],
        [unstated, id],
      ],
    });
  }
  return violations;
}
