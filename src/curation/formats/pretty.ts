import { isDeepStrictEqual } from "node:util";
import {
  type Evidence,
  getFillerClasses,
  isNestedConjunct,
  listConjuncts,
  type Proposal,
  type ProposedConjunct,
} from "../../definer/proposal.ts";
import { type Colorizer, sanitizeForTerminal } from "../../io/terminal.ts";
import { quoteLabel } from "../../owl/model/manchester.ts";

const maxAlternatives = 3;
const maxColumnWidth = 60;
const keywordWidth = "EquivalentTo".length;

/** Formats a conjunct in Manchester syntax, with labels. */
export function formatConjunctLabels(conjunct: ProposedConjunct): string {
  if (!("role" in conjunct)) return quoteLabel(conjunct.label);
  const { restrictions = [] } = conjunct.filler;
  const operands = [
    ...getFillerClasses(conjunct.filler).map(({ label }) => quoteLabel(label)),
    ...restrictions.map((restriction) => `(${formatConjunctLabels(restriction)})`),
  ];
  return `${quoteLabel(conjunct.role.label)} some ${operands.length > 1 ? `(${operands.join(" and ")})` : operands[0]}`;
}

/** One line of a conjunct, and the evidence for the classes on it. */
interface ConjunctLine {
  readonly text: string;
  readonly evidence: readonly Evidence[];
}

/** Splits the text of `formatConjunctLabels` before each "and" of a filler, if it is longer than `maxColumnWidth`. */
function wrapConjunct(conjunct: ProposedConjunct): ConjunctLine[] {
  const text = formatConjunctLabels(conjunct);
  if (!("role" in conjunct) || !isNestedConjunct(conjunct) || text.length <= maxColumnWidth)
    return [{ text, evidence: conjunct.evidence }];
  const operands = [
    ...getFillerClasses(conjunct.filler).map(({ label }) => [{ text: quoteLabel(label), evidence: [] }]),
    ...(conjunct.filler.restrictions ?? []).map((restriction) =>
      encloseLines(
        wrapConjunct({ ...restriction, evidence: restriction.evidence.filter((item) => "span" in item) }),
        "(",
        ")",
      ),
    ),
  ];
  const [first, ...rest] = operands.flatMap((lines, index) =>
    encloseLines(lines, index === 0 ? "" : "and ", "").map((line, lineIndex) =>
      index + lineIndex === 0 ? line : { ...line, text: `  ${line.text}` },
    ),
  );
  const isOnLaterLine = (item: Evidence): boolean =>
    rest.some(({ evidence }) => evidence.some((other) => isDeepStrictEqual(other, item)));
  const lines = [{ ...first, evidence: conjunct.evidence.filter((item) => !isOnLaterLine(item)) }, ...rest];
  const prefix = `${quoteLabel(conjunct.role.label)} some `;
  return operands.length > 1 ? encloseLines(lines, `${prefix}(`, ")") : encloseLines(lines, prefix, "");
}

/** Adds `prefix` to the first line and `suffix` to the last. */
function encloseLines(lines: readonly ConjunctLine[], prefix: string, suffix: string): ConjunctLine[] {
  return lines.map((line, index) => ({
    ...line,
    text: `${index === 0 ? prefix : ""}${line.text}${index === lines.length - 1 ? suffix : ""}`,
  }));
}

/** Yields a block per proposal: its text, the axiom with each conjunct's score and evidence, and the alternatives. */
export function* formatProposals(proposals: Iterable<Proposal>, paint: Colorizer): Generator<string> {
  for (const proposal of proposals) {
    const { id, label } = proposal;
    const lines = formatProposalLines(proposal, paint);
    yield `${paint("bold", sanitizeForTerminal(label))}  ${paint("dim", sanitizeForTerminal(id))}\n${lines.map((line) => `  ${line}\n`).join("")}\n`;
  }
}

