import type { ArchiveMember } from "../../../io/source.ts";
import { snomed } from "../../model/namespaces.ts";
import type { Ontology } from "../../model/ontology.ts";
import type { Id } from "../../model/syntax.ts";
import { isActive, type Rf2Row } from "./rows.ts";
import { type Rf2TableName, readTable } from "./tables.ts";

const sufficientlyDefined = "900000000000073002";

export type ConceptStatus = "primitive" | "defined" | "inactive";

/**
 * An edition and its extensions, as they are read into an ontology. Ids stay strings, because they have up to 18
 * digits.
 */
export class Rf2Release {
  readonly ontology: Ontology;
  readonly concepts = new Map<string, ConceptStatus>();
  /** The active concepts, by moduleId. */
  readonly conceptsByModule = new Map<string, string[]>();
  private readonly files: readonly ArchiveMember[];

  constructor(files: readonly ArchiveMember[], ontology: Ontology) {
    this.files = files;
    this.ontology = ontology;
  }

  async readConcepts(): Promise<void> {
    await readTable(this.files, "concepts", (row) => {
      const [id, , , moduleId, status] = row.cells;
      if (isActive(row)) this.conceptsByModule.getOrInsert(moduleId, []).push(id);
      this.concepts.set(id, !isActive(row) ? "inactive" : status === sufficientlyDefined ? "defined" : "primitive");
    });
  }

  /** Calls `onRow` for each active row, with the cells after the four common columns. */
  forEachActiveRow(table: Rf2TableName, onRow: (cells: readonly string[], row: Rf2Row) => void): Promise<void> {
    return readTable(this.files, table, (row) => isActive(row) && onRow(row.cells.slice(4), row));
  }

  /** An extension that is read alone references concepts that it has no rows for, and those are not inactive. */
  isInactive(concept: string): boolean {
    return this.concepts.get(concept) === "inactive";
  }

  getEntity(concept: string): Id {
    return this.ontology.syntax.iri(snomed + concept);
  }
}
