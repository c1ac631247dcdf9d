import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AssertionClassifier } from "../../src/tagger/components/assertion/classifier.ts";
import { AssertionPredictor, createFlagPredictor } from "../../src/tagger/components/assertion/predictor.ts";
import { readBundledAssertionModel } from "../../src/tagger/formats/model-file.ts";
import { listSetFlags } from "../../src/tagger/formats/writer.ts";
import { findSentenceBounds } from "../../src/text/sentences.ts";
import { tokenize } from "../../src/text/tokens.ts";
import { WordTable } from "../../src/text/words.ts";

const closingPattern = /\](?:\((?:negated|hypothetical|family|historical| )+\))?/g;

/** Parses `[mention](flags)` markup, which may be nested, and returns it with the flags that the asserter assigns. */
function reannotateMarkup(lang, markup: string, cues = [], model = undefined) {
  let text = "";
  const openOffsets: number[] = [];
  const mentions: { start: number; end: number }[] = [];
  for (const segment of markup.split(new RegExp(`(\\[|${closingPattern.source})`))) {
    if (segment === "[") openOffsets.push(text.length);
    else if (segment.startsWith("]")) mentions.push({ start: openOffsets.pop() as number, end: text.length });
    else text += segment;
  }
  const table = new WordTable();
  const tokens = tokenize(text, table);
  const sorted = mentions.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const ranges = sorted.map(({ start, end }) => ({
    from: tokens.starts.indexOf(start),
    to: tokens.ends.indexOf(end) + 1,
  }));
  const classifier = model
    ? new AssertionPredictor(lang, table, createFlagPredictor(model), cues)
    : new AssertionClassifier(lang, table, cues);
  const assertions = classifier.classifyMentions(tokens, findSentenceBounds(tokens), ranges);
  return markup.replace(closingPattern, () => {
    const assertion = assertions[sorted.indexOf(mentions.shift())];
    const flags = listSetFlags(assertion);
    return flags.length === 0 ? "]" : `](${flags.join(" ")})`;
  });
}

/** Returns lines of at most `width` columns. Brackets are markup, so they have no width. */
function wrapMarkup(markup: string, width: number) {
  const lines: string[] = [];
  for (const word of markup.split(" ")) {
    const extendedLine = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && extendedLine.replace(/[[\]]/g, "").length <= width) lines[lines.length - 1] = extendedLine;
    else lines.push(word);
  }
  return lines;
}

