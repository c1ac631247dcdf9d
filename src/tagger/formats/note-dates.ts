import {
  AxiomineError,
  createErrorRecord,
  type ErrorRecord,
  type Problem,
  type SourceLocation,
} from "../../core/error.ts";
import { clearMissingValue, formatCellValue } from "../../io/table/cell.ts";
import type { DateOrder } from "../../text/dates/calendar.ts";
import { parseDateField, selectReading } from "../../text/dates/date-field.ts";
import { createAmbiguousNoteDateError, createInvalidNoteDateError } from "../errors.ts";
import type { SourceDocument } from "./metadata.ts";

/** The content of a record's date column, which `NoteDateResolver` replaces with `date`. */
export interface RawDate extends SourceLocation {
  readonly value: string;
}

export type RawDocument = SourceDocument & { readonly rawDate?: RawDate };
export type RawDocumentBatch = readonly (RawDocument | ErrorRecord)[];

export const defaultDateColumns = ["note_date", "date", "note_datetime"];
/** A scan for the order of day and month stops after this many dates that prove one. */
const maxEvidenceCount = 100;

/** Returns undefined if `cell` is empty or marks a missing value. */
export function createRawDate(cell: unknown, location: SourceLocation): RawDate | undefined {
  const value = clearMissingValue(formatCellValue(cell).trim());
  return value === "" || value === "NaT" ? undefined : { value, ...location };
}

interface NoteDateOptions {
  /** If the user names the column, an unreadable date fails its record. Otherwise the first one is a warning. */
  readonly dateColumn?: string;
  readonly onWarning?: (problem: Problem) => void;
}

/** Converts the dates of one file to YYYY-MM-DD. The order of day and month is the one that its other dates prove. */
export class NoteDateResolver {
  private readonly options: NoteDateOptions;
  private readonly provenOrders = new Set<DateOrder>();
  private hasWarned = false;

  constructor(options: NoteDateOptions = {}) {
    this.options = options;
  }

  /** `reopen` reads the file again, to look ahead at its first ambiguous date. Without it only earlier dates count. */
  async *resolveBatches(
    batches: AsyncIterable<RawDocumentBatch>,
    reopen?: () => AsyncIterable<RawDocumentBatch>,
  ): AsyncGenerator<(SourceDocument | ErrorRecord)[]> {
    let hasScanned = false;
    for await (const batch of batches) {
      if (reopen !== undefined && !hasScanned && batch.some(hasAmbiguousDate)) {
        hasScanned = true;
        await this.collectOrders(reopen());
      }
      yield batch.map((document) => this.resolveDocument(document));
    }
  }

  /** Records the order of day and month that `value` proves. Returns false if it proves none. */
  addEvidence(value: string): boolean {
    const order = parseDateField(value.trim())?.order;
    if (order !== undefined) this.provenOrders.add(order);
    return order !== undefined;
  }

  resolveDocument(record: RawDocument | ErrorRecord): SourceDocument | ErrorRecord {
    if ("error" in record) return record;
    const { rawDate, ...document } = record;
    if (rawDate === undefined) return document;
    const { value, ...location } = rawDate;
    const readings = parseDateField(value);
    if (readings?.order !== undefined) this.provenOrders.add(readings.order);
    const date = selectReading(readings, this.provenOrders.size === 1 ? [...this.provenOrders][0] : undefined);
    if (date !== undefined) return { ...document, date };
    const error = (readings === undefined ? createInvalidNoteDateError : createAmbiguousNoteDateError)(location);
    if (this.options.dateColumn !== undefined) return createErrorRecord(document.id, error);
    if (!this.hasWarned) {
      const { problem } = error;
      this.options.onWarning?.({ ...problem, message: `${problem.message} Such notes are tagged without a date.` });
    }
    this.hasWarned = true;
    return document;
  }

  private async collectOrders(batches: AsyncIterable<RawDocumentBatch>): Promise<void> {
    let evidenceCount = 0;
    try {
      for await (const batch of batches) {
        for (const record of batch) {
          if (this.addEvidence(getRawValue(record)) && ++evidenceCount === maxEvidenceCount) return;
        }
      }
    } catch (error) {
      // The main reader reports an invalid row when it reaches it, after yielding the rows before it.
      if (!(error instanceof AxiomineError)) throw error;
    }
  }
}

function getRawValue(record: RawDocument | ErrorRecord): string {
  return "error" in record ? "" : (record.rawDate?.value ?? "");
}

function hasAmbiguousDate(record: RawDocument | ErrorRecord): boolean {
  const readings = parseDateField(getRawValue(record));
  return readings?.dayFirst !== readings?.monthFirst;
}
