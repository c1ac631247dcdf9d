import { appendFileSync } from "node:fs";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { AxiomineError } from "../core/error.ts";
import { createWriteError, mapSystemError } from "./errors.ts";
import { isFile } from "./files.ts";
import { privateFileMode } from "./permissions.ts";

export interface DatabaseFormat {
  /** Identifies the format in the file's header. */
  readonly applicationId: number;
  /** The SQL script at index `n` converts version `n` to version `n + 1`. Version 0 is an empty file. */
  readonly migrations: readonly string[];
}

type SqlValue = SQLInputValue | boolean | undefined;

const busyTimeoutMs = 10_000;
/** SQLite's primary result codes. */
const resultCode = { busy: 5, readOnly: 8, ioError: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 };

/** An SQLite file that only its owner can access. A transaction is on disk when it returns. */
export class Database {
  readonly path: string;
  private readonly connection: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  /** Creates or migrates the file. Throws AX707 for a newer version, and AX708 for a file of another kind. */
  constructor(path: string, format: DatabaseFormat) {
    this.path = path;
    this.connection = this.withErrors(() => {
      // SQLite gives its journal files the mode of this one. An existing file is not opened here, since closing a
      // descriptor would release the POSIX locks of this process's other connections.
      if (!isFile(path)) appendFileSync(path, "", { mode: privateFileMode });
      return new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path, { timeout: busyTimeoutMs });
    });
    this.checkFormat(format);
    // Temporary files would put content in another directory.
    this.execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
    );
    this.runTransaction(() => {
      const pending = format.migrations.slice(this.checkFormat(format));
      if (pending.length === 0) return;
      for (const script of pending) this.execute(script);
      this.execute(
        `PRAGMA application_id = ${format.applicationId}; PRAGMA user_version = ${format.migrations.length}`,
      );
    });
  }

  /** Runs a statement, and returns the rowid of the last inserted row. An undefined parameter is NULL. */
  run(sql: string, ...parameters: SqlValue[]): number {
    return this.withErrors(() => Number(this.prepare(sql).run(...parameters.map(toSqlInput)).lastInsertRowid));
  }

  getRow<Row>(sql: string, ...parameters: SqlValue[]): Row | undefined {
    return this.withErrors(() => this.prepare(sql).get(...parameters.map(toSqlInput)) as Row | undefined);
  }

  getRows<Row>(sql: string, ...parameters: SqlValue[]): Row[] {
    return this.withErrors(() => this.prepare(sql).all(...parameters.map(toSqlInput)) as Row[]);
  }

  /** Returns the first column of the first row of a query that always has a row. */
  getNumber(sql: string, ...parameters: SqlValue[]): number {
    return Object.values(this.getRow<Record<string, number>>(sql, ...parameters) ?? {})[0];
  }

  /** Calls `callback` with the write lock held, and rolls back if it throws. A nested call joins the outer transaction. */
  runTransaction<Result>(callback: () => Result): Result {
    if (this.connection.isTransaction) return callback();
    this.execute("BEGIN IMMEDIATE");
    try {
      const result = callback();
      this.execute("COMMIT");
      return result;
    } finally {
      if (this.connection.isTransaction) this.execute("ROLLBACK");
    }
  }

  /**
   * Rewrites the file and empties its log, so that neither holds deleted content. `secure_delete` is not enough: it
   * leaves the copies of rows that remain in a page after a B-tree is rebalanced.
   */
  purgeDeletedContent(): void {
    this.execute("VACUUM");
    if (this.getNumber("PRAGMA wal_checkpoint(TRUNCATE)") !== 0)
      throw createWriteError(this.path, "another process is reading it");
  }

  close(): void {
    this.connection.close();
  }

  /** Returns the file's version. */
  private checkFormat({ applicationId, migrations }: DatabaseFormat): number {
    const version = this.getNumber("PRAGMA user_version");
    const isEmpty = this.getNumber("SELECT count(*) FROM sqlite_schema") === 0;
    if (!isEmpty && this.getNumber("PRAGMA application_id") !== applicationId)
      throw createInvalidDatabaseError(this.path);
    if (version > migrations.length) throw createNewerDatabaseError(this.path, version, migrations.length);
    return version;
  }

  private execute(script: string): void {
    this.withErrors(() => this.connection.exec(script));
  }

  private prepare(sql: string): StatementSync {
    return this.statements.getOrInsertComputed(sql, () => this.connection.prepare(sql));
  }

  private withErrors<Result>(callback: () => Result): Result {
    try {
      return callback();
    } catch (error) {
      const { errcode, errstr = "" } = error as { errcode?: number; errstr?: string };
      if (errcode === undefined) throw mapSystemError(error, this.path, createWriteError);
      const code = errcode & 0xff;
      if (code === resultCode.corrupt || code === resultCode.notADatabase) throw createInvalidDatabaseError(this.path);
      throw Object.values(resultCode).includes(code) ? createWriteError(this.path, errstr) : error;
    }
  }
}

function toSqlInput(value: SqlValue): SQLInputValue {
  return typeof value === "boolean" ? Number(value) : (value ?? null);
}

function createNewerDatabaseError(file: string, version: number, maxVersion: number): AxiomineError {
  return new AxiomineError({
    code: "AX707",
    file,
    message: `The database has format version ${version}; this axiomine reads versions up to ${maxVersion}.`,
    hint: "Upgrade axiomine, or give another directory with --state.",
  });
}

function createInvalidDatabaseError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX708",
    file,
    message: "The file is corrupt, or is not a database of axiomine.",
    hint: "Restore it from a backup, or give another directory with --state.",
  });
}
