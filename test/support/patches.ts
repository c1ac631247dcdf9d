import { parseLogicCell } from "../../src/curation/formats/cells.ts";
import type { Proposal } from "../../src/definer/proposal.ts";

/** Creates a proposal from the table's two logic cells, `equivalent` and `subclass`. */
export function createProposal(
  id: string,
  label: string,
  equivalent: string,
  subclass = "",
  overrides: Partial<Proposal> = {},
) {
  const [defining, nonDefining] = [parseLogicCell(equivalent, {}), parseLogicCell(subclass, {}, 100)];
  const markNonDefining = <Conjunct>(conjunct: Conjunct) =>
    equivalent === "" ? conjunct : { ...conjunct, defining: false as const };
  return {
    id,
    label,
    definition: "",
    kind: equivalent ? "equivalent" : subclass ? "subclass" : "none",
    parents: [...defining.parents, ...nonDefining.parents.map(markNonDefining)],
    restrictions: [...defining.restrictions, ...nonDefining.restrictions.map(markNonDefining)],
    unmapped: [],
    problems: [],
    considered: { parents: [], restrictions: [] },
    similar: [],
    ...overrides,
  } satisfies Proposal;
}

/** Returns the lines that `after` adds to `before`, with their line endings. Throws if any other byte differs. */
export function getAddedLines(before: string, after: string) {
  const originalLines = before.split(/(?<=\n)/);
  let nextIndex = 0;
  const added = after.split(/(?<=\n)/).filter((line) => line !== originalLines[nextIndex] || nextIndex++ < 0);
  if (nextIndex < originalLines.length)
    throw new Error(`Line ${nextIndex + 1} was changed or removed: ${originalLines[nextIndex]}`);
  return added;
}

/** Strings that contain metacharacters of at least one export format. */
export const specialCharacterTexts = [
  '=HYPERLINK("x")',
  "+1 cell",
  'the "so-called" cell',
  "cell {a=b} ! c",
  "two\nlines\tand a tab",
  "back\\slash\\n",
  "a|b, c; 100% [d] (e)",
  "'Bowman's' and some β 🧫",
];

/** Returns `text` as it is written in a label or a synonym. */
export const normalizeName = (text: string) => text.replace(/[\n\t]/g, " ");
