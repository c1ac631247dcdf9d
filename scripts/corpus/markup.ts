/** `[start, end)` in UTF-16 code units. */
export type MarkupSpan = [number, number];

/** One `{text|attributes}` of the markup. */
export interface Label {
  span: MarkupSpan;
  attributes: string;
  /** Line number in the file that holds the label. */
  line: number;
}

export interface Diagnostic {
  line: number;
  message: string;
}

export interface ParsedMarkup {
  text: string;
  /** Sorted by start, outer before inner. */
  labels: Label[];
  errors: Diagnostic[];
}

// Alternatives: an escaped character, a closing brace with its attributes, any other character.
const tokenPattern = /\\([\\{}|@])|(?:\|([^{}|\n]*))?\}|[\s\S]/g;

/** Removes the markup from `markup`, whose first line has the number `firstLine`. */
export function parseMarkup(markup: string, firstLine = 1): ParsedMarkup {
  const labels: Label[] = [];
  const openLabels: Label[] = [];
  const errors: Diagnostic[] = [];
  let text = "";
  let line = firstLine;
  for (const [token, escaped, attributes = ""] of markup.matchAll(tokenPattern)) {
    if (escaped) text += escaped;
    else if (token === "{") {
      const label: Label = { span: [text.length, text.length], attributes: "", line };
      labels.push(label);
      openLabels.push(label);
    } else if (token.endsWith("}")) {
      const label = openLabels.pop();
      if (label) {
        label.span[1] = text.length;
        label.attributes = attributes.trim();
      } else errors.push({ line, message: 'Unmatched "}". Write a literal brace as "\\}".' });
    } else {
      if (token === "|" && openLabels.length > 0)
        errors.push({ line, message: 'In a label, "|" must be followed by attributes and "}" on the same line.' });
      if (token === "\n") line++;
      text += token;
    }
  }
  for (const label of openLabels) errors.push({ line: label.line, message: 'Unclosed "{".' });
  return { text, labels, errors };
}

export function containsSpan(outer: MarkupSpan, inner: MarkupSpan): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

/** Whether `offset` lies between two letters or between two digits of `text`. */
export function isInsideWord(text: string, offset: number): boolean {
  return offset > 0 && /^(\p{L}{2}|\d{2})$/u.test(text.slice(offset - 1, offset + 1));
}
