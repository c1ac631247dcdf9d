import { spawnSync } from "node:child_process";
import { appendFileSync, lstatSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyProposals } from "../../src/curation/apply.ts";
import { checkProposals } from "../../src/curation/check-proposals.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { formatAxioms } from "../support/ontologies.ts";
import { createProposal, normalizeName, specialCharacterTexts } from "../support/patches.ts";
import {
  createBaseObo,
  createBaseOfn,
  createEditFile,
  liverCellDefinition,
  liverCellOboLines,
  liverCellProposal,
} from "./support.ts";

const idRange = "X:20-29";
const liverCell = createProposal("NEW:a", "liver cell", "cell and part of some liver", "", {
  definition: liverCellDefinition,
  references: ["pmid 2", "PMID: 2", "doi: 10.1/a,b"],
  synonyms: [{ text: "LC", scope: "related" }],
  contributors: ["orcid:0000-0002-1825-0097"],
  comment: "Rare.",
});
const child = createProposal("NEW:b", "small liver cell", "", "liver cell [NEW:a]");

test("a new term is inserted into OBO with all its clauses, in id order", async () => {
  const file = createEditFile(createBaseObo());
  const { minted } = await file.apply([child, liverCell], { idRange, source: "PMID:3" });
  expect(minted.map(({ key, id }) => [key, id])).toEqual([
    ["NEW:b", "X:20"],
    ["NEW:a", "X:21"],
  ]);
  expect(file.read()).toContain(`name: liver

[Term]
id: X:20
name: small liver cell
is_a: X:21 {source="PMID:3"} ! liver cell

[Term]
id: X:21
name: liver cell
def: "${liverCellDefinition}" [doi:10.1/a\\,b, PMID:2]
comment: Rare.
synonym: "LC" RELATED []
intersection_of: X:1 {source="PMID:3"} ! cell
intersection_of: X:100 X:2 {source="PMID:3"} ! part of liver
property_value: http://purl.org/dc/terms/contributor https://orcid.org/0000-0002-1825-0097

[Term]
id: X:3
`);
});

test("a relation is written by its shorthand only in a file that uses shorthands", async () => {
  const typedef = "[Typedef]\nid: part_of\nname: part of\nxref: X:100\n";
  const withShorthand = createEditFile(createBaseObo().replace(/\[Typedef\].*/s, typedef));
  await withShorthand.apply([liverCellProposal]);
  expect(withShorthand.getAddedLines()[1]).toBe("intersection_of: part_of X:2 ! liver\n");
  const withoutShorthand = createEditFile(createBaseObo(), { "relations.obo": typedef });
  await withoutShorthand.apply([liverCellProposal], { ontology: [join(withoutShorthand.directory, "relations.obo")] });
  expect(withoutShorthand.getAddedLines()).toEqual(liverCellOboLines);
});

test("new labels have a language tag if the ontology's labels do", async () => {
  const file = createEditFile(createBaseOfn().replaceAll('")', '"@fr)'));
  await file.apply([createProposal("X:20", "cellule rare", "", "cell")]);
  expect(file.getAddedLines().join("")).toContain('#label> obo:X_20 "cellule rare"@fr)\n');
});

test("a pasted name is written once, with normalized whitespace and in NFC", async () => {
  const file = createEditFile(createBaseObo());
  const synonyms = [{ text: "rare\u00a0cell", scope: "exact" as const }];
  const pasted = createProposal("NEW:a", " cellule\u00a0 he\u0301patique\n", "", "cell", { synonyms });
  await file.apply([pasted], { idRange });
  expect(file.getAddedLines().join("")).toContain('name: cellule hépatique\nsynonym: "rare cell" EXACT []\n');
  expect((await file.apply([pasted])).diff).toBe("");
});

test.for([createBaseObo(), createBaseOfn()])(
  "apply is idempotent, and a longer batch adds only its new rows",
  async (base) => {
    const file = createEditFile(base);
    const existing = createProposal("X:9", "", "", "NEW:a", { contributors: ["A Curator"], comment: "Seen." });
    await file.apply([liverCell, existing], { idRange });
    expect(await file.apply([liverCell, existing])).toMatchObject({ diff: "", minted: [], warnings: [] });
    expect((await file.apply([liverCell, child], { idRange })).minted).toMatchObject([{ id: "X:21" }]);
    expect(formatAxioms(await loadOntology([file.path]))).toContain("X:21 SubClassOf X:20");
    writeFileSync(file.path, file.read().replaceAll(/(?<!small )liver cell/g, "hepatic cell"));
    await expect(file.apply([liverCell], { idRange })).rejects.toThrow(
      "AX454 The new term has the text and logic of X:20",
    );
  },
);

