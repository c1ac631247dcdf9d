import { describe, expect, test } from "vitest";
import { formatConjunctLabels } from "../../src/curation/formats/pretty.ts";
import { axiomsOf, internEntity } from "../../src/definer/axioms.ts";
import { createDefiner } from "../../src/definer/create.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { toFunctional } from "../../src/owl/model/functional.ts";
import {
  baseObo,
  defineAll,
  defineCell,
  formatLogic,
  formatTerm,
  formatTypedef,
  getProblemCodes,
  getUnmappedTexts,
  loadOntologyText,
} from "./support.ts";

const partOfLiver = "≡ cell, 'part of' some liver";
const extendedObo = [
  baseObo,
  formatTerm("X:6", "duct"),
  formatTerm("X:7", "Bowman's capsule"),
  formatTerm("X:8", "nucleus"),
  formatTypedef("X:104", "capable of"),
  formatTypedef("X:105", "lacks"),
  formatTypedef("X:106", "may have"),
  formatTypedef("X:107", "has part"),
].join("");

describe("an ontology with no logical axioms", () => {
  test.each([
    ["A cell that is part of the liver.", partOfLiver],
    ["A(n) cell that is part of a(n) liver.", partOfLiver],
    ["Any cell which is part of a liver", partOfLiver],
    ["Test cell is a type of cell that is part_of some liver [WP].", partOfLiver],
    ['A cell that is part of the liver. Called "LC"! Code a\\b.', partOfLiver],
    ["A cell that is part of Bowman’s capsule.", "≡ cell, 'part of' some 'Bowman\\'s capsule'"],
    ["A cell that is part of the liver and is capable of digestion.", `${partOfLiver}, 'capable of' some digestion`],
    ["A cell that is part of the liver and the abdomen.", `${partOfLiver}, 'part of' some abdomen`],
    ["A cell that is part of the liver. It is capable of digestion.", `${partOfLiver}, ['capable of' some digestion]`],
    [
      "A cell that is part of a duct that is part of the liver.",
      "≡ cell, 'part of' some (duct and ('part of' some liver))",
    ],
    ["A cell that lacks a nucleus.", "≡ cell, lacks some nucleus"],
    ["A cell that may have a nucleus.", "⊑ cell, 'may have' some nucleus"],
    ["A cell.", "⊑ cell"],
  ])("parses %j", async (text, expected) => {
    expect(formatLogic(await defineCell(extendedObo, text))).toBe(expected);
  });

  test.each([
    ["A cell that is part of the spleen.", "⊑ cell", ["spleen"]],
    ["A cell that is part of the liver capsule.", "⊑ cell", ["liver capsule"]],
    ["A large cell that is part of the liver.", "⊑ cell, 'part of' some liver", ["large"]],
    ["A cell that is part of the liver, usually in winter.", "⊑ cell, 'part of' some liver", ["usually in winter"]],
    ["A cell that is usually part of the liver.", "⊑ cell", ["usually part of the liver"]],
    ["A cell that is not part of the liver.", "⊑ cell", ["not part of the liver"]],
    ["A cell that is part of the liver or the kidney.", "⊑ cell", ["liver or the kidney"]],
    ["A cell that is part of the liver, kidney or abdomen.", "⊑ cell", ["liver", "kidney or abdomen"]],
    [
      "A cell that is part of the liver but not part of the kidney.",
      "⊑ cell, 'part of' some liver",
      ["not part of the kidney"],
    ],
    ["A cell that is part of a large duct that is part of the liver.", "⊑ cell", ["large duct", "part of the liver"]],
  ])("proposes no equivalence for %j", async (text, expected, unmapped) => {
    const proposal = await defineCell(extendedObo, text);
    expect([formatLogic(proposal), getUnmappedTexts(proposal)]).toEqual([expected, unmapped]);
  });

  test("abstains if the text mentions no class", async () => {
    const [proposal] = await defineAll(baseObo, [{ label: "sonnet", definition: "A poem of fourteen lines." }]);
    expect([formatLogic(proposal), getUnmappedTexts(proposal)]).toEqual(["none", ["poem of fourteen lines"]]);
  });

  test("defines a term with no text from its label", async () => {
    expect(formatLogic((await defineAll(baseObo, [{ label: "giant cell" }]))[0])).toBe("⊑ cell");
  });

  test("gives the source span of each conjunct as evidence", async () => {
    const { parents, restrictions } = await defineCell(baseObo);
    expect(parents[0].evidence).toContainEqual({ field: "definition", span: [2, 6] });
    expect(restrictions[0].evidence).toEqual([{ field: "definition", span: [27, 32] }]);
  });
});

