import { z } from "@hono/zod-openapi";
import {
  type ConceptSuggestion,
  correctableFields,
  type Edit,
  flagNames,
  type ImportSummary,
  type Note,
  type NoteChanges,
  noteStates,
  type Project,
  type QueuePage,
  queueOrders,
  type WorkspaceSummary,
} from "../../annotation/index.ts";
import { assertionSchema, conceptLinkSchema, entitySchema, relationSchema } from "../../tagger/index.ts";
import { jobSummarySchema } from "./jobs.ts";
import { countSchema, createArraySchema, problemSchema, scoreSchema, spanSchema } from "./proposals.ts";
import { convertToZod, languageSchema } from "./record.ts";

const idSchema = z.int().min(1);
const stateSchema = z.enum(noteStates);
const groupSchema = z.string().max(100).regex(/^\S+$/);
const spansSchema = z.array(spanSchema).min(1).max(100);
const conceptFields = { id: z.string().max(500).regex(/^\S+$/), label: z.string().max(2000) };
const relationFields = { type: convertToZod(relationSchema.fields.type), source: idSchema, target: idSchema };
const { fields } = entitySchema;
const valueFields = {
  domain: convertToZod(fields.domain),
  status: convertToZod(fields.status),
  measurement: convertToZod(fields.measurement),
  otherMeasurements: convertToZod(fields.otherMeasurements),
  dosage: convertToZod(fields.dosage),
  date: convertToZod(fields.date),
};

const noteEntitySchema = z
  .object({
    id: idSchema,
    group: z.string(),
    text: z.string(),
    spans: createArraySchema(spanSchema),
    score: scoreSchema.optional(),
    concepts: createArraySchema(
      z.object({
        id: z.string(),
        label: z.string(),
        score: scoreSchema.optional(),
        match: convertToZod(conceptLinkSchema.fields.match).optional(),
      }),
    ),
    assertion: convertToZod(assertionSchema),
    section: convertToZod(fields.section).optional(),
    ...z.object(valueFields).partial().shape,
    corrected: createArraySchema(z.enum(correctableFields)).optional(),
  })
  .openapi("NoteEntity");

const noteRelationSchema = z
  .object({ id: idSchema, ...relationFields, score: scoreSchema.optional() })
  .openapi("NoteRelation");

const summaryFields = {
  id: idSchema,
  projectId: idSchema,
  name: z.string(),
  lang: languageSchema.optional(),
  date: z.string().optional(),
  state: stateSchema,
  revision: countSchema,
  isTagged: z.boolean(),
  isEdited: z.boolean(),
  entityCount: countSchema,
  uncertainty: scoreSchema,
};
const headerFields = { ...summaryFields, canUndo: z.boolean(), canRedo: z.boolean() };
const annotationFields = {
  entities: createArraySchema(noteEntitySchema),
  relations: createArraySchema(noteRelationSchema),
};

export const noteSchema: z.ZodType<Note> = z
  .object({ ...headerFields, text: z.string(), ...annotationFields })
  .openapi("Note");

export const noteChangesSchema: z.ZodType<NoteChanges> = z
  .object({
    note: z.object(headerFields),
    ...annotationFields,
    removedEntityIds: createArraySchema(idSchema),
    removedRelationIds: createArraySchema(idSchema),
    entityId: idSchema.optional(),
  })
  .openapi("NoteChanges");

export const editSchema: z.ZodType<Edit> = z
  .discriminatedUnion("type", [
    z.strictObject({ type: z.literal("addEntity"), group: groupSchema, spans: spansSchema }),
    z.strictObject({
      type: z.literal("updateEntity"),
      entityId: idSchema,
      group: groupSchema.optional(),
      spans: spansSchema.optional(),
      concepts: z.array(z.object(conceptFields)).max(100).optional(),
      assertion: z.partialRecord(z.enum(flagNames), z.boolean()).optional(),
      domain: valueFields.domain.nullish(),
      status: valueFields.status.nullish(),
      measurement: valueFields.measurement.nullish(),
      otherMeasurements: valueFields.otherMeasurements.nullish(),
      dosage: valueFields.dosage.nullish(),
      date: valueFields.date.nullish(),
    }),
    z.strictObject({ type: z.literal("removeEntity"), entityId: idSchema }),
    z.strictObject({ type: z.literal("addRelation"), relation: z.strictObject(relationFields) }),
    z.strictObject({ type: z.literal("removeRelation"), relationId: idSchema }),
    z.strictObject({ type: z.literal("setLanguage"), lang: languageSchema }),
    z.strictObject({ type: z.literal("setState"), state: stateSchema }),
  ])
  .openapi("Edit");

export const noteFilterSchema = z.strictObject({ state: stateSchema.optional(), lang: languageSchema.optional() });

export const queueQuerySchema = noteFilterSchema.extend({
  search: z.string().max(200).optional(),
  order: z.enum(queueOrders).default("uncertainty"),
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(500).default(50),
});

export const queuePageSchema: z.ZodType<QueuePage> = z
  .object({ total: countSchema, notes: createArraySchema(z.object({ ...summaryFields, excerpt: z.string() })) })
  .openapi("NoteQueue");

const estimateSchema = z
  .object({ value: z.number(), low: z.number(), high: z.number() })
  .openapi("Estimate", { description: "A proportion and its 95% bootstrap interval." });
const modelScoresSchema = z.object({ precision: estimateSchema, recall: estimateSchema, f1: estimateSchema });

const trainedModelSchema = z
  .object({
    id: idSchema,
    lang: languageSchema,
    createdAt: z.string(),
    noteCount: countSchema,
    isActive: z.boolean(),
    path: z.string(),
    evaluation: z
      .object({
        heldOutNoteCount: countSchema,
        heldOutEntityCount: countSchema,
        before: modelScoresSchema,
        after: modelScoresSchema,
        f1Change: estimateSchema,
      })
      .optional(),
  })
  .openapi("TrainedModel");

export const projectSchema: z.ZodType<Project> = z
  .object({
    id: idSchema,
    name: z.string(),
    todoCount: countSchema,
    reviewedCount: countSchema,
    reviewedCountByLanguage: z.object({ fr: countSchema, en: countSchema }),
    untaggedCount: countSchema,
    uneditedCount: countSchema,
    groups: createArraySchema(z.string()),
    models: createArraySchema(trainedModelSchema),
    jobs: createArraySchema(jobSummarySchema),
  })
  .openapi("Project");

export const workspaceSchema: z.ZodType<WorkspaceSummary> = z
  .object({ directory: z.string(), minEvaluationNoteCount: countSchema, projects: createArraySchema(projectSchema) })
  .openapi("Workspace");

export const importSummarySchema: z.ZodType<ImportSummary> = z
  .object({
    noteIds: createArraySchema(idSchema),
    duplicateCount: countSchema,
    refusals: createArraySchema(problemSchema),
    project: projectSchema,
  })
  .openapi("NoteImport");

export const conceptSuggestionsSchema: z.ZodType<{ concepts: readonly ConceptSuggestion[] }> = z.object({
  concepts: createArraySchema(z.object({ id: z.string(), label: z.string(), name: z.string().optional() })),
});
