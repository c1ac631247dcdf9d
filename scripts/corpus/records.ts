/** A `@@ field field…` header line and the lines up to the next header. */
export interface MarkupRecord {
  fields: string[];
  body: string;
  /** Line number of the header. */
  line: number;
}

/** Splits a notes file or a mention list. Text before the first header becomes a record with no fields. */
export function splitRecords(content: string): MarkupRecord[] {
  const records: MarkupRecord[] = [];
  for (const [index, line] of content.split(/\r?\n/).entries()) {
    const current = records.at(-1);
    if (line.startsWith("@@")) records.push({ fields: line.slice(2).trim().split(/\s+/), body: "", line: index + 1 });
    else if (current) current.body += `${line}\n`;
    else if (line.trim()) records.push({ fields: [], body: "", line: index + 1 });
  }
  return records;
}
