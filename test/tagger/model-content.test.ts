import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createTagger, evaluateTagger, type TaggerOptions, trainTagger } from "../../src/index.ts";
import { getBundledTaggerPath, readTaggerModel } from "../../src/tagger/formats/model-file.ts";
import { createTempDirectory } from "../support/files.ts";

const releasedModel = "test/fixtures/stored/tagger-1.model";

async function tagText(text: string, options: TaggerOptions) {
  return (await createTagger(options)).tag({ id: "1", text }).entities;
}

test.each([
  ["fr", "BPCO et lombalgie."],
  ["en", "CHF, HTN and SOB."],
] as const)("a copy of the bundled %s model gives the bundled model's result", async (lang, text) => {
  const bytes = readFileSync(getBundledTaggerPath(lang));
  const directory = createTempDirectory({ copy: bytes, compressed: gzipSync(bytes, { level: 1 }) });
  const expected = await tagText(text, { lang });
  expect(expected.length).toBeGreaterThan(1);
  for (const name of ["copy", "compressed"])
    expect(await tagText(text, { model: join(directory, name) })).toEqual(expected);
});

function createCorpus() {
  const annotations =
    "T1\tDISO 0 17\tAsthme de Zorglub\nN1\tReference T1 X:1\tx\nT2\tGEOG 20 31\tChampignacq\nT3\tCHEM 38 46\taspirine\n";
  const directory = createTempDirectory({
    "corpus/1.txt": "Asthme de Zorglub à Champignacq, sous aspirine.",
    "corpus/1.ann": annotations,
    "terms.tsv": "id\tlabel\tgroup\nX:1\tbronchospasme\tDISO\nX:2\taspirine\tCHEM\nX:3\tLyon\tGEOG\n",
  });
  return { corpora: [join(directory, "corpus")], out: join(directory, "model"), terms: join(directory, "terms.tsv") };
}

test("linked mentions go to a table that --vocab reads in any position, and not into the model", async () => {
  const { corpora, out, terms } = createCorpus();
  const { names } = await trainTagger({ lang: "fr", corpora, out });
  const table = `${out}.names.tsv`;
  expect(names).toEqual({ path: table, count: 1 });
  expect(readFileSync(out, "latin1")).not.toMatch(/zorglub|champignacq/i);
  expect(readFileSync(table, "utf8")).toBe("id\tname\tcorpus_share\nX:1\tAsthme de Zorglub\t1\n");
  const findLinks = async (vocabularies: string[]) =>
    (await tagText("Asthme de Zorglub à Lyon.", { model: out, vocabularies })).find(
      ({ text }) => text === "Asthme de Zorglub",
    )?.concepts;
  expect(await findLinks([terms])).toEqual([]);
  expect(await findLinks([terms, table])).toMatchObject([{ id: "X:1", label: "bronchospasme" }]);
  expect(await findLinks([table, terms])).toMatchObject([{ id: "X:1", label: "bronchospasme" }]);
  await expect(findLinks([table])).rejects.toThrow("AX204");
  writeFileSync(table, "id\tname\tcorpus_share\nX:1\ta\t2\n");
  await expect(findLinks([terms, table])).rejects.toThrow("names.tsv:2: AX204");
});

test("the paper's recipe writes a corpus's toponyms to the names table, and not into its gazetteer", async () => {
  const { corpora, out, terms } = createCorpus();
  await trainTagger({ lang: "fr", corpora, raw: corpora, vocabularies: [terms], recipe: "paper", out });
  expect(readTaggerModel(out)).toMatchObject({ gazetteer: ["Lyon"], linkedNames: [] });
  expect(readFileSync(`${out}.names.tsv`, "utf8")).toContain("\tChampignacq\tGEOG\n");
});

test("a released model keeps its names, and adapting it moves them to the table", async () => {
  expect(readTaggerModel(releasedModel).linkedNames).toHaveLength(8);
  const { corpora, out } = createCorpus();
  const { names } = await trainTagger({ lang: "fr", corpora, out, from: releasedModel, namesOut: `${out}.tsv` });
  expect(names).toEqual({ path: `${out}.tsv`, count: 9 });
  expect(readTaggerModel(out).linkedNames).toEqual([]);
});

test("evaluation scores only the groups that each corpus annotates", async () => {
  const text = "Asthme traité par aspirine.";
  const disorders = createTempDirectory({ "1.txt": text, "1.ann": "T1\tDISO 0 6\tAsthme\n" });
  const drugs = createTempDirectory({ "2.txt": text, "2.ann": "T1\tCHEM 18 26\taspirine\n" });
  const scores = await evaluateTagger({ lang: "fr", corpora: [disorders] });
  expect(scores).toMatchObject({ all: { f1: 100 }, intervals: { f1: [100, 100] }, unscored: { CHEM: 1 } });
  expect(scores.groups).toEqual({ DISO: scores.all });
  expect(scores.strings.withGroup.f1).toBe(100);
  expect((await evaluateTagger({ lang: "fr", corpora: [disorders, drugs] })).all).toMatchObject({ gold: 2, f1: 100 });
});