test("minting skips every id that is mentioned anywhere", async () => {
  const clausesUsingIds = {
    20: "is_obsolete: true",
    2: "alt_id: X:21",
    3: "is_a: X:22",
    4: "comment: Was X:23.",
    5: "xref: X:24",
  };
  const file = createEditFile(createBaseObo(clausesUsingIds), { "more.obo": "[Term]\nid: X:25\n" });
  const batch = [liverCell, createProposal("X:26", "other cell", "", "cell")];
  const options = { ontology: [join(file.directory, "more.obo")], dryRun: true };
  expect((await file.apply(batch, { ...options, idRange })).minted).toMatchObject([{ id: "X:27" }]);
  await expect(file.apply(batch, { ...options, idRange: "X:20-X:26" })).rejects.toThrow(
    "0 free ids, and the batch needs 1",
  );
  await expect(file.apply(batch)).rejects.toThrow("AX462 The term has no id yet.");
});

test("a range comes from the idranges file, by its owner or name", async () => {
  const formatRange = (rangeIndex: number, owner: string, bounds: string) =>
    `Datatype: idrange:${rangeIndex}\n Annotations: allocatedto: "${owner}"\n EquivalentTo: xsd:integer[${bounds}]\n`;
  const header = 'Annotations: idprefix: "http://purl.obolibrary.org/obo/X_", iddigits: 4\n';
  const ranges =
    header +
    formatRange(1, "Editor One", "> 10 , <= 11") +
    formatRange(2, "Two", ">= 50, < 51") +
    formatRange(3, "Editor One", ">= 70, < 80");
  const file = createEditFile(createBaseObo(), { "x-idranges.owl": ranges });
  const mintIds = async (idRange: string) =>
    (await file.apply([liverCell, child], { idRange, dryRun: true })).minted.map(({ id }) => id);
  expect(await mintIds("editor one")).toEqual(["X:0011", "X:0070"]);
  expect(await mintIds(`${join(file.directory, "x-idranges.owl")}=idrange:3`)).toEqual(["X:0070", "X:0071"]);
  await expect(mintIds("Two")).rejects.toThrow("1 free ids");
  await expect(mintIds("One")).rejects.toThrow('No range is allocated to "One". The closest owner is "Editor One".');
});

test("an idranges file may name its properties by their ids", async () => {
  const ranges = `Annotations: obo:IAO_0000599 "http://purl.obolibrary.org/obo/X_", <http://purl.obolibrary.org/obo/IAO_0000596> 4
    Datatype: idrange:1\n Annotations: obo:IAO_0000597 "The \\"B\\" team"\n EquivalentTo: xsd:integer[>= 50 , < 60]\n`;
  const file = createEditFile(createBaseObo(), { "x-idranges.owl": ranges });
  expect((await file.apply([liverCell], { idRange: 'The "B" team', dryRun: true })).minted[0].id).toBe("X:0050");
});

test("each invalid id is reported with its row", async () => {
  const file = createEditFile(
    createBaseObo({ 2: "alt_id: X:21", 20: "is_obsolete: true / replaced_by: X:2", 6: "name: kidney" }),
  );
  const rows = [
    createProposal("X:8", "gone cell", "", "cell", { existing: true }),
    createProposal("X:9", "test cell", "", "part of some X:20"),
    createProposal("X:9", "test cell", "", "cell"),
    createProposal("X:21", "reborn cell", "", "cell"),
    createProposal("X:1", "new cell", "", ""),
    createProposal("", "a", "", "X:2 some X:1"),
    createProposal("", "b", "", "kidney"),
    createProposal("", "c", "", "[NEW:deleted]"),
    createProposal("not an id", "d", ""),
    createProposal("X:30", "", ""),
  ].map((row, index) => ({ ...row, location: { line: index + 2 } }));
  const { problem } = await file.apply(rows, { idRange }).catch((error) => error);
  expect(problem.causes.map(({ line, message }) => `${line} ${message}`)).toEqual([
    '2 X:8 ("gone cell") is not a class of the ontology or of this batch.',
    "3 X:20 is obsolete, and replaced by X:2.",
    '4 The term "X:9" occurs twice, first on line 3.',
    "5 X:21 was merged into X:2.",
    '6 X:1 is "cell", not "new cell".',
    '7 "X:2" is not a relation of the ontology or of this batch.',
    '8 "kidney" names X:3 and X:6.',
    '9 "NEW:deleted" is not a class of the ontology or of this batch.',
    '10 "not an id" is not a valid id.',
    "11 The new term has no label.",
  ]);
});

