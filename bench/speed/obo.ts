import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { getCachePath } from "../data.ts";
import { createRobotCommand } from "../java.ts";
import { type CommandLine, measureSeconds, printTimeComparison, runCommand } from "../measure.ts";
import { ensureVirtualEnv } from "../python.ts";

/** Returns the path of the Gene Ontology (29 MB) from Debian's emboss-data, which is extracted and not installed. */
function downloadGeneOntology(): string {
  const path = getCachePath("go.obo");
  if (existsSync(path)) return path;
  const directory = mkdtempSync(getCachePath("emboss-"));
  runCommand(["env", "--chdir", directory, "apt-get", "download", "emboss-data"]);
  runCommand(["dpkg-deb", "--extract", join(directory, readdirSync(directory)[0]), directory]);
  renameSync(join(directory, "usr/share/EMBOSS/data/OBO/go.obo"), path);
  rmSync(directory, { recursive: true });
  return path;
}

/** Measures end-to-end processes that read the file into memory. */
export async function measureOboSpeed(): Promise<void> {
  const file = downloadGeneOntology();
  const python = ensureVirtualEnv("fastobo", ["fastobo==0.14.2"]);
  // With one input and no output, `merge` only loads.
  const [java, ...merge] = createRobotCommand("merge", "--input", file);
  const commands: Readonly<Record<string, CommandLine>> = {
    axiomine: [process.execPath, join(import.meta.dirname, "read-obo.js"), file],
    fastobo: [python, join(import.meta.dirname, "read_obo.py"), file],
    ROBOT: [java, "-XX:+UseParallelGC", "-Xms2g", ...merge],
  };
  printTimeComparison(
    "reading go.obo",
    Object.fromEntries(
      Object.entries(commands).map(([name, command]) => [
        name,
        (): number => measureSeconds(() => runCommand(command)),
      ]),
    ),
  );
}
