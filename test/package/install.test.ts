import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parseJsonLines } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { startServer } from "../support/server.ts";

const runCommand = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

function createTarball() {
  const directory = createTempDirectory();
  runCommand(".", "npm", "pack", "--pack-destination", directory);
  return join(directory, readdirSync(directory)[0]);
}

function listPackagesWithInstallScripts(packages: Record<string, { hasInstallScript?: boolean }>) {
  return Object.keys(packages)
    .filter((path) => packages[path].hasInstallScript)
    .map((path) => path.split("node_modules/").at(-1));
}

function installPackage(source: string) {
  const directory = createTempDirectory({ "package.json": '{"private": true, "type": "module"}' });
  runCommand(directory, "npm", "install", "--no-audit", "--no-fund", source);
  const { packages } = JSON.parse(readFileSync(join(directory, "package-lock.json"), "utf8"));
  expect(Object.keys(packages)).toContain("node_modules/hono");
  expect(listPackagesWithInstallScripts(packages)).toEqual([]);
  return directory;
}

function expectTagAndDefineToRun(directory: string) {
  const [tagged] = parseJsonLines(
    runCommand(directory, "npx", "--no", "axiomine", "tag", "--text", "Pas de thrombose veineuse."),
  );
  expect(tagged.entities).toContainEqual(expect.objectContaining({ group: "DISO", spans: [[7, 25]] }));
  const notes = ["tag", "node_modules/axiomine/examples/notes", "--workers"];
  expect(runCommand(directory, "npx", "--no", "axiomine", ...notes, "2")).toBe(
    runCommand(directory, "npx", "--no", "axiomine", ...notes, "1"),
  );
  const term = ["--label", "viral meningitis", "--text", "A meningitis caused by a virus."];
  const ontology = "node_modules/axiomine/examples/diseases.obo";
  const [proposal] = parseJsonLines(
    runCommand(directory, "npx", "--no", "axiomine", "define", ...term, "--ontology", ontology),
  );
  expect(proposal.parents).toContainEqual(expect.objectContaining({ label: "meningitis" }));
}

async function expectPageToBeServed(directory: string) {
  const server = await startServer([], { cwd: directory, cli: join(directory, "node_modules/axiomine/dist/cli.js") });
  const assets = (await server.get("/")).match(/(?<=(?:src|href)=")[^"]+/g);
  expect(assets).toContain("/main.js");
  for (const path of [...assets, "/inter.woff2"]) expect(await server.get(path)).not.toBe("");
  expect((await server.decide("carditis", { state: "accepted" })).status).toBe(200);
  expect((await server.post("/api/tag", { text: "She has asthma." })).entities).toHaveLength(1);
}

test("the packed package runs tag and define, serves its page, and is a typed library", async () => {
  const directory = installPackage(createTarball());
  expectTagAndDefineToRun(directory);
  await expectPageToBeServed(directory);

  const program = `import { createTagger } from "axiomine";
    const { entities } = (await createTagger()).tag({ id: "1", text: "She has asthma." });
    console.log(entities.map((entity) => entity.text).join());`;
  writeFileSync(join(directory, "use.js"), program);
  expect(runCommand(directory, process.execPath, "use.js")).toBe("asthma\n");

  writeFileSync(join(directory, "use.ts"), `${program}\n// @ts-expect-error\nentities[0].text satisfies number;`);
  expectCommonJsToRun(directory);
  writeFileSync(join(directory, "use.cts"), 'import { createTagger } from "axiomine";\ncreateTagger({ lang: "fr" });');
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "use.ts", "use.cts"];
  expect(runCommand(directory, process.execPath, resolve("node_modules/typescript/bin/tsc"), ...options)).toBe("");
});

function expectCommonJsToRun(directory: string) {
  const [, program] = /^```cjs\n([^`]*)^```$/m.exec(readFileSync("docs/library.md", "utf8")) ?? [];
  writeFileSync(join(directory, "use.cjs"), program);
  expect(runCommand(directory, "node", "use.cjs")).toContain("text: 'asthma'");
}

test("the package builds itself when installed from a git URL", () => {
  expectTagAndDefineToRun(installPackage(`git+${pathToFileURL(resolve("."))}`));
});

test("the install script of every build dependency is denied, since an install from git fetches those too", () => {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const { allowScripts } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(allowScripts).toEqual(
    Object.fromEntries(listPackagesWithInstallScripts(packages).map((name) => [name, false])),
  );
});

test("the demo runs tag and define in a fresh clone", () => {
  const directory = createTempDirectory();
  runCommand(".", "git", "clone", "--quiet", ".", directory);
  const output = runCommand(directory, "npm", "run", "demo");
  expect(output).toMatch(/DISO +appendicite/);
  expect(output).toMatch(/EquivalentTo|SubClassOf/);
});
