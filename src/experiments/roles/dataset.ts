import type { DefinitionsByTerm } from "../../definer/definitions/load.ts";
import type { Hierarchy, RoleNumber } from "../../definer/ontology-index/hierarchy.ts";
import type { GoldLabels } from "../../ml/evaluation/class-scores.ts";
import { assignGroupedFolds } from "../../ml/evaluation/folds.ts";
import { createSeededRandom, shuffle } from "../../ml/random.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { createTooFewInstancesError, createUnknownRoleError } from "../errors.ts";
import { InstanceBuilder, noRole, type RoleInstance } from "./instances.ts";

/** The role id of the "no role" class. */
const noRoleId = "none";

export interface DatasetOptions {
  /** Ids or labels. Default: each role that has instances in at least as many terms as there are folds. */
  readonly roles?: readonly string[];
  /** Default: 10. */
  readonly folds?: number;
  /** Allows the instances of one term to be in different folds, as in the paper. */
  readonly ungrouped?: boolean;
  /** Default: 1. */
  readonly seed?: number;
}

export interface RoleCount {
  readonly id: string;
  readonly label: string;
  readonly instances: number;
  /** The number of instances that only the fuzzy annotator found. */
  readonly fuzzy: number;
}

/** Instances, each with a class and a fold. A class is an index into `roles`. */
export interface RoleTask extends GoldLabels {
  readonly instances: readonly RoleInstance[];
  readonly folds: readonly number[];
  readonly roles: readonly RoleNumber[];
  readonly counts: readonly RoleCount[];
}

export interface RoleDataset {
  readonly hierarchy: Hierarchy;
  readonly settings: { readonly folds: number; readonly grouped: boolean; readonly seed: number };
  /** The paper's task, which predicts the role. Its instances and classes are a prefix of those of `withNoRole`. */
  readonly onlyRoles: RoleTask;
  readonly withNoRole: RoleTask;
  /** The excluded roles: those that were not requested, or have too few instances. */
  readonly leftOut: readonly RoleCount[];
}

export function buildDataset(
  ontology: Ontology,
  definitions: DefinitionsByTerm | undefined,
  options: DatasetOptions,
): RoleDataset {
  const { folds: foldCount = 10, seed = 1, ungrouped = false } = options;
  const builder = new InstanceBuilder(ontology);
  const { hierarchy } = builder;
  const allInstances = builder.build(definitions);
  const byRole = new Map<RoleNumber, RoleInstance[]>();
  for (const instance of allInstances) byRole.getOrInsert(instance.role, []).push(instance);
  const getInstances = (role: RoleNumber): RoleInstance[] => byRole.get(role) ?? [];
  const observedRoles = [...byRole.keys()].filter((role) => role !== noRole);
  observedRoles.sort((a, b) => getInstances(b).length - getInstances(a).length || a - b);
  const requestedRoles = options.roles?.map((name) => findRole(hierarchy, name));
  const roles = observedRoles.filter(
    (role) => requestedRoles?.includes(role) ?? new Set(getInstances(role).map(({ term }) => term)).size >= foldCount,
  );
  const positives = allInstances.filter(({ role }) => roles.includes(role));
  const groupByTerm = assignGroups(positives);
  if (roles.length < 2 || new Set(groupByTerm.values()).size < foldCount) {
    throw createTooFewInstancesError(
      ontology.documents[0]?.name,
      observedRoles.flatMap(getInstances).length,
      foldCount,
    );
  }

  // Most mentions have no role, so they are undersampled to the total count of the others.
  const random = createSeededRandom(seed);
  const negatives = getInstances(noRole).filter(({ term }) => groupByTerm.has(term));
  const sample = new Set(shuffle([...negatives], random).slice(0, positives.length));
  const instances = [...positives, ...negatives.filter((instance) => sample.has(instance))];
  const groups = instances.map(({ term }) => groupByTerm.get(term) as number);
  const folds = assignGroupedFolds(ungrouped ? [...instances.keys()] : groups, foldCount, random);
  const createTask = (classes: readonly RoleNumber[], instanceCount: number): RoleTask => ({
    classCount: classes.length,
    roles: classes,
    counts: classes.map((role) => countInstances(hierarchy, role, instances)),
    instances: instances.slice(0, instanceCount),
    labels: instances.slice(0, instanceCount).map(({ role }) => classes.indexOf(role)),
    groups: groups.slice(0, instanceCount),
    folds: folds.slice(0, instanceCount),
  });
  return {
    hierarchy,
    settings: { folds: foldCount, grouped: !ungrouped, seed },
    onlyRoles: createTask(roles, positives.length),
    withNoRole: createTask([...roles, noRole], instances.length),
    leftOut: [...new Set([...observedRoles, ...(requestedRoles ?? [])])]
      .filter((role) => !roles.includes(role))
      .map((role) => countInstances(hierarchy, role, getInstances(role))),
  };
}

function findRole({ ontology, roles }: Hierarchy, name: string): RoleNumber {
  const entity = ontology.find(name);
  const role = roles.findIndex((id) => id === entity || ontology.label(id)?.toLowerCase() === name.toLowerCase());
  if (role < 0) throw createUnknownRoleError(name);
  return role;
}

function countInstances(
  { ontology, roles }: Hierarchy,
  role: RoleNumber,
  instances: readonly RoleInstance[],
): RoleCount {
  const roleInstances = instances.filter((instance) => instance.role === role);
  const id = role === noRole ? noRoleId : ontology.getId(roles[role]);
  const label = role === noRole ? "no role" : (ontology.label(roles[role]) ?? id);
  return {
    id,
    label,
    instances: roleInstances.length,
    fuzzy: roleInstances.filter(({ mention }) => mention.isLoose).length,
  };
}

/**
 * Returns a group for each term. Terms with the same definition are in one group, so that no text leaks from training
 * to test.
 */
function assignGroups(instances: readonly RoleInstance[]): Map<Id, number> {
  const parentByTerm = new Map<Id, Id>();
  const findRoot = (term: Id): Id => {
    let root = term;
    while (parentByTerm.has(root)) root = parentByTerm.get(root) as Id;
    return root;
  };
  const rootByText = new Map<string, Id>();
  for (const { term, text } of instances) {
    const textRoot = findRoot(rootByText.get(text) ?? term);
    rootByText.set(text, textRoot);
    if (textRoot !== findRoot(term)) parentByTerm.set(findRoot(term), textRoot);
  }
  return new Map(instances.map(({ term }) => [term, findRoot(term)]));
}
