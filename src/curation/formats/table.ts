import type { Problem } from "../../core/error.ts";
import { readTerms, requiredTermColumns } from "../../definer/formats/terms.ts";
import { listConjuncts, type Proposal, type ProposedConjunct, type ProposedConjuncts } from "../../definer/proposal.ts";
import { migrateStored, parseRecordVersion, type VersionedFormat } from "../../io/container.ts";
import { type ColumnNames, findColumns, type Table, type TableRow } from "../../io/table/table.ts";
import { formatTsvLine } from "../../io/table/write.ts";
import { quoteString } from "../../owl/model/syntax.ts";
import type { SynonymScope } from "../../owl/model/term.ts";
import type { Submission } from "../patch/submission.ts";
import { formatLogicCell, parseLogicCell } from "./cells.ts";
import { formatConjunctLabels, formatEvidence } from "./pretty.ts";

const proposalTableFormat: VersionedFormat = { kind: "file of proposals", version: 1 };

const joinItems = (items: readonly string[] = []): string => items.join(" | ");

const createSynonymFormatter =
  (requestedScope: SynonymScope) =>
  ({ synonyms }: Proposal): string =>
    joinItems(synonyms?.filter(({ scope }) => scope === requestedScope).map(({ text }) => text));

/** Informational columns. They are ignored when the table is parsed. */
const reviewColumns = new Map<string, (proposal: Proposal) => string>([
  [
    "score",
    (proposal): string =>
      proposal.kind === "none" ? "" : Math.min(...listConjuncts(proposal).map(({ score }) => score)).toFixed(2),
  ],
  ["problems", ({ problems }): string => joinItems(problems.map(({ code, message }) => `${code} ${message}`))],
  ["unmapped", ({ unmapped }): string => joinItems(unmapped.map(({ text }) => text))],
  [
    "evidence",
    (proposal): string =>
      joinItems(
        listConjuncts(proposal).map(
          (conjunct) =>
            `${formatConjunctLabels(conjunct)} ${conjunct.score.toFixed(2)} ${formatEvidence(conjunct, proposal)}`,
        ),
      ),
  ],
  [
    "considered",
    ({ considered }): string =>
      joinItems(
        listConjuncts(considered)
          .sort((a, b) => b.score - a.score)
          .map((conjunct) =>
            `${formatMatchingConjuncts(considered, (candidate) => candidate === conjunct)} ${conjunct.score.toFixed(2)} ${conjunct.objection ?? ""}`.trim(),
          ),
      ),
  ],
]);

const columns = new Map<string, (proposal: Proposal) => string>([
  ["id", ({ id }): string => id],
  ["status", ({ existing }): string => (existing ? "existing" : "new")],
  ["label", ({ label }): string => label],
  ["definition", ({ definition }): string => definition],
  [
    "equivalent to",
    (proposal): string => formatMatchingConjuncts(proposal, (conjunct) => isDefining(proposal, conjunct)),
  ],
  [
    "subclass of",
    (proposal): string => formatMatchingConjuncts(proposal, (conjunct) => !isDefining(proposal, conjunct)),
  ],
  ...reviewColumns,
  ["references", ({ references }): string => joinItems(references)],
  ["synonyms", createSynonymFormatter("exact")],
  ["related synonyms", createSynonymFormatter("related")],
  ["broad synonyms", createSynonymFormatter("broad")],
  ["narrow synonyms", createSynonymFormatter("narrow")],
  ["contributor", ({ contributors }): string => joinItems(contributors)],
  ["comment", ({ comment }): string => comment ?? ""],
  ["tracker item", ({ trackerItems }): string => joinItems(trackerItems)],
  ["format version", (): string => String(proposalTableFormat.version)],
]);

function isDefining({ kind }: Proposal, { defining }: ProposedConjunct): boolean {
  return kind === "equivalent" && defining !== false;
}

function formatMatchingConjuncts(
  { parents, restrictions }: ProposedConjuncts,
  predicate: (conjunct: ProposedConjunct) => boolean,
): string {
  return formatLogicCell({ parents: parents.filter(predicate), restrictions: restrictions.filter(predicate) });
}

