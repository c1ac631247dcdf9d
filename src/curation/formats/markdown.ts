import type { Proposal } from "../../definer/proposal.ts";
import { formatMarkdownReport } from "../../io/markdown.ts";
import { createColorizer } from "../../io/terminal.ts";
import { formatEntityMarkdown } from "../../owl/reports/markdown.ts";
import { formatCount } from "../../owl/reports/pretty.ts";
import { formatProposalLines } from "./pretty.ts";

/** Formats the findings of `audit` as a pull-request comment. */
export function formatAuditMarkdown(findings: readonly Proposal[]): string {
  const summary =
    findings.length === 0
      ? "No audited term's label, text and axioms were found to disagree."
      : `The label, text and axioms of **${formatCount(findings.length, "term")}** may disagree.`;
  const sections = findings.map((finding) => ({
    heading: formatEntityMarkdown(finding),
    body: formatProposalLines(finding, createColorizer(false)).join("\n"),
  }));
  return formatMarkdownReport("audit", summary, sections);
}
