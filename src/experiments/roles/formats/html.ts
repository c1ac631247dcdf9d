import { escapeHtml, pageEnd, renderPageStart } from "../../../io/html.ts";
import type { OutputKind } from "../../../io/overwrite.ts";
import { formatInterval } from "../../../ml/evaluation/format.ts";
import type { RoleReport, RoleResult, TaskReport } from "../experiment.ts";
import * as report from "./sections.ts";

const hues = [215, 28, 150, 310];
/** In SVG user units. */
const layout = { width: 900, left: 190, right: 20, top: 34, bottom: 44, step: 9 };

const style = `
td + td, th + th { text-align: right; font-variant-numeric: tabular-nums }
h3 { margin: 1.5rem 0 .5rem; font-size: 1rem }
svg { width: 100%; font-size: 13px; fill: var(--ink) }
svg path { stroke: var(--rule) }
[data-learner] { color: hsl(var(--hue) 75% var(--edge)); fill: currentColor }
[data-learner] line { stroke: currentColor; stroke-width: 2 }
`;

export function renderRoleReportPage(scores: RoleReport): string {
  const articles = report.buildSections(scores).map(({ title, task, grids }) => {
    const gridSections = grids.map(({ title, results }) => {
      const best = report.findBestResult(results);
      const details = results.map((result) => renderDetails(task, result, result === best));
      return `<h3>${title}</h3>\n${renderPlot(results)}\n${renderTable(report.buildGridTable(results))}
${renderDetails(task, best, true)}<details><summary>All results in full</summary>${details.join("")}</details>`;
    });
    return `<article><h2>${title}</h2>\n${gridSections.join("\n")}</article>\n`;
  });
  const pageHeader = renderPageStart("Learning roles from definitions", report.formatSummary(scores), style);
  return `${pageHeader}${renderTable(report.buildCountTable(scores))}\n${articles.join("")}${pageEnd}`;
}

function renderTable([header, ...rows]: report.TableCells): string {
  const renderRow = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}`).join("")}\n`;
  return `<table>${renderRow("th", header)}${rows.map((row) => renderRow("td", row)).join("")}</table>`;
}

function renderDetails(task: TaskReport, result: RoleResult, isBest: boolean): string {
  return `<h3>${isBest ? "Best: " : ""}${escapeHtml(report.formatResultName(result))}; ${report.formatAccuracy(result)}</h3>
${renderTable(report.buildRoleTable(task, result))}${renderTable(report.buildConfusionTable(task, result))}\n`;
}

/** Renders a dot for each result's macro-F, on a line that spans its interval. */
function renderPlot(results: readonly RoleResult[]): string {
  const { width, left, right, top, bottom, step } = layout;
  const { learners, rows } = report.buildPivotTable(results);
  const axisMin = Math.min(90, 10 * Math.floor(Math.min(...results.map(({ intervals }) => intervals.macroF[0])) / 10));
  const formatX = (value: number): string =>
    (left + ((width - left - right) * (value - axisMin)) / (100 - axisMin)).toFixed(1);
  const rowHeight = step * (learners.length + 1);
  const end = top + rows.length * rowHeight;
  const renderSeries = (index: number, content: string): string =>
    `<g data-learner style="--hue: ${hues[index % hues.length]}">${content}</g>`;
  const legend = learners.map((name, index) =>
    renderSeries(index, `<text x="${left + 170 * index}" y="16">● ${escapeHtml(name)}</text>`),
  );
  const ticks = Array.from({ length: (100 - axisMin) / 5 + 1 }, (_, index) => axisMin + 5 * index).map(
    (tick) =>
      `<path d="M${formatX(tick)} ${top}V${end}"/><text x="${formatX(tick)}" y="${end + 16}" text-anchor="middle">${tick}</text>`,
  );
  const bands = rows.map(([name, cells], row) => {
    const start = top + row * rowHeight;
    const dots = cells.map((result, index) => {
      if (result === undefined) return "";
      const [y, interval] = [start + step * (index + 1), result.intervals.macroF];
      const title = `<title>${escapeHtml(report.formatResultName(result))}: ${result.macroF} (${formatInterval(interval)})</title>`;
      const line = `<line x1="${formatX(interval[0])}" x2="${formatX(interval[1])}" y1="${y}" y2="${y}"/>`;
      return renderSeries(index, `${title}${line}<circle cx="${formatX(result.macroF)}" cy="${y}" r="3.5"/>`);
    });
    const label = `<text x="${left - 10}" y="${start + rowHeight / 2 + 4}" text-anchor="end">${escapeHtml(name)}</text>`;
    return `<path d="M0 ${start}H${width - right}"/>${label}${dots.join("")}`;
  });
  const caption = "Macro-F in percent, with its 95% interval";
  return `<svg viewBox="0 0 ${width} ${end + bottom}" role="img" aria-label="${caption}">
${[...legend, ...ticks, ...bands].join("\n")}
<text x="${(left + width) / 2}" y="${end + 36}" text-anchor="middle">${caption}</text></svg>`;
}

export const roleReportOutput: OutputKind = {
  description: "report of evaluate roles",
  format: "html",
  signatures: [/^<!doctype html>\n(?:.*\n){4}<title>Learning roles from definitions</],
};
