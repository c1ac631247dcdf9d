import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { definePhenotype, extendPhenotypes } from "../support/phenotypes.ts";
import { startServer } from "../support/server.ts";
import { createXlsx } from "../support/tables.ts";

const [ontology, terms] = ["examples/diseases.obo", "examples/terms.tsv"].map((path) => resolve(path));
const createGivenConjunct = (id: string, label: string) => ({ id, label, score: 1, evidence: [{ given: true }] });
const getLabels = (entities: { label: string }[]) => entities.map(({ label }) => label);

const idRanges = `Ontology: <http://example.org/ex-idranges.owl>
Annotations: idprefix: "http://purl.obolibrary.org/obo/EX_", iddigits: 7
Datatype: idrange:1
  Annotations: allocatedto: "Temporary IDs"
  EquivalentTo: xsd:integer[>= 9000, < 9999]
`;

async function startEditingServer() {
  const cwd = createTempDirectory({ "edit.obo": readFileSync(ontology), "ex-idranges.owl": idRanges });
  const server = await startServer(["--edit-file", "edit.obo", "--id-range", "EX:0001000-0001999"], { cwd });
  await server.runJob("define", readFileSync(terms));
  return { server, file: join(cwd, "edit.obo") };
}

test("/api/verdict gives a term's inferred parents and the moved classes, and explains a problem with labels", async () => {
  const server = await startServer();
  const { id, decision } = await server.getTerm("bacterial pneumonia");
  expect(await server.post("/api/verdict", { id })).toMatchObject({
    problems: [],
    parents: [
      { label: "infectious disease", inferred: true },
      { label: "pneumonia", inferred: false },
    ],
    moved: [{ label: "pneumococcal pneumonia", parents: [{ label: "bacterial pneumonia" }] }],
  });
  const conjuncts = [...decision.conjuncts, createGivenConjunct("EX:0000103", "liver")];
  const { problems } = await server.post("/api/verdict", { id, decision: { ...decision, conjuncts } });
  expect(problems).toMatchObject([{ code: "AX410", explanation: expect.arrayContaining(["liver SubClassOf organ"]) }]);

  const invalidConjuncts = [
    [createGivenConjunct("EX:404", "nothing")],
    [createGivenConjunct("EX:0000103", "kidney")],
    [createGivenConjunct(id, "bacterial pneumonia")],
  ];
  for (const invalid of [conjuncts, [], ...invalidConjuncts]) {
    expect((await server.decide("bacterial pneumonia", { state: "accepted", conjuncts: invalid })).status).toBe(422);
  }
});

test("/api/verdict assumes any number of accepted terms, and retracts one that is undone", async () => {
  const server = await startServer();
  const { decision } = await server.getTerm("bacterial pneumonia");
  const accepted = await server.decide("bacterial pneumonia", { state: "accepted" });
  const rows = Array.from(
    { length: 100 },
    (_, index) => `hepatitis ${index}\tA hepatitis of type ${index}.\thepatitis`,
  );
  await server.runJob("define", ["label\tdefinition\tparent", ...rows].join("\n"));
  expect((await server.post("/api/bulk", { minScore: 0.3 })).rows.length).toBeGreaterThan(100);
  const { id } = await server.getTerm("pulmonary inflammation");
  const getProblems = async () => (await server.post("/api/verdict", { id, decision })).problems;
  expect(await getProblems()).toMatchObject([
    { code: "AX411", message: expect.stringContaining("bacterial pneumonia") },
  ]);
  await server.post("/api/undo", { revision: accepted.body.revision });
  expect(await getProblems()).toEqual([]);
});

test("two tabs do not overwrite each other, by a decision or by an undo", async () => {
  const server = await startServer();
  const { id, revision, decision } = await server.getTerm("carditis");
  const decide = (state: string) =>
    server.send("POST", "/api/decisions", { id, revision, decision: { ...decision, state } });
  const responses = await Promise.all([decide("accepted"), decide("rejected")]);
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 409]);
  const first = responses.find(({ status }) => status === 200)?.body;
  expect((await server.getStates()).carditis).toBe(first.rows[0].state);

  const second = (await server.decide("carditis", { state: "skipped" })).body;
  expect((await server.send("POST", "/api/undo", { revision: first.revision })).status).toBe(409);
  for (const { revision } of [second, first]) await server.post("/api/undo", { revision });
  expect((await server.getStates()).carditis).toBe("pending");
});