const englishCases = [
  "She denies [nausea](negated), [vertigo](negated), [tinnitus](negated) or [rash](negated) but reports [insomnia].",
  "The swab for this [cough] was negative for [influenza](negated).",
  "No [fever](negated), [chills](negated). Mild [asthma] persists.",
  "No [fever](negated), mild [cough].",
  "There was no [fever](negated) and [cough] was mild.",
  "No [mass](negated) in the [liver], [ascites](negated) or [adenopathy](negated).",
  "He doesn't have [diabetes](negated) and takes [aspirin].",
  "She was not treated for [pneumonia].",
  "No [treatment](negated) with [heparin](negated) was given.",
  "No indication for treatment with [heparin](negated).",
  "No [fever](negated) during treatment with [heparin].",
  "[Aspirin] did not relieve the [headache].",
  "No change in [dyspnea]. Not only [fever] but also [rash].",
  "Gram-negative [sepsis] with non-productive [cough] in a non-[smoker](negated).",
  "[Fever] (no [chills](negated)) and [rash].",
  "CT showed [effusion], and [embolism](negated) and [dissection](negated) were ruled out.",
  "We ruled out [embolism](negated). [Gout](negated) was excluded by [aspiration].",
  "Tests for [hepatitis](negated) A and [HIV](negated) came back negative.",
  "[Fever](negated): no\n[Cough]: yes\n[Smoking](negated): denies",
  "no [fever](negated)\n[cough] since monday",
  "No evidence of acute\n[pneumonia](negated).",
  "[Migraine without [aura](negated)] and [nausea].",
  "[Non-small cell [lung] cancer] and [cough].",
  "No [fracture of the [femur](negated)](negated).",
  "There was [no neoplasia](negated) or [infection](negated). [Absence seizures] and [gout].",
  "No source of [bleeding]. It did not stop [bleeding].",
  "[Lungs]: no [wheezes](negated).\n[Allergies](negated): none known.",
  "No signs suggestive of [sepsis](negated).",
  "[Pneumonia](hypothetical) cannot be ruled out. Cannot exclude [sepsis](hypothetical).",
  "Possible [gout](hypothetical) in the [knee]. [Lupus](hypothetical) is possible. [Asthma](hypothetical)?",
  "Return if you have [fever](hypothetical) or [pain](hypothetical).",
  "[Fever], probably due to [influenza](hypothetical).",
  "In May, [fever] began.",
  "Her mother died of [breast cancer](family); she has [asthma].",
  "Family history of [stroke](family). No family history of [diabetes](negated family).",
  "He has [gout], and reports [glaucoma](family) in his father.",
  "Brought by her mother for [fever]. Her mother noticed a [rash].",
  "Born to a mother with [diabetes](family), the patient had [jaundice].",
  "A man with a history of [asthma](historical) and [gout](historical) presented with [fever].",
  "A three-day history of [fever].",
  "No history of [seizures](negated historical), has [migraine].",
  "He had [tuberculosis](historical) ten years ago and now has [cough].",
  "FAMILY HISTORY\n[Diabetes](family).\nFather: [stroke](family).\nASSESSMENT:\n[Asthma].",
  "Past medical history: [asthma](historical), [gout](historical).\n[Cough] since Monday.",
  "PMH: [asthma](historical). [Gout](historical). Plan: [aspirin].",
  "SHE DENIES\n[FEVER](negated). THERE IS NO FOCAL\n[CONSOLIDATION](negated).",
  "PMH of [CAD](historical), [gout](historical) p/w 3 days of [SOB].",
  "There are no findings to suggest [obstruction](negated). Call your doctor for any [rash](hypothetical).",
  "[[HIV](negated) serology] was negative, excluding [AIDS](negated).",
  "[Sarcoidosis](negated) was eventually ruled out. No scan excludes [sepsis](hypothetical).",
  "[Gout](negated): No [Asthma]: Yes [Angina](negated): N",
  "[Gout](negated) - no\n[Asthma] ..... yes\n| [Angina](negated) | No |\n[Stroke](negated)\tfalse",
  "[Gout](negated):\nNo\n[Asthma]:\nYes",
  "[Gout](negated), [asthma](negated) or [angina](negated)? No    [Stroke]? Yes",
  "☐ [Gout](negated) ☒ [Asthma]\n( ) [Angina](negated)\n(x) [Stroke]",
  "No [rash](negated) - [cough] at night. No [rash](negated)\t[Cough] present",
  "PMH: [gout](historical), no [allergies](negated historical), [asthma](historical).",
  "Her aunt had [lupus](family), and she has [gout]. A father of three with [asthma].",
  "Steroids can cause [insomnia](hypothetical). Nil [rash](negated).",
  "She denies [fever](negated) and\n\nPage 1 of 2\nJane Roe, MRN 000000\n\n[rash](negated).",
  "Family history:\n[gout](family)\n\n- 2 -\n\n[asthma](family)",
  "No [rash](negated), see page 2 of 3.",
  "No [rash](negated), [bilateral ptosis]. No [rash](negated), [severe pain](negated) or [cough](negated).",
  "She denies:\n- [fever](negated)\n- [rash](negated)\n[Cough] persists.",
  "Impression: ?[Gout](hypothetical). Swollen [knee], ?[sepsis](hypothetical). Diagnosis: ? [lupus](hypothetical)",
  "No [difficulty swallowing](negated). No difficulty with the [inhaler].",
  "No [rash](negated), only [itching].",
  "No [allergy](negated) to [aspirin](negated). Nobody has [gout](negated).",
  "[Gout](hypothetical) could not be excluded. She could not tolerate [statins].",
];

