import { join } from "node:path";
import { isFile, readFileBytes } from "../../io/files.ts";
import { openTable } from "../../io/table/open.ts";
import { removeFile, writeAtomically } from "../../io/write.ts";
import { createStateDirectoryError } from "../errors.ts";
import { RejectionTable, requiredRejectionColumns } from "../formats/rejections.ts";
import { formatJournal, parseJournal } from "../formats/review-log.ts";
import type { Rejection, RejectionChange } from "../review/rejections.ts";

/** The rejection table of a state directory. A git merge may change it at any time, so the file is authoritative. */
export class RejectionFile {
  private readonly path: string;
  private readonly journalPath: string;
  private cache: { readonly bytes: Uint8Array; readonly table: RejectionTable } | undefined;

  constructor(directory: string) {
    this.path = join(directory, "rejections.tsv");
    this.journalPath = `${this.path}.journal`;
  }

  get isOnDisk(): boolean {
    return isFile(this.path);
  }

  async read(): Promise<Rejection[]> {
    return (await this.loadTable()).rejections;
  }

  /** Returns the rows that the file has for `rejections`. */
  async findRows(rejections: readonly Rejection[]): Promise<Rejection[]> {
    const table = await this.loadTable();
    return rejections.flatMap((rejection) => table.find(rejection) ?? []);
  }

  /**
   * Records the change that the event with this `revision` makes, before the event is appended to the log. The log then
   * decides whether `resolveJournal` applies or discards it, so the two files agree after a crash at any point.
   */
  async writeJournal(revision: number, { removed, added }: RejectionChange): Promise<void> {
    const table = await this.loadTable();
    const isUnchanged = !removed.some((row) => table.find(row)) && added.every((row) => table.find(row));
    if (this.isOnDisk && isUnchanged) return;
    await writeAtomically(this.journalPath, [formatJournal({ revision, removed, added })]);
  }

  /** Applies the journal's change if the log, which is at `logRevision`, has its event. Then deletes the journal. */
  async resolveJournal(logRevision: number): Promise<void> {
    if (!isFile(this.journalPath)) return;
    const journal = parseJournal(new TextDecoder().decode(readFileBytes(this.journalPath)), logRevision);
    if (journal !== undefined) await this.applyChange(journal.removed, journal.added);
    removeFile(this.journalPath);
  }

  async applyChange(removed: readonly Rejection[], added: readonly Rejection[]): Promise<void> {
    const table = await this.loadTable();
    const changes = [
      ...removed.map((rejection) => table.remove(rejection)),
      ...added.map((rejection) => table.add(rejection)),
    ];
    if (this.isOnDisk && !changes.includes(true)) return;
    this.cache = undefined;
    const bytes = Buffer.from(table.serialize());
    await writeAtomically(this.path, bytes);
    this.cache = { bytes, table };
  }

  private async loadTable(): Promise<RejectionTable> {
    if (!this.isOnDisk) return new RejectionTable();
    const bytes = readFileBytes(this.path);
    if (this.cache !== undefined && Buffer.compare(bytes, this.cache.bytes) === 0) return this.cache.table;
    const table = await RejectionTable.read(await openTable(this.path, requiredRejectionColumns));
    this.cache = { bytes, table };
    return table;
  }
}

/** Takes no lock, so a server may be running on `directory`. */
export async function loadRejections(directory: string): Promise<Rejection[]> {
  const file = new RejectionFile(directory);
  if (!file.isOnDisk) throw createStateDirectoryError(directory);
  return file.read();
}
