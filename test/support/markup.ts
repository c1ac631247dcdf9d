import { join } from "node:path";
import { createTagger, type Entity, type TaggerOptions } from "../../src/index.ts";
import { createTempDirectory } from "./files.ts";

/**
 * Parses "[kidney](ANAT V:1)" annotations, which may nest. The attributes after the group are concept ids and assertion
 * flags.
 */
export function parseMarkup(markup: string) {
  let text = "";
  const starts: number[] = [];
  const annotations: { span: [number, number]; group: string; attributes: string[] }[] = [];
  for (const [token, label] of markup.matchAll(/\]\(([^)]*)\)|./gsu)) {
    if (token === "[") starts.push(text.length);
    else if (label === undefined) text += token;
    else {
      const [group, ...attributes] = label.split(" ");
      annotations.push({ span: [starts.pop() as number, text.length], group, attributes });
    }
  }
  return { text, annotations };
}

/** Returns an entity's attributes as the markup lists them: concept ids, then the assertion flags that are set. */
export function getEntityAttributes({ concepts, assertion }: Entity) {
  const flags = (["negated", "hypothetical", "family"] as const).filter((flag) => assertion[flag]);
  return [...concepts.map(({ id }) => id), ...flags];
}

/** Creates a tagger whose vocabulary has `rows`, each of the form "V:1 DISO some name". */
export function createTestTagger(rows: readonly string[], options: TaggerOptions = {}) {
  const table = ["id\tgroup\tlabel", ...rows.map((row) => row.replace(/^(\S+) (\S*) /, "$1\t$2\t"))].join("\n");
  return createTagger({ vocabularies: [join(createTempDirectory({ "terms.tsv": table }), "terms.tsv")], ...options });
}
