import { type Colorizer, createColorizer, type Style, sanitizeForTerminal } from "../../io/terminal.ts";
import type { PartialEntity } from "../entity.ts";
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

const styleByGroup: Readonly<Record<string, Style>> = {
  DISO: "red",
  ANAT: "green",
  CHEM: "blue",
  PROC: "magenta",
  LIVB: "yellow",
};
const maxColumnWidth = 40;

/**
 * Writes each line of the text with its entities in brackets, followed by a list of those entities, indented by nesting
 * depth. Facts are on a line under their entity, and a section's type follows its heading.
 */
export function createPrettyWriter(colour: boolean): TaggedWriter {
  const colorize = createColorizer(colour);
  return { formatDocument: (document) => formatDocument(document, colorize) };
}

function formatDocument(document: OutputDocument, colorize: Colorizer): string {
  const { id, lang, text } = document;
  const entities = sortByPosition(document.entities);
  const listFactLabels = createFactLabeler(document);
  const { sections = [] } = document;
  let sectionIndex = 0;
  const countLabel = `${entities.length} ${entities.length === 1 ? "entity" : "entities"}`;
  let output = `${colorize("bold", sanitizeForTerminal(id))} ${colorize("dim", `(${lang}, ${countLabel})`)}\n`;
  for (let start = 0, nextIndex = 0; start < text.length;) {
    const firstIndex = nextIndex;
    let end = findLineEnd(text, start);
    for (; nextIndex < entities.length && getExtent(entities[nextIndex])[0] <= end; nextIndex++) {
      if (getExtent(entities[nextIndex])[1] > end) end = findLineEnd(text, getExtent(entities[nextIndex])[1]);
    }
    const lineEntities = entities.slice(firstIndex, nextIndex);
    const line = renderMarkup(text, [start, end], lineEntities, {
      renderText: sanitizeForTerminal,
      renderOpenTag: (entity) => colorize(getGroupStyle(entity), "["),
      renderCloseTag: (entity) => colorize(getGroupStyle(entity), "]"),
    }).trimEnd();
    let heading = "";
    for (; sectionIndex < sections.length && sections[sectionIndex].span[0] < end; sectionIndex++)
      heading += `  ${colorize("dim", `§ ${sections[sectionIndex].type}`)}`;
    if (line !== "") output += `${line}${heading}\n${formatEntities(lineEntities, listFactLabels, colorize)}`;
    start = end + 1;
  }
  return `${output}\n`;
}

function findLineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

function formatEntities(
  entities: readonly PartialEntity[],
  listFactLabels: (entity: PartialEntity) => string[],
  colorize: Colorizer,
): string {
  const depths = computeNestingDepths(entities);
  const names = entities.map(({ text }, index) => {
    const branch = depths[index] === 0 ? "" : `${"  ".repeat(depths[index] - 1)}└ `;
    return branch + sanitizeForTerminal(text).replace(/ +/g, " ");
  });
  const width = names.reduce((maxWidth, { length }) => Math.min(maxColumnWidth, Math.max(maxWidth, length)), 0);
  const lines = entities.map((entity, index) => {
    const cells = [
      colorize(getGroupStyle(entity), `${sanitizeForTerminal(entity.group)}  ${names[index].padEnd(width)}`),
      ...(entity.score === undefined ? [] : [colorize("dim", entity.score.toFixed(2))]),
      // The group already identifies a condition.
      ...(entity.domain === undefined || entity.domain === "condition" ? [] : [colorize("dim", entity.domain)]),
      ...listAssertionLabels(entity.assertion).map((name) => colorize("bold", name)),
      ...(entity.concepts ?? []).map(
        ({ id, label }) => `${sanitizeForTerminal(id)} ${colorize("dim", sanitizeForTerminal(label))}`,
      ),
    ];
    const facts = sanitizeForTerminal(listFactLabels(entity).join("; ")).replace(/ +/g, " ");
    return `    ${cells.join("  ")}\n${facts && `          = ${facts}\n`}`;
  });
  return lines.join("");
}

function getGroupStyle({ group }: PartialEntity): Style {
  return Object.hasOwn(styleByGroup, group) ? styleByGroup[group] : "cyan";
}
