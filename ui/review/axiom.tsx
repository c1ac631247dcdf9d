import type { VNode } from "preact";
import { isProvisional } from "../../src/curation/patch/submission.ts";
import { getAlternatives, getConjunctKey, isEdited, type QueueEntry } from "../../src/curation/review/decision.ts";
import {
  type ExclusionReason,
  getConjunctEntities,
  getFillerClasses,
  isNestedConjunct,
  type LabeledEntity,
  type ProposedConjunct,
  type ProposedRestriction,
} from "../../src/definer/proposal.ts";
import { Button, Icon, KeyHint, Segments } from "../shell/components.tsx";
import { digitKeys } from "../shell/keys.ts";
import type { EditorTarget } from "./conjunct-editor.tsx";
import { setKind, toggleConjunct } from "./edits.ts";
import { getHueClass } from "./evidence.tsx";
import { review } from "./model.ts";

const keywords = { equivalent: "EquivalentTo", subclass: "SubClassOf" } as const;

const exclusionReasonLabels: Record<ExclusionReason, string> = {
  hedged: "the text hedges it",
  negated: "the text denies it",
  alternative: "one of several alternatives",
  broad: "named by a broad synonym",
  verb: "the verb suggests another relation",
  fragment: "only part of a phrase",
  namesake: "named by the term's own label",
  opposite: "the opposite of the label",
  imported: "imported, unlike its siblings' parents",
  guess: "not in the text",
  attribute: "not how the attribute is used",
  implied: "follows already",
  narrower: "narrower, and less sure",
  unusual: "seldom stated",
};

/** Adding an alternative with one of these exclusion reasons would contradict the text. */
const contradictingReasons: readonly ExclusionReason[] = ["hedged", "negated", "alternative"];

interface AxiomCardProps {
  readonly entry: QueueEntry;
  /** Whether the next digit key selects a conjunct to edit. */
  readonly isPicking: boolean;
  readonly onEdit: (editorTarget: EditorTarget) => void;
}