describe("name matching", () => {
  test("an exact synonym matches its class", async () => {
    const ontology = baseObo + formatTerm("X:2", "liver", 'synonym: "hepar" EXACT [LIB:7 {note="a, b"}] ! Latin');
    expect(formatLogic(await defineCell(ontology, "A cell that is part of the hepar."))).toBe(partOfLiver);
  });

  test("a label takes precedence over a related synonym, and a broad synonym is never asserted", async () => {
    const ontology = baseObo + formatTerm("X:3", "kidney", 'synonym: "liver" [] / synonym: "viscus" BROAD []');
    expect(formatLogic(await defineCell(ontology))).toBe(partOfLiver);
    const broad = await defineCell(ontology, "A cell that is part of the viscus.");
    expect([formatLogic(broad), getUnmappedTexts(broad)]).toEqual(["⊑ cell", ["viscus"]]);
  });

  test("an ambiguous name is not asserted", async () => {
    expect(formatLogic(await defineCell(baseObo + formatTerm("X:20", "liver")))).toBe("⊑ cell");
  });

  test("a merged id is never used", async () => {
    const merged =
      formatTerm("X:2", "liver", "alt_id: X:20") +
      formatTerm("X:20", "obsolete liver", "is_obsolete: true / replaced_by: X:2");
    const proposal = await defineCell(baseObo + merged);
    expect([proposal.restrictions[0].filler.id, getProblemCodes(proposal)]).toEqual(["X:2", []]);
  });

  test("an obsolete match is reported, and its replacement is only suggested", async () => {
    const ontology = baseObo + formatTerm("X:21", "gut tube", "is_obsolete: true / consider: X:5");
    const proposal = await defineCell(ontology, "A cell that is part of the gut tube.");
    expect(formatLogic(proposal)).toBe("⊑ cell");
    expect(proposal.problems).toEqual([{ code: "AX415", message: expect.stringMatching(/X:21.*obsolete.*X:5/) }]);
  });

  const createTurtle = (labels: string[]) => `@prefix obo: <http://purl.obolibrary.org/obo/> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    obo:X_1 a owl:Class ; rdfs:label "cell"@en, "cellule"@fr .
    obo:X_101 a owl:ObjectProperty ; rdfs:label "responds to"@en, "répond à"@fr .
    obo:X_30 a owl:Class ; rdfs:label ${labels[0]} . obo:X_31 a owl:Class ; rdfs:label ${labels[1]} .`;

  test.each([
    ['"pain"@fr, "bread"@en', '"douleur"@fr, "pain"@en-GB'],
    ['"bread"@en, "pain"@fr', '"pain"@en-GB, "douleur"@fr'],
  ])("each text is parsed in its own language, with labels %s", async (...labels) => {
    const [english, french] = await defineAll(createTurtle(labels), [
      { label: "test cell", definition: "A cell that responds to pain." },
      { label: "cellule test", definition: "Une cellule qui répond au pain." },
    ]);
    expect([english.kind, english.restrictions[0].filler]).toEqual(["equivalent", { id: "X:31", label: "pain" }]);
    expect([french.kind, french.restrictions[0].filler]).toEqual(["equivalent", { id: "X:30", label: "pain" }]);
  });

  test.each([
    ["Une cellule qui fait partie du foie.", "≡ cellule, 'partie de' some foie"],
    [
      "Cellule qui est une partie de l'estomac et du foie.",
      "≡ cellule, 'partie de' some estomac, 'partie de' some foie",
    ],
    ["Une cellule géante qui fait partie du foie.", "⊑ cellule, 'partie de' some foie"],
    ["Une cellule qui fait souvent partie du foie.", "⊑ cellule"],
    ["Une cellule qui ne fait pas partie du foie.", "⊑ cellule"],
    ["Une cellule qui fait partie du foie ou de l'estomac.", "⊑ cellule"],
  ])("parses the French %j", async (definition, expected) => {
    const ontology =
      formatTerm("X:1", "cellule") +
      formatTerm("X:2", "foie") +
      formatTerm("X:3", "estomac") +
      formatTypedef("X:100", "partie de");
    expect(formatLogic((await defineAll(ontology, [{ label: "cellule test", definition }]))[0])).toBe(expected);
  });
});

