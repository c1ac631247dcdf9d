// The tagger's record schema, converted to Zod.

import { z } from "@hono/zod-openapi";
import { type Infer, recordSchema, type Schema } from "../../tagger/index.ts";
import { scoreSchema, spanSchema } from "./proposals.ts";

const numberPairSchema = z.array(z.number()).length(2);

/** A named schema is converted once, so that OpenAPI has one component for it. */
const namedSchemas = new Map<string, z.ZodType>();

export function convertToZod<S extends Schema>(schema: S): z.ZodType<Infer<S>>;
export function convertToZod(schema: Schema): z.ZodType {
  switch (schema.type) {
    case "string":
      return schema.values === undefined ? z.string() : z.enum(schema.values);
    case "boolean":
      return schema.constant === undefined ? z.boolean() : z.literal(schema.constant);
    case "probability":
      return scoreSchema;
    case "number":
      return z.number();
    case "index":
      return z.int().min(0);
    case "numberOrPair":
      return z.union([z.number(), numberPairSchema]);
    case "range":
      return numberPairSchema;
    case "span":
      return spanSchema;
    case "array": {
      const array = z.array(convertToZod(schema.items));
      return schema.minItems === undefined ? array : array.min(schema.minItems);
    }
    case "object": {
      const fields = Object.entries(schema.fields).map(([name, field]) => {
        const converted = convertToZod(field);
        return [name, field.optional ? converted.optional() : converted];
      });
      const object = z.object(Object.fromEntries(fields));
      return schema.name === undefined ? object : namedSchemas.getOrInsert(schema.name, object.openapi(schema.name));
    }
  }
}

export const languageSchema = convertToZod(recordSchema.fields.lang);
