import { type EntityNode, type LabelNode, type ModifierNode, parseLabel, type SectionNode } from "./attributes.ts";
import { containsSpan, type Diagnostic, isInsideWord, type Label } from "./markup.ts";
import { LabelError } from "./modifiers.ts";
import type { Annotations, CorpusEntity, Flag, Measurement, RelationType } from "./schema.ts";

/** The entity types that a relation or a modifier can refer to. */
const targetTypes: Record<string, string[]> = {
  finding_site: ["a"],
  causative_agent: ["d", "org", "chem"],
  treated_by: ["d", "p"],
  v: ["m", "mc", "ma", "mp", "p", "c"],
  s: ["d"],
  t: ["c", "d", "p", "m", "mc", "ma", "mp"],
};

/** Calls `callback` on each of `labels`, and appends each LabelError to `errors`. */
function visitLabels<T extends Label>(labels: T[], errors: Diagnostic[], callback: (label: T) => void): void {
  for (const label of labels) {
    try {
      callback(label);
    } catch (error) {
      if (!(error instanceof LabelError)) throw error;
      errors.push({ line: label.line, message: `{…|${label.attributes}}: ${error.message}` });
    }
  }
}

function validateSpan(text: string, { span }: Label, previousNodes: LabelNode[]): void {
  const [start, end] = span;
  if (start >= end || end > text.length || /^\s|\s$/.test(text.slice(start, end)))
    throw new LabelError("The span is empty, out of range, or starts or ends with whitespace.");
  if (isInsideWord(text, start) || isInsideWord(text, end)) throw new LabelError("The span cuts a word or a number.");
  for (const other of previousNodes.filter((node) => node.span[1] > start)) {
    if (!containsSpan(other.span, span)) throw new LabelError("The span crosses another label, or is out of order.");
    if (other.kind === "modifier") throw new LabelError("A result, dosage or date cannot contain a label.");
    if (other.kind === "entity" && containsSpan(span, other.span)) throw new LabelError("The span is labelled twice.");
  }
}

/** Returns the entities that `reference` selects. Arrows count outermost entities of the types that `role` allows. */
function resolveReference(nodes: EntityNode[], origin: Label, reference: string, role: string): EntityNode[] {
  const candidates = nodes.filter((node) => targetTypes[role].includes(node.type));
  const isAnchor = reference.startsWith("@");
  const count = isAnchor ? 1 : reference.length;
  const outermost = candidates.filter(
    (node) => !candidates.some((other) => other !== node && containsSpan(other.span, node.span)),
  );
  let targets: EntityNode[];
  if (isAnchor) targets = candidates.filter((node) => node.anchor === reference);
  else if (reference[0] === "<") targets = outermost.filter((node) => node.span[1] <= origin.span[0]).slice(-count);
  else targets = outermost.filter((node) => node.span[0] >= origin.span[1]).slice(0, count);
  if (targets.length !== count)
    throw new LabelError(`"${reference}" matches ${targets.length} entities of type ${targetTypes[role].join(", ")}.`);
  return targets;
}

/** Copies flags from enclosing entities, and a missing code from the last earlier mention of the same text. */
function inheritAttributes(nodes: EntityNode[]): void {
  const conceptsByMention = new Map<string, CorpusEntity["concepts"]>();
  for (const { entity, span, type, isUncoded } of nodes) {
    for (const outer of nodes.filter((node) => containsSpan(node.span, span)))
      for (const flag of Object.keys(entity.assertion) as Flag[])
        entity.assertion[flag] ||= outer.entity.assertion[flag];
    const key = `${type} ${entity.text.toLowerCase().replace(/\s+/g, " ")}`;
    if (entity.concepts.length > 0) conceptsByMention.set(key, entity.concepts);
    else if (!isUncoded) entity.concepts = conceptsByMention.get(key) ?? [];
  }
}

/** Returns the stated relations of `source`, and those to the sites and agents nested in it. */
function resolveRelations(nodes: EntityNode[], source: EntityNode): Annotations["relations"] {
  if (source.type !== "c") return [];
  const nested = nodes.filter((node) => containsSpan(source.span, node.span));
  return (["finding_site", "causative_agent", "treated_by"] satisfies RelationType[]).flatMap((type) => {
    const implied = type === "treated_by" ? [] : nested.filter((node) => targetTypes[type].includes(node.type));
    const stated = source.relations
      .filter((relation) => relation.type === type)
      .flatMap(({ reference }) => resolveReference(nodes, source, reference, type));
    const targets = [...new Set([...implied, ...stated])];
    return targets.map((target) => ({ type, source: nodes.indexOf(source), target: nodes.indexOf(target) }));
  });
}

/** The first result or date fills the field. Dosage labels merge, and keep the span of the first that has a dose. */
function attachModifier(entity: CorpusEntity, { modifier }: ModifierNode): void {
  if ("measurement" in modifier) entity.measurement = mergeResults(entity.measurement, modifier.measurement);
  else if ("date" in modifier) entity.date ??= modifier.date;
  else if (!entity.dosage?.dose && modifier.dosage.dose) entity.dosage = { ...entity.dosage, ...modifier.dosage };
  else if (!modifier.dosage.dose) entity.dosage = { ...modifier.dosage, ...entity.dosage };
}

/** A qualitative result and a later number are one result, as in "raised at 12", with the span of the number. */
function mergeResults(first: Measurement | undefined, next: Measurement): Measurement {
  if (first === undefined) return next;
  const isQualitative = first.interpretation !== undefined && (first.value ?? first.range) === undefined;
  return isQualitative && (next.value ?? next.range) !== undefined ? { ...first, ...next } : first;
}

function buildSections(headings: SectionNode[], textLength: number): Annotations["sections"] {
  return headings.flatMap(({ type, span }, index) =>
    type ? [{ type, span: [span[0], headings[index + 1]?.span[0] ?? textLength], heading: span }] : [],
  );
}

/** Resolves `labels` (sorted by start, outer before inner) on `text`. Invalid labels are reported in `errors`. */
export function buildAnnotations(text: string, labels: Label[], errors: Diagnostic[]): Annotations {
  const nodes: LabelNode[] = [];
  visitLabels(labels, errors, (label) => {
    validateSpan(text, label, nodes);
    nodes.push(parseLabel(label, text.slice(...label.span)));
  });
  const entityNodes = nodes.filter((node) => node.kind === "entity");
  const modifierNodes = nodes.filter((node) => node.kind === "modifier");
  const sectionNodes = nodes.filter((node) => node.kind === "section");
  const annotations: Annotations = {
    sections: buildSections(sectionNodes, text.length),
    entities: entityNodes.map((node) => node.entity),
    relations: [],
    modifiers: [],
  };
  inheritAttributes(entityNodes);
  visitLabels(entityNodes, errors, (node) => {
    const section = annotations.sections.find(({ span }) => containsSpan(span, node.span));
    if (section) node.entity.section = section.type;
    annotations.relations.push(...resolveRelations(entityNodes, node));
  });
  visitLabels(modifierNodes, errors, (node) => {
    const targets = node.references.flatMap((reference) => resolveReference(entityNodes, node, reference, node.type));
    for (const target of targets) attachModifier(target.entity, node);
    annotations.modifiers.push({ ...node.modifier, entities: targets.map((target) => entityNodes.indexOf(target)) });
  });
  return annotations;
}
