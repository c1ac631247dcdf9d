import { AxiomineError, quoteExcerpt } from "../core/error.ts";
import { limits } from "../core/limits.ts";

export function createUnauthorizedError(reason: "missing" | "incorrect"): AxiomineError {
  return new AxiomineError({
    code: "AX640",
    message: `The access token is ${reason}.`,
    hint: 'Send "Authorization: Bearer TOKEN", with the token in the address that serve printed, or in AXIOMINE_TOKEN.',
  });
}

export function createInvalidTokenError(): AxiomineError {
  return new AxiomineError({
    code: "AX641",
    message: "AXIOMINE_TOKEN contains a space, a control character or a non-ASCII character.",
    hint: "Use printable ASCII without spaces, or unset it to get a random token.",
  });
}

export function createListenError(port: number, reason: string): AxiomineError {
  const message = `Cannot listen on port ${port}: ${reason}.`;
  return new AxiomineError({
    code: "AX601",
    message,
    hint: "Specify another port with --port, or 0 for any free port.",
  });
}

export function createCrossOriginError(header: string, value: string): AxiomineError {
  const message = `The request comes from another site, or names another host: its ${header} header is ${quoteExcerpt(value)}.`;
  return new AxiomineError({ code: "AX611", message, hint: "Use the address that serve printed." });
}

/** `contentLength` is undefined for a chunked body. */
export function createRequestTooLargeError(contentLength: string | undefined): AxiomineError {
  const size = contentLength === undefined ? "" : ` of ${Number(contentLength).toLocaleString("en")} bytes`;
  const message = `The request body${size} exceeds the maximum of ${limits.maxRequestBytes.toLocaleString("en")} bytes.`;
  return new AxiomineError({ code: "AX613", message, hint: "Split it into several requests." });
}
