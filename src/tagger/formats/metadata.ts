// The columns of an input record that are copied to the output, and that the tagger does not read.

import { createUsageError, type Problem, type SourceLocation } from "../../core/error.ts";
import { createInvalidJsonLineError } from "../../io/errors.ts";
import { getField, type JsonObject } from "../../io/jsonl.ts";
import { checkCellValue, checkNotRounded, expandJavaDouble, stripZeroFraction } from "../../io/table/cell.ts";
import { type ColumnNames, findColumn, type Table } from "../../io/table/table.ts";
import { convertJsonValue, parseTypedCell, type TypedCell } from "../../io/table/typed-cell.ts";
import type { InputDocument } from "../entity.ts";
import { createMissingMetadataError } from "../errors.ts";

export interface MetadataOptions {
  /** Input columns or JSON fields to copy to JSONL, TSV, CSV or Parquet output, with their types. */
  readonly keepColumns?: readonly string[];
  /** The column or JSON field of each note's patient, for `omop-cdm` and `fhir`. Default: `person_id`. */
  readonly personColumn?: string;
}

export interface DocumentMetadata {
  /** Whether the input declares the id as a string, as Parquet and JSON do, even if it has only digits. */
  readonly isIdString: boolean;
  readonly personId?: string;
  /** For each of `keepColumns`. */
  readonly keptCells: readonly (TypedCell | null)[];
}

export interface SourceDocument extends InputDocument {
  /** Set if the output needs more of the record than the tagger does. */
  readonly metadata?: DocumentMetadata;
  /** The record of a JSONL file, if the reader has `keepsJson`. */
  readonly json?: { readonly record: JsonObject; readonly location: SourceLocation };
}

/** Spark omits null fields, so a field that this many initial records lack is only a warning until the input ends. */
const warningRecordCount = 1000;

/** Reads the metadata of the records of one run. */
export class MetadataReader {
  /** The kept columns, then the person's if there is one. */
  readonly columns: readonly string[];
  private readonly keptCount: number;
  private readonly onWarning: ((problem: Problem) => void) | undefined;
  private readonly unseenFields: Set<string>;
  private recordCount = 0;
  private firstJsonFile: string | undefined;

  constructor({ keepColumns = [], personColumn }: MetadataOptions, onWarning?: (problem: Problem) => void) {
    this.columns = personColumn === undefined ? keepColumns : [...keepColumns, personColumn];
    this.keptCount = keepColumns.length;
    this.onWarning = onWarning;
    this.unseenFields = new Set(this.columns);
  }

  /** The returned function throws if a cell holds an error value, or the person id is rounded. */
  createRowReader(
    { header, columnTypes }: Table,
    idIndex: number,
  ): (cells: readonly string[], location: SourceLocation) => DocumentMetadata {
    this.unseenFields.clear();
    const indexes = this.columns.map((name) => findColumn(header, [name]));
    return (cells, location): DocumentMetadata => {
      const typedCells = indexes.map((index) => {
        const cell = parseTypedCell(cells[index] ?? "", columnTypes?.[index]);
        if (cell !== null) checkCellValue(cell.text, header[index], location);
        return cell;
      });
      return this.createMetadata(columnTypes?.[idIndex] === "string", typedCells, location);
    };
  }

  /** `record` is the parsed `json`. Throws AX112 if a field is nested too deeply to copy. */
  readRecord(record: JsonObject, json: string, idNames: ColumnNames, location: SourceLocation): DocumentMetadata {
    this.firstJsonFile ??= location.file;
    const cells = this.columns.map((name) => {
      const value = getField(record, [name]);
      if (value !== undefined) this.unseenFields.delete(name);
      return isParsedExactly(value) ? convertJsonValue(value) : readExactField(json, name, location);
    });
    if (++this.recordCount === warningRecordCount)
      for (const name of this.unseenFields)
        this.onWarning?.(
          createMissingMetadataError(location.file, name, `None of the first ${warningRecordCount} records has`)
            .problem,
        );
    return this.createMetadata(typeof getField(record, idNames) === "string", cells, location);
  }

  /** Throws AX550 if one of `columns` was in no record. */
  checkFieldsFound(): void {
    const [name] = this.unseenFields;
    if (name !== undefined && this.recordCount > 0)
      throw createMissingMetadataError(this.firstJsonFile, name, "No record has");
  }

  private createMetadata(
    isIdString: boolean,
    cells: readonly (TypedCell | null)[],
    location: SourceLocation,
  ): DocumentMetadata {
    const personText = cells[this.keptCount]?.text.trim();
    const personId = personText ? expandJavaDouble(stripZeroFraction(personText)) : undefined;
    // A spreadsheet's rounding would merge patients.
    if (personId !== undefined) checkNotRounded([personId], location);
    return { isIdString, personId, keptCells: cells.slice(0, this.keptCount) };
  }
}

/** `JSON.parse` rounds a 64-bit integer, which an object may contain too. */
function isParsedExactly(value: unknown): boolean {
  return typeof value === "number" ? Math.abs(value) <= Number.MAX_SAFE_INTEGER : typeof value !== "object" || !value;
}

function readExactField(json: string, name: string, location: SourceLocation): TypedCell | null {
  const preserveNumber = (_: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === "number" ? JSON.rawJSON(context?.source as string) : value;
  try {
    return convertJsonValue(getField(JSON.parse(json.trim(), preserveNumber), [name]));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw createInvalidJsonLineError(location, `The record is nested too deeply to copy "${name}".`, "Flatten it.");
  }
}

/**
 * Returns the output name of each of `keepColumns`: its own, or with the prefix `note_` if it is one of `reservedNames`.
 * Case is ignored, as it is by SQL and Spark.
 */
export function nameKeptColumns(keepColumns: readonly string[], reservedNames: readonly string[]): string[] {
  const names = keepColumns.map((name) => (reservedNames.includes(name.toLowerCase()) ? `note_${name}` : name));
  const duplicate = names.find(
    (name, index) => names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < index,
  );
  if (duplicate === undefined) return names;
  throw createUsageError(`--keep-column gives two columns named "${duplicate}".`, "Keep only one of them.");
}
