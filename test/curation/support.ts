import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ApplyOptions, applyProposals } from "../../src/curation/apply.ts";
import type { Submission } from "../../src/curation/patch/submission.ts";
import { createDefiner } from "../../src/definer/create.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { createTempDirectory } from "../support/files.ts";
import { createProposal, getAddedLines } from "../support/patches.ts";

export const liverCellDefinition = "A cell that is part of the liver.";
export const liverCellProposal = createProposal("X:9", "test cell", "cell [X:1] and part of [X:100] some liver [X:2]");
export const liverCellOboLines = ["intersection_of: X:1 ! cell\n", "intersection_of: X:100 X:2 ! part of liver\n"];
export const liverCellOfnAxiom =
  "EquivalentClasses(obo:X_9 ObjectIntersectionOf(obo:X_1 ObjectSomeValuesFrom(obo:X_100 obo:X_2)))";

const labels = { 1: "cell", 2: "liver", 3: "kidney", 4: "digestion", 5: "abdomen", 9: "test cell" };

/**
 * Returns the small base ontology. `extraClauses` maps a local id to lines, separated by " / ", to add to its stanza.
 */
export function createBaseObo(extraClauses: Record<number, string> = {}, header = "") {
  const localIds = [...new Set([...Object.keys(labels), ...Object.keys(extraClauses)])].sort();
  const stanzas = localIds.map((localId) => [
    "[Term]",
    `id: X:${localId}`,
    labels[localId] && `name: ${labels[localId]}`,
    extraClauses[localId],
  ]);
  const blocks = [
    ["format-version: 1.2", header, "ontology: x"],
    ...stanzas,
    ["[Typedef] / id: X:100 / name: part of"],
  ];
  return blocks.map((lines) => `${lines.filter(Boolean).join("\n").replaceAll(" / ", "\n")}\n\n`).join("");
}

export function createBaseOfn(extraAxioms = "", header = "") {
  const declarations = Object.keys(labels).map((localId) => `Declaration(Class(obo:X_${localId}))\n`);
  const names = Object.entries({ ...labels, 100: "part of" }).map(
    ([localId, label]) => `AnnotationAssertion(rdfs:label obo:X_${localId} "${label}")\n`,
  );
  return `Prefix(obo:=<http://purl.obolibrary.org/obo/>)\nOntology(<urn:example:x>\n${header}${declarations.reverse().join("")}Declaration(ObjectProperty(obo:X_100))\n${names.join("")}${extraAxioms}\n)\n`;
}

/** Writes an edit file with `content`, and `otherFiles` in the same directory. */
export function createEditFile(content: string, otherFiles: Record<string, string> = {}) {
  const directory = createTempDirectory({ "edit.owl": content, ...otherFiles });
  const path = join(directory, "edit.owl");
  const read = () => readFileSync(path, "utf8");
  const apply = (proposals: readonly Submission[], options?: ApplyOptions) => applyProposals(proposals, path, options);
  const define = async (definition?: string) =>
    createDefiner(await loadOntology([path])).define([{ id: "X:9", label: "test cell", definition }]);
  return { directory, path, read, apply, define, getAddedLines: () => getAddedLines(content, read()) };
}
