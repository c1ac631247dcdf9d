import { findMaxValue } from "../../core/collections.ts";
import type { Reasoner } from "../../owl/reasoner/reasoner.ts";
import { combineFillers, type PatternCandidate, type PatternCandidateSet } from "../patterns/candidates.ts";
import { matchLevel } from "../patterns/fillers.ts";
import { fillShape, getShapeKey, listShapeClasses, type Pattern, type Shape } from "../patterns/pattern.ts";
import type { PatternIndex } from "../patterns/pattern-index.ts";
import type { RankedPatternCandidate } from "../patterns/ranker.ts";
import { createTemplate, matchTemplate, type Template } from "../patterns/template.ts";
import type { DeclaredPattern, TextTemplate } from "./pattern.ts";

/** The ranker learns from a pattern's terms, and a declared one may have none. So this score is fixed, not learned. */
const declaredProbability = 0.8;

interface DeclaredTemplate {
  readonly declared: DeclaredPattern;
  readonly pattern: Pattern;
  readonly field: "label" | "text";
  readonly template: Template;
}

/** Defines the terms whose label or defining sentence is a template of a DOSDP pattern, filled with class names. */
export class DeclaredPatternMatcher {
  private readonly patterns: readonly DeclaredPattern[];
  private readonly reasoner: Reasoner;
  private readonly templatesByIndex = new Map<PatternIndex, DeclaredTemplate[]>();

  constructor(patterns: readonly DeclaredPattern[], reasoner: Reasoner) {
    this.patterns = patterns;
    this.reasoner = reasoner;
  }

  /** Returns the definition of the most specific matching template, or none if equally specific ones disagree. */
  findCandidates({ index, fillerFinder }: PatternCandidateSet): RankedPatternCandidate[] {
    const templates = this.templatesByIndex.getOrInsertComputed(index, () => this.createTemplates(index));
    const matches = templates.flatMap(({ declared, pattern, field, template }) =>
      matchTemplate(template, fillerFinder.sequences[field]).flatMap((ranges) => {
        const options = ranges.map((range, slot) =>
          fillerFinder
            .findExactFillers(field, range)
            .filter(
              ({ level, target }) =>
                level >= matchLevel.synonym && this.reasoner.isSubClassOf(target.id, declared.variables[slot].range),
            ),
        );
        return combineFillers(options).map((fillers): PatternCandidate => {
          const definition = fillShape(
            declared.shape,
            fillers.map(({ target }) => target.id),
          );
          return { pattern, fillers, definition, key: getShapeKey(definition), template };
        });
      }),
    );
    // A pattern that keeps a class constant is more specific than one that has a slot for it.
    const getSpecificity = ({ template, fillers }: PatternCandidate): number =>
      (template?.words.length ?? 0) + 1 / (1 + fillers.length);
    const maxSpecificity = findMaxValue(matches, getSpecificity);
    const [best, ...ties] = matches.filter((match) => getSpecificity(match) === maxSpecificity);
    if (best === undefined || ties.some(({ key }) => key !== best.key)) return [];
    return [{ ...best, probability: declaredProbability }];
  }

  private createTemplates(index: PatternIndex): DeclaredTemplate[] {
    const { hierarchy } = index.ontologyIndex;
    const hasKnownRoles = ({ restrictions }: Shape): boolean =>
      restrictions.every(({ role, filler }) => hierarchy.findRole(role) !== undefined && hasKnownRoles(filler));
    return this.patterns
      .filter(({ shape }) => hasKnownRoles(shape) && listShapeClasses(shape).every((id) => id < 0 || hierarchy.has(id)))
      .flatMap((declared) =>
        (["label", "text"] as const).flatMap((field) =>
          declared.templates[field].flatMap((text) => {
            const template = parseTemplate(index, field, text);
            return template ? { declared, pattern: index.internPattern(declared.shape), field, template } : [];
          }),
        ),
      );
  }
}

/** Returns undefined if a slot is part of a word, or lies beyond the defining sentence. */
function parseTemplate(
  index: PatternIndex,
  field: "label" | "text",
  { segments, slots }: TextTemplate,
): Template | undefined {
  const createPlaceholder = (slot: number): string => `placeholder${"q".repeat(slot + 1)}`;
  const text = String.raw({ raw: segments }, ...slots.map(createPlaceholder));
  const sequence = index.parseSequence(field === "label" ? "label" : "definition", text);
  const positions = slots.map((_, slot) => sequence.texts.indexOf(createPlaceholder(slot)));
  if (positions.includes(-1)) return undefined;
  return createTemplate(
    sequence,
    positions.map((from) => ({ from, to: from + 1 })),
  );
}
