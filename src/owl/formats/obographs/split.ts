import { createSyntaxError, createTruncatedFileError } from "../../../io/errors.ts";
import { countLineBreaks, type PushParser, parseAll, type Source } from "../../../io/source.ts";

/** Receives an object of one of a graph's lists, such as "nodes" or "edges". */
export type ItemHandler = (listName: string, item: unknown, line: number) => void;

/** A bracket, a complete string, or the opening quote of an incomplete one. */
const tokenPattern = /[{}[\]]|"[^"\\]*(?:\\.[^"\\]*)*"|"/g;

/** The nesting depth of the items in `{"graphs": [{"nodes": [ITEM, …]}]}`. */
const itemDepth = 4;

/**
 * Parses the items one at a time, since the document may not fit in a string. Returns the remaining JSON, with 0 for
 * each item.
 */
export async function splitGraphs(source: Source, onItem: ItemHandler): Promise<unknown> {
  const splitter = new GraphSplitter(source.name, onItem);
  await parseAll(source, splitter);
  return splitter.end();
}

class GraphSplitter implements PushParser {
  private readonly file: string;
  private readonly onItem: ItemHandler;
  /** The unparsed text. `line` is its first line, and `scanOffset` is the length that has been scanned. */
  private text = "";
  line = 1;
  private scanOffset = 0;
  private depth = 0;
  /** The latest key of a graph, and whether its value is a list. */
  private key = "";
  private isInList = false;
  private skeleton = "";

  constructor(file: string, onItem: ItemHandler) {
    this.file = file;
    this.onItem = onItem;
  }

  get pendingLength(): number {
    return this.text.length;
  }

  write(chunk: string): void {
    this.text += chunk;
    for (;;) {
      tokenPattern.lastIndex = this.scanOffset;
      const token = tokenPattern.exec(this.text)?.[0];
      if (token === undefined || token === '"') return;
      this.scanOffset = tokenPattern.lastIndex;
      this.handleToken(token);
    }
  }

  end(): unknown {
    const rest = this.text.slice(this.scanOffset);
    // A string cannot span lines, so an unclosed quote before a line break does not indicate truncation.
    if (this.depth > 0 && !/"[^"\n]*\n./.test(rest)) {
      throw createTruncatedFileError(
        { file: this.file, line: this.line + countLineBreaks(this.text.trimEnd()) },
        "a JSON value",
      );
    }
    return this.parseJson(this.skeleton + this.text, 1);
  }

  private handleToken(token: string): void {
    if (token === "{" || token === "[") {
      if (this.depth === itemDepth - 1) this.isInList = token === "[";
      if (this.depth++ === itemDepth && this.isInList) this.skeleton += this.consumeText(this.scanOffset - 1);
    } else if (token === "}" || token === "]") {
      if (--this.depth !== itemDepth || !this.isInList) return;
      const line = this.line;
      this.onItem(this.key, this.parseJson(this.consumeText(this.scanOffset), line), line);
      this.skeleton += `0${"\n".repeat(this.line - line)}`;
    } else if (this.depth === itemDepth - 1) this.key = token.slice(1, -1);
  }

  private consumeText(length: number): string {
    const consumed = this.text.slice(0, length);
    this.text = this.text.slice(length);
    this.scanOffset -= length;
    this.line += countLineBreaks(consumed);
    return consumed;
  }

  private parseJson(text: string, firstLine: number): unknown {
    try {
      return JSON.parse(text);
    } catch (error) {
      const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
      const line = firstLine + countLineBreaks(text.slice(0, position));
      throw createSyntaxError({ file: this.file, line }, "The JSON that starts here is not valid.", "Correct it.");
    }
  }
}
