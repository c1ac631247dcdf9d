import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Project } from "../../src/annotation/project.ts";
import { downloadFile } from "../shell/api.ts";
import { Button, Dialog, ErrorAlert, MenuField } from "../shell/components.tsx";
import { dialogs } from "./dialogs.ts";
import { languageNames } from "./labels.ts";
import { createFilterQuery, type QueueView } from "./note-queue.ts";
import { countNotes } from "./projects.tsx";
import { workspace } from "./workspace.ts";

export function ExportDialog({ project }: { project: Project }): VNode {
  const [state, setState] = useState<QueueView["state"]>("all");
  const [lang, setLang] = useState<QueueView["lang"]>("all");
  const [errorMessage, setErrorMessage] = useState<string>();
  const stateOptions = {
    all: `All (${countNotes(project).toLocaleString("en")})`,
    reviewed: `Reviewed (${project.reviewedCount.toLocaleString("en")})`,
    todo: `To do (${project.todoCount.toLocaleString("en")})`,
  };
  const downloadNotes = async (format: "brat" | "jsonl"): Promise<void> => {
    try {
      await workspace.requireSavedNote();
      await downloadFile(
        `projects/${project.id}/export?${new URLSearchParams({ format, ...createFilterQuery({ state, lang }) })}`,
      );
      dialogs.close();
    } catch (error) {
      setErrorMessage((error as Error).message);
    }
  };
  return (
    <Dialog title="Download notes" onClose={dialogs.close}>
      <div class="dialog-part">
        <p class="soft">
          The file holds the notes' text and all their annotations. You can drop it on this page again.
        </p>
        <div class="field-grid">
          <MenuField label="Notes" value={state} options={stateOptions} onChange={setState} />
          <MenuField label="Language" value={lang} options={{ all: "Any", ...languageNames }} onChange={setLang} />
        </div>
        <ErrorAlert text={errorMessage} />
        <div class="dialog-foot">
          <span class="spacer" />
          <Button icon="download" onClick={() => downloadNotes("jsonl")}>
            JSONL
          </Button>
          <Button icon="download" variant="primary" onClick={() => downloadNotes("brat")}>
            BRAT
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
