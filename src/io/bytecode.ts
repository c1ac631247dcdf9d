import type { Script } from "node:vm";

// A static import would also load the members of these modules that Node otherwise loads lazily.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const vm = process.getBuiltinModule("node:vm");

export function getBytecodePath(bundlePath: string): string {
  return `${bundlePath}.bytecode`;
}

/**
 * Runs a bundle, which is one function in ASCII, from the bytecode that the build saved. V8 ignores bytecode of another
 * version of itself.
 */
export function runCompiled(bundlePath: string): Script {
  const cachedData = existsSync(getBytecodePath(bundlePath)) ? readFileSync(getBytecodePath(bundlePath)) : undefined;
  const script = new vm.Script(readFileSync(bundlePath, "latin1"), { filename: bundlePath, cachedData });
  script.runInThisContext()(createRequire(bundlePath), bundlePath);
  return script;
}
