import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { createTempDirectory } from "../support/files.ts";

async function readCorpusEntities(files: Record<string, string>) {
  const names = Object.keys(files);
  const { documents } = await readCorpus(join(createTempDirectory(files), names.length === 1 ? names[0] : ""));
  return documents.map(({ id, text, annotations }) => [
    id,
    ...annotations.map(({ group, spans, conceptIds = [] }) =>
      [group, ...spans.map((span) => text.slice(...span)), ...conceptIds].join("|"),
    ),
  ]);
}

test("BRAT keeps nested and discontinuous entities, and counts code points", async () => {
  const ann = [
    "T1\tDISO 3 7;12 16\tleft pain",
    "T2\tANAT 3 11\tleft leg",
    "A1\tNegated T1",
    "N1\tReference T2 X:1\tLeg",
    "#1\tAnnotatorNotes T1\tC1",
  ];
  expect(
    await readCorpusEntities({
      "a.txt": "🦵\r\nleft leg pain",
      "a.ann": `${ann.join("\r\n")}\r\n`,
      "b.txt": "none",
      "b.ann": "",
    }),
  ).toEqual([["a", "DISO|left|pain", "ANAT|left leg|X:1"], ["b"]]);
});

test.each([
  ["offsets that count a byte-order mark", "\ufeffa fever", "T1\tDISO 3 8\tfever", "DISO|fever"],
  ["a field after the text", "a fever", "T1\tDISO 2 7\tfever\tchecked", "DISO|fever"],
  [
    "other spaces between arguments",
    "a fever",
    "T1\tDISO 2 7\tfever\nN1\tReference\u00a0T1  X:1\tFever",
    "DISO|fever|X:1",
  ],
  ["a code that had no prefix", "a fever", "T1\tDISO 2 7\tfever\nN1\tReference T1 ID:R50\tFever", "DISO|fever|R50"],
])("BRAT reads %s", async (_, text, ann, entity) => {
  expect(await readCorpusEntities({ "a.txt": text, "a.ann": ann })).toEqual([["a", entity]]);
});

test.each([
  ["D1,D2", "|D1|D2"],
  ["1;2", "|1|2"],
  ["-", ""],
])("PubTator reads the ids %s", async (idCell, ids) => {
  expect(await readCorpusEntities({ a: `7|t|Pain.\n7\t0\t4\tPain\tDisease\t${idCell}` })).toEqual([
    ["7", `Disease|Pain${ids}`],
  ]);
});

test.each([
  ["Sore\tB\nleft\tI\nleg\tI\n.\tO", "Entity"],
  ["Sore\tB-Sign or Symptom\nleft\tM-Sign or Symptom\nleg\tE-Sign or Symptom", "Sign or Symptom"],
])("CoNLL reads %j", async (corpus, group) => {
  expect(await readCorpusEntities({ corpus })).toEqual([["1", `${group}|Sore left leg`]]);
});

test.each([
  ["a password", 8, 1, "AX103 The zip is encrypted"],
  ["Deflate64", 10, 9, "AX103 The zip uses compression method 9"],
])("a zip with %s is reported as unsupported, not as corrupt", async (_, field, value, expected) => {
  const zip = Buffer.from(zipSync({ "a.txt": Buffer.from("fever"), "a.ann": Buffer.from("") }));
  zip[zip.indexOf("PK\x01\x02") + field] = value;
  await expect(readCorpus(join(createTempDirectory({ "a.zip": zip }), "a.zip"))).rejects.toThrow(expected);
});

test("PubTator keeps ids, and skips relations", async () => {
  const lines = [
    "",
    "7|t|Aspirin use.",
    "7|a|Skin and eye pain.",
    "7\t0\t7\tAspirin\tChemical\t D1",
    "7\t13\t30\tSkin and eye pain\tDisease\tD2|-1\tSkin pain|eye pain",
    "7\tCID\tD1\tD2",
  ];
  expect(await readCorpusEntities({ "a.txt": lines.join("\r\n") })).toEqual([
    ["7", "Chemical|Aspirin|D1", "Disease|Skin and eye pain|D2"],
  ]);
});

test.each([
  [
    "BIO with semantic types",
    "-DOCSTART- (1)\n\nLung\tO\tB-T191\ncancer\tO\tI-T191\ntoday\tO\tB-T079\npain\tO\tB-T184\n",
  ],
  ["IOB1 with spaces", "Lung NN I-DISO\ncancer NN I-DISO\ntoday RB O\npain NN I-DISO"],
  ["BIOES", "Lung B-DISO\r\ncancer E-DISO\r\ntoday O\r\npain S-DISO\r\n"],
])("CoNLL reads %s", async (_, content) => {
  expect(await readCorpusEntities({ corpus: content })).toEqual([["1", "DISO|Lung cancer", "DISO|pain"]]);
});

test.each<[Record<string, string>, RegExp]>([
  [{ a: "" }, /a:1: AX102/],
  [{ a: "Just some text.\n" }, /a:1: AX202/],
  [{ a: "7|t|Aspirin.\n7\t0\t7\tAspi" }, /a:2: AX201/],
  [{ a: "7|t|Aspirin.\n7\t1\t8\tAspirin\tChemical" }, /a:2: AX201 The offsets/],
  [{ a: "Lung B-DISO\ncancer" }, /a:2: AX201/],
  [{ "a.txt": "fever", "a.ann": "T1\tDISO 0 5\tfever\nT2\tDISO 0" }, /a.ann:2: AX201/],
  [{ "a.txt": "a fever", "a.ann": "T1\tDISO 0 5\tfever" }, /a.ann:1: AX201 The offsets/],
  [{ "b.txt": "fever", "a.ann": "" }, /a.txt: AX101/],
])("rejects the corpus %j", async (files, message) => {
  await expect(readCorpusEntities(files)).rejects.toThrow(message);
});

test.each(["1|t|Lung cancer.\r1\t0\t11\tLung cancer\tDISO\r", "Lung B-DISO\rcancer I-DISO\r"])(
  "lines may end in a bare CR: %j",
  async (content) => {
    expect(await readCorpusEntities({ corpus: content })).toEqual([["1", "DISO|Lung cancer"]]);
  },
);
