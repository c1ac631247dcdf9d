import { spawnSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { buildPage } from "./build-page.ts";
import { buildTerminology } from "./build-terminology.ts";

const sharedOptions: BuildOptions = {
  bundle: true,
  minifySyntax: true,
  platform: "node",
  target: "node26",
  outdir: "dist",
  // A field that is first defined as undefined is mutable and untyped to V8, which must then check it at each access.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
};
const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));

/**
 * Commander imports child_process to run external subcommands, which axiomine does not have. Its other default imports
 * would each copy every property of a built-in module.
 */
const commanderImports: Plugin = {
  name: "commander's imports",
  setup({ onResolve, onLoad }): void {
    onResolve({ filter: /^node:(?:child_process|fs|path|process)$/ }, ({ path, importer }) =>
      importer.includes("commander") ? { path, namespace: "commander" } : undefined,
    );
    onLoad({ filter: /./, namespace: "commander" }, ({ path }) => ({
      contents: `export default ${path === "node:child_process" ? "{}" : `process.getBuiltinModule("${path}")`};`,
    }));
  },
};

/**
 * Gives each importer its own copy of a feature's index.ts. A shared copy would initialize every module that any command
 * uses. With `sideEffects: false`, a copy keeps only the modules that its importer uses.
 */
const separateFeatureIndexes: Plugin = {
  name: "separate feature indexes",
  setup({ onResolve }): void {
    onResolve({ filter: /^\..*\.ts$/ }, ({ path, importer, resolveDir }) => ({
      path: resolve(resolveDir, path),
      suffix: path.endsWith("/index.ts") ? `?${relative(".", importer)}` : undefined,
      sideEffects: false,
    }));
  },
};

/**
 * Embeds each JSON file as text, which V8 parses faster than it deserializes the same object literal. A field of a
 * language that holds one file becomes a getter, so a run parses only the files that it reads.
 */
const lazyJson: Plugin = {
  name: "lazy JSON",
  setup({ onLoad }): void {
    onLoad({ filter: /\.json$/ }, async ({ path, with: attributes }) => {
      const compactJson = JSON.stringify(JSON.parse(await readFile(path, "utf8")));
      const exportSyntax = attributes.type === "json" ? "export default" : "module.exports =";
      return { contents: `${exportSyntax} /* @__PURE__ */ JSON.parse(${JSON.stringify(compactJson)});` };
    });
    onLoad({ filter: /languages[/\\]all\.ts$/ }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      for (const [, name, file] of contents.matchAll(/^import (\w+) from (".+\.json")/gm))
        contents = contents.replace(new RegExp(`(\\w+): ${name},`), `get $1() { return require(${file}); },`);
      return { contents, loader: "ts" };
    });
  },
};

/** Omits every command but `name`. Each function of a bundle adds to its start-up time, even if it is never called. */
function createSingleCommandPlugin(name: string): Plugin {
  return {
    name: `only the ${name} command`,
    setup({ onResolve }): void {
      onResolve({ filter: /^\.\/commands\// }, ({ path }) =>
        path === `./commands/${name}.ts` ? undefined : { path, external: true },
      );
    },
  };
}

/** The libraries that a bundle may include, with their licence files. */
const licenceFileByLibrary = { commander: "LICENSE", n3: "LICENSE.md" } as const;

/** Bundles the command line as one function, and saves the bytecode of a run with `warmUpArguments`. */
async function buildCommandLine(
  bundlePath: string,
  warmUpArguments: readonly string[],
  plugins: readonly Plugin[] = [],
  libraries: readonly (keyof typeof licenceFileByLibrary)[] = ["commander"],
): Promise<void> {
  // Only `libraries` are bundled. Every other library is loaded when its module is first imported.
  let notices = "";
  for (const name of libraries)
    notices += `/* Includes ${name}. ${await readFile(`node_modules/${name}/${licenceFileByLibrary[name]}`, "utf8")}*/`;
  const { outputFiles } = await build({
    ...sharedOptions,
    entryPoints: ["src/cli/main.ts"],
    write: false,
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [...plugins, separateFeatureIndexes, commanderImports, lazyJson],
    format: "cjs",
    external: Object.keys(dependencies).filter((name) => !libraries.some((library) => library === name)),
    // The ES modules of a library can be tree-shaken.
    mainFields: ["module", "main"],
    define: { "import.meta.url": "__filename" },
    supported: { "dynamic-import": false },
    banner: { js: `(function (require, __filename) {\n"use strict";\n${notices}` },
    footer: { js: "})" },
  });
  // ASCII is read several times faster, and esbuild leaves other characters in regular expressions.
  const escapeCodeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  await writeFile(bundlePath, outputFiles[0].text.replace(/[^\0-~]/g, escapeCodeUnit));
  // A run that fails, as it does before the models are built, still writes valid bytecode.
  spawnSync(process.execPath, ["scripts/bytecode.ts", bundlePath, ...warmUpArguments]);
}

await rm("dist", { recursive: true, force: true });
await build({
  ...sharedOptions,
  entryPoints: {
    index: "src/index.ts",
    cli: "src/cli/start.ts",
    "tag-worker": "src/tagger/batch/worker.ts",
    "tag-service-worker": "src/tagger/service/worker.ts",
    "annotation-worker": "src/annotation/worker.ts",
    "baseline-worker": "src/owl/changes/worker.ts",
    "review-worker": "src/curation/service/worker.ts",
  },
  format: "esm",
  splitting: true,
  packages: "external",
});

await buildPage();
await buildTerminology();

// A function that the warm-up run does not call is compiled at every start, so the text has work for each component.
const warmUpText =
  "Pas de thrombose veineuse ni d'œdème. Sa mère a eu un cancer du sein droit en 2019. Arrêt du Xarelto hier. " +
  "Probable pneumopathie basale sévère (PNP), traitée par amoxicilline 1 g x 3/j per os pendant 7 jours. CRP à 120 mg/L.";
await buildCommandLine("dist/main.cjs", ["define", "--help"]);
await buildCommandLine("dist/tag.cjs", ["tag", "--text", warmUpText], [createSingleCommandPlugin("tag")]);
const warmUpOntologies = ["ofn", "rdf", "ttl"].map((extension) => `test/fixtures/samples/ontology.${extension}`);
await buildCommandLine(
  "dist/classify.cjs",
  ["classify", "examples/diseases.obo", ...warmUpOntologies, "--ignore-missing-imports", "--format", "jsonl"],
  [createSingleCommandPlugin("classify")],
  ["commander", "n3"],
);
