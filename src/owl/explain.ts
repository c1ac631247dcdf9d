import type { LabelOptions } from "./classify.ts";
import { createAmbiguousLabelError, createUnknownClassError } from "./errors.ts";
import type { Ontology } from "./model/ontology.ts";
import { type Id, isLeaf, nothing, type Syntax } from "./model/syntax.ts";
import { isUsableIn } from "./model/term.ts";
import { Reasoner } from "./reasoner/reasoner.ts";
import { computeCoverage, createAxiomRecord, createEntityRecord, type Explanation } from "./reports/records.ts";

/**
 * Proves that one class is a subclass of another.
 * @param ontology - The ontology to reason over.
 * @param subclassName - The id or label of the subclass.
 * @param superclassName - The id or label of the superclass, or "owl:Nothing" to explain an unsatisfiable class.
 * @param options - The language of the labels.
 * @returns Whether the subsumption is entailed, and the steps of its proof.
 * @throws AxiomineError AX310 if a name matches no class, or several.
 */
export function explain(
  ontology: Ontology,
  subclassName: string,
  superclassName: string,
  { lang }: LabelOptions = {},
): Explanation {
  const [subclass, superclass] = [findClass(ontology, subclassName, lang), findClass(ontology, superclassName, lang)];
  const reasoner = new Reasoner(ontology);
  const proof = reasoner.prove(subclass, superclass);
  const steps = proof ?? [];
  const entities = new Set(steps.flatMap(({ axiom }) => listEntities(ontology.syntax, axiom)));
  return {
    goal: createAxiomRecord(ontology, ontology.syntax.createSubClassOf(subclass, superclass), lang),
    entailed: proof !== undefined,
    steps: steps.map(({ axiom, isStated, from }) => ({
      ...createAxiomRecord(ontology, axiom, lang),
      stated: isStated,
      from: from.map((stepIndex) => stepIndex + 1),
    })),
    entities: Array.from(entities, (entity) => createEntityRecord(ontology, entity, lang)),
    ...computeCoverage(ontology, reasoner),
  };
}

/** Returns the class whose id or label is `name`. Throws AX310 if there is none, or several. */
export function findClass(ontology: Ontology, name: string, language = "en"): Id {
  const classById = ontology.find(name.trim());
  if (classById !== undefined && (classById <= nothing || ontology.hasType(classById, "class"))) return classById;
  const label = name.trim().toLowerCase();
  const matches = ontology.listEntities("class").filter((id) => {
    const { labels, altIds } = ontology.getTerm(id);
    return altIds.includes(name) || labels.some(({ text }) => text.toLowerCase() === label);
  });
  const languageMatches = matches.filter((id) =>
    ontology
      .getTerm(id)
      .labels.some(
        (localizedLabel) => localizedLabel.text.toLowerCase() === label && isUsableIn(localizedLabel, language),
      ),
  );
  const candidates = ontology.sortByIri(languageMatches.length > 0 ? languageMatches : matches);
  if (candidates.length === 1) return candidates[0];
  throw candidates.length === 0
    ? createUnknownClassError(name)
    : createAmbiguousLabelError(
        name,
        candidates.map((id) => ontology.getId(id)),
      );
}

function listEntities(syntax: Syntax, id: Id): Id[] {
  if (isLeaf(syntax.getKind(id))) return syntax.isNamed(id) ? [id] : [];
  return syntax.getOperands(id).flatMap((operand) => listEntities(syntax, operand));
}
