import { markdownReportSignature } from "../../io/markdown.ts";
import type { OutputKind } from "../../io/overwrite.ts";
import { formatTsvLine } from "../../io/table/write.ts";
import { type Colorizer, sanitizeForTerminal } from "../../io/terminal.ts";
import { toFunctional } from "../model/functional.ts";
import type { Ontology } from "../model/ontology.ts";
import { type Id, nothing } from "../model/syntax.ts";
import type { Reasoner } from "../reasoner/reasoner.ts";
import type { CheckReport, ClassRecord, Coverage, EntityRecord, Explanation, Finding } from "./records.ts";

export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  // The first call of `toLocaleString` takes 15 ms.
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}

export function formatEntity({ id, label }: EntityRecord, colorize: Colorizer): string {
  return label === null
    ? sanitizeForTerminal(id)
    : `${sanitizeForTerminal(label)} ${colorize("dim", sanitizeForTerminal(id))}`;
}

/** Returns lines that list the imports and axioms that a result does not cover, or "" if it is complete. */
export function formatCoverage(
  { complete, outsideProfile, missingImports }: Coverage,
  subject = "This result",
): string {
  if (complete) return "";
  const violations = outsideProfile.map(({ kind, used, axioms }) =>
    used === "none"
      ? `${formatCount(axioms, "axiom")} outside EL, not used: ${kind}`
      : `${formatCount(axioms, "axiom")} partly outside EL: ${kind}`,
  );
  const imports = missingImports.map((iri) => `missing import: ${sanitizeForTerminal(iri)}`);
  return `${subject} is incomplete. Inferences may be missing because of:\n${[...imports, ...violations].map((line) => `  ${line}\n`).join("")}`;
}

/** Yields an indented tree. The subclasses of a class with several parents are printed under the first only. */
export function* formatTaxonomyTree(records: Iterable<ClassRecord>, colorize: Colorizer): Generator<string> {
  const allRecords = [...records];
  const childrenByParent = groupByParent(allRecords.filter(({ satisfiable }) => satisfiable));
  const printedIds = new Set<string>();
  const getChildEntries = (id: string, depth: number): [ClassRecord, number][] =>
    (childrenByParent.get(id) ?? []).map((child): [ClassRecord, number] => [child, depth]).reverse();
  const pending = getChildEntries("", 0);
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [record, depth] = next;
    const equivalents = record.equivalents.map((id) => colorize("yellow", ` = ${sanitizeForTerminal(id)}`)).join("");
    const isRepeat = printedIds.has(record.id) && childrenByParent.has(record.id);
    yield `${"  ".repeat(depth)}${formatEntity(record, colorize)}${equivalents}${isRepeat ? colorize("dim", " (see above)") : ""}\n`;
    if (!isRepeat) for (const child of getChildEntries(record.id, depth + 1)) pending.push(child);
    printedIds.add(record.id);
  }
  for (const record of allRecords)
    if (!record.satisfiable) yield `${colorize("red", "unsatisfiable:")} ${formatEntity(record, colorize)}\n`;
}

/** Classes by parent. The roots are under "". */
function groupByParent(records: readonly ClassRecord[]): Map<string, ClassRecord[]> {
  const childrenByParent = new Map<string, ClassRecord[]>();
  for (const record of records) {
    for (const parent of record.parents.length > 0 ? record.parents : [""])
      childrenByParent.getOrInsert(parent, []).push(record);
  }
  return childrenByParent;
}

export const headingByKind: Record<Finding["kind"], string> = {
  inconsistent: "The ontology is inconsistent",
  unsatisfiable: "Unsatisfiable class:",
  "unsatisfiable-role": "Unsatisfiable relation:",
  equivalent: "Inferred to be equivalent:",
  "obsolete-reference": "Obsolete, but used in an axiom:",
};

export function* formatFinding({ kind, entities, because = [] }: Finding, colorize: Colorizer): Generator<string> {
  const names = entities.map((entity) => formatEntity(entity, colorize)).join(" = ");
  yield `${`${colorize("red", headingByKind[kind])} ${names}`.trimEnd()}\n`;
  for (const { text } of because) yield `  ${sanitizeForTerminal(text)}\n`;
}

export function* formatCheckReport(report: CheckReport, colorize: Colorizer): Generator<string> {
  for (const finding of report.findings) yield* formatFinding(finding, colorize);
  yield `${formatCheckSummary(report, colorize)}\n${formatCoverage(report)}`;
}

