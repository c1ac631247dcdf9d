import type { Page } from "playwright-core";
import { dropFiles, openPage, waitForText, waitUntil } from "./browser.ts";
import { startServer, type TestServer } from "./server.ts";

/** Opens the annotation workspace at `url`, and returns the page with helpers for it. */
export async function openWorkspace(url: string, viewport?: { width: number; height: number }) {
  const { page, errors } = await openPage(url.includes("#") ? url : `${url}/#tag`, viewport);
  return { ...createWorkspaceDriver(page), errors };
}

/** Starts a server, and opens a workspace with the note `text`, which has one entity for each of `entities`. */
export async function openAnnotatedNote(text: string, entities: Record<string, string>) {
  const server = await startServer();
  const workspace = await openWorkspace(server.url);
  await workspace.page.getByLabel("Text to tag").waitFor();
  await dropFiles(workspace.page, createBratFiles("note", text, entities));
  await workspace.expectTitle("note");
  await workspace.waitUntilSaved();
  return { server, ...workspace };
}

/** `entities` maps the words of each entity, at their first occurrence in `text`, to its group. */
export function createBratFiles(name: string, text: string, entities: Record<string, string>) {
  const lines = Object.entries(entities).map(([words, group], index) => {
    const start = [...text.slice(0, text.indexOf(words))].length;
    return `T${index + 1}\t${group} ${start} ${start + [...words].length}\t${words}\n`;
  });
  return { [`${name}.txt`]: text, [`${name}.ann`]: lines.join("") };
}

/** Returns the note that `page` displays, as the server stores it. */
export function fetchStoredNote(server: TestServer, page: Page) {
  return server.get(`/api/notes/${page.url().split("/").at(-1)}`);
}

export function createWorkspaceDriver(page: Page) {
  const getButton = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  return {
    page,
    keyboard: page.keyboard,
    dialog,
    getButton,
    inspector: page.getByRole("region", { name: "Selected entity" }),
    getMark: (text: string) =>
      page
        .locator("mark")
        .filter({ hasText: new RegExp(`^${text}$`) })
        .last(),
    /** Each mark is its text and its displayed label, such as "fever [DISO · negated]". */
    expectMarks: () =>
      waitUntil(() =>
        page
          .locator(".line mark")
          .evaluateAll((marks) =>
            marks.map(
              (mark) => `${mark.textContent} [${getComputedStyle(mark, "::after").content.replace(/^none$|"/g, "")}]`,
            ),
          ),
      ),
    expectFacts: () => waitUntil(() => page.locator(".line-facts li").allTextContents()),
    expectRows: () =>
      waitUntil(() =>
        page.locator("#queue .row-label").evaluateAll((rows) => rows.map((row) => row.firstChild?.textContent)),
      ),
    expectTitle: (title: string) => waitForText(page.getByRole("heading", { level: 1 })).toBe(title),
    waitUntilSaved: () => page.locator("main:has(.sheet[aria-busy=false]) [data-state=saved]").waitFor(),
    /** Presses `key` to open a dialog, and types `text` in it. A Tab character moves to the next field. */
    async fillDialog(key: string, text: string) {
      await page.keyboard.press(key);
      await dialog.waitFor();
      for (const [index, value] of text.split("\t").entries()) {
        if (index > 0) await page.keyboard.press("Tab");
        await page.keyboard.type(value);
      }
      await page.keyboard.press("Enter");
      await dialog.waitFor({ state: "detached" });
    },
  };
}
