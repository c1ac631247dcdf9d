import type { Label } from "./markup.ts";
import { LabelError, parseDate, parseDosage, parseMeasurement } from "./modifiers.ts";
import type { CorpusEntity, Flag, Modifier, RelationType } from "./schema.ts";

const entityTypes: Record<string, Pick<CorpusEntity, "group" | "domain">> = {
  c: { group: "DISO", domain: "condition" },
  d: { group: "CHEM", domain: "drug" },
  p: { group: "PROC", domain: "procedure" },
  m: { group: "PHYS", domain: "measurement" },
  mc: { group: "CHEM", domain: "measurement" },
  ma: { group: "ANAT", domain: "measurement" },
  mp: { group: "PROC", domain: "measurement" },
  a: { group: "ANAT" },
  org: { group: "LIVB" },
  who: { group: "LIVB" },
  chem: { group: "CHEM" },
  phys: { group: "PHYS" },
  dev: { group: "DEVI" },
  phen: { group: "PHEN" },
  obj: { group: "OBJC" },
  geo: { group: "GEOG" },
};
const flags = new Map<string, Flag>([
  ["n", "negated"],
  ["?", "hypothetical"],
  ["h", "historical"],
  ["f", "family"],
]);
const statusesByType: Record<string, Map<string, string>> = {
  c: new Map([["resolved", "resolved"]]),
  d: new Map(
    Object.entries({
      start: "started",
      stop: "stopped",
      change: "changed",
      allergy: "allergy",
      contra: "contraindicated",
    }),
  ),
};
const codeSystemsByType: Record<string, { prefix: string; pattern: RegExp }> = {
  c: { prefix: "ICD10", pattern: /^[A-Z]\d\d(\.\d)?$/ },
  d: { prefix: "ATC", pattern: /^[ABCDGHJLMNPRSV]\d\d([A-Z]([A-Z](\d\d)?)?)?$/ },
};
const relationTypes: Record<string, RelationType> = { at: "finding_site", by: "causative_agent", rx: "treated_by" };
const sectionTypes =
  "reason hpi history family social allergies medications ros exam results procedure course assessment plan other";
const referencePattern = /^(at|by|rx)?(<+|>+|@\d+)$/;

export interface EntityNode extends Label {
  kind: "entity";
  /** A key of `entityTypes`. */
  type: string;
  entity: CorpusEntity;
  /** The `@N` by which other labels refer to this one. */
  anchor?: string;
  /** Set by "-": the entity does not inherit the code of an earlier mention. */
  isUncoded?: true;
  relations: { type: RelationType; reference: string }[];
}

export interface ModifierNode extends Label {
  kind: "modifier";
  type: string;
  modifier: Modifier;
  references: string[];
}

export interface SectionNode extends Label {
  kind: "section";
  /** Empty if the label only ends the previous section. */
  type: string;
}

export type LabelNode = EntityNode | ModifierNode | SectionNode;

function applyEntityAttribute(node: EntityNode, token: string): void {
  const { entity, type } = node;
  const flag = flags.get(token);
  const status = statusesByType[type]?.get(token);
  const codeSystem = codeSystemsByType[type];
  const [, relation, reference] = referencePattern.exec(token) ?? [];
  if (flag) entity.assertion[flag] = true;
  else if (status && !entity.status) entity.status = status;
  else if (token === "-") node.isUncoded = true;
  else if (/^#\d+$/.test(token)) node.anchor = token.replace("#", "@");
  else if (relation && type === "c") node.relations.push({ type: relationTypes[relation], reference });
  else if (codeSystem?.pattern.test(token) && entity.concepts.length === 0)
    entity.concepts.push({ id: `${codeSystem.prefix}:${token}` });
  else throw new LabelError(`Invalid or repeated attribute "${token}" for type "${type}".`);
}

function parseEntity(label: Label, tokens: string[], text: string): EntityNode {
  const hasType = Object.hasOwn(entityTypes, tokens[0]);
  const type = hasType ? tokens[0] : "c";
  const assertion = { negated: false, hypothetical: false, family: false, historical: false };
  const entity: CorpusEntity = { text, spans: [label.span], ...entityTypes[type], concepts: [], assertion };
  const node: EntityNode = { ...label, kind: "entity", type, entity, relations: [] };
  for (const token of tokens.slice(hasType ? 1 : 0)) applyEntityAttribute(node, token);
  return node;
}

function parseModifier(label: Label, [type, ...tokens]: string[], text: string): ModifierNode {
  const references = tokens.filter((token) => /^(<+|>+|@\d+)$/.test(token));
  const values = tokens.filter((token) => !references.includes(token));
  let modifier: Modifier;
  if (type === "v") modifier = { measurement: parseMeasurement(values, text, label.span) };
  else if (type === "s") modifier = { dosage: parseDosage(values, label.span) };
  else modifier = { date: parseDate(values, label.span) };
  return { ...label, kind: "modifier", type, modifier, references: references.length > 0 ? references : ["<"] };
}

/** Parses the attributes of `label`, which covers `text`. Throws a LabelError if they are invalid. */
export function parseLabel(label: Label, text: string): LabelNode {
  const tokens = label.attributes.split(" ").filter(Boolean);
  if (["v", "s", "t"].includes(tokens[0])) return parseModifier(label, tokens, text);
  if (!label.attributes.startsWith("§")) return parseEntity(label, tokens, text);
  const type = label.attributes.slice(1).trim();
  if (type && !sectionTypes.split(" ").includes(type))
    throw new LabelError(`Unknown section type "${type}". Expected one of: ${sectionTypes}.`);
  return { ...label, kind: "section", type };
}
