import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AxiomineError } from "../../src/core/error.ts";
import { limits } from "../../src/core/limits.ts";
import { detectFormat } from "../../src/owl/formats/detect.ts";
import { readOboGraphs } from "../../src/owl/formats/obographs/read.ts";
import { readFunctional } from "../../src/owl/formats/ofn/read.ts";
import { readOwlXml } from "../../src/owl/formats/owlxml.ts";
import { readRdfXml } from "../../src/owl/formats/rdf/rdfxml.ts";
import { readTurtle } from "../../src/owl/formats/rdf/turtle.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { toFunctional } from "../../src/owl/model/functional.ts";
import { obo, owl, rdf, rdfs, standardPrefixes } from "../../src/owl/model/namespaces.ts";
import { Ontology } from "../../src/owl/model/ontology.ts";
import { createTempDirectory, createTextSource } from "../support/files.ts";
import { createOfnDocument, formatAxioms, getCanonicalContent, loadOntologyText } from "../support/ontologies.ts";

const createTurtle = (body: string) =>
  `@prefix : <${obo}X_> .\n@prefix owl: <${owl}> . @prefix rdf: <${rdf}> . @prefix rdfs: <${rdfs}> .\n${body}\n`;
const createRdfXml = (body: string, entities = `<!ENTITY obo "${obo}"><!ENTITY x "&obo;X_">`) =>
  `<?xml version="1.0"?>\n<!DOCTYPE rdf:RDF [${entities}]>\n<rdf:RDF xmlns:rdf="${rdf}" xmlns:rdfs="${rdfs}" xmlns="${owl}">\n${body}\n</rdf:RDF>`;

/** One ontology in each syntax. */
const samples = {
  ofn: [
    readFunctional,
    createOfnDocument(`# a comment
      AnnotationAssertion(rdfs:label :1 "a \\"cell\\""^^xsd:string)
      EquivalentClasses(:1 ObjectIntersectionOf(:2 ObjectSomeValuesFrom(:100 <${obo}X_3>)))
      SubObjectPropertyOf(ObjectPropertyChain(:102 :100) :102)`),
  ],
  turtle: [
    readTurtle,
    createTurtle(`:1 a owl:Class ; rdfs:label 'a "cell"' ;
      owl:equivalentClass [ owl:intersectionOf (:2 [ owl:onProperty :100 ; owl:someValuesFrom :3 ]) ] .
      :102 owl:propertyChainAxiom (:102 :100) .`),
  ],
  rdfxml: [
    readRdfXml,
    createRdfXml(`<Class rdf:about="&x;1" rdfs:label="a &quot;cell&quot;"><equivalentClass rdf:parseType="Resource">
      <intersectionOf rdf:parseType="Collection"><Class xml:base="${obo}" rdf:about="X_2"/><rdf:Description rdf:nodeID="n"/></intersectionOf>
      </equivalentClass></Class>
      <Restriction rdf:nodeID="n"><onProperty rdf:resource="&x;100"/><someValuesFrom><Class rdf:about="&x;3"/></someValuesFrom></Restriction>
      <ObjectProperty rdf:about="&x;102"><propertyChainAxiom rdf:parseType="Collection">
      <rdf:Description rdf:about="&x;102"/><rdf:Description rdf:about="&x;100"/></propertyChainAxiom></ObjectProperty>`),
  ],
  owlxml: [
    readOwlXml,
    `<Ontology xmlns="${owl}" xml:base="${obo}"><Prefix name="x" IRI="${obo}X_"/>
      <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>X_1</IRI><Literal><![CDATA[a "cell"]]></Literal></AnnotationAssertion>
      <EquivalentClasses><Class IRI="X_1"/><ObjectIntersectionOf><Class abbreviatedIRI="x:2"/>
      <ObjectSomeValuesFrom><ObjectProperty IRI="X_100"/><Class IRI="X_3"/></ObjectSomeValuesFrom></ObjectIntersectionOf></EquivalentClasses>
      <SubObjectPropertyOf><ObjectPropertyChain><ObjectProperty IRI="X_102"/><ObjectProperty IRI="X_100"/></ObjectPropertyChain>
      <ObjectProperty IRI="X_102"/></SubObjectPropertyOf></Ontology>`,
  ],
  obographs: [
    readOboGraphs,
    `{"graphs": [{"meta": {"subsets": ["}"]},
      "logicalDefinitionAxioms": [{"definedClassId": "X:1", "genusIds": ["X:2"], "restrictions": [{"propertyId": "X:100", "fillerId": "X:3"}]}],
      "propertyChainAxioms": [{"predicateId": "X:102", "chainPredicateIds": ["X:102", "X:100"]}],
      "nodes": [{"id": "${obo}X_1", "lbl": "a \\"cell\\"", "type": "CLASS"}]}]}`,
  ],
} as const;

