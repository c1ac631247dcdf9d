import * as fc from "fast-check";
import { expect, test } from "vitest";
import { omitSpan, tagGivenEntities } from "../support/facts.ts";

function listDosages(lang, markup) {
  return tagGivenEntities(lang, markup).map(({ dosage }) => omitSpan(dosage));
}

const quantity = (value, unit = "mg") => ({ value, unit });
const dose = (value, unit = "mg") => ({ dose: quantity(value, unit) });

test.each([
  ["fr", "{Coumadine} 5 mg : 1 cp et 1/2 le soir", { ...dose(7.5), timesPerDay: 1 }],
  ["fr", "{KARDEGIC} 75 mg poudre en boîte : 2 sachets le midi", { ...dose(150), timesPerDay: 1 }],
  ["fr", "{Solupred} 60 mg 3 jours, 40 mg 3 jours", { ...dose(60), duration: quantity(3, "d") }],
  ["en", "{Alendronate} 70 mg every Sunday morning", { ...dose(70), frequency: { times: 1, period: 1, unit: "wk" } }],
  ["en", "{Synthroid} 88 mcg six days a week", { ...dose(88, "ug"), frequency: { times: 6, period: 1, unit: "wk" } }],
  ["fr", "{Digoxine} 1 cp 5 jours sur 7", { ...dose(1, "{tbl}"), frequency: { times: 5, period: 1, unit: "wk" } }],
  ["en", "Switched from IV to {linezolid} 600 mg PO", { ...dose(600), route: "oral" }],
  ["en", "Stage IV, on {carboplatin} 300 mg", dose(300)],
  ["fr", "{Xarelto} 20 mg/j", { ...dose(20), timesPerDay: 1 }],
  [
    "fr",
    "{Amoxicilline} 1 g x3/j per os pendant 7 jours",
    { ...dose(1, "g"), timesPerDay: 3, route: "oral", duration: quantity(7, "d") },
  ],
  ["fr", "{phénobarbital} 80mgx2/j en IM", { ...dose(80), timesPerDay: 2, route: "intramuscular" }],
  ["fr", "{Metformine} 500 mg 1-0-1", { ...dose(500), timesPerDay: 2 }],
  ["fr", "{Metformine} 500 mg 2-0-2", { ...dose(1000), timesPerDay: 2 }],
  ["fr", "{Bisoprolol} 2,5 mg 1/2-0-0", { ...dose(1.25), timesPerDay: 1 }],
  ["fr", "{ELIQUIS} 5 MG MATIN ET SOIR", { ...dose(5), timesPerDay: 2 }],
  [
    "fr",
    "{Doliprane} 500 mg\n2 comprimés 3 fois par jour si douleur",
    { ...dose(1000), timesPerDay: 3, asNeeded: true },
  ],
  ["fr", "{Amoxicilline} 3 g/j en 3 prises", { ...dose(1, "g"), timesPerDay: 3 }],
  ["fr", "{Paracétamol} 1 g/6h, max 4 g/j", { ...dose(1, "g"), timesPerDay: 4 }],
  ["fr", "{Paracétamol} 1 g 6h-12h-18h", { ...dose(1, "g"), timesPerDay: 3 }],
  ["fr", "{Lovenox} 4 000 UI SC par jour", { ...dose(4000, "[iU]"), timesPerDay: 1, route: "subcutaneous" }],
  ["fr", "{Previscan} un demi-comprime le soir", { ...dose(0.5, "{tbl}"), timesPerDay: 1 }],
  ["fr", "{Méthotrexate} 15 mg par semaine", { ...dose(15), frequency: { times: 1, period: 1, unit: "wk" } }],
  [
    "fr",
    "{Bactrim} 1 cp lundi, mercredi, vendredi",
    { ...dose(1, "{tbl}"), frequency: { times: 3, period: 1, unit: "wk" } },
  ],
  ["fr", "{Lasilix} augmenté de 40 à 80 mg le matin", { ...dose(80), timesPerDay: 1 }],
  [
    "fr",
    "{Cortancyl} 40 mg/j pendant 5 jours puis 20 mg/j",
    { ...dose(40), timesPerDay: 1, duration: quantity(5, "d") },
  ],
  ["fr", "{Midazolam} 2 mg/h IV", { rate: quantity(2, "mg/h"), route: "intravenous" }],
  ["fr", "{Kétamine} 50 mg/j en continu", { dailyDose: quantity(50) }],
  ["fr", "Injection de 20 mg de {furosémide}.", dose(20)],
  [
    "en",
    "{Cefazolin} 2 g IV q8h x 5 days",
    { ...dose(2, "g"), timesPerDay: 3, route: "intravenous", duration: quantity(5, "d") },
  ],
  ["en", "{Tylenol} 1,000 mg p.o. t.i.d. p.r.n.", { ...dose(1000), timesPerDay: 3, route: "oral", asNeeded: true }],
  ["en", "{Ativan} .5 mg nightly", { ...dose(0.5), timesPerDay: 1 }],
  ["en", "{Nitrofurantoin} 100mg bd for 3/7", { ...dose(100), timesPerDay: 2, duration: quantity(3, "d") }],
  ["en", "{Paracetamol} 1 g 6-hourly", { ...dose(1, "g"), timesPerDay: 4 }],
  ["en", "{Metformin} two 500 mg tablets twice a day", { ...dose(1000), timesPerDay: 2 }],
  [
    "en",
    "{Codeine} 15-30 mg every 4-6 hours as needed",
    { doseRange: { range: [15, 30], unit: "mg" }, asNeeded: true },
  ],
  ["en", "Increase {gabapentin} from 300 mg to 600 mg three times daily.", { ...dose(600), timesPerDay: 3 }],
  [
    "en",
    "{Kineret} 100 mg SC every other day",
    { ...dose(100), route: "subcutaneous", frequency: { times: 1, period: 2, unit: "d" } },
  ],
  ["en", "She takes {Januvia} 100 mg a day, since a month ago.", { ...dose(100), timesPerDay: 1 }],
  ["en", "Started on {oxygen} 2 L.", { rate: quantity(2, "L/min") }],
  ["en", "Treated with high-dose {prednisone}.", { doseLevel: "high" }],
])("reads the %s dosage %j", (lang, markup, expected) => {
  expect(listDosages(lang, markup)).toEqual([expected]);
});

