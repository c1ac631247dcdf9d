import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { limits } from "../../src/core/limits.ts";
import { cliPath, runCli } from "../support/cli.ts";
import { createTempDirectory, createTempFile } from "../support/files.ts";

const examplePath = "examples/diseases.obo";
const obsoleteStanza =
  "\n[Term]\nid: EX:0000800\nname: obsolete lung fever\nis_obsolete: true\nreplaced_by: EX:0000007\n";
const ontologyText = readFileSync(examplePath, "utf8") + obsoleteStanza;
const pneumonia = { id: "EX:0000007", label: "pneumonia" };
const bacterialPneumonia = {
  label: "bacterial pneumonia",
  definition: "A pneumonia caused by bacteria.",
  equivalentTo: "pneumonia and 'causative agent' some EX:0000201",
};

async function connectClient(...args: string[]) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cliPath, "mcp", ...args] }));
  const callTool = async (name: string, input: Record<string, unknown>) => {
    const { isError = false, content, structuredContent } = await client.callTool({ name, arguments: input });
    const { text } = content[0] as { text: string };
    if (isError) throw new Error(`Tool error: ${text}`);
    expect(structuredContent).toEqual(JSON.parse(text));
    return JSON.parse(text);
  };
  const listToolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { callTool, listToolNames, close: () => client.close() };
}

async function connectToEditFile() {
  const directory = createTempDirectory({ "edit.obo": ontologyText });
  const path = join(directory, "edit.obo");
  const connection = await connectClient("--edit-file", path, "--id-range", "EX:0001000-0001999");
  onTestFinished(connection.close);
  return { ...connection, directory, path };
}

