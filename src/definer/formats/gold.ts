import { AxiomineError, createInvalidPredictionError, quoteExcerpt } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import { createEmptyFileError } from "../../io/errors.ts";
import { isJsonObject, type JsonObject, readJsonLines } from "../../io/jsonl.ts";
import type { Source } from "../../io/source.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { type Id, thing } from "../../owl/model/syntax.ts";
import { createExpressions, internEntity, normalizeExpression } from "../axioms.ts";
import { createInvalidGoldError } from "../errors.ts";
import type { Prediction } from "../evaluation/term-result.ts";
import { getConjunctEntities, listConjuncts, type ProposedConjuncts, partitionConjuncts } from "../proposal.ts";
import type { GoldAxioms } from "../training/holdout.ts";

/** Reads the gold axioms of each term. Every role must exist in `ontology`. */
export async function readGold(source: Source, ontology: Ontology): Promise<Map<Id, GoldAxioms>> {
  const { syntax } = ontology;
  const gold = new Map<Id, GoldAxioms>();
  const intersect = (conjuncts: ProposedConjuncts): Id =>
    normalizeExpression(syntax, syntax.and(createExpressions(ontology, conjuncts)));
  for await (const { line, value } of readJsonLines(source)) {
    if (value instanceof AxiomineError) throw value;
    const location = { file: source.name, line };
    const superclasses = { ...("equivalent" in value && { restrictions: [] }), ...value };
    const definition = convertGoldExpression(value.equivalent ?? {});
    if (!hasId(value) || !isConjuncts(superclasses) || !isConjuncts(definition))
      throw createInvalidGoldError(
        location,
        "Invalid gold record: expected the fields id, parents, and restrictions or equivalent.",
      );
    const unknownRole = [...superclasses.restrictions, ...definition.restrictions]
      .flatMap((restriction) => getConjunctEntities(restriction, "role"))
      .find(({ id }) => !ontology.hasType(ontology.find(id) ?? -1, "role"));
    if (unknownRole !== undefined)
      throw createInvalidGoldError(location, `The ontology has no role ${quoteExcerpt(unknownRole.id)}.`);
    const term = internEntity(ontology, value.id);
    if (gold.has(term)) throw createInvalidGoldError(location, `The term ${quoteExcerpt(value.id)} occurs twice.`);
    const expression = intersect(definition);
    const conjuncts = [expression, ...createExpressions(ontology, superclasses)]
      .flatMap((operand) => syntax.getConjuncts(normalizeExpression(syntax, operand)))
      .filter((conjunct) => conjunct !== thing);
    gold.set(term, { conjuncts, definition: expression === thing ? undefined : expression });
  }
  if (gold.size === 0) throw createEmptyFileError(source.name, "a line of JSON for each term");
  return gold;
}

/**
 * Reads a method's predictions. At least one must be for a term of `gold`. A missing score defaults to 1, and an error
 * record counts as no prediction. An equivalence that loses a conjunct to `minScore` counts as a subclass.
 */
export async function readPredictions(
  source: Source,
  ontology: Ontology,
  gold: ReadonlyMap<Id, GoldAxioms>,
  minScore = 0,
): Promise<Map<Id, Prediction>> {
  const predictionByTerm = new Map<Id, Prediction>();
  for await (const { line, value } of readJsonLines(source)) {
    if (value instanceof AxiomineError) throw value;
    if ("error" in value) continue;
    const location = { file: source.name, line };
    const prediction = { parents: [], restrictions: [], ...value };
    const hasConjuncts = "parents" in value || "restrictions" in value;
    const isEquivalence = value.kind === "equivalent";
    if (!hasConjuncts || !hasId(value) || !isConjuncts(prediction))
      throw createInvalidPredictionError(
        location,
        "Invalid prediction: expected the field id, and parents or restrictions.",
        "Use the output format of define.",
      );
    const term = internEntity(ontology, value.id);
    if (predictionByTerm.has(term))
      throw createInvalidPredictionError(
        location,
        `The term ${quoteExcerpt(value.id)} has two predictions.`,
        "Keep one line.",
      );
    const conjuncts = listConjuncts(prediction).map((conjunct) => ({ ...conjunct, score: conjunct.score ?? 1 }));
    const isComplete = conjuncts.every(({ score, defining }) => score >= minScore || defining === false);
    predictionByTerm.set(term, {
      kind: isEquivalence && isComplete ? "equivalent" : "subclass",
      ...partitionConjuncts(conjuncts.filter(({ score }) => score >= minScore)),
    });
  }
  if (![...predictionByTerm.keys()].some((term) => gold.has(term))) {
    throw createInvalidPredictionError(
      { file: source.name },
      `None of the ${predictionByTerm.size} predicted ids is in the gold file.`,
      "Give each term its gold id.",
    );
  }
  return predictionByTerm;
}

const maxDepth = limits.maxExpressionDepth / 2;

/** Converts `{classes: [id], restrictions: [{role: id, filler}]}` to the layout of a proposal, for `isConjuncts` to validate. */
function convertGoldExpression(value: unknown, depth = 0): unknown {
  if (!isJsonObject(value) || depth > maxDepth) return undefined;
  const { classes = [], restrictions = [] } = value;
  if (!Array.isArray(classes) || !Array.isArray(restrictions)) return undefined;
  return {
    parents: classes.map((id) => ({ id })),
    restrictions: restrictions.map((item) => ({
      role: { id: item?.role },
      filler: convertGoldExpression(item?.filler, depth + 1),
    })),
  };
}

function hasId(value: unknown): value is JsonObject & { id: string } {
  return isJsonObject(value) && typeof value.id === "string";
}

/** Checks ids and scores only. Labels, evidence and scores may be missing. */
function isConjuncts(value: unknown, depth = 0): value is ProposedConjuncts {
  if (!isJsonObject(value) || depth > maxDepth) return false;
  const { parents, restrictions } = value;
  if (!Array.isArray(parents) || !Array.isArray(restrictions)) return false;
  const isFiller = (filler: unknown): boolean =>
    isJsonObject(filler) &&
    ("id" in filler ? hasId(filler) : "parents" in filler || "restrictions" in filler) &&
    isConjuncts({ parents: [], restrictions: [], ...filler }, depth + 1);
  const isRestriction = (item: unknown): boolean => isJsonObject(item) && hasId(item.role) && isFiller(item.filler);
  const isScored = ({ score = 1 }: JsonObject): boolean => typeof score === "number";
  return parents.every(hasId) && restrictions.every(isRestriction) && [...parents, ...restrictions].every(isScored);
}