const frenchCases = [
  "Pas d'indication à une [anticoagulation](negated).",
  "Absence d'indication à l'[insuline](negated), poursuite de la [metformine].",
  "Pas de contre-indication à l'[héparine].",
  "Pas d'[antibiothérapie](negated) par [amoxicilline](negated).",
  "Pas d'indication à un [traitement](negated) par [héparine](negated).",
  "Pas de [saignement](negated) sous traitement par [héparine].",
  "ABSENCE\nDE [TOUX](negated).",
  "Rien n'oriente vers une [goutte](negated). Pas d'[effet de masse](negated). [Goutte](hypothetical) ? Non précisé.",
  "[Troponine] négative. [PCR [Covid](negated)] négative.",
  "[Goutte](negated) : ☐ oui ☒ non\n[Asthme] ☒ oui ☐ non\n[Angor](negated) oui ☐ non ☒\n[Toux](negated) : ☐",
  "[Goutte](negated) : non [Asthme] : oui. [CRP] : N",
  "Rien ne permet d'exclure une [embolie](hypothetical). Il n'est pas impossible qu'il ait une [goutte](hypothetical).",
  "Le repos ne calme pas la [toux]. Elle ne prend pas son [Kardégic](negated). Ø [dyspnée](negated).",
  "Habite chez son fils depuis sa [fracture]. [Goutte](historical) : antécédent",
  "Pas de [fièvre](negated) ni de\n\n1/2 Jean Untel IPP 000000\n\n[toux](negated).",
  "Deuxième d'une fratrie de quatre, suivi pour un [asthme].",
  "Dernier enfant de la fratrie, opéré d'une [hernie].",
  "Fratrie de 5 dont deux avec une [drépanocytose](family).",
  "Revue à la demande de sa mère pour une [toux].",
  "Né de parents consanguins et porteur d'une [surdité].",
  "Ni [fièvre](negated) ni cas similaire dans la famille.",
  "La recherche de [sang] dans les selles est positive. Recherche de [BK] positive.",
  "On ne peut pas écarter une [appendicite](hypothetical). Pas d'amélioration de la [dyspnée].",
  "Une [angine] passagère précède la [sinusite].",
  "Traitement de sa [goutte] :\n- [colchicine]\n[Phlébite](hypothetical) suspectée.",
  "Personne à prévenir : sa fille\nLe patient est suivi pour un [psoriasis]. Son père a eu un [glaucome](family).",
  "Pas d'[obe\u0301site\u0301](negated). [Ane\u0301mie] connue.",
  "Pas de [fièvre](negated), de [toux](negated) ni de [dyspnée](negated), mais une [asthénie].",
  "Pas de [fièvre](negated), [toux] grasse, pas de [dyspnée](negated) ni d’[œdème](negated).",
  "Sans [fièvre](negated), [toux](negated) ou [dyspnée](negated).",
  "PAS DE [FIEVRE](negated). [EMBOLIE](negated) ELIMINEE.",
  "Il n ' y a pas d ' [ascite](negated) .",
  "Absence de [fièvre](negated) et de [toux](negated).",
  "Homme sans antécédents particuliers, d'une [dyspnée] d'aggravation progressive.",
  "Sans antécédents particuliers de [diabète](negated historical).",
  "Il a des facteurs de risque vasculaires à type d'[obésité] et de [tabagisme].",
  "Il a des facteurs de risque de [thrombose](hypothetical).",
  "Pas de facteur de risque, ni de [diabète](negated).",
  "Un bilan est fait à la recherche d'une cause de cette [pneumopathie].",
  "Homme sans antécédents, [diabétique], admis pour [toux].",
  "Elle n'a plus de [douleur](negated). Plus de trois [malaises] par jour.",
  "Le scanner a éliminé une [embolie](negated). La [phlébite](negated) a été écartée.",
  "Sérologies [VIH](negated) et [syphilis](negated) négatives.",
  "Devant la [fièvre], les [hémocultures] étaient négatives.",
  "[Diabète] non insulinodépendant et [toux] non productive, non [fumeur](negated).",
  "Bacille à Gram négatif et [sepsis].",
  "Pas d'argument pour une [embolie](negated) ni de signe en faveur d'un [infarctus](negated).",
  "[Tabac](negated) : non\n[Alcool] : oui",
  "Une [embolie](hypothetical) n'est pas exclue. [Gale](hypothetical) à éliminer.",
  "Suspicion d'[embolie](hypothetical) devant une [dyspnée].",
  "Consulter en cas de [fièvre](hypothetical) ou de [toux](hypothetical).",
  "Une [tuberculose évoquée](hypothetical). Une [sérologie négative].",
  "[Abdomen] : aucune [masse](negated).\n[Allergies](negated) : aucune\n[Tabac](negated) : 0, [CRP] : 0,5",
  "Probable [goutte](hypothetical). [Lupus](hypothetical) probable.",
  "[Cancer du [sein](family)](family) chez la mère.",
  "Sa mère rapporte une [fièvre]. Amené par son père pour [toux]. Mère de deux enfants, [asthme].",
  "Une fille de 6 ans avec un [asthme].",
  "Pas d'antécédent familial de [diabète](negated family).",
  "Antécédent d'[asthme](historical), consulte pour [toux].",
  "[Appendicectomie](historical) dans l'enfance.",
  "Antécédents familiaux :\n- [diabète](family)\n\nMère : [asthme](family)\nAntécédents personnels :\n- [goutte](historical)\nExamen clinique :\n[Toux].",
  "ANTÉCÉDENTS\n\n[Asthme](historical).\n[Goutte](historical).\n\n[Toux] depuis hier.",
  "ATCD : [HTA](historical), pas de [diabète](negated historical). Consulte pour [toux].",
  "Antécédents familiaux : [diabète](family)\n[Toux] depuis hier.",
  "Antécédents : [goutte](historical). [Asthme](historical). Radio du bassin : [fracture]. Sous [morphine].",
  "Antécédents familiaux : [diabète](family). Côté maternel : [asthme](family).",
  "2. Antécédents :\nMédicaux : [HTA](historical)\nChirurgicaux : [appendicectomie](historical)\nTraitement habituel : [ramipril]",
  "Antécédents :\n[asthme](historical)\n[goutte](historical)\ntraitement : [ramipril]",
];

