import { EmbeddingLinker } from "../../src/tagger/components/linker/embedding-linker.ts";
import { minLinkScore } from "../../src/tagger/components/linker/link-result.ts";
import { encodeVocabulary } from "../../src/terminology/label-vectors.ts";
import { loadVocabulary } from "../../src/terminology/load.ts";
import {
  type GoldLinkResult,
  linkGoldMentions,
  loadBc5cdrMentions,
  loadFrenchMeshLabels,
} from "../accuracy/link-datasets.ts";
import { computeLinkMetrics, hasCorrectId } from "../accuracy/linking.ts";
import { printTable } from "../measure.ts";

/** Links gold mentions to an index of English MeSH, without its encoder and with it. */
export async function measureEncoderAccuracy(index: string, encoderDirectory: string): Promise<void> {
  const options = { vocabularies: [index] };
  const mesh = await loadVocabulary(options);
  const { encoder, vectors } = await encodeVocabulary(mesh, encoderDirectory, options);
  const embeddingLinker = new EmbeddingLinker(mesh, encoder, vectors, 0);
  const datasets = {
    "French MeSH labels": await loadFrenchMeshLabels("dev", mesh),
    BC5CDR: await loadBc5cdrMentions("dev", mesh),
  };
  const rows: (string | number)[][] = [];
  for (const [name, dataset] of Object.entries(datasets)) {
    const [baseline, baselineUnthresholded] = [
      linkGoldMentions(dataset, mesh, minLinkScore),
      linkGoldMentions(dataset, mesh, 0),
    ];
    const encoded: GoldLinkResult[] = [];
    const unthresholded: GoldLinkResult[] = [];
    for (const [position, result] of baseline.entries()) {
      const { unlinkedQuery, group } = result;
      const links =
        unlinkedQuery === undefined ? result.links : await embeddingLinker.link(unlinkedQuery, group, dataset.scope);
      encoded.push({ ...result, links: links.filter(({ score }) => score >= minLinkScore) });
      unthresholded.push(links.length === 0 ? baselineUnthresholded[position] : { ...result, links });
    }
    const added = encoded.filter(({ unlinkedQuery, links }) => unlinkedQuery !== undefined && links.length > 0);
    rows.push(
      [name, "none", ...computeCells(baselineUnthresholded, baseline), "", ""],
      [
        name,
        encoder.identity.name,
        ...computeCells(unthresholded, encoded),
        added.length,
        computeLinkMetrics(added, hasCorrectId).precision,
      ],
    );
  }
  printTable(["link", "encoder", "best guess", "precision", "recall", "links added", "of which right"], rows);
}

function computeCells(unthresholded: readonly GoldLinkResult[], results: readonly GoldLinkResult[]): number[] {
  const { precision, recall } = computeLinkMetrics(results, hasCorrectId);
  return [computeLinkMetrics(unthresholded, hasCorrectId).recall, precision, recall];
}
