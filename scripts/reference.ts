// Writes the manual's reference pages from the code: npm run docs:reference

import { globSync, readFileSync, writeFileSync } from "node:fs";
import type { Command, Option } from "commander";
import { createProgram } from "../src/cli/program.ts";
import { limits } from "../src/core/limits.ts";
import * as library from "../src/index.ts";

const formatPage = (title: string, sourceName: string, sections: readonly string[]): string =>
  `# ${title}\n\nGenerated from ${sourceName} by \`npm run docs:reference\`.\n\n${sections.join("\n\n")}\n`;

const formatList = (items: readonly string[]): string => items.map((item) => `- ${item}`).join("\n");
const toSentence = (text: string): string => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** Returns the text of a TSDoc comment's body up to its first tag, on one line. */
const getSummary = (comment: string): string =>
  comment
    .replace(/@\w+ [\s\S]*/, "")
    .replace(/\s*\n\s*\*\s*/g, " ")
    .trim();

/** Returns the visible commands under `parent` that have no subcommand. */
function listCommands(parent: Command): Command[] {
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => command.name() !== "help")
    .flatMap((command) => (command.commands.length > 0 ? listCommands(command) : [command]));
}

const getCommandPath = (command: Command): string =>
  command.parent?.parent ? `${getCommandPath(command.parent)} ${command.name()}` : command.name();

function formatOption({ flags, description, argChoices }: Option): string {
  return `\`${flags}\` ${description}${argChoices === undefined ? "" : `: ${argChoices.join(", ")}`}`;
}

/** An option is only named if its latest description above is identical. */
async function generateCommandReference(): Promise<string> {
  const latestItemByFlag = new Map<string | undefined, string>();
  const sections = listCommands(await createProgram([])).flatMap((command) => {
    const options = command.options.filter(({ hidden }) => !hidden);
    const repeatedOptions = options.filter((option) => latestItemByFlag.get(option.long) === formatOption(option));
    const newItems = options.filter((option) => !repeatedOptions.includes(option)).map(formatOption);
    for (const option of options) latestItemByFlag.set(option.long, formatOption(option));
    return [
      `## ${getCommandPath(command)}`,
      toSentence(command.description()),
      formatList([
        ...command.registeredArguments.map((argument) => `\`<${argument.name()}>\` ${argument.description}`),
        ...newItems,
        ...(repeatedOptions.length > 0
          ? [`As above: ${repeatedOptions.map(({ long }) => `\`${long}\``).join(", ")}`]
          : []),
      ]),
    ];
  });
  return formatPage("Commands and options", "the command line's `--help`", sections);
}

/** Returns the names in a parameter list. A destructured parameter is named `options`, and an optional one ends in `?`. */
function parseParameterNames(parameterList: string, comment: string): string[] {
  const names = Array.from(comment.matchAll(/@param (\w+)/g), ([, name]) => name);
  let topLevelText = parameterList;
  while (/[({<]/.test(topLevelText)) topLevelText = topLevelText.replace(/\([^({<]*?\)|\{[^({<]*?\}|<[^({<]*?>/g, "");
  return topLevelText.split(",", names.length).map((text, index) => names[index] + (/[=?]/.test(text) ? "?" : ""));
}

function generateLibraryReference(): string {
  const source = globSync("src/**/*.ts")
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
  const names = Object.keys(library).toSorted((a, b) => a.localeCompare(b, "en"));
  const items = names.map((name) => {
    const declaration = String.raw`(?:class ${name}\b|(?:async )?function\*? ${name}(?:<[^(]*>)?\((.*?)\): (.*?)(?: \{|;)\n)`;
    const match = new RegExp(String.raw`/\*\*((?:(?!\*/).)*)\*/\nexport ${declaration}`, "s").exec(source);
    if (match === null) throw new Error(`The export ${name} has no TSDoc comment.`);
    const [, comment, parameterList, returnType] = match;
    const signature =
      parameterList === undefined
        ? `class ${name}`
        : `${returnType.startsWith("Promise") ? "await " : ""}${name}(${parseParameterNames(parameterList, comment).join(", ")})`;
    return `\`${signature}\` ${getSummary(comment).split(/(?<=\.) /)[0]}`;
  });
  return formatPage("Library reference", "the TSDoc comments", [
    "The package's type declarations document each parameter, option, result and error. See also [usage](library.md).",
    formatList(items),
  ]);
}

function generateLimitReference(): string {
  const source = readFileSync("src/core/limits.ts", "utf8");
  const items = Array.from(source.matchAll(/^ {2}\/\*\*([\s\S]*?)\*\/\n {2}(\w+):/gm), ([, comment, name]) => {
    const [subject] = getSummary(comment).split(/\.(?: |$)/);
    return `${subject}: ${limits[name as keyof typeof limits].toLocaleString("en")}`;
  });
  if (items.length !== Object.keys(limits).length) throw new Error("Each limit needs a TSDoc comment.");
  return formatPage("Limits", "`src/core/limits.ts`", [
    "Input over a limit is refused with an [error](errors.md).",
    formatList(items),
  ]);
}

/** Returns the content of each generated page, by path. */
export async function generateReference(): Promise<Record<string, string>> {
  return {
    "docs/commands.md": await generateCommandReference(),
    "docs/functions.md": generateLibraryReference(),
    "docs/limits.md": generateLimitReference(),
  };
}

if (import.meta.main)
  for (const [path, content] of Object.entries(await generateReference())) writeFileSync(path, content);
