// An entity's flags, facts and relations as short text.

import type { NoteEntity, NoteRelation } from "../../src/annotation/note.ts";
import {
  formatDate,
  formatDatedMeasurement,
  formatDosage,
  formatMeasurement,
} from "../../src/tagger/formats/fact-labels.ts";
import { listSetFlags } from "../../src/tagger/formats/writer.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import type { Span } from "../../src/text/offsets.ts";

export const languageNames: Record<LanguageCode, string> = { fr: "French", en: "English" };

/** In the order of their keyboard shortcuts. */
export const relationNames: Record<NoteRelation["type"], string> = {
  finding_site: "located in",
  causative_agent: "caused by",
  treated_by: "treated by",
};

export type FactKind = "status" | "measurement" | "dosage" | "date";

/** One editable value of an entity. `index` counts its measurements, and is 0 for the other kinds. */
export interface Fact {
  readonly kind: FactKind;
  readonly index: number;
  readonly label: string;
  /** The text that states it. */
  readonly span?: Span;
}

export function listFlagLabels({ assertion }: NoteEntity): string[] {
  return listSetFlags(assertion).map((flag) => (flag === "hypothetical" && assertion.suspected ? "suspected" : flag));
}

export function listFacts({ status, measurement, otherMeasurements = [], dosage, date }: NoteEntity): Fact[] {
  const facts: Fact[] = [];
  if (status) facts.push({ kind: "status", index: 0, label: status });
  if (measurement)
    facts.push({ kind: "measurement", index: 0, label: formatMeasurement(measurement), span: measurement.span });
  for (const [index, result] of otherMeasurements.entries())
    facts.push({ kind: "measurement", index: index + 1, label: formatDatedMeasurement(result), span: result.span });
  if (dosage) facts.push({ kind: "dosage", index: 0, label: formatDosage(dosage), span: dosage.span });
  if (date) facts.push({ kind: "date", index: 0, label: formatDate(date), span: date.span });
  return facts;
}
