import { hashText } from "../../src/core/hash.ts";
import { Linker } from "../../src/tagger/components/linker/linker.ts";
import type { UnlinkedList } from "../../src/tagger/doc.ts";
import { segmentTokens } from "../../src/tagger/doc.ts";
import type { ConceptLink } from "../../src/tagger/entity.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import type { ModelScope } from "../../src/tagger/model.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import type { Vocabulary } from "../../src/terminology/vocabulary.ts";
import { countBelow, type Span } from "../../src/text/offsets.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";
import { getDataPath } from "../data.ts";

/** Hyperparameters are tuned on `train`, and reported scores come from `dev`. */
export type LinkSplit = "train" | "dev";

export interface GoldMention {
  readonly span: Span;
  readonly group: string;
  /** Any of these ids is correct. Empty if the vocabulary has no id for the mention. */
  readonly ids: readonly string[];
}

export interface LinkDataset {
  readonly scope: ModelScope;
  readonly documents: readonly { readonly text: string; readonly mentions: readonly GoldMention[] }[];
}

/** Loads the gold mentions that have exactly one id, which is in `vocabulary`. */
export async function loadBc5cdrMentions(split: LinkSplit, vocabulary: Vocabulary): Promise<LinkDataset> {
  const knownIds = new Set(vocabulary.concepts.ids);
  const { documents } = await readCorpus(getDataPath("corpora", "bc5cdr", `${split}.pubtator`));
  return {
    scope: { lang: "en", groups: ["Chemical", "Disease"], umlsGroups: ["CHEM", "DISO"] },
    documents: documents.map(({ text, annotations }) => ({
      text,
      mentions: annotations
        .map(({ spans, group, conceptIds = [] }) => ({
          span: spans[0],
          group,
          ids: conceptIds.map((id) => `MESH:${id}`),
        }))
        .filter(({ ids }) => ids.length === 1 && knownIds.has(ids[0])),
    })),
  };
}

/**
 * Loads each French MeSH label as a document, with no group. One id in eight is in `train`, and one in four in `dev`.
 */
export async function loadFrenchMeshLabels(split: LinkSplit, vocabulary: Vocabulary): Promise<LinkDataset> {
  const knownIds = new Set(vocabulary.concepts.ids);
  const documents: LinkDataset["documents"][number][] = [];
  for await (const entries of readVocabulary({ path: getDataPath("vocab", "mesh-fr.tsv.gz") })) {
    for (const { id, name } of entries) {
      if (!knownIds.has(id) || !(split === "train" ? [0] : [1, 2]).includes(hashText(id) & 7)) continue;
      documents.push({ text: name, mentions: [{ span: [0, name.length], group: "", ids: [id] }] });
    }
  }
  return { scope: { lang: "fr", groups: [""], umlsGroups: [""] }, documents };
}

export interface GoldLinkResult {
  readonly group: string;
  readonly text: string;
  readonly ids: readonly string[];
  readonly links: readonly ConceptLink[];
  /** The linker's query (the mention or its long form), set only if it returned no link. */
  readonly unlinkedQuery?: string;
}

/**
 * Links each gold mention in its document. With a `minScore` of 0 the linker returns its best candidate whenever it has
 * one.
 */
export function linkGoldMentions(
  { scope, documents }: LinkDataset,
  vocabulary: Vocabulary,
  minScore: number,
): GoldLinkResult[] {
  const table = new WordTable();
  const linker = new Linker(vocabulary, scope, table, minScore);
  return documents.flatMap(({ text, mentions }) => {
    const tokens = tokenize(text, table);
    const ranges = mentions.map(({ span: [start, end], group }) => {
      const from = countBelow(tokens.ends, start + 1, tokens.count);
      return { from, to: countBelow(tokens.starts, end, tokens.count), group, score: 1 };
    });
    const unlinked: UnlinkedList = [];
    const links = linker.link(segmentTokens(tokens), ranges, unlinked);
    return mentions.map(({ span, group, ids }, index) => ({
      group,
      text: text.slice(...span),
      ids,
      links: links[index],
      unlinkedQuery: links[index].length === 0 ? unlinked.splice(0, 2)[0] : undefined,
    }));
  });
}
