import { expect, test } from "vitest";
import { createTagger, type PartialEntity, type TaggedDocument } from "../../src/index.ts";
import { maxChunkLength } from "../../src/tagger/doc.ts";
import { parseMarkup } from "../support/markup.ts";

const spanTagger = await createTagger({ disable: ["ner", "linker"] });

function tagMarkup(markup: string) {
  const { text, annotations } = parseMarkup(markup);
  const entities = annotations.map(({ group, span }) => ({ group, spans: [span] }));
  return { annotations, ...spanTagger.tag({ id: "a", text, entities }) };
}

function listRelations({ entities, relations }: TaggedDocument<PartialEntity>) {
  return relations?.map(({ type, source, target }) => `${entities[source].text} ${type} ${entities[target].text}`);
}

test.each([
  ["She has a [rash](DISO) on the [forearm](ANAT).", ["rash finding_site forearm"]],
  ["Il a une [fracture du [poignet](ANAT)](DISO).", ["fracture du poignet finding_site poignet"]],
  [
    "He developed [hepatitis](DISO) and [fever](DISO) due to [rifampicin](CHEM).",
    ["hepatitis causative_agent rifampicin", "fever causative_agent rifampicin"],
  ],
  ["The [gout](DISO) was treated with [colchicine](CHEM).", ["gout treated_by colchicine"]],
  [
    "[Pyélonéphrite](DISO) à [Escherichia coli](LIVB), traitée par [ofloxacine](CHEM).",
    ["Pyélonéphrite causative_agent Escherichia coli", "Pyélonéphrite treated_by ofloxacine"],
  ],
  ["The [patient](LIVB) has a [cough](DISO).", []],
  ["She has a [cough](DISO). The [abdomen](ANAT) is soft.", []],
])("finds the relations of %s", (markup, expected) => {
  expect(listRelations(tagMarkup(markup))).toEqual(expected);
});

test.each([
  "Allergie : [amoxicilline](CHEM allergy). Arrêt du [Xarelto](CHEM stopped). La [fièvre](DISO resolved) a disparu.",
  "Introduction du [bisoprolol](CHEM started) et majoration du [furosémide](CHEM changed).",
  "Les [AINS](CHEM contraindicated) sont contre-indiqués. Poursuivre le [paracétamol](CHEM).",
  "Stop [naproxen](CHEM stopped) and [aspirin](CHEM stopped), and start [omeprazole](CHEM started).",
  "[Warfarin](CHEM stopped) was switched to [apixaban](CHEM started).",
  "Allergies:\n- [penicillin](CHEM allergy)\n- [codeine](CHEM allergy)\n\nMedications:\n- [metformin](CHEM) 500 mg",
  "The [rash](DISO resolved) has resolved, but the [cough](DISO) persists.",
  "Allergies\n\n[Amoxicilline](CHEM allergy)\n\nTraitement habituel\n\n[Lévothyrox](CHEM) 75",
  "Antécédent d'[allergie à l'[Augmentin](CHEM allergy)](DISO).",
  "Antécédent d'[allergie](DISO) à l'[Augmentin](CHEM allergy).",
  "Because of [[penicillin](CHEM allergy) allergy](DISO), she was given [azithromycin](CHEM).",
  "If the [fever](DISO) has resolved, stop [amoxicillin](CHEM).",
  "The [pain](DISO) has not resolved.",
  "La [toux](DISO) n'a pas disparu.",
  "Do not stop [prednisone](CHEM).",
  "Ne pas arrêter le [clopidogrel](CHEM).",
  "She is not allergic to [penicillin](CHEM).",
  "Pas d'allergie à la [pénicilline](CHEM).",
  "There is no contraindication to [heparin](CHEM).",
  "Allergies: none. She takes [ramipril](CHEM).",
])("finds the statuses of %s", (markup) => {
  const { annotations, entities } = tagMarkup(markup);
  expect(entities.map(({ status }) => status)).toEqual(annotations.map(({ attributes }) => attributes[0]));
});

test("a relation has indices in the input's order of entities, and a probability", () => {
  const text = "She has a rash on the forearm.";
  const entities = [
    { group: "ANAT", spans: [[22, 29]] },
    { group: "DISO", spans: [[10, 14]] },
  ] as const;
  const [relation] = spanTagger.tag({ id: "a", text, entities }).relations ?? [];
  expect(relation).toMatchObject({ source: 1, target: 0 });
  expect(relation.score).toBeGreaterThan(0.8);
});

test("a relation that crosses a chunk boundary is reported once", async () => {
  const sentence = "She has a rash on the forearm.";
  const text = `${"Fever.".padEnd(maxChunkLength - sentence.indexOf("the"), "\n")}${sentence}`;
  const record = (await createTagger({ lang: "en" })).tag({ id: "a", text });
  expect(listRelations(record)).toEqual(["rash finding_site forearm"]);
});

test("relations is empty for an empty text, and absent if its component is disabled", async () => {
  const document = { id: "a", text: "", entities: [] };
  expect(spanTagger.tag(document).relations).toEqual([]);
  expect((await createTagger({ disable: ["ner", "relations"] })).tag(document)).not.toHaveProperty("relations");
});

test("disabling domain is an error that names every component that requires it", async () => {
  await expect(createTagger({ disable: ["domain"] })).rejects.toMatchObject({
    problem: { code: "AX296", hint: expect.stringMatching(/"status".*"relations"/) },
  });
});
