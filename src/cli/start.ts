#!/usr/bin/env node
import { runCompiled } from "../io/bytecode.ts";

// Loading and compiling modules takes longer than tagging a sentence, so main.ts is built into one compiled script.
// `tag` and `classify` each have a script without the other commands.
const command = process.argv[2];
runCompiled(`${import.meta.dirname}/${command === "tag" || command === "classify" ? command : "main"}.cjs`);
