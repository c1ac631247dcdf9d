import { expect, test } from "vitest";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { createOfnDocument } from "../support/ontologies.ts";

function runOnAxioms(axioms: string, command: string, ...args: string[]) {
  return runCli([command, "a.owl", ...args], { cwd: createTempDirectory({ "a.owl": createOfnDocument(axioms) }) });
}

const incoherentAxioms = `SubClassOf(:5 :3) SubClassOf(:3 :1) SubClassOf(:3 :2) DisjointClasses(:1 :2) SubClassOf(:6 :7) SubClassOf(:7 :6)
  EquivalentClasses(:8 :9) SubClassOf(:4 :6) AnnotationAssertion(rdfs:label :4 "=cmd\tx") SymmetricObjectProperty(:100)`;

test("classify prints a record for each class, and reports ignored axioms on stderr", () => {
  const { status, stdout, stderr } = runOnAxioms(incoherentAxioms, "classify");
  expect(status).toBe(0);
  expect(parseJsonLines(stdout).slice(2, 6)).toEqual([
    { id: "X:3", label: null, satisfiable: false, parents: [], equivalents: [] },
    { id: "X:4", label: "=cmd\tx", satisfiable: true, parents: ["X:6", "X:7"], equivalents: [] },
    { id: "X:5", label: null, satisfiable: false, parents: [], equivalents: [] },
    { id: "X:6", label: null, satisfiable: true, parents: [], equivalents: ["X:7"] },
  ]);
  expect(stderr).toContain("1 axiom outside EL, not used: SymmetricObjectProperty");
  expect(runOnAxioms(incoherentAxioms, "classify", "--format", "tsv").stdout).toContain(
    "X:4\t'=cmd x\ttrue\tX:6|X:7\t\n",
  );
});

test("the functional syntax that classify writes has the same taxonomy", () => {
  const stripLabels = (output: string) => parseJsonLines(output).map((record) => ({ ...record, label: null }));
  const reclassified = runCli(["classify", "-"], {
    input: runOnAxioms(incoherentAxioms, "classify", "--format", "ofn").stdout,
  });
  expect(stripLabels(reclassified.stdout)).toEqual(stripLabels(runOnAxioms(incoherentAxioms, "classify").stdout));
});

test("check lists root causes first, skips asserted equivalences, and exits with 1", () => {
  const { status, stdout } = runOnAxioms(incoherentAxioms, "check");
  const records = parseJsonLines(stdout);
  expect(status).toBe(1);
  expect(
    records
      .slice(0, -1)
      .map(({ kind, entities, because }) => [kind, entities.map(({ id }: { id: string }) => id), because.length]),
  ).toEqual([
    ["unsatisfiable", ["X:3"], 3],
    ["unsatisfiable", ["X:5"], 4],
    ["equivalent", ["X:6", "X:7"], 2],
  ]);
  expect(records.at(-1)).toMatchObject({
    kind: "summary",
    problems: 3,
    complete: false,
    outsideProfile: [{ axioms: 1 }],
  });
});

test.each([
  ["SubClassOf(:1 :2)", 0, "summary"],
  ["DisjointClasses(:1 :2) ClassAssertion(:1 :i) ClassAssertion(:2 :i)", 1, "inconsistent"],
  ["DisjointClasses(:1 :2) ObjectPropertyDomain(:r :1) ObjectPropertyDomain(:r :2)", 1, "unsatisfiable-role"],
])("check of %s exits with %i", (axioms, expected, kind) => {
  const { status, stdout } = runOnAxioms(axioms, "check");
  expect([status, parseJsonLines(stdout)[0].kind]).toEqual([expected, kind]);
});

test("explain proves an entailment, and reports a non-entailment or an unknown class", () => {
  const proof = runOnAxioms(incoherentAxioms, "explain", "--sub", "X:5", "--super", "owl:Nothing", "--format", "jsonl");
  expect(parseJsonLines(proof.stdout)[0].steps.filter(({ stated }: { stated: boolean }) => stated)).toHaveLength(4);
  expect(runOnAxioms(incoherentAxioms, "explain", "--sub", "X:6", "--super", "X:4")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("does not follow"),
  });
  expect(runOnAxioms(incoherentAxioms, "explain", "--sub", "X:77", "--super", "X:4")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("AX310"),
  });
});
