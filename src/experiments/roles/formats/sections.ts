import { alignColumns, sanitizeForTerminal } from "../../../io/terminal.ts";
import { formatInterval } from "../../../ml/evaluation/format.ts";
import type { RoleCount } from "../dataset.ts";
import type { RoleReport, RoleResult, TaskReport } from "../experiment.ts";

/** A header, then rows. */
export type TableCells = string[][];

/** The content of the report for one task, independent of the output format. */
export interface ReportSection {
  readonly title: string;
  readonly task: TaskReport;
  readonly grids: readonly { readonly title: string; readonly results: readonly RoleResult[] }[];
}

export function formatSummary({ instances, folds, grouped, seed }: RoleReport): string {
  return `${instances} instances with a role, in ${folds} folds ${grouped ? "grouped by term" : "not grouped"}, seed ${seed}.`;
}

export function buildSections(report: RoleReport): ReportSection[] {
  const createSection = (title: string, task: TaskReport): ReportSection => {
    const grids = [
      { title: "From the text around the filler", results: task.results },
      { title: "From the filler itself, which may give the role away", results: task.fillerResults },
    ];
    return { title, task, grids: grids.filter(({ results }) => results.length > 0) };
  };
  const noRoleSections =
    report.withNoRole === undefined ? [] : [createSection("Which role, if any?", report.withNoRole)];
  return [createSection("Which role?", report), ...noRoleSections].filter(({ grids }) => grids.length > 0);
}

export function buildCountTable({ roles, withNoRole, leftOut }: RoleReport): TableCells {
  const formatRow = ({ label, instances, fuzzy }: RoleCount): string[] => [label, String(instances), String(fuzzy)];
  const excludedRows = leftOut.map((role) => formatRow({ ...role, label: `${role.label} (left out)` }));
  return [["role", "instances", "fuzzy"], ...(withNoRole?.roles ?? roles).map(formatRow), ...excludedRows];
}

export function formatFeatures({ features, weighted }: RoleResult): string {
  return weighted ? `${features}, weighted` : features;
}

export function formatResultName(result: RoleResult): string {
  return `${formatFeatures(result)}, ${result.learner}`;
}

/** Returns a row for each feature set and a column for each estimator. A cell is undefined if the pair was not run. */
export function buildPivotTable(results: readonly RoleResult[]): {
  learners: string[];
  rows: [string, (RoleResult | undefined)[]][];
} {
  const learners = [...new Set(results.map(({ learner }) => learner))];
  const findResult = (features: string, learner: string): RoleResult | undefined =>
    results.find((result) => formatFeatures(result) === features && result.learner === learner);
  const names = [...new Set(results.map(formatFeatures))];
  return { learners, rows: names.map((name) => [name, learners.map((learner) => findResult(name, learner))]) };
}

export function buildGridTable(results: readonly RoleResult[]): TableCells {
  const { learners, rows } = buildPivotTable(results);
  const formatCell = (result?: RoleResult): string =>
    result ? `${result.accuracy.toFixed(1)} / ${result.macroF.toFixed(1)}` : "";
  return [["accuracy / macro-F", ...learners], ...rows.map(([name, cells]) => [name, ...cells.map(formatCell)])];
}

export function findBestResult(results: readonly RoleResult[]): RoleResult {
  return results.reduce((best, result) => (result.macroF > best.macroF ? result : best));
}

export function buildRoleTable({ roles, instances }: TaskReport, result: RoleResult): TableCells {
  const { macroPrecision, macroRecall, macroF, intervals } = result;
  const formatRow = (name: string, gold: number, ...metrics: number[]): string[] => [
    name,
    String(gold),
    ...metrics.map((metric) => metric.toFixed(1)),
  ];
  return [
    ["", "gold", "precision", "recall", "F"],
    ...roles.map(({ id, label }) => {
      const { gold, precision, recall, f1 } = result.roles[id];
      return formatRow(label, gold, precision, recall, f1);
    }),
    formatRow("macro", instances, macroPrecision, macroRecall, macroF),
    ["95% interval", "", ...[intervals.macroPrecision, intervals.macroRecall, intervals.macroF].map(formatInterval)],
  ];
}

/** Roles are numbered, since their labels are too long for column headers. */
export function buildConfusionTable({ roles }: TaskReport, { confusion }: RoleResult): TableCells {
  return [
    ["gold \\ predicted", ...roles.map((_, index) => String(index + 1))],
    ...roles.map(({ label }, index) => [
      `${index + 1} ${label}`,
      ...confusion[index].map((count) => String(count || ".")),
    ]),
  ];
}

export function formatAccuracy({ accuracy, intervals }: RoleResult): string {
  return `accuracy ${accuracy.toFixed(1)} (${formatInterval(intervals.accuracy)})`;
}

/** Formats the instance counts, then for each task its grids and the details of the best result of its first grid. */
export function formatRoleReport(scores: RoleReport): string {
  const formatTable = (cells: TableCells): string => alignColumns(cells.map((row) => row.map(sanitizeForTerminal)));
  const blocks = buildSections(scores).flatMap(({ title, task, grids }) => {
    const best = findBestResult(grids[0].results);
    return [
      `== ${title} ==\n`,
      ...grids.map((grid) => `${grid.title}\n${formatTable(buildGridTable(grid.results))}`),
      `Best: ${sanitizeForTerminal(formatResultName(best))}; ${formatAccuracy(best)}\n${formatTable(buildRoleTable(task, best))}`,
      formatTable(buildConfusionTable(task, best)),
    ];
  });
  return [`${formatSummary(scores)}\n`, formatTable(buildCountTable(scores)), ...blocks].join("\n");
}
