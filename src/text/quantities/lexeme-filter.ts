import { ensureCapacity } from "../../core/collections.ts";
import type { Lexeme, Lexemes } from "./lexemes.ts";

const filterState = { untested: 0, rejected: 1, accepted: 2 } as const;

/** Accepts digits, and the lexemes that a predicate accepts. It caches the predicate, and so serves one word table. */
export class LexemeFilter {
  private readonly predicate: (lexeme: Lexeme) => boolean;
  /** A `filterState` for each lexeme id. */
  private states: Uint8Array = new Uint8Array(0);

  constructor(predicate: (lexeme: Lexeme) => boolean) {
    this.predicate = predicate;
  }

  accepts(lexemes: Lexemes, index: number): boolean {
    const id = lexemes.getId(index);
    if (id >= this.states.length || this.states[id] === filterState.untested) this.testLexeme(lexemes.get(index));
    return this.states[id] === filterState.accepted;
  }

  private testLexeme(lexeme: Lexeme): void {
    const isAccepted = lexeme.kind === "digits" || this.predicate(lexeme);
    this.states = ensureCapacity(this.states, lexeme.id + 1);
    this.states[lexeme.id] = isAccepted ? filterState.accepted : filterState.rejected;
  }
}
