import { hash } from "node:crypto";
import { z } from "zod";
import { alignMentions } from "./alignment.ts";
import { buildAnnotations } from "./annotations.ts";
import { type Diagnostic, type Label, parseMarkup } from "./markup.ts";
import { isIsoDate } from "./modifiers.ts";
import { splitRecords } from "./records.ts";
import type { CorpusDocument } from "./schema.ts";
import { computeKey, type PublicText } from "./sources.ts";

const publicRowSchema = z.strictObject({
  source: z.string(),
  id: z.string(),
  sha256: z.string(),
  /** `[start, end, attributes]`; null if the document was skipped as not clinical. */
  labels: z.array(z.tuple([z.int().nonnegative(), z.int().nonnegative(), z.string()])).nullable(),
});

/** One line of a public batch file. */
export type PublicRow = z.infer<typeof publicRowSchema>;

/** Assigns a tenth of all ids to the dev split. */
export function getSplit(id: string): CorpusDocument["split"] {
  return hash("sha256", id, "buffer").readUInt32BE() % 10 === 0 ? "dev" : "train";
}

/** Parses a batch of fictitious notes. */
export function parseNotes(content: string, errors: Diagnostic[]): CorpusDocument[] {
  return splitRecords(content).flatMap(({ fields, body, line }) => {
    const [id, lang, date, style] = fields;
    const isDateValid = date === "-" || (date?.length === 10 && isIsoDate(date));
    if (fields.length !== 4 || (lang !== "fr" && lang !== "en") || !isDateValid) {
      errors.push({ line, message: 'Expected the header "@@ ID fr|en YYYY-MM-DD|- STYLE".' });
      return [];
    }
    const { text, labels, errors: syntaxErrors } = parseMarkup(body.trimEnd(), line + 1);
    if (!text) syntaxErrors.push({ line, message: `Note "${id}" is empty.` });
    errors.push(...syntaxErrors);
    if (syntaxErrors.length > 0) return [];
    const metadata = { id, source: "fictitious", split: getSplit(id), ...(date !== "-" && { date }), style, line };
    return [{ ...metadata, lang, text, ...buildAnnotations(text, labels, errors) }];
  });
}

/** Parses a public batch file, without its texts. */
export function parsePublicRows(content: string, errors: Diagnostic[]): { row: PublicRow; line: number }[] {
  return content.split("\n").flatMap((json, index) => {
    if (!json) return [];
    try {
      return [{ row: publicRowSchema.parse(JSON.parse(json)), line: index + 1 }];
    } catch {
      errors.push({ line: index + 1, message: "Expected a JSON object with source, id, sha256 and labels." });
      return [];
    }
  });
}

/** Parses a public batch file and joins it with `texts`. */
export function parsePublicBatch(
  content: string,
  texts: Map<string, PublicText>,
  errors: Diagnostic[],
): CorpusDocument[] {
  return parsePublicRows(content, errors).flatMap(({ row, line }) => {
    const id = `${row.source}/${row.id}`;
    const item = texts.get(computeKey(row.source, row.id));
    if (!item || hash("sha256", item.text) !== row.sha256) {
      errors.push({ line, message: item ? `SHA-256 mismatch for the text of ${id}.` : `Unknown document ${id}.` });
      return [];
    }
    if (!row.labels) return [];
    const { lang, source, text } = item;
    const labels = row.labels.map(([start, end, attributes]): Label => ({ span: [start, end], attributes, line }));
    return [{ id, lang, source, split: getSplit(id), line, text, ...buildAnnotations(text, labels, errors) }];
  });
}

/** Aligns and validates a mention list. Returns a row for each document that has no error. */
export function convertMentionList(content: string, texts: Map<string, PublicText>, errors: Diagnostic[]): PublicRow[] {
  return splitRecords(content).flatMap(({ fields: [key, option], body, line }): PublicRow[] => {
    const item = texts.get(key);
    if (!item || (option && option !== "skip")) {
      errors.push({ line, message: 'Expected "@@ KEY" or "@@ KEY skip", with a key that the next command printed.' });
      return [];
    }
    const row = { source: item.source, id: item.id, sha256: hash("sha256", item.text) };
    if (option) return [{ ...row, labels: null }];
    const previousErrorCount = errors.length;
    const labels = alignMentions(item.text, body, line + 1, errors);
    buildAnnotations(item.text, labels, errors);
    if (errors.length > previousErrorCount) return [];
    return [{ ...row, labels: labels.map(({ span, attributes }) => [...span, attributes]) }];
  });
}
