import { expect, test } from "vitest";
import { allFrenchOptions } from "../../bench/accuracy/vocabularies.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";

test("clinical terms link to the vocabularies in their published formats", () => {
  const text = "Suivi pour hypertension artérielle et diabète de type 2. Sous Kardegic et metformine. AVC en 2019.";
  const [{ entities }] = parseJsonLines(runCli(["tag", "--text", text, ...allFrenchOptions]).stdout);
  const ids = Object.fromEntries(entities.map(({ text, concepts }) => [text, concepts.map(({ id }) => id)]));
  expect(ids).toMatchObject({
    "hypertension artérielle": expect.arrayContaining(["CIM10:I10", "MESH:D006973", "HP:0000822"]),
    "diabète de type 2": expect.arrayContaining(["CIM10:E11", "MESH:D003924"]),
    Kardegic: expect.arrayContaining(["ATC:B01AC06"]),
    metformine: expect.arrayContaining(["ATC:A10BA02"]),
    AVC: expect.arrayContaining(["MESH:D020521"]),
  });
});
