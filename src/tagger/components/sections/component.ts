import { getHeadingFinder, type Heading } from "../../../text/headings.ts";
import { gapKind, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { Doc, DocSection } from "../../doc.ts";
import type { Section } from "../../entity.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";

type SectionType = Section["type"];

/** These sections are short lists, so a later paragraph is the rest of the note unless it starts with a bullet. */
const listTypes: ReadonlySet<SectionType> = new Set([
  "reason",
  "history",
  "family",
  "social",
  "allergies",
  "medications",
]);

/** Splits a note at its headings, and assigns each entity the type of its section. */
export function createSectionsComponent({ table, config }: ComponentContext): Component {
  return {
    name: "sections",
    requires: ["tokens", "bounds", "entities"],
    assigns: ["sections", "section"],
    process(doc: Doc): void {
      const headings = getHeadingFinder(doc.lang, table, config.cues).findHeadings(doc.tokens, doc.bounds);
      doc.sections = createSections(doc, headings);
      let index = 0;
      for (const entity of doc.entities) {
        while (index < doc.sections.length && doc.sections[index].to <= entity.from) index++;
        if (index < doc.sections.length && doc.sections[index].from <= entity.from)
          entity.section = doc.sections[index].type;
      }
    },
  };
}

function createSections(doc: Doc, headings: readonly Heading[]): DocSection[] {
  const { tokens, continuedSection } = doc;
  const sections = headings.map((heading, index): DocSection => {
    const type = getSectionType(heading);
    const limit = headings[index + 1]?.start ?? tokens.count;
    return { type, from: heading.start, to: listTypes.has(type) ? findListEnd(tokens, heading, limit) : limit };
  });
  const firstStart = headings[0]?.start ?? tokens.count;
  if (continuedSection !== undefined && firstStart > doc.getOutputRange().from)
    sections.unshift({ type: continuedSection, from: 0, to: firstStart });
  return sections;
}

function getSectionType({ type, cue }: Heading): SectionType {
  if (type !== undefined) return type as SectionType;
  if (cue.effect === "historical") return "history";
  return cue.effect === "family" ? "family" : "other";
}

/** A list that starts on its heading's line ends with its paragraph. Any other runs to `limit`. */
function findListEnd({ gaps, flags }: Tokens, { bodyStart }: Heading, limit: number): number {
  if (gaps[bodyStart] >= gapKind.lineBreak) return limit;
  for (let token = bodyStart + 1; token < limit; token++)
    if (gaps[token] === gapKind.blankLine && !(flags[token] & (tokenFlag.bullet | tokenFlag.number))) return token;
  return limit;
}