/** The conjuncts followed by the alternatives, numbered consecutively so that a digit key selects any of them. */
export function AxiomCard({ entry, isPicking, onEdit }: AxiomCardProps): VNode {
  const { kind, conjuncts, state } = entry.decision;
  const alternatives = state === "applied" ? [] : getAlternatives(entry.proposal, entry.decision);
  return (
    <>
      <fieldset class={`card axiom ${isPicking ? "picking" : ""} ${state}`} disabled={state === "applied"}>
        <legend class="unseen">Axiom</legend>
        <div class="card-head">
          <Segments
            label="Kind"
            value={kind}
            options={keywords}
            onChange={(newKind) => review.applyEdit(setKind(newKind))}
          />
          {isPicking ? <b role="status">Edit which? Press its number.</b> : <KeyHint>Q</KeyHint>}
        </div>
        {conjuncts.length === 0 && (
          <p class="blank">No proposal. Take a runner-up, add a conjunct, or skip the term.</p>
        )}
        <ul aria-label="Conjuncts">
          {conjuncts.map((conjunct, index) => (
            <li
              key={getConjunctKey(conjunct)}
              class={`conjunct ${getHueClass(index)} ${conjunct.rejected ? "struck" : ""}`}
            >
              <button
                type="button"
                class="conjunct-main"
                aria-pressed={!conjunct.rejected}
                title={conjunct.rejected ? "Keep this conjunct" : "Reject this conjunct"}
                onClick={() => review.applyEdit(toggleConjunct(index))}
              >
                <ConjunctView
                  entry={entry}
                  conjunct={conjunct}
                  index={index}
                  badge={conjunct.rejected ? "rejected" : getSubclassBadge(entry, conjunct)}
                />
                <Icon name={conjunct.rejected ? "cross" : "check"} />
              </button>
              <Button
                icon="edit"
                label={`Edit conjunct ${index + 1}`}
                variant="quiet"
                onClick={() => onEdit({ index })}
              />
            </li>
          ))}
        </ul>
        <div class="card-foot">
          <Button icon="plus" shortcut="P" variant="quiet" onClick={() => onEdit({ adds: "parent" })}>
            Parent
          </Button>
          <Button icon="plus" shortcut="L" variant="quiet" onClick={() => onEdit({ adds: "restriction" })}>
            Relation
          </Button>
          {conjuncts.length > 0 && (
            <span class="hint wide-only">
              <KeyHint>E</KeyHint> edit
            </span>
          )}
        </div>
      </fieldset>
      {alternatives.length > 0 && (
        <section>
          <h2>Runners-up</h2>
          <ul class="runners-up" aria-label="Runners-up">
            {alternatives.map((conjunct, alternativeIndex) => (
              <li key={getConjunctKey(conjunct)} class="conjunct">
                <button
                  type="button"
                  class="conjunct-main"
                  title="Add this conjunct"
                  onClick={() => review.applyEdit(toggleConjunct(conjuncts.length + alternativeIndex))}
                >
                  <ConjunctView
                    entry={entry}
                    conjunct={conjunct}
                    index={conjuncts.length + alternativeIndex}
                    badge={formatExclusionReason(entry, conjunct)}
                  />
                  <Icon name="plus" />
                </button>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

/** A reason that compares an alternative with the proposed conjuncts is stale once those are edited. */
function formatExclusionReason(entry: QueueEntry, { objection }: ProposedConjunct): string | undefined {
  const isStale = (objection === "implied" || objection === "narrower") && isEdited(entry);
  return objection === undefined || isStale ? undefined : exclusionReasonLabels[objection];
}

function getSubclassBadge({ decision }: QueueEntry, { defining }: ProposedConjunct): string | undefined {
  return decision.kind === "equivalent" && defining === false ? "SubClassOf only" : undefined;
}

function ConjunctView({
  entry,
  conjunct,
  index,
  badge,
}: {
  entry: QueueEntry;
  conjunct: ProposedConjunct;
  index: number;
  badge?: string;
}): VNode {
  const isGiven = conjunct.evidence.some((item) => "given" in item);
  const lacksTextEvidence = !isGiven && !conjunct.evidence.some((item) => "span" in item);
  const isInAxiom = index < entry.decision.conjuncts.length;
  const similarLabels = conjunct.evidence.flatMap((item) =>
    "like" in item ? (review.descriptionsById.get(item.like)?.label ?? []) : [],
  );
  const synonymEvidence = conjunct.evidence.find((item) => "match" in item);
  const details = [
    getConjunctEntities(conjunct)
      .map(({ id }) => (isProvisional(id) ? "new term" : id))
      .join(", "),
    "group" in conjunct && conjunct.group && `group ${conjunct.group}`,
    synonymEvidence && "match" in synonymEvidence && `by a ${synonymEvidence.match} synonym`,
    similarLabels.length > 0 && `as in ${similarLabels[0]}`,
  ];
  return (
    <>
      <span class="number">{digitKeys[index]}</span>
      <span class="conjunct-text">
        <span class="expression">
          <Expression conjunct={conjunct} />
        </span>
        {badge && (
          <span
            class={`badge ${conjunct.objection && contradictingReasons.includes(conjunct.objection) ? "caution" : ""}`}
          >
            {badge}
          </span>
        )}
        {isInAxiom && lacksTextEvidence && <span class="badge caution">not in the text</span>}
        {isInAxiom && <span class="source">{details.filter(Boolean).join(" · ")}</span>}
      </span>
      {isGiven ? (
        <span class="figure">given</span>
      ) : (
        <span class="score figure">
          <span class="gauge">
            <span style={{ width: `${100 * conjunct.score}%` }} />
          </span>
          {conjunct.score.toFixed(2)}
        </span>
      )}
    </>
  );
}

/** Each operand of a filler after the first is on an indented line of its own. `suffix` ends the last line. */
function Expression({
  conjunct,
  suffix = "",
}: {
  conjunct: LabeledEntity | ProposedRestriction;
  suffix?: string;
}): VNode {
  if (!("role" in conjunct))
    return (
      <>
        <b title={conjunct.id}>{conjunct.label}</b>
        {suffix}
      </>
    );
  const { role, filler } = conjunct;
  const operands = [...getFillerClasses(filler), ...(filler.restrictions ?? [])];
  const isNested = isNestedConjunct(conjunct);
  return (
    <>
      <span title={role.id}>{role.label.replaceAll("_", " ")}</span> <i>some</i> {isNested && "("}
      {operands.map((operand, index) => (
        <span key={"role" in operand ? getConjunctKey(operand) : operand.id} class={index > 0 ? "operand" : ""}>
          {index > 0 && <i>and </i>}
          <Expression
            conjunct={operand}
            suffix={index < operands.length - 1 ? "" : `${isNested ? ")" : ""}${suffix}`}
          />
        </span>
      ))}
    </>
  );
}
