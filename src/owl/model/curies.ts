import { obo } from "./namespaces.ts";

/** Namespaces by prefix, which has no colon. */
export type Prefixes = ReadonlyMap<string, string>;

export function isAbsoluteIri(id: string): boolean {
  return /^(?:[a-z][a-z\d+.-]*:\/\/|urn:|mailto:)/i.test(id);
}

/** Whether `id` is valid for a new entity in every format: an IRI, a CURIE or a SNOMED CT id. */
export function isWellFormedId(id: string): boolean {
  return !/[\s\p{Cc}<>"{}|\\^`!]/u.test(id) && /^[^:]+:.|^\d{6,18}$/.test(id);
}

/**
 * Percent-encodes the local part of an OBO id as the OWL API does. Non-ASCII characters are kept: the OWL API replaces
 * each with `%3F`, which merges distinct ids.
 */
export function encodeLocalId(localId: string): string {
  return localId.replace(/[^\w.*\u0080-\uffff-]/g, (character) => {
    return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  });
}

/** Returns the IRI that the OWL API gives an OBO id. If `localId` contains an underscore, the separator is `_#`. */
export function toOboIri(prefix: string, localId: string): string {
  return `${obo}${prefix}${localId.includes("_") ? "_#" : "_"}${encodeLocalId(localId)}`;
}

/** `MONDO:0005249` for its OBO PURL, and undefined for any other IRI. */
export function toOboCurie(iri: string): string | undefined {
  if (!iri.startsWith(obo)) return undefined;
  const name = iri.slice(obo.length);
  const match =
    /^([A-Za-z][\w.-]*)_([^_/#]*\d[^_/#]*)$/.exec(name) ??
    /^([^/#]+)(?:_#(?=.*_)|#_)([^/#]+)$/.exec(name) ??
    /^([A-Za-z][^_/#]*)_([^/#]+)$/.exec(name);
  if (match === null) return undefined;
  const [, prefix, localId] = match;
  if (!localId.includes("%")) return `${prefix}:${localId}`;
  const decoded = `${prefix}:${localId.replace(/%[2-7][\dA-F]/g, decodeURIComponent)}`;
  return isWellFormedId(decoded) ? decoded : `${prefix}:${localId}`;
}

/** Abbreviates `iri` with the longest namespace that leaves a valid local name, if there is one. */
export function toPrefixedName(iri: string, prefixes: Prefixes): string | undefined {
  let prefixedName: string | undefined;
  let maxNamespaceLength = 0;
  for (const [prefix, namespace] of prefixes) {
    if (namespace.length <= maxNamespaceLength || !iri.startsWith(namespace)) continue;
    const localId = iri.slice(namespace.length);
    if (!/^[\p{L}\p{N}_](?:[\p{L}\p{N}_.-]*[\p{L}\p{N}_-])?$/u.test(localId)) continue;
    prefixedName = `${prefix}:${localId}`;
    maxNamespaceLength = namespace.length;
  }
  return prefixedName;
}