/** Returns the lines of a block of `formatProposals`, below its heading. */
export function formatProposalLines(proposal: Proposal, paint: Colorizer): string[] {
  const { definition, unmapped, problems } = proposal;
  const formatDetailLine = (keyword: string, text: string): string =>
    `${paint("dim", keyword.padStart(keywordWidth))} ${sanitizeForTerminal(text)}`;
  const alternatives = listConjuncts(proposal.considered)
    .sort((a, b) => b.score - a.score)
    .slice(0, maxAlternatives);
  return [
    ...(definition === "" ? [] : [paint("dim", sanitizeForTerminal(definition))]),
    ...formatAxiomLines(proposal, paint),
    ...(unmapped.length > 0 ? [formatDetailLine("unmapped", unmapped.map(({ text }) => `"${text}"`).join(", "))] : []),
    ...alternatives
      .flatMap((conjunct) => {
        const suffix = `  ${conjunct.score.toFixed(2)}${conjunct.objection ? `, ${conjunct.objection}` : ""}`;
        return encloseLines(wrapConjunct(conjunct), "", suffix);
      })
      .map(({ text }, index) => formatDetailLine(index === 0 ? "considered" : "", text)),
    ...problems.flatMap(({ code, message, explanation = [] }) => [
      `${paint("red", code.padStart(keywordWidth))} ${sanitizeForTerminal(message)}`,
      ...explanation.map((axiom) => formatDetailLine("", `  ${axiom}`)),
    ]),
  ];
}

function formatAxiomLines(proposal: Proposal, paint: Colorizer): string[] {
  if (proposal.kind === "none") return [paint("yellow", "No proposal".padStart(keywordWidth))];
  const isDefining = (conjunct: ProposedConjunct): boolean =>
    proposal.kind === "equivalent" && conjunct.defining !== false;
  const conjuncts = listConjuncts(proposal);
  const rows = [conjuncts.filter(isDefining), conjuncts.filter((conjunct) => !isDefining(conjunct))].flatMap(
    (section) =>
      section.flatMap((conjunct, index) => {
        const keyword = index > 0 ? "and" : isDefining(conjunct) ? "EquivalentTo" : "SubClassOf";
        const [open, close] = "role" in conjunct && section.length > 1 ? "()" : ["", ""];
        const group = "group" in conjunct ? ` in group ${conjunct.group}` : "";
        return encloseLines(wrapConjunct(conjunct), open, close + group).map(({ text, evidence }, lineIndex) => ({
          text: sanitizeForTerminal(text),
          evidence,
          ...(lineIndex === 0 ? { keyword, score: conjunct.score } : { keyword: "", score: undefined }),
        }));
      }),
  );
  const width = Math.min(maxColumnWidth, Math.max(...rows.map(({ text }) => text.length)));
  const formatScore = (score: number | undefined): string =>
    score === undefined ? "    " : paint(score >= 0.9 ? "green" : score >= 0.5 ? "cyan" : "yellow", score.toFixed(2));
  return rows.map((row) =>
    `${paint("magenta", row.keyword.padStart(keywordWidth))} ${row.text.padEnd(width)}  ${formatScore(row.score)}  ${paint("dim", formatEvidence(row, proposal))}`.trimEnd(),
  );
}

export function formatEvidence({ evidence }: Pick<ProposedConjunct, "evidence">, proposal: Proposal): string {
  const spanEvidence = evidence.find((item) => "span" in item);
  const similarTermEvidence = evidence.find((item) => "like" in item);
  const items = [
    evidence.some((item) => "given" in item) && "given",
    spanEvidence &&
      `"${proposal[spanEvidence.field].slice(...spanEvidence.span)}"${spanEvidence.match ? ` (${spanEvidence.match} synonym)` : ""}`,
    similarTermEvidence && `like ${similarTermEvidence.like}`,
  ];
  return sanitizeForTerminal(items.filter(Boolean).join(", "));
}
