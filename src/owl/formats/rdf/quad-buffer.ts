import type { Quad, Term } from "n3";
import { internString } from "../../../io/scanner.ts";
import { StringInterner } from "../../../io/string-interner.ts";
import type { Id } from "../../model/syntax.ts";
import { type RdfGraph, type RdfNode, RdfStructure } from "./graph.ts";

/** The total length of the names in a batch, small enough for the CPU cache. */
const maxBatchLength = 1 << 15;

/** Adds the quads of N3.js to a graph in batches, and resolves each distinct name once. */
export class QuadBuffer {
  private readonly graph: RdfGraph;
  private readonly interner = new StringInterner();
  // These three are indexed by the ids of `interner`.
  private readonly entities: (Id | undefined)[] = [];
  private readonly blankNodes: (RdfStructure | undefined)[] = [];
  private readonly predicateIris: (string | undefined)[] = [];
  private quads: Quad[] = [];
  private lines: number[] = [];
  /** The subject, predicate and object of each of `quads`, with "" for a literal. */
  private names: string[] = [];
  private batchLength = 0;

  constructor(graph: RdfGraph) {
    this.graph = graph;
  }

  add(quad: Quad, line: number): void {
    const { subject, predicate, object } = quad;
    const objectName = object.termType === "Literal" ? "" : object.id;
    this.quads.push(quad);
    this.lines.push(line);
    this.names.push(subject.id, predicate.id, objectName);
    this.batchLength += subject.id.length + predicate.id.length + object.id.length + 1;
    if (this.batchLength > maxBatchLength) this.flush();
  }

  flush(): void {
    const { graph, quads, lines, predicateIris } = this;
    const nameIds = this.interner.internBatch(this.names);
    while (predicateIris.length < this.interner.size) {
      this.entities.push(undefined);
      this.blankNodes.push(undefined);
      predicateIris.push(undefined);
    }
    for (let index = 0; index < quads.length; index++) {
      const { subject, predicate, object } = quads[index];
      const line = lines[index];
      const value =
        object.termType === "Literal"
          ? { text: object.value, language: object.language, datatype: object.datatype.value }
          : this.resolveNode(object, nameIds[3 * index + 2], line);
      const predicateId = nameIds[3 * index + 1];
      predicateIris[predicateId] ??= internString(predicate.value);
      graph.add(this.resolveNode(subject, nameIds[3 * index], line), predicateIris[predicateId], value, line);
    }
    this.quads = [];
    this.lines = [];
    this.names = [];
    this.batchLength = 0;
  }

  private resolveNode(term: Term, nameId: number, line: number): RdfNode {
    if (term.termType === "NamedNode") {
      this.entities[nameId] ??= this.graph.ontology.syntax.iri(term.value);
      return this.entities[nameId];
    }
    this.blankNodes[nameId] ??= new RdfStructure(line);
    return this.blankNodes[nameId];
  }
}
