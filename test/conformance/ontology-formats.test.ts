import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { createRobotCommand } from "../../bench/java.ts";
import { runCommand } from "../../bench/measure.ts";
import { listFilesRecursively } from "../../src/io/files.ts";
import { classify } from "../../src/owl/classify.ts";
import { toOboId } from "../../src/owl/formats/obo/ids.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { obo, oboInOwl } from "../../src/owl/model/namespaces.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import { collectItems, createTempDirectory } from "../support/files.ts";
import { formatAxioms, getCanonicalContent } from "../support/ontologies.ts";

const formatsDirectory = getDataPath("formats");
const loadSamples = (...names: string[]) =>
  loadOntology(
    names.map((name) => join(formatsDirectory, name)),
    { ignoreMissingImports: true },
  );

describe("other projects' files", () => {
  const errorByInvalidFile: Record<string, RegExp> = {
    // OBO 1.4 forbids it, and the OWL API has this file as a negative test.
    "owlapi/single_intersection_of_tag_test.obo": /:4: AX301 .* single intersection_of/,
  };
  const files = listFilesRecursively(formatsDirectory)
    .map((path) => relative(formatsDirectory, path))
    .filter((name) => /\.(obo|owl|ofn|ttl|json)$/.test(name) && !name.endsWith("schema.json"));
  const releases = [
    ...readdirSync(join(formatsDirectory, "rf2")).filter((name) => name.startsWith("SnomedCT")),
    "snowstorm/dummy-snomed-content/RF2Release",
    "snowstorm/dummy-snomed-content/conversion-to-complete-owl",
  ].map((name) => `rf2/${name}`);

  test.each([...files, ...releases].filter((name) => !(name in errorByInvalidFile)))(
    "%s loads and classifies",
    async (name) => {
      const ontology = await loadSamples(name);
      expect([...classify(ontology).records()]).toHaveLength(ontology.listEntities("class").length);
    },
  );

  test.each(Object.entries(errorByInvalidFile))("%s is rejected", (name, reason) =>
    expect(loadSamples(name)).rejects.toThrow(reason),
  );
});

describe("one excerpt of GO in five formats", () => {
  const readExcerpt = async (extension: string) => {
    const ontology = await loadSamples(`oak-go-nucleus/go-nucleus.${extension}`);
    return { ...getCanonicalContent(ontology), taxonomy: [...classify(ontology).records()] };
  };

  test.each(["owl", "owl.ttl"])("%s equals the functional syntax", async (extension) => {
    const expected = await readExcerpt("ofn");
    expect(Object.keys(expected.terms)).toHaveLength(204);
    expect(await readExcerpt(extension)).toEqual(expected);
  });

  test.each(["obo", "json", "ofn", "owl", "owl.ttl"])("%s is a vocabulary", async (extension) => {
    const entries = await collectItems(
      readVocabulary({ path: join(formatsDirectory, `oak-go-nucleus/go-nucleus.${extension}`) }),
    );
    expect(entries.flat()).toContainEqual({ id: "GO:0005634", name: "cell nucleus", scope: "exact" });
  });

  test("the OBO file has the same axioms, and agrees on the 176 classes that it names", async () => {
    const [obo, expected] = [await readExcerpt("obo"), await readExcerpt("ofn")];
    expect(Object.keys(obo.terms)).toHaveLength(176);
    expect(obo.axioms).toEqual(expected.axioms);
    expect(expected.terms).toMatchObject(obo.terms);
    expect(expected.taxonomy).toEqual(expect.arrayContaining(obo.taxonomy));
  });

  test("the JSON file has the same terms and taxonomy, with 49 of the 63 logical definitions", async () => {
    const [json, expected] = [await readExcerpt("json"), await readExcerpt("ofn")];
    expect(json.terms).toEqual(expected.terms);
    expect(json.taxonomy).toEqual(expected.taxonomy);
    expect(json.axioms.filter((axiom) => !expected.axioms.includes(axiom))).toEqual([]);
    expect(json.axioms.filter((axiom) => /^EquivalentClasses.*Intersection/.test(axiom))).toHaveLength(49);
  });
});

