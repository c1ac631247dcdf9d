import { bottomRole, type Id, nothing, Syntax, thing } from "../model/syntax.ts";
import { Saturation } from "./saturation.ts";

export interface ProofStep {
  readonly axiom: Id;
  /** The indexes of the earlier steps that this one follows from. A stated axiom has none. */
  readonly from: readonly number[];
  readonly isStated: boolean;
}

/** With more axioms than this, intermediate steps are slow to compute and no easier to read than the axioms alone. */
const maxAxiomsForLemmas = 200;

/** A distance that exceeds any number of contexts. */
const unreachable = 2 ** 30;

/** Returns the axioms that the saturation of `context` can have used, nearest first. */
export function findReachableAxioms(syntax: Syntax, saturation: Saturation, axioms: readonly Id[], context: Id): Id[] {
  const contexts = new Set([context]);
  const distanceByConcept = new Int32Array(syntax.size).fill(unreachable);
  for (const reachedContext of contexts) {
    for (const concept of saturation.subsumers.getMembers(reachedContext))
      distanceByConcept[concept] = Math.min(distanceByConcept[concept], contexts.size);
    for (const link of saturation.outgoing.getMembers(reachedContext)) contexts.add(saturation.links.targets[link]);
  }
  const getDistance = (axiom: Id): number => {
    const kind = syntax.getKind(axiom);
    if (kind === "SubClassOf") return distanceByConcept[syntax.getOperand(axiom, 0)];
    if (kind !== "EquivalentClasses" && kind !== "DisjointClasses") return contexts.size;
    let distance = unreachable;
    for (let index = 0; index < syntax.getArity(axiom); index++)
      distance = Math.min(distance, distanceByConcept[syntax.getOperand(axiom, index)]);
    return distance;
  };
  return axioms.filter((axiom) => getDistance(axiom) < unreachable).sort((a, b) => getDistance(a) - getDistance(b));
}

/** Returns a minimal subset of `axioms` that entails the SubClassOf axiom `goal`. `axioms` must entail it. */
export function computeJustification(syntax: Syntax, axioms: readonly Id[], goal: Id): Id[] {
  // The many small saturations run on a copy, so that their arrays are as small as the problem.
  const localSyntax = new Syntax();
  const originalByCopy = new Map(axioms.map((axiom) => [localSyntax.copy(axiom, syntax), axiom]));
  const localGoal = localSyntax.copy(goal, syntax);
  const justification = findMinimalSubset([...originalByCopy.keys()], (subset) =>
    isEntailed(localSyntax, subset, localGoal),
  );
  return justification.map((axiom) => originalByCopy.get(axiom) as Id);
}

/** Returns the steps from `justification` to `goal`. Each step prefers the most recently derived premises. */
export function buildProof(syntax: Syntax, justification: readonly Id[], goal: Id): ProofStep[] {
  const lemmas = justification.length > maxAxiomsForLemmas ? [] : findLemmas(syntax, justification, goal);
  const steps: ProofStep[] = [];
  const stepIndexByAxiom = new Map<Id, number>();
  const addStep = (axiom: Id): number => {
    if (!stepIndexByAxiom.has(axiom)) {
      const isStated = justification.includes(axiom);
      const earlierLemmas = lemmas.slice(0, axiom === goal ? undefined : lemmas.indexOf(axiom)).reverse();
      const premises = isStated ? [] : computeJustification(syntax, [...earlierLemmas, ...justification], axiom);
      // Derived premises come first, so that a stated one directly precedes the step that uses it.
      const derivedFirst = [...premises.filter((premise) => !justification.includes(premise)).reverse(), ...premises];
      const from = [...new Set(derivedFirst.map(addStep))].sort((a, b) => a - b);
      stepIndexByAxiom.set(axiom, steps.push({ axiom, from, isStated }) - 1);
    }
    return stepIndexByAxiom.get(axiom) as number;
  };
  addStep(goal);
  return steps;
}

/** Returns the informative subsumptions that are derived before `goal`, in order of derivation. */
function findLemmas(syntax: Syntax, axioms: readonly Id[], goal: Id): Id[] {
  const localSyntax = new Syntax();
  const copies = axioms.map((axiom) => localSyntax.copy(axiom, syntax));
  const lemmas: Id[] = [];
  const isInformative = (concept: Id): boolean =>
    localSyntax.getKind(concept) === "ObjectSomeValuesFrom"
      ? localSyntax.getOperand(concept, 0) > bottomRole
      : localSyntax.isNamed(concept);
  isEntailed(localSyntax, copies, localSyntax.copy(goal, syntax), (context, concept) => {
    if (concept === thing || localSyntax.getConjuncts(context).includes(concept) || !isInformative(concept)) return;
    if (localSyntax.getKind(context) !== "Anonymous")
      lemmas.push(syntax.copy(localSyntax.createSubClassOf(context, concept), localSyntax));
  });
  return lemmas.includes(goal) ? lemmas.slice(0, lemmas.indexOf(goal)) : lemmas;
}

function isEntailed(syntax: Syntax, axioms: readonly Id[], goal: Id, onSubsumer?: Saturation["onSubsumer"]): boolean {
  const [subclass, superclass] = syntax.getOperands(goal);
  const saturation = new Saturation(syntax, axioms);
  saturation.onSubsumer = onSubsumer;
  saturation.rules.addQuery(subclass, superclass);
  saturation.saturate(subclass);
  return saturation.subsumers.has(subclass, superclass) || saturation.subsumers.has(subclass, nothing);
}

/** Junker's QuickXplain: splits `candidates` in half recursively, and prefers the earlier ones. */
function findMinimalSubset(candidates: readonly Id[], isSufficient: (subset: readonly Id[]) => boolean): Id[] {
  const findRequired = (background: readonly Id[], hasNewBackground: boolean, remaining: readonly Id[]): Id[] => {
    if (hasNewBackground && isSufficient(background)) return [];
    if (remaining.length <= 1) return [...remaining];
    const [firstHalf, secondHalf] = [remaining.slice(0, remaining.length >> 1), remaining.slice(remaining.length >> 1)];
    const requiredFromSecond = findRequired([...background, ...firstHalf], true, secondHalf);
    return [
      ...findRequired([...background, ...requiredFromSecond], requiredFromSecond.length > 0, firstHalf),
      ...requiredFromSecond,
    ];
  };
  return findRequired([], true, candidates);
}
