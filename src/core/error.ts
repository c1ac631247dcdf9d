/** AX1xx: files, tables and usage. AX2xx: tagging. AX3xx: ontologies. AX4xx: defining and applying. AX6xx: serving. */
export type ErrorCode = `AX${number}`;

export interface SourceLocation {
  readonly file?: string;
  readonly line?: number;
}

/** An error or a warning: a stable code, a message, a hint and, if known, the file and line. */
export interface Problem extends SourceLocation {
  readonly code: ErrorCode;
  /** The description of the error. It never quotes a document's text, which may be patient data. */
  readonly message: string;
  /** The suggested fix. */
  readonly hint: string;
  /** The problems that this one aggregates, such as one for each invalid row. */
  readonly causes?: readonly Problem[];
}

/** An error in the user's input or request. Any other error is a bug in axiomine. */
export class AxiomineError extends Error {
  override readonly name = "AxiomineError";
  readonly problem: Problem;

  /** @param problem - The error's code, message, hint and location. */
  constructor(problem: Problem) {
    super([...(problem.causes ?? []), problem].map(formatProblem).join("\n"));
    this.problem = problem;
  }
}

/** Formats a problem as one line: `file:line: code message hint`. */
export function formatProblem({ file, line, code, message, hint }: Problem): string {
  const location = file === undefined ? "" : `${file}${line === undefined ? "" : `:${line}`}: `;
  return `${location}${code} ${message} ${hint}`.replace(/\p{Cc}+/gu, " ").trimEnd();
}

/** Replaces a failed record in the output, so that the run can continue. */
export interface ErrorRecord {
  readonly id: string;
  readonly error: { readonly code: ErrorCode; readonly message: string };
}

export function createErrorRecord(id: string, error: AxiomineError): ErrorRecord {
  return { id, error: { code: error.problem.code, message: error.message } };
}

/** Returns the problem that `createErrorRecord` formatted for `file`. Its `message` includes the hint. */
export function parseErrorRecord({ error: { code, message } }: ErrorRecord, file: string): Problem {
  const [, line, description = message] = new RegExp(`(?::(\\d+))?: ${code} (.*)`).exec(message) ?? [];
  return { code, file, line: line === undefined ? undefined : Number(line), message: description, hint: "" };
}

/** Quotes `text` for an error message, truncated to 60 characters. */
export function quoteExcerpt(text: string): string {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

export function createNotFoundError(resourceName: string): AxiomineError {
  return new AxiomineError({ code: "AX612", message: `There is no such ${resourceName}.`, hint: "Check the URL." });
}

export function createCancelledError(operationName: string): AxiomineError {
  return new AxiomineError({ code: "AX616", message: `${operationName} was stopped.`, hint: "Start it again." });
}

/**
 * Converts any error to a `Problem`. An unexpected error's message may quote a note, so only its stack frames are
 * logged.
 */
export function toProblem(error: unknown): Problem {
  if (error instanceof AxiomineError) return error.problem;
  const { name = "Error", message = "", stack = "" } = error as Partial<Error>;
  const frames = stack.replace(message, "").split("\n");
  console.error([`Unexpected ${name}`, ...frames.filter((line) => /^\s+at /.test(line))].join("\n"));
  return {
    code: "AX618",
    message: "An internal error occurred in axiomine.",
    hint: "Report it, with the stack trace on standard error.",
  };
}

export function createBadRequestError(
  message: string,
  hint = "See /openapi.json for what the route takes.",
): AxiomineError {
  return new AxiomineError({ code: "AX610", message, hint });
}

export function createInvalidPredictionError(location: SourceLocation, message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX485", ...location, message, hint });
}

export function createUsageError(message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX100", message, hint });
}
