import { ensureCapacity, sortShortList } from "../../core/collections.ts";
import type { Id, Syntax } from "../model/syntax.ts";
import { IntMultimap } from "./int-multimap.ts";
import type { IntSetMap } from "./int-set-map.ts";
import type { Journal } from "./journal.ts";

/**
 * The conjunctions that occur as premises, each indexed by its rarest operand only. A genus that thousands of
 * definitions share therefore costs nothing for its subclasses.
 */
export class ConjunctionIndex {
  /** Rarest operand → conjunctions. */
  private readonly conjunctionsByOperand: IntMultimap;
  /**
   * The second rarest operand of each conjunction, at the same offsets as in `conjunctionsByOperand`. It rejects most
   * candidates.
   */
  private readonly secondOperands: IntMultimap;
  /** Concept → the number of conjunctions that contain it. */
  private occurrenceCounts = new Int32Array(16);
  /** 1 for each subsumer of the context during `findSatisfied`, and otherwise 0. */
  private isSubsumer = new Uint8Array(0);
  private readonly pendingConjunctions: Id[] = [];
  private readonly syntax: Syntax;

  constructor(syntax: Syntax, journal: Journal) {
    this.syntax = syntax;
    this.conjunctionsByOperand = new IntMultimap(journal);
    this.secondOperands = new IntMultimap(journal);
  }

  isOperand(concept: Id): boolean {
    return concept < this.occurrenceCounts.length && this.occurrenceCounts[concept] > 0;
  }

  add(conjunction: Id): void {
    this.occurrenceCounts = ensureCapacity(this.occurrenceCounts, conjunction);
    for (const operand of this.syntax.getOperands(conjunction)) this.occurrenceCounts[operand]++;
    this.pendingConjunctions.push(conjunction);
  }

  /**
   * Indexes and returns the conjunctions added since the last call. Operand frequencies are known only once a batch is
   * complete.
   */
  indexPending(): Id[] {
    const batch = this.pendingConjunctions.splice(0);
    const entries = batch.map((conjunction) => {
      const [rarestOperand, secondOperand] = sortShortList(
        this.syntax.getOperands(conjunction),
        (a, b) => this.occurrenceCounts[a] - this.occurrenceCounts[b],
      );
      return { conjunction, rarestOperand, secondOperand };
    });
    // Sorting makes the cells of each list contiguous in memory.
    entries.sort((a, b) => a.rarestOperand - b.rarestOperand);
    for (const { conjunction, rarestOperand, secondOperand } of entries) {
      this.conjunctionsByOperand.add(rarestOperand, conjunction);
      this.secondOperands.add(rarestOperand, secondOperand);
    }
    return batch;
  }

  /** Returns the conjunctions whose operands all subsume `context`, but which are not yet among its subsumers. */
  findSatisfied(context: Id, subsumers: IntSetMap): Id[] {
    const { secondOperands } = this;
    const satisfied: Id[] = [];
    const members = subsumers.getMembers(context);
    if (this.isSubsumer.length < this.syntax.size) this.isSubsumer = new Uint8Array(2 * this.syntax.size);
    const { isSubsumer } = this;
    for (let index = 0; index < members.length; index++) isSubsumer[members[index]] = 1;
    for (let index = 0; index < members.length; index++) {
      for (
        let cursor = secondOperands.getFirst(members[index]);
        cursor !== 0;
        cursor = secondOperands.getNext(cursor)
      ) {
        if (isSubsumer[secondOperands.getValue(cursor)] === 0) continue;
        const conjunction = this.conjunctionsByOperand.getValue(cursor);
        if (isSubsumer[conjunction] === 0 && this.hasAllOperands(conjunction)) satisfied.push(conjunction);
      }
    }
    for (let index = 0; index < members.length; index++) isSubsumer[members[index]] = 0;
    return satisfied;
  }

  private hasAllOperands(conjunction: Id): boolean {
    const arity = this.syntax.getArity(conjunction);
    // Two operands have been tested already.
    for (let index = 0; arity > 2 && index < arity; index++)
      if (this.isSubsumer[this.syntax.getOperand(conjunction, index)] === 0) return false;
    return true;
  }
}
