import { normalizeCase, stripAccents } from "../../core/normalize.ts";
import type { Database } from "../../io/database.ts";
import type { QueuePage, QueueQuery } from "../note.ts";
import { type NoteRow, StoredNote, toNoteSummary } from "./stored-note.ts";

const wordPattern = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
const excerptLength = 160;
/** The characters that an excerpt shows before a search match. */
const excerptContextLength = 30;

const sortClauses: Readonly<Record<QueueQuery["order"], string>> = {
  uncertainty: "uncertainty DESC, id",
  import: "id",
};

/** The form of text in the search index. A change to it needs a migration. */
export function foldForSearch(text: string): string {
  return stripAccents(normalizeCase(text));
}

export function queryQueue(database: Database, projectId: number, query: QueueQuery): QueuePage {
  const words = foldForSearch(query.search ?? "").match(wordPattern) ?? [];
  const searchCondition = words.length === 0 ? "?4 = ''" : "id IN (SELECT rowid FROM search (?4))";
  const source = `notes WHERE project_id = ?1 AND (?2 IS NULL OR state = ?2) AND (?3 IS NULL OR lang = ?3) AND ${searchCondition}`;
  const filters = [projectId, query.state, query.lang, words.map((word) => `"${word}"*`).join(" ")];
  const pageSql = `SELECT * FROM ${source} ORDER BY ${sortClauses[query.order]} LIMIT ?5 OFFSET ?6`;
  return {
    total: database.getNumber(`SELECT count(*) FROM ${source}`, ...filters),
    notes: database.getRows<NoteRow>(pageSql, ...filters, query.limit, query.offset).map((row) => ({
      ...toNoteSummary(row),
      excerpt: createExcerpt(new StoredNote(database, row.id).text, words),
    })),
  };
}

function createExcerpt(text: string, searchWords: readonly string[]): string {
  const isMatch = ([word]: RegExpExecArray): boolean =>
    searchWords.some((prefix) => foldForSearch(word).startsWith(prefix));
  const matchOffset = searchWords.length === 0 ? 0 : (text.matchAll(wordPattern).find(isMatch)?.index ?? 0);
  const start = Math.max(0, matchOffset - excerptContextLength);
  const context = text.slice(start, matchOffset).replace(start > 0 ? /^\S*\s*/ : /^/, start > 0 ? "…" : "");
  return (context + text.slice(matchOffset, start + excerptLength)).replace(/\s+/g, " ").trim().toWellFormed();
}
