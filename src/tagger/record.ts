import type { LanguageCode } from "../text/languages/language.ts";
import type { Span } from "../text/offsets.ts";
import type { Doc, DocEntity, DocField, EntityAttributes } from "./doc.ts";
import type { PartialEntity, Relation, Section, TaggedDocument, TextDocument } from "./entity.ts";
import { attributeNames } from "./schema.ts";

/** An entity's index in the record, or its group and span if another chunk outputs it. */
type EntityReference = number | { readonly group: string; readonly span: Span };

/** Assembles a document's record from the `Doc` of each of its chunks. */
export class RecordBuilder {
  /** The type of the section that the last chunk ended in. */
  openSection: Section["type"] | undefined = undefined;
  private readonly document: TextDocument;
  private readonly entities: PartialEntity[];
  private readonly sections: Section[] = [];
  private readonly relations: (Omit<Relation, "target"> & { readonly target: EntityReference })[] = [];

  /** `inputEntities` is empty unless `ner` is disabled. The attributes are assigned to its items. */
  constructor(document: TextDocument, inputEntities: PartialEntity[]) {
    this.document = document;
    this.entities = inputEntities;
  }

  addChunk(doc: Doc): void {
    const indexByEntity = doc.relations.length > 0 ? new Map<DocEntity, number>() : undefined;
    for (const entity of doc.entities) {
      if (entity.isContext) continue;
      const index = this.addEntity(doc, entity);
      indexByEntity?.set(entity, index);
    }
    for (const { type, source, target, score } of doc.relations) {
      const sourceIndex = indexByEntity?.get(source);
      if (sourceIndex === undefined) continue;
      const reference = indexByEntity?.get(target) ??
        target.input?.index ?? { group: target.group, span: doc.getSourceSpan(target) };
      this.relations.push({ type, source: sourceIndex, target: reference, score });
    }
    this.addSections(doc);
  }

  /** `sections` and `relations` are in the record only if they are in `assignedFields`. */
  build(lang: LanguageCode, assignedFields: ReadonlySet<DocField>): TaggedDocument<PartialEntity> {
    const { id } = this.document;
    const { sections, entities } = this;
    const record = assignedFields.has("sections") ? { id, lang, sections, entities } : { id, lang, entities };
    return assignedFields.has("relations") ? Object.assign(record, { relations: this.resolveRelations() }) : record;
  }

  /** Appends a predicted entity, or completes an input entity. Returns its index. */
  private addEntity(doc: Doc, entity: DocEntity): number {
    const { group, score, input } = entity;
    if (input === undefined) {
      const span = doc.getSourceSpan(entity);
      this.entities.push({ group, text: this.document.text.slice(span[0], span[1]), spans: [span], score });
    }
    const index = input?.index ?? this.entities.length - 1;
    const record: Partial<Record<keyof EntityAttributes, unknown>> = this.entities[index];
    for (const name of attributeNames) if (entity[name] !== undefined) record[name] = entity[name];
    return index;
  }

  /** Adds the part of each section that is not context. A section that continues from the previous chunk is extended. */
  private addSections(doc: Doc): void {
    const continuedType = this.openSection;
    const { from: chunkFrom, to: chunkTo } = doc.getOutputRange();
    if (chunkFrom >= chunkTo) return;
    this.openSection = undefined;
    for (const { type, from, to } of doc.sections) {
      if (to <= chunkFrom || from >= chunkTo) continue;
      const [start, end] = doc.getSourceSpan({ from: Math.max(from, chunkFrom), to: Math.min(to, chunkTo) });
      const continued = from < chunkFrom && type === continuedType ? this.sections.pop() : undefined;
      this.sections.push({ type, span: [continued?.span[0] ?? start, end] });
      if (to >= chunkTo) this.openSection = type;
    }
  }

  /** Drops a relation whose target was removed, or was not predicted by the chunk that outputs it. */
  private resolveRelations(): Relation[] {
    const relations: Relation[] = [];
    for (const { type, source, target, score } of this.relations) {
      const targetIndex =
        typeof target === "number"
          ? target
          : this.entities.findIndex(
              ({ group, spans: [[start, end]] }) =>
                start === target.span[0] && end === target.span[1] && group === target.group,
            );
      if (targetIndex >= 0) relations.push({ type, source, target: targetIndex, score });
    }
    return relations;
  }
}
