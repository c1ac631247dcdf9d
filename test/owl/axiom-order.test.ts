import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createDefiner } from "../../src/definer/create.ts";
import { explain } from "../../src/owl/explain.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { selectByLanguage } from "../../src/owl/model/term.ts";
import { defineCell } from "../definer/support.ts";
import { createTempDirectory } from "../support/files.ts";
import { createOfnDocument, loadOntologyText } from "../support/ontologies.ts";

const declareClass = (id: number, label: string) =>
  `Declaration(Class(:${id})) AnnotationAssertion(rdfs:label :${id} ${label})`;

test("the label and the definition of a class with several do not depend on axiom order", async () => {
  const axioms = ["liver", "hepar"].map(
    (text) =>
      `${declareClass(1, `"${text}"`)} AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0000115> :1 "${text}")`,
  );
  for (const ordered of [axioms, axioms.toReversed()]) {
    const ontology = await loadOntologyText(createOfnDocument(ordered.join("\n")));
    const [entity] = ontology.listEntities("class");
    expect([ontology.label(entity), selectByLanguage(ontology.getTerm(entity).definitions, "en")?.text]).toEqual([
      "hepar",
      "hepar",
    ]);
  }
});

test("a label in an earlier file takes precedence over one in a later file", async () => {
  const directory = createTempDirectory({
    "a.owl": createOfnDocument(declareClass(1, '"liver"')),
    "b.owl": createOfnDocument(declareClass(1, '"hepar"')),
  });
  const ontology = await loadOntology([join(directory, "a.owl"), join(directory, "b.owl")]);
  expect(ontology.label(ontology.listEntities("class")[0])).toBe("liver");
});

test("an English name refers to the class with the English label, not to a French homograph", async () => {
  const axioms = [
    declareClass(1, '"cell"@en'),
    declareClass(2, '"pain"@fr'),
    declareClass(3, '"pain"@en'),
    'Declaration(ObjectProperty(:100)) AnnotationAssertion(rdfs:label :100 "causes"@en)',
  ];
  for (const ordered of [axioms, axioms.toReversed()]) {
    const text = createOfnDocument(ordered.join("\n"));
    const proposal = await defineCell(text, "A cell that causes pain.");
    expect(proposal).toMatchObject({ kind: "equivalent", restrictions: [{ filler: { id: "X:3" } }] });
    const ontology = await loadOntologyText(text);
    expect(explain(ontology, "pain", "X:3").entailed).toBe(true);
    expect(explain(ontology, "pain", "X:2", { lang: "fr" }).entailed).toBe(true);
  }
});

test("proposals and their scores do not depend on the order of stanzas", async () => {
  const [header, ...stanzas] = readFileSync("examples/diseases.obo", "utf8")
    .trim()
    .split(/\n\n(?=\[)/);
  const terms = [
    { label: "bacterial pneumonia", definition: "A pneumonia caused by bacteria." },
    { label: "renal carcinoma", definition: "A carcinoma of the kidney." },
  ];
  const defineWithStanzas = async (ordered: string[]) =>
    createDefiner(await loadOntologyText(`${[header, ...ordered].join("\n\n")}\n`)).define(terms);
  expect(await defineWithStanzas(stanzas.toReversed())).toEqual(await defineWithStanzas(stanzas));
});
