import type { Span } from "../../src/text/offsets.ts";
import { buildFactModel, type FactSource, loadCorpusSources } from "./facts.ts";
import { loadMaccrobatSource } from "./maccrobat-facts.ts";

/** One entity in this many is removed from a copy of the corpus. */
const omissionInterval = 4;

export function buildMeasurementModel(): Promise<void> {
  const sources = [...loadSources(), ...loadCorpusSources("gold").map(truncateNumberedNames)];
  return buildFactModel({ task: "measurement", component: "measurements", sources });
}

export async function buildDosageModel(): Promise<void> {
  return buildFactModel({
    task: "dosage",
    component: "dosage",
    sources: [...loadSources(), await loadMaccrobatSource(["dosage"])],
  });
}

/** A copy that lacks some entities teaches the classifier not to give the value of a missed entity to its neighbor. */
function loadSources(): FactSource[] {
  const sources = loadCorpusSources("gold");
  return [...sources, ...sources.map(omitEntities)];
}

function omitEntities(source: FactSource): FactSource {
  const documents = source.documents.map((document, documentIndex) => ({
    ...document,
    annotations: document.annotations.filter((_, index) => (documentIndex + index) % omissionInterval !== 0),
  }));
  return { ...source, documents };
}

/** Returns the documents that have a name such as "cytokeratin 7", without its number, which is then no result. */
function truncateNumberedNames(source: FactSource): FactSource {
  const documents = source.documents.flatMap((document) => {
    const truncate = ([start, end]: Span): Span => [
      start,
      start + document.text.slice(start, end).replace(/(?<=\p{L})[ -]\d{1,3}$/u, "").length,
    ];
    if (document.annotations.every(({ spans: [span] }) => truncate(span)[1] === span[1])) return [];
    return {
      ...document,
      annotations: document.annotations.map(({ group, spans }) => ({ group, spans: spans.map(truncate) })),
      facts: document.facts?.map((fact) => ({ ...fact, entity: truncate(fact.entity) })),
    };
  });
  return { ...source, documents };
}
