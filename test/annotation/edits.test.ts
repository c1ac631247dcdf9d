import * as fc from "fast-check";
import { expect, test } from "vitest";
import { JobManager } from "../../src/core/jobs.ts";
import { TaggingService } from "../../src/tagger/index.ts";
import { createProject, openTab } from "../support/workspace.ts";

const text = "😷 Pas de pneumopathie. Cancer du sein traité par tamoxifène 20 mg par jour. Pas de fracture du fémur.";

test("a new entity is trimmed, linked and asserted, with offsets in code points", async () => {
  const tab = await (await createProject()).addNote(text);
  const { id, concepts } = tab.findEntity("pneumopathie");
  await tab.edit({ type: "removeEntity", entityId: id });
  const changes = await tab.edit({ type: "addEntity", group: "DISO", spans: tab.findSpans(" pneumopathie") });
  expect(concepts).not.toEqual([]);
  expect(changes.entities).toMatchObject([
    { id: changes.entityId, text: "pneumopathie", spans: [[9, 21]], concepts, assertion: { negated: true } },
  ]);
  const repeated = await tab.edit({ type: "addEntity", group: "DISO", spans: [[9, 21]] });
  expect(repeated).toMatchObject({ entityId: changes.entityId, entities: [] });
});

test("moving a boundary links the entity again, and keeps each corrected field", async () => {
  const tab = await (await createProject()).addNote(text);
  const original = tab.findEntity("Cancer du sein");
  await tab.update("Cancer du sein", { assertion: { family: true }, status: "resolved" });
  await tab.update("Cancer du sein", { spans: tab.findSpans("Cancer du") });
  expect(tab.entityById.get(original.id).concepts).not.toEqual(original.concepts);
  await tab.update("Cancer du", { spans: original.spans });
  const { score: _, ...expected } = original;
  expect(tab.entityById.get(original.id)).toEqual({
    ...expected,
    assertion: { ...original.assertion, family: true },
    status: "resolved",
    corrected: ["spans", "family", "status"],
  });
  await tab.update("Cancer du sein", { concepts: [] });
  await tab.update("Cancer du sein", { spans: tab.findSpans("Cancer du sein traité") });
  expect(tab.entityById.get(original.id).concepts).toEqual([]);
});

test("clearing a flag clears it on inner entities, new ones too, and one undo restores it", async () => {
  const tab = await (await createProject()).addNote(text);
  const listNegations = () =>
    ["fracture du fémur", "fémur", "pneumopathie"].map((name) => tab.findEntity(name).assertion.negated);
  expect(listNegations()).toEqual([true, true, true]);
  await tab.update("fracture du fémur", { assertion: { negated: false } });
  expect(listNegations()).toEqual([false, false, true]);
  const added = await tab.edit({ type: "addEntity", group: "PHEN", spans: tab.findSpans("fracture") });
  expect(added.entities[0].assertion.negated).toBe(false);
  await tab.undo();
  await tab.undo();
  expect(listNegations()).toEqual([true, true, true]);
});

test("an entity far into a long note is asserted from its section, and its dose has the note's offsets", async () => {
  const tab = await (await createProject()).addNote(
    `${"Le patient va bien.\n".repeat(600)}Antécédents familiaux :\n- diabète\n\nTraitement :\nZorblax 20 mg le soir.`,
  );
  await tab.edit({ type: "addEntity", group: "PHEN", spans: tab.findSpans("diabète") });
  expect([...tab.entityById.values()].at(-1).assertion.family).toBe(true);
  if (tab.findEntity("Zorblax")) await tab.edit({ type: "removeEntity", entityId: tab.findEntity("Zorblax").id });
  await tab.edit({ type: "addEntity", group: "CHEM", spans: tab.findSpans("Zorblax") });
  expect(tab.findEntity("Zorblax").dosage).toMatchObject({
    dose: { value: 20 },
    span: tab.findSpans("20 mg le soir")[0],
  });
});

test("a change of language retags the note, and keeps corrections and removals", async () => {
  const tab = await (await createProject()).addNote("No evidence of pneumonia. She has asthma and diabetes.", "fr");
  for (const { id } of [...tab.entityById.values()].filter(({ text }) => /pneumonia|diabetes/.test(text)))
    await tab.edit({ type: "removeEntity", entityId: id });
  const { entityId } = await tab.edit({ type: "addEntity", group: "DISO", spans: tab.findSpans("diabetes") });
  await tab.edit({ type: "removeEntity", entityId });
  await tab.edit({ type: "addEntity", group: "DISO", spans: tab.findSpans("pneumonia") });
  await tab.update("pneumonia", { concepts: [{ id: "X:1", label: "x" }] });
  expect(tab.findEntity("pneumonia").assertion.negated).toBe(false);
  await tab.edit({ type: "setLanguage", lang: "en" });
  expect(tab.findEntity("pneumonia")).toMatchObject({ concepts: [{ id: "X:1" }], assertion: { negated: true } });
  expect([tab.header.lang, tab.findEntity("asthma")?.group, tab.findEntity("diabetes")]).toEqual([
    "en",
    "DISO",
    undefined,
  ]);
  expect((await tab.undo()).note.lang).toBe("fr");
});

