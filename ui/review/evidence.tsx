import type { VNode } from "preact";
import type { QueueEntry } from "../../src/curation/review/decision.ts";

const hueCount = 5;

/** Returns the CSS class that colours a conjunct and its evidence. The conjunct's number also links the two. */
export function getHueClass(conjunctIndex: number): string {
  return `hue-${conjunctIndex % hueCount}`;
}

/**
 * The label or definition, with the evidence of each non-rejected conjunct highlighted and unmapped words underlined.
 */
export function EvidenceText({
  entry: { proposal, decision },
  field,
}: {
  entry: QueueEntry;
  field: "label" | "definition";
}): VNode {
  const characters = [...proposal[field]];
  const highlights = decision.conjuncts.flatMap(({ evidence, rejected }, conjunctIndex) =>
    evidence.flatMap((item) =>
      "span" in item && item.field === field && !rejected ? { span: item.span, conjunctIndex } : [],
    ),
  );
  const unmapped = field === "definition" ? proposal.unmapped.map(({ span }) => span) : [];
  const offsets = [0, characters.length, ...highlights.flatMap(({ span }) => span), ...unmapped.flat()];
  const boundaries = [...new Set(offsets)].sort((a, b) => a - b);
  const segments = boundaries.slice(1).map((end, index) => {
    const start = boundaries[index];
    const text = characters.slice(start, end).join("");
    const covering = highlights.filter(({ span }) => span[0] <= start && end <= span[1]);
    if (covering.length === 0) {
      const isUnmapped = unmapped.some(([unmappedStart, unmappedEnd]) => unmappedStart <= start && end <= unmappedEnd);
      return isUnmapped ? <u key={start}>{text}</u> : text;
    }
    const [narrowest] = covering.toSorted((a, b) => a.span[1] - a.span[0] - (b.span[1] - b.span[0]));
    const endingNumbers = new Set(
      covering.filter(({ span }) => span[1] === end).map(({ conjunctIndex }) => conjunctIndex + 1),
    );
    return (
      <mark
        key={start}
        class={getHueClass(narrowest.conjunctIndex)}
        data-numbers={[...endingNumbers].join(",") || undefined}
      >
        {text}
      </mark>
    );
  });
  return <>{segments}</>;
}
