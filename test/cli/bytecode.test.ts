import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

const checkScript = `
  const { readFileSync } = require("node:fs");
  const path = process.argv[1];
  const cachedData = readFileSync(path + ".bytecode");
  new (require("node:vm").Script)(readFileSync(path, "latin1"), { cachedData }).cachedDataRejected`;

test.each(["dist/main.cjs", "dist/tag.cjs", "dist/classify.cjs"])(
  "V8 accepts the saved bytecode of %s",
  (bundlePath) => {
    const output = execFileSync(process.execPath, ["--print", checkScript, bundlePath], { encoding: "utf8" });
    expect(output).toContain("false");
  },
);