describe("consistency checking", () => {
  const locatedInTypedef = formatTypedef("X:102", "located in", "holds_over_chain: X:102 X:100");

  test("withdraws a conjunct that makes the term unsatisfiable, and gives the justification", async () => {
    const ontology = [
      baseObo,
      formatTerm("X:40", "structure", "disjoint_from: X:41") +
        formatTerm("X:41", "process") +
        formatTerm("X:4", "digestion", "is_a: X:41"),
      formatTypedef("X:102", "located in", "range: X:40"),
    ].join("");
    const proposal = await defineCell(ontology, "A cell that is located in digestion.");
    expect([formatLogic(proposal), getProblemCodes(proposal)]).toEqual(["⊑ cell", ["AX410"]]);
    expect(proposal.problems[0].explanation?.toSorted()).toEqual([
      "'located in' Range structure",
      "digestion SubClassOf process",
      "structure DisjointWith process",
    ]);
  });

  test("a proposed term subsumes existing terms through a property chain", async () => {
    const extraStanzas =
      formatTerm("X:2", "liver", "relationship: X:100 X:5") +
      formatTerm("X:6", "resident", "is_a: X:1 / relationship: X:102 X:2");
    const definer = createDefiner(await loadOntologyText(baseObo + locatedInTypedef + extraStanzas));
    const [proposal] = definer.define([
      { id: "X:9", label: "test cell", definition: "A cell that is located in the abdomen." },
    ]);
    const [resident, defined] = ["X:6", "X:9"].map((id) => internEntity(definer.ontology, id));
    expect(formatLogic(proposal)).toBe("≡ cell, 'located in' some abdomen");
    const isSubsumed = () => definer.reasoner.isSubClassOf(resident, defined);
    expect([isSubsumed(), definer.reasoner.whatIf(axiomsOf(definer.ontology, proposal), isSubsumed)]).toEqual([
      false,
      true,
    ]);
  });

  test("omits a conjunct that the others entail", async () => {
    const ontology =
      baseObo +
      formatTerm("X:2", "liver", "relationship: X:100 X:5") +
      formatTypedef("X:100", "part of", "is_transitive: true");
    expect(formatLogic(await defineCell(ontology, "A cell that is part of the liver and the abdomen."))).toBe(
      partOfLiver,
    );
  });

  test.each([
    ["intersection_of: X:1 / intersection_of: X:100 X:5", "AX412"],
    ["intersection_of: X:1 / intersection_of: X:100 X:2", "AX413"],
    ["is_obsolete: true", "AX415"],
  ])("proposes nothing for a term with %s", async (lines, code) => {
    const proposal = await defineCell(baseObo + formatTerm("X:9", "test cell", lines));
    expect([formatLogic(proposal), getProblemCodes(proposal)]).toEqual(["none", [code]]);
  });

  test("defines an existing term from its own text, and repeats no superclass", async () => {
    const createObo = (text: string) => baseObo + formatTerm("X:9", "test cell", `def: "${text}" [] / is_a: X:1`);
    const defineAndFormat = async (text: string) =>
      formatLogic((await defineAll(createObo(text), [{ id: "X:9", label: "" }]))[0]);
    expect(await defineAndFormat("A cell that is part of the liver.")).toBe(partOfLiver);
    expect(await defineAndFormat("A large cell that is part of the liver.")).toBe("⊑ 'part of' some liver");
    expect(await defineAndFormat("A large cell.")).toBe("none");
  });

  test("proposes nothing under an id that another term has", async () => {
    const proposal = await defineCell(baseObo + formatTerm("X:9", "spleen"));
    expect([formatLogic(proposal), getProblemCodes(proposal)]).toEqual(["none", ["AX417"]]);
  });

  test("flags a duplicate by logic, and by name", async () => {
    const ontology =
      baseObo +
      formatTerm(
        "X:6",
        "hepatocyte",
        'synonym: "liver cell" EXACT [] / intersection_of: X:1 / intersection_of: X:100 X:2',
      );
    const [byLogic, byName] = await defineAll(ontology, [
      { label: "test cell", definition: "A cell that is part of the liver." },
      { label: "Liver Cells" },
    ]);
    expect(byLogic.kind).toBe("subclass");
    for (const { problems } of [byLogic, byName]) {
      expect(problems).toMatchObject([{ code: "AX411", message: expect.stringContaining("hepatocyte (X:6)") }]);
    }
  });

  test("never proposes an excluded parent, or conjuncts that entail one", async () => {
    const definedClass = formatTerm("X:6", "hepatic thing", "intersection_of: X:1 / intersection_of: X:100 X:2");
    const ontology = baseObo + definedClass + formatTerm("X:9", "test cell", "relationship: excluded_subClassOf X:6");
    const proposal = await defineCell(ontology, "A large cell that is part of the liver.");
    expect([formatLogic(proposal), getProblemCodes(proposal)]).toEqual(["⊑ cell", ["AX414"]]);
  });

  test("an existing unsatisfiable class does not block a proposal", async () => {
    const proposal = await defineCell(baseObo + formatTerm("X:6", "broken", "is_a: X:4 / disjoint_from: X:4"));
    expect([formatLogic(proposal), getProblemCodes(proposal)]).toEqual([partOfLiver, []]);
  });
});

