import { expect, test } from "vitest";
import { createTestTagger, getEntityAttributes, parseMarkup } from "../support/markup.ts";

// Each entity in the markup must be found as annotated. Other entities may be found, but must have no link.
test.each<[string, string, string[]]>([
  ["CRLF", "Bilan du jour.\r\n[Toux](DISO V:1) sèche.\r\n[Asthme](DISO V:2) connu.", ["DISO toux", "DISO asthme"]],
  [
    "decomposed accents",
    "Pas d'[obe\u0301site\u0301](DISO V:1 negated). [Ane\u0301mie](DISO V:2) connue.",
    ["DISO obésité", "DISO anémie"],
  ],
  [
    "ligatures",
    "[Œdème](DISO V:1), puis [\ufb01brose](DISO V:2) du [coeur](ANAT V:3).",
    ["DISO oedème", "DISO fibrose", "ANAT cœur"],
  ],
  [
    "characters whose normal form is longer",
    "Motif……… [vertige](DISO V:1)\u00a0; suivi… [migraine](DISO V:2)",
    ["DISO vertige", "DISO migraine"],
  ],
  [
    "elision",
    "L'[aorte](ANAT V:1) et l’[estomac](ANAT V:2) sont vus aujourd’hui jusqu’à l’[iléon](ANAT V:3).",
    ["ANAT aorte", "ANAT estomac", "ANAT iléon", "GEOG Hui"],
  ],
  ["Greek letters", "Carrier of [β-thalassemia](DISO V:2).", ["DISO alpha-thalassemia", "DISO beta-thalassemia"]],
  ["contrastive accents", "[HEPATITE](DISO V:1) ancienne. Douleur du côté droit.", ["DISO hépatite", "ANAT côte"]],
  ["a wrapped line", "Suivi pour [embolie  \r\n  pulmonaire](DISO V:1) récente.", ["DISO embolie pulmonaire"]],
  [
    "nesting across a wrapped line",
    "Old [fracture of the [left\n[femur](ANAT V:3)](ANAT V:2)](DISO V:1), now healed.",
    ["DISO fracture of the left femur", "ANAT left femur", "ANAT femur"],
  ],
  [
    "nesting",
    "Planned [[[kidney](ANAT V:1) stone](DISO V:2) removal](PROC V:3).",
    ["ANAT kidney", "DISO kidney stone", "PROC kidney stone removal"],
  ],
  [
    "pseudo-negation",
    "On ne peut pas écarter une [appendicite](DISO V:1 hypothetical). Pas d'amélioration de la [dyspnée](DISO V:2).",
    ["DISO appendicite", "DISO dyspnée"],
  ],
  [
    "a cue's letters in other words",
    "Une [angine](DISO V:1) passagère précède la [sinusite](DISO V:2).",
    ["DISO angine", "DISO sinusite"],
  ],
  [
    "a bidirectional cue",
    "The swab for this [cough](DISO V:1) was negative for [influenza](DISO V:2 negated).",
    ["DISO cough", "DISO influenza"],
  ],
  [
    "a negated list",
    "She denies [nausea](DISO V:1 negated), [vertigo](DISO V:2 negated), [tinnitus](DISO V:3 negated) or [rash](DISO V:4 negated) but reports [insomnia](DISO V:5).",
    ["DISO nausea", "DISO vertigo", "DISO tinnitus", "DISO rash", "DISO insomnia"],
  ],
  [
    "layout",
    "Traitement de sa [goutte](DISO V:1) :\n- [colchicine](CHEM V:2)\n[Phlébite](DISO V:3 hypothetical) suspectée.",
    ["DISO goutte", "CHEM colchicine", "DISO phlébite"],
  ],
  [
    "a relative who is only a contact",
    "Personne à prévenir : sa fille\nLe patient est suivi pour un [psoriasis](DISO V:1). Son père a eu un [glaucome](DISO V:2 family).",
    ["DISO psoriasis", "DISO glaucome"],
  ],
  [
    "acronyms",
    "All signs of [WAS](DISO V:1) were mild, so he was sent home or to the [OR](OBJC V:2).",
    ["DISO WAS", "OBJC OR", "DISO ALL"],
  ],
  [
    "plurals",
    "[Measles](DISO V:1) and [shingles](DISO V:2) affected both [kidneys](ANAT V:4).",
    ["DISO measles", "DISO shingles", "OBJC shingle", "ANAT kidney"],
  ],
  [
    "a name among its modifiers",
    "No [fever](DISO V:1 negated) today. Mild [asthma](DISO V:2) persists.",
    ["DISO fever", "DISO asthma"],
  ],
  ["a function word that looks like a plural", "Il vient tous les jours.", ["DISO toux"]],
  ["a word that only shares a stem", "La veine céphalique est stérile.", ["DISO céphalée", "CHEM STERILLIUM"]],
  ["a name that needs its brackets", "Il a un [kyste](DISO) au foie.", ["DISO Kyste (articulaire)"]],
  ["a negated name", "Il a un [purpura](DISO) thrombopénique.", ["DISO Purpura non thrombopénique"]],
  ["a name that no model has seen", "Le patient a reçu du [zorblax](CHEM V:1) ce matin.", ["CHEM Zorblax"]],
  ["an ordinary word as a name", "Il suit le [protocole bleu](PROC V:1) depuis mars.", ["PROC protocole bleu"]],
  ["the user's own group", "The [Karnofsky score](SCALE V:1) was 80.", ["SCALE Karnofsky score"]],
  ["a French cognate of an English name", "Elle a une [fibrose pulmonaire](DISO V:1).", ["DISO Pulmonary Fibrosis"]],
  ["a French word that is no cognate", "Il a une [maladie du foie](DISO V:1).", ["DISO Liver Diseases"]],
  [
    "a misspelling",
    "She has [thrombocytopaenia](DISO V:1) and [pneumothorx](DISO V:2).",
    ["DISO thrombocytopenia", "DISO pneumothorax"],
  ],
  ["an antonym", "Il a une [hypokaliémie](DISO) et une [hépatite B](DISO).", ["DISO hyperkaliémie", "DISO hépatite C"]],
  ["an antonym beside a matching word", "Il a une [hypotension artérielle](DISO).", ["DISO Hypertension artérielle"]],
  [
    "the words that clinicians write",
    "Suivi pour [hypertension artérielle](DISO V:1), [diabète de type 2](DISO V:2) et [anémie](DISO V:4).",
    [
      "DISO Hypertension essentielle (primitive)",
      "DISO Diabète sucré de type 2",
      "DISO Diabète sucré de type 1",
      "DISO Anémie, sans précision",
    ],
  ],
])("tags and links with %s", async (_, markup, names) => {
  const { text, annotations } = parseMarkup(markup);
  const tagger = await createTestTagger(names.map((name, index) => `V:${index + 1} ${name}`));
  const actual = tagger.tag({ id: "note", text }).entities.map((entity) => ({
    span: entity.spans[0],
    group: entity.group,
    attributes: getEntityAttributes(entity),
  }));
  expect(actual).toEqual(expect.arrayContaining(annotations));
  const getConceptIds = (entities: typeof actual | typeof annotations) =>
    new Set(entities.flatMap(({ attributes }) => attributes.filter((attribute) => attribute.startsWith("V:"))));
  expect(getConceptIds(actual)).toEqual(getConceptIds(annotations));
});

