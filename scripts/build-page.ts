import { copyFile, readFile } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { build, type Plugin } from "esbuild";

const fontDirectory = "node_modules/@fontsource-variable/inter";

/** Leaves out the modules of src/ that the page imports only indirectly and does not use. They may need Node.js. */
const unusedModulePruner: Plugin = {
  name: "unused-module-pruner",
  setup: ({ onResolve }): void =>
    onResolve({ filter: /^\..*\.ts$/ }, ({ resolveDir, path: relativePath }) => {
      const path = resolve(resolveDir, relativePath);
      return { path, sideEffects: !path.startsWith(resolve("src") + sep) };
    }),
};

/** Builds ui/ into dist/ui, with its font, so that the page makes no external request. */
export async function buildPage(): Promise<void> {
  const readLicenseBanner = async (name: string, path: string): Promise<string> =>
    `/* Includes ${name}. ${await readFile(path, "utf8")}*/`;
  await build({
    entryPoints: ["ui/main.tsx", "ui/index.html", "ui/icon.svg"],
    outdir: "dist/ui",
    bundle: true,
    minify: true,
    plugins: [unusedModulePruner],
    format: "esm",
    target: ["chrome120", "firefox120", "safari17"],
    loader: { ".html": "copy", ".svg": "copy" },
    external: ["/inter.woff2"],
    banner: {
      js: await readLicenseBanner("Preact", "node_modules/preact/LICENSE"),
      css: await readLicenseBanner("the Inter font", `${fontDirectory}/LICENSE`),
    },
  });
  await copyFile(`${fontDirectory}/files/inter-latin-wght-normal.woff2`, "dist/ui/inter.woff2");
}
