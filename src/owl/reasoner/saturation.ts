import { ensureCapacity } from "../../core/collections.ts";
import { type Id, type Syntax, thing } from "../model/syntax.ts";
import { IntMultimap } from "./int-multimap.ts";
import { IntSetMap } from "./int-set-map.ts";
import { Journal } from "./journal.ts";
import type { RoleNodeId } from "./roles.ts";
import { RuleIndex } from "./rules.ts";

// The kinds of fact. A composed subsumer was built from its operands, so it need not be decomposed.
const decomposableFact = 0;
const composedFact = 1;
const linkFact = 2;

/**
 * Derives the consequences of the axioms for each queried class expression, and for the fillers of its existentials.
 * Such an expression is a context. In the rules below, X →r Y denotes X ⊑ ∃r.Y.
 */
export class Saturation {
  readonly rules: RuleIndex;
  readonly links = new LinkInterner();
  readonly journal = new Journal();
  /** Context → its subsumers. */
  readonly subsumers = new IntSetMap(this.journal);
  /** Context → its outgoing links. */
  readonly outgoing = new IntSetMap(this.journal);
  /** Link → its source contexts. */
  private readonly sources = new IntMultimap(this.journal);
  /** Link → the existentials that subsume its sources. */
  private readonly propagated = new IntMultimap(this.journal);
  /** Link → the links that role chains derive from it. */
  private readonly chained = new IntMultimap(this.journal);
  /**
   * Concept → the contexts that it subsumes. Only incremental changes need it, so it is built at the first checkpoint.
   */
  private contextsBySubsumer: IntMultimap | undefined = undefined;
  /** Existential → its link plus one. */
  private linkByExistential = new Int32Array(16);
  /** Facts to process, as triples of kind, context and value. */
  private todo = new Int32Array(48);
  private todoLength = 0;
  /** Contexts that may now satisfy some conjunction. */
  private readonly uncheckedContexts: Id[] = [];
  private isUnchecked = new Uint8Array(16);
  private readonly syntax: Syntax;
  /** Called with each new subsumer, in the order of derivation. */
  onSubsumer: ((context: Id, subsumer: Id) => void) | undefined = undefined;

  constructor(syntax: Syntax, axioms: readonly Id[]) {
    this.syntax = syntax;
    this.rules = new RuleIndex(syntax, axioms, this.journal);
  }

  /** Derives all consequences for `context`, and those of the rules added since the last call. */
  saturate(context: Id): void {
    this.initializeContext(context);
    for (;;) {
      while (this.todoLength > 0) this.processNext();
      const uncheckedContext = this.uncheckedContexts.pop();
      if (uncheckedContext === undefined) return;
      this.composeConjunctions(uncheckedContext);
    }
  }

  /** Allows rules to be added, and returns a function that rolls back all later changes. */
  createCheckpoint(): () => void {
    const contextsBySubsumer = this.indexContextsBySubsumer();
    this.rules.listener ??= {
      onTold: (subclass: Id, superclass: Id): void => {
        for (const context of contextsBySubsumer.toArray(subclass))
          this.deriveFact(decomposableFact, context, superclass);
      },
      onConjunction: (conjunction: Id): void => {
        for (const context of contextsBySubsumer.getShortestList(this.syntax.getOperands(conjunction)))
          this.markUnchecked(context);
      },
      onExistential: (filler: Id, existential: Id): void => {
        for (const context of contextsBySubsumer.toArray(filler)) this.composeExistential(context, existential);
      },
    };
    return this.journal.createCheckpoint();
  }

  private indexContextsBySubsumer(): IntMultimap {
    if (this.contextsBySubsumer === undefined) {
      this.contextsBySubsumer = new IntMultimap(this.journal);
      for (let context = 0; context < this.syntax.size; context++) {
        if (this.subsumers.getSize(context) === 0) continue;
        for (const concept of this.subsumers.getMembers(context)) this.contextsBySubsumer.add(concept, context);
      }
    }
    return this.contextsBySubsumer;
  }