test.each([
  ["fr", "{Lasilix} 40 mg le matin et 20 mg le soir", { timesPerDay: 2 }],
  ["fr", "{Metformine} 500 mg 2-0-1", { timesPerDay: 2 }],
  ["fr", "{Bisoprolol} 2, 5 mg le matin", { timesPerDay: 1 }],
  ["fr", "{Metformine} 1.500 mg le soir", { timesPerDay: 1 }],
  ["fr", "{Spasfon} 6 cp/j", { dailyDose: quantity(6, "{tbl}") }],
  ["fr", "{Lasilix} augmenté de 20 mg", undefined],
  ["fr", "{Doliprane} 3 g/j maximum", undefined],
  ["fr", "{Doliprane} 1 g ce matin", dose(1, "g")],
  ["fr", "Sous {Xarelto} depuis 3 jours.", undefined],
  ["fr", "{Doliprane} 500 mg boîte de 16 comprimés", undefined],
  ["fr", "Ingestion de 20 comprimés de {Doliprane} 500 mg", undefined],
  ["fr", "{Xanax} 0,25 mg, 30 cp, 1 le soir", { ...dose(0.25), timesPerDay: 1 }],
  ["fr", "{Préviscan} 20 mg 3/4 cp le soir en alternance avec 1/2", { timesPerDay: 1 }],
  ["en", "{Norco} 5-325 mg 1 tab q6h", { ...dose(1, "{tbl}"), timesPerDay: 4 }],
  ["en", "{Augmentin} 875/125 mg BID", { timesPerDay: 2 }],
  ["en", "{Paracetamol} 1 g (2 tablets) qds", { ...dose(2, "{tbl}"), timesPerDay: 4 }],
  ["en", "{Paracetamol} 500mg up to four times a day", dose(500)],
  ["en", "{Morphine} 2 mg x2", dose(2)],
  ["en", "{Clarithromycin} 2 x 500 mg/day", undefined],
  ["en", "{Ibuprofen} 400 mg once or twice a day", dose(400)],
  ["en", "{Methotrexate} between 20 and 25 mg per week", { frequency: { times: 1, period: 1, unit: "wk" } }],
])("leaves out what the %s text %j does not determine", (lang, markup, expected) => {
  expect(listDosages(lang, markup)).toEqual([expected]);
});

test.each([
  ["fr", "{Doliprane} 1 g PO {Spasfon} 80 mg", [{ ...dose(1, "g"), route: "oral" }, dose(80)]],
  ["en", "Given {aspirin} 75 mg, IV {ceftriaxone}.", [dose(75), { route: "intravenous" }]],
  ["en", "{aspirin}\n{ramipril} 5 mg od", [undefined, { ...dose(5), timesPerDay: 1 }]],
  ["en", "Given {aspirin} and {clopidogrel} at 300 mg and 600 mg, respectively.", [undefined, undefined]],
])("gives each drug only its own dosage in the %s text %j", (lang, markup, expected) => {
  expect(listDosages(lang, markup)).toEqual(expected);
});

test("a generated prescription is read back, in any letter case", async () => {
  const frequency = fc.constantFrom(
    ["le soir", 1],
    ["x2/j", 2],
    ["1-0-1", 2],
    ["trois fois par jour", 3],
    ["toutes les 6 h", 4],
  );
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 9999 }),
      frequency,
      fc.boolean(),
      (tenths, [phrase, timesPerDay], isUpperCase) => {
        const markup = `{Tramadol} ${(tenths / 10).toLocaleString("fr")} mg ${phrase}`;
        expect(listDosages("fr", isUpperCase ? markup.toUpperCase() : markup)).toEqual([
          { ...dose(tenths / 10), timesPerDay },
        ]);
      },
    ),
  );
});

test("any run of dosage words gives only finite numbers", async () => {
  const part = fc.constantFrom(
    ..."0 1 2 500 . , / - x q h j mg cp en prises par jour matin max puis à de daily".split(" "),
    " ",
    " ",
    "\n",
  );
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 16 }), fc.constantFrom("fr", "en"), (parts, lang) => {
      const [dosage = {}] = listDosages(lang, `{Tramadol} ${parts.join("")}`);
      expect(JSON.parse(JSON.stringify(dosage))).toStrictEqual(dosage);
    }),
  );
});
