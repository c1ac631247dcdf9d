import { containsSpan, type MarkupSpan } from "./markup.ts";
import type { CorpusDocument, CorpusEntity } from "./schema.ts";

function toCodePoints(text: string, span: MarkupSpan): number[] {
  return span.map((offset) => [...text.slice(0, offset)].length);
}

function getCode({ concepts }: CorpusEntity, prefix: string): string | undefined {
  return concepts.find(({ id }) => id.startsWith(prefix))?.id.slice(prefix.length);
}

/** Whether the result is the size of a condition, which `tag` writes in `dimensions` and not in `value`. */
function isSized({ domain, measurement }: CorpusEntity): boolean {
  return (
    domain === "condition" && ["m", "cm", "mm", "um", "[in_i]"].includes(measurement?.unit ?? "") && !measurement?.range
  );
}

/** Converts `document` to a gold record: the outermost mentions of each domain, with offsets in code points. */
export function toGoldRecord({ id, lang, date, text, entities, relations }: CorpusDocument): object {
  const outermost = entities.filter(
    (entity) =>
      entity.domain &&
      !entities.some(
        (other) => other !== entity && other.domain === entity.domain && containsSpan(other.spans[0], entity.spans[0]),
      ),
  );
  const mentions = outermost.map((entity) => {
    const [start, end] = toCodePoints(text, entity.spans[0]);
    const { interpretation } = entity.measurement ?? {};
    const { value, unit } = isSized(entity) ? {} : (entity.measurement ?? {});
    const { dose, timesPerDay, route } = entity.dosage ?? {};
    const codes = { icd10: getCode(entity, "ICD10:")?.slice(0, 3), atc: getCode(entity, "ATC:") };
    const facts = {
      value,
      unit,
      interpretation,
      dose,
      timesPerDay,
      route,
      status: entity.status,
      date: entity.date?.value,
    };
    return { start, end, domain: entity.domain, ...entity.assertion, ...codes, ...facts };
  });
  const spanPairs: [string, MarkupSpan, MarkupSpan][] = relations.map(({ type, source, target }) => [
    type,
    entities[source].spans[0],
    entities[target].spans[0],
  ]);
  for (const entity of outermost)
    for (const field of ["measurement", "dosage"] as const)
      if (entity[field]) spanPairs.push([field, entity.spans[0], entity[field].span]);
  const goldRelations = spanPairs.map(([type, source, target]) => ({
    type,
    source: toCodePoints(text, source),
    target: toCodePoints(text, target),
  }));
  return { id, lang, date, text, mentions, relations: goldRelations };
}
