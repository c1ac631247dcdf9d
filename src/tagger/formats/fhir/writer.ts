import { hash } from "node:crypto";
import { getPackageVersion } from "../../../io/files.ts";
import { stripZeroFraction } from "../../../io/table/cell.ts";
import { createCodePointMap, mapSpan, type Span } from "../../../text/offsets.ts";
import { createMissingPersonError } from "../../errors.ts";
import { listClinicalFacts } from "../clinical-facts.ts";
import type { OutputDocument, TaggedWriter } from "../writer.ts";
import { createReference, type FhirElement } from "./data-types.ts";
import { createResource } from "./resources.ts";

/** In hexadecimal digits. */
const idLength = 32;

/** One line of NDJSON for each fact, as a FHIR R4 resource. */
export function createFhirWriter(): TaggedWriter {
  const meta = { source: `urn:axiomine:${getPackageVersion()}` };
  return { formatDocument: (document) => formatResources(document, meta) };
}

function formatResources(document: OutputDocument, meta: FhirElement): string {
  const { text, date: noteDate, metadata } = document;
  const noteId = metadata?.isIdString ? document.id : stripZeroFraction(document.id);
  if (metadata?.personId === undefined) throw createMissingPersonError();
  const patient = createReference("Patient", metadata.personId);
  const note = createReference("DocumentReference", noteId);
  const context = { patient, note, noteDate, getText: (span: Span): string => text.slice(...span) };
  const toOffset = createCodePointMap(text);
  // The text is included since two files may number their notes alike.
  const noteDigest = hash("sha256", JSON.stringify([metadata.personId, noteId, noteDate, text]));
  let lines = "";
  for (const fact of listClinicalFacts(document)) {
    const resource = createResource(fact, context);
    if (resource === undefined) continue;
    const { resourceType, ...fields } = resource;
    const id = hash("sha256", `${noteDigest} ${resourceType} ${fact.spans[0]} ${fact.result?.span}`).slice(0, idLength);
    const extension = fact.spans.map((span) => createDerivationReference(note, mapSpan(span, toOffset)));
    lines += `${JSON.stringify({ resourceType, id, meta, extension, ...fields })}\n`;
  }
  return lines;
}

function createDerivationReference(note: FhirElement, [start, end]: Span): FhirElement {
  return {
    url: "http://hl7.org/fhir/StructureDefinition/derivation-reference",
    extension: [
      { url: "reference", valueReference: note },
      { url: "offset", valueInteger: start },
      { url: "length", valueInteger: end - start },
    ],
  };
}
