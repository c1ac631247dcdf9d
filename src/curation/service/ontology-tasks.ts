import { AxiomineError, type Problem } from "../../core/error.ts";
import type { ProgressCallback } from "../../core/progress.ts";
import { createDefinerFromFiles, type PatternFileOptions } from "../../definer/create.ts";
import type { DefineOptions, Definer } from "../../definer/definer.ts";
import { evaluateDefiner } from "../../definer/evaluation/evaluate.ts";
import type { DefinerScores } from "../../definer/evaluation/scores.ts";
import { readTerms, requiredTermColumns } from "../../definer/formats/terms.ts";
import { getPatternIndex } from "../../definer/patterns/pattern-index.ts";
import type { LabeledEntity, Proposal, TermToDefine } from "../../definer/proposal.ts";
import { type LoadOptions, loadOntology } from "../../owl/load.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { EntityRecord } from "../../owl/reports/records.ts";
import { createCodePointMap, createUtf16Map } from "../../text/offsets.ts";
import { type ApplyOptions, type PreparedPatch, preparePatch } from "../apply.ts";
import { auditWithDefiner } from "../audit.ts";
import { checkProposals } from "../check-proposals.ts";
import { assignIds, type ExportFormat, exportFormats, exportProposals, findExportWarnings } from "../export.ts";
import { convertOffsets } from "../formats/jsonl.ts";
import type { IdRange } from "../patch/minting.ts";
import type { Submission } from "../patch/submission.ts";
import type { QueuedProposal } from "../review/decision.ts";
import { resolveGivenParents } from "../review/given-parents.ts";
import { type Rejection, removeRejectedConjuncts } from "../review/rejections.ts";
import { openUpload, type Upload } from "./upload.ts";

/*
 * Long-running jobs. Each runs in its own thread with its own copy of the ontology, so that it blocks nothing and can
 * be terminated at any point.
 */

export interface OntologySource extends LoadOptions, PatternFileOptions {
  readonly files: readonly string[];
}

export interface ProposalTaskInput {
  readonly source: OntologySource;
  readonly rejections: readonly Rejection[];
}

export interface ProposalTaskResult {
  /**
   * JSON arrays of proposals, each small enough for the server to process between two requests. Spans are in code
   * points.
   */
  readonly chunks: readonly string[];
  readonly warnings: readonly Problem[];
}

/** A problem, and the accepted term that it concerns. */
export interface TermDiagnostic extends Pick<Problem, "code" | "message" | "hint"> {
  readonly term?: LabeledEntity;
}

export interface BatchDiagnostics {
  /** Errors that prevent the batch from being applied. */
  readonly refusals: readonly TermDiagnostic[];
  readonly warnings: readonly TermDiagnostic[];
}

export interface BatchCheck extends BatchDiagnostics {
  /** The existing classes that gain direct parents. */
  readonly moved: readonly (EntityRecord & { readonly parents: readonly EntityRecord[] })[];
  /** The number of violations that the ontology has without the batch. They do not block it. */
  readonly existingFaults: number;
  /** The warnings about axioms that an export format cannot express natively. */
  readonly exportWarnings: readonly (Omit<TermDiagnostic, "term"> & { readonly format: string })[];
}

const chunkSize = 100;

/** `warnings` are those of the ontology and of the pattern files. */
export async function loadDefiner(
  source: OntologySource,
  onProgress: ProgressCallback,
): Promise<{ definer: Definer; warnings: readonly Problem[] }> {
  const ontology = await loadSourceOntology(source, onProgress);
  onProgress({ stage: "Classifying the ontology" });
  const { definer, warnings } = await createDefinerFromFiles(ontology, source);
  onProgress({ stage: "Indexing the ontology" });
  getPatternIndex(definer.getOntologyIndex(definer.language));
  return { definer, warnings: [...ontology.warnings, ...warnings] };
}

/** Returns a proposal for each of `terms`, with its `givenParents` and without rejected conjuncts. */
export function proposeTerms(
  definer: Definer,
  terms: readonly TermToDefine[],
  rejections: readonly Rejection[],
  options: Pick<DefineOptions, "otherTerms" | "onProgress">,
): QueuedProposal[] {
  const proposals = definer.define(terms, options);
  const givenParents = resolveGivenParents(definer, terms, options.otherTerms);
  return removeRejectedConjuncts(definer, proposals, rejections, givenParents).map((proposal, index) =>
    givenParents[index].length === 0 ? proposal : { ...proposal, givenParents: givenParents[index] },
  );
}

/** The spans of `proposals` are in code points. */
export function exportAsText(proposals: readonly Proposal[], ontology: Ontology, format: ExportFormat): string {
  const codeUnitProposals = proposals.map((proposal) => convertOffsets(proposal, createUtf16Map));
  return [...exportProposals(codeUnitProposals, ontology, format)].join("");
}

