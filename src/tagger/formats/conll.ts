import type { SourceLocation } from "../../core/error.ts";
import { readLineBatches, type Source } from "../../io/source.ts";
import type { AnnotatedDocument } from "../entity.ts";
import { createInvalidAnnotationError } from "../errors.ts";

/** BIO, BIOES, BILOU and BMES tags. A corpus of one type often has a bare B and I. */
const tagPattern = /^(?:O|([BIESLUM])-(\S.*)|([BI]))$/;
const defaultGroup = "Entity";

interface ConllToken {
  readonly text: string;
  readonly position?: string;
  readonly group: string;
}

function parseToken(line: string): ConllToken | undefined {
  // A no-break space may be a token, so only ASCII whitespace is indentation.
  const content = line.trimEnd().replace(/^[ \t\ufeff]+/, "");
  // In a tab-delimited line, a token may contain a space, as "10 000" does.
  const cells = content.split(content.includes("\t") ? "\t" : " ");
  const match = cells.length > 1 ? tagPattern.exec(cells[cells.length - 1].trim()) : null;
  if (match === null) return undefined;
  const [, position = match[3], group = defaultGroup] = match;
  return { text: cells[0].trim() || cells[0], position, group: group.normalize() };
}

export function isConll(head: string): boolean {
  const firstLine = head.split(/[\r\n]/).find((line) => line.trim() !== "" && !line.startsWith("# "));
  return firstLine !== undefined && (firstLine.startsWith("-DOCSTART-") || parseToken(firstLine) !== undefined);
}

/** A token is in the first column and its tag in the last. Tokens are joined by a space, sentences by a blank line. */
export async function* readConll(source: Source): AsyncGenerator<AnnotatedDocument> {
  let documentNumber = 1;
  let builder = new ConllDocumentBuilder("1");
  let hasDocumentMarkers = false;
  for await (const { firstLine, lines } of readLineBatches(source)) {
    for (const [index, line] of lines.entries()) {
      const startsDocument = line.startsWith("-DOCSTART-");
      hasDocumentMarkers ||= startsDocument;
      // Without -DOCSTART- markers, each sentence is a document.
      if (startsDocument || (!hasDocumentMarkers && line.trim() === "")) {
        if (builder.text !== "") {
          yield builder.build();
          documentNumber++;
        }
        builder = new ConllDocumentBuilder(/^[^(]*\((.+)\)/.exec(line)?.[1] ?? String(documentNumber));
      } else builder.addLine(line, { file: source.name, line: firstLine + index });
    }
  }
  if (builder.text !== "") yield builder.build();
}

class ConllDocumentBuilder {
  text = "";
  private readonly id: string;
  private readonly annotations: { group: string; spans: [[number, number]] }[] = [];
  private separator = "";
  /** The group of an entity that the next token may continue. */
  private openGroup: string | undefined;

  constructor(id: string) {
    this.id = id;
  }

  addLine(line: string, location: SourceLocation): void {
    if (line.trim() === "") {
      this.separator &&= "\n\n";
      this.openGroup = undefined;
      return;
    }
    const token = parseToken(line);
    if (token !== undefined) this.addToken(token);
    else if (!line.startsWith("# ")) {
      throw createInvalidAnnotationError(
        location,
        "This is not a CoNLL line.",
        "Give a token first and its tag (O, B-TYPE or I-TYPE) last. Check that the file is not truncated.",
      );
    }
  }

  private addToken({ text: token, position, group }: ConllToken): void {
    this.text += this.separator + token;
    this.separator = " ";
    const end = this.text.length;
    if (position !== undefined) {
      const isContinuation = "IMEL".includes(position) && group === this.openGroup;
      if (isContinuation) this.annotations[this.annotations.length - 1].spans[0][1] = end;
      else this.annotations.push({ group, spans: [[end - token.length, end]] });
    }
    this.openGroup = position === "B" || position === "I" || position === "M" ? group : undefined;
  }

  build(): AnnotatedDocument {
    return { id: this.id, text: this.text, annotations: this.annotations };
  }
}
