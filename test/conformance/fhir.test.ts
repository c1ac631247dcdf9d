import { join } from "node:path";
import { expect, test } from "vitest";
import { readGzippedLines } from "../../bench/data.ts";
import { createFhirValidatorCommand } from "../../bench/java.ts";
import { runCommand } from "../../bench/measure.ts";
import { createFhirWriter } from "../../src/tagger/formats/fhir/writer.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createRecord, factCases } from "../support/clinical-facts.ts";
import { createTempDirectory, createTempFile } from "../support/files.ts";

const notesPerLanguage = 150;

function tagCaseReports() {
  const notes = ["en", "fr"].flatMap((lang) =>
    readGzippedLines("raw", `${lang}-case-reports.jsonl.gz`)
      .slice(0, notesPerLanguage)
      .map((line, index) => ({
        id: `${lang}${index % 2 ? "/" : "-"}${index}`,
        person_id: index % 3 ? index : `IPP ${index}`,
        note_date: index % 5 ? "2024-01-31" : null,
        text: JSON.parse(line).text,
      })),
  );
  const cwd = createTempDirectory({ "notes.jsonl": notes.map((note) => `${JSON.stringify(note)}\n`).join("") });
  const { status, stdout } = runCli(["tag", join(cwd, "notes.jsonl"), "--format", "fhir", "--workers", "1"]);
  expect(status).toBe(0);
  return parseJsonLines(stdout);
}

/** Returns the path of each element of a resource, with its value if that is a status, a unit or a test's code. */
function listFeatures(value: unknown, path: string): string[] {
  if (typeof value !== "object")
    return [/status|unit|comparator|^Observation.code.coding.code/i.test(path) ? `${path}=${value}` : path];
  return Object.entries(value).flatMap(([key, item]) =>
    listFeatures(item, Array.isArray(value) ? path : `${path}.${key}`),
  );
}

test("HAPI FHIR finds no error in the resources of real notes and of every kind of fact, and finds one in a corrupt resource", () => {
  const writer = createFhirWriter();
  const caseLines = factCases.map(([labels, fields]) =>
    writer.formatDocument(createRecord("x", ["x", labels, fields])),
  );
  const resources = [...parseJsonLines(caseLines.join("")), ...tagCaseReports()];
  expect(new Set(resources.map(({ resourceType }) => resourceType)).size).toBe(6);
  // Validation is slow, so a real resource is included only if it has a new feature.
  const features = new Set<string>();
  const sample = resources.filter((resource, index) => {
    const previousSize = features.size;
    for (const feature of listFeatures(resource, resource.resourceType)) features.add(feature);
    return index < caseLines.length || features.size > previousSize;
  });
  expect(sample.length).toBeGreaterThan(100);
  const corrupt = { ...sample[0], subject: undefined, verificationStatus: { coding: [{ code: "maybe" }] } };
  const lines = [corrupt, ...sample].map((resource) => JSON.stringify(resource));
  const output = runCommand(createFhirValidatorCommand(createTempFile("resources.ndjson", lines.join("\n"))));
  const errors = output.split("\n").filter((message) => /^\d+\t(?:error|fatal)\t/.test(message));
  expect(errors.join("\n")).toMatch(/^1\t.*Condition\.subject/m);
  expect(errors.filter((message) => !message.startsWith("1\t"))).toEqual([]);
});
