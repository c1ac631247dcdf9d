import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ExportFormat } from "../../src/curation/export.ts";
import { isProvisional } from "../../src/curation/patch/submission.ts";
import type { DiffResult } from "../../src/curation/service/ontology-jobs.ts";
import type { BatchCheck, BatchDiagnostics } from "../../src/curation/service/ontology-tasks.ts";
import { downloadFile, postJson, saveBlob } from "../shell/api.ts";
import { Button, Callout, Dialog, ErrorAlert, Field, formatCount } from "../shell/components.tsx";
import { session } from "../shell/session.ts";
import { useJob } from "../shell/use-job.tsx";
import { MovedClassList } from "./check-result.tsx";
import { review } from "./model.ts";

const formats: Record<ExportFormat, string> = {
  obo: "OBO",
  ofn: "OWL functional",
  robot: "ROBOT template",
  tsv: "Table",
  jsonl: "JSONL",
  snomed: "SNOMED CT",
};

const diffFormId = "diff-form";
const maxDiagnostics = 20;
const maxDiffLines = 2000;

export function ExportDialog({ onClose }: { onClose: () => void }): VNode {
  const accepted = [...review.queueList.rowsById.values()].filter(({ state }) => state === "accepted");
  const checkJob = useJob<BatchCheck>();
  const [errorMessage, setErrorMessage] = useState<string>();
  const [idRange, setIdRange] = useState("");
  const [downloadedFormat, setDownloadedFormat] = useState<string>();
  useEffect(() => {
    if (accepted.length > 0) checkJob.start(() => postJson("jobs/check"));
  }, []);
  const result = checkJob.job?.result;
  const { editFile, idRange: defaultRange } = session.status ?? {};
  const needsIds = accepted.some(({ id }) => isProvisional(id));
  const typedRange = (needsIds && idRange.trim()) || undefined;
  const downloadAs = (format: string): void => {
    setErrorMessage(undefined);
    setDownloadedFormat(format);
    const query = new URLSearchParams({ format, ...(typedRange && { idRange: typedRange }) });
    downloadFile(`export?${query}`).catch(({ message }) => setErrorMessage(message));
  };
  if (accepted.length === 0) {
    return (
      <Dialog title="Export" onClose={onClose}>
        <p class="dialog-part soft">No term is accepted yet.</p>
      </Dialog>
    );
  }
  return (
    <Dialog title={formatCount(accepted.length, "accepted term")} onClose={onClose} wide>
      <section class="dialog-part" aria-label="Check of the batch" aria-live="polite">
        {checkJob.statusView}
        {result?.refusals.length === 0 && <BatchCheckSummary check={result} />}
        {result && <DiagnosticList diagnostics={result} onClose={onClose} />}
      </section>
      {needsIds && (
        <section class="dialog-part">
          <div class="controls">
            <Field label="Range of ids for the new terms, or its name">
              {(id) => (
                <input
                  id={id}
                  type="text"
                  form={editFile && diffFormId}
                  required={editFile !== undefined && defaultRange === undefined}
                  placeholder={defaultRange ?? "CL:4052000-4052999"}
                  value={idRange}
                  onInput={({ currentTarget }) => {
                    setIdRange(currentTarget.value);
                    setErrorMessage(undefined);
                  }}
                  data-focus
                />
              )}
            </Field>
          </div>
          {(typedRange ?? defaultRange) === undefined && (
            <p class="small soft">Without a range, downloads have provisional NEW: keys, and must not be merged.</p>
          )}
        </section>
      )}
      <section class="dialog-part">
        <h3>Download</h3>
        <div class="controls">
          {Object.entries(formats).map(([format, name]) => (
            <Button key={format} icon="download" onClick={() => downloadAs(format)}>
              {name}
            </Button>
          ))}
        </div>
        {result?.exportWarnings
          .filter(({ format }) => format === downloadedFormat)
          .map(({ code, message, hint }) => (
            <div key={code} role="status">
              <Callout tone="caution">
                {message} {hint}
              </Callout>
            </div>
          ))}
        <ErrorAlert text={errorMessage} />
      </section>
      <section class="dialog-part">
        <h3>Apply to {editFile ?? "your edit file"}</h3>
        {editFile === undefined ? (
          <p class="soft">
            Start the server with <code>--edit-file</code> to see the diff here and apply it.
          </p>
        ) : (
          <ApplyPanel key={typedRange ?? ""} idRange={typedRange} onClose={onClose} />
        )}
      </section>
    </Dialog>
  );
}