test("a short acronym is not matched in a different letter case", async () => {
  const tagger = await createTestTagger(["V:1 DISO WAS", "V:2 OBJC OR", "V:3 DISO ALL"]);
  const { entities } = tagger.tag({ id: "note", text: "All signs were mild, so he was sent home or kept." });
  expect(entities.map(({ text }) => text.toLowerCase())).not.toContainEqual(expect.stringMatching(/^(all|was|or)$/));
});

test.each([
  "MS (mitral stenosis) was found. The MS is mild.",
  "The MS is mild. Mitral stenosis (MS) runs in her family.",
])("an abbreviation defined in the document overrides the vocabulary's: %s", async (text) => {
  const tagger = await createTestTagger(["V:1 DISO multiple sclerosis", "V:1 DISO MS", "V:2 DISO mitral stenosis"]);
  const linked = tagger.tag({ id: "note", text }).entities.filter(({ concepts }) => concepts.length > 0);
  expect(linked.map(({ concepts }) => concepts.map(({ id }) => id))).toEqual([["V:2"], ["V:2"], ["V:2"]]);
});

const pdaRows = [
  "V:1 DISO patent ductus arteriosus",
  "V:1 DISO PDA",
  "V:2 DISO pancreatic ductal adenocarcinoma",
  "V:2 DISO PDA",
];

