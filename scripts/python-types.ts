// Writes the Python types of the tagger's record and of a proposal: npm run python:types

import { writeFileSync } from "node:fs";
import { z } from "zod";
import { proposalSchema } from "../src/server/schemas/proposals.ts";
import { recordSchema, type Schema } from "../src/tagger/schema.ts";

const primitiveTypes: Readonly<Record<string, string>> = {
  string: "str",
  boolean: "bool",
  integer: "int",
  index: "int",
  number: "float",
  probability: "float",
  numberOrPair: "float | list[float]",
  range: "list[float]",
  span: "list[int]",
};

interface Field {
  readonly name: string;
  readonly type: string;
  readonly isOptional: boolean;
}

/** The TypedDict classes of one module, each after those that it refers to. */
class PythonModule {
  private readonly bodyByName = new Map<string, string>();

  /** Returns the class's name: `name`, or `parentName` and `name` if another class has that. */
  addClass(name: string, parentName: string, fields: readonly Field[]): string {
    const body = fields
      .map((field) => `    ${field.name}: ${field.isOptional ? `NotRequired[${field.type}]` : field.type}\n`)
      .join("");
    const className = [name, parentName + name].find((candidate) => (this.bodyByName.get(candidate) ?? body) === body);
    if (className === undefined) throw new Error(`Two types are named ${parentName}${name}.`);
    this.bodyByName.set(className, body);
    return className;
  }

  format(sourcePath: string): string {
    const classes = Array.from(this.bodyByName, ([name, body]) => `\n\nclass ${name}(TypedDict):\n${body}`).join("");
    const imports = ["Any", "Literal", "NotRequired", "TypedDict"].filter((name) => classes.includes(name));
    const docstring = `"""Generated from ${sourcePath}, which documents the fields, by \`npm run python:types\`."""`;
    return `${docstring}\n\nfrom typing import ${imports.join(", ")}\n${classes}`;
  }
}

const toClassName = (fieldName: string): string => fieldName[0].toUpperCase() + fieldName.slice(1);
const toSingular = (name: string): string => name.replace(/ies$/, "y").replace(/s$/, "");
const formatLiteral = (values: readonly unknown[]): string =>
  `Literal[${values.map((value) => (typeof value === "boolean" ? toClassName(String(value)) : JSON.stringify(value))).join(", ")}]`;

function convertSchema(module: PythonModule, schema: Schema, name: string, parentName = ""): string {
  if (schema.type === "array") return `list[${convertSchema(module, schema.items, toSingular(name), parentName)}]`;
  if (schema.type === "object") {
    const className = schema.name ?? name;
    const fields = Object.entries(schema.fields).map(([fieldName, field]) => ({
      name: fieldName,
      // The package returns the caller's own id, of any type.
      type: field === recordSchema.fields.id ? "Any" : convertSchema(module, field, toClassName(fieldName), className),
      isOptional: field.optional === true,
    }));
    return module.addClass(className, parentName, fields);
  }
  if (schema.type === "string" && schema.values !== undefined) return formatLiteral(schema.values);
  return schema.type === "boolean" && schema.constant ? formatLiteral([true]) : primitiveTypes[schema.type];
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A recursive reference and a union are converted to `dict[str, Any]`. */
function convertJsonSchema(module: PythonModule, schema: JsonSchema, name: string, parentName = ""): string {
  if (schema.const !== undefined || schema.enum !== undefined) return formatLiteral(schema.enum ?? [schema.const]);
  if (schema.type === "array") {
    const items = (schema.prefixItems?.[0] ?? schema.items) as JsonSchema;
    return `list[${convertJsonSchema(module, items, toSingular(name), parentName)}]`;
  }
  if (schema.properties === undefined) return primitiveTypes[String(schema.type)] ?? "dict[str, Any]";
  const fields = Object.entries(schema.properties).map(([fieldName, field]) => ({
    name: fieldName,
    type: convertJsonSchema(module, field as JsonSchema, toClassName(fieldName), name),
    isOptional: !schema.required?.includes(fieldName),
  }));
  return module.addClass(name, parentName, fields);
}

/** Returns the content of each generated file, by path. */
export function generatePythonTypes(): Record<string, string> {
  const [records, proposals] = [new PythonModule(), new PythonModule()];
  convertSchema(records, recordSchema, "");
  convertJsonSchema(proposals, z.toJSONSchema(proposalSchema), "Proposal");
  return {
    "python/src/axiomine/records.py": records.format("src/tagger/schema.ts"),
    "python/src/axiomine/proposals.py": proposals.format("src/server/schemas/proposals.ts"),
  };
}

if (import.meta.main) for (const [path, content] of Object.entries(generatePythonTypes())) writeFileSync(path, content);
