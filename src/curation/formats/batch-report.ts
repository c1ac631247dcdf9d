import { formatProblem, type Problem } from "../../core/error.ts";
import type { OutputKind } from "../../io/overwrite.ts";
import { type Colorizer, sanitizeForTerminal } from "../../io/terminal.ts";
import {
  formatCount,
  formatCoverage,
  formatEntity,
  formatFinding,
  reasonerReportOutput,
} from "../../owl/reports/pretty.ts";
import type { Coverage, EntityRecord, Finding } from "../../owl/reports/records.ts";

export interface MovedClass extends EntityRecord {
  /** Whether it is a new term of the batch. */
  readonly isNew: boolean;
  /** The direct parents that were not its superclasses before. */
  readonly parents: readonly EntityRecord[];
}

/** The effect that a batch of proposals would have on an ontology. */
export interface BatchReport extends Coverage {
  /** The number of terms that the batch adds, or adds axioms to. */
  readonly terms: number;
  /** The classes that become unsatisfiable or equivalent. */
  readonly findings: readonly Finding[];
  readonly moved: readonly MovedClass[];
  /** The row errors for which `apply` would reject the batch. The batch passes if this is empty. */
  readonly refusals: readonly Problem[];
  readonly warnings: readonly Problem[];
  /** The violations that the ontology has without the batch. They do not fail the batch. */
  readonly existing: readonly Finding[];
}

export function* toBatchRecords(report: BatchReport): Generator<object> {
  const { findings, moved, refusals, existing, warnings: _, ...summary } = report;
  yield* findings;
  for (const movedClass of moved) yield { kind: "moved", ...movedClass };
  for (const error of refusals) yield { kind: "refused", ...error };
  for (const finding of existing) yield { kind: "existing", finding };
  yield { kind: "summary", problems: refusals.length, moved: moved.length, existing: existing.length, ...summary };
}

export function* formatBatchReport(report: BatchReport, paint: Colorizer): Generator<string> {
  const { terms, findings, moved, refusals, existing } = report;
  if (existing.length > 0) yield `${paint("bold", "Faults that the ontology already has, which do not count")}\n`;
  for (const finding of existing) for (const line of formatFinding(finding, paint)) yield `  ${line}`;
  for (const isNew of [true, false]) {
    const movedClasses = moved.filter((movedClass) => movedClass.isNew === isNew);
    if (movedClasses.length > 0) yield `${paint("bold", isNew ? "New terms" : "Existing classes that move")}\n`;
    for (const movedClass of movedClasses) {
      yield `  ${formatEntity(movedClass, paint)} under ${movedClass.parents.map((parent) => formatEntity(parent, paint)).join(", ")}\n`;
    }
  }
  for (const finding of findings) yield* formatFinding(finding, paint);
  for (const error of refusals) yield `${sanitizeForTerminal(formatProblem(error))}\n`;
  const status =
    refusals.length === 0
      ? paint("green", "No new problems")
      : paint("bold", formatCount(refusals.length, "new problem"));
  yield `${status} in a batch of ${formatCount(terms, "term")}.\n${formatCoverage(report)}`;
}

/** A reasoner report or a batch report. Each may overwrite the other. */
export const reportOutput: OutputKind = {
  ...reasonerReportOutput,
  signatures: [
    ...reasonerReportOutput.signatures,
    /^\{"kind":"(?:moved|refused|existing)",/,
    /^(?:New terms|Existing classes that move|Faults that the ontology already has, which do not count)\n/,
    /^(?:No problems found|No new problems|[\d,]+ (?:new )?problems?) in (?:a batch of )?[\d,]+ (?:class|term)/m,
  ],
};
