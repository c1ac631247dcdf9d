import type { SourceLocation } from "../../core/error.ts";
import { createProvisionalKey } from "../../definer/decoding/batch.ts";
import { getConjunctEntities, listConjuncts, partitionConjuncts } from "../../definer/proposal.ts";
import { migrateStored, parseRecordVersion, type VersionedFormat } from "../../io/container.ts";
import { type ColumnNames, findColumn, type Table } from "../../io/table/table.ts";
import { formatTsvLine } from "../../io/table/write.ts";
import { createInvalidRejectionError } from "../errors.ts";
import { getConjunctKey } from "../review/decision.ts";
import type { Rejection } from "../review/rejections.ts";
import { formatLogicCell, parseLogicCell } from "./cells.ts";

const rejectionsFormat: VersionedFormat = { kind: "table of rejections", version: 1 };
const standardColumns = ["id", "label", "rejected", "format version"];

/** The cells of `standardColumns`, without the version. */
type StoredRow = readonly [id: string, label: string, rejected: string];

export const requiredRejectionColumns: readonly ColumnNames[] = [["id"], ["label"], ["rejected"]];

/** The table of rejections, one per row. Columns that a team adds, such as a reason, are preserved. */
export class RejectionTable {
  private readonly header: readonly string[];
  private readonly rowsByKey = new Map<string, { readonly rejection: Rejection; readonly cells: readonly string[] }>();

  constructor(header: readonly string[] = standardColumns) {
    this.header = header;
  }

  static async read({ file, header, batches }: Table): Promise<RejectionTable> {
    const table = new RejectionTable(header);
    const columnIndices = standardColumns.map((name) => findColumn(header, [name]));
    for await (const rows of batches) {
      // A git merge of two independently created files has two header rows.
      for (const { line, cells } of rows.filter(({ cells }) => cells.join() !== header.join())) {
        // Removes the leading quote that escapes a spreadsheet formula.
        const [id, label, rejected, version] = columnIndices.map((index) =>
          (cells[index] ?? "").replace(/^'(?=\s*[=+\-@])/, "").trim(),
        );
        const stored = migrateStored<StoredRow>(
          rejectionsFormat,
          [id, label, rejected],
          parseRecordVersion(rejectionsFormat, version),
          file,
        );
        const rejection = deserializeRow(stored, { file, line });
        table.rowsByKey.set(getRejectionRowKey(rejection), { rejection, cells });
      }
    }
    return table;
  }

  get rejections(): Rejection[] {
    return Array.from(this.rowsByKey.values(), ({ rejection }) => rejection);
  }

  /** Returns the row for the same term and conjunct, with its `extraCells`. */
  find(rejection: Rejection): Rejection | undefined {
    const row = this.rowsByKey.get(getRejectionRowKey(rejection));
    if (row === undefined) return undefined;
    const cells = this.header.map((name, index) => [name, row.cells[index] ?? ""]);
    return {
      ...row.rejection,
      extraCells: Object.fromEntries(cells.filter(([name]) => findColumn(standardColumns, [name]) < 0)),
    };
  }

  /** Returns whether the table changed, as `remove` does. */
  add(rejection: Rejection): boolean {
    if (this.rowsByKey.has(getRejectionRowKey(rejection))) return false;
    const { extraCells } = rejection;
    const standardCells = [...serializeRow(rejection), String(rejectionsFormat.version)];
    const cells = this.header.map(
      (name) => standardCells[findColumn(standardColumns, [name])] ?? extraCells?.[name] ?? "",
    );
    this.rowsByKey.set(getRejectionRowKey(rejection), { rejection, cells });
    return true;
  }

  remove(rejection: Rejection): boolean {
    return this.rowsByKey.delete(getRejectionRowKey(rejection));
  }

  /** Sorts the rows, so that two curators' additions are rarely adjacent in a git merge. */
  serialize(): string {
    return [
      formatTsvLine(this.header),
      ...Array.from(this.rowsByKey.values(), ({ cells }) => formatTsvLine(cells)).sort(),
    ].join("");
  }
}

export function getRejectionRowKey({ term, conjunct }: Rejection): string {
  return `${term.id} ${getConjunctKey(conjunct)}`;
}

function serializeRow({ term, conjunct }: Rejection): StoredRow {
  return [
    term.id,
    term.label,
    formatLogicCell(partitionConjuncts(["role" in conjunct ? { ...conjunct, group: undefined } : conjunct])),
  ];
}

function deserializeRow([id, label, rejected]: StoredRow, location: Required<SourceLocation>): Rejection {
  const conjuncts = listConjuncts(parseLogicCell(rejected, location));
  const entities = conjuncts.flatMap((conjunct) => [
    ...getConjunctEntities(conjunct),
    ...getConjunctEntities(conjunct, "role"),
  ]);
  if (conjuncts.length !== 1 || id + label === "" || entities.some((entity) => entity.id === ""))
    throw createInvalidRejectionError(location);
  return { term: { id: id || createProvisionalKey(label), label }, conjunct: conjuncts[0] };
}
