import { join } from "node:path";
import { expect, test } from "vitest";
import { countWords, TextSample } from "../../../src/tagger/training/distant/sample.ts";
import { readWikiSeeds, type WikipediaOptions } from "../../../src/tagger/training/wikipedia/seeds.ts";
import { suggestCategories } from "../../../src/tagger/training/wikipedia/suggestions.ts";
import { createTempDirectory } from "../../support/files.ts";
import { createArticle, createLanglinksDump, createPageDump, placeholderText } from "../../support/wiki.ts";

/** Each file is passed to the option that its name starts with. */
async function readSeeds(files: Record<string, string>, options: Partial<WikipediaOptions> = {}) {
  const directory = createTempDirectory(files);
  const [wikipedia, englishWikipedia, dbpedia, [categories]] = ["wiki", "english", "dbpedia", "map"].map((prefix) =>
    Object.keys(files).flatMap((name) => (name.startsWith(prefix) ? join(directory, name) : [])),
  );
  const allOptions = { lang: "en", wikipedia, englishWikipedia, dbpedia, categories, ...options } as const;
  return Object.fromEntries(await readWikiSeeds(allOptions, new TextSample(1000, 1)));
}

const wiki = createPageDump([
  createArticle("Gout", ["Arthritis"]),
  createArticle("Lupus", ["Arthritis", "Syndromes", "Latin words"]),
  createArticle("Pseudogout", ["Crystal arthritis"]),
  createArticle("Colchicine poisoning", ["Poisons"]),
  createArticle("Henry VIII", ["People with gout"]),
  createArticle("Stub", ["Arthritis"], 0, "Too short."),
  createArticle("Category:Arthritis", ["Diseases and disorders", "Crystal arthritis"]),
  createArticle("Category:Crystal arthritis", ["Arthritis"]),
  createArticle("Category:Poisons", ["Drugs", "Diseases and disorders"]),
  createArticle("Category:People with gout", ["Arthritis", "People by medical or psychological condition"]),
]);

test("seeds are the pages of sufficient length and purity under one mapped category, even with category cycles", async () => {
  expect(await readSeeds({ wiki }, { categoryDepth: 1e6 })).toEqual({ Gout: "DISO", Pseudogout: "DISO" });
  expect(await readSeeds({ wiki }, { categoryDepth: 1, minPurity: 0.6 })).toEqual({ Gout: "DISO", Lupus: "DISO" });
});

test("a custom category map replaces the bundled one", async () => {
  const map = "My map\n\nCatégorie;Groupe\nCategory:poisons;chem\n";
  expect(await readSeeds({ wiki, "map.csv": map })).toEqual({ "Colchicine poisoning": "CHEM" });
  await expect(readSeeds({ wiki, "map.csv": `${map}Poisons;DISO\n` })).rejects.toThrow("map.csv:5: AX262");
});

const french = createPageDump([
  createArticle("Goutte", ["Arthrite"], 1),
  createArticle("Paris", [], 2),
  createArticle("Catégorie:Arthrite", [], 3),
]);
const english = createPageDump([createArticle("Gout", ["Syndromes"], 7)]);
const formatTypeTriple = (subject: string, type: string) =>
  `<http://${subject}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://dbpedia.org/ontology/${type}> .\n`;

test.each<[string, Record<string, string>]>([
  ["French links", { english, wikiLinks: createLanglinksDump(" (1,'en','Gout'),(2,'de','Gout')") }],
  ["English links", { english, englishLinks: createLanglinksDump(" (7,'fr','Goutte')") }],
  ["links in the text", { english: createPageDump([createArticle("Gout", ["Syndromes"], 7, "[[fr:Goutte]]")]) }],
  ["a linked category", { wikiLinks: createLanglinksDump(" (3,'en','Category:Syndromes')") }],
  [
    "English DBpedia",
    {
      dbpedia: formatTypeTriple("dbpedia.org/resource/Gout", "Disease"),
      wikiLinks: createLanglinksDump(" (1,'en','Gout')"),
    },
  ],
  ["French DBpedia", { dbpedia: formatTypeTriple("fr.dbpedia.org/resource/Goutte", "Disease") }],
])("a French page gets its group from %s", async (_, files) => {
  expect(await readSeeds({ wiki: french, ...files }, { lang: "fr" })).toEqual({ Goutte: "DISO" });
});

test("DBpedia alone gives seeds, and a page whose DBpedia and Wikipedia groups conflict is excluded", async () => {
  const dbpedia = formatTypeTriple("dbpedia.org/resource/Gout", "Drug");
  expect(await readSeeds({ dbpedia })).toEqual({ Gout: "CHEM" });
  expect(await readSeeds({ dbpedia, wiki })).toEqual({ Pseudogout: "DISO" });
});

test("a corpus's mentions suggest the categories that the map lacks", async () => {
  const directory = createTempDirectory({
    wiki,
    "corpus/a.txt": "gout, lupus, poison",
    "corpus/a.ann": "T1\tDISO 0 4\tgout\nT2\tDISO 6 11\tlupus\nT3\tCHEM 13 19\tpoison\n",
  });
  expect(
    await suggestCategories({ corpora: [join(directory, "corpus")], wikipedia: [join(directory, "wiki")] }),
  ).toEqual([
    { category: "Arthritis", group: "DISO", pages: 2, against: 0 },
    { category: "Latin words", group: "DISO", pages: 1, against: 0 },
    { category: "Poisons", group: "CHEM", pages: 1, against: 0 },
  ]);
});

test("a text sample is bounded, has no duplicates, and does not depend on document order", () => {
  const documents = Array.from({ length: 400 }, (_, id) => ({ id: "", text: `Note ${id % 200}. ${placeholderText}` }));
  const [forward, backward] = [documents, documents.toReversed()].map((orderedDocuments) => {
    const sample = new TextSample(1000, 1);
    for (const document of orderedDocuments) sample.add(document);
    return sample.getDocuments().map(({ text }) => text);
  });
  expect(forward).toEqual(backward);
  expect(new Set(forward).size).toBe(Math.ceil(1000 / countWords(documents[0].text)));
});
