import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createTempDirectory } from "../support/files.ts";
import { startServer } from "../support/server.ts";

const extraTerms = `
[Term]
id: NCBITaxon:9606
name: Homo sapiens

[Term]
id: http://example.org/efo/EFO_0000311
name: cancer trait
`;

test("the search finds a class, a role or a new term by every spelling of its id", async () => {
  const cwd = createTempDirectory({ "terms.obo": readFileSync("examples/diseases.obo", "utf8") + extraTerms });
  const server = await startServer(["--ontology", "terms.obo"], { cwd });
  await server.post("/api/queue", { id: "EX:0007777", label: "viral gastritis" });
  const obo = "http://purl.obolibrary.org/obo/";
  const searchLabels = async (q: string, type = "class") =>
    (await server.get(`/api/search?${new URLSearchParams({ q, type })}`)).map(({ label }) => label);
  const queriesByLabel = {
    disease: ["EX:0000001", "EX_0000001", " ex_0000001 ", "obo:EX_0000001", `${obo}EX_0000001`, `<${obo}EX_0000001>`],
    "Homo sapiens": ["NCBITaxon_9606", "ncbitaxon:9606"],
    "cancer trait": ["EFO_0000311", "EFO:0000311", "http://example.org/efo/EFO_0000311"],
    "viral gastritis": ["EX:0007777", "EX_0007777", `${obo}EX_0007777`],
  };
  for (const [label, queries] of Object.entries(queriesByLabel)) {
    for (const query of queries) expect(await searchLabels(query), query).toEqual([label]);
  }
  expect(await searchLabels("EX_0000901", "role")).toEqual(["causative agent"]);
  expect(await searchLabels("EX_0000901")).toEqual([]);
});
