import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { check } from "../../src/owl/check.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { createOfnDocument, formatAxioms, loadOntologyText } from "../support/ontologies.ts";

const createCatalog = (entries: string) =>
  `<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">${entries}</catalog>`;

test("the catalog resolves nested and circular imports, from any working directory", () => {
  const directory = createTempDirectory({
    "src/edit.ofn": createOfnDocument("<urn:example:edit> Import(<urn:example:organs>) SubClassOf(:1 :2)"),
    "src/imports/my organs.ofn": createOfnDocument(
      "Import(<urn:example:edit>) Import(<urn:example:more/top.obo>) SubClassOf(:2 :3)",
    ),
    "src/more/top.obo": "import: urn:example:organs\n[Term]\nid: X:3\nis_a: X:4\n",
    "src/catalog-v001.xml": createCatalog(
      `<group xml:base="imports/"><uri name="urn:example:organs" uri="my%20organs.ofn"/></group>
       <rewriteURI uriStartString="urn:example:more/" rewritePrefix="more/"/>`,
    ),
  });
  for (const [cwd, path] of [
    [directory, "src/edit.ofn"],
    [join(directory, "src"), "edit.ofn"],
  ]) {
    const { stdout } = runCli(["classify", path], { cwd });
    expect(parseJsonLines(stdout).map(({ parents }) => parents)).toEqual([["X:2"], ["X:3"], ["X:4"], []]);
  }
  for (const input of ["src/more/top.obo", "src/catalog-v001.xml"]) {
    expect(
      runCli(["classify", "src/edit.ofn", "--format", "tsv", "--out", input], { cwd: directory }).stderr,
    ).toContain("AX107");
  }
});

test("a catalog may match by suffix or by an escaped name, and may delegate to other catalogs", async () => {
  const directory = createTempDirectory({
    "edit.ofn": createOfnDocument("Import(<urn:a:one.owl>) Import(<urn:a:thé>) Import(<urn:b:three>)"),
    "catalog-v001.xml": createCatalog(
      `<nextCatalog catalog="gone.xml"/><nextCatalog catalog="more/next.xml"/>
       <delegateURI uriStartString="urn:b:" catalog="more/b.xml"/><uriSuffix uriSuffix=":one.owl" uri="1.ofn"/>`,
    ),
    "more/next.xml": createCatalog(
      '<nextCatalog catalog="../catalog-v001.xml"/><uri name="urn:a:th%C3%A9" uri="2.ofn"/>',
    ),
    "more/b.xml": createCatalog('<uri name="urn:b:three" uri="3.ofn"/>'),
    "1.ofn": createOfnDocument("SubClassOf(:1 :9) Import(<urn:a:nowhere>)"),
    "more/2.ofn": createOfnDocument("SubClassOf(:2 :9)"),
    "more/3.ofn": createOfnDocument("SubClassOf(:3 :9)"),
  });
  const ontology = await loadOntology([join(directory, "edit.ofn")], { ignoreMissingImports: true });
  expect(formatAxioms(ontology)).toEqual([1, 2, 3].map((id) => `X:${id} SubClassOf X:9`));
  expect(ontology.missingImports).toEqual(["urn:a:nowhere"]);
});

test("an input file satisfies an import of its IRI, and may declare what the importer uses", async () => {
  const directory = createTempDirectory({
    "a.obo":
      "import: http://purl.obolibrary.org/obo/b.owl\n[Term]\nid: X:1\nrelationship: part_of X:2\nrelationship: seen_in X:3\n",
    "b.obo": "ontology: b\n[Typedef]\nid: part_of\nxref: BFO:0000050\n[Typedef]\nid: seen_in\nis_metadata_tag: true\n",
  });
  expect(formatAxioms(await loadOntology([join(directory, "a.obo"), join(directory, "b.obo")]))).toEqual([
    "X:1 SubClassOf BFO:0000050 some X:2",
  ]);
});

test("a missing import is never fetched: it is an error, or makes the result incomplete", async () => {
  let connectionCount = 0;
  const server = createServer((_, response) => response.end()).on("connection", () => connectionCount++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const iri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/extra.obo`;
  const text = `format-version: 1.4\nimport: ${iri}\n[Term]\nid: X:1\n`;

  await expect(loadOntologyText(text)).rejects.toThrow(
    new RegExp(`:2: AX307 .*${iri}.*catalog-v001.xml.*--ignore-missing-imports`),
  );
  expect(check(await loadOntologyText(text, { ignoreMissingImports: true }))).toMatchObject({
    complete: false,
    missingImports: [iri],
  });
  const directory = createTempDirectory({
    "a.obo": text,
    "catalog-v001.xml": createCatalog(`<uri name="${iri}" uri="${iri}"/>`),
  });
  await expect(loadOntology([join(directory, "a.obo")])).rejects.toThrow(/AX307 .*is mapped to/);
  expect(connectionCount).toBe(0);
});
