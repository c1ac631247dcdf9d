import { findTopK } from "../../ml/top-k.ts";
import { quoteLabel, toManchester } from "../../owl/model/manchester.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { toLabeledEntity } from "../axioms.ts";
import type { LabeledEntity } from "../proposal.ts";
import { createShapeExpression, fillShape, type Pattern } from "./pattern.ts";
import type { PatternIndex } from "./pattern-index.ts";
import type { Template } from "./template.ts";

const maxTemplateCount = 3;
const maxExampleCount = 3;

/** A design pattern, as JSON. In every text, `{0}` is the first slot. */
export interface PatternDescription {
  /** The logical definition in Manchester syntax, with labels. */
  readonly definition: string;
  /** The most frequent first, in lower case and without punctuation and articles. */
  readonly labelTemplates: readonly string[];
  readonly textTemplates: readonly string[];
  /** The number of terms that follow the pattern, and some of them with the class in each slot. */
  readonly termCount: number;
  readonly examples: readonly (LabeledEntity & { readonly fillers: readonly LabeledEntity[] })[];
}

/** Returns the patterns that `term` shares with other terms: those with the fewest slots first, then the most frequent. */
export function findSharedPatterns(index: PatternIndex, term: Id): Pattern[] {
  return index
    .getPatterns(term)
    .filter((pattern) => pattern.instances.length > 1 && !index.statistics.hasConstantSlot(pattern))
    .sort((a, b) => a.slotCount - b.slotCount || b.instances.length - a.instances.length);
}

/** Returns the pattern's shape in Manchester syntax, with labels. */
export function formatPattern(
  { ontologyIndex: { ontology, language } }: PatternIndex,
  { shape, slotCount }: Pattern,
): string {
  const { syntax } = ontology;
  const slots = Array.from({ length: slotCount }, (_, slot) => syntax.iri(`urn:axiomine:slot:${slot}`));
  const formatName = (id: Id): string =>
    slots.includes(id) ? `{${slots.indexOf(id)}}` : quoteLabel(toLabeledEntity(ontology, id, language).label);
  return toManchester(syntax, createShapeExpression(syntax, fillShape(shape, slots)), formatName);
}

export function describePattern(index: PatternIndex, pattern: Pattern): PatternDescription {
  const { ontology, language } = index.ontologyIndex;
  const getEntity = (id: Id): LabeledEntity => toLabeledEntity(ontology, id, language);
  const listTexts = (counts: ReadonlyMap<Template, number>): string[] =>
    findTopK(counts, maxTemplateCount, ([, count]) => count).map(([{ text }]) => text);
  return {
    definition: formatPattern(index, pattern),
    labelTemplates: listTexts(pattern.labelTemplates),
    textTemplates: listTexts(index.statistics.getTextTemplates(pattern)),
    termCount: pattern.instances.length,
    examples: pattern.instances
      .slice(0, maxExampleCount)
      .map(({ term, fillers }) => ({ ...getEntity(term), fillers: fillers.map(getEntity) })),
  };
}
