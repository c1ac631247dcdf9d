import { applySplices, type Splice } from "./insertions.ts";

const contextLineCount = 3;

/** Replaces `removed` lines with `added` at the 0-based index `line` of the original text. */
interface LineChange {
  readonly line: number;
  readonly removed: 0 | 1;
  readonly added: readonly string[];
}

/** Returns a unified diff for `patch -p0`, or "" if `splices` is empty. */
export function formatUnifiedDiff(path: string, text: string, splices: readonly Splice[]): string {
  if (splices.length === 0) return "";
  if (text === "") {
    const added = splitLines(applySplices(text, splices)).map((line) => formatDiffLine("+", line));
    return `--- /dev/null\n+++ ${path}\n@@ -0,0 +1,${added.length} @@\n${added.join("")}`;
  }
  const lines = splitLines(text);
  const output = [`--- ${path}\n+++ ${path}\n`];
  let totalLineDelta = 0;
  for (const hunk of groupIntoHunks(computeLineChanges(lines, splices))) {
    const first = Math.max(0, hunk[0].line - contextLineCount);
    const body: string[] = [];
    let [lineIndex, hunkLineDelta] = [first, 0];
    const emitContext = (end: number): void => {
      for (; lineIndex < Math.min(end, lines.length); lineIndex++) body.push(formatDiffLine(" ", lines[lineIndex]));
    };
    for (const { line, removed, added } of hunk) {
      emitContext(line);
      if (removed === 1) body.push(formatDiffLine("-", lines[lineIndex++]));
      for (const line of added) body.push(formatDiffLine("+", line));
      hunkLineDelta += added.length - removed;
    }
    emitContext(lineIndex + contextLineCount);
    const length = lineIndex - first;
    output.push(
      `@@ -${first + 1},${length} +${first + totalLineDelta + 1},${length + hunkLineDelta} @@\n`,
      body.join(""),
    );
    totalLineDelta += hunkLineDelta;
  }
  return output.join("");
}

function splitLines(text: string): string[] {
  return text.split(/(?<=\n)/);
}

function formatDiffLine(prefix: string, line: string): string {
  return prefix + line + (line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n");
}

function computeLineChanges(lines: readonly string[], splices: readonly Splice[]): LineChange[] {
  const changes: LineChange[] = [];
  let [start, spliceIndex] = [0, 0];
  for (const [line, text] of [...lines, ""].entries()) {
    const end = start + text.length + (text.endsWith("\n") ? 0 : 1);
    if (splices[spliceIndex]?.offset === start)
      changes.push({ line, removed: 0, added: splitLines(splices[spliceIndex++].text) });
    const lineSplices: Splice[] = [];
    for (; splices[spliceIndex]?.offset < end; spliceIndex++)
      lineSplices.push({ ...splices[spliceIndex], offset: splices[spliceIndex].offset - start });
    if (lineSplices.length > 0) changes.push({ line, removed: 1, added: splitLines(applySplices(text, lineSplices)) });
    start = end;
  }
  return changes;
}

function groupIntoHunks(changes: readonly LineChange[]): LineChange[][] {
  const hunks: LineChange[][] = [];
  for (const [index, change] of changes.entries()) {
    const previous = changes[index - 1];
    if (previous === undefined || change.line - previous.line - previous.removed > 2 * contextLineCount) hunks.push([]);
    hunks[hunks.length - 1].push(change);
  }
  return hunks;
}
