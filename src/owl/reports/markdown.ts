import { formatCodeSpan, formatMarkdownReport } from "../../io/markdown.ts";
import { sanitizeForTerminal } from "../../io/terminal.ts";
import { formatCheckSummary, formatCoverage, headingByKind } from "./pretty.ts";
import type { CheckReport, EntityRecord } from "./records.ts";

export function formatEntityMarkdown({ id, label }: EntityRecord): string {
  return label === null ? formatCodeSpan(id) : `${formatCodeSpan(label)} (${formatCodeSpan(id)})`;
}

/** Formats the result of `check` as a pull-request comment. */
export function formatCheckMarkdown(report: CheckReport): string {
  const sections = report.findings.map(({ kind, entities, because = [] }) => ({
    heading: `**${headingByKind[kind]}** ${entities.map(formatEntityMarkdown).join(" = ")}`.trimEnd(),
    body: because.map(({ text }) => sanitizeForTerminal(text)).join("\n"),
  }));
  if (!report.complete) sections.push({ heading: "**Coverage**", body: formatCoverage(report) });
  const summary = formatCheckSummary(report, (style, text) => (style === "bold" ? `**${text}**` : text));
  return formatMarkdownReport("check", summary, sections);
}