describe("what real ROBOT converts", () => {
  const convertWithRobot = (input: string, ...extensions: string[]) => {
    const directory = createTempDirectory();
    const outputs = extensions.map((extension) => join(directory, `converted.${extension}`));
    runCommand(
      createRobotCommand("merge", "--input", input, ...outputs.flatMap((output) => ["convert", "--output", output])),
    );
    return outputs;
  };

  test.each(["test/fixtures/every-construct.ofn", join(formatsDirectory, "oak-go-nucleus/go-nucleus.ofn")])(
    "%s reads the same as OWL/XML, RDF/XML, Turtle and functional syntax",
    async (input) => {
      const expected = getCanonicalContent(await loadOntology([input]));
      for (const output of convertWithRobot(input, "owx", "owl", "ttl", "ofn")) {
        expect(getCanonicalContent(await loadOntology([output])), output).toEqual(expected);
      }
    },
  );

  test.each(["formats/pronto/pato.obo", "formats/owlapi/cardinality.obo"])(
    "%s gives the axioms and terms that the OWL API finds in it",
    async (name) => {
      const expected = getCanonicalContent(await loadOntology(convertWithRobot(getDataPath(name), "ofn")));
      const { axioms, terms } = getCanonicalContent(await loadOntology([getDataPath(name)]));
      expect(axioms).toEqual(expected.axioms);
      expect(expected.terms).toMatchObject(terms);
    },
  );

  const writeInput = (name: string, text: string) => join(createTempDirectory({ [name]: text }), name);

  test.each(["ex", "http://example.org/ex.owl"])("OBO ids in the ontology %s get ROBOT's IRIs", async (name) => {
    const classIds = [
      "EX:lung_disease",
      "MY_ORG:a_b",
      "EX:a/b",
      "EX:a+b(c)",
      "EX:a:b",
      "lab:a_b",
      "lab:a/b",
      "bare_id",
    ];
    const typedefs = [
      ["near"],
      ["a", "BFO:1", "RO:2", "RO:3"],
      ["b", "Z:4", "BFO:5", "BFO:6"],
      ["c", "Z:7", "A:8"],
      ["R:9", "RO:10"],
      ["R:11", "BFO:12"],
    ];
    const lines = [
      `format-version: 1.2\nidspace: lab https://example.org/lab/\nontology: ${name}\n\n[Term]\nid: EX:1`,
      ...classIds.map((id) => `is_a: ${id}`),
      ...typedefs.map(([id]) => `relationship: ${id} EX:2`),
      ...typedefs.flatMap(([id, ...xrefs]) => [`\n[Typedef]\nid: ${id}`, ...xrefs.map((xref) => `xref: ${xref}`)]),
    ];
    const input = writeInput("ids.obo", `${lines.join("\n")}\n`);
    const expected = getCanonicalContent(await loadOntology(convertWithRobot(input, "ofn")));
    expect(getCanonicalContent(await loadOntology([input])).axioms).toEqual(expected.axioms);
  });

  test("ROBOT resolves each id that axiomine writes to the original IRI", async () => {
    const iris = ["EX_#lung_disease", "EX#_a_b", "EX_a_b", "EX_a%2Fb", "EX_a+b", "EX_é", "MY_ORG_2"].map(
      (name) => obo + name,
    );
    const stanzas = iris.map((iri) => `[Term]\nid: ${toOboId(iri, new Map())}\n`);
    const input = writeInput("ids.obo", ["format-version: 1.2\nontology: ex\n", ...stanzas].join("\n"));
    expect(Object.keys(getCanonicalContent(await loadOntology(convertWithRobot(input, "ofn"))).terms).sort()).toEqual(
      iris.sort(),
    );
  });

  test("the OBO header that ROBOT writes for an ontology with a label is read", async () => {
    const annotations = `Annotation(rdfs:label "Example") Annotation(<${oboInOwl}domain> "anatomy")`;
    const axiom = `Declaration(Class(<${obo}EX_1>)) Declaration(Class(<${obo}EX_2>)) SubClassOf(<${obo}EX_1> <${obo}EX_2>)`;
    const outputs = convertWithRobot(writeInput("ex.ofn", `Ontology(<${obo}ex.owl> ${annotations} ${axiom})`), "obo");
    expect(readFileSync(outputs[0], "utf8")).toContain("\nname: Example\n");
    expect(formatAxioms(await loadOntology(outputs))).toEqual(["EX:1 SubClassOf EX:2"]);
  });
});

test("stated relationships become the axioms that SNOMED International's own conversion gives", async () => {
  const directory = "rf2/snowstorm/dummy-snomed-content";
  const converted = await loadSamples(`${directory}/conversion-to-complete-owl`);
  expect(formatAxioms(await loadSamples(`${directory}/RF2Release`))).toEqual(
    expect.arrayContaining(formatAxioms(converted)),
  );
});

test.each([
  ["mesh/desc-samples.xml", 43, { id: "MESH:D000001", name: "Calcimycin", group: "CHEM", scope: "label" }],
  ["mesh/supp-samples.xml", 19, { id: "MESH:C025735", name: "Aeron", group: "CHEM", scope: "label" }],
  ["rrf/MRCONSO.RRF", 2, { id: "UMLS:C0000005", name: "(131)I-Macroaggregated Albumin", group: "CHEM" }],
])("%s is a vocabulary of %i concepts", async (name, count, first) => {
  const entries = (await collectItems(readVocabulary({ path: join(formatsDirectory, name) }))).flat();
  expect(new Set(entries.map(({ id }) => id)).size).toBe(count);
  expect(entries[0]).toEqual(first);
});
