import type { Command } from "commander";
import { z } from "zod";
import {
  convertOffsets,
  type ExportFormat,
  exportFormats,
  exportProposals,
  removeRejectedConjuncts,
  resolveGivenParents,
} from "../../curation/index.ts";
import {
  createDefiner,
  type Proposal,
  readTerms,
  requiredTermColumns,
  type TermToDefine,
} from "../../definer/index.ts";
import { type MemoryTable, openMemoryTable } from "../../io/table/memory.ts";
import { createMissingHeaderError, findHeader } from "../../io/table/table.ts";
import { createUtf16Map } from "../../text/offsets.ts";
import {
  addDefinerOptions,
  createStateOption,
  loadOntologyOption,
  loadRejectionsOption,
  loadTermsOption,
  type ProposalFlags,
} from "../definer-options.ts";
import { printWarning } from "../output.ts";
import { type Method, parseValue, type Reply, type Service, tableShape } from "./protocol.ts";

const defineSchema = z.union([z.object({ path: z.string() }), z.object(tableShape)]);
/** The name of an in-memory table in error messages. */
const tableName = "terms";

export function addOptions(command: Command): Command {
  return addDefinerOptions(command, 0.3).addOption(createStateOption());
}

export async function createService(flags: ProposalFlags): Promise<Service> {
  const rejections = await loadRejectionsOption(flags);
  const ontology = await loadOntologyOption(flags);
  const definer = createDefiner(ontology, flags);
  const formatReply = (proposals: readonly Proposal[], format: ExportFormat): Reply => ({
    body: Array.from(exportProposals(proposals, ontology, format), (chunk) => Buffer.from(chunk)),
  });
  const define: Method = async (parameters) => {
    const input = parseValue(defineSchema, parameters);
    const terms = await ("path" in input ? loadTermsOption(input.path, flags) : readMemoryTerms(input));
    const proposals = definer.define(terms, flags);
    const remaining = removeRejectedConjuncts(definer, proposals, rejections, resolveGivenParents(definer, terms));
    return formatReply(remaining, "jsonl");
  };
  const exportMethod: Method = async (parameters) => {
    const { proposalSchema } = await import("../../server/schemas/proposals.ts");
    const exportSchema = z.object({ proposals: z.array(proposalSchema), format: z.enum(exportFormats) });
    const { proposals, format } = parseValue(exportSchema, parameters);
    return formatReply(
      proposals.map((proposal) => convertOffsets(proposal, createUtf16Map)),
      format,
    );
  };
  return { methods: { define, export: exportMethod } };
}

async function readMemoryTerms({ header, rows }: MemoryTable): Promise<readonly TermToDefine[]> {
  if (rows.length === 0) return [];
  const headerRows = [{ line: 1, cells: header }];
  if (findHeader(headerRows, requiredTermColumns) === undefined)
    throw createMissingHeaderError(tableName, headerRows, requiredTermColumns);
  const joinedRows = rows.map((cells) => cells.map((cell) => (Array.isArray(cell) ? cell.join("|") : cell)));
  const { terms, warnings } = await readTerms(openMemoryTable(tableName, { header, rows: joinedRows }), true);
  for (const warning of warnings) printWarning(warning);
  return terms;
}
