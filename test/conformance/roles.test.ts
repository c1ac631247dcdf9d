import { expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { threeRolesArgs } from "../../bench/roles/inputs.ts";
import { runCli } from "../support/cli.ts";

const singleMethodArgs = ["--features", "text", "--learner", "svm", "--only-roles", "--json"];

test("text features alone distinguish the three roles", () => {
  const { roles, results } = JSON.parse(runCli([...threeRolesArgs, ...singleMethodArgs]).stdout);
  expect(roles.map(({ label }) => label)).toEqual(["finding site", "associated morphology", "causative agent"]);
  expect(results[0].macroF).toBeGreaterThanOrEqual(91);
});

test("the Disease Ontology's own definitions give instances of many roles", () => {
  const doid = getDataPath("ontologies", "doid", "doid.owl.gz");
  const { roles, instances, results } = JSON.parse(
    runCli(["evaluate", "roles", "--ontology", doid, ...singleMethodArgs]).stdout,
  );
  expect(roles.length).toBeGreaterThan(3);
  expect(results[0].accuracy).toBeGreaterThan((100 * roles[0].instances) / instances + 20);
});
