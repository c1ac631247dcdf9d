import { forEachRow, type Table } from "../../../io/table/table.ts";
import { copyString } from "../../../owl/model/document.ts";
import { conceptColumns, parseConceptId } from "./mappings.ts";

export const domainColumns = [...conceptColumns, ["domain_id"]];

export interface StandardConcepts {
  /** In lower case. */
  readonly domainById: ReadonlyMap<number, string>;
  /** By UCUM code, whose case matters. */
  readonly unitIdByCode: ReadonlyMap<string, number>;
}

/** Reads from CONCEPT the domain of each of `conceptIds`, and every standard unit. */
export async function readStandardConcepts(conceptIds: ReadonlySet<number>, table: Table): Promise<StandardConcepts> {
  const domainById = new Map<number, string>();
  const unitIdByCode = new Map<string, number>();
  await forEachRow(table, domainColumns, ([id, vocabulary, code, standard, domain], location) => {
    if (standard.toUpperCase() !== "S") return;
    const conceptId = parseConceptId(id, location);
    if (conceptIds.has(conceptId)) domainById.set(conceptId, copyString(domain.toLowerCase()));
    if (vocabulary.toUpperCase() === "UCUM") unitIdByCode.set(copyString(code), conceptId);
  });
  return { domainById, unitIdByCode };
}
