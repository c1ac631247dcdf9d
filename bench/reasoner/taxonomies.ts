import { owl } from "../../src/owl/model/namespaces.ts";
import type { Ontology } from "../../src/owl/model/ontology.ts";
import type { ClassRecord } from "../../src/owl/reports/records.ts";

/** Maps each class IRI to its parents and equivalents, serialized as one comparable string. */
export type ComparableTaxonomy = Map<string, string>;

function splitLines(output: string): string[] {
  return output.split("\n").filter((line) => line !== "");
}

/** Parses the JSONL output of `classify`. */
export function parseAxiomineTaxonomy(output: string, ontology: Ontology): ComparableTaxonomy {
  const joinIris = (ids: readonly string[]): string =>
    ids
      .map((id) => ontology.expandId(id))
      .sort()
      .join(" ");
  return new Map(
    splitLines(output).map((line) => {
      const { id, satisfiable, parents, equivalents }: ClassRecord = JSON.parse(line);
      return [ontology.expandId(id), satisfiable ? `${joinIris(parents)}\t${joinIris(equivalents)}` : "unsatisfiable"];
    }),
  );
}

/** Parses the output of bench/java/elk/Classify.java. */
export function parseElkTaxonomy(output: string): ComparableTaxonomy {
  return new Map(
    splitLines(output).map((line) => {
      const [iri, parents, equivalents] = line.split("\t");
      return [iri, equivalents.split(" ").includes(`${owl}Nothing`) ? "unsatisfiable" : `${parents}\t${equivalents}`];
    }),
  );
}

export function diffTaxonomies(
  actual: ComparableTaxonomy,
  expected: ComparableTaxonomy,
): { iri: string; actual?: string; expected?: string }[] {
  return [...new Set([...actual.keys(), ...expected.keys()])]
    .filter((iri) => actual.get(iri) !== expected.get(iri))
    .map((iri) => ({ iri, actual: actual.get(iri), expected: expected.get(iri) }));
}
