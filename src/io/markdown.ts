import { sanitizeForTerminal } from "./terminal.ts";

/** GitHub refuses a comment of more than 65,536 characters. The rest is for the title and the summary. */
const maxBodyLength = 60_000;

/** Matches the start of the output of `formatMarkdownReport`. */
export const markdownReportSignature = /^### axiomine \w+\n/;

export interface MarkdownSection {
  /** Markdown, in which users' text is in code spans. */
  readonly heading: string;
  /** Plain text, which is written as a code block. */
  readonly body: string;
}

/** Formats `text` as a code span, in which markup, HTML, mentions and issue references have no effect. */
export function formatCodeSpan(text: string): string {
  const delimiter = createDelimiter(text, 1);
  const padding = text.includes("`") ? " " : "";
  return `${delimiter}${padding}${sanitizeForTerminal(text) || " "}${padding}${delimiter}`;
}

/** Formats the report of `command` as a pull-request comment. `summary` is Markdown. Sections that do not fit are counted. */
export function formatMarkdownReport(command: string, summary: string, sections: readonly MarkdownSection[]): string {
  let text = "";
  let sectionCount = 0;
  for (const { heading, body } of sections) {
    const block = `\n${heading}\n${body === "" ? "" : `\n${formatCodeBlock(body)}`}`;
    if (text.length + block.length > maxBodyLength) break;
    text += block;
    sectionCount++;
  }
  const omittedCount = sections.length - sectionCount;
  const footer = omittedCount === 0 ? "" : `\n${omittedCount} more omitted. \`--format pretty\` lists all.\n`;
  return `### axiomine ${command}\n\n${summary}\n${text}${footer}`;
}

function formatCodeBlock(text: string): string {
  const fence = createDelimiter(text, 3);
  return `${fence}text\n${text.trimEnd()}\n${fence}\n`;
}

/** Returns a run of at least `minLength` backticks that is longer than any in `text`. */
function createDelimiter(text: string, minLength: number): string {
  return "`".repeat(text.matchAll(/`+/g).reduce((length, [run]) => Math.max(length, run.length + 1), minLength));
}
