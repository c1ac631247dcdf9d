import { alignColumns, sanitizeForTerminal } from "../../io/terminal.ts";
import type { Interval, ScoreIntervals } from "./bootstrap.ts";
import type { Scores } from "./metrics.ts";

/** Returns a table with a row for each of `namedScores`. */
export function formatScores(namedScores: readonly (readonly [name: string, scores: Scores])[]): string {
  const rows = namedScores.map(([name, { gold, precision, recall, f1 }]) => [
    sanitizeForTerminal(name),
    String(gold),
    ...[precision, recall, f1].map((score) => score.toFixed(1)),
  ]);
  return alignColumns([["", "gold", "precision", "recall", "F1"], ...rows]);
}

export function formatInterval([low, high]: Interval): string {
  return `${low.toFixed(1)}–${high.toFixed(1)}`;
}

/** Returns a line with the confidence intervals of the row named "all". */
export function formatIntervals({ precision, recall, f1 }: ScoreIntervals): string {
  return `95% intervals of all: precision ${formatInterval(precision)}, recall ${formatInterval(recall)}, F1 ${formatInterval(f1)}\n`;
}
