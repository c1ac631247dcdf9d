import type { Source } from "../../io/source.ts";
import { copyString } from "../../owl/model/document.ts";
import { readRrfRows } from "../../terminology/formats/rrf.ts";
import type { EquivalentIds, TextDefinition } from "./sources.ts";

export function isMrdef(head: string): boolean {
  return /^\s*C[\dL]\d+\|A\d+\|AT\d+\|/.test(head);
}

/** The definitions in MRDEF that come from one vocabulary and are not suppressed. */
export async function readMrdef(source: Source, vocabulary: string): Promise<TextDefinition[]> {
  const definitions: TextDefinition[] = [];
  for await (const rows of readRrfRows(source, "MRDEF", 8)) {
    for (const [cui, , , , sourceVocabulary, text, suppress] of rows) {
      if (sourceVocabulary === vocabulary && suppress === "N")
        definitions.push({ id: copyString(`UMLS:${cui}`), text: copyString(text) });
    }
  }
  return definitions;
}

/** Column indices in MRCONSO. */
const [cuiColumn, vocabularyColumn, termTypeColumn, codeColumn, suppressColumn] = [0, 11, 12, 13, 16];

/** A MeSH record also lists narrower concepts under its code, and its scope note does not define those. */
const meshHeadings = new Set(["MH", "NM"]);

/** Returns each CUI in MRCONSO that has codes which satisfy `isRelevantId`, with those codes. */
export async function readSharedCuis(source: Source, isRelevantId: (id: string) => boolean): Promise<EquivalentIds[]> {
  const codesByCui = new Map<string, string[]>();
  for await (const rows of readRrfRows(source, "MRCONSO", 18)) {
    for (const row of rows) {
      if (row[suppressColumn] !== "N" || (row[vocabularyColumn] === "MSH" && !meshHeadings.has(row[termTypeColumn])))
        continue;
      const id = row[codeColumn].includes(":") ? row[codeColumn] : `${row[vocabularyColumn]}:${row[codeColumn]}`;
      if (!codesByCui.get(row[cuiColumn])?.includes(id) && isRelevantId(id))
        codesByCui.getOrInsert(copyString(row[cuiColumn]), []).push(copyString(id));
    }
  }
  return Array.from(codesByCui, ([concept, ids]) => [`UMLS:${concept}`, ...ids]);
}