  private deriveFact(kind: number, context: Id, value: number): void {
    const offset = this.todoLength;
    this.todoLength += 3;
    if (offset >= this.todo.length) this.todo = ensureCapacity(this.todo, offset + 3);
    this.todo[offset] = kind;
    this.todo[offset + 1] = context;
    this.todo[offset + 2] = value;
  }

  private deriveEach(kind: number, context: Id, lists: IntMultimap, key: number): void {
    for (let cursor = lists.getFirst(key); cursor !== 0; cursor = lists.getNext(cursor))
      this.deriveFact(kind, context, lists.getValue(cursor));
  }

  private deriveForSources(kind: number, link: LinkId, value: number): void {
    const sources = this.sources;
    for (let cursor = sources.getFirst(link); cursor !== 0; cursor = sources.getNext(cursor))
      this.deriveFact(kind, sources.getValue(cursor), value);
  }

  private processNext(): void {
    this.todoLength -= 3;
    const kind = this.todo[this.todoLength];
    const context = this.todo[this.todoLength + 1];
    const value = this.todo[this.todoLength + 2];
    if (kind === linkFact) {
      if (this.outgoing.add(context, value)) this.processLink(context, value);
    } else if (this.subsumers.add(context, value)) {
      this.processSubsumer(context, value);
      if (kind === decomposableFact) this.decomposeConcept(context, value);
    }
  }

  // X ⊑ X,  X ⊑ ⊤
  private initializeContext(context: Id): void {
    if (this.subsumers.getSize(context) > 0) return;
    this.deriveFact(decomposableFact, context, context);
    this.deriveFact(decomposableFact, context, thing);
  }

  // X ⊑ A,  A ⊑ B  ⟹  X ⊑ B
  private processSubsumer(context: Id, concept: Id): void {
    const { told, existentials } = this.rules;
    this.contextsBySubsumer?.add(concept, context);
    this.onSubsumer?.(context, concept);
    this.deriveEach(decomposableFact, context, told, concept);
    if (this.rules.conjunctions.isOperand(concept)) this.markUnchecked(context);
    if (existentials.isEmpty(concept) || this.links.incoming.isEmpty(context)) return;
    for (let cursor = existentials.getFirst(concept); cursor !== 0; cursor = existentials.getNext(cursor)) {
      this.composeExistential(context, existentials.getValue(cursor));
    }
  }

  private decomposeConcept(context: Id, concept: Id): void {
    const syntax = this.syntax;
    const kind = syntax.getKind(concept);
    if (kind === "ObjectSomeValuesFrom") this.deriveFact(linkFact, context, this.getLink(concept));
    else if (kind === "ObjectIntersectionOf") {
      for (let index = 0; index < syntax.getArity(concept); index++) {
        this.deriveFact(decomposableFact, context, syntax.getOperand(concept, index));
      }
    } else if (kind === "ObjectHasSelf") {
      // X ⊑ ∃r.Self  ⟹  X →r X,  X ⊑ range(r)
      const role = this.rules.roles.intern(syntax.getOperand(concept, 0));
      this.deriveFact(linkFact, context, this.links.intern(role, context));
      for (const range of this.rules.roles.getRanges(role)) this.deriveFact(decomposableFact, context, range);
    }
  }

  // X ⊑ ∃r.C  ⟹  X →r C ⊓ range(r)
  private getLink(existential: Id): LinkId {
    if (existential >= this.linkByExistential.length)
      this.linkByExistential = ensureCapacity(this.linkByExistential, existential + 1);
    if (this.linkByExistential[existential] === 0) {
      const role = this.rules.roles.intern(this.syntax.getOperand(existential, 0));
      const filler = this.syntax.getOperand(existential, 1);
      const ranges = this.rules.roles.getRanges(role);
      const target = ranges.length === 0 ? filler : this.syntax.and([...ranges, filler]);
      this.linkByExistential[existential] = this.links.intern(role, target) + 1;
    }
    return this.linkByExistential[existential] - 1;
  }

