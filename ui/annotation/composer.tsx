import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../../src/core/error.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { formatProblem } from "../shell/api.ts";
import { Button, Callout, formatCount, Menu, MenuField, TextField } from "../shell/components.tsx";
import { FilePicker } from "../shell/file-picker.tsx";
import { useModel } from "../shell/model.ts";
import { session } from "../shell/session.ts";
import { importer } from "./importer.ts";
import { languageNames } from "./labels.ts";
import { workspace } from "./workspace.ts";

const examples = { cardiologie: "a French note", discharge: "an English one" };
const encodings = {
  "": "UTF-8",
  "windows-1252": "Windows-1252",
  "iso-8859-15": "ISO 8859-15",
  macintosh: "Mac Roman",
  "utf-16le": "UTF-16",
};
const columnLabels = { textColumn: "Text column", idColumn: "Id column", dateColumn: "Date column" };
/** The number of refused rows that are listed for one file. Every refused file is listed. */
const maxRefusalsPerFile = 3;

/** Adds notes: one that is pasted, or files. */
export function Composer(): VNode {
  useModel(importer);
  const textAreaRef = useRef<HTMLTextAreaElement>(null);
  const { options, uploadingCount, refusals } = importer;
  const { isBusy, editor, summary } = workspace;
  const lang = (options.lang || undefined) as LanguageCode | undefined;
  useLayoutEffect(() => textAreaRef.current?.focus(), []);
  const addPastedNote = (): void => {
    const text = textAreaRef.current?.value ?? "";
    if (text.trim() !== "" && !workspace.isBusy) workspace.addNote({ text, lang });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) addPastedNote();
    else if (event.key === "Escape" && textAreaRef.current?.value === "") workspace.setComposing(false);
  };
  const addExample = (name: string): Promise<void> =>
    session.runAndReportErrors(async () =>
      workspace.addNote({ name, text: await (await fetch(`/examples/${name}.txt`)).text() }),
    );
  return (
    <div class="composer">
      <div class="composer-head">
        <h1>Add notes</h1>
        {editor && (
          <Button
            icon="cross"
            label="Back to the open note"
            variant="quiet"
            onClick={() => workspace.setComposing(false)}
          />
        )}
      </div>
      <p class="soft">
        Notes stay on this machine. They are stored with your corrections in <code>{summary?.directory}</code>, until
        you delete them.
      </p>
      <div role="alert">{refusals.length > 0 && <RefusalList refusals={refusals} />}</div>
      {/* A browser's spell checker may send the text to its vendor. */}
      <textarea
        ref={textAreaRef}
        aria-label="Text to tag"
        placeholder="Paste a note here, or drop files anywhere on the page."
        rows={refusals.length > 0 ? 2 : 7}
        spellcheck={false}
        autocomplete="off"
        onKeyDown={onKeyDown}
      />
      <div class="controls">
        <Button variant="primary" shortcut="Control+Enter" disabled={isBusy} onClick={addPastedNote}>
          Tag
        </Button>
        <p class="soft examples">
          Or try{" "}
          {Object.entries(examples).map(([name, text], index) => (
            <span key={name}>
              {index > 0 && " or "}
              <button type="button" class="link" onClick={() => addExample(name)}>
                {text}
              </button>
            </span>
          ))}
          .
        </p>
        <Menu
          label="Language"
          value={options.lang}
          options={{ "": "Detect the language", ...languageNames }}
          onChange={(lang) => importer.updateOptions({ lang })}
        />
      </div>
      {(isBusy || uploadingCount > 0) && (
        <div class="job">
          <span class="job-text">
            {uploadingCount > 0 ? `Adding ${formatCount(uploadingCount, "file")}` : "Tagging"}
          </span>
          <progress aria-label="Adding notes" />
        </div>
      )}
      <FileOptions />
    </div>
  );
}

function FileOptions(): VNode {
  const { options, refusedFiles } = importer;
  return (
    <section class="file-options" aria-label="Files">
      <p class="soft">
        <b>Files:</b> text, CSV, TSV, xlsx, Parquet or JSONL, or BRAT with its annotations (a zip, or .txt and .ann).
      </p>
      <div class="field-grid">
        <MenuField
          label="Encoding"
          value={options.encoding}
          options={encodings}
          onChange={(encoding) => importer.updateOptions({ encoding })}
        />
        {(Object.entries(columnLabels) as [keyof typeof columnLabels, string][]).map(([name, label]) => (
          <TextField
            key={name}
            label={label}
            placeholder="Detect"
            value={options[name]}
            onChange={(text) => importer.updateOptions({ [name]: text })}
          />
        ))}
      </div>
      <div class="controls">
        <FilePicker label="Choose files" multiple onFiles={(files) => importer.importFiles(files)} />
        {refusedFiles.length > 0 && (
          <Button icon="reload" variant="primary" onClick={() => importer.importFiles(refusedFiles)}>
            Retry {formatCount(refusedFiles.length, "file")}
          </Button>
        )}
      </div>
    </section>
  );
}

function RefusalList({ refusals }: { refusals: readonly Problem[] }): VNode {
  const refusalsByFile = [...Map.groupBy(refusals, ({ file }) => file)];
  return (
    <Callout tone="bad">
      <b>{formatCount(refusalsByFile.length, "file was", "files were")} refused, in whole or in part.</b>
      <ul class="refusals">
        {refusalsByFile.map(([file, problems]) => (
          <li key={file}>
            <b>{file}</b>: {problems.slice(0, maxRefusalsPerFile).map(formatProblem).join(" ")}
            {problems.length > maxRefusalsPerFile &&
              ` And ${formatCount(problems.length - maxRefusalsPerFile, "more row")}.`}
          </li>
        ))}
      </ul>
    </Callout>
  );
}