export function formatCheckSummary({ findings, classes, changed, existing }: CheckReport, colorize: Colorizer): string {
  const [success, noun] = changed === undefined ? ["No problems found", "problem"] : ["No new problems", "new problem"];
  const status =
    findings.length === 0 ? colorize("green", success) : colorize("bold", formatCount(findings.length, noun));
  const changes = changed === undefined ? "" : `, with ${formatCount(changed, "term")} changed`;
  const omissions = existing ? ` Not listed: ${formatCount(existing, "existing problem")}.` : "";
  return `${status} in ${formatCount(classes, "class", "classes")}${changes}.${omissions}`;
}

export function* formatExplanation(explanation: Explanation, colorize: Colorizer): Generator<string> {
  const { goal, entailed, steps, entities } = explanation;
  const statedCount = steps.filter((step) => step.stated).length;
  const summary = entailed ? `follows from ${formatCount(statedCount, "axiom")}:\n` : "does not follow.";
  yield `${colorize("bold", sanitizeForTerminal(goal.text))} ${summary}\n`;
  if (!entailed) {
    yield formatCoverage(explanation);
    return;
  }
  for (const [index, { text, stated, from }] of steps.entries()) {
    const number = String(index + 1).padStart(String(steps.length).length + 2);
    const reason = stated ? "stated" : from.length === 0 ? "always true" : `from ${from.join(", ")}`;
    yield `${number}. ${stated ? sanitizeForTerminal(text) : colorize("cyan", sanitizeForTerminal(text))}  ${colorize("dim", `[${reason}]`)}\n`;
  }
  const labelled = entities.filter(({ label }) => label !== null);
  if (labelled.length > 0) yield "\n";
  for (const entity of labelled) yield `  ${formatEntity(entity, colorize)}\n`;
}

export function* formatTaxonomyTsv(records: Iterable<ClassRecord>): Generator<string> {
  yield formatTsvLine(["id", "label", "satisfiable", "parents", "equivalents"]);
  for (const { id, label, satisfiable, parents, equivalents } of records) {
    yield formatTsvLine([id, label ?? "", String(satisfiable), parents.join("|"), equivalents.join("|")]);
  }
}

/** Yields the inferred hierarchy as a separate ontology, which ROBOT can merge. */
export function* formatTaxonomyOfn(ontology: Ontology, reasoner: Reasoner, classes: readonly Id[]): Generator<string> {
  const { syntax } = ontology;
  const formatAxiom = (axiom: Id): string => `${toFunctional(syntax, axiom)}\n`;
  yield "Ontology(\n";
  for (const id of classes) yield `Declaration(Class(${toFunctional(syntax, id)}))\n`;
  for (const id of classes) {
    const { satisfiable, parents, equivalents } = reasoner.getTaxonomyPosition(id);
    if (!satisfiable) yield formatAxiom(syntax.equivalent(id, nothing));
    for (const other of equivalents) if (other < id) yield formatAxiom(syntax.equivalent(id, other));
    yield* parents.map((parent) => formatAxiom(syntax.createSubClassOf(id, parent))).sort();
  }
  yield ")\n";
}

const classTreeLine = String.raw`(?:.* )?(?:[A-Za-z][\w.-]*:[^\s<>]+|\d{6,18})(?: \(see above\))?\n`;

export const reasonerReportOutput: OutputKind = {
  description: "output of classify, check or explain",
  signatures: [
    /^\{"id":.*,"satisfiable":(?:true|false),/,
    /^id\tlabel\tsatisfiable\tparents\tequivalents\n/,
    /^Ontology\(\n(?:Declaration\(Class\(<|\)\n$)/,
    // The class tree: each line ends with an id.
    new RegExp(`^(?:(?:${classTreeLine}){10}|(?:${classTreeLine}){1,9}$)`),
    /^\{"kind":"(?:summary|inconsistent|unsatisfiable|unsatisfiable-role|equivalent|obsolete-reference)",/,
    /^(?:The ontology is inconsistent|Unsatisfiable (?:class|relation):|Inferred to be equivalent:)/,
    /^(?:No problems found|[\d,]+ problems?) in [\d,]+ class/m,
    markdownReportSignature,
    /^\{"goal":\{/,
    /^.* (?:follows from [\d,]+ axioms?:|does not follow\.)\n/,
  ],
};
