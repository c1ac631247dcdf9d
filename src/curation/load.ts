import { createEmptyFileError } from "../io/errors.ts";
import { type EncodingOptions, openMainInput } from "../io/read.ts";
import { peekSource } from "../io/source.ts";
import { isBinaryTable, openMainTable } from "../io/table/open.ts";
import { readProposalLines } from "./formats/read-jsonl.ts";
import { type ProposalFile, readProposalTable, requiredProposalColumns } from "./formats/table.ts";

/**
 * Reads the output of `define` or `audit`: JSONL, or the table as TSV, CSV or xlsx.
 * @param path - The file to read.
 * @param options - The encodings of input files.
 * @returns The proposals, and warnings about the file.
 * @throws AxiomineError AX451 if a line or cell is not a valid proposal, or an AX1xx code if the file cannot be read.
 */
export async function loadProposals(path: string, options: EncodingOptions = {}): Promise<ProposalFile> {
  if (isBinaryTable(path)) {
    return readProposalTable(await openMainTable(path, requiredProposalColumns, options));
  }
  const { head, source } = await peekSource(openMainInput(path, options), 1 << 16);
  if (head.trim() === "") throw createEmptyFileError(source.name, "the output of define, as JSONL or as a table");
  // A JSON array also takes this branch, so that the error describes the expected line format.
  if (/^[\s[]*\{/.test(head)) return { proposals: await readProposalLines(source), warnings: [] };
  const { readDelimited } = await import("../io/table/delimited.ts");
  return readProposalTable(await readDelimited(source, requiredProposalColumns));
}
