import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { ProjectStatus } from "../annotation/projects.tsx";
import { UnsavedAlert } from "../annotation/save-status.tsx";
import { AnnotationScreen } from "../annotation/screen.tsx";
import { workspace } from "../annotation/workspace.ts";
import { ReviewScreen } from "../review/screen.tsx";
import { formatProblem } from "./api.ts";
import { Button, Callout, formatCount, JobProgress } from "./components.tsx";
import { Memo, useModel } from "./model.ts";
import { session } from "./session.ts";
import { SignInScreen } from "./sign-in.tsx";

const screens = { Review: ReviewScreen, Tag: AnnotationScreen };

export function App(): VNode {
  const [hash, setHash] = useState(location.hash);
  useModel(session);
  const name = (hash || `#${session.status?.startScreen}`).startsWith("#tag") ? "Tag" : "Review";
  const Screen = session.connection === "unauthorized" ? SignInScreen : screens[name];
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  useEffect(() => {
    document.title = `${name} · axiomine`;
  }, [name]);
  return (
    <>
      <header class="top">
        <div class="bar">
          <span class="brand">
            <img src="/icon.svg" alt="" width="22" height="22" />
            axiomine
          </span>
          <nav aria-label="Screens">
            {Object.keys(screens).map((screenName) => (
              <a
                key={screenName}
                href={`#${screenName.toLowerCase()}`}
                aria-current={screenName === name ? "page" : undefined}
              >
                {screenName}
              </a>
            ))}
          </nav>
          {name === "Tag" ? <ProjectStatus /> : <OntologyStatus />}
        </div>
        <ActivityBar />
      </header>
      <Memo dependencies={[Screen]}>
        <Screen />
      </Memo>
      <NoticeBanner />
    </>
  );
}

function OntologyStatus(): VNode | null {
  const { status } = session;
  if (status === undefined) return null;
  const { files, ontology, examples, state: stateDirectory } = status;
  return (
    <div class="loaded">
      {examples && <span class="badge">Examples</span>}
      <span class="files" title={`Decisions are kept in ${stateDirectory}`}>
        <b>{files.join(", ")}</b>
        {ontology && ` · ${formatCount(ontology.classes, "class", "classes")}`}
      </span>
      <Button icon="reload" label="Read the ontology again" variant="quiet" onClick={() => session.reloadOntology()} />
    </div>
  );
}

/** The running jobs, and any connection or load error. */
function ActivityBar(): VNode {
  useModel(workspace);
  const loadJob = session.status?.jobs.findLast(({ kind }) => kind === "load");
  const store = workspace.editor?.store;
  if (store?.saveState === "failed") return <UnsavedAlert store={store} />;
  if (session.connection === "offline") {
    const savedState = (store?.saveState ?? "saved") === "saved" ? "Every change so far is saved: restart" : "Restart";
    return <Callout tone="bad">The server does not respond. {savedState} it to continue.</Callout>;
  }
  return (
    <>
      {session.runningJobs.map((job) => (
        <JobProgress key={job.id} job={job} />
      ))}
      {(loadJob?.state === "cancelled" || loadJob?.state === "failed") && (
        <Callout tone="caution">
          The ontology is not loaded. {loadJob.error && formatProblem(loadJob.error)}{" "}
          <button type="button" class="link" onClick={() => session.reloadOntology()}>
            Load it
          </button>
        </Callout>
      )}
    </>
  );
}

function NoticeBanner(): VNode {
  const { notice } = session;
  useLayoutEffect(() => {
    // Selecting or copying the error's text is not a new action.
    const onAction = (event: MouseEvent | KeyboardEvent): void => {
      const isOnNotice = event.target instanceof Element && event.target.closest(".notice") !== null;
      if (!isOnNotice && !event.ctrlKey && !event.metaKey) session.expireError();
    };
    for (const type of ["click", "keydown", "drop"] as const) addEventListener(type, onAction, true);
  }, []);
  return (
    <div class="notices" role="status">
      {notice && (
        <div class={`notice ${notice.tone ?? ""}`}>
          <span>{notice.text}</span>
          {notice.tone && (
            <Button icon="cross" label="Dismiss" variant="quiet" onClick={() => session.dismissNotice()} />
          )}
        </div>
      )}
    </div>
  );
}
