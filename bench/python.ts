import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { ensureCondaProgram } from "./conda.ts";
import { getCachePath } from "./data.ts";
import { runCommand } from "./measure.ts";

/**
 * Returns the interpreter of a virtual environment with the pinned `packages` from PyPI, created on first use.
 * `olderVersion` selects a Python from conda-forge, for packages that have no build for the default `python3`.
 */
export function ensureVirtualEnv(name: string, packages: readonly string[], olderVersion?: string): string {
  const [python, manifestPath] = [getCachePath(name, "bin", "python"), getCachePath(name, "installed")];
  const manifest = [olderVersion, ...packages].join();
  if ([python, manifestPath].every(existsSync) && readFileSync(manifestPath, "utf8") === manifest) return python;
  const base = olderVersion
    ? ensureCondaProgram(`python-${olderVersion}`, "python", [`python=${olderVersion}`])
    : "python3";
  runCommand([base, "-m", "venv", "--clear", getCachePath(name)]);
  runCommand([python, "-m", "pip", "install", "--quiet", ...packages]);
  writeFileSync(manifestPath, manifest);
  return python;
}

export function ensureScikitLearnEnv(): string {
  return ensureVirtualEnv("scikit-learn", ["scikit-learn==1.10.0", "numpy==2.6.0", "scipy==1.18.1"]);
}

export const clinicalPeerByLanguage = {
  fr: { name: "EDS-NLP", library: "edsnlp", version: "0.23.0", pythonVersion: "3.14" },
  en: { name: "medspaCy", library: "medspacy", version: "1.3.1", pythonVersion: "3.12" },
} as const;

/** Each peer has its own virtual environment, as they need different versions of spaCy. */
export function ensureClinicalPeerEnv(lang: "fr" | "en"): { name: string; library: string; python: string } {
  const { name, library, version, pythonVersion } = clinicalPeerByLanguage[lang];
  return { name, library, python: ensureVirtualEnv(library, [`${library}==${version}`], pythonVersion) };
}
