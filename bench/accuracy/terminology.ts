// Checks each code, name and brand of the built-in terminology against public lists, and prints the disagreements.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadKnownCodes } from "../../scripts/corpus/codes.ts";
import { normalizeCase, stripAccents } from "../../src/core/normalize.ts";
import { openTable } from "../../src/io/table/open.ts";
import { forEachRow } from "../../src/io/table/table.ts";
import { getCategory } from "../../src/terminology/builtin/code-systems.ts";
import { readTerminologyRows, type TerminologyRow } from "../../src/terminology/builtin/rows.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import { getDataPath } from "../data.ts";
import { printTable } from "../measure.ts";
import { cim10, drugs } from "./vocabularies.ts";

/** One code or name of the terminology, and the codes that the public lists give it: none if they lack it. */
interface Comparison {
  readonly code: string;
  readonly name: string;
  readonly published: readonly string[];
  readonly agrees: boolean;
}

type CodesByName = Map<string, Set<string>>;

export async function checkTerminology(): Promise<void> {
  const rows = Map.groupBy(readTerminologyRows(), ({ system }) => system);
  const [icd10, atc, loinc] = (["ICD10", "ATC", "LOINC"] as const).map((system) => rows.get(system) ?? []);
  const listNames = ({ names }: TerminologyRow): string[] => Object.values(names).flat();
  const drugCodes = await loadDrugCodes(atc);
  const comparisonsByCheck: Record<string, Comparison[]> = {
    "ICD-10 codes": compareCodes(icd10),
    "ICD-10 names": compareNames(icd10, listNames, await loadDiseaseCodes()),
    "ATC codes": compareCodes(atc),
    "ATC names": compareNames(atc, listNames, drugCodes),
    brands: compareNames(atc, ({ brands }) => brands, drugCodes),
    "LOINC codes": await compareLoinc(loinc),
  };
  const settled = new Set(
    readFileSync(join(import.meta.dirname, "terminology-settled.tsv"), "utf8")
      .split("\n")
      .map((line) => line.split("\t"))
      .flatMap(([code, names = ""]) => names.split("|").map((name) => `${code}\t${name}`)),
  );
  const open: string[][] = [];
  const summary = Object.entries(comparisonsByCheck).map(([check, comparisons]) => {
    const agreeingCount = comparisons.filter(({ agrees }) => agrees).length;
    const disagreeing = comparisons.filter(({ agrees, published }) => !agrees && published.length > 0);
    const unsettled = disagreeing.filter(({ code, name }) => !settled.has(`${code}\t${name}`));
    open.push(...unsettled.map(({ code, name, published }) => [check, code, name, published.join(" ")]));
    const absentCount = comparisons.length - agreeingCount - disagreeing.length;
    return [
      check,
      comparisons.length,
      absentCount,
      agreeingCount,
      disagreeing.length - unsettled.length,
      unsettled.length,
    ];
  });
  printTable(["check", "count", "in no list", "agree", "settled", "open"], summary);
  if (open.length > 0) printTable(["check", "code", "name", "published"], open);
}

/** A code that no list has is a disagreement. */
function compareCodes(rows: readonly TerminologyRow[]): Comparison[] {
  const knownIds = loadKnownCodes();
  return rows.map(({ system, code }) => ({
    code,
    name: "",
    published: ["none"],
    agrees: knownIds.has(`${system}:${code.replace(".", "")}`),
  }));
}

/** A name agrees if one of its published codes is in its ICD-10 category, or is its ATC code, a member or a class of it. */
function compareNames(
  rows: readonly TerminologyRow[],
  listNames: (row: TerminologyRow) => readonly string[],
  codesByName: CodesByName,
): Comparison[] {
  return rows.flatMap((row) => {
    const category = getCategory(row.system, row.code);
    return [...new Set(listNames(row))].map((name) => {
      const published = [...(codesByName.get(normalizeName(name)) ?? [])];
      const agrees = published.some((code) => code.startsWith(category) || category.startsWith(code));
      return { code: row.code, name, published, agrees };
    });
  });
}

/** A code agrees if one of its English names shares a word with LOINC's name. */
async function compareLoinc(rows: readonly TerminologyRow[]): Promise<Comparison[]> {
  const nameByCode = new Map(await readColumns("labs/loinc-2.81.csv.gz", "LOINC_NUM", "LONG_COMMON_NAME"));
  const listWords = (name: string): string[] => normalizeName(name).split(" ");
  return rows.map(({ code, names }) => {
    const published = nameByCode.has(code) ? [nameByCode.get(code) as string] : [];
    const ownWords = new Set(names.en.flatMap(listWords));
    const agrees = published.flatMap(listWords).some((word) => ownWords.has(word));
    return { code, name: names.en[0], published, agrees };
  });
}

async function loadDiseaseCodes(): Promise<CodesByName> {
  const codesByName: CodesByName = new Map();
  for await (const entries of readVocabulary({ path: cim10.path }))
    for (const { id, name } of entries) addCode(codesByName, name.replace(/,? sans précision$/, ""), id);
  // The alphabetical index inverts a name: "Anemia > aplastic".
  for (const [path, code] of await readColumns("diseases/icd10cm-index-2025.tsv.gz", "path", "code"))
    if (code !== "") addCode(codesByName, path.split(" > ").reverse().join(" "), code);
  return codesByName;
}

/** A US brand of one ingredient has the codes that `rows` give that ingredient, since RxNorm has no ATC codes. */
async function loadDrugCodes(rows: readonly TerminologyRow[]): Promise<CodesByName> {
  const codesByName: CodesByName = new Map();
  for await (const entries of readVocabulary({ path: drugs.path }))
    for (const { id, name } of entries) addCode(codesByName, name, id);
  for (const [brand, codes] of await readColumns("drugs/ruim-brands.tsv.gz", "brand_display", "cis_atc"))
    for (const code of codes.split(";").filter(Boolean)) addCode(codesByName, brand, code);
  for (const [name, code] of await readColumns("drugs/wikidata-atc.tsv.gz", "name", "atc"))
    addCode(codesByName, name, code);
  const codesByIngredient: CodesByName = new Map(structuredClone(codesByName));
  for (const { code, names } of rows) for (const name of names.en) addCode(codesByIngredient, name, code);
  const brands = Map.groupBy(
    await readColumns("drugs/rxnorm-brands.tsv.gz", "brand", "ingredient"),
    ([brand]) => brand,
  );
  for (const [brand, links] of brands) {
    const codes = links.length === 1 ? codesByIngredient.get(normalizeName(links[0][1])) : undefined;
    for (const code of codes ?? []) addCode(codesByName, brand, code);
  }
  return codesByName;
}

async function readColumns(path: string, first: string, second: string): Promise<[string, string][]> {
  const pairs: [string, string][] = [];
  const columns = [[first], [second]];
  await forEachRow(
    await openTable(getDataPath("open", path), columns, {}),
    columns,
    ([a, b]) => void pairs.push([a, b]),
  );
  return pairs;
}

function addCode(codesByName: CodesByName, name: string, code: string): void {
  codesByName.getOrInsert(normalizeName(name), new Set()).add(code);
}

function normalizeName(name: string): string {
  return stripAccents(normalizeCase(name)).replace(/'s\b/g, "").replace(/\W+/g, " ").trim();
}
