import { escapeHtml, pageEnd, renderPageStart } from "../../io/html.ts";
import type { Utf8BlockWriter } from "../../io/utf8.ts";
import { createCodePointMap, mapSpan } from "../../text/offsets.ts";
import type { ConceptLink, PartialEntity } from "../entity.ts";
import { createFactLabeler } from "./fact-labels.ts";
import {
  computeNestingDepths,
  getExtent,
  listAssertionLabels,
  type OutputDocument,
  renderMarkup,
  sortByPosition,
  type TaggedWriter,
} from "./writer.ts";

export const htmlWriter: TaggedWriter = {
  header: renderPageStart(
    "Entities found by axiomine",
    "A dashed entity is negated, hypothetical, a relative's or in the past. Point at an entity for its score, concepts and facts.",
  ),
  formatDocument: (document) => [...renderArticle(document)].join(""),
  writeDocument(document: OutputDocument, output: Utf8BlockWriter): void {
    for (const chunk of renderArticle(document)) output.write(chunk);
  },
  formatFailure: ({ id, error }) =>
    `<article><h2>${escapeHtml(id)} <small>failed</small></h2><p>${escapeHtml(error.message)}</p></article>\n`,
  footer: pageEnd,
};

function* renderArticle(document: OutputDocument): Generator<string> {
  const { id, lang, text } = document;
  const entities = sortByPosition(document.entities);
  const listFactLabels = createFactLabeler(document);
  const markedUpText = renderMarkup(text, [0, text.length], entities, {
    renderText: escapeHtml,
    renderOpenTag: (entity) => renderMarkTag(entity, listFactLabels(entity)),
    renderCloseTag: () => "</mark>",
  });
  yield `<article>
<h2>${escapeHtml(id)} <small>${lang}</small></h2>
<p class="text" lang="${lang}">${markedUpText}</p>
`;
  if (entities.length === 0) yield "<p>No entities.</p>";
  else yield* renderEntityTable({ ...document, entities }, listFactLabels);
  yield "\n</article>\n";
}

function renderMarkTag(
  { group, domain, score, concepts = [], assertion }: PartialEntity,
  factLabels: readonly string[],
): string {
  const flags = listAssertionLabels(assertion).join(" ");
  const title = [
    [group, domain ?? [], score?.toFixed(2) ?? [], flags].flat().join(" "),
    ...concepts.map(({ id, label }) => `${id} ${label}`),
    ...factLabels,
  ];
  return `<mark data-group="${escapeHtml(group)}"${assertion && flags ? ` data-flags="${flags}"` : ""} title="${escapeHtml(title.join("\n"))}">`;
}

function* renderEntityTable(
  { text, entities }: OutputDocument,
  listFactLabels: (entity: PartialEntity) => string[],
): Generator<string> {
  const toOffset = createCodePointMap(text);
  const depths = computeNestingDepths(entities);
  yield `<details><summary>${entities.length} ${entities.length === 1 ? "entity" : "entities"}</summary><table>
<tr><th>Text<th>Group<th>Domain<th>Offsets<th>Score<th>Assertion<th>Concepts<th>Section<th>Facts
`;
  for (const [index, entity] of entities.entries()) {
    const cells = [
      `${depths[index] === 0 ? "" : `${"&emsp;".repeat(depths[index] - 1)}└ `}${escapeHtml(entity.text)}`,
      escapeHtml(entity.group),
      entity.domain ?? "",
      mapSpan(getExtent(entity), toOffset).join("–"),
      entity.score?.toFixed(2) ?? "",
      listAssertionLabels(entity.assertion).join(", "),
      entity.concepts?.map(renderConcept).join("<br>") ?? "",
      entity.section ?? "",
      listFactLabels(entity).map(escapeHtml).join("<br>"),
    ];
    yield `<tr><td>${cells.join("<td>")}\n`;
  }
  yield "</table></details>";
}

function renderConcept({ id, label, match }: ConceptLink): string {
  return `${escapeHtml(id)} ${escapeHtml(label)} <small>(${match.kind}: ${escapeHtml(match.name)})</small>`;
}
