import { LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { normalizeLineEndings, readAllText, type Source } from "../../io/source.ts";
import { createInvalidPatternError } from "./errors.ts";

const dictionarySchema = z.record(z.string(), z.string()).default({});
/** Each `%s` of `text` stands for the variable at the same index of `vars`. */
const printfSchema = z.object({ text: z.string().default(""), vars: z.array(z.string()).default([]) });

/** The fields of the DOSDP schema that describe a logical definition and its wording. */
const patternFileSchema = z.object({
  classes: dictionarySchema,
  relations: dictionarySchema,
  objectProperties: dictionarySchema,
  annotationProperties: dictionarySchema,
  vars: dictionarySchema,
  name: printfSchema.optional(),
  def: printfSchema.optional(),
  generated_synonyms: z.array(printfSchema).default([]),
  annotations: z.array(printfSchema.extend({ annotationProperty: z.string().default("") })).default([]),
  equivalentTo: printfSchema.optional(),
  logical_axioms: z.array(printfSchema.extend({ axiom_type: z.string() })).default([]),
});

export type PrintfText = z.infer<typeof printfSchema>;
export type PatternFile = z.infer<typeof patternFileSchema>;

/** Parses a DOSDP pattern's YAML. Throws AX469 if it is invalid. */
export async function readPatternFile(source: Source): Promise<PatternFile> {
  const file = source.name;
  const lineCounter = new LineCounter();
  // Every scalar stays a string, so that a SNOMED CT id is not rounded. dosdp-tools accepts a repeated key.
  const options = {
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
    lineCounter,
  } as const;
  const document = parseDocument(await readAllText(normalizeLineEndings(source)), options);
  const [error] = document.errors;
  if (error !== undefined)
    throw createInvalidPatternError({ file, line: lineCounter.linePos(error.pos[0]).line }, error.message);
  let content: unknown;
  try {
    content = document.toJS({ reviver: (_, value) => (value === "" ? undefined : value) });
  } catch {
    throw createInvalidPatternError({ file }, "an alias is unresolved, cyclic or expanded too often");
  }
  const result = patternFileSchema.safeParse(content ?? {});
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw createInvalidPatternError({ file }, `${path.join(".") || "the document"}: ${message}`);
}
