import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, Dialog, ErrorAlert, Field, Menu } from "../shell/components.tsx";
import { FilePicker } from "../shell/file-picker.tsx";
import { loadTable, startAudit } from "./import-jobs.ts";
import { review } from "./model.ts";

const encodings = { "utf-8": "UTF-8", "windows-1252": "Windows-1252", macintosh: "Mac Roman" };
const auditScores = { "0.9": "Score 0.9 and up", "0.7": "Score 0.7 and up", "0.5": "Score 0.5 and up" };

export function AddTermsDialog({ onClose }: { onClose: () => void }): VNode {
  const [encoding, setEncoding] = useState<keyof typeof encodings>("utf-8");
  const [minScore, setMinScore] = useState<keyof typeof auditScores>("0.5");
  const [errorMessage, setErrorMessage] = useState<string>();
  const handleSubmit = (event: Event): void => {
    event.preventDefault();
    const { label, definition } = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement));
    review
      .addTerm({ label: `${label}`.trim(), definition: `${definition}`.trim() })
      .then(onClose, ({ message }) => setErrorMessage(message));
  };
  const submitOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
  };
  const handleFiles = ([file]: File[]): void => {
    loadTable(file, encoding);
    onClose();
  };
  const handleAudit = (): void => {
    startAudit(Number(minScore));
    onClose();
  };
  return (
    <Dialog title="Add terms" onClose={onClose}>
      <form class="dialog-part" onSubmit={handleSubmit} onInput={() => setErrorMessage(undefined)}>
        <h3>One term</h3>
        <Field label="Label">
          {(id) => <input id={id} name="label" type="text" required autocomplete="off" data-focus />}
        </Field>
        <Field label="Definition">
          {(id) => <textarea id={id} name="definition" rows={3} onKeyDown={submitOnEnter} />}
        </Field>
        <ErrorAlert text={errorMessage} />
        <div class="controls">
          <Button variant="primary" shortcut="Enter">
            Define
          </Button>
        </div>
      </form>
      <section class="dialog-part">
        <h3>A table of terms</h3>
        <p class="soft">
          TSV, CSV, xlsx or Parquet, with the columns label and definition. You can also drop it on the page.
        </p>
        <div class="controls">
          <FilePicker label="Choose a table" accept=".tsv,.csv,.txt,.xlsx,.parquet" onFiles={handleFiles} />
          <Menu label="Encoding" value={encoding} options={encodings} onChange={setEncoding} />
        </div>
      </section>
      <section class="dialog-part">
        <h3>The terms that you have</h3>
        <p class="soft">Find those whose text says something that their axioms lack or contradict.</p>
        <div class="controls">
          <Button onClick={handleAudit}>Start an audit</Button>
          <Menu label="Minimum score" value={minScore} options={auditScores} onChange={setMinScore} />
        </div>
      </section>
    </Dialog>
  );
}