function loadSourceOntology(source: OntologySource, onProgress: ProgressCallback): Promise<Ontology> {
  onProgress({ stage: "Reading the ontology" });
  return loadOntology(source.files, source);
}

export const ontologyTasks = {
  async defineTable(
    {
      source,
      rejections,
      table,
      otherTerms,
    }: ProposalTaskInput & { table: Upload; otherTerms: readonly TermToDefine[] },
    onProgress: ProgressCallback,
  ): Promise<ProposalTaskResult> {
    const { terms, warnings } = await readTerms(await openUpload(table, requiredTermColumns));
    const { definer } = await loadDefiner(source, onProgress);
    return {
      chunks: serializeInChunks(proposeTerms(definer, terms, rejections, { otherTerms, onProgress })),
      warnings,
    };
  },

  async audit(
    { source, rejections, minScore }: ProposalTaskInput & { minScore?: number },
    onProgress: ProgressCallback,
  ): Promise<ProposalTaskResult> {
    const { definer } = await loadDefiner(source, onProgress);
    return {
      chunks: serializeInChunks(auditWithDefiner(definer, { rejections, minScore, onProgress })),
      warnings: [],
    };
  },

  async runBacktest(source: OntologySource, onProgress: ProgressCallback): Promise<DefinerScores> {
    return evaluateDefiner(await loadSourceOntology(source, onProgress), { model: source.model, onProgress });
  },

  async check(
    { source, batch }: { source: OntologySource; batch: readonly Proposal[] },
    onProgress: ProgressCallback,
  ): Promise<BatchCheck> {
    const ontology = await loadSourceOntology(source, onProgress);
    onProgress({ stage: "Checking the accepted terms together" });
    try {
      const { refusals, warnings, moved, existing } = checkProposals(ontology, addLineNumbers(batch));
      return {
        refusals: toDiagnostics(batch, refusals),
        warnings: toDiagnostics(batch, warnings),
        moved: moved.filter(({ isNew }) => !isNew).map(({ isNew: _, ...movedClass }) => movedClass),
        existingFaults: existing.length,
        exportWarnings: exportFormats.flatMap((format) =>
          findExportWarnings(batch, ontology, format).map(({ code, message, hint }) => ({
            format,
            code,
            message,
            hint,
          })),
        ),
      };
    } catch (error) {
      return { ...toErrorDiagnostics(batch, error), moved: [], existingFaults: 0, exportWarnings: [] };
    }
  },

  /**
   * Replaces each provisional key by the id that the term has in the ontology, or else by a free id of `ranges`. It
   * needs a newly loaded ontology, because an id counts as used once any earlier query has interned it.
   */
  async exportWithIds(
    input: {
      source: OntologySource;
      proposals: readonly Proposal[];
      format: ExportFormat;
      ranges: readonly IdRange[];
      editFile?: string;
    },
    onProgress: ProgressCallback,
  ): Promise<string> {
    const { source, proposals, format, ranges, editFile } = input;
    const ontology = await loadSourceOntology(source, onProgress);
    return exportAsText(assignIds(proposals, ontology, ranges, editFile), ontology, format);
  },

  async diff(
    { editFile, batch, ...options }: ApplyOptions & { editFile: string; batch: readonly Submission[] },
    onProgress: ProgressCallback,
  ): Promise<BatchDiagnostics & { preparedPatch?: PreparedPatch }> {
    onProgress({ stage: "Checking the accepted terms against the edit file" });
    try {
      const preparedPatch = await preparePatch(addLineNumbers(batch), editFile, options);
      return { preparedPatch, refusals: [], warnings: toDiagnostics(batch, preparedPatch.patch.warnings) };
    } catch (error) {
      return toErrorDiagnostics(batch, error);
    }
  },
};

function serializeInChunks(proposals: readonly Proposal[]): string[] {
  const records = proposals.map((proposal) => convertOffsets(proposal, createCodePointMap));
  return Array.from({ length: Math.ceil(records.length / chunkSize) }, (_, index) =>
    JSON.stringify(records.slice(index * chunkSize, (index + 1) * chunkSize)),
  );
}

function addLineNumbers(batch: readonly Submission[]): Submission[] {
  return batch.map((submission, index) => ({ ...submission, location: { line: index + 1 } }));
}

function toDiagnostics(batch: readonly Submission[], problems: readonly Problem[]): TermDiagnostic[] {
  return problems.map(({ code, message, hint, file, line = 0 }) => {
    const term: Submission | undefined = file === undefined ? batch[line - 1] : undefined;
    return { code, message, hint, term: term && { id: term.id, label: term.label } };
  });
}

function toErrorDiagnostics(batch: readonly Submission[], error: unknown): BatchDiagnostics {
  if (!(error instanceof AxiomineError) || error.problem.causes === undefined) throw error;
  return { refusals: toDiagnostics(batch, error.problem.causes), warnings: [] };
}
