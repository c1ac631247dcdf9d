import { AxiomineError, type SourceLocation } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import {
  createFiller,
  type LabeledEntity,
  listConjuncts,
  type ProposedConjunct,
  type ProposedConjuncts,
  partitionConjuncts,
  type TermDetails,
} from "../../definer/proposal.ts";
import { type EntityResolver, ExpressionParser } from "../../owl/formats/manchester/expressions.ts";
import { ManchesterLexer, type Token } from "../../owl/formats/manchester/lexer.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { type Id, Syntax } from "../../owl/model/syntax.ts";
import { isProvisional, matchesEntityName, type Submission } from "../patch/submission.ts";
import {
  createNamedEquivalenceError,
  createTooManyConjunctsError,
  createUnsupportedExpressionError,
} from "./errors.ts";

/** A new or existing term whose axioms are class expressions in Manchester syntax. */
export interface DraftTerm extends TermDetails {
  /** The id of an existing term, or a provisional key. A new term's id is always minted. */
  readonly id?: string;
  readonly label?: string;
  readonly definition?: string;
  readonly equivalentTo?: string;
  readonly subClassOf?: readonly string[];
}

const expressionHint = "Write it as 'cell' and ('part of' some UBERON:0002107). Quote labels, and escape ' as \\'.";

/** Returns the location of `terms[index]` in a request. Problems are sorted and grouped by `line`. */
export function createTermLocation(index: number): SourceLocation {
  return { file: `terms[${index}]`, line: index + 1 };
}

/** Parses the expressions of `terms[index]`. Its ids and labels are not resolved. */
export function toSubmission(term: DraftTerm, index: number): Submission {
  const { id = "", label = "", definition = "", equivalentTo, subClassOf = [], ...details } = term;
  const location = createTermLocation(index);
  const parseField = (field: string, text: string): ProposedConjunct[] =>
    listConjuncts(parseConjuncts(text, { file: `${location.file}.${field}` }));
  const defining = equivalentTo === undefined ? [] : parseField("equivalentTo", equivalentTo);
  if (defining.length === 1 && !("role" in defining[0]))
    throw createNamedEquivalenceError(location, defining[0].label || defining[0].id);
  const superclasses = subClassOf
    .flatMap((text, textIndex) => parseField(`subClassOf[${textIndex}]`, text))
    .map((conjunct) => ({ ...conjunct, defining: false as const }));
  const conjuncts = [...defining, ...superclasses];
  if (conjuncts.length > limits.maxToolBatchSize) throw createTooManyConjunctsError(location, conjuncts.length);
  return {
    ...details,
    id,
    label,
    definition,
    ...(id !== "" && !isProvisional(id) && { existing: true }),
    kind: defining.length > 0 ? "equivalent" : "subclass",
    ...partitionConjuncts(conjuncts),
    location,
  };
}

/** Parses a class expression in which an entity is an id, a label, or `'label' [id]`. An absent id or label is "". */
export function parseConjuncts(text: string, location: SourceLocation): ProposedConjuncts {
  try {
    return new ConjunctParser(text, location).parse();
  } catch (error) {
    if (!(error instanceof AxiomineError) || error.problem.code !== "AX301") throw error;
    throw new AxiomineError({ ...error.problem, hint: expressionHint });
  }
}

/** Converts `'label'` to the label, and `'label' [id]` to the id if they agree. Any other `name` is unchanged. */
export function unquoteName(ontology: Ontology, name: string): string {
  const [, quotedLabel, id] = /^'(.*)'(?:\s*\[(\S+)\])?$/.exec(name) ?? [];
  if (quotedLabel === undefined) return name;
  const label = quotedLabel.replace(/\\(['\\])/g, "$1");
  const entity = id === undefined ? undefined : ontology.find(id);
  if (entity === undefined) return id === undefined || isProvisional(id) ? label : name;
  return matchesEntityName(ontology, entity, label) ? id : name;
}

class ConjunctParser implements EntityResolver {
  /** Each occurrence of a name is a placeholder entity, so that conjuncts keep their order. */
  private readonly syntax = new Syntax();
  private readonly references: LabeledEntity[] = [];
  private readonly lexer: ManchesterLexer;

  constructor(text: string, location: SourceLocation) {
    this.lexer = new ManchesterLexer(text, () => location);
  }

  parse(): ProposedConjuncts {
    const expression = new ExpressionParser(this.lexer, this.syntax, this).parseOperand("class");
    if (!this.lexer.isAtEnd) throw this.lexer.createUnexpectedTokenError('"and" or "some"');
    return this.toConjuncts(expression);
  }

  resolveName(name: Token): Id {
    const entity = this.syntax.iri(String(this.references.length));
    this.references.push(this.parseReference(name));
    return entity;
  }

  isDataProperty(): boolean {
    return false;
  }

  private parseReference({ kind, text }: Token): LabeledEntity {
    const { lexer } = this;
    if (!lexer.acceptKeyword("[")) {
      const isId = kind === "iri" || (kind === "word" && text.includes(":"));
      return isId ? { id: text, label: "" } : { id: "", label: text };
    }
    if (lexer.token.kind !== "word" && lexer.token.kind !== "iri") throw lexer.createUnexpectedTokenError("an id");
    const id = lexer.advance().text;
    lexer.expectKeyword("]");
    return { id, label: text };
  }

  private toConjuncts(expression: Id): ProposedConjuncts {
    const { syntax } = this;
    const toConjunct = (conjunct: Id): ProposedConjunct => {
      if (syntax.getKind(conjunct) !== "ObjectSomeValuesFrom")
        return { ...this.getReference(conjunct), score: 1, evidence: [] };
      const [role, filler] = syntax.getOperands(conjunct);
      const { parents, restrictions } = this.toConjuncts(filler);
      return { role: this.getReference(role), filler: createFiller(parents, restrictions), score: 1, evidence: [] };
    };
    return partitionConjuncts(syntax.getConjuncts(expression).map(toConjunct));
  }

  private getReference(entity: Id): LabeledEntity {
    const { syntax } = this;
    if (!syntax.isNamed(entity))
      throw createUnsupportedExpressionError(this.lexer.getLocation(), syntax.getKind(entity));
    return this.references[Number(syntax.getText(entity))];
  }
}