describe.each(Object.entries(samples))("%s", (format, [read, text]) => {
  const readInChunks = async (input: string, chunkSize: number) => {
    const ontology = new Ontology();
    (await read(createTextSource(input, chunkSize), ontology, ontology.addDocument("input")))?.();
    return ontology;
  };

  test("is detected by content, and gives the same ontology as the other syntaxes", async () => {
    const ontology = await loadOntologyText(text);
    expect(detectFormat(text)).toBe(format);
    expect(formatAxioms(ontology)).toEqual([
      "X:1 EquivalentTo X:2 and (X:100 some X:3)",
      "X:102 o X:100 SubPropertyOf X:102",
    ]);
    expect(ontology.label(ontology.find("X:1") as number)).toBe('a "cell"');
  });

  test.each([1, 2, 7])("reads the same in chunks of %i", async (chunkSize) => {
    expect(getCanonicalContent(await readInChunks(text, chunkSize))).toEqual(
      getCanonicalContent(await loadOntologyText(text)),
    );
  });

  test("is rejected with a line number wherever it is truncated", async () => {
    for (let length = 1; length < text.trim().length; length++) {
      const prefix = text.slice(0, length);
      // Turtle has no terminator, so truncation between statements leaves a valid file.
      if (format === "turtle" && /\s\.\s*$/.test(prefix)) continue;
      await expect(readInChunks(prefix, 64), prefix).rejects.toThrow(/^input:\d+: AX30\d/);
    }
  });

  test("never crashes on a corrupt file", async () => {
    const mutation = fc.tuple(fc.nat(text.length), fc.nat(12), fc.constantFrom("", ...'()<>"[]{},:/&1', "null"));
    await fc.assert(
      fc.asyncProperty(mutation, async ([offset, length, patch]) => {
        const corrupted = text.slice(0, offset) + patch + text.slice(offset + length);
        await readInChunks(corrupted, 64).then(formatAxioms, (error) => expect(error).toBeInstanceOf(AxiomineError));
      }),
      { numRuns: 500 },
    );
  });
});

test("every construct round-trips through functional syntax", async () => {
  const ontology = await loadOntologyText(readFileSync("test/fixtures/every-construct.ofn", "utf8"));
  const { syntax, axioms } = ontology;
  const written = axioms.map((axiom) => toFunctional(syntax, axiom, standardPrefixes)).join("\n");
  expect(axioms).toHaveLength(48);
  expect(getCanonicalContent(await loadOntologyText(createOfnDocument(written))).axioms).toEqual(
    getCanonicalContent(ontology).axioms,
  );
});

test("a blank node label never collides with one that the Turtle parser generates", async () => {
  const labelled = Array.from({ length: 5000 }, (_, index) => `_:n3-${index} owl:complementOf :3 .`).join(" ");
  const ontology = await loadOntologyText(createTurtle(`${labelled} :1 rdfs:subClassOf [ owl:complementOf :2 ] .`));
  expect(formatAxioms(ontology)).toEqual(["X:1 SubClassOf not X:2"]);
});