test("a tie between concepts gives no link, regardless of row order", async () => {
  const document = { id: "note", text: "History: PDA." };
  const tagged = (await createTestTagger(pdaRows)).tag(document);
  expect(tagged.entities).toContainEqual(expect.objectContaining({ text: "PDA", group: "DISO", concepts: [] }));
  expect((await createTestTagger([...pdaRows.slice(2), ...pdaRows.slice(0, 2)])).tag(document)).toEqual(tagged);
});

test("the rest of the document breaks a tie between concepts", async () => {
  const text = "She has pancreatic ductal adenocarcinoma. Her PDA is inoperable.";
  const { entities } = (await createTestTagger(pdaRows)).tag({ id: "note", text });
  expect(entities.find((entity) => entity.text === "PDA")?.concepts.map(({ id }) => id)).toEqual(["V:2"]);
});

test("a very long document has no missing or duplicate entities", async () => {
  const line = "No fever today. Mild asthma persists.\n";
  const { entities } = (await createTestTagger(["V:1 DISO fever", "V:2 DISO asthma"])).tag({
    id: "long",
    text: line.repeat(60_000),
  });
  for (const [attributes, start] of [
    ["V:1,negated", 3],
    ["V:2", 21],
  ] as const) {
    const starts = entities
      .filter((entity) => getEntityAttributes(entity).join() === attributes)
      .map(({ spans }) => spans[0][0]);
    expect(starts).toHaveLength(60_000);
    expect(starts.every((actualStart, index) => actualStart === start + index * line.length)).toBe(true);
  }
});

test("an acronym in a list with no groups has the group of its concept's label", async () => {
  const tagger = await createTestTagger([
    "V:1  fibrillation atriale",
    "V:1  FA",
    "V:2  échographie cardiaque",
    "V:2  ETT",
  ]);
  const { entities } = tagger.tag({ id: "", text: "Patiente en FA, sous Eliquis depuis la dernière ETT." });
  const linked = entities.filter(({ concepts }) => concepts.length > 0);
  expect(linked.map(({ text, group }) => `${text} ${group}`)).toEqual(["FA DISO", "ETT PROC"]);
});

test("a negation cue is neither an entity nor the start of one", async () => {
  const { entities } = (await createTestTagger(["V:1 DISO asthma"])).tag({
    id: "",
    text: "No fever. Negative for nausea.",
  });
  expect(entities.map((entity) => [entity.text, ...getEntityAttributes(entity)])).toEqual([
    ["fever", "negated"],
    ["nausea", "negated"],
  ]);
});

test("a short form may take a letter from a word such as du", async () => {
  const tagger = await createTestTagger(["V:1 DISO infarctus du myocarde"]);
  const { entities } = tagger.tag({ id: "", text: "Un infarctus du myocarde (IDM) en 2019. Pas de nouvel IDM." });
  expect(getEntityAttributes(entities.at(-1))).toEqual(["V:1", "negated"]);
});
