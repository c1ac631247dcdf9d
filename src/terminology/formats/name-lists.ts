import { parseJsonObject } from "../../io/jsonl.ts";
import { countLineBreaks, readAllText, type Source } from "../../io/source.ts";
import { createInvalidVocabularyError } from "../errors.ts";
import type { VocabularyEntry } from "../vocabulary.ts";

/** Whether the text starts as `{"id": ["name"` or `{"id": "name"`. */
export function isNameLists(head: string): boolean {
  return /^\s*\{\s*"(?!@|\$)[^"]+"\s*:\s*(?:\[\s*)?"/.test(head);
}

/** Reads a JSON object from each id to its name or names. */
export async function readNameLists(source: Source): Promise<VocabularyEntry[]> {
  const text = await readAllText(source);
  const namesById = parseJsonObject(text);
  const hint = 'Give one complete object such as {"N02BE01": ["paracetamol", "Doliprane"]}.';
  if (namesById === undefined) {
    throw createInvalidVocabularyError(
      { file: source.name, line: countLineBreaks(text.trimEnd()) + 1 },
      "The file is not one valid JSON object.",
      hint,
    );
  }
  return Object.entries(namesById).flatMap(([id, value]) => {
    const names: unknown[] = [value].flat();
    if (!names.every((name) => typeof name === "string")) {
      const line = countLineBreaks(text.slice(0, text.indexOf(JSON.stringify(id)))) + 1;
      throw createInvalidVocabularyError(
        { file: source.name, line },
        `"${id}" is not mapped to a name or an array of names.`,
        hint,
      );
    }
    return names.map((name): VocabularyEntry => ({ id: id.trim(), name: name.trim(), scope: "exact" }));
  });
}