test("bulk accept skips terms with a problem, an edit or an unaccepted parent, and one undo reverts it", async () => {
  const server = await startServer();
  await server.decide("carditis", { state: "skipped" });
  await server.decide("renal carcinoma", { conjuncts: [createGivenConjunct("EX:0000005", "carcinoma")] });
  expect(await server.get("/api/bulk")).toContainEqual({ threshold: 0.3, terms: 2 });
  expect((await server.post("/api/bulk", { minScore: 1 })).rows).toEqual([]);
  const { revision, rows } = await server.post("/api/bulk", { minScore: 0.3 });
  expect(getLabels(rows)).toEqual(["bacterial pneumonia", "viral meningitis"]);
  await server.post("/api/undo", { revision });
  expect(Object.values(await server.getStates())).not.toContain("accepted");
});

test("each export of unedited terms equals the CLI's", async () => {
  const table = "label\tdefinition\n𝛃 renal carcinoma\t😀 A carcinoma that arises from the kidney.\n";
  const server = await startServer(["--ontology", ontology], { cwd: createTempDirectory({ "terms.tsv": table }) });
  await server.runJob("define", table);
  await server.decide("𝛃 renal carcinoma", { state: "accepted" });
  for (const format of ["tsv", "ofn", "obo", "robot", "snomed", "jsonl"]) {
    const { stdout } = runCli(["define", "terms.tsv", "--ontology", ontology, "--format", format], {
      cwd: server.cwd,
    });
    const exported = await server.get(`/api/export?format=${format}`);
    if (format === "jsonl") expect(parseJsonLines(exported)).toEqual(parseJsonLines(stdout));
    else expect(exported).toBe(stdout);
  }
});

test("an export that would reference an unaccepted new term is rejected", async () => {
  const server = await startServer();
  await server.decide("viral carditis", { state: "accepted" });
  expect((await server.send("GET", "/api/export?format=obo")).body.error.code).toBe("AX607");
  await server.decide("carditis", { state: "accepted" });
  expect(await server.get("/api/export?format=obo")).toContain("name: viral carditis");
});

test("loading a table again keeps each decision, and makes a term whose text has changed pending", async () => {
  const server = await startServer();
  for (const label of ["carditis", "renal carcinoma"]) await server.decide(label, { state: "accepted" });
  const table = readFileSync(terms, "utf8").replace("affects the heart", "affects the liver");
  expect((await server.runJob("define", table)).result).toMatchObject({ terms: 6, added: 0 });
  expect(await server.getStates()).toMatchObject({ carditis: "pending", "renal carcinoma": "accepted" });
});

test("a changed row makes an edited term pending and keeps its edits, and an undo restores its acceptance", async () => {
  const server = await startServer();
  const { decision } = await server.getTerm("carditis");
  const conjuncts = [
    decision.conjuncts[0],
    { ...decision.conjuncts[1], rejected: true },
    createGivenConjunct("EX:0000002", "infectious disease"),
  ];
  await server.decide("carditis", { state: "accepted", kind: "subclass", conjuncts });
  const { revision: _, ...accepted } = await server.getTerm("carditis");
  const table = readFileSync(terms, "utf8").replace("An inflammatory disease that", "Any inflammatory disease that");
  const { result } = await server.runJob("define", table);
  expect(result.reopened).toBe(1);
  const reopened = await server.getTerm("carditis");
  expect(reopened).toMatchObject({
    changedFields: ["definition"],
    decision: { state: "pending", conjuncts: [{}, { rejected: true }, { label: "infectious disease" }] },
  });
  const { span } = reopened.decision.conjuncts[0].evidence.find(({ field }) => field === "definition");
  expect(reopened.proposal.definition.slice(...span)).toBe("inflammatory disease");
  await server.post("/api/undo", { revision: result.undoRevision });
  expect(await server.getTerm("carditis")).toMatchObject(accepted);
});

test("typing a queued term's label again keeps its decision, text and synonyms", async () => {
  const server = await startServer();
  await server.decide("renal carcinoma", { state: "accepted" });
  const accepted = await server.getTerm("renal carcinoma");
  await server.post("/api/queue", { label: "Renal  carcinoma", text: "" });
  expect(await server.getTerm("renal carcinoma")).toEqual(accepted);

  const updated = await server.post("/api/queue", { label: "renal carcinoma", text: "A carcinoma of the kidney." });
  expect(updated).toMatchObject({ changedFields: ["definition"], proposal: { synonyms: accepted.proposal.synonyms } });
  await server.post("/api/undo", { revision: updated.undoRevision });
  expect((await server.getTerm("renal carcinoma")).decision).toEqual(accepted.decision);
});

