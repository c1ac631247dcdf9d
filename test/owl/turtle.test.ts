import { expect, test } from "vitest";
import { readTurtle } from "../../src/owl/formats/rdf/turtle.ts";
import { obo, owl, rdfs } from "../../src/owl/model/namespaces.ts";
import { Ontology } from "../../src/owl/model/ontology.ts";
import { createTextSource } from "../support/files.ts";
import { formatAxioms } from "../support/ontologies.ts";

async function loadTurtle(turtle: string) {
  const ontology = new Ontology();
  const addAxioms = await readTurtle(createTextSource(turtle, 1 << 16), ontology, ontology.addDocument("input"));
  addAxioms();
  return ontology;
}

test.each([
  ["<s> <p> <o> .\n<s> x:p\n<o> .", /:2: AX301 .*Undefined prefix "x:"/],
  ["<s> <p>\n<o>\n<s> <p> <o> .", /:3: AX301 .*Expected punctuation to follow "o"/],
  ['<s> <p>\n"a\n" .', /:2: AX301/],
  ['<s> <p>\n"\\q" .\n', /:2: AX301/],
  ["<s> <p>\n<a b> .\n", /:2: AX301/],
  ["<s> <p> <o> .\r<s> <p> .\r", /:2: AX301 .*Expected entity/],
  ["<s> <p> <o> ;\n<p>", /:2: AX302/],
  [`<s> <p>\n${"[ <p> ".repeat(100_000)}.`, /:2: AX304/],
])("invalid document %# is rejected with its line", (turtle, message) =>
  expect(loadTurtle(turtle)).rejects.toThrow(message),
);

test("a blank node keeps its identity across batches and prefix declarations", async () => {
  const labels = Array.from({ length: 2000 }, (_, index) => `<${obo}X_${index}> <${rdfs}label> "é" .`);
  const ontology = await loadTurtle(`<${obo}X_1> <${rdfs}subClassOf> _:é . ${labels.join("\n")}
    _:é <${owl}onProperty> <${obo}X_2> . @prefix : <${obo}X_> . _:é <${owl}someValuesFrom> :3 .`);
  expect(formatAxioms(ontology)).toEqual(["X:1 SubClassOf X:2 some X:3"]);
});

test("an invalid expression is reported on the line of its triple", () =>
  expect(loadTurtle(`\n<a> <${rdfs}subClassOf> _:b .\n_:b <${owl}onProperty> <p> .\n`)).rejects.toThrow(/:2: AX301/));
