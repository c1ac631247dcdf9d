import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { cliPath } from "./support/cli.ts";
import { createTempDirectory } from "./support/files.ts";

const pages = ["README.md", ...readdirSync("docs", { recursive: true }).map((name) => `docs/${name}`)].filter(
  (path) => path.endsWith(".md") && existsSync(path),
);

function findCodeBlocks(language: string) {
  return pages.flatMap((page) => {
    const text = readFileSync(page, "utf8");
    return Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\`$`, "gm")), (match) => ({
      location: `${page}:${text.slice(0, match.index).split("\n").length}`,
      code: match[1],
    }));
  });
}

/** Creates a directory with the examples and with axiomine installed. */
function createUserDirectory() {
  const directory = createTempDirectory();
  if (existsSync("examples")) cpSync("examples", join(directory, "examples"), { recursive: true });
  mkdirSync(join(directory, "node_modules"));
  symlinkSync(resolve("."), join(directory, "node_modules", "axiomine"), "junction");
  return directory;
}

/** Returns each `$ command`, which may continue after a backslash, with its expected output. */
function parseCommands(block: string) {
  return block
    .split(/^\$ /m)
    .slice(1)
    .map((section) => {
      const end = section.search(/(?<!\\)\n/);
      return { command: section.slice(0, end), expected: section.slice(end + 1) };
    });
}

/** Whether `output` matches `expected`, in which a line of `...` matches any number of lines. */
function matchesExpectedOutput(output: string, expected: string) {
  const splitLines = (text: string) => text.trimEnd().split("\n");
  const pattern = splitLines(expected).map((line) =>
    line.trim() === "..." ? "(?:.*\n)*" : `${escapeRegExp(line.trimEnd())} *\n`,
  );
  return new RegExp(`^${pattern.join("")}$`).test(`${splitLines(output).join("\n")}\n`);
}

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

test('a line of "..." matches any number of lines, and other lines match literally', () => {
  expect(matchesExpectedOutput("a\nb\nc\n", "a\n...\n")).toBe(true);
  expect(matchesExpectedOutput("a\nc\n", "a\n...\nc\n")).toBe(true);
  expect(matchesExpectedOutput("a\nb\nc\n", "a\nc\n")).toBe(false);
  expect(matchesExpectedOutput("abc\n", "a.c\n")).toBe(false);
  expect(matchesExpectedOutput("a\n", "")).toBe(false);
});

/** Long-running work prints progress, so the clock is frozen to keep the output deterministic. */
const frozenClock = "data:text/javascript,performance.now=()=>0";

// stdout is a pipe here, so a page that shows the pretty format must request it.
test.for(findCodeBlocks("console"))("the commands at $location print the documented output", ({ code }) => {
  const cwd = createUserDirectory();
  const env = { ...process.env, NO_COLOR: "1", NODE: process.execPath, CLOCK: frozenClock, CLI: cliPath };
  for (const { command, expected } of parseCommands(code)) {
    const script = `exec 2>&1; axiomine() { "$NODE" --import "$CLOCK" "$CLI" "$@"; }; ${command.replace(/^npx /, "")}`;
    const { stdout, status } = spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" });
    if (!matchesExpectedOutput(stdout, expected)) expect(stdout, command).toBe(expected);
    if (!/AX\d/.test(expected)) expect(status, `${command}\n${stdout}`).toBeLessThan(2);
  }
});

test.for(findCodeBlocks("js"))("the module at $location runs", ({ code }) => {
  const options = { cwd: createUserDirectory(), input: code, encoding: "utf8" } as const;
  const { status, stderr } = spawnSync(process.execPath, ["--input-type=module"], options);
  expect(status, stderr).toBe(0);
});

const readProse = (page: string) => readFileSync(page, "utf8").replace(/^```[\s\S]*?^```$/gm, "");

/** Returns the anchors that GitHub gives the headings of `page`. */
function listAnchors(page: string) {
  return readProse(page)
    .match(/(?<=^#+ ).*/gm)
    ?.map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
}

const linkingPages = [...pages, "CHANGELOG.md", "CONTRIBUTING.md", "data/README.md", "corpus/README.md"];

test.for(linkingPages)("the links of %s resolve to files and headings", (page) => {
  const links = readProse(page)
    .replace(/`.*?`/g, "")
    .match(/(?<=\]\()(?!\w+:)[^)\s]+/g);
  const brokenLinks = (links ?? []).filter((link) => {
    const [file, anchor] = link.split("#");
    const path = file === "" ? page : join(page, "..", file);
    return !existsSync(path) || (anchor !== undefined && !listAnchors(path)?.includes(anchor));
  });
  expect(brokenLinks).toEqual([]);
});
