import { type Id, type Syntax, topRole } from "../model/syntax.ts";

/** A role's index in the hierarchy. Chains have their own anonymous roles. */
export type RoleNodeId = number;

/** `left ∘ right ⊑ result` */
export interface RoleChain {
  readonly left: RoleNodeId;
  readonly right: RoleNodeId;
  readonly result: RoleNodeId;
}

interface RoleNode {
  readonly parents: RoleNodeId[];
  readonly toldRanges: Id[];
  /** The chain that derives all of the links with this role. */
  sourceChain: RoleChain | undefined;
  /** 1 for this role and each ancestor. This field and the next three are computed lazily. */
  ancestorFlags: Uint8Array | undefined;
  ranges: readonly Id[] | undefined;
  chains: readonly RoleChain[] | undefined;
  /** The cache of `composeRoles`, by right role. */
  readonly compositions: (readonly RoleNodeId[] | undefined)[];
}

const topRoleNode: RoleNodeId = 0;

export function isRoleAxiom(syntax: Syntax, axiom: Id): boolean {
  return roleAxiomKinds.has(syntax.getKind(axiom));
}

const roleAxiomKinds: ReadonlySet<string> = new Set([
  "SubObjectPropertyOf",
  "EquivalentObjectProperties",
  "TransitiveObjectProperty",
  "ObjectPropertyRange",
]);

/** The role hierarchy, with its chains and ranges. It is fixed at construction. */
export class RoleHierarchy {
  private readonly nodes: RoleNode[] = [];
  private readonly roleById = new Map<Id, RoleNodeId>();
  private readonly chains: RoleChain[] = [];

  constructor(syntax: Syntax, axioms: readonly Id[]) {
    this.intern(topRole);
    for (const axiom of axioms) if (isRoleAxiom(syntax, axiom)) this.addAxiom(syntax, axiom);
  }

  intern(id: Id): RoleNodeId {
    let role = this.roleById.get(id);
    if (role === undefined) {
      role = this.createRole();
      this.roleById.set(id, role);
    }
    return role;
  }

  isSubRole(role: RoleNodeId, superRole: RoleNodeId): boolean {
    const ancestorFlags = this.nodes[role].ancestorFlags ?? this.computeAncestorFlags(role);
    return superRole < ancestorFlags.length && ancestorFlags[superRole] === 1;
  }

  /** Returns the told and inherited ranges of `role`. */
  getRanges(role: RoleNodeId): readonly Id[] {
    const node = this.nodes[role];
    node.ranges ??= [...this.getAncestors(role)].flatMap((ancestor) => this.nodes[ancestor].toldRanges);
    return node.ranges;
  }

  /** Returns the chains whose left role subsumes `role`. */
  getChainsStartingWith(role: RoleNodeId): readonly RoleChain[] {
    return this.nodes[role].chains ?? this.findChains(role);
  }

  /** Returns the result of each chain that applies to a link with the role `left`, followed by one with `right`. */
  composeRoles(left: RoleNodeId, right: RoleNodeId): readonly RoleNodeId[] {
    return this.nodes[left].compositions[right] ?? this.findCompositions(left, right);
  }

  private findCompositions(left: RoleNodeId, right: RoleNodeId): readonly RoleNodeId[] {
    const { compositions } = this.nodes[left];
    while (compositions.length <= right) compositions.push(undefined);
    compositions[right] = this.getChainsStartingWith(left)
      .filter((chain) => this.isSubRole(right, chain.right))
      .map(({ result }) => result);
    return compositions[right];
  }

  private computeAncestorFlags(role: RoleNodeId): Uint8Array {
    const ancestorFlags = new Uint8Array(this.nodes.length);
    for (const ancestor of this.getAncestors(role)) ancestorFlags[ancestor] = 1;
    this.nodes[role].ancestorFlags = ancestorFlags;
    return ancestorFlags;
  }

  private getAncestors(role: RoleNodeId): Set<RoleNodeId> {
    const ancestors = new Set([role, topRoleNode]);
    for (const ancestor of ancestors) for (const parent of this.nodes[ancestor].parents) ancestors.add(parent);
    return ancestors;
  }

  private findChains(role: RoleNodeId): readonly RoleChain[] {
    const node = this.nodes[role];
    const { sourceChain } = node;
    node.chains = this.chains.filter(
      (chain) =>
        this.isSubRole(role, chain.left) &&
        !(sourceChain !== undefined && this.isRedundantByAssociativity(sourceChain, chain)),
    );
    return node.chains;
  }

  /** Whether (a ∘ b) ∘ c is also derived as a ∘ (b ∘ c). Skipping the former keeps transitivity quadratic. */
  private isRedundantByAssociativity(first: RoleChain, second: RoleChain): boolean {
    const findMatchingChains = (left: RoleNodeId, right: RoleNodeId): RoleChain[] =>
      this.chains.filter((chain) => this.isSubRole(left, chain.left) && this.isSubRole(right, chain.right));
    const [goal] = this.nodes[second.result].parents;
    return findMatchingChains(first.right, second.right).some((inner) =>
      findMatchingChains(first.left, inner.result).some((outer) => this.isSubRole(outer.result, goal)),
    );
  }

  private createRole(...parents: RoleNodeId[]): RoleNodeId {
    const node: RoleNode = {
      parents,
      toldRanges: [],
      sourceChain: undefined,
      ancestorFlags: undefined,
      ranges: undefined,
      chains: undefined,
      compositions: [],
    };
    return this.nodes.push(node) - 1;
  }

  private addAxiom(syntax: Syntax, axiom: Id): void {
    const kind = syntax.getKind(axiom);
    const operands = syntax.getOperands(axiom);
    const roles = (kind === "ObjectPropertyRange" ? [operands[0]] : operands)
      .flatMap((id) => (syntax.getKind(id) === "ObjectPropertyChain" ? syntax.getOperands(id) : id))
      .map((id) => this.intern(id));
    if (kind === "ObjectPropertyRange") this.nodes[roles[0]].toldRanges.push(operands[1]);
    else if (kind === "TransitiveObjectProperty") this.addInclusion([roles[0], roles[0]], roles[0]);
    else if (kind === "SubObjectPropertyOf") this.addInclusion(roles.slice(0, -1), roles[roles.length - 1]);
    else for (const [index, role] of roles.entries()) this.addInclusion([role], roles[(index + 1) % roles.length]);
  }

  /** Adds r₁ ∘ r₂ ∘ … ⊑ s as binary chains. */
  private addInclusion(path: readonly RoleNodeId[], superRole: RoleNodeId): void {
    let goal = superRole;
    if (path.length === 1) this.nodes[path[0]].parents.push(goal);
    for (let index = 0; index < path.length - 1; index++) {
      const right = index === path.length - 2 ? path[index + 1] : this.createRole();
      const chain = { left: path[index], right, result: this.createRole(goal) };
      this.nodes[chain.result].sourceChain = chain;
      this.chains.push(chain);
      goal = right;
    }
  }
}
