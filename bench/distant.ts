import { parseArgs } from "node:util";
import { measureQuaero } from "./distant/quaero.ts";
import { measureDumps } from "./distant/wikipedia.ts";

const { values, positionals } = parseArgs({
  options: { split: { type: "string", default: "dev" } },
  allowPositionals: true,
});
const jobNames = positionals.length > 0 ? positionals : ["quaero", "dump"];
if (jobNames.includes("quaero")) await measureQuaero(values.split);
if (jobNames.includes("dump")) await measureDumps([100, 1000]);