describe("without an edit file", () => {
  let connection: Awaited<ReturnType<typeof connectClient>>;
  const getFirstResult = async (name: string, input: Record<string, unknown>) =>
    (await connection.callTool(name, input)).results[0];
  const checkTerms = (...terms: object[]) => connection.callTool("check_axioms", { terms });

  beforeAll(async () => {
    connection = await connectClient("--ontology", examplePath);
  });
  afterAll(() => connection.close());

  test("lists every tool except apply_proposals", async () => {
    expect(await connection.listToolNames()).toEqual([
      "search_terms",
      "get_terms",
      "find_similar_terms",
      "propose_definitions",
      "check_axioms",
      "explain_subsumption",
      "tag_text",
    ]);
  });

  test.each([
    ["Pneumonia", { ...pneumonia, match: "name" }],
    ["EX_0000007", pneumonia],
    ["bacterium", { id: "EX:0000201", synonym: "bacterium" }],
    ["disease of liver", { label: "liver disease", match: "name" }],
    ["multiply without control", { label: "neoplasm", match: "definition" }],
    ["xyzzy meningitis", { label: "meningitis", match: "similar" }],
  ])("search_terms finds %s", async (query, expected) => {
    expect((await getFirstResult("search_terms", { queries: [query] })).classes[0]).toMatchObject(expected);
  });

  test("search_terms finds nothing for punctuation", async () => {
    expect(await getFirstResult("search_terms", { queries: ["???"] })).toEqual({ query: "???" });
  });

  test("get_terms accepts a name as results write it, unless its label and id disagree", async () => {
    const ids = ["'pneumonia'", "'pneumonia' [EX:0000007]", "'hepatitis' [EX:0000007]"];
    const { results } = await connection.callTool("get_terms", { ids });
    expect(results).toMatchObject([pneumonia, pneumonia, { problem: expect.stringContaining("AX452") }]);
  });

  test("search_terms finds relations", async () => {
    const { relations } = await getFirstResult("search_terms", { queries: ["finding site"] });
    expect(relations).toEqual([{ id: "EX:0000902", label: "finding site" }]);
  });

  test("get_terms gives axioms, the inferred position and the siblings' roles, and reports an unknown id", async () => {
    const { results } = await connection.callTool("get_terms", { ids: [pneumonia.id, "EX:404"] });
    expect(results[0]).toMatchObject({
      ...pneumonia,
      equivalentTo: ["'inflammatory disease' [EX:0000003] and ('finding site' [EX:0000902] some 'lung' [EX:0000102])"],
      inferredParents: expect.arrayContaining([{ id: "EX:0000013", label: "lung disease" }]),
      children: expect.arrayContaining([{ id: "EX:0000016", label: "viral pneumonia" }]),
    });
    expect(results[0].siblingRoles[0].role.label).toBe("finding site");
    expect(results[1].problem).toMatch(/AX452 "EX:404" .*search_terms/);
  });

  test("get_terms gives a relation's most frequent fillers", async () => {
    const { usage } = await getFirstResult("get_terms", { ids: ["finding site"] });
    expect(usage.fillers).toContainEqual(expect.objectContaining({ filler: "'lung' [EX:0000102]" }));
  });

  test("check_axioms warns of a label that differs from an existing one in word order", async () => {
    const { warnings } = await checkTerms({ label: "disease of liver", subClassOf: ["disease"] });
    expect(warnings).toEqual([expect.stringMatching(/^terms\[0\]: AX411 .*EX:0000014/)]);
  });

  test("find_similar_terms gives whole axioms and patterns", async () => {
    const term = { label: "heart disease", definition: "A disease that affects the heart." };
    const { similar, patterns } = await getFirstResult("find_similar_terms", { terms: [term] });
    expect(similar).toHaveLength(5);
    expect(similar).toContainEqual(
      expect.objectContaining({ equivalentTo: [expect.stringContaining("[EX:0000902]")] }),
    );
    expect(patterns).toContainEqual(expect.objectContaining({ definition: "disease and ('finding site' some {0})" }));
  });

  test("propose_definitions keeps a fixed parent, and its term passes check_axioms", async () => {
    const { label, definition } = bacterialPneumonia;
    const { term } = await getFirstResult("propose_definitions", {
      terms: [{ label, definition, parents: ["'neoplasm' [EX:0000004]"] }],
    });
    expect(term.equivalentTo).toContain("'causative agent' [EX:0000901] some 'bacteria' [EX:0000201]");
    expect(term.subClassOf).toEqual(["'neoplasm' [EX:0000004]"]);
    expect(await checkTerms(term)).toMatchObject({ ok: true, problems: [] });
  });

  test("check_axioms scores conjuncts, and reports redundancy", async () => {
    const result = await checkTerms({
      ...bacterialPneumonia,
      subClassOf: ["'lung disease'", "'has symptom' some itching"],
    });
    expect(result.warnings).toEqual([expect.stringMatching(/^terms\[0\]: AX377 'lung disease' \[EX:0000013\]/)]);
    const scores = new Map<string, number | null>(result.terms[0].conjuncts.map(Object.values));
    expect(scores.get("'pneumonia' [EX:0000007]")).toBeGreaterThan(0.5);
    expect([...scores.values()].at(-1)).toBeNull();
  });

  test("check_axioms reports the classes that move, and leaves the ontology unchanged", async () => {
    const label = "lung infection";
    const { moved } = await checkTerms({ label, equivalentTo: "'infectious disease' and 'finding site' some lung" });
    expect(moved).toContainEqual({
      id: "EX:0000016",
      label: "viral pneumonia",
      newParents: [expect.objectContaining({ label })],
    });
    const { inferredParents } = await getFirstResult("get_terms", { ids: ["viral pneumonia"] });
    expect(inferredParents).not.toContainEqual(expect.objectContaining({ label }));
  });

  test.each([
    [{ subClassOf: ["EX:404"] }, /^terms\[1\]: AX452 "EX:404" is not a class/],
    [{ subClassOf: ["lung some lung"] }, /AX452 "lung" is not a relation/],
    [{ subClassOf: ["'liver' [EX:0000102]"] }, /AX453 EX:0000102 is "lung", not "liver"/],
    [{ id: "EX:0009999", subClassOf: ["disease"] }, /AX452 EX:0009999/],
    [{ subClassOf: ["'bacterial pneumonia' and virus"] }, /AX457 .*unsatisfiable\. Because: .*DisjointWith/],
    [{ equivalentTo: "disease and 'finding site' some lung" }, /AX457 .*duplicate of 'lung disease'/],
    [{ id: "NEW:1", label: undefined, subClassOf: ["disease"] }, /AX403 The new term has no label/],
    [{ label: "Hepatitis", subClassOf: ["disease"] }, /AX454 .*EX:0000008/],
  ])("check_axioms reports the problem of %j", async (fields, message) => {
    const result = await checkTerms(bacterialPneumonia, { label: "new disease", ...fields });
    expect(result).toMatchObject({ ok: false, problems: [expect.stringMatching(message)] });
  });

  test.each([
    [{ subClassOf: ["lung disease"] }, /terms\[0\]\.subClassOf\[0\]: AX301 .*found "disease".*Quote labels/],
    [{ equivalentTo: "fever or cough" }, /AX376 .*ObjectUnionOf/],
    [{ equivalentTo: "fever" }, /AX378/],
    [{ equivalentTo: "(".repeat(10_000) }, /AX304/],
    [{ equivalentTo: `${"fever and ".repeat(limits.maxToolBatchSize)}cough` }, /AX379 The term has 201 conjuncts/],
    [{ subclassOf: ["disease"] }, /Tool error: .*subclassOf/],
  ])("invalid term %# is a tool error", (fields, message) =>
    expect(checkTerms({ label: "new disease", ...fields })).rejects.toThrow(message),
  );

  test("a batch past the limit is a tool error", () => {
    const queries = Array(limits.maxToolBatchSize + 1).fill("lung");
    return expect(connection.callTool("search_terms", { queries })).rejects.toThrow(/Tool error: .*200/);
  });

  test("explain_subsumption proves an entailment, and denies another", async () => {
    const pairs = [
      { subclass: "'viral pneumonia'", superclass: "'finding site' some lung" },
      { subclass: "pneumonia and virus", superclass: "owl:Nothing" },
      { subclass: pneumonia.id, superclass: "neoplasm" },
    ];
    const { results } = await connection.callTool("explain_subsumption", { pairs });
    expect(results).toMatchObject([{ entailed: true }, { entailed: true }, { entailed: false }]);
    expect(results[0].steps.at(-1).axiom).toBe(results[0].goal);
  });

  test("a result that would disconnect the client is a tool error", async () => {
    const texts = Array(40).fill("Pas de fièvre. ".repeat(1000));
    await expect(getFirstResult("tag_text", { texts })).rejects.toThrow(/Tool error: AX380 .* fewer items/);
  });

  test("tag_text gives spans in code points", async () => {
    const { entities } = await getFirstResult("tag_text", { texts: ["😀 Le patient n'a pas de fièvre."] });
    expect(entities).toContainEqual(expect.objectContaining({ text: "fièvre", spans: [[24, 30]] }));
  });
});

