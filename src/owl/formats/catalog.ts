import type { Source } from "../../io/source.ts";
import { getLocalName, type XmlAttributes, XmlReader } from "../../io/xml/read.ts";

/** Returns the URL that a catalog maps an IRI to, or else the URLs of the catalogs to search next. */
export type Catalog = (iri: string) => string | readonly string[];

/** The names of the pattern attribute and the target attribute of each kind of entry. */
const attributesByEntryKind = new Map([
  ["uri", ["name", "uri"]],
  ["rewriteURI", ["uriStartString", "rewritePrefix"]],
  ["uriSuffix", ["uriSuffix", "uri"]],
  ["delegateURI", ["uriStartString", "catalog"]],
  ["nextCatalog", ["", "catalog"]],
]);

/** Reads the URI entries of the OASIS XML catalog at `catalogUrl`. */
export async function readCatalog(source: Source, catalogUrl: string): Promise<Catalog> {
  const entries: { kind: string; pattern: string; url: string }[] = [];
  const bases = [catalogUrl];
  const resolveUrl = (reference = ""): string =>
    URL.canParse(reference, bases[0]) ? new URL(reference, bases[0]).href : reference;
  await new XmlReader(source).read({
    open(element: string, attributes: XmlAttributes): void {
      bases.unshift(resolveUrl(attributes["xml:base"]));
      const kind = getLocalName(element);
      const [pattern, url] =
        attributesByEntryKind.get(kind)?.map((name) => (name === "" ? "" : attributes[name])) ?? [];
      if (pattern !== undefined) entries.push({ kind, pattern: normalizeIri(pattern), url: resolveUrl(url) });
    },
    close(): void {
      bases.shift();
    },
  });
  entries.sort((a, b) => b.pattern.length - a.pattern.length);
  return (requestedIri: string): string | readonly string[] => {
    const iri = normalizeIri(requestedIri);
    const findEntries = (
      kind: string,
      matchesPattern = (pattern: string): boolean => iri.startsWith(pattern),
    ): typeof entries => entries.filter((entry) => entry.kind === kind && matchesPattern(entry.pattern));
    const [exact] = findEntries("uri", (name) => name === iri);
    const [rewrite] = findEntries("rewriteURI");
    const [suffix] = findEntries("uriSuffix", (suffixPattern) => iri.endsWith(suffixPattern));
    const delegates = findEntries("delegateURI");
    const nextCatalogUrls = (delegates.length > 0 ? delegates : findEntries("nextCatalog")).map(({ url }) => url);
    return exact?.url ?? (rewrite && rewrite.url + iri.slice(rewrite.pattern.length)) ?? suffix?.url ?? nextCatalogUrls;
  };
}

/** A catalog compares IRIs with their spaces and accents escaped. */
function normalizeIri(iri: string): string {
  return iri.replace(/[^!-~\p{Cs}]/gu, encodeURIComponent);
}
