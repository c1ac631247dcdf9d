import { AxiomineError, type Problem } from "../core/error.ts";
import type { EncodingOptions } from "../io/read.ts";
import { countLineBreaks } from "../io/source.ts";
import { checkOutput, replaceIfUnchanged, writeAtomically } from "../io/write.ts";
import { detectFormat, headLength } from "../owl/formats/detect.ts";
import { loadOntology } from "../owl/load.ts";
import { createLabelFormatter, toManchester } from "../owl/model/manchester.ts";
import type { Ontology } from "../owl/model/ontology.ts";
import { Reasoner } from "../owl/reasoner/reasoner.ts";
import { type Coverage, computeCoverage } from "../owl/reports/records.ts";
import { type Addition, computeAdditions, createLabelLookup } from "./patch/additions.ts";
import { findLogicViolations } from "./patch/consistency.ts";
import { formatUnifiedDiff } from "./patch/edit-file/diff.ts";
import { patchFunctional } from "./patch/edit-file/functional.ts";
import { applySplices, type FileChange, toSplices } from "./patch/edit-file/insertions.ts";
import { patchObo } from "./patch/edit-file/obo.ts";
import { isOboExpressible } from "./patch/edit-file/obo-style.ts";
import { readEditFile } from "./patch/edit-file/read.ts";
import {
  createBatchRejectedError,
  createIdRangeOptionError,
  createOboNestingProblem,
  createUncheckableBatchError,
  createUnsupportedEditFileError,
} from "./patch/errors.ts";
import { resolveIdRanges } from "./patch/id-ranges.ts";
import { type IdRange, mintIds } from "./patch/minting.ts";
import { type PatternTableOptions, PatternTables } from "./patch/pattern-tables.ts";
import { planPatch, replaceIds, sortByLine } from "./patch/plan.ts";
import { isProvisional, type Submission } from "./patch/submission.ts";

/** Options of `applyProposals`. */
export interface ApplyOptions extends Pick<EncodingOptions, "encodings"> {
  /** Additional files to check against, besides the edit file and its imports. They are never modified. */
  readonly ontology?: readonly string[];
  /** The range for new ids: `CL:4052000-4052999`, or `[FILE=]OWNER` for a range in an idranges file. */
  readonly idRange?: string;
  /** The value of an `oboInOwl:source` annotation on each logical axiom. */
  readonly source?: string;
  /** DOSDP patterns and their tables. A logical definition that fits a pattern becomes a row of its table. */
  readonly dosdp?: PatternTableOptions;
  /** Validates the proposals and returns the patch without writing the edit file. */
  readonly dryRun?: boolean;
}

/** The change that `applyProposals` makes to the edit file. */
export interface Patch extends Coverage {
  /** A unified diff. It is empty if the file already contains every axiom and annotation. */
  readonly diff: string;
  readonly addedLines: number;
  /** The id minted for each provisional key. */
  readonly minted: readonly { readonly key: string; readonly id: string; readonly label: string }[];
  readonly warnings: readonly Problem[];
}

/**
 * Adds the proposals to an OBO or functional-syntax file atomically: all of them or none.
 * @param proposals - The terms to add or extend.
 * @param editFile - The path of the file to modify.
 * @param options - Additional ontology files, the id range, the source annotation and `dryRun`.
 * @returns The diff, the minted ids and any warnings.
 * @throws AxiomineError AX450 if a row is invalid (see `problem.causes`), AX458 if an import
 * is missing or the ontology is inconsistent, AX460 if the edit file is unsupported, AX461 if it changes during the
 * check, or AX462 if the id range is missing, invalid or exhausted.
 */
export async function applyProposals(
  proposals: readonly Submission[],
  editFile: string,
  options: ApplyOptions = {},
): Promise<Patch> {
  const preparedPatch = await preparePatch(proposals, editFile, options);
  if (!options.dryRun) await writePatch(preparedPatch, editFile);
  return preparedPatch.patch;
}

/** Throws AX461 if a file has changed since `preparePatch` read it. */
export async function writePatch({ before, after, tableChanges }: PreparedPatch, editFile: string): Promise<void> {
  for (const { path } of tableChanges) checkOutput(path, []);
  if (after !== before) await replaceIfUnchanged(editFile, before, after);
  for (const { path, text, splices } of tableChanges) {
    const content = applySplices(text, splices);
    await (text === "" ? writeAtomically(path, [content]) : replaceIfUnchanged(path, text, content));
  }
}

