import { expect, test } from "vitest";
import { RoleClassifier } from "../../src/definer/ontology-index/role-classifier.ts";
import { buildDataset } from "../../src/experiments/roles/dataset.ts";
import { parseFeatureSet } from "../../src/experiments/roles/features.ts";
import { getRangeText, InstanceBuilder, noRole } from "../../src/experiments/roles/instances.ts";
import { loadOntologyText } from "../support/ontologies.ts";
import { createObo, diseases } from "../support/roles.ts";

async function buildInstances(definition: string) {
  const stanzas = [
    "X:1\nname: bile duct",
    "X:2\nname: duct",
    "X:3\nname: fluke",
    "X:4\nname: fever",
    "X:5\nname: duct disease\nrelationship: site X:2\nrelationship: agent X:3",
    `X:6\nname: fasciolosis\ndef: "${definition}" []\nis_a: X:5\nrelationship: site X:1`,
  ];
  const roles = "[Typedef]\nid: site\nname: site\n\n[Typedef]\nid: agent\nname: agent\n";
  const ontology = await loadOntologyText(`${stanzas.map((stanza) => `[Term]\nid: ${stanza}\n\n`).join("")}${roles}`);
  const builder = new InstanceBuilder(ontology);
  const instances = builder.build();
  const formatted = instances.map((instance) => {
    const role = instance.role === noRole ? "none" : ontology.label(builder.hierarchy.roles[instance.role]);
    return `${getRangeText(instance, instance.between)} [${getRangeText(instance, instance.mention)}] ${role}`;
  });
  return { instances, formatted, classifier: new RoleClassifier(builder.hierarchy) };
}

test.each([
  ["In sheep, fasciolosis harms the bile duct.", ["harms the [bile duct] site"]],
  ["Damage to ducts of the bile.", ["Damage to [ducts of the bile] site"]],
  ["A zoonosis. Flukes cause fasciolosis.", ["cause [Flukes] agent"]],
  ["It is due to a fluke. The fluke brings fever.", ["It is due to a [fluke] agent", "The fluke brings [fever] none"]],
  ["A zoonosis.", []],
])("builds the instances of: %s", async (definition, expected) => {
  expect((await buildInstances(definition)).formatted).toEqual(expected);
});

test("n-gram features cover their length range, and context features do not depend on the filler", async () => {
  const { instances, classifier } = await buildInstances("Seen in the bile duct. Seen in the fluke.");
  const extractFeatures = (name: string, index: number) => parseFeatureSet(name).extract(instances[index], classifier);
  expect(["words", "word-2", "word-1-3", "char-3", "char-2-3"].map((name) => extractFeatures(name, 0).length)).toEqual([
    3, 2, 6, 11, 23,
  ]);
  for (const name of ["union", "semantics"]) expect(extractFeatures(name, 0)).toEqual(extractFeatures(name, 1));
  for (const name of ["mention", "words+types"]) {
    expect(parseFeatureSet(name).usesFiller).toBe(true);
    expect(extractFeatures(name, 0)).not.toEqual(extractFeatures(name, 1));
  }
});

test("the instances of a term, and of terms with the same text, are in one fold unless ungrouped is set", async () => {
  const duplicate = { ...diseases[0], text: `${diseases[0].text} Or the ${diseases[1].organ.label}.` };
  const ontology = await loadOntologyText(
    createObo(({ id, text }) => `def: "${id <= diseases[1].id ? duplicate.text : text}" []`),
  );
  const getTextFoldPairs = (options: object) => {
    const { instances, folds } = buildDataset(ontology, undefined, options).withNoRole;
    return new Set(instances.map(({ text }, index) => `${text} ${folds[index]}`));
  };
  expect(getTextFoldPairs({}).size).toBe(23);
  expect(getTextFoldPairs({ ungrouped: true }).size).toBeGreaterThan(46);
  expect(getTextFoldPairs({ seed: 2 })).not.toEqual(getTextFoldPairs({}));
});