describe("a batch", () => {
  const terms = [
    { label: "digesting duct cell", definition: "A duct cell that is capable of digestion." },
    { label: "duct cell", definition: "A cell that is part of a bile channel." },
    { label: "bile channel", definition: "A duct that is part of the liver." },
  ];

  test("resolves terms that are each other's parents and fillers, in any order", async () => {
    const proposals = await defineAll(extendedObo, terms);
    expect(proposals.map(formatLogic)).toEqual([
      "≡ 'duct cell', 'capable of' some digestion",
      "≡ cell, 'part of' some 'bile channel'",
      "≡ duct, 'part of' some liver",
    ]);
    expect(proposals[0].parents[0].id).toBe(proposals[1].id);
    expect((await defineAll(extendedObo, terms.toReversed())).reverse()).toEqual(proposals);
  });

  test("gives a term with no id a key that depends on its label alone", async () => {
    const [first] = await defineAll(baseObo, [{ label: "Duct  cell" }]);
    const [, second] = await defineAll(extendedObo, terms);
    expect(first).toMatchObject({ id: second.id, provisional: true });
  });

  test("flags the second of two terms with the same logic", async () => {
    const definition = "A cell that is part of the liver.";
    const proposals = await defineAll(baseObo, [
      { label: "one", definition },
      { label: "two", definition },
    ]);
    expect(proposals.map((proposal) => [proposal.kind, getProblemCodes(proposal)])).toEqual([
      ["equivalent", []],
      ["subclass", ["AX411"]],
    ]);
  });

  test("breaks a cycle of parents", async () => {
    const proposals = await defineAll(baseObo, [
      { label: "hen", definition: "An egg." },
      { label: "egg", definition: "A hen." },
    ]);
    expect(proposals.map(({ kind }) => kind).sort()).toEqual(["none", "subclass"]);
  });

  test("keeps a specified parent, by id or name, and reports an unknown one", async () => {
    const proposals = await defineAll(baseObo, [
      { label: "first", parents: ["X:2"] },
      { label: "second", parents: ["first"] },
      { label: "third", parents: ["spleen"] },
    ]);
    expect(proposals.map((proposal) => [formatLogic(proposal), getProblemCodes(proposal)])).toEqual([
      ["⊑ liver", []],
      ["⊑ first", []],
      ["none", ["AX416"]],
    ]);
  });
});