/** A validated patch that has not been written, with the file's text before and after it. */
export interface PreparedPatch {
  readonly patch: Patch;
  readonly before: string;
  readonly after: string;
  readonly tableChanges: readonly FileChange[];
}

export async function preparePatch(
  proposals: readonly Submission[],
  editFile: string,
  options: ApplyOptions,
): Promise<PreparedPatch> {
  const text = readEditFile(editFile);
  const format = detectFormat(text.slice(0, headLength));
  const hasBareReturns = text.includes("\r") && !text.includes("\n");
  if ((format !== "obo" && format !== "ofn") || hasBareReturns) throw createUnsupportedEditFileError(editFile);
  const ranges = options.idRange === undefined ? undefined : await resolveIdRanges(options.idRange, editFile, options);
  const ontology = await loadOntologyWithImports([editFile, ...(options.ontology ?? [])], options);
  const tables = new PatternTables(ontology);
  if (options.dosdp !== undefined) await tables.load(options.dosdp, options);
  const reasoner = new Reasoner(ontology);
  const plan = planPatch(ontology, proposals);
  const problems = [
    ...plan.problems,
    ...(format === "obo"
      ? findOboNestingProblems(ontology, tables.extractRows(plan.additions, reasoner).additions)
      : []),
    ...findLogicViolations(ontology, reasoner, plan.additions),
  ];
  if (problems.length > 0) throw createBatchRejectedError(editFile, sortByLine(problems));

  const submissions = plan.additions.map(({ submission }) => submission);
  const minted = mintProvisionalIds(ontology, submissions, ranges, text);
  const identified = replaceIds(submissions, new Map(minted.map(({ key, id }) => [key, id])));
  const { additions, rows } = tables.extractRows(computeAdditions(ontology, identified), reasoner);
  const tableChanges = tables.createChanges(rows, additions);
  const computeInsertions = format === "obo" ? patchObo : patchFunctional;
  const splices = toSplices(
    text,
    computeInsertions(ontology, { text, document: ontology.documents[0] }, additions, options.source),
  );
  const changes = [{ path: editFile, text, splices }, ...tableChanges];
  const summary = {
    diff: changes.map((change) => formatUnifiedDiff(change.path, change.text, change.splices)).join(""),
    addedLines: changes
      .flatMap((change) => change.splices)
      .reduce((sum, splice) => sum + countLineBreaks(splice.text), 0),
    minted,
    warnings: [...ontology.warnings, ...tables.warnings, ...plan.warnings],
    ...computeCoverage(ontology, reasoner),
  };
  return { patch: summary, before: text, after: applySplices(text, splices), tableChanges };
}

/** A missing import could hide a violation, so it is always an error here. */
async function loadOntologyWithImports(files: readonly string[], { encodings }: ApplyOptions): Promise<Ontology> {
  try {
    return await loadOntology(files, { encodings });
  } catch (error) {
    if (!(error instanceof AxiomineError) || error.problem.code !== "AX307") throw error;
    const { file, line, message } = error.problem;
    throw createUncheckableBatchError(
      { file, line },
      message,
      "Map it in catalog-v001.xml, or give its file with --ontology.",
    );
  }
}

function findOboNestingProblems(ontology: Ontology, additions: readonly Addition[]): Problem[] {
  const { syntax } = ontology;
  const formatName = createLabelFormatter(ontology, createLabelLookup(ontology, additions));
  return additions.flatMap(({ axioms, submission }) =>
    axioms
      .filter((axiom) => !isOboExpressible(syntax, axiom))
      .map((axiom) => createOboNestingProblem(submission.location ?? {}, toManchester(syntax, axiom, formatName))),
  );
}

function mintProvisionalIds(
  ontology: Ontology,
  terms: readonly Submission[],
  ranges: IdRange[] | undefined,
  text: string,
): Patch["minted"] {
  const provisional = terms.filter(({ id }) => isProvisional(id) && ontology.find(id) === undefined);
  if (provisional.length === 0) return [];
  if (ranges === undefined) throw createIdRangeOptionError("The term has no id yet.", provisional[0].location);
  const ids = mintIds(ontology, ranges, provisional.length, text);
  return provisional.map(({ id: key, label }, index) => ({ key, id: ids[index], label }));
}
