import { createSyntaxError } from "../../io/errors.ts";
import type { Source } from "../../io/source.ts";
import { type XmlAttributes, type XmlHandler, XmlReader } from "../../io/xml/read.ts";
import { copyString } from "../../owl/model/document.ts";
import { createInvalidVocabularyError } from "../errors.ts";
import type { Scope } from "../lexicon.ts";
import type { VocabularyEntry } from "../vocabulary.ts";

/** A subterm that starts with one of these follows the main term, as in "Abscess with lymphangitis". */
const postmodifierPattern =
  /^(?:with|without|in|of|due to|following|from|by|for|after|during|complicating|affecting|involving|associated|secondary to|specified as|resulting)\b/;
/** Two titles with this many equal initial letters are forms of one word: "Atresia, atretic". */
const minSharedPrefixLength = 4;

/** Reads the names in ICD-10-CM's tabular list, or in its alphabetical index. */
export async function readIcd10cm(source: Source): Promise<VocabularyEntry[]> {
  const xml = new XmlReader(source);
  const handler = new Icd10cmHandler(xml);
  await xml.read(handler);
  return handler.entries;
}

class Icd10cmHandler implements XmlHandler {
  readonly entries: VocabularyEntry[] = [];
  private readonly xml: XmlReader;
  private readonly openElements: string[] = [];
  /** The code of the last `diag`. Its notes precede its subcodes. */
  private code = "";
  /** A placeholder repeats the description of its parent. */
  private isPlaceholder = false;
  /** The title of each open index term, from the main term down. */
  private readonly titles: string[] = [];
  /** The current title's text before its nonessential modifiers. */
  private titlePrefix = "";

  constructor(xml: XmlReader) {
    this.xml = xml;
  }

  open(name: string, attributes: XmlAttributes, text: string): void {
    this.openElements.push(name);
    if (name === "diag") [this.code, this.isPlaceholder] = ["", attributes.placeholder === "true"];
    else if (name === "mainTerm" || name === "term") this.titles.push("");
    else if (name === "title") this.titlePrefix = "";
    else if (name === "nemod") this.titlePrefix += text;
    else if (name === "indexHeading") {
      const message = "The file is ICD-10-CM's table of neoplasms or of drugs, which has no names.";
      throw createInvalidVocabularyError(this.xml.getLocation(), message, "Give the tabular list or the index.");
    }
  }

  close(name: string, text: string): void {
    const { openElements, titles } = this;
    openElements.pop();
    const parent = openElements.at(-1);
    const isInTerm = parent === "mainTerm" || parent === "term";
    const isInclusion = (parent === "inclusionTerm" || parent === "includes") && openElements.at(-2) === "diag";
    if (name === "name" && parent === "diag") this.code = text;
    else if (name === "desc" && parent === "diag" && !this.isPlaceholder) this.addEntry(this.code, text, "label");
    else if (name === "note" && isInclusion) this.addEntry(this.code, text, "exact");
    else if (name === "title" && isInTerm) titles[titles.length - 1] = `${this.titlePrefix} ${text}`;
    else if (name === "mainTerm" || name === "term") titles.pop();
    else if (name === "code" && isInTerm) this.addEntry(text, formatIndexPath(titles), "exact");
  }

  /** A dash ends a code that needs more characters, as in "H33.33-". */
  private addEntry(code: string, text: string, scope: Scope): void {
    const id = code.trim().replace(/\.?-$/, "");
    const name = text.replace(/\s+/g, " ").trim();
    if (id === "" || name === "")
      throw createSyntaxError(
        this.xml.getLocation(),
        `The entry that ends here has no ${id === "" ? "code" : "name"}.`,
      );
    this.entries.push({ id: copyString(`ICD10CM:${id}`), name: copyString(name), group: "DISO", scope });
  }
}

/** Puts an index path in natural order: "Ulcer, ulcerated > stomach > acute" is "acute stomach Ulcer". */
function formatIndexPath(titles: readonly string[]): string {
  const [mainTerm, ...subterms] = titles.map(simplifyTitle);
  const splitIndex = subterms.findIndex((subterm) => postmodifierPattern.test(subterm));
  const premodifiers = splitIndex < 0 ? subterms : subterms.slice(0, splitIndex);
  return [...premodifiers.toReversed(), mainTerm, ...subterms.slice(premodifiers.length)].join(" ");
}

/** Removes "NEC", and the other forms of the first word, as in "Atresia, atretic". "Break, retina" is unchanged. */
function simplifyTitle(title: string): string {
  const [first, ...others] = title
    .replace(/\bNEC\b/g, "")
    .trim()
    .split(", ");
  const prefix = first.slice(0, minSharedPrefixLength).toLowerCase();
  return [first, ...others.filter((other) => other.includes(" ") || !other.startsWith(prefix))].join(", ");
}