test("a label is selected by language, in any order", async () => {
  for (const labels of ['"douleur"@fr, "pain"@en-GB', '"pain"@en-GB, "douleur"@fr']) {
    const ontology = await loadOntologyText(createTurtle(`:31 a owl:Class ; rdfs:label ${labels} .`));
    const id = ontology.find("X:31") as number;
    expect([ontology.label(id), ontology.label(id, "fr"), ontology.label(id, "de")]).toEqual([
      "pain",
      "douleur",
      "pain",
    ]);
  }
});

test("a null in OBO Graphs leaves superclasses and a warning, not a definition", async () => {
  const ontology = await loadOntologyText(samples.obographs[1].replace('"restrictions": [', '"restrictions": [null, '));
  expect(formatAxioms(ontology)).toEqual([
    "X:1 SubClassOf X:100 some X:3",
    "X:1 SubClassOf X:2",
    "X:102 o X:100 SubPropertyOf X:102",
  ]);
  expect(ontology.warnings).toMatchObject([{ code: "AX308", line: 2, message: expect.stringContaining("X:1") }]);
});

const createNestedExpression = (depth: number) =>
  createOfnDocument(`SubClassOf(:1 ${"ObjectSomeValuesFrom(:100 ".repeat(depth)}:2${")".repeat(depth)})`);
const repeatLevels = (formatLevel: (level: number) => string) =>
  Array.from({ length: 40 }, (_, level) => formatLevel(level)).join("");

test("an expression may nest up to the limit", async () => {
  expect((await loadOntologyText(createNestedExpression(limits.maxExpressionDepth - 1))).axioms).toHaveLength(1);
});

test.each([
  ["an undeclared prefix", createOfnDocument("SubClassOf(:1 go:2)"), /:3: AX303 .*"go:"/],
  ["a misspelt keyword", createOfnDocument("SubclassOf(:1 :2)"), /:3: AX301 "SubclassOf\(" is not part/],
  ["a missing operand", createOfnDocument("SubClassOf(:1)"), /:3: AX301 SubClassOf has too few/],
  ["an extra closing bracket", createOfnDocument("SubClassOf(:1 :2))\nSubClassOf(:2 :3)"), /:4: AX301/],
  ["deep nesting", createNestedExpression(100_000), /:3: AX304/],
  [
    "an expression that contains itself",
    createTurtle(":1 rdfs:subClassOf _:a . _:a owl:complementOf _:a ."),
    /:3: AX304/,
  ],
  ["a cyclic list", createTurtle(":1 owl:unionOf _:a . _:a rdf:first :2 ; rdf:rest _:a ."), /:3: AX304/],
  [
    "an expression that doubles at each level",
    createTurtle(
      `:1 rdfs:subClassOf _:0 . ${repeatLevels((level) => `_:${level} owl:unionOf (_:${level + 1} _:${level + 1}) . `)} _:40 owl:complementOf :2 .`,
    ),
    /:3: AX304/,
  ],
  [
    "a restriction with no filler",
    createTurtle(":1 rdfs:subClassOf [ owl:onProperty :100 ] ."),
    /:3: AX301 .*incomplete/,
  ],
  [
    "an external entity",
    createRdfXml("<Class><rdfs:label>&e;</rdfs:label></Class>", '<!ENTITY e SYSTEM "input.owl">'),
    /:4: AX305 .*external/,
  ],
  [
    "exponentially expanding entities",
    createRdfXml(
      "&e0;",
      `${repeatLevels((level) => `<!ENTITY e${level} "&e${level + 1};&e${level + 1};">`)}<!ENTITY e40 "a">`,
    ),
    /:4: AX305 .*limit/,
  ],
  ["an entity that contains itself", createRdfXml("&e;", '<!ENTITY e "&e;">'), /:4: AX305/],
  [
    "a restriction with two fillers",
    createTurtle(":1 rdfs:subClassOf [ owl:onProperty :100 ; owl:someValuesFrom :2, :3 ] ."),
    /:3: AX301 .*two values/,
  ],
  ["a Manchester frame with no subject", "Prefix: : <http://example.org/>\nClass:", /:2: AX301 Expected a name/],
  ["a web page", "<!DOCTYPE html>\n<html><body>404</body></html>", /:1: AX306/],
  ["a table", "id,label\nX:1,cell\n", /:1: AX306/],
  ["an empty file", "\n", /:1: AX102/],
])("%s is rejected", (_, text, message) => expect(loadOntologyText(text)).rejects.toThrow(message));

