import { ensureCapacity, sortShortList } from "../../core/collections.ts";
import type { Ontology } from "./ontology.ts";
import { compareLocalizedTexts, type LocalizedText } from "./term.ts";

/** Labels, definitions and synonyms. */
const sortedFieldCount = 3;

/**
 * Makes the order of each term's labels, definitions and synonyms independent of the order of axioms in a file.
 * Values from an earlier file stay first, so that an edit file takes precedence over its imports.
 */
export class AnnotationSorter {
  private readonly ontology: Ontology;
  /** The number of values already sorted, by entity and field. */
  private sortedCounts = new Int32Array(0);

  constructor(ontology: Ontology) {
    this.ontology = ontology;
  }

  /** Excludes the values added since the last call from sorting. */
  keepAppendedOrder(): void {
    this.updateCounts(() => {});
  }

  /** Sorts the values added since the last call. */
  sortAppended(): void {
    this.updateCounts((values, start) => {
      if (start === 0) sortShortList(values, compareLocalizedTexts);
      else for (const value of sortShortList(values.splice(start), compareLocalizedTexts)) values.push(value);
    });
  }

  private updateCounts(onUnsorted: (values: LocalizedText[], start: number) => void): void {
    this.sortedCounts = ensureCapacity(this.sortedCounts, this.ontology.syntax.size * sortedFieldCount);
    const updateCount = (index: number, values: readonly LocalizedText[]): void => {
      const start = this.sortedCounts[index];
      if (values.length - start > 1) onUnsorted(values as LocalizedText[], start);
      this.sortedCounts[index] = values.length;
    };
    for (const entity of this.ontology.takeModifiedEntities()) {
      const { labels, definitions, synonyms } = this.ontology.getTerm(entity);
      updateCount(entity * sortedFieldCount, labels);
      updateCount(entity * sortedFieldCount + 1, definitions);
      updateCount(entity * sortedFieldCount + 2, synonyms);
    }
  }
}
