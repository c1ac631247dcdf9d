import { createUsageError } from "../../../core/error.ts";
import type { ProgressCallback } from "../../../core/progress.ts";
import { createEmptyFileError } from "../../../io/errors.ts";
import { type EncodingOptions, openLossyText, openText, standardInput } from "../../../io/read.ts";
import { peekSource } from "../../../io/source.ts";
import type { WikiPage } from "./pages.ts";
import { readPages } from "./pages.ts";
import { readSqlRows } from "./sql.ts";

/** The dumps of one language's Wikipedia. Each pass streams them from disk again. */
export interface WikiDumps {
  readonly hasPages: boolean;
  forEachPage(visit: (page: WikiPage) => void): Promise<void>;
  /** Returns, by page id, the page's title in `lang`, from the langlinks dumps. */
  readLanguageLinks(lang: string): Promise<Map<number, string>>;
}

interface WikiOptions extends EncodingOptions {
  readonly onProgress?: ProgressCallback;
}

/** Distinguishes page dumps from langlinks dumps by their content. */
export async function openWiki(paths: readonly string[], options: WikiOptions = {}): Promise<WikiDumps> {
  const pageDumps: string[] = [];
  const linkDumps: string[] = [];
  for (const path of paths) ((await isXml(path)) ? pageDumps : linkDumps).push(path);
  if (pageDumps.length === 0 && linkDumps.length > 0) {
    await readLinks(linkDumps.slice(0, 1), "");
    throw createUsageError(
      "A langlinks dump identifies pages only by their ids.",
      "Give the same wiki's pages-articles dump too.",
    );
  }
  let passCount = 0;
  return {
    hasPages: pageDumps.length > 0,
    async forEachPage(visit: (page: WikiPage) => void): Promise<void> {
      passCount++;
      for (const path of pageDumps) {
        let pageCount = 0;
        await readPages(openText(path, options), (page) => {
          if (++pageCount % 1000 === 0)
            options.onProgress?.({ stage: `Reading pages of ${path}, pass ${passCount}`, done: pageCount });
          visit(page);
        });
      }
    },
    readLanguageLinks: (lang: string) => readLinks(linkDumps, lang),
  };
}

async function isXml(path: string): Promise<boolean> {
  if (path === standardInput)
    throw createUsageError("A Wikipedia dump is read twice.", "Give a file, not standard input.");
  const { head, source } = await peekSource(openLossyText(path), 100);
  for await (const _ of source.chunks) break;
  if (head.trim() === "") throw createEmptyFileError(path, "a Wikipedia dump");
  return head.trimStart().startsWith("<");
}

async function readLinks(paths: readonly string[], lang: string): Promise<Map<number, string>> {
  const links = new Map<number, string>();
  for (const path of paths) {
    await readSqlRows(openLossyText(path), "langlinks", (row) => {
      if (row.ll_lang === lang) links.set(Number(row.ll_from), structuredClone(row.ll_title));
    });
  }
  return links;
}
