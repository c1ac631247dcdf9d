import { expect, test } from "vitest";
import { dropFiles, expectAccessible, waitForText, waitUntil } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { createBratFiles, fetchStoredNote, openAnnotatedNote, openWorkspace } from "../support/workspace-page.ts";

test("a pasted note is tagged at once, and its spans, flags and concepts are corrected from the keyboard", async () => {
  const server = await startServer();
  const { page, keyboard, errors, inspector, dialog, expectMarks, fillDialog, waitUntilSaved } = await openWorkspace(
    server.url,
  );
  const text = "😀 Pas de fièvre ce matin. Paracétamol le soir.";
  await waitForText(page.locator(".composer")).toContain((await server.get("/api/projects")).directory);
  await expectAccessible(page);
  await keyboard.insertText(text);
  await keyboard.press("Control+Enter");
  await expectMarks().toEqual(["fièvre [DISO · negated]", "Paracétamol [CHEM]"]);
  await waitUntilSaved();

  await keyboard.press("j");
  await waitForText(inspector).toMatch(/fièvre.*ICD10:R50.9.*Matches the name “fièvre” exactly/s);
  await expectAccessible(page);
  const fontSizes = await page.evaluate(`[...document.querySelectorAll("body *")].flatMap((element) =>
    [null, "::after"].map((part) => parseFloat(getComputedStyle(element, part).fontSize)))`);
  expect(Math.min(...(fontSizes as number[]))).toBeGreaterThanOrEqual(12);
  await keyboard.type("..,[]6nqfp");
  await expectMarks().toContain("fièvre ce [PHYS · suspected, family, historical]");
  await keyboard.type("h<<");
  await expectMarks().toContain("fièvre [PHYS · family, historical]");
  await waitUntilSaved();
  await keyboard.type("uu");
  await expectMarks().toContain("fièvre ce [PHYS · family, historical]");
  await keyboard.press("Control+Shift+Z");
  await expectMarks().toContain("fièvre c [PHYS · family, historical]");

  // A new span is linked and asserted at once.
  await keyboard.press("r");
  for (const key of ["ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight"]) await keyboard.press(key);
  await waitUntil(() => page.evaluate("getSelection().toString()")).toBe("fièvre ce matin");
  await expectAccessible(page);
  for (const key of ["Shift+ArrowLeft", "Shift+ArrowLeft", "1"]) await keyboard.press(key);
  await expectMarks().toEqual(["fièvre [DISO · negated]", "Paracétamol [CHEM]"]);
  await waitForText(inspector).toContain("ICD10:R50.9");

  await keyboard.press("c");
  await page.getByRole("option", { name: /R50.9/ }).waitFor();
  await expectAccessible(page);
  await keyboard.type("asthme\n");
  await dialog.waitFor({ state: "detached" });
  await waitForText(inspector).toContain("ICD10:J45");
  await fillDialog("c", "LOCAL:42");
  await fillDialog("g", "le soir");
  await fillDialog("o", "TIME");
  await waitUntilSaved();
  await page.reload();
  await expectMarks().toEqual(["fièvre [DISO · negated]", "Paracétamol [CHEM]", "le soir [TIME]"]);
  expect((await page.locator(".line").allTextContents()).join("")).toBe(text);
  expect((await fetchStoredNote(server, page)).entities[0]).toMatchObject({
    spans: [[9, 15]],
    concepts: [{ id: "LOCAL:42" }],
  });
  await waitUntilSaved();
  await keyboard.press("?");
  await waitForText(dialog).toContain("Mark as reviewed");
  await expectAccessible(page);
  expect(errors).toEqual([]);
});

test("facts, relations, fragments and the language are corrected from the keyboard, and displayed", async () => {
  const { server, page, keyboard, errors, dialog, expectFacts, expectMarks, fillDialog, getButton, waitUntilSaved } =
    await openAnnotatedNote("Left and right knee pain.\nAspirin since Monday. CRP was forty.", {
      knee: "ANAT",
      pain: "DISO",
      Aspirin: "CHEM",
      CRP: "PROC",
    });
  await keyboard.press("j");
  await fillDialog("g", "left");
  await keyboard.press("m");
  await expectMarks().toEqual(["Left [ANAT 1/2]", "knee [ANAT 2/2]", "pain [DISO]", "Aspirin [CHEM]", "CRP [PROC]"]);
  await keyboard.type("jlk");
  await expectAccessible(page);
  await keyboard.type("1lj3j");
  await fillDialog("s", "sto");
  await fillDialog("d", "0,5\tg\t3\toral");
  await fillDialog("g", "since monday");
  await fillDialog("w", "2026-03-09\tstart");
  await keyboard.type("jv");
  await keyboard.type("forty\n");
  await waitForText(dialog.getByRole("alert")).toContain("“Value” is invalid");
  await expectAccessible(page);
  await keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  await fillDialog("v", "40\tmg/L\t\thigh");
  await getButton("Further value").focus();
  await fillDialog("Enter", "12\tmg/L\t\t\t2026-03-12");
  await waitUntilSaved();
  await page.reload();
  await expectFacts().toEqual([
    "pain located in Left knee · treated by Aspirin",
    "Aspirin stopped · 0.5 g, 3x daily, oral · since 2026-03-09",
    "CRP 40 mg/L high · 12 mg/L (2026-03-12)",
  ]);
  const { text, entities } = await fetchStoredNote(server, page);
  expect(text.slice(...entities[2].date.span)).toBe("since Monday");

  await getButton("French").press("Enter");
  await waitUntil(async () => (await fetchStoredNote(server, page)).lang).toBe("fr");
  await expectFacts().toContainEqual(expect.stringContaining("Aspirin stopped · 0.5 g"));
  await keyboard.press("u");
  await waitUntil(() => getButton("English").getAttribute("aria-pressed")).toBe("true");
  expect(errors).toEqual([]);
});