const excluded = { 9: "relationship: excluded_subClassOf X:3", 6: "is_a: X:3" };

test.for([
  [{}, [createProposal("", "Liver", "", "cell")], "AX454 The new term has the label of X:2"],
  [{}, [liverCellProposal, liverCell], "would make 'liver cell' a duplicate of 'test cell'"],
  [
    { 2: "disjoint_from: X:3", 9: "is_a: X:4 / is_a: X:5" },
    [createProposal("X:4", "", "", "liver"), createProposal("X:5", "", "", "kidney")],
    "The row of abdomen would make 'test cell' unsatisfiable",
  ],
  [{}, [createProposal("X:9", "", "", "test cell")], "its own parent"],
  [excluded, [createProposal("X:9", "", "", "X:6")], "excluded_subClassOf"],
  [{ ...excluded, 9: `${excluded[9]} / is_a: X:1` }, [createProposal("X:1", "", "", "X:3")], "excluded_subClassOf"],
  [{ ...excluded, 9: `${excluded[9]} / is_a: X:6` }, [createProposal("X:9", "", "", "X:3")], "excluded_subClassOf"],
  [{}, [createProposal("X:9", "", "part of some liver")], "AX459"],
] as const)("an invalid batch is rejected: %#", async ([extraClauses, batch, message]) => {
  const file = createEditFile(createBaseObo(extraClauses));
  await expect(file.apply(batch, { idRange })).rejects.toThrow(message);
  expect(file.getAddedLines()).toEqual([]);
});

test("a term with its own id may share its label with a term of another ontology", async () => {
  const file = createEditFile(createBaseObo());
  await expect(file.apply([createProposal("X:20", "liver", "", "cell")])).rejects.toThrow("AX454");
  expect((await file.apply([createProposal("Y:20", "liver", "", "cell")])).warnings).toMatchObject([{ code: "AX455" }]);
});

test("existing violations do not block apply, but an inconsistent ontology cannot be checked", async () => {
  const file = createEditFile(createBaseObo({ 2: "disjoint_from: X:3", 6: "is_a: X:2 / is_a: X:3" }));
  const report = checkProposals(await loadOntology([file.path]), [liverCellProposal]);
  expect(report).toMatchObject({ findings: [], refusals: [], existing: [{ entities: [{ id: "X:6" }] }] });
  await file.apply([liverCellProposal]);
  expect(file.getAddedLines()).toEqual(liverCellOboLines);
  await expect(
    createEditFile(createBaseOfn("SubClassOf(owl:Thing owl:Nothing)")).apply([liverCellProposal]),
  ).rejects.toThrow("AX458");
});

test("check --with lists what becomes unsatisfiable, equivalent and moved", () => {
  const table =
    "id,label,equivalent to,subclass of\nX:9,,cell and part of some liver,\n,twin,cell and part of some liver,\nX:4,,,liver and kidney\n";
  const extraClauses = { 2: "disjoint_from: X:3", 5: "is_a: X:4", 6: "is_a: X:1 / relationship: X:100 X:2" };
  const { directory: cwd } = createEditFile(createBaseObo(extraClauses), { "batch.csv": table });
  const { status, stdout } = runCli(["check", "edit.owl", "--with", "batch.csv"], { cwd });
  const findRecords = (kind: string) => parseJsonLines(stdout).filter((record) => record.kind === kind);
  expect(findRecords("unsatisfiable").map(({ entities }) => entities[0].id)).toEqual(["X:4", "X:5"]);
  expect(findRecords("equivalent")).toMatchObject([{ entities: [{ label: "test cell" }, { label: "twin" }] }]);
  expect(findRecords("moved").map(({ id }) => id)).toContain("X:6");
  expect([status, findRecords("refused").map(({ line }) => line)]).toEqual([1, [3, 4]]);
});

test("a term with no axioms is written with a warning, and an existing definition is preserved with a warning", async () => {
  const file = createEditFile(createBaseObo({ 9: 'def: "Old." []' }));
  const batch = [
    createProposal("", "odd cell", "", "", { references: ["PMID:1"] }),
    { ...liverCellProposal, definition: "New." },
  ];
  expect((await file.apply(batch, { idRange })).warnings.map(({ code }) => code)).toEqual(["AX464", "AX463"]);
  expect(file.read()).toMatch(/name: odd cell\nxref: PMID:1\n\n.*def: "Old." \[\]\nintersection_of/s);
});

