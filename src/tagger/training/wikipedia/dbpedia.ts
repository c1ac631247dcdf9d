import { unescape as decodePercentEscapes } from "node:querystring";
import { readLineBatches, type Source } from "../../../io/source.ts";
import { createInvalidDbpediaTypesError } from "../distant/errors.ts";
import { normalizeTitle } from "./pages.ts";

export interface TypedArticle {
  /** Of the Wikipedia that has the article. */
  readonly lang: string;
  readonly title: string;
  /** Such as `dbo:Disease`. */
  readonly type: string;
}

const triplePattern = /^<([^>]*)>\s+<([^>]*)>\s+(<[^>]*>|"(?:[^"\\]|\\.)*"\S*)\s*\.\s*$/;
const resourcePattern = /^https?:\/\/(?:([a-z-]+)\.)?dbpedia\.org\/resource\/(.+)$/;
const ontologyClassPattern = /^<https?:\/\/dbpedia\.org\/ontology\/(\w+)>$/;
/** These resources are parts of an infobox, not articles. */
const infoboxNodePattern = /__\d+$/;

/** Streams the DBpedia ontology types of the articles in an instance-types file. */
export async function readDbpediaTypes(source: Source, onType: (article: TypedArticle) => void): Promise<void> {
  let hasTypes = false;
  for await (const { firstLine, lines } of readLineBatches(source)) {
    for (const [index, line] of lines.entries()) {
      if (line.trim() === "" || line.startsWith("#")) continue;
      const [, subject, predicate, object] = triplePattern.exec(line) ?? [];
      if (subject === undefined) throw createInvalidDbpediaTypesError({ file: source.name, line: firstLine + index });
      const article = parseTypedArticle(subject, predicate, object);
      if (article === undefined) continue;
      hasTypes = true;
      onType(article);
    }
  }
  if (!hasTypes) throw createInvalidDbpediaTypesError({ file: source.name, line: 1 });
}

function parseTypedArticle(subject: string, predicate: string, object: string): TypedArticle | undefined {
  const [, lang = "en", name] = resourcePattern.exec(subject) ?? [];
  const type = ontologyClassPattern.exec(object)?.[1];
  if (name === undefined || type === undefined || !predicate.endsWith("#type") || infoboxNodePattern.test(name))
    return undefined;
  return { lang, title: decodeTitle(name), type: `dbo:${type}` };
}

function decodeTitle(name: string): string {
  const unescaped = name.replace(/\\u([\da-f]{4})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return normalizeTitle(decodePercentEscapes(unescaped));
}