test.for([
  ["parents", "infectious disease\t", ["carcinoma", "infectious disease"]],
  ["parents", "no such class\t", ["carcinoma"]],
  ["synonyms", "\tkidney cancer", ["carcinoma"]],
] as const)("an accepted term is pending again when its %s become %j", async ([field, cells, expectedParents]) => {
  const server = await startServer(["--ontology", ontology]);
  const row = "label\tdefinition\tparent\tsynonyms\nrenal carcinoma\tA carcinoma that arises from the kidney.\t";
  await server.runJob("define", `${row}\t\n`);
  await server.decide("renal carcinoma", { state: "accepted", kind: "subclass" });
  await server.runJob("define", `${row}${cells}\n`);
  const { decision, changedFields } = await server.getTerm("renal carcinoma");
  expect([decision.state, changedFields]).toEqual(["pending", [field]]);
  expect(getLabels(decision.conjuncts.filter((conjunct) => !conjunct.role))).toEqual(expectedParents);
  await server.decide("renal carcinoma", { state: "accepted" });
  expect((await server.runJob("define", `${row}${cells}\n`)).result.reopened).toBe(0);
  expect(await server.getTerm("renal carcinoma")).not.toHaveProperty("changedFields");
});

test("bulk accept skips a term that changed after its review, and an applied term's changed row gives a warning", async () => {
  const { server } = await startEditingServer();
  await server.decide("carditis", { state: "accepted" });
  await server.post("/api/apply", { job: (await server.runJob("diff")).id });
  await server.decide("renal carcinoma", { state: "accepted" });
  const table = readFileSync(terms, "utf8").replace("kidney carcinoma", "RCC").replace("heart.\t", "heart.\tcardiitis");
  expect((await server.runJob("define", table)).result).toMatchObject({ reopened: 1, warnings: [{ code: "AX620" }] });
  await server.post("/api/bulk", { minScore: 0.3 });
  expect(await server.getStates()).toMatchObject({ "renal carcinoma": "pending", carditis: "applied" });
});

test("a given parent remains when the narrower proposed parent is rejected, also in a later proposal", async () => {
  const server = await startServer(["--ontology", ontology]);
  const table = "label\tdefinition\tparent\nmild pneumonia\tA pneumonia that is mild.\tlung disease\n";
  await server.runJob("define", table);
  const { id, decision } = await server.getTerm("mild pneumonia");
  expect(getLabels(decision.conjuncts)).toEqual(["pneumonia"]);
  const { body } = await server.decide("mild pneumonia", { conjuncts: [{ ...decision.conjuncts[0], rejected: true }] });
  const expected = createGivenConjunct("EX:0000013", "lung disease");
  expect((await server.getTerm("mild pneumonia")).decision.conjuncts).toMatchObject([{ rejected: true }, expected]);

  await server.post("/api/remove", { id, revision: body.revision });
  await server.runJob("define", table);
  expect((await server.getTerm("mild pneumonia")).decision.conjuncts).toMatchObject([{ label: "lung disease" }]);
});

test("of two terms that duplicate each other, one is accepted: in bulk, and by concurrent requests", async () => {
  const server = await startServer(["--ontology", ontology]);
  const definition = "An inflammatory disease that affects the heart.";
  await server.runJob("define", `label\tdefinition\ncarditis\t${definition}\n`);
  await server.runJob(
    "define",
    `label\tdefinition\npancarditis\t${definition}\nviral pancarditis\tA pancarditis caused by a virus.\n`,
  );
  expect((await server.send("POST", "/api/bulk", { minScore: 0.3, expectedCount: 2 })).status).toBe(409);
  const { revision, rows, heldBack } = await server.post("/api/bulk", { minScore: 0.3, expectedCount: 3 });
  expect([getLabels(rows), getLabels(heldBack)]).toEqual([["carditis"], ["pancarditis", "viral pancarditis"]]);
  expect((await server.post("/api/bulk", { minScore: 0.3 })).rows).toEqual([]);

  await server.post("/api/undo", { revision });
  const responses = await Promise.all(
    ["carditis", "pancarditis"].map((label) => server.decide(label, { state: "accepted" })),
  );
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 422]);
});

