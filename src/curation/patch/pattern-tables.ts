import { join, parse } from "node:path";
import { AxiomineError, type Problem, quoteExcerpt } from "../../core/error.ts";
import { internEntity } from "../../definer/axioms.ts";
import { createUnusedPatternWarning } from "../../definer/dosdp/errors.ts";
import { loadPatterns } from "../../definer/dosdp/load.ts";
import { type DeclaredPattern, matchDefinition } from "../../definer/dosdp/pattern.ts";
import { createShape, createShapeExpression, fillShape } from "../../definer/patterns/pattern.ts";
import { isDirectory, isFile } from "../../io/files.ts";
import type { EncodingOptions } from "../../io/read.ts";
import { openTable } from "../../io/table/open.ts";
import { findColumn } from "../../io/table/table.ts";
import { formatTsvCell } from "../../io/table/write.ts";
import { isAbsoluteIri, toOboCurie } from "../../owl/model/curies.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { selectByLanguage } from "../../owl/model/term.ts";
import type { Reasoner } from "../../owl/reasoner/reasoner.ts";
import { type Addition, createLabelLookup, type LabelLookup } from "./additions.ts";
import { type FileChange, toSplices } from "./edit-file/insertions.ts";
import { readEditFile } from "./edit-file/read.ts";

const classColumn = "defined_class";
/** dosdp-tools takes a label and a text from these columns, in place of generating them. */
const [nameColumn, definitionColumn] = [`${classColumn}_name`, `${classColumn}_definition`];

/** Where a repository keeps its DOSDP files. */
export interface PatternTableOptions {
  /** Pattern files, or directories of them. */
  readonly patterns: readonly string[];
  /** The directory of their tables, in which `NAME.tsv` belongs to `NAME.yaml`. */
  readonly tables: string;
}

interface PatternTable {
  readonly pattern: DeclaredPattern;
  readonly path: string;
  /** "" if the table is new. */
  readonly text: string;
  readonly header: readonly string[];
  /** Whether ids are written as IRIs rather than CURIEs. */
  readonly usesIris: boolean;
}

interface PatternRow {
  readonly table: PatternTable;
  readonly addition: Addition;
  readonly fillers: readonly Id[];
}

/** The tables of a repository's DOSDP patterns, to which logical definitions are added in place of the edit file. */
export class PatternTables {
  readonly warnings: Problem[] = [];
  private readonly ontology: Ontology;
  /** Those with the fewest variables first, then those that exist. */
  private readonly tables: PatternTable[] = [];

  /** With no call of `load`, there are no tables. */
  constructor(ontology: Ontology) {
    this.ontology = ontology;
  }

  /** Reads the tables, and adds the definitions of their rows to the ontology, which may not have been rebuilt since. */
  async load({ patterns: paths, tables: directory }: PatternTableOptions, options: EncodingOptions): Promise<void> {
    if (!isDirectory(directory)) throw createInvalidTableError(directory, "--tables is not a directory.");
    const { patterns, warnings } = await loadPatterns(paths, this.ontology, options);
    this.warnings.push(...warnings);
    for (const pattern of patterns) await this.loadTable(pattern, join(directory, `${parse(pattern.file).name}.tsv`));
    this.tables.sort(
      (a, b) => a.pattern.variables.length - b.pattern.variables.length || Number(!a.text) - Number(!b.text),
    );
  }

  /** Returns `additions` without the logical definitions that fit a pattern, and those as rows. */
  extractRows(additions: readonly Addition[], reasoner: Reasoner): { additions: Addition[]; rows: PatternRow[] } {
    const { syntax } = this.ontology;
    const rows: PatternRow[] = [];
    const remaining = additions.map((addition) => {
      const axiom = addition.axioms.find((id) => syntax.getKind(id) === "EquivalentClasses");
      const expression = axiom && syntax.getOperands(axiom).find((id) => id !== addition.entity);
      if (expression === undefined) return addition;
      const definition = createShape(syntax, expression);
      for (const table of this.tables) {
        const fillers = matchDefinition(table.pattern, definition, (id, range) => reasoner.isSubClassOf(id, range));
        if (fillers === undefined) continue;
        rows.push({ table, addition, fillers });
        return { ...addition, axioms: addition.axioms.filter((id) => id !== axiom) };
      }
      return addition;
    });
    return { additions: remaining, rows };
  }

