import { getConjunctKey } from "../../src/curation/review/decision.ts";
import {
  createFiller,
  type Evidence,
  getFillerClasses,
  type LabeledEntity,
  type ProposedConjunct,
  type ProposedRestriction,
} from "../../src/definer/proposal.ts";

/** The mutable state of one combobox. */
export interface EntityField {
  /** Unique in the page. */
  readonly key: number;
  readonly type: "class" | "role";
  entity?: LabeledEntity;
  /** Set if the field has text that is not resolved to an entity. */
  isUnresolved?: boolean;
}

/** The mutable state of a conjunct, or of a nested restriction, in the editor. With no `role.entity`, it is a parent. */
export interface ConjunctDraft {
  readonly original: ProposedConjunct | undefined;
  readonly role: EntityField;
  /** Has at least one field, which is empty if the filler has no named class. */
  readonly classes: readonly EntityField[];
  readonly restrictions: ConjunctDraft[];
}

let nextFieldKey = 0;

function createField(type: EntityField["type"], entity?: LabeledEntity): EntityField {
  return { key: nextFieldKey++, type, entity: entity && { id: entity.id, label: entity.label } };
}

/** Returns the draft of `original`, or an empty one. */
export function createDraft(original?: ProposedConjunct): ConjunctDraft {
  if (original === undefined || !("role" in original))
    return { original, role: createField("role"), classes: [createField("class", original)], restrictions: [] };
  const [first, ...others] = getFillerClasses(original.filler);
  return {
    original,
    role: createField("role", original.role),
    classes: [first, ...others].map((entity) => createField("class", entity)),
    restrictions: (original.filler.restrictions ?? []).map((restriction) => createDraft(restriction)),
  };
}

/** Returns the fields at any depth, in the order in which the editor displays them. */
export function listFields({ role, classes, restrictions }: ConjunctDraft): EntityField[] {
  return [role, ...classes, ...restrictions.flatMap(listFields)];
}

/** Returns the class field that the conjunct's first span is evidence for. In a design pattern, that is a slot. */
export function findSlotField(draft: ConjunctDraft): EntityField {
  const getSpanKey = ({ original }: ConjunctDraft): string =>
    JSON.stringify(original?.evidence.find((item) => "span" in item) ?? null);
  const { classes, restrictions } = draft;
  const inner = restrictions.find((other) => getSpanKey(other) !== "null" && getSpanKey(other) === getSpanKey(draft));
  const next = inner ?? (classes[0].entity === undefined ? restrictions[0] : undefined);
  return next === undefined ? classes[0] : findSlotField(next);
}

/** Returns the first field that must be filled or corrected before the draft can be saved. */
export function findInvalidField(draft: ConjunctDraft, isNested = false): EntityField | undefined {
  const { role, classes, restrictions } = draft;
  const operandCount = classes.filter(({ entity }) => entity !== undefined).length + restrictions.length;
  const needsRole = isNested || restrictions.length > 0 || operandCount > 1;
  if (role.isUnresolved || (needsRole && role.entity === undefined)) return role;
  if (operandCount === 0) return classes[0];
  return (
    classes.find(({ isUnresolved }) => isUnresolved) ??
    restrictions.map((restriction) => findInvalidField(restriction, true)).find((field) => field !== undefined)
  );
}

/**
 * Converts a draft that has no invalid field. A structurally unchanged conjunct or nested restriction retains its score
 * and evidence. Any other counts as given by the curator.
 */
export function toConjunct({ original, role, classes, restrictions }: ConjunctDraft): ProposedConjunct {
  const entities = classes.flatMap(({ entity }) => entity ?? []);
  const metadata = { score: 1, evidence: [{ given: true }] satisfies Evidence[] };
  const nested = restrictions.map((restriction) => toConjunct(restriction) as ProposedRestriction);
  const group = original !== undefined && "role" in original ? original.group : undefined;
  const conjunct =
    role.entity === undefined
      ? { ...entities[0], ...metadata }
      : { role: role.entity, filler: createFiller(entities, nested), group, ...metadata };
  return original !== undefined && getConjunctKey(original) === getConjunctKey(conjunct)
    ? { ...conjunct, score: original.score, evidence: original.evidence }
    : conjunct;
}
