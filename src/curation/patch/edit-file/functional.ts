import { entityTypeByKeyword } from "../../../owl/formats/ofn/builder.ts";
import { FunctionalParser } from "../../../owl/formats/ofn/read.ts";
import { standardPrefixes } from "../../../owl/model/namespaces.ts";
import { Ontology } from "../../../owl/model/ontology.ts";
import { type Addition, annotationProperties, createLabelLookup, type MetadataAnnotation } from "../additions.ts";
import { createOmittedAnnotationWarning } from "../errors.ts";
import type { Submission } from "../submission.ts";
import {
  FunctionalWriter,
  getValueSortKey,
  isClassAxiom,
  type NewStatement,
  type StatementKey,
} from "./functional-style.ts";
import { compareText, countBefore, type EditFile, type Insertion } from "./insertions.ts";
import { addMetadata, isMetadataProperty, type MetadataByTerm } from "./metadata.ts";
import { findOffsetAfter, findOffsetBefore, type Outline, type OutlineStatement, parseOutline } from "./outline.ts";

const declarationOrder = [...entityTypeByKeyword.keys()];

/**
 * Returns the insertions that add `additions` to a functional-syntax file, each where the OWL API would save it. A
 * comment that cannot be added is reported in `ontology.warnings`.
 */
export function patchFunctional(
  ontology: Ontology,
  file: EditFile,
  additions: readonly Addition[],
  source?: string,
): Insertion[] {
  const { syntax } = ontology;
  const writer = new FunctionalWriter(syntax, file.document.prefixes, source);
  const layout = new FunctionalFileLayout(ontology, file, writer);
  const getLabel = createLabelLookup(ontology, additions);
  const terms = addMetadata(ontology, additions, layout.getMetadata()).toSorted((a, b) =>
    compareText(syntax.getText(a.entity), syntax.getText(b.entity)),
  );
  const declarations = [
    ...terms
      .filter(({ isNew }) => isNew)
      .map(({ entity }) => layout.insertDeclaration("Class", syntax.getText(entity))),
    ...writer
      .getUsedProperties(additions)
      .filter(
        (iri) =>
          !ontology.hasType(syntax.iri(iri), "annotationProperty") && !file.text.includes(`${writer.formatIri(iri)} `),
      )
      .map((iri) => layout.insertDeclaration("AnnotationProperty", iri)),
  ];
  const existingBlockInsertions: Insertion[] = [];
  const newBlockInsertions: Insertion[] = [];
  for (const addition of terms) {
    const iri = syntax.getText(addition.entity);
    const statements = writer.createStatements(addition);
    if (layout.hasBlock(iri))
      existingBlockInsertions.push(...layout.insertIntoBlock(iri, statements, addition.submission));
    else if (statements.length > 0)
      newBlockInsertions.push(layout.insertBlock(iri, getLabel(addition.entity), statements));
  }
  // At equal offsets, a line that ends a block precedes a new block.
  return [...declarations, ...existingBlockInsertions, ...newBlockInsertions];
}

class FunctionalFileLayout {
  private readonly ontology: Ontology;
  private readonly file: EditFile;
  private readonly writer: FunctionalWriter;
  private readonly outline: Outline;
  /** In file order. */
  private readonly statementsBySubject = new Map<string, OutlineStatement[]>();

  constructor(ontology: Ontology, file: EditFile, writer: FunctionalWriter) {
    this.ontology = ontology;
    this.file = file;
    this.writer = writer;
    this.outline = parseOutline(file.text);
    for (const statement of this.outline.statements.filter(({ keyword }) => isClassAxiom(keyword))) {
      const subject = statement.operands[statement.keyword === "AnnotationAssertion" ? 1 : 0];
      if (subject !== "") this.statementsBySubject.getOrInsert(this.expandName(subject), []).push(statement);
    }
  }

  hasBlock(iri: string): boolean {
    return this.statementsBySubject.has(iri);
  }

  getMetadata(): MetadataByTerm {
    const extractMetadata = (statements: readonly OutlineStatement[]): MetadataAnnotation[] =>
      statements
        .filter(
          ({ keyword, operands }) =>
            keyword === "AnnotationAssertion" && isMetadataProperty(this.expandName(operands[0])),
        )
        .map(({ operands: [property, , value] }) => ({
          property: this.expandName(property),
          text: parseLiteral(value),
        }));
    const isClass = ([iri]: [string, unknown]): boolean =>
      this.ontology.hasType(this.ontology.syntax.iri(iri), "class");
    return new Map(
      [...this.statementsBySubject].filter(isClass).map(([iri, statements]) => [iri, extractMetadata(statements)]),
    );
  }

