import type { SourceLocation } from "../../core/error.ts";
import { quoteExcerpt } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import { createSyntaxError, createUnsafeEntityError } from "../errors.ts";

const declarationPattern = /<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)/gs;
const referencePattern = /&(#x[\da-f]{1,5}|#\d{1,6}|[^\s&;#]+);/gi;

/** The entities that a DOCTYPE declares, such as `&obo;`. External ones are never loaded. */
export class XmlEntityResolver {
  /** The number of characters that expansion may still add. Each chunk of the file increases it. */
  private expansionBudget: number = limits.maxEntityExpansion;
  private depth = 0;
  private readonly table: Record<string, string>;
  private readonly getLocation: () => SourceLocation;

  /** `table` is where the parser looks entities up. */
  constructor(table: Record<string, string>, getLocation: () => SourceLocation) {
    this.table = table;
    this.getLocation = getLocation;
  }

  increaseBudget(chunk: string): void {
    this.expansionBudget += 10 * chunk.length;
  }

  declareEntities(doctype: string): void {
    for (const [, name, inDoubleQuotes, inSingleQuotes] of doctype.matchAll(declarationPattern)) {
      if (name === undefined || name in this.table) continue;
      let expanded: string | undefined;
      const getExpansion = (): string => {
        expanded ??= this.expand(name, inDoubleQuotes ?? inSingleQuotes);
        this.expansionBudget -= expanded.length;
        if (this.expansionBudget < 0) throw createUnsafeEntityError(this.getLocation(), name, "too large");
        return expanded;
      };
      Object.defineProperty(this.table, name, { get: getExpansion });
    }
  }

  private expand(name: string, value: string | undefined): string {
    if (value === undefined) throw createUnsafeEntityError(this.getLocation(), name, "external");
    if (++this.depth > limits.maxExpressionDepth) throw createUnsafeEntityError(this.getLocation(), name, "too large");
    const expanded = value.replace(referencePattern, (reference, entityName: string) => {
      if (entityName.startsWith("#")) return String.fromCodePoint(Number(entityName.replace("#", "0")));
      if (entityName in this.table) return this.table[entityName];
      throw createSyntaxError(this.getLocation(), `The entity ${quoteExcerpt(reference)} is not declared.`);
    });
    this.depth--;
    return expanded;
  }
}
