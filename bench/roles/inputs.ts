import { getDataPath } from "../data.ts";

/** The arguments of `evaluate roles` for the open substitute for SNOMED CT, MeSH and UMLS. */
export const threeRolesArgs = [
  ...["evaluate", "roles", "--ontology", getDataPath("three-roles", "ontology.obo.gz")],
  ...["--definitions", getDataPath("three-roles", "mesh-definitions.tsv")],
  ...["--mapping", getDataPath("three-roles", "mapping.sssom.tsv")],
];