  insertDeclaration(type: string, iri: string): Insertion {
    const { declarations, statements, classHeadings, end } = this.outline;
    const compareToNew = ({ keyword, operands }: OutlineStatement): number =>
      declarationOrder.indexOf(keyword) - declarationOrder.indexOf(type) ||
      compareText(this.expandName(operands[0]), iri);
    const previous = declarations[countBefore(declarations, (declaration) => compareToNew(declaration) < 0) - 1];
    const lines = [this.writer.formatDeclaration(type, iri)];
    if (previous !== undefined) return { offset: findOffsetAfter(this.file.text, previous.end), lines };
    // Imports and the ontology's own annotations must come first.
    const first = declarations[0] ?? statements.find(({ keyword }) => keyword !== "Import" && keyword !== "Annotation");
    return {
      offset: findOffsetBefore(this.file.text, Math.min(first?.start ?? end, classHeadings[0]?.start ?? end)),
      lines,
    };
  }

  insertIntoBlock(iri: string, statements: readonly NewStatement[], { location = {}, id }: Submission): Insertion[] {
    const { text } = this.file;
    const existingStatements = (this.statementsBySubject.get(iri) ?? []).map((statement) => ({
      ...statement,
      key: this.getStatementKey(statement),
    }));
    // Axioms and names are already deduplicated against the ontology, but the annotations of `isUnretained` are not.
    const isPresent = (newStatement: StatementKey): boolean => {
      if (!("property" in newStatement)) return false;
      const values = existingStatements.flatMap(({ key }) =>
        "property" in key && key.property === newStatement.property ? key.value : [],
      );
      if (values.includes(newStatement.value)) return true;
      const isOmitted = newStatement.property === annotationProperties.comment && values.length > 0;
      if (isOmitted) this.ontology.warnings.push(createOmittedAnnotationWarning(location, id, "comment"));
      return isOmitted;
    };
    return statements
      .filter((newStatement) => !isPresent(newStatement))
      .map((newStatement) => {
        const previous = existingStatements.findLast(
          ({ key }) => this.writer.compareStatements(key, newStatement) <= 0,
        );
        const offset =
          previous === undefined
            ? findOffsetBefore(text, existingStatements[0].start)
            : findOffsetAfter(text, previous.end);
        return { offset, lines: [newStatement.line] };
      });
  }

  /** A file without headings was not saved by an editor, so the lines are appended without a heading. */
  insertBlock(iri: string, label: string | undefined, statements: readonly NewStatement[]): Insertion {
    const { text } = this.file;
    const { classHeadings, end } = this.outline;
    const lines = statements.map(({ line }) => line);
    const last = classHeadings.at(-1);
    if (last === undefined) return { offset: findOffsetBefore(text, end), lines };
    const block = [this.writer.formatHeading(iri, label), "", ...lines];
    const next = classHeadings[countBefore(classHeadings, ({ name }) => this.expandName(name) < iri)];
    if (next !== undefined) return { offset: findOffsetBefore(text, next.start), lines: [...block, ""] };
    const previous = this.statementsBySubject.get(this.expandName(last.name))?.at(-1);
    return {
      offset: previous === undefined ? findOffsetBefore(text, end) : findOffsetAfter(text, previous.end),
      lines: ["", ...block],
    };
  }

  private getStatementKey({ keyword, operands, start, end }: OutlineStatement): StatementKey {
    if (keyword === "AnnotationAssertion") {
      const [property, , value] = operands;
      const isIri = value[0] !== '"';
      const text = isIri ? this.expandName(value) : parseLiteral(value);
      return { keyword, property: this.expandName(property), value: getValueSortKey(text, isIri) };
    }
    const temporaryOntology = new Ontology();
    const parser = new FunctionalParser(temporaryOntology, { ...this.file.document });
    parser.write(`Ontology(${this.file.text.slice(start, end)})`);
    parser.end();
    return { keyword, axiom: this.ontology.syntax.copy(temporaryOntology.axioms[0], temporaryOntology.syntax) };
  }

  private expandName(name: string): string {
    if (name.startsWith("<")) return name.slice(1, -1);
    const colon = name.indexOf(":");
    const prefix = name.slice(0, colon);
    return (this.file.document.prefixes.get(prefix) ?? standardPrefixes.get(prefix) ?? prefix) + name.slice(colon + 1);
  }
}

function parseLiteral(literal: string): string {
  return literal.slice(1, literal.lastIndexOf('"')).replace(/\\(["\\])/g, "$1");
}
