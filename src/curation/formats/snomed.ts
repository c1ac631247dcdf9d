import type { Problem } from "../../core/error.ts";
import { internEntity } from "../../definer/axioms.ts";
import {
  getFillerClasses,
  type LabeledEntity,
  type Proposal,
  type ProposedConjuncts,
  type ProposedRestriction,
} from "../../definer/proposal.ts";
import { toSingleLine } from "../../io/table/write.ts";
import { snomed } from "../../owl/model/namespaces.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { ToldIndex } from "../../owl/model/told.ts";
import { createMissingFocusWarning } from "../errors.ts";
import { computeAdditions } from "../patch/additions.ts";
import type { Submission } from "../patch/submission.ts";

const rootConcept: LabeledEntity = { id: "138875005", label: "SNOMED CT Concept" };

/**
 * Serializes proposals in SNOMED CT compositional grammar, one expression per line. The grammar cannot express the
 * defined concept, so preceding `#` lines give its name and annotations.
 */
export function* serializeSnomedGrammar(proposals: readonly Proposal[], ontology: Ontology): Generator<string> {
  const told = new ToldIndex(ontology);
  const formatConcept = ({ id, label }: LabeledEntity): string => {
    const iri = ontology.expandId(id);
    const term = label.replace(/[\s\p{Cc}|]+/gu, " ").trim();
    return `${iri.startsWith(snomed) ? iri.slice(snomed.length) : id}${label === id || term === "" ? "" : ` |${term}|`}`;
  };
  const getStatedParents = (id: string): LabeledEntity[] =>
    told
      .getConjuncts(internEntity(ontology, id))
      .parents.map((parent) => ({ id: ontology.getId(parent), label: ontology.label(parent) ?? "" }));
  for (const { submission: term, annotations } of computeAdditions(ontology, proposals)) {
    const commentLines = annotations
      .filter(({ field }) => field !== "label")
      .flatMap(({ field, text, sources = [] }) => [`${field}: ${text}`, ...sources.map((id) => `reference: ${id}`)]);
    const lines = [formatConcept(term), ...commentLines].map((comment) => `# ${toSingleLine(comment)}`);
    for (const section of listSections(term)) {
      const { isDefining, parents, restrictions } = section;
      if (!isExpressible(section, ontology)) {
        lines.push(
          `# omitted: ${isDefining ? "an equivalence" : "a subclass axiom"} that the grammar cannot express (AX361)`,
        );
        continue;
      }
      // An expression must start with a focus concept. Any parent of the term is valid in a subtype, but not in an
      // equivalence.
      const focusCandidates = isDefining ? [parents] : [parents, term.parents, getStatedParents(term.id)];
      const focus = focusCandidates.find((entities) => entities.length > 0) ?? [rootConcept];
      lines.push(`${isDefining ? "===" : "<<<"} ${formatExpression(focus, restrictions, formatConcept)}`);
    }
    yield `${lines.join("\n")}\n\n`;
  }
}

/** Returns a warning if `serializeSnomedGrammar` omits any axiom. */
export function findSnomedWarnings(proposals: readonly Proposal[], ontology: Ontology): Problem[] {
  const labels = proposals
    .filter((proposal) => listSections(proposal).some((section) => !isExpressible(section, ontology)))
    .map(({ label }) => label);
  return labels.length === 0 ? [] : [createMissingFocusWarning(labels)];
}

/** The conjuncts of one expression. */
interface Section extends ProposedConjuncts {
  readonly isDefining: boolean;
}

/** Returns the equivalence and then the other conjuncts, unless either is empty. */
function listSections({ kind, parents, restrictions }: Submission): Section[] {
  return [true, false].flatMap((isDefining) => {
    const isSelected = ({ defining }: { defining?: false }): boolean =>
      (kind === "equivalent" && defining !== false) === isDefining;
    const section = { isDefining, parents: parents.filter(isSelected), restrictions: restrictions.filter(isSelected) };
    return section.parents.length + section.restrictions.length > 0 ? section : [];
  });
}

/**
 * An intersection with no named class gets `rootConcept` as its focus. That preserves its meaning only if it has an
 * attribute of SNOMED CT, whose domain is under the root.
 */
function isExpressible({ isDefining, parents, restrictions }: Section, ontology: Ontology): boolean {
  const hasFocus = (classes: readonly LabeledEntity[], attributes: readonly ProposedRestriction[]): boolean =>
    classes.length > 0 || attributes.some(({ role }) => ontology.expandId(role.id).startsWith(snomed));
  const isValueExpressible = ({ filler }: ProposedRestriction): boolean => {
    const { restrictions: nested = [] } = filler;
    return hasFocus(getFillerClasses(filler), nested) && nested.every(isValueExpressible);
  };
  return (!isDefining || hasFocus(parents, restrictions)) && restrictions.every(isValueExpressible);
}

function formatExpression(
  focus: readonly LabeledEntity[],
  restrictions: readonly ProposedRestriction[],
  formatConcept: (entity: LabeledEntity) => string,
): string {
  const ungrouped: string[] = [];
  const groups = new Map<number, string[]>();
  for (const { role, filler, group } of restrictions) {
    const [classes, nested] = [getFillerClasses(filler), filler.restrictions ?? []];
    const expression = formatExpression(classes.length > 0 ? classes : [rootConcept], nested, formatConcept);
    const value = classes.length > 1 || nested.length > 0 ? `( ${expression} )` : expression;
    const attribute = `${formatConcept(role)} = ${value}`;
    if (group === undefined) ungrouped.push(attribute);
    else groups.getOrInsert(group, []).push(attribute);
  }
  const refinement = [...ungrouped, ...Array.from(groups.values(), (members) => `{ ${members.join(", ")} }`)];
  return focus.map(formatConcept).join(" + ") + (refinement.length > 0 ? ` : ${refinement.join(", ")}` : "");
}
