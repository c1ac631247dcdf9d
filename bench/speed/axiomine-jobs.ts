// The axiomine counterpart of peers.py: node axiomine-jobs.js JOB INPUT.json. Prints the processing time in seconds,
// excluding loading.
import { ok } from "node:assert";
import { readFileSync } from "node:fs";
import { sumBy } from "../../src/core/collections.ts";
import { minLinkScore } from "../../src/tagger/components/linker/link-result.ts";
import { Linker } from "../../src/tagger/components/linker/linker.ts";
import { componentNames } from "../../src/tagger/components/registry.ts";
import { createTagger, type PipelineOptions } from "../../src/tagger/create.ts";
import { segmentTokens } from "../../src/tagger/doc.ts";
import { loadVocabulary } from "../../src/terminology/load.ts";
import { Tokenizer } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

const { texts, vocabularies }: { texts: string[]; vocabularies: string[] } = JSON.parse(
  readFileSync(process.argv[3], "utf8"),
);
const tokenizer = new Tokenizer(new WordTable());

/** Processes `texts` and returns the number of results. */
type TextProcessor = (texts: readonly string[]) => number;

/** In characters, as `Tagger.tagBatch` recommends. */
const batchLength = 200_000;

const optionalComponents = componentNames.filter((name) => name !== "ner" && name !== "linker");

/** The first document loads the models, and indexes a vocabulary of disorders. */
async function loadTagger(options: PipelineOptions): Promise<TextProcessor> {
  const tagger = await createTagger({ vocabularies, lang: "en", ...options });
  tagger.tag({ id: "", text: "Fever." });
  return (texts) => {
    let entityCount = 0;
    let offset = 0;
    const batches = Map.groupBy(texts, ({ length }) => {
      offset += length;
      return Math.floor(offset / batchLength);
    });
    for (const batch of batches.values()) {
      for (const outcome of tagger.tagBatch(batch.map((text) => ({ id: "", text })))) {
        if (outcome.status === "rejected") throw outcome.reason;
        entityCount += outcome.value.entities.length;
      }
    }
    return entityCount;
  };
}

/** Each job loads its resources and returns the function to time. */
const jobs: Readonly<Record<string, () => Promise<TextProcessor>>> = {
  recognize: () => loadTagger({ lang: "fr", disable: componentNames.filter((name) => name !== "ner") }),
  tagAfterLoading: () => loadTagger({}),
  linkAfterLoading: () => loadTagger({ disable: optionalComponents }),
  linkNamesAfterLoading: () => loadTagger({ disable: optionalComponents, namesOnly: true }),

  async match(): Promise<TextProcessor> {
    const { lexicon, conceptByName } = await loadVocabulary({ vocabularies });
    const countMatches = (text: string): number => {
      const tokens = tokenizer.tokenize(text);
      const matches: object[] = [];
      const onMatch = (from: number, to: number, name: number): void => {
        matches.push({ start: tokens.starts[from], end: tokens.ends[to - 1], concept: conceptByName[name] });
      };
      for (let token = 0; token < tokens.count; token++) lexicon.scanFrom(tokens, token, tokens.count, onMatch);
      return matches.length;
    };
    return (texts) => sumBy(texts, countMatches);
  },

  async link(): Promise<TextProcessor> {
    const scope = { lang: "en", groups: [""], umlsGroups: [""] } as const;
    const linker = new Linker(await loadVocabulary({ vocabularies }), scope, tokenizer.table, minLinkScore);
    const countLinks = (text: string): number => {
      const tokens = tokenizer.tokenize(text);
      return linker.link(segmentTokens(tokens), [{ from: 0, to: tokens.count, group: "", score: 1 }])[0].length;
    };
    return (texts) => sumBy(texts, countLinks);
  },
};

const processTexts = await jobs[process.argv[2]]();
const start = performance.now();
ok(processTexts(texts) > 0);
console.log((performance.now() - start) / 1000);