  private markUnchecked(context: Id): void {
    if (context >= this.isUnchecked.length) this.isUnchecked = ensureCapacity(this.isUnchecked, context + 1);
    if (this.isUnchecked[context] === 1) return;
    this.isUnchecked[context] = 1;
    this.uncheckedContexts.push(context);
  }

  // X ⊑ A,  X ⊑ B, …  ⟹  X ⊑ A ⊓ B ⊓ …
  // One pass over the subsumers finds them all, so it is deferred until the queue is empty.
  private composeConjunctions(context: Id): void {
    this.isUnchecked[context] = 0;
    for (const conjunction of this.rules.conjunctions.findSatisfied(context, this.subsumers)) {
      this.deriveFact(composedFact, context, conjunction);
    }
  }

  private composeExistential(target: Id, existential: Id): void {
    const { incoming } = this.links;
    for (let cursor = incoming.getFirst(target); cursor !== 0; cursor = incoming.getNext(cursor)) {
      if (!this.sources.isEmpty(incoming.getValue(cursor)))
        this.propagateExistential(incoming.getValue(cursor), existential);
    }
  }

  // X →r Y,  Y ⊑ C,  r ⊑ s  ⟹  X ⊑ ∃s.C
  private propagateExistential(link: LinkId, existential: Id): void {
    if (!this.rules.roles.isSubRole(this.links.roles[link], this.rules.getRole(existential))) return;
    this.propagated.add(link, existential);
    this.deriveForSources(composedFact, link, existential);
  }

  private processLink(context: Id, link: LinkId): void {
    const { incoming } = this.links;
    for (let cursor = incoming.getFirst(context); cursor !== 0; cursor = incoming.getNext(cursor)) {
      if (!this.sources.isEmpty(incoming.getValue(cursor))) this.applyChains(incoming.getValue(cursor), link);
    }
    if (this.sources.isEmpty(link)) this.initializeLink(link);
    this.sources.add(link, context);
    this.deriveEach(composedFact, context, this.propagated, link);
    this.deriveEach(linkFact, context, this.chained, link);
  }

  /** Applies the facts already derived for the target of `link`, before `link` gets its first source. */
  private initializeLink(link: LinkId): void {
    const { existentials, roles } = this.rules;
    const target = this.links.targets[link];
    this.initializeContext(target);
    const subsumers = this.subsumers.getMembers(target);
    for (let index = 0; index < subsumers.length; index++) {
      for (let cursor = existentials.getFirst(subsumers[index]); cursor !== 0; cursor = existentials.getNext(cursor)) {
        this.propagateExistential(link, existentials.getValue(cursor));
      }
    }
    if (roles.getChainsStartingWith(this.links.roles[link]).length === 0) return;
    for (const nextLink of this.outgoing.getMembers(target)) this.applyChains(link, nextLink);
  }

  // X →r Y,  Y →s Z,  r ∘ s ⊑ t  ⟹  X →t Z
  private applyChains(link: LinkId, nextLink: LinkId): void {
    const results = this.rules.roles.composeRoles(this.links.roles[link], this.links.roles[nextLink]);
    for (let index = 0; index < results.length; index++) {
      const composedLink = this.links.intern(results[index], this.links.targets[nextLink]);
      this.chained.add(link, composedLink);
      this.deriveForSources(linkFact, link, composedLink);
    }
  }
}

/** A pair of a role and a target context. All source contexts of a link share the work done on it. */
export type LinkId = number;

class LinkInterner {
  readonly roles: RoleNodeId[] = [];
  readonly targets: Id[] = [];
  /** Context → its incoming links. */
  readonly incoming = new IntMultimap();

  intern(role: RoleNodeId, target: Id): LinkId {
    const { incoming } = this;
    for (let cursor = incoming.getFirst(target); cursor !== 0; cursor = incoming.getNext(cursor)) {
      if (this.roles[incoming.getValue(cursor)] === role) return incoming.getValue(cursor);
    }
    const link = this.roles.push(role) - 1;
    this.targets.push(target);
    incoming.add(target, link);
    return link;
  }
}
