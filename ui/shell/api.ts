import type { Problem } from "../../src/core/error.ts";
import { createAuthorizationHeaders } from "./token.ts";

/** The page has no token, or the token of an earlier server. */
export class UnauthorizedError extends Error {}

/** The server responded with an error. */
export class ResponseError extends Error {
  readonly status: number;

  constructor(status: number, problem: Problem) {
    super(formatProblem(problem));
    this.status = status;
  }
}

export function formatProblem({ line, message, hint }: Problem): string {
  return `${line === undefined ? "" : `Line ${line}: `}${message} ${hint}`;
}

async function sendRequest(method: string, path: string, body?: object): Promise<Response> {
  const content = body instanceof Blob || body instanceof FormData ? body : body && JSON.stringify(body);
  const response = await fetch(`/api/${path}`, { method, body: content, headers: createAuthorizationHeaders() }).catch(
    () => {
      throw new Error("The server does not respond, so the request failed. Restart axiomine serve.");
    },
  );
  if (response.status === 401)
    throw new UnauthorizedError("The request failed: the server requires its current token.");
  if (!response.ok) throw new ResponseError(response.status, (await response.json()).error);
  return response;
}

export async function fetchJson<ResponseBody>(path: string, query: Record<string, string> = {}): Promise<ResponseBody> {
  return (await sendRequest("GET", `${path}?${new URLSearchParams(query)}`)).json();
}

export async function postJson<ResponseBody>(path: string, body?: object): Promise<ResponseBody> {
  return (await sendRequest("POST", path, body)).json();
}

export async function deleteResource(path: string): Promise<void> {
  await sendRequest("DELETE", path);
}

/** Saves the response body under the file name in its Content-Disposition header. */
export async function downloadFile(path: string, body?: object): Promise<void> {
  const response = await sendRequest(body === undefined ? "GET" : "POST", path, body);
  saveBlob(await response.blob(), /filename="(.*)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "");
}

export function saveBlob(content: Blob, fileName: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