test("a concurrent edit or a concurrent apply is never overwritten", async () => {
  const file = createEditFile(createBaseObo());
  const pending = file.apply([liverCellProposal]);
  appendFileSync(file.path, "! mine\n");
  await expect(pending).rejects.toThrow("AX461");
  expect(file.getAddedLines()).toEqual(["! mine\n"]);
  const results = await Promise.allSettled(
    ["a", "b"].map((label) => file.apply([createProposal("", label, "", "cell")], { idRange })),
  );
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(readdirSync(file.directory)).toEqual(["edit.owl"]);
});

test("a symlink is preserved, a stale lock is removed, and a gzipped file is rejected", async () => {
  const { directory, path, getAddedLines } = createEditFile(createBaseObo());
  const [link, lock, gzipPath] = ["link.obo", `.edit.owl.lock-${process.pid}-0`, "edit.obo.gz"].map((name) =>
    join(directory, name),
  );
  symlinkSync(path, link);
  writeFileSync(lock, "");
  utimesSync(lock, 0, 0);
  await applyProposals([liverCellProposal], link);
  expect([lstatSync(link).isSymbolicLink(), getAddedLines()]).toEqual([true, liverCellOboLines]);
  expect(readdirSync(directory).sort()).toEqual(["edit.owl", "link.obo"]);
  writeFileSync(gzipPath, gzipSync(createBaseObo()));
  await expect(applyProposals([liverCellProposal], gzipPath)).rejects.toThrow("AX460");
});

const layouts = [
  (content: string) => content,
  (content: string) => `\uFEFF${content.replaceAll("\n", "\r\n")}`,
  (content: string) => content.trimEnd(),
  (content: string) =>
    content.startsWith("Prefix") ? content.replaceAll("\n", " ") : content.replaceAll("\n\n", "\n"),
  (content: string) => content.replace(/^AnnotationAssertion\S+ (obo:X_\d) /gm, "\n# Class: $1 (x)\n\n$&"),
  (content: string) =>
    content
      .replace(/\[Typedef\].*/s, "")
      .trimEnd()
      .replace("[Term]", "[Typedef]\nid: X:100\n\n[Term]"),
];

test("in any layout, a patched file reloads to the proposed axioms, and the diff reproduces the change", async () => {
  const term = fc.record({
    id: fc.constantFrom("A:1", "X:0", "X:1", "X:25", "X:9", "Z:1", "https://example.org/a#b"),
    name: fc.constantFrom(...specialCharacterTexts),
    filler: fc.constantFrom("X:2", "X:3"),
  });
  const terms = fc.uniqueArray(term, { minLength: 1, maxLength: 4, selector: ({ id }) => id });
  const property = fc.asyncProperty(
    fc.constantFrom(createBaseObo(), createBaseOfn()),
    fc.constantFrom(...layouts),
    terms,
    async (base, layout, terms) => {
      const file = createEditFile(layout(base));
      const batch = terms.map(({ id, name, filler }, index) =>
        createProposal(id, /^X:[19]$/.test(id) ? "" : `${name}${index}`, "", `X:5 and X:100 some ${filler}`, {
          definition: name,
          comment: name,
        }),
      );
      const { diff } = await file.apply(batch, { dryRun: true });
      writeFileSync(join(file.directory, "copy"), file.read());
      await file.apply(batch);
      const ontology = await loadOntology([file.path]);
      expect(formatAxioms(ontology)).toEqual(
        terms.flatMap(({ id, filler }) => [`${id} SubClassOf X:5`, `${id} SubClassOf X:100 some ${filler}`]).sort(),
      );
      for (const { id, label, definition } of batch) {
        const { labels, definitions } = ontology.getTerm(ontology.find(id) as number);
        expect([label && labels[0].text, definitions[0].text]).toEqual([normalizeName(label), definition]);
      }
      expect((await file.apply(batch)).diff).toBe("");
      const input = diff.replaceAll(file.path, "copy");
      const git = spawnSync("git", ["-c", "core.autocrlf=false", "apply", "-p0"], {
        cwd: file.directory,
        input,
        encoding: "utf8",
      });
      expect(git.status, git.stderr).toBe(0);
      expect(readFileSync(join(file.directory, "copy"), "utf8")).toBe(file.read());
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
