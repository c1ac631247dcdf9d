import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startServer } from "../support/server.ts";

const page = readFileSync("docs/api.md", "utf8");
const examples = [...page.matchAll(/^```(sh|python)\n([^`]*)^```\n\n```text\n([^`]*)^```$/gm)];

test("the curl and Python examples of the API print the documented output, where ... is a wildcard", async () => {
  const { url, token } = await startServer();
  expect(examples.length).toBe(page.match(/^```(sh|python)$/gm)?.length);
  for (const [, language, code, expected] of examples) {
    const script = code.replaceAll("http://127.0.0.1:8747", url);
    const env = { ...process.env, AXIOMINE_TOKEN: token, no_proxy: "127.0.0.1" };
    const output = execFileSync(language === "sh" ? "sh" : "python3", ["-c", script], { env, encoding: "utf8" });
    const literals = expected.trim().split("...");
    const pattern = literals.map((literal) => literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(".*");
    expect(output.trim()).toMatch(new RegExp(`^${pattern}$`));
  }
});