test("the mouse corrects entities, and a key or a double click changes only what was meant", async () => {
  const { server, page, keyboard, errors, inspector, expectFacts, expectMarks, getButton, getMark, waitUntilSaved } =
    await openAnnotatedNote("Left knee pain and cough.\nShe takes aspirin daily", {
      "Left knee pain": "DISO",
      knee: "ANAT",
      cough: "DISO",
    });
  const initialMarks = ["Left knee pain [DISO]", "knee [ANAT]", "cough [DISO]"];
  /** Drags from the last word of the note to the point `x`, on the same row. */
  const dragFromLastWord = async (x: number) => {
    const { left, top } = await page
      .locator(".line")
      .last()
      .evaluate((line) => {
        const range = new Range();
        range.selectNodeContents(line);
        const { right, top } = range.getBoundingClientRect();
        return { left: right - 15, top: top + 8 };
      });
    await page.mouse.move(left, top);
    await page.mouse.down();
    await page.mouse.move(x, top, { steps: 3 });
    await page.mouse.up();
  };

  // The selection ends over the panel, outside the note, while another entity is selected.
  await getMark("cough").click();
  await dragFromLastWord(1100);
  await keyboard.type("nr7");
  await expectMarks().toEqual([...initialMarks, "daily [DEVI]"]);
  await getButton("Start a word earlier").click();
  await getButton("CHEM").click();
  await expectMarks().toContain("aspirin daily [CHEM]");
  await getButton("End a word earlier").click();
  await waitForText(inspector).toContain("ATC:");
  await getButton(/^Remove concept/).click();
  await waitForText(inspector).not.toContain("ATC:");
  await dragFromLastWord(1100);
  await getButton("Span").click();
  await expectMarks().toEqual([...initialMarks, "daily [CHEM]"]);
  await getButton("Remove").dblclick();
  await keyboard.type("rr");
  await waitUntilSaved();
  await expectMarks().toEqual(initialMarks);

  // Clearing a flag also clears it on the inner entities, in one action.
  const selectOuterEntity = () => page.getByRole("option", { name: "DISO Left knee pain" }).click();
  await getMark("knee").click();
  await getButton("Negated").click();
  await selectOuterEntity();
  await getButton("Negated").click();
  await waitUntil(() => page.locator(".line s").allTextContents()).toEqual(["Left ", "knee", " pain"]);
  await getButton("Negated").click();
  await waitUntil(() => page.locator("mark.flagged").count()).toBe(0);
  await getButton("Undo").click();
  await waitUntil(() => page.locator("mark.flagged").count()).toBe(2);

  await selectOuterEntity();
  await getButton("Relation").click();
  await getMark("knee").click();
  await getButton(/^Located in/).click();
  await expectFacts().toEqual(["Left knee pain located in knee"]);
  await page.locator(".connectors .relation").waitFor({ state: "attached" });
  await getButton(/^Remove relation/).click();
  await waitUntilSaved();
  expect((await fetchStoredNote(server, page)).relations).toEqual([]);
  expect(errors).toEqual([]);
});

test("markup is rendered as text, and crossing entities are displayed, in a narrow viewport", async () => {
  const server = await startServer();
  const { page, errors, expectMarks, expectTitle, getButton, getMark } = await openWorkspace(server.url, {
    width: 390,
    height: 800,
  });
  const text = 'Zzz.\r\n<img src="picture.png"> <b>\r\nacute renal failure risk';
  await page.getByLabel("Text to tag").waitFor();
  await dropFiles(
    page,
    createBratFiles("<i>first", text, { "<b>": "OBJC", "acute renal": "DISO", "renal failure": "PHEN" }),
  );
  await expectMarks().toEqual(["<b> [OBJC]", "acute renal [DISO]", "renal []", " failure [PHEN]"]);
  await expectTitle("<i>first");
  expect((await page.locator(".line").allTextContents()).join("")).toBe(text);
  expect(await page.locator("main :is(img, i), .line b").count()).toBe(0);
  await getMark("<b>").click();
  await getButton("Family").click();
  await expectMarks().toContain("<b> [OBJC · family]");
  await expectAccessible(page);
  await getButton("Show the queue").click();
  await page.getByRole("option", { name: "<i>first" }).waitFor();
  await expectAccessible(page);
  expect(errors).toEqual([]);
});
