import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { QueuedProposal, QueueEntry } from "../../src/curation/review/decision.ts";
import type { EntityDescription } from "../../src/curation/review/entity-search.ts";
import { listConjuncts, type Proposal } from "../../src/definer/proposal.ts";
import { Button, Callout, Icon } from "../shell/components.tsx";
import { Memo } from "../shell/model.ts";
import { AxiomCard } from "./axiom.tsx";
import { CheckResultPanel, Manchester, ProblemText } from "./check-result.tsx";
import type { EditorTarget } from "./conjunct-editor.tsx";
import { EvidenceText } from "./evidence.tsx";
import { review } from "./model.ts";
import { stateIcons } from "./queue.tsx";
import { getProblemName, stateNames } from "./queue-list.ts";
import { RelabelDialog } from "./relabel.tsx";

interface TermViewProps {
  readonly entry: QueueEntry;
  readonly isPicking: boolean;
  readonly onEdit: (editorTarget: EditorTarget) => void;
  readonly onExport: () => void;
}

export function TermView({ entry, isPicking, onEdit, onExport }: TermViewProps): VNode {
  const { proposal, decision, mintedId, changedFields } = entry;
  const [relabelledEntry, setRelabelledEntry] = useState<QueueEntry>();
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => void ref.current?.scrollTo(0, 0), [proposal.id]);
  const description = proposal.existing && review.descriptionsById.get(proposal.id);
  const { rowsById, visibleRows } = review.queueList;
  const isReviewComplete = useMemo(() => {
    const states = new Set(Array.from(rowsById.values(), ({ state }) => state));
    return states.has("accepted") && !states.has("pending");
  }, [visibleRows]);
  return (
    <article class="term" ref={ref}>
      <div class="term-text">
        {isReviewComplete && (
          <Callout tone="good">
            Every term is reviewed.{" "}
            <button type="button" class="link" onClick={onExport}>
              Export or apply the accepted ones
            </button>
          </Callout>
        )}
        <p class="eyebrow">
          <span class={`badge ${decision.state}`}>
            <Icon name={stateIcons[decision.state]} />
            {stateNames[decision.state]}
          </span>
          {mintedId ??
            (proposal.provisional ? "New term" : `${proposal.existing ? "Existing" : "New"} term · ${proposal.id}`)}
          <span class="spacer" />
          {decision.state !== "applied" && !proposal.existing && (
            <Button
              icon="edit"
              variant="quiet"
              onClick={() => review.enqueueAction(() => setRelabelledEntry(review.entry))}
            >
              Relabel
            </Button>
          )}
          {decision.state !== "applied" && (
            <Button icon="cross" variant="quiet" onClick={() => review.removeTerm()}>
              Remove
            </Button>
          )}
        </p>
        <h1>
          <EvidenceText entry={entry} field="label" />
        </h1>
        <p class="definition">
          {proposal.definition === "" ? (
            <span class="soft">It has no text definition.</span>
          ) : (
            <EvidenceText entry={entry} field="definition" />
          )}
        </p>
        <TermDetailList proposal={proposal} />
      </div>
      <div class="term-logic">
        {changedFields && (
          <Callout tone="caution">
            <b>Changed since your review:</b> {changedFields.join(", ")}. Your edits and rejections are kept.
          </Callout>
        )}
        {proposal.problems.map((problem) => (
          <Callout key={problem.message} tone="caution">
            <b>{getProblemName(problem.code)}.</b> <ProblemText problem={problem} />
          </Callout>
        ))}
        <Memo dependencies={[decision, isPicking, review.descriptionsById]}>
          <AxiomCard entry={entry} isPicking={isPicking} onEdit={onEdit} />
        </Memo>
        {description && description.equivalentTo.length + description.subClassOf.length > 0 && (
          <section>
            <h2>Already stated</h2>
            <StatedAxioms description={description} />
          </section>
        )}
      </div>
      <div class="term-context">
        <CheckResultPanel entry={entry} />
        <Memo dependencies={[proposal, review.descriptionsById]}>
          <SimilarTerms proposal={proposal} />
        </Memo>
      </div>
      {relabelledEntry && <RelabelDialog entry={relabelledEntry} onClose={() => setRelabelledEntry(undefined)} />}
    </article>
  );
}

function TermDetailList({ proposal }: { proposal: QueuedProposal }): VNode {
  const lists = {
    "Not mapped": proposal.unmapped.map(({ text }) => `“${text}”`),
    "Given parents": proposal.givenParents?.map(({ label }) => label),
    Synonyms: proposal.synonyms?.map(({ text }) => text),
    References: proposal.references,
    Contributors: proposal.contributors,
    Comment: proposal.comment && [proposal.comment],
    "Tracker items": proposal.trackerItems,
  };
  return (
    <dl class="details">
      {Object.entries(lists).map(
        ([name, items]) =>
          items &&
          items.length > 0 && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{items.join(", ")}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function SimilarTerms({ proposal }: { proposal: Proposal }): VNode | null {
  if (proposal.similar.length === 0) return null;
  // The text of "liver cell" is most similar to that of "liver", but its axioms resemble those of another cell.
  const siblingId = listConjuncts(proposal)
    .flatMap(({ evidence }) => evidence)
    .find((item) => "like" in item)?.like;
  const expectedPrefix = (siblingId ?? proposal.parents[0]?.id)?.split(":")[0];
  const expandedTerm = proposal.similar.find(({ id }) => id.split(":")[0] === expectedPrefix) ?? proposal.similar[0];
  return (
    <section>
      <h2>Similar terms</h2>
      <div class="similar">
        {proposal.similar.map(({ id, label, similarity }) => {
          const description = review.descriptionsById.get(id);
          return (
            <details key={`${proposal.id} ${id}`} open={id === expandedTerm.id}>
              <summary>
                <Icon name="right" />
                <span class="row-label">{label}</span>
                <span class="figure">{Math.round(100 * similarity)}%</span>
              </summary>
              <p class="soft">
                {id} {description?.definition && `· ${description.definition}`}
              </p>
              {description && <StatedAxioms description={description} />}
            </details>
          );
        })}
      </div>
    </section>
  );
}

function StatedAxioms({ description: { equivalentTo, subClassOf } }: { description: EntityDescription }): VNode {
  const axioms = [
    ...equivalentTo.map((text) => `EquivalentTo ${text}`),
    ...subClassOf.map((text) => `SubClassOf ${text}`),
  ];
  return (
    <ul class="axioms">
      {axioms.map((text) => (
        <li key={text}>
          <Manchester text={text} />
        </li>
      ))}
    </ul>
  );
}