describe.each([
  ["en", englishCases],
  ["fr", frenchCases],
])("%s", (lang, cases) => {
  test.each(cases)("%j", (markup) => expect(reannotateMarkup(lang, markup)).toBe(markup));

  // The model also marks chronic conditions as historical without a cue.
  test("the bundled model changes no flag of these cases but historical", () => {
    const model = readBundledAssertionModel(lang);
    const removeHistorical = (markup: string) => markup.replace(/\(historical\)| historical(?=\))/g, "");
    const actual = cases.map((markup) => reannotateMarkup(lang, markup, [], model));
    expect(actual.map(removeHistorical)).toEqual(cases.map(removeHistorical));
  });

  test("wrapping, capitals and a page footer do not change the assertions of a paragraph", async () => {
    const sentences = cases.filter((markup) => markup.endsWith(".") && !/[\n\t:]| - |page/.test(markup));
    const paragraphs = fc.shuffledSubarray(sentences, { minLength: 8 }).map((drawn) => drawn.join(" "));
    const listFlags = (markup: string) => markup.match(closingPattern);
    await fc.assert(
      fc.property(
        paragraphs,
        fc.integer({ min: 50, max: 120 }),
        fc.boolean(),
        fc.nat(),
        (markup, width, isUpperCase, seed) => {
          const lines = wrapMarkup(markup.replace(closingPattern, "]"), width);
          lines[seed % lines.length] += "\n\nPage 1/2\n";
          const text = lines.join("\n");
          expect(listFlags(reannotateMarkup(lang, isUpperCase ? text.toUpperCase() : text))).toEqual(listFlags(markup));
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  test("a sentence's assertions do not depend on the preceding sentences", () => {
    const joinedMarkup = cases.filter((markup) => !/[\n:]/.test(markup)).join("\n\n");
    expect(reannotateMarkup(lang, joinedMarkup)).toBe(joinedMarkup);
  });

  test("arbitrary word sequences give one assertion per mention", async () => {
    const words = cases.join(" ").split(/[ [\]]+|(?=[(),.:\n])/);
    const table = new WordTable();
    const asserter = new AssertionClassifier(lang, table);
    await fc.assert(
      fc.property(fc.array(fc.constantFrom(...words), { maxLength: 30 }), fc.nat(3), (sampledWords, length) => {
        const tokens = tokenize(sampledWords.join(" "), table);
        const mentions = Array.from({ length: tokens.count >> 1 }, (_, index) => ({
          from: 2 * index,
          to: Math.min(tokens.count, 2 * index + length + 1),
        }));
        const assertions = asserter.classifyMentions(tokens, findSentenceBounds(tokens), mentions);
        expect(assertions.filter(Boolean)).toHaveLength(mentions.length);
      }),
      { numRuns: 2000 },
    );
  });
});

test.each([
  ["0 [fièvre](negated)", { phrase: "0", effect: "negated", scope: "before" }],
  ["0 [fièvre]", { phrase: "0", effect: "negated", scope: "before", lang: "en" }],
  ["[fièvre](negated) réfutée", { phrase: "réfut*", effect: "negated", scope: "after" }],
  ["sans [fièvre]", { phrase: "sans", effect: "none", scope: "before" }],
  ["Terrain : [asthme](historical)", { phrase: "terrain", effect: "historical", scope: "heading" }],
])("a custom cue gives %j", (markup, cue) => expect(reannotateMarkup("fr", markup, [cue])).toBe(markup));

test.each([
  ["CHEM", "Lipase", "was negative", false],
  ["PROC", "Doppler", "negative", false],
  ["DISO", "Malaria", "negative", true],
  ["PROC", "Doppler", "was not done", true],
])("the %s entity %j before %j has negated = %s", (group, name, predicate, expected) => {
  const table = new WordTable();
  const tokens = tokenize(`${name} ${predicate}.`, table);
  const mentions = [{ from: 0, to: 1, group }];
  const [{ negated }] = new AssertionClassifier("en", table).classifyMentions(
    tokens,
    findSentenceBounds(tokens),
    mentions,
  );
  expect(negated).toBe(expected);
});

test.each([
  ["en", "[Denies [rash]], [cough] or [nausea]."],
  ["fr", "[Absence d'[ascite]] et de [toux]."],
])("a cue that a mention absorbs keeps its scope in %s", (lang, markup) => {
  expect(reannotateMarkup(lang, markup)).toMatch(/\[(?:cough|toux)\]\(negated\)/);
});
