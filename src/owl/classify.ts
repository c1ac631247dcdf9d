import type { Ontology } from "./model/ontology.ts";
import type { Id } from "./model/syntax.ts";
import { Reasoner } from "./reasoner/reasoner.ts";
import { type ClassRecord, type Coverage, computeCoverage } from "./reports/records.ts";

/** Options for the labels in a result. */
export interface LabelOptions {
  /** The preferred language of the labels, if a term has several. Default: "en". */
  readonly lang?: string;
}

/** The result of `classify`. */
export interface Classification {
  readonly reasoner: Reasoner;
  /** Sorted by id. */
  readonly classes: readonly Id[];
  readonly coverage: Coverage;
  /** Yields one record for each of `classes`. */
  records(): Iterable<ClassRecord>;
}

/**
 * Infers the direct parents and the equivalents of every class.
 * @param ontology - The ontology to classify.
 * @param options - The language of the labels.
 * @returns The classes, their records and the reasoner.
 */
export function classify(ontology: Ontology, { lang }: LabelOptions = {}): Classification {
  const reasoner = new Reasoner(ontology);
  const classes = ontology.listEntities("class");
  const idByClass = new Array<string | undefined>(ontology.syntax.size);
  for (const id of classes) idByClass[id] = ontology.getId(id);
  const getId = (id: Id): string => idByClass[id] ?? ontology.getId(id);
  classes.sort((a, b) => (getId(a) < getId(b) ? -1 : 1));
  function* generateRecords(): Generator<ClassRecord> {
    for (const id of classes) {
      const { satisfiable, parents, equivalents } = reasoner.getTaxonomyPosition(id);
      const label = ontology.label(id, lang) ?? null;
      yield {
        id: getId(id),
        label,
        satisfiable,
        parents: parents.map(getId).sort(),
        equivalents: equivalents.map(getId).sort(),
      };
    }
  }
  return { reasoner, classes, coverage: computeCoverage(ontology, reasoner), records: generateRecords };
}