test("a typed term may be under a queued term, which the anonymous /api/define does not see", async () => {
  const server = await startServer();
  const { proposal: queued } = await server.post("/api/queue", {
    label: "zonular pneumonia",
    text: "A pneumonia of the zonules.",
  });
  const term = { label: "winter fever", text: "A zonular pneumonia that occurs in winter." };
  expect(JSON.stringify(await server.post("/api/define", term))).not.toContain(queued.id);
  expect((await server.post("/api/queue", term)).proposal.parents[0].id).toBe(queued.id);
});

test("a typed term's text may name an accepted term as a filler, which /api/define does not see", async () => {
  const server = await startServer();
  const { proposal: accepted } = await server.post("/api/queue", {
    label: "zonular virus",
    text: "A virus of zonules.",
  });
  expect((await server.decide("zonular virus", { state: "accepted" })).status).toBe(200);
  const term = { label: "zonular meningitis", text: "A meningitis caused by a zonular virus." };
  expect(JSON.stringify(await server.post("/api/define", term))).not.toContain(accepted.id);
  const { restrictions } = (await server.post("/api/queue", term)).proposal;
  expect(restrictions).toMatchObject([{ role: { label: "causative agent" }, filler: { id: accepted.id } }]);
});

test("two new terms with one label and different ids are not both accepted", async () => {
  const server = await startServer(["--ontology", ontology]);
  await server.post("/api/queue", { id: "EX:0002000", label: "twin", text: "A gastritis caused by a virus." });
  await server.post("/api/queue", { id: "EX:0002001", label: "twin", text: "A hepatitis caused by bacteria." });
  expect((await server.post("/api/bulk", { minScore: 0.3 })).heldBack).toMatchObject([{ id: "EX:0002001" }]);
  expect((await server.post("/api/verdict", { id: "EX:0002001" })).problems).toMatchObject([{ code: "AX454" }]);
});

test("relabelling keeps a term's edits, moves its rejections, updates the terms that reference it, and can be undone", async () => {
  const stateDirectory = createTempDirectory();
  const readRejections = () => readFileSync(join(stateDirectory, "rejections.tsv"), "utf8");
  let server = await startServer(["--state", stateDirectory]);
  const { id, decision } = await server.getTerm("carditis");
  const conjuncts = decision.conjuncts.with(1, { ...decision.conjuncts[1], rejected: true });
  const { revision } = (await server.decide("carditis", { state: "accepted", kind: "subclass", conjuncts })).body;
  const rejections = readRejections();
  const relabel = (label: string, base = revision) =>
    server.send("POST", "/api/relabel", { id, revision: base, label });
  expect((await relabel("renal carcinoma")).status).toBe(422);
  expect((await relabel("pancarditis", revision - 1)).status).toBe(409);
  const { body } = await relabel("pancarditis");
  expect(body.removedIds).toEqual([id]);

  await server.kill();
  server = await startServer(["--state", stateDirectory]);
  const relabelled = await server.getTerm("pancarditis");
  expect(relabelled.decision).toMatchObject({ state: "pending", conjuncts: [{}, { rejected: true }] });
  expect((await server.getTerm("viral carditis")).decision.conjuncts[0]).toMatchObject({
    id: relabelled.id,
    label: "pancarditis",
  });
  expect(readRejections()).toBe(rejections.replace(`${id}\tcarditis`, `${relabelled.id}\tpancarditis`));
  await server.post("/api/undo", { revision: body.revision });
  expect((await server.getStates()).carditis).toBe("accepted");
  expect(await server.getStates()).not.toHaveProperty("pancarditis");
  expect((await server.getTerm("viral carditis")).decision.conjuncts[0]).toMatchObject({ id, label: "carditis" });
  expect(readRejections()).toBe(rejections);
});

test("a term can be removed unless another references it, and an undo restores it at its position", async () => {
  const server = await startServer();
  await server.decide("renal carcinoma", { state: "accepted" });
  const states = Object.entries(await server.getStates());
  const remove = async (label: string) => {
    const { id, revision } = await server.getTerm(label);
    return server.send("POST", "/api/remove", { id, revision });
  };
  expect((await remove("carditis")).body.error.message).toContain("viral carditis");
  const { revision, removedIds } = (await remove("renal carcinoma")).body;
  expect(await server.get(`/api/queue?since=${revision - 1}`)).toEqual({ revision, rows: [], removedIds });
  expect(await server.get("/api/export?format=obo")).not.toContain("renal carcinoma");
  expect(await server.get("/api/search?q=renal+carc")).not.toContainEqual(
    expect.objectContaining({ id: removedIds[0] }),
  );
  await server.post("/api/undo", { revision });
  expect(Object.entries(await server.getStates())).toEqual(states);
});

