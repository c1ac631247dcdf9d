/** A statement directly inside `Ontology(...)`. */
export interface OutlineStatement {
  /** For a declaration, the type that it declares, such as "Class". */
  readonly keyword: string;
  readonly start: number;
  readonly end: number;
  /** The source text of its direct operands, without its annotations. A nested expression is "". */
  readonly operands: readonly string[];
}

/** A comment such as `# Class: obo:X_1 (cell)`, which starts the block of an entity. */
export interface ClassHeading {
  readonly name: string;
  readonly start: number;
}

/** The offsets of the statements and headings in a functional-syntax file. */
export interface Outline {
  readonly declarations: OutlineStatement[];
  readonly statements: OutlineStatement[];
  readonly classHeadings: ClassHeading[];
  /** The offset of the ontology's closing parenthesis. */
  end: number;
}

const tokenPattern =
  /#[^\n]*|"[^"\\]*(?:\\.[^"\\]*)*"(?:\s*(?:@[\w-]+|\^\^\s*(?:<[^>]*>|[^\s()]+)))?|<[^>]*>|([A-Za-z]+|(?=\())\s*\(|\)|[^\s()"<]+/gs;

/** `text` must be valid functional syntax. */
export function parseOutline(text: string): Outline {
  const outline: Outline = { declarations: [], statements: [], classHeadings: [], end: text.length };
  const stack: { keyword: string; start: number; operands: string[] }[] = [];
  for (const { 0: token, 1: keyword, index } of text.matchAll(tokenPattern)) {
    if (keyword !== undefined) stack.push({ keyword, start: index, operands: [] });
    else if (token[0] === "#") {
      const name = /^# Class: (\S+)/.exec(token)?.[1];
      if (name !== undefined && stack.length === 1) outline.classHeadings.push({ name, start: index });
    } else if (token !== ")") stack.at(-1)?.operands.push(token);
    else closeExpression(outline, stack, index);
  }
  return outline;
}

function closeExpression(
  outline: Outline,
  stack: { keyword: string; start: number; operands: string[] }[],
  offset: number,
): void {
  const closed = stack.pop();
  const parent = stack.at(-1);
  if (closed === undefined) return;
  if (parent === undefined) outline.end = offset;
  else if (stack.length === 1 && closed.keyword === "Declaration") {
    const [keyword, name] = closed.operands;
    outline.declarations.push({ keyword, start: closed.start, end: offset + 1, operands: [name] });
  } else if (stack.length === 1) outline.statements.push({ ...closed, end: offset + 1 });
  else if (closed.keyword === "Annotation") return;
  else parent.operands.push(...(parent.keyword === "Declaration" ? [closed.keyword, closed.operands[0]] : [""]));
}

/** Returns the start of the line if only whitespace precedes `offset` on it, otherwise `offset`. */
export function findOffsetBefore(text: string, offset: number): number {
  const start = text.lastIndexOf("\n", offset) + 1;
  return text.slice(start, offset).trim() === "" ? start : offset;
}

/**
 * Returns the start of the next line if only whitespace or a comment follows `offset` on its line, otherwise `offset`.
 */
export function findOffsetAfter(text: string, offset: number): number {
  const lineEndPattern = /[ \t\r]*(?:#[^\n]*)?\n/y;
  lineEndPattern.lastIndex = offset;
  return lineEndPattern.test(text) ? lineEndPattern.lastIndex : offset;
}
