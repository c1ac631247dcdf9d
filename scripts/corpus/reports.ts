import type { CorpusDocument } from "./schema.ts";
import { countWords } from "./sources.ts";

function listLabelKinds({ entities, relations, sections }: CorpusDocument): string[] {
  const entityKinds = entities.flatMap((entity) => [
    `group.${entity.group}`,
    ...(entity.domain ? [`domain.${entity.domain}`] : []),
    ...(entity.status ? [`status.${entity.status}`] : []),
    ...Object.entries(entity.assertion).flatMap(([flag, isSet]) => (isSet ? [`flag.${flag}`] : [])),
    ...entity.concepts.map(({ id }) => `code.${id.split(":")[0]}`),
    ...["measurement", "dosage", "date"].filter((field) => field in entity).map((field) => `field.${field}`),
  ]);
  return [
    ...entityKinds,
    ...relations.map(({ type }) => `relation.${type}`),
    ...sections.map(({ type }) => `section.${type}`),
  ];
}

/** Returns the counts of documents, words and labels, by kind and language. */
export function computeStatistics(documents: CorpusDocument[]): Record<string, { fr: number; en: number }> {
  const counts: Record<string, { fr: number; en: number }> = {};
  for (const document of documents) {
    const wordCount = countWords(document.text);
    const increments: [string, number][] = [
      ["documents", 1],
      ["words", wordCount],
      [`words.source.${document.source}`, wordCount],
      [`words.split.${document.split}`, wordCount],
      ...listLabelKinds(document).map((kind): [string, number] => [kind, 1]),
    ];
    for (const [kind, increment] of increments) {
      counts[kind] ??= { fr: 0, en: 0 };
      counts[kind][document.lang] += increment;
    }
  }
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => a.localeCompare(b)));
}

/** Lists the resolved references of `document`, one per line, for proofreading. */
export function formatReferences({ id, text, entities, relations, modifiers }: CorpusDocument): string {
  const modifierLines = modifiers.map(({ entities: indices, ...modifier }) => {
    const { span, ...values } = Object.values(modifier)[0];
    const targets = indices.map((index) => entities[index].text).join(" + ");
    return `${targets} <- ${text.slice(...span)} ${JSON.stringify(values).replaceAll('"', "")}`;
  });
  const relationLines = relations
    .filter(({ source, target }) => !entities[source].text.includes(entities[target].text))
    .map(({ type, source, target }) => `${entities[source].text} ${type} ${entities[target].text}`);
  return [`@@ ${id}`, ...modifierLines, ...relationLines].map((line) => line.replace(/\s+/g, " ")).join("\n");
}
