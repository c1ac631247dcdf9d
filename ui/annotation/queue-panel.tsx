import type { VNode } from "preact";
import type { Project } from "../../src/annotation/project.ts";
import { postJson } from "../shell/api.ts";
import { Button, Icon, Menu, Segments } from "../shell/components.tsx";
import { useModel } from "../shell/model.ts";
import { QueueProgress } from "../shell/queue-controls.tsx";
import { session } from "../shell/session.ts";
import { QueueSearch, VirtualList } from "../shell/virtual-list.tsx";
import { dialogs } from "./dialogs.ts";
import { languageNames } from "./labels.ts";
import { defaultQueueView, type QueueRow, type QueueView } from "./note-queue.ts";
import { countNotes } from "./projects.tsx";
import { workspace } from "./workspace.ts";

const stateNames = { todo: "To do", reviewed: "Reviewed", all: "All" };
const orderNames = { uncertainty: "Least certain", import: "As added" };

interface QueuePanelProps {
  readonly project: Project;
  readonly noteId: number | undefined;
  readonly onChoose: () => void;
}

export function QueuePanel({ project, noteId, onChoose }: QueuePanelProps): VNode {
  const { queue } = workspace;
  useModel(queue);
  const { view, rows, totalCount } = queue;
  const { id: projectId, reviewedCount, untaggedCount, jobs } = project;
  const isTaggingStopped =
    untaggedCount > 0 && !jobs.some(({ kind, state }) => kind === "tagNotes" && state === "running");
  const updateView = (change: Partial<QueueView>): Promise<void> =>
    session.runAndReportErrors(() => queue.updateView(change));
  const resumeTagging = (): Promise<void> =>
    session.runAndReportErrors(async () => {
      await postJson(`projects/${projectId}/resume`);
      await Promise.all([workspace.refreshProject(), session.refreshStatus()]);
    });
  const showComposer = (): void => {
    workspace.setComposing(true);
    onChoose();
  };
  return (
    <section class="side" aria-label="Queue">
      <div class="side-head">
        <QueueProgress
          noun="note"
          totalCount={countNotes(project)}
          countsByState={{ reviewed: reviewedCount }}
          addShortcut="I"
          onAdd={showComposer}
          onClose={onChoose}
        />
        {isTaggingStopped && (
          <Button icon="reload" onClick={resumeTagging}>
            Resume tagging
          </Button>
        )}
        <QueueSearch query={view.search} onChange={(search) => updateView({ search })} />
        <Segments label="State" value={view.state} options={stateNames} onChange={(state) => updateView({ state })} />
        <div class="filters paired">
          <Menu label="Sort" value={view.order} options={orderNames} onChange={(order) => updateView({ order })} />
          <Menu
            label="Language filter"
            value={view.lang}
            options={{ all: "Any language", ...languageNames }}
            onChange={(lang) => updateView({ lang })}
          />
        </div>
      </div>
      {rows.length > 0 ? (
        <VirtualList
          label="Notes"
          rows={rows}
          totalCount={totalCount}
          currentIndex={rows.findIndex(({ id }) => id === noteId)}
          renderRow={renderNoteRow}
          onSelect={({ id }) => workspace.openNote(id)}
          onStep={(step) => workspace.openAdjacentNote(step)}
          onChoose={onChoose}
          onEndReached={() => session.runAndReportErrors(() => queue.fetchMoreRows())}
        />
      ) : (
        <p class="rows none">
          No note matches.{" "}
          <button type="button" class="link" onClick={() => updateView({ ...defaultQueueView, state: "all" })}>
            Show all
          </button>
        </p>
      )}
      <div class="side-foot">
        <Button shortcut="T" onClick={() => dialogs.open("train")}>
          Train
        </Button>
        <Button shortcut="X" onClick={() => dialogs.open("export")}>
          Download
        </Button>
      </div>
    </section>
  );
}

function renderNoteRow({ name, excerpt, state, isTagged, uncertainty }: QueueRow): VNode {
  return (
    <>
      <Icon name={state === "reviewed" ? "check" : "circle"} />
      <span class="row-label" title={excerpt}>
        {name} <span class="excerpt">{excerpt}</span>
      </span>
      <span class="unseen">, {stateNames[state]}, </span>
      <span class="figure" title="The mean score of its entities">
        {isTagged ? (1 - uncertainty).toFixed(2) : "…"}
      </span>
    </>
  );
}