/** One row for each term. The tracker-item column is omitted if it would be empty. */
export function* serializeProposalTable(proposals: readonly Proposal[]): Generator<string> {
  const usedColumns = new Map(columns);
  if (!proposals.some(({ trackerItems }) => trackerItems?.length)) usedColumns.delete("tracker item");
  yield formatTsvLine([...usedColumns.keys()]);
  for (const proposal of proposals)
    yield formatTsvLine(Array.from(usedColumns.values(), (formatCell) => formatCell(proposal)));
}

export const requiredProposalColumns: readonly ColumnNames[] = [
  ...requiredTermColumns,
  ["equivalent to", "subclass of"],
];

export interface ProposalFile {
  readonly proposals: readonly Submission[];
  readonly warnings: readonly Problem[];
}

/** Parses the output of `serializeProposalTable`. The remaining columns are parsed as in a table of terms. */
export async function readProposalTable({ file, header, batches }: Table): Promise<ProposalFile> {
  const rows: TableRow[] = [];
  const versionColumns = findColumns(header, ["format version"]);
  for await (const batch of batches) {
    for (const { line, cells } of batch) {
      const version = parseRecordVersion(
        proposalTableFormat,
        versionColumns.map((index) => cells[index]?.trim()).find(Boolean),
      );
      // Removes the leading quote that escapes a spreadsheet formula.
      const stored = cells.map((cell) => cell.replace(/^'(?=\s*[=+\-@])/, ""));
      rows.push({ line, cells: migrateStored(proposalTableFormat, stored, version, file) });
    }
  }
  async function* replayBatches(): AsyncGenerator<TableRow[]> {
    yield rows;
  }
  const proposalColumns = ["status", "equivalent to", "subclass of", "format version", ...reviewColumns.keys()];
  const proposalColumnIndices = new Set(findColumns(header, proposalColumns));
  const termHeader = header.map((name, index) => (proposalColumnIndices.has(index) ? "" : name));
  const { terms, warnings } = await readTerms({ file, header: termHeader, batches: replayBatches() }, true);
  const [statusColumns, equivalentColumns, subclassColumns] = proposalColumns.map((name) =>
    findColumns(header, [name]),
  );
  const proposals = terms.map(
    ({ id = "", definition = "", parents = [], location = {}, ...details }, rowIndex): Submission => {
      const getNonEmptyCells = (columnIndices: number[]): string[] =>
        columnIndices.map((columnIndex) => rows[rowIndex].cells[columnIndex]?.trim()).filter(Boolean);
      const defining = parseLogicCell(getNonEmptyCells(equivalentColumns).join(" and "), location);
      const nonDefining = parseLogicCell(
        [...getNonEmptyCells(subclassColumns), ...parents.map(formatGivenParent)].join(" and "),
        location,
        defining.restrictions.length + 1,
      );
      const toNonDefining = <ConjunctType>(conjunct: ConjunctType): ConjunctType => ({ ...conjunct, defining: false });
      return {
        ...details,
        id,
        ...(id !== "" && getNonEmptyCells(statusColumns)[0]?.toLowerCase() === "existing" && { existing: true }),
        definition,
        kind:
          listConjuncts(defining).length > 0
            ? "equivalent"
            : listConjuncts(nonDefining).length > 0
              ? "subclass"
              : "none",
        parents: [...defining.parents, ...nonDefining.parents.map(toNonDefining)],
        restrictions: [...defining.restrictions, ...nonDefining.restrictions.map(toNonDefining)],
        location,
      };
    },
  );
  return { proposals, warnings };
}

/** Converts an item of a `parents` column (an id, a name or `id ! name`) to logic cell syntax. */
function formatGivenParent(text: string): string {
  const [, id, name] = /^(\S+)\s+!\s*(.*)/s.exec(text) ?? [];
  return id === undefined ? quoteString(text) : `${quoteString(name)} [${id}]`;
}
