import { chmodSync, cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { createRobotCommand } from "../../bench/java.ts";
import { runCommand } from "../../bench/measure.ts";
import { runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { getAddedLines } from "../support/patches.ts";
import { phenotypeOfn } from "../support/phenotypes.ts";

const details = "PMID:2 | doi:10.1000/x | https://example.org/a\tZ cell; a cell\t0000-0002-1825-0097";

/**
 * Model-written. New terms, one a subclass of another, and existing terms that lack the axioms of their definitions.
 */
const terms = `id\tlabel\tdefinition\treferences\tsynonyms\tcontributor\tcomment
\tfibroblast of gallbladder neck\tA fibroblast that is part of the neck of gallbladder.\t${details}\tRare.
\tureter macrophage\tA macrophage that is part of the ureter.\t${details}
\tphagocytic ureter macrophage\tA ureter macrophage that is capable of phagocytosis.\tPMID:3
\ttongue pericyte\tA pericyte that is part of the tongue.
\tso-called "X" cell\tA thing, perhaps.\tPMID:4
CL:0000000000\tfirst cell\tA neuron that is part of the tongue.
CL:9999999\tlast cell\tA mast cell that is part of the ureter.
`;

/** Hand-written: lines to insert at the start, middle and end of existing terms, and for an imported term. */
const edits = `id\tlabel\tequivalent to\tsubclass of\tsynonyms\tcontributor
CL:0000097\tmast cell\t\tpart of some multicellular organism\tA1; mid cell; zz\t0000-0002-1825-0097
CL:0000182\thepatocyte\t\tCL:0000000 and RO:0002215 some phagocytosis and has part some nucleus [GO:0005634]
CL:0000573\tretinal cone cell\tphotoreceptor cell and part of some tongue and has part some nucleus [GO:0005634]
UBERON:0000056\tureter\t\thas part some macrophage
`;

function copyCellOntology(name: string) {
  const directory = createTempDirectory({ "terms.tsv": terms, "edits.tsv": edits });
  for (const file of readdirSync(getDataPath("ontologies/cl"))) {
    (file === name ? cpSync : symlinkSync)(getDataPath("ontologies/cl", file), join(directory, file));
  }
  chmodSync(join(directory, name), 0o644);
  return directory;
}

test.for([
  { name: "cl-edit.owl", format: "ofn" },
  { name: "cl.obo", format: "obo" },
])("a patch of $name is what ROBOT would save", ({ name, format }) => {
  const cwd = copyCellOntology(name);
  const readFile = (file: string) => readFileSync(join(cwd, file), "utf8");
  const runExpectingSuccess = (...args: string[]) => {
    const { status, stderr } = runCli(args, { cwd });
    expect(status, stderr).toBe(0);
  };
  const patchFile = (file: string) => {
    runExpectingSuccess("apply", "proposals.tsv", "--to", file, "--id-range", "Jie Zheng");
    runExpectingSuccess("apply", "edits.tsv", "--to", file, "--source", "PMID:5");
    return readFile(file);
  };
  const saveWithRobot = () => {
    const output = ["--check", "false", "--format", format, "--output", join(cwd, `saved.${format}`)];
    runCommand(createRobotCommand("convert", "--input", join(cwd, name), ...output));
    return readFile(`saved.${format}`);
  };
  runExpectingSuccess("define", "terms.tsv", "--ontology", name, "--format", "tsv", "--out", "proposals.tsv");
  const [before, savedBefore] = [readFile(name), saveWithRobot()];
  const after = patchFile(name);
  const added = getAddedLines(before, after);
  expect(added.length).toBeGreaterThan(60);
  expect(added.join("")).toMatch(/CL.4080001/);
  expect(patchFile(name) === after).toBe(true);

  const savedAfter = saveWithRobot();
  expect(getAddedLines(savedBefore, savedAfter).sort()).toEqual(added.toSorted());
  // The line positions match ROBOT's too: patching and saving with ROBOT commute, byte for byte.
  writeFileSync(join(cwd, `again.${format}`), savedBefore);
  expect(getAddedLines(savedAfter, patchFile(`again.${format}`))).toEqual([]);
});

test("a patch with nested axioms is what ROBOT would save", () => {
  const rows = [
    "enlarged spleen\thas part some (has modifier some abnormal and increased size and characteristic of some spleen)",
    "abnormal retina part\thas part some (morphology and abnormal and characteristic of some (has part some retina))",
  ];
  const cwd = createTempDirectory({
    "base.ofn": phenotypeOfn,
    "rows.tsv": `label\tequivalent to\n${rows.join("\n")}\n`,
  });
  const convertWithRobot = (input: string, output: string) => {
    runCommand(createRobotCommand("convert", "--input", join(cwd, input), "--output", join(cwd, output)));
    return readFileSync(join(cwd, output), "utf8");
  };
  const before = convertWithRobot("base.ofn", "edit.ofn");
  const { status, stderr } = runCli(["apply", "rows.tsv", "--to", "edit.ofn", "--id-range", "P:150-159"], { cwd });
  expect(status, stderr).toBe(0);
  const after = readFileSync(join(cwd, "edit.ofn"), "utf8");
  expect(getAddedLines(before, after).filter((line) => line.startsWith("EquivalentClasses("))).toHaveLength(2);
  expect(convertWithRobot("edit.ofn", "saved.ofn")).toBe(after);
});
