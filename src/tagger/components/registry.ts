import { createUsageError } from "../../core/error.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { createCorrectionComponents } from "../corrections.ts";
import type { Doc } from "../doc.ts";
import { type Component, type ComponentContext, Pipeline, type PipelineConfig } from "../pipeline.ts";
import { createAssertionComponent } from "./assertion/component.ts";
import { createCodesComponent } from "./codes/component.ts";
import { createDatesComponent } from "./dates/component.ts";
import { createDomainComponent } from "./domain/component.ts";
import { createDosageComponent } from "./dosage/component.ts";
import { createLinkerComponent } from "./linker/component.ts";
import { createMeasurementsComponent } from "./measurements/component.ts";
import { createNerComponent } from "./ner/component.ts";
import { createRelationsComponent } from "./relations/component.ts";
import { createSectionsComponent } from "./sections/component.ts";
import { createStatusComponent } from "./status/component.ts";

/** Every component, in execution order. */
const componentFactories = {
  ner: createNerComponent,
  codes: createCodesComponent,
  domain: createDomainComponent,
  measurements: createMeasurementsComponent,
  assertion: createAssertionComponent,
  sections: createSectionsComponent,
  dosage: createDosageComponent,
  dates: createDatesComponent,
  linker: createLinkerComponent,
  status: createStatusComponent,
  relations: createRelationsComponent,
} satisfies Record<string, (context: ComponentContext) => Component>;

/** The name of a pipeline component, as `disable` takes it. */
export type ComponentName = keyof typeof componentFactories;
export const componentNames = Object.keys(componentFactories) as readonly ComponentName[];

/** Returns the names of the components that are not in `disabled`. Throws a usage error for an unknown name. */
export function selectComponents(disabled: readonly string[] = []): ComponentName[] {
  const unknown = disabled.find((name) => !Object.hasOwn(componentFactories, name));
  if (unknown !== undefined) {
    throw createUsageError(
      `Cannot disable "${unknown}": no component has that name.`,
      `Give ${componentNames.join(", ")}.`,
    );
  }
  return componentNames.filter((name) => !disabled.includes(name));
}

/** Whether the entities come from the input record, and not from a component. */
export function needsInputEntities({ components }: PipelineConfig): boolean {
  return !components.includes("ner");
}

export function createPipeline(context: ComponentContext): Pipeline {
  const { config, trainedLanguages = [] } = context;
  const inputFields = needsInputEntities(config) ? (["entities"] as const) : [];
  const components = config.components.map((name) => componentFactories[name as ComponentName](context));
  if (trainedLanguages.length === 0) return new Pipeline(components, inputFields);
  const bundledPipeline = new Pipeline(components, inputFields);
  const pipelineByLanguage = new Map(
    trainedLanguages.map((lang) => [lang, new Pipeline(createTrainedComponents(context, lang), inputFields)]),
  );
  const process = (doc: Doc): void | Promise<void> =>
    (pipelineByLanguage.get(doc.lang) ?? bundledPipeline).process(doc);
  return new Pipeline([{ name: "language", requires: [], assigns: [...bundledPipeline.assignedFields], process }], []);
}

/** Returns the components for a language whose model a user trained. */
function createTrainedComponents(context: ComponentContext, lang: LanguageCode): Component[] {
  const { assertionModel, factModels, corrections } = context.getModel(lang);
  const modelContext = { ...context, assertionModel, factModels, testNameWeights: undefined };
  const correctors = corrections && createCorrectionComponents(corrections);
  const names = context.config.components;
  // Entities are corrected once all have been found.
  const lastFinder = names.includes("ner") ? names.findLast((name) => name === "ner" || name === "codes") : undefined;
  return names.flatMap((name) => {
    const corrector = name === lastFinder ? correctors?.entities : correctors?.[name];
    return [componentFactories[name as ComponentName](modelContext), corrector ?? []].flat();
  });
}