function BatchCheckSummary({ check: { moved, existingFaults } }: { check: BatchCheck }): VNode {
  return (
    <Callout tone="good">
      <b>Together they bring no conflict.</b> {moved.length === 0 && "No existing class moves. "}
      {existingFaults > 0 &&
        `The ontology had ${formatCount(existingFaults, "violation")} before, which axiomine check lists.`}
      {moved.length > 0 && (
        <details>
          <summary>{formatCount(moved.length, "existing class moves", "existing classes move")}</summary>
          <MovedClassList moves={moved} />
        </details>
      )}
    </Callout>
  );
}

function DiagnosticList({
  diagnostics: { refusals, warnings },
  onClose,
}: {
  diagnostics: BatchDiagnostics;
  onClose: () => void;
}): VNode {
  const diagnostics = [...refusals, ...warnings];
  return (
    <>
      {diagnostics.slice(0, maxDiagnostics).map(({ term, message }, index) => (
        <Callout key={`${term?.id} ${message}`} tone={index < refusals.length ? "bad" : "caution"}>
          {term && (
            <button type="button" class="link" onClick={() => review.openTerm(term.id).then(onClose)}>
              {term.label}
            </button>
          )}{" "}
          {message}
        </Callout>
      ))}
      {diagnostics.length > maxDiagnostics && (
        <p class="soft">And {(diagnostics.length - maxDiagnostics).toLocaleString("en")} more.</p>
      )}
    </>
  );
}

function ApplyPanel({ idRange, onClose }: { idRange: string | undefined; onClose: () => void }): VNode {
  const editFile = session.status?.editFile;
  const [errorMessage, setErrorMessage] = useState<string>();
  const diffJob = useJob<DiffResult>();
  const { id: jobId, result } = diffJob.job ?? {};
  const showDiff = (event: Event): void => {
    event.preventDefault();
    setErrorMessage(undefined);
    diffJob.start(() => postJson("jobs/diff", { idRange }));
  };
  const applyDiff = async (): Promise<void> => {
    try {
      const { terms, addedLines } = await postJson<{ terms: number; addedLines: number }>("apply", { job: jobId });
      review.undoableRevisions = [];
      onClose();
      session.showNotice(
        `Applied ${formatCount(terms, "term")}: ${formatCount(addedLines, "line")} added to ${editFile}.`,
      );
      await session.refreshStatus();
    } catch (error) {
      diffJob.reset();
      setErrorMessage((error as Error).message);
    }
  };
  const patch = result?.patch;
  return (
    <>
      <form id={diffFormId} class="controls" onSubmit={showDiff}>
        <Button variant={patch ? undefined : "primary"}>Show the diff</Button>
      </form>
      {diffJob.statusView}
      <ErrorAlert text={errorMessage} />
      {result && <DiagnosticList diagnostics={{ ...result, warnings: [] }} onClose={onClose} />}
      {patch && <DiffLines diff={patch.diff} />}
      {patch && (
        <div class="dialog-foot">
          <Button icon="download" variant="quiet" onClick={() => saveBlob(new Blob([patch.diff]), "accepted.diff")}>
            Save the diff
          </Button>
          <span class="spacer" />
          <Button icon="check" variant="primary" onClick={applyDiff}>
            Add {formatCount(patch.addedLines, "line")} to {editFile}
          </Button>
        </div>
      )}
    </>
  );
}

function DiffLines({ diff }: { diff: string }): VNode {
  if (diff === "") return <p class="soft">The file already has all of it.</p>;
  const lines = diff.trimEnd().split("\n").slice(2);
  const classesByPrefix: Record<string, string> = { "+": "added", "@": "hunk" };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <section class="diff" tabIndex={0} aria-label="Diff">
      <pre>
        {lines.slice(0, maxDiffLines).map((line, index) => (
          <span key={index} class={classesByPrefix[line[0]]}>{`${line}\n`}</span>
        ))}
        {lines.length > maxDiffLines &&
          `… and ${formatCount(lines.length - maxDiffLines, "more line")}, in the saved diff.`}
      </pre>
    </section>
  );
}
