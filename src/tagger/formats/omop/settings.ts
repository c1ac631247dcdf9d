import { basename, join } from "node:path";
import { createUsageError, quoteExcerpt } from "../../../core/error.ts";
import type { ProgressCallback } from "../../../core/progress.ts";
import { createReadError } from "../../../io/errors.ts";
import { getPackageVersion, listFilesRecursively } from "../../../io/files.ts";
import type { EncodingOptions } from "../../../io/read.ts";
import type { ColumnNames, Table } from "../../../io/table/table.ts";
import {
  conceptColumns,
  type OmopConcepts,
  readOmopConcepts,
  relationshipColumns,
} from "../../../terminology/formats/athena/mappings.ts";
import { openAthenaTable } from "../../../terminology/formats/athena/open.ts";
import { domainColumns, readStandardConcepts } from "../../../terminology/formats/athena/standard-concepts.ts";
import { findReleaseTable } from "../../../terminology/formats/release-tables.ts";
import { bloodPressureIds } from "../clinical-facts.ts";
import { interpretationCodes, routeCodes } from "../snomed-codes.ts";
import type { FormatSetup } from "../writer.ts";
import type { CdmSettings } from "./cdm.ts";
import { sectionIdByType } from "./fact-modifiers.ts";
import type { NoteNlpSettings } from "./note-nlp.ts";
import { maxRunCount, rejectDuplicateNoteIds } from "./note-nlp.ts";

export interface OmopOptions extends Pick<EncodingOptions, "encodings"> {
  /** A directory with Athena's CONCEPT and CONCEPT_RELATIONSHIP tables. */
  readonly omopVocab?: string;
  /** As YYYY-MM-DD. Default: the day on which the run starts, or started if it is resumed. */
  readonly omopDate?: string;
  /** The run number, from 0 to 89, which makes row ids unique across runs over the same notes. Default: 0. */
  readonly omopRun?: number;
}

type OmopRunOptions = OmopOptions & { readonly onProgress?: ProgressCallback };

/** The concepts that the clinical tables use besides those of links. */
const attributeConceptIds = [
  ...bloodPressureIds.components,
  ...[...Object.values(routeCodes), ...Object.values(interpretationCodes)].map((code) => `SNOMED:${code}`),
];

export function prepareNoteNlpRun(
  options: OmopRunOptions,
  extraIds: readonly string[] = [],
): FormatSetup<{ omop: NoteNlpSettings }> {
  return {
    files: options.omopVocab === undefined ? [] : findAthenaFiles(options.omopVocab),
    loadSettings: async (listConceptIds) => ({ omop: await loadNoteNlpSettings(listConceptIds, extraIds, options) }),
    validateDocuments: rejectDuplicateNoteIds,
  };
}

export function prepareCdmRun(options: OmopRunOptions): FormatSetup<{ omop: CdmSettings }> {
  const setup = prepareNoteNlpRun(options, attributeConceptIds);
  const [conceptFile] = setup.files;
  return {
    ...setup,
    async loadSettings(listConceptIds): Promise<{ omop: CdmSettings }> {
      const { omop } = await setup.loadSettings(listConceptIds);
      if (conceptFile === undefined) return { omop: { ...omop, domainById: new Map(), unitIdByCode: new Map() } };
      // The targets of "Maps to" are known only now, so CONCEPT is read a second time.
      const standardIds = new Set(omop.concepts.values().flatMap((concept) => concept.standardIds));
      const table = await openTableWithProgress(conceptFile, domainColumns, options);
      return { omop: { ...omop, ...(await readStandardConcepts(standardIds, table)) } };
    },
  };
}

async function loadNoteNlpSettings(
  listConceptIds: () => string[],
  extraIds: readonly string[],
  options: OmopRunOptions,
): Promise<NoteNlpSettings> {
  const { omopVocab, omopDate: date = Temporal.Now.plainDateISO().toString(), omopRun: run = 0 } = options;
  if (!/^[1-9]\d{3}-/.test(date) || new Date(date).toJSON()?.slice(0, 10) !== date) {
    throw createUsageError(`--omop-date ${date} is not a date.`, "Write it as YYYY-MM-DD.");
  }
  if (!Number.isInteger(run) || run < 0 || run >= maxRunCount)
    throw createUsageError(`--omop-run ${run} is out of range.`, `Give a number from 0 to ${maxRunCount - 1}.`);
  const concepts =
    omopVocab === undefined ? new Map() : await loadOmopConcepts(omopVocab, listConceptIds(), extraIds, options);
  return { system: `axiomine ${getPackageVersion()}`, date, run, concepts };
}

async function loadOmopConcepts(
  directory: string,
  ids: readonly string[],
  extraIds: readonly string[],
  options: OmopRunOptions,
): Promise<OmopConcepts> {
  if (ids.length === 0) throw createUsageError("--omop-vocab has no codes to map.", "Give a vocabulary with --vocab.");
  if (!ids.some((id) => id.includes(":"))) {
    throw createUsageError(
      `No id has a prefix that names its OMOP vocabulary: the first is ${quoteExcerpt(ids[0])}.`,
      "Add a prefix, as in --vocab FILE,prefix=CIM10.",
    );
  }
  const [concepts, relationships] = findAthenaFiles(directory);
  return readOmopConcepts(
    [...ids, ...extraIds, ...Object.values(sectionIdByType)],
    await openTableWithProgress(concepts, conceptColumns, options),
    await openTableWithProgress(relationships, relationshipColumns, options),
  );
}

async function openTableWithProgress(file: string, columns: ColumnNames[], options: OmopRunOptions): Promise<Table> {
  const table = await openAthenaTable(file, columns, options);
  return { ...table, batches: reportRowProgress(table, options.onProgress) };
}

function findAthenaFiles(directory: string): string[] {
  const files = listFilesRecursively(directory);
  return (["CONCEPT", "CONCEPT_RELATIONSHIP"] as const).map((name) => {
    const file = findReleaseTable(files, name);
    if (file === undefined) throw createReadError(join(directory, `${name}.csv`), "no such file");
    return file;
  });
}

async function* reportRowProgress({ file, batches }: Table, onProgress?: ProgressCallback): Table["batches"] {
  for await (const rows of batches) {
    if (rows.length > 0) onProgress?.({ stage: `Reading lines of ${basename(file)}`, done: rows[0].line });
    yield rows;
  }
}