describe("rare forms that the specifications allow", () => {
  const loadAsFunctional = async (text: string) =>
    getCanonicalContent(await loadOntologyText(text)).axioms.map((axiom) =>
      axiom.replaceAll(obo, "").replaceAll(owl, ""),
    );

  test("a plain literal in its long form", async () => {
    const formatLabelAxiom = (value: string) => `AnnotationAssertion(rdfs:label :1 "${value}"^^rdf:PlainLiteral)`;
    const ontology = await loadOntologyText(
      createOfnDocument(`Declaration(Class(:1)) ${formatLabelAxiom("foie@FR")} ${formatLabelAxiom("a@b.org@")}`),
    );
    expect(ontology.getTerm(ontology.find("X:1") as number).labels).toEqual([
      { text: "a@b.org", language: "" },
      { text: "foie", language: "fr" },
    ]);
  });

  test("a base on any element of OWL/XML, and a relative prefix", async () => {
    const text = `<Ontology xmlns="${owl}" xml:base="http://example.org/a"><Prefix name="a" IRI="#"/>
      <SubClassOf><Class xml:base="${obo}" IRI="X_1"/><Class abbreviatedIRI="a:B"/></SubClassOf></Ontology>`;
    expect(await loadAsFunctional(text)).toEqual(["SubClassOf(<X_1> <http://example.org/a#B>)"]);
  });

  test("a restriction is a data restriction if its property or its range is a data one", async () => {
    const formatExistential = (property: string, range: string) =>
      `:1 rdfs:subClassOf [ owl:onProperty ${property} ; owl:someValuesFrom ${range} ] .`;
    const text = createTurtle(
      `:101 a owl:DatatypeProperty . ${formatExistential(":100", "owl:real")} ${formatExistential(":101", ":9")}`,
    );
    expect(await loadAsFunctional(text)).toEqual([
      "SubClassOf(<X_1> DataSomeValuesFrom(<X_100> <real>))",
      "SubClassOf(<X_1> DataSomeValuesFrom(<X_101> <X_9>))",
    ]);
  });

  test("OWL 1 property declarations and deprecation", async () => {
    const text = createTurtle(":1 :100 :2 . :100 a owl:TransitiveProperty, owl:DeprecatedProperty .");
    expect(await loadAsFunctional(text)).toContain("ObjectPropertyAssertion(<X_100> <X_1> <X_2>)");
    const ontology = await loadOntologyText(text);
    expect(ontology.getTerm(ontology.find("X:100") as number).obsolete).toBe(true);
  });

  test("an attribute `type` with no prefix", async () => {
    const ontology = await loadOntologyText(createRdfXml(`<rdf:Description about="&x;1" type="${owl}Class"/>`));
    expect(ontology.listEntities("class")).toEqual([ontology.find("X:1")]);
  });
});

test("omitDescriptions keeps labels and axioms", async () => {
  const text = createTurtle(`:1 rdfs:subClassOf :2 ; rdfs:label "cell" ; <${obo}IAO_0000115> "A unit." .`);
  const ontology = await loadOntology([join(createTempDirectory({ "a.ttl": text }), "a.ttl")], {
    omitDescriptions: true,
  });
  expect(formatAxioms(ontology)).toEqual(["X:1 SubClassOf X:2"]);
  expect(ontology.getTerm(ontology.find("X:1") as number)).toMatchObject({
    labels: [{ text: "cell" }],
    definitions: [],
  });
});
