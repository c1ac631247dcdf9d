import { AxiomineError, type SourceLocation } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import { createFiller, type Filler, type LabeledEntity, type ProposedRestriction } from "../../definer/proposal.ts";
import { migrateStored, parseRecordVersion } from "../../io/container.ts";
import { isJsonObject, type JsonObject, readJsonLines } from "../../io/jsonl.ts";
import type { Source } from "../../io/source.ts";
import { createExpressionTooDeepError } from "../../owl/errors.ts";
import { createInvalidProposalError } from "../patch/errors.ts";
import type { Submission } from "../patch/submission.ts";
import { reviewedMetadata } from "./cells.ts";
import { proposalLineFormat } from "./jsonl.ts";

/** Parses the JSONL that `define` and `audit` write. Scores, evidence and alternatives are optional. */
export async function readProposalLines(source: Source): Promise<Submission[]> {
  const submissions: Submission[] = [];
  for await (const { line, value } of readJsonLines(source)) {
    if (value instanceof AxiomineError) throw value;
    const version = parseRecordVersion(proposalLineFormat, value.version);
    const record = migrateStored(proposalLineFormat, value, version, source.name);
    submissions.push(new SubmissionParser({ file: source.name, line }).parseSubmission(record));
  }
  return submissions;
}

class SubmissionParser {
  private readonly location: SourceLocation;

  constructor(location: SourceLocation) {
    this.location = location;
  }

  parseSubmission(record: JsonObject): Submission {
    const kind = this.parseEnum(record.kind, "kind", ["equivalent", "subclass", "none"]);
    const parents = this.parseObjects(record.parents, "parents").map((parent) => ({
      ...this.parseEntity(parent),
      ...parseConjunctMetadata(parent),
    }));
    const restrictions = this.parseRestrictions(record, 0);
    if (kind === "none" && parents.length + restrictions.length > 0) {
      throw this.createFieldError("kind", '"subclass" or "equivalent" where there are conjuncts');
    }
    const parseStrings = (name: string): string[] =>
      this.parseArray(record[name], name).map((item) => this.parseString(item, name));
    return {
      ...this.parseEntity(record),
      ...(record.existing === true && { existing: true }),
      definition: this.parseString(record.definition, "definition"),
      kind,
      parents,
      restrictions,
      references: parseStrings("references"),
      synonyms: this.parseObjects(record.synonyms, "synonyms").map(({ text, scope }) => ({
        text: this.parseString(text, "text"),
        scope: this.parseEnum(scope, "scope", ["exact", "related", "broad", "narrow"]),
      })),
      contributors: parseStrings("contributors"),
      comment: this.parseString(record.comment, "comment"),
      ...(record.trackerItems !== undefined && { trackerItems: parseStrings("trackerItems") }),
      location: this.location,
    };
  }

  private parseRestrictions(record: JsonObject, depth: number): ProposedRestriction[] {
    if (depth > limits.maxExpressionDepth / 2) throw createExpressionTooDeepError(this.location);
    return this.parseObjects(record.restrictions, "restrictions").map((restriction) => {
      const { group } = restriction;
      if (group !== undefined && typeof group !== "number") throw this.createFieldError("group", "a number");
      return {
        role: this.parseEntity(this.parseObject(restriction.role, "role")),
        filler: this.parseFiller(this.parseObject(restriction.filler, "filler"), depth + 1),
        group,
        ...parseConjunctMetadata(restriction),
      };
    });
  }

  private parseFiller(filler: JsonObject, depth: number): Filler {
    const entity = this.parseEntity(filler);
    const parents = this.parseObjects(filler.parents, "parents").map((parent) => this.parseEntity(parent));
    const classes = entity.id === "" && entity.label === "" ? parents : [entity, ...parents];
    const restrictions = this.parseRestrictions(filler, depth);
    if (classes.length + restrictions.length === 0)
      throw this.createFieldError("filler", 'an object with "id", "label", "parents" or "restrictions"');
    return createFiller(classes, restrictions);
  }

  private parseEntity({ id, label }: JsonObject): LabeledEntity {
    return { id: this.parseString(id, "id"), label: this.parseString(label, "label") };
  }

  private parseString(value: unknown, name: string): string {
    if (typeof value !== "string" && value !== undefined && value !== null)
      throw this.createFieldError(name, "a string");
    return value ?? "";
  }

  private parseEnum<const Choice extends string>(value: unknown, name: string, choices: readonly Choice[]): Choice {
    const choice = choices.find((candidate) => candidate === value);
    if (choice === undefined) throw this.createFieldError(name, `one of ${choices.join(", ")}`);
    return choice;
  }

  private parseArray(value: unknown, name: string): unknown[] {
    if (value !== undefined && !Array.isArray(value)) throw this.createFieldError(name, "a list");
    return value ?? [];
  }

  private parseObjects(value: unknown, name: string): JsonObject[] {
    return this.parseArray(value, name).map((item) => this.parseObject(item, name));
  }

  private parseObject(value: unknown, name: string): JsonObject {
    if (!isJsonObject(value)) throw this.createFieldError(name, 'made of objects such as {"id": "X:1"}');
    return value;
  }

  private createFieldError(name: string, expected: string): AxiomineError {
    return createInvalidProposalError(
      this.location,
      `"${name}" must be ${expected}.`,
      "Give a line as define writes it.",
    );
  }
}

function parseConjunctMetadata({ defining }: JsonObject): typeof reviewedMetadata & { defining?: false } {
  return defining === false ? { ...reviewedMetadata, defining } : reviewedMetadata;
}
