import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Project } from "../../src/annotation/project.ts";
import { Button, ConfirmDialog, Dialog, formatCount, TextField } from "../shell/components.tsx";
import { useModel } from "../shell/model.ts";
import { session } from "../shell/session.ts";
import { dialogs } from "./dialogs.ts";
import { workspace } from "./workspace.ts";

export const countNotes = ({ todoCount, reviewedCount }: Project): number => todoCount + reviewedCount;

/** The open project, and where its notes are stored. */
export function ProjectStatus(): VNode | null {
  useModel(workspace);
  const { summary, project } = workspace;
  if (summary === undefined || session.connection === "unauthorized") return null;
  return (
    <div class="loaded">
      <span class="files" title={summary.directory}>
        Stored in {summary.directory}
      </span>
      <span class="project-button">
        <Button icon="directory" onClick={() => dialogs.open("projects")}>
          {project?.name ?? "Projects"}
        </Button>
      </span>
    </div>
  );
}

export function ProjectsDialog(): VNode {
  const [newName, setNewName] = useState("");
  const [deletedProject, setDeletedProject] = useState<Project>();
  const { summary } = workspace;
  const createProject = (event: Event): void => {
    event.preventDefault();
    dialogs.close();
    workspace.createProject(newName.trim());
  };
  if (deletedProject !== undefined) {
    return (
      <ConfirmDialog
        title={`Delete “${deletedProject.name}”?`}
        confirmLabel="Delete the project"
        onConfirm={() => workspace.deleteProject(deletedProject).then(dialogs.close)}
        onClose={() => setDeletedProject(undefined)}
      >
        <p>
          This erases its {formatCount(countNotes(deletedProject), "note")}, their corrections and its{" "}
          {formatCount(deletedProject.models.length, "trained model")} from the disk. It cannot be undone.
        </p>
      </ConfirmDialog>
    );
  }
  return (
    <Dialog title="Projects" onClose={dialogs.close}>
      <div class="dialog-part">
        <p class="soft">
          A project has its own notes and models. All are stored in <code>{summary?.directory}</code>.
        </p>
        <ul class="projects">
          {summary?.projects.map((project) => (
            <ProjectRow key={project.id} project={project} onDelete={() => setDeletedProject(project)} />
          ))}
        </ul>
      </div>
      <form class="dialog-part" onSubmit={createProject}>
        <div class="controls">
          <TextField label="Name of a new project" value={newName} onChange={setNewName} />
          <Button icon="plus" disabled={newName.trim() === ""}>
            Create
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function ProjectRow({ project, onDelete }: { project: Project; onDelete: () => void }): VNode {
  /** Defined while the project is being renamed. */
  const [name, setName] = useState<string>();
  const openProject = (): void => {
    dialogs.close();
    workspace.openProject(project.id);
  };
  const renameProject = (event: Event): void => {
    event.preventDefault();
    session.runAndReportErrors(() => workspace.renameProject(project, name?.trim() ?? ""));
    setName(undefined);
  };
  if (name !== undefined) {
    return (
      <li>
        <form class="controls" ref={(form) => form?.querySelector("input")?.focus()} onSubmit={renameProject}>
          <TextField label="New name" value={name} onChange={setName} />
          <Button disabled={name.trim() === ""}>Rename</Button>
        </form>
      </li>
    );
  }
  return (
    <li>
      <button type="button" class="row" aria-current={project === workspace.project} onClick={openProject}>
        <span class="row-label">{project.name}</span>
        <span class="figure">
          {project.reviewedCount.toLocaleString("en")} of {countNotes(project).toLocaleString("en")} reviewed
        </span>
      </button>
      <Button icon="edit" label={`Rename ${project.name}`} variant="quiet" onClick={() => setName(project.name)} />
      <Button icon="trash" label={`Delete ${project.name}`} variant="quiet" onClick={onDelete} />
    </li>
  );
}
