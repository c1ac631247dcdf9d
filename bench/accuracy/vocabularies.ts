import { getDataPath } from "../data.ts";

const getPublishedPath = (name: string): string => getDataPath("vocab", "as-published", name);

export const meshEnglish: string = getDataPath("vocab", "mesh-en.tsv.gz");
export const cim10 = { path: getPublishedPath("cim10.csv.gz"), group: "DISO", prefix: "CIM10" };
export const drugs = { path: getPublishedPath("drugs.json"), group: "CHEM", prefix: "ATC" };
export const senseInventory: string = getPublishedPath("sense_inventory.tsv");

/** The two general French vocabularies. */
export const generalFrenchPaths: readonly string[] = ["mesh-fr", "open-fr"].map((name) =>
  getDataPath("vocab", `${name}.tsv.gz`),
);
export const generalFrenchOptions: readonly string[] = generalFrenchPaths.flatMap((path) => ["--vocab", path]);

/** Every vocabulary in its published format, as command-line options. */
export const allFrenchOptions: readonly string[] = [
  ...generalFrenchOptions,
  ...[cim10, drugs].flatMap(({ path, group, prefix }) => ["--vocab", `${group}=${path},prefix=${prefix}`]),
  ...["hp-fr.babelon.tsv", "hp-fr.synonyms.tsv"].flatMap((name) => ["--vocab", `DISO=${getPublishedPath(name)}`]),
  ...["--vocab", meshEnglish, "--abbreviations", senseInventory],
];
