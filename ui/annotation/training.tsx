import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Estimate, ModelEvaluation, Project, TrainedModel } from "../../src/annotation/project.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { deleteResource, formatProblem, postJson } from "../shell/api.ts";
import {
  Button,
  Callout,
  ConfirmDialog,
  Dialog,
  ErrorAlert,
  formatCount,
  Icon,
  JobProgress,
  Segments,
} from "../shell/components.tsx";
import { session } from "../shell/session.ts";
import { dialogs } from "./dialogs.ts";
import { languageNames } from "./labels.ts";
import { workspace } from "./workspace.ts";

const metricNames = { precision: "Precision", recall: "Recall", f1: "F1" };

export function TrainingDialog({ project }: { project: Project }): VNode {
  const { id, reviewedCountByLanguage: counts, uneditedCount, jobs } = project;
  const [lang, setLang] = useState<LanguageCode>(counts.en > counts.fr ? "en" : "fr");
  const [errorMessage, setErrorMessage] = useState<string>();
  const [deletedModel, setDeletedModel] = useState<TrainedModel>();
  const job = jobs.find(({ kind }) => kind === "train");
  const models = project.models.filter((model) => model.lang === lang);
  const sendRequest = async (send: () => Promise<unknown>): Promise<void> => {
    setErrorMessage(undefined);
    try {
      await workspace.requireSavedNote();
      await send();
      await Promise.all([workspace.refreshProject(), session.refreshStatus()]);
    } catch (error) {
      setErrorMessage((error as Error).message);
    }
  };
  const activateModel = (modelId: number | null): Promise<void> =>
    sendRequest(() => postJson(`projects/${id}/model`, { lang, modelId }));
  if (deletedModel !== undefined) {
    return (
      <ConfirmDialog
        title="Delete this model?"
        confirmLabel="Delete the model"
        onConfirm={() => sendRequest(() => deleteResource(`projects/${id}/models/${deletedModel.id}`))}
        onClose={() => setDeletedModel(undefined)}
      >
        <p>This erases its file. The notes and their corrections are kept.</p>
      </ConfirmDialog>
    );
  }
  return (
    <Dialog title="Train a model" onClose={dialogs.close} wide>
      <div class="dialog-part">
        <div class="controls centered">
          <Segments label="Language of the model" value={lang} options={languageNames} onChange={setLang} />
          <p class="soft spacer">
            Training adapts the base model to your reviewed notes. You can keep working meanwhile.
          </p>
          <Button
            variant="primary"
            disabled={counts[lang] === 0 || job?.state === "running"}
            onClick={() => sendRequest(() => postJson(`projects/${id}/train`, { lang }))}
          >
            Train on {formatCount(counts[lang], "reviewed note")}
          </Button>
        </div>
        {job?.state === "running" && <JobProgress job={job} />}
        {job?.state === "cancelled" && <Callout tone="plain">Training was cancelled.</Callout>}
        <ErrorAlert text={errorMessage ?? (job?.error && formatProblem(job.error))} />
      </div>
      <div class="dialog-part">
        {models.map((model, index) => (
          <ModelCard
            key={model.id}
            model={model}
            isNewest={index === 0}
            onActivate={() => activateModel(model.id)}
            onDelete={() => setDeletedModel(model)}
          />
        ))}
        <section class="card model" aria-label="Base model">
          <div class="model-head">
            <h3>Base {languageNames[lang]} model</h3>
            <span class="spacer" />
            <ActivationControl
              isActive={!models.some(({ isActive }) => isActive)}
              onActivate={() => activateModel(null)}
            />
          </div>
        </section>
        {project.models.length > 0 && uneditedCount > 0 && (
          <div class="controls centered">
            <p class="soft spacer">The model in use tags new notes. Retagging changes no corrected or reviewed note.</p>
            <Button
              icon="reload"
              onClick={() => sendRequest(() => postJson(`projects/${id}/retag`).then(dialogs.close))}
            >
              Retag {formatCount(uneditedCount, "note")}
            </Button>
          </div>
        )}
      </div>
    </Dialog>
  );
}

function ActivationControl({ isActive, onActivate }: { isActive: boolean; onActivate: () => void }): VNode {
  if (!isActive) return <Button onClick={onActivate}>Use this model</Button>;
  return (
    <span class="badge good">
      <Icon name="check" />
      In use
    </span>
  );
}

interface ModelCardProps {
  readonly model: TrainedModel;
  readonly isNewest: boolean;
  readonly onActivate: () => void;
  readonly onDelete: () => void;
}

function ModelCard({ model, isNewest, onActivate, onDelete }: ModelCardProps): VNode {
  const { id, createdAt, noteCount, isActive, evaluation, path } = model;
  const time = new Date(createdAt).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return (
    <section class="card model" aria-label={`Model ${id}`}>
      <div class="model-head">
        <h3>Model {id}</h3>
        <span class="figure">
          {time} · {formatCount(noteCount, "note")}
        </span>
        <span class="spacer" />
        <Button icon="trash" label={`Delete model ${id}`} variant="quiet" onClick={onDelete} />
        <ActivationControl isActive={isActive} onActivate={onActivate} />
      </div>
      <details open={isNewest}>
        <summary>Evaluation</summary>
        {evaluation ? (
          <EvaluationTable evaluation={evaluation} />
        ) : (
          <Callout tone="caution">
            There were too few notes to measure it. Review at least {workspace.summary?.minEvaluationNoteCount} in this
            language, and train again.
          </Callout>
        )}
        <p class="source">
          For <code>axiomine tag --model</code>: {path}
        </p>
      </details>
    </section>
  );
}

const formatPercent = (proportion: number): string => (100 * proportion).toFixed(1);

function EvaluationTable({ evaluation }: { evaluation: ModelEvaluation }): VNode {
  const { heldOutNoteCount, heldOutEntityCount, before, after, f1Change } = evaluation;
  const conclusion =
    f1Change.low > 0
      ? "The new model is better."
      : f1Change.high < 0
        ? "The new model is worse."
        : "These notes show no clear difference.";
  return (
    <>
      <table class="data-table scores">
        <thead>
          <tr>
            <th scope="col">Percent, with 95% interval</th>
            <th scope="col">Before</th>
            <th scope="col">After</th>
          </tr>
        </thead>
        <tbody>
          {(Object.entries(metricNames) as [keyof typeof metricNames, string][]).map(([metric, name]) => (
            <tr key={metric}>
              <th scope="row">{name}</th>
              <EstimateCell estimate={before[metric]} />
              <EstimateCell estimate={after[metric]} />
            </tr>
          ))}
        </tbody>
      </table>
      <Callout tone={f1Change.low > 0 ? "good" : f1Change.high < 0 ? "caution" : "plain"}>
        <b>{conclusion}</b> F1 changes by {f1Change.value > 0 && "+"}
        {formatPercent(f1Change.value)} ({formatPercent(f1Change.low)} to {formatPercent(f1Change.high)}) on{" "}
        {formatCount(heldOutNoteCount, "held-out note")} with {formatCount(heldOutEntityCount, "entity", "entities")}.
      </Callout>
    </>
  );
}

function EstimateCell({ estimate: { value, low, high } }: { estimate: Estimate }): VNode {
  return (
    <td>
      <div class="estimate">
        <b>{formatPercent(value)}</b>
        <span class="figure">
          {formatPercent(low)} to {formatPercent(high)}
        </span>
        <span class="interval" style={{ "--value": value, "--low": low, "--high": high }} />
      </div>
    </td>
  );
}
