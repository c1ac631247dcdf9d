import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { getCachePath } from "../data.ts";
import { type CommandLine, runCommand } from "../measure.ts";

export const releaseName = "axiomine 0.3.0";
const releaseCommit = "7116891";

/** Returns the command line that runs the previous release with `args`. It is installed from git on first use. */
export function createReleaseCommand(...args: string[]): CommandLine {
  const cliPath = getCachePath("release", "node_modules", "axiomine", "dist", "cli.js");
  if (!existsSync(cliPath)) {
    const url = `git+${pathToFileURL(resolve(import.meta.dirname, "../.."))}#${releaseCommit}`;
    runCommand(["npm", "install", "--prefix", getCachePath("release"), url]);
  }
  return [process.execPath, cliPath, ...args];
}
