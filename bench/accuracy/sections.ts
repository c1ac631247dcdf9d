// Scores the sections of the corpus's dev split, with its annotated entities as input.
import { loadCorpus } from "../../scripts/corpus/load.ts";
import { computeScores } from "../../src/ml/evaluation/metrics.ts";
import { componentNames } from "../../src/tagger/components/registry.ts";
import { createTagger } from "../../src/tagger/create.ts";
import { printTable } from "../measure.ts";

/** A heading is correct if a section of its type starts in it or in the bullet before it. */
const maxBulletLength = 8;

export async function measureSectionAccuracy(): Promise<void> {
  const corpus = loadCorpus().filter(({ split }) => split === "dev");
  const rows: string[][] = [];
  for (const [lang, documents] of Map.groupBy(corpus, ({ lang }) => lang)) {
    const tagger = await createTagger({ lang, disable: componentNames.filter((name) => name !== "sections") });
    const countsByItem = { heading: [0, 0, 0], "entity's section": [0, 0, 0] };
    for (const document of documents) {
      const { sections = [], entities } = tagger.tag(document);
      const correctHeadings = document.sections.filter(({ type, heading: [start, end] }) =>
        sections.some(
          (other) => other.type === type && other.span[0] >= start - maxBulletLength && other.span[0] < end,
        ),
      );
      const [expected, actual] = [document.entities, entities].map((list) => list.map(({ section }) => section));
      const correctTypes = expected.filter((type, index) => type !== undefined && type === actual[index]);
      addLengths(countsByItem.heading, [correctHeadings, sections, document.sections]);
      addLengths(countsByItem["entity's section"], [correctTypes, actual.filter(Boolean), expected.filter(Boolean)]);
    }
    for (const [item, [truePositives, predictedCount, goldCount]] of Object.entries(countsByItem)) {
      const { precision, recall, f1 } = computeScores({
        truePositives,
        falsePositives: predictedCount - truePositives,
        falseNegatives: goldCount - truePositives,
      });
      rows.push([
        `corpus-${lang}`,
        item,
        String(goldCount),
        ...[precision, recall, f1].map((score) => score.toFixed(1)),
      ]);
    }
  }
  printTable(["dev set", "item", "gold", "precision", "recall", "F1"], rows);
}

function addLengths(totals: number[], lists: readonly (readonly unknown[])[]): void {
  for (const [index, { length }] of lists.entries()) totals[index] += length;
}
