// Runs the bundle that the first argument names on the other arguments, and saves the bytecode of every function it used.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { getBytecodePath, runCompiled } from "../src/io/bytecode.ts";

const bundle = resolve(process.argv.splice(2, 1)[0]);
// Every constant and class of a bundle is a variable of its outer function, and is assigned when its module initializes.
// V8 constant-folds such a variable only if it has a context cell. By default, a function with over two variables has none.
setFlagsFromString("--function-context-cells-max-size=1000000");
const script = runCompiled(bundle);
// V8 rejects bytecode that was saved under other flags than the defaults.
setFlagsFromString("--function-context-cells-max-size=2");
process.on("exit", () => {
  // `tag --text` changes this flag.
  setFlagsFromString("--maglev");
  writeFileSync(getBytecodePath(bundle), script.createCachedData());
});
