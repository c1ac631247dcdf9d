import { expect, test } from "vitest";
import { createTagger, type TaggerOptions } from "../../src/index.ts";
import { UnlinkedMentionCounter } from "../../src/tagger/components/linker/unlinked.ts";
import { loadVocabulary } from "../../src/terminology/load.ts";
import { createTempFile } from "../support/files.ts";
import { createTestTagger } from "../support/markup.ts";

async function findLinks(text: string, mention: string, options: TaggerOptions) {
  const { entities } = (await createTagger(options)).tag({ id: "note", text });
  return entities.find((entity) => entity.text === mention)?.concepts;
}

test.each([
  ["Il a une anémie.", "anémie", { kind: "exact", name: "anémie" }],
  ["Il a des ANEMIES.", "ANEMIES", { kind: "plural", name: "anémie" }],
  [
    "Il a un cancer du côlon.",
    "cancer du côlon",
    { kind: "case", name: "Tumeur maligne du côlon", via: "tumeur maligne du côlon" },
  ],
  ["Une embolie pulmonaire (EP).", "EP", { kind: "exact", name: "embolie pulmonaire", via: "embolie pulmonaire" }],
])("a link in %j reports how it matched", async (text, mention, match) => {
  const tagger = await createTestTagger([
    "V:1 DISO anémie",
    "V:2 DISO Tumeur maligne du côlon",
    "V:3 DISO embolie pulmonaire",
  ]);
  const entity = tagger.tag({ id: "note", text }).entities.find((candidate) => candidate.text === mention);
  expect(entity?.concepts.map((link) => link.match)).toEqual([match]);
});

test("an exact synonym outranks a related one, and an obsolete term is never linked", async () => {
  const stanzas = [
    'id: X:1\nname: chill\nsynonym: "fever" RELATED []',
    'id: X:2\nname: pyrexia\nsynonym: "fever" EXACT []',
    "id: X:3\nname: fever\nis_obsolete: true",
  ];
  const path = createTempFile(
    "signs.obo",
    `format-version: 1.2\n\n${stanzas.map((stanza) => `[Term]\n${stanza}\n`).join("\n")}`,
  );
  expect(await findLinks("She has a fever.", "fever", { vocabularies: [path] })).toMatchObject([
    { id: "X:2", label: "pyrexia" },
  ]);
});

test("each vocabulary gives its own link", async () => {
  const vocabularies = [
    createTempFile("a.tsv", "id\tlabel\nA:1\tasthma\n"),
    createTempFile("b.tsv", "id\tlabel\nB:1\tAsthma, unspecified\n"),
  ];
  expect(await findLinks("She has asthma.", "asthma", { vocabularies })).toMatchObject([{ id: "A:1" }, { id: "B:1" }]);
});

test("an abbreviation list links only short forms with one sense, case-sensitively", async () => {
  const options = {
    vocabularies: [
      createTempFile(
        "codes.csv",
        "id,label,group\nI10,Hypertension essentielle,DISO\nN18,Insuffisance rénale chronique,DISO\n",
      ),
    ],
    abbreviations: [
      createTempFile(
        "short.csv",
        "short form,long form\nta,hypertension artérielle\nirc,insuffisance rénale chronique\nirc,insuffisance respiratoire chronique\n",
      ),
    ],
  };
  const text = "Suivi pour TA et IRC, avec ta soeur.";
  expect(await findLinks(text, "TA", options)).toMatchObject([{ id: "I10" }]);
  expect(await findLinks(text, "IRC", options)).toEqual([]);
  expect((await findLinks(text, "ta", options)) ?? []).toEqual([]);
});

test("the most frequent unlinked mentions are counted", async () => {
  const tagger = await createTestTagger(["V:1 DISO asthma"]);
  const [unlinked, counter] = [[], new UnlinkedMentionCounter()];
  tagger.tag({ id: "note", text: "She has asthma and pneumonia. Pneumonia was treated with amoxicillin." }, unlinked);
  counter.addList(unlinked);
  expect(counter.listMostFrequent(1)).toEqual([{ text: "pneumonia", group: "DISO", count: 2 }]);
});

test("a hospital's list gives its synonyms and its abbreviations", async () => {
  const list = createTempFile(
    "dim.csv",
    "Code CIM-10;Intitulé;Synonyme;Abréviations\nI10;Hypertension;Tension haute;HTA\n",
  );
  const { lexicon } = await loadVocabulary({ vocabularies: [list] });
  expect([...lexicon.names]).toEqual(["Hypertension", "Tension haute", "HTA"]);
});

test.each([
  ["codes.csv", "code,type,short,long\nA00,3,CHOLERA,Choléra\nA01,3,OLD,*** SU10 *** Typhoïde\n"],
  [
    "hp.tsv",
    "subject_id\tpredicate_id\ttranslation_value\nA00\trdfs:label\tCholéra\nA00\tIAO:0000115\tUne infection\n",
  ],
  ["synonyms.tsv", "subject_id\ttranslation_value\nID\tAL oboInOwl:hasExactSynonym@fr\nA00\tCholéra\n"],
  ["drugs.json", '{"A00": ["Choléra"]}'],
  ["export.csv", "Liste 2026\r\n\r\nLibellé;Code;Obsolete\r\nCholéra;A00;\r\nPeste;A20;VRAI\r\n"],
])("%s loads in its published form", async (name, content) => {
  const vocabulary = await loadVocabulary({
    vocabularies: [{ path: createTempFile(name, content), group: "diso", prefix: "ICD" }],
  });
  expect([[...vocabulary.concepts.ids], [...vocabulary.lexicon.names], vocabulary.groups]).toEqual([
    ["ICD:A00"],
    ["Choléra"],
    ["", "DISO"],
  ]);
});

test("the id and label columns can be named", async () => {
  const path = createTempFile("local.csv", "id,numéro,intitulé\n1,L7,toux\n");
  const vocabulary = await loadVocabulary({ vocabularies: [{ path, idColumn: "numero", labelColumn: "Intitulé" }] });
  expect(vocabulary.getEntry(0)).toMatchObject({ id: "L7", name: "toux", scope: "label" });
});

test.each([
  ["empty.tsv", "", /empty.tsv:1: AX102/],
  ["header.tsv", "id\tlabel\n", /header.tsv:1: AX204 The vocabulary has no names/],
  ["columns.tsv", "a\tb\n1\t2\n", /columns.tsv:1: AX110/],
  ["truncated.tsv", "id\tlabel\nA\ttoux\nB", /truncated.tsv:3: AX204 The row has no label/],
  ["rounded.csv", "id;label\n1,23E+17;toux\n", /rounded.csv:2: AX204 A spreadsheet has rounded/],
  ["truncated.json", '{"A": ["toux"],\n"B": ["fi', /truncated.json:2: AX204/],
])("%s is rejected with its line number", async (name, content, message) => {
  await expect(loadVocabulary({ vocabularies: [createTempFile(name, content)] })).rejects.toThrow(message);
});

test("a link that resolves a tie precedes a link with a lower score", async () => {
  const vocabularies = [
    createTempFile("a.csv", "id,label\nA:1,anémie\nA:2,toux\nA:1,vertige\nA:2,vertige\n"),
    createTempFile("b.obo", 'format-version: 1.2\n\n[Term]\nid: B:1\nname: pyrexie\nsynonym: "vertige" RELATED []\n'),
  ];
  const links = await findLinks("Il a une anémie et un vertige.", "vertige", { vocabularies });
  expect(links?.map(({ id }) => id)).toEqual(["A:1", "B:1"]);
});
