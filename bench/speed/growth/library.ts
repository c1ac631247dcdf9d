import { join } from "node:path";
import { runCommand } from "../../measure.ts";
import { idRange, printGrowth } from "./inputs.ts";

/** Measures every export of the built library, in a new process for each scale. */
export function measureLibraryGrowth(): Promise<void> {
  const script = join(import.meta.dirname, "calls.js");
  return printGrowth("call, ms", async (directory) =>
    JSON.parse(runCommand([process.execPath, script, directory, idRange])),
  );
}
