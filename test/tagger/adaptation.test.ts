import { join } from "node:path";
import { expect, test } from "vitest";
import { createTagger, type TrainTaggerOptions, trainTagger } from "../../src/index.ts";
import { createTempDirectory } from "../support/files.ts";
import { parseMarkup } from "../support/markup.ts";

const corrections = {
  fr: [
    "Le [Zarit](SCALE) est coté à 40 chez ce [patient](LIVB), TA 13/8, [ECG](DEVI) normal.",
    "[Fièvre](DISO) traitée par [paracétamol](CHEM), puis sortie en [HAD](PROC).",
    "Le [Zarit](SCALE) reste haut, et une [HAD](PROC) est demandée.",
  ],
  en: [
    "The [Zarit](SCALE) was 40 in this [patient](LIVB).",
    "[Fever](DISO) was treated with [aspirin](CHEM), then sent to [HAD](PROC).",
    "The [Zarit](SCALE) stays high, so [HAD](PROC) is asked for.",
  ],
};
const unseenTexts = {
  fr: "Une biopsie montre une cirrhose, sous prednisolone. Le foie est dur.",
  en: "A biopsy of the liver showed cirrhosis, treated with prednisolone.",
};

async function trainOnCorrections(lang: "fr" | "en", options: Partial<TrainTaggerOptions> = {}) {
  const notes = Array.from({ length: 9 }, (_, index) => parseMarkup(corrections[lang][index % 3]));
  const files = notes.flatMap(({ text, annotations }, index) => [
    [`${index}.txt`, text],
    [
      `${index}.ann`,
      annotations
        .map(({ group, span }, index) => `T${index + 1}\t${group} ${span.join(" ")}\t${text.slice(...span)}\n`)
        .join(""),
    ],
  ]);
  const directory = createTempDirectory(Object.fromEntries(files));
  const model = join(directory, "notes.model");
  return { model, ...(await trainTagger({ lang, corpora: [directory], out: model, ...options })) };
}

async function findEntities(text: string, lang: "fr" | "en", model?: string) {
  return (await createTagger({ lang, model }))
    .tag({ id: "", text })
    .entities.map((entity) => `${entity.text} ${entity.group}`);
}

test.each(["fr", "en"] as const)(
  "adapting the %s model to a few corrected notes adds their entities and keeps the existing ones",
  async (lang) => {
    const { model, from } = await trainOnCorrections(lang);
    expect(from).toBe("bundled");
    const { text } = parseMarkup(corrections[lang][2]);
    expect(await findEntities(text, lang)).not.toContain("HAD PROC");
    expect(await findEntities(text, lang, model)).toEqual(["Zarit SCALE", "HAD PROC"]);
    const baselineEntities = await findEntities(unseenTexts[lang], lang);
    expect(baselineEntities.length).toBeGreaterThan(3);
    expect(await findEntities(unseenTexts[lang], lang, model)).toEqual(expect.arrayContaining(baselineEntities));
  },
);

test("corrections change an entity's group, and remove an entity that they leave unannotated", async () => {
  const text = "TA 12/7, ECG normal.";
  expect(await findEntities(text, "fr")).toEqual(["TA PHYS", "ECG PROC"]);
  expect(await findEntities(text, "fr", (await trainOnCorrections("fr")).model)).toEqual(["ECG DEVI"]);
});

test("a model trained from scratch has only the corpus's groups, and can itself be adapted", async () => {
  const first = await trainOnCorrections("fr", { from: "scratch" });
  expect(first).toMatchObject({ from: undefined, groups: ["CHEM", "DEVI", "DISO", "LIVB", "PROC", "SCALE"] });
  expect(await trainOnCorrections("fr", { from: first.model })).toMatchObject({
    from: first.model,
    groups: first.groups,
  });
  await expect(trainOnCorrections("en", { from: first.model })).rejects.toThrow("AX205");
});
