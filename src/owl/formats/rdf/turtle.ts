import { EventEmitter } from "node:events";
import { Parser, type Quad, type Term } from "n3";
import { limits } from "../../../core/limits.ts";
import { createMarkupTooDeepError, createSyntaxError, createTruncatedFileError } from "../../../io/errors.ts";
import { type PushParser, parseAll, type Source } from "../../../io/source.ts";
import type { OntologyDocument } from "../../model/document.ts";
import type { Ontology } from "../../model/ontology.ts";
import { addAxioms } from "./axioms.ts";
import { RdfGraph } from "./graph.ts";
import { QuadBuffer } from "./quad-buffer.ts";

interface ParseError extends Error {
  readonly context?: { readonly line?: number };
}

/** Reads Turtle or N-Triples into the ontology. The function that it returns adds the axioms. */
export async function readTurtle(source: Source, ontology: Ontology, document: OntologyDocument): Promise<() => void> {
  const graph = new RdfGraph(ontology, document);
  // Events are delivered synchronously, so errors thrown by the callbacks propagate to this function.
  const input = new EventEmitter();
  const parser = {
    line: 1,
    pendingLength: 0,
    write(chunk: string): void {
      parser.pendingLength += chunk.length;
      input.emit("data", chunk);
    },
  } satisfies PushParser;
  let depth = 0;
  let isAtEnd = false;
  const quads = new QuadBuffer(graph);
  const callbacks = {
    onToken({ type, line }: { type: string; line: number }): void {
      parser.line = line;
      parser.pendingLength = 0;
      if (type === "]" || type === ")") depth--;
      else if ((type === "[" || type === "(") && ++depth > limits.maxMarkupDepth) {
        throw createMarkupTooDeepError({ file: source.name, line });
      }
    },
    onPrefix(prefix: string, namespace: Term): void {
      // An annotation that holds an id is expanded with the prefixes that precede it.
      quads.flush();
      ontology.declarePrefix(document, prefix, namespace.value);
    },
    onQuad(error: ParseError | null, quad: Quad | null): void {
      if (error) {
        const location = { file: source.name, line: error.context?.line ?? parser.line };
        if (isAtEnd) throw createTruncatedFileError(location, "a statement");
        throw createSyntaxError(
          location,
          `This is not Turtle: ${error.message.replace(/ on line \d+\.$/, "").slice(0, 100)}.`,
        );
      }
      if (quad) quads.add(quad, parser.line);
    },
  };
  new Parser({ format: "text/turtle" }).parse(input, callbacks as never);
  await parseAll(source, parser);
  isAtEnd = true;
  input.emit("end");
  quads.flush();
  return (): void => addAxioms(graph);
}
