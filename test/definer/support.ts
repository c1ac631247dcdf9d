import { join } from "node:path";
import { formatConjunctLabels } from "../../src/curation/formats/pretty.ts";
import { createDefiner } from "../../src/definer/create.ts";
import type { Proposal, TermToDefine } from "../../src/definer/proposal.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { createTempDirectory } from "../support/files.ts";

/** Returns an OBO stanza. ` / ` separates the lines of `extraLines`. */
export const formatTerm = (id: string, name: string, extraLines = "") =>
  `[Term]\nid: ${id}\nname: ${name}\n${extraLines.replaceAll(" / ", "\n")}\n\n`;

export const formatTypedef = (id: string, name: string, extraLines = "") =>
  formatTerm(id, name, extraLines).replace("Term", "Typedef");

/** Five classes and a relation, with no logical axioms. */
export const baseObo = [
  "format-version: 1.2\n\n",
  ...["cell", "liver", "kidney", "digestion", "abdomen"].map((name, index) => formatTerm(`X:${index + 1}`, name)),
  formatTypedef("X:100", "part of"),
].join("");

export function loadOntologyText(text: string, name = "base.obo") {
  return loadOntology([join(createTempDirectory({ [name]: text }), name)]);
}

export async function defineAll(ontology: string, terms: TermToDefine[]) {
  return createDefiner(await loadOntologyText(ontology)).define(terms);
}

export async function defineCell(ontology: string, definition = "A cell that is part of the liver.") {
  return (await defineAll(ontology, [{ id: "X:9", label: "test cell", definition }]))[0];
}

/**
 * Formats a proposal as, for example, `≡ cell, 'part of' some liver`. A non-defining conjunct is in square brackets.
 */
export function formatLogic({ kind, parents, restrictions }: Proposal) {
  const conjuncts = [...parents, ...restrictions].map((conjunct) =>
    conjunct.defining === false ? `[${formatConjunctLabels(conjunct)}]` : formatConjunctLabels(conjunct),
  );
  return `${{ equivalent: "≡", subclass: "⊑", none: "none" }[kind]} ${conjuncts.join(", ")}`.trim();
}

export const getProblemCodes = ({ problems }: Proposal) => problems.map(({ code }) => code);
export const getUnmappedTexts = ({ unmapped }: Proposal) => unmapped.map(({ text }) => text);
