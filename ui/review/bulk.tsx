import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DefinerScores } from "../../src/definer/evaluation/scores.ts";
import { fetchJson, postJson } from "../shell/api.ts";
import { Button, Dialog, formatCount } from "../shell/components.tsx";
import { session } from "../shell/session.ts";
import { useJob } from "../shell/use-job.tsx";
import { review } from "./model.ts";

interface ThresholdCount {
  readonly threshold: number;
  readonly terms: number;
}

export function BulkAcceptDialog({ onClose }: { onClose: () => void }): VNode {
  const [counts, setCounts] = useState<readonly ThresholdCount[]>();
  const [selectedThreshold, setSelectedThreshold] = useState(0.9);
  const backtest = useJob<DefinerScores>(true);
  useEffect(() => {
    // A backtest is valid until the ontology is reloaded.
    const lastJob = session.status?.jobs.findLast(
      ({ kind, state }) => kind === "load" || (kind === "backtest" && /done|running/.test(state)),
    );
    backtest.start(async () => (lastJob?.kind === "backtest" ? lastJob : postJson("jobs/backtest")));
  }, []);
  useEffect(() => {
    session.runAndReportErrors(async () => setCounts((await fetchJson<ThresholdCount[]>("bulk")).toReversed()));
  }, [review.revision]);
  const scores = backtest.job?.result;
  const termCount = counts?.find(({ threshold }) => threshold === selectedThreshold)?.terms ?? 0;
  const handleSubmit = (event: Event): void => {
    event.preventDefault();
    review.acceptAboveThreshold(selectedThreshold, termCount);
    onClose();
  };
  const focusOnce = (input: HTMLInputElement | null): void => {
    if (input?.checked && !input.form?.contains(document.activeElement)) input.focus();
  };
  return (
    <Dialog title="Accept in bulk" onClose={onClose}>
      <form class="dialog-part" onSubmit={handleSubmit}>
        <p class="soft">
          This takes the pending terms that are unedited, have no problem, and have no conjunct under the score. A term
          that conflicts with another is held back.
        </p>
        <table class="data-table thresholds">
          <thead>
            <tr>
              <th scope="col">Minimum score</th>
              <th scope="col">Terms</th>
              <th scope="col">Backtested precision</th>
              <th scope="col">Recall</th>
              <th scope="col">Terms tested</th>
            </tr>
          </thead>
          <tbody>
            {counts?.map(({ threshold, terms }) => {
              const backtestRow = scores?.thresholds.find((row) => row.threshold === threshold && row.terms > 0);
              return (
                <tr key={threshold}>
                  <th scope="row">
                    <label class="check">
                      <input
                        ref={focusOnce}
                        type="radio"
                        name="threshold"
                        checked={threshold === selectedThreshold}
                        onChange={() => setSelectedThreshold(threshold)}
                      />
                      {threshold.toFixed(2)}
                    </label>
                  </th>
                  <td>{terms.toLocaleString("en")}</td>
                  <td>{backtestRow ? <b>{backtestRow.termsRight.toFixed(1)}%</b> : "–"}</td>
                  <td>{backtestRow ? `${backtestRow.recall.toFixed(1)}%` : "–"}</td>
                  <td class="soft">{backtestRow?.terms.toLocaleString("en") ?? "–"}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
        {backtest.statusView}
        {scores && (
          <p class="small soft">
            The backtest hid {formatCount(scores.terms, "term")} of this ontology and defined them again. Precision
            counts a term as right only if its whole axiom is; recall is per conjunct. The figures do not cover an
            audit's findings.
          </p>
        )}
        <div class="dialog-foot">
          <span class="spacer" />
          <Button variant="primary" shortcut="Enter" disabled={termCount === 0 || !backtest.isFinished}>
            Accept {formatCount(termCount, "term")}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
