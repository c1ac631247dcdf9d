import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { omitSpan, tagGivenEntities } from "../support/facts.ts";
import { createTempFile } from "../support/files.ts";

const noteDate = "2026-03-14";
const tagNote = (lang, markup) => tagGivenEntities(lang, markup, noteDate);

test.each([
  ["fr", "{Hb} 10,2 g/dL hier. Pas de {fièvre|DISO}.", ["2026-03-13", undefined]],
  ["fr", "{Infarctus|DISO} en 2015, {HTA|DISO}, {AVC|DISO} en mars 2019.", ["2015", undefined, "2019-03"]],
  ["fr", "Le 4 mai 2022, {coloscopie|PROC} et {polypectomie|PROC}.", ["2022-05-04", "2022-05-04"]],
  [
    "fr",
    "Biologie du 12/03 :\n{CRP} 12 mg/L\n{Créatinine} 95 µmol/L\n\n{Toux|DISO}.",
    ["2026-03-12", "2026-03-12", undefined],
  ],
  ["fr", "Née le 12/03/1950. {Diabète|DISO}.", [undefined]],
  ["fr", "{Douleur|DISO} à 6/10.", [undefined]],
  ["en", "{MRI|PROC} was done on Monday. {Biopsy|PROC} is booked for Monday.", ["2026-03-09", "2026-03-16"]],
])("%s: dates the entities of %j", (lang, markup, expected) => {
  expect(tagNote(lang, markup).map(({ date }) => date?.value)).toEqual(expected);
});

test("an ambiguous date has a span and no value", () => {
  expect(tagNote("en", "{MRI|PROC} on 03/04/2025.")[0].date).toStrictEqual({ span: [7, 17] });
});

test("a date says whether it starts or ends a period", () => {
  const entities = tagNote("fr", "{Xarelto} depuis 2019. {Amoxicilline} jusqu'au 20/03.");
  expect(entities.map(({ date }) => omitSpan(date))).toEqual([
    { value: "2019", boundary: "start" },
    { value: "2026-03-20", boundary: "end" },
  ]);
});

test.each([
  ["{Pneumopathie|DISO} le 02/10/2025.", true],
  ["{Pneumopathie|DISO} le 02/03/2026.", false],
  ["{Toux|DISO} depuis le 02/10/2025.", false],
  ["{Xarelto} introduit le 02/10/2025.", false],
])("%j is historical: %s", (markup, expected) => {
  expect(tagNote("fr", markup)[0].assertion.historical).toBe(expected);
});

test.each([
  ["Date | 10/03 | 12/03 | 14/03\n{Créatinine} | 95 | 140 | 120", ["2026-03-10", "2026-03-12", "2026-03-14"]],
  ["Date | 10/03 | 12/03 | 14/03\n{Créatinine} | | 140 | 120", ["2026-03-12", "2026-03-14"]],
  ["\t10/03\t12/03\t14/03\n{Créatinine}\t95\t\t120", ["2026-03-10", "2026-03-14"]],
  [`${" ".repeat(14)}10/03   12/03   14/03\n{Créatinine}${" ".repeat(20)}120`, ["2026-03-14"]],
  ["{Créatinine} : 95 µmol/L (10/03), 140 µmol/L (12/03).", ["2026-03-10", "2026-03-12"]],
  ["{Créatinine} passée de 95 à 140 µmol/L hier.", [undefined, "2026-03-13"]],
])("dates each result of %j", (markup, expected) => {
  const [{ date, otherMeasurements = [] }] = tagNote("fr", markup);
  expect([date, ...otherMeasurements.map((result) => result.date)].map((date) => date?.value)).toEqual(expected);
});

test("tag reads --date-column, and prints every date's span in code points", () => {
  const text = "😀 | hier | 14/03\nCréatinine | 95 | 140";
  const record = { jour: "14/03/2026", text, entities: [{ group: "CHEM", spans: [[17, 27]] }] };
  const path = createTempFile("notes.jsonl", JSON.stringify(record));
  const { stdout } = runCli(["tag", path, "--lang", "fr", "--disable", "ner", "--date-column", "jour"]);
  expect(JSON.parse(stdout).entities).toMatchObject([
    { date: { value: "2026-03-13", span: [4, 8] }, otherMeasurements: [{ date: { value: noteDate, span: [11, 16] } }] },
  ]);
});
