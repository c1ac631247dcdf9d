import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

export const cliPath = resolve("dist/cli.js");

type RunCliOptions = { cwd?: string; input?: string | Uint8Array; env?: object; timeout?: number };

/** Runs the built CLI with `args`. */
export function runCli(args: string[], options: RunCliOptions = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args], {
    ...options,
    env: { ...process.env, ...options.env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return { status, stdout, stderr };
}

export function parseJsonLines(output: string) {
  return output
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
