// The protocol of `axiomine stdio`, which python/ speaks. It is private to one version of the package.
//
// A request is a line of JSON: {"id", "method", "parameters"}, with a positive id. Responses may come in any order:
//
//   "AXM1"   detects foreign output
//   uint32   the length of the header, little-endian
//   uint32   the length of the body
//   header   JSON: {"id", "result"} or {"id", "error": {"code", "message"}}
//   body     bytes
//
// The id 0 is on the response that follows start-up, and on an error that ends the process.

import { z } from "zod";
import { AxiomineError, toProblem } from "../../core/error.ts";
import { parseJsonObject } from "../../io/jsonl.ts";
import { openMainInput, standardInput } from "../../io/read.ts";
import { readLineBatches } from "../../io/source.ts";
import { exitStatus } from "../output.ts";

export interface Reply {
  readonly result?: unknown;
  readonly body?: readonly Uint8Array[];
}

/** The next request starts once the method resolves. A `deferred` reply is sent later, so that requests overlap. */
export type Method = (parameters: unknown) => Promise<Reply | { readonly deferred: Promise<Reply> }>;

export interface Service {
  /** The result of start-up. */
  readonly settings?: object;
  readonly methods: Readonly<Record<string, Method>>;
}

const sessionId = 0;
const requestSchema = z.object({ id: z.int().min(1), method: z.string(), parameters: z.unknown() });

export const tableShape = { header: z.array(z.string()), rows: z.array(z.array(z.unknown())) };

/** Answers requests until standard input ends, then exits. */
export async function serveRequests({ settings = {}, methods }: Service): Promise<never> {
  const pending = new Set<Promise<void>>();
  writeReply(sessionId, { result: settings });
  for await (const { lines } of readLineBatches(openMainInput(standardInput, { encoding: "utf-8" }))) {
    for (const line of lines) {
      const { id, method, parameters } = parseValue(requestSchema, parseJsonObject(line));
      try {
        if (!Object.hasOwn(methods, method)) throw createInvalidRequestError("method", "there is no such method");
        const reply = await methods[method](parameters);
        if ("deferred" in reply) {
          const written = reply.deferred.then(writeReply.bind(undefined, id), writeError.bind(undefined, id));
          pending.add(written);
          void written.then(() => pending.delete(written));
        } else writeReply(id, reply);
      } catch (error) {
        writeError(id, error);
      }
    }
  }
  await Promise.all(pending);
  return exitAfterFlush(exitStatus.success);
}

/** Sends `error` to the client, and exits. */
export function failSession(error: unknown): Promise<never> {
  writeError(sessionId, error);
  return exitAfterFlush(exitStatus.invalidInput);
}

/** Throws AX545, which names the field but not its value, unless `value` matches `schema`. */
export function parseValue<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value);
  if (error === undefined) return data;
  const [{ path, message }] = error.issues;
  throw createInvalidRequestError(path.join(".") || "request", message);
}

function createInvalidRequestError(field: string, reason: string): AxiomineError {
  return new AxiomineError({
    code: "AX545",
    message: `"${field}" is invalid: ${reason}.`,
    hint: "Correct the argument. The Python package and its command must have the same version.",
  });
}

/** Idle worker threads would keep the process alive. */
function exitAfterFlush(status: number): Promise<never> {
  return new Promise(() => process.stdout.write("", () => process.exit(status)));
}

function writeReply(id: number, { result = null, body = [] }: Reply): void {
  writeFrame({ id, result }, body);
}

function writeError(id: number, error: unknown): void {
  const { problem, message } = new AxiomineError(toProblem(error));
  writeFrame({ id, error: { code: problem.code, message } }, []);
}

function writeFrame(header: object, body: readonly Uint8Array[]): void {
  const encodedHeader = Buffer.from(JSON.stringify(header));
  const bodyLength = body.reduce((sum, { length }) => sum + length, 0);
  const prefix = Buffer.alloc(12, "AXM1");
  prefix.writeUInt32LE(encodedHeader.length, 4);
  prefix.writeUInt32LE(bodyLength, 8);
  process.stdout.write(Buffer.concat([prefix, encodedHeader]));
  for (const block of body) process.stdout.write(block);
}
