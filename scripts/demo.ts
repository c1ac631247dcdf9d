import { execFileSync } from "node:child_process";

const commands = [
  "tag examples/notes/urgences.txt examples/notes/discharge.txt --vocab examples/codes.tsv --format pretty",
  "define examples/terms.tsv --ontology examples/diseases.obo --format pretty",
];

for (const command of commands) {
  console.log(`\n$ axiomine ${command}\n`);
  execFileSync(process.execPath, ["dist/cli.js", ...command.split(" ")], { stdio: "inherit" });
}
