import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FieldDoc, maskMarkup, modality } from "../../src/definer/parsing/field-doc.ts";
import { WordInterner } from "../../src/definer/parsing/word-interner.ts";
import { tokenize } from "../../src/text/tokens.ts";

/** Returns the modalities of the phrase in square brackets. */
function getModalityNames(markup: string, language: "en" | "fr") {
  const vocabulary = new WordInterner();
  const tokens = tokenize(markup.replace(/[[\]]/g, ""), vocabulary.table);
  const doc = new FieldDoc("definition", tokens, vocabulary, language);
  const range = {
    from: tokens.starts.indexOf(markup.indexOf("[")),
    to: tokens.ends.indexOf(markup.indexOf("]") - 1) + 1,
  };
  return Object.entries(modality)
    .flatMap(([name, flag]) => (doc.getModality(range) & flag ? name : []))
    .join();
}

test.each([
  ["A pneumonia, often with fever, cough and [pain].", "hedged"],
  ["A pneumonia, often mild, that affects the [lung].", ""],
  ["A pneumonia (often mild) of the [lung].", ""],
  ["A usually benign tumour of the [skin].", ""],
  ["A usually [benign] tumour of the skin.", "hedged"],
  ["A tumour. [Necrosis] is commonly present.", "hedged"],
  ["A [tumour]. Necrosis may occur.", ""],
  ["It may be mild. It affects the [lung].", ""],
  ["A hepatitis without [jaundice].", "negated"],
  ["A [migraine without aura].", ""],
  ["A non-[small cell] carcinoma.", "negated"],
  ["A non-small cell [carcinoma].", ""],
  ["A [CD4]-negative cell.", "negated"],
  ["A CD4-negative [cell].", ""],
  ["A tumour. [Necrosis] is absent.", "negated"],
  ["It affects not only the [lung].", ""],
  ["It lacks a nucleus but has [haemoglobin].", ""],
  ["It affects the [lung], the liver or the skin.", "alternative"],
  ["It affects the lung or the left [kidney].", "alternative"],
  ["It affects the [lung] and/or skin.", "alternative"],
  ["It is located in the lung or located in the [left kidney].", "alternative"],
  ["It is located in [skin], located in hair or located in nail.", "alternative"],
  ["It is located in the [gland] in the brain, located in hair, or located in nail.", "alternative"],
  ["It is located in [skin], is red, and is located in hair or located in nail.", ""],
  ["It is a cyst or abscess in the [kidney].", ""],
  ["A benign or [malignant tumour].", "alternative"],
  ["A benign or malignant [tumour].", ""],
  ["A [cyst] of the lung or liver.", ""],
  ["A cell that is [CD14]-.", "negated"],
  ["A [CD14]- cell.", "negated"],
  ["A cell that is [CD4](-).", "negated"],
  ["A cell that is [CD4]−CD25+.", "negated"],
  ["A cell that is CD4−[CD25]+.", ""],
  ["A cell that is [CD4]-CD8-.", "negated"],
  ["A cell that is [CD19]-null.", "negated"],
  ["A cell that is [CD19]-deficient.", "negated"],
  ["A cell that is [CD4]- and CD8-positive.", ""],
  ["A cell that is [CD4]- and CD8-negative.", "negated"],
  ["A leukemia with [BCR]-ABL1.", ""],
  ["A cell that is negative for [CD14].", "negated"],
  ["A macrophage that is absent from the [liver].", "negated"],
  ["A [macrophage] absent from the liver.", ""],
  ["It is part of the [liver] (or the kidney).", "alternative"],
  ["It is part of the liver (or the [kidney]).", "alternative"],
  ["It is part of the [liver]/kidney.", "alternative"],
  ["It is part of the liver/[kidney].", "alternative"],
  ["It is part of the [liver] or is part of the kidney.", "alternative"],
  ["It is part of the liver or is part of the [kidney].", "alternative"],
])("detects the modality of the bracketed phrase in %j", (markup, expected) =>
  expect(getModalityNames(markup, "en")).toBe(expected),
);

test.each([
  ["Une hépatite sans [ictère].", "negated"],
  ["Une pneumonie, souvent avec de la [fièvre].", "hedged"],
  ["Un kyste du [foie] ou du rein.", "alternative"],
  ["Une ville où le [paludisme] sévit.", ""],
])("detects the modality of the bracketed phrase in the French %j", (markup, expected) =>
  expect(getModalityNames(markup, "fr")).toBe(expected),
);

test("markup is masked without changing any offset", async () => {
  expect(maskMarkup("A gland[WP] located_in benzo[a]pyrene.")).toBe("A gland     located in benzo[a]pyrene.");
  const unit = fc.constantFrom("[", "]", "_", " ", "abc", "😀");
  await fc.assert(fc.property(fc.string({ unit }), (text) => maskMarkup(text).length === text.length));
});
