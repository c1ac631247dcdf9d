import { getFoldedWord, type TokenRange, type Tokens } from "../../text/tokens.ts";
import type { DocEntity } from "../doc.ts";

/** The entities that one kind of fact may be tied to: those that a predicate accepts, less the nested ones. */
export class TargetList {
  /** In text order. */
  readonly entities: DocEntity[] = [];

  constructor(entities: readonly DocEntity[], accepts: (entity: DocEntity) => boolean) {
    let end = 0;
    for (const entity of entities) {
      if (entity.to <= end || !accepts(entity)) continue;
      this.entities.push(entity);
      end = entity.to;
    }
  }

  /** Returns the index of the first entity that ends after `token`, or the number of entities. */
  findNext(token: number): number {
    const { entities } = this;
    let low = 0;
    for (let high = entities.length; low < high;) {
      const middle = (low + high) >> 1;
      if (entities[middle].to <= token) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  contains(token: number): boolean {
    const index = this.findNext(token);
    return index < this.entities.length && this.entities[index].from <= token;
  }

  /** Returns the other name of `entity` in "C-reactive protein (CRP)", where one name fills the brackets after the other. */
  findAlias(tokens: Tokens, entity: DocEntity): DocEntity | undefined {
    const { entities } = this;
    const index = this.findNext(entity.from);
    if (index > 0 && isAlias(tokens, entities[index - 1], entity)) return entities[index - 1];
    return index + 1 < entities.length && isAlias(tokens, entity, entities[index + 1])
      ? entities[index + 1]
      : undefined;
  }

  overlaps({ from, to }: TokenRange): boolean {
    const index = this.findNext(from);
    return index < this.entities.length && this.entities[index].from < to;
  }
}

function isAlias(tokens: Tokens, first: DocEntity, second: DocEntity): boolean {
  return (
    second.from === first.to + 1 &&
    second.to < tokens.count &&
    first.domain === second.domain &&
    getFoldedWord(tokens, first.to) === "(" &&
    getFoldedWord(tokens, second.to) === ")"
  );
}
