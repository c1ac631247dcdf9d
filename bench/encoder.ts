import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { meshEnglish } from "./accuracy/vocabularies.ts";
import { getCachePath } from "./data.ts";
import { measureEncoderAccuracy } from "./encoder/accuracy.ts";
import { installEncoderPeers } from "./encoder/peers.ts";
import { measureEncoderSpeed } from "./encoder/speed.ts";
import { createCliCommand, measureSeconds, runCommand } from "./measure.ts";

// Measures an encoder's effect on linking accuracy and speed. Arguments: the encoder directory, then optionally
// `accuracy` or `speed`.

const [encoderDirectory, jobName] = process.argv.slice(2);
if (encoderDirectory === undefined) throw new Error("Missing argument: the encoder directory.");
const NODE_PATH = installEncoderPeers();
if (process.env.NODE_PATH !== NODE_PATH) {
  // Node reads NODE_PATH only when it starts.
  const restartArgs = [...process.execArgv, ...process.argv.slice(1)];
  process.exit(
    spawnSync(process.execPath, restartArgs, { env: { ...process.env, NODE_PATH }, stdio: "inherit" }).status ?? 1,
  );
}

const index = getCachePath(`mesh-en.${basename(encoderDirectory)}.index`);
if (!existsSync(index)) {
  const seconds = measureSeconds(() =>
    runCommand(createCliCommand("index", meshEnglish, "--encoder", encoderDirectory, "--out", index)),
  );
  console.log(`Indexed English MeSH in ${seconds.toFixed(0)} s.\n`);
}
if (jobName !== "speed") await measureEncoderAccuracy(index, encoderDirectory);
if (jobName !== "accuracy") measureEncoderSpeed(index, encoderDirectory);