test("restrictions are assigned to role groups as in the existing concepts", async () => {
  const formatIri = (name: string) => `<http://snomed.info/id/${100000 + names.indexOf(name)}>`;
  const names = [
    "disease",
    "lung",
    "liver",
    "virus",
    "cyst",
    "finding site",
    "morphology",
    "causative agent",
    "a",
    "b",
  ];
  const formatSome = (role: string, filler: string) => `ObjectSomeValuesFrom(${formatIri(role)} ${formatIri(filler)})`;
  const formatRoleGroup = (member: string) => `ObjectSomeValuesFrom(<http://snomed.info/id/609096000> ${member})`;
  const formatDefinition = (site: string) =>
    `ObjectIntersectionOf(${formatIri("disease")} ${formatRoleGroup(`ObjectIntersectionOf(${formatSome("finding site", site)} ${formatSome("morphology", "cyst")})`)} ${formatRoleGroup(formatSome("causative agent", "virus"))})`;
  const labels = names.map((name) => `AnnotationAssertion(rdfs:label ${formatIri(name)} "${name}")`).join("\n");
  const definer = createDefiner(
    await loadOntologyText(
      `Ontology(${labels} Declaration(Class(${formatIri("liver")})) SubClassOf(${formatIri("a")} ${formatDefinition("lung")}))`,
      "a.ofn",
    ),
  );
  const definition = "A disease with finding site liver, morphology cyst and causative agent virus.";
  const [proposal] = definer.define([{ id: formatIri("b").slice(1, -1), label: "b", definition }]);
  const getGroup = (role: string) =>
    proposal.restrictions.find((restriction) => restriction.role.label === role)?.group;
  expect(getGroup("finding site")).toBe(getGroup("morphology"));
  expect(getGroup("finding site")).not.toBe(getGroup("causative agent"));
  const axioms = axiomsOf(definer.ontology, proposal).map((axiom) => toFunctional(definer.ontology.syntax, axiom));
  expect(axioms.join()).toContain(formatRoleGroup(formatSome("causative agent", "virus")));
});

test('"both A and B" gives two restrictions', async () => {
  const proposal = await defineCell(baseObo, "A cell that is part of both the liver and the kidney.");
  expect(formatLogic(proposal)).toBe("≡ cell, 'part of' some liver, 'part of' some kidney");
});

test.each([
  ["Abscess of lung and cyst of spleen", ""],
  ["Mixed disorder", "A disease with morphology abscess and site lung, and site spleen and morphology cyst."],
  ["Mixed disorder", "A disease with site lung, morphology abscess, site spleen and morphology cyst."],
])("the role groups of %s %j pair each morphology with its own site", async (label, definition) => {
  const morphologies = ["abscess", "cyst", "ulcer", "edema"];
  const sites = ["lung", "spleen", "liver", "skin", "colon", "brain"];
  const names = ["disease", "morphology", "site", "abnormality", "organ", ...morphologies, ...sites];
  const getId = (name: string) => `:${names.indexOf(name) + 1}`;
  const formatGroup = ([morphology, site]: string[]) =>
    `ObjectSomeValuesFrom(:609096000 ObjectIntersectionOf(ObjectSomeValuesFrom(:2 ${getId(morphology)}) ObjectSomeValuesFrom(:3 ${getId(site)})))`;
  const defineDisease = (...pairs: string[][]) => {
    names.push(pairs.map((pair) => pair.join(" of ")).join(" and "));
    return `EquivalentClasses(:${names.length} ObjectIntersectionOf(:1 ${pairs.map(formatGroup).join(" ")}))`;
  };
  const axioms = [
    ...morphologies.map((name) => `SubClassOf(${getId(name)} ${getId("abnormality")})`),
    ...sites.map((name) => `SubClassOf(${getId(name)} ${getId("organ")})`),
    ...sites.flatMap((site, index) => [
      defineDisease([morphologies[(index + 2) % 4], site]),
      defineDisease([morphologies[(index + 1) % 4], site], [morphologies[(index + 2) % 4], sites[(index + 2) % 6]]),
    ]),
    ...names.map((name) => `AnnotationAssertion(rdfs:label ${getId(name)} "${name}")`),
  ];
  const ontology = `Prefix(:=<http://snomed.info/id/>) Ontology(${axioms.join("\n")})`;
  const [{ restrictions }] = createDefiner(await loadOntologyText(ontology, "a.ofn")).define([{ label, definition }], {
    minScore: 0.05,
  });
  const groups = Map.groupBy(restrictions, ({ group }) => group).values();
  const groupTexts = Array.from(groups, (members) =>
    members
      .map(({ filler }) => filler.label)
      .sort()
      .join(" "),
  );
  expect(groupTexts.sort()).toEqual(["abscess lung", "cyst spleen"]);
});

