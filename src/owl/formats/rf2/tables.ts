import type { ArchiveMember } from "../../../io/source.ts";
import { type Rf2Row, readRows } from "./rows.ts";

/** Each table's file name pattern, and its columns after `id effectiveTime active moduleId`. */
const tables = {
  concepts: [/^sct2_Concept_/, "definitionStatusId"],
  descriptions: [/^sct2_(Description|TextDefinition)_/, "conceptId languageCode typeId term caseSignificanceId"],
  language: [/^der2_cRefset_\w*Language/, "refsetId referencedComponentId acceptabilityId"],
  associations: [/^der2_cRefset_\w*Association/, "refsetId referencedComponentId targetComponentId"],
  owl: [/^(sct|der)2_sRefset_\w*OWL/, "refsetId referencedComponentId owlExpression"],
  stated: [
    /^sct2_StatedRelationship_/,
    "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
  ],
  inferred: [/^sct2_Relationship_/, "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId"],
  concreteValues: [
    /^sct2_RelationshipConcreteValues_/,
    "sourceId value relationshipGroup typeId characteristicTypeId modifierId",
  ],
  attributeDomains: [/^der2_cissccRefset_\w*MRCMAttributeDomain/, "refsetId referencedComponentId domainId grouped"],
} as const;

export type Rf2TableName = keyof typeof tables;

/** A beta release has an "x" before its names. */
function getBaseName({ name }: ArchiveMember): string {
  return name.replace(/^.*[\\/]/, "").replace(/^x/, "");
}

function isSnapshot(file: ArchiveMember): boolean {
  return getBaseName(file).includes("Snapshot");
}

function isDelta(file: ArchiveMember): boolean {
  return getBaseName(file).includes("Delta");
}

/** The tables to read from one directory or zip. A Full file is skipped if the Snapshot of the same name is present. */
export function selectTableFiles(files: readonly ArchiveMember[]): ArchiveMember[] {
  const tableFiles = files.filter((file) => Object.values(tables).some(([pattern]) => pattern.test(getBaseName(file))));
  const getStem = (file: ArchiveMember): string => getBaseName(file).replace(/\..*/, "");
  const snapshotStems = new Set(tableFiles.filter(isSnapshot).map(getStem));
  return tableFiles.filter((file) => isSnapshot(file) || !snapshotStems.has(getStem(file).replace("Full", "Snapshot")));
}

/** Calls `onRow` with the latest version of each row, active or not, across an edition and its extensions. */
export async function readTable(
  files: readonly ArchiveMember[],
  table: Rf2TableName,
  onRow: (row: Rf2Row) => void,
): Promise<void> {
  const tableFiles = files.filter((file) => tables[table][0].test(getBaseName(file)));
  const columns = `id effectiveTime active moduleId ${tables[table][1]}`.split(" ");
  // A snapshot has one row for each id, so the largest, with millions of rows, is streamed instead of buffered.
  const [streamed] = tableFiles.filter(isSnapshot).sort((a, b) => b.size - a.size);
  const latestRowById = new Map<string, Rf2Row>();
  const isNewer = (row: Rf2Row): boolean => {
    const existing = latestRowById.get(row.cells[0]);
    return existing === undefined || getEffectiveTime(row) > getEffectiveTime(existing);
  };
  // Of two rows with the same id and effectiveTime, the one in a Delta takes precedence.
  const buffered = tableFiles.filter((file) => file !== streamed);
  for (const file of buffered.sort((a, b) => Number(isDelta(b)) - Number(isDelta(a)))) {
    await readRows(file.open(), columns, (row) => isNewer(row) && latestRowById.set(row.cells[0], row));
  }
  if (streamed !== undefined) {
    await readRows(streamed.open(), columns, (row) => {
      if (!isNewer(row)) return;
      latestRowById.delete(row.cells[0]);
      onRow(row);
    });
  }
  for (const row of latestRowById.values()) onRow(row);
}

/** An unreleased row has no effectiveTime, and sorts after all released rows. */
function getEffectiveTime({ cells }: Rf2Row): string {
  return cells[1] || "99999999";
}