test("two tabs may edit different entities, but a stale edit of the same one is refused", async () => {
  const { workspace, addNote } = await createProject();
  const first = await addNote(text);
  const [second, third] = [0, 1].map(() => openTab(workspace, first.header));
  await Promise.all([
    first.update("pneumopathie", { group: "PHEN" }),
    second.edit({ type: "addEntity", group: "PHEN", spans: first.findSpans("jour") }),
  ]);
  await expect(third.update("pneumopathie", { assertion: { negated: false } })).rejects.toThrow("AX700");
  await expect(third.edit({ type: "removeEntity", entityId: first.findEntity("pneumopathie").id })).rejects.toThrow(
    "AX700",
  );
  await expect(third.edit({ type: "setState", state: "reviewed" })).rejects.toThrow("AX700");
  await expect(third.undo()).rejects.toThrow("AX700");
  await third.update("pneumopathie", { group: "PHEN" });
  expect(third.findEntity("pneumopathie")).toMatchObject({ group: "PHEN", assertion: { negated: true } });
  expect(third.findEntity("jour").group).toBe("PHEN");
});

test("an invalid edit is refused, and changes nothing", async () => {
  const { workspace, addNote } = await createProject();
  const tab = await addNote(text);
  const { id } = tab.findEntity("sein");
  for (const edit of [
    { type: "addEntity", group: "DISO", spans: [[1, 2]] },
    { type: "addEntity", group: "DISO", spans: [[5, [...text].length + 1]] },
    {
      type: "addEntity",
      group: "DISO",
      spans: [
        [2, 8],
        [6, 12],
      ],
    },
    { type: "updateEntity", entityId: id, spans: tab.findSpans("fémur") },
    { type: "updateEntity", entityId: id, date: { span: [9, 9] } },
    { type: "addRelation", relation: { type: "finding_site", source: id, target: id } },
  ] as const)
    await expect(tab.edit(edit)).rejects.toThrow("AX703");
  await expect(tab.edit({ type: "removeEntity", entityId: 999 })).rejects.toThrow("AX612");
  expect(await workspace.getNote(tab.id)).toEqual(tab.header);
});

test("after any edits, a tab equals the stored note, and undo and redo pass through every state", async () => {
  const { workspace, addNote } = await createProject();
  const action = fc.record({ kind: fc.nat(9), a: fc.nat(95), b: fc.integer({ min: 2, max: 6 }) });
  const property = fc.asyncProperty(fc.array(action, { minLength: 5, maxLength: 12 }), async (actions) => {
    const tab = await addNote(text);
    const getState = async () => {
      const { entities, relations, lang, state, entityCount, uncertainty } = await workspace.getNote(tab.id);
      expect(tab.entityById).toEqual(new Map(entities.map((entity) => [entity.id, entity])));
      expect(tab.relationById).toEqual(new Map(relations.map((relation) => [relation.id, relation])));
      expect(entityCount).toBe(entities.length);
      expect(relations.flatMap(({ source, target }) => [source, target]).every((id) => tab.entityById.has(id))).toBe(
        true,
      );
      return { entities, relations, lang, state, uncertainty };
    };
    const states = [await getState()];
    for (const { kind, a, b } of actions) {
      const ids = [...tab.entityById.keys()];
      const [entityId, target, span] = [ids[a % ids.length], ids[b % ids.length], [a, a + b]];
      const edit = [
        { type: "addEntity", group: "DISO", spans: [span] },
        { type: "removeEntity", entityId },
        { type: "addRelation", relation: { type: "treated_by", source: entityId, target } },
        { type: "removeRelation", relationId: [...tab.relationById.keys()][0] },
        { type: "setLanguage", lang: a % 2 ? "en" : "fr" },
        { type: "setState", state: "reviewed" },
        { type: "updateEntity", entityId, spans: [span] },
        { type: "updateEntity", entityId, assertion: { negated: a % 2 === 0, suspected: b % 2 === 0 } },
        { type: "updateEntity", entityId, measurement: { value: a, span }, dosage: null, domain: "drug" },
        { type: "updateEntity", entityId, concepts: [{ id: `X:${a}`, label: "x" }], date: { value: "2020", span } },
      ][kind];
      const { revision } = tab.header;
      await tab.edit(edit).catch((error) => expect(error.message).toMatch(/AX703|AX612/));
      if (tab.header.revision > revision) states.push(await getState());
    }
    for (const expected of states.toReversed().slice(1)) {
      await tab.undo();
      expect(await getState()).toEqual(expected);
    }
    expect(tab.header.canUndo).toBe(false);
    for (const expected of states.slice(1)) {
      await tab.redo();
      expect(await getState()).toEqual(expected);
    }
    expect(tab.header.canRedo).toBe(false);
  });
  await fc.assert(property, { numRuns: 15, seed: 1 });
});

test("concepts are found by the words of a name or by code", async () => {
  const { tagging } = await createProject();
  const search = async (words: string, lang: "fr" | "en" = "fr") =>
    (await tagging.searchConcepts({ search: words, lang, limit: 5 })).map(({ id }) => id);
  expect((await search("PARACETAM"))[0]).toBe("ATC:N02BE01");
  expect((await search("pulm embol", "en"))[0]).toMatch(/^ICD10:I26/);
  for (const code of ["j18.9", "J189", "ICD10:J18.9"]) expect((await search(code))[0]).toBe("ICD10:J18.9");
  expect(await search(' "*( ')).toEqual([]);
});

test("concept search covers a user's vocabulary, and omits built-in codes that the tagger does not give", async () => {
  const tagging = new TaggingService({ vocabularies: ["examples/codes.tsv"] }, 1, new JobManager());
  for (const search of ["fievre", "r50.9"]) {
    const ids = (await tagging.searchConcepts({ search, lang: "fr", limit: 20 })).map(({ id }) => id);
    expect([ids[0], ids.filter((id) => id.startsWith("ICD10:"))]).toEqual(["CIM10:R509", []]);
  }
});