test("an attribute is used only between the hierarchies that existing concepts use it for", async () => {
  const stanzas = [
    ["1", "concept", ""],
    ["2", "finding", "1"],
    ["3", "body structure", "1"],
    ["4", "organism", "1"],
    ["5", "lung", "3"],
    ["6", "liver", "3"],
    ["7", "virus", "4"],
  ].map(
    ([id, name, parent]) =>
      `AnnotationAssertion(rdfs:label :${id} "${name}") ${parent && `SubClassOf(:${id} :${parent})`}`,
  );
  const ontology = `Prefix(:=<http://snomed.info/id/>) Ontology(${stanzas.join("\n")} AnnotationAssertion(rdfs:label :9 "finding site")
    SubClassOf(:8 ObjectIntersectionOf(:2 ObjectSomeValuesFrom(:609096000 ObjectSomeValuesFrom(:9 :5)))))`;
  const texts = [
    "A finding with finding site liver.",
    "A finding with finding site virus.",
    "An organism with finding site liver.",
  ];
  const proposals = await defineAll(
    ontology,
    texts.map((definition, index) => ({ label: `term ${index}`, definition })),
  );
  expect(proposals.map(formatLogic)).toEqual(["⊑ finding, 'finding site' some liver", "⊑ finding", "⊑ organism"]);
});

test("a link phrase gives an equivalence only if existing logical definitions use it for exactly the role", async () => {
  const formatTermWithPhrase = (id: number, phrase: string, filler: string, logic: string) =>
    formatTerm(`X:${id}`, `cell ${id}`, `def: "A cell ${phrase} ${filler}." [] / ${logic}`);
  const ontology = [
    baseObo,
    formatTermWithPhrase(20, "found in the", "kidney", "intersection_of: X:1 / intersection_of: X:100 X:3"),
    formatTermWithPhrase(21, "found in the", "abdomen", "intersection_of: X:1 / intersection_of: X:100 X:5"),
    formatTermWithPhrase(22, "in the wall of the", "kidney", "is_a: X:1 / relationship: X:100 X:3"),
    formatTermWithPhrase(23, "in the wall of the", "abdomen", "is_a: X:1 / relationship: X:100 X:5"),
  ].join("");
  expect(formatLogic(await defineCell(ontology, "A cell found in the liver."))).toBe(partOfLiver);
  const partial = await defineCell(ontology, "A cell in the wall of the liver.");
  expect([partial.kind, getUnmappedTexts(partial)]).toEqual(["subclass", [expect.stringContaining("wall")]]);
});

test.each([
  ["A pneumonia, usually caused by bacteria.", "hedged"],
  ["A pneumonia that is not caused by bacteria.", "negated"],
])(
  "no conjunct that entails the hedged or negated filler of %j is asserted, at any score",
  async (definition, objection) => {
    const definer = createDefiner(await loadOntology(["examples/diseases.obo"]));
    const [proposal] = definer.define([{ label: "winter pneumonia", definition }], { minScore: 0 });
    const { parents, restrictions } = proposal.considered;
    const excluded = [...parents, ...restrictions].filter((conjunct) =>
      /bacteria|pneumococcal|Streptococcus p/.test(formatConjunctLabels(conjunct)),
    );
    expect(formatLogic(proposal)).toBe("⊑ pneumonia");
    expect(new Set(excluded.map((conjunct) => conjunct.objection))).toEqual(new Set([objection]));
  },
);

test("a frequent link phrase that contains a class name gives no equivalence", async () => {
  const organs = ["lung", "spleen", "colon", "skin", "tongue", "bladder"];
  const stanzas = organs.flatMap((organ, index) => [
    formatTerm(`X:2${index}`, organ),
    formatTerm(
      `X:3${index}`,
      `${organ} lining cell`,
      `def: "A cell that is part of the epithelium of the ${organ}." [] / intersection_of: X:1 / intersection_of: X:100 X:2${index}`,
    ),
  ]);
  const ontology = [baseObo, formatTerm("X:6", "epithelium"), ...stanzas].join("");
  const proposal = await defineCell(ontology, "A cell that is part of the epithelium of the liver.");
  expect(proposal.kind).toBe("subclass");
  expect(getUnmappedTexts(proposal).join()).toContain("epithelium");
});

test("a defining sentence that continues past the parsed length gives no equivalence, and its rest is unmapped", async () => {
  const proposal = await defineCell(extendedObo, `${"A cell that is part of the liver".padEnd(2000)}or the kidney.`);
  expect(proposal.kind).toBe("subclass");
  expect(getUnmappedTexts(proposal)).toEqual(["or the kidney."]);
});
