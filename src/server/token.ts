import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { createInvalidTokenError, createUnauthorizedError } from "./errors.ts";

/** The secret that authorizes access to stored state. Every user of the machine can connect to a loopback port. */
export class AccessToken {
  /** The query string of the printed address. It is empty for a configured token, which must not end up in logs. */
  readonly addressSuffix: string;
  private readonly digest: Buffer;

  /** Generates a random token if `configuredToken` is undefined or empty. */
  constructor(configuredToken?: string) {
    const token = configuredToken || randomBytes(24).toString("hex");
    if (!/^[!-~]+$/.test(token)) throw createInvalidTokenError();
    this.addressSuffix = configuredToken ? "" : `/?token=${token}`;
    this.digest = hash("sha256", token, "buffer");
  }

  /** Throws unless `authorization`, the value of a request's Authorization header, carries this token. */
  verifyHeader(authorization = ""): void {
    const token = /^Bearer +(.+)$/i.exec(authorization)?.[1];
    if (token === undefined) throw createUnauthorizedError("missing");
    if (!timingSafeEqual(hash("sha256", token, "buffer"), this.digest)) throw createUnauthorizedError("incorrect");
  }
}
