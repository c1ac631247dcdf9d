import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createTagger } from "../../src/index.ts";
import { Tagger } from "../../src/tagger/tagger.ts";
import { runCli } from "../support/cli.ts";
import { createTempFile } from "../support/files.ts";

const spanTagger = await createTagger({ disable: ["ner"] });

/** Parses `[text](GROUP domain)` into a document with given entities, and their expected domains. */
function parseExample(markup: string, transform = (text: string) => text) {
  const entities: { group: string; spans: [number, number][] }[] = [];
  const expectedDomains: (string | undefined)[] = [];
  let text = "";
  for (const [, plain, mention, group, domain] of markup.matchAll(/([^[]+)|\[(.+?)\]\((\w+) ?(\w+)?\)/g)) {
    const start = text.length;
    text += transform(plain ?? mention);
    if (mention === undefined) continue;
    entities.push({ group, spans: [[start, text.length]] });
    expectedDomains.push(domain);
  }
  return { document: { id: "a", text, entities }, expectedDomains };
}

const toWrappedCapitals = (text: string) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").toUpperCase().replaceAll(" ", "\n");

test.each([
  "[Créatinine](CHEM measurement) à 180 µmol/L, arrêt du [ramipril](CHEM drug).",
  "[Potassium](CHEM measurement) 3.1 mmol/L.",
  "Continue [potassium](CHEM drug) 20 mEq po daily.",
  "Introduction de [Zorvalix](CHEM drug) 20 mg le soir.",
  "She takes [belotrapamide](CHEM drug).",
  "[Zorvalase](CHEM measurement) à 54 UI/L.",
  "Il ne boit pas d'[alcool](CHEM).",
  "[Urine culture](PROC measurement) before the [cystoscopy](PROC procedure).",
  "[Plaquettes](ANAT measurement) 88 G/L, [hématome](DISO condition) de la [cuisse](ANAT).",
  "[Pouls](PHYS measurement) à 96 pendant la [grossesse](PHYS).",
  "The [patient](LIVB) has a [stent](DEVI) and a [thing](Other).",
])("assigns domains in any layout to %s", (markup) => {
  for (const transform of [undefined, toWrappedCapitals]) {
    const { document, expectedDomains } = parseExample(markup, transform);
    expect(spanTagger.tag(document).entities.map(({ domain }) => domain)).toEqual(expectedDomains);
  }
});

test("a found entity has a domain, and the field is absent if none applies", async () => {
  const { entities } = (await createTagger()).tag({ id: "a", text: "La patiente prend du ramipril." });
  expect(entities.find(({ text }) => text === "ramipril")).toMatchObject({ domain: "drug" });
  expect(entities.find(({ text }) => text === "patiente")).not.toHaveProperty("domain");
});

test("a model's own groups get the domains of their UMLS groups", () => {
  const { resources } = spanTagger;
  const model = { ...resources.getModel("en"), groups: ["Disease", "Chemical"], umlsGroups: ["DISO", "CHEM"] };
  const { document, expectedDomains } = parseExample(
    "[Gout](Disease condition): [uric acid](Chemical measurement) 9.1 mg/dL, so start [allopurinol](Chemical drug).",
  );
  const { entities } = new Tagger({ ...resources, getModel: () => model }).tag(document);
  expect(entities.map(({ domain }) => domain)).toEqual(expectedDomains);
});

test("TSV has domain after the flags, and replaces an output that lacks it", () => {
  const header =
    "id\tlang\tstart\tend\tgroup\ttext\tscore\tconcept_ids\tconcept_labels\tnegated\thypothetical\tfamily\thistorical";
  const outputPath = createTempFile("tagged.tsv", `${header}\n`);
  const { document } = parseExample("She takes [ramipril](CHEM).");
  const inputPath = createTempFile("notes.jsonl", JSON.stringify(document));
  for (let run = 0; run < 2; run++)
    expect(runCli(["tag", inputPath, "--disable", "ner", "--out", outputPath]).status).toBe(0);
  expect(readFileSync(outputPath, "utf8")).toMatch(new RegExp(`^${header}\tdomain\t.*\n(?:[^\t]*\t){13}drug\t.*\n$`));
});
