import type { Database } from "../../io/database.ts";
import type { ItemWrite } from "../delta.ts";

interface ItemRow {
  readonly id: number;
  readonly content: string | null;
}

/** The entities or the relations of one note. Each operation but `listAll` reads only the rows that it returns. */
export class ItemTable<Content, Column extends string> {
  private readonly database: Database;
  private readonly table: string;
  private readonly noteId: number;
  private readonly columns: Readonly<Record<Column, (content: Content) => number>>;

  /** `columns` computes the value of each indexed column. */
  constructor(
    database: Database,
    table: "entities" | "relations",
    noteId: number,
    columns: Record<Column, (content: Content) => number>,
  ) {
    this.database = database;
    this.table = table;
    this.noteId = noteId;
    this.columns = columns;
  }

  /** Returns undefined if the item does not exist or is removed. */
  get(id: number): Content | undefined {
    return this.select("id = ?", [id])[0]?.[1] ?? undefined;
  }

  /** Returns the revision of the item's last change, or undefined if it never existed. */
  getRevision(id: number): number | undefined {
    const sql = `SELECT revision FROM ${this.table} WHERE note_id = ? AND id = ?`;
    return this.database.getRow<{ revision: number }>(sql, this.noteId, id)?.revision;
  }

  /** Ids are never reused. */
  getNextId(): number {
    return this.database.getNumber(`SELECT coalesce(max(id), 0) + 1 FROM ${this.table} WHERE note_id = ?`, this.noteId);
  }

  listAll(): [id: number, content: Content][] {
    return this.select("content IS NOT NULL", []) as [number, Content][];
  }

  /** Returns the items whose `column` is from `min` to `max`, inclusive. */
  listInRange(column: Column, min: number, max = min): [id: number, content: Content][] {
    return this.select(`${column} BETWEEN ? AND ?`, [min, max], column) as [number, Content][];
  }

  listChangedSince(revision: number): ItemWrite<Content>[] {
    return this.select("revision > ?", [revision], "revision");
  }

  /** Returns the writes that revert `writes`. */
  write(writes: readonly ItemWrite<Content>[], revision: number): ItemWrite<Content>[] {
    const names = Object.keys(this.columns) as Column[];
    const sql = `REPLACE INTO ${this.table} (note_id, id, revision, content, ${names}) VALUES (?, ?, ?, ?, ${names.map(() => "?")})`;
    const nextId = this.getNextId();
    return writes.map(([id, content]) => {
      const previous = id < nextId ? this.get(id) : undefined;
      const values = names.map((name) => content && this.columns[name](content));
      this.database.run(sql, this.noteId, id, revision, content && JSON.stringify(content), ...values);
      return [id, previous ?? null];
    });
  }

  /** Without statistics, the query planner prefers the primary key, and would read all rows of the note. */
  private select(condition: string, parameters: number[], indexedColumn?: string): ItemWrite<Content>[] {
    const index = indexedColumn === undefined ? "" : `INDEXED BY ${this.table}_by_${indexedColumn}`;
    const sql = `SELECT id, content FROM ${this.table} ${index} WHERE note_id = ? AND ${condition}`;
    return this.database
      .getRows<ItemRow>(sql, this.noteId, ...parameters)
      .map(({ id, content }) => [id, content === null ? null : JSON.parse(content)]);
  }
}
