import { rmSync } from "node:fs";
import { createCliCommand, measureUsage } from "../../measure.ts";
import { printGrowth } from "./inputs.ts";

/** `@` is replaced by the input directory. */
const commands = [
  ...["jsonl", "tsv", "pretty", "html", "brat", "omop"].map((format) => `tag @notes.jsonl --format ${format}`),
  "tag @notes.csv",
  "tag @notes.parquet",
  "tag @notes.xlsx",
  "tag @notes",
  "tag @notes.jsonl --vocab @names.tsv --unlinked @unlinked.tsv",
  "tag @corrected.jsonl --vocab @names.tsv --format omop --omop-vocab @athena",
  "index @names.tsv",
  "train tagger --lang fr --corpus @corrected --from bundled",
  "train tagger --lang fr --corpus @corrected --from scratch",
  "evaluate tagger --corpus @notes",
];

/** Measures how the commands on notes scale, as end-to-end processes. */
export function measureCommandGrowth(): Promise<void> {
  const measureCommands = async (directory: string): Promise<Record<string, number[]>> =>
    Object.fromEntries(
      commands.map((command) => {
        const extraArgs = `${command.startsWith("tag") ? " --workers 1" : ""}${command.startsWith("eval") ? "" : " --out @out"}`;
        const args = (command + extraArgs).split(" ").map((arg) => arg.replace("@", `${directory}/`));
        rmSync(`${directory}/out`, { recursive: true, force: true });
        const { cpuSeconds, megabytes } = measureUsage(createCliCommand(...args));
        return [`\`${command.replaceAll("@", "")}\``, [cpuSeconds, megabytes]];
      }),
    );
  return printGrowth("command", measureCommands, ([time, memory]) => `${time.toFixed(2)} s, ${Math.round(memory)} MB`);
}
