import type { Definer } from "../../definer/definer.ts";
import type { LabeledEntity } from "../../definer/proposal.ts";
import { toManchester } from "../../owl/model/manchester.ts";
import type { Id } from "../../owl/model/syntax.ts";

/** Formats entities and expressions with both ids and labels, in the syntax that `parseConjuncts` reads. */
export class EntityFormatter {
  private readonly definer: Definer;
  private readonly newLabels: ReadonlyMap<Id, string>;

  /** `newLabels` has the labels of the terms that the ontology lacks. */
  constructor(definer: Definer, newLabels: ReadonlyMap<Id, string> = new Map()) {
    this.definer = definer;
    this.newLabels = newLabels;
  }

  readonly toEntity = (entity: Id): LabeledEntity => {
    const { ontology, language } = this.definer;
    const id = ontology.getId(entity);
    return { id, label: ontology.label(entity, language) ?? this.newLabels.get(entity) ?? id };
  };

  readonly formatExpression = (expression: Id): string => {
    const { syntax } = this.definer.ontology;
    return toManchester(syntax, expression, (entity) => {
      const { id, label } = this.toEntity(entity);
      const idToken = /^[^\s()[\]{},"<>]+$/.test(id) ? id : `<${syntax.getText(entity)}>`;
      // A one-word label is quoted too, since it may be a keyword.
      return label === id ? idToken : `'${label.replace(/['\\]/g, "\\$&")}' [${idToken}]`;
    });
  };
}
