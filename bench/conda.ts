import { existsSync } from "node:fs";
import { getCachePath } from "./data.ts";
import { runCommand } from "./measure.ts";

/**
 * Returns the path of `program` in a conda `environment` with `packages` from conda-forge, which micromamba creates on
 * first use.
 */
export function ensureCondaProgram(environment: string, program: string, packages: readonly string[]): string {
  const path = getCachePath(environment, "bin", program);
  if (!existsSync(path))
    runCommand(["micromamba", "create", "-y", "-p", getCachePath(environment), "-c", "conda-forge", ...packages]);
  return path;
}
