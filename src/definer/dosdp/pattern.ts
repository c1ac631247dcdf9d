import { AxiomineError, quoteExcerpt } from "../../core/error.ts";
import { ExpressionParser } from "../../owl/formats/manchester/expressions.ts";
import { ManchesterLexer, type Token } from "../../owl/formats/manchester/lexer.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { type Id, thing } from "../../owl/model/syntax.ts";
import { isProposable } from "../axioms.ts";
import { createShape, listShapeClasses, mapShape, type Shape } from "../patterns/pattern.ts";
import { createUnusedPatternWarning } from "./errors.ts";
import type { PatternFile, PrintfText } from "./file.ts";

/** Matching a definition tries the permutations of the slots. */
const maxSlotCount = 8;
const slotNamespace = "urn:axiomine:slot:";

/** A text with slots: `segments` has the text before each of `slots`, and after the last. */
export interface TextTemplate {
  readonly segments: readonly string[];
  readonly slots: readonly number[];
}

/** A DOSDP pattern, in the ids of one ontology. */
export interface DeclaredPattern {
  readonly file: string;
  /** The logical definition. */
  readonly shape: Shape;
  /** For each slot, the variable's name and the class expression that subsumes its fillers. */
  readonly variables: readonly { readonly name: string; readonly range: Id }[];
  /** The templates that have each slot exactly once: of the label and exact synonyms, and of the text definition. */
  readonly templates: Readonly<Record<"label" | "text", readonly TextTemplate[]>>;
}

/** Resolves the names in `content`. Throws AX470, or a syntax error, if it cannot define a term of `ontology`. */
export function createDeclaredPattern(ontology: Ontology, file: string, content: PatternFile): DeclaredPattern {
  const { syntax } = ontology;
  const createError = (reason: string): AxiomineError => new AxiomineError(createUnusedPatternWarning(file, reason));
  const equivalence =
    content.equivalentTo ?? content.logical_axioms.find(({ axiom_type }) => axiom_type === "equivalentTo");
  if (!equivalence?.text) throw createError("The file has no equivalentTo text.");
  const names = [...new Set(equivalence.vars)];
  if (names.length === 0 || names.length > maxSlotCount)
    throw createError(`equivalentTo has ${names.length} variables; the supported number is 1 to ${maxSlotCount}.`);
  const unknownName = names.find((name) => !Object.hasOwn(content.vars, name));
  if (unknownName !== undefined) throw createError(`The variable ${quoteExcerpt(unknownName)} is not in vars.`);
  const segments = equivalence.text.split(/'%s'|%s/);
  if (segments.length !== equivalence.vars.length + 1)
    throw createError(`equivalentTo has ${segments.length - 1} placeholders for ${equivalence.vars.length} variables.`);

  const idByName = new Map(Object.entries({ ...content.classes, ...content.relations, ...content.objectProperties }));
  const resolveName = ({ text }: Token): Id => {
    if (text.startsWith(slotNamespace)) return syntax.iri(text);
    const id = idByName.get(text) ?? text;
    const entity = ontology.find(id);
    if (entity === undefined) throw createError(`The ontology has no entity ${quoteExcerpt(id)}.`);
    if (ontology.getTerm(entity).obsolete) throw createError(`${quoteExcerpt(id)} is obsolete.`);
    return entity;
  };
  // An import module often lacks the upper-level class of a range, which then cannot be checked.
  const resolveRangeName = ({ text }: Token): Id => ontology.find(idByName.get(text) ?? text) ?? thing;
  const parseExpression = (text: string, resolve = resolveName): Id => {
    const lexer = new ManchesterLexer(text, () => ({ file }));
    const parser = new ExpressionParser(lexer, syntax, { resolveName: resolve, isDataProperty: (): boolean => false });
    const expression = parser.parseOperand("class");
    if (!lexer.isAtEnd) throw lexer.createUnexpectedTokenError("the end of the expression");
    return expression;
  };

  const slotIris = equivalence.vars.map((name) => ` <${slotNamespace}${names.indexOf(name)}> `);
  const definition = parseExpression(String.raw({ raw: segments }, ...slotIris));
  const slotEntities = names.map((_, slot) => syntax.iri(slotNamespace + slot));
  const shape = isProposable(syntax, definition)
    ? mapShape(createShape(syntax, definition), (id) => (slotEntities.includes(id) ? ~slotEntities.indexOf(id) : id))
    : undefined;
  if (shape === undefined || !names.every((_, slot) => listShapeClasses(shape).includes(~slot)))
    throw createError('equivalentTo is not made of classes, class variables, "and" and "some".');
  const synonyms = content.annotations.filter(({ annotationProperty }) =>
    String(content.annotationProperties[annotationProperty]).endsWith("hasExactSynonym"),
  );
  const createTemplates = (texts: readonly (PrintfText | undefined)[]): TextTemplate[] =>
    texts.flatMap((text) => (text && createTextTemplate(text, names)) ?? []);
  return {
    file,
    shape,
    variables: names.map((name) => ({ name, range: parseExpression(content.vars[name], resolveRangeName) })),
    templates: {
      label: createTemplates([content.name, ...content.generated_synonyms, ...synonyms]),
      text: createTemplates([content.def]),
    },
  };
}

/** Returns undefined unless `vars` is a permutation of `names`. */
function createTextTemplate({ text, vars }: PrintfText, names: readonly string[]): TextTemplate | undefined {
  const segments = text.split("%s");
  const isComplete = vars.length === names.length && names.every((name) => vars.includes(name));
  if (!isComplete || segments.length !== vars.length + 1) return undefined;
  return { segments, slots: vars.map((name) => names.indexOf(name)) };
}

/** Returns the fillers with which `pattern` equals `definition`, such that `isSubClassOf` holds for each and its range. */
export function matchDefinition(
  { shape, variables }: DeclaredPattern,
  definition: Shape,
  isSubClassOf: (filler: Id, range: Id) => boolean,
): readonly Id[] | undefined {
  type Fillers = readonly Id[];
  type Matcher<Item> = (expected: Item, actual: Item, fillers: Fillers) => Iterable<Fillers>;
  function* matchUnordered<Item>(
    expected: readonly Item[],
    actual: readonly Item[],
    fillers: Fillers,
    matchItem: Matcher<Item>,
  ): Generator<Fillers> {
    if (expected.length !== actual.length) return;
    if (expected.length === 0) yield fillers;
    for (const [index, item] of actual.entries())
      for (const extended of matchItem(expected[0], item, fillers))
        yield* matchUnordered(expected.slice(1), actual.toSpliced(index, 1), extended, matchItem);
  }
  const matchClass: Matcher<number> = (expected, actual, fillers) => {
    const bound = expected < 0 ? fillers[~expected] : expected;
    if (bound !== undefined) return bound === actual ? [fillers] : [];
    return isSubClassOf(actual, variables[~expected].range) ? [fillers.with(~expected, actual)] : [];
  };
  const matchRestriction: Matcher<Shape["restrictions"][number]> = (expected, actual, fillers) =>
    expected.role === actual.role ? matchShape(expected.filler, actual.filler, fillers) : [];
  function* matchShape(expected: Shape, actual: Shape, fillers: Fillers): Generator<Fillers> {
    for (const extended of matchUnordered(expected.classes, actual.classes, fillers, matchClass))
      yield* matchUnordered(expected.restrictions, actual.restrictions, extended, matchRestriction);
  }
  const [fillers] = matchShape(shape, definition, new Array(variables.length));
  return fillers;
}
