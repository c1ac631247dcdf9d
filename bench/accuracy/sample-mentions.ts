import { createSeededRandom, shuffle } from "../../src/ml/random.ts";
import { createTagger } from "../../src/tagger/create.ts";
import { filterOutermost } from "../../src/tagger/evaluation/entities.ts";
import { loadCaseReports } from "../data.ts";

// Samples the mentions of coded-mentions.tsv, to be labelled before any link is seen. It uses no vocabulary, and only
// the odd-indexed reports: the linker was tuned on the even ones. Mention texts are distinct.

const sampleSizeByGroup = { DISO: 140, CHEM: 60 };
const tagger = await createTagger({ lang: "fr", minScore: 0.7 });
const mentions = [...loadCaseReports("fr")]
  .filter((_, index) => index % 2 === 1)
  .flatMap(([id, text]) =>
    filterOutermost(tagger.tag({ id, text }).entities).map((entity) => ({ id, report: text, entity })),
  );
shuffle(mentions, createSeededRandom(1));

for (const [group, count] of Object.entries(sampleSizeByGroup)) {
  const groupMentions = mentions.filter(({ entity }) => entity.group === group);
  const distinct = new Map(groupMentions.map((mention) => [mention.entity.text.toLowerCase(), mention]));
  for (const { id, report, entity } of [...distinct.values()].slice(0, count)) {
    const [start, end] = entity.spans[0];
    const context = `${report.slice(Math.max(0, start - 25), start)}[${entity.text}]${report.slice(end, end + 25)}`;
    console.log([id, start, end, group, context.replace(/\s+/g, " ")].join("\t"));
  }
}
