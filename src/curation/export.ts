import type { Problem } from "../core/error.ts";
import type { Proposal } from "../definer/proposal.ts";
import { markdownReportSignature } from "../io/markdown.ts";
import type { OutputKind } from "../io/overwrite.ts";
import type { Ontology } from "../owl/model/ontology.ts";
import { findOboWarnings, serializeFunctionalFragment, serializeOboFragment } from "./formats/fragments.ts";
import { serializeProposalLines } from "./formats/jsonl.ts";
import { serializeRobotTemplate } from "./formats/robot.ts";
import { findSnomedWarnings, serializeSnomedGrammar } from "./formats/snomed.ts";
import { serializeProposalTable } from "./formats/table.ts";
import { readEditFile } from "./patch/edit-file/read.ts";
import { ExactNameIndex } from "./patch/exact-name-index.ts";
import { type IdRange, mintIds } from "./patch/minting.ts";
import { replaceIds } from "./patch/plan.ts";
import { isProvisional } from "./patch/submission.ts";
import { findAppliedTerms } from "./review/applied.ts";

const writers = {
  jsonl: serializeProposalLines,
  tsv: serializeProposalTable,
  ofn: serializeFunctionalFragment,
  obo: serializeOboFragment,
  robot: serializeRobotTemplate,
  snomed: serializeSnomedGrammar,
};

/** The name of a format that `exportProposals` writes. */
export type ExportFormat = keyof typeof writers;
export const exportFormats = Object.keys(writers) as readonly ExportFormat[];

/**
 * Serializes proposals.
 * @param proposals - The proposals to export.
 * @param ontology - The ontology that supplies their prefixes and labels.
 * @param format - The output format.
 * @returns The output text, in chunks.
 */
export function exportProposals(
  proposals: readonly Proposal[],
  ontology: Ontology,
  format: ExportFormat,
): Iterable<string> {
  return writers[format](proposals, ontology);
}

/**
 * Reports the axioms that a format cannot express natively.
 * @param proposals - The proposals to export.
 * @param ontology - The ontology that they were proposed for.
 * @param format - The output format.
 * @returns AX360 if OBO has axioms in its `owl-axioms` header, or AX361 if compositional grammar omits any.
 */
export function findExportWarnings(
  proposals: readonly Proposal[],
  ontology: Ontology,
  format: ExportFormat,
): Problem[] {
  if (format === "obo") return findOboWarnings(proposals, ontology);
  return format === "snomed" ? findSnomedWarnings(proposals, ontology) : [];
}

/** The formats that are merged into an ontology unchanged. `apply` reads the others, and mints their ids. */
export const mergeableFormats: readonly string[] = ["obo", "ofn", "robot"] satisfies ExportFormat[];

/**
 * Replaces each provisional key by the id that the term has in `ontology`, or else by a free id of `ranges`. An id that
 * occurs anywhere in `editFile` is not free.
 */
export function assignIds(
  proposals: readonly Proposal[],
  ontology: Ontology,
  ranges: readonly IdRange[],
  editFile?: string,
): Proposal[] {
  // This interns the ids of the batch, so none of them is minted.
  const ids = findAppliedTerms(ontology, new ExactNameIndex(ontology, "class"), proposals);
  const keys = proposals.map(({ id }) => id).filter((id) => isProvisional(id) && !ids.has(id));
  const editText = editFile === undefined ? "" : readEditFile(editFile);
  for (const [index, id] of mintIds(ontology, ranges, keys.length, editText).entries()) ids.set(keys[index], id);
  return replaceIds(proposals, ids).map((submission, index) => ({ ...proposals[index], ...submission }));
}

export const proposalsOutput: OutputKind = {
  description: "output of define or audit",
  signatures: [
    markdownReportSignature,
    /^\{"id":.*,"kind":"\w+",(?:.*,)?"parents":\[/,
    /^id\tstatus\tlabel\tdefinition\tequivalent to\t.*\tformat version\n/,
    /^format-version: 1\.2\n(?:$|\n\[Term\]\n|owl-axioms: )/,
    /^(?:Prefix\(.*\n)*\nOntology\(\n(?:Declaration\(|\))/,
    /^id(?: \(run with.*\))?\ttype\tterm\b.*\nID\tTYPE\t/,
    /^# \S+(?: \|.*\|)?\n(?:# (?:definition|reference|synonym|contributor|comment|tracker|omitted): |=== |<<< |\n)/,
    /^.* {2}\S+\n(?: {2}.*\n)? +(?:EquivalentTo |SubClassOf |No proposal\n)/,
  ],
};
