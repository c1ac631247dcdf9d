// Scores HPO concept recognition, with default options and with --names-only, beside FastHPOCR.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getCachePath, getDataPath, readGzippedLines } from "../data.ts";
import { createCliCommand, printTable, runCommand } from "../measure.ts";
import { ensureVirtualEnv } from "../python.ts";
import { scoreRecords } from "./clinical-scores.ts";

export const hpoPath: string = getDataPath("vocab", "as-published", "hp.obo.gz");
const peerScript = join(import.meta.dirname, "phenotype_peer.py");

/** Installs FastHPOCR and builds its index, on first use. */
export function ensureFastHpoCr(): { python: string; index: string } {
  const python = ensureVirtualEnv("fasthpocr", ["FastHPOCR==0.1.4", "pronto==2.7.4"]);
  const [index, ontology] = [getCachePath("fasthpocr", "hp.index"), getCachePath("fasthpocr", "hp.obo")];
  if (!existsSync(index)) {
    // The parser needs no blank lines between stanzas.
    writeFileSync(ontology, `${readGzippedLines("vocab", "as-published", "hp.obo.gz").join("\n")}\n`);
    runCommand([python, peerScript, "index", ontology, getCachePath("fasthpocr")]);
  }
  return { python, index };
}

export async function measurePhenotypeAccuracy(): Promise<void> {
  const { python, index } = ensureFastHpoCr();
  const rows = ["chop", "gsc"].flatMap((name) => {
    const path = getDataPath("clinical", `${name}.dev.jsonl.gz`);
    const commandBySystem = {
      axiomine: createCliCommand("tag", path, "--vocab", `DISO=${hpoPath}`),
      "axiomine --names-only": createCliCommand("tag", path, "--vocab", `DISO=${hpoPath}`, "--names-only"),
      FastHPOCR: [python, peerScript, "tag", index, path],
    } as const;
    return Object.entries(commandBySystem).map(([system, command]) => {
      const { precision = 0, recall = 0, f1 = 0 } = scoreRecords(path, runCommand(command)).hpo ?? {};
      return [name, system, precision, recall, f1];
    });
  });
  printTable(["dev set", "system", "precision", "recall", "F1"], rows);
}
