export interface TestPage {
  title: string;
  text: string;
  id?: number;
}

/** Enough prose for a page to be accepted. */
export const placeholderText = "The matter was described long ago and many books tell of it. ".repeat(10);

export function createPageDump(pages: readonly TestPage[]) {
  const xml = pages.map(({ title, text, id = 0 }) => {
    const ns = /^Cat(?:egory|égorie):/.test(title) ? 14 : 0;
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    return `<page><title>${title}</title><ns>${ns}</ns><id>${id}</id><revision><id>999</id><text>${escaped}</text></revision></page>`;
  });
  return `<mediawiki>\n${xml.join("\n")}\n</mediawiki>\n`;
}

export function createArticle(
  title: string,
  categories: readonly string[],
  id?: number,
  text = placeholderText,
): TestPage {
  return { title, id, text: `${text}\n${categories.map((name) => `[[Category:${name}]]`).join("\n")}` };
}

export function createLanglinksDump(values: string) {
  const columns = ["ll_from", "ll_lang", "ll_title"].map((name) => `  \`${name}\` varbinary(255) NOT NULL,\n`).join("");
  return `-- MySQL dump\nCREATE TABLE \`langlinks\` (\n${columns}  PRIMARY KEY (\`ll_from\`)\n);\nINSERT INTO \`langlinks\` VALUES${values};\n`;
}