  /** Appends `rows` to their tables. `additions` supplies the labels of new terms. */
  createChanges(rows: readonly PatternRow[], additions: readonly Addition[]): FileChange[] {
    const getLabel = createLabelLookup(this.ontology, additions);
    return Array.from(
      Map.groupBy(rows, ({ table }) => table),
      ([{ path, text, header }, tableRows]) => {
        const lines = tableRows.map((row) => this.formatRow(row, getLabel));
        const missingColumns = [nameColumn, definitionColumn].filter((name) => !header.includes(name));
        if (missingColumns.length > 0) this.warnings.push(createGeneratedAnnotationWarning(path, missingColumns));
        const splices =
          text === ""
            ? [{ offset: 0, text: `${[header.map(formatTsvCell).join("\t"), ...lines].join("\n")}\n` }]
            : toSplices(text, [{ offset: text.length, lines }]);
        return { path, text, splices };
      },
    );
  }

  private async loadTable(pattern: DeclaredPattern, path: string): Promise<void> {
    const { ontology } = this;
    const names = pattern.variables.map(({ name }) => name);
    if (this.tables.some((table) => table.path === path))
      throw createInvalidTableError(path, "Two pattern files have this table's name.");
    const text = isFile(path) ? readEditFile(path) : "";
    if (text === "") {
      const header = [classColumn, nameColumn, ...names.flatMap((name) => [name, `${name}_label`]), definitionColumn];
      this.tables.push({ pattern, path, text, header, usesIris: false });
      return;
    }
    const { header, batches } = await openTable(path, [[classColumn]]);
    if (!text.split("\n", 1)[0].includes("\t"))
      throw createInvalidTableError(path, "The first line is not a tab-separated header.");
    const columns = [classColumn, ...names];
    const missingName = columns.find((name) => !header.includes(name));
    let usesIris: boolean | undefined;
    for await (const rows of batches) {
      for (const { cells } of rows) {
        const ids = columns.map((name) => cells[header.indexOf(name)]?.trim() ?? "");
        // Interning an id keeps it from being minted, even if its row is incomplete.
        const [term, ...fillers] = ids.map((id) => internEntity(ontology, id));
        if (ids.includes("")) continue;
        usesIris ??= isAbsoluteIri(ids[0]);
        const definition = createShapeExpression(ontology.syntax, fillShape(pattern.shape, fillers));
        ontology.add(ontology.syntax.equivalent(term, definition));
      }
    }
    if (missingName === undefined) this.tables.push({ pattern, path, text, header, usesIris: usesIris ?? false });
    else this.warnings.push(createUnusedPatternWarning(path, `The table has no column ${quoteExcerpt(missingName)}.`));
  }

  private formatRow({ table, addition, fillers }: PatternRow, getLabel: LabelLookup): string {
    const { header, pattern, usesIris } = table;
    const { entity, submission } = addition;
    const cells = header.map(() => "");
    const entities = new Map(pattern.variables.map(({ name }, slot) => [name, fillers[slot]]));
    for (const [column, id] of entities.set(classColumn, entity)) {
      const iri = this.ontology.syntax.getText(id);
      for (const suffix of ["label", "name"]) {
        const index = findColumn(header, [`${column}_${suffix}`]);
        if (index >= 0) cells[index] ||= getLabel(id) ?? "";
      }
      cells[header.indexOf(column)] = usesIris ? iri : (toOboCurie(iri) ?? iri);
    }
    if (header.includes(definitionColumn)) {
      const existing = selectByLanguage(this.ontology.getTerm(entity).definitions, "en");
      cells[header.indexOf(definitionColumn)] = existing?.text ?? submission.definition;
    }
    return cells.map(formatTsvCell).join("\t");
  }
}

function createInvalidTableError(file: string, message: string): AxiomineError {
  return new AxiomineError({
    code: "AX472",
    file,
    message,
    hint: "Give the directory that has one NAME.tsv for each NAME.yaml.",
  });
}

function createGeneratedAnnotationWarning(file: string, columns: readonly string[]): Problem {
  return {
    code: "AX473",
    file,
    message: `The table lacks ${columns.join(" and ")}, so dosdp-tools may generate a label or text beside the edit file's.`,
    hint: "Add the column first, unless your build generates only logical axioms.",
  };
}
