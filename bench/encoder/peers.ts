import { existsSync, readFileSync } from "node:fs";
import { getCachePath } from "../data.ts";
import { runCommand } from "../measure.ts";

const { peerDependencies } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

/**
 * Returns a directory for NODE_PATH with the minimum supported versions of the optional peer dependencies, installed on
 * first use. They are not devDependencies, because every install from git would then fetch their 300 MB.
 */
export function installEncoderPeers(): string {
  const packages = Object.entries<string>(peerDependencies).map(([name, range]) => `${name}@${range.slice(1)}`);
  const prefix = getCachePath(packages.join("+").replaceAll("/", "-"));
  const directory = `${prefix}/node_modules`;
  if (!existsSync(`${directory}/.package-lock.json`)) {
    runCommand(["npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", ...packages]);
  }
  return directory;
}