test("apply writes the diff that was shown, and later terms use the new ids", async () => {
  const { server, file } = await startEditingServer();
  const before = readFileSync(file, "utf8");
  await server.decide("carditis", { state: "accepted" });
  const { id, result } = await server.runJob("diff");
  expect(readFileSync(file, "utf8")).toBe(before);
  await server.post("/api/apply", { job: id });
  const added = result.patch.diff.match(/(?<=^\+)(?!\+).*/gm);
  expect(readFileSync(file, "utf8").split("\n").sort()).toEqual([...before.split("\n"), ...added].sort());
  expect(await server.getTerm("carditis")).toMatchObject({ decision: { state: "applied" }, mintedId: "EX:0001000" });
  expect((await server.decide("carditis", { state: "rejected" })).status).toBe(422);
  expect((await server.send("POST", "/api/apply", { job: id })).status).toBe(409);

  expect((await server.decide("viral carditis", { state: "accepted" })).status).toBe(200);
  expect((await server.runJob("diff")).result.patch.diff).toContain("EX:0001000 ! carditis");
});

test("apply writes nothing if the file or the accepted terms have changed since the diff", async () => {
  const { server, file } = await startEditingServer();
  await server.decide("carditis", { state: "accepted" });
  const first = await server.runJob("diff");
  appendFileSync(file, "\n[Term]\nid: EX:0001000\nname: saved in an editor\n");
  const saved = readFileSync(file, "utf8");
  expect((await server.send("POST", "/api/apply", { job: first.id })).status).toBe(409);

  const second = await server.runJob("diff");
  expect(second.result.patch.minted).toMatchObject([{ id: "EX:0001001" }]);
  await server.decide("carditis", { state: "rejected" });
  expect((await server.send("POST", "/api/apply", { job: second.id })).status).toBe(409);
  expect(readFileSync(file, "utf8")).toBe(saved);
  expect((await server.send("POST", "/api/jobs/diff", { idRange: "ranges.owl=Me" })).status).toBe(400);
});

test("a term is applied for as long as the edit file contains it", async () => {
  const { server, file } = await startEditingServer();
  const original = readFileSync(file, "utf8");
  const apply = async () => server.post("/api/apply", { job: (await server.runJob("diff")).id });
  const saveEditFile = async (text: string) => {
    writeFileSync(file, text);
    return server.get("/api/export?format=obo");
  };
  await server.runJob("define", "id\tlabel\tparent\nEX:0000024\tinfluenza\tlung disease\n");
  await server.decide("influenza", {
    state: "accepted",
    kind: "subclass",
    conjuncts: [createGivenConjunct("EX:0000013", "lung disease")],
  });
  await server.decide("carditis", { state: "accepted" });
  await apply();
  const applied = readFileSync(file, "utf8");
  expect(await saveEditFile(applied.replace("name: carditis", "name: heart inflammation"))).not.toContain("[Term]");

  expect(await saveEditFile(original)).toContain("name: carditis");
  expect(await server.getStates()).toMatchObject({ carditis: "accepted", influenza: "accepted" });
  expect((await server.getTerm("viral carditis")).decision.conjuncts[0].id).toBe((await server.getTerm("carditis")).id);
  await saveEditFile(applied);
  expect(await server.getTerm("carditis")).toMatchObject({ decision: { state: "applied" }, mintedId: "EX:0001000" });
  expect((await server.getStates()).influenza).toBe("applied");

  // The file is reverted while no server runs, and another term takes the id.
  await server.kill();
  writeFileSync(file, `${original}\n[Term]\nid: EX:0001000\nname: another term\n`);
  const restarted = await startServer(["--edit-file", "edit.obo"], { cwd: server.cwd });
  const { id } = await restarted.runJob("diff", { idRange: "EX:0001000-0001999" });
  await restarted.post("/api/apply", { job: id });
  expect(readFileSync(file, "utf8")).toContain("id: EX:0001001\nname: carditis");
});

