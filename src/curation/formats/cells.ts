import type { SourceLocation } from "../../core/error.ts";
import { quoteExcerpt } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import {
  createFiller,
  type Filler,
  getFillerClasses,
  type LabeledEntity,
  type ProposedConjuncts,
  type ProposedParent,
  type ProposedRestriction,
} from "../../definer/proposal.ts";
import { createExpressionTooDeepError } from "../../owl/errors.ts";
import { quoteString } from "../../owl/model/syntax.ts";
import { createInvalidProposalError } from "../patch/errors.ts";

/** The score and evidence of a parsed conjunct, which counts as approved by a curator. */
export const reviewedMetadata = { score: 1, evidence: [{ given: true }] } as const;

/** Formats conjuncts in the editable cell syntax: `cell [X:1] and part of [X:100] some liver [X:2]`. */
export function formatLogicCell({ parents, restrictions }: ProposedConjuncts): string {
  return formatConjunction(parents, restrictions);
}

function formatConjunction(parents: readonly LabeledEntity[], restrictions: readonly ProposedRestriction[]): string {
  const conjunctTexts = parents.map(formatEntity);
  const groups = new Map<number, string[]>();
  for (const { role, filler, group } of restrictions) {
    const classes = getFillerClasses(filler);
    const operands = formatConjunction(classes, filler.restrictions ?? []);
    const isNamed = classes.length === 1 && !filler.restrictions?.length;
    const text = `${formatEntity(role)} some ${isNamed ? operands : `(${operands})`}`;
    if (group === undefined) conjunctTexts.push(text);
    else groups.getOrInsert(group, []).push(text);
  }
  return [...conjunctTexts, ...Array.from(groups.values(), (members) => `{${members.join(" and ")}}`)].join(" and ");
}

/** A spreadsheet drops a single quote at the start of a cell, so labels that need quotes get double quotes. */
function formatEntity({ id, label }: LabeledEntity): string {
  if (label === id) return `[${id}]`;
  return `${/[()[\]{};"“]|(?:^|\s)(?:['‘]|(?:and|some)(?:\s|$))/i.test(label) ? quoteString(label) : label} [${id}]`;
}

const tokenPattern =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.|'(?=\p{L}))*'|“[^“”]*”|‘[^‘’]*’|\[[^[\]]*\]|[^\s()[\]{};"]+|\S/gsu;

/**
 * Parses the output of `formatLogicCell`. An entity may have only a label or only an id. Role groups are numbered from
 * `firstGroup`.
 */
export function parseLogicCell(text: string, location: SourceLocation, firstGroup = 1): ProposedConjuncts {
  return text.trim() === ""
    ? { parents: [], restrictions: [] }
    : new CellParser(text, location, firstGroup).parseCell();
}

interface ParsedConjuncts {
  readonly parents: ProposedParent[];
  readonly restrictions: ProposedRestriction[];
}

class CellParser {
  /** In reverse order, so that `pop` returns the next token. */
  private readonly tokens: string[];
  private readonly location: SourceLocation;
  private nextGroup: number;

  constructor(text: string, location: SourceLocation, firstGroup: number) {
    this.tokens = Array.from(text.match(tokenPattern) ?? []).reverse();
    this.location = location;
    this.nextGroup = firstGroup;
  }

  parseCell(): ParsedConjuncts {
    const conjuncts = this.parseConjunction(0);
    if (this.tokens.length > 0) throw this.createSyntaxError('"and"');
    return conjuncts;
  }

  private parseConjunction(depth: number, closingToken?: string): ParsedConjuncts {
    if (depth > limits.maxExpressionDepth) throw createExpressionTooDeepError(this.location);
    const conjuncts: ParsedConjuncts = { parents: [], restrictions: [] };
    do {
      const { parents, restrictions } = this.parseConjunct(depth);
      conjuncts.parents.push(...parents);
      conjuncts.restrictions.push(...restrictions);
    } while (this.acceptToken("and") || this.acceptToken(";"));
    if (closingToken !== undefined && !this.acceptToken(closingToken))
      throw this.createSyntaxError(`"${closingToken}"`);
    return conjuncts;
  }

  private parseConjunct(depth: number): ParsedConjuncts {
    if (this.acceptToken("(")) return this.parseConjunction(depth + 1, ")");
    if (this.acceptToken("{")) {
      const { parents, restrictions } = this.parseConjunction(depth + 1, "}");
      if (parents.length > 0) throw this.createSyntaxError("a role group of restrictions alone");
      const group = this.nextGroup++;
      return { parents, restrictions: restrictions.map((restriction) => ({ ...restriction, group })) };
    }
    const entity = this.parseEntity();
    return this.acceptToken("some")
      ? { parents: [], restrictions: [{ role: entity, filler: this.parseFiller(depth), ...reviewedMetadata }] }
      : { parents: [{ ...entity, ...reviewedMetadata }], restrictions: [] };
  }

  private parseFiller(depth: number): Filler {
    if (!this.acceptToken("(")) return this.parseEntity();
    const { parents, restrictions } = this.parseConjunction(depth + 1, ")");
    return createFiller(parents, restrictions);
  }

  private parseEntity(): LabeledEntity {
    const words: string[] = [];
    while (/^(?!(?:and|some|")$)[^()[\]{};]/i.test(this.tokens.at(-1) ?? "")) {
      const word = this.tokens.pop() ?? "";
      words.push(/^(".*"|'.*'|“.*”|‘.*’)$/s.test(word) ? word.slice(1, -1).replace(/\\(.)/gs, "$1") : word);
    }
    const id = /^\[(.+)\]$/s.exec(this.tokens.at(-1) ?? "")?.[1].trim() ?? "";
    if (id !== "") this.tokens.pop();
    else if (words.length === 0) throw this.createSyntaxError("a label or an id");
    return { id, label: words.join(" ") };
  }

  private acceptToken(expected: string): boolean {
    return this.tokens.at(-1)?.toLowerCase() === expected && this.tokens.pop() !== undefined;
  }

  private createSyntaxError(expected: string): Error {
    const remainingText = this.tokens.toReversed().join(" ");
    const message = `Expected ${expected} ${remainingText === "" ? "at the end of the cell" : `before ${quoteExcerpt(remainingText)}`}.`;
    return createInvalidProposalError(
      this.location,
      message,
      "Write, for example: cell [X:1] and part of [X:100] some liver [X:2].",
    );
  }
}
