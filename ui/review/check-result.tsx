import type { VNode } from "preact";
import { getRetainedConjuncts, type QueueEntry } from "../../src/curation/review/decision.ts";
import type { ProposalCheckResult } from "../../src/curation/review/proposal-checker.ts";
import type { BatchCheck } from "../../src/curation/service/ontology-tasks.ts";
import type { LabeledEntity, ProposalProblem } from "../../src/definer/proposal.ts";
import { Callout, formatCount } from "../shell/components.tsx";
import { session } from "../shell/session.ts";
import { review } from "./model.ts";

/** The maximum number of classes in a row of the graph. */
const maxNodesPerRow = 3;
const maxListedMoves = 200;

export function CheckResultPanel({ entry }: { entry: QueueEntry }): VNode {
  const { checkResult, isChecking } = review;
  const { axiomsOutsideProfile = 0, missingImports = [] } = session.status?.ontology ?? {};
  const coverageGaps = [
    axiomsOutsideProfile > 0 && `${formatCount(axiomsOutsideProfile, "axiom")} outside OWL EL`,
    missingImports.length > 0 && formatCount(missingImports.length, "missing import"),
  ].filter(Boolean);
  const isEmpty = getRetainedConjuncts(entry.decision).length === 0;
  return (
    <section class="card check-result" aria-label="Verdict" aria-busy={isChecking}>
      <div aria-live="polite">
        {checkResult === undefined && !isChecking && (
          <Callout tone="plain">The verdict waits for the ontology.</Callout>
        )}
        {checkResult?.problems.map((problem) => (
          <Callout key={problem.message} tone="bad">
            <ProblemText problem={problem} />
          </Callout>
        ))}
        {checkResult?.problems.length === 0 && (
          <Callout tone={isEmpty ? "plain" : "good"}>
            <b>{isEmpty ? "Nothing is asserted." : "No conflict."}</b> {!isEmpty && formatMovedCount(checkResult)}
          </Callout>
        )}
        {checkResult?.warnings.map(({ message }) => (
          <Callout key={message} tone="caution">
            {message}
          </Callout>
        ))}
      </div>
      {checkResult && checkResult.parents.length + checkResult.equivalents.length > 0 && (
        <HierarchyGraph term={entry.proposal} checkResult={checkResult} />
      )}
      {checkResult && coverageGaps.length > 0 && (
        <p class="small soft">Checked without {coverageGaps.join(" and ")}.</p>
      )}
    </section>
  );
}

function formatMovedCount({ movedCount }: ProposalCheckResult): string {
  return movedCount === 0
    ? "No other class moves."
    : `${formatCount(movedCount, "other class moves", "other classes move")}.`;
}

export function ProblemText({ problem: { message, explanation = [] } }: { problem: ProposalProblem }): VNode {
  return (
    <>
      {message}
      {explanation.length > 0 && (
        <ul class="axioms" aria-label="Because">
          {explanation.map((axiom) => (
            <li key={axiom}>
              <Manchester text={axiom} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** Styles the keywords, so that labels need no quotes. */
export function Manchester({ text }: { text: string }): VNode {
  const segments = text.split(
    /('(?:[^'\\]|\\.)*'|(?<![^\s(])(?:and|or|not|some|only|value|SubClassOf|EquivalentTo|DisjointWith|Domain|Range|SubPropertyOf)(?=\s))/,
  );
  let depth = 0;
  const renderSegment = (segment: string, index: number): VNode | string => {
    // The labels and keywords that the pattern captured are at odd indices.
    if (index % 2 === 0) {
      depth += segment.split("(").length - segment.split(")").length;
      return segment;
    }
    if (segment.startsWith("'")) return segment.slice(1, -1).replace(/\\(.)/g, "$1");
    return (
      <i key={index} data-indent={segment === "and" ? "\u00a0".repeat(3 * Math.max(depth, 1)) : undefined}>
        {segment}
      </i>
    );
  };
  return <>{segments.map(renderSegment)}</>;
}

interface GraphNode extends LabeledEntity {
  readonly inferred?: boolean;
}

/** The term, with its direct parents above and its new children below. Other moved classes are listed underneath. */
function HierarchyGraph({ term, checkResult }: { term: LabeledEntity; checkResult: ProposalCheckResult }): VNode {
  const { parents, equivalents, moved, movedCount } = checkResult;
  const isChild = (movedClass: ProposalCheckResult["moved"][number]): boolean =>
    movedClass.parents.some(({ id }) => id === term.id);
  const children = moved.filter(isChild).map((child) => ({ ...child, inferred: true }));
  const listedMoves = moved.filter((movedClass, index) => index >= maxNodesPerRow || !isChild(movedClass));
  const above =
    parents.length > maxNodesPerRow ? [...parents.slice(0, maxNodesPerRow - 1), createOverflowNode(parents)] : parents;
  const below = children.slice(0, maxNodesPerRow);
  return (
    <figure class="graph" aria-label="Where the term lands">
      <GraphRow nodes={above} name="Parents" />
      <GraphEdges nodes={above} isAbove />
      <p class="tier">
        <span class="node own">{term.label}</span>
        {equivalents.map(({ id, label }) => (
          <span key={id} class="node twin" title={id}>
            = {label}
          </span>
        ))}
      </p>
      <GraphEdges nodes={below} />
      <GraphRow nodes={below} name="Classes that move under it" />
      {[...above, ...below].some(({ inferred }) => inferred) && <p class="legend">inferred</p>}
      {listedMoves.length > 0 && (
        <details>
          <summary>{formatCount(movedCount - below.length, below.length > 0 ? "more move" : "move")}</summary>
          <MovedClassList moves={listedMoves} />
        </details>
      )}
    </figure>
  );
}

export function MovedClassList({ moves }: { moves: BatchCheck["moved"] }): VNode {
  return (
    <ul class="axioms">
      {moves.slice(0, maxListedMoves).map(({ id, label, parents }) => (
        <li key={id}>
          {label ?? id} <i>under</i> {parents.map((parent) => parent.label ?? parent.id).join(", ")}
        </li>
      ))}
      {moves.length > maxListedMoves && <li>…</li>}
    </ul>
  );
}

function createOverflowNode(parents: readonly GraphNode[]): GraphNode {
  const rest = parents.slice(maxNodesPerRow - 1);
  const id = rest.map(({ label }) => label).join("\n");
  return { id, label: `${rest.length} more`, inferred: rest.every(({ inferred }) => inferred) };
}

function GraphRow({ nodes, name }: { nodes: readonly GraphNode[]; name: string }): VNode | null {
  if (nodes.length === 0) return null;
  return (
    <ul class="tier" aria-label={name}>
      {nodes.map(({ id, label, inferred }) => (
        <li key={id}>
          <span class={`node ${inferred ? "inferred" : ""}`} title={id}>
            {label}
            {inferred && <span class="unseen"> (inferred)</span>}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** A row's nodes have equal widths, so their centres are known without measuring. */
function GraphEdges({ nodes, isAbove }: { nodes: readonly GraphNode[]; isAbove?: boolean }): VNode | null {
  if (nodes.length === 0) return null;
  const [outerY, innerY] = isAbove ? [0, 10] : [10, 0];
  return (
    <svg class="edges" viewBox="0 0 100 10" preserveAspectRatio="none" aria-hidden="true">
      {nodes.map(({ id, inferred }, index) => {
        const x = (100 * (index + 0.5)) / nodes.length;
        return <path key={id} class={inferred ? "inferred" : ""} d={`M${x} ${outerY}C${x} 5 50 5 50 ${innerY}`} />;
      })}
    </svg>
  );
}
