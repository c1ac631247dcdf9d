import { escapeFormula } from "../../../io/table/write.ts";
import type { StandardConcepts } from "../../../terminology/formats/athena/standard-concepts.ts";
import type { Span } from "../../../text/offsets.ts";
import type { Domain } from "../../entity.ts";
import { createInvalidPersonIdError, createMissingNoteDateError, createMissingPersonError } from "../../errors.ts";
import { bloodPressureIds, type ClinicalFact, listClinicalFacts } from "../clinical-facts.ts";
import type { OutputDocument, TableSetWriter } from "../writer.ts";
import { type Cells, clinicalTables, type RowContext } from "./clinical-tables.ts";
import {
  createRowIdGenerator,
  formatTextCell,
  type NoteNlpSettings,
  type NoteNlpStats,
  NoteNlpWriter,
  parseIntegerId,
} from "./note-nlp.ts";

export interface CdmSettings extends NoteNlpSettings, StandardConcepts {}

/** The concept of a row, and the table that it belongs in. */
interface Coding {
  readonly domain: Domain;
  readonly standardId: number;
  readonly sourceId: number;
  readonly sourceValue: string;
}

/** "NLP", in the vocabulary Type Concept. */
const nlpTypeConceptId = 32858;
/** That of every `_source_value` column. `sig` has no limit. */
const maxSourceValueLength = 50;
const domains = Object.keys(clinicalTables) as readonly Domain[];

/** NOTE_NLP, and a clinical table for each domain with the facts that hold of the patient, as CSV. */
export class CdmWriter implements TableSetWriter {
  readonly tables: TableSetWriter["tables"];
  private readonly settings: CdmSettings;
  private readonly noteNlpWriter: NoteNlpWriter;
  private needsBigint = false;

  constructor(settings: CdmSettings) {
    this.settings = settings;
    this.noteNlpWriter = new NoteNlpWriter(settings);
    this.tables = [
      { fileName: "note_nlp.csv", header: this.noteNlpWriter.header },
      ...Object.values(clinicalTables).map(({ name, columns }) => ({
        fileName: `${name}.csv`,
        header: `${columns.join(",")}\n`,
      })),
    ];
  }

  formatTables(document: OutputDocument): string[] {
    const { id, date, metadata } = document;
    if (metadata?.personId === undefined) throw createMissingPersonError();
    const personId = parseIntegerId(metadata.personId);
    if (personId === undefined) throw createInvalidPersonIdError();
    if (date === undefined) throw createMissingNoteDateError();
    // This validates the id.
    const noteNlpRows = this.noteNlpWriter.formatDocument(document);
    const getRowId = createRowIdGenerator(parseIntegerId(id) as bigint, this.settings.run);
    const rowsByDomain = this.formatRows(document, date);
    const clinicalRows = domains.map((domain) =>
      Array.from(rowsByDomain.get(domain) ?? [], (row, index) => {
        const rowId = getRowId(index);
        this.needsBigint ||= BigInt.asIntN(32, rowId) !== rowId;
        return `${rowId},${personId},${row}\n`;
      }).join(""),
    );
    return [noteNlpRows, ...clinicalRows];
  }

  /** Returns the statistics of the rows written since the last call, and resets them. */
  takeStats(): NoteNlpStats {
    const stats = this.noteNlpWriter.takeStats();
    stats.needsBigint ||= this.needsBigint;
    this.needsBigint = false;
    return stats;
  }

  /** Returns the distinct rows of each table, without their first two columns. */
  private formatRows(document: OutputDocument, noteDate: string): Map<Domain, Set<string>> {
    const { concepts, unitIdByCode } = this.settings;
    const getText = (span: Span): string => document.text.slice(...span);
    const rowsByDomain = new Map<Domain, Set<string>>();
    for (const fact of listClinicalFacts(document).filter(isPatientEvent).flatMap(splitBloodPressure)) {
      const dates = resolveDates(fact, noteDate);
      for (const { domain, standardId, sourceId, sourceValue } of this.listCodings(fact)) {
        const { columns, getCells } = clinicalTables[domain];
        const cells: Cells = {
          [`${domain}_concept_id`]: standardId,
          [`${domain}_type_concept_id`]: nlpTypeConceptId,
          [`${domain}_source_value`]: sourceValue,
          [`${domain}_source_concept_id`]: sourceId,
          ...getCells({ fact, ...dates, getText, concepts, unitIdByCode }),
        };
        const row = columns.slice(2).map((column) => formatCell(column, cells[column]));
        rowsByDomain.getOrInsertComputed(domain, () => new Set()).add(row.join(","));
      }
    }
    return rowsByDomain;
  }

  /**
   * Returns a coding for each standard concept of `fact`, in the table of that concept's domain, as CDM 5.4 requires. If
   * it has none, returns one with the concept 0.
   */
  private listCodings({ type, text, conceptIds }: PatientEvent): Coding[] {
    const { concepts, domainById } = this.settings;
    const codingById = new Map<number, Coding>();
    for (const sourceValue of conceptIds) {
      const { sourceId = 0, standardIds = [] } = concepts.get(sourceValue) ?? {};
      for (const standardId of standardIds) {
        const domain = (domainById.get(standardId) ?? type) as Domain;
        codingById.getOrInsert(standardId, { domain, standardId, sourceId, sourceValue });
      }
    }
    if (codingById.size > 0) return [...codingById.values()].filter(({ domain }) => domains.includes(domain));
    const [code] = conceptIds;
    return [{ domain: type, standardId: 0, sourceId: concepts.get(code)?.sourceId ?? 0, sourceValue: code ?? text }];
  }
}

type PatientEvent = ClinicalFact & { readonly type: Domain };

/**
 * An undated past drug, test or procedure did not occur on the note's date, so it has no row. An undated past condition
 * has one, since the history is where a note lists chronic diseases.
 */
function isPatientEvent(fact: ClinicalFact): fact is PatientEvent {
  const { type, certainty, time, date, endDate } = fact;
  if (!Object.hasOwn(clinicalTables, type) || certainty !== "affirmed" || time === "planned") return false;
  return time === "current" || (date ?? endDate) !== undefined || type === "condition";
}

function resolveDates(fact: ClinicalFact, noteDate: string): Pick<RowContext, "date" | "endDate" | "noteDate"> {
  // OMOP's convention for an unknown month or day is the first.
  const toDay = (value: string): string => `${value}-01-01`.slice(0, 10);
  const end = fact.endDate && toDay(fact.endDate);
  const start = fact.date === undefined ? (end && end < noteDate ? end : noteDate) : toDay(fact.date);
  const parseDate = (day: string): Temporal.PlainDate => Temporal.PlainDate.from(day);
  return { date: parseDate(start), endDate: end ? parseDate(end) : undefined, noteDate: parseDate(noteDate) };
}

function splitBloodPressure(fact: PatientEvent): PatientEvent[] {
  const { type, result } = fact;
  const pair = result?.value;
  if (type !== "measurement" || result === undefined || typeof pair !== "object") return [fact];
  return bloodPressureIds.components.map((id, index) => ({
    ...fact,
    conceptIds: [id],
    result: { ...result, value: pair[index] },
  }));
}

function formatCell(column: string, value: Cells[string]): string {
  if (typeof value !== "string") return value?.toString() ?? "";
  const maxLength = column === "sig" ? Number.POSITIVE_INFINITY : maxSourceValueLength;
  // The sign of a result is part of it, so an apostrophe protects it from a spreadsheet.
  return formatTextCell(column === "value_source_value" ? escapeFormula(value) : value, maxLength);
}
