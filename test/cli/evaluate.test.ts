import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { agent, createObo, definitionTable, joinLines, licensedFiles, site, sssom } from "../support/roles.ts";

const openDataFiles = { "x.obo": createObo(), "texts.tsv": definitionTable, "map.tsv": sssom };
const inputArgs = "--ontology x.obo --definitions texts.tsv --mapping map.tsv";
const toJsonLines = (records: object[]) => joinLines(records.map((record) => JSON.stringify(record)));

function runCommand(command: string, files: Record<string, string>) {
  const cwd = createTempDirectory(files);
  const result = runCli(command.split(" "), { cwd });
  return {
    ...result,
    parseJson: () => JSON.parse(result.stdout),
    readOutput: (name: string) => readFileSync(join(cwd, name), "utf8"),
  };
}

test("evaluate roles runs on SNOMED CT, MeSH and UMLS, with and without a class for no role", () => {
  const command = "evaluate roles --ontology snomed --definitions desc.xml --mapping MRCONSO.RRF";
  const report = runCommand(
    `${command} --role ${site} --role ${agent} --features words --features types --json`,
    licensedFiles,
  ).parseJson();
  expect(report).toMatchObject({ instances: 48, folds: 10, grouped: true, withNoRole: { instances: 72 } });
  expect(report.withNoRole.roles.map(({ label }) => label).sort()).toEqual([
    "Causative agent",
    "Finding site",
    "no role",
  ]);
  for (const { results, fillerResults } of [report, report.withNoRole]) {
    expect(results).toMatchObject(new Array(8).fill({ features: "words", accuracy: 100, macroF: 100 }));
    expect(fillerResults.at(-1)).toMatchObject({ features: "define", accuracy: 100 });
  }
});

test("the table and the HTML report give the counts, and a role's label is escaped", () => {
  const files = { ...openDataFiles, "x.obo": createObo().replace("finding site", "<b>site") };
  const { stdout, readOutput } = runCommand(
    `evaluate roles ${inputArgs} --features char-3 --learner svm --html r.html`,
    files,
  );
  expect(stdout).toMatch(/^<b>site +24 +0$/m);
  expect(stdout).toMatch(/^char-3, weighted +100.0 \/ 100.0$/m);
  expect(readOutput("r.html")).toMatch(/<circle.*&#60;b&#62;site/s);
  expect(readOutput("r.html")).not.toContain("<b>");
});

test("predictions for the exported instances are scored on the task that they cover", () => {
  const { readOutput } = runCommand(
    `evaluate roles ${inputArgs} --features words --learner svm --export out`,
    openDataFiles,
  );
  const instances = parseJsonLines(readOutput("out/instances.jsonl"));
  expect(instances[0]).toMatchObject({ id: 1, term: "X:100000", between: "Damage located in the", span: [22, 27] });
  expect(readOutput("out/words.svmlight")).toMatch(/^\d 1:1 2:1 3:1 4:1\n/);
  const predictions = toJsonLines([
    ...instances.map(({ id, role }) => ({ id, role, method: "oracle" })),
    ...instances.slice(0, 48).map(({ id }) => ({ id, role: "Finding site", method: "constant" })),
  ]);
  expect(
    runCommand(`evaluate roles ${inputArgs} --predictions predictions.jsonl --json`, {
      ...openDataFiles,
      "predictions.jsonl": predictions,
    }).parseJson(),
  ).toMatchObject({
    results: [{ learner: "constant", accuracy: 50, macroF: 33.3 }],
    withNoRole: { results: [{ learner: "oracle", accuracy: 100, intervals: { macroF: [100, 100] } }] },
  });
});

test.each([
  [`${inputArgs} --predictions few.csv`, /few.csv: AX485 Instance 2 has no prediction/],
  [`${inputArgs} --predictions odd.csv`, /odd.csv:2: AX485 .*not one of the roles/],
  [`${inputArgs} --features char-4-2`, /AX484/],
  [`${inputArgs} --role colour`, /AX483/],
  [`${inputArgs} --html texts.tsv`, /texts.tsv: AX1/],
  ["--ontology x.obo", /AX482 Definitions mention a filler 0 times/],
  ["--ontology x.obo --mapping map.tsv", /need --definitions/],
])("evaluate roles %s is rejected", (args, message) => {
  const files = { ...openDataFiles, "few.csv": "id,role\n1,finding site\n", "odd.csv": "id,role\n1,colour\n" };
  expect(runCommand(`evaluate roles ${args}`, files)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("audit reads the definitions that are mapped to the ontology's terms", () => {
  const files = { ...openDataFiles, "x.obo": createObo().replace(`relationship: X:${site} X:200000\n`, "") };
  const { stdout, stderr } = runCommand(`audit ${inputArgs} --format jsonl`, files);
  expect(stderr).toContain("Added definitions to 24");
  expect(parseJsonLines(stdout)).toMatchObject([{ id: "X:100000", restrictions: [{ filler: { label: "liver" } }] }]);
});

test("evaluate tagger scores predictions, whose offsets count code points", () => {
  const files = {
    "gold/a.txt": "😀 fever and cough",
    "gold/a.ann": "T1\tDISO 2 7\tfever\nT2\tDISO 12 17\tcough\n",
    "gold/b.txt": "rash",
    "gold/b.ann": "T1\tDISO 0 4\trash\n",
    "predictions.jsonl": toJsonLines([
      {
        id: "a",
        entities: [
          [2, 7],
          [8, 11],
        ].map((span) => ({ group: "DISO", spans: [span] })),
      },
    ]),
    "other.jsonl": toJsonLines([{ id: "z", entities: [] }]),
  };
  const command = "evaluate tagger --corpus gold --seed 3 --json --predictions";
  expect(runCommand(`${command} predictions.jsonl`, files).parseJson()).toMatchObject({
    all: { gold: 3, precision: 50, recall: 33.3 },
    intervals: { recall: [0, 50] },
  });
  expect(runCommand(`${command} gold`, files).parseJson().all.f1).toBe(100);
  expect(runCommand(`${command} other.jsonl`, files).stderr).toMatch(/AX485 None of its \d+ documents/);
});

test("evaluate definer scores predictions", () => {
  const createPrediction = (id: string, organ: string) => ({
    id,
    parents: [{ id: "X:400001" }],
    restrictions: [{ role: { id: `X:${site}` }, filler: { id: organ } }],
  });
  const files = {
    ...openDataFiles,
    "gold.jsonl": toJsonLines([createPrediction("X:1", "X:200000"), createPrediction("X:2", "X:200000")]),
    "predictions.jsonl": toJsonLines([createPrediction("X:1", "X:200000"), createPrediction("X:2", "X:200001")]),
  };
  expect(
    runCommand(
      "evaluate definer --ontology x.obo --gold gold.jsonl --predictions predictions.jsonl --json",
      files,
    ).parseJson(),
  ).toMatchObject({
    parents: { f1: 100 },
    restrictions: { f1: 50 },
    intervals: { f1: [50, 100] },
  });
});
