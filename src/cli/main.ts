import { CommanderError } from "commander";
import { AxiomineError } from "../core/error.ts";
import { exitStatus } from "./output.ts";
import { createProgram } from "./program.ts";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(`Cannot write to standard output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? exitStatus.success : exitStatus.invalidInput);
});

createProgram(process.argv.slice(2))
  .then((program) => program.parseAsync())
  .catch((error: unknown) => {
    if (error instanceof AxiomineError) console.error(error.message);
    else if (!(error instanceof CommanderError)) throw error;
    process.exitCode =
      error instanceof CommanderError && error.exitCode === 0 ? exitStatus.success : exitStatus.invalidInput;
  });
