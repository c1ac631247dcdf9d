import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { createDefiner, loadTerms } from "../../src/definer/create.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { getCachePath } from "../data.ts";
import { getDatasetFiles } from "../definer/dev-sets.ts";
import { createRobotCommand } from "../java.ts";
import {
  createCliCommand,
  formatSummary,
  measureSeconds,
  printTable,
  runCommand,
  runInterleaved,
  summarizeSamples,
} from "../measure.ts";

const roundCount = 3;

/** Compares loading Mondo, then proposing and checking its 600 dev terms, with one `robot reason` on the same file. */
export async function measureDefinerSpeed(): Promise<void> {
  const { base, terms: table } = getDatasetFiles("mondo");
  const file = getCachePath("mondo.obo");
  writeFileSync(file, gunzipSync(readFileSync(base)));
  const commands = [
    createRobotCommand("reason", "--reasoner", "ELK", "--input", file),
    createCliCommand("define", table, "--ontology", file, "--out", getCachePath("mondo.proposals.jsonl")),
  ];
  const [robotTime, axiomineTime] = runInterleaved(
    roundCount,
    commands.map((command) => (): number => measureSeconds(() => runCommand(command))),
  ).map(summarizeSamples);

  const definer = createDefiner(await loadOntology([file]));
  const [first, ...terms] = (await loadTerms(table)).terms.slice(0, 101);
  definer.define([first]);
  const singleTermTime = summarizeSamples(terms.map((term) => measureSeconds(() => definer.define([term]))));
  printTable(
    ["Mondo", "time", "share of ROBOT's"],
    [
      ["`robot reason`", formatSummary(robotTime, "s"), ""],
      [
        "`define`, 600 terms, whole process",
        formatSummary(axiomineTime, "s"),
        (axiomineTime.median / robotTime.median).toFixed(2),
      ],
      [
        "one term, with the ontology loaded",
        formatSummary(singleTermTime, "s"),
        (singleTermTime.median / robotTime.median).toFixed(4),
      ],
    ],
  );
}