describe("with an edit file", () => {
  test("apply_proposals writes only when asked, only once, and only to the edit file", async () => {
    const { callTool, directory, path } = await connectToEditFile();
    const terms = [bacterialPneumonia, { label: "lobar pneumonia", subClassOf: ["'bacterial pneumonia'"] }];
    const preview = await callTool("apply_proposals", { terms });
    expect(preview).toMatchObject({ written: false, minted: [{ id: "EX:0001000" }, { id: "EX:0001001" }] });
    expect(preview.diff).toContain("+is_a: EX:0001000 ! bacterial pneumonia");
    expect(readFileSync(path, "utf8")).toBe(ontologyText);

    const [first, second, { results }] = await Promise.all([
      callTool("apply_proposals", { terms, write: true }),
      callTool("apply_proposals", { terms, write: true }),
      callTool("get_terms", { ids: ["EX:0001001"] }),
    ]);
    expect(first).toMatchObject({ written: true, diff: preview.diff });
    expect(second).toMatchObject({ written: false, addedLines: 0 });
    expect(results[0].inferredParents).toEqual([{ id: "EX:0001000", label: "bacterial pneumonia" }]);
    expect(readdirSync(directory)).toEqual(["edit.obo"]);
  });

  test("apply_proposals extends an existing term by its id, and rejects a batch with an obsolete id", async () => {
    const { callTool, path } = await connectToEditFile();
    const extension = { id: "EX:0000008", subClassOf: ["'has symptom' some headache"] };
    const terms = [extension, { label: "new disease", subClassOf: ["EX:0000800"] }];
    await expect(callTool("apply_proposals", { terms, write: true })).rejects.toThrow(
      /terms\[1\]: AX452 EX:0000800 is obsolete, and replaced by EX:0000007/,
    );
    expect(readFileSync(path, "utf8")).toBe(ontologyText);
    const annotations = { synonyms: [{ text: "inflamed liver" }], trackerItems: ["https://example.org/issues/1"] };
    const patch = await callTool("apply_proposals", { terms: [{ ...extension, ...annotations }] });
    expect(patch).toMatchObject({ addedLines: 3, minted: [] });
    expect(patch.diff).toContain('+synonym: "inflamed liver" EXACT');
  });

  test("apply_proposals leaves the file unchanged if its result is over the size limit", async () => {
    const { callTool, path } = await connectToEditFile();
    const comment = "x".repeat(limits.maxToolTextLength);
    const terms = Array.from({ length: limits.maxToolResultBytes / comment.length }, (_, index) => ({
      label: `disease type ${index}`,
      subClassOf: ["disease"],
      comment,
    }));
    await expect(callTool("apply_proposals", { terms, write: true })).rejects.toThrow("AX380");
    expect(readFileSync(path, "utf8")).toBe(ontologyText);
    expect(await callTool("apply_proposals", { terms: terms.slice(0, 2), write: true })).toMatchObject({
      written: true,
    });
  });

  test("reloads a changed file, and recovers from an invalid one", async () => {
    const { callTool, path } = await connectToEditFile();
    const getTerm = async (id: string) => (await callTool("get_terms", { ids: [id] })).results[0];
    expect(await getTerm("EX:0000800")).toMatchObject({ obsolete: true, replacedBy: [pneumonia] });
    writeFileSync(path, "Ontology(");
    await expect(getTerm(pneumonia.id)).rejects.toThrow(/edit\.obo:1: AX302/);
    writeFileSync(path, ontologyText);
    appendFileSync(path, "\n[Term]\nid: EX:0000801\nname: croup\n");
    expect(await getTerm("EX:0000801")).toMatchObject({ label: "croup" });
  });
});

