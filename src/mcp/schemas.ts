import { z } from "zod";
import { limits } from "../core/limits.ts";

/* Objects are strict, so that a misspelled field is an error and is not silently omitted from a patch. */

export const textSchema = z.string().max(limits.maxToolTextLength);
export const nameSchema = z.string().trim().min(1).max(limits.maxLabelLength);
export const expressionSchema = textSchema.trim().min(1);

export function createBatchSchema<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item).min(1).max(limits.maxToolBatchSize);
}

function createListSchema<Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> {
  return z.array(item).max(limits.maxToolBatchSize).optional();
}

export const limitSchema = z.int().min(1).max(10).default(5).describe("The maximum number of classes for each item.");

export const termSchema = z.strictObject({
  id: nameSchema.optional().describe("The id of an existing term. Omit it for a new term."),
  label: nameSchema.optional().describe("Required for a new term."),
  definition: textSchema.optional().describe("The text definition."),
});

const annotatedTermSchema = termSchema.extend({
  references: createListSchema(nameSchema).describe("The sources of the definition, such as PMID:1."),
  synonyms: createListSchema(
    z.strictObject({ text: nameSchema, scope: z.enum(["exact", "related", "broad", "narrow"]).default("exact") }),
  ),
  contributors: createListSchema(nameSchema).describe("ORCIDs."),
  comment: textSchema.optional(),
  trackerItems: createListSchema(nameSchema).describe("The URLs of the issues that request the term."),
});

export const termToDefineSchema = annotatedTermSchema.extend({
  parents: createListSchema(nameSchema).describe("Fixed parents, each an id or a label."),
});

export const draftTermSchema = annotatedTermSchema.extend({
  equivalentTo: expressionSchema
    .optional()
    .describe(
      "The logical definition in Manchester syntax: 'cell' and ('part of' some UBERON:0002107). " +
        "An entity is an id, a quoted label, or 'label' [id]. Refer to a new term of this call by its label.",
    ),
  subClassOf: createListSchema(expressionSchema).describe("Parents and restrictions, in the same syntax."),
});
