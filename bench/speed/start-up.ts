import {
  createCliCommand,
  formatSummary,
  measureSeconds,
  printTable,
  runCommand,
  runInterleaved,
  summarizeSamples,
} from "../measure.ts";
import { createReleaseCommand, releaseName } from "./release.ts";

const sentences = [
  "Pas de thrombose veineuse, mais une fièvre traitée par paracétamol.",
  "No venous thrombosis, but a fever treated with paracetamol.",
  "Pneumopathie sous Augmentin 1 g x3/j depuis hier, CRP à 120 mg/L.",
];

/** Measures whole processes on one sentence, beside the previous release. */
export async function measureStartUpSpeed(): Promise<void> {
  // Loading these certificates adds a constant to every Node start-up, which would understate the ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const rows = sentences.map((sentence) => {
    const benchmarks = [createCliCommand, createReleaseCommand]
      .map((createCommand) => createCommand("tag", "--text", sentence))
      .map((command) => (): number => 1000 * measureSeconds(() => runCommand(command)));
    const [time, releaseTime] = runInterleaved(21, benchmarks).map(summarizeSamples);
    const ratio = time.median / releaseTime.median;
    return [sentence, formatSummary(time, "ms"), formatSummary(releaseTime, "ms"), ratio.toFixed(2)];
  });
  printTable(["tag --text", "axiomine", releaseName, "ratio"], rows);
}