test("with no ontology, a query is a tool error that names the option", async () => {
  const { callTool, close } = await connectClient();
  onTestFinished(close);
  await expect(callTool("search_terms", { queries: ["lung"] })).rejects.toThrow(/AX375 .*--ontology/);
});

test("a missing file or an invalid range fails at start-up", () => {
  expect(runCli(["mcp", "--ontology", "missing.obo"])).toMatchObject({ status: 2, stdout: "" });
  const path = createTempFile("edit.obo", ontologyText);
  expect(runCli(["mcp", "--edit-file", path, "--id-range", "EX:9-1"]).stderr).toContain("AX462");
});

test("propose_definitions follows --patterns", async () => {
  const pattern = `classes: {disease: "EX:0000001"}
relations: {finding site: "EX:0000902"}
vars: {site: "owl:Thing"}
name: {text: "%s malady", vars: [site]}
equivalentTo: {text: "disease and 'finding site' some ('finding site' some %s)", vars: [site]}
`;
  const directory = createTempDirectory({ "malady.yaml": pattern });
  const { callTool, close } = await connectClient("--ontology", examplePath, "--patterns", directory);
  onTestFinished(close);
  const { results } = await callTool("propose_definitions", { terms: [{ label: "lung malady" }] });
  expect(results[0].term.equivalentTo).toContain("some ('finding site' [EX:0000902] some 'lung' [EX:0000102])");
});
