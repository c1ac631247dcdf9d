import { ensureFastHpoCr, hpoPath } from "../accuracy/phenotypes.ts";
import { getCachePath } from "../data.ts";
import { createCliCommand, printTimeComparison, runCommand } from "../measure.ts";
import { createAxiomineBenchmark, createPeerBenchmark } from "./benchmarks.ts";
import { countMegabytes, loadDistinctTexts } from "./distinct-texts.ts";

/** Finds HPO's concepts in English case reports. The first row does the same work as FastHPOCR. */
export async function measurePhenotypeSpeed(): Promise<void> {
  const peer = ensureFastHpoCr();
  const index = getCachePath("hpo.index");
  runCommand(createCliCommand("index", `DISO=${hpoPath}`, "--out", index));
  const texts = loadDistinctTexts("en", 10);
  printTimeComparison(`HPO in ${countMegabytes(texts).toFixed(1)} MB of case reports, after loading`, {
    "axiomine, --names-only with ner and linker": createAxiomineBenchmark("linkNamesAfterLoading", texts, [index]),
    "axiomine, ner and linker": createAxiomineBenchmark("linkAfterLoading", texts, [index]),
    "axiomine, default pipeline": createAxiomineBenchmark("tagAfterLoading", texts, [index]),
    FastHPOCR: createPeerBenchmark("fasthpocr", { texts, index: peer.index }, peer.python),
  });
}
