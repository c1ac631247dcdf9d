import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EntityScorer } from "../../src/tagger/evaluation/entities.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

const drugs = ["aspirin", "heparin", "morphine", "warfarin", "ketamine", "insulin", "lithium", "cocaine"];
const diseases = [
  "asthma",
  "renal failure",
  "hepatitis",
  "anemia",
  "heart failure",
  "psoriasis",
  "liver cancer",
  "cancer",
];

function createPubTator(pairs: readonly (readonly [string, string])[]) {
  return pairs
    .map(([drug, disease], id) => {
      const title = `We gave ${drug} to adults with ${disease} last year.`;
      const formatAnnotation = (name: string, type: string) =>
        [id, title.indexOf(name), title.indexOf(name) + name.length, name, type, name === "anemia" ? "D2" : "-1"].join(
          "\t",
        );
      return `${id}|t|${title}\n${formatAnnotation(drug, "Drug")}\n${formatAnnotation(disease, "Illness")}\n`;
    })
    .join("\n");
}

function trainModel(...options: string[]) {
  const cwd = createTempDirectory({
    "train.txt": createPubTator(drugs.flatMap((drug) => diseases.map((disease) => [drug, disease] as const))),
    "dev.txt": createPubTator([
      ["codeine", "nephritis"],
      ["digoxin", "lung cancer"],
    ]),
    "terms.tsv": "id\tlabel\nMESH:D1\tanemia\nMESH:D2\tIron Deficiency\n",
  });
  expect(
    runCli(["train", "tagger", "--lang", "en", "--corpus", "train.txt", "--out", "m.model", ...options], { cwd })
      .status,
  ).toBe(0);
  const tag = (text: string, ...extraArgs: string[]) =>
    parseJsonLines(runCli(["tag", "--model", "m.model", "--text", text, ...extraArgs], { cwd }).stdout)[0].entities;
  return { cwd, tag };
}

test("a model learns a corpus's entity types and links, and predicts no nested entities if the corpus has none", () => {
  const { cwd, tag } = trainModel();
  const scores = JSON.parse(
    runCli(["evaluate", "tagger", "--corpus", "dev.txt", "--model", "m.model", "--json"], { cwd }).stdout,
  );
  expect(scores.groups).toMatchObject({ Drug: { gold: 2, f1: 100 }, Illness: { gold: 2, f1: 100 } });
  expect(tag("We gave it to adults with liver cancer last year.").map(({ text }) => text)).not.toContain("cancer");
  const anemia = tag(
    "We gave aspirin to adults with anemia last year.",
    "--vocab",
    "terms.tsv",
    "--vocab",
    "m.model.names.tsv",
  ).at(-1);
  expect(anemia.concepts).toMatchObject([{ id: "MESH:D2" }]);
});

test("the same seed gives the same model bytes, and another seed does not", () => {
  const [first, sameSeed, otherSeed] = [[], [], ["--seed", "2"]].map((options) =>
    readFileSync(join(trainModel(...options).cwd, "m.model")),
  );
  expect(first.equals(sameSeed)).toBe(true);
  expect(first.equals(otherSeed)).toBe(false);
});

test.each([
  [["train", "tagger", "--lang", "en", "--corpus", "plain.txt", "--out", "m.model"], /plain.txt: AX203/],
  [["train", "tagger", "--lang", "en", "--corpus", "train.txt", "--out", "train.txt"], /train.txt: AX107/],
  [["evaluate", "tagger", "--corpus", "train.txt", "--model", "train.txt"], /train.txt: AX120/],
  [["evaluate", "tagger", "--corpus", "missing"], /missing: AX101/],
])("%j is rejected with a one-line error", (args, message) => {
  const cwd = createTempDirectory({
    "plain.txt": "1|t|Nothing here.\n",
    "train.txt": createPubTator([["aspirin", "asthma"]]),
  });
  const { status, stderr } = runCli(args, { cwd });
  expect([status, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
});

test("scores count exact matches once, and confuse groups only on the same spans", () => {
  const createEntity = (group: string, ...spans: [number, number][]) => ({ group, spans });
  const scorer = new EntityScorer();
  scorer.addDocument(
    [
      createEntity("A", [0, 4]),
      createEntity("A", [0, 4]),
      createEntity("A", [5, 9]),
      createEntity("B", [0, 2], [7, 9]),
    ],
    [createEntity("A", [0, 4]), createEntity("B", [5, 9]), createEntity("B", [0, 9]), createEntity("B", [10, 12])],
  );
  const { all, confusion } = scorer.computeScores();
  expect(all).toEqual({ gold: 3, precision: 25, recall: 33.3, f1: 28.6 });
  expect(confusion).toMatchObject({ A: { A: 1, B: 1 }, B: { "(none)": 1 }, "(none)": { B: 2 } });
});
