import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { normalizeName } from "./submission.ts";

/** Indexes the non-obsolete classes or roles of an ontology by normalized label, exact synonym and definition. */
export class ExactNameIndex {
  private readonly entitiesByLabel = new Map<string, Id[]>();
  private readonly entitiesBySynonym = new Map<string, Id[]>();
  private readonly entitiesByDefinition = new Map<string, Id[]>();

  constructor(ontology: Ontology, type: "class" | "role") {
    for (const entity of ontology.listEntities(type)) {
      const { obsolete, labels, synonyms, definitions } = ontology.getTerm(entity);
      if (obsolete) continue;
      for (const { text } of labels) this.entitiesByLabel.getOrInsert(normalizeName(text), []).push(entity);
      for (const { text } of definitions)
        if (text !== "") this.entitiesByDefinition.getOrInsert(normalizeName(text), []).push(entity);
      for (const { text, scope } of synonyms)
        if (scope === "exact") this.entitiesBySynonym.getOrInsert(normalizeName(text), []).push(entity);
    }
  }

  findByLabel(name: string): Id[] {
    return [...new Set(this.entitiesByLabel.get(normalizeName(name)))];
  }

  findByDefinition(text: string): Id[] {
    return this.entitiesByDefinition.get(normalizeName(text)) ?? [];
  }

  /** Returns the entities with this label or, if there are none, those with this exact synonym. */
  findByName(name: string): Id[] {
    return [
      ...new Set(this.entitiesByLabel.get(normalizeName(name)) ?? this.entitiesBySynonym.get(normalizeName(name))),
    ];
  }
}
