import type { Proposal } from "../../definer/proposal.ts";
import { quoteCell } from "../../io/table/write.ts";
import { toManchester } from "../../owl/model/manchester.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id, Syntax } from "../../owl/model/syntax.ts";
import { type Addition, computeAdditions, type NewAnnotation } from "../patch/additions.ts";

/** In column order, with prefixes that ROBOT predefines. */
const annotationColumns = {
  label: "rdfs:label",
  definition: "IAO:0000115",
  xref: "oboInOwl:hasDbXref",
  exact: "oboInOwl:hasExactSynonym",
  related: "oboInOwl:hasRelatedSynonym",
  broad: "oboInOwl:hasBroadSynonym",
  narrow: "oboInOwl:hasNarrowSynonym",
  contributor: "http://purl.org/dc/terms/contributor",
  comment: "rdfs:comment",
  tracker: "IAO:0000233",
} satisfies Record<NewAnnotation["field"], string>;

const columnOrder = [...Object.keys(annotationColumns), "equivalent to", "subclass of"];

interface TemplateValue {
  readonly name: string;
  readonly template: string;
  readonly text: string;
  readonly sources?: readonly string[];
}

/**
 * Serializes proposals as a ROBOT template in TSV. Each value has its own cell, so none is split, and entities are
 * written as IRIs, so ROBOT resolves no labels.
 */
export function* serializeRobotTemplate(proposals: readonly Proposal[], ontology: Ontology): Generator<string> {
  const { syntax } = ontology;
  const additions = computeAdditions(ontology, proposals);
  const prefixes = new Map<string, string>();
  const roles = new Set<Id>();
  const formatName = (entity: Id): string => {
    if (ontology.hasType(entity, "role")) roles.add(entity);
    return formatExpressionIri(syntax.getText(entity), prefixes);
  };
  const rows = additions
    .map((addition) => ({ addition, values: indexByColumn(getTemplateValues(syntax, addition, formatName)) }))
    .filter(({ values }) => values.size > 0);
  const widestValuesByColumn = new Map<string, TemplateValue>();
  for (const [key, value] of rows.flatMap(({ values }) => [...values])) {
    if ((value.sources?.length ?? 0) >= (widestValuesByColumn.get(key)?.sources?.length ?? 0))
      widestValuesByColumn.set(key, value);
  }
  const columns = [...widestValuesByColumn].sort(
    ([, a], [, b]) => columnOrder.indexOf(a.name) - columnOrder.indexOf(b.name),
  );
  const formatLine = (leadingCells: string[], getCells: (column: TemplateValue, key: string) => string[]): string =>
    `${[...leadingCells, ...columns.flatMap(([key, column]) => getCells(column, key))].map(escapeCell).join("\t")}\n`;
  const options = Array.from(prefixes, ([namespace, prefix]) => ` --prefix '${prefix}: ${namespace}'`).join("");
  yield formatLine([options === "" ? "id" : `id (run with${options})`, "type", "term"], ({ name, sources = [] }) => [
    name,
    ...sources.map(() => "reference"),
  ]);
  yield formatLine(["ID", "TYPE", ""], ({ template, sources = [] }) => [
    template,
    ...sources.map(() => ">A oboInOwl:hasDbXref"),
  ]);
  // ROBOT silently treats an undeclared relation as a data property.
  for (const role of roles) {
    const leadingCells = [syntax.getText(role), "object property", ontology.label(role) ?? ""];
    yield formatLine(leadingCells, ({ sources = [] }) => ["", ...sources.map(() => "")]);
  }
  for (const { addition, values } of rows) {
    yield formatLine([syntax.getText(addition.entity), "class", addition.submission.label], ({ sources = [] }, key) => [
      values.get(key)?.text ?? "",
      ...sources.map((_, index) => values.get(key)?.sources?.[index] ?? ""),
    ]);
  }
}

/**
 * In a class expression, ROBOT accepts only bare IRIs and ends one at a character such as `#`. Such an IRI needs a
 * prefix.
 */
function formatExpressionIri(iri: string, prefixes: Map<string, string>): string {
  const namespace = /^.*[#*?=,@^()[\]{}]/.exec(iri)?.[0];
  if (namespace === undefined) return iri;
  if (!prefixes.has(namespace)) prefixes.set(namespace, `ns${prefixes.size + 1}`);
  return `${prefixes.get(namespace)}:${iri.slice(namespace.length)}`;
}

function getTemplateValues(
  syntax: Syntax,
  { entity, annotations, axioms }: Addition,
  formatName: (entity: Id) => string,
): TemplateValue[] {
  return [
    ...annotations.map(({ field, text, language, sources, isIri, datatype }) => {
      const property = annotationColumns[field];
      if (datatype !== undefined) return { name: field, template: `AT ${property}^^xsd:${datatype}`, text };
      const template = isIri ? `AI ${property}` : language === "" ? `A ${property}` : `AL ${property}@${language}`;
      return { name: field, template, text, sources };
    }),
    ...axioms.map((axiom) => {
      const expression = syntax.getOperands(axiom).find((operand) => operand !== entity) ?? entity;
      const text = `(${toManchester(syntax, expression, formatName)})`;
      const isSubclass = syntax.getKind(axiom) === "SubClassOf";
      return { name: isSubclass ? "subclass of" : "equivalent to", template: isSubclass ? "SC %" : "EC %", text };
    }),
  ];
}

/** Assigns the nth value of a template string to the nth column with that string. */
function indexByColumn(values: readonly TemplateValue[]): Map<string, TemplateValue> {
  const countsByTemplate = new Map<string, number>();
  return new Map(
    values.map((value) => {
      countsByTemplate.set(value.template, (countsByTemplate.get(value.template) ?? 0) + 1);
      return [`${value.template} ${countsByTemplate.get(value.template)}`, value];
    }),
  );
}

/** ROBOT drops a single backslash, so a leading one escapes a spreadsheet formula without changing the text. */
function escapeCell(text: string): string {
  const escaped = text.replaceAll("\\", "\\\\").replace(/^(?=\s*[=+\-@])/, "\\");
  return /["\t\r\n]/.test(escaped) ? quoteCell(escaped) : escaped;
}