test("an export that can be merged has ids from the range, and no provisional key", async () => {
  const { server } = await startEditingServer();
  for (const label of ["carditis", "viral carditis"]) await server.decide(label, { state: "accepted" });
  for (const format of ["robot", "obo", "ofn"]) {
    const exported = await server.get(`/api/export?format=${format}`);
    expect(exported).toMatch(/EX[:_]0001000.*EX[:_]0001001/s);
    expect(exported).not.toMatch(/NEW[:_]/);
  }
  expect(await server.get("/api/export?format=obo&idRange=Temporary+IDs")).toContain("id: EX:0009000");
  expect(await server.get("/api/export?format=tsv")).toContain("NEW:");
});

test("a requested range is a name in the idranges file or has the edit file's prefix and digit count", async () => {
  const { server } = await startEditingServer();
  await server.decide("carditis", { state: "accepted" });
  const { result } = await server.runJob("diff", { idRange: "Temporary IDs" });
  expect(result.patch.minted).toMatchObject([{ id: "EX:0009000" }]);
  for (const idRange of ["UBERON:0001000-0001999", "EX:1-9", "EX:0001000", "Nobody", "ex-idranges.owl", "a=b"]) {
    const { status, body } = await server.send("POST", "/api/jobs/diff", { idRange });
    expect([idRange, status, body.error?.code]).toEqual([idRange, 400, "AX621"]);
  }
});

test("completion finds labels, synonyms, ids, roles and the queue's new terms", async () => {
  const server = await startServer();
  const search = async (q: string, type = "class") => getLabels(await server.get(`/api/search?q=${q}&type=${type}`));
  expect((await search("pneumonia"))[0]).toBe("pneumonia");
  expect(await search("PNEUM vir")).toEqual(["viral pneumonia"]);
  expect((await search("tumour"))[0]).toBe("neoplasm");
  expect(await search("ex:0000103")).toEqual(["liver"]);
  expect(await search("cardit")).toEqual(["carditis", "viral carditis"]);
  expect(await search("site", "role")).toEqual(["finding site"]);
});

test("/api/verdict uses the last saved version of the ontology and its imports", async () => {
  const cwd = createTempDirectory({
    "edit.obo": "format-version: 1.2\nimport: part.obo\n",
    "part.obo": readFileSync(ontology),
  });
  const server = await startServer(["--edit-file", "edit.obo"], { cwd });
  const { proposal } = await server.post("/api/queue", { label: "viral gastritis" });
  const getProblems = async () => (await server.post("/api/verdict", { id: proposal.id })).problems;
  expect(await getProblems()).toEqual([]);
  appendFileSync(join(cwd, "part.obo"), "\n[Term]\nid: EX:0001000\nname: viral gastritis\n");
  expect(await getProblems()).toMatchObject([{ code: "AX454" }]);
  await getProblems();
  expect((await server.get("/api/status")).jobs).toMatchObject([{ kind: "load" }, { kind: "load", state: "done" }]);
});

test("an uploaded table's format is detected from its content", async () => {
  const server = await startServer();
  const xlsx = await server.runJob("define", await createXlsx({ terms: [["label"], ["viral gastritis"]] }));
  expect(xlsx.result).toMatchObject({ added: 1 });
  const xls = await server.runJob("define", Buffer.from("d0cf11e0a1b11ae10000", "hex"));
  expect(xls.error).toMatchObject({ code: "AX113", hint: "Save it as xlsx or CSV." });
});

test("rejecting a label mismatch writes a rejection, which later audits respect", async () => {
  const term = definePhenotype("P_99", "enlarged spleen", "Increased size of the spleen.", "P_1", "Q_3", "A_11");
  const cwd = createTempDirectory({ "a.ofn": extendPhenotypes(term) });
  const server = await startServer(["--ontology", "a.ofn", "--state", "state"], { cwd });
  const runAudit = () =>
    runCli(["audit", "--ontology", "a.ofn", "--state", "state", "--format", "jsonl"], { cwd }).stdout;
  await server.runJob("audit");
  expect(runAudit()).toContain("AX362");
  await server.decide("enlarged spleen", { state: "rejected" });
  expect(readFileSync(join(cwd, "state", "rejections.tsv"), "utf8")).toMatch(/^P:99\tenlarged spleen\t.*some spleen/m);
  expect(runAudit()).toBe("");
});
