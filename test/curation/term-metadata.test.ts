import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createProposal } from "../support/patches.ts";
import { createBaseObo, createBaseOfn, createEditFile } from "./support.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: new Date("2031-05-06T07:08:09Z") }));
afterEach(() => void vi.useRealTimers());

const batch = [createProposal("X:71", "lobule", "", "lobe [X:70]"), createProposal("X:70", "lobe", "", "liver [X:2]")];
const createClauses = (formatClause: (localId: number) => string) =>
  Object.fromEntries([1, 2, 3, 4, 5].map((localId) => [localId, formatClause(localId)]));

async function applyBatch(content: string) {
  const file = createEditFile(content);
  await file.apply(batch);
  const added = file.getAddedLines().join("");
  expect((await file.apply(batch)).diff).toBe("");
  return added;
}

test("new OBO terms get their parent's namespace and today's date, if neighbouring terms have them", async () => {
  const extraClauses = createClauses(
    (localId) => `namespace: ${localId === 2 ? "organs" : "other"} / creation_date: 2020-01-01T10:00:00Z`,
  );
  const added = await applyBatch(createBaseObo(extraClauses));
  expect(added).toContain("name: lobe\nnamespace: organs\nis_a: X:2 ! liver\ncreation_date: 2031-05-06T00:00:00Z\n");
  expect(added).toContain("name: lobule\nnamespace: organs\n");
});

test("the date uses the same property as neighbouring terms", async () => {
  const extraClauses = createClauses(() => 'property_value: terms:date "2020-01-01T10:00:00Z" xsd:dateTime');
  expect(await applyBatch(createBaseObo(extraClauses, "idspace: terms http://purl.org/dc/terms/"))).toContain(
    'property_value: terms:date "2031-05-06T00:00:00Z" xsd:dateTime\n',
  );
  const date = "<http://purl.org/dc/terms/date>";
  const dates = Object.values(
    createClauses((localId) => `AnnotationAssertion(${date} obo:X_${localId} "2020-01-01")`),
  ).join("\n");
  expect(await applyBatch(createBaseOfn(dates))).toMatch(/terms\/date> obo:X_70 "2031-05-06T00:00:00Z"\^\^\S*dateTime/);
});

test("metadata that few neighbouring terms have is not copied", async () => {
  const added = await applyBatch(createBaseObo({ 2: "namespace: organs / creation_date: 2020-01-01T10:00:00Z" }));
  expect(added).not.toMatch(/namespace|date/);
});
